//! Measures over time, from runs and from trajectories.

use std::fmt::Write;

use serde_json::Value;

use crate::{Folder, stderr};

const CROWD: &str = "steps = 300\n[world]\nsize = [12, 4]\nedges = 'wrap'\n[measure.lines]\ngate = [[6, 0], [6, 4]]\n\
                     [groups.people]\nmodel = 'walker'\ncount = 30\ndirection = [1, 0]";

/// The numbers in a column of a table.
fn column(folder: &Folder, file: &str, name: &str) -> Vec<f64> {
    let mut reader = csv::Reader::from_path(folder.path(file)).unwrap();
    let at = reader.headers().unwrap().iter().position(|heading| heading == name).unwrap();
    reader.records().map(|row| row.unwrap()[at].parse().unwrap()).collect()
}

#[track_caller]
fn assert_near(found: &Value, expected: f64, tolerance: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() <= tolerance, "{found} is not {expected}");
}

#[test]
fn a_run_writes_its_series_and_sums_up_what_follows_the_burn_in() {
    let folder = Folder::new();
    let plain = folder.json("run scene.toml");
    let summary = folder.json("run scene.toml --measures m.csv --correlation c.csv --every 10 --burn-in 25");
    assert_eq!(
        (&summary["hash"], &summary["measures"], &plain["over_time"]),
        (&plain["hash"], &plain["measures"], &Value::Null)
    );
    assert_eq!(column(&folder, "m.csv", "step"), [0.0, 10.0, 20.0, 30.0, 40.0, 50.0, 60.0]);
    for name in ["polarization", "milling", "flocks", "correlation_length"] {
        let mean = column(&folder, "m.csv", name)[3..].iter().sum::<f64>() / 4.0;
        assert_near(&summary["over_time"][name]["mean"], mean, 1e-12);
    }
    assert_eq!(summary["measures"]["milling"], column(&folder, "m.csv", "milling")[6]);
    assert_eq!(column(&folder, "c.csv", "pairs").iter().sum::<f64>(), 4.0 * 190.0);
    assert_eq!(folder.json("run scene.toml --link 0.001")["flock_sizes"], serde_json::json!([[1, 20]]));

    let text = folder.run("run scene.toml --measures m.csv --only milling");
    assert!(folder.read("m.csv").starts_with("step,time,agents,milling\n0,0,21,"));
    assert!(text.contains("61 samples") && text.contains("Binder"), "{text}");
}

#[test]
fn a_trajectory_measures_as_its_run_does() {
    let folder = Folder::new();
    for size in ["300,200", "90,80,70"] {
        folder.write(
            "flock.toml",
            &format!("steps = 40\n[world]\nsize = [{size}]\nedges = 'wrap'\n[groups.birds]\ncount = 60"),
        );
        let run = folder.json("run flock.toml --out a.csv --every 4 --link 20 --correlation c.csv");
        let file = folder.json(&format!("measure a.csv --wrap {size} --link 20 --correlation c.csv"));
        assert_eq!((&file["frames"], &file["agents"]), (&11.into(), &60.into()));
        for (name, found) in
            run["over_time"].as_object().unwrap().iter().filter(|it| it.0 != "mean_neighbors")
        {
            assert_near(&file["measures"][name], found["mean"].as_f64().unwrap(), 1e-3);
        }
    }
}

#[test]
fn a_crowd_measures_alike_from_its_run_and_from_both_its_files() {
    let folder = Folder::new();
    folder.write("crowd.toml", CROWD);
    let run = folder.json("run crowd.toml --out a.csv --out a.txt --measures m.csv");
    assert_eq!(
        column(&folder, "m.csv", "lines.gate.crossings").last().copied(),
        run["measures"]["lines"]["gate"]["crossings"].as_f64()
    );
    for file in ["a.csv --unit m", "a.txt"] {
        let found = &folder
            .json(&format!("measure {file} --wrap 12,4 --line gate=6,0,6,4 --area -1,-1,13,5"))["measures"];
        assert_eq!(found["lines"]["gate"]["crossings"], run["measures"]["lines"]["gate"]["crossings"]);
        assert_near(&found["areas"]["1"]["density"], 30.0 / 84.0, 1e-9);
        for name in ["mean_speed", "density", "lane_order"] {
            assert_near(&found[name], run["over_time"][name]["mean"].as_f64().unwrap(), 0.02);
        }
    }
}

#[test]
fn what_needs_a_frame_rate_or_a_unit_is_left_out_or_refused() {
    let folder = Folder::new();
    folder.write("a.txt", "1 0 0 0\n1 1 10 0\n1 2 20 0\n2 0 0 50\n2 1 0 60\n2 2 0 70\n");
    let output = folder.command("measure a.txt --json").output().unwrap();
    let (report, notes): (Value, _) = (serde_json::from_slice(&output.stdout).unwrap(), stderr(&output));
    assert_near(&report["measures"]["polarization"], 0.5_f64.sqrt(), 1e-6);
    assert!(report["measures"]["mean_speed"].is_null() && report["measures"]["density"].is_null());
    assert!(["--fps", "--unit", "id frame x y"].iter().all(|hint| notes.contains(hint)), "{notes}");
    assert_near(&folder.json("measure a.txt --fps 16 --unit cm")["measures"]["mean_speed"], 1.6, 1e-6);
    folder.refuse("measure a.txt --line 0,0,1,1 --unit cm", &["frame rate", "--fps"]);
    folder.refuse("measure a.txt --area 0,0,1,1 --fps 16", &["--unit"]);
    folder.refuse("measure a.txt --only mean_speed", &["--fps"]);
}

#[test]
fn a_front_is_found_in_a_run_and_in_a_file() {
    let folder = Folder::new();
    let mut text = String::from("time,id,x,y,vx,vy\n");
    for (time, id) in (0..100).flat_map(|time| (0..40).map(move |id| (f64::from(time) / 4.0, f64::from(id))))
    {
        let (sin, cos) = (time - id / 2.0).clamp(0.0, 1.0).sin_cos();
        writeln!(text, "{time},{id},{id},0,{cos},{sin}").unwrap();
    }
    folder.write("wave.csv", &text);
    assert_near(&folder.json("measure wave.csv --front f.csv")["front"]["speed"], 2.0, 1e-6);
    assert_eq!(column(&folder, "f.csv", "distance")[..2], [1.5, 3.5]);

    let birds: Vec<String> = (0..240).map(|at| format!("[{}, {}, 0, 0.1]", at % 60, at / 60)).collect();
    let group = format!(
        "model = 'spin'\nnearest = 0\nradius = 1.6\nfriction = 0.05\ntemperature = 0\nagents = [{}]",
        birds.join(",")
    );
    let fright = "[[edits]]\nstep = 20\nstartle = { center = [-3, 1.5], radius = 5 }";
    folder
        .write("wave.toml", &format!("steps = 300\nworld.size = [60, 4]\n[groups.birds]\n{group}\n{fright}"));
    let front = &folder.json("run wave.toml --front f.csv --only polarization --turn-angle 0.05")["front"];
    assert_near(&front["exponent"], 1.0, 0.2);
    assert_near(&front["speed"], 1.3, 0.3);
}

#[test]
fn every_search_gives_the_same_run() {
    let folder = Folder::new();
    for search in ["grid", "brute", "kd-tree", "bvh"] {
        let summary = folder.json(&format!("run scene.toml --search {search}"));
        assert_eq!(
            (&summary["search"], &summary["hash"]),
            (&search.into(), &folder.json("run scene.toml")["hash"])
        );
    }
    folder.refuse("run scene.toml --search octree", &["kd-tree"]);
    folder.refuse("run corridor --search bvh", &["walkers"]);
}

#[test]
fn bad_options_and_files_leave_the_outputs_as_they_were() {
    let folder = Folder::new();
    folder.write("m.csv", "kept");
    folder.write("bad.csv", "frame,id,x,y\n0,0,1,2\n1,0,two,2\n");
    folder.refuse("measure bad.csv --measures m.csv", &["bad.csv:3", "\"two\" is not a number"]);
    folder.refuse("measure bad.csv --measures bad.csv", &["one of this run's inputs"]);
    folder.refuse("measure bad.csv --wrap 5", &["one size for each axis"]);
    folder.refuse("measure bad.csv --line 0,0,1", &["two points"]);
    folder.refuse("measure bat.csv", &["there is no file bat.csv", "bad.csv"]);
    folder.refuse("run scene.toml --measures m.csv --burn-in 61", &["leaves no sample"]);
    folder.refuse("run scene.toml --measures m.csv --out m.csv", &["twice"]);
    folder.refuse("run scene.toml --only miling", &["milling"]);
    assert_eq!((folder.read("m.csv"), folder.names().len()), ("kept".into(), 3));
}
