//! Signals, pipes, permissions and a disk that fills.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::pictures::{gif, png, probe};
use crate::{Folder, refused, stderr};

/// Starts an endless run in a process group of its own, as a shell does, and waits until it is under way.
fn endless(folder: &Folder, outputs: &str) -> Child {
    let run =
        "run scene.toml --steps 1000000000 --size 64x36 --json --checkpoint 100 --out a.snapshot --out a.csv";
    let mut command = folder.command(&format!("{run} {outputs}"));
    let child = command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let start = Instant::now();
    while !folder.path("a.snapshot").exists() && start.elapsed() < Duration::from_secs(30) {
        std::thread::sleep(Duration::from_millis(5));
    }
    child
}

/// Runs `volery` under a `ulimit`.
fn limited(folder: &Folder, limit: &str, arguments: &str) -> Command {
    let (mut shell, script) = (Command::new("sh"), format!("ulimit {limit}; exec \"$0\" {arguments}"));
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_volery")]).current_dir(folder.path(""));
    shell
}

/// Signals an endless run's process group, as a terminal does. Returns the steps taken.
fn interrupt(folder: &Folder, outputs: &str, signal: &str, code: i32) -> u64 {
    let child = endless(folder, outputs);
    let kill = format!("kill -{signal} -{}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(code));
    assert!(stderr(&output).contains("interrupted at step"));
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["steps"].as_u64().unwrap()
}

#[test]
fn a_signal_leaves_finished_files_of_what_ran() {
    for (signal, code) in [("INT", 130), ("TERM", 143)] {
        let folder = Folder::new();
        let steps = interrupt(&folder, "--out a.gif --out a.png", signal, code);
        assert_eq!(folder.names(), ["a.csv", "a.gif", "a.png", "a.snapshot", "scene.toml"]);
        assert_eq!(gif(&folder.path("a.gif")).len() as u64, steps * 25 / 60 + 1);
        folder.run(&format!("run scene.toml --steps {steps} --size 64x36 --out b.csv --out b.png"));
        assert!(folder.read("a.csv") == folder.read("b.csv"));
        assert!(png(&folder.path("a.png")) == png(&folder.path("b.png")));
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn ctrl_c_leaves_a_finished_mp4() {
    let folder = Folder::new();
    let steps = interrupt(&folder, "--out a.mp4", "INT", 130);
    assert_eq!(probe(&folder.path("a.mp4"))["nb_read_frames"], (steps / 2 + 1).to_string());
}

#[test]
fn a_failing_ffmpeg_is_quoted_and_old_files_stay() {
    let folder = Folder::new();
    folder.write("a.mp4", "old");
    fs::create_dir(folder.path("bin")).unwrap();
    // `cat` knows none of ffmpeg's options, and says so.
    symlink("/bin/cat", folder.path("bin/ffmpeg")).unwrap();
    refused(
        folder.command("run scene.toml --out a.csv --out a.mp4").env("PATH", folder.path("bin")),
        &["a.mp4", "ffmpeg failed", "option"],
    );
    assert_eq!(folder.names(), ["a.mp4", "bin", "scene.toml"]);
    assert_eq!(folder.read("a.mp4"), "old");
}

#[test]
fn a_full_disk_is_reported_and_old_files_stay() {
    let folder = Folder::new();
    folder.run("run scene.toml --out paths.csv");
    let runs = ["a.csv", "a.gif", "a.png", "a.glb", "a.snapshot"]
        .map(|name| ("run scene.toml --size 640x360 --out", name));
    let others = [
        ("measure paths.csv --measures", "a.csv"),
        ("convert swarm", "a.json"),
        ("sweep scene.toml --replicates 1 --out", "a.png"),
    ];
    for (command, name) in runs.into_iter().chain(others) {
        folder.write(name, "old");
        refused(&mut limited(&folder, "-f 2", &format!("{command} {name}")), &["cannot write a."]);
        assert_eq!(folder.read(name), "old");
        fs::remove_file(folder.path(name)).unwrap();
        // A sweep keeps its finished runs for the next try.
        fs::remove_file(folder.path("a.journal")).ok();
        assert_eq!(folder.names(), ["paths.csv", "scene.toml"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_kill_leaves_old_files_and_no_litter() {
    use std::io::Write;

    let folder = Folder::new();
    folder.write("m.csv", "old");
    let mut command = folder.command("measure /dev/stdin --measures m.csv --correlation c.csv");
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    // This is more than a pipe holds, so the files are open by the time that it has all been taken.
    let rows = "frame,id,x,y\n0,0,1,2".to_owned() + &"\n".repeat(1 << 20);
    child.stdin.as_mut().unwrap().write_all(rows.as_bytes()).unwrap();
    child.kill().unwrap();
    assert_eq!(child.wait().unwrap().code(), None);
    assert_eq!(folder.names(), ["m.csv", "scene.toml"]);
    assert_eq!(folder.read("m.csv"), "old");
}

#[test]
#[cfg(target_os = "linux")]
fn too_many_agents_for_the_memory_are_refused() {
    let run = "run scene.toml --threads 1 --set groups.prey.count=100000000";
    refused(&mut limited(&Folder::new(), "-v 2000000", run), &["100000001 agents need about 10.4 GB"]);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    for arguments in ["--help", "scenes", "completions bash", "run scene.toml --json --out a.csv"] {
        let writer = std::io::pipe().unwrap().1;
        let status = Folder::new()
            .command(arguments)
            .stderr(writer.try_clone().unwrap())
            .stdout(writer)
            .status()
            .unwrap();
        assert!(status.success(), "`{arguments}` gave {status}");
    }
}

#[test]
fn new_files_get_the_usual_permissions_and_old_ones_keep_theirs_and_their_links() {
    let folder = Folder::new();
    folder.write("old.csv", "old");
    fs::set_permissions(folder.path("old.csv"), Permissions::from_mode(0o640)).unwrap();
    symlink("old.csv", folder.path("link.csv")).unwrap();
    folder.run("run scene.toml --out new.csv --out link.csv");
    let mode = |name| folder.path(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode("new.csv"), mode("old.csv")), (mode("scene.toml"), 0o640));
    assert!(folder.path("link.csv").is_symlink() && folder.read("old.csv") == folder.read("new.csv"));
}
