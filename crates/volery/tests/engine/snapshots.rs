//! A world that is saved and restored goes on as if nothing had happened.

use volery::model::{Arrow, Forces, Lane, Mover, Neighbor, Rule, Sums, Tally, Vector};
use volery::scene::{BUILTINS, Obstacle};
use volery::{Scene, Snapshot, World};

use crate::support::{Random, for_all, world_from};

fn bytes_of(world: &World) -> Vec<u8> {
    let mut bytes = Vec::new();
    world.save(&mut bytes).unwrap();
    bytes
}

/// Runs `world` on beside a copy that is saved and restored again and again.
#[track_caller]
fn assert_resumes(name: &str, mut world: World, legs: usize, steps: u64) {
    let mut copy = world.clone();
    for _ in 0..legs {
        copy = World::restore(&bytes_of(&copy)[..]).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(copy.scene(), world.scene(), "{name}");
        world.advance(steps);
        copy.advance(steps);
        assert_eq!(copy.hash(), world.hash(), "{name} at step {}", world.steps_taken());
    }
    assert_eq!((copy.frame(), copy.crowd_measures()), (world.frame(), world.crowd_measures()), "{name}");
    assert!(bytes_of(&copy) == bytes_of(&world), "{name}");
}

#[test]
fn every_built_in_scene_goes_on_to_the_same_bits() {
    for builtin in BUILTINS {
        let world = world_from(builtin.text);
        let steps = if world.len() > 500 { 7 } else { 61 };
        assert_resumes(builtin.name, world, 5, steps);
    }
}

#[test]
fn sources_routes_families_and_shared_goals_are_kept_in_flight() {
    let mut world = world_from(include_str!("../format-1/hall.toml"));
    assert_resumes("the hall", world.clone(), 60, 13);
    world.advance(780);
    let measures = world.crowd_measures().unwrap();
    assert!(measures.arrived > 10 && measures.entered > 60, "{measures:?}");
}

#[test]
fn what_a_host_has_done_is_kept() {
    let mut world = World::new(&Scene { seed: u64::MAX, ..Scene::builtin("predator").unwrap() }).unwrap();
    let circle = |x| Obstacle::Circle { center: vec![x, 300.0], radius: 40.0 };
    let first = world.add_obstacle(circle(300.0)).unwrap();
    let second = world.add_obstacle(circle(700.0)).unwrap();
    world.remove_obstacle(first).unwrap();
    world.advance(5);
    world.set("dt", 0.5).unwrap();
    world.remove_agents([4, 9]);
    world.drive(7, &[50.0, 60.0], &[1.0, 0.0]).unwrap();
    let forces: Vec<f64> = (0..2 * world.len()).map(|at| (at % 5) as f64 * 0.02).collect();
    world.set_forces(&forces).unwrap();
    world.add_agent("prey", &[10.0, 10.0], &[0.0, 3.0]).unwrap();

    let mut copy = World::restore(&bytes_of(&world)[..]).unwrap();
    assert_eq!(copy.time(), world.time());
    assert_eq!(copy.obstacles().map(|(id, _)| id).collect::<Vec<_>>(), [second]);
    assert_eq!(copy.add_obstacle(circle(100.0)), world.clone().add_obstacle(circle(100.0)));
    assert_resumes("predator", world, 3, 20);
}

#[test]
fn members_stay_the_objects_that_they_were() {
    let mut world = world_from(
        r#"
        objects = [{ name = "a", position = [0, 0, 0] }, { name = "b", position = [1, 0, 0] }]
        groups.swarm = { model = "swarm", members = ["b", "late", "a"] }
        "#,
    );
    world.advance(3);
    assert_eq!(World::restore(&bytes_of(&world)[..]).unwrap().scene().objects[0].agent, Some(1));
    assert_resumes("members", world, 2, 10);
}

#[derive(Clone, Copy)]
struct Drift;

impl Tally for Drift {
    type Sums = Arrow;

    fn radius(&self) -> f32 {
        40.0
    }

    fn add<V: Lane, const D: usize>(&self, sum: &mut Vector<V, D>, neighbor: &Neighbor<V, D>) {
        sum.add_where(neighbor.within(40.0), neighbor.heading);
    }
}

impl Rule for Drift {
    const HAS_MEMORY: bool = true;

    fn velocity<V: Lane, const D: usize>(
        &self,
        mover: &mut Mover<V, D>,
        sum: Sums<Self, V, D>,
        _: Vector<V, D>,
        _: &mut impl Forces<V, D>,
    ) -> Vector<V, D> {
        mover.memory = mover.memory + sum;
        mover.memory.unit()
    }
}

#[test]
fn a_rule_of_ones_own_has_to_be_given_back() {
    let mut world = world_from("groups.birds.count = 100");
    world.set_rule("birds", Drift).unwrap();
    world.advance(10);
    let bytes = bytes_of(&world);
    assert_eq!(World::restore(&bytes[..]).unwrap_err().key, "groups.birds");
    let mut copy = Snapshot::open(&bytes[..]).unwrap().with_rule("birds", Drift).unwrap().restore().unwrap();
    world.advance(10);
    copy.advance(10);
    assert_eq!(copy.hash(), world.hash());
}

#[test]
fn a_flock_of_many_blocks_comes_back_whole() {
    assert_resumes("large", world_from("world.size = [9000, 9000]\ngroups.birds.count = 120000"), 1, 1);
}

#[test]
fn any_changed_bit_and_any_cut_is_refused() {
    let bytes = bytes_of(&world_from("groups.birds.count = 5"));
    for at in 0..bytes.len() {
        let mut changed = bytes.clone();
        changed[at] ^= 1 << (at % 8);
        for error in [&changed[..], &bytes[..at]].map(|bytes| World::restore(bytes).unwrap_err().message) {
            assert!(
                error.contains(if at < 16 { "not a Volery snapshot" } else { "damaged" }),
                "{at}: {error}"
            );
        }
    }
}

/// The blocks of a snapshot as the manual describes them: where each one's content starts and ends.
fn blocks(bytes: &[u8]) -> Vec<std::ops::Range<usize>> {
    let content =
        |at: usize| at + 8..at + 8 + u32::from_le_bytes(bytes[at + 4..at + 8].try_into().unwrap()) as usize;
    let next = |block: &std::ops::Range<usize>| (block.end + 4 < bytes.len()).then(|| content(block.end + 4));
    std::iter::successors(Some(content(16)), next).collect()
}

/// Gives a block the right checksum again, by the definition of CRC-32.
fn reseal(bytes: &mut [u8], block: &std::ops::Range<usize>) {
    let bit = |sum: u32, _| (sum >> 1) ^ (0xedb8_8320 * (sum & 1));
    let sum = !bytes[block.start - 8..block.end]
        .iter()
        .fold(!0, |sum, &byte| (0..8).fold(sum ^ u32::from(byte), bit));
    bytes[block.end..][..4].copy_from_slice(&sum.to_le_bytes());
}

#[test]
fn a_later_format_is_named() {
    let mut bytes = bytes_of(&world_from("groups.birds.count = 5"));
    let format = blocks(&bytes).remove(0);
    bytes[format.start] = 2;
    reseal(&mut bytes, &format);
    let error = World::restore(&bytes[..]).unwrap_err().to_string();
    assert!(error.contains("format 2") && error.contains("newer"), "{error}");
}

#[test]
fn a_missing_or_doubled_block_is_refused() {
    for name in ["predator", "families"] {
        let bytes = bytes_of(&World::new(&Scene::builtin(name).unwrap()).unwrap());
        for block in &blocks(&bytes)[..4] {
            let (start, end) = (block.start - 8, block.end + 4);
            assert!(World::restore(&[&bytes[..start], &bytes[end..]].concat()[..]).is_err());
            assert!(World::restore(&[&bytes[..end], &bytes[start..]].concat()[..]).is_err());
        }
    }
}

#[test]
fn rows_that_another_program_got_wrong_are_refused_or_run() {
    let saved = ["predator", "families", "evacuation"].map(|name| {
        let mut world = World::new(&Scene::builtin(name).unwrap()).unwrap();
        world.advance(20);
        (bytes_of(&world), world.len())
    });
    for_all(120, proptest::num::u64::ANY, |seed| {
        let mut random = Random(seed);
        let (bytes, agents) = &saved[random.between(0.0, 3.0) as usize];
        let (mut bytes, rows) = (bytes.clone(), blocks(bytes).remove(2));
        let at = rows.start + 4 * random.between(0.0, (rows.len() / 4) as f64) as usize;
        let words = [0, 1, 5, 200, 70_000, u32::MAX, (-3.0_f32).to_bits(), 1e30_f32.to_bits()];
        bytes[at..at + 4].copy_from_slice(&words[random.between(0.0, 8.0) as usize].to_le_bytes());
        reseal(&mut bytes, &rows);
        match World::restore(&bytes[..]) {
            Ok(mut world) => {
                assert_eq!(world.frame().ids.len(), *agents);
                world.advance(6);
            }
            Err(error) => assert!(error.message.contains("damaged"), "{error}"),
        }
    });
}

/// People keep snapshots, so these files never change, and must open for as long as format 1 is read.
#[test]
fn snapshots_of_format_1_still_open() {
    let files: [(&str, &[u8], u64); 2] = [
        (
            include_str!("../format-1/flock.toml"),
            include_bytes!("../format-1/flock.snapshot"),
            0xb542_161a_0ca6_6551,
        ),
        (
            include_str!("../format-1/hall.toml"),
            include_bytes!("../format-1/hall.snapshot"),
            0xada1_667b_8105_0255,
        ),
    ];
    for (scene, bytes, hash) in files {
        let (mut restored, mut unbroken) = (World::restore(bytes).unwrap(), world_from(scene));
        assert_eq!((restored.steps_taken(), restored.hash()), (120, hash));
        restored.advance(200);
        unbroken.advance(320);
        assert_eq!(restored.scene(), &Scene { steps: 120, ..unbroken.scene().clone() });
        if volery::scene::RESULTS == 1 {
            assert_eq!(restored.hash(), unbroken.hash());
        }
    }
}
