//! Steps, edits and measures, and how the work is divided.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use volery::measure::Measure;
use volery::slab::Slab;
use volery::{Scene, Search, Workload};

use crate::{busy, on_ranks, scene, slab_after, world_after};

fn assert_as_one(scene: &Scene, steps: u64, ranks: usize) {
    let world = world_after(scene, steps);
    let measures = Slab::MEASURES.map(|measure| world.flock().get(measure));
    on_ranks(ranks, |peers| {
        let slab = slab_after(scene, steps, peers).unwrap();
        assert_eq!((slab.hash().unwrap(), slab.len()), (world.hash(), world.len()), "on {ranks} ranks");
        assert_eq!((slab.scene(), slab.time()), (world.scene(), world.time()));
        for (measure, expected) in Slab::MEASURES.into_iter().zip(measures) {
            let found = slab.measure(measure).unwrap();
            // Milling is summed in `f32`, round a centre that is rounded too.
            let tolerance = if measure == Measure::Milling { 1e-4 } else { 1e-11 };
            assert_eq!(found.is_some(), expected.is_some(), "{measure}");
            let error = found.zip(expected).map_or(0.0, |(found, expected)| (found - expected).abs());
            assert!(error < tolerance, "{measure} is {found:?}, not {expected:?}");
        }
    });
}

#[test]
fn every_model_edge_and_edit_gives_the_bits_of_one_process() {
    for (dimensions, ranks) in [(2, 2), (2, 5), (3, 1), (3, 3)] {
        for edges in ["wrap", "bounce", "steer", "open"] {
            assert_as_one(&busy(dimensions, edges), 40, ranks);
        }
    }
}

#[test]
fn many_groups_that_flock_together_give_the_bits_of_one_process() {
    for speeds in [[4; 4], [3, 4, 5, 6]] {
        let group = |(name, speed)| {
            format!("groups.{name} = {{ max_speed = {speed}, flock_with = ['a', 'b', 'c', 'd'] }}\n")
        };
        let text: String = ["a", "b", "c", "d"].into_iter().zip(speeds).map(group).collect();
        assert_as_one(&Scene::from_toml(&text).unwrap(), 20, 3);
    }
}

#[test]
fn the_built_in_flocks_run_or_are_refused_by_name() {
    let mut ran = 0;
    for builtin in volery::scene::BUILTINS {
        let scene = Scene::builtin(builtin.name).unwrap();
        match on_ranks(3, |peers| slab_after(&scene, 8, peers)?.hash()).remove(0) {
            Ok(hash) => {
                assert_eq!(hash, world_after(&scene, 8).hash(), "{}", builtin.name);
                ran += 1;
            }
            Err(error) => assert!(error.key.starts_with("groups.") && error.message.contains("across ranks")),
        }
    }
    assert!(ran >= 12, "only {ran} ran");
}

#[test]
fn ranks_may_outnumber_the_strips_or_the_agents() {
    assert_as_one(&scene("world.size = [300, 40]\ngroups.birds.count = 90"), 30, 12);
    for count in 0..4 {
        assert_as_one(&scene(&format!("world.size = [90, 200]\ngroups.birds.count = {count}")), 60, 7);
    }
    assert_as_one(&scene("groups.birds.agents = [[1, 5, 2, 0], [9, 5, 3, 0], [9, 5, 3, 0]]"), 20, 4);
}

#[test]
fn slabs_that_use_threads_or_another_search_give_the_same_bits() {
    let scene = Workload { agents: 12_000, ..Workload::default() }.scene();
    assert_as_one(&scene, 5, 2);

    let scene = busy(2, "wrap");
    let hashes = on_ranks(3, |peers| {
        let mut slab = Slab::new(&scene, peers).unwrap();
        slab.set_search(Search::BRUTE).unwrap();
        (0..10).try_for_each(|_| slab.step()).and_then(|()| slab.hash())
    });
    assert_eq!(hashes[0], Ok(world_after(&scene, 10).hash()));
}

#[test]
fn the_borders_follow_a_flock_that_leaves_its_start() {
    let scene = scene(
        "world = { size = [800, 4000], edges = 'open' }
         groups.birds = { model = 'vicsek', count = 8000, heading = [0, 1], speed = 12, radius = 20, noise = 0.1 }",
    );
    for steps in [0, 321] {
        for load in on_ranks(4, |peers| slab_after(&scene, steps, peers)?.loads()).remove(0).unwrap() {
            assert!((1700..2300).contains(&load.agents) && load.halo < 300, "{load:?} after {steps} steps");
        }
    }
}

#[test]
fn a_rank_with_a_clump_gets_fewer_agents() {
    let clump = (0..2000).map(|at| format!("[{}, {}, 0, 0],", at % 50, at / 50));
    let scene = scene(&format!(
        "world = {{ size = [9000, 9000], edges = 'bounce' }}
         groups = {{ gas.count = 6000, clump.agents = [{}] }}",
        clump.collect::<String>()
    ));
    let loads = on_ranks(2, |peers| slab_after(&scene, 1, peers)?.loads()).remove(0).unwrap();
    assert!(loads[0].agents < 2000 && loads[0].agents + loads[1].agents == 8000, "{loads:?}");
}

/// A group that sees the next one, at radii from none to more than the world, and may cross many slabs in a step.
fn flock() -> impl Strategy<Value = String> {
    let radius = || prop_oneof![1 => Just(0.0), 1 => 0.5..5.0, 6 => 5.0..90.0];
    let speed = prop_oneof![3 => 0.5..12.0, 1 => 12.0..500.0];
    (0..150, [radius(), radius(), radius()], speed, 0..5).prop_map(|(count, [near, far, flee], speed, kind)| {
        let boids = format!(
            "separation.radius = {near:?}\nalignment.radius = {far:?}\nmin_speed = 0\nmax_speed = {speed:?}"
        );
        let rule = match kind {
            0 => format!("model = 'vicsek'\nradius = {far:?}\nspeed = {speed:?}"),
            1 => format!("model = 'spin'\nnearest = 0\nradius = {far:?}\nspeed = {speed:?}"),
            2 => format!("{boids}\nflee = {{ from = 'NEXT', radius = {flee:?} }}"),
            3 => format!("{boids}\nflock_with = ['NEXT']\nfield_of_view = 200"),
            _ => format!("{boids}\ncell_size = {:?}", flee + 0.1),
        };
        format!("count = {count}\n{rule}\n")
    })
}

fn scenes() -> impl Strategy<Value = String> {
    let size =
        prop::collection::vec(prop_oneof![2 => 3.0..40.0, 5 => 40.0..400.0, 1 => 400.0..2000.0], 2..=3);
    let edges = select(vec!["wrap", "wrap", "bounce", "steer", "open"]);
    (size, edges, any::<u32>(), [flock(), flock()], (0..20, 0..200)).prop_map(
        |(size, edges, seed, [one, other], (step, count))| {
            format!(
                "seed = {seed}\nworld = {{ size = {size:?}, edges = '{edges}' }}
                 edits = [{{ step = {step}, set = ['groups.one.count={count}'] }}]
                 [groups.one]\n{}[groups.other]\n{}",
                one.replace("NEXT", "other"),
                other.replace("NEXT", "one"),
            )
        },
    )
}

fn config() -> ProptestConfig {
    let usual = ProptestConfig::default();
    let rng_seed = if usual.rng_seed == RngSeed::Random { RngSeed::Fixed(8) } else { usual.rng_seed };
    ProptestConfig { cases: 96, failure_persistence: None, rng_seed, ..usual }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_world_has_one_hash_on_any_number_of_ranks(text in scenes(), ranks in 2..9_usize) {
        let scene = scene(&text);
        let world = world_after(&scene, 20);
        let found = on_ranks(ranks, |peers| {
            let slab = slab_after(&scene, 20, peers).unwrap();
            (slab.hash().unwrap(), slab.measure(Measure::MeanNeighbors).unwrap())
        });
        prop_assert_eq!(found, vec![(world.hash(), Some(world.mean_neighbors())); ranks]);
    }
}
