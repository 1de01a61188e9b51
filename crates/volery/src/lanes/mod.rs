//! The number type that rules are written in.
//!
//! A [`Lane`] holds one number for each of several agents. A rule written over it has no branches on
//! those numbers, and uses only operations that IEEE 754 defines exactly, so it gives each agent the same
//! bits at any width. Mark every function over lanes `#[inline(always)]`: it gets the processor's
//! instruction set only by being inlined, and otherwise runs several times slower without a warning.

mod random;
mod scalar;
mod twin;
mod vector;
mod wide;

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shr, Sub};

pub(crate) use random::mix64;
pub use random::{Dice, Purpose, sin_cos};
pub use scalar::Word;
pub use twin::Twin;
pub use vector::Vector;
pub use wide::InstructionSet;
pub(crate) use wide::{FAN, Fan, MAX_LANES, Wide, members, outlined};

/// A closure that is sure to be inlined, as all code over lanes must be.
macro_rules! inlined {
    ($($closure:tt)*) => {
        std::convert::identity(#[inline(always)] $($closure)*)
    };
}
pub(crate) use inlined;

/// Squared lengths up to this count as zero: the reciprocals of smaller ones overflow when squared.
pub const TINY: f32 = 1e-30;

/// An `f32` for each of several agents.
pub trait Lane:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
{
    /// A yes or no for each agent.
    type Mask: Copy + BitAnd<Output = Self::Mask> + BitOr<Output = Self::Mask> + Not<Output = Self::Mask>;
    /// A wrapping `u32` for each agent.
    type Bits: Copy
        + BitXor<Output = Self::Bits>
        + BitXor<u32, Output = Self::Bits>
        + Mul<u32, Output = Self::Bits>
        + Shr<u32, Output = Self::Bits>;

    /// `value` for every agent. It takes `self` as proof that the processor has these lanes.
    fn constant(self, value: f32) -> Self;
    /// The square root.
    fn sqrt(self) -> Self;
    /// The largest whole number not above this one.
    fn floor(self) -> Self;
    /// Where `self < other`.
    fn below(self, other: Self) -> Self::Mask;
    /// `yes` where the mask is set, and `no` elsewhere.
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// Whole numbers below 2²⁴, converted.
    fn from_whole(bits: Self::Bits) -> Self;
    /// False only if the mask is clear for every agent. Use it to skip work, never to change a result.
    fn any(mask: Self::Mask) -> bool;

    /// Where `self < other`, for numbers without a sign bit, such as squares. It can be faster.
    #[inline(always)]
    fn smaller(self, other: Self) -> Self::Mask {
        self.below(other)
    }

    /// Zero for every agent.
    #[inline(always)]
    fn zero(self) -> Self {
        self.constant(0.0)
    }

    /// The lesser of two numbers, neither of them NaN.
    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        Self::select(self.below(other), self, other)
    }

    /// The greater of two numbers, neither of them NaN.
    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        Self::select(other.below(self), self, other)
    }

    /// The nearest number from `low` to `high`.
    #[inline(always)]
    fn between(self, low: f32, high: f32) -> Self {
        self.greater(self.constant(low)).lesser(self.constant(high))
    }

    /// The absolute value.
    #[inline(always)]
    fn magnitude(self) -> Self {
        self.greater(-self)
    }
}
