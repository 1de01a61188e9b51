//! What the tests share: building small worlds, reading them, and seeded property checks.

use volery::scene::{Boids, Edges, Group, Rows, Space};
use volery::{Scene, World};

pub use crate::chance::{Random, for_all};
use crate::vector::Vector;

pub const ALL_EDGES: [Edges; 4] = [Edges::Wrap, Edges::Bounce, Edges::Steer, Edges::Open];

/// One agent of a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bird {
    pub id: u32,
    pub group: usize,
    pub position: Vector,
    pub velocity: Vector,
}

/// The world's agents, in the order of their ids.
pub fn birds(world: &World) -> Vec<Bird> {
    let frame = world.frame();
    let agents = frame.agents().map(|agent| Bird {
        id: agent.id,
        group: agent.group,
        position: Vector::of(agent.position),
        velocity: Vector::of(agent.velocity),
    });
    agents.collect()
}

/// The agents of `scene` after some steps.
pub fn birds_after(scene: &Scene, steps: u64) -> Vec<Bird> {
    let mut world = World::new(scene).unwrap();
    world.advance(steps);
    birds(&world)
}

pub fn world_from(text: &str) -> World {
    World::new(&Scene::from_toml(text).unwrap()).unwrap()
}

/// A scene with one group, `birds`.
pub fn scene_of(size: &[f64], edges: Edges, group: Group) -> Scene {
    let world = Space { size: size.to_vec(), origin: None, edges, walkable: None };
    Scene { world, groups: [("birds".into(), group)].into(), ..Scene::default() }
}

/// A group that starts with these positions and velocities.
pub fn placed(boids: Boids, dimensions: usize, starts: impl IntoIterator<Item = (Vector, Vector)>) -> Group {
    let rows = starts.into_iter().flat_map(|(x, v)| [&x.0[..dimensions], &v.0[..dimensions]].concat());
    Group::placed(boids, Rows::new(2 * dimensions, rows.collect()).unwrap())
}

/// Default boids with these weights of separation, alignment and cohesion.
pub fn weighted(weights: [f64; 3]) -> Boids {
    let mut boids = Boids::default();
    [boids.separation.weight, boids.alignment.weight, boids.cohesion.weight] = weights;
    boids
}

/// Boids that take no notice of each other.
pub fn loners() -> Boids {
    with_radii([0.0; 3])
}

/// Default boids with these radii of separation, alignment and cohesion.
pub fn with_radii(radii: [f64; 3]) -> Boids {
    let mut boids = Boids::default();
    [boids.separation.radius, boids.alignment.radius, boids.cohesion.radius] = radii;
    boids
}

#[track_caller]
pub fn assert_finite(world: &World) {
    let (frame, measures) = (world.frame(), world.measures());
    let measures = [measures.polarization, measures.mean_speed, measures.mean_neighbors];
    let fault = frame.positions.iter().chain(&frame.velocities).chain(&measures).find(|x| !x.is_finite());
    assert_eq!(fault, None, "at step {}", frame.step);
}

impl Random {
    /// A vector with each of its first `dimensions` components between `low` and `high`.
    pub fn vector(&mut self, dimensions: usize, low: f64, high: f64) -> Vector {
        Vector::by_axis(|axis| if axis < dimensions { self.between(low, high) } else { 0.0 })
    }
}
