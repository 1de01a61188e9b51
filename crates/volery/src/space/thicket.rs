//! The k nearest neighbours of every agent, exactly.
//!
//! Strips suit one radius, but the k-th neighbour may be at any distance. So the agents go into a k-d tree whose
//! leaves each fill a vector, and a leaf walks the tree as one: a box is opened if any lane could gain by it,
//! and each agent in it is offered to all lanes at once. Every fourth level is kept, so that the boxes in a
//! node fill a vector too.

use std::cell::RefCell;

use fearless_simd::{dispatch, prelude::*};

use super::columns::{self, Columns};
use super::podium::{Offer, Podium};
use super::sight::FAR;
use super::{Bounds, Point};
use crate::lanes::{FAN, Fan, InstructionSet, Lane, Vector, members};
use crate::parallel::{Divisible, make_room, share};

/// The tree and its answers.
#[derive(Debug, Default)]
pub(crate) struct Thicket {
    entries: Vec<Entry>,
    leaves: Vec<Leaf>,
    /// The boxes of the leaves, then those of each sixteen of them, and so on up to the root's.
    levels: Vec<Vec<Node>>,
    /// Where in `entries` the agent at each place is.
    slots: Vec<u32>,
    /// For each entry, the places of its neighbours, ascending.
    found: Vec<u32>,
    count: usize,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    position: Point,
    place: u32,
}

/// Up to sixteen points.
type Points = [[f32; FAN]; 3];

/// The corners of up to sixteen boxes.
#[derive(Clone, Copy, Debug, Default)]
struct Node {
    corners: [Points; 2],
    len: usize,
}

impl Node {
    #[inline(always)]
    fn get(&self, lane: usize) -> Bounds {
        Bounds { low: point(&self.corners[0], lane), high: point(&self.corners[1], lane) }
    }

    fn push(&mut self, Bounds { low, high }: Bounds) {
        for axis in 0..3 {
            (self.corners[0][axis][self.len], self.corners[1][axis][self.len]) = (low[axis], high[axis]);
        }
        self.len += 1;
    }
}

/// The last leaf is filled up with copies of its first agent, which are never offered.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Leaf {
    position: Points,
    place: [u32; FAN],
}

thread_local! {
    static OFFERS: RefCell<Vec<Offer>> = RefCell::default();
}

impl Thicket {
    /// Finds the `count` nearest others of each agent, or all if there are fewer, in a world that repeats
    /// after `period` on the axes where that is not zero. Of two at one distance, the one placed first is nearer.
    pub fn search(&mut self, agents: &Columns, count: usize, period: Point, set: InstructionSet) {
        self.count = count.min(agents.len().saturating_sub(1));
        if self.count == 0 {
            return;
        }
        self.build(agents);
        let mut found = std::mem::take(&mut self.found);
        found.resize(self.leaves.len() * FAN * self.count, 0);
        share(Answers { first: 0, count: self.count, found: &mut found }, &|answers| {
            OFFERS.with_borrow_mut(|offers| {
                if agents.dimensions == 3 {
                    dispatch!(set.0, simd => self.answer::<_, 3>(simd, period, answers, offers));
                } else {
                    dispatch!(set.0, simd => self.answer::<_, 2>(simd, period, answers, offers));
                }
            });
        });
        self.found = found;
    }

    /// Takes the answers from elsewhere: `find` fills those of the agent at a place.
    pub fn ask(&mut self, agents: usize, count: usize, find: &(impl Fn(usize, &mut [u32]) + Sync)) {
        self.count = count.min(agents.saturating_sub(1));
        self.slots.clear();
        self.slots.extend(0..agents as u32);
        self.found.resize(agents * self.count, 0);
        if self.count > 0 {
            share(Answers { first: 0, count: self.count, found: &mut self.found }, &|answers| {
                (answers.first..)
                    .zip(answers.found.chunks_mut(answers.count))
                    .for_each(|(at, found)| find(at, found));
            });
        }
    }

    /// How many neighbours each agent has.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The places of the neighbours of the agent at a place, ascending.
    #[inline(always)]
    pub fn of(&self, place: usize) -> &[u32] {
        if self.count == 0 {
            &[]
        } else {
            &self.found[self.slots[place] as usize * self.count..][..self.count]
        }
    }

    fn build(&mut self, agents: &Columns) {
        self.entries.clear();
        self.entries.extend(
            (0..agents.len())
                .map(|at| Entry { position: columns::point(&agents.position, at), place: at as u32 }),
        );
        share(Unsorted(&mut self.entries), &Unsorted::finish);

        self.slots.resize(agents.len(), 0);
        self.leaves.resize(agents.len().div_ceil(FAN), Leaf::default());

        for (index, (leaf, entries)) in self.leaves.iter_mut().zip(self.entries.chunks(FAN)).enumerate() {
            for lane in 0..FAN {
                let Entry { position: [x, y, z], place } = *entries.get(lane).unwrap_or(&entries[0]);
                (leaf.position[0][lane], leaf.position[1][lane], leaf.position[2][lane], leaf.place[lane]) =
                    (x, y, z, place);
            }
            for (slot, entry) in ((index * FAN) as u32..).zip(entries) {
                self.slots[entry.place as usize] = slot;
            }
        }

        let depth = (self.leaves.len() - 1).checked_ilog(FAN).map_or(1, |log| log as usize + 1);
        self.levels.resize_with(depth, Vec::new);
        stack_up(&mut self.levels[0], self.entries.chunks(FAN).map(|entries| round(entries.iter())));
        for level in 1..depth {
            let (below, above) = self.levels.split_at_mut(level);
            let boxes = below[level - 1]
                .iter()
                .filter_map(|node| (0..node.len).map(|lane| node.get(lane)).reduce(Bounds::with));
            stack_up(&mut above[0], boxes);
        }
    }

    #[inline(always)]
    fn answer<S: Simd, const D: usize>(
        &self,
        simd: S,
        period: Point,
        Answers { first, count, found }: Answers,
        offers: &mut Vec<Offer>,
    ) {
        let mut podium = Podium::new(simd, count);
        let period =
            (period != [0.0; 3]).then_some(period.map(|period| if period > 0.0 { period } else { FAR }));
        for (own, found) in (first / FAN..).zip(found.chunks_mut(FAN * count)) {
            let offered = self.walk::<S, D>(simd, own, period, &mut podium, offers);
            podium.choose(simd, &mut offers[..offered], found);
        }
    }

    /// Fills `podium` with the least squared distances from each agent of one leaf, and `offers` with all who may
    /// be at them, whose number it returns.
    #[inline(always)]
    fn walk<S: Simd, const D: usize>(
        &self,
        simd: S,
        own: usize,
        mut period: Option<Point>,
        podium: &mut Podium<S>,
        offers: &mut Vec<Offer>,
    ) -> usize {
        let (me, bounds) =
            (load::<S, D>(simd, &self.leaves[own].position), self.levels[0][own / FAN].get(own % FAN));
        let my_box = [me.constant(bounds.low), me.constant(bounds.high)];
        let (mut farthest, mut end) = (podium.clear(), 0);
        // The boxes still to try, as a level and an index. The leaf's own comes first, then those round it.
        let (mut stack, mut depth, mut climbed) = ([(0, own as u32); 8 * FAN], 1, 0);
        loop {
            let (level, node, skipped) = if depth > 0 {
                depth -= 1;
                let (level, at) = (stack[depth].0 as usize, stack[depth].1 as usize);
                let Bounds { low, high } = self.levels[level][at / FAN].get(at % FAN);
                if !podium.wants(gap2([me, me], [me.constant(low), me.constant(high)], period)) {
                    continue;
                }
                if level == 0 {
                    let (theirs, first) = (&self.leaves[at], end);
                    let (points, real) = (
                        load(simd, &theirs.position),
                        Fan::first(simd, (self.entries.len() - at * FAN).min(FAN)),
                    );
                    make_room(offers, first + FAN);
                    for lane in members(
                        (real & !farthest.smaller(gap2([points, points], my_box, period))).to_bitmask(),
                    ) {
                        let offered = me.constant(point(&theirs.position, lane));
                        let mut distance2 = distance_squared(offered - me, period);
                        if at == own {
                            distance2 = Fan::select(
                                Fan::indices(simd, 0).simd_eq(lane as u32),
                                distance2.constant(f32::INFINITY),
                                distance2,
                            );
                        }
                        offers[end] = Offer::new(distance2, theirs.place[lane]);
                        end += usize::from(podium.wants(distance2));
                    }
                    farthest = podium.rank(simd, &offers[first..end]);
                    continue;
                }
                (level - 1, at, 0)
            } else if climbed < self.levels.len() {
                // Most are too far from a seam for anyone beyond it to matter.
                let reach = 1.01 * farthest.0[0].sqrt();
                period = period.filter(|period| {
                    (0..D).any(|axis| {
                        period[axis] < FAR && bounds.low[axis].min(period[axis] - bounds.high[axis]) <= reach
                    })
                });
                let above = own / FAN.pow(climbed as u32);
                climbed += 1;
                (climbed - 1, above / FAN, 1 << (above % FAN))
            } else {
                return end;
            };
            let Node { corners: [low, high], len } = &self.levels[level][node];
            let is_in_reach = Fan::first(simd, *len)
                & !farthest.smaller(gap2(my_box, [load(simd, low), load(simd, high)], period));
            for lane in members(is_in_reach.to_bitmask() & !skipped) {
                stack[depth] = (level as u32, (node * FAN + lane) as u32);
                depth += 1;
            }
        }
    }
}

/// Fills a level with these boxes.
fn stack_up(level: &mut Vec<Node>, boxes: impl Iterator<Item = Bounds>) {
    level.clear();
    for (at, bounds) in boxes.enumerate() {
        level.resize(at / FAN + 1, Node::default());
        level[at / FAN].push(bounds);
    }
}

#[inline(always)]
fn point([x, y, z]: &Points, lane: usize) -> Point {
    [x[lane], y[lane], z[lane]]
}

#[inline(always)]
fn load<S: Simd, const D: usize>(simd: S, points: &Points) -> Vector<Fan<S>, D> {
    let mut vector = Vector::zero(Fan::splat(simd, 0.0));
    for axis in 0..D {
        vector[axis] = Fan::load(simd, &points[axis], 0);
    }
    vector
}

/// The squared length of an offset, the shortest way round.
#[inline(always)]
fn distance_squared<V: Lane, const D: usize>(mut offset: Vector<V, D>, period: Option<Point>) -> V {
    if let Some(period) = period {
        for axis in 0..D {
            let direct = offset[axis].magnitude();
            offset[axis] = direct.lesser(-direct + period[axis]);
        }
    }
    offset.squared()
}

/// No more than [`distance_squared`] between any points of two boxes, since rounding keeps order.
#[inline(always)]
fn gap2<V: Lane, const D: usize>(
    one: [Vector<V, D>; 2],
    other: [Vector<V, D>; 2],
    period: Option<Point>,
) -> V {
    let mut gap = one[0];
    for axis in 0..D {
        let (before, after) = (other[0][axis] - one[1][axis], one[0][axis] - other[1][axis]);
        gap[axis] = before.greater(after).greater(before.zero());
        if let Some(period) = period {
            gap[axis] = gap[axis].lesser(before.lesser(after) + period[axis]);
        }
    }
    gap.squared()
}

fn round<'a>(entries: impl Iterator<Item = &'a Entry>) -> Bounds {
    entries.map(|entry| Bounds::point(entry.position)).reduce(Bounds::with).unwrap_or_default()
}

/// The entries of a node that has yet to be parted.
struct Unsorted<'a>(&'a mut [Entry]);

impl Unsorted<'_> {
    fn finish(self) {
        if let Ok((low, high)) = self.halve() {
            low.finish();
            high.finish();
        }
    }
}

impl Divisible for Unsorted<'_> {
    fn agents(&self) -> usize {
        self.0.len()
    }

    fn halve(self) -> Result<(Self, Self), Self> {
        if self.0.len() <= FAN {
            return Err(self);
        }
        let middle = self.0.len().next_power_of_two() / 2;
        // A sample finds the longest side well enough, and overlooks strays.
        let sample = round(self.0.iter().step_by(self.0.len() / 12));
        let length = |axis: usize| sample.high[axis] - sample.low[axis];
        let axis =
            (1..3).fold(0, |longest, axis| if length(axis) > length(longest) { axis } else { longest });
        self.0.select_nth_unstable_by(middle, |a, b| {
            a.position[axis].partial_cmp(&b.position[axis]).unwrap_or(std::cmp::Ordering::Equal)
        });
        let (low, high) = self.0.split_at_mut(middle);
        Ok((Self(low), Self(high)))
    }
}

/// The room for the answers of consecutive entries, from one that starts a leaf.
struct Answers<'a> {
    first: usize,
    count: usize,
    found: &'a mut [u32],
}

impl Divisible for Answers<'_> {
    fn agents(&self) -> usize {
        self.found.len() / self.count
    }

    fn halve(self) -> Result<(Self, Self), Self> {
        let (half, Self { first, count, .. }) = (self.agents() / FAN / 2 * FAN, &self);
        if half == 0 {
            return Err(self);
        }
        let (first, count) = (*first, *count);
        let (low, high) = self.found.split_at_mut(half * count);
        Ok((Self { first, count, found: low }, Self { first: first + half, count, found: high }))
    }
}
