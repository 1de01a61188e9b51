//! Mean speed against the size of the flock: that of its birds, and that of the flock as a whole.

use volery::World;
use volery::measure::Series;

use super::{Curves, Experiment, Next};

const COUNTS: [u32; 7] = [10, 25, 50, 100, 250, 500, 1000];
/// The steps after which a flock has settled, and those of a whole trial.
const SETTLED: u64 = 1200;
const STEPS: u64 = 2000;

pub struct Sizes {
    aligns: bool,
    /// The mean of the speeds, and the length of the mean velocity.
    speeds: [Series; 2],
}

impl Sizes {
    pub fn new(aligns: bool) -> Self {
        Self { aligns, speeds: Default::default() }
    }
}

impl Experiment for Sizes {
    fn trials(&self) -> usize {
        COUNTS.len()
    }

    fn set_up(&mut self, trial: usize) -> String {
        self.speeds = Default::default();
        let (count, alignment) = (COUNTS[trial], u8::from(self.aligns));
        format!(
            "description = '{count} boids'
            world = {{ size = [960, 540], edges = 'wrap' }}
            [groups.birds]
            count = {count}
            alignment.weight = {alignment}
            min_speed = 0.5
            noise = 0.1"
        )
    }

    fn speed(&self) -> f64 {
        25.0
    }

    fn watch(&mut self, trial: usize, world: &World, _: f64, curves: &mut Curves) -> Next {
        if world.steps_taken() > SETTLED {
            let sums = world.arrays(0).velocity.map(|axis| f64::from(axis.iter().sum::<f32>()));
            self.speeds[0].push(world.mean_speed());
            self.speeds[1].push(sums[0].hypot(sums[1]) / world.len() as f64);
        }
        if world.steps_taken() < STEPS {
            return Next::Step;
        }
        for (name, speeds) in ["birds", "flock"].into_iter().zip(&self.speeds) {
            let speed = speeds.statistics();
            curves.points(name).push([COUNTS[trial].into(), speed.mean, speed.error]);
        }
        Next::Trial
    }
}
