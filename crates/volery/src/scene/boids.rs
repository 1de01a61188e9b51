//! The parameters of the `boids` model.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{MAX_NEAREST, MAX_SCALE, MAX_WEIGHT};

/// The parameters of Reynolds' flocking model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(transform = add_perception)]
pub struct Boids {
    /// Steering away from those who are too close.
    pub separation: Separation,
    /// Steering toward the neighbours' mean heading.
    pub alignment: Alignment,
    /// Steering toward the neighbours' centre.
    pub cohesion: Cohesion,
    /// The lowest speed.
    #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "length/time"))]
    pub min_speed: f64,
    /// The top speed, which every rule steers toward.
    #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "length/time"))]
    pub max_speed: f64,
    /// The most that the three rules can accelerate a boid, each and together.
    #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "length/time²"))]
    pub max_force: f64,
    /// The whole angle, centred on its heading, within which a boid sees neighbours.
    #[schemars(range(min = 0, max = 360), extend("x-unit" = "degrees"))]
    pub field_of_view: f64,
    /// The size of a push in a random direction, drawn anew each step.
    #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "length/time²"))]
    pub noise: f64,
    /// Above 0, alignment and cohesion heed so many nearest others, at any distance, in place of those within their radii.
    #[schemars(range(max = MAX_NEAREST), extend("x-unit" = "neighbors"))]
    pub nearest: u32,
}

impl Default for Boids {
    fn default() -> Self {
        Self {
            separation: Separation::default(),
            alignment: Alignment::default(),
            cohesion: Cohesion::default(),
            min_speed: 2.0,
            max_speed: 4.0,
            max_force: 0.1,
            field_of_view: 360.0,
            noise: 0.0,
            nearest: 0,
        }
    }
}

impl Boids {
    /// The share of the shorthand `perception` that each rule takes as its radius.
    pub(crate) const PERCEPTION: [(&str, f64); 3] =
        [("separation", 0.5), ("alignment", 1.0), ("cohesion", 1.0)];
}

/// Declares `perception`, which scenes and settings accept but which is stored as the three radii.
fn add_perception(schema: &mut schemars::Schema) {
    if let Some(keys) = schema.get_mut("properties") {
        keys["perception"] = serde_json::json!({
            "description": "How far a boid sees. Alignment and cohesion reach this far, and separation half as far.",
            "type": "number", "minimum": 0, "maximum": MAX_SCALE, "x-unit": "length",
        });
    }
}

macro_rules! rule {
    ($(#[$doc:meta])* $name:ident { radius: $radius:literal, weight: $weight:literal }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(default)]
        pub struct $name {
            /// How near another boid must be to count.
            #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "length"))]
            pub radius: f64,
            /// The rule's strength beside the other two.
            #[schemars(range(min = 0, max = MAX_WEIGHT))]
            pub weight: f64,
        }

        impl Default for $name {
            fn default() -> Self {
                Self { radius: $radius, weight: $weight }
            }
        }
    };
}

rule! {
    /// Steering away from those who are too close.
    Separation { radius: 25.0, weight: 1.5 }
}
rule! {
    /// Steering toward the neighbours' mean heading.
    Alignment { radius: 50.0, weight: 1.0 }
}
rule! {
    /// Steering toward the neighbours' centre.
    Cohesion { radius: 50.0, weight: 1.0 }
}
