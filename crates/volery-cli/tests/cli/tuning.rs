//! `volery tune` and `volery generate`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::Folder;

const JOB: &str = "tune scene.toml --vary alignment.weight=0..3 --maximize polarization --starts 1";

#[test]
fn a_scene_takes_the_written_parameters_and_does_as_reported() {
    let folder = Folder::new();
    folder.write("door.toml", &folder.run("generate door --seed 3 --max-walkers 40"));
    let report = folder.json("tune door.toml --vary sight=2..8 --fix speed=1.1 --starts 1 --generations 2");
    let sight = report["parameters"][0]["after"].as_f64().unwrap();
    assert_eq!(format!("{sight:.2}").parse(), Ok(sight));
    assert!(
        folder.read("tuned.toml").ends_with(&format!("model = \"walker\"\nspeed = 1.1\nsight = {sight:?}\n"))
    );

    folder.write("door.toml", &folder.read("door.toml").replace("model", "parameters = 'tuned.toml'\nmodel"));
    let reported = &report["training"]["scenes"][0]["measures"][0];
    assert_eq!(reported["name"], "time_ratio");
    assert_eq!(folder.json("run door.toml")["measures"]["time_ratio"], reported["after"]);
    assert_eq!(folder.names(), ["door.toml", "scene.toml", "tuned.toml"]);
}

#[test]
fn parameters_of_single_groups_go_to_a_file_each() {
    let folder = Folder::new();
    folder.run(&format!(
        "{JOB} --vary groups.prey.flee.radius=50..150 --vary groups.hawks.count=1..4 --generations 1"
    ));
    let [any, prey, hawks] = ["", ".prey", ".hawks"].map(|group| folder.read(&format!("tuned{group}.toml")));
    assert!([&any, &prey, &hawks].iter().all(|text| text.contains("[alignment]")));
    assert_eq!([&any, &prey, &hawks].map(|text| text.contains("[flee]")), [false, true, false]);
    assert_eq!([&any, &prey, &hawks].map(|text| text.contains("count")), [false, false, true]);
    folder.run("run scene.toml --set groups.prey.parameters=tuned.prey.toml --set groups.hawks.parameters=tuned.hawks.toml");
}

#[test]
fn a_killed_search_goes_on_to_the_same_result() {
    let (folder, job) = (Folder::new(), format!("{JOB} --generations 40"));
    let mut search = folder.command(&job).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut progress = BufReader::new(search.stderr.take().unwrap()).lines();
    assert!(progress.nth(1).unwrap().unwrap().starts_with("2/40"));
    search.kill().unwrap();
    search.wait().unwrap();
    assert_eq!(folder.run(&job), Folder::new().run(&job));
    assert_eq!(folder.names(), ["scene.toml", "tuned.toml"]);
}

#[test]
fn a_named_journal_is_kept_and_belongs_to_one_study() {
    let folder = Folder::new();
    let job = format!("{JOB} --generations 2 --journal log");
    folder.run(&job);
    assert!(crate::stderr(&folder.command(&job).output().unwrap()).contains("resuming after generation 2"));
    folder.refuse(&format!("{job} --seed 2"), &["another study", "--restart"]);
    folder.run(&format!("{job} --seed 2 --restart"));
}

#[test]
fn a_study_file_names_files_beside_itself() {
    let folder = Folder::new();
    folder.write("far/birds.toml", "steps = 1\n[groups.birds]\ncount = 1");
    folder.write("far/quick.toml", "max_speed = 7");
    let study = "generations = 0\nterms = [{ minimize = 'mean_speed' }]\n\
                 [[scenes]]\nscene = 'birds.toml'\nset.groups.birds.parameters = 'quick.toml'";
    folder.write("far/study.toml", study);
    assert!(folder.run("tune --study far/study.toml").starts_with("training score    7.0000"));
    assert_eq!(folder.names(), ["far", "scene.toml"]);
}

#[test]
fn a_bad_job_is_refused_and_leaves_nothing_behind() {
    let folder = Folder::new();
    for (options, cause) in [
        ("--vary max_speed=3", "sight=2..8"),
        ("--vary max_speed=1..inf", "not a finite number"),
        ("--target mean_speed", "mean_speed=1.2"),
        ("--minimize mean_speed:-1", "at least 0"),
        ("--generate dor", "did you mean `door`"),
        ("--fix min_speed=9", "below `min_speed`"),
        ("--out scene.toml", "inputs"),
        ("--journal scene.toml", "inputs"),
        ("--out found.txt", ".toml"),
        ("--out lost/found.toml", "there is no folder lost"),
        ("--study scene.toml", "scene.toml:1"),
    ] {
        folder.refuse(&format!("{JOB} {options}"), &[cause]);
    }
    assert_eq!(folder.names(), ["scene.toml"]);
}
