//! Scenes: plain data that describes a world, with defaults, validation and the built-in ones.
//!
//! A parameter's meaning, unit, default and range stand on its field. [`Scene::schema`] gathers them,
//! and validation, [`Scene::set`] and the reference page all work from that schema.

mod area;
mod boids;
mod brakeza;
mod builtin;
mod conform;
mod crowd;
mod edit;
mod group;
mod manner;
mod model;
mod object;
mod obstacle;
mod parameters;
mod physics;
mod steering;
mod suit;
mod swarm;
mod text;
mod tree;
pub(crate) mod validate;
mod view;
mod walker;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use area::spot;
pub use area::{Area, Ring};
pub use boids::{Alignment, Boids, Cohesion, Separation};
pub use brakeza::Exported;
pub use builtin::{BUILTINS, Builtin};
pub use edit::{Edit, NewAgent, NewGoal, Startle};
pub use group::{Agents, Group, Rows};
pub use manner::{Manner, Side};
pub use model::Model;
pub use object::{Mesh, Object, Pending};
pub use obstacle::Obstacle;
pub use parameters::{PARAMETER_SETS, ReadFile};
pub use physics::{Couzin, NoiseKind, Spin, Update, Vicsek};
pub use steering::{Arrive, Avoid, Chase, Evade, Flee, Follow, Home, Path, Pursue, Seek, Wander, Wind};
pub use swarm::{Predator, Swarm, Volume};
pub use text::TextError;
pub use tree::Setting;
pub use view::{Color, ColorBy, Figure, View};
pub use walker::{Formation, Gauges, OnArrival, Source, Walker};

/// The scene format that this version reads and writes.
pub const FORMAT: u32 = 1;
/// The version of the engine's arithmetic. It rises whenever a scene's hash changes.
pub const RESULTS: u32 = 1;
/// The most agents in a world, for each process that holds a [slab](crate::slab) of it.
pub const MAX_AGENTS: u32 = 200_000_000;
/// The most agents in a world, however many processes share it.
pub const MAX_SHARED_AGENTS: u32 = 4_000_000_000;
/// The most groups in a world.
pub const MAX_GROUPS: usize = 1_000;
/// The most obstacles in a world, and the most corners of a polygon.
pub const MAX_OBSTACLES: usize = 100_000;
/// The most objects in a scene.
pub const MAX_OBJECTS: usize = 100_000;
/// The most `nearest` neighbours.
pub const MAX_NEAREST: u32 = 64;
/// The most edits in a scene.
pub const MAX_EDITS: usize = 20_000;
/// The largest length, speed or force. Its square, and sums of such squares, still fit an `f32`.
pub const MAX_SCALE: f64 = 1e12;
/// The largest weight.
pub const MAX_WEIGHT: f64 = 1e6;

/// A world and everything in it at the start of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Scene {
    /// The version of the scene format.
    #[schemars(range(min = 1))]
    pub format: u32,
    /// The version of the arithmetic that a saved run was made with. Others replay it only roughly.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub results: Option<u32>,
    /// What the scene shows, in one line.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// Picks the start and all noise. The same seed gives the same run.
    pub seed: u64,
    /// Simulated time per step. Left out, it is 0.05 s for walkers, 1/60 s with a swarm, and 0.1 for `couzin` and `spin`.
    #[schemars(range(min = 1e-9, max = 1e6), extend("x-unit" = "time"))]
    pub dt: f64,
    /// How many steps a run takes. A crowd in which all leave stops when they have, and is given an hour if this is left out.
    pub steps: u64,
    /// The space that agents move in.
    pub world: Space,
    /// The groups of agents, by name. Ids are given out in this order.
    pub groups: IndexMap<String, Group>,
    /// Solid shapes that agents go round.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = MAX_OBSTACLES))]
    pub obstacles: Vec<Obstacle>,
    /// Named things: the members of groups, and scenery.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = MAX_OBJECTS))]
    pub objects: Vec<Object>,
    /// The places where walkers are counted.
    #[serde(skip_serializing_if = "Gauges::is_empty")]
    pub measure: Gauges,
    /// How the scene is drawn. It never changes a run.
    pub view: View,
    /// Changes during the run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = MAX_EDITS))]
    pub edits: Vec<Edit>,
    /// The fields of the Brakeza3D file that it came from which Volery does not use, as JSON.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub brakeza3d: Option<String>,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            format: FORMAT,
            results: None,
            description: String::new(),
            seed: 1,
            dt: 1.0,
            steps: 2000,
            world: Space::default(),
            groups: IndexMap::new(),
            obstacles: Vec::new(),
            objects: Vec::new(),
            measure: Gauges::default(),
            view: View::default(),
            edits: Vec::new(),
            brakeza3d: None,
        }
    }
}

impl Scene {
    /// 2 or 3: how many numbers the world's size has.
    pub fn dimensions(&self) -> usize {
        self.world.size.len()
    }

    /// Whether its groups are walkers. A scene has either walkers or flocks.
    pub fn is_crowd(&self) -> bool {
        self.groups.values().any(|group| group.model.walker().is_some())
    }

    /// The steps in a second of playback: real time for walkers, and 60 for flocks.
    pub fn steps_per_second(&self) -> f64 {
        if self.is_crowd() { 1.0 / self.dt } else { 60.0 }
    }

    /// What to tell the user if the scene records a run that this version cannot repeat bit for bit.
    pub fn caveat(&self) -> Option<String> {
        self.results.filter(|&results| results != RESULTS).map(|results| {
            format!(
                "this run was saved with results version {results}, not {RESULTS}, so its replay will drift"
            )
        })
    }

    /// How many agents there are at the start.
    pub fn population(&self) -> usize {
        let sizes =
            self.groups.values().zip(self.cast()).map(|(group, cast)| group.population_with(cast.len()));
        sizes.fold(0, usize::saturating_add)
    }

    /// The group that a dotted path leads into, and the path within it. A group's name can have dots too.
    pub fn split_path<'a>(&self, path: &'a str) -> Option<(&'a str, &'a str)> {
        tree::split_at_group(path, self.groups.keys())
    }
}

/// A box and what happens at its faces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Space {
    /// The extent along each axis: two numbers for 2D, three for 3D.
    #[schemars(length(min = 2, max = 3), inner(range(min = 1e-9, max = MAX_SCALE)))]
    #[schemars(extend("x-unit" = "length"))]
    pub size: Vec<f64>,
    /// The low corner; zero if left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 2, max = 3), inner(range(min = -MAX_SCALE, max = MAX_SCALE)))]
    #[schemars(extend("x-unit" = "length"))]
    pub origin: Option<Vec<f64>>,
    /// What happens to an agent at the edge. Left out, it is `open` but for `boids` and `vicsek`.
    pub edges: Edges,
    /// The floor plan, for walkers: a polygon in well-known text, whose outline and holes are walls.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub walkable: Option<Area>,
}

impl Default for Space {
    fn default() -> Self {
        Self { size: vec![1280.0, 720.0], origin: None, edges: Edges::Wrap, walkable: None }
    }
}

impl Space {
    /// The low corner, with z = 0 in 2D.
    pub fn corner(&self) -> [f64; 3] {
        padded(self.origin.as_deref().unwrap_or_default())
    }

    /// The size, with z = 0 in 2D.
    pub fn extent(&self) -> [f64; 3] {
        padded(&self.size)
    }

    /// The middle, with z = 0 in 2D.
    pub fn middle(&self) -> [f64; 3] {
        std::array::from_fn(|axis| self.corner()[axis] + self.extent()[axis] / 2.0)
    }
}

/// What happens to an agent at the edge of the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Edges {
    /// It comes back on the opposite side, and sees across the seam.
    #[default]
    Wrap,
    /// It bounces off, like a ball.
    Bounce,
    /// It turns away in good time, and bounces only if it cannot.
    Steer,
    /// It flies on. The size only frames the start and the view.
    Open,
}

/// Up to three coordinates as exactly three.
pub(crate) fn padded(coordinates: &[f64]) -> [f64; 3] {
    std::array::from_fn(|axis| coordinates.get(axis).copied().unwrap_or(0.0))
}
