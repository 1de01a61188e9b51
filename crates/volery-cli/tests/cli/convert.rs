use serde_json::{Value, json};

use crate::{Folder, stderr};

const HIVE: &str = r#"{ "weather": null, "objects": [
  { "name": "Hive", "type": 12, "boids": ["Bee", "Stray"], "maxSpeed": 0.5 },
  { "name": "Bee", "type": 2, "position": { "x": 1, "y": 2, "z": 3 }, "scripts": ["buzz.lua"] }
] }"#;

fn hive() -> Folder {
    let folder = Folder::new();
    folder.write("hive.json", HIVE);
    folder
}

fn warnings(folder: &Folder, arguments: &str) -> String {
    let output = folder.command(arguments).output().unwrap();
    assert!(output.status.success(), "{}", stderr(&output));
    stderr(&output)
}

#[test]
fn a_json_scene_runs_and_its_pending_names_are_reported() {
    let folder = hive();
    assert!(warnings(&folder, "run hive.json --steps 1 --out path.csv").contains("pending in `Hive.boids`"));
    assert!(folder.read("path.csv").contains("\n0,0.0,0,Hive.boids,1.0,2.0,3.0,"));
    let slower = folder.json("run hive.json --steps 5 --set groups.Hive.boids.max_speed=0.1");
    assert_ne!(slower["hash"], folder.json("run hive.json --steps 5")["hash"]);
    folder.write("lone.json", r#"{ "type": 12, "boids": ["Stray"] }"#);
    assert_eq!(folder.json("run lone.json --steps 5 --out none.csv --out none.png")["agents"], 0);
}

#[test]
fn a_file_comes_back_whole_from_toml_and_runs_the_same_there() {
    let folder = hive();
    assert!(warnings(&folder, "convert hive.json hive.toml").contains("\"Stray\""));
    folder.run("convert hive.toml again.toml");
    folder.run("convert again.toml back.json");
    let [before, after] =
        [HIVE, &folder.read("back.json")].map(|it| it.parse::<Value>().unwrap().to_string());
    assert_eq!(before, after);
    assert_eq!(
        folder.json("run hive.json --steps 50")["hash"],
        folder.json("run hive.toml --steps 50")["hash"]
    );
}

#[test]
fn a_built_in_scene_converts_with_an_account_of_what_is_left_out() {
    let folder = Folder::new();
    assert!(
        warnings(&folder, "convert swarm demo.JSON").contains("cannot hold them: `description`, `steps`")
    );
    let file: Value = folder.read("demo.JSON").parse().unwrap();
    assert_eq!(file["objects"][30]["position"], json!({ "x": 6, "y": 5, "z": 0 }));
}

#[test]
fn a_refusal_says_why_and_leaves_the_output_as_it_was() {
    let folder = hive();
    folder.write("bad.json", &HIVE.replace("0.5", "-3"));
    folder.write("empty.json", "");
    folder.refuse("convert scene.toml hive.json", &["has only swarms", "scene.toml:6"]);
    folder.refuse("convert bad.json hive.json", &["objects.0.maxSpeed: must be at least 0", "bad.json:2"]);
    folder.refuse("convert empty.json hive.json", &["not valid JSON"]);
    folder.refuse("convert hive.json hive.json", &["inputs"]);
    folder.refuse("convert hive.json hive.yaml", &["`.toml` or `.json`"]);
    folder.refuse("run hive", &["did you mean the file `hive.json`"]);
    folder.refuse(
        "run hive.json --set groups.\"Hive.boids\".max_speed=-1 --set groups.Hive.predators.held=true",
        &["max_speed=-1"],
    );
    assert_eq!(folder.read("hive.json"), HIVE);
    assert_eq!(folder.names(), ["bad.json", "empty.json", "hive.json", "scene.toml"]);
}

#[test]
fn a_sweeps_table_still_gives_its_runs_after_a_spreadsheet_has_saved_it() {
    let folder = Folder::new();
    let table =
        "\u{feff}Noise\r\n\r\nSettings;Run;Order;Scene;Seed\r\n\"steps=7;dt=0.5\";1;0,25;classic;9\r\n";
    folder.write("runs.csv", table);
    folder.run("convert runs.csv:1 run.toml");
    assert!(folder.read("run.toml").contains("seed = 9\ndt = 0.5\nsteps = 7\n"));
}
