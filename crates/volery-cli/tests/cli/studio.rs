//! Starting and ending `volery studio`.

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};

use crate::Folder;

/// A running studio, and the host and port that it printed.
struct Studio(Child, String);

impl Studio {
    fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let studio = Self(child, line.replace("http://", "").replace("/\n", ""));
        assert!(studio.1.starts_with("127.0.0.1:"), "it printed {line:?}");
        studio
    }

    fn page(&self) -> String {
        let (mut stream, mut page) = (TcpStream::connect(&self.1).unwrap(), String::new());
        write!(stream, "GET / HTTP/1.1\r\nHost: {}\r\n\r\n", self.1).unwrap();
        stream.read_to_string(&mut page).unwrap();
        page
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

#[test]
fn the_studio_serves_a_scene_with_a_table_until_ctrl_c() {
    let folder = Folder::new();
    folder.write("deep/mine.toml", "[groups.birds]\nagents = 'start.csv'\n");
    folder.write("deep/start.csv", "x,y,vx,vy\n1,2,3,0\n");
    let mut studio = Studio::start(&mut folder.command("studio deep/mine.toml --port 0 --no-open"));
    assert!(studio.page().contains("<html"));
    let interrupt = format!("kill -INT {}", studio.0.id());
    assert!(Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    assert!(studio.0.wait().unwrap().success());
}

#[test]
fn no_arguments_open_the_studio_in_a_browser() {
    let folder = Folder::new();
    // The only opener on the path passes its address back, on a pipe that waits for the reader.
    assert!(Command::new("mkfifo").arg(folder.path("opened")).status().unwrap().success());
    folder.write("xdg-open", "#!/bin/sh\necho \"$1\" > opened\n");
    fs::set_permissions(folder.path("xdg-open"), Permissions::from_mode(0o755)).unwrap();
    let studio = Studio::start(folder.command("").env("PATH", folder.path("")).env("DISPLAY", "none"));
    assert_eq!(folder.read("opened"), format!("http://{}/\n", studio.1));
}

#[test]
fn a_taken_port_and_a_scene_that_is_too_large_are_explained() {
    let (folder, taken) = (Folder::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let port = taken.local_addr().unwrap().port();
    folder.refuse(&format!("studio --no-open --port {port}"), &[&format!("port {port} is already in use")]);
    folder.write("vast.toml", "[groups.birds]\ncount = 50000000\n");
    folder.refuse("studio vast.toml --no-open --port 0", &["too many", "volery run"]);
}

#[test]
fn a_trajectory_is_read_before_the_studio_starts() {
    let folder = Folder::new();
    folder.write("hall.txt", "1 0 10 20\n1 1 11 20\n");
    let mut command = folder.command("studio hall.txt --fps 16 --unit cm --port 0 --no-open");
    assert!(Studio::start(&mut command).page().contains("<html"));
    folder.write("bad.csv", "frame,id,x,y\n0,0,one,2\n");
    folder.refuse("studio bad.csv --no-open --port 0", &["bad.csv", "is not a number"]);
    folder.refuse("studio classic --fps 16 --no-open --port 0", &["need a trajectory"]);
}

#[test]
fn a_snapshot_opens_unless_it_is_damaged() {
    let folder = Folder::new();
    assert!(folder.command("run classic --steps 5 --out run.snapshot").output().unwrap().status.success());
    assert!(
        Studio::start(&mut folder.command("studio run.snapshot --no-open --port 0")).page().contains("<html")
    );
    fs::write(folder.path("cut.snapshot"), &fs::read(folder.path("run.snapshot")).unwrap()[..2000]).unwrap();
    folder.refuse("studio cut.snapshot --no-open --port 0", &["cut.snapshot"]);
}
