//! The `boids` equations by brute force in `f64`, each result with the error that `f32` may add to it.

use volery::Scene;
use volery::scene::{Boids, Edges, Space};

use crate::support::Bird;
use crate::vector::Vector;

/// The relative error of a few `f32` operations.
pub const ROUNDING: f64 = 4.0 * f32::EPSILON as f64;

/// A vector, and how far rounding can move it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    pub value: Vector,
    pub error: f64,
}

impl Estimate {
    fn add(&mut self, term: Vector, error: f64) {
        self.value = self.value + term;
        self.error += error + ROUNDING / 8.0 * self.value.length();
    }

    pub fn allows(&self, value: Vector) -> bool {
        (value - self.value).length() <= self.error
    }
}

/// The shortest way between two points, and whether the other way round is as short within rounding.
pub fn offset(space: &Space, from: Vector, to: Vector) -> (Estimate, bool) {
    let (mut value, mut error, mut tied) = (to - from, 0.0, false);
    for (axis, &size) in space.size.iter().enumerate().filter(|_| space.edges == Edges::Wrap) {
        let gap = value.0[axis].abs();
        tied |= (gap - size / 2.0).abs() < ROUNDING * size;
        if gap > size / 2.0 {
            value.0[axis] -= size.copysign(value.0[axis]);
            error += ROUNDING * size;
        }
    }
    error += ROUNDING * value.length() + f64::EPSILON * to.length();
    (Estimate { value, error }, tied)
}

/// A flockmate that is, or within rounding may be, in sight.
pub struct Neighbor {
    offset: Estimate,
    heading: Vector,
    /// Whether it is at the rim of a radius or of the field of view.
    pub marginal: bool,
    /// Whether it is as near one way round the world as the other.
    tied: bool,
}

fn boids_of<'a>(scene: &'a Scene, bird: &Bird) -> &'a Boids {
    scene.groups[bird.group].model.boids().unwrap()
}

pub fn neighbors(scene: &Scene, birds: &[Bird], me: &Bird) -> Vec<Neighbor> {
    let (boids, with) = (boids_of(scene, me), &scene.groups[me.group].flock_with);
    let mates: Vec<bool> = scene.groups.keys().map(|name| with.contains(name)).collect();
    let radii = [boids.separation.radius, boids.alignment.radius, boids.cohesion.radius];
    let reach = radii.into_iter().fold(0.0, f64::max);
    let others =
        birds.iter().filter(|bird| bird.id != me.id && (bird.group == me.group || mates[bird.group]));
    let in_sight = others.filter_map(|other| {
        let (offset, tied) = offset(&scene.world, me.position, other.position);
        let distance = offset.value.length();
        if reach == 0.0 || distance > reach + offset.error {
            return None;
        }
        let mut marginal = radii.iter().any(|radius| (distance - radius).abs() <= offset.error);
        if boids.field_of_view < 360.0 && me.velocity.length() > 0.0 && distance > 0.0 {
            let inside =
                offset.value.unit().dot(me.velocity.unit()) - (boids.field_of_view / 2.0).to_radians().cos();
            let doubt = 2.0 * offset.error / distance;
            if inside < -doubt && !tied {
                return None;
            }
            marginal |= inside <= doubt || tied;
        }
        Some(Neighbor { offset, heading: other.velocity.unit(), marginal, tied })
    });
    in_sight.collect()
}

/// The position and velocity of `me` after a step; `None` where rounding or a random direction decides.
pub fn step(scene: &Scene, birds: &[Bird], me: &Bird) -> Option<[Estimate; 2]> {
    let boids = boids_of(scene, me);
    let acceleration = flocking(boids, me.velocity, &neighbors(scene, birds, me))?;

    let free = me.velocity + acceleration.value * scene.dt;
    let speed = free.length().clamp(boids.min_speed, boids.max_speed);
    if free.length() == 0.0 && speed > 0.0 {
        return None;
    }
    let stretch = if speed > free.length() { speed / free.length() } else { 1.0 };
    let error = (acceleration.error * scene.dt + ROUNDING * (me.velocity.length() + free.length())) * stretch;
    travel(scene, me.position, Estimate { value: free.unit() * speed, error })
}

fn flocking(boids: &Boids, velocity: Vector, neighbors: &[Neighbor]) -> Option<Estimate> {
    let [mut separation, mut alignment, mut cohesion] = [Estimate::default(); 3];
    for &Neighbor { offset: Estimate { value: d, error }, heading, marginal, tied } in neighbors {
        let distance = d.length();
        if marginal || tied || distance <= error {
            return None;
        }
        if distance < boids.separation.radius {
            separation.add(d * (-1.0 / d.dot(d)), error / d.dot(d));
        }
        if distance < boids.alignment.radius {
            alignment.add(heading, ROUNDING * heading.length());
        }
        if distance < boids.cohesion.radius {
            cohesion.add(d, error);
        }
    }

    let mut total = Estimate::default();
    let weights = [boids.separation.weight, boids.alignment.weight, boids.cohesion.weight];
    for (sum, weight) in [separation, alignment, cohesion].into_iter().zip(weights) {
        if sum.error == 0.0 || weight == 0.0 {
            continue;
        }
        let swing = sum.error / sum.value.length();
        if swing > 0.002 {
            return None;
        }
        let change = sum.value.unit() * boids.max_speed - velocity;
        let shrink = (boids.max_force / change.length()).min(1.0);
        let error = (swing + ROUNDING) * boids.max_speed + ROUNDING * change.length();
        total.add(change.capped(boids.max_force) * weight, error * shrink * weight);
    }
    Some(Estimate { value: total.value.capped(boids.max_force), ..total })
}

/// Moves by one `dt`, and wraps or mirrors at the edges.
fn travel(scene: &Scene, from: Vector, mut velocity: Estimate) -> Option<[Estimate; 2]> {
    let (corner, size) = (Vector(scene.world.corner()), Vector(scene.world.extent()));
    let mut to = from + velocity.value * scene.dt - corner;
    let error = velocity.error * scene.dt + ROUNDING * (to.length() + size.length()) + 1e-8;
    for axis in (0..scene.dimensions()).filter(|_| scene.world.edges != Edges::Open) {
        let (x, size) = (&mut to.0[axis], size.0[axis]);
        if scene.world.edges == Edges::Wrap {
            *x = x.rem_euclid(size);
        } else if x.abs() < error || (*x - size).abs() < error {
            return None;
        } else if *x < 0.0 || *x > size {
            *x = (if *x < 0.0 { -*x } else { 2.0 * size - *x }).clamp(0.0, size);
            velocity.value.0[axis] *= -1.0;
        }
    }
    Some([Estimate { value: corner + to, error }, velocity])
}
