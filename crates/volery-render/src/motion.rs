//! How agents are shown between two steps.

use glam::{DVec3, Quat};
use volery::pose::Pose;

use crate::objects::ONTO_PLANE;

/// How a mesh is turned in a world of so many `dimensions`, to take a `pose`.
#[inline]
pub fn rotation(pose: Pose, dimensions: usize) -> Quat {
    if dimensions == 3 {
        Quat::from_array(pose.rotation)
    } else {
        ONTO_PLANE * Quat::from_array(pose.on_ground().rotation)
    }
}

/// What the edges of a world that wraps have added to the way between two positions: a `period` or so, or nothing.
///
/// `travel` is about how far the agent went. It tells a lap from a step even where a step is most of the world.
#[inline]
pub fn lap([from, to]: [DVec3; 2], travel: DVec3, period: DVec3) -> DVec3 {
    let unexplained = to - from - travel;
    if unexplained.abs().cmpgt(period / 2.0).any() {
        (unexplained / period.max(DVec3::splat(f64::MIN_POSITIVE))).round() * period
    } else {
        DVec3::ZERO
    }
}
