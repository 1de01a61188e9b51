//! Random numbers without a state: each is hashed from who draws it, when and for what.

use super::{Lane, Vector};

/// What a random number is for. Different purposes give independent numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Purpose(pub u32);

impl Purpose {
    /// Where an agent starts.
    pub const PLACE: Self = Self(0);
    /// Which way an agent faces at the start, or on setting off from rest.
    pub const SET_OFF: Self = Self(1);
    /// Which way agents at one point part.
    pub const PART: Self = Self(2);
    /// A model's noise.
    pub const NOISE: Self = Self(3);
    /// A walker's size and speed.
    pub const BUILD: Self = Self(4);
    /// Where a walker goes that was told no place.
    pub const GOAL: Self = Self(5);
    /// When a walker gives way.
    pub const PATIENCE: Self = Self(6);
    /// Which way an agent wanders.
    pub const WANDER: Self = Self(7);
}

/// The random numbers of some agents at one step.
#[derive(Clone, Copy)]
pub struct Dice<V: Lane> {
    key: u64,
    id: V::Bits,
}

impl<V: Lane> Dice<V> {
    /// The dice of the agents with these ids.
    #[inline(always)]
    pub fn new(seed: u64, step: u64, id: V::Bits) -> Self {
        Self { key: mix64(mix64(seed) ^ step), id }
    }

    /// The same agents' dice at another step.
    #[inline(always)]
    pub(crate) fn at(self, seed: u64, step: u64) -> Self {
        Self::new(seed, step, self.id)
    }

    /// The `nth` number for a purpose, uniform in [0, 1).
    #[inline(always)]
    pub fn uniform(self, purpose: Purpose, nth: u32) -> V {
        let key = mix64(self.key ^ (u64::from(purpose.0) << 32 | u64::from(nth)));
        let bits = mix32::<V>(mix32::<V>(self.id ^ key as u32) ^ (key >> 32) as u32);
        V::from_whole(bits >> 8) * (1.0 / (1 << 24) as f32)
    }

    /// A vector whose components are independent, with mean 0 and variance 1. Each is a sum of three uniform
    /// numbers, which is close to normal.
    #[inline(always)]
    pub fn normal<const D: usize>(self, purpose: Purpose) -> Vector<V, D> {
        let mut normal = Vector([V::from_whole(self.id >> 8); D]);
        for axis in 0..D {
            let nth = 3 * axis as u32;
            normal[axis] = (self.uniform(purpose, nth)
                + self.uniform(purpose, nth + 1)
                + self.uniform(purpose, nth + 2)
                - 1.5)
                * 2.0;
        }
        normal
    }

    /// A unit vector, uniform on the circle or the sphere.
    #[inline(always)]
    pub fn direction<const D: usize>(self, purpose: Purpose) -> Vector<V, D> {
        let (sin, cos) = sin_cos(self.uniform(purpose, 0));
        let mut direction = Vector::zero(sin);
        (direction[0], direction[1]) = (cos, sin);
        if D == 3 {
            let height = self.uniform(purpose, 1) * 2.0 - 1.0;
            direction = direction * (-(height * height) + 1.0).sqrt();
            direction[D - 1] = height;
        }
        direction
    }
}

impl Dice<f32> {
    /// [`Dice::direction`] for a dimension known only at run time, with z = 0 in 2D.
    pub(crate) fn heading(self, purpose: Purpose, dimensions: usize) -> [f32; 3] {
        if dimensions == 3 {
            return self.direction(purpose).0;
        }
        let [x, y] = self.direction(purpose).0;
        [x, y, 0.0]
    }
}

/// The sine and cosine of `turns` whole turns, in [0, 1], from polynomials that round alike everywhere.
#[inline(always)]
pub fn sin_cos<V: Lane>(turns: V) -> (V, V) {
    let halves = (turns * 2.0 + 0.5).floor();
    let x = (turns - halves * 0.5) * std::f32::consts::TAU;
    let square = x * x;
    // Taylor series by Horner's rule. With |x| at most a quarter turn, the next terms are below rounding.
    let (mut sin, mut cos) = (x.constant(1.0), x.constant(1.0));
    for n in [12.0, 10.0, 8.0, 6.0, 4.0, 2.0] {
        sin = sin * square * (-1.0 / (n * (n + 1.0))) + 1.0;
        cos = cos * square * (-1.0 / (n * (n - 1.0))) + 1.0;
    }
    let sign = (halves - 1.0).magnitude() * 2.0 - 1.0;
    (sin * x * sign, cos * sign)
}

/// The finaliser of `MurmurHash3`: a bijection in which each bit in stirs every bit out.
#[inline(always)]
fn mix32<V: Lane>(bits: V::Bits) -> V::Bits {
    let bits = (bits ^ (bits >> 16)) * 0x85eb_ca6b;
    let bits = (bits ^ (bits >> 13)) * 0xc2b2_ae35;
    bits ^ (bits >> 16)
}

/// One round of `SplitMix64`.
#[inline(always)]
pub(crate) fn mix64(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lanes::Word;

    #[test]
    fn sine_and_cosine_match_the_library() {
        for at in 0..=10_000 {
            let turns = at as f32 / 10_000.0;
            let (sin, cos) = sin_cos(turns);
            let (true_sin, true_cos) = (f64::from(turns) * std::f64::consts::TAU).sin_cos();
            assert!((f64::from(sin) - true_sin).hypot(f64::from(cos) - true_cos) < 4e-7, "at {turns}");
        }
    }

    /// Chi-squared over a 16 by 16 table has 255 degrees of freedom: 255 ± 23.
    #[test]
    fn neighbouring_ids_steps_seeds_and_purposes_are_independent() {
        let draw = |[seed, step, id, purpose]: [u32; 4]| {
            (Dice::<f32>::new(seed.into(), step.into(), Word(id)).uniform(Purpose(purpose), 0) * 16.0)
                as usize
        };
        for varied in 0..4 {
            let mut table = [0.0_f64; 256];
            for at in 0..25_600 {
                let mut input = [1, 2, 3, 4];
                input[varied] = 2 * at;
                let first = draw(input);
                input[varied] += 1;
                table[first * 16 + draw(input)] += 1.0;
            }
            let chi_squared: f64 = table.iter().map(|count| (count - 100.0).powi(2) / 100.0).sum();
            assert!((165.0..345.0).contains(&chi_squared), "input {varied}: {chi_squared}");
        }
    }
}
