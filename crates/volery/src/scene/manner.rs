//! The parameters of the walkers' rule. The defaults are the output of `volery tune`: see `docs/tuning.md`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How walkers see and move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Manner {
    /// The whole angle, centred on its heading, within which a walker sees others.
    #[schemars(range(min = 0, max = 360), extend("x-unit" = "degrees"))]
    pub field_of_view: f64,
    /// How far it sees when few are in the way.
    #[schemars(range(min = 0, max = 30), extend("x-unit" = "m"))]
    pub sight: f64,
    /// How fast it speeds up.
    #[schemars(range(min = 0.01, max = 100), extend("x-unit" = "m/s²"))]
    pub acceleration: f64,
    /// How fast it slows down, unless it would touch someone.
    #[schemars(range(min = 0.01, max = 100), extend("x-unit" = "m/s²"))]
    pub deceleration: f64,
    /// How fast it turns at most.
    #[schemars(range(min = 1, max = 3600), extend("x-unit" = "degrees/s"))]
    pub max_turn: f64,
    /// How fast a turn gathers pace.
    #[schemars(range(min = 1, max = 36000), extend("x-unit" = "degrees/s²"))]
    pub turn_acceleration: f64,
    /// How fast a turn dies down.
    #[schemars(range(min = 1, max = 36000), extend("x-unit" = "degrees/s²"))]
    pub turn_deceleration: f64,
    /// How much collisions ahead count against a course.
    #[schemars(range(min = 0, max = 100))]
    pub caution: f64,
    /// How much turning counts against a course.
    #[schemars(range(min = 0, max = 100))]
    pub inertia: f64,
    /// How strongly a blocked way pulls it to its side.
    #[schemars(range(min = 0, max = 100))]
    pub swerve: f64,
    /// How strongly it bends with those ahead who go its way.
    #[schemars(range(min = 0, max = 100))]
    pub conformity: f64,
    /// How strongly it leans away from those within arm's reach.
    #[schemars(range(min = 0, max = 100))]
    pub personal_space: f64,
    /// The time in which it closes the gap to whoever is straight ahead.
    #[schemars(range(min = 0.01, max = 10), extend("x-unit" = "s"))]
    pub headway: f64,
    /// How much it slows down when it is crowded just ahead.
    #[schemars(range(min = 0, max = 100))]
    pub reserve: f64,
    /// The side that it passes on when both are equally good.
    pub keep: Side,
}

impl Default for Manner {
    fn default() -> Self {
        Self {
            field_of_view: 90.0,
            sight: 11.0,
            acceleration: 2.5,
            deceleration: 5.0,
            max_turn: 175.0,
            turn_acceleration: 1400.0,
            turn_deceleration: 1400.0,
            caution: 2.19,
            inertia: 0.945,
            swerve: 0.635,
            conformity: 0.806,
            personal_space: 0.201,
            headway: 0.0307,
            reserve: 0.0,
            keep: Side::Left,
        }
    }
}

/// One of a walker's sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// Its left.
    Left,
    /// Its right.
    Right,
}
