//! The parameters that are searched for, and the files that they are written to.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value, json};
use volery::Scene;
use volery_io::Result;

use super::Study;
use crate::keys::{Found, Key, has_type};

/// Where to search for a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(from = "Written")]
pub struct Bounds {
    /// The lowest value.
    pub min: f64,
    /// The highest value.
    pub max: f64,
    /// Where the search starts; by default at the scenes' present value.
    pub start: Option<f64>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "write `[min, max]`, or a table of `min`, `max` and `start`"
)]
enum Written {
    Pair([f64; 2]),
    Table { min: f64, max: f64, start: Option<f64> },
}

impl From<Written> for Bounds {
    fn from(written: Written) -> Self {
        match written {
            Written::Pair([min, max]) => Self { min, max, start: None },
            Written::Table { min, max, start } => Self { min, max, start },
        }
    }
}

/// A varied parameter, as the search sees it: a coordinate that is 0 at its lowest and 1 at its highest.
#[derive(Debug)]
pub(super) struct Parameter<'a> {
    pub name: &'a str,
    pub bounds: Bounds,
    /// The value that the study gives as the start, or else the first that a scene has.
    pub before: Option<f64>,
    is_whole: bool,
}

impl<'a> Parameter<'a> {
    /// Checks the bounds against the schema of a group that has the parameter.
    pub fn new(study: &Study, name: &'a str, bounds: Bounds, found: &Found) -> Result<Self> {
        let require = |is_well, message: &str| study.require(is_well, &format!("vary.{name}"), message);
        let (Bounds { min, max, start }, schema) = (bounds, found.schema);
        let is_whole = has_type(schema, "integer");
        require(is_whole || has_type(schema, "number"), "is not a number, so it can only be fixed")?;
        require(min < max && (max - min).is_finite(), "needs finite bounds, the lower one first")?;
        let [least, most] = ["minimum", "maximum"].map(|end| schema[end].as_f64());
        least.map_or(Ok(()), |least| require(min >= least, &format!("cannot be below {least}")))?;
        most.map_or(Ok(()), |most| require(max <= most, &format!("cannot be above {most}")))?;
        let fits = |number: &f64| !is_whole || number.fract() == 0.0;
        require([min, max].iter().chain(&start).all(fits), "takes whole numbers")?;
        require(start.is_none_or(|start| (min..=max).contains(&start)), "starts outside its bounds")?;
        Ok(Self { name, bounds, before: start.or(found.value.as_f64()), is_whole })
    }

    /// The coordinate that the search starts from.
    pub fn origin(&self) -> f64 {
        let Bounds { min, max, .. } = self.bounds;
        let warp = |value: f64| if min > 0.0 { libm::log(value) } else { value };
        self.before.map_or(0.5, |value| (warp(value.clamp(min, max)) - warp(min)) / (warp(max) - warp(min)))
    }

    /// The value at a coordinate. Beyond 0 and 1 it is mirrored, and with bounds above 0 it is logarithmic.
    pub fn value(&self, coordinate: f64) -> f64 {
        /// So coarse that the last bits of the search, which differ between processors, do not reach a run.
        const GRAIN: f64 = (1 << 20) as f64;

        let Bounds { min, max, .. } = self.bounds;
        let share = 1.0 - (1.0 - ((coordinate * GRAIN).round() / GRAIN).rem_euclid(2.0)).abs();
        self.allowed(if min > 0.0 { min * libm::pow(max / min, share) } else { min + (max - min) * share })
    }

    /// The value at a coordinate to three significant digits, or the bound that this would pass.
    pub fn rounded(&self, coordinate: f64) -> f64 {
        let value = self.value(coordinate);
        self.allowed(format!("{value:.2e}").parse().unwrap_or(value))
    }

    /// A value as a scene takes it.
    pub fn json(&self, value: f64) -> Value {
        if self.is_whole { (value as u64).into() } else { value.into() }
    }

    fn allowed(&self, value: f64) -> f64 {
        if self.is_whole { value.round() } else { value }.clamp(self.bounds.min, self.bounds.max)
    }
}

/// The first group of `scenes` that has the parameter, which the study names in the table `section`.
pub(super) fn find<'s>(study: &Study, section: &str, name: &str, scenes: &[&'s Scene]) -> Result<Found<'s>> {
    let key = Key::new(name);
    let found = scenes.iter().find_map(|scene| key.find(scene).next());
    found.ok_or_else(|| study.blame(&format!("{section}.{name}"), key.unknown(scenes.iter().copied())))
}

/// The groups that need a file each, or `None` for the one file that suits every group.
pub(super) fn owners(study: &Study) -> Vec<Option<&str>> {
    let mut owners: Vec<_> =
        study.fixed.keys().chain(study.vary.keys()).map(|name| Key::new(name).group).collect();
    owners.sort_unstable();
    owners.dedup();
    owners
}

/// The parameter file for `owner`: the `values` of bare names, and those of its own.
pub(super) fn file(owner: Option<&str>, values: &IndexMap<&str, Value>, scenes: &[&Scene]) -> String {
    let mut models = Vec::new();
    let mut keys: IndexMap<String, Value> = IndexMap::new();
    for (name, value) in values {
        let Key { group, path } = Key::new(name);
        if group.is_some() && group != owner {
            continue;
        }
        for found in scenes.iter().flat_map(|scene| Key { group: owner, path }.find(scene)) {
            models.push(found.model);
            for (path, value) in found.companions {
                keys.entry(path).or_insert(value);
            }
            keys.insert(path.into(), value.clone());
        }
    }
    models.dedup();
    let mut tree = if let [model] = &models[..] { json!({ "model": model }) } else { json!({}) };
    for (path, value) in keys {
        *path.split('.').fold(&mut tree, |node, key| &mut node[key]) = value;
    }
    toml::to_string(&tree).expect("values that a scene has taken have a TOML form")
}
