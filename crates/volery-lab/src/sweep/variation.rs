//! One parameter of a sweep: its name, and its values as lists and ranges.

use std::collections::HashSet;
use std::str::FromStr;

use serde_json::Value;
use volery::scene::Setting;
use volery::{Error, Result, Scene};

use super::MAX_COMBINATIONS;
use crate::keys::{Key, has_type, paths_of};

const FORMS: &str =
    "write a list such as `noise=1,2,3`, or a range such as `noise=0..5:0.5` or `count=10..1000:x2`";
/// The one name that is no key. Its values size the world.
pub(super) const DENSITY: &str = "density";
/// How many steps a range is cut into if it gives none.
const PARTS: f64 = 10.0;

/// A parameter and the values to try.
///
/// It is read from `NAME=VALUES`, with commas between the values. Each is a value as in a [`Setting`] or a range:
/// `0..5:0.5` in steps, `10..1000:x2` by a factor, and `0..5` in ten equal steps.
#[derive(Clone, Debug, PartialEq)]
pub struct Variation {
    /// A key of any group such as `noise`, or a full path such as `groups.prey.count` or `world.edges`. `density` gives
    /// the world the size, in its own proportions, at which it has so many agents in a unit of area or volume.
    pub name: String,
    /// Each value, and whether a range chose it freely, so that it may be rounded.
    values: Vec<(Value, bool)>,
}

/// A variation as it applies to one scene.
#[derive(Debug)]
pub(super) struct Resolved {
    pub name: String,
    pub paths: Vec<String>,
    pub values: Vec<Value>,
}

impl Variation {
    /// Gives `name` each of `values`.
    pub fn new(name: impl Into<String>, values: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        Self { name: name.into(), values: values.into_iter().map(|value| (value.into(), false)).collect() }
    }

    /// Finds the keys that the name stands for. A value that comes twice counts once.
    pub(super) fn resolve(&self, scene: &Scene) -> Result<Resolved> {
        let (name, key) = (self.name.as_str(), Key::new(&self.name));
        if name == "seed" {
            return Err(
                Error::new(name, "cannot be varied").with_help("each replicate has a seed of its own")
            );
        }
        if name == DENSITY
            && !self.values.iter().all(|(value, _)| value.as_f64().is_some_and(|density| density > 0.0))
        {
            return Err(Error::new(name, "must be above 0")
                .with_help("it counts the agents in a unit of area or volume"));
        }
        let paths = if name == DENSITY { Vec::new() } else { paths_of(name, scene)? };
        let is_whole = name == "steps" || key.find(scene).any(|found| has_type(found.schema, "integer"));
        let values = self.values.iter().map(|(value, is_free)| match value.as_f64() {
            Some(number) if value.is_f64() => {
                tidy(if is_whole && *is_free { number.round() } else { number })
            }
            _ => value.clone(),
        });
        let mut seen = HashSet::new();
        let values: Vec<Value> = values.filter(|value| seen.insert(value.to_string())).collect();
        if values.is_empty() {
            return Err(Error::new(name, "has no values").with_help(FORMS));
        }
        Ok(Resolved { name: name.into(), paths, values })
    }
}

impl FromStr for Variation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = text.split_once('=').filter(|(name, _)| !name.trim().is_empty());
        let (name, list) =
            parts.ok_or_else(|| Error::new("", "it needs a name and values").with_help(FORMS))?;
        let Setting { path: name, value } = format!("{name}=[{list}]").parse()?;
        if let Some(Value::Array(values)) = value {
            return Ok(Self::new(name, values));
        }
        let mut values = Vec::new();
        for item in list.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            let fault = |why: String| Error::new("", format!("`{item}` {why}"));
            // Two dots also lead out of a folder.
            if item.contains("..") && !item.contains(['/', '\\']) {
                values.extend(range(item).map_err(fault)?);
            } else {
                values.extend(format!("_={item}").parse::<Setting>()?.value.map(|value| (value, false)));
            }
            if values.len() > MAX_COMBINATIONS {
                return Err(fault(format!("makes more than {MAX_COMBINATIONS} values")));
            }
        }
        Ok(Self { name, values })
    }
}

/// The values of a range, up to one more than a sweep can have.
fn range(text: &str) -> Result<Vec<(Value, bool)>, String> {
    let (ends, stride) =
        text.split_once(':').map_or((text, None), |(ends, stride)| (ends, Some(stride.trim())));
    let number = |text: &str| {
        let number = text.trim().parse().ok().filter(|number: &f64| number.abs() < 1e300);
        number.ok_or_else(|| format!("is not a range of finite numbers; {FORMS}"))
    };
    let (from, to) = ends.split_once("..").unwrap_or_default();
    let (from, to) = (number(from)?, number(to)?);
    let factor = stride.and_then(|stride| stride.strip_prefix('x')).map(number).transpose()?;
    let (step, steps) = if let Some(factor) = factor {
        if from <= 0.0 || to <= 0.0 || factor <= 1.0 {
            return Err("needs ends above 0 and a factor above 1".into());
        }
        (if to < from { -1.0 } else { 1.0 }, libm::log(to / from).abs() / libm::log(factor))
    } else if let Some(step) = stride.map(number).transpose()? {
        if step == 0.0 {
            return Err("needs a step other than 0".into());
        }
        (step.copysign(to - from), ((to - from) / step).abs())
    } else {
        ((to - from) / PARTS, PARTS)
    };
    let value = |at: usize| {
        // To a billionth of a step, so that 0.1 + 0.2 is 0.3, and to twelve digits.
        let places = (9.0 - libm::floor(libm::log10(step.abs()))).clamp(0.0, 300.0) as usize;
        let text = match factor {
            Some(factor) => format!("{:.11e}", from * libm::pow(factor, step * at as f64)),
            None => format!("{:.places$}", from + step * at as f64),
        };
        (text.parse::<f64>().ok().into(), factor.is_some() || stride.is_none())
    };
    Ok((0..=((steps + 1e-9) as usize).min(MAX_COMBINATIONS)).map(value).collect())
}

/// A number that is whole as an integer, which every key of numbers takes.
fn tidy(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 1e15 { (number as i64).into() } else { number.into() }
}

/// A value as tables and legends show it.
pub(super) fn shown(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
