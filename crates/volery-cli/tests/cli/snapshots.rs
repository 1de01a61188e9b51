//! Saving a run, and going on from there.

use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::pictures::gif;
use crate::{Folder, refused, stderr};

#[test]
fn a_run_in_two_parts_ends_as_an_unbroken_one() {
    let folder = Folder::new();
    for scene in ["scene.toml", "turning-wave", "swarm", "families", "evacuation"] {
        let whole = folder.json(&format!("run {scene} --steps 70"));
        folder.run(&format!("run {scene} --steps 30 --out run.snapshot"));
        folder.run("run run.snapshot --steps 15 --out run.snapshot");
        let rest = folder.json("run run.snapshot --steps 25");
        assert_eq!((&rest["steps"], &rest["last_step"]), (&25.into(), &70.into()));
        for key in ["hash", "time", "agents", "measures"] {
            assert_eq!(rest[key], whole[key], "{key} of {scene}");
        }
    }
}

#[test]
fn outputs_of_a_resumed_run_start_where_it_does() {
    let folder = Folder::new();
    folder.run("run scene.toml --steps 660 --out whole.csv --out whole.png --size 64x36 --trails 5");
    folder.run("run scene.toml --steps 600 --out run.snapshot");
    folder.run(
        "run run.snapshot --steps 60 --out rest.csv --out rest.gif --out rest.png --size 64x36 --trails 5",
    );
    let (whole, rest) = (folder.read("whole.csv"), folder.read("rest.csv"));
    let rows = rest.split_once('\n').unwrap().1;
    assert!(rows.starts_with("600,") && whole.ends_with(rows));
    assert_eq!(gif(&folder.path("rest.gif")).len(), 26);
    assert!(fs::read(folder.path("rest.png")).unwrap() == fs::read(folder.path("whole.png")).unwrap());
}

#[test]
fn settings_are_an_edit_at_the_saved_step() {
    let folder = Folder::new();
    folder.run("run scene.toml --steps 30 --out run.snapshot");
    let edited =
        folder.read("scene.toml") + "[[edits]]\nstep = 30\nset = [\"groups.prey.count=25\", \"seed=4\"]";
    folder.write("edited.toml", &edited);
    let resumed = folder.json("run run.snapshot --steps 30 --set groups.prey.count=25 --seed 4");
    assert_eq!(resumed["hash"], folder.json("run edited.toml")["hash"]);
}

#[test]
fn a_killed_run_goes_on_from_its_last_checkpoint_to_its_planned_end() {
    let folder = Folder::new();
    let mut command = folder.command("run scene.toml --steps 60000 --checkpoint 100 --out run.snapshot");
    let (mut child, start) =
        (command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap(), Instant::now());
    while !folder.path("run.snapshot").exists() && start.elapsed() < Duration::from_mins(1) {
        std::thread::sleep(Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let rest = folder.json("run run.snapshot");
    assert_eq!(rest["steps"].as_u64().unwrap() % 100, 0);
    assert_eq!(rest["hash"], folder.json("run scene.toml --steps 60000")["hash"]);
}

#[test]
fn a_finished_run_says_how_to_go_on() {
    let folder = Folder::new();
    folder.run("run scene.toml --out run.snapshot");
    assert!(stderr(&folder.command("run run.snapshot").output().unwrap()).contains("--steps"));
}

#[test]
fn a_converted_snapshot_starts_with_the_agents_where_they_were() {
    let folder = Folder::new();
    let states = |name: &str, columns: usize| -> Vec<f64> {
        let text = folder.read(name);
        let cells = text.lines().skip(1).flat_map(|line| line.split(',').skip(4).take(columns));
        cells.map(|cell| cell.parse().unwrap()).collect()
    };
    // Walkers start at rest, so only their places are the same.
    for (scene, columns) in [
        ("predator", 4),
        ("swarm", 6),
        ("ladybirds-96", 2),
        ("families", 2),
        ("evacuation", 2),
        ("corridor", 2),
    ] {
        folder.run(&format!("run {scene} --steps 20 --out run.snapshot"));
        folder.run("convert run.snapshot again.toml");
        folder.run("run run.snapshot --steps 0 --out saved.csv");
        folder.run("run again.toml --steps 0 --out again.csv");
        let [again, saved] = ["again.csv", "saved.csv"].map(|name| states(name, columns));
        assert_eq!(again.len(), saved.len(), "{scene}");
        assert!(again.iter().zip(saved).all(|(again, saved)| (again - saved).abs() < 1e-5), "{scene}");
    }
}

#[test]
fn a_sweep_starts_each_run_from_a_snapshot_and_its_rows_repeat_them() {
    let folder = Folder::new();
    folder.run("run vicsek --set groups.particles.noise=0 --steps 300 --out settled.snapshot");
    let means = folder.json("sweep settled.snapshot --vary noise=0,0.1 --steps 2 --replicates 1");
    assert!(means["combinations"][1]["measures"]["polarization"]["mean"].as_f64().unwrap() > 0.9);
    let hash = folder.json("run sweep.csv:2")["hash"].clone();
    assert!(folder.read("sweep.csv").lines().nth(2).unwrap().contains(hash.as_str().unwrap()));
}

#[test]
fn what_cannot_go_on_from_a_snapshot_says_why() {
    let folder = Folder::new();
    folder.run("run scene.toml --out run.snapshot");
    let bytes = fs::read(folder.path("run.snapshot")).unwrap();
    fs::write(folder.path("cut.snapshot"), &bytes[..bytes.len() - 40]).unwrap();
    fs::write(folder.path("renamed.toml"), &bytes).unwrap();
    folder.write("text.snapshot", "steps = 5");

    folder.write(
        "inflow.toml",
        "[groups.people]\nmodel = 'walker'\ncount = 2\ngoal = [9, 9]\nwaypoints = [[1, 9]]",
    );
    folder.run("run inflow.toml --steps 1 --out inflow.snapshot");
    for (command, words) in [
        ("run cut.snapshot --out run.snapshot", "cut.snapshot: the snapshot is damaged: it is cut short"),
        ("run text.snapshot", "not a Volery snapshot"),
        ("run renamed.toml", "`.snapshot`"),
        ("run scene.toml --checkpoint 5", "--out run.snapshot"),
        ("convert cut.snapshot a.toml", "cut short"),
        ("convert inflow.snapshot a.toml", "volery run inflow.snapshot"),
    ] {
        folder.refuse(command, &[words]);
    }
    assert!(fs::read(folder.path("run.snapshot")).unwrap() == bytes);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_last_good_snapshot() {
    let folder = Folder::new();
    let edit = "[[edits]]\nstep = 25\nset = [\"groups.prey.count=9000\"]";
    folder.write("growing.toml", &(folder.read("scene.toml") + edit));
    let script =
        "trap '' XFSZ; ulimit -f 64; exec \"$0\" run growing.toml --checkpoint 10 --out run.snapshot";
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_volery")]).current_dir(folder.path(""));
    refused(&mut shell, &["cannot write run.snapshot"]);
    assert_eq!(folder.names(), ["growing.toml", "run.snapshot", "scene.toml"]);
    assert_eq!(folder.json("run run.snapshot --steps 0")["last_step"], 20);
}
