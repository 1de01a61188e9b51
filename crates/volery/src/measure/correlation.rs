//! The connected correlation of velocities, after Cavagna and others (2010).

use fearless_simd::{dispatch, prelude::*};
use serde::Serialize;

use super::{Mean, order};
use crate::lanes::{FAN, Fan, InstructionSet, Lane, Vector, mix64};
use crate::parallel::{Divisible, share};
use crate::space::Point;
use crate::space::columns::{self, Axes, Columns, State};
use crate::space::edges::folded;
use crate::space::grid::Grid;

const MAX_BINS: usize = 100;
/// So many agents' pairs share a histogram. The histograms are added in order, whichever thread filled them.
const BLOCK: usize = 32;

/// How alike two agents' departures from the mean velocity are, by their distance.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Correlation {
    /// The middle of each bin of distance that has a pair in it.
    pub distances: Vec<f64>,
    /// The mean product of the departures of those pairs, over the mean square of a departure.
    pub values: Vec<f64>,
    /// How many pairs those are.
    pub pairs: Vec<u64>,
    /// The distance at which the values first fall to zero. It is 0 if all have one velocity.
    pub length: f64,
    /// The greatest distance between two agents.
    pub extent: f64,
}

/// For each bin the sum of products and their number. One more bin takes what is not wanted.
type Histogram = [(f64, u64); MAX_BINS + 1];

impl Correlation {
    /// A larger flock is measured on so many of its agents, which a hash of their ids picks.
    pub const SAMPLE: usize = 4096;

    pub(super) fn of(grids: &[&Grid], period: Point, set: InstructionSet) -> Self {
        if order::count(grids) < 2 {
            return Self::default();
        }
        let mean = order::mean(grids, |grid| &grid.agents.velocity);
        let sample = sample(grids, mean);
        let extent = dispatch!(set.0, simd => extent(simd, &sample, grids, period));
        let variance = Mean::of(sample.iter().map(|agent| Vector(agent.velocity).squared().into())).value();
        let mut correlation = Self { extent: extent.into(), ..Self::default() };
        // Departures this small are rounding.
        if extent == 0.0 || variance.sqrt() <= 1e-6 * order::length(mean) {
            return correlation;
        }
        let bins = (2 * sample.len().isqrt()).min(MAX_BINS);
        let width = range(&sample, extent, period) / bins as f32;
        let mut blocks = vec![[(0.0, 0); MAX_BINS + 1]; sample.len().div_ceil(BLOCK)];
        share(Blocks { first: 0, agents: sample.len(), histograms: &mut blocks }, &|work| {
            for (first, histogram) in (work.first..).step_by(BLOCK).zip(work.histograms) {
                dispatch!(set.0, simd => count_pairs(simd, &sample, first, period, width, histogram));
            }
        });
        for bin in 0..bins {
            let (sum, pairs) =
                blocks.iter().fold((0.0, 0), |all, block| (all.0 + block[bin].0, all.1 + block[bin].1));
            if pairs > 0 {
                correlation.distances.push((bin as f64 + 0.5) * f64::from(width));
                correlation.values.push(sum / pairs as f64 / variance);
                correlation.pairs.push(pairs);
            }
        }
        Self { length: correlation.first_zero().min(correlation.extent), ..correlation }
    }

    fn first_zero(&self) -> f64 {
        let (mut near, mut above) = (0.0, 1.0);
        for (&distance, &value) in self.distances.iter().zip(&self.values) {
            if value <= 0.0 {
                return near + (distance - near) * above / (above - value);
            }
            (near, above) = (distance, value);
        }
        near
    }
}

/// The agents whose ids have the lowest hashes, in that order, with their velocities less the `mean`.
fn sample(grids: &[&Grid], mean: [f64; 3]) -> Columns {
    // Twice as many as are wanted pass this, so that only they need sorting.
    let limit = (2.0 * Correlation::SAMPLE as f64 / order::count(grids) as f64 * u64::MAX as f64) as u64;
    let places = grids.iter().enumerate().flat_map(|(group, grid)| {
        grid.agents.ids().iter().enumerate().map(move |(at, &id)| (mix64(id.into()), group, at))
    });
    let mut places: Vec<_> = places.filter(|&(hash, ..)| hash <= limit).collect();
    places.sort_unstable();
    let mut sample = Columns::new(3);
    sample.resize(places.len().min(Correlation::SAMPLE));
    for (slot, (_, group, at)) in places.into_iter().take(Correlation::SAMPLE).enumerate() {
        let state = grids[group].agents.get(at);
        let velocity = std::array::from_fn(|axis| (f64::from(state.velocity[axis]) - mean[axis]) as f32);
        sample.set(slot, State { velocity, ..state });
    }
    sample
}

/// How far the bins reach. A far stray must not stretch them until the whole flock is in the first.
fn range(sample: &Columns, extent: f32, period: Point) -> f32 {
    let position = |at| Vector(columns::point(&sample.position, at));
    let mut some: Vec<f32> = (1..sample.len().min(256))
        .map(|at| folded(position(at) - position(at - 1), period).length())
        .collect();
    some.sort_unstable_by(f32::total_cmp);
    let typical = some[some.len() / 2];
    // A hair more, so that the farthest pair is in the last bin.
    1.000_01 * if typical > 0.0 { extent.min(5.0 * typical) } else { extent }
}

/// The greatest distance in the sample, and then from either end of that to any agent, and on from there.
#[inline(always)]
fn extent<S: Simd>(simd: S, sample: &Columns, grids: &[&Grid], period: Point) -> f32 {
    let (mut most, mut from) = (0.0, [0.0; 3]);
    for at in 0..sample.len() {
        let point = columns::point(&sample.position, at);
        let (distance2, _) = farthest(simd, point, sample, at, period);
        if distance2 > most {
            (most, from) = (distance2, point);
        }
    }
    for _ in 0..if order::count(grids) > sample.len() { 3 } else { 0 } {
        let start = from;
        for Grid { agents, .. } in grids {
            let (distance2, at) = farthest(simd, start, agents, 0, period);
            if distance2 >= most {
                (most, from) = (distance2, columns::point(&agents.position, at));
            }
        }
    }
    most.sqrt()
}

/// The squared distance and the place of the agent that is farthest from a point, among those from `first` on.
#[inline(always)]
fn farthest<S: Simd>(simd: S, point: Point, agents: &Columns, first: usize, period: Point) -> (f32, usize) {
    let (mut most, mut place) = (Fan::splat(simd, 0.0), first);
    for at in (first..agents.len()).step_by(FAN) {
        let distance2 = distance_squared(simd, point, agents, at, period);
        let distance2 = Fan::select(Fan::first(simd, (agents.len() - at).min(FAN)), distance2, most.zero());
        if Fan::any(most.below(distance2)) {
            let greatest = distance2.0.reduce_max();
            place = at + distance2.0.as_slice().iter().position(|&lane| lane == greatest).unwrap_or(0);
            most = most.constant(greatest);
        }
    }
    (most.0.as_slice()[0], place)
}

/// Adds the pairs that each agent of the block at `first` makes with those after it.
#[inline(always)]
fn count_pairs<S: Simd>(
    simd: S,
    sample: &Columns,
    first: usize,
    period: Point,
    width: f32,
    histogram: &mut Histogram,
) {
    for own in first..sample.len().min(first + BLOCK) {
        let State { position, velocity, .. } = sample.get(own);
        for at in (own + 1..sample.len()).step_by(FAN) {
            let bins = distance_squared(simd, position, sample, at, period).sqrt() * (1.0 / width);
            let unwanted = bins.constant(MAX_BINS as f32);
            let bins =
                Fan::select(Fan::first(simd, (sample.len() - at).min(FAN)), bins.lesser(unwanted), unwanted);
            // Added to 2²³, a whole number stands in the low bits of a float.
            let bins = (bins.floor() + 8_388_608.0).0.to_bits();
            let theirs = load(simd, &sample.velocity, at);
            let products = theirs.dot(theirs.constant(velocity));
            for (&bin, &product) in bins.as_slice().iter().zip(products.0.as_slice()) {
                let (sum, pairs) = &mut histogram[(bin as u8 as usize).min(MAX_BINS)];
                (*sum, *pairs) = (*sum + f64::from(product), *pairs + 1);
            }
        }
    }
}

#[inline(always)]
fn distance_squared<S: Simd>(simd: S, point: Point, agents: &Columns, at: usize, period: Point) -> Fan<S> {
    let theirs = load(simd, &agents.position, at);
    let offset = theirs - theirs.constant(point);
    if period == [0.0; 3] { offset } else { folded(offset, period) }.squared()
}

#[inline(always)]
fn load<S: Simd>(simd: S, [x, y, z]: &Axes, at: usize) -> Vector<Fan<S>, 3> {
    let z = if z.is_empty() { Fan::splat(simd, 0.0) } else { Fan::load(simd, z, at) };
    Vector([Fan::load(simd, x, at), Fan::load(simd, y, at), z])
}

/// The histograms of consecutive blocks of a sample of `agents`, from the agent `first` on.
struct Blocks<'a> {
    first: usize,
    agents: usize,
    histograms: &'a mut [Histogram],
}

impl Divisible for Blocks<'_> {
    /// A few dozen pairs take as long as an agent's step.
    fn agents(&self) -> usize {
        self.histograms.len() * BLOCK * self.agents / 64
    }

    fn halve(self) -> Result<(Self, Self), Self> {
        let (half, Self { first, agents, .. }) = (self.histograms.len() / 2, &self);
        if half == 0 {
            return Err(self);
        }
        let (first, agents) = (*first, *agents);
        let (low, high) = self.histograms.split_at_mut(half);
        Ok((
            Self { first, agents, histograms: low },
            Self { first: first + half * BLOCK, agents, histograms: high },
        ))
    }
}
