//! Parquet, XYZ and the scene's schema, with the programs that they are for.

use std::process::Command;

use serde_json::{Value, json};
use volery::scene::BUILTINS;

use crate::Folder;

/// Runs a Python script of the tests in the folder.
fn python(folder: &Folder, script: &str, arguments: &[&str]) -> String {
    let script = format!("{}/tests/{script}", env!("CARGO_MANIFEST_DIR"));
    let output =
        Command::new("python3").arg(script).args(arguments).current_dir(folder.path("")).output().unwrap();
    assert!(output.status.success(), "{}", crate::stderr(&output));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_carried_scene_runs_again_to_the_same_hash() {
    let folder = Folder::new();
    folder.write("start.csv", "x,y,vx,vy\n7,8,0,3\n9,8,1,3\n");
    for scene in ["scene.toml --set groups.prey.agents=start.csv", "swarm", "families"] {
        let first = folder
            .json(&format!("run {scene} --seed 5 --steps 9 --out a.parquet --out a.xyz --out a.extxyz"));
        assert_eq!(folder.read("a.xyz"), folder.read("a.extxyz"));
        for file in ["a.parquet", "a.xyz"] {
            folder.run(&format!("convert {file} again.toml"));
            let again = folder.json("run again.toml");
            assert_eq!(folder.json(&format!("run {file}"))["hash"], first["hash"]);
            assert_eq!((&again["hash"], &again["seed"]), (&first["hash"], &json!(5)), "{scene} in {file}");
        }
    }
    folder.write("b.xyz", "1\n\nO 1 2 3\n");
    folder.refuse("convert b.xyz b.toml", &["b.xyz", "carries no scene"]);
}

#[test]
fn measure_takes_the_edges_and_a_crowds_unit_and_gauges_from_the_file() {
    let folder = Folder::new();
    folder.run("run scene.toml --out a.csv --out a.parquet --out a.xyz");
    let gate = "--set measure.lines.gate=[[5,-9],[5,9]]";
    folder.run(&format!("run corridor --steps 200 --every 4 {gate} --out b.parquet --out b.xyz"));
    let flock = folder.json("measure a.csv --wrap 320,180")["measures"].clone();
    assert_ne!(folder.json("measure a.csv")["measures"], flock);
    for kind in ["parquet", "xyz"] {
        assert_eq!(folder.json(&format!("measure a.{kind}"))["measures"], flock);
        assert_eq!(folder.json(&format!("measure a.{kind} --wrap 0,0"))["wrap"], json!([0.0, 0.0]));
        let crowd = folder.json(&format!("measure b.{kind}"));
        assert_eq!((&crowd["unit"], &crowd["wrap"][1]), (&json!(1.0), &json!(0.0)));
        assert!(crowd["measures"]["lines"]["gate"]["crossings"].as_u64() > Some(0), "{crowd}");
    }
}

#[test]
#[ignore = "needs a `python3` with the packages in tests/requirements.txt"]
fn pyarrow_pandas_polars_and_ase_read_what_the_csv_holds() {
    let folder = Folder::new();
    folder.write(
        "named.toml",
        "[world]\nsize = [9, 8, 7]\norigin = [1, 2, 3]\n[groups.\"große Möwe\"]\ncount = 4\n",
    );
    for (name, scene, formats) in [
        ("flat", "scene.toml", "csv parquet xyz"),
        ("deep", "named.toml --steps 300", "csv parquet xyz"),
        ("crowd", "corridor --steps 5", "csv parquet xyz"),
        ("long", "scene.toml --steps 150 --set groups.prey.count=1000", "csv parquet"),
        (
            "empty",
            "scene.toml --steps 1 --set groups.prey.count=0 --set groups.hawks.count=0",
            "csv parquet xyz",
        ),
    ] {
        let files: Vec<String> = formats.split(' ').map(|kind| format!("--out {name}.{kind}")).collect();
        folder.run(&format!("run {scene} --seed 7 {}", files.join(" ")));
    }
    python(&folder, "read_formats.py", &[]);
}

#[test]
#[ignore = "needs a `python3` with the packages in tests/requirements.txt"]
fn measure_reads_the_parquet_and_xyz_of_other_programs() {
    let folder = Folder::new();
    folder.run("run scene.toml --out a.csv");
    // Each file is to read as the table of text beside it.
    let names = python(&folder, "write_formats.py", &["a.csv"]);
    assert!(names.lines().count() > 10);
    for name in names.lines() {
        let [theirs, text] =
            [name, &format!("{name}.csv")].map(|file| folder.json(&format!("measure {file}")));
        for key in ["frames", "agents", "missing", "measures"] {
            assert_eq!(theirs[key], text[key], "{name}");
        }
    }
    for (name, expected) in [
        ("brotli", "compressed with BROTLI"),
        ("lists", "no column `x`"),
        ("words", "row 3: column `x`: \"far\" is not"),
        ("nameless", "row 2: column `id` is empty"),
    ] {
        folder.refuse(&format!("measure {name}.parquet"), &[&format!("{name}.parquet"), expected]);
    }
}

#[test]
#[ignore = "needs a `python3` with the packages in tests/requirements.txt"]
fn an_independent_validator_judges_scenes_by_the_schema_as_the_engine_does() {
    let folder = Folder::new();
    folder.write("schema.json", &folder.run("schema"));
    let saved = BUILTINS.iter().map(|it| volery::Scene::builtin(it.name).unwrap().to_toml().unwrap());
    let mut cases: Vec<(String, Option<&str>)> =
        BUILTINS.iter().map(|it| it.text.into()).chain(saved).map(|text| (text, None)).collect();
    cases.push(("groups.a = { parameters = 'pedestrian', count = 1, goal = [1, 1] }".into(), None));
    // Each fault is to be found at its own key.
    cases.extend(
        [
            ("stepz = 3", "'stepz' was unexpected"),
            ("format = 2", "format:"),
            ("dt = 'fast'", "dt:"),
            ("world.edges = 'wrapped'", "world.edges:"),
            ("world.size = [1]", "world.size:"),
            ("groups.a.count = -1", "groups.a.count:"),
            ("groups.a.count = 1.5", "groups.a.count:"),
            ("groups.a.model = 'bird'", "groups.a.model:"),
            ("groups.a.max_sped = 3", "'max_sped' was unexpected"),
            ("groups.a.separation.radios = 3", "'radios' was unexpected"),
            ("groups.a = { model = 'vicsek', max_force = 1 }", "'max_force' was unexpected"),
            ("groups.a = { model = 'vicsek', noise = -1 }", "groups.a.noise:"),
            ("groups.a = { parameters = 'pedestrian', radios = 1 }", "groups.a:"),
            ("obstacles = [{ center = [1, 2], radius = 3 }]", "'shape' is a required"),
            ("obstacles = [{ shape = 'circle', center = [1, 2] }]", "'radius' is a required"),
            ("edits = [{ step = 1, set = ['seed'] }]", "edits.0.set.0:"),
        ]
        .map(|(text, fault)| (text.into(), Some(fault))),
    );
    folder.write("scenes.json", &json!(cases.iter().map(|case| &case.0).collect::<Vec<_>>()).to_string());
    let verdicts = python(&folder, "check_schema.py", &["schema.json", "scenes.json"]);
    let verdicts: Vec<Value> = serde_json::from_str(&verdicts).unwrap();
    assert_eq!(verdicts.len(), cases.len());
    for ((text, fault), verdict) in cases.iter().zip(verdicts) {
        assert_eq!(volery::Scene::from_toml(text).is_err(), fault.is_some(), "{text}");
        let is_right = fault.map_or(verdict == json!([]), |fault| verdict.to_string().contains(fault));
        assert!(is_right, "{text} gave {verdict}");
    }
}
