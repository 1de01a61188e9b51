//! An agent's shape and size.

use volery::scene::{Group, Space};

/// An agent's corners, for a length of 1 and a heading along x, counterclockwise round its position.
pub const TRIANGLE: [[f32; 2]; 3] = [[0.6, 0.0], [-0.4, 0.27], [-0.4, -0.27]];

/// How long a group's agents are drawn, in the world's units.
pub fn length(group: &Group, world: &Space) -> f64 {
    if let Some(walker) = group.model.walker() {
        return 2.0 * walker.radius;
    }
    group.length.unwrap_or_else(|| {
        // A view of a 3D world is wider than the world, and a mesh needs more pixels than a triangle.
        let across = if world.size.len() == 3 { 40.0 } else { 90.0 };
        let longest = world.size.iter().copied().fold(0.0, f64::max) / across;
        let spacing = group.model.spacing();
        stature(group) * if spacing > 0.0 { longest.min(0.5 * spacing) } else { longest }
    })
}

/// The fewest pixels that a group's agents are long, when `agents` share a view of `area` pixels.
///
/// A few agents in a wide world must still show their headings, while a million must shrink to dots, or
/// they would hide each other and the pattern that they make. Walkers keep their true size.
pub fn least_pixels(group: &Group, world: &Space, agents: usize, area: f64) -> f64 {
    if group.model.walker().is_some() {
        return 1.0;
    }
    let legible = if group.length.is_some() { 3.0 } else { (area.sqrt() / 100.0).max(5.0) };
    // A flock in 3D fills only a part of its view, and many birds lie behind each other.
    let room = if world.size.len() == 3 { 0.25 } else { 0.6 } * (area / agents.max(1) as f64).sqrt();
    // Predators are the few that the eye looks for, however many others there are.
    if group.is_predator() { stature(group) * legible } else { legible.min(room).max(1.0) }
}

fn stature(group: &Group) -> f64 {
    if group.is_predator() { 1.7 } else { 1.0 }
}
