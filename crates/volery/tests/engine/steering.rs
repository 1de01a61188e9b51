//! Flocking as a whole, the random start, noise, startling and the pull of home.

use volery::World;
use volery::scene::{Boids, Edges, Group, Home};

use crate::reference::offset;
use crate::support::{birds, birds_after, loners, placed, scene_of, world_from};
use crate::vector::{Vector, xy};

/// Checks that some 4,000 directions have the first two moments of uniform ones.
#[track_caller]
fn assert_uniform(directions: &[Vector], dimensions: usize) {
    let count = directions.len() as f64;
    assert!(directions.iter().copied().sum::<Vector>().length() / count < 0.05);
    for axis in 0..dimensions {
        let spread = directions.iter().map(|way| way.0[axis].powi(2)).sum::<f64>() / count;
        assert!((spread - 1.0 / dimensions as f64).abs() < 0.025, "{spread} along axis {axis}");
    }
}

#[test]
fn default_boids_form_flocks() {
    for size in ["[500, 400]", "[200, 200, 200]"] {
        let mut world = world_from(&format!("world.size = {size}\n[groups.birds]"));
        assert!(world.measures().polarization < 0.25);
        world.advance(1000);
        assert!(world.measures().polarization > 0.8, "{size}: {:?}", world.measures());
    }
}

#[test]
fn a_count_starts_uniformly_at_top_speed() {
    for dimensions in [2, 3] {
        let size = &[900.0, 300.0, 50.0][..dimensions];
        let start = birds_after(&scene_of(size, Edges::Open, Group::new(loners(), 4000)), 0);
        assert!(start.iter().all(|bird| (bird.velocity.length() - 4.0).abs() < 1e-5));
        assert_uniform(&start.iter().map(|bird| bird.velocity.unit()).collect::<Vec<_>>(), dimensions);
        for (axis, side) in size.iter().enumerate() {
            let mut quarters = [0; 4];
            for bird in &start {
                quarters[(bird.position.0[axis] / side * 4.0) as usize] += 1;
            }
            assert!(quarters.iter().all(|count| (900..1100).contains(count)), "{quarters:?}");
        }
    }
}

#[test]
fn noise_is_a_push_of_fixed_size_in_a_new_uniform_direction_each_step() {
    for dimensions in [2, 3] {
        let boids = Boids { noise: 0.5, min_speed: 0.0, ..loners() };
        let group = placed(boids, dimensions, (0..4000).map(|at| (xy(at.into(), 0.0), Vector::default())));
        let mut scene = scene_of(&[100.0; 3][..dimensions], Edges::Open, group);
        scene.dt = 0.5;
        let (once, twice) = (birds_after(&scene, 1), birds_after(&scene, 2));
        let first: Vec<Vector> = once.iter().map(|bird| bird.velocity * 4.0).collect();
        assert!(first.iter().all(|push| (push.length() - 1.0).abs() < 1e-5));
        assert_uniform(&first, dimensions);
        let likeness = first.iter().zip(&twice).map(|(&push, bird)| push.dot(bird.velocity * 4.0 - push));
        assert!(likeness.sum::<f64>().abs() / 4000.0 < 0.05);
    }
}

#[test]
fn startling_sends_those_in_range_straight_away_and_leaves_the_rest() {
    for dimensions in [2, 3] {
        let scene = scene_of(&[200.0; 3][..dimensions], Edges::Wrap, Group::new(Boids::default(), 400));
        let (mut world, corner) = (World::new(&scene).unwrap(), &[5.0, 190.0, 0.0][..dimensions]);
        let (before, mut in_range) = (birds(&world), 0);
        let startled = world.startle(corner, 60.0).unwrap();
        for (old, new) in before.iter().zip(birds(&world)) {
            let away = offset(&scene.world, Vector::of(corner), old.position).0.value;
            in_range += usize::from(away.length() < 60.0);
            let expected = if away.length() < 60.0 { away.unit() * 4.0 } else { old.velocity };
            assert!((new.velocity - expected).length() < 1e-3 && new.position == old.position, "{new:?}");
        }
        assert!(startled > 20 && startled == in_range, "{startled} of {in_range}");
    }
}

#[test]
fn a_boid_at_the_very_point_of_a_fright_flies_off_too() {
    let mut world = world_from("groups.birds.agents = [[10, 20, 0, 0]]");
    assert_eq!(world.startle(&[10.0, 20.0], 1.0), Ok(1));
    assert!((birds(&world)[0].velocity.length() - 4.0).abs() < 1e-5);
}

#[test]
fn home_leaves_boids_free_nearby_and_fetches_them_back_from_afar() {
    for dimensions in [2, 3] {
        let roost = Vector::of(&[700.0, -300.0, 40.0][..dimensions]);
        let mut group = placed(loners(), dimensions, [(roost, xy(4.0, 0.0))]);
        group.home = Some(Home { center: Some(roost.0[..dimensions].to_vec()), radius: 100.0, weight: 1.0 });
        let mut world = World::new(&scene_of(&[100.0; 3][..dimensions], Edges::Open, group)).unwrap();
        world.advance(24);
        assert_eq!(birds(&world)[0].velocity, xy(4.0, 0.0));
        for _ in 0..1000 {
            world.step();
            assert!((birds(&world)[0].position - roost).length() < 400.0, "{:?}", birds(&world));
        }
    }
}

#[test]
fn home_is_the_middle_of_the_world_by_default() {
    let world = "world = { size = [100, 60], origin = [1000, 0], edges = 'open' }";
    let mut world = world_from(&format!("{world}\n[groups.birds]\nagents = [[1010, 0, 0, 0]]\nhome = {{}}"));
    world.step();
    assert!((birds(&world)[0].velocity.unit() - xy(0.8, 0.6)).length() < 1e-5);
}

#[test]
fn a_heading_starts_everybody_that_way_at_top_speed() {
    let world = world_from("groups.birds = { heading = [0, -7], max_speed = 3 }");
    assert!(birds(&world).iter().all(|bird| (bird.velocity - xy(0.0, -3.0)).length() < 1e-6));
}
