//! The generated crowds.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use volery::scene::{Agents, Obstacle};
use volery::{Scene, World};
use volery_lab::crowds::{Crowd, CrowdWorkload, Kind};

/// Each walker's start and each pillar, as `[x, y, radius]`.
fn discs(scene: &Scene) -> Vec<[f64; 3]> {
    let mut discs = Vec::new();
    for group in scene.groups.values() {
        let (Some(Agents::Rows(rows)), Some(walker)) = (&group.agents, group.model.walker()) else {
            continue;
        };
        discs.extend(rows.iter().map(|row| [row[0], row[1], *row.get(4).unwrap_or(&walker.radius)]));
    }
    for obstacle in &scene.obstacles {
        if let Obstacle::Circle { center, radius } = obstacle {
            discs.push([center[0], center[1], *radius]);
        }
    }
    discs
}

/// The least room between two discs, or between a disc and a wall.
fn least_gap(scene: &Scene) -> f64 {
    let (discs, mut least) = (discs(scene), f64::INFINITY);
    let rings: Vec<_> = scene.world.walkable.iter().flat_map(volery::scene::Area::rings).collect();
    for (at, &[x, y, radius]) in discs.iter().enumerate() {
        for other in &discs[..at] {
            least = least.min((x - other[0]).hypot(y - other[1]) - radius - other[2]);
        }
        // All walls run along an axis.
        for (a, b) in rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1))) {
            let off = |at: f64, axis: usize| at - at.clamp(a[axis].min(b[axis]), a[axis].max(b[axis]));
            least = least.min(off(x, 0).hypot(off(y, 1)) - radius);
        }
    }
    least
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_crowd_starts_clear_and_within_its_size(
        (_, kind) in prop::sample::select(&Kind::ALL),
        seed: u64,
        max_walkers in prop_oneof![2..12u32, 2..=600u32],
    ) {
        let scene = Scene::from_toml(&Crowd { kind, seed, max_walkers }.to_toml())?;
        let standing = scene.groups.get("standing").map_or(0, volery::scene::Group::population);
        prop_assert!((2..=max_walkers as usize).contains(&(scene.population() - standing)));
        prop_assert!(least_gap(&scene) > 0.01, "the gap is {}", least_gap(&scene));
        prop_assert_eq!(World::new(&scene)?.len(), scene.population());
    }
}

#[test]
fn a_kind_spans_small_and_large_crowds_and_repeats_by_seed() {
    let text = |seed| Crowd { kind: Kind::Counterflow, seed, max_walkers: 600 }.to_toml();
    let sizes: Vec<usize> = (0..60).map(|seed| Scene::from_toml(&text(seed)).unwrap().population()).collect();
    assert!(sizes.iter().any(|&size| size < 5) && sizes.iter().any(|&size| size > 300), "{sizes:?}");
    assert_eq!(text(3), text(3));
}

#[test]
fn each_kind_reads_back_from_its_name() {
    for (name, kind) in Kind::ALL {
        assert_eq!((kind.to_string(), name.parse()), (name.into(), Ok(kind)));
    }
}

#[test]
fn the_workload_has_one_walker_a_square_metre_and_its_walls() {
    let scene = CrowdWorkload { walkers: 876, walls: 100 }.scene();
    assert_eq!(World::new(&scene).unwrap().walls().len(), 100);
    // With its 24 pillars it fills 30 m by 30 m.
    let discs = discs(&scene);
    assert_eq!(discs.len(), 876);
    assert!(discs.iter().all(|disc| disc[..2].iter().all(|at| (0.0..30.0).contains(at))));
    assert!(least_gap(&scene) > 0.0);
}
