//! Every neighbour search gives the same run.

use proptest::prelude::*;
use proptest::sample::select;
use volery::scene::Vicsek;
use volery::{Scene, Search, SpatialIndex, World};

use crate::nearest::clumpy;
use crate::random_worlds::recipes;
use crate::repeatability::{busy_scene, meddle, playful_scene};
use crate::support::{ALL_EDGES, birds, for_all};

/// Reports everybody, twice and backwards, and a place that there is not.
struct Careless(u32);

impl SpatialIndex for Careless {
    fn build(points: &[[f32; 3]]) -> Self {
        Self(points.len() as u32)
    }

    fn within(&self, _: [f32; 3], _: f32, found: &mut Vec<u32>) {
        found.extend((0..=self.0).rev().chain(0..self.0));
    }
}

#[track_caller]
fn assert_all_agree(scene: &Scene, searches: &[Search], run: impl Fn(&mut World)) {
    let outcomes = searches.iter().map(|&search| {
        let mut world = World::new(scene).unwrap();
        world.set_search(search).unwrap();
        run(&mut world);
        (world.hash(), world.mean_neighbors())
    });
    let outcomes: Vec<_> = outcomes.collect();
    assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]), "{searches:?} give {outcomes:?}");
}

#[test]
fn in_busy_worlds_with_edits() {
    for (dimensions, edges) in
        [2, 3].into_iter().flat_map(|dimensions| ALL_EDGES.map(|edges| (dimensions, edges)))
    {
        assert_all_agree(&busy_scene(dimensions, edges, 200), &Search::ALL, |world| {
            world.advance(4);
            meddle(world);
            world.advance(4);
        });
        assert_all_agree(&playful_scene(dimensions, edges), &Search::ALL, |world| world.advance(5));
    }
}

#[test]
fn in_random_worlds() {
    for_all(60, recipes(), |recipe| {
        assert_all_agree(&recipe.scene(), &Search::ALL, |world| world.advance(3));
    });
}

#[test]
fn for_the_nearest_and_with_an_index_that_reports_too_much() {
    let searches = [&Search::ALL[..], &[Search::custom::<Careless>("careless")]].concat();
    for_all(
        30,
        (2..=3_usize, select(ALL_EDGES.to_vec()), 1..150_usize, 0..9_u32, any::<u64>()),
        |(dimensions, edges, agents, nearest, seed)| {
            let scene = clumpy(
                dimensions,
                edges,
                agents,
                seed,
                Vicsek { nearest, radius: 15.0, ..Vicsek::default() },
            );
            assert_all_agree(&scene, &searches, |world| world.advance(3));
        },
    );
}

#[test]
fn the_cell_size_changes_a_step_only_by_rounding() {
    let after = |size: f64| {
        let mut scene = Scene::builtin("aviary").unwrap();
        scene.set("groups.birds.cell_size", size).unwrap();
        let mut world = World::new(&scene).unwrap();
        world.step();
        (world.strips(0).height, world.mean_neighbors(), birds(&world))
    };
    let (_, neighbors, usual) = after(84.0);
    for (size, height) in [(1e-6, 3.0), (20.0, 20.0), (4096.0, 4096.0)] {
        let found = after(size);
        assert!((found.0 - height).abs() < 1e-4 && found.1 == neighbors, "{size}");
        assert!(found.2.iter().zip(&usual).all(|(a, b)| (a.velocity - b.velocity).length() < 1e-4), "{size}");
    }
}

#[test]
fn walkers_have_only_the_grid() {
    let mut world = World::new(&Scene::builtin("corridor").unwrap()).unwrap();
    assert!(world.set_search(Search::BVH).unwrap_err().message.contains("`bvh`"));
    assert_eq!(world.set_search(Search::GRID), Ok(()));
}
