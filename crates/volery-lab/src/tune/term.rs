//! The terms that a score is the sum of.

use serde::Deserialize;

use crate::trial::Reading;

/// What is wanted of one measure.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Written")]
pub struct Term {
    /// A dotted path into the JSON of [`World::measures`](volery::World::measures).
    pub measure: String,
    /// Which values are good.
    pub aim: Aim,
    /// What its cost is multiplied by.
    pub weight: f64,
    /// The step from which the measure is sampled and averaged. Without one, it is read at the end.
    pub burn_in: Option<u64>,
}

/// Which values of a measure are good.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aim {
    /// The cost is the value.
    Minimize,
    /// The cost is minus the value.
    Maximize,
    /// The cost is the distance to this range. Equal ends make a target, and an end may be infinite.
    Within(f64, f64),
}

impl Aim {
    /// Any value will do, so the measure is only reported.
    pub const ANY: Self = Self::Within(f64::NEG_INFINITY, f64::INFINITY);
}

impl Term {
    /// A term of weight 1 that is read at the end of a run.
    pub fn new(measure: impl Into<String>, aim: Aim) -> Self {
        Self { measure: measure.into(), aim, weight: 1.0, burn_in: None }
    }

    /// What crowds are tuned for unless told otherwise: a short walk, with its manners on show.
    pub(super) fn for_crowds() -> Vec<Self> {
        let shown = ["arrived_share", "acceleration", "sharp_turns"].map(|name| Self::new(name, Aim::ANY));
        [Self::new("time_ratio", Aim::Minimize)].into_iter().chain(shown).collect()
    }

    /// What it adds to the score when its measure is `value`.
    pub fn cost(&self, value: f64) -> f64 {
        self.weight
            * match self.aim {
                Aim::Minimize => value,
                Aim::Maximize => -value,
                Aim::Within(low, high) => (low - value).max(value - high).max(0.0),
            }
    }

    pub(super) fn reading(&self) -> Reading<'_> {
        Reading { measure: &self.measure, burn_in: self.burn_in }
    }
}

/// A term as a study file has it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    minimize: Option<String>,
    maximize: Option<String>,
    measure: Option<String>,
    target: Option<f64>,
    at_least: Option<f64>,
    at_most: Option<f64>,
    weight: Option<f64>,
    burn_in: Option<u64>,
}

impl TryFrom<Written> for Term {
    type Error = &'static str;

    fn try_from(written: Written) -> Result<Self, Self::Error> {
        let Written { minimize, maximize, measure, target, at_least, at_most, weight, burn_in } = written;
        if [target, at_least, at_most, weight].iter().flatten().any(|number| !number.is_finite()) {
            return Err("a term's numbers must be finite");
        }
        let range = match (target, at_least, at_most) {
            (None, low, high) => (low.unwrap_or(f64::NEG_INFINITY), high.unwrap_or(f64::INFINITY)),
            (Some(target), None, None) => (target, target),
            _ => return Err("`target` cannot stand beside `at_least` or `at_most`"),
        };
        let within = Aim::Within(range.0, range.1);
        let (measure, aim) = match (minimize, maximize, measure) {
            (Some(measure), None, None) if within == Aim::ANY => (measure, Aim::Minimize),
            (None, Some(measure), None) if within == Aim::ANY => (measure, Aim::Maximize),
            (None, None, Some(measure)) if range.0 <= range.1 => (measure, within),
            (None, None, Some(_)) => return Err("`at_least` is above `at_most`"),
            _ => return Err("a term has `minimize`, `maximize`, or `measure` with a target or limits"),
        };
        match weight.unwrap_or(1.0) {
            ..0.0 => Err("`weight` must be at least 0"),
            weight => Ok(Self { measure, aim, weight, burn_in }),
        }
    }
}
