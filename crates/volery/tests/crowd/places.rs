//! Where walkers start, pass and end.

use volery::{Activity, Scene, World};

use crate::geometry::distance;
use crate::support::{Walk, scene, walkers};

#[test]
fn a_scene_of_walkers_needs_nothing_but_its_group() {
    let scene = scene("[groups.a]");
    assert_eq!((scene.dt, scene.world.edges), (0.05, volery::scene::Edges::Open));
    let walk = Walk::through(&scene, 100.0);
    walk.assert_all_left();
    assert_eq!(walk.measures().arrived, 150);
    assert_eq!(Scene::from_toml(&scene.to_toml().unwrap()).unwrap(), scene);
}

#[test]
fn waypoints_are_passed_in_order_before_the_goal() {
    let waypoints = [[10.0, 0.0], [10.0, 10.0], [0.0, 10.0]];
    let text = format!(
        "[groups.a]\ncount = 12\narea = [[-2, -2], [2, 2]]\nwaypoints = {waypoints:?}\ngoal = [5, 0]"
    );
    let walk = Walk::through(&scene(&text), 60.0);
    walk.assert_all_left();
    for id in 0..12 {
        let mut path = walk.path(id);
        assert!(waypoints.iter().all(|&waypoint| path.any(|spot| distance(spot, waypoint) <= 1.0)));
        assert!(distance(path.last().unwrap(), [5.0, 0.0]) <= 0.5);
    }
}

#[test]
fn a_walker_takes_the_exit_that_is_nearest_on_foot() {
    let text = "world.walkable = [[0, 0], [20, 10]]
        obstacles = [{ shape = 'box', center = [3, 4.5], size = [0.2, 9] }]
        [groups.a]
        agents = [[4, 1], [4, 9]]
        exits = [[[0, 0], [2, 2]], 'POLYGON ((16 0, 20 0, 20 4, 16 0))']";
    let walk = Walk::through(&scene(text), 20.0);
    walk.assert_all_left();
    let [first, second] = [0, 1].map(|id| walk.path(id).last().unwrap());
    assert!(first[0] - 16.0 >= first[1] && second[0] <= 2.0 && second[1] <= 2.0, "{first:?} {second:?}");
}

#[test]
fn those_who_stay_stop_at_their_goals_and_the_run_goes_on() {
    let text = "[groups.a]\ncount = 9\nformation = 'grid'\narea = [[0, 0], [6, 6]]\ngoal_offset = [10, 0]\non_arrival = 'stay'";
    let walk = Walk::through(&scene(text), 20.0);
    assert!(!walk.world.is_finished());
    for walker in walkers(&walk.world) {
        assert_eq!((walker.activity, walker.velocity), (Activity::Arrived, [0.0; 2]));
        assert!(distance(walker.position, walker.goal.unwrap()) < 0.3);
    }
    assert_eq!((walk.measures().arrived, walk.measures().present), (9, 9));
}

#[test]
fn a_source_lets_walkers_in_on_time() {
    let text =
        "[groups.a]\narea = [[0, 0], [3, 6]]\ngoal = [12, 3]\nsource = { rate = 2, start = 1.5, total = 10 }";
    let mut world = World::new(&scene(text)).unwrap();
    let mut steps = Vec::new();
    while !world.is_finished() {
        world.step();
        steps.resize(world.entered(), world.steps_taken());
    }
    assert_eq!(steps, (0..10).map(|nth| 30 + 10 * nth).collect::<Vec<_>>());
    assert_eq!(world.crowd_measures().unwrap().arrived, 10);
}

#[test]
fn a_source_waits_for_free_space_and_loses_nobody() {
    let text = "[groups.a]\narea = [[0, 0], [0.3, 0.3]]\ngoal = [6, 0]\nsource = { rate = 100, total = 20 }";
    let mut walk = Walk::through(&scene(text), 1.0);
    assert!(walk.world.entered() <= 3);
    walk.go(60.0);
    walk.assert_all_left();
    assert_eq!(walk.measures().arrived, 20);
}

#[test]
fn counted_walkers_stand_apart_within_their_area_with_their_sizes_and_speeds() {
    for (formation, count) in [("random", 150), ("grid", 190)] {
        let text = format!(
            "[groups.a]\ncount = {count}\nformation = '{formation}'\ngoal = [50, 0]\nradius_spread = 0.05\nspeed_spread = 0.3
            area = 'POLYGON ((0 0, 10 0, 10 10, 0 10, 0 0), (3 3, 7 3, 7 7, 3 7, 3 3))'"
        );
        let all = walkers(&World::new(&scene(&text)).unwrap());
        assert_eq!(all.len(), count);
        for (at, walker) in all.iter().enumerate() {
            assert!(
                (2.0..=5.0).contains(&(walker.position[0] - 5.0).abs().max((walker.position[1] - 5.0).abs()))
            );
            assert!(
                all[..at]
                    .iter()
                    .all(|other| distance(walker.position, other.position) > walker.radius + other.radius)
            );
            assert!((walker.radius - 0.25).abs() < 0.0501 && (walker.speed - 1.3).abs() < 0.3001);
        }
        assert!(all.iter().any(|walker| walker.radius < 0.21 && walker.speed > 1.4));
    }
}

#[test]
fn a_corridor_that_wraps_keeps_its_walls_and_its_density() {
    for (size, direction) in [([12, 2], [1, 0]), ([2, 12], [0, -1])] {
        let text = format!(
            "world = {{ edges = 'wrap', walkable = [[0, 0], {size:?}] }}\n[groups.a]\ncount = 20\ndirection = {direction:?}"
        );
        let walk = Walk::through(&scene(&text), 30.0);
        assert_eq!((walk.world.walls().len(), walk.measures().density), (2, 20.0 / 24.0));
        assert!(walk.measures().forward_speed > 1.2, "{:?}", walk.measures());
    }
}

#[test]
fn walkers_meet_across_a_seam_and_stay_within_closed_edges() {
    for edges in ["wrap", "bounce"] {
        let text = format!(
            "world = {{ size = [7, 5], edges = '{edges}' }}\n[groups.a]\ncount = 20\ndirection = [1, 0.3]\n[groups.b]\ncount = 20\ndirection = [-1, 1]"
        );
        let walk = Walk::through(&scene(&text), 20.0);
        assert!(
            (0..40)
                .flat_map(|id| walk.path(id))
                .all(|[x, y]| (0.0..7.0).contains(&x) && (0.0..5.0).contains(&y))
        );
    }
}

#[test]
fn a_set_of_parameters_fills_in_what_a_group_leaves_out() {
    let manner = |scene: &Scene| scene.groups[0].model.walker().unwrap().manner;
    let (default, pedestrian) = (scene("[groups.a]"), scene("[groups.a]\nparameters = 'pedestrian'"));
    assert_eq!(scene("[groups.a]\nparameters = 'ladybird'"), default);
    assert_ne!(manner(&pedestrian).headway, manner(&default).headway);
    let mut own = scene("[groups.a]\nparameters = 'pedestrian'\nheadway = 3");
    assert_eq!(manner(&own), volery::scene::Manner { headway: 3.0, ..manner(&pedestrian) });
    own.set("groups.a.parameters", "pedestrian").unwrap();
    assert_eq!(own, pedestrian);
}
