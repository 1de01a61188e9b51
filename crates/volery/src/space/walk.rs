//! The neighbour walk: one agent a lane, and each candidate shown to all lanes at once.
//!
//! There is no gather and no sum across lanes. A candidate that is too far from an agent adds nothing to
//! its sums, so its result does not depend on who shares its vector, or on how wide that is.

use fearless_simd::prelude::*;

use super::batch::{BUNCHES, Batch};
use super::candidates::{Candidates, Meeting};
use super::columns;

use super::grid::Grid;
use super::sight::Sight;
use crate::lanes::{Vector, Wide, inlined, outlined};
use crate::models::{Sums, Tally, metric_radii};

/// A tally's sums for each bunch of a batch.
pub(super) type Totals<S, T, const D: usize> = [Sums<T, Wide<S>, D>; BUNCHES];

/// A batch of agents, looking at those of a grid.
#[derive(Clone, Copy)]
pub(crate) struct Walk<'a> {
    pub batch: &'a Batch<'a>,
    pub grid: &'a Grid,
    pub sight: &'a Sight,
}

impl Walk<'_> {
    /// Adds to each bunch's sums every agent that any of the bunch may see. `candidates` must be the one
    /// that the batch before used for this grid.
    #[inline(always)]
    pub fn add_up<S: Simd, T: Tally, const D: usize>(
        self,
        simd: S,
        candidates: &mut Candidates,
        totals: &mut Totals<S, T, D>,
        tally: T,
    ) {
        let (radii, mut next) = (metric_radii(&tally), 0);
        while next < self.batch.bunches().len() && radii != [0.0; 2] {
            next = self.list::<S, D>(simd, candidates, radii, next);
            let work = (self, &*candidates, &mut *totals, tally);
            match (self.sight.folds, self.sight.view.is_some()) {
                (false, false) => outlined(simd, inlined!(|| meet::<S, T, D, false, false>(simd, work))),
                (false, true) => outlined(simd, inlined!(|| meet::<S, T, D, false, true>(simd, work))),
                (true, _) => outlined(simd, inlined!(|| meet::<S, T, D, true, true>(simd, work))),
            }
        }
    }

    /// Shows `meet` each bunch's item of `items`, with the place in the grid and the offset of every agent
    /// that any of the bunch may reach. The sight must not fold, and the world must be flat.
    #[inline(always)]
    pub fn visit<S: Simd, T: Copy>(
        self,
        simd: S,
        candidates: &mut Candidates,
        items: &mut [T; BUNCHES],
        meet: impl Fn(&mut T, usize, Vector<Wide<S>, 2>),
    ) {
        let position = [0, 1].map(|axis| &self.grid.agents.position[axis][..]);
        let mut next = 0;
        while next < self.batch.bunches().len() {
            next = self.list::<S, 2>(simd, candidates, [self.sight.reach, 0.0], next);
            let mut start = 0;
            for &Meeting { bunch, ends: [end, _], shift } in &candidates.meetings {
                let from = columns::load::<S, 2>(
                    simd,
                    &self.batch.grid.agents.position,
                    self.batch.bunches()[bunch].first,
                );
                let (from, mut item) = (from - from.constant(shift), items[bunch]);
                for &at in &candidates.lists[0][start..end] {
                    meet(&mut item, at as usize, splat(simd, &position, at as usize) - from);
                }
                (items[bunch], start) = (item, end);
            }
        }
    }

    /// Not generic in the tally, so that all share one copy of it.
    #[inline(always)]
    fn list<S: Simd, const D: usize>(
        self,
        simd: S,
        candidates: &mut Candidates,
        radii: [f32; 2],
        next: usize,
    ) -> usize {
        if let Some(index) = &self.grid.index {
            return candidates.ask(index, (self.grid, self.sight), radii, self.batch, next);
        }
        outlined(
            simd,
            inlined!(|| candidates.list::<S, D>(simd, (self.grid, self.sight), radii, self.batch, next)),
        )
    }
}

/// The loops that take most of a step, compiled apart for worlds that `FOLD` and views with a `CONE`.
#[inline(always)]
fn meet<S: Simd, T: Tally, const D: usize, const FOLD: bool, const CONE: bool>(
    simd: S,
    (Walk { batch, grid, sight: &sight }, candidates, totals, tally): (
        Walk,
        &Candidates,
        &mut Totals<S, T, D>,
        T,
    ),
) {
    let len = grid.agents.len();
    let position: [&[f32]; D] = std::array::from_fn(|axis| &grid.agents.position[axis][..len]);
    let velocity: [&[f32]; D] = std::array::from_fn(|axis| &grid.agents.velocity[axis][..len]);
    let heading: [&[f32]; D] = std::array::from_fn(|axis| &grid.heading[axis][..len]);
    let own_position: [&[f32]; D] = std::array::from_fn(|axis| &batch.grid.agents.position[axis][..]);
    let mut starts = [0; 2];
    for &Meeting { bunch, ends, shift } in &candidates.meetings {
        let first = batch.bunches()[bunch].first;
        let from = columns::load::<S, D>(simd, &own_position, first);
        let from = from - from.constant(shift);
        let facing = if CONE { columns::load(simd, &batch.grid.heading, first) } else { from };
        let cone = sight.cone(facing);
        let see = inlined!(|at: u32| {
            let at = at as usize;
            let other =
                [splat(simd, &position, at) - from, splat(simd, &velocity, at), splat(simd, &heading, at)];
            sight.see::<_, D, FOLD, CONE>(other, facing, cone)
        });

        // Alone, either part of the tally would mostly wait for its own last sum or division. So they
        // share a loop for as long as both have candidates, and the close part looks one ahead.
        let (wide, close) =
            (&candidates.lists[0][starts[0]..ends[0]], &candidates.lists[1][starts[1]..=ends[1]]);
        let both = wide.len().min(close.len() - 1);
        let (mut sums, mut next) = (totals[bunch], see(close[0]));
        for (&at, &ahead) in wide[..both].iter().zip(&close[1..]) {
            tally.add_close(&mut sums, &std::mem::replace(&mut next, see(ahead)));
            tally.add(&mut sums, &see(at));
        }
        for &at in &wide[both..] {
            tally.add(&mut sums, &see(at));
        }
        for &at in &close[both..close.len() - 1] {
            tally.add_close(&mut sums, &see(at));
        }
        (totals[bunch], starts) = (sums, ends);
    }
}

/// One agent's vector, in every lane.
#[inline(always)]
fn splat<S: Simd, const D: usize>(simd: S, axes: &[&[f32]; D], at: usize) -> Vector<Wide<S>, D> {
    let mut vector = Vector([Wide::splat(simd, axes[0][at]); D]);
    for axis in 1..D {
        vector[axis] = Wide::splat(simd, axes[axis][at]);
    }
    vector
}
