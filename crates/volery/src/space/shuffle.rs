//! Copying arrays in a new order that is close to the old one.
//!
//! Sixteen consecutive outputs nearly all come from one window of 32 inputs, which AVX-512 rearranges in a
//! single instruction. The few that come from elsewhere are then copied one by one. Narrower vectors
//! would miss too often, so they copy everything one by one.

use bytemuck::Pod;
use fearless_simd::prelude::*;

use crate::lanes::{MAX_LANES, Wide};
use crate::parallel::make_room;

/// Working memory.
#[derive(Default)]
pub(crate) struct Shuffler {
    windows: Vec<u32>,
    picks: Vec<u32>,
    misses: Vec<u32>,
}

/// An order, ready to be applied to several arrays.
pub(crate) struct Shuffle<'a> {
    places: &'a [u32],
    /// Where each vector of outputs finds its inputs.
    windows: &'a [u32],
    /// For each output, its four bytes in the window.
    picks: &'a [u32],
    /// The outputs that the windows leave.
    misses: &'a [u32],
}

impl Shuffler {
    /// The shuffle whose outputs are the inputs at `places`, from arrays with the usual room past their end.
    #[inline(always)]
    pub fn plan<'a, S: Simd>(&'a mut self, simd: S, places: &'a [u32]) -> Shuffle<'a> {
        let lanes = Wide::<S>::LANES;
        let vectors = if 2 * lanes == MAX_LANES { places.len() / lanes } else { 0 };
        make_room(&mut self.windows, vectors);
        make_room(&mut self.picks, vectors * lanes);
        make_room(&mut self.misses, vectors * lanes + lanes);
        let mut misses = 0;
        for (vector, (window, places)) in
            self.windows[..vectors].iter_mut().zip(places.chunks_exact(lanes)).enumerate()
        {
            // The median of three, because any one may have come from afar.
            let (a, b, c) = (
                places[lanes / 4] + lanes as u32 / 4,
                places[lanes / 2],
                places[3 * lanes / 4].saturating_sub(lanes as u32 / 4),
            );
            *window = a.min(b).max(a.max(b).min(c)).saturating_sub(lanes as u32);
            let within = S::u32s::from_slice(simd, places) - *window;
            let missed = within.simd_ge(2 * lanes as u32);
            let picks = (within & (2 * lanes as u32 - 1)) * 0x0404_0404 + 0x0302_0100;
            picks.store_slice(&mut self.picks[vector * lanes..][..lanes]);
            misses +=
                Wide::<S>::append(Wide::indices(simd, vector * lanes), missed, &mut self.misses[misses..]);
        }
        Shuffle {
            places,
            windows: &self.windows[..vectors],
            picks: &self.picks[..vectors * lanes],
            misses: &self.misses[..misses],
        }
    }
}

impl Shuffle<'_> {
    /// Fills the front of `to`, from an array of 32-bit numbers.
    #[inline(always)]
    pub fn apply<S: Simd, T: Pod>(&self, simd: S, from: &[T], to: &mut [T]) {
        let lanes = Wide::<S>::LANES;
        let (from, to): (&[u32], &mut [u32]) =
            (bytemuck::cast_slice(from), bytemuck::cast_slice_mut(&mut to[..self.places.len()]));
        for ((&window, picks), to) in
            self.windows.iter().zip(self.picks.chunks_exact(lanes)).zip(to.chunks_exact_mut(lanes))
        {
            let (low, high) = from[window as usize..][..2 * lanes].split_at(lanes);
            let picks = S::u32s::from_slice(simd, picks).to_bytes();
            S::u32s::from_slice(simd, low)
                .concat_swizzle_dyn(S::u32s::from_slice(simd, high), picks)
                .store_slice(to);
        }
        for &at in self.misses {
            to[at as usize] = from[self.places[at as usize] as usize];
        }
        let done = self.picks.len();
        for (to, &place) in to[done..].iter_mut().zip(&self.places[done..]) {
            *to = from[place as usize];
        }
    }
}
