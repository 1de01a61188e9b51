//! What a sweep measures, and how a run's samples become the numbers of its row.

use serde_json::json;
use volery::measure::{Measure, Series};
use volery::{Result, Scene, World};

use super::Estimate;
use crate::trial::{self, Reading};

/// Polarization's fluctuations, which come from its samples.
const SUSCEPTIBILITY: &str = "susceptibility";
const BINDER: &str = "binder";

/// One measured column.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Gauge {
    pub name: String,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Average,
    Total,
    Susceptibility,
    Binder,
}

impl Gauge {
    /// Those that are `asked` for and then the usual ones, checked against a `world` of the sweep.
    pub fn all(asked: &[String], world: &World) -> Result<Vec<Self>> {
        let mut gauges: Vec<Self> = Vec::new();
        for name in asked.iter().cloned().chain(usual(world.scene())) {
            let kind = match name.as_str() {
                SUSCEPTIBILITY => Kind::Susceptibility,
                BINDER => Kind::Binder,
                path if volery_io::is_total(path) => Kind::Total,
                _ => Kind::Average,
            };
            if gauges.iter().all(|gauge| gauge.name != name) {
                gauges.push(Self { name, kind });
            }
        }
        let mut known = json!(world.crowd_measures());
        for name in Measure::ALL.map(Measure::name).into_iter().chain([SUSCEPTIBILITY, BINDER]) {
            known[name] = 0.into();
        }
        gauges.iter().try_for_each(|gauge| trial::read(&known, &gauge.name).map(drop))?;
        Ok(gauges)
    }

    /// Whether one run gives it an error.
    pub fn has_error(&self) -> bool {
        self.kind == Kind::Average
    }

    /// What a run has to sample for it.
    pub fn reading(&self, burn_in: u64) -> Reading<'_> {
        let measure = match self.kind {
            Kind::Susceptibility | Kind::Binder => Measure::Polarization.name(),
            Kind::Average | Kind::Total => &self.name,
        };
        Reading { measure, burn_in: (self.kind != Kind::Total).then_some(burn_in) }
    }

    /// Its number from the samples of its reading, in a run of so many `agents`.
    pub fn estimate(&self, samples: &Series, agents: f64) -> Estimate {
        let statistics = samples.statistics();
        let (value, fewest) = match self.kind {
            Kind::Average | Kind::Total => (statistics.mean, 1),
            Kind::Susceptibility => (statistics.susceptibility(agents), 2),
            Kind::Binder => (statistics.binder, 2),
        };
        let has_error = self.has_error() && statistics.samples > 1;
        Estimate {
            value: (statistics.samples >= fewest && value.is_finite()).then_some(value),
            error: (has_error && statistics.error.is_finite()).then_some(statistics.error),
        }
    }
}

/// What is measured unasked. For a flock it is only what costs next to nothing.
fn usual(scene: &Scene) -> Vec<String> {
    if !scene.is_crowd() {
        return ["polarization", SUSCEPTIBILITY, BINDER, "mean_speed"].map(Into::into).into();
    }
    let lines = scene.measure.lines.keys().filter(|name| !name.contains('.'));
    let flows = lines.flat_map(|name| ["flow", "crossings"].map(|key| format!("lines.{name}.{key}")));
    ["time_ratio", "travel_time", "arrived_share", "last_arrival"]
        .map(Into::into)
        .into_iter()
        .chain(flows)
        .collect()
}
