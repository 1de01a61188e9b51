//! What a tally adds up, described apart from the lanes and the dimension that it is added up in.

use crate::lanes::{Lane, Twin, Vector};

/// The shape of a tally's sums: [`Number`], [`Arrow`], or a tuple of shapes.
pub trait Shape {
    /// The sums of some agents.
    type Of<V: Lane, const D: usize>: Copy;

    /// The sums over no neighbours.
    fn zero<V: Lane, const D: usize>(like: V) -> Self::Of<V, D>;

    /// Two vectors' sums as one.
    #[doc(hidden)]
    fn beside<V: Lane, const D: usize>(these: Self::Of<V, D>, next: Self::Of<V, D>) -> Self::Of<Twin<V>, D>;

    /// Shows `visit` each lane of the sums.
    #[doc(hidden)]
    fn each<V: Lane, const D: usize>(sums: &mut Self::Of<V, D>, visit: &mut dyn FnMut(&mut V));
}

/// A sum of numbers. It is held in a [`Lane`].
pub struct Number;

impl Shape for Number {
    type Of<V: Lane, const D: usize> = V;

    #[inline(always)]
    fn zero<V: Lane, const D: usize>(like: V) -> V {
        like.zero()
    }

    #[inline(always)]
    fn beside<V: Lane, const D: usize>(these: V, next: V) -> Twin<V> {
        Twin(these, next)
    }

    fn each<V: Lane, const D: usize>(sum: &mut V, visit: &mut dyn FnMut(&mut V)) {
        visit(sum);
    }
}

/// A sum of vectors. It is held in a [`Vector`].
pub struct Arrow;

impl Shape for Arrow {
    type Of<V: Lane, const D: usize> = Vector<V, D>;

    #[inline(always)]
    fn zero<V: Lane, const D: usize>(like: V) -> Vector<V, D> {
        Vector::zero(like)
    }

    #[inline(always)]
    fn beside<V: Lane, const D: usize>(these: Vector<V, D>, next: Vector<V, D>) -> Vector<Twin<V>, D> {
        these.beside(next)
    }

    fn each<V: Lane, const D: usize>(sum: &mut Vector<V, D>, visit: &mut dyn FnMut(&mut V)) {
        sum.0.iter_mut().for_each(visit);
    }
}

macro_rules! tuple {
    ($($shape:ident.$at:tt),*) => {
        impl<$($shape: Shape),*> Shape for ($($shape,)*) {
            type Of<V: Lane, const D: usize> = ($($shape::Of<V, D>,)*);

            #[inline(always)]
            fn zero<V: Lane, const D: usize>(like: V) -> Self::Of<V, D> {
                ($($shape::zero(like),)*)
            }

            #[inline(always)]
            fn beside<V: Lane, const D: usize>(these: Self::Of<V, D>, next: Self::Of<V, D>) -> Self::Of<Twin<V>, D> {
                ($($shape::beside::<V, D>(these.$at, next.$at),)*)
            }

            fn each<V: Lane, const D: usize>(sums: &mut Self::Of<V, D>, visit: &mut dyn FnMut(&mut V)) {
                $($shape::each::<V, D>(&mut sums.$at, visit);)*
            }
        }
    };
}

tuple!(A.0, B.1);
tuple!(A.0, B.1, C.2);
tuple!(A.0, B.1, C.2, E.3);
