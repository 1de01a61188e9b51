//! Groups: who starts where, which model moves them, and the steering that all models share.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Boids, Color, MAX_AGENTS, MAX_SCALE, MAX_WEIGHT, Walker};
use crate::{Error, Result};

/// Agents that share a model and its parameters.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("default" = { "model": "boids" }), transform = super::parameters::declare)]
pub struct Group {
    /// The rule that moves the group, with its parameters.
    #[serde(flatten)]
    pub model: Model,
    /// How many agents there are. They start at random, clear of obstacles: boids at top speed, walkers at rest.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(max = MAX_AGENTS), extend("default" = Group::DEFAULT_COUNT, "x-unit" = "agents"))]
    pub count: Option<u32>,
    /// In place of `count`: a CSV file, or its rows as lists. The columns are `x,y[,z],vx,vy[,vz]`, or for
    /// walkers `x,y[,goal_x,goal_y[,radius[,speed]]]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agents: Option<Agents>,
    /// Other groups whose agents count as neighbours too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flock_with: Vec<String>,
    /// Flight from a group of predators.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flee: Option<Flee>,
    /// Pursuit of the nearest agent of another group, at any distance.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chase: Option<Chase>,
    /// A pull toward a place, such as a roost.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub home: Option<Home>,
    /// Steering round obstacles, and away from edges that steer.
    pub avoid: Avoid,
    /// A fixed colour for the group, as in CSS.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<Color>,
    /// How long an agent is drawn; by default it suits the group's spacing.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "length"))]
    pub length: Option<f64>,
}

impl Group {
    const DEFAULT_COUNT: u32 = 150;

    /// `count` agents of `model`, placed at random.
    pub fn new(model: impl Into<Model>, count: u32) -> Self {
        Self { model: model.into(), count: Some(count), ..Self::default() }
    }

    /// Agents of `model` that start as `rows` say.
    pub fn placed(model: impl Into<Model>, rows: Rows) -> Self {
        Self { model: model.into(), agents: Some(Agents::Rows(rows)), ..Self::default() }
    }

    /// How many agents the group has; 0 while they are still in a file.
    pub fn population(&self) -> usize {
        match &self.agents {
            Some(Agents::Rows(rows)) => rows.iter().len(),
            Some(Agents::File(_)) => 0,
            None => {
                let has_source = self.model.walker().is_some_and(|walker| walker.source.is_some());
                self.count.unwrap_or(if has_source { 0 } else { Self::DEFAULT_COUNT }) as usize
            }
        }
    }
}

/// The rule that moves a group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "model", rename_all = "snake_case")]
pub enum Model {
    /// Reynolds' three rules: separation, alignment and cohesion.
    Boids(Boids),
    /// People on foot, in metres and seconds.
    Walker(Box<Walker>),
}

impl Default for Model {
    fn default() -> Self {
        Boids::default().into()
    }
}

impl From<Boids> for Model {
    fn from(boids: Boids) -> Self {
        Self::Boids(boids)
    }
}

impl From<Walker> for Model {
    fn from(walker: Walker) -> Self {
        Self::Walker(walker.into())
    }
}

impl Model {
    /// Its parameters, if it is `boids`.
    pub fn boids(&self) -> Option<&Boids> {
        if let Self::Boids(boids) = self { Some(boids) } else { None }
    }

    /// Its parameters, if it is `walker`.
    pub fn walker(&self) -> Option<&Walker> {
        if let Self::Walker(walker) = self { Some(walker) } else { None }
    }

    /// The lowest and the highest speed of an agent.
    pub fn speeds(&self) -> [f64; 2] {
        match self {
            Self::Boids(boids) => [boids.min_speed, boids.max_speed],
            Self::Walker(walker) => [0.0, walker.speed + walker.speed_spread],
        }
    }

    /// The distance within which another agent is a neighbour.
    pub fn reach(&self) -> f64 {
        match self {
            Self::Boids(boids) => {
                boids.separation.radius.max(boids.alignment.radius).max(boids.cohesion.radius)
            }
            Self::Walker(walker) => walker.manner.sight,
        }
    }

    /// The distance that agents try to keep from each other; 0 if they do not.
    pub fn spacing(&self) -> f64 {
        match self {
            Self::Boids(boids) => boids.separation.radius,
            Self::Walker(walker) => 2.0 * walker.radius,
        }
    }
}

/// Where a group's agents start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Agents {
    /// A table in a file, relative to the scene's. The engine opens no files: `volery-io` turns this into rows.
    File(String),
    /// The rows themselves.
    Rows(#[schemars(with = "Vec<Vec<f64>>")] Rows),
}

impl Agents {
    /// The error for agents that are still in their file.
    pub(crate) fn unread() -> Error {
        Error::new("agents", "names a file, which cannot be opened from here")
            .with_help("load the scene with `volery-io`, or write the rows in the scene itself")
    }
}

/// A table with one row for each agent: its position and velocity, or [`Walker::COLUMNS`]. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Rows {
    width: usize,
    values: Arc<Vec<f64>>,
}

impl Rows {
    /// Rows of `width` numbers each, one after the other in `values`.
    ///
    /// # Errors
    /// If the values do not fill whole rows.
    pub fn new(width: usize, values: Vec<f64>) -> Result<Self> {
        if !values.len().is_multiple_of(width) {
            return Err(Error::new("", format!("{} numbers do not make rows of {width}", values.len())));
        }
        Ok(Self { width: width.max(1), values: Arc::new(values) })
    }

    /// The rows, in order.
    pub fn iter(&self) -> std::slice::ChunksExact<'_, f64> {
        self.values.chunks_exact(self.width)
    }
}

/// Tables without rows are equal, since text does not record their width.
impl PartialEq for Rows {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other)
    }
}

impl<'a> IntoIterator for &'a Rows {
    type Item = &'a [f64];
    type IntoIter = std::slice::ChunksExact<'a, f64>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<const WIDTH: usize> FromIterator<[f64; WIDTH]> for Rows {
    fn from_iter<I: IntoIterator<Item = [f64; WIDTH]>>(rows: I) -> Self {
        Self { width: WIDTH.max(1), values: Arc::new(rows.into_iter().flatten().collect()) }
    }
}

impl Serialize for Rows {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self)
    }
}

impl<'de> Deserialize<'de> for Rows {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let rows = Vec::<Vec<f64>>::deserialize(deserializer)?;
        let width = rows.first().map_or(1, Vec::len);
        if rows.iter().any(|row| row.is_empty() || row.len() != width) {
            return Err(serde::de::Error::custom("rows differ in length"));
        }
        Self::new(width, rows.concat()).map_err(serde::de::Error::custom)
    }
}

/// Flight from predators. It is urgent: it is not held to the flocking force.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["from"]))]
pub struct Flee {
    /// The name of the predators' group.
    pub from: String,
    /// How near a predator must be to be noticed.
    #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "length"))]
    pub radius: f64,
    /// The strength of flight.
    #[schemars(range(min = 0, max = MAX_WEIGHT), extend("x-unit" = "max_force"))]
    pub weight: f64,
}

impl Default for Flee {
    fn default() -> Self {
        Self { from: String::new(), radius: 100.0, weight: 4.0 }
    }
}

/// Pursuit of the nearest prey. It is urgent, and nobody is eaten.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["target"]))]
pub struct Chase {
    /// The name of the prey's group.
    pub target: String,
    /// The strength of pursuit.
    #[schemars(range(min = 0, max = MAX_WEIGHT), extend("x-unit" = "max_force"))]
    pub weight: f64,
}

impl Default for Chase {
    fn default() -> Self {
        Self { target: String::new(), weight: 2.0 }
    }
}

/// A pull toward a place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Home {
    /// The place; the middle of the world if left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 2, max = 3), inner(range(min = -MAX_SCALE, max = MAX_SCALE)))]
    #[schemars(extend("x-unit" = "length"))]
    pub center: Option<Vec<f64>>,
    /// Agents nearer than this feel no pull; at twice this distance they feel all of it.
    #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "length"))]
    pub radius: f64,
    /// The strength of the pull.
    #[schemars(range(min = 0, max = MAX_WEIGHT), extend("x-unit" = "max_force"))]
    pub weight: f64,
}

impl Default for Home {
    fn default() -> Self {
        Self { center: None, radius: 0.0, weight: 1.0 }
    }
}

/// Steering round obstacles and walls. It is urgent. Even without it, nobody enters one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Avoid {
    /// How far ahead an agent looks; by default twice the radius of its tightest turn.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "length"))]
    pub distance: Option<f64>,
    /// The strength of the turn.
    #[schemars(range(min = 0, max = MAX_WEIGHT), extend("x-unit" = "max_force"))]
    pub weight: f64,
}

impl Default for Avoid {
    fn default() -> Self {
        Self { distance: None, weight: 4.0 }
    }
}
