//! The crowd's measures agree with the same worked out from its tracks.

use volery::Scene;

use crate::geometry::{angle, distance, length};
use crate::support::{Walk, scene, walkers};

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.collect();
    values.iter().sum::<f64>() / values.len() as f64
}

#[track_caller]
fn assert_near(found: f64, expected: f64, within: f64) {
    assert!((found - expected).abs() <= within, "{found}, not {expected}");
}

#[test]
fn travel_times_and_smoothness_are_those_of_the_tracks() {
    let mut scene = Scene::builtin("ladybirds-fat-96").unwrap();
    scene.set("groups.eastbound.max_turn", 400).unwrap();
    scene.set("groups.eastbound.turn_acceleration", 4000).unwrap();
    let walk = Walk::through(&scene, 80.0);
    let (measures, tracks) = (walk.measures(), || walk.tracks.values());
    assert_eq!(
        (measures.entered, measures.arrived, measures.present, measures.arrived_share),
        (96, 96, 0, 1.0)
    );
    let time = |track: &Vec<_>| (track.len() - 1) as f64 * scene.dt;
    let free =
        |first: &volery::WalkerState| (distance(first.position, first.goal.unwrap()) - 0.5) / first.speed;
    assert_near(measures.travel_time, mean(tracks().map(time)), 1e-4);
    assert_near(measures.time_ratio, mean(tracks().map(|track| time(track) / free(&track[0]))), 1e-4);

    let steps =
        || tracks().flat_map(|track| track.windows(2)).map(|pair| [pair[0].velocity, pair[1].velocity]);
    assert_near(measures.acceleration, mean(steps().map(|[a, b]| distance(a, b) / scene.dt)), 0.01);
    let is_sharp = |[a, b]: [[f64; 2]; 2]| {
        length(a).min(length(b)) > 0.1 && angle(a, b).abs().to_degrees() > 180.0 * scene.dt
    };
    let sharp = mean(steps().map(|step| f64::from(is_sharp(step))));
    assert!(sharp > 0.0);
    assert_near(measures.sharp_turns, sharp, 0.03 * sharp);
}

#[test]
fn those_on_their_way_count_with_the_free_time_of_the_rest() {
    let walk = Walk::through(&scene("[groups.a]\nagents = [[0, 0, 13.5, 0]]"), 4.0);
    let rest = (13.0 - walk.path(0).last().unwrap()[0]) / 1.3;
    assert_near(walk.measures().time_ratio, (4.0 + rest) / 10.0, 1e-4);
    assert_eq!(walk.measures().arrived_share, 0.0);
}

#[test]
fn the_flow_through_a_door_counts_each_walker_once() {
    let walk = Walk::through(&Scene::builtin("evacuation").unwrap(), 150.0);
    let lines = walk.measures().lines;
    assert_eq!(lines["east"].crossings + lines["west"].crossings, 200);
    let steps: Vec<usize> =
        (0..200).filter_map(|id| walk.path(id).position(|spot| spot[0] > 20.15)).collect();
    let seconds = (steps.iter().max().unwrap() - steps.iter().min().unwrap()) as f64 * 0.05;
    assert_near(lines["east"].specific_flow, (steps.len() - 1) as f64 / seconds / 1.2, 0.01);
}

#[test]
fn density_speed_and_lane_order_are_those_of_the_frame() {
    let mut scene = Scene::builtin("corridor").unwrap();
    scene.set("measure.areas.part", [[2, 1], [12, 4]]).unwrap();
    scene.set("measure.lines.seam", [[0, 0], [0, 5]]).unwrap();
    let mut walk = Walk::new(&scene);
    for expected in [0.0..0.35, 0.7..1.01] {
        let (all, measures) = (walkers(&walk.world), walk.measures());
        let sense = |walker: &volery::WalkerState| 1.0 - 2.0 * walker.group as f64;
        let order = all.iter().filter_map(|me| {
            let lane = all
                .iter()
                .filter(|other| other.id != me.id && (other.position[1] - me.position[1]).abs() <= 0.375);
            Some(mean(lane.map(sense)).powi(2)).filter(|order| order.is_finite())
        });
        assert_near(measures.lane_order, mean(order), 1e-9);
        assert!(expected.contains(&measures.lane_order), "{}", measures.lane_order);
        assert_near(
            measures.forward_speed,
            mean(all.iter().map(|walker| walker.velocity[0] * sense(walker))),
            1e-6,
        );
        let inside = || {
            all.iter().filter(|walker| {
                (2.0..12.0).contains(&walker.position[0]) && (1.0..4.0).contains(&walker.position[1])
            })
        };
        assert_near(measures.areas["part"].density, inside().count() as f64 / 30.0, 1e-9);
        assert_near(measures.areas["part"].speed, mean(inside().map(|walker| length(walker.velocity))), 1e-6);
        assert_eq!(measures.density, 0.9);
        walk.go(60.0);
    }
    let laps = |id: u32| {
        walk.tracks[&id].windows(2).filter(|pair| distance(pair[0].position, pair[1].position) > 10.0).count()
    };
    assert_near(walk.measures().lines["seam"].crossings as f64, (0..90).map(laps).sum::<usize>() as f64, 6.0);
}
