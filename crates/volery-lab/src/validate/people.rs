//! `pedestrian` walkers against experiments with people, and against the test cases of evacuation analysis.

use volery::{CrowdMeasures, World};
use volery_io::Result;

use super::runs::{at, curve, each, mean, sample, world};
use super::{Check, Effort, Experiment, Outcome};
use crate::plot::{Axis, Plot, Series};

/// One group of `pedestrian` walkers with these keys, in a scene that has the `rest`.
fn people(seed: u64, rest: &str, keys: &str) -> Result<World> {
    world(seed, &format!("{rest}\n[groups.people]\nmodel = 'walker'\nparameters = 'pedestrian'\n{keys}"))
}

/// Runs until all have left, or for at most so many seconds.
fn empty(world: &mut World, seconds: f64, mut watch: impl FnMut(&World)) -> CrowdMeasures {
    while !world.is_finished() && world.time() < seconds {
        world.step();
        watch(world);
    }
    world.crowd_measures().unwrap_or_default()
}

pub(super) const SPEEDS: Experiment = Experiment {
    name: "walking-speed",
    title: "Walking speed against density",
    method: "`pedestrian` walkers go one way along a wrapped corridor 3 m wide. The expected speeds are from experiments of\n\
             Forschungszentrum Jülich. The set was fitted to them, in corridors of other widths.",
    measure: speeds,
};

fn speeds(effort: Effort) -> Result<Outcome> {
    const PEOPLE: [(f64, f64); 6] =
        [(0.5, 1.34), (1.14, 1.2), (1.68, 0.96), (2.06, 0.66), (2.46, 0.43), (3.06, 0.34)];
    let measured = curve(&PEOPLE.map(|(density, _)| density), effort.pick(1, 4), |density, seed| {
        let keys = format!("count = {}\nformation = 'grid'\ndirection = [1, 0]", (density * 50.0).round());
        let mut world = people(
            seed,
            &format!("world = {{ edges = 'wrap', walkable = [[0, 0], [{}, 3]] }}", 50.0 / 3.0),
            &keys,
        )?;
        world.advance(400);
        Ok(sample(&mut world, effort.pick(20, 60), 20, |world| {
            world.crowd_measures().map_or(0.0, |it| it.forward_speed)
        }))
    })?;
    let check = |(density, speed)| {
        Check::near(format!("m/s at {density} per m²"), speed, 0.15, at(&measured, density))
    };
    let checks = PEOPLE.map(check).into();
    let weidmann = (3..=35).map(|tenths| f64::from(tenths) / 10.0);
    let weidmann =
        weidmann.map(|density| (density, 1.34 * (1.0 - libm::exp(-1.913 * (1.0 / density - 1.0 / 5.4)))));
    let plot =
        Plot::new(SPEEDS.title, Axis::linear("people per m²"), Axis::linear("speed, m/s").within(0.0, 1.5))
            .with(Series::measured("Volery", measured))
            .with(Series::expected("people", PEOPLE))
            .with(Series::theory("Weidmann's formula", weidmann));
    Ok((checks, vec![plot]))
}

pub(super) const BOTTLENECKS: Experiment = Experiment {
    name: "bottleneck",
    title: "Flow through a bottleneck",
    method: "A hundred `pedestrian` walkers leave a room by a passage 1.5 m long. In Jülich's experiments, 1.85 to 2.3 people\n\
             passed for each metre and second. The set was fitted to that range, with passages of other lengths, and\n\
             the checks allow a wider one: the narrowest passages let fewer through than people do.",
    measure: bottlenecks,
};

fn bottlenecks(effort: Effort) -> Result<Outcome> {
    let widths = effort.pick(&[0.8, 1.2][..], &[0.7, 0.8, 0.9, 1.0, 1.1, 1.2]);
    let measured = curve(widths, effort.pick(2, 8), |width, seed| {
        let upper = [[5.0, 4.0], [1.5, 4.0], [1.5, width / 2.0], [0.0, width / 2.0], [0.0, 4.0], [-8.0, 4.0]];
        let plan: Vec<[f64; 2]> =
            upper.into_iter().chain(upper.into_iter().rev().map(|[x, y]| [x, -y])).collect();
        let rest =
            format!("world.walkable = {plan:?}\nmeasure.lines.door = [[0.1, -{0}], [0.1, {0}]]", width / 2.0);
        let mut world =
            people(seed, &rest, "count = 100\narea = [[-7, -4], [-0.5, 4]]\nexits = [[[4, -4], [5, 4]]]")?;
        Ok(vec![empty(&mut world, 300.0, |_| ()).lines["door"].specific_flow])
    })?;
    let check = |&(width, flow, _): &(f64, f64, f64)| {
        Check::new(format!("people a metre and second, at {width} m"), 1.6..=2.4, flow)
    };
    let checks = measured.iter().map(check).collect();
    let bound = |name, flow| Series::theory(name, [(0.7, flow), (1.2, flow)]).color(1);
    let plot = Plot::new(
        BOTTLENECKS.title,
        Axis::linear("width, m"),
        Axis::linear("people a metre and second").within(1.0, 3.0),
    )
    .with(Series::measured("Volery", measured))
    .with(bound("people", 1.85))
    .with(bound("", 2.3));
    Ok((checks, vec![plot]))
}

pub(super) const CORRIDOR_AND_CORNER: Experiment = Experiment {
    name: "corridor-and-corner",
    title: "RiMEA's test 1 and IMO's test 6",
    method: "One person walks 40 m along a corridor 2 m wide at 1.33 m/s. Twenty go round a left corner of such a corridor.",
    measure: corridor_and_corner,
};

fn corridor_and_corner(effort: Effort) -> Result<Outcome> {
    let keys = "agents = [[0, 1]]\nspeed = 1.33\nspeed_spread = 0\nexits = [[[40, 0], [41, 2]]]";
    let walk = empty(&mut people(1, "world.walkable = [[-1, 0], [41, 2]]", keys)?, 60.0, |_| ());
    let corners = each(&[()], effort.pick(2, 20), |(), seed| {
        let plan = "world.walkable = [[0, 0], [12, 0], [12, 12], [10, 12], [10, 2], [0, 2]]";
        let (mut world, mut deepest) = (
            people(seed, plan, "count = 20\narea = [[0, 0], [4, 2]]\nexits = [[[10, 11], [12, 12]]]")?,
            0.0_f64,
        );
        let crowd = empty(&mut world, 120.0, |world| {
            for walker in world.walkers() {
                let [x, y] = walker.position;
                let clearance =
                    libm::hypot((x - 10.0).max(0.0), (2.0 - y).max(0.0)).min(x).min(y).min(12.0 - x);
                deepest = deepest.max(walker.radius - clearance);
            }
        });
        Ok([crowd.arrived as f64, deepest])
    })?;
    let checks = vec![
        Check::new("seconds for the corridor", 26.0..=34.0, walk.travel_time),
        Check::near("people who get round the corner", 20.0, 0.0, mean(corners[0].iter().map(|run| run[0]))),
        Check::at_most(
            "the deepest that any enters a wall, in mm",
            1.0,
            1000.0 * corners[0].iter().map(|run| run[1]).fold(0.0, f64::max),
        ),
    ];
    Ok((checks, Vec::new()))
}

pub(super) const DOORS: Experiment = Experiment {
    name: "doors",
    title: "IMO's test 9",
    method: "A thousand people leave a hall of 30 by 20 m, first by four doors 1 m wide and then by the two on one side.",
    measure: doors,
};

fn doors(effort: Effort) -> Result<Outcome> {
    let runs = each(&[2, 4], effort.pick(1, 4), |doors: usize, seed| {
        // Each door is a short passage, whose far end is the exit.
        let side = |y: f64, out: f64, xs: [f64; 4]| {
            [
                [xs[0], y],
                [xs[0], y + out],
                [xs[1], y + out],
                [xs[1], y],
                [xs[2], y],
                [xs[2], y + out],
                [xs[3], y + out],
                [xs[3], y],
            ]
        };
        let (south, north) =
            (side(0.0, -1.5, [7.0, 8.0, 22.0, 23.0]), side(20.0, 1.5, [23.0, 22.0, 8.0, 7.0]));
        let plan = [
            &[[0.0, 0.0]],
            &south[..],
            &[[30.0, 0.0], [30.0, 20.0]],
            &north[..4 * (doors - 2)],
            &[[0.0, 20.0]],
        ]
        .concat();
        let exits = [
            [[7.0, -1.5], [8.0, -1.0]],
            [[22.0, -1.5], [23.0, -1.0]],
            [[7.0, 21.0], [8.0, 21.5]],
            [[22.0, 21.0], [23.0, 21.5]],
        ];
        let keys = format!("count = 1000\narea = [[2, 2], [28, 18]]\nexits = {:?}", &exits[..doors]);
        let mut world = people(seed, &format!("world.walkable = {plan:?}"), &keys)?;
        let arrived = empty(&mut world, 900.0, |_| ()).arrived;
        Ok([world.time(), arrived as f64])
    })?;
    let seconds = |kind: usize| mean(runs[kind].iter().map(|run| run[0]));
    let checks = vec![
        Check::near("people who get out", 1000.0, 0.0, mean(runs.iter().flatten().map(|run| run[1]))),
        Check::near(
            format!("{:.0} s through two doors over {:.0} s through four", seconds(0), seconds(1)),
            2.0,
            0.4,
            seconds(0) / seconds(1),
        ),
    ];
    Ok((checks, Vec::new()))
}
