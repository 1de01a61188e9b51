//! Two lanes as one. Their operations alternate, so each fills the waits in the other's chain of
//! square roots and divisions.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shr, Sub};

use super::{Lane, Vector};

/// Two lanes as one.
#[derive(Clone, Copy)]
pub struct Twin<T>(pub T, pub T);

macro_rules! between_twins {
    ($($trait:ident::$method:ident),*) => {$(
        impl<T: $trait<Output = T>> $trait for Twin<T> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0), self.1.$method(other.1))
            }
        }
    )*};
}

macro_rules! with_a_number {
    ($($trait:ident<$number:ty>::$method:ident),*) => {$(
        impl<T: $trait<$number, Output = T>> $trait<$number> for Twin<T> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: $number) -> Self {
                Self(self.0.$method(other), self.1.$method(other))
            }
        }
    )*};
}

macro_rules! alone {
    ($($trait:ident::$method:ident),*) => {$(
        impl<T: $trait<Output = T>> $trait for Twin<T> {
            type Output = Self;

            #[inline(always)]
            fn $method(self) -> Self {
                Self(self.0.$method(), self.1.$method())
            }
        }
    )*};
}

between_twins!(Add::add, Sub::sub, Mul::mul, Div::div, BitAnd::bitand, BitOr::bitor, BitXor::bitxor);
with_a_number!(
    Add<f32>::add,
    Sub<f32>::sub,
    Mul<f32>::mul,
    Mul<u32>::mul,
    BitXor<u32>::bitxor,
    Shr<u32>::shr
);
alone!(Neg::neg, Not::not);

impl<V: Lane> Lane for Twin<V> {
    type Mask = Twin<V::Mask>;
    type Bits = Twin<V::Bits>;

    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self(self.0.constant(value), self.1.constant(value))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt(), self.1.sqrt())
    }

    #[inline(always)]
    fn floor(self) -> Self {
        Self(self.0.floor(), self.1.floor())
    }

    #[inline(always)]
    fn below(self, other: Self) -> Self::Mask {
        Twin(self.0.below(other.0), self.1.below(other.1))
    }

    #[inline(always)]
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self {
        Self(V::select(mask.0, yes.0, no.0), V::select(mask.1, yes.1, no.1))
    }

    #[inline(always)]
    fn from_whole(bits: Self::Bits) -> Self {
        Self(V::from_whole(bits.0), V::from_whole(bits.1))
    }

    #[inline(always)]
    fn any(mask: Self::Mask) -> bool {
        V::any(mask.0 | mask.1)
    }

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        Self(self.0.lesser(other.0), self.1.lesser(other.1))
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        Self(self.0.greater(other.0), self.1.greater(other.1))
    }
}

impl<V: Lane, const D: usize> Vector<V, D> {
    /// These agents' vectors and those of the `next`, as one.
    #[inline(always)]
    pub(crate) fn beside(self, next: Self) -> Vector<Twin<V>, D> {
        let mut both = Vector([Twin(self[0], next[0]); D]);
        for axis in 1..D {
            both[axis] = Twin(self[axis], next[axis]);
        }
        both
    }
}
