//! What frames a view, and the thin lines that show what steers the agents.

use std::f64::consts::TAU;

use glam::DVec3;
use volery::Scene;
use volery::scene::{Edges, Volume};

use crate::{Palette, Rgb, objects};

/// The corners of the ring round a target.
const RING: u32 = 24;

/// A straight, thin line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guide {
    /// Its ends, with z = 0 in 2D.
    pub ends: [DVec3; 2],
    /// Its colour.
    pub color: Rgb,
    /// From 0 to 1.
    pub opacity: f32,
}

/// Whether a view follows the agents. Crowds and swarms keep to a place, though their edges are open.
pub fn roams(scene: &Scene) -> bool {
    scene.world.edges == Edges::Open
        && !scene.is_crowd()
        && !scene.groups.is_empty()
        && volumes(scene).next().is_none()
}

/// The low and the high corner of what a picture starts with: the world, or in an open one its swarms' boxes and
/// the scenery near them.
pub fn frame(scene: &Scene) -> [DVec3; 2] {
    let (corner, extent) = (DVec3::from(scene.world.corner()), DVec3::from(scene.world.extent()));
    let world = [corner, corner + extent];
    let join = |a: [DVec3; 2], b: [DVec3; 2]| [a[0].min(b[0]), a[1].max(b[1])];
    let boxes = volumes(scene).map(|(volume, _)| volume.corners().map(DVec3::from)).reduce(join);
    let Some(mut boxes) = boxes.filter(|_| scene.world.edges == Edges::Open) else { return world };
    let longest = (boxes[1] - boxes[0]).max_element();
    if longest < 1e-9 || scene.groups.values().any(|group| scene.swarm_of(group).is_none()) {
        boxes = join(boxes, world);
    }
    let places = objects::scenery(scene).map(|object| vector(&object.position));
    let near = places.filter(|at| at.distance(at.clamp(boxes[0], boxes[1])) < longest);
    let [low, high] = near.map(|at| [at; 2]).fold(boxes, join);
    // Bodies reach beyond the box that holds their centres.
    let margin = DVec3::new(1.0, 1.0, (scene.dimensions() - 2) as f64) * 0.03 * longest;
    [low - margin, high + margin]
}

/// The boxes of the swarms that have `debug` set, the groups' paths, and rings round the points that they make for.
pub fn guides(scene: &Scene, palette: &Palette) -> Vec<Guide> {
    let mut guides = Vec::new();
    let mut line = |from, to, color, opacity| {
        if from != to {
            guides.push(Guide { ends: [from, to], color, opacity });
        }
    };
    let radius = DVec3::from(scene.world.extent()).max_element() / 100.0;
    for (index, group) in scene.groups.values().enumerate() {
        if let Some(path) = &group.path {
            let next = path.points.iter().skip(1).chain(path.points.first().filter(|_| path.closed));
            for (from, to) in path.points.iter().zip(next) {
                line(vector(from), vector(to), palette.scenery.outline, 0.6);
            }
        }
        let targets =
            group.seek.iter().map(|seek| &seek.point).chain(group.arrive.iter().map(|to| &to.point));
        for target in targets {
            for axis in 0..if scene.dimensions() == 3 { 3 } else { 1 } {
                let corner = |index| {
                    let (sin, cos) = (TAU * f64::from(index) / f64::from(RING)).sin_cos();
                    vector(target) + (DVec3::AXES[axis] * cos + DVec3::AXES[(axis + 1) % 3] * sin) * radius
                };
                (0..RING).for_each(|at| line(corner(at), corner(at + 1), palette.badge(index), 0.75));
            }
        }
    }
    for (volume, _) in volumes(scene).filter(|&(_, debug)| debug) {
        let corners = volume.corners();
        let corner = |index: usize| DVec3::from(std::array::from_fn(|axis| corners[index >> axis & 1][axis]));
        for from in 0..1 << scene.dimensions() {
            for axis in 0..scene.dimensions() {
                line(corner(from), corner(from | 1 << axis), palette.theme.wireframe(), 1.0);
            }
        }
    }
    guides
}

/// Two or three coordinates as a vector, with z = 0 in 2D.
#[inline]
pub fn vector(coordinates: &[f64]) -> DVec3 {
    DVec3::new(coordinates[0], coordinates[1], coordinates.get(2).copied().unwrap_or(0.0))
}

/// Each swarm's box, and whether it is to be drawn.
fn volumes(scene: &Scene) -> impl Iterator<Item = (Volume, bool)> {
    let swarms = scene.groups.values().filter_map(|group| group.model.swarm());
    swarms.map(|swarm| (swarm.volume(&scene.world), swarm.debug))
}
