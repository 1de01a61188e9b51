//! Pursuit, flight and panic.

use proptest::prelude::*;
use volery::scene::{Boids, Chase, Edges, Flee, Group};
use volery::{InstructionSet, Scene, World};

use crate::random_worlds::recipes;
use crate::reference::offset;
use crate::support::{Random, birds, birds_after, for_all, loners, placed, scene_of};
use crate::vector::{Vector, xy};

const STILL: Vector = Vector([0.0; 3]);

fn chasing(target: &str, group: Group) -> Group {
    Group { chase: Some(Chase { target: target.into(), ..Chase::default() }), ..group }
}

/// Prey in the open, with one hawk that keeps its velocity.
fn ambush(dimensions: usize, prey: Vec<(Vector, Vector)>, hawk: (Vector, Vector)) -> Scene {
    let mut scene =
        scene_of(&[1000.0; 3][..dimensions], Edges::Open, placed(Boids::default(), dimensions, prey));
    scene.groups[0].flee = Some(Flee { from: "hawks".into(), ..Flee::default() });
    scene.groups.insert("hawks".into(), placed(Boids { min_speed: 0.0, ..loners() }, dimensions, [hawk]));
    scene
}

#[test]
fn a_predator_heads_for_its_nearest_prey_at_any_distance() {
    for_all(
        200,
        (recipes(), prop_oneof![4 => 1..40_usize, 1 => 300..400_usize], any::<bool>()),
        |(recipe, count, afar)| {
            let mut scene = recipe.scene();
            let (mut random, space) = (Random(!scene.seed), scene.world.clone());
            let spread = if afar && space.edges == Edges::Open { 1000.0 } else { 0.0 };
            let starts = (0..count).map(|_| {
                let share = random.vector(3, 0.01 - spread, 0.99 + spread).0;
                (Vector::by_axis(|axis| space.corner()[axis] + share[axis] * space.extent()[axis]), STILL)
            });
            // From rest, a predator's first velocity points where it wants to go. It is too slow to bounce.
            let hawks = Boids { min_speed: 0.0, max_speed: 1e-3, ..loners() };
            scene.groups.insert("hawks".into(), chasing("flock0", placed(hawks, scene.dimensions(), starts)));

            let (before, after) = (birds_after(&scene, 0), birds_after(&scene, 1));
            for (hawk, moved) in before.iter().zip(&after).skip(before.len() - count) {
                let prey = before.iter().filter(|bird| bird.group == 0);
                let ways: Vec<_> = prey.map(|bird| offset(&space, hawk.position, bird.position)).collect();
                let nearest =
                    ways.iter().map(|(way, _)| way.value.length() + way.error).fold(f64::MAX, f64::min);
                let chosen = ways.iter().any(|(way, tied)| {
                    let distance = way.value.length();
                    let miss = (moved.velocity.unit() - way.value.unit()).length();
                    distance - way.error <= nearest && (*tied || miss < 1e-4 + way.error / distance)
                });
                assert!(
                    if ways.is_empty() { moved.velocity == STILL } else { chosen },
                    "{hawk:?} became {moved:?}"
                );
            }
        },
    );
}

#[test]
fn of_prey_at_one_distance_a_predator_takes_the_same_one_whoever_shares_its_vector() {
    let lattice = |shift: f64| {
        (0..144).map(move |at| (xy(f64::from(at % 12) + shift, f64::from(at / 12) + shift) * 32.0, STILL))
    };
    let mut scene = scene_of(&[384.0; 2], Edges::Wrap, placed(Boids::default(), 2, lattice(0.0)));
    let first_velocities = |scene: &Scene, set| {
        let mut world = World::new(scene).unwrap();
        world.set_instruction_set(set);
        world.step();
        birds(&world)[144..].iter().map(|hawk| hawk.velocity).collect::<Vec<_>>()
    };
    let hawks =
        |starts: &[_]| chasing("birds", placed(Boids { min_speed: 0.0, ..loners() }, 2, starts.to_vec()));
    let (starts, mut alone): (Vec<_>, _) = (lattice(0.5).collect(), Vec::new());
    for start in starts.chunks(1) {
        scene.groups.insert("hawks".into(), hawks(start));
        alone.extend(first_velocities(&scene, InstructionSet::default()));
    }
    scene.groups.insert("hawks".into(), hawks(&starts));
    for set in InstructionSet::available() {
        assert_eq!(first_velocities(&scene, set), alone, "{set}");
    }
}

#[test]
fn a_predator_turns_round_for_prey_straight_behind_it_and_eats_nobody() {
    for dimensions in [2, 3] {
        let sitting = placed(Boids { min_speed: 0.0, ..loners() }, dimensions, [(STILL, STILL)]);
        let mut scene = scene_of(&[1000.0; 3][..dimensions], Edges::Open, sitting);
        let hawk = placed(Boids::default(), dimensions, [(xy(300.0, 0.0), xy(4.0, 0.0))]);
        scene.groups.insert("hawks".into(), chasing("birds", hawk));
        let mut world = World::new(&scene).unwrap();
        let gaps = (0..250).map(|_| {
            world.step();
            birds(&world)[1].position.length()
        });
        assert!(gaps.fold(f64::MAX, f64::min) < 5.0, "{dimensions}D");
        assert_eq!(world.len(), 2);
    }
}

#[test]
fn prey_notice_a_predator_only_within_their_radius_and_also_across_a_seam() {
    for (dimensions, hawk_x, noticed) in
        [(2, 911.0, true), (2, 909.0, false), (3, 911.0, true), (3, 909.0, false)]
    {
        let mut scene = ambush(dimensions, vec![(xy(10.0, 50.0), xy(0.0, 3.0))], (xy(hawk_x, 50.0), STILL));
        scene.world.edges = Edges::Wrap;
        let away = birds_after(&scene, 1)[0].velocity.0[0];
        assert!(if noticed { away > 0.2 } else { away == 0.0 }, "{away} with a hawk at {hawk_x}");
    }
}

#[test]
fn flight_overwhelms_the_pull_of_the_flock() {
    for dimensions in [2, 3] {
        // The flock lies toward the hawk and flies at it, so alignment and cohesion both pull that way.
        let mut prey = vec![(STILL, xy(0.0, 3.0))];
        prey.extend((0..20).map(|at| (xy(35.0, f64::from(at) - 10.0), xy(4.0, 0.0))));
        let mut scene = ambush(dimensions, prey, (xy(90.0, 0.0), STILL));
        assert!(birds_after(&scene, 1)[0].velocity.0[0] < -0.1);
        scene.groups[0].flee = None;
        assert!(birds_after(&scene, 1)[0].velocity.0[0] > 0.05);
    }
}

#[test]
fn prey_that_fly_exactly_at_a_predator_turn_away_in_time() {
    for (dimensions, axis) in [(2, 0), (2, 1), (3, 0), (3, 1), (3, 2)] {
        let ahead = Vector::by_axis(|at| f64::from(at == axis));
        let file = (0..3).map(|at| (ahead * (f64::from(at) * -30.0), ahead * 4.0)).collect();
        let mut world = World::new(&ambush(dimensions, file, (ahead * 150.0, STILL))).unwrap();
        for _ in 0..120 {
            world.step();
            for bird in &birds(&world)[..3] {
                assert!((bird.position - ahead * 150.0).length() > 40.0, "{bird:?} in {dimensions}D");
            }
        }
    }
}

#[test]
fn panic_spreads_to_boids_that_never_see_the_predator() {
    for dimensions in [2, 3] {
        // A line abreast, too loose for separation to stir it, with a hawk keeping pace at one end.
        let line = (0..24).map(|at| (xy(0.0, f64::from(at) * 26.0), xy(4.0, 0.0)));
        let mut scene = ambush(dimensions, line.collect(), (xy(0.0, -30.0), xy(4.0, 0.0)));
        scene.set("groups.birds.cohesion.weight", 0).unwrap();
        let mut world = World::new(&scene).unwrap();
        let (mut nearest, mut swerve) = ([f64::MAX; 24], [0.0_f64; 24]);
        for _ in 0..50 {
            let now = birds(&world);
            for at in 0..24 {
                nearest[at] = nearest[at].min((now[at].position - now[24].position).length());
                swerve[at] = swerve[at].max(now[at].velocity.0[1]);
            }
            world.step();
        }
        let infected = (0..24).filter(|&at| nearest[at] > 101.0 && swerve[at] > 0.2).count();
        assert!(infected >= 2, "{dimensions}D: {swerve:.2?} at {nearest:.0?}");
        scene.groups[0].flee = None;
        assert!(birds_after(&scene, 50).iter().all(|bird| bird.velocity.0[1].abs() < 0.01));
    }
}
