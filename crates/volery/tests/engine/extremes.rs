//! Whatever passes validation runs, and gives finite numbers.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use volery::scene::{Edges, Setting};
use volery::{InstructionSet, Scene, World};

use crate::physics::lab_scene;
use crate::repeatability::{busy_scene, playful_scene};
use crate::support::{ALL_EDGES, assert_finite, for_all};

const LENGTHS: &[f64] = &[0.0, 1e-300, 1e-40, 1e-22, 1e-15, 1e-9, 1e-3, 1e6, 1e12];
const WEIGHTS: &[f64] = &[0.0, 1e-40, 1e-6, 1e6];
const SIZES: &[f64] = &[1e-9, 1e-3, 1.0, 1e7, 1e12];
const PLACES: &[f64] = &[-1e12, 0.0, 1e12];

/// Keys of the busy scene, each with values at and near the ends of its range.
const KEYS: &[(&str, &[f64])] = &[
    ("dt", &[1e-9, 1e-3, 1e3, 1e6]),
    ("world.size.0", SIZES),
    ("world.size.1", SIZES),
    ("world.origin.0", PLACES),
    ("groups.prey.perception", LENGTHS),
    ("groups.prey.separation.radius", LENGTHS),
    ("groups.prey.separation.weight", WEIGHTS),
    ("groups.prey.alignment.weight", WEIGHTS),
    ("groups.prey.max_speed", LENGTHS),
    ("groups.prey.max_force", LENGTHS),
    ("groups.prey.noise", LENGTHS),
    ("groups.prey.field_of_view", &[0.0, 1e-9, 180.0, 359.999_999]),
    ("groups.prey.flee.radius", LENGTHS),
    ("groups.prey.flee.weight", WEIGHTS),
    ("groups.prey.avoid.distance", LENGTHS),
    ("groups.prey.avoid.weight", WEIGHTS),
    ("groups.guests.cohesion.radius", LENGTHS),
    ("groups.guests.max_speed", LENGTHS),
    ("groups.guests.home.radius", LENGTHS),
    ("groups.guests.home.weight", WEIGHTS),
    ("groups.hawks.max_speed", &[2.0, 1e6, 1e12]),
    ("groups.hawks.max_force", LENGTHS),
    ("groups.hawks.chase.weight", WEIGHTS),
    ("obstacles.0.radius", &[0.0, 1e-40, 1e-9]),
    ("obstacles.1.center.1", PLACES),
    ("obstacles.2.size.0", LENGTHS),
];

/// The same for the playful scene.
const PLAYFUL_KEYS: &[(&str, &[f64])] = &[
    ("dt", &[1e-9, 1e-3, 1e3, 1e6]),
    ("world.size.0", SIZES),
    ("groups.swarm.neighbor_dist", LENGTHS),
    ("groups.swarm.separation_weight", WEIGHTS),
    ("groups.swarm.global_bias_separation", &[0.0, 1e3]),
    ("groups.swarm.max_speed", WEIGHTS),
    ("groups.swarm.velocity_boids_factor", WEIGHTS),
    ("groups.swarm.turn_factor", WEIGHTS),
    ("groups.swarm.predator_threshold", LENGTHS),
    ("groups.swarm.predator_avoidance_weight", WEIGHTS),
    ("groups.swarm.evade.radius", LENGTHS),
    ("groups.swarm.seek.weight", WEIGHTS),
    ("groups.swarm.wander.period", LENGTHS),
    ("groups.scouts.max_speed", &[2.0, 1e6, 1e12]),
    ("groups.scouts.max_force", LENGTHS),
    ("groups.scouts.path.radius", LENGTHS),
    ("groups.scouts.path.weight", WEIGHTS),
    ("groups.scouts.path.points.1.0", PLACES),
    ("groups.troop.max_speed", LENGTHS),
    ("groups.troop.max_force", LENGTHS),
    ("groups.troop.follow.distance", LENGTHS),
    ("groups.troop.follow.weight", WEIGHTS),
    ("groups.troop.arrive.radius", LENGTHS),
    ("groups.troop.arrive.weight", WEIGHTS),
    ("groups.troop.arrive.point.0", PLACES),
    ("groups.troop.wind.period", LENGTHS),
    ("groups.troop.wind.direction.0", PLACES),
];

#[test]
fn extreme_parameters_give_finite_and_equal_results_on_every_instruction_set() {
    try_extremes(KEYS, |dimensions, edges| {
        let mut scene = busy_scene(dimensions, edges, 30);
        scene.set("groups.prey.min_speed", 0).unwrap();
        scene
    });
}

#[test]
fn so_do_those_of_swarms_and_steering() {
    try_extremes(PLAYFUL_KEYS, playful_scene);
}

#[test]
fn so_do_those_of_the_physicists_models() {
    const KEYS: &[(&str, &[f64])] = &[
        ("dt", &[1e-9, 1e-3, 1e3, 1e6]),
        ("world.size.0", SIZES),
        ("groups.angular.speed", SIZES),
        ("groups.angular.radius", LENGTHS),
        ("groups.angular.noise", &[0.0, 100.0]),
        ("groups.vectorial.speed", SIZES),
        ("groups.vectorial.nearest", &[0.0, 1.0, 64.0]),
        ("groups.fish.speed", SIZES),
        ("groups.fish.repulsion", LENGTHS),
        ("groups.fish.orientation", LENGTHS),
        ("groups.fish.max_turn", WEIGHTS),
        ("groups.fish.chase.weight", WEIGHTS),
        ("groups.waves.speed", SIZES),
        ("groups.waves.coupling", WEIGHTS),
        ("groups.waves.inertia", &[1e-6, 1e6]),
        ("groups.waves.friction", WEIGHTS),
        ("groups.waves.temperature", WEIGHTS),
        ("groups.waves.wander.weight", WEIGHTS),
        ("groups.birds.cell_size", SIZES),
    ];
    try_extremes(KEYS, |dimensions, edges| {
        let mut scene = lab_scene(dimensions, 20);
        scene.world.edges = edges;
        scene
    });
}

fn try_extremes(keys: &'static [(&str, &[f64])], scene: fn(usize, Edges) -> Scene) {
    let setting =
        (select(keys), any::<Index>()).prop_map(|((key, values), at)| Setting::new(key, *at.get(values)));
    let cases =
        (2..=3_usize, select(ALL_EDGES.to_vec()), prop::collection::vec(setting, 1..16), any::<bool>());
    for_all(300, cases, |(dimensions, edges, settings, with_obstacles)| {
        let mut scene = scene(dimensions, edges);
        scene.apply(&settings).unwrap();
        if !with_obstacles {
            scene.obstacles.clear();
        }
        let start = match World::new(&scene) {
            Ok(world) => world,
            Err(error) => return assert!(with_obstacles && error.key == "obstacles", "{error}"),
        };
        let hashes = InstructionSet::available().into_iter().map(|set| {
            let mut world = start.clone();
            world.set_instruction_set(set);
            world.advance(6);
            assert_finite(&world);
            world.hash()
        });
        let hashes: Vec<u64> = hashes.collect();
        assert!(hashes.iter().all(|&hash| hash == hashes[0]), "{hashes:x?}");
    });
}
