//! Which step is due at what time. Only the time decides that, never how often frames are asked for.

use volery::{Error, Result};

use crate::show::SPEEDS;

/// The most seconds of lag that are made up for. A run that lags more just goes slower.
const BACKLOG: f64 = 0.25;
/// The shortest sleep, in seconds. Faster steps are taken several at a time.
const NAP: f64 = 0.001;
/// The seconds over which the real rate is measured.
const WINDOW: f64 = 0.5;

#[derive(Debug)]
pub struct Pace {
    pub playing: bool,
    speed: f64,
    /// Steps a second at a speed of 1.
    pub natural: f64,
    /// Where the run should be, in steps. The world is up to one step ahead, and is drawn back to this.
    moment: f64,
    /// The time of the last tick, if the run was moving then.
    ticked_at: Option<f64>,
    /// When the present measurement began, and the steps since.
    window: (f64, u64),
    measured: f64,
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            playing: true,
            speed: 1.0,
            natural: 0.0,
            moment: 0.0,
            ticked_at: None,
            window: (0.0, 0),
            measured: 0.0,
        }
    }
}

impl Pace {
    pub fn speed(&self) -> f64 {
        self.speed
    }

    pub fn set_speed(&mut self, speed: f64) -> Result<()> {
        let [least, most] = SPEEDS;
        if !(least..=most).contains(&speed) {
            return Err(Error::new("speed", format!("must be from {least} to {most}, not {speed}")));
        }
        self.speed = speed;
        Ok(())
    }

    pub fn jump_to(&mut self, step: u64) {
        (self.moment, self.ticked_at) = (step as f64, None);
    }

    /// Lets the time pass until `now`. It counts only while the run is playing and `may_move`.
    pub fn tick(&mut self, now: f64, step: u64, may_move: bool) {
        let moves = self.playing && may_move;
        if let Some(before) = self.ticked_at.filter(|_| moves) {
            let furthest = step as f64 + 1.0 + BACKLOG * self.rate();
            self.moment = (self.moment + (now - before).max(0.0) * self.rate()).min(furthest);
            let (start, steps) = self.window;
            if now - start >= WINDOW {
                (self.measured, self.window) = (steps as f64 / (now - start), (now, 0));
            }
        } else {
            (self.moment, self.window, self.measured) = (step as f64, (now, 0), 0.0);
        }
        self.ticked_at = moves.then_some(now);
    }

    /// Notes steps that were taken.
    pub fn count(&mut self, steps: u64) {
        self.window.1 += steps;
    }

    pub fn is_due(&self, step: u64) -> bool {
        self.playing && self.moment > step as f64
    }

    /// The seconds until the step after `step` is due.
    pub fn wait(&self, step: u64) -> f64 {
        let is_moving = self.playing && self.ticked_at.is_some();
        if is_moving { ((step as f64 - self.moment) / self.rate()).max(NAP) } else { f64::INFINITY }
    }

    /// The moment to draw a world at that has taken `step` steps.
    pub fn moment(&self, step: u64) -> f64 {
        if self.ticked_at.is_some() { self.moment.min(step as f64) } else { step as f64 }
    }

    /// The real rate, lately.
    pub fn steps_per_second(&self) -> f64 {
        self.measured
    }

    fn rate(&self) -> f64 {
        self.speed * self.natural
    }
}
