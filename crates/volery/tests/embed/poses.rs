//! The tracker, on made-up flights and on real runs.

use proptest::prelude::*;
use volery::pose::{Pose, Tracker};
use volery::{Frame, InstructionSet, Scene, World};

use crate::support::{X, Y, Z, assert_near, dot, turned};

fn frame(step: u64, ids: &[u32], velocity: impl Fn(u32) -> [f64; 3]) -> Frame {
    Frame {
        step,
        dimensions: 3,
        ids: ids.into(),
        groups: vec![0; ids.len()],
        positions: ids.iter().flat_map(|&id| [f64::from(id % 1000), 0.0, 0.0]).collect(),
        velocities: ids.iter().flat_map(|&id| velocity(id)).collect(),
        ..Frame::default()
    }
}

/// The poses of one bird, seen at every `stride`th step, whose velocity is a function of the step.
fn flight(steps: u64, stride: usize, velocity: impl Fn(f64) -> [f64; 3]) -> Vec<Pose> {
    let (mut tracker, scene) = (Tracker::default(), Scene::for_swarms());
    let pose = |step| {
        tracker.follow_frame(&frame(step, &[0], |_| velocity(step as f64)), &scene);
        tracker.pose(0, 0.0)
    };
    (0..=steps).step_by(stride).map(pose).collect()
}

/// The widest turn between two poses in a row, in radians. A quaternion whose sign jumps has turned by 2π.
fn widest_turn(poses: &[Pose]) -> f32 {
    poses.windows(2).map(|it| 2.0 * dot(it[0].rotation, it[1].rotation).min(1.0).acos()).fold(0.0, f32::max)
}

#[test]
fn a_straight_flight_faces_its_way_with_level_wings() {
    for pose in flight(30, 1, |_| [-6.0, 2.0, -3.0]) {
        assert_near(turned(pose.rotation, Z), [-6.0 / 7.0, 2.0 / 7.0, -3.0 / 7.0], 1e-4);
        assert_near(pose.forward, turned(pose.rotation, Z), 1e-5);
        assert!(turned(pose.rotation, X)[1].abs() < 1e-4 && turned(pose.rotation, Y)[1] > 0.9);
    }
}

#[test]
fn a_bird_leans_toward_the_middle_of_its_circle_however_often_it_is_seen() {
    for (side, stride) in [(1.0, 1), (-1.0, 1), (1.0, 4), (-1.0, 20)] {
        // A radian a second, for more than three laps.
        let poses = flight(1200, stride, |step| [(side * step / 60.0).sin(), 0.0, (step / 60.0).cos()]);
        let (last, angle) = (poses[poses.len() - 1], side as f32 * 20.0);
        let inward = [angle.cos(), 0.0, -angle.sin()].map(|part| part * side as f32);
        assert!(dot(last.forward, [angle.sin(), 0.0, angle.cos()]) > 0.99);
        assert_near([dot(turned(last.rotation, Y), inward)], [0.5], 0.02);
        assert_near([last.bank.to_degrees()], [-30.0 * side as f32], 0.5);
        assert!(widest_turn(&poses) < 0.05 * stride as f32);
    }
}

#[test]
fn a_loop_through_straight_up_never_flips_or_inverts() {
    let poses = flight(800, 1, |step| [0.0, (step / 60.0).sin(), (step / 60.0).cos()]);
    assert!(widest_turn(&poses) < 0.25, "{}", widest_turn(&poses));
    assert!(poses.iter().all(|pose| turned(pose.rotation, Y)[1] > -1e-4));
}

#[test]
fn the_facing_holds_at_rest_and_straight_up() {
    let rested = flight(2000, 1, |step| if step < 10.0 { [-1.0, 0.0, 0.0] } else { [0.0; 3] });
    assert!(rested.iter().all(|pose| pose.forward[0] < -0.9999));

    let risen =
        flight(300, 1, |step| if step < 10.0 { X.map(f64::from) } else { [1e-5 * step.sin(), 1.0, 1e-5] });
    assert_near(risen[300].forward, Y, 1e-3);
    assert_near(turned(risen[300].rotation, Y), [-1.0, 0.0, 0.0], 0.01);
}

#[test]
fn jitter_is_smoothed_away() {
    let poses = flight(200, 1, |step| [if step % 2.0 == 0.0 { 2.0 } else { -2.0 }, 0.0, 1.0]);
    assert!(widest_turn(&poses[60..]) < 0.1, "{}", widest_turn(&poses[60..]));
    assert!(poses[60..].iter().all(|pose| pose.forward[2] > 0.99 && pose.bank.abs() < 0.05));
}

#[test]
fn the_swarm_turns_far_more_steadily_than_its_velocities_and_still_faces_its_way() {
    let (mut world, mut tracker) =
        (World::new(&Scene::builtin("swarm").unwrap()).unwrap(), Tracker::default());
    let unit = |v: [f32; 3]| v.map(|part| part / dot(v, v).sqrt());
    let mut ways = Vec::new();
    for _ in 0..600 {
        world.step();
        tracker.follow(&world);
        let velocity = world.frame().velocities.as_chunks().0[0].map(|part| part as f32);
        ways.push([unit(velocity), tracker.pose(0, 0.0).forward]);
    }
    let jerk = |which: usize| -> f32 {
        let bend = |it: &[[[f32; 3]; 2]]| {
            [0, 1, 2].map(|axis| it[0][which][axis] - 2.0 * it[1][which][axis] + it[2][which][axis])
        };
        ways.windows(3).map(|it| dot(bend(it), bend(it)).sqrt()).sum()
    };
    let agreement = ways.iter().map(|&[way, facing]| dot(way, facing)).sum::<f32>() / 600.0;

    assert!(jerk(1) < jerk(0) / 4.0 && agreement > 0.8, "{} of {}, {agreement}", jerk(1), jerk(0));
}

#[test]
fn after_a_seek_either_way_all_face_their_way() {
    let (mut tracker, scene) = (Tracker::default(), Scene::for_swarms());
    for (step, way) in [(100, X), (5000, Z), (7, [-1.0, 0.0, 0.0])] {
        tracker.follow_frame(&frame(step, &[3], |_| way.map(f64::from)), &scene);
        assert_near(tracker.pose(0, 0.0).forward, way, 1e-3);
        assert!(tracker.pose(0, 0.0).bank.abs() < 0.03);
    }
}

#[test]
fn a_world_and_its_frames_give_the_same_poses_on_every_instruction_set() {
    for name in ["swarm", "aviary", "predator", "evacuation", "corridor"] {
        for set in InstructionSet::available() {
            let mut world = World::new(&Scene::builtin(name).unwrap()).unwrap();
            world.set_instruction_set(set);
            let (mut direct, mut framed) = (Tracker::default(), Tracker::default());
            for _ in 0..100 {
                world.step();
                direct.follow(&world);
                framed.follow_frame(&world.frame(), world.scene());
            }
            let frame = world.frame();
            assert_eq!((direct.ids(), direct.groups()), (&frame.ids[..], &frame.groups[..]));
            for row in 0..direct.len() {
                let [one, other] = [&direct, &framed].map(|tracker| tracker.pose(row, 0.3));
                assert_eq!(one.rotation, other.rotation, "{name}");
                assert_near(one.position.map(|x| x as f32), other.position.map(|x| x as f32), 1e-4);
                assert_near([dot(one.rotation, one.rotation)], [1.0], 1e-5);
            }
        }
    }
}

#[test]
fn walkers_face_their_heading_also_at_rest_and_on_the_ground() {
    let (mut world, mut tracker) =
        (World::new(&Scene::builtin("evacuation").unwrap()).unwrap(), Tracker::default());
    for _ in 0..60 {
        tracker.follow(&world);
        for walker in world.walkers() {
            let (pose, [x, y]) =
                (tracker.pose(tracker.row(walker.id).unwrap(), 0.0), walker.heading.map(|x| x as f32));
            assert_near(turned(pose.rotation, X), [x, y, 0.0], 1e-4);
            assert_near(pose.forward, [x, y, 0.0], 1e-4);
            let grounded = pose.on_ground();
            assert_near(turned(grounded.rotation, Z), [x, 0.0, -y], 1e-4);
            assert_near(turned(grounded.rotation, Y), Y, 1e-4);
            assert_eq!(grounded.position, [walker.position[0], 0.0, -walker.position[1]]);
        }
        world.step();
    }
}

#[test]
fn memory_follows_those_who_are_there() {
    let (mut tracker, scene) = (Tracker::default(), Scene::for_swarms());
    let used = allocation_counter::measure(|| {
        tracker.follow_frame(&frame(0, &(0..50_000).collect::<Vec<_>>(), |_| [1.0; 3]), &scene);
        for step in 1..200 {
            let ids = [0].into_iter().chain((0..100).map(|nth| step * 20_000_000 + nth)).collect::<Vec<_>>();
            tracker.follow_frame(&frame(step.into(), &ids, |_| [1.0; 3]), &scene);
        }
    });
    assert!(used.bytes_current < 200_000, "{used:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    /// Ids that are multiples of 512 share their low bits, which the tracker looks them up by.
    #[test]
    fn others_coming_and_going_never_change_a_pose(lives in prop::collection::vec((0..3_u64, 1..30_u64), 1..60)) {
        let velocity = |id: u32, step: u64| [1.0, 2.0, 3.0].map(|rate| (f64::from(id) + rate * step as f64 / 20.0).sin());
        let born = lives.iter().scan(0, |step, &(wait, life)| { *step += wait; Some(*step..*step + life) });
        let lives: Vec<_> = (0..).step_by(512).zip(born).collect();
        let (mut all, mut each, scene) = (Tracker::default(), vec![Tracker::default(); lives.len()], Scene::for_swarms());
        for step in 0..60 {
            let ids = lives.iter().filter(|(_, life)| life.contains(&step)).map(|&(id, _)| id).collect::<Vec<_>>();
            all.follow_frame(&frame(step, &ids, |id| velocity(id, step)), &scene);
            prop_assert_eq!(all.ids(), &ids[..]);
            for (&(id, _), alone) in lives.iter().zip(&mut each) {
                prop_assert_eq!(all.row(id), ids.binary_search(&id).ok());
                alone.follow_frame(&frame(step, all.row(id).map(|_| id).as_slice(), |id| velocity(id, step)), &scene);
                if let Some(row) = all.row(id) {
                    prop_assert_eq!(all.pose(row, 0.5), alone.pose(0, 0.5));
                }
            }
        }
    }
}
