//! Picking the k nearest of those offered, for sixteen agents at once.
//!
//! Only distances are kept in order while offers come in, which takes a third of the work of keeping places
//! with them. The places are picked out at the end.

use fearless_simd::{prelude::*, u32x16};

use crate::lanes::{FAN, Fan, Lane, members};
use crate::scene::MAX_NEAREST;

/// An agent that some may want, with its squared distance from each.
#[derive(Clone, Copy, Default)]
pub(super) struct Offer {
    distance2: [f32; FAN],
    place: u32,
}

impl Offer {
    #[inline(always)]
    pub fn new<S: Simd>(distance2: Fan<S>, place: u32) -> Self {
        let mut offer = Self { distance2: [0.0; FAN], place };
        distance2.0.store_array(&mut offer.distance2);
        offer
    }
}

/// Each lane's `count` least numbers, ascending. Squares are ordered like their bits.
pub(super) struct Podium<S: Simd> {
    least: [u32x16<S>; MAX_NEAREST as usize],
    count: usize,
    /// The last of the least squared distances.
    limit: Fan<S>,
}

impl<S: Simd> Podium<S> {
    #[inline(always)]
    pub fn new(simd: S, count: usize) -> Self {
        Self { least: [u32x16::splat(simd, 0); MAX_NEAREST as usize], count, limit: Fan::splat(simd, 0.0) }
    }

    /// Starts afresh, and returns how far anyone may be and still be wanted.
    #[inline(always)]
    pub fn clear(&mut self) -> Fan<S> {
        self.limit = self.limit.constant(f32::INFINITY);
        self.least[..self.count].fill(self.limit.0.to_bits());
        self.limit
    }

    /// Whether any lane would take someone at this squared distance, or tie with them.
    #[inline(always)]
    pub fn wants(&self, distance2: Fan<S>) -> bool {
        !self.limit.smaller(distance2).all_true()
    }

    /// Ranks the distances of `offers`, and returns the greatest squared distance that any lane still wants.
    #[inline(always)]
    pub fn rank(&mut self, simd: S, offers: &[Offer]) -> Fan<S> {
        for pair in offers.chunks(2) {
            let bits = |offer: &Offer| offer.distance2.map(f32::to_bits);
            let second = pair.get(1).map_or([u32::MAX; FAN], bits);
            self.insert(u32x16::from_slice(simd, &bits(&pair[0])), u32x16::from_slice(simd, &second));
        }
        self.limit = Fan(self.least[self.count - 1].bitcast());
        self.limit.constant(self.limit.0.reduce_max())
    }

    /// Puts two numbers in their ranks, and drops the two greatest. Two at once halves the loads and stores.
    #[inline(always)]
    fn insert(&mut self, mut one: u32x16<S>, mut other: u32x16<S>) {
        for slot in &mut self.least[..self.count] {
            let kept = slot.min(one);
            (one, *slot, other) = (slot.max(one), kept.min(other), kept.max(other));
        }
    }

    /// Fills a row of `found` for each lane with the places, ascending, of the nearest of all `offers`. Of two at
    /// one distance, the one placed first is nearer.
    #[inline(always)]
    pub fn choose(&mut self, simd: S, offers: &mut [Offer], found: &mut [u32]) {
        let (count, nobody, mut taken) = (self.count, u32x16::splat(simd, u32::MAX), u32x16::splat(simd, 0));
        let mut wanted = 0;
        for at in 0..offers.len() {
            offers[wanted] = offers[at];
            wanted += usize::from(self.wants(Fan::load(simd, &offers[at].distance2, 0)));
        }
        self.least[..count].fill(nobody);
        for pair in offers[..wanted].chunks(2) {
            let mut places = [nobody; 2];
            for (place, offer) in places.iter_mut().zip(pair) {
                let is_too_far = self.limit.smaller(Fan::load(simd, &offer.distance2, 0));
                *place = is_too_far.select(nobody, u32x16::splat(simd, offer.place));
                taken = is_too_far.select(taken, taken + 1);
            }
            self.insert(places[0], places[1]);
        }
        for (lane, row) in found.chunks_exact_mut(count).enumerate().take(FAN) {
            row.iter_mut().zip(&self.least).for_each(|(place, rank)| *place = rank[lane]);
        }
        for lane in members(taken.simd_gt(count as u32).to_bitmask()) {
            break_tie(&mut offers[..wanted], lane, &mut found[lane * count..][..count]);
        }
    }
}

#[cold]
fn break_tie(offers: &mut [Offer], lane: usize, row: &mut [u32]) {
    offers.select_nth_unstable_by_key(row.len() - 1, |offer| (offer.distance2[lane].to_bits(), offer.place));
    row.iter_mut().zip(offers).for_each(|(place, offer)| *place = offer.place);
    row.sort_unstable();
}
