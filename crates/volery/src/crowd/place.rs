//! Finding room for new walkers.

use std::collections::HashMap;

use super::kind::Kind;
use super::person::NONE;
use crate::floor::region::Region;
use crate::floor::{Floor, Spot};
use crate::lanes::{Dice, Purpose, Vector};

/// The gap that a new walker leaves to others at the start, and when they are already moving.
pub(super) const GAPS: [f32; 2] = [0.002, 0.1];

/// Bodies that have been placed, to be found by where they are.
pub(super) struct Occupancy<'a> {
    floor: &'a Floor,
    /// The latest body in each cell, and for each body the one before it there.
    cells: HashMap<[i64; 2], u32>,
    bodies: Vec<(Spot, f32, u32)>,
}

impl<'a> Occupancy<'a> {
    pub fn new(floor: &'a Floor) -> Self {
        Self { floor, cells: HashMap::new(), bodies: Vec::new() }
    }

    /// A body in one cell can only meet those in the cells within half a cell of it.
    fn cell(&self, spot: Spot, offset: f32) -> [i64; 2] {
        spot.0.map(|x| (x / (4.0 * self.floor.extremes.radius + 4.0 * GAPS[0]) + offset).floor() as i64)
    }

    pub fn insert(&mut self, spot: Spot, radius: f32) {
        let before = self.cells.insert(self.cell(spot, 0.0), self.bodies.len() as u32);
        self.bodies.push((spot, radius, before.unwrap_or(NONE)));
    }

    /// Whether a body fits on the floor here, clear of the others.
    pub fn has_room(&self, spot: Spot, radius: f32) -> bool {
        let is_free = |spot: Spot| {
            let [x, y] = self.cell(spot, -0.5);
            [[0, 0], [1, 0], [0, 1], [1, 1]].into_iter().all(|[right, up]| {
                let latest = self.cells.get(&[x.saturating_add(right), y.saturating_add(up)]);
                let bodies = std::iter::successors(latest.map(|&at| &self.bodies[at as usize]), |body| {
                    self.bodies.get(body.2 as usize)
                });
                bodies.into_iter().all(|&(other, size, _)| (other - spot).length() >= radius + size + GAPS[0])
            })
        };
        self.floor.copies().all(|shift| is_free(spot + shift)) && self.floor.fits(spot, radius)
    }
}

/// Where a group's walkers are placed.
pub(super) struct Site<'a> {
    floor: &'a Floor,
    area: Option<&'a Region>,
    bounds: [Spot; 2],
}

impl<'a> Site<'a> {
    pub fn new(kind: &'a Kind, floor: &'a Floor) -> Self {
        let area = kind.area.as_deref();
        Self { floor, area, bounds: area.or(floor.plan.as_ref()).map_or(floor.frame, |region| region.bounds) }
    }

    /// The point at these shares of the site's box, if that is in its area.
    fn spot(&self, shares: [f32; 2]) -> Option<Spot> {
        let [low, high] = self.bounds;
        let spot = Vector([0, 1].map(|axis| low[axis] + (high[axis] - low[axis]) * shares[axis]));
        self.area.is_none_or(|area| area.contains(spot)).then(|| self.floor.wrapped(spot))
    }

    /// False if so many bodies of at least `radius` certainly do not fit, however they stand.
    pub fn could_hold(&self, count: usize, radius: f32) -> bool {
        let size = self.bounds[1] - self.bounds[0];
        count as f32 * std::f32::consts::PI * radius * radius
            <= (size[0] + 2.0 * radius) * (size[1] + 2.0 * radius)
    }

    /// Uniformly random points, from so many tries.
    pub fn random(&self, dice: Dice<f32>, purpose: Purpose, tries: u32) -> impl Iterator<Item = Spot> {
        (0..tries).filter_map(move |nth| self.spot([0, 1].map(|axis| dice.uniform(purpose, 2 * nth + axis))))
    }

    /// The points of the widest grid that has room for `count` bodies of at most `radius`.
    pub fn grid(&self, count: usize, radius: f32, taken: &Occupancy) -> Option<Vec<Spot>> {
        let size = self.bounds[1] - self.bounds[0];
        let least = 2.0 * radius + GAPS[0];
        let mut spacing = (size[0] * size[1] / count as f32).sqrt().max(least);
        loop {
            // The small term lets an area of whole rows count as that.
            let mut lines = size.0.map(|length| ((length / spacing + 1e-3) as usize).max(1));
            let axis = usize::from(lines[0] > lines[1]);
            lines[1 - axis] = lines[1 - axis].min(count.saturating_mul(64));
            let share = |line: usize, axis: usize| (line as f32 + 0.5) / lines[axis] as f32;
            let spots = (0..lines[0] * lines[1])
                .filter_map(|at| self.spot([share(at / lines[1], 0), share(at % lines[1], 1)]));
            let spots: Vec<Spot> = spots.filter(|&spot| taken.has_room(spot, radius)).collect();
            if spots.len() >= count {
                return Some((0..count).map(|nth| spots[nth * spots.len() / count]).collect());
            }
            if spacing <= least || lines[0] * lines[1] > (1000 * count).max(1 << 20) {
                return None;
            }
            let shortfall = (spots.len() as f32 / count as f32).sqrt().clamp(0.5, 0.99);
            spacing = (spacing * shortfall).max(least);
        }
    }
}

/// Points ever farther from `center`, which is the first.
pub(super) fn spiral(floor: &Floor, center: Spot, radius: f32) -> impl Iterator<Item = Spot> {
    (0..200_000_u32).map(move |nth| {
        // The golden angle spreads them evenly.
        let (sin, cos) = libm::sincos(f64::from(nth) * 2.399_963_229_728_653);
        floor.wrapped(center + Vector([cos as f32, sin as f32]) * (0.25 * radius * (nth as f32).sqrt()))
    })
}
