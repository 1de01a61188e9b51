//! Plane geometry in `f64`, which shares nothing with the engine's.

use volery::World;
use volery::scene::Obstacle;

pub type Point = [f64; 2];

pub fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

pub fn length(vector: Point) -> f64 {
    distance(vector, [0.0; 2])
}

/// The angle from one direction to another, positive to the left.
pub fn angle(a: Point, b: Point) -> f64 {
    (a[0] * b[1] - a[1] * b[0]).atan2(a[0] * b[0] + a[1] * b[1])
}

pub fn turned([x, y]: Point, angle: f64) -> Point {
    [x * angle.cos() - y * angle.sin(), x * angle.sin() + y * angle.cos()]
}

/// A segment and how thick it is on each side.
pub struct Barrier([Point; 2], f64);

impl Barrier {
    pub fn distance(&self, point: Point) -> f64 {
        let [a, b] = self.0;
        let along = ((point[0] - a[0]) * (b[0] - a[0]) + (point[1] - a[1]) * (b[1] - a[1]))
            / distance(a, b).powi(2).max(1e-30);
        distance(point, [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * along.clamp(0.0, 1.0))) - self.1
    }
}

/// A world's walls and obstacles.
pub fn barriers(world: &World) -> Vec<Barrier> {
    let mut barriers: Vec<Barrier> = world.walls().into_iter().map(|wall| Barrier(wall, 0.0)).collect();
    for obstacle in &world.scene().obstacles {
        let ring = match obstacle {
            Obstacle::Circle { center, radius } => {
                barriers.push(Barrier([[center[0], center[1]]; 2], *radius));
                continue;
            }
            Obstacle::Polygon { points } => points.clone(),
            _ => {
                let [low, high] = obstacle.bounds();
                vec![[low[0], low[1]], [high[0], low[1]], [high[0], high[1]], [low[0], high[1]]]
            }
        };
        barriers.extend((0..ring.len()).map(|at| Barrier([ring[at], ring[(at + 1) % ring.len()]], 0.0)));
    }
    barriers
}
