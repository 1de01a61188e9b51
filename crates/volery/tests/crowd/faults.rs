//! Faults that users of other crowd simulators have met.

use volery::Activity;

use crate::geometry::{distance, length};
use crate::support::{Walk, scene, trips, walkers};

#[test]
fn two_who_swap_places_on_an_axis_both_turn_left() {
    for ([x, y], far) in [([1.0, 0.0], 5.0), ([0.0, 1.0], 3.0), ([-0.6, 0.8], 4.0)] {
        let (here, there) = ([-far * x, -far * y], [far * x, far * y]);
        for (keep, side) in [("left", 1.0), ("right", -1.0)] {
            let mut scene = trips([[here, there], [there, here]]);
            scene.set("groups.walkers.keep", keep).unwrap();
            let walk = Walk::through(&scene, 9.0);
            walk.assert_all_left();
            for (id, sense) in [(0, side), (1, -side)] {
                let aside: Vec<f64> = walk.path(id).map(|spot| (x * spot[1] - y * spot[0]) * sense).collect();
                assert!(
                    aside.iter().all(|&aside| aside > -0.02) && aside.iter().any(|&aside| aside > 0.2),
                    "{keep}"
                );
                assert!(aside[aside.len() - 1] < 0.15, "it did not turn back to its goal");
            }
        }
    }
}

#[test]
fn two_who_meet_at_a_corner_pass_outside_the_wall() {
    let text = "world.walkable = 'POLYGON ((0 0, 8 0, 8 8, 6 8, 6 2, 0 2, 0 0))'
        [groups.a]
        agents = [[1, 1.7, 6.3, 7], [6.3, 7, 1, 1.7]]";
    Walk::through(&scene(text), 14.0).assert_all_left();
}

#[test]
fn two_hundred_press_through_a_door_with_a_pillar() {
    let text = "world.walkable = 'POLYGON ((0 0, 12 0, 12 5.4, 14 5.4, 14 6.6, 12 6.6, 12 12, 0 12, 0 0))'
        obstacles = [{ shape = 'circle', center = [10.6, 6], radius = 0.4 }]
        [groups.a]
        count = 200
        area = [[0, 0], [10, 12]]
        exits = [[[13, 5], [14, 7]]]";
    Walk::through(&scene(text), 200.0).assert_all_left();
}

#[test]
fn a_goal_behind_a_pillar_or_a_cup_is_reached_by_walking_round() {
    let cup = "{ shape = 'polygon', points = [[-2, 3], [1, 3], [1, -3], [-2, -3], [-2, -2.8], [0.8, -2.8], [0.8, 2.8], [-2, 2.8]] }";
    for (obstacle, start) in
        [("{ shape = 'circle', center = [0, 0], radius = 1.5 }", -6), (cup, -6), (cup, 0)]
    {
        let walk = Walk::through(
            &scene(&format!("obstacles = [{obstacle}]\n[groups.a]\nagents = [[{start}, 0, 6, 0]]")),
            20.0,
        );
        walk.assert_all_left();
        assert!(walk.measures().time_ratio < 1.2, "{}", walk.measures().time_ratio);
    }
}

#[test]
fn a_crowd_ten_kilometres_away_walks_the_same() {
    let walk = |shift: f64| {
        let trip = |at: u8| {
            let (side, back, y) =
                (f64::from(at % 2) * 2.0 - 1.0, f64::from(at / 4), f64::from(at / 2 % 2) - 0.5);
            [[side * (5.0 + back) + shift, y + shift], [side * (back - 6.0) + shift, y + shift]]
        };
        Walk::through(&trips((0..8).map(trip)), 20.0)
    };
    let (home, away) = (walk(0.0), walk(10_000.0));
    away.assert_all_left();
    for id in 0..8 {
        assert_eq!(home.path(id).count(), away.path(id).count());
        assert!(home.path(id).zip(away.path(id)).all(|(a, b)| distance(a, b.map(|x| x - 10_000.0)) < 1e-6));
    }
}

#[test]
fn walkers_that_start_overlapping_come_apart_and_arrive() {
    let at_one_point = |count: usize| vec![[[0.0, 0.0], [10.0, 0.0]]; count];
    let heap = (0..36).map(|at| [[f64::from(at % 6) * 0.2, f64::from(at / 6) * 0.2], [12.0, 0.0]]).collect();
    let crossed = vec![[[0.0, 0.0], [10.0, 0.0]], [[0.1, 0.0], [-10.0, 0.0]]];
    for start in [at_one_point(2), at_one_point(12), heap, crossed] {
        let mut walk = Walk::through(&trips(start.clone()), 2.5 + start.len() as f64 / 8.0);
        let now = walkers(&walk.world);
        for (at, walker) in now.iter().enumerate() {
            assert!(
                now[..at].iter().all(|other| distance(walker.position, other.position) > 0.499),
                "of {}",
                start.len()
            );
        }
        walk.go(40.0);
        walk.assert_all_left();
    }
}

#[test]
fn two_hundred_who_stay_at_one_goal_settle_and_stand_still() {
    let text = "[groups.a]\ncount = 200\narea = [[-12, -12], [12, 12]]\ngoal = [0, 0]\non_arrival = 'stay'";
    let mut walk = Walk::through(&scene(text), 60.0);
    let settled = walkers(&walk.world);
    walk.go(5.0);
    assert_eq!(walkers(&walk.world), settled);
    assert_eq!(settled.len(), 200);
    assert!(settled.iter().all(|walker| matches!(walker.activity, Activity::Arrived | Activity::Standing)));
    // Packed as tightly as discs can be, they would reach 3.7 m.
    let farthest = settled.iter().map(|walker| length(walker.position)).fold(0.0, f64::max);
    assert!(farthest < 6.5, "{farthest}");
}

#[test]
fn a_row_of_standing_walkers_is_passed_at_pace() {
    for pitch in [0.5, 0.6, 0.8] {
        let row: Vec<[f64; 2]> = (-2..=2).map(|at| [0.0, f64::from(at) * pitch]).collect();
        let text = format!("[groups.a]\nagents = [[-7, 0, 7, 0]]\n[groups.row]\nspeed = 0\nagents = {row:?}");
        let walk = Walk::through(&scene(&text), 14.0);
        assert_eq!((walk.measures().arrived, walk.world.len()), (1, 5));
        let slowest =
            walk.tracks[&0][30..].iter().map(|walker| length(walker.velocity)).fold(f64::MAX, f64::min);
        assert!(
            slowest > 1.1 && walk.measures().time_ratio < 1.12,
            "{slowest} {}",
            walk.measures().time_ratio
        );
        assert!((1..6).all(|id| walk.path(id).all(|spot| spot == walk.tracks[&id][0].position)));
    }
}

#[test]
fn walkers_on_either_side_of_a_thin_wall_do_not_see_each_other() {
    let wall = "obstacles = [{ shape = 'box', center = [0, 0], size = [30, 0.01] }]\n[groups.a]\n";
    let walk = |rows: &str| {
        Walk::through(
            &scene(&format!(
                "world = {{ size = [40, 40], origin = [-20, -20], edges = 'bounce' }}\n{wall}agents = [{rows}]"
            )),
            12.0,
        )
    };
    let (alone, both) = (walk("[-5, 0.3, 5, 0.3]"), walk("[-5, 0.3, 5, 0.3], [5, -0.3, -5, -0.3]"));
    both.assert_all_left();
    assert!(alone.path(0).eq(both.path(0)));
}
