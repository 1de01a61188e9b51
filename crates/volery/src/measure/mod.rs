//! Numbers that describe a flock or a crowd. Measuring never changes a run, and threads never change a measure.
//!
//! A [`Flock`] is the agents of a world or a frame at one moment. A [`Series`] sums up a measure over time, a
//! [`Turn`] follows a turn across a flock, and [`Tracks`] measures a crowd from its frames alone.
//!
//! ```
//! use volery::measure::{Measure, Series};
//! use volery::{Scene, World};
//!
//! let (mut world, mut order) = (World::new(&Scene::builtin("standard")?)?, Series::default());
//! for _ in 0..100 {
//!     world.step();
//!     order.push(world.measure(Measure::Polarization));
//! }
//! let order = order.statistics();
//! println!("{:.2} ± {:.2}, in flocks of {:?}", order.mean, order.error, world.flock().sizes());
//! # Ok::<(), volery::Error>(())
//! ```

mod correlation;
mod crowd;
mod flock;
mod flocks;
mod heaps;
pub(crate) mod neighbors;
pub(crate) mod order;
mod series;
mod tracks;
mod turn;

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

use crate::{Error, World};

pub use correlation::Correlation;
pub use crowd::{CrowdMeasures, Flow, Occupancy};
pub use flock::Flock;
pub use flocks::Link;
pub use series::{Series, Statistics};
pub use tracks::{TrackMeasures, Tracks};
pub use turn::{Front, FrontPoint, Turn};

/// A world's state in a few numbers. A measure of nobody is zero.
///
/// The first three cover all agents. The others describe the flock, and so leave its predators out.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Measures {
    /// The length of the mean heading: near 0 in disorder, and 1 when all fly one way.
    pub polarization: f64,
    /// The mean speed, in length per time.
    pub mean_speed: f64,
    /// How many flockmates an agent sees within the largest of its radii, on average. It is 0 for walkers.
    pub mean_neighbors: f64,
    /// The length of the mean of unit(x - centre) × heading: 1 when all circle their centre one way.
    pub milling: f64,
    /// The mean distance from an agent to the nearest other.
    pub nearest_distance: f64,
    /// How many sub-flocks chains of neighbours make. An agent alone counts as one.
    pub flocks: f64,
    /// The share of the agents that are in the largest sub-flock.
    pub largest_flock: f64,
    /// What is particular to walkers, if the world has them.
    #[serde(flatten)]
    pub crowd: Option<CrowdMeasures>,
}

/// One number about a flock, to be had without paying for the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    /// [`Measures::polarization`].
    Polarization,
    /// [`Measures::mean_speed`].
    MeanSpeed,
    /// [`Measures::mean_neighbors`], which only a whole world has.
    MeanNeighbors,
    /// [`Measures::milling`].
    Milling,
    /// [`Measures::nearest_distance`].
    NearestDistance,
    /// [`Measures::flocks`].
    Flocks,
    /// [`Measures::largest_flock`].
    LargestFlock,
    /// [`Correlation::length`].
    CorrelationLength,
    /// [`Correlation::extent`].
    Extent,
}

impl Measure {
    /// Every measure.
    pub const ALL: [Self; 9] = [
        Self::Polarization,
        Self::MeanSpeed,
        Self::MeanNeighbors,
        Self::Milling,
        Self::NearestDistance,
        Self::Flocks,
        Self::LargestFlock,
        Self::CorrelationLength,
        Self::Extent,
    ];

    /// What it is called in files and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Polarization => "polarization",
            Self::MeanSpeed => "mean_speed",
            Self::MeanNeighbors => "mean_neighbors",
            Self::Milling => "milling",
            Self::NearestDistance => "nearest_distance",
            Self::Flocks => "flocks",
            Self::LargestFlock => "largest_flock",
            Self::CorrelationLength => "correlation_length",
            Self::Extent => "extent",
        }
    }

    /// Whether it comes from the [`Correlation`], which compares pairs. [`Measures`] has all the others.
    pub fn needs_pairs(self) -> bool {
        matches!(self, Self::CorrelationLength | Self::Extent)
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Measure {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|measure| measure.name() == name).ok_or_else(|| {
            Error::new("", format!("there is no measure `{name}`"))
                .suggesting(name, Self::ALL.map(Self::name))
        })
    }
}

impl World {
    /// Measures the world as it is now, at the cost of a few steps.
    pub fn measures(&self) -> Measures {
        let flock = self.flock();
        Measures {
            polarization: flock.measure(Measure::Polarization),
            mean_speed: flock.measure(Measure::MeanSpeed),
            mean_neighbors: flock.measure(Measure::MeanNeighbors),
            milling: flock.measure(Measure::Milling),
            nearest_distance: flock.measure(Measure::NearestDistance),
            flocks: flock.measure(Measure::Flocks),
            largest_flock: flock.measure(Measure::LargestFlock),
            crowd: self.crowd_measures(),
        }
    }

    /// One measure alone. Several cost less from one [`World::flock`].
    pub fn measure(&self, measure: Measure) -> f64 {
        self.flock().measure(measure)
    }

    /// [`Measures::polarization`] alone, for a small part of the cost of a step.
    pub fn polarization(&self) -> f64 {
        order::polarization(&self.sorted().all_grids().collect::<Vec<_>>())
    }

    /// [`Measures::mean_speed`] alone, for a small part of the cost of a step.
    pub fn mean_speed(&self) -> f64 {
        order::mean_speed(&self.sorted().all_grids().collect::<Vec<_>>())
    }

    /// [`Measures::mean_neighbors`] alone. It asks the world's search once for every agent.
    pub fn mean_neighbors(&self) -> f64 {
        neighbors::count(&self.sorted(), &(f32::NEG_INFINITY..f32::INFINITY)) as f64
            / self.len().max(1) as f64
    }
}

/// A mean in the making. That of nothing is 0.
#[derive(Clone, Copy, Debug, Default)]
struct Mean(f64, u64);

impl Mean {
    fn add(&mut self, value: impl Into<f64>) {
        *self = Self(self.0 + value.into(), self.1 + 1);
    }

    fn value(self) -> f64 {
        self.0 / self.1.max(1) as f64
    }

    fn of(values: impl IntoIterator<Item = f64>) -> Self {
        values.into_iter().fold(Self::default(), |Self(sum, count), value| Self(sum + value, count + 1))
    }
}

/// A coordinate's change, the shorter way round an axis that repeats after `period`, unless that is zero.
pub fn shortest(change: f64, period: f64) -> f64 {
    if period > 0.0 { change - period * (change / period).round() } else { change }
}
