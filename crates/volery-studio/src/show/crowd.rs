//! What the page is told about walkers and their floor.

use serde_json::{Value, json};
use volery::scene::{Figure, Space};
use volery::{Scene, WalkerInspection, World};
use volery_render::{Palette, Shading, Theme, figure, floor, instances};

use super::bodies::Bodies;
use crate::geometry::to_page;

/// The parts that a walker is painted from.
pub fn parts(figure: Figure, theme: Theme) -> Value {
    let parts = figure::parts(figure, theme).into_iter().map(|part| {
        json!({
            "ends": part.ends,
            "radius": part.radius,
            "tint": part.tint,
            "strength": part.strength,
            "sticksOut": part.sticks_out,
            "leastRadius": part.least_radius,
        })
    });
    json!({ "reach": figure::REACH, "fade": figure::FADE, "shells": figure::SHELLS, "parts": parts.collect::<Value>() })
}

/// The floor of a crowd, in the page's coordinates.
pub fn floor(scene: &Scene, walls: &[[[f64; 2]; 2]], palette: &Palette) -> Value {
    let space = &scene.world;
    let rings = |rings: &[Vec<[f64; 2]>]| rings.iter().map(|ring| path(ring, space)).collect::<Value>();
    let markings = floor::markings(scene, palette).into_iter().map(|marking| {
        json!({
            "rings": rings(&marking.rings),
            "radius": marking.radius,
            "color": marking.color,
            "fill": marking.fill,
            "line": marking.line,
            "dashed": marking.dashed,
        })
    });
    json!({
        "plan": rings(&floor::plan(scene)),
        "walls": walls.iter().map(|ends| path(ends, space)).collect::<Value>(),
        "markings": markings.collect::<Value>(),
    })
}

fn path(points: &[[f64; 2]], space: &Space) -> Value {
    points.iter().map(|point| to_page(point, space)).collect()
}

/// How many walkers each group has now.
pub fn counts(world: &World) -> Vec<usize> {
    let mut counts = vec![0; world.scene().groups.len()];
    world.walkers().for_each(|walker| counts[walker.group] += 1);
    counts
}

/// Adds an instance for each walker, group after group, as it was `early`, a share of a step, ago.
pub fn append(
    bytes: &mut Vec<u8>,
    world: &World,
    counts: &[usize],
    shadings: &[Shading],
    bodies: &Bodies,
    early: f64,
) {
    let (start, scene) = (bytes.len(), world.scene());
    let mut next: Vec<usize> = (0..counts.len()).map(|group| counts[..group].iter().sum()).collect();
    bytes.resize(start + instances::WALKER_STRIDE * counts.iter().sum::<usize>(), 0);
    let (places, corner) = (bytes[start..].as_chunks_mut().0, scene.world.corner());
    for mut walker in world.walkers() {
        walker.heading = bodies.heading(walker.id, walker.heading, early);
        places[next[walker.group]] =
            instances::walker(&walker, corner, early * scene.dt, shadings[walker.group]);
        next[walker.group] += 1;
    }
}

/// An inspection in the page's coordinates, with its walker where [`append`] puts it.
pub fn inspection(mut seen: WalkerInspection, world: &World, bodies: &Bodies, early: f64) -> Value {
    let (scene, walker) = (world.scene(), &mut seen.walker);
    walker.heading = bodies.heading(walker.id, walker.heading, early);
    for axis in 0..2 {
        walker.position[axis] -= walker.velocity[axis] * early * scene.dt;
        let places = seen.route.iter_mut().chain(&mut walker.goal).chain([&mut walker.position]);
        places.for_each(|place| place[axis] -= scene.world.corner()[axis]);
    }
    json!(seen)
}
