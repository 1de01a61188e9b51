//! Refusals, errors, signals and ranks that die.

use std::fs;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::Wire::{self, SharedMemory, Tcp};
use crate::{Folder, assert_refused, json, stderr, volery};

#[test]
fn what_ranks_cannot_do_is_refused_once_and_by_name() {
    let folder = Folder::new();
    for (arguments, expected) in [
        ("run predator", "groups.hawks.chase"),
        ("run scene.toml --out a.csv --out a.gif", "a.gif cannot be drawn"),
        ("run scene.toml --only polarization,flocks", "`flocks` cannot be measured"),
        ("run scene.toml --correlation a.csv", "`--correlation` cannot be measured"),
        ("run scene.toml --set groups.prey.count=1000000000", "the limit is 400000000"),
        ("tune scene.toml", "only `run` and `sweep`"),
    ] {
        assert_refused(folder.across((2, SharedMemory), arguments), expected);
    }
    assert_eq!(folder.names(), ["scene.toml"]);
}

#[test]
fn an_error_on_one_rank_ends_them_all_with_one_message() {
    let folder = Folder::new();
    fs::write(folder.path("a.csv"), "old").unwrap();
    std::os::unix::fs::symlink("/dev/full", folder.path("full.snapshot")).unwrap();
    let endless = "run scene.toml --steps 1000000000 --out a.csv --out full.snapshot --checkpoint 5";
    assert_refused(folder.across((3, Tcp), endless), "cannot write full.snapshot");

    let mut odd_one = folder.across((3, SharedMemory), "run scene.toml --out a.csv : -n 1");
    odd_one.args([&volery(), "run", "absent.toml"]);
    assert_refused(odd_one, "absent.toml");
    assert_eq!(folder.names(), ["a.csv", "full.snapshot", "scene.toml"]);
    assert_eq!(folder.read("a.csv"), b"old");
}

/// Starts an endless run, whose ranks leave their process ids in files, and waits for its first checkpoint.
fn endless(folder: &Folder, wire: Wire, options: &str) -> Child {
    let run = "run scene.toml --steps 1000000000 --out run.snapshot --checkpoint 3 --json";
    let script = format!("echo $$ >rank$OMPI_COMM_WORLD_RANK; exec \"$0\" {run} {options}");
    let mut mpirun = folder.mpirun((3, wire));
    // The usual second before the ranks are killed could be too little on a busy machine.
    let child = mpirun
        .args(["--mca", "odls_base_sigkill_timeout", "3"])
        .args(["sh", "-c", &script, &volery()])
        .spawn()
        .unwrap();
    let start = Instant::now();
    while !folder.path("run.snapshot").exists() && start.elapsed() < Duration::from_mins(1) {
        std::thread::sleep(Duration::from_millis(5));
    }
    child
}

fn signal(name: &str, process: &[u8]) {
    let kill = format!("kill -{name} {}", String::from_utf8_lossy(process));
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[test]
fn a_signal_to_mpirun_or_any_rank_leaves_finished_files() {
    for (name, rank) in [("INT", None), ("USR1", None), ("TERM", Some("rank2"))] {
        let folder = Folder::new();
        let mpirun = endless(&folder, SharedMemory, "--out a.csv --every 50");
        signal(name, &rank.map_or_else(|| mpirun.id().to_string().into(), |rank| folder.read(rank)));
        let output = mpirun.wait_with_output().unwrap();
        assert!(!output.status.success() && stderr(&output).contains("interrupted at step"), "{output:?}");
        let summary = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().next();
        let summary = summary.unwrap().unwrap();

        let one = json(
            folder.alone(&format!("run scene.toml --steps {} --out b.csv --every 50", summary["steps"])),
        );
        assert!(summary["hash"] == one["hash"] && folder.read("a.csv") == folder.read("b.csv"));
        assert_eq!(json(folder.alone("run run.snapshot --steps 0"))["hash"], one["hash"]);
    }
}

#[test]
fn a_killed_rank_leaves_the_last_checkpoint() {
    for (wire, rank) in [(SharedMemory, "rank0"), (Tcp, "rank1")] {
        let folder = Folder::new();
        let mpirun = endless(&folder, wire, "");
        signal("KILL", &folder.read(rank));
        assert!(!mpirun.wait_with_output().unwrap().status.success());
        let resumed = json(folder.across((2, wire), "run run.snapshot --steps 5"));
        let one = json(folder.alone(&format!("run scene.toml --steps {}", resumed["last_step"])));
        assert_eq!(resumed["hash"], one["hash"]);
    }
}
