//! Published results, run again: what is expected beside what is measured, whether or not they agree.
//!
//! ```
//! use volery_lab::validate::{Effort, Experiment};
//!
//! let finding = Experiment::named("corridor-and-corner")?.run(Effort::Quick)?;
//! assert!(finding.checks.iter().all(|check| check.passes()));
//! # Ok::<(), volery_io::Error>(())
//! ```

mod birds;
mod emergence;
mod fish;
mod particles;
mod people;
mod report;
mod runs;

use std::ops::RangeInclusive;

use serde::Serialize;
use volery_io::{Error, Result};

use crate::plot::Plot;
pub use report::markdown;

/// How long and how often the worlds run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// Just enough for the checks.
    Quick,
    /// Longer runs, more seeds and fuller plots.
    Full,
}

impl Effort {
    fn pick<T>(self, quick: T, full: T) -> T {
        if self == Self::Quick { quick } else { full }
    }
}

/// A result to run again.
#[derive(Clone, Copy, Debug)]
pub struct Experiment {
    /// Its name on the command line, and that of its plot.
    pub name: &'static str,
    /// What it is about.
    pub title: &'static str,
    /// What is claimed, and how it is tried here.
    pub method: &'static str,
    measure: fn(Effort) -> Result<Outcome>,
}

/// An experiment's checks and the panels of its plot.
type Outcome = (Vec<Check>, Vec<Plot>);

impl Experiment {
    /// All of them, in the order of the report.
    pub const ALL: [Self; 11] = [
        particles::CURVE,
        particles::JUMP,
        birds::ATTACK,
        birds::CORRELATION,
        fish::PHASES,
        birds::WAVES,
        emergence::PHENOMENA,
        people::SPEEDS,
        people::BOTTLENECKS,
        people::CORRIDOR_AND_CORNER,
        people::DOORS,
    ];

    /// The one called `name`.
    ///
    /// # Errors
    /// If there is none.
    pub fn named(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|it| it.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            Error::new(format!("there is no experiment called {name:?}"))
                .suggesting(name, Self::ALL.map(|it| it.name))
        })
    }

    /// Runs it on rayon's current pool. The finding is the same on every machine.
    ///
    /// # Errors
    /// If the engine refuses one of its scenes.
    pub fn run(self, effort: Effort) -> Result<Finding> {
        let (checks, plots) = (self.measure)(effort)?;
        Ok(Finding { experiment: self, checks, plots })
    }
}

/// What an experiment found.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The experiment.
    pub experiment: Experiment,
    /// Each number that is held against an expectation.
    pub checks: Vec<Check>,
    /// The panels of its plot, if it has one.
    pub plots: Vec<Plot>,
}

/// A measured number and the range in which it is expected.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Check {
    /// What is measured.
    pub what: String,
    /// The least and the greatest value that agree. Either can be infinite.
    pub expected: [f64; 2],
    /// The value.
    pub measured: f64,
}

impl Check {
    fn new(what: impl Into<String>, expected: RangeInclusive<f64>, measured: f64) -> Self {
        Self { what: what.into(), expected: expected.into_inner().into(), measured }
    }

    fn near(what: impl Into<String>, expected: f64, tolerance: f64, measured: f64) -> Self {
        Self::new(what, expected - tolerance..=expected + tolerance, measured)
    }

    fn at_least(what: impl Into<String>, least: f64, measured: f64) -> Self {
        Self::new(what, least..=f64::INFINITY, measured)
    }

    fn at_most(what: impl Into<String>, most: f64, measured: f64) -> Self {
        Self::new(what, f64::NEG_INFINITY..=most, measured)
    }

    /// Whether the value is as expected.
    pub fn passes(&self) -> bool {
        (self.expected[0]..=self.expected[1]).contains(&self.measured)
    }

    /// The range in words.
    pub fn expectation(&self) -> String {
        let short = |number: f64| (number * 1000.0).round() / 1000.0;
        match self.expected.map(|end| end.is_finite().then(|| short(end))) {
            [Some(low), Some(high)] if low == high => low.to_string(),
            [Some(low), Some(high)] => format!("{low} to {high}"),
            [Some(low), None] => format!("at least {low}"),
            [None, Some(high)] => format!("at most {high}"),
            [None, None] => "anything".into(),
        }
    }
}
