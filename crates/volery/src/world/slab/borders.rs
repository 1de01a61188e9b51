//! Where the slabs meet, who needs an agent, and how the borders follow the work.

use std::ops::Range;

use crate::space::grid::Grid;
use crate::{Result, World};

/// The borders stay while no rank has more than this times the mean work.
const TOLERANCE: f64 = 1.02;

/// The ends of the slabs on the last axis, ascending from -∞ to ∞. Equal ones make a slab that holds nobody.
#[derive(Clone, Debug)]
pub(super) struct Borders(Vec<f32>);

/// How far along the last axis the agents of a group can be seen.
#[derive(Clone, Copy, Debug)]
pub(super) struct Halo {
    width: f64,
    /// Zero unless the edges wrap.
    period: f64,
}

impl Halo {
    pub fn of(world: &World, group: usize) -> Self {
        let sights = world.plans.iter().flat_map(|plan| {
            let flights = plan.urges.flights.iter().map(|flight| (&flight.from, flight.sight.reach));
            flights.chain([(&plan.flockmates, plan.sight.reach)])
        });
        let reach =
            sights.filter(|(seen, _)| seen.contains(&group)).map(|(_, reach)| reach).fold(0.0, f32::max);
        let [reach, period] = [reach, world.stage.arena.period()[world.last_axis()]].map(f64::from);
        // Offsets are rounded, across the seam to the period's precision, and the squares of tiny ones to zero.
        Self { width: reach + (reach + period) * f64::from(8.0 * f32::EPSILON) + 1e-18, period }
    }
}

impl Borders {
    /// Borders that give everything to rank 0.
    pub fn new(ranks: usize) -> Self {
        Self([f32::NEG_INFINITY].into_iter().chain(vec![f32::INFINITY; ranks]).collect())
    }

    pub fn slab(&self, rank: usize) -> Range<f32> {
        self.0[rank]..self.0[rank + 1]
    }

    fn owner(&self, place: f64) -> usize {
        self.0[1..self.0.len() - 1].partition_point(|&border| f64::from(border) <= place)
    }

    /// The part of a rank's slab that is in no other's halo.
    pub fn interior(&self, rank: usize, Halo { width, period }: Halo) -> Range<f32> {
        let Range { start, end } = self.slab(rank);
        let [mut low, mut high] = [start, end].map(f64::from);
        if period > 0.0 {
            (low, high) = (low.max(0.0), high.min(period));
        }
        ((low + width) as f32).next_up()..((high - width) as f32).next_down()
    }

    /// Each rank that has this place in its slab or its halo, once.
    pub fn holders(&self, place: f32, Halo { width, period }: Halo) -> impl Iterator<Item = usize> {
        let (low, high, ranks) = (f64::from(place) - width, f64::from(place) + width, self.0.len() - 1);
        let near = self.owner(low)..self.owner(high) + 1;
        let before = if period > 0.0 && high >= period { self.owner(high - period) + 1 } else { 0 };
        let after = if period > 0.0 && low <= 0.0 { self.owner(low + period) } else { ranks };
        let all = (0..before.min(near.start)).chain(near.clone()).chain(after.max(near.end)..ranks);
        all.filter(|&rank| !self.slab(rank).is_empty())
    }

    /// Borders that share out the work of the agents that each rank has `within` some range.
    pub fn balanced(&self, world: &World, within: &Range<f32>) -> Result<Self> {
        let wanted = (65_536 / world.company.ranks()).clamp(256, 2048);
        let stride = world.len().div_ceil(wanted).max(1);
        let samples = world.grids.iter().zip(&world.plans).flat_map(|(grid, plan)| {
            (stride / 2..grid.agents.len()).step_by(stride).map(|at| {
                [
                    grid.agents.position[world.last_axis()][at],
                    stride as f32 * work(grid, at, plan.sight.reach),
                ]
            })
        });
        let samples: Vec<[f32; 2]> = samples.filter(|[place, _]| within.contains(place)).collect();
        world.company.confer(&samples, |all| self.dividing(all)).map(Self)
    }

    /// Each sample is a place and the work there.
    fn dividing(&self, mut samples: Vec<[f32; 2]>) -> Vec<f32> {
        let ranks = self.0.len() - 1;
        let mut loads = vec![0.0; ranks];
        for &[place, work] in &samples {
            loads[self.owner(place.into())] += f64::from(work);
        }
        let fair = loads.iter().sum::<f64>() / ranks as f64;
        if loads.iter().all(|&load| load <= TOLERANCE * fair) {
            return self.0.clone();
        }
        samples.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
        let (mut borders, mut done) = (vec![f32::NEG_INFINITY], 0.0);
        for [place, work] in samples {
            while borders.len() < ranks && done >= fair * borders.len() as f64 {
                borders.push(place);
            }
            done += f64::from(work);
        }
        borders.resize(ranks + 1, f32::INFINITY);
        borders
    }
}

/// What the agent `at` a place in a sorted grid costs to move, in neighbours. No clock comes into it, so that a
/// run divides its work alike each time.
fn work(grid: &Grid, at: usize, reach: f32) -> f32 {
    let strip = &grid.strips[grid.strips.partition_point(|strip| strip.end as usize <= at)];
    let (xs, x) = (&grid.agents.position[0][strip.agents()], grid.agents.position[0][at]);
    let beside =
        xs.partition_point(|&other| other <= x + reach) - xs.partition_point(|&other| other < x - reach);
    // From the box of a strip to the ball in sight, and what an agent costs with nobody near.
    let strips = (1.5 * reach / grid.spacing.height()).min(30.0);
    if grid.agents.dimensions == 3 {
        20.0 + beside as f32 * strips * strips
    } else {
        60.0 + beside as f32 * strips
    }
}
