//! Counting neighbours, by the same walk that a step takes.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use fearless_simd::{dispatch, prelude::*};

use crate::World;
use crate::lanes::{Lane, Wide};
use crate::models::{Neighbor, Number, Tally};
use crate::parallel::{Divisible, share};
use crate::space::batch::{BUNCHES, Batch};
use crate::space::candidates::Candidates;
use crate::space::walk::Walk;
use crate::world::plan::Plan;

/// The number of neighbours, summed over those agents of a sorted world that are in a `slab` across its last axis.
pub(crate) fn count(world: &World, slab: &Range<f32>) -> u64 {
    let pairs = AtomicU64::new(0);

    for (group, (grid, plan)) in world.grids.iter().zip(&world.plans).enumerate() {
        if plan.rule.nearest() > 0 {
            let others = plan
                .flockmates
                .iter()
                .map(|&mates| world.grids[mates].agents.len())
                .sum::<usize>()
                .saturating_sub(1);
            pairs.fetch_add((grid.agents.len() * plan.rule.nearest().min(others)) as u64, Ordering::Relaxed);
            continue;
        }
        if plan.sight.reach * plan.sight.reach == 0.0 {
            continue;
        }

        share(0..grid.agents.len(), &|agents| {
            let found = if grid.agents.dimensions == 3 {
                dispatch!(world.set.0, simd => in_sight::<_, 3>(simd, world, group, agents, slab))
            } else {
                dispatch!(world.set.0, simd => in_sight::<_, 2>(simd, world, group, agents, slab))
            };
            pairs.fetch_add(found, Ordering::Relaxed);
        });
    }
    pairs.into_inner()
}

#[inline(always)]
fn in_sight<S: Simd, const D: usize>(
    simd: S,
    world: &World,
    group: usize,
    agents: Range<usize>,
    slab: &Range<f32>,
) -> u64 {
    let Plan { sight, flockmates, .. } = &world.plans[group];
    let across = &world.grids[group].agents.position[D - 1];
    let (mut candidates, mut total) = (Candidates::default(), 0);
    for &mates in flockmates {
        let mut batch = Batch::before(&world.grids[group], agents.clone());
        while batch.advance::<S, D>(simd) {
            let (walk, mut counts) =
                (Walk { batch: &batch, grid: &world.grids[mates], sight }, [Wide::splat(simd, 0.0); BUNCHES]);
            walk.add_up::<S, _, D>(simd, &mut candidates, &mut counts, Counter(sight.reach));
            for (bunch, counts) in batch.bunches().iter().zip(counts) {
                let counts = counts.0.as_slice()[..bunch.len].iter().zip(&across[bunch.first..]);
                total +=
                    counts.filter(|(_, at)| slab.contains(at)).map(|(&count, _)| count as u64).sum::<u64>();
            }
        }
    }
    // Each has seen itself.
    total - across[agents].iter().filter(|at| slab.contains(at)).count() as u64
}

/// Counts the agents within a radius.
#[derive(Clone, Copy)]
struct Counter(f32);

impl Tally for Counter {
    type Sums = Number;

    fn radius(&self) -> f32 {
        self.0
    }

    #[inline(always)]
    fn add<V: Lane, const D: usize>(&self, count: &mut V, neighbor: &Neighbor<V, D>) {
        *count = V::select(neighbor.within(self.0), *count + 1.0, *count);
    }
}

impl Divisible for Range<usize> {
    fn agents(&self) -> usize {
        self.len()
    }

    fn halve(self) -> Result<(Self, Self), Self> {
        let middle = self.start + self.len() / 2;
        if middle == self.start { Err(self) } else { Ok((self.start..middle, middle..self.end)) }
    }
}
