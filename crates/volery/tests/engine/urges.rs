//! The steering of games: seek, arrive, pursue, evade, wander, paths, leaders and wind.

use volery::{Event, EventKind, World};

use crate::support::{Bird, birds, world_from};
use crate::vector::{Vector, xy};

/// Boids that ignore each other, in an open plane.
fn loners(keys: &str, others: &str) -> World {
    world_from(&format!("world.edges = 'open'\n[groups.birds]\nperception = 0\n{keys}\n{others}"))
}

/// The agents after each of so many steps.
fn run(world: &mut World, steps: usize) -> Vec<Vec<Bird>> {
    let step = |_| {
        world.step();
        birds(world)
    };
    (0..steps).map(step).collect()
}

fn distances(run: &[Vec<Bird>], one: usize, other: usize) -> impl Iterator<Item = f64> {
    run.iter().map(move |birds| (birds[one].position - birds[other].position).length())
}

#[test]
fn a_seeker_goes_through_its_point_at_speed_even_if_it_starts_facing_away() {
    let run = run(&mut loners("agents = [[0, 0, -4, 0]]\nseek = { point = [900, 0] }", ""), 500);
    let off = |birds: &&Vec<Bird>| (birds[0].position - xy(900.0, 0.0)).length();
    let nearest = run.iter().min_by(|a, b| off(a).total_cmp(&off(b))).unwrap();
    assert!(off(&nearest) < 5.0 && nearest[0].velocity.length() > 3.5, "{nearest:?}");
}

#[test]
fn an_arrival_stops_on_the_point_without_overshooting_and_is_heard_of_once() {
    let in_metres = "max_speed = 12\nmax_force = 9\nmin_speed = 0\nperception = 0";
    for (dt, model, far) in [
        (1.0, "min_speed = 0\nperception = 0", 900.0),
        (1.0 / 60.0, in_metres, 50.0),
        (1.0 / 60.0, "model = 'swarm'\ncenter_attraction_weight = 0", 7.0),
    ] {
        let mut world = world_from(&format!(
            "dt = {dt}\nworld.edges = 'open'\n[groups.one]\n{model}\nagents = [[0, 0, 0, 0]]\narrive = {{ point = [{far}, 0] }}\n{}",
            if far < 9.0 { "size = [20, 20]" } else { "" }
        ));
        let mut events = Vec::new();
        for _ in 0..1500 {
            world.step();
            events.extend_from_slice(world.events());
            assert!(birds(&world)[0].position.0[0] < far * 1.001, "{model}");
        }
        let end = birds(&world)[0];
        assert!(
            (end.position - xy(far, 0.0)).length() < 1e-3 * far && end.velocity.length() < 1e-2,
            "{end:?}"
        );
        assert_eq!(events, [Event { kind: EventKind::Arrived, id: 0 }], "{model}");
    }
}

#[test]
fn a_pursuer_meets_crossing_prey_sooner_than_a_chaser() {
    let steps = ["chase", "pursue"].map(|key| {
        let prey = "[groups.prey]\nagents = [[600, 0, 0, 3]]";
        let run =
            run(&mut loners(&format!("agents = [[0, 0, 4, 0]]\n{key} = {{ target = 'prey' }}"), prey), 600);
        distances(&run, 0, 1).position(|distance| distance < 10.0).unwrap()
    });
    // Straight to the meeting point takes 600 / sqrt(4² - 3²) = 227 steps.
    assert!(steps[1] < 250 && steps[0] > steps[1] + 50, "{steps:?}");
}

#[test]
fn an_evader_turns_from_where_a_predator_will_be() {
    let push = |key: &str| {
        let hawk = "[groups.hawks]\nagents = [[-40, 60, 4, 0]]";
        let world =
            loners(&format!("agents = [[0, 0, 0, 0]]\nmin_speed = 0\n{key} = {{ from = 'hawks' }}"), hawk);
        let forces = world.inspect(0).unwrap().forces;
        Vector::of(&forces.iter().find(|force| force.name == key).unwrap().vector).unit()
    };
    assert!((push("flee") - xy(40.0, -60.0).unit()).length() < 1e-5);
    // At their joint speed of 8, the hawk covers half of the distance.
    let ahead = xy(-40.0 + xy(40.0, 60.0).length() / 2.0, 60.0);
    assert!((push("evade") + ahead.unit()).length() < 1e-5);
}

#[test]
fn wanderers_turn_smoothly_each_in_its_own_way() {
    let run = run(&mut loners(&format!("agents = {:?}\nwander = {{}}", [[0, 0, 4, 0]; 200]), ""), 1500);
    let turn = |step: usize| {
        let (a, b) = (run[step][0].velocity.unit().0, run[step + 1][0].velocity.unit().0);
        a[0] * b[1] - a[1] * b[0]
    };
    assert!((0..1498).all(|step| (turn(step + 1) - turn(step)).abs() < 0.003));
    assert!((0..1498).any(|step| turn(step) > 0.01) && (0..1498).any(|step| turn(step) < -0.01));
    assert!(run[1499].iter().map(|bird| bird.velocity.unit()).sum::<Vector>().length() < 40.0);
}

#[test]
fn a_closed_path_is_flown_in_order_round_and_round_through_its_own_crossing() {
    let corners = [[0.0, 0.0], [900.0, 600.0], [1300.0, 300.0], [900.0, 0.0], [0.0, 600.0], [-400.0, 300.0]];
    let run =
        run(&mut loners(&format!("count = 20\npath = {{ points = {corners:?}, closed = true }}"), ""), 5000);
    for id in 0..20 {
        let is_at = |birds: &Vec<Bird>| {
            corners.iter().position(|&[x, y]| (birds[id].position - xy(x, y)).length() < 90.0)
        };
        let mut passed: Vec<usize> = run[600..].iter().filter_map(is_at).collect();
        passed.dedup();
        assert!(
            passed.len() > 18 && passed.windows(2).all(|pair| pair[1] == (pair[0] + 1) % 6),
            "{passed:?}"
        );
    }
}

#[test]
fn an_open_path_ends_in_an_arrival() {
    let mut world = loners(
        "agents = [[0, 30, 0, 0]]\nmin_speed = 0\npath.points = [[0, 0], [500, 0], [500, 500], [0, 500]]",
        "",
    );
    let (mut arrivals, mut farthest) = (0, 0.0_f64);
    for _ in 0..900 {
        world.step();
        arrivals += world.events().len();
        farthest = farthest.max(birds(&world)[0].position.0[0]);
    }
    assert!((450.0..550.0).contains(&farthest), "{farthest}");
    assert!(arrivals == 1 && (birds(&world)[0].position - xy(0.0, 500.0)).length() < 1.0);
}

#[test]
fn a_follower_gets_out_of_the_way_and_falls_in_behind() {
    let leader = "[groups.leader]\nagents = [[0, 0, 2.5, 0]]";
    let run = run(
        &mut loners(
            "agents = [[300, 0, 0, 0]]\nmin_speed = 0\nfollow = { leader = 'leader', distance = 60 }",
            leader,
        ),
        900,
    );
    let (follower, leader) = (run[899][0], run[899][1]);
    assert!((leader.position - xy(60.0, 0.0) - follower.position).length() < 1.0, "{follower:?}");
    assert!(distances(&run, 0, 1).all(|distance| distance > 15.0));
}

#[test]
fn wind_pushes_by_its_weight_on_average_and_gusts_vary_that() {
    let pushes = |gusts: f64| {
        let mut world = loners(
            &format!("count = 1\nwind = {{ direction = [0, -7], weight = 0.5, gusts = {gusts} }}"),
            "",
        );
        let push = |_| {
            world.step();
            let wind = world.inspect(0).unwrap().forces.pop().unwrap();
            assert_eq!((wind.name, wind.vector[0]), ("wind", 0.0));
            -wind.vector[1] / 0.1
        };
        (0..8000).map(push).collect::<Vec<f64>>()
    };
    assert!(pushes(0.0).iter().all(|push| (push - 0.5).abs() < 1e-6));
    let gusty = pushes(1.0);
    assert!((gusty.iter().sum::<f64>() / 8000.0 - 0.5).abs() < 0.02);
    assert!(gusty.iter().any(|&push| push > 0.9) && gusty.iter().any(|&push| push < 0.1));
}

#[test]
fn faulty_steering_is_named() {
    for (keys, fault) in [
        ("seek = {}", "seek: needs the key `point`"),
        ("arrive.point = [1, 2, 3]", "arrive.point: has 3 numbers"),
        ("pursue.target = 'birds'", "must name another group"),
        ("follow.leader = 'nobody'", "follow.leader: there is no group"),
        ("path.points = [[1, 1], [1, 1]]", "needs two different points"),
        ("path.points = [[1, 1], [2]]", "path.points.1: has 1 numbers"),
        ("model = 'walker'\nwander = {}", "wander: is for flocks"),
    ] {
        let error = volery::Scene::from_toml(&format!("[groups.birds]\n{keys}")).unwrap_err().to_string();
        assert!(error.contains(fault), "{error}");
    }
}
