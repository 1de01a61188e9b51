//! Random numbers that are the same on every machine.

use std::ops::Range;

use rand::seq::SliceRandom;
use rand::{Rng, RngCore, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub(crate) struct Dice(ChaCha8Rng);

impl Dice {
    /// A stream that has nothing in common with that of any other `key`.
    pub fn new(key: [u64; 4]) -> Self {
        let bytes = key.map(u64::to_le_bytes);
        Self(ChaCha8Rng::from_seed(std::array::from_fn(|at| bytes[at / 8][at % 8])))
    }

    /// A seed that is short enough to type.
    pub fn seed(&mut self) -> u64 {
        self.0.next_u32().into()
    }

    /// Uniform in `range`, which may be a single point.
    pub fn within(&mut self, range: Range<f64>) -> f64 {
        range.start + (range.end - range.start) * self.0.gen_range(0.0..1.0)
    }

    /// Uniform within `reach` of 0.
    pub fn around(&mut self, reach: f64) -> f64 {
        self.within(-reach..reach)
    }

    /// Uniform in the logarithm, so that each doubling is as likely as the next.
    pub fn scale(&mut self, range: Range<f64>) -> f64 {
        libm::exp(self.within(libm::log(range.start)..libm::log(range.end)))
    }

    /// True with the probability `share`.
    pub fn chance(&mut self, share: f64) -> bool {
        self.0.gen_bool(share)
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        items.shuffle(&mut self.0);
    }
}
