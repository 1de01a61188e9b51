//! Nobody stays stuck: at doors, in single-file gaps, and in random crowds on random floor plans.

use std::fmt::Write;

use proptest::prelude::*;
use volery::Scene;

use crate::chance::{Random, for_all};
use crate::geometry::turned;
use crate::support::{Walk, scene};

/// Two rooms that swap their walkers through a gap, all turned by an angle.
fn swap(count: u32, [width, length]: [f64; 2], angle: f64, seed: u64, parameters: &str) -> Scene {
    let (x, y) = (length / 2.0, width / 2.0);
    let half = [[-x, -y], [x, -y], [x, -4.0], [x + 9.0, -4.0], [x + 9.0, 4.0], [x, 4.0]];
    let ring = |corners: &[[f64; 2]], sense: f64| {
        corners.iter().map(|corner| turned(corner.map(|x| x * sense), angle)).collect::<Vec<_>>()
    };
    let mut plan = [ring(&half, 1.0), ring(&half, -1.0)].concat();
    plan.dedup();
    let mut text = format!("seed = {seed}\nworld.walkable = {plan:?}\n");
    for (name, sense) in [("a", 1.0), ("b", -1.0)] {
        let area = ring(&[[x + 1.0, -4.0], [x + 8.0, -4.0], [x + 8.0, 4.0], [x + 1.0, 4.0]], sense);
        let goal = turned([-sense * (x + 7.0), 0.0], angle);
        write!(text, "[groups.{name}]\nparameters = '{parameters}'\ncount = {count}\narea = {area:?}\ngoal = {goal:?}\ngoal_radius = 1.5\n").unwrap();
    }
    scene(&text)
}

#[test]
fn at_a_door_or_a_single_file_gap_one_side_gives_way() {
    let gaps =
        prop::sample::select(vec![[0.62, 0.2], [0.8, 0.1], [0.7, 1.5], [0.9, 3.0], [1.1, 0.3], [1.2, 2.0]]);
    let cases = (
        prop::sample::select(vec![1, 2, 5, 20]),
        gaps,
        0..8_u8,
        0..1000_u64,
        prop::sample::select(vec!["ladybird", "pedestrian"]),
    );
    for_all(60, cases, |(count, gap, eighths, seed, parameters)| {
        let angle = f64::from(eighths) * std::f64::consts::FRAC_PI_4;
        Walk::through(&swap(count, gap, angle, seed, parameters), 50.0 + 22.0 * f64::from(count))
            .assert_all_left();
    });
}

#[test]
fn nobody_in_a_queue_is_driven_far_from_the_door_and_the_run_lasts_until_all_are_out() {
    let hall = scene(
        "world.walkable = 'POLYGON ((0 0, 11 0, 11 -2, 12 -2, 12 0, 24 0, 24 14, 0 14, 0 0))'
        [groups.all]\nparameters = 'pedestrian'\ncount = 250\nexits = [[[11, -2], [12, -1.5]]]",
    );

    assert_eq!((hall.steps, hall.view.figure), (72_000, volery::scene::Figure::Person));
    let walk = Walk::through(&hall, 3600.0);
    walk.assert_all_left();
    assert!((walk.world.time() - walk.measures().last_arrival).abs() < 1e-3);
    for &id in walk.tracks.keys() {
        let mut nearest = f64::MAX;
        for distance in walk.path(id).map(|[x, y]| (x - 11.5).hypot(y)) {
            nearest = nearest.min(distance);
            assert!(distance < nearest + 5.0, "walker {id} went back from {nearest:.1} m to {distance:.1} m");
        }
    }
}

/// Rooms in a grid with a door that two can pass in between any two, and a thing or two in some.
fn building(seed: u64) -> Scene {
    let mut random = Random(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let (rooms, side) = (
        [random.between(1.0, 4.0), random.between(1.0, 3.0)].map(|rooms| rooms as u32),
        random.between(6.0, 9.0),
    );
    let (radius, spread, angle) =
        (random.between(0.15, 0.3), random.between(0.0, 0.08), random.between(0.0, 6.3));
    let (pair, thickness) = (4.0 * (radius + spread), random.between(0.01, 0.3));
    let block = |[x0, y0]: [f64; 2], [x1, y1]: [f64; 2]| {
        [[x0, y0], [x1, y0], [x1, y1], [x0, y1]].map(|corner| turned(corner, angle))
    };
    let mut text = format!(
        "seed = {seed}\nworld.walkable = {:?}\n",
        block([0.0; 2], rooms.map(|rooms| f64::from(rooms) * side))
    );
    for room in (0..rooms[0] * rooms[1]).map(|at| [at % rooms[0], at / rooms[0]]) {
        let low = room.map(|at| f64::from(at) * side);
        for axis in (0..2).filter(|&axis| room[axis] > 0) {
            let door = pair * random.between(1.1, 1.8);
            let start = random.between(0.3, side - door - 0.3);
            for [from, to] in [[0.0, start], [start + door, side]] {
                let (mut first, mut second) = (low, low);
                (first[1 - axis], second[1 - axis]) = (low[1 - axis] + from, low[1 - axis] + to);
                second[axis] += thickness;
                write!(text, "[[obstacles]]\nshape = 'polygon'\npoints = {:?}\n", block(first, second))
                    .unwrap();
            }
        }
        let middle = low.map(|x| x + side / 2.0 + random.between(-0.2, 0.2));
        let size = random.between(0.1, side / 2.0 - pair - 0.6);
        match random.between(0.0, 3.0) as u8 {
            0 => write!(
                text,
                "[[obstacles]]\nshape = 'circle'\ncenter = {:?}\nradius = {size}\n",
                turned(middle, angle)
            ),
            1 => write!(
                text,
                "[[obstacles]]\nshape = 'polygon'\npoints = {:?}\n",
                block(middle.map(|x| x - size), [middle[0] + size, middle[1]])
            ),
            _ => Ok(()),
        }
        .unwrap();
    }
    let count =
        (random.between(0.02, 0.06) * f64::from(rooms[0] * rooms[1]) * (side / (radius + spread)).powi(2)
            / 2.0) as u32;
    let parameters = if seed.is_multiple_of(3) { "pedestrian" } else { "ladybird" };
    write!(text, "[groups.a]\nparameters = '{parameters}'\ncount = {count}\nradius = {radius}\nradius_spread = {spread}\nspeed = 1.3\nspeed_spread = 0.5").unwrap();
    scene(&text)
}

#[test]
fn random_crowds_in_random_buildings_never_overlap_and_all_arrive() {
    for_all(40, any::<u32>(), |seed| Walk::through(&building(seed.into()), 400.0).assert_all_left());
}

#[test]
fn every_built_in_crowd_gets_through_in_its_time() {
    let scenes = volery::scene::BUILTINS.iter().map(|builtin| Scene::builtin(builtin.name).unwrap());
    for scene in scenes.filter(|scene| scene.is_crowd() && scene.world.edges != volery::scene::Edges::Wrap) {
        Walk::through(&scene, scene.steps as f64 * scene.dt).assert_all_left();
    }
}
