//! What a walker can sense, and how it can move.

use proptest::prelude::*;
use volery::{Scene, World};

use crate::chance::for_all;
use crate::geometry::{angle, distance, length};
use crate::support::{Walk, scene, trips, walkers};

#[test]
fn a_walker_alone_starts_at_rest_and_walks_straight_to_its_goal() {
    let walk = Walk::through(&trips([[[1.0, 2.0], [25.0, 34.0]]]), 60.0);
    let track = &walk.tracks[&0];
    assert_eq!(track[0].velocity, [0.0; 2]);
    assert!(track.iter().all(|walker| angle(walker.heading, [0.6, 0.8]).abs() < 1e-4));
    // Its last state is its first within the goal's radius.
    let inside: Vec<bool> = walk.path(0).map(|spot| distance(spot, [25.0, 34.0]) <= 0.5).collect();
    assert_eq!(inside.iter().position(|&inside| inside), Some(track.len() - 1));
    assert!((walk.world.time() - 39.5 / 1.3 - 0.45).abs() < 0.2, "{}", walk.world.time());
}

#[test]
fn speed_and_turning_keep_to_their_limits() {
    let mut scene = Scene::builtin("ladybirds-96").unwrap();
    let limits = [
        ("acceleration", 1.1),
        ("deceleration", 2.5),
        ("max_turn", 100.0),
        ("turn_acceleration", 300.0),
        ("turn_deceleration", 500.0),
    ];
    for (key, limit) in limits {
        scene.set(&format!("groups.eastbound.{key}"), limit).unwrap();
    }
    let (walk, mut most) = (Walk::through(&scene, 40.0), [0.0_f64; 5]);
    let (mut steps, mut hard_stops) = (0, 0);
    for states in walk.tracks.values().filter(|track| track[0].group == 0).flat_map(|track| track.windows(3))
    {
        let change = (length(states[2].velocity) - length(states[1].velocity)) / scene.dt;
        let [before, spin] =
            [0, 1].map(|at| angle(states[at].heading, states[at + 1].heading).to_degrees() / scene.dt);
        let twist = (spin - before).abs() / scene.dt;
        let is_fading = (spin - before) * before < 0.0 || before.abs() < 0.01;
        // Only not touching comes before the brakes' limit.
        let is_hard = -change > 2.501;
        (steps, hard_stops) = (steps + 1, hard_stops + u32::from(is_hard));
        let found = [
            change,
            if is_hard { 0.0 } else { -change },
            spin.abs(),
            if is_fading { 0.0 } else { twist },
            twist,
        ];
        most = std::array::from_fn(|at| most[at].max(found[at]));
    }
    for ((key, limit), most) in limits.into_iter().zip(most) {
        assert!((0.9..1.002).contains(&(most / limit)), "{key} reached {most}");
    }
    assert!(hard_stops * 100 < steps, "{hard_stops} of {steps}");
}

#[test]
fn a_walker_senses_just_those_in_its_view_or_within_arms_reach() {
    let cases = (0..1000_u32, 0.0..360.0, 0.0..9.0_f64, prop::sample::select(vec!["open", "wrap"]));
    for_all(40, cases, |(seed, degrees, sight, edges)| {
        let mut world = World::new(&scene(&format!(
            "seed = {seed}\nworld = {{ size = [24, 21], edges = '{edges}' }}
            [groups.a]\ncount = 300\nradius_spread = 0.15\nfield_of_view = {degrees}\nsight = {sight}"
        )))
        .unwrap();
        world.advance(10);
        let all = walkers(&world);
        for me in all.iter().step_by(17).filter(|me| me.activity == volery::Activity::Walking) {
            let inspection = world.inspect_walker(me.id).unwrap();
            for other in all.iter().filter(|other| other.id != me.id) {
                let period = if edges == "wrap" { [24.0, 21.0] } else { [1e9; 2] };
                let offset = [0, 1].map(|axis| {
                    (other.position[axis] - me.position[axis] + period[axis] / 2.0).rem_euclid(period[axis])
                        - period[axis] / 2.0
                });
                let view = (inspection.sight - length(offset))
                    .min(f64::to_radians(degrees) / 2.0 - angle(me.heading, offset).abs());
                let reach = inspection.reach + other.radius - length(offset);
                let has = |list: &[volery::Seen]| list.iter().any(|seen| seen.id == other.id);
                if view.abs().min(reach.abs()) > 1e-3 {
                    assert_eq!(
                        (has(&inspection.seen), has(&inspection.felt)),
                        (view > 0.0, view < 0.0 && reach > 0.0)
                    );
                }
            }
            assert!(inspection.reach - me.radius <= 1.0001 && inspection.sight <= sight + 1e-5);
        }
    });
}

#[test]
fn those_out_of_view_and_reach_have_no_effect() {
    let lone = [[0.0, 0.0], [12.0, 0.0]];
    let path = |others: &[[[f64; 2]; 2]]| {
        let mut scene = trips([lone].into_iter().chain(others.iter().copied()));
        (scene.world.edges, scene.world.origin, scene.world.size) =
            (volery::scene::Edges::Bounce, Some(vec![-20.0; 2]), vec![40.0; 2]);
        Walk::through(&scene, 12.0).path(0).collect::<Vec<_>>()
    };
    assert_eq!(path(&[[[-1.7, 0.0], [14.0, 0.0]], [[0.0, 1.6], [12.0, 1.6]]]), path(&[]));
    assert_ne!(path(&[[[12.0, 0.3], [0.0, 0.3]]]), path(&[]));
}

#[test]
fn a_walker_knows_nothing_of_anothers_goal() {
    let first_steps = |goal: f64| {
        let mut world = World::new(&trips([[[0.0, 0.0], [20.0, 0.0]], [[3.0, 0.0], [goal, 0.0]]])).unwrap();
        world.advance(1);
        walkers(&world)[0]
    };
    assert_eq!(first_steps(2.0), first_steps(-50.0));
}

#[test]
fn a_walker_slows_for_one_going_its_way_where_it_cannot_pass() {
    let text = "world.walkable = [[0, 0], [30, 0.8]]\n[groups.a]\nagents = [[1, 0.4, 28, 0.4, 0.25, 1.5], [4, 0.4, 28, 0.4, 0.25, 0.6]]";
    let walk = Walk::through(&scene(text), 25.0);
    let speeds: Vec<f64> = walk.tracks[&0][300..].iter().map(|walker| walker.velocity[0]).collect();
    assert!((speeds.iter().sum::<f64>() / speeds.len() as f64 - 0.6).abs() < 0.03);
    assert!(speeds.iter().all(|speed| (0.3..0.9).contains(speed)), "it stops and starts");
}

#[test]
fn a_fast_walker_overtakes_a_slow_one_in_the_open() {
    let walk = Walk::through(
        &scene("[groups.a]\nagents = [[0, 0, 30, 0, 0.25, 1.6], [3, 0, 30, 0, 0.25, 0.6]]"),
        20.0,
    );
    assert_eq!(walk.measures().arrived, 1);
}

#[test]
fn a_crammed_crowd_stays_together() {
    let walk = Walk::through(&Scene::builtin("ladybirds-fat-96").unwrap(), 80.0);
    walk.assert_all_left();
    // The two blocks are 5.7 m wide, so that side by side they would reach as far.
    let widest = (0..96).flat_map(|id| walk.path(id)).map(|spot| spot[1].abs()).fold(0.0, f64::max);
    assert!(widest < 9.0, "{widest}");
}

#[test]
fn a_walker_finds_a_tiny_goal_beside_or_behind_it_at_any_time_step() {
    for_all(
        60,
        (0.0..6.3_f64, 0.05..3.0_f64, prop::sample::select(vec![0.01, 0.05, 0.2, 0.5]), 0.3..4.0),
        |(angle, far, dt, speed)| {
            let text = format!(
                "dt = {dt}\n[groups.a]\nspeed = {speed}\ngoal_radius = 0.01\nagents = [[0, 0, 100, 0]]"
            );
            let mut walk = Walk::through(&scene(&text), 2.0);
            let [x, y] = walkers(&walk.world)[0].position;
            walk.world.send(0, [x + far * angle.cos(), y + far * angle.sin()]).unwrap();
            walk.go(30.0);
            walk.assert_all_left();
        },
    );
}
