//! Fixed steps from frames of any length.

use super::Simulation;
use crate::{Error, Result};

/// The most steps that one call of [`Simulation::advance`] takes, whatever the rate.
pub const MAX_STEPS: u32 = 1000;
/// The share of a step that may be missing when it is taken. Frame times are rounded, so that 144 frames of
/// 1/144 seconds can fall short of a second.
const SLACK: f64 = 1e-4;

#[derive(Clone, Debug)]
pub(super) struct Clock {
    /// Steps a second, in place of the scene's.
    rate: Option<f64>,
    longest_frame: f64,
    /// The share of the next step that has gone by.
    owed: f64,
    /// How far before the last step the agents are shown, as a share of it.
    pub early: f32,
}

impl Default for Clock {
    fn default() -> Self {
        Self { rate: None, longest_frame: 0.25, owed: 0.0, early: 0.0 }
    }
}

impl Simulation {
    /// Lets `elapsed` seconds go by, and returns how many steps that took, which may be none.
    ///
    /// The steps are the same at any frame rate. Agents are then shown between the last two, and so one step
    /// behind the clock. Time beyond the [longest frame](Simulation::set_longest_frame) is dropped.
    ///
    /// # Errors
    /// If `elapsed` is negative or not finite; no time goes by then. Also, once and after all the steps, if
    /// one of the scene's own edits has failed.
    pub fn advance(&mut self, elapsed: f64) -> Result<u32> {
        if !(0.0..f64::INFINITY).contains(&elapsed) {
            return Err(Error::new("elapsed", format!("must be zero or more seconds, not {elapsed}")));
        }
        let due = elapsed.min(self.clock.longest_frame) * self.steps_per_second();
        let owed = self.clock.owed + due.min(MAX_STEPS.into());
        let steps = ((owed + SLACK) as u32).min(MAX_STEPS);
        self.clock.owed = owed - f64::from(steps);
        self.clock.early = (1.0 - self.clock.owed).clamp(0.0, 1.0) as f32;
        self.take_steps(steps).map(|()| steps)
    }

    /// Takes exactly one step and shows its end, for a host that has a fixed tick of its own.
    ///
    /// # Errors
    /// Once, if one of the scene's own edits has failed. The step is taken all the same.
    pub fn step(&mut self) -> Result<()> {
        (self.clock.owed, self.clock.early) = (0.0, 0.0);
        self.take_steps(1)
    }

    /// The steps in a second: [the scene's](crate::Scene::steps_per_second), unless others were set.
    pub fn steps_per_second(&self) -> f64 {
        self.clock.rate.unwrap_or_else(|| self.world.scene().steps_per_second())
    }

    /// Plays the same run faster or slower, or with `None` at the scene's rate again.
    ///
    /// # Errors
    /// If the rate is not from 0.001 to a million.
    pub fn set_steps_per_second(&mut self, rate: Option<f64>) -> Result<()> {
        if let Some(rate) = rate.filter(|rate| !(1e-3..=1e6).contains(rate)) {
            return Err(Error::new("steps_per_second", format!("must be from 0.001 to 1000000, not {rate}")));
        }
        self.clock.rate = rate;
        Ok(())
    }

    /// Sets the most seconds that one call of [`Simulation::advance`] makes up for. At first it is a quarter,
    /// so that the steps after one hitch do not cause the next.
    ///
    /// # Errors
    /// If it is not above zero.
    pub fn set_longest_frame(&mut self, seconds: f64) -> Result<()> {
        if seconds.is_nan() || seconds <= 0.0 {
            return Err(Error::new("longest_frame", format!("must be above zero seconds, not {seconds}")));
        }
        self.clock.longest_frame = seconds;
        Ok(())
    }
}
