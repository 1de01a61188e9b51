//! The built-in scenes have their classic numbers, and show the patterns that they are named for.

use volery::scene::BUILTINS;
use volery::{Scene, World};

use crate::support::birds;
use crate::vector::Vector;

/// A scene's world once its start is forgotten.
fn settled(name: &str, seed: u64, steps: u64) -> World {
    let mut world = World::new(&Scene { seed, ..Scene::builtin(name).unwrap() }).unwrap();
    world.advance(steps);
    world
}

#[test]
fn the_presets_have_their_counts_and_radii() {
    for (name, count, radii) in [
        ("classic", 100, [25.0, 50.0, 50.0]),
        ("standard", 150, [25.0, 50.0, 50.0]),
        ("tight-flock", 200, [15.0, 60.0, 60.0]),
        ("murmurations", 300, [18.0, 80.0, 80.0]),
        ("chaotic", 100, [30.0, 20.0, 20.0]),
        ("predator", 150, [25.0, 50.0, 50.0]),
        ("sparse", 50, [45.0, 80.0, 80.0]),
    ] {
        let group = Scene::builtin(name).unwrap().groups[0].clone();
        let boids = group.model.boids().unwrap();
        let found = [boids.separation.radius, boids.alignment.radius, boids.cohesion.radius];
        assert_eq!((group.population(), found), (count, radii), "{name}");
    }
    let groups = Scene::builtin("predator").unwrap().groups;
    assert_eq!(groups["hawks"].population(), 2);
    assert_eq!(groups["hawks"].model.speeds()[1], 1.4 * groups["prey"].model.speeds()[1]);
    assert!(BUILTINS.iter().all(|builtin| !Scene::builtin(builtin.name).unwrap().description.is_empty()));
}

#[test]
fn murmurations_keep_swirling() {
    let course =
        |world: &World| birds(world).iter().fold(Vector::default(), |sum, bird| sum + bird.velocity).unit();
    for seed in 1..=3 {
        let (mut world, mut turned) = (settled("murmurations", seed, 6000), 0.0);
        for _ in 0..50 {
            let before = course(&world);
            world.advance(20);
            turned += (course(&world) - before).length();
        }
        assert!(turned > 2.0 * std::f64::consts::TAU, "seed {seed} turned by {turned}");
        assert!(world.measures().mean_neighbors > 15.0, "seed {seed} fell apart");
    }
}

#[test]
fn the_presets_differ_as_their_names_say() {
    for seed in 1..=3 {
        let [tight, standard, sparse, chaotic] =
            ["tight-flock", "standard", "sparse", "chaotic"].map(|name| settled(name, seed, 2000).measures());
        assert!(tight.mean_neighbors > 2.0 * standard.mean_neighbors && sparse.mean_neighbors < 8.0);
        assert!(chaotic.polarization < 0.3 && chaotic.mean_neighbors < sparse.mean_neighbors);
    }
}
