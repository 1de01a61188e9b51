//! The keys of the `walker` model: who the walkers are, and where they start and go. All are in metres and seconds.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Area, MAX_AGENTS, MAX_SCALE, Manner};

/// People on foot: discs that face a way, move only forward and never overlap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Walker {
    /// How they see and move.
    #[serde(flatten)]
    pub manner: Manner,
    /// A body's radius, where a row gives none.
    #[schemars(range(min = Walker::RADII[0], max = Walker::RADII[1]), extend("x-unit" = "m"))]
    pub radius: f64,
    /// Radii vary uniformly by this much either way.
    #[schemars(range(min = 0, max = Walker::RADII[1]), extend("x-unit" = "m"))]
    pub radius_spread: f64,
    /// The preferred and top speed, where a row gives none. At 0 a walker stands.
    #[schemars(range(min = 0, max = Walker::MAX_SPEED), extend("x-unit" = "m/s"))]
    pub speed: f64,
    /// Speeds vary uniformly by this much either way, but by no more than `speed`.
    #[schemars(range(min = 0, max = Walker::MAX_SPEED), extend("x-unit" = "m/s"))]
    pub speed_spread: f64,
    /// Where `count` and `source` place walkers: two corners of a box, a polygon's corners, or WKT. By default
    /// anywhere.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub area: Option<Area>,
    /// How `count` walkers stand at the start.
    pub formation: Formation,
    /// Lets walkers in during the run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    /// The point that all make for, where a row gives none. With no destination at all, each picks a random one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("x-unit" = "m"))]
    pub goal: Option<[f64; 2]>,
    /// In place of `goal`: the way from each walker's start to a goal of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("x-unit" = "m"))]
    pub goal_offset: Option<[f64; 2]>,
    /// In place of `goal`: areas, of which each walker makes for the nearest on foot.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 1000))]
    pub exits: Vec<Area>,
    /// In place of `goal`: a way to walk for ever, as along a corridor that wraps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub direction: Option<[f64; 2]>,
    /// In place of `goal`: the group of their mothers. Each follows one, and she waits for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mothers: Option<String>,
    /// A walker has arrived when its centre is this near its goal.
    #[schemars(range(min = 0.01, max = MAX_SCALE), extend("x-unit" = "m"))]
    pub goal_radius: f64,
    /// Points to pass first, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 1000), extend("x-unit" = "m"))]
    pub waypoints: Vec<[f64; 2]>,
    /// A walker has passed a waypoint when it is this near.
    #[schemars(range(min = 0.01, max = MAX_SCALE), extend("x-unit" = "m"))]
    pub waypoint_radius: f64,
    /// What a walker does once it has arrived.
    pub on_arrival: OnArrival,
}

impl Walker {
    /// The smallest and the largest radius of a body.
    pub const RADII: [f64; 2] = [0.01, 10.0];
    /// The highest speed.
    pub const MAX_SPEED: f64 = 50.0;
    /// The time step of a scene of walkers that gives none.
    pub const DT: f64 = 0.05;
    /// The longest time step at which walkers can still steer.
    pub const MAX_DT: f64 = 0.5;
    /// The columns of a table of walkers. A row may end after `y`, `goal_y` or `radius`, and from Rust it may
    /// hold NaN after `y`: the group's values then fill the gaps.
    pub const COLUMNS: [&str; 6] = ["x", "y", "goal_x", "goal_y", "radius", "speed"];
}

impl Default for Walker {
    fn default() -> Self {
        Self {
            manner: Manner::default(),
            radius: 0.25,
            radius_spread: 0.0,
            speed: 1.3,
            speed_spread: 0.0,
            area: None,
            formation: Formation::Random,
            source: None,
            goal: None,
            goal_offset: None,
            exits: Vec::new(),
            direction: None,
            mothers: None,
            goal_radius: 0.5,
            waypoints: Vec::new(),
            waypoint_radius: 1.0,
            on_arrival: OnArrival::Leave,
        }
    }
}

/// How walkers stand at the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Formation {
    /// Anywhere that is free. This fills about half of an area at most.
    Random,
    /// In ranks and files, as far apart as the area allows.
    Grid,
}

/// What a walker does once it has arrived.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OnArrival {
    /// It is gone from the next step on.
    Leave,
    /// It gets as near as it can, and stands there.
    Stay,
}

/// A steady stream of walkers into their group's `area`. One that finds no free spot waits for one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Source {
    /// How fast they come.
    #[schemars(range(min = 0, max = 1e6), extend("x-unit" = "1/s"))]
    pub rate: f64,
    /// When the first comes.
    #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "s"))]
    pub start: f64,
    /// How many come in all; by default there is no end to them.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(max = MAX_AGENTS), extend("x-unit" = "agents"))]
    pub total: Option<u32>,
}

impl Default for Source {
    fn default() -> Self {
        Self { rate: 1.0, start: 0.0, total: None }
    }
}

/// The places where walkers are counted. They never change a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Gauges {
    /// Lines to measure the flow through, by name, each as its two ends.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub lines: IndexMap<String, [[f64; 2]; 2]>,
    /// Areas to measure density and speed in, by name.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub areas: IndexMap<String, Area>,
}

impl Gauges {
    /// The most lines, and the most areas.
    pub const MAX: usize = 100;

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.areas.is_empty()
    }
}
