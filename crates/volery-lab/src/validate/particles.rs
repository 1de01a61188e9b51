//! Vicsek's particles, with either kind of noise.

use volery::World;
use volery_io::Result;

use super::runs::{Point, at, curve, sample, world};
use super::{Check, Effort, Experiment, Outcome};
use crate::plot::{Axis, Plot, Series};

pub(super) const CURVE: Experiment = Experiment {
    name: "vicsek",
    title: "Order against noise",
    method: "Vicsek's set-up: 400 particles in a wrapped square of side 10, with radius 1, speed 0.03, angular noise and\n\
             the backward update. The expected values are those of two independent programs, which agree within 0.03.",
    measure: |effort| {
        let noises = effort.pick(
            &[1.0, 2.0, 3.0, 4.0, 5.0][..],
            &[0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 4.5, 5.0, 5.5, 6.0],
        );
        let keys = "count = 400, speed = 0.03, update = 'backward'";
        let measured = order(effort, noises, 10, keys)?;
        Ok(compare(CURVE.title, measured, &[(1.0, 0.95), (2.0, 0.80), (3.0, 0.57), (4.0, 0.30), (5.0, 0.07)]))
    },
};

pub(super) const JUMP: Experiment = Experiment {
    name: "vectorial",
    title: "The jump under vectorial noise",
    method: "Grégoire and Chaté found that order is lost in a jump. Here 2,048 particles start in order in a square of side\n\
             32, with speed 0.5 and the forward update. The two expected values are again those of independent programs.",
    measure: |effort| {
        let noises =
            effort.pick(&[0.55, 0.6, 0.63, 0.65][..], &[0.5, 0.55, 0.58, 0.6, 0.61, 0.62, 0.63, 0.65, 0.7]);
        let measured = order(effort, noises, 32, "count = 2048, speed = 0.5, noise_kind = 'vectorial'")?;
        let fall = at(&measured, 0.6) - at(&measured, 0.63);
        let (mut checks, plots) = compare(JUMP.title, measured, &[(0.55, 0.82), (0.65, 0.04)]);
        checks.push(Check::at_least("the fall from noise 0.60 to 0.63", 0.6, fall));
        Ok((checks, plots))
    },
};

/// The polarization at each noise, in a square of this side.
fn order(effort: Effort, noises: &[f64], side: u32, keys: &str) -> Result<Vec<Point>> {
    curve(noises, 1, |noise, seed| {
        let group = format!("{{ model = 'vicsek', heading = [1, 0], noise = {noise}, {keys} }}");
        let mut world = world(seed, &format!("world.size = [{side}, {side}]\ngroups.all = {group}"))?;
        world.advance(effort.pick(1000, 2000));
        Ok(sample(&mut world, effort.pick(1000, 2000), 4, World::polarization))
    })
}

fn compare(title: &str, measured: Vec<Point>, expected: &[(f64, f64)]) -> Outcome {
    let check = |&(noise, order)| {
        Check::near(format!("polarization at noise {noise}"), order, 0.04, at(&measured, noise))
    };
    let checks = expected.iter().map(check).collect();
    let plot = Plot::new(title, Axis::linear("noise"), Axis::linear("polarization").within(0.0, 1.0));
    (
        checks,
        vec![
            plot.with(Series::measured("Volery", measured))
                .with(Series::expected("expected", expected.iter().copied())),
        ],
    )
}
