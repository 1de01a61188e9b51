//! Sorting agents into strips.
//!
//! Most agents are in the strip where the last sort left them. So each old strip is first cut into pieces
//! by where its agents now belong, and each new strip is then put together from its pieces. Both passes
//! work a strip at a time, in cache and on any number of threads, and the old strips affect only the speed.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use fearless_simd::{dispatch, prelude::*};

use super::columns::{self, AxesMut, Columns};
use super::grid::{Grid, Key, Spacing, Strip};
use super::rank::Ranker;
use super::shuffle::Shuffler;
use crate::lanes::{InstructionSet, MAX_LANES, Vector, Wide};
use crate::parallel::{Divisible, keep_capacity, make_room, share};

/// Agents that the old strips do not cover are cut up this many at a time.
const BATCH: usize = 1 << 16;

/// Agents of one old strip that belong in one new strip, as a stretch of [`Sorter::order`].
#[derive(Clone, Copy, Debug)]
struct Piece {
    key: Key,
    start: u32,
    end: u32,
}

/// A group's working memory for sorting.
#[derive(Debug, Default)]
pub(crate) struct Sorter {
    /// The places of the unsorted agents, piece by piece.
    order: Vec<u32>,
    pieces: Mutex<Vec<Piece>>,
}

/// A thread's working memory for sorting.
#[derive(Default)]
struct Scratch {
    staying: Vec<u32>,
    leaving: Vec<u32>,
    destinations: Vec<(Key, u32)>,
    pieces: Vec<Piece>,
    ranker: Ranker,
    shuffler: Shuffler,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl Sorter {
    /// Fills `grid` with the agents of `from`, and indexes them. Unless `origins` is empty, it is told where
    /// in `from` each of them was.
    pub fn sort(&mut self, from: &Columns, grid: &mut Grid, origins: &mut [u32], set: InstructionSet) {
        if from.dimensions == 3 {
            self.sort_in::<3>(from, grid, origins, set);
        } else {
            self.sort_in::<2>(from, grid, origins, set);
        }
    }

    fn sort_in<const D: usize>(
        &mut self,
        from: &Columns,
        grid: &mut Grid,
        origins: &mut [u32],
        set: InstructionSet,
    ) {
        let Grid { agents, heading, spacing, strips, .. } = grid;
        agents.keep_memory(from.memory_axes() > 0);
        agents.resize(from.len());
        columns::resize(heading, D, from.len());
        self.order.resize(from.len(), 0);
        cover(strips, from.len());
        // Agents mostly go no farther than the next strips, so that a strip has about this many pieces.
        let expected = (strips.len() * if D == 3 { 9 } else { 3 }).max(128).min(from.len());
        keep_capacity(self.pieces.get_mut().unwrap_or_else(PoisonError::into_inner), expected);

        share(Cutting { strips, order: &mut self.order }, &|work| {
            SCRATCH.with_borrow_mut(|scratch| {
                keep_capacity(&mut scratch.pieces, expected);
                dispatch!(set.0, simd => work.run::<_, D>(simd, from, spacing, scratch));
                self.pieces.lock().unwrap_or_else(PoisonError::into_inner).append(&mut scratch.pieces);
            });
        });

        let pieces = self.pieces.get_mut().unwrap_or_else(PoisonError::into_inner);
        pieces.sort_unstable_by_key(|piece| piece.key);
        strips.clear();
        keep_capacity(strips, pieces.len() / 3);
        let mut end = 0;
        for same in pieces.chunk_by(|a, b| a.key == b.key) {
            let start = end;
            end += same.iter().map(|piece| piece.end - piece.start).sum::<u32>();
            strips.push(Strip { key: same[0].key, start, end, ..Strip::default() });
        }

        let (position, velocity) = (AxesMut::new(&mut agents.position), AxesMut::new(&mut agents.velocity));
        let work = Joining {
            strips,
            pieces,
            origins,
            id: &mut agents.id,
            position,
            velocity,
            heading: AxesMut::new(heading),
            memory: AxesMut::new(&mut agents.memory),
        };
        share(work, &|work| {
            SCRATCH.with_borrow_mut(|scratch| {
                dispatch!(set.0, simd => work.run::<_, D>(simd, from, &self.order, scratch));
            });
        });
        pieces.clear();
    }
}

/// Trims or extends the old strips so that they cover exactly `len` agents.
fn cover(strips: &mut Vec<Strip>, len: usize) {
    strips.truncate(strips.partition_point(|strip| (strip.start as usize) < len));
    if let Some(last) = strips.last_mut() {
        last.end = last.end.min(len as u32);
    }
    for start in (strips.last().map_or(0, |last| last.end as usize)..len).step_by(BATCH) {
        strips.push(Strip { start: start as u32, end: len.min(start + BATCH) as u32, ..Strip::default() });
    }
}

fn agents_in(strips: &[Strip]) -> usize {
    strips.last().map_or(0, |last| (last.end - strips[0].start) as usize)
}

/// The first pass, over some old strips and their stretch of the order.
struct Cutting<'a> {
    strips: &'a [Strip],
    order: &'a mut [u32],
}

impl Divisible for Cutting<'_> {
    fn agents(&self) -> usize {
        self.order.len()
    }

    fn halve(self) -> Result<(Self, Self), Self> {
        if self.strips.len() < 2 {
            return Err(self);
        }
        let strips = self.strips.split_at(self.strips.len() / 2);
        let order = self.order.split_at_mut(agents_in(strips.0));
        Ok((Self { strips: strips.0, order: order.0 }, Self { strips: strips.1, order: order.1 }))
    }
}

impl Cutting<'_> {
    #[inline(always)]
    fn run<S: Simd, const D: usize>(self, simd: S, from: &Columns, spacing: &Spacing, scratch: &mut Scratch) {
        let Scratch { staying, leaving, destinations, pieces, .. } = scratch;
        let mut rest = self.order;
        for strip in self.strips {
            let (agents, order);
            agents = strip.agents();
            (order, rest) = rest.split_at_mut(agents.len());
            make_room(staying, agents.len() + MAX_LANES);
            make_room(leaving, agents.len() + MAX_LANES);
            make_room(destinations, agents.len());

            let (mut stay, mut leave) = (0, 0);
            for at in agents.clone().step_by(Wide::<S>::LANES) {
                let real = Wide::first(simd, agents.end - at);
                let mut stays = real;
                for axis in 1..D {
                    let cell = spacing.cell(axis, Wide::load(simd, &from.position[axis], at));
                    stays &= cell.0.simd_eq(if axis == 1 { strip.key.y() } else { strip.key.z() } as f32);
                }
                let places = Wide::indices(simd, at);
                stay += Wide::<S>::append(places, stays, &mut staying[stay..]);
                leave += Wide::<S>::append(places, real & !stays, &mut leaving[leave..]);
            }
            order[..stay].copy_from_slice(&staying[..stay]);

            let destinations = &mut destinations[..leave];
            for (destination, &at) in destinations.iter_mut().zip(&*leaving) {
                let cell = |axis: usize| {
                    if axis < D { spacing.cell(axis, from.position[axis][at as usize]) as i32 } else { 0 }
                };
                *destination = (Key::new(cell(1), cell(2)), at);
            }
            destinations.sort_unstable_by_key(|&(key, _)| key);
            for (place, &(_, at)) in order[stay..].iter_mut().zip(&*destinations) {
                *place = at;
            }

            let stayed = (stay > 0).then_some((strip.key, stay));
            let left = destinations.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.len()));
            let mut end = strip.start;
            for (key, count) in stayed.into_iter().chain(left) {
                pieces.push(Piece { key, start: end, end: end + count as u32 });
                end += count as u32;
            }
        }
    }
}

/// The second pass, over some new strips, their pieces and their stretch of the sorted arrays.
struct Joining<'a> {
    strips: &'a mut [Strip],
    pieces: &'a [Piece],
    origins: &'a mut [u32],
    id: &'a mut [u32],
    position: AxesMut<'a>,
    velocity: AxesMut<'a>,
    heading: AxesMut<'a>,
    memory: AxesMut<'a>,
}

impl Divisible for Joining<'_> {
    fn agents(&self) -> usize {
        agents_in(self.strips)
    }

    fn halve(self) -> Result<(Self, Self), Self> {
        if self.strips.len() < 2 {
            return Err(self);
        }
        let strips = self.strips.split_at_mut(self.strips.len() / 2);
        let pieces = self.pieces.split_at(self.pieces.partition_point(|piece| piece.key < strips.1[0].key));
        let at = agents_in(strips.0);
        let origins = self.origins.split_at_mut(at.min(self.origins.len()));
        let (id, position) = (self.id.split_at_mut(at), self.position.split_at(at));
        let [velocity, heading, memory] =
            [self.velocity, self.heading, self.memory].map(|axes| axes.split_at(at));
        Ok((
            Self {
                strips: strips.0,
                pieces: pieces.0,
                origins: origins.0,
                id: id.0,
                position: position.0,
                velocity: velocity.0,
                heading: heading.0,
                memory: memory.0,
            },
            Self {
                strips: strips.1,
                pieces: pieces.1,
                origins: origins.1,
                id: id.1,
                position: position.1,
                velocity: velocity.1,
                heading: heading.1,
                memory: memory.1,
            },
        ))
    }
}

impl Joining<'_> {
    #[inline(always)]
    fn run<S: Simd, const D: usize>(mut self, simd: S, from: &Columns, order: &[u32], scratch: &mut Scratch) {
        let mut start = 0;
        let strips = std::mem::take(&mut self.strips);
        for (strip, pieces) in strips.iter_mut().zip(self.pieces.chunk_by(|a, b| a.key == b.key)) {
            let here = start..start + strip.agents().len();
            start = here.end;
            let members = pieces.iter().map(|piece| &order[piece.start as usize..piece.end as usize]);
            let places = scratch.ranker.order(simd, from, members, &mut scratch.shuffler);
            if let Some(origins) = self.origins.get_mut(here.clone()) {
                origins.copy_from_slice(places);
            }
            let shuffle = scratch.shuffler.plan(simd, places);
            shuffle.apply(simd, &from.id, &mut self.id[here.start..]);
            for axis in 0..D {
                shuffle.apply(simd, &from.position[axis], &mut self.position.0[axis][here.start..]);
                shuffle.apply(simd, &from.velocity[axis], &mut self.velocity.0[axis][here.start..]);
            }
            for axis in 0..from.memory_axes() {
                shuffle.apply(simd, &from.memory[axis], &mut self.memory.0[axis][here.start..]);
            }
            self.find_headings::<S, D>(simd, here.clone());
            for axis in 0..D {
                let [low, high] = super::rank::extremes(simd, &self.position.0[axis][here.clone()]);
                (strip.bounds.low[axis], strip.bounds.high[axis]) = (low, high);
            }
        }
    }

    #[inline(always)]
    fn find_headings<S: Simd, const D: usize>(&mut self, simd: S, agents: Range<usize>) {
        // The last vector may run on into the next strip, which comes later, but not past the stretch.
        let mut at = agents.start;
        while at < agents.end && at + Wide::<S>::LANES <= self.id.len() {
            let heading = columns::load::<S, D>(simd, &self.velocity.0, at).unit();
            for axis in 0..D {
                heading[axis].store(self.heading.0[axis], at);
            }
            at += Wide::<S>::LANES;
        }
        for at in at..agents.end {
            let heading = Vector::<f32, D>(std::array::from_fn(|axis| self.velocity.0[axis][at])).unit();
            for axis in 0..D {
                self.heading.0[axis][at] = heading[axis];
            }
        }
    }
}
