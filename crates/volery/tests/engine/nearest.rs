//! The k nearest neighbours, against a sort of all the others.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;
use volery::scene::{Boids, Edges, Group, Rows, Vicsek};
use volery::{Scene, World};

use crate::reference::offset;
use crate::support::{ALL_EDGES, Bird, Random, birds, for_all, scene_of, world_from};
use crate::vector::Vector;

/// Particles in clumps of very different sizes, and a few far off by themselves.
pub fn clumpy(dimensions: usize, edges: Edges, agents: usize, seed: u64, model: Vicsek) -> Scene {
    let (mut random, size) = (Random(seed), [300.0, 40.0, 110.0]);
    let centers = [0, 1, 2].map(|_| random.vector(dimensions, 0.0, 1.0));
    let rows = (0..agents).flat_map(|at| {
        let (clump, spread) =
            (centers[at % 3], if at % 50 == 49 { 30.0 } else { [0.003, 0.05, 0.7][at % 3] });
        let spot = clump + random.vector(dimensions, -spread, spread);
        let position = Vector::by_axis(|axis| spot.0[axis] * size[axis]);
        [&position.0[..dimensions], &random.vector(dimensions, -1.0, 1.0).0[..dimensions]].concat()
    });
    scene_of(
        &size[..dimensions],
        edges,
        Group::placed(model, Rows::new(2 * dimensions, rows.collect()).unwrap()),
    )
}

/// The others by their distance from `me`.
fn ranked(scene: &Scene, all: &[Bird], me: &Bird) -> Vec<(f64, Bird)> {
    let others = all.iter().filter(|other| other.id != me.id);
    let mut ranked: Vec<_> = others
        .map(|other| (offset(&scene.world, me.position, other.position).0.value.length(), *other))
        .collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    ranked
}

#[test]
fn a_step_heeds_exactly_the_nearest_in_clumps_for_strays_and_across_seams() {
    let cases =
        (2..=3_usize, select(ALL_EDGES.to_vec()), 1..400_usize, select(vec![1, 2, 7, 20, 64]), any::<u64>());
    for_all(60, cases, |(dimensions, edges, agents, nearest, seed)| {
        let model = Vicsek { nearest, noise: 0.0, speed: 1e-3, ..Vicsek::default() };
        let scene = clumpy(dimensions, edges, agents, seed, model);
        let mut world = World::new(&scene).unwrap();
        let (before, count) = (birds(&world), (nearest as usize).min(agents - 1));
        assert_eq!(world.mean_neighbors(), count as f64);
        world.step();
        for (me, after) in before.iter().zip(birds(&world)) {
            let ranked = ranked(&scene, &before, me);
            let is_close_call =
                ranked.get(count).is_some_and(|next| next.0 - ranked[count - 1].0 < 1e-4 + 1e-6 * next.0);
            let sum: Vector =
                ranked[..count].iter().map(|(_, other)| other).chain([me]).map(|it| it.velocity.unit()).sum();
            // A bounce mirrors a part of the velocity.
            let mirrored = |vector: Vector| {
                if edges == Edges::Wrap || edges == Edges::Open {
                    vector
                } else {
                    Vector(vector.0.map(f64::abs))
                }
            };
            let is_judged = !is_close_call && sum.length() > 0.05 && edges != Edges::Steer;
            assert!(
                !is_judged || (mirrored(after.velocity.unit()) - mirrored(sum.unit())).length() < 1e-3,
                "{me:?}"
            );
        }
    });
}

#[test]
fn on_a_lattice_and_in_a_heap_each_still_has_so_many_and_none_nearer_is_left_out() {
    let lattice = (0..100).map(|at| [f64::from(at % 10), f64::from(at / 10), 1.0, 0.0]);
    let rows = lattice.chain([[4.0, 4.0, 0.0, 1.0]; 40]).collect();
    let scene =
        scene_of(&[10.0, 10.0], Edges::Wrap, Group::placed(Vicsek { nearest: 6, ..Vicsek::default() }, rows));
    let world = World::new(&scene).unwrap();
    let all = birds(&world);
    for me in &all {
        let seen = world.inspect(me.id).unwrap().ranges.remove(0).neighbors;
        let mut distances: Vec<f64> = seen.iter().map(|seen| Vector::of(&seen.offset).length()).collect();
        distances.sort_by(f64::total_cmp);
        assert_eq!(distances, ranked(&scene, &all, me)[..6].iter().map(|it| it.0).collect::<Vec<_>>());
    }
}

#[test]
fn boids_align_and_cohere_with_the_nearest_and_separate_by_radius() {
    let rows = [
        [0.0, 0.0, 3.0, 0.0],
        [10.0, 0.0, 0.0, 3.0],
        [0.0, 20.0, 0.0, 3.0],
        [-900.0, 0.0, 3.0, 0.0],
        [5000.0, 0.0, 3.0, 0.0],
    ];
    let heeded = |nearest| {
        let group = Group::placed(Boids { nearest, ..Boids::default() }, rows.into_iter().collect());
        let ranges =
            World::new(&scene_of(&[100.0; 2], Edges::Open, group)).unwrap().inspect(0).unwrap().ranges;
        ranges
            .iter()
            .map(|range| range.neighbors.iter().map(|seen| seen.id).collect())
            .collect::<Vec<BTreeSet<u32>>>()
    };
    assert_eq!(heeded(1), [[1, 2].into(), [1].into(), [1].into()]);
    assert_eq!(heeded(3), [[1, 2].into(), [1, 2, 3].into(), [1, 2, 3].into()]);
}

#[test]
fn a_straggler_rejoins_a_topological_flock_and_not_a_metric_one() {
    let gaps = [0, 7].map(|nearest| {
        let mut world = world_from(&format!("world = {{ size = [120, 120], edges = 'open' }}\ngroups.birds = {{ count = 40, nearest = {nearest}, home = {{ weight = 0 }}, cohesion.weight = 2 }}"));
        world.add_agent("birds", &[3000.0, 3000.0], &[3.0, 3.0]).unwrap();
        world.advance(200);
        let all = birds(&world);
        all[40].velocity.unit().dot((all[0].position - all[40].position).unit())
    });
    assert!(gaps[0] < -0.9 && gaps[1] > 0.5, "{gaps:?}");
}

#[test]
fn the_inspector_agrees_with_the_step_among_several_groups() {
    let mut world = world_from(
        "groups.a = { count = 50, nearest = 5, flock_with = ['b'], field_of_view = 250 }\ngroups.b = { count = 70, nearest = 3, flock_with = ['a'] }",
    );
    world.advance(30);
    let inspections: Vec<_> = (0..120).map(|id| world.inspect(id).unwrap()).collect();
    assert!(inspections[..50].iter().any(|it| it.ranges[1].neighbors.iter().any(|seen| seen.id >= 50)));
    world.step();
    for (inspection, after) in inspections.iter().zip(birds(&world)) {
        assert_eq!(after.velocity - Vector::of(&inspection.velocity), Vector::of(&inspection.acceleration));
    }
}
