//! Drives the real `volery` program in a folder of its own.

// This lets clippy know that the shared functions are test code too.
#![cfg(test)]

mod bakes;
mod commands;
mod convert;
mod crowds;
mod errors;
mod formats;
mod gpu;
mod measures;
mod pictures;
mod snapshots;
#[cfg(target_os = "linux")]
mod studio;
mod sweeps;
mod trajectories;
mod tuning;
#[cfg(unix)]
mod unix;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;

/// A scene that no change to the built-in ones can disturb.
const SCENE: &str = r#"steps = 60

[world]
size = [320, 180]

[groups.prey]
count = 20
flee = { from = "hawks" }

[groups.hawks]
count = 1
chase = { target = "prey" }
"#;

/// A working folder that starts with `scene.toml` in it.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("scene.toml", SCENE);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names of everything in it, hidden files too.
    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_volery"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env("NO_COLOR", "1");
        command
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    fn run(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "`{arguments}` failed: {}", stderr(&output));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }

    /// The message of a command that must be refused, with each of `expected` in it.
    #[track_caller]
    fn refuse(&self, arguments: &str, expected: &[&str]) -> String {
        refused(&mut self.command(arguments), expected)
    }
}

#[track_caller]
fn refused(command: &mut Command, expected: &[&str]) -> String {
    let output = command.output().unwrap();
    let message = stderr(&output);
    assert!(matches!(output.status.code(), Some(1 | 2)), "{command:?} gave {}: {message}", output.status);
    assert!(output.stdout.is_empty());
    for part in expected {
        assert!(message.contains(part), "{command:?} did not say {part:?}:\n{message}");
    }
    message
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}
