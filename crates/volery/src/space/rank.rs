//! Ordering one strip's agents by (x, id), with almost no branch that depends on the data.
//!
//! A counting sort puts them in about one bucket each. An agent's exact rank is then its place, less those
//! just before it that belong after it, plus those just after it that belong before it.

use fearless_simd::prelude::*;

use super::columns::Columns;
use super::shuffle::Shuffler;
use crate::lanes::{Lane, MAX_LANES, Wide};
use crate::parallel::make_room;

/// Counting ranks costs time in proportion to the fullest bucket, so fuller ones get a comparison sort.
const FULLEST: usize = 64;
/// So few agents are sooner compared than counted.
const FEW: usize = 4;
/// The room before and after the bucketed values.
const MARGIN: usize = FULLEST + MAX_LANES;

/// Working memory. `places` are indices into the unsorted arrays, and each goes with its `x`.
#[derive(Default)]
pub(super) struct Ranker {
    places: Vec<u32>,
    x: Vec<f32>,
    /// Each agent's bucket, and later its rank.
    slots: Vec<u32>,
    /// How many came before each agent into its bucket.
    arrivals: Vec<u32>,
    starts: Vec<u32>,
    bucketed_places: Vec<u32>,
    bucketed_x: Vec<f32>,
}

impl Ranker {
    /// The places in `members`, in the order (x, id).
    #[inline(always)]
    pub fn order<'a, S: Simd>(
        &mut self,
        simd: S,
        from: &Columns,
        members: impl Iterator<Item = &'a [u32]>,
        shuffler: &mut Shuffler,
    ) -> &[u32] {
        let mut len = 0;
        for piece in members {
            make_room(&mut self.places, len + piece.len());
            self.places[len..][..piece.len()].copy_from_slice(piece);
            len += piece.len();
        }
        if len <= FEW {
            sort(from, &mut self.places[..len]);
            return &self.places[..len];
        }
        for list in [&mut self.slots, &mut self.arrivals, &mut self.starts, &mut self.bucketed_places] {
            make_room(list, len + MAX_LANES);
        }
        make_room(&mut self.x, len + MAX_LANES);
        make_room(&mut self.bucketed_x, len + 2 * MARGIN);

        shuffler.plan(simd, &self.places[..len]).apply(simd, &from.position[0], &mut self.x);
        let fullest = self.bucket(simd, len);
        self.bucketed_x[..MARGIN].fill(f32::NEG_INFINITY);
        self.bucketed_x[MARGIN + len..][..MARGIN].fill(f32::INFINITY);
        let window = if fullest > FULLEST { self.sort_full_buckets(from, len) } else { fullest };
        self.count_ranks(simd, from, len, window);
        let places = &mut self.places[..len];
        for (&rank, &place) in self.slots[..len].iter().zip(&self.bucketed_places) {
            places[rank as usize] = place;
        }
        places
    }

    /// Fills `starts` and the bucketed arrays, and returns the largest size.
    #[inline(always)]
    fn bucket<S: Simd>(&mut self, simd: S, len: usize) -> usize {
        let [low, high] = extremes(simd, &self.x[..len]);
        let buckets = bucket_count(len);
        let last = (buckets - 1) as f32;
        let scale = (last / (high - low)).min(f32::MAX);
        for at in (0..len).step_by(Wide::<S>::LANES) {
            let bucket = ((Wide::load(simd, &self.x, at) - low) * scale).between(0.0, last);
            let bucket = S::i32s::truncate_from(bucket.0).cast_unsigned();
            bucket.store_slice(&mut self.slots[at..at + Wide::<S>::LANES]);
        }

        let (starts, buckets) = (&mut self.starts[..buckets], &self.slots[..len]);
        starts.fill(0);
        for (&bucket, arrival) in buckets.iter().zip(&mut self.arrivals) {
            *arrival = starts[bucket as usize];
            starts[bucket as usize] += 1;
        }
        let (fullest, mut total) = (starts.iter().fold(0, |most, &count| count.max(most)), 0);
        for start in &mut *starts {
            (*start, total) = (total, total + *start);
        }

        let (places, xs) = (&mut self.bucketed_places[..len], &mut self.bucketed_x[MARGIN..][..len]);
        for (((&bucket, &arrival), &place), &x) in
            buckets.iter().zip(&self.arrivals).zip(&self.places).zip(&self.x)
        {
            let at = (starts[bucket as usize] + arrival) as usize;
            (places[at], xs[at]) = (place, x);
        }
        fullest as usize
    }

    /// Sorts the buckets that are too full to count in, and returns the largest size of the others.
    #[cold]
    fn sort_full_buckets(&mut self, from: &Columns, len: usize) -> usize {
        let x = &from.position[0];
        let (mut start, mut fullest) = (0, 1);
        for &end in self.starts[1..bucket_count(len)].iter().chain(&[len as u32]) {
            let places = &mut self.bucketed_places[start..end as usize];
            if places.len() > FULLEST {
                sort(from, places);
                for (to, &place) in self.bucketed_x[MARGIN + start..].iter_mut().zip(&*places) {
                    *to = x[place as usize];
                }
            } else {
                fullest = fullest.max(places.len());
            }
            start = end as usize;
        }
        fullest
    }

    /// Fills `slots` with ranks, given that no agent is `window` or more from where it belongs.
    #[inline(always)]
    fn count_ranks<S: Simd>(&mut self, simd: S, from: &Columns, len: usize, window: usize) {
        for at in (0..len).step_by(Wide::<S>::LANES) {
            let around = &self.bucketed_x[at..at + 2 * MARGIN];
            let x = Wide::load(simd, around, MARGIN);
            let (mut rank, mut closest) = (Wide::indices(simd, at), x.constant(1.0));
            for away in 1..window.min(FULLEST) {
                let (before, after) =
                    (Wide::load(simd, around, MARGIN - away), Wide::load(simd, around, MARGIN + away));
                rank = x.below(before).select(rank - 1, rank);
                rank = after.below(x).select(rank + 1, rank);
                closest = closest.lesser(Wide((x - before).0.abs()));
            }
            rank.store_slice(&mut self.slots[at..at + Wide::<S>::LANES]);
            let mut tied = (closest.0.simd_eq(0.0) & Wide::first(simd, len - at)).to_bitmask();
            while tied != 0 {
                self.break_tie(from, at + tied.trailing_zeros() as usize, window);
                tied &= tied - 1;
            }
        }
    }

    /// Ranks an agent before those with the same x and a higher id that stand before it.
    #[cold]
    fn break_tie(&mut self, from: &Columns, at: usize, window: usize) {
        let (x, id) = (&self.bucketed_x[MARGIN..], |at: usize| from.id[self.bucketed_places[at] as usize]);
        for before in
            ((at + 1).saturating_sub(window)..at).filter(|&before| x[before] == x[at] && id(before) > id(at))
        {
            self.slots[before] += 1;
            self.slots[at] -= 1;
        }
    }
}

/// The same order by comparison.
fn sort(from: &Columns, places: &mut [u32]) {
    let (x, id) = (|place: u32| from.position[0][place as usize], |place: u32| from.id[place as usize]);
    places.sort_unstable_by(|&a, &b| x(a).total_cmp(&x(b)).then_with(|| id(a).cmp(&id(b))));
}

fn bucket_count(agents: usize) -> usize {
    agents.clamp(1, 1 << 24)
}

/// The least and the greatest of some values; there must be one.
#[inline(always)]
pub(super) fn extremes<S: Simd>(simd: S, values: &[f32]) -> [f32; 2] {
    let Some(last) = values.len().checked_sub(Wide::<S>::LANES) else {
        return values.iter().fold([values[0]; 2], |[low, high], &x| [low.lesser(x), high.greater(x)]);
    };
    let (mut low, mut high) = (Wide::load(simd, values, last), Wide::load(simd, values, last));
    for at in (0..last).step_by(Wide::<S>::LANES) {
        let values = Wide::load(simd, values, at);
        (low, high) = (low.lesser(values), high.greater(values));
    }
    [low.0.reduce_min(), high.0.reduce_max()]
}
