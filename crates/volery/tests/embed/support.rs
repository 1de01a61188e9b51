//! Scenes, and plain arithmetic to check against.

use volery::embed::{Event, Simulation, Transform};
use volery::{Scene, World};

pub fn builtin(name: &str) -> Simulation {
    Simulation::new(&Scene::builtin(name).unwrap()).unwrap()
}

pub fn world(text: &str) -> World {
    World::new(&Scene::from_toml(text).unwrap()).unwrap()
}

/// Gives each agent its id plus 1000 as its handle.
pub fn bind_all(simulation: &mut Simulation) {
    for it in transforms(simulation) {
        simulation.bind(u64::from(it.id) + 1000, it.id).unwrap();
    }
}

pub fn transforms(simulation: &Simulation) -> Vec<Transform> {
    let mut all = vec![Transform::default(); simulation.len()];
    assert_eq!(simulation.read_transforms(None, &mut all), Ok(simulation.len()));
    all
}

pub fn events(simulation: &mut Simulation) -> Vec<Event> {
    std::iter::from_fn(|| simulation.poll()).collect()
}

pub const X: [f32; 3] = [1.0, 0.0, 0.0];
pub const Y: [f32; 3] = [0.0, 1.0, 0.0];
pub const Z: [f32; 3] = [0.0, 0.0, 1.0];

/// A vector turned by a quaternion, as v + 2 q × (q × v + w v).
pub fn turned([x, y, z, w]: [f32; 4], vector: [f32; 3]) -> [f32; 3] {
    let cross = |v: [f32; 3]| [y * v[2] - z * v[1], z * v[0] - x * v[2], x * v[1] - y * v[0]];
    let inner = cross(vector);
    let outer = cross(std::array::from_fn(|axis| inner[axis] + w * vector[axis]));
    std::array::from_fn(|axis| vector[axis] + 2.0 * outer[axis])
}

pub fn dot<const N: usize>(a: [f32; N], b: [f32; N]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[track_caller]
pub fn assert_near<const N: usize>(found: [f32; N], expected: [f32; N], within: f32) {
    let is_near = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= within);
    assert!(is_near, "{found:?} is not {expected:?}");
}
