//! Vectors of lanes, in 2D and 3D alike.

use std::ops::{Add, Index, IndexMut, Mul, Neg, Sub};

use super::{Lane, TINY};

/// A vector in `D` dimensions for each of several agents.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vector<V, const D: usize>(pub [V; D]);

/// Builds a vector axis by axis. A closure would do, but nothing makes sure that one is inlined.
macro_rules! by_axis {
    ($like:expr, $axis:ident => $component:expr) => {{
        let mut result = $like;
        for $axis in 0..D {
            result.0[$axis] = $component;
        }
        result
    }};
}

impl<V: Lane, const D: usize> Vector<V, D> {
    /// The zero vector, in lanes like `like`.
    #[inline(always)]
    pub fn zero(like: V) -> Self {
        Self([like.zero(); D])
    }

    /// The first `D` of `components`, for every agent.
    #[inline(always)]
    pub fn constant(self, components: [f32; 3]) -> Self {
        by_axis!(self, axis => self[0].constant(components[axis]))
    }

    /// One vector for every agent, in lanes like `like`.
    #[inline(always)]
    pub fn spread(like: V, vector: Vector<f32, D>) -> Self {
        by_axis!(Self::zero(like), axis => like.constant(vector[axis]))
    }

    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> V {
        let mut sum = self[0] * other[0];
        for axis in 1..D {
            sum = sum + self[axis] * other[axis];
        }
        sum
    }

    /// The squared length.
    #[inline(always)]
    pub fn squared(self) -> V {
        self.dot(self)
    }

    /// The length.
    #[inline(always)]
    pub fn length(self) -> V {
        self.squared().sqrt()
    }

    /// Where the vector is long enough to have a direction.
    #[inline(always)]
    pub fn is_some(self) -> V::Mask {
        self[0].constant(TINY).below(self.squared())
    }

    /// The same direction at another length. Zero stays zero.
    #[inline(always)]
    pub fn with_length(self, length: V) -> Self {
        self * V::select(self.is_some(), length / self.length(), length.zero())
    }

    /// The same direction at length 1. Zero stays zero.
    #[inline(always)]
    pub fn unit(self) -> Self {
        self.with_length(self[0].constant(1.0))
    }

    /// Shortened to `most`, if it is longer.
    #[inline(always)]
    pub fn capped(self, most: f32) -> Self {
        self * self.cap_factor(most)
    }

    /// The same vector, unless it is too long to square: then one about the same way that is not.
    #[inline(always)]
    pub fn tamed(self) -> Self {
        by_axis!(self, axis => self[axis].between(-1e18, 1e18))
    }

    /// What [`Vector::capped`] multiplies by.
    #[inline(always)]
    pub fn cap_factor(self, most: f32) -> V {
        self[0].constant(most) / self.length().greater(self[0].constant(most.greater(TINY)))
    }

    /// A quarter turn to the left about the z axis; for a vector along that axis, another right angle.
    #[inline(always)]
    pub fn left(self) -> Self {
        let mut left = Self::zero(self[0]);
        (left[0], left[1]) = (-self[1], self[0]);
        let mut other = Self::zero(self[0]);
        other[0] = self[D - 1];
        Self::select(left.is_some(), left, other)
    }

    /// What remains once its part along the unit `axis` is gone.
    #[inline(always)]
    pub fn without(self, axis: Self) -> Self {
        self - axis * self.dot(axis)
    }

    /// The direction of [what remains](Vector::without); its left, if nothing does.
    #[inline(always)]
    pub fn across_axis(self, axis: Self) -> Self {
        let rest = self.without(axis);
        Self::select(rest[0].constant(1e-8).below(rest.squared()), rest, self.left()).unit()
    }

    /// `yes` where the mask is set, and `no` elsewhere.
    #[inline(always)]
    pub fn select(mask: V::Mask, yes: Self, no: Self) -> Self {
        by_axis!(yes, axis => V::select(mask, yes[axis], no[axis]))
    }

    /// This vector where the mask is set, and zero elsewhere.
    #[inline(always)]
    pub fn only(self, mask: V::Mask) -> Self {
        Self::select(mask, self, Self::zero(self[0]))
    }

    /// Adds `other` where the mask is set.
    #[inline(always)]
    pub fn add_where(&mut self, mask: V::Mask, other: Self) {
        *self = Self::select(mask, *self + other, *self);
    }

    /// Multiplies by a number that all agents share.
    #[inline(always)]
    pub fn times(self, factor: f32) -> Self {
        self * self[0].constant(factor)
    }
}

impl<V: Lane> Vector<V, 2> {
    /// A quarter turn to the left.
    #[inline(always)]
    pub fn across(self) -> Self {
        Self([-self[1], self[0]])
    }

    /// The cross product, which is positive where `other` points to the left.
    #[inline(always)]
    pub fn cross(self, other: Self) -> V {
        self[0] * other[1] - self[1] * other[0]
    }

    /// This direction turned left by up to a radian, at length 1.
    #[inline(always)]
    pub fn turned(self, angle: V) -> Self {
        let square = angle * angle;
        let sin = angle * (square * (square * (1.0 / 120.0) - 1.0 / 6.0) + 1.0);
        let cos = square * (square * (1.0 / 24.0) - 0.5) + 1.0;
        (self * cos + self.across() * sin).unit()
    }
}

impl<const D: usize> Default for Vector<f32, D> {
    fn default() -> Self {
        Self([0.0; D])
    }
}

impl<V: Lane, const D: usize> Add for Vector<V, D> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        by_axis!(self, axis => self[axis] + other[axis])
    }
}

impl<V: Lane, const D: usize> Sub for Vector<V, D> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        by_axis!(self, axis => self[axis] - other[axis])
    }
}

impl<V: Lane, const D: usize> Mul<V> for Vector<V, D> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: V) -> Self {
        by_axis!(self, axis => self[axis] * factor)
    }
}

impl<V: Lane, const D: usize> Neg for Vector<V, D> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        by_axis!(self, axis => -self[axis])
    }
}

impl<V, const D: usize> Index<usize> for Vector<V, D> {
    type Output = V;

    #[inline(always)]
    fn index(&self, axis: usize) -> &V {
        &self.0[axis]
    }
}

impl<V, const D: usize> IndexMut<usize> for Vector<V, D> {
    #[inline(always)]
    fn index_mut(&mut self, axis: usize) -> &mut V {
        &mut self.0[axis]
    }
}
