//! Listing, for each bunch, the agents within each of two radii of its box.

use fearless_simd::prelude::*;

use super::batch::{Batch, Bunch};
use super::grid::{Bookmarks, Grid};
use super::search::Index;
use super::sight::{FAR, Sight};
use super::{Bounds, Point, columns};
use crate::lanes::{Lane, MAX_LANES, Vector, Wide, inlined};
use crate::parallel::{keep_capacity, make_room};

/// Listing pauses at about this many candidates, so that they are still in cache when they are used.
const ENOUGH: usize = 2048;

/// A strip within reach of the one being walked.
#[derive(Clone, Copy)]
struct Row {
    start: u32,
    end: u32,
    /// No agent before this one is in reach of the bunches to come, which only move on along x.
    cursor: u32,
}

/// The candidates up to the `ends` of the lists are for one bunch, in the copy of a wrapped world at `shift`.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    pub bunch: usize,
    pub ends: [usize; 2],
    pub shift: Point,
}

/// Candidates from one grid, for bunches that come in order.
#[derive(Default)]
pub(crate) struct Candidates {
    rows: Vec<Row>,
    marks: Bookmarks,
    /// Where the rows of each copy of the world end, and its shift across y and z.
    copies: Vec<(usize, Point)>,
    /// The reach along x from anywhere in the strip, with room for rounding.
    stride: f32,
    /// Places in the grid, for each radius. One more follows the last, only to be looked ahead to.
    pub(super) lists: [Vec<u32>; 2],
    pub(super) meetings: Vec<Meeting>,
}

impl Candidates {
    /// Lists the candidates of some bunches of `batch`, from `next` on, and returns the first bunch left.
    /// They come in their order in space, which does not depend on the bunch.
    #[inline(always)]
    pub(super) fn list<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        (grid, &sight): (&Grid, &Sight),
        radii: [f32; 2],
        batch: &Batch,
        mut next: usize,
    ) -> usize {
        let like = Vector::<_, D>::zero(Wide::splat(simd, 0.0));
        let mut sieve = Sieve {
            position: std::array::from_fn(|axis| {
                &grid.agents.position[axis][..grid.agents.len() + MAX_LANES]
            }),
            radii2: [like[0].constant(radii[0] * radii[0]), like[0].constant(radii[1] * radii[1])],
            low: like,
            high: like,
            lengths: [0; 2],
        };
        let period = sight.period[0];
        self.meetings.clear();
        while let Some(bunch) =
            batch.bunches().get(next).filter(|_| sieve.lengths[0].max(sieve.lengths[1]) < ENOUGH)
        {
            if let Some(bounds) = bunch.entered {
                self.enter(grid, &sight, bounds, bunch);
            }
            let bounds = if sight.folds { sight.unfolded(bunch.bounds) } else { bunch.bounds };
            let (from, to) = (bunch.bounds.low[0] - self.stride, bunch.bounds.high[0] + self.stride);
            let next_from = bunch.bounds.high[0] - self.stride;
            let x = sieve.position[0];
            if period > 0.0 && from < 0.0 {
                self.sift_rows(
                    &mut sieve,
                    (next, &bounds),
                    -period,
                    inlined!(|sieve: &mut Sieve<S, D>, row: &mut Row, lists: &mut Lists| {
                        sieve.sift(
                            simd,
                            [search(x, [row.start, row.end], from + period), row.end],
                            FAR,
                            FAR,
                            lists,
                        );
                    }),
                );
            }
            self.sift_rows(
                &mut sieve,
                (next, &bounds),
                0.0,
                inlined!(|sieve: &mut Sieve<S, D>, row: &mut Row, lists: &mut Lists| {
                    row.cursor += sieve.sift(simd, [row.cursor, row.end], to, next_from, lists);
                }),
            );
            if period > 0.0 && to >= period {
                self.sift_rows(
                    &mut sieve,
                    (next, &bounds),
                    period,
                    inlined!(|sieve: &mut Sieve<S, D>, row: &mut Row, lists: &mut Lists| {
                        sieve.sift(simd, [row.start, row.end], to - period, FAR, lists);
                    }),
                );
            }
            next += 1;
        }
        (self.lists[0][sieve.lengths[0]], self.lists[1][sieve.lengths[1]]) = (0, 0);
        next
    }

    /// Like [`Candidates::list`], for one bunch, from another search's `index`. The order is the same.
    #[inline(never)]
    pub(super) fn ask(
        &mut self,
        index: &Index,
        (grid, sight): (&Grid, &Sight),
        radii: [f32; 2],
        batch: &Batch,
        next: usize,
    ) -> usize {
        let (bunch, mut found, mut seen) = (&batch.bunches()[next], Vec::new(), Vec::new());
        let period = [0, 1, 2].map(|axis| sight.period[axis] + sight.fold[axis]);
        for at in bunch.first..bunch.first + bunch.len {
            index.around(
                columns::point(&batch.grid.agents.position, at),
                sight.reach,
                period,
                &mut found,
                |found, copy| {
                    let [x, y, z] = [0, 1, 2].map(|axis| {
                        u128::from(if sight.period[axis] > 0.0 { copy[axis] + 1 } else { 1 } as u8)
                    });
                    seen.extend(found.iter().filter(|&&place| (place as usize) < grid.agents.len()).map(
                        |&place| {
                            let layer = grid
                                .spacing
                                .cell(2, columns::point(&grid.agents.position, place as usize)[2])
                                as i32;
                            x << 112
                                | z << 96
                                | u128::from((layer ^ i32::MIN) as u32) << 64
                                | y << 32
                                | u128::from(place)
                        },
                    ));
                },
            );
        }
        seen.sort_unstable();
        seen.dedup();
        self.meetings.clear();
        for (end, &key) in (1..).zip(&seen) {
            let shift = [(0, 112), (1, 32), (2, 96)]
                .map(|(axis, bit)| (f32::from((key >> bit) as u8) - 1.0) * sight.period[axis]);
            self.meetings.pop_if(|meeting| meeting.shift == shift);
            self.meetings.push(Meeting {
                bunch: next,
                ends: radii.map(|radius| if radius > 0.0 { end } else { 0 }),
                shift,
            });
        }
        for list in &mut self.lists {
            list.clear();
            list.extend(seen.iter().map(|&key| key as u32).chain([0]));
        }
        next + 1
    }

    /// Calls `sift` on each row of the copies of the world at `shift_x`, with the sieve set to a bunch's box.
    #[inline(always)]
    fn sift_rows<S: Simd, const D: usize>(
        &mut self,
        sieve: &mut Sieve<S, D>,
        (bunch, bounds): (usize, &Bounds),
        shift_x: f32,
        sift: impl Fn(&mut Sieve<S, D>, &mut Row, &mut Lists),
    ) {
        let (mut lists, mut start) = (self.lists.each_mut().map(Vec::as_mut_slice), 0);
        for &(end, [_, y, z]) in &self.copies {
            // The box moves against the shift exactly as its agents do.
            let (shift, like, before) = ([shift_x, y, z], sieve.low, sieve.lengths);
            sieve.low = like.constant(bounds.low) - like.constant(shift);
            sieve.high = like.constant(bounds.high) - like.constant(shift);
            for row in &mut self.rows[start..end] {
                sift(sieve, row, &mut lists);
            }
            if sieve.lengths[0] + sieve.lengths[1] > before[0] + before[1] {
                self.meetings.push(Meeting { bunch, ends: sieve.lengths, shift });
            }
            start = end;
        }
    }

    /// Finds the rows in reach of a strip with these `bounds`, for a walk along it that starts at `bunch`.
    #[inline(never)]
    fn enter(&mut self, grid: &Grid, sight: &Sight, bounds: Bounds, bunch: &Bunch) {
        let farthest = bounds.low[0].abs().max(bounds.high[0].abs());
        self.stride = if sight.fold[0] > 0.0 { FAR } else { sight.stride(farthest) };
        self.rows.clear();
        self.copies.clear();
        keep_capacity(&mut self.rows, 32);
        keep_capacity(&mut self.copies, 9);
        keep_capacity(&mut self.meetings, 128);
        let (from, mut agents) = (bunch.bounds.low[0] - self.stride, 0);
        grid.strips_across(&sight.around(bounds), sight.period, &mut self.marks, |strip, shift| {
            let (start, end) = (strip.start, strip.end);
            let cursor = if strip.bounds.low[0] < from {
                search(&grid.agents.position[0], [start, end], from)
            } else {
                start
            };
            self.rows.push(Row { start, end, cursor });
            self.copies.pop_if(|copy| copy.1 == shift);
            self.copies.push((self.rows.len(), shift));
            agents += strip.agents().len();
        });
        // A bunch as long as the world can have an agent in reach at both its ends, and in between.
        for list in &mut self.lists {
            make_room(list, ENOUGH + 3 * agents + MAX_LANES);
        }
    }
}

/// The first of a strip's agents from `start` to `end` that is not before `x`.
#[inline(always)]
fn search(xs: &[f32], [start, end]: [u32; 2], x: f32) -> u32 {
    start + xs[start as usize..end as usize].partition_point(|&other| other < x) as u32
}

type Lists<'a> = [&'a mut [u32]; 2];

/// Picks the agents within each of two radii of a box.
struct Sieve<'a, S: Simd, const D: usize> {
    position: [&'a [f32]; D],
    radii2: [Wide<S>; 2],
    low: Vector<Wide<S>, D>,
    high: Vector<Wide<S>, D>,
    /// How much of each list is filled.
    lengths: [usize; 2],
}

impl<S: Simd, const D: usize> Sieve<'_, S, D> {
    /// Sifts a row's agents from `at` to `end`, as far as `to_x`. Returns how many lie before `mark_x`.
    #[inline(always)]
    fn sift(&mut self, simd: S, [mut at, end]: [u32; 2], to_x: f32, mark_x: f32, lists: &mut Lists) -> u32 {
        let mut before_mark = 0;
        let (end_of_loads, last_x) = (self.position[0].len().saturating_sub(Wide::<S>::LANES), ordered(to_x));
        while (at as usize) < (end as usize).min(end_of_loads)
            && ordered(self.position[0][at as usize]) <= last_x
        {
            let places = Wide::indices(simd, at as usize);
            let real = places.cast_signed().simd_lt(end as i32);
            let mut gap = columns::load::<S, D>(simd, &self.position, at as usize);
            before_mark += (real & gap[0].below(gap[0].constant(mark_x))).to_bitmask().count_ones();
            for axis in 0..D {
                gap[axis] = gap[axis] - gap[axis].greater(self.low[axis]).lesser(self.high[axis]);
            }
            // Rounding keeps order, so this is never more than the distance that an agent in the box finds.
            let gap2 = gap.squared();
            for ring in 0..2 {
                let length = self.lengths[ring] as u32 as usize;
                let room = &mut lists[ring][length..length + Wide::<S>::LANES];
                self.lengths[ring] += Wide::<S>::append(places, real & gap2.smaller(self.radii2[ring]), room);
            }
            at += Wide::<S>::LANES as u32;
        }
        before_mark
    }
}

/// An integer that sorts as `x` does. A branch on it need not wait for the busy floating-point units.
#[inline(always)]
fn ordered(x: f32) -> i32 {
    let bits = x.to_bits() as i32;
    bits ^ ((bits >> 31) & i32::MAX)
}
