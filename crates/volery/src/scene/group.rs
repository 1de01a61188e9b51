//! Groups: who starts where, which model moves them, and how they steer and look.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Arrive, Avoid, Chase, Color, Evade, Flee, Follow, Home, MAX_OBJECTS, MAX_SCALE, MAX_SHARED_AGENTS, Mesh,
    Model, Path, Pursue, Seek, Wander, Wind,
};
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
    #[schemars(range(max = MAX_SHARED_AGENTS), extend("default" = Group::DEFAULT_COUNT, "x-unit" = "agents"))]
    pub count: Option<u32>,
    /// In place of `count`: a CSV file, or its rows as lists. The columns are `x,y[,z],vx,vy[,vz]`, or for
    /// walkers `x,y[,goal_x,goal_y[,radius[,speed]]]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agents: Option<Agents>,
    /// The way that those who are placed at random all face at the start, at any length; random if left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 2, max = 3), inner(range(min = -MAX_SCALE, max = MAX_SCALE)))]
    pub heading: Option<Vec<f64>>,
    /// The names of the `objects` that are its first agents. There are then no others, unless `count` or `agents`
    /// asks for more. A name that no object has is pending.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(max = MAX_OBJECTS))]
    pub members: Option<Vec<String>>,
    /// Other groups whose agents count as neighbours too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flock_with: Vec<String>,
    /// Flight from a group of predators.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flee: Option<Flee>,
    /// Flight from where the predators of a group will be.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evade: Option<Evade>,
    /// Pursuit of the nearest agent of another group, at any distance.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chase: Option<Chase>,
    /// Pursuit of where the nearest agent of another group will be.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pursue: Option<Pursue>,
    /// Keeping behind the nearest agent of another group.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follow: Option<Follow>,
    /// A pull toward a place, such as a roost.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub home: Option<Home>,
    /// Making for a point at top speed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seek: Option<Seek>,
    /// Making for a point, to stop there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arrive: Option<Arrive>,
    /// Going along a line of points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<Path>,
    /// Smooth random turns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wander: Option<Wander>,
    /// A push in one direction, with gusts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wind: Option<Wind>,
    /// Steering round obstacles, and away from edges that steer.
    pub avoid: Avoid,
    /// The height of the grid's strips; by default 1.4 times its largest radius, and never under a twentieth of that.
    /// It changes the speed, and through rounding the run.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1e-9, max = MAX_SCALE), extend("x-unit" = "length"))]
    pub cell_size: Option<f64>,
    /// A fixed colour for the group, as in CSS.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<Color>,
    /// How long an agent is drawn; by default it suits the group's spacing.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "length"))]
    pub length: Option<f64>,
    /// The shape of its agents in 3D; by default a bird, an icosphere in a swarm, and a cube for its predators.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mesh: Option<Mesh>,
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

    /// How many agents the group has, counting pending members, and none for a table that is still in its file.
    pub fn population(&self) -> usize {
        self.population_with(self.members.as_ref().map_or(0, Vec::len))
    }

    /// How many agents it has if so many of its `members` exist.
    pub(crate) fn population_with(&self, members: usize) -> usize {
        members.max(match &self.agents {
            Some(Agents::Rows(rows)) => rows.iter().len(),
            Some(Agents::File(_)) => 0,
            None => self.count.unwrap_or(match &self.model {
                _ if self.members.is_some() => 0,
                Model::Walker(walker) if walker.source.is_some() => 0,
                Model::Predator(_) => 1,
                _ => Self::DEFAULT_COUNT,
            }) as usize,
        })
    }

    /// Describes it by its size, which needs no `count` while it has only its `members`.
    pub(crate) fn set_population(&mut self, population: usize, members: usize) {
        self.count = (self.members.is_none() || population > members).then_some(population as u32);
        self.agents = None;
    }

    /// Whether it hunts another group.
    pub fn is_predator(&self) -> bool {
        self.chase.is_some() || self.pursue.is_some() || matches!(self.model, Model::Predator(_))
    }

    /// The shape of those of its agents that are not objects.
    pub fn shape(&self) -> Mesh {
        self.mesh.unwrap_or(match self.model {
            Model::Swarm(_) => Mesh::Icosphere,
            Model::Predator(_) => Mesh::Cube,
            _ => Mesh::Bird,
        })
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

/// A table with one row for each agent: its position and velocity, or [`Walker::COLUMNS`](super::Walker::COLUMNS). It is cheap to clone.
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
        let rows = Vec::<Vec<Option<f64>>>::deserialize(deserializer)?;
        let width = rows.first().map_or(1, Vec::len);
        if rows.iter().any(|row| row.is_empty() || row.len() != width) {
            return Err(serde::de::Error::custom("rows differ in length"));
        }
        Self::new(width, rows.into_iter().flatten().map(|cell| cell.unwrap_or(f64::NAN)).collect())
            .map_err(serde::de::Error::custom)
    }
}
