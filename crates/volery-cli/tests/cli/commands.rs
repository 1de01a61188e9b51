//! What the commands print.

use volery::scene::BUILTINS;
use volery::{InstructionSet, Scene, Workload, World};

use crate::{Folder, SCENE};

fn hash_after(scene: &Scene, steps: u64) -> String {
    let mut world = World::new(scene).unwrap();
    world.advance(steps);
    format!("{:016x}", world.hash())
}

#[test]
fn the_help_has_examples() {
    assert!(Folder::new().run("--help").contains("volery run murmurations"));
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Folder::new().run(&format!("completions {shell}")).contains("color-by"));
    }
}

#[test]
fn every_listed_scene_prints_as_a_file_that_runs_the_same() {
    let folder = Folder::new();
    let list = folder.run("scenes");
    assert_eq!(list.lines().count(), BUILTINS.len());
    for name in list.lines().map(|line| line.split(' ').next().unwrap()) {
        folder.write("copy.toml", &folder.run(&format!("scenes {name}")));
        let hash = |scene| folder.json(&format!("run {scene} --steps 3"))["hash"].clone();
        assert_eq!(hash("copy.toml"), hash(name));
    }
}

#[test]
fn the_summary_is_that_of_the_engine_with_the_options_applied() {
    let arguments = "run scene.toml --steps 25 --seed 9 --set groups.prey.count=40 --set world.edges=bounce";
    let mut scene = Scene::from_toml(SCENE).unwrap();
    scene.seed = 9;
    scene.set("groups.prey.count", 40).unwrap();
    scene.set("world.edges", "bounce").unwrap();
    let (summary, hash) = (Folder::new().json(arguments), hash_after(&scene, 25));
    assert_eq!(
        (&summary["steps"], &summary["agents"], &summary["hash"]),
        (&25.into(), &41.into(), &hash.clone().into())
    );
    assert!(summary["agent_steps_per_second"].as_f64().unwrap() > 0.0);
    assert!((0.0..=1.0).contains(&summary["measures"]["polarization"].as_f64().unwrap()));
    assert!(Folder::new().run(arguments).contains(&hash));
}

#[test]
fn outputs_and_threads_leave_the_hash_alone() {
    let folder = Folder::new();
    let drawn =
        folder.json("run scene.toml --threads 3 --out a.csv --out a.png --out a.gif --size 64x36 --trails 9");
    assert_eq!(drawn["hash"], folder.json("run scene.toml --threads 1")["hash"]);
}

#[test]
fn a_plain_run_says_nothing_on_standard_error() {
    assert_eq!(crate::stderr(&Folder::new().command("run scene.toml").output().unwrap()), "");
}

#[test]
fn bench_gives_the_workloads_hash_on_every_instruction_set() {
    let case = "bench --agents 300 --dimensions 3 --predators 2 --warmup 2 --steps 3 --repeat 2";
    let hash =
        hash_after(&Workload { agents: 300, dimensions: 3, predators: 2, ..Workload::default() }.scene(), 5);
    assert!(Folder::new().run(case).contains(&hash));
    for set in InstructionSet::available() {
        let timings = Folder::new().json(&format!("{case} --instruction-set {set}"));
        assert_eq!(timings.as_array().unwrap().len(), 1);
        assert_eq!(
            (&timings[0]["hash"], &timings[0]["instruction_set"]),
            (&hash.clone().into(), &set.to_string().into())
        );
    }
}

#[test]
fn bench_times_the_crowd_that_it_prints() {
    let (folder, case) = (Folder::new(), "bench --walkers 200 --walls 40");
    folder.write("crowd.toml", &folder.run(&format!("{case} --print-scene")));
    let timing = &folder.json(&format!("{case} --steps 5"))[0];
    assert_eq!((&timing["walkers"], &timing["walls"]), (&200.into(), &40.into()));
    assert_eq!(timing["hash"], folder.json("run crowd.toml --steps 5")["hash"]);
    folder.refuse(&format!("{case} --agents 5"), &["--agents", "--walkers"]);
}

#[test]
fn validate_writes_a_report_with_its_plots() {
    let folder = Folder::new();
    let checks = folder.json("validate --quick bottleneck corridor-and-corner --out report");
    assert_eq!(checks.as_array().unwrap().iter().filter(|check| check["passes"] == true).count(), 5);
    let page = folder.read("report/validation.md");
    assert!(page.contains("5 of its 5 checks") && page.contains("(images/bottleneck.png)"), "{page}");
    assert!(std::fs::read(folder.path("report/images/bottleneck.png")).unwrap().starts_with(b"\x89PNG"));
    folder.refuse("validate vicsec", &["vicsek"]);
}
