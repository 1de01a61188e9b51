//! Bad input is refused with its place and its cause.

use crate::{Folder, SCENE, refused};

/// A run that would not end, so that a refusal shows that it came before the stepping.
const ENDLESS: &str = "run scene.toml --steps 1000000000000";

#[test]
fn an_unknown_scene_gets_a_suggestion() {
    let folder = Folder::new();
    folder.refuse("run murmuration", &["no built-in scene", "did you mean `murmurations`"]);
    folder.refuse("scenes clasic", &["did you mean `classic`"]);
    folder.refuse("run scene", &["did you mean the file `scene.toml`"]);
    folder.refuse("run sceen.toml", &["there is no file sceen.toml", "did you mean `scene.toml`"]);
    folder.refuse("run .", &["cannot read ."]);
}

#[test]
fn a_bad_scene_shows_file_line_key_and_suggestion() {
    let folder = Folder::new();
    folder.write("bad.toml", &SCENE.replace("count = 20", "max_sped = 20"));
    folder.refuse(
        "run bad.toml --set seed=2",
        &["bad.toml:7", "groups.prey.max_sped", "max_sped = 20", "`max_speed`"],
    );
    folder.write("bad.toml", "seed = 1\nsteps = [");
    folder.refuse("run bad.toml", &["bad.toml:2", "not valid TOML"]);
    folder.write("bad.toml", "");
    folder.refuse("run bad.toml", &["bad.toml", "no group"]);
}

#[test]
fn a_bad_table_is_blamed_and_a_missing_one_blames_the_scene() {
    let folder = Folder::new();
    folder.write("scene.toml", "[groups.birds]\nagents = \"start.csv\"\n");
    folder.refuse("run scene.toml", &["scene.toml:2", "there is no file start.csv"]);
    folder.write("start.csv", "x,y,vx,vy\n1,2,3,4\n1,2,fast,4\n");
    folder.refuse("run scene.toml", &["start.csv:3", "`vx`", "not a number"]);
}

#[test]
fn a_bad_setting_is_blamed_and_not_the_file() {
    for (setting, cause) in [
        ("groups.prey.count=-1", "at least 0"),
        ("groups.pray.count=5", "did you mean `prey`"),
        ("groups.prey.min_speed=9", "below `min_speed`"),
        ("groups.prey.agents=lost.csv", "there is no file lost.csv"),
    ] {
        let arguments = format!("run scene.toml --set {setting} --set seed=3");
        let message = Folder::new().refuse(&arguments, &[&format!("--set {setting}"), cause]);
        assert!(!message.contains("scene.toml"), "{message}");
    }
}

#[test]
fn a_world_that_cannot_start_blames_whatever_made_it_so() {
    let folder = Folder::new();
    let obstacle =
        |radius| format!("{SCENE}\n[[obstacles]]\nshape = 'circle'\ncenter = [160, 90]\nradius = {radius}");
    folder.write("full.toml", &obstacle(200));
    folder.refuse("run full.toml --set seed=2", &["full.toml:"]);
    folder.write("roomy.toml", &obstacle(20));
    folder.refuse("run roomy.toml --set obstacles.0.radius=200", &["--set obstacles.0.radius=200"]);
}

#[test]
fn options_out_of_range_are_named() {
    for option in [
        "--every 0",
        "--threads 0",
        "--threads 100000",
        "--size 0x10",
        "--size 99999999999x9",
        "--size 16000x16000",
        "--size big",
        "--speed 0",
        "--speed nan",
        "--trails 1001",
        "--theme pink",
        "--seed -1",
        "--set seed",
    ] {
        Folder::new().refuse(&format!("{ENDLESS} {option}"), &[option.split(' ').next().unwrap()]);
    }
    for option in ["--agents 0", "--neighbors 0", "--dimensions 4", "--repeat 0", "--instruction-set abacus"]
    {
        Folder::new().refuse(&format!("bench {option}"), &[option.split(' ').next().unwrap()]);
    }
}

#[test]
fn a_bad_output_is_refused_before_stepping_and_touches_nothing() {
    let folder = Folder::new();
    folder.write("scene.toml", "[groups.birds]\nagents = \"start.csv\"\n");
    folder.write("start.csv", "x,y,vx,vy\n1,2,3,0\n");
    folder.write("old.csv", "old");
    folder.write("folder.gif/inside", "");
    for (output, cause) in [
        ("a.avi", ".csv, .txt, .parquet"),
        ("lost/a.png", "there is no folder lost"),
        ("folder.gif", "it is a folder"),
        ("./old.csv", "twice"),
        ("folder.gif/../start.csv", "inputs"),
    ] {
        folder.refuse(&format!("{ENDLESS} --out old.csv --out {output}"), &[output, cause]);
    }
    refused(
        folder.command(&format!("{ENDLESS} --out old.csv --out a.mp4")).env("PATH", ""),
        &["a.mp4", "ffmpeg", "install"],
    );
    assert_eq!(folder.names(), ["folder.gif", "old.csv", "scene.toml", "start.csv"]);
    assert_eq!(folder.read("old.csv"), "old");
}

#[test]
#[cfg(not(feature = "mpi"))]
fn without_mpi_several_ranks_refuse_to_write_the_same_files() {
    let folder = Folder::new();
    let rank_0_of = |ranks| {
        let mut command = folder.command("run scene.toml --out a.csv");
        command.env("OMPI_COMM_WORLD_RANK", "0").env("OMPI_COMM_WORLD_SIZE", ranks);
        command
    };
    refused(&mut rank_0_of("4"), &["without the cargo feature `mpi`", "4 ranks"]);
    assert_eq!(folder.names(), ["scene.toml"]);
    assert!(rank_0_of("1").output().unwrap().status.success());
}
