//! Mistakes that flocking programs are known to make, each in 2D and 3D.

use volery::scene::{Boids, Edges, Group, Obstacle};
use volery::{Scene, World};

use crate::brute_force::{Comparison, check_measures};
use crate::support::{
    ALL_EDGES, Random, assert_finite, birds, birds_after, loners, placed, scene_of, weighted, with_radii,
};
use crate::vector::{Vector, xy};

const REST: Vector = Vector([0.0; 3]);

/// A square or cube of side 100.
fn small(dimensions: usize, edges: Edges, boids: Boids, starts: &[(Vector, Vector)]) -> Scene {
    scene_of(&[100.0; 3][..dimensions], edges, placed(boids, dimensions, starts.iter().copied()))
}

fn cohesion_only() -> Boids {
    Boids { min_speed: 0.0, ..weighted([0.0, 0.0, 1.0]) }
}

#[test]
fn cohesion_draws_a_pair_together_and_not_toward_a_corner() {
    for dimensions in [2, 3] {
        let starts = [50.0, 52.0].map(|x| (Vector([x, 50.0, 50.0]), REST));
        let scene = small(dimensions, Edges::Wrap, cohesion_only(), &starts);
        let early = birds_after(&scene, 2);
        assert!((early[1].position - early[0].position).length() < 1.5);
        let late = birds_after(&scene, 200);
        let middle = (late[0].position + late[1].position) * 0.5;
        assert!((middle - Vector::of(&[51.0, 50.0, 50.0][..dimensions])).length() < 0.1, "{middle:?}");
    }
}

#[test]
fn boids_attract_across_every_seam_and_corner() {
    for dimensions in [2, 3] {
        for seams in 1..1 << dimensions {
            let outward = Vector::by_axis(|axis| f64::from(seams >> axis & 1));
            let starts = [-49.0, 49.0].map(|side| (Vector([50.0; 3]) + outward * side, REST));
            let after = birds_after(&small(dimensions, Edges::Wrap, cohesion_only(), &starts), 1);
            assert!((after[0].velocity + outward.unit() * 0.1).length() < 1e-5, "{after:?}");
            assert!((after[1].velocity - outward.unit() * 0.1).length() < 1e-5, "{after:?}");
        }
    }
}

#[test]
fn a_neighbour_counts_once_however_large_the_radius() {
    let starts =
        [[10.0, 20.0, 5.0], [45.0, 80.0, 40.0], [85.0, 55.0, 70.0]].map(|x| (Vector(x), xy(3.0, 1.0)));
    for dimensions in [2, 3] {
        for radius in [100.0, 250.0, 1e6] {
            let scene = small(dimensions, Edges::Wrap, with_radii([radius; 3]), &starts);
            let (mut world, comparison) = (World::new(&scene).unwrap(), Comparison::default());
            assert_eq!(world.measures().mean_neighbors, 2.0);
            comparison.check_step(&mut world);
            comparison.assert_few_skipped();
        }
    }
}

#[test]
fn a_shifted_flock_keeps_its_neighbours() {
    for (dimensions, edges) in [(2, Edges::Wrap), (3, Edges::Wrap), (2, Edges::Open), (3, Edges::Open)] {
        let mut random = Random(3);
        // Multiples of 1/64 stay exact under these shifts, so the count must not change at all.
        let points =
            [(); 150].map(|()| Vector(random.vector(3, 0.0, 6400.0).0.map(f64::floor)) * (1.0 / 64.0));
        let counts = [0.0, 0.25, 9.5, 50.0, 99.75, -333.0, 65_536.0].map(|shift| {
            let starts = points.map(|point| (point + Vector([shift, -shift, shift * 2.0]), xy(2.0, 0.0)));
            let world =
                World::new(&small(dimensions, edges, with_radii([5.0, 19.3, 19.3]), &starts)).unwrap();
            check_measures(&world);
            world.measures().mean_neighbors
        });
        assert!(counts[0] > 2.0 && counts == [counts[0]; 7], "{dimensions}D, {edges:?}: {counts:?}");
    }
}

#[test]
fn boids_at_one_point_come_apart_the_same_way_each_run() {
    for (dimensions, count) in [(2, 2), (3, 2), (2, 20), (3, 20), (2, 100)] {
        let starts = vec![(Vector([50.0; 3]), xy(3.0, 0.0)); count];
        let scene = small(dimensions, Edges::Open, Boids::default(), &starts);
        let after = birds_after(&scene, 50);
        assert_eq!(after, birds_after(&scene, 50));
        for (at, bird) in after.iter().enumerate() {
            for other in &after[..at] {
                let gap = (bird.position - other.position).length();
                assert!(gap > 0.1, "{count} boids in {dimensions}D: two are {gap} apart");
            }
        }
    }
}

#[test]
fn zero_weights_and_radii_give_finite_results() {
    let keys =
        ["separation", "alignment", "cohesion"].map(|rule| ["radius", "weight"].map(|key| (rule, key)));
    for dimensions in [2, 3] {
        let starts = [(xy(50.0, 50.0), REST), (xy(50.0, 50.0), REST), (xy(55.0, 50.0), xy(0.0, 2.0))];
        for zeros in 0..64 {
            let boids = Boids { min_speed: f64::from(zeros % 3), ..Boids::default() };
            let mut scene = small(dimensions, Edges::Wrap, boids, &starts);
            for (_, (rule, key)) in
                keys.as_flattened().iter().enumerate().filter(|(at, _)| zeros >> at & 1 == 1)
            {
                scene.set(&format!("groups.birds.{rule}.{key}"), 0).unwrap();
            }
            let mut world = World::new(&scene).unwrap();
            world.advance(5);
            assert_finite(&world);
        }
    }
}

#[test]
fn a_boid_at_rest_sets_off_only_if_it_has_a_minimum_speed() {
    for dimensions in [2, 3] {
        for min_speed in [0.0, 2.0] {
            let boids = Boids { min_speed, ..Boids::default() };
            let after = birds_after(&small(dimensions, Edges::Wrap, boids, &[(xy(50.0, 50.0), REST)]), 1);
            assert!((after[0].velocity.length() - min_speed).abs() < 1e-5, "{after:?}");
        }
    }
}

#[test]
fn a_width_just_short_of_whole_radii_loses_no_neighbours_at_any_lane_width() {
    for size in [&[44.199_997, 44.199_997][..], &[44.199_997, 3.899_999_9, 5.2]] {
        let boids = Boids { min_speed: 0.1, max_speed: 0.3, ..with_radii([0.65, 1.3, 1.3]) };
        let mut world = World::new(&scene_of(size, Edges::Wrap, Group::new(boids, 1200))).unwrap();
        let comparison = Comparison::default();
        for _ in 0..2 {
            check_measures(&world);
            comparison.check_step(&mut world);
        }
        comparison.assert_few_skipped();
    }
}

#[test]
fn a_boid_alone_flies_straight() {
    for (dimensions, edges) in [(2, Edges::Wrap), (3, Edges::Wrap), (2, Edges::Open), (3, Edges::Open)] {
        let velocity = Vector::of(&[2.5, -1.25, 0.75][..dimensions]);
        let after =
            birds_after(&small(dimensions, edges, Boids::default(), &[(xy(50.0, 50.0), velocity)]), 500);
        assert!((after[0].velocity - velocity).length() < 1e-4, "{after:?}");
    }
}

/// The farthest that the world's first agent gets from where it is, in 60 steps.
fn excursion(world: &mut World) -> f64 {
    let start = birds(world)[0].position;
    let distances = (0..60).map(|_| {
        world.step();
        (birds(world)[0].position - start).length()
    });
    distances.fold(0.0, f64::max)
}

#[test]
fn a_boid_that_starts_beyond_a_wall_gets_in_and_does_not_stick() {
    for (dimensions, edges) in [(2, Edges::Bounce), (3, Edges::Bounce), (2, Edges::Steer), (3, Edges::Steer)]
    {
        for start in [[-30.0, 50.0, 50.0], [130.0, 140.0, 150.0]].map(Vector) {
            let outward = (start - Vector([50.0; 3])).unit() * 3.0;
            let mut world = World::new(&small(dimensions, edges, loners(), &[(start, outward)])).unwrap();
            assert!(excursion(&mut world) > 30.0, "{dimensions}D, {edges:?}, from {start:?}");
            assert!(world.frame().positions.iter().all(|x| (0.0..=100.0).contains(x)));
        }
    }
}

#[test]
fn a_boid_that_starts_in_the_middle_of_an_obstacle_gets_out_and_does_not_stick() {
    for (dimensions, edges) in [2, 3].into_iter().flat_map(|d| ALL_EDGES.map(|edges| (d, edges))) {
        let center = &[50.0; 3][..dimensions];
        let block = Obstacle::Box { center: center.to_vec(), size: vec![30.0; dimensions] };
        for obstacle in [Obstacle::round(center, 15.0), block] {
            let mut scene = small(dimensions, edges, loners(), &[(Vector([50.0; 3]), xy(3.0, 0.0))]);
            scene.obstacles.push(obstacle);
            let mut world = World::new(&scene).unwrap();
            assert!((birds(&world)[0].position - Vector::of(center)).length() >= 15.0, "{scene:?}");
            assert!(excursion(&mut world) > 20.0, "{scene:?}");
        }
    }
}

#[test]
fn headings_on_either_side_of_180_degrees_align_to_180() {
    let heading = |degrees: f64| xy(degrees.to_radians().cos(), degrees.to_radians().sin()) * 4.0;
    for dimensions in [2, 3] {
        let starts = [(xy(50.0, 45.0), heading(179.0)), (xy(50.0, 55.0), heading(-179.0))];
        for bird in birds_after(&small(dimensions, Edges::Wrap, weighted([0.0, 0.5, 0.0]), &starts), 30) {
            assert!((bird.velocity.unit() - xy(-1.0, 0.0)).length() < 1e-3, "{bird:?}");
        }
    }
}

#[test]
fn pairs_scattered_over_a_vast_world_find_each_other() {
    for dimensions in [2, 3] {
        let (mut random, mut starts) = (Random(7), Vec::new());
        for pair in 0..200 {
            // The first pair lies across a corner of the world.
            let middle = random.vector(dimensions, 0.0, 1e5) * f64::from(pair > 0);
            let half = random.vector(dimensions, 3.0, 14.0);
            starts.extend([(middle + half, REST), (middle - half, REST)]);
        }
        let drawn = Boids { min_speed: 0.0, ..weighted([0.0, 0.0, 1.0]) };
        let scene = scene_of(&[1e5; 3][..dimensions], Edges::Wrap, placed(drawn, dimensions, starts.clone()));
        for (at, bird) in birds_after(&scene, 1).iter().enumerate() {
            let way = (starts[at ^ 1].0 - starts[at].0).unit();
            assert!((bird.velocity.unit() - way).length() < 0.01, "{bird:?} in {dimensions}D");
        }
    }
}
