//! SIMD vectors as lanes, and the choice of instruction set.

use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Sub};

use fearless_simd::{Level, f32x16, mask32x16, prelude::*, u32x16};

use super::Lane;

/// The most lanes in two vectors of any processor. Arrays that lanes load from have this much room past their end.
pub(crate) const MAX_LANES: usize = 32;

/// As many `f32` as the processor's vectors hold.
#[derive(Clone, Copy)]
pub(crate) struct Wide<S: Simd>(pub S::f32s);

impl<S: Simd> Wide<S> {
    pub const LANES: usize = S::f32s::LEN;

    /// Loads as many lanes as there are values for, and zeros after them.
    #[inline(always)]
    pub fn load_clipped(simd: S, values: &[f32], at: usize) -> Self {
        if at + Self::LANES <= values.len() {
            return Self::load(simd, values, at);
        }
        std::hint::cold_path();
        let mut lanes = [0.0; MAX_LANES];
        lanes[..values.len() - at].copy_from_slice(&values[at..]);
        Self::load(simd, &lanes, 0)
    }

    #[inline(always)]
    pub fn store(self, values: &mut [f32], at: usize) {
        self.0.store_slice(&mut values[at..at + Self::LANES]);
    }

    /// Stores as many lanes as there is room for.
    #[inline(always)]
    pub fn store_clipped(self, values: &mut [f32], at: usize) {
        if at + Self::LANES <= values.len() {
            self.store(values, at);
        } else {
            std::hint::cold_path();
            let room = &mut values[at..];
            room.copy_from_slice(&self.0.as_slice()[..room.len()]);
        }
    }

    #[inline(always)]
    pub fn load_bits(simd: S, values: &[u32], at: usize) -> S::u32s {
        S::u32s::from_slice(simd, &values[at..at + Self::LANES])
    }

    /// Writes the chosen `values` to the front of `list`, and returns how many there were.
    #[inline(always)]
    pub fn append(values: S::u32s, chosen: S::mask32s, list: &mut [u32]) -> usize {
        values.compress(chosen).store_slice(&mut list[..Self::LANES]);
        chosen.to_bitmask().count_ones() as usize
    }
}

/// How many lanes a [`Fan`] has.
pub(crate) const FAN: usize = 16;

/// Sixteen `f32` on every processor, so that a sum across them has the same bits everywhere.
#[derive(Clone, Copy)]
pub(crate) struct Fan<S: Simd>(pub f32x16<S>);

macro_rules! operator {
    ($name:ident: $($trait:ident::$method:ident),*) => {$(
        impl<S: Simd> $trait for $name<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl<S: Simd> $trait<f32> for $name<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                Self(self.0.$method(other))
            }
        }
    )*};
}

/// Makes a lane of a vector type.
macro_rules! lane {
    ($name:ident($floats:ty, $bits:ty, $mask:ty)) => {
        impl<S: Simd> $name<S> {
            #[inline(always)]
            pub fn splat(simd: S, value: f32) -> Self {
                Self(<$floats>::splat(simd, value))
            }

            #[inline(always)]
            pub fn load(simd: S, values: &[f32], at: usize) -> Self {
                Self(<$floats>::from_slice(simd, &values[at..at + <$floats>::LEN]))
            }

            /// `first`, `first + 1` and so on.
            #[inline(always)]
            pub fn indices(simd: S, first: usize) -> $bits {
                const COUNTING: [u32; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
                <$bits>::from_slice(simd, &COUNTING[..<$bits>::LEN]) + first as u32
            }

            /// The first `count` lanes.
            #[inline(always)]
            pub fn first(simd: S, count: usize) -> $mask {
                Self::indices(simd, 0).cast_signed().simd_lt(count as i32)
            }
        }

        operator!($name: Add::add, Sub::sub, Mul::mul, Div::div);

        impl<S: Simd> Neg for $name<S> {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                Self(-self.0)
            }
        }

        impl<S: Simd> Lane for $name<S> {
            type Mask = $mask;
            type Bits = $bits;

            #[inline(always)]
            fn constant(self, value: f32) -> Self {
                Self::splat(self.0.token(), value)
            }

            #[inline(always)]
            fn sqrt(self) -> Self {
                Self(self.0.sqrt())
            }

            #[inline(always)]
            fn floor(self) -> Self {
                Self(self.0.floor())
            }

            #[inline(always)]
            fn below(self, other: Self) -> Self::Mask {
                self.0.simd_lt(other.0)
            }

            /// Such floats are ordered like their bits, and integer comparisons leave the float units free.
            #[inline(always)]
            fn smaller(self, other: Self) -> Self::Mask {
                self.0.to_bits().cast_signed().simd_lt(other.0.to_bits().cast_signed())
            }

            #[inline(always)]
            fn select(mask: Self::Mask, yes: Self, no: Self) -> Self {
                Self(mask.select(yes.0, no.0))
            }

            #[inline(always)]
            fn from_whole(bits: Self::Bits) -> Self {
                Self(<$floats>::float_from(bits.cast_signed()))
            }

            #[inline(always)]
            fn any(mask: Self::Mask) -> bool {
                mask.any_true()
            }

            #[inline(always)]
            fn lesser(self, other: Self) -> Self {
                Self(self.0.min(other.0))
            }

            #[inline(always)]
            fn greater(self, other: Self) -> Self {
                Self(self.0.max(other.0))
            }
        }
    };
}

lane!(Wide(S::f32s, S::u32s, S::mask32s));
lane!(Fan(f32x16<S>, u32x16<S>, mask32x16<S>));

/// The lanes that a mask's bits stand for.
#[inline(always)]
pub(crate) fn members(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then_some(mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// Runs `work` as a function of its own, with the instruction set of `simd`. A hot loop inlined into a
/// large function has its sums spilled to memory, which halves its speed.
///
/// `work` must use up something that it holds, such as a tuple with a `&mut` in it. A closure that could be
/// called twice is reached through a shim that is not inlined, and so runs without the instruction set.
#[inline(never)]
pub(crate) fn outlined<S: Simd, T>(simd: S, work: impl FnOnce() -> T) -> T {
    simd.vectorize(work)
}

/// A family of SIMD instructions that this processor has. All give the same run; the default is the fastest.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet(pub(crate) Level);

impl Default for InstructionSet {
    fn default() -> Self {
        Self(Level::new())
    }
}

impl InstructionSet {
    /// Those that this processor has, the fastest first.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        if best.as_sse2().is_some() {
            let levels = [
                best.as_avx512().map(Level::Avx512),
                best.as_avx2().map(Level::Avx2),
                best.as_sse4_2().map(Level::Sse4_2),
                best.as_sse2().map(Level::Sse2),
            ];
            return levels.into_iter().flatten().map(Self).collect();
        }
        vec![Self(best)]
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self.0 {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx512(_) => "avx512",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx2(_) => "avx2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Sse4_2(_) => "sse4.2",
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Sse2(_) => "sse2",
            #[cfg(target_arch = "aarch64")]
            Level::Neon(_) => "neon",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Level::WasmSimd128(_) => "simd128",
            _ => "scalar",
        })
    }
}
