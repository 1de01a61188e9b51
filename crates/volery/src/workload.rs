//! The world that benchmarks run, here so that every front end times the same one.

use std::f64::consts::PI;

use crate::lanes::{Dice, Purpose, Word};
use crate::scene::{Boids, Chase, Couzin, Flee, Group, Model, Obstacle, Scene, Spin, Swarm, Vicsek};

/// A flock that is spread uniformly over a wrapped square or cube, and sees 50 far.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Workload {
    /// One of [`Workload::MODELS`].
    pub model: &'static str,
    /// Above 0, how many nearest others each heeds, in a model that can.
    pub nearest: u32,
    /// How many boids.
    pub agents: u32,
    /// How many others each has within its radius at the start. Flocks clump, so it grows during a run.
    pub neighbors: f64,
    /// 2 or 3.
    pub dimensions: usize,
    /// How many predators chase the boids.
    pub predators: u32,
    /// How many round obstacles, each about as wide as a boid's neighbourhood, stand at random.
    pub obstacles: u32,
}

impl Default for Workload {
    fn default() -> Self {
        Self {
            model: "boids",
            nearest: 0,
            agents: 100_000,
            neighbors: 20.0,
            dimensions: 2,
            predators: 0,
            obstacles: 0,
        }
    }
}

impl Workload {
    /// The models that it can have. Each is scaled to the reach and the stride of default boids.
    pub const MODELS: [&str; 5] = ["boids", "swarm", "vicsek", "couzin", "spin"];

    fn model(&self) -> Model {
        let (boids, nearest) = (Boids::default(), self.nearest);
        let (radius, speed) = (boids.cohesion.radius, boids.max_speed);
        match self.model {
            // The pull to the middle would gather everybody there, and separation is per unit of length.
            "swarm" => Swarm {
                neighbor_dist: radius,
                separation_weight: 0.6 * radius,
                center_attraction_weight: 0.0,
                ..Swarm::default()
            }
            .into(),
            "vicsek" => Vicsek { speed, radius, nearest, noise: 2.0, ..Vicsek::default() }.into(),
            "couzin" => Couzin {
                speed,
                repulsion: radius / 4.0,
                orientation: radius / 2.0,
                attraction: radius / 4.0,
                max_turn: 4.0,
                ..Couzin::default()
            }
            .into(),
            "spin" => {
                Spin { speed, radius, nearest, coupling: 0.008, friction: 0.03, ..Spin::default() }.into()
            }
            _ => Boids { nearest, ..boids }.into(),
        }
    }

    /// The workload as a scene of 100 steps.
    pub fn scene(&self) -> Scene {
        let radius = Boids::default().cohesion.radius;
        let room = f64::from(self.agents.max(1)) / self.neighbors;
        let side = radius
            * if self.dimensions == 3 { libm::cbrt(room * PI * 4.0 / 3.0) } else { (room * PI).sqrt() };
        let mut scene = Scene { steps: 100, ..Scene::default() };
        scene.world.size = vec![side; self.dimensions];
        scene.groups.insert("boids".into(), Group::new(self.model(), self.agents));
        if self.predators > 0 {
            scene.groups[0].flee = Some(Flee { from: "predators".into(), ..Flee::default() });
            let mut predators = Group::new(Boids { max_speed: 5.6, ..Boids::default() }, self.predators);
            predators.chase = Some(Chase { target: "boids".into(), ..Chase::default() });
            scene.groups.insert("predators".into(), predators);
        }
        for obstacle in 0..self.obstacles {
            let dice = Dice::<f32>::new(0, 0, Word(obstacle));
            let along = |axis: usize| side * f64::from(dice.uniform(Purpose::PLACE, axis as u32));
            scene.obstacles.push(Obstacle::round(&(0..self.dimensions).map(along).collect::<Vec<_>>(), 60.0));
        }
        scene
    }
}
