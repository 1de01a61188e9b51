//! The corners that shortest routes bend at, for bodies of one size, and the straight ways between them.

use std::f32::consts::{FRAC_PI_4, PI, TAU};
use std::sync::OnceLock;

use fearless_simd::{dispatch, prelude::*};

use super::shadows::Shadows;
use super::{Floor, Spot, TOUCH, wall};
use crate::lanes::{FAN, Fan, InstructionSet, Lane, Vector, members};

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

/// Whether a shortest route can lead between a node and `spot`: it only ever grazes the node's polygon.
#[inline(always)]
fn grazes<V: Lane>([x, y, out_x, out_y, bend, near]: [V; 6], spot: Vector<V, 2>) -> V::Mask {
    let offset = spot - Vector([x, y]);
    let outward = offset.dot(Vector([out_x, out_y]));
    !(bend * offset.squared()).below(outward * outward) | offset.squared().below(near)
}

impl Node {
    /// What [`grazes`] needs of it.
    #[inline(always)]
    fn numbers(&self) -> [f32; 6] {
        [self.at[0], self.at[1], self.out[0], self.out[1], self.bend, self.near]
    }

    /// Whether a shortest route can come from or go to `spot`.
    pub(super) fn may_lead_to(&self, spot: Spot) -> bool {
        grazes(self.numbers(), spot)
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
    /// The nodes' numbers, sixteen nodes at a time.
    blocks: Vec<[[f32; FAN]; 6]>,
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
        let block = |nodes: &[Node]| {
            std::array::from_fn(|number| {
                std::array::from_fn(|lane| nodes.get(lane).map_or(f32::NAN, |node| node.numbers()[number]))
            })
        };
        let blocks = nodes.chunks(FAN).map(block).collect();
        // Not clones of one: once optimised, that tests its unset value, which valgrind reports.
        Self { radius, links: nodes.iter().map(|_| OnceLock::new()).collect(), nodes, blocks }
    }

    /// Lists the nodes that a shortest route may lead to from `spot`, or from the `node` there, walls aside. Each
    /// comes with how far it is.
    pub fn grazed(&self, spot: Spot, node: Option<&Node>, found: &mut Vec<(u16, f32)>) {
        found.clear();
        dispatch!(InstructionSet::default().0, simd => self.graze(simd, spot, node, found));
    }

    #[inline(always)]
    fn graze<S: Simd>(&self, simd: S, spot: Spot, node: Option<&Node>, found: &mut Vec<(u16, f32)>) {
        let zero = Fan::splat(simd, 0.0);
        let (spot, mut own, mut theirs) = (Vector([zero + spot[0], zero + spot[1]]), [zero; 6], [zero; 6]);
        for (lanes, number) in own.iter_mut().zip(node.iter().flat_map(|node| node.numbers())) {
            *lanes = zero + number;
        }
        for (block, first) in self.blocks.iter().zip((0..).step_by(FAN)) {
            for number in 0..6 {
                theirs[number] = Fan::load(simd, &block[number], 0);
            }
            let at = Vector([theirs[0], theirs[1]]);
            let mut is_grazed = Fan::first(simd, self.nodes.len() - first) & grazes(theirs, spot);
            if node.is_some() {
                is_grazed &= grazes(own, at);
            }
            let length = (at - spot).length().0;
            for lane in members(is_grazed.to_bitmask()) {
                found.push(((first + lane) as u16, length[lane]));
            }
        }
    }

    /// Lists the nodes that a shortest route can go to straight from this one, and how far they are. Of the others
    /// that it grazes, only those that `is_wanted` are tried for walls, which is what takes the time.
    pub fn find_links(
        &self,
        floor: &Floor,
        from: usize,
        is_wanted: impl Fn(usize, f32) -> bool,
        found: &mut Vec<(u16, f32)>,
    ) {
        let (node, mut shadows) = (&self.nodes[from], Shadows::new(floor));
        self.grazed(node.at, Some(node), found);
        found.retain(|&(other, length)| {
            let other = usize::from(other);
            other != from
                && is_wanted(other, length)
                && shadows.is_clear(node.at, self.nodes[other].at, self.radius)
        });
    }

    /// All of them, which are kept for later searches.
    pub fn links(&self, floor: &Floor, from: usize) -> &[(u16, f32)] {
        self.links[from].get_or_init(|| {
            let mut links = Vec::new();
            self.find_links(floor, from, |_, _| true, &mut links);
            links.shrink_to_fit();
            links
        })
    }
}
