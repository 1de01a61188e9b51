//! Consecutive agents, cut into the bunches that share a vector.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::Bounds;
use super::grid::{Grid, Strip};
use crate::lanes::{Lane, Wide};

/// How many bunches make a batch. Each stage of a step runs over a whole batch, so that the processor
/// has independent work to overlap, while the batch's sums still fit the nearest cache.
pub(crate) const BUNCHES: usize = 16;

/// Up to a vector of consecutive agents: part of one strip, or several whole strips. The vector's
/// other lanes work on whatever follows them in the arrays, and their results are dropped.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bunch {
    pub first: usize,
    pub len: usize,
    pub bounds: Bounds,
    /// The box round their strips, unless the bunch before was in the same one.
    pub entered: Option<Bounds>,
}

/// Up to [`BUNCHES`] bunches of a grid's agents.
pub(crate) struct Batch<'a> {
    pub grid: &'a Grid,
    bunches: [Bunch; BUNCHES],
    len: usize,
    /// The agents of the batches to come, and their strips.
    rest: Range<usize>,
    strips: &'a [Strip],
    entering: bool,
    joins_strips: bool,
}

impl<'a> Batch<'a> {
    /// The empty batch before `agents`.
    pub fn before(grid: &'a Grid, agents: Range<usize>) -> Self {
        let strips = &grid.strips[grid.strips.partition_point(|strip| strip.end as usize <= agents.start)..];
        Self {
            grid,
            bunches: [Bunch::default(); BUNCHES],
            len: 0,
            rest: agents,
            strips,
            entering: true,
            joins_strips: false,
        }
    }

    /// Lets strips share a bunch, if most hold only an agent or two. Such a bunch spans far more space than its agents
    /// see, so it pays only if the `things` that they look at, themselves included, are not many more than they.
    pub fn joining_thin_strips(self, things: usize) -> Self {
        Self { joins_strips: things < 4 * self.grid.strips.len(), ..self }
    }

    #[inline(always)]
    pub fn bunches(&self) -> &[Bunch] {
        &self.bunches[..self.len]
    }

    /// The places of all its agents.
    #[inline(always)]
    pub fn agents(&self) -> Range<usize> {
        self.bunches[0].first..self.rest.start
    }

    /// Moves on to the next batch, and returns whether there is one.
    #[inline(always)]
    pub fn advance<S: Simd, const D: usize>(&mut self, simd: S) -> bool {
        let position: [&[f32]; D] = std::array::from_fn(|axis| &self.grid.agents.position[axis][..]);
        self.len = 0;
        while self.len < BUNCHES && !self.rest.is_empty() {
            let (strip, first) = (&self.strips[0], self.rest.start);
            let limit = (first + Wide::<S>::LANES).min(self.rest.end);
            if self.joins_strips && self.entering && self.join_strips(limit) {
                continue;
            }
            let end = limit.min(strip.end as usize);
            let (members, mut bounds) = (Wide::first(simd, end - first), Bounds::default());
            (bounds.low[0], bounds.high[0]) = (position[0][first], position[0][end - 1]);
            for axis in 1..D {
                let lanes = Wide::load(simd, position[axis], first);
                let lanes = Wide::select(members, lanes, lanes.constant(position[axis][first])).0;
                (bounds.low[axis], bounds.high[axis]) = (lanes.reduce_min(), lanes.reduce_max());
            }
            self.bunches[self.len] =
                Bunch { first, len: end - first, bounds, entered: self.entering.then_some(strip.bounds) };
            self.len += 1;
            self.entering = end == strip.end as usize;
            self.strips = &self.strips[usize::from(self.entering)..];
            self.rest.start = end;
        }
        self.len > 0
    }

    /// Makes a bunch of the strips that end by `limit`, and returns whether there are any.
    #[inline(never)]
    fn join_strips(&mut self, limit: usize) -> bool {
        let count = self.strips.iter().take_while(|strip| strip.end as usize <= limit).count();
        let (strips, rest) = self.strips.split_at(count);
        let Some(bounds) = strips.iter().map(|strip| strip.bounds).reduce(Bounds::with) else { return false };
        let (first, end) = (self.rest.start, strips[count - 1].end as usize);
        self.bunches[self.len] = Bunch { first, len: end - first, bounds, entered: Some(bounds) };
        (self.len, self.strips, self.rest.start) = (self.len + 1, rest, end);
        true
    }
}
