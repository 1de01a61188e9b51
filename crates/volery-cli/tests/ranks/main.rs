//! Drives the real `volery` program under Open MPI's `mpirun`, against itself as one process.

// This lets clippy know that the shared functions are test code too.
#![cfg(test)]

mod endings;
mod runs;
mod sweeps;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;

/// The program of this build, unless the variable `VOLERY` names another.
fn volery() -> String {
    std::env::var("VOLERY").unwrap_or_else(|_| env!("CARGO_BIN_EXE_volery").into())
}

const SCENE: &str = r#"steps = 40
obstacles = [{ shape = "circle", center = [200, 240], radius = 70 }]
edits = [{ step = 25, set = ["groups.prey.count=450"], startle = { center = [0, 0], radius = 200 } }]

[world]
size = [640, 480]

[groups.prey]
count = 500
flee = { from = "hawks" }

[groups.hawks]
model = "spin"
count = 7
speed = 5
nearest = 0
"#;

/// How the ranks reach each other.
#[derive(Clone, Copy, Debug)]
enum Wire {
    SharedMemory,
    Tcp,
}

/// A working folder that starts with `scene.toml` in it, and one for Open MPI's own files.
struct Folder(tempfile::TempDir, tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        fs::write(folder.path("scene.toml"), SCENE).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names of everything in it, hidden files too.
    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("NO_COLOR", "1").env("TMPDIR", self.1.path());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn alone(&self, arguments: &str) -> Command {
        let mut command = self.command(&volery());
        command.args(arguments.split_whitespace());
        command
    }

    /// `mpirun` for so many ranks, still without their program. It uses no network but loopback, and ends a hang.
    fn mpirun(&self, (ranks, wire): (usize, Wire)) -> Command {
        let mut command = self.command("mpirun");
        command.args("--allow-run-as-root --oversubscribe --bind-to none --timeout 120".split(' '));
        let btl = if matches!(wire, Wire::Tcp) { "self,tcp" } else { "self,vader" };
        for setting in [
            ["pml", "ob1"],
            ["btl", btl],
            ["btl_tcp_if_include", "lo"],
            ["oob_tcp_if_include", "lo"],
            ["btl_vader_single_copy_mechanism", "none"],
            ["mpi_yield_when_idle", "1"],
        ] {
            command.arg("--mca").args(setting);
        }
        command.args(["-n", &ranks.to_string()]);
        command
    }

    fn across(&self, job: (usize, Wire), arguments: &str) -> Command {
        let mut command = self.mpirun(job);
        command.arg(volery()).args(arguments.split_whitespace());
        command
    }
}

/// What a command prints with `--json`, which must succeed.
#[track_caller]
fn json(mut command: Command) -> Value {
    let output = command.arg("--json").output().unwrap();
    assert!(output.status.success(), "{command:?} failed: {}", stderr(&output));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Checks that a command fails with just one error, which has `expected` in it.
#[track_caller]
fn assert_refused(mut command: Command, expected: &str) {
    let output = command.output().unwrap();
    let message = stderr(&output);
    assert!(matches!(output.status.code(), Some(1 | 2)), "{command:?} gave {}: {message}", output.status);
    assert!(output.stdout.is_empty());
    assert!(message.contains(expected) && message.matches("error:").count() == 1, "{command:?}:\n{message}");
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}
