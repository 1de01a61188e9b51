//! Order against noise in Vicsek's model. A point's third number is its standard error.

use volery::World;
use volery::measure::Series;

use super::{Curves, Experiment, Next};

/// The steps after which the order has settled, and those of a whole trial.
const SETTLED: u64 = 600;
const STEPS: u64 = 6000;

/// A set-up for which there are reference values.
pub struct Setup {
    noises: &'static [f64],
    side: u32,
    keys: &'static str,
}

pub const ANGULAR: Setup = Setup {
    noises: &[0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 4.5, 5.0, 6.0],
    side: 10,
    keys: "count = 400, speed = 0.03, update = 'backward', length = 0.2",
};

pub const VECTORIAL: Setup = Setup {
    noises: &[0.5, 0.55, 0.58, 0.6, 0.63, 0.65, 0.7],
    side: 32,
    keys: "count = 2048, speed = 0.5, noise_kind = 'vectorial', length = 0.4",
};

pub struct Sweep {
    setup: &'static Setup,
    order: Series,
}

impl Sweep {
    pub fn new(setup: &'static Setup) -> Self {
        Self { setup, order: Series::default() }
    }
}

impl Experiment for Sweep {
    fn trials(&self) -> usize {
        self.setup.noises.len()
    }

    fn set_up(&mut self, trial: usize) -> String {
        self.order = Series::default();
        let (Setup { side, keys, .. }, noise) = (self.setup, self.setup.noises[trial]);
        format!(
            "description = 'noise {noise}'
            world.size = [{side}, {side}]
            groups.particles = {{ model = 'vicsek', heading = [1, 0], noise = {noise}, {keys} }}"
        )
    }

    fn speed(&self) -> f64 {
        100.0
    }

    fn watch(&mut self, trial: usize, world: &World, _: f64, curves: &mut Curves) -> Next {
        if world.steps_taken() > SETTLED {
            self.order.push(world.polarization());
        }
        if world.steps_taken() < STEPS {
            return Next::Step;
        }
        let order = self.order.statistics();
        curves.points("measured").push([self.setup.noises[trial], order.mean, order.error]);
        Next::Trial
    }
}
