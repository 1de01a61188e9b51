//! Frames made by hand, and plain arithmetic on them.

use volery::{Frame, Scene, World};

pub use crate::chance::{Random, for_all};

/// A frame of these positions and velocities, whose ids count from 0.
pub fn frame_of<V: AsRef<[f64]>>(time: f64, agents: impl IntoIterator<Item = (V, V)>) -> Frame {
    let mut frame = Frame { time, ..Frame::default() };
    for (id, (position, velocity)) in (0..).zip(agents) {
        frame.dimensions = position.as_ref().len();
        frame.ids.push(id);
        frame.groups.push(0);
        frame.positions.extend(position.as_ref());
        frame.velocities.extend(velocity.as_ref());
    }
    frame
}

/// Agents in a few clumps within a box of side 100, whose velocities vary smoothly and with some noise.
pub fn clumps(seed: u64, count: usize, dimensions: usize) -> Frame {
    let mut random = Random(seed);
    let mut vector = |size: f64| (0..dimensions).map(|_| random.between(0.0, size)).collect::<Vec<_>>();
    let centers = [vector(100.0), vector(100.0), vector(100.0)];
    let agents = (0..count).map(|at| {
        let position: Vec<f64> =
            vector(30.0).iter().zip(&centers[at % 3]).map(|(x, c)| (x + c) % 100.0).collect();
        let velocity =
            vector(1.0).iter().zip(position.iter().rev()).map(|(v, x)| v + (x / 16.0).sin()).collect();
        (position, velocity)
    });
    frame_of(0.0, agents)
}

pub fn world_from(text: &str) -> World {
    World::new(&Scene::from_toml(text).unwrap()).unwrap()
}

pub fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

/// The distance between two rows, the shortest way round.
pub fn distance(frame: &Frame, period: &[f64], one: usize, other: usize) -> f64 {
    let sides =
        frame.row(one).position.iter().zip(frame.row(other).position).enumerate().map(|(axis, (a, b))| {
            let direct = (a - b).abs();
            period
                .get(axis)
                .filter(|&&period| period > 0.0)
                .map_or(direct, |period| direct.min(period - direct))
        });
    sides.map(|side| side * side).sum::<f64>().sqrt()
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}
