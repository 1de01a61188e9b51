//! What was learnt from starlings: whom they heed, how far they are correlated, and how turns travel.

use volery::measure::{Front, Link, Measure, Turn};
use volery::{Frame, World};
use volery_io::{Error, Result};

use super::runs::{Point, at, each, mean, point, sample, world};
use super::{Check, Effort, Experiment, Outcome};
use crate::plot::{Axis, Plot, Series};

pub(super) const ATTACK: Experiment = Experiment {
    name: "attack",
    title: "Metric and topological flocks under attack",
    method: "Ballerini and others found that starlings heed six or seven neighbours at any distance, and that such flocks\n\
             hold together better under attack. Here a hawk flies head on through 200 `vicsek` particles without noise,\n\
             which heed either their seven nearest or a radius that holds seven at the start. Afterwards both kinds are split\n\
             into parts wherever there is a gap of three radii. The advantage is for moderate attacks: a hard one splits both.",
    measure: attack,
};

fn attack(effort: Effort) -> Result<Outcome> {
    let weights = effort.pick(&[0.1][..], &[0.02, 0.05, 0.08, 0.1, 0.12, 0.15, 0.3]);
    let [metric, topological] = [0, 7].map(|nearest| {
        each(weights, effort.pick(20, 40), |weight, seed| {
            let text = format!(
                "world = {{ size = [9.5, 9.5], edges = 'open' }}
                groups.hawk = {{ model = 'vicsek', agents = [[14, 4.75, -1, 0]], speed = 0.1, noise = 0 }}
                [groups.birds]
                model = 'vicsek'
                count = 200
                heading = [1, 0]
                speed = 0.1
                noise = 0
                nearest = {nearest}
                flee = {{ from = 'hawk', radius = 2, weight = {weight} }}"
            );
            let mut world = world(seed, &text)?;
            world.advance(800);
            Ok(world.flock_of(&[1]).linked(Link::Within(3.0)).measure(Measure::Flocks))
        })
    });
    let kinds = [metric?, topological?];
    let [parts, whole]: [fn(f64) -> f64; 2] = [|parts| parts, |parts| f64::from(u8::from(parts == 1.0))];
    let curve = |kind: usize, of: fn(f64) -> f64| -> Vec<Point> {
        weights
            .iter()
            .zip(&kinds[kind])
            .map(|(&weight, runs)| point(weight, runs.iter().copied().map(of)))
            .collect()
    };
    let checks = vec![
        Check::at_least(
            "the share of topological flocks that stay whole, at strength 0.1",
            0.5,
            at(&curve(1, whole), 0.1),
        ),
        Check::at_most("the share of metric flocks that do", 0.3, at(&curve(0, whole), 0.1)),
    ];
    let panel = |name, of| {
        Plot::new("", Axis::linear("strength of flight"), Axis::linear(name))
            .with(Series::measured("metric", curve(0, of)))
            .with(Series::measured("seven nearest", curve(1, of)))
    };
    Ok((checks, vec![panel("parts", parts), panel("share that stays whole", whole)]))
}

pub(super) const CORRELATION: Experiment = Experiment {
    name: "correlation",
    title: "Correlation that grows with the flock",
    method: "Cavagna and others found that the correlation of starlings' velocities first reaches zero at about 0.35 of the\n\
             flock's extent, whatever its size. Here default `spin` birds start in order in cubes of one density.",
    measure: correlation,
};

fn correlation(effort: Effort) -> Result<Outcome> {
    let counts = effort.pick(&[64, 512][..], &[64, 216, 512, 1000, 2197]);
    let runs = each(counts, effort.pick(2, 4), |count, seed| {
        let mut world = world(
            seed,
            &format!("groups.birds = {{ model = 'spin', count = {count}, heading = [1, 0, 0] }}"),
        )?;
        world.advance(500);
        Ok(sample(&mut world, effort.pick(5, 10), 100, |world| {
            let flock = world.flock();
            [Measure::Extent, Measure::CorrelationLength].map(|measure| flock.measure(measure))
        }))
    })?;
    let size = |runs: &Vec<Vec<[f64; 2]>>| {
        point(mean(runs.iter().flatten().map(|it| it[0])), runs.iter().flatten().map(|it| it[1]))
    };
    let points: Vec<Point> = runs.iter().map(size).collect();
    let check = |(count, &(extent, length, _))| {
        Check::near(format!("length over extent, {count} birds"), 0.35, 0.1, length / extent)
    };
    let checks = counts.iter().zip(&points).map(check).collect();
    let theory = [0.0, points[points.len() - 1].0].map(|extent| (extent, 0.35 * extent));
    let plot = Plot::new(CORRELATION.title, Axis::linear("extent"), Axis::linear("correlation length"));
    Ok((checks, vec![plot.with(Series::points("Volery", points)).with(Series::theory("starlings", theory))]))
}

pub(super) const WAVES: Experiment = Experiment {
    name: "waves",
    title: "Turning waves, and diffusion",
    method: "Attanasi and others saw turns cross flocks at a constant speed, which takes inertia. Here the birds at one end\n\
             of a `spin` flock are made to turn, without noise. The distance that the turn has reached grows as a power of the\n\
             time: 1 for a wave, and 0.5 for diffusion. That is measured in a flock 40 long whose birds heed a radius, since\n\
             one-sided links to the nearest scatter a wave over such a length. The last two checks have the model's published\n\
             set-up of 512 birds that heed six.",
    measure: waves,
};

/// Holds the agents that `is_first` picks on a new course, and watches the turn spread for so many steps.
pub(super) fn turn(
    world: &mut World,
    is_first: impl Fn(&[f64]) -> bool,
    course: &[f64],
    angle: f64,
    steps: u64,
) -> Result<Front> {
    let (start, mut frame) = (world.frame(), Frame::default());
    let mut turn = Turn::new(angle, &world.period());
    turn.watch(&start);
    for step in 1..=steps {
        for agent in start.agents().filter(|agent| is_first(agent.position)) {
            let time = step as f64 * world.scene().dt;
            let position: Vec<f64> = agent.position.iter().zip(course).map(|(x, v)| x + v * time).collect();
            world.drive(agent.id, &position, course)?;
        }
        world.step();
        world.read(&mut frame);
        turn.watch(&frame);
    }
    turn.front().ok_or_else(|| Error::new("the turn did not spread"))
}

/// The front in a `spin` flock of this size and these keys.
fn spin_front(seed: u64, (size, keys): ([u32; 3], &str), friction: f64, steps: u64) -> Result<Front> {
    let keys = format!("model = 'spin', heading = [0, 0, 1], temperature = 0, friction = {friction}, {keys}");
    let mut world = world(seed, &format!("world.size = {size:?}\ngroups.birds = {{ {keys} }}"))?;
    // A slight turn, so that those who are held to it stay with the flock.
    let (sin, cos) = libm::sincos(0.01);
    turn(&mut world, |position| position[0] < 1.0, &[0.0, 0.1 * sin, 0.1 * cos], 0.002, steps)
}

fn waves(effort: Effort) -> Result<Outcome> {
    let (frictions, seeds) = ([0.03, 0.3, 15.0], effort.pick(1, 4));
    let runs = each(&frictions, seeds, |friction, seed| {
        let flock = ([40, 6, 6], "count = 1440, nearest = 0, radius = 1.4");
        spin_front(seed, flock, friction, if friction < 1.0 { 600 } else { 6000 })
    })?;
    let published =
        each(&frictions[1..], 4, |friction, seed| spin_front(seed, ([8; 3], "count = 512"), friction, 400))?;
    let of = |fronts: &[Front], number: fn(&Front) -> f64| mean(fronts.iter().map(number));
    let checks = vec![
        Check::near("the power at friction 0.03", 1.0, 0.2, of(&runs[0], |front| front.exponent)),
        Check::near("the power at friction 15", 0.5, 0.15, of(&runs[2], |front| front.exponent)),
        Check::at_least("the wave's speed over the birds'", 2.0, of(&runs[0], |front| front.speed) / 0.1),
        Check::at_least(
            "the share of 512 that turn in 40 units of time, at friction 0.3",
            0.9,
            of(&published[0], |front| front.reached),
        ),
        Check::at_most("the same at friction 15", 0.5, of(&published[1], |front| front.reached)),
    ];
    let mut plot = Plot::new(WAVES.title, Axis::log("time"), Axis::log("distance reached"));
    for (friction, fronts) in frictions.iter().zip(&runs) {
        let points = fronts[0].points.iter().map(|point| (point.time, point.distance));
        plot = plot.with(Series::measured(format!("friction {friction}"), points));
    }
    Ok((checks, vec![plot]))
}
