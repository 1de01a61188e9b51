//! `--device gpu`.

use crate::{Folder, refused};

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_run_is_the_same_whatever_it_writes_and_names_its_adapter() {
    let folder = Folder::new();
    let plain = folder.json("run scene.toml --device gpu");
    assert!(plain["device"].as_str().unwrap().contains(" on "));
    assert_eq!((&plain["steps"], &plain["agents"]), (&60.into(), &21.into()));
    let writing = "--every 20 --out a.csv --out a.gif --out a.snapshot --size 64x36 --measures all.csv";
    assert_eq!(folder.json(&format!("run scene.toml --device gpu {writing}"))["hash"], plain["hash"]);
    assert_eq!(folder.read("a.csv").lines().count(), 1 + 4 * 21);
    assert_eq!(folder.json("run a.snapshot --steps 0")["hash"], plain["hash"]);

    folder.run("run scene.toml --device gpu --every 20 --measures one.csv --only polarization");
    let rows = |name| {
        let numbers = |line: &str| line.split(',').take(4).map(|cell| cell.parse().unwrap()).collect();
        folder.read(name).lines().skip(1).map(numbers).collect::<Vec<Vec<f64>>>()
    };
    assert_eq!(rows("one.csv").len(), 4);
    for (one, all) in rows("one.csv").concat().into_iter().zip(rows("all.csv").concat()) {
        assert!((one - all).abs() < 1e-6, "{one} is not {all}");
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn the_benchmark_times_the_gpu() {
    let timings = Folder::new().json("bench --device gpu --agents 2000 --steps 5");
    assert!(timings[0]["device"] != "cpu" && timings[0]["agent_steps_per_second"].as_f64().unwrap() > 0.0);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn walkers_and_other_searches_are_refused_by_name() {
    let folder = Folder::new();
    folder.refuse("run corridor --device gpu --out a.csv", &["`walker`", "only on the CPU"]);
    folder.refuse("run scene.toml --device gpu --search bvh", &["`bvh`"]);
    assert_eq!(folder.names(), ["scene.toml"]);
}

#[test]
fn a_machine_without_an_adapter_is_told_so() {
    let folder = Folder::new();
    for command in ["run scene.toml", "bench", "studio --no-open --port 0"] {
        // Volery has no OpenGL.
        refused(
            folder.command(&format!("{command} --device gpu")).env("WGPU_BACKEND", "gl"),
            &["found no GPU"],
        );
    }
}
