//! Routes are the shortest ways that a body fits through.

use std::fmt::Write;

use proptest::prelude::*;
use volery::World;

use crate::chance::{Random, for_all};
use crate::geometry::{Point, barriers, distance};
use crate::support::{Walk, scene};

/// The length of the shortest way for a body between two points of a square, by relaxing a fine lattice.
fn lattice_distance(world: &World, side: usize, [from, to]: [Point; 2], radius: f64) -> Option<f64> {
    const PER_METRE: usize = 12;
    let (barriers, cells) = (barriers(world), (side * PER_METRE) as i32);
    let point = |[x, y]: [i32; 2]| [x, y].map(|cell| f64::from(cell) / PER_METRE as f64);
    let cell = |point: Point| point.map(|x| (x * PER_METRE as f64).round() as i32);
    let mut open = std::collections::BinaryHeap::from([(0_i64, cell(from))]);
    let mut done = std::collections::HashSet::new();
    while let Some((length, [x, y])) = open.pop() {
        let is_inside = (0..=cells).contains(&x) && (0..=cells).contains(&y);
        if !is_inside
            || !done.insert([x, y])
            || barriers.iter().any(|barrier| barrier.distance(point([x, y])) < radius)
        {
            continue;
        }
        if [x, y] == cell(to) {
            return Some(-length as f64 / 1e6);
        }
        for step in (0..25)
            .map(|at| [at % 5 - 2, at / 5 - 2])
            .filter(|&[right, up]| !done.contains(&[x + right, y + up]))
        {
            open.push((length - (distance(point(step), [0.0; 2]) * 1e6) as i64, [x + step[0], y + step[1]]));
        }
    }
    None
}

#[test]
fn routes_are_as_short_as_a_search_of_a_fine_lattice_finds() {
    for_all(30, (any::<u64>(), any::<bool>()), |(seed, is_shared)| {
        let mut random = Random(seed);
        let mut text = String::from("world.walkable = [[0, 0], [12, 12]]\n");
        for at in 0..14 {
            let center = [random.between(3.0, 9.0), random.between(0.0, 12.0)];
            let size = [random.between(0.1, 2.5), random.between(0.1, 2.5)];
            let shape = if at % 3 == 0 {
                format!("'circle'\nradius = {}", size[0] / 2.0)
            } else {
                format!("'box'\nsize = {size:?}")
            };
            write!(text, "[[obstacles]]\ncenter = {center:?}\nshape = {shape}\n").unwrap();
        }
        let bare = World::new(&scene(&format!("{text}[groups.a]\ncount = 0"))).unwrap();
        let ends = [[1.0, random.between(1.0, 11.0).round()], [11.0, random.between(1.0, 11.0).round()]];
        let walker = if is_shared {
            format!("agents = [{:?}]\ngoal = {:?}", ends[0], ends[1])
        } else {
            format!("agents = [{:?}]", ends.concat())
        };
        // The engine's bodies are up to a fifth wider than true where there is a choice, and the lattice's
        // ways up to 3% too long.
        let [shortest, roomy] = [0.2, 0.33].map(|radius| lattice_distance(&bare, 12, ends, radius));
        let Ok(world) = World::new(&scene(&format!("{text}[groups.a]\ngoal_radius = 0.01\n{walker}"))) else {
            return assert_eq!(roomy, None);
        };
        let length =
            world.crowd_measures().unwrap().travel_time * 1.3 / world.crowd_measures().unwrap().time_ratio;
        assert!(
            length > 0.96 * shortest.unwrap() && roomy.is_none_or(|roomy| length < 1.01 * roomy),
            "{length} {shortest:?} {roomy:?}"
        );
    });
}

#[test]
fn a_long_maze_is_walked_in_about_its_free_time() {
    let wall = |at: u8| {
        format!("{{ shape = 'box', center = [{}, {}], size = [0.1, 8] }}", 2 * at + 2, 4 + at % 2 * 2)
    };
    let walls: Vec<String> = (0..14).map(wall).collect();
    for destination in ["agents = [[1, 1, 29, 5]]", "agents = [[1, 1]]\nexits = [[[29, 0], [30, 10]]]"] {
        let text = format!(
            "world.walkable = [[0, 0], [30, 10]]\nobstacles = [{}]\n[groups.a]\n{destination}",
            walls.join(", ")
        );
        let walk = Walk::through(&scene(&text), 130.0);
        walk.assert_all_left();
        assert!((1.0..1.2).contains(&walk.measures().time_ratio), "{:?}", walk.measures());
    }
}

#[test]
fn each_takes_the_nearest_gap_that_it_fits_through() {
    let text = "world.walkable = 'POLYGON ((0 0, 10 0, 10 10, 0 10, 0 0), (5 0, 5.2 0, 5.2 2, 5 2, 5 0), (5 2.6, 5.2 2.6, 5.2 8, 5 8, 5 2.6))'
        [groups.a]
        agents = [[1, 2.3, 9, 2.3, 0.2, 1.3], [1, 3.3, 9, 3.3, 0.4, 1.3]]";
    let walk = Walk::through(&scene(text), 20.0);
    walk.assert_all_left();
    let [thin, fat] = [0, 1].map(|id| walk.path(id).find(|spot| spot[0] > 5.1).unwrap()[1]);
    assert!((2.0..2.6).contains(&thin) && fat > 8.0, "{thin} {fat}");
}

#[test]
fn a_door_little_wider_than_a_body_is_passed_from_any_side() {
    for_all(
        100,
        (0.3..4.7, 0.3..9.7, prop::sample::select(vec!["ladybird", "pedestrian"])),
        |(x, y, parameters): (f64, f64, _)| {
            let text = format!(
            "world.walkable = 'POLYGON ((0 0, 5 0, 5 4.72, 5.3 4.72, 5.3 0, 10 0, 10 10, 5.3 10, 5.3 5.28, 5 5.28, 5 10, 0 10, 0 0))'
            [groups.a]\nparameters = '{parameters}'\nradius = 0.25\nagents = [[{x}, {y}]]\ngoal = [6, 1]"
        );
            Walk::through(&scene(&text), 40.0).assert_all_left();
        },
    );
}

#[test]
fn a_goal_on_a_wall_or_in_a_corner_is_reached_from_as_near_as_a_body_gets() {
    for goal in [[10.0, 5.0], [10.0, 10.0], [10.2, 5.0], [5.0, 5.0]] {
        let text = format!(
            "world.walkable = [[0, 0], [10, 10]]\nobstacles = [{{ shape = 'circle', center = [5, 5], radius = 0.15 }}]\n[groups.a]\nagents = [[9.7, 1]]\ngoal = {goal:?}"
        );
        Walk::through(&scene(&text), 12.0).assert_all_left();
    }
}

#[test]
fn the_inspector_shows_the_route_through_its_corners() {
    let text = "world.walkable = 'POLYGON ((0 0, 8 0, 8 8, 6 8, 6 2, 0 2, 0 0))'\n[groups.a]\nagents = [[1, 1, 7, 7]]";
    let route = World::new(&scene(text)).unwrap().inspect_walker(0).unwrap().route;
    assert_eq!(route.last(), Some(&[7.0, 7.0]));
    assert!(
        route.len() > 1 && route[..route.len() - 1].iter().all(|&corner| distance(corner, [6.0, 2.0]) < 0.7)
    );
}
