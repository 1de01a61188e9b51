//! The parameters of the `swarm` model and of its predators, and the defaults of a scene that has one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Edges, Group, MAX_SCALE, MAX_WEIGHT, Model, Scene, Space, padded, validate};
use crate::{Error, Result};

/// The parameters of a swarm in a box, as the Swarm object of Brakeza3D has them.
///
/// Weights and `turn_factor` are changes of velocity in one step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Swarm {
    /// The middle of its box; that of the world if left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 2, max = 3), inner(range(min = -MAX_SCALE, max = MAX_SCALE)))]
    #[schemars(extend("x-unit" = "length"))]
    pub position: Option<Vec<f64>>,
    /// Half of the box's extent along each axis; half of the world's if left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(min = 2, max = 3), inner(range(min = 0, max = MAX_SCALE)))]
    #[schemars(extend("x-unit" = "length"))]
    pub size: Option<Vec<f64>>,
    /// Whether the box is drawn, as a yellow wireframe.
    pub debug: bool,
    /// The push away from neighbours, which is stronger from nearer ones.
    #[schemars(range(min = 0, max = MAX_WEIGHT))]
    pub separation_weight: f64,
    /// The pull along the neighbours' mean velocity.
    #[schemars(range(min = 0, max = MAX_WEIGHT))]
    pub alignment_weight: f64,
    /// The pull toward the neighbours' centre.
    #[schemars(range(min = 0, max = MAX_WEIGHT))]
    pub cohesion_weight: f64,
    /// How near another boid must be to count as a neighbour.
    #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "length"))]
    pub neighbor_dist: f64,
    /// The longest that a velocity gets.
    #[schemars(range(min = 0, max = MAX_WEIGHT))]
    pub max_speed: f64,
    /// How far a boid goes in a second for each unit of its velocity.
    #[schemars(range(min = 0, max = MAX_WEIGHT))]
    pub velocity_boids_factor: f64,
    /// The push inward within a fifth of `size` of a face, and a predator's pull toward its prey.
    #[schemars(range(min = 0, max = MAX_WEIGHT))]
    pub turn_factor: f64,
    /// Boids nearer than this to the middle of the box feel no pull toward it.
    #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "length"))]
    pub center_threshold: f64,
    /// The pull toward the middle of the box.
    #[schemars(range(min = 0, max = MAX_WEIGHT))]
    pub center_attraction_weight: f64,
    /// How near a predator must be to be avoided.
    #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "length"))]
    pub predator_threshold: f64,
    /// The push away from a predator at no distance. It falls to nothing at the threshold.
    #[schemars(range(min = 0, max = MAX_WEIGHT))]
    pub predator_avoidance_weight: f64,
    /// Multiplies `separation_weight`.
    #[schemars(range(min = 0, max = 1000))]
    pub global_bias_separation: f64,
    /// Multiplies `alignment_weight`.
    #[schemars(range(min = 0, max = 1000))]
    pub global_bias_alignment: f64,
    /// Multiplies `cohesion_weight`.
    #[schemars(range(min = 0, max = 1000))]
    pub global_bias_cohesion: f64,
    /// The fields that a Brakeza3D file has for it and Volery does not use, as JSON.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub brakeza3d: Option<String>,
}

impl Default for Swarm {
    fn default() -> Self {
        Self {
            position: None,
            size: None,
            debug: false,
            separation_weight: 1.2,
            alignment_weight: 0.9,
            cohesion_weight: 0.7,
            neighbor_dist: 2.0,
            max_speed: 0.8,
            velocity_boids_factor: 5.0,
            turn_factor: 0.15,
            center_threshold: 1.0,
            center_attraction_weight: 0.5,
            predator_threshold: 5.0,
            predator_avoidance_weight: 50.0,
            global_bias_separation: 1.0,
            global_bias_alignment: 1.0,
            global_bias_cohesion: 1.0,
            brakeza3d: None,
        }
    }
}

impl Swarm {
    /// The time of a step, in seconds.
    pub const DT: f64 = 1.0 / 60.0;
    /// The `size` along each axis, in a scene that gives neither that nor the world's.
    pub const SIZE: f64 = 10.0;

    /// Its box in `world`.
    pub fn volume(&self, world: &Space) -> Volume {
        let half = world.extent().map(|size| size / 2.0);
        Volume {
            center: self.position.as_deref().map_or(world.middle(), padded),
            half: self.size.as_deref().map_or(half, padded),
        }
    }
}

/// The box that a swarm stays in, with z = 0 in 2D.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Volume {
    /// Its middle.
    pub center: [f64; 3],
    /// Half of its extent along each axis.
    pub half: [f64; 3],
}

impl Volume {
    /// Its low and its high corner.
    pub fn corners(&self) -> [[f64; 3]; 2] {
        [-1.0, 1.0].map(|side| std::array::from_fn(|axis| self.center[axis] + side * self.half[axis]))
    }
}

/// Predators of a swarm. They share its box, and turn toward its nearest boid at up to half of its `max_speed`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["hunts"]))]
pub struct Predator {
    /// The name of the swarm's group.
    pub hunts: String,
    /// Whether they stay where they are put. The swarm avoids them all the same.
    pub held: bool,
}

impl Scene {
    /// A 3D scene with the time step and the open edges that suit swarms, and no group yet.
    pub fn for_swarms() -> Self {
        let (size, origin) = (vec![2.0 * Swarm::SIZE; 3], Some(vec![-Swarm::SIZE; 3]));
        let world = Space { size, origin, edges: Edges::Open, walkable: None };
        Self { dt: Swarm::DT, world, ..Self::default() }
    }

    /// The swarm that a group is, or hunts as its `predator`.
    pub fn swarm_of<'a>(&'a self, group: &'a Group) -> Option<&'a Swarm> {
        match &group.model {
            Model::Predator(predator) => self.groups.get(&predator.hunts)?.model.swarm(),
            model => model.swarm(),
        }
    }

    /// How far a group's agents go in a unit of time for each unit of velocity: 1, but for a swarm's factor.
    pub fn pace(&self, group: &Group) -> f64 {
        self.swarm_of(group).map_or(1.0, |swarm| swarm.velocity_boids_factor)
    }

    /// Makes the world the smallest box round the swarms' boxes, which stay as they are.
    pub fn frame_swarms(&mut self) {
        let (dimensions, mut corners) = (self.dimensions(), Vec::new());
        for group in self.groups.values_mut() {
            if let Model::Swarm(swarm) = &mut group.model {
                let volume = swarm.volume(&self.world);
                swarm.position.get_or_insert_with(|| volume.center[..dimensions].into());
                swarm.size.get_or_insert_with(|| volume.half[..dimensions].into());
                corners.extend(volume.corners());
            }
        }
        let along = |axis: usize, pick| corners.iter().map(|corner| corner[axis]).reduce(pick);
        let ends = |axis| along(axis, f64::min as fn(f64, f64) -> f64).zip(along(axis, f64::max));
        if let Some(ends) = (0..dimensions).map(ends).collect::<Option<Vec<_>>>() {
            self.world.size = ends.iter().map(|(low, high)| (high - low).clamp(1e-3, MAX_SCALE)).collect();
            self.world.origin = Some(ends.iter().map(|(low, _)| low.max(-MAX_SCALE)).collect());
        }
    }
}

/// Checks a group of either model.
pub(super) fn check_group(group: &Group, scene: &Scene) -> Result<()> {
    match &group.model {
        Model::Swarm(swarm) => [("position", &swarm.position), ("size", &swarm.size)]
            .into_iter()
            .filter_map(|(key, point)| Some((key, point.as_ref()?)))
            .try_for_each(|(key, point)| {
                validate::point(point, scene.dimensions()).map_err(|e| e.under(key))
            }),
        Model::Predator(Predator { hunts, .. }) if scene.swarm_of(group).is_none() => {
            validate::group_index(hunts, scene).map_err(|error| error.under("hunts"))?;
            Err(Error::new("hunts", format!("names {hunts:?}, whose model is not \"swarm\""))
                .with_help("to hunt another kind of flock, use `chase` or `pursue`"))
        }
        _ => Ok(()),
    }
}
