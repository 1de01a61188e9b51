//! The corners that shortest routes bend at, for bodies of one size, and the straight ways between them.

use std::f32::consts::{FRAC_PI_4, PI, TAU};
use std::sync::OnceLock;

use super::{Floor, Spot, TOUCH, wall};
use crate::lanes::Vector;

/// How much wider than it must a walker rounds a corner, where there is room.
pub(super) const BERTH: f32 = 0.25;

/// A corner of a polygon drawn tightly round a wall's corner or a pillar, a body's radius off.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub at: Spot,
    /// The point to steer for.
    pub aim: Spot,
    /// Away from the wall, at length 1.
    pub out: Spot,
    /// The squared sine of half the polygon's bend here.
    bend: f32,
    /// Points nearer than the root of this may lie within the polygon.
    near: f32,
}

impl Node {
    /// Whether a shortest route can come from or go to `spot`: it only ever grazes the polygon.
    #[inline(always)]
    pub(super) fn may_lead_to(&self, spot: Spot) -> bool {
        let offset = spot - self.at;
        (offset.dot(self.out).powi(2) <= self.bend * offset.squared()) | (offset.squared() < self.near)
    }

    /// The speed at which a walker at `spot` can still make the turn to `beyond`.
    /// It is low where there is no room to swing wide.
    pub fn approach_speed(&self, spot: Spot, beyond: Spot) -> f32 {
        let way = self.aim - spot;
        let bend = 1.0 - way.unit().dot((beyond - self.at).unit());
        (0.15 + 5.0 * (self.aim - self.at).length() + 0.6 * way.length())
            / (2.0 * bend).clamp(0.01, 1.0).sqrt()
    }

    /// Whether a walker at `spot` no longer needs this corner to reach `next`.
    pub fn is_passed(&self, spot: Spot, next: Spot) -> bool {
        let (onward, offset) = ((next - self.at).unit(), spot - self.at);
        let outside = onward.cross(offset) * onward.cross(self.out).signum();
        outside > 0.0 || offset.dot(onward) > 0.0 || offset.squared() < 0.05 * 0.05
    }
}

/// A visibility graph. Its links are found when first needed.
#[derive(Debug)]
pub(super) struct Roadmap {
    pub radius: f32,
    pub nodes: Vec<Node>,
    links: Vec<OnceLock<Vec<(u16, f32)>>>,
}

impl Roadmap {
    /// The most nodes. Finding all links takes time in proportion to the square of their number.
    pub const MAX_NODES: usize = 50_000;

    pub fn new(floor: &Floor, radius: f32) -> Self {
        let mut nodes = Vec::new();
        // Adds the nodes round an arc that turns left from the direction `start` through `angle`.
        let mut round = |center: Spot, thickness: f32, start: Spot, angle: f32| {
            let reach = thickness + radius + TOUCH + 2.0 * wall::rounding(center);
            // The polygon stands out by under a tenth of a body's radius.
            let pieces = (angle / (FRAC_PI_4 * (radius / reach).sqrt()) - 0.05).ceil().clamp(1.0, 256.0);
            let (sin, cos) = libm::sincosf(angle / pieces / 2.0);
            for piece in 0..pieces as u32 {
                let (across, along) = libm::sincosf(angle / pieces * (piece as f32 + 0.5));
                let out = start * along + start.across() * across;
                let at = center + out * (reach / cos);
                if floor.fits(at, radius) {
                    // In a doorway, the berth ends at the middle.
                    let is_roomy = |berth: &f32| floor.clearance(at + out * *berth) > radius + 0.9 * berth;
                    let berth = [BERTH, BERTH / 2.0, BERTH / 4.0].into_iter().find(is_roomy).unwrap_or(0.0);
                    let near = (2.0 * reach * sin / cos + radius).powi(2);
                    nodes.push(Node { at, aim: at + out * berth, out, bend: (sin + 0.02).powi(2), near });
                }
            }
        };
        for ring in &floor.rings {
            for (before, after) in wall::sides(ring).zip(wall::sides(ring).skip(1).chain(wall::sides(ring))) {
                let bend = libm::atan2f(before.along.cross(after.along), before.along.dot(after.along));
                if bend.abs() > PI - 1e-4 {
                    round(before.to, 0.0, -before.along.across(), PI);
                } else if bend > 0.0 {
                    round(before.to, 0.0, -before.along.across(), bend);
                } else if bend < 0.0 {
                    round(before.to, 0.0, after.along.across(), -bend);
                }
            }
        }
        for pillar in floor.close.walls.iter().filter(|wall| wall.length == 0.0) {
            round(pillar.from, pillar.radius, Vector([1.0, 0.0]), TAU);
        }
        // Not clones of one: once optimised, that tests its unset value, which valgrind reports.
        Self { radius, links: nodes.iter().map(|_| OnceLock::new()).collect(), nodes }
    }

    /// The nodes that a shortest route can go to straight from this one, and how far they are. Of the others
    /// that it grazes, only those that `is_wanted` are tried for walls, which is what takes the time.
    pub fn find_links<'a>(
        &'a self,
        floor: &'a Floor,
        from: usize,
        is_wanted: impl Fn(usize, f32) -> bool + 'a,
    ) -> impl Iterator<Item = (u16, f32)> + 'a {
        let node = &self.nodes[from];
        let grazed = self
            .nodes
            .iter()
            .enumerate()
            .filter(|(_, other)| node.may_lead_to(other.at) & other.may_lead_to(node.at));
        grazed.filter_map(move |(number, other)| {
            let length = (other.at - node.at).length();
            (number != from && is_wanted(number, length) && floor.is_clear(node.at, other.at, self.radius))
                .then_some((number as u16, length))
        })
    }

    /// All of them, which are kept for later searches.
    pub fn links(&self, floor: &Floor, from: usize) -> &[(u16, f32)] {
        self.links[from].get_or_init(|| self.find_links(floor, from, |_, _| true).collect())
    }
}
