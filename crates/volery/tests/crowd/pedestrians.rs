//! The set `pedestrian` against what was measured on people in Jülich, in places that it was not fitted in.

use volery::World;

use crate::support::{Walk, scene};

/// The means of two measures over the last 30 seconds of 60, in a corridor that wraps.
fn corridor([length, width]: [f64; 2], groups: &[(f64, i32)]) -> (f64, f64) {
    let group = |&(density, sense): &(f64, i32)| {
        let count = (density * length * width).round();
        format!(
            "[groups.g{}]\nparameters = 'pedestrian'\ncount = {count}\ndirection = [{sense}, 0]\n",
            sense + 1
        )
    };
    let groups: String = groups.iter().map(group).collect();
    let mut world = World::new(&scene(&format!(
        "world = {{ edges = 'wrap', walkable = [[0, 0], [{length}, {width}]] }}\n{groups}"
    )))
    .unwrap();
    world.advance(600);
    (0..30).fold((0.0, 0.0), |(speed, order), _| {
        world.advance(20);
        let measures = world.crowd_measures().unwrap();
        (speed + measures.forward_speed / 30.0, order + measures.lane_order / 30.0)
    })
}

#[test]
fn speed_falls_with_density_as_peoples_does() {
    for size in [[26.0, 1.8], [15.0, 4.0]] {
        for (density, measured) in
            [(0.5, 1.34), (1.14, 1.2), (1.68, 0.96), (2.06, 0.66), (2.46, 0.43), (3.06, 0.34)]
        {
            let (speed, _) = corridor(size, &[(density, 1)]);
            assert!((speed - measured).abs() < 0.15, "{speed} at {density} in {size:?}");
        }
    }
}

#[test]
fn lanes_form_in_a_two_way_corridor() {
    for (size, density) in [([20.0, 4.0], 0.5), ([25.0, 3.6], 1.0)] {
        let (speed, order) = corridor(size, &[(density / 2.0, 1), (density / 2.0, -1)]);
        assert!(order > 0.7 && speed > 0.9, "order {order} and speed {speed} at {density}");
    }
}

/// A room of 20 m by 12 m with doors of one width in its long walls, and the flow through the first.
fn empty_room(people: u32, width: f64, doors: &[[f64; 2]]) -> (f64, f64) {
    let wall = |y: f64, out: f64| {
        let here = doors.iter().filter(move |door| door[1] == y);
        here.flat_map(move |&[x, _]| {
            [
                [x, y],
                [x, y + out],
                [x - 1.0, y + out],
                [x - 1.0, y + 4.0 * out],
                [x + width + 1.0, y + 4.0 * out],
                [x + width + 1.0, y + out],
                [x + width, y + out],
                [x + width, y],
            ]
        })
    };
    let north: Vec<_> = wall(12.0, 0.8).collect();
    let plan: Vec<_> = [[0.0, 0.0]]
        .into_iter()
        .chain(wall(0.0, -0.8))
        .chain([[20.0, 0.0], [20.0, 12.0]])
        .chain(north.into_iter().rev())
        .chain([[0.0, 12.0]])
        .collect();
    let [x, y] = doors[0];
    let text = format!(
        "world.walkable = {plan:?}\nmeasure.lines.door = [[{x}, {y}], [{}, {y}]]
        [groups.a]\nparameters = 'pedestrian'\ncount = {people}\narea = [[0, 0], [20, 12]]
        exits = [[[0, -4], [20, -2.5]], [[0, 14.5], [20, 16]]]",
        x + width
    );
    let walk = Walk::through(&scene(&text), 300.0);
    walk.assert_all_left();
    (walk.measures().lines["door"].specific_flow, walk.world.time())
}

#[test]
fn a_bottleneck_passes_about_two_people_a_metre_and_second() {
    for width in [0.7, 0.85, 1.0, 1.2] {
        let (flow, _) = empty_room(150, width, &[[9.0, 0.0]]);
        assert!((1.6..2.4).contains(&flow), "{flow} through {width} m");
    }
}

#[test]
fn half_the_doors_take_about_twice_as_long() {
    let doors = [[4.5, 0.0], [14.5, 0.0], [4.5, 12.0], [14.5, 12.0]];
    let ratio = empty_room(400, 1.0, &doors[..2]).1 / empty_room(400, 1.0, &doors).1;
    assert!((1.6..2.2).contains(&ratio), "{ratio}");
}

#[test]
fn forty_metres_of_corridor_take_about_thirty_seconds() {
    let text = "world.walkable = [[-1, 0], [42, 2]]\n[groups.a]\nparameters = 'pedestrian'\nagents = [[0, 1, 40.5, 1, 0.2, 1.33]]";
    assert!((30.0..31.0).contains(&Walk::through(&scene(text), 60.0).world.time()));
}
