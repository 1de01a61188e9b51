//! Trajectories written in each format, and read back.

// This lets clippy know that the shared functions are test code too.
#![cfg(test)]

use std::io::{self, Write};
use std::num::NonZeroU64;
use std::path::Path;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use volery::{Frame, Scene, World};
use volery_io::tracks::{self, Facts, Options, Watcher};
use volery_io::{CsvTrajectory, JuelichTrajectory, ParquetTrajectory, Sink, XyzTrajectory};

const KINDS: [&str; 4] = ["csv", "parquet", "xyz", "txt"];

/// Names that XYZ has to escape, and an edit that moves a group up the list.
const SCENE: &str = r#"
description = "\"pbc 1 0 1\", = ü\\\n%41"
seed = 18446744073709551615
dt = 0.1
world = { size = [90, 60], origin = [500000, -30] }
groups."große Möwe".count = 4
groups."a.b".count = 3
edits = [{ step = 2, set = ['groups."große Möwe"='] }]
"#;

/// Frames, each with the scene as it then was.
type Run = Vec<(Frame, Scene)>;

fn run(scene: &Scene, steps: u64) -> Run {
    let mut world = World::new(scene).unwrap();
    let moment = |_| {
        let moment = (world.frame(), world.scene().clone());
        world.step();
        moment
    };
    (0..=steps).map(moment).collect()
}

fn sink<'a>(kind: &str, writer: impl Write + Send + 'a, scene: &Scene) -> Box<dyn Sink + 'a> {
    let every = NonZeroU64::MIN;
    match kind {
        "csv" => Box::new(CsvTrajectory::new(writer, scene, every)),
        "txt" => Box::new(JuelichTrajectory::new(writer, scene, every).unwrap()),
        "xyz" => Box::new(XyzTrajectory::new(writer, scene, every).unwrap()),
        _ => Box::new(ParquetTrajectory::new(writer, scene, every).unwrap()),
    }
}

fn feed(mut sink: Box<dyn Sink + '_>, run: &Run) -> io::Result<()> {
    run.iter().try_for_each(|(frame, scene)| sink.write(frame, scene))?;
    sink.finish()
}

fn written(kind: &str, scene: &Scene, run: &Run) -> Vec<u8> {
    let mut bytes = Vec::new();
    feed(sink(kind, &mut bytes, scene), run).unwrap();
    bytes
}

struct Keeper(Vec<Frame>);

impl Watcher for Keeper {
    fn watch(&mut self, frame: &Frame) -> volery_io::Result<()> {
        self.0.push(frame.clone());
        Ok(())
    }
}

fn read(name: &str, bytes: impl Into<Vec<u8>>) -> Result<(Vec<Frame>, Facts), String> {
    let keep = |_: &Facts| Ok(Keeper(Vec::new()));
    let read = tracks::read_bytes(Path::new(name), &Arc::new(bytes.into()), &Options::default(), keep);
    read.map(|(keeper, facts)| (keeper.0, facts)).map_err(|error| error.to_string())
}

fn part(frame: &Frame, rows: std::ops::Range<usize>) -> Frame {
    let numbers = rows.start * frame.dimensions..rows.end * frame.dimensions;
    Frame {
        ids: frame.ids[rows.clone()].into(),
        groups: frame.groups[rows].into(),
        positions: frame.positions[numbers.clone()].into(),
        velocities: frame.velocities[numbers].into(),
        ..frame.clone()
    }
}

/// More rows than a row group holds, in frames that do not divide it.
fn long_run() -> (Scene, Run) {
    let scene =
        Scene::from_toml("world.size = [9000, 9000]\ngroups.a.count = 47000\ngroups.b.count = 1").unwrap();
    let run = run(&scene, 2);
    (scene, run)
}

#[test]
fn every_number_and_name_reads_back_exactly() {
    let short = [Scene::from_toml(SCENE), Scene::from_toml("world.size = [9, 8, 7]\ngroups.a.count = 5")];
    let short = short.map(Result::unwrap).into_iter().chain([Scene::builtin("corridor").unwrap()]);
    // Over 256 steps, a dictionary's entries take two bytes.
    for (scene, run) in short.map(|scene| (scene.clone(), run(&scene, 260))).chain([long_run()]) {
        for kind in ["csv", "parquet", "xyz"] {
            let (frames, facts) = read("no extension", written(kind, &scene, &run)).unwrap();
            assert_eq!(frames.len(), run.len());
            for (theirs, (ours, scene)) in frames.iter().zip(&run) {
                let numbers = |it: &Frame| {
                    (it.step, it.time, it.ids.clone(), it.positions.clone(), it.velocities.clone())
                };
                assert!(numbers(theirs) == numbers(ours), "{kind} at step {}", ours.step);
                let names = ours.agents().map(|agent| scene.groups.get_index(agent.group).unwrap().0);
                assert!(theirs.agents().map(|agent| &facts.groups[agent.group]).eq(names));
            }
            if kind != "csv" {
                assert_eq!(facts.period, World::new(&scene).unwrap().period());
                assert_eq!(facts.unit.is_some(), scene.is_crowd());
                assert_eq!(Scene { results: None, ..facts.scene.unwrap() }, scene);
            }
        }
    }
}

#[test]
fn the_bytes_do_not_depend_on_the_threads() {
    let (scene, run) = long_run();
    for kind in KINDS {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| written(kind, &scene, &run))
        });
        assert!(one == three, "{kind}");
    }
}

#[test]
fn a_full_disk_is_reported_in_its_own_words() {
    let (scene, run) = long_run();
    for (kind, room) in KINDS.into_iter().flat_map(|kind| [(kind, 0), (kind, 1 << 20)]) {
        let error = feed(sink(kind, &mut vec![0; room][..], &scene), &run).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::WriteZero, "{kind}: {error}");
    }
}

#[test]
fn xyz_refuses_parts_that_do_not_add_up() {
    let scene = Scene::from_toml(SCENE).unwrap();
    let frame = World::new(&scene).unwrap().frame();
    for (announced, expected) in [(None, "more agents"), (Some(6), "more agents"), (Some(9), "lacks 2")] {
        let mut xyz = sink("xyz", io::sink(), &scene);
        if let Some(agents) = announced {
            xyz.announce(agents);
        }
        let error =
            feed(xyz, &[0..3, 3..7].map(|rows| (part(&frame, rows), scene.clone())).into()).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn a_long_table_of_agents_is_left_out_of_the_scene() {
    let mut scene = Scene::from_toml("groups.few.agents = [[1, 2, 3, 4]]\ngroups.many = {}").unwrap();
    let rows = volery::scene::Rows::new(4, vec![1.0; 400_000]).unwrap();
    scene.groups["many"].agents = Some(volery::scene::Agents::Rows(rows));
    let frame = World::new(&Scene::from_toml(SCENE).unwrap()).unwrap().frame();
    let (_, facts) = read("a.parquet", written("parquet", &scene, &vec![(frame, scene.clone())])).unwrap();
    let groups = facts.scene.unwrap().groups;
    assert_eq!(groups["few"], scene.groups["few"]);
    assert_eq!(groups["many"].agents, Some(volery::scene::Agents::File("many.csv".into())));
}

#[test]
fn edges_that_an_edit_changes_are_not_taken_from_the_file() {
    let scene = Scene::from_toml("groups.a.count = 2\nedits = [{ step = 1, set = ['world.size=[50, 50]'] }]");
    let scene = scene.unwrap();
    let xyz = String::from_utf8(written("xyz", &scene, &run(&scene, 1))).unwrap();
    assert!(xyz.contains("Lattice=\"1280.0 0.0") && xyz.contains("Lattice=\"50.0 0.0"));
    let (_, facts) = read("a.xyz", xyz).unwrap();
    assert!(facts.period.is_empty() && facts.caveat.unwrap().contains("edges"));
}

#[test]
fn the_xyz_of_other_programs_is_read() {
    let plain = "2\nwater, at last\nO 1 2 3\nH 4 5 6\n2\n\nO 2 2 3\nH 4 5 6\n\n";
    let (frames, facts) = read("a.xyz", plain).unwrap();
    assert_eq!((frames[1].step, &frames[1].ids[..], frames[1].positions[0]), (1, &[0, 1][..], 2.0));
    assert_eq!((facts.groups, facts.has_clock, facts.period), (vec!["O".into(), "H".into()], false, vec![]));

    let extended = "1\r\nnote=\"a \\\" Time=9\" Lattice = [[4,0,0],[0,5,0],[0,0,6]] pbc=[T, F, T] Time=0.5 \
        Properties=id:I:1:force:R:2:pos:R:3:velo:R:3\r\n7 0 0 1 2 3 4 5 6\r\n";
    let (frames, facts) = read("a", extended).unwrap();
    let Frame { time, ids, positions, velocities, .. } = &frames[0];
    assert_eq!((*time, ids[0], positions[2], velocities[0]), (0.5, 7, 3.0, 4.0));
    assert_eq!(facts.period, [4.0, 0.0, 6.0]);
}

#[test]
fn a_fault_is_named() {
    for (name, text, expected) in [
        ("a.xyz", "", "a.xyz: the file is empty"),
        ("a.xyz", "x y z\n", "a.xyz:1: a frame of XYZ must start with its number of rows"),
        (
            "a.xyz",
            "9999999999\n\nO 1 2 3\n",
            "a.xyz: the file ends after 1 of its last frame's 9999999999 rows",
        ),
        ("a.xyz", "1\n\nO 1 2\n", "a.xyz:3: the row has 3 cells, but needs 4"),
        ("a.xyz", "1\n\nO 1 two 3\n", "a.xyz:3: column `y`: \"two\" is not a finite number"),
        ("a.xyz", "1\nProperties=pos:R\n", "a.xyz:2: `Properties` must be a list"),
        ("a.xyz", "1\nProperties=id:I:1\n", "a.xyz:2: `Properties` has no `pos:R:3`"),
        ("a.xyz", "0\n\n0\nProperties=pos:R:3\n", "a.xyz:4: this frame's `Properties` differ"),
        ("a.parquet", "step,id,x,y\n0,0,1,2\n", "a.parquet: this is not a whole Parquet file"),
    ] {
        let error = read(name, text).unwrap_err();
        assert!(error.starts_with(expected), "{text:?} gave {error}");
    }
}

#[test]
fn a_damaged_file_is_refused_by_name_or_read_but_never_panics() {
    let scene = Scene::from_toml("groups.a.count = 3").unwrap();
    for kind in ["parquet", "xyz"] {
        let (name, bytes) = (format!("a.{kind}"), written(kind, &scene, &run(&scene, 2)));
        let mut refused = 0;
        for at in 0..bytes.len() {
            let cut = read(&name, &bytes[..at]);
            assert!(kind == "xyz" || cut.is_err());
            let mut flipped = bytes.clone();
            flipped[at] ^= [0xff, 0x01, 0x80][at % 3];
            for error in [cut, read(&name, flipped)].into_iter().filter_map(Result::err) {
                assert!(error.starts_with(&name) || error.starts_with("the time goes back"), "{error}");
                refused += 1;
            }
        }
        assert!(refused > bytes.len() / 2);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_step_in_parts_gives_the_same_file(mut cuts in prop::collection::vec(0..=7_usize, 0..5)) {
        cuts.extend([0, 7]);
        cuts.sort_unstable();
        let scene = Scene::from_toml(SCENE).unwrap();
        let run = run(&scene, 3);
        for kind in KINDS {
            let mut bytes = Vec::new();
            let mut parts = sink(kind, &mut bytes, &scene);
            for (frame, scene) in &run {
                let count = frame.ids.len();
                parts.announce(count as u64);
                for &[from, to] in cuts.array_windows() {
                    parts.write(&part(frame, from.min(count)..to.min(count)), scene).unwrap();
                }
            }
            feed(parts, &Vec::new()).unwrap();
            prop_assert!(bytes == written(kind, &scene, &run), "{kind}");
        }
    }
}
