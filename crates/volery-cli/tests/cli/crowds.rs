//! Runs of walkers, and the files that they read and write.

use std::process::Command;

use serde_json::Value;

use crate::Folder;

const TABLED: &str = "[groups.people]\nmodel = 'walker'\nagents = 'people.csv'\n";
const ROOM: &str = "POLYGON ((0 0, 20 0, 20 6, 0 6, 0 0), (9 2, 11 2, 11 4, 9 4, 9 2))";
const STREAM: &str = r#"[groups.people]
model = "walker"
area = [[0, 0], [2, 4]]
source = { rate = 2, total = 30 }
speed_spread = 0.2
goal = [20, 2]

[measure.lines]
gate = [[10, -10], [10, 14]]
"#;

#[test]
fn a_crowd_s_run_ends_when_all_have_left() {
    let folder = Folder::new();
    folder.write("scene.toml", STREAM);
    let summary = folder.json("run scene.toml --out a.csv");
    assert_eq!((&summary["agents"], &summary["interrupted"]), (&30.into(), &false.into()));
    assert_eq!(summary["measures"]["arrived"], 30);
    assert!(summary["steps"].as_u64().unwrap() < 1000);
    assert!(folder.read("a.csv").lines().last().unwrap().starts_with(&format!("{},", summary["steps"])));
    let text = folder.run("run scene.toml");
    assert!(text.contains("30 walkers") && text.contains("gate") && !text.contains("polarization"), "{text}");
}

#[test]
fn a_table_s_gaps_are_the_group_s_and_the_world_fits_its_rows() {
    let folder = Folder::new();
    folder.write("scene.toml", &format!("{TABLED}goal = [510, 0]\nradius = 0.3\nspeed = 0.9"));
    folder.write("people.csv", "Speed (m/s);X;Y;Goal X;Goal Y\n1,5;500;0;;\n;508;0;495;1\n");
    let rows = "[[500, 0, 510, 0, 0.3, 1.5], [508, 0, 495, 1, 0.3, 0.9]]";
    folder.write("inline.toml", &TABLED.replace("'people.csv'", rows));
    for name in ["scene", "inline"] {
        folder.run(&format!("run {name}.toml --out {name}.csv"));
    }
    assert_eq!(folder.read("scene.csv"), folder.read("inline.csv"));
}

#[test]
fn a_row_that_the_engine_refuses_is_shown_in_its_table() {
    let folder = Folder::new();
    folder.write("scene.toml", &format!("world.walkable = '{ROOM}'\n{TABLED}"));
    for (row, cause) in
        [("10,3,18,3,", "(10, 3)"), ("2,3,18,3,50", "radius of 50"), ("2,3,,,", "has no goal")]
    {
        folder.write("people.csv", &format!("x,y,goal_x,goal_y,radius\n1,1,18,1,\n\n# second\n{row}\n"));
        folder.refuse("run scene.toml --set seed=2", &["people.csv:5", row, cause]);
    }
}

#[test]
fn floor_plans_and_parameters_are_found_beside_the_scene_and_never_overwritten() {
    let folder = Folder::new();
    let people = "[groups.people]\nmodel = 'walker'\ncount = 5\ngoal = [19, 3]";
    folder.write("inline.toml", &format!("steps = 40\nworld.walkable = '{ROOM}'\n{people}\nspeed = 0.7"));
    folder.write(
        "far/scene.toml",
        &format!("steps = 40\nworld.walkable = 'room.wkt'\n{people}\nparameters = 'slow.csv'"),
    );
    folder.write("far/room.wkt", ROOM);
    folder.write("far/slow.csv", "speed = 0.7");
    folder.write("quick.toml", "speed = 2");
    let hash = |arguments: &str| folder.json(&format!("run {arguments}"))["hash"].clone();
    assert_eq!(hash("far/scene.toml"), hash("inline.toml"));
    assert_eq!(
        hash("far/scene.toml --set groups.people.parameters=quick.toml"),
        hash("inline.toml --set groups.people.speed=2")
    );
    folder.refuse("run far/scene.toml --out far/slow.csv", &["inputs"]);
    folder.refuse("run inline.toml --set world.walkable=room.wkt", &["--set", "there is no file room.wkt"]);
}

#[test]
fn the_juelich_format_numbers_the_kept_frames_and_refuses_3d() {
    let folder = Folder::new();
    folder.run("run ladybirds-2 --steps 9 --every 4 --out a.txt --out a.csv");
    let rows = folder.read("a.csv");
    let rows = rows.lines().skip(1).map(|row| {
        let cells: Vec<&str> = row.split(',').collect();
        format!("{}\t{}\t{}\t{}\n", cells[2], cells[0].parse::<u32>().unwrap() / 4, cells[4], cells[5])
    });
    assert_eq!(
        folder.read("a.txt"),
        format!("# framerate: 5 fps\n# id frame x/m y/m\n{}", rows.collect::<String>())
    );
    folder.refuse("run scene.toml --set world.size=[9,9,9] --out b.txt", &["b.txt", "3D", ".csv"]);
    assert_eq!(folder.names(), ["a.csv", "a.txt", "scene.toml"]);
}

#[test]
#[ignore = "needs a `python3` with the packages in tests/requirements.txt"]
fn pedpy_finds_the_same_flow_and_speed() {
    let folder = Folder::new();
    folder.write("scene.toml", STREAM);
    let gate =
        folder.json("run scene.toml --every 2 --out a.txt --out a.csv")["measures"]["lines"]["gate"].clone();
    let rows = csv::Reader::from_path(folder.path("a.csv")).unwrap().into_records().map(Result::unwrap);
    let speeds: Vec<f64> =
        rows.map(|row| f64::hypot(row[6].parse().unwrap(), row[7].parse().unwrap())).collect();

    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pedpy_measures.py");
    let mut python = Command::new("python3");
    let output = python.arg(script).arg(folder.path("a.txt")).arg("[[10, -10], [10, 14]]").output().unwrap();
    assert!(output.status.success(), "{}", crate::stderr(&output));
    let pedpy: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((&pedpy["frame_rate"], &pedpy["walkers"]), (&10.0.into(), &30.into()));
    assert_eq!(pedpy["crossings"], gate["crossings"]);
    let mean_speed = speeds.iter().sum::<f64>() / speeds.len() as f64;
    for (theirs, ours) in
        [(&pedpy["flow"], gate["flow"].as_f64().unwrap()), (&pedpy["mean_speed"], mean_speed)]
    {
        assert!((theirs.as_f64().unwrap() / ours - 1.0).abs() < 0.02, "PedPy has {theirs}, Volery {ours}");
    }
}
