//! How fast the news of a turn travels. A line of leaders holds a new course, and the others follow.
//!
//! A point has a time, the distance that the turn had reached then, and the speed of the whole front so far.

use std::fmt::Write;

use volery::World;
use volery::measure::Turn;

use super::{Curves, Experiment, Next};

/// Each trial's name, and the keys of its birds. The radius holds seven, on average.
const TRIALS: [(&str, &str); 3] = [
    ("topological", "nearest = 7, friction = 0.3"),
    ("metric", "nearest = 0, radius = 1.5, friction = 0.3"),
    ("damped", "nearest = 7, friction = 15"),
];
const STEPS: u64 = 300;
/// The steps between two looks at the front.
const GAP: u64 = 10;
/// A bird has had the news once its heading is so many radians off its first.
const ANGLE: f64 = 0.05;
const WIDTH: u32 = 32;
const HEIGHT: u32 = 18;

#[derive(Default)]
pub struct Turns(Option<Turn>);

impl Experiment for Turns {
    fn trials(&self) -> usize {
        TRIALS.len()
    }

    fn set_up(&mut self, trial: usize) -> String {
        self.0 = None;
        let ((kind, keys), mut leaders) = (TRIALS[trial], String::new());
        for place in 0..2 * HEIGHT {
            write!(leaders, "[{}, {}, 0.08, 0.06],", WIDTH / 2, f64::from(place) / 2.0).ok();
        }
        let (count, both) = (WIDTH * HEIGHT, "model = 'spin', temperature = 0, length = 0.7");
        format!(
            "description = 'a {kind} flock'
            world = {{ size = [{WIDTH}, {HEIGHT}], edges = 'wrap' }}
            groups.birds = {{ {both}, count = {count}, heading = [0, 1], flock_with = ['leaders'], {keys} }}
            groups.leaders = {{ {both}, coupling = 0, agents = [{leaders}] }}"
        )
    }

    fn speed(&self) -> f64 {
        1.0
    }

    fn watch(&mut self, trial: usize, world: &World, _: f64, curves: &mut Curves) -> Next {
        let turn = self.0.get_or_insert_with(|| Turn::new(ANGLE, &world.period()));
        let mut frame = world.frame();
        if world.steps_taken() == 0 {
            // Seen as turning in the first step, the leaders are where distances count from.
            frame.velocities = [0.0, 1.0].repeat(world.len());
        }
        turn.watch(&frame);
        if world.steps_taken().is_multiple_of(GAP)
            && let Some(front) = turn.front()
        {
            let points = front.points.iter().map(|point| [point.time, point.distance, front.speed]);
            *curves.points(TRIALS[trial].0) = points.collect();
        }
        if world.steps_taken() < STEPS { Next::Step } else { Next::Trial }
    }
}
