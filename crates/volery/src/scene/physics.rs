//! The parameters of the physicists' and biologists' models, and the defaults of a scene that has one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{MAX_NEAREST, MAX_SCALE, MAX_WEIGHT};

/// The parameters of Vicsek's model: particles at one speed that take their neighbours' mean heading, with noise.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Vicsek {
    /// Everybody's speed.
    #[schemars(range(min = 1e-9, max = MAX_SCALE), extend("x-unit" = "length/time"))]
    pub speed: f64,
    /// How near another must be to count as a neighbour.
    #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "length"))]
    pub radius: f64,
    /// The width of the random turn in radians, or for vectorial noise its length for each neighbour.
    #[schemars(range(min = 0, max = 100))]
    pub noise: f64,
    /// Where the noise comes in.
    pub noise_kind: NoiseKind,
    /// Which velocity makes a step's move.
    pub update: Update,
    /// Above 0, so many nearest others are the neighbours, in place of those within `radius`.
    #[schemars(range(max = MAX_NEAREST), extend("x-unit" = "neighbors"))]
    pub nearest: u32,
}

impl Default for Vicsek {
    fn default() -> Self {
        let (noise_kind, update) = (NoiseKind::Angular, Update::Forward);
        Self { speed: 0.03, radius: 1.0, noise: 1.0, noise_kind, update, nearest: 0 }
    }
}

/// Where a particle's noise comes in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum NoiseKind {
    /// It sees the mean heading exactly, and misses it by a random angle.
    Angular,
    /// It misjudges the sum of the headings by a random vector.
    Vectorial,
}

/// Which velocity makes a step's move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Update {
    /// The new one.
    Forward,
    /// The old one, as in the paper of 1995.
    Backward,
}

/// The parameters of Couzin's model: animals that avoid, follow or approach others by the zone that those are in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Couzin {
    /// Everybody's speed.
    #[schemars(range(min = 1e-9, max = MAX_SCALE), extend("x-unit" = "length/time"))]
    pub speed: f64,
    /// The radius within which it turns away from others, whatever else it sees.
    #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "length"))]
    pub repulsion: f64,
    /// The width of the next zone, in which it takes others' heading.
    #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "length"))]
    pub orientation: f64,
    /// The width of the outer zone, in which it turns toward others.
    #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "length"))]
    pub attraction: f64,
    /// The whole angle, centred on its heading, within which it sees into the two outer zones.
    #[schemars(range(min = 0, max = 360), extend("x-unit" = "degrees"))]
    pub field_of_view: f64,
    /// How fast it turns at most.
    #[schemars(range(min = 0, max = MAX_WEIGHT), extend("x-unit" = "degrees/time"))]
    pub max_turn: f64,
    /// The standard deviation, to each side, of its error in the direction that it wants.
    #[schemars(range(min = 0, max = 100), extend("x-unit" = "radians"))]
    pub noise: f64,
}

impl Default for Couzin {
    fn default() -> Self {
        Self {
            speed: 3.0,
            repulsion: 1.0,
            orientation: 2.0,
            attraction: 14.0,
            field_of_view: 270.0,
            max_turn: 40.0,
            noise: 0.05,
        }
    }
}

/// The parameters of the inertial spin model: birds whose turning has momentum, so that a turn travels as a wave.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Spin {
    /// Everybody's speed.
    #[schemars(range(min = 1e-9, max = MAX_SCALE), extend("x-unit" = "length/time"))]
    pub speed: f64,
    /// J: how strongly each neighbour's heading draws its own.
    #[schemars(range(min = 0, max = MAX_WEIGHT))]
    pub coupling: f64,
    /// χ: how it resists a change in its rate of turn.
    #[schemars(range(min = 1e-6, max = MAX_WEIGHT))]
    pub inertia: f64,
    /// η: how fast a turn dies down. When it is high, turns only diffuse, as in `vicsek`.
    #[schemars(range(min = 0, max = MAX_WEIGHT))]
    pub friction: f64,
    /// T: the strength of the noise.
    #[schemars(range(min = 0, max = MAX_WEIGHT))]
    pub temperature: f64,
    /// So many nearest others are the neighbours; at 0, those within `radius` are.
    #[schemars(range(max = MAX_NEAREST), extend("x-unit" = "neighbors"))]
    pub nearest: u32,
    /// How near another must be to count as a neighbour, if `nearest` is 0.
    #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "length"))]
    pub radius: f64,
}

impl Default for Spin {
    fn default() -> Self {
        Self {
            speed: 0.1,
            coupling: 0.8,
            inertia: 1.25,
            friction: 0.3,
            temperature: 8e-5,
            nearest: 6,
            radius: 1.5,
        }
    }
}
