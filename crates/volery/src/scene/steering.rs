//! The parameters of the steering that any flock can have on top of its model.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Group, MAX_SCALE, MAX_WEIGHT, Scene, validate};
use crate::{Error, Result};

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

/// Making for a point at top speed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["point"]))]
pub struct Seek {
    /// The point.
    #[schemars(length(min = 2, max = 3), inner(range(min = -MAX_SCALE, max = MAX_SCALE)))]
    #[schemars(extend("x-unit" = "length"))]
    pub point: Vec<f64>,
    /// The strength of the pull.
    #[schemars(range(min = 0, max = MAX_WEIGHT), extend("x-unit" = "max_force"))]
    pub weight: f64,
}

impl Default for Seek {
    fn default() -> Self {
        Self { point: Vec::new(), weight: 1.0 }
    }
}

/// Making for a point, and slowing down to stop there. Only agents without a minimum speed can stop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["point"]))]
pub struct Arrive {
    /// The point.
    #[schemars(length(min = 2, max = 3), inner(range(min = -MAX_SCALE, max = MAX_SCALE)))]
    #[schemars(extend("x-unit" = "length"))]
    pub point: Vec<f64>,
    /// How far out it starts to slow; by default twice the distance that it needs to stop.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "length"))]
    pub radius: Option<f64>,
    /// Coming this near is an arrival, which a host hears of; by default a quarter of `radius`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "length"))]
    pub within: Option<f64>,
    /// The strength of the pull and of the brakes.
    #[schemars(range(min = 0, max = MAX_WEIGHT), extend("x-unit" = "max_force"))]
    pub weight: f64,
}

impl Default for Arrive {
    fn default() -> Self {
        Self { point: Vec::new(), radius: None, within: None, weight: 2.0 }
    }
}

/// Making for where the nearest prey will be. Nobody is eaten.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["target"]))]
pub struct Pursue {
    /// The name of the prey's group.
    pub target: String,
    /// The strength of pursuit.
    #[schemars(range(min = 0, max = MAX_WEIGHT), extend("x-unit" = "max_force"))]
    pub weight: f64,
}

impl Default for Pursue {
    fn default() -> Self {
        Self { target: String::new(), weight: 2.0 }
    }
}

/// Flight from where predators will be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["from"]))]
pub struct Evade {
    /// The name of the predators' group.
    pub from: String,
    /// How near a predator must be to be noticed.
    #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "length"))]
    pub radius: f64,
    /// The strength of flight.
    #[schemars(range(min = 0, max = MAX_WEIGHT), extend("x-unit" = "max_force"))]
    pub weight: f64,
}

impl Default for Evade {
    fn default() -> Self {
        Self { from: String::new(), radius: 100.0, weight: 4.0 }
    }
}

/// Turning this way and that, smoothly and at random.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Wander {
    /// How long a whim lasts; by default the time that it takes to reach top speed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "time"))]
    pub period: Option<f64>,
    /// The strength of the turns.
    #[schemars(range(min = 0, max = MAX_WEIGHT), extend("x-unit" = "max_force"))]
    pub weight: f64,
}

impl Default for Wander {
    fn default() -> Self {
        Self { period: None, weight: 1.0 }
    }
}

/// Going along a line of points, from the first to the last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["points"]))]
pub struct Path {
    /// Its corners.
    #[schemars(length(min = 2, max = Path::MAX_POINTS), extend("x-unit" = "length"))]
    pub points: Vec<Vec<f64>>,
    /// Whether it leads from the last point back to the first. If not, agents arrive at the last.
    pub closed: bool,
    /// How far agents may stray from the line before they are pulled back.
    #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "length"))]
    pub radius: f64,
    /// The strength of the pull.
    #[schemars(range(min = 0, max = MAX_WEIGHT), extend("x-unit" = "max_force"))]
    pub weight: f64,
}

impl Default for Path {
    fn default() -> Self {
        Self { points: Vec::new(), closed: false, radius: 0.0, weight: 2.0 }
    }
}

impl Path {
    /// The most corners of a path. Each agent looks at every one in every step.
    pub const MAX_POINTS: usize = 1000;
}

/// Keeping behind the nearest leader, at its pace and out of its way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["leader"]))]
pub struct Follow {
    /// The name of the leaders' group.
    pub leader: String,
    /// How far behind it they gather; by default as far as they see.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "length"))]
    pub distance: Option<f64>,
    /// The strength of the pull.
    #[schemars(range(min = 0, max = MAX_WEIGHT), extend("x-unit" = "max_force"))]
    pub weight: f64,
}

impl Default for Follow {
    fn default() -> Self {
        Self { leader: String::new(), distance: None, weight: 1.0 }
    }
}

/// A push in one direction, with gusts that sweep along it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["direction"]))]
pub struct Wind {
    /// The way that it blows, at any length.
    #[schemars(length(min = 2, max = 3), inner(range(min = -MAX_SCALE, max = MAX_SCALE)))]
    pub direction: Vec<f64>,
    /// The share by which gusts raise and lower the push.
    #[schemars(range(min = 0, max = 1))]
    pub gusts: f64,
    /// About how long it is from gust to gust; by default four times what it takes to reach top speed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "time"))]
    pub period: Option<f64>,
    /// The mean strength of the push.
    #[schemars(range(min = 0, max = MAX_WEIGHT), extend("x-unit" = "max_force"))]
    pub weight: f64,
}

impl Default for Wind {
    fn default() -> Self {
        Self { direction: Vec::new(), gusts: 0.5, period: None, weight: 0.5 }
    }
}

impl Group {
    /// The keys of the steering that it has, leaving aside `avoid`.
    pub fn steering(&self) -> impl Iterator<Item = &'static str> + use<> {
        let keys = [
            ("flee", self.flee.is_some()),
            ("evade", self.evade.is_some()),
            ("chase", self.chase.is_some()),
            ("pursue", self.pursue.is_some()),
            ("follow", self.follow.is_some()),
            ("home", self.home.is_some()),
            ("seek", self.seek.is_some()),
            ("arrive", self.arrive.is_some()),
            ("path", self.path.is_some()),
            ("wander", self.wander.is_some()),
            ("wind", self.wind.is_some()),
        ];
        keys.into_iter().filter_map(|(key, is_given)| is_given.then_some(key))
    }
}

/// Checks the points and the other groups that the steering of the group called `name` names.
pub(super) fn check(name: &str, group: &Group, scene: &Scene) -> Result<()> {
    let point =
        |key: &str, point: &[f64]| validate::point(point, scene.dimensions()).map_err(|e| e.under(key));
    for (key, given) in [
        ("heading", group.heading.as_ref()),
        ("home.center", group.home.as_ref().and_then(|home| home.center.as_ref())),
        ("seek.point", group.seek.as_ref().map(|seek| &seek.point)),
        ("arrive.point", group.arrive.as_ref().map(|arrive| &arrive.point)),
        ("wind.direction", group.wind.as_ref().map(|wind| &wind.direction)),
    ] {
        given.map(|given| point(key, given)).transpose()?;
    }
    if let Some(Path { points, .. }) = &group.path {
        points.iter().enumerate().try_for_each(|(at, corner)| point(&format!("path.points.{at}"), corner))?;
        if points.iter().all(|corner| *corner == points[0]) {
            return Err(Error::new("path.points", "needs two different points"));
        }
    }
    for (key, other) in [
        ("flee.from", group.flee.as_ref().map(|flee| &flee.from)),
        ("evade.from", group.evade.as_ref().map(|evade| &evade.from)),
        ("chase.target", group.chase.as_ref().map(|chase| &chase.target)),
        ("pursue.target", group.pursue.as_ref().map(|pursue| &pursue.target)),
        ("follow.leader", group.follow.as_ref().map(|follow| &follow.leader)),
    ] {
        let Some(other) = other else { continue };
        validate::group_index(other, scene).map_err(|error| error.under(key))?;
        if other == name {
            return Err(Error::new(key, "must name another group than its own"));
        }
    }
    Ok(())
}
