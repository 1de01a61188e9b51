//! The k nearest neighbours of every agent, exactly.
//!
//! Strips suit one radius, but the k-th neighbour may be at any distance. So the agents go into a k-d tree whose
//! leaves each fill a vector, and a leaf walks the tree as one: a box is opened if any lane could gain by it,
//! and each agent in it is offered to all lanes at once.

use std::cell::RefCell;

use fearless_simd::{dispatch, prelude::*, u32x16};

use super::sight::FAR;
use super::{Bounds, Point, columns};
use crate::lanes::{FAN, Fan, InstructionSet, Lane, Vector, members};
use crate::parallel::{Divisible, make_room, share};
use crate::scene::MAX_NEAREST;
use crate::space::columns::Columns;

/// The tree and its answers. Leaves `a..b` part at `(a + b) / 2`, which also names their node.
#[derive(Debug, Default)]
pub(crate) struct Thicket {
    entries: Vec<Entry>,
    leaves: Vec<Leaf>,
    /// The box of each node, at twice its name, and that of each leaf at twice its index plus one.
    boxes: Vec<Bounds>,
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

/// The last leaf is filled up with copies of its first agent, which are never offered.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Leaf {
    position: [[f32; FAN]; 3],
    place: [u32; FAN],
}

impl Leaf {
    #[inline(always)]
    fn load<S: Simd, const D: usize>(&self, simd: S) -> Vector<Fan<S>, D> {
        let mut positions = Vector::zero(Fan::splat(simd, 0.0));
        for axis in 0..D {
            positions[axis] = Fan::load(simd, &self.position[axis], 0);
        }
        positions
    }
}

/// An agent that some of a leaf may want, with its squared distance from each of them.
#[derive(Clone, Copy, Default)]
struct Offer {
    distance2: [f32; FAN],
    place: u32,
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
        self.boxes.resize(2 * self.leaves.len(), Bounds::default());
        for (index, (leaf, entries)) in self.leaves.iter_mut().zip(self.entries.chunks(FAN)).enumerate() {
            for lane in 0..FAN {
                let Entry { position: [x, y, z], place } = *entries.get(lane).unwrap_or(&entries[0]);
                (leaf.position[0][lane], leaf.position[1][lane], leaf.position[2][lane], leaf.place[lane]) =
                    (x, y, z, place);
            }
            for (slot, entry) in ((index * FAN) as u32..).zip(entries) {
                self.slots[entry.place as usize] = slot;
            }
            self.boxes[2 * index + 1] = round(entries.iter());
        }
        self.fit([0, self.leaves.len()]);
    }

    /// Finds the boxes of the nodes over these leaves, and returns that of them all.
    fn fit(&mut self, leaves: [usize; 2]) -> Bounds {
        if let Some(halves) = halves(leaves) {
            let [one, other] = halves.map(|half| self.fit(half));
            self.boxes[name(leaves)] = one.with(other);
        }
        self.boxes[name(leaves)]
    }

    #[inline(always)]
    fn answer<S: Simd, const D: usize>(
        &self,
        simd: S,
        period: Point,
        Answers { first, count, found }: Answers,
        offers: &mut Vec<Offer>,
    ) {
        let mut least = [Fan::splat(simd, 0.0); MAX_NEAREST as usize];
        let mut chosen = [[0; FAN]; MAX_NEAREST as usize];
        let period =
            (period != [0.0; 3]).then_some(period.map(|period| if period > 0.0 { period } else { FAR }));
        for (own, found) in (first / FAN..).zip(found.chunks_mut(FAN * count)) {
            let offered = self.walk::<S, D>(simd, own, period, &mut least[..count], offers);
            choose(simd, &offers[..offered], &least[..count], &mut chosen, found);
        }
    }

    /// Fills `least` with the least squared distances from each agent of one leaf, and `offers` with all who
    /// may be at them, whose number it returns. Keeping distances alone in order takes a third of the work of keeping places with them.
    #[inline(always)]
    fn walk<S: Simd, const D: usize>(
        &self,
        simd: S,
        own: usize,
        period: Option<Point>,
        least: &mut [Fan<S>],
        offers: &mut Vec<Offer>,
    ) -> usize {
        let (me, my_box) = (self.leaves[own].load::<S, D>(simd), self.boxes[2 * own + 1]);
        let (my_place, nobody) =
            (u32x16::from_slice(simd, &self.leaves[own].place), me[0].constant(f32::INFINITY));
        least.fill(nobody);

        let (mut stack, mut depth, mut end) = ([[0; 2]; 32], 0, 0);
        let (mut node, mut limit) = ([0, self.leaves.len()], nobody);
        while let Some([low, high]) = halves(node) {
            (node, stack[depth]) = if own < low[1] { (low, high) } else { (high, low) };
            depth += 1;
        }
        loop {
            let bounds = &self.boxes[name(node)];
            let both = bounds.with(my_box);
            let period = period
                .filter(|period| (0..D).any(|axis| both.high[axis] - both.low[axis] > period[axis] / 2.0));
            if Fan::any(!limit.smaller(gap2(me, bounds, period))) {
                if let Some([low, high]) = halves(node) {
                    let off = |half| {
                        let Bounds { low, high } = self.boxes[name(half)];
                        (Vector(low) + Vector(high) - Vector(my_box.low) - Vector(my_box.high)).squared()
                    };
                    (node, stack[depth]) = if off(low) < off(high) { (low, high) } else { (high, low) };
                    depth += 1;
                    continue;
                }
                let (theirs, real) =
                    (&self.leaves[node[0]], Fan::first(simd, (self.entries.len() - node[0] * FAN).min(FAN)));
                let farthest = limit.constant(limit.0.reduce_max());
                let is_in_reach = real & !farthest.smaller(gap2(theirs.load::<S, D>(simd), &my_box, period));
                let first = end;
                make_room(offers, first + FAN);
                for at in members(is_in_reach.to_bitmask()) {
                    let point =
                        me.constant([theirs.position[0][at], theirs.position[1][at], theirs.position[2][at]]);
                    let mut distance2 = distance_squared(point - me, period);
                    if node[0] == own {
                        distance2 = Fan::select(my_place.simd_eq(theirs.place[at]), nobody, distance2);
                    }
                    distance2.0.store_array(&mut offers[end].distance2);
                    offers[end].place = theirs.place[at];
                    end += usize::from(Fan::any(!limit.smaller(distance2)));
                }
                for offer in &offers[first..end] {
                    insert(least, Fan::load(simd, &offer.distance2, 0));
                }
                limit = least[least.len() - 1];
            }
            let Some(next) = depth.checked_sub(1) else { return end };
            (node, depth) = (stack[next], next);
        }
    }
}

/// Puts a number in its rank in each lane's list, and drops the greatest.
#[inline(always)]
fn insert<V: Lane>(least: &mut [V], number: V) {
    let mut moving = number;
    for slot in least {
        (*slot, moving) = (slot.lesser(moving), slot.greater(number));
    }
}

/// Fills a row of `found` for each lane with the places, ascending, of the offers at its `least` distances.
#[inline(always)]
fn choose<S: Simd>(
    simd: S,
    offers: &[Offer],
    least: &[Fan<S>],
    chosen: &mut [[u32; FAN]; MAX_NEAREST as usize],
    found: &mut [u32],
) {
    let (count, limit) = (least.len(), least[least.len() - 1]);
    let mut taken = [0; FAN];
    for offer in offers {
        for lane in members((!limit.smaller(Fan::load(simd, &offer.distance2, 0))).to_bitmask()) {
            chosen[taken[lane % FAN] % MAX_NEAREST as usize][lane % FAN] = offer.place;
            taken[lane % FAN] += 1;
        }
    }
    for lane in (0..FAN).filter(|&lane| taken[lane] > count) {
        let mut tied: Vec<_> =
            offers.iter().map(|offer| (offer.distance2[lane].to_bits(), offer.place)).collect();
        tied.select_nth_unstable(count - 1);
        chosen.iter_mut().zip(&tied[..count]).for_each(|(rank, &(_, place))| rank[lane] = place);
    }
    for end in 1..count {
        let mut place = u32x16::from_slice(simd, &chosen[end]);
        for rank in &mut chosen[..end] {
            let other = u32x16::from_slice(simd, rank);
            other.min(place).store_array(rank);
            place = other.max(place);
        }
        place.store_array(&mut chosen[end]);
    }
    for (lane, row) in found.chunks_exact_mut(count).enumerate().take(FAN) {
        row.iter_mut().zip(&*chosen).for_each(|(place, rank)| *place = rank[lane]);
    }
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

/// No more than [`distance_squared`] to any point of a box, since rounding keeps order.
#[inline(always)]
fn gap2<V: Lane, const D: usize>(from: Vector<V, D>, bounds: &Bounds, period: Option<Point>) -> V {
    let (mut gap, low, high) = (from, from.constant(bounds.low), from.constant(bounds.high));
    for axis in 0..D {
        let (before, after) = (low[axis] - from[axis], from[axis] - high[axis]);
        gap[axis] = before.greater(after).greater(before.zero());
        if let Some(period) = period {
            gap[axis] = gap[axis].lesser(before.lesser(after) + period[axis]);
        }
    }
    gap.squared()
}

#[inline(always)]
fn halves([first, end]: [usize; 2]) -> Option<[[usize; 2]; 2]> {
    let middle = first.midpoint(end);
    (middle > first).then_some([[first, middle], [middle, end]])
}

/// Where the box of some leaves is kept.
#[inline(always)]
fn name([first, end]: [usize; 2]) -> usize {
    2 * first.midpoint(end) + usize::from(end - first == 1)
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
        let Some([[_, middle], _]) = halves([0, self.0.len().div_ceil(FAN)]) else { return Err(self) };
        // A sample finds the longest side well enough, and overlooks strays.
        let sample = round(self.0.iter().step_by(self.0.len() / 12));
        let length = |axis: usize| sample.high[axis] - sample.low[axis];
        let axis =
            (1..3).fold(0, |longest, axis| if length(axis) > length(longest) { axis } else { longest });
        self.0.select_nth_unstable_by(middle * FAN, |a, b| {
            a.position[axis].partial_cmp(&b.position[axis]).unwrap_or(std::cmp::Ordering::Equal)
        });
        let (low, high) = self.0.split_at_mut(middle * FAN);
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
