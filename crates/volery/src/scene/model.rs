//! The choice of a group's model, and what can be said of any.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Boids, Couzin, Predator, Spin, Swarm, Vicsek, Walker};

/// The rule that moves a group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "model", rename_all = "snake_case")]
pub enum Model {
    /// Reynolds' three rules: separation, alignment and cohesion.
    Boids(Boids),
    /// A swarm in a box, as in Brakeza3D.
    Swarm(Box<Swarm>),
    /// The predators of a swarm.
    Predator(Predator),
    /// Particles that take their neighbours' mean heading, with noise.
    Vicsek(Vicsek),
    /// Zones of repulsion, orientation and attraction, which make swarms, mills and parallel flight.
    Couzin(Couzin),
    /// Alignment with inertia, which carries turns across a flock as waves.
    Spin(Spin),
    /// People on foot, in metres and seconds.
    Walker(Box<Walker>),
}

impl Default for Model {
    fn default() -> Self {
        Boids::default().into()
    }
}

macro_rules! variants {
    ($($variant:ident: $name:ident),*) => {$(
        impl From<$variant> for Model {
            fn from(parameters: $variant) -> Self {
                Self::$variant(parameters.into())
            }
        }

        impl Model {
            #[doc = concat!("Its parameters, if it is `", stringify!($name), "`.")]
            pub fn $name(&self) -> Option<&$variant> {
                if let Self::$variant(parameters) = self { Some(parameters) } else { None }
            }
        }
    )*};
}

variants!(Boids: boids, Swarm: swarm, Predator: predator, Vicsek: vicsek, Couzin: couzin, Spin: spin, Walker: walker);

impl Model {
    /// The lowest and the highest speed of an agent. A swarm's predators start at rest, and have none of their own.
    pub fn speeds(&self) -> [f64; 2] {
        match self {
            Self::Boids(boids) => [boids.min_speed, boids.max_speed],
            Self::Swarm(swarm) => [0.0, swarm.max_speed],
            Self::Predator(_) => [0.0; 2],
            Self::Vicsek(Vicsek { speed, .. })
            | Self::Couzin(Couzin { speed, .. })
            | Self::Spin(Spin { speed, .. }) => [*speed; 2],
            Self::Walker(walker) => [0.0, walker.speed + walker.speed_spread],
        }
    }

    /// How many nearest others an agent heeds; 0 if it heeds those within its [reach](Model::reach).
    pub fn nearest(&self) -> u32 {
        match self {
            Self::Boids(Boids { nearest, .. })
            | Self::Vicsek(Vicsek { nearest, .. })
            | Self::Spin(Spin { nearest, .. }) => *nearest,
            _ => 0,
        }
    }

    /// The distance within which another agent is a neighbour, unless it heeds the [nearest](Model::nearest).
    pub fn reach(&self) -> f64 {
        match self {
            Self::Boids(boids) => {
                boids.separation.radius.max(boids.alignment.radius).max(boids.cohesion.radius)
            }
            Self::Swarm(swarm) => swarm.neighbor_dist,
            Self::Predator(_) => 0.0,
            Self::Vicsek(Vicsek { radius, .. }) | Self::Spin(Spin { radius, .. }) => *radius,
            Self::Couzin(couzin) => couzin.repulsion + couzin.orientation + couzin.attraction,
            Self::Walker(walker) => walker.manner.sight,
        }
    }

    /// The distance that agents try to keep from each other; 0 if they do not.
    pub fn spacing(&self) -> f64 {
        match self {
            Self::Boids(boids) => boids.separation.radius,
            Self::Swarm(swarm) => swarm.neighbor_dist,
            Self::Couzin(couzin) => couzin.repulsion,
            Self::Predator(_) | Self::Vicsek(_) | Self::Spin(_) => 0.0,
            Self::Walker(walker) => 2.0 * walker.radius,
        }
    }

    /// The whole angle within which an agent sees its neighbours, in degrees.
    pub fn field_of_view(&self) -> f64 {
        match self {
            Self::Boids(boids) => boids.field_of_view,
            Self::Couzin(couzin) => couzin.field_of_view,
            Self::Walker(walker) => walker.manner.field_of_view,
            _ => 360.0,
        }
    }
}
