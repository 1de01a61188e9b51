//! How far and how widely agents look, in a world that may wrap.

use super::edges::{Arena, folded};
use super::{Bounds, Point, padded_reach};
use crate::lanes::{Lane, Vector};
use crate::models::Neighbor;

/// Farther than any agent gets.
pub(super) const FAR: f32 = 1e30;
/// A [`Sight::view`] that hides nobody.
const ALL_ROUND: f32 = -2.0;

/// How far and how widely agents look.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sight {
    pub reach: f32,
    /// The period of each axis that wraps and is long enough that only one copy of an agent is in reach.
    pub period: Point,
    /// The period of each axis that wraps and is not. Every agent along it is a candidate, once.
    pub fold: Point,
    pub folds: bool,
    /// `cos |cos|` of half the field of view, if that is not all round.
    pub view: Option<f32>,
    span: f32,
}

impl Sight {
    pub fn new(reach: f32, degrees: f64, arena: &Arena) -> Self {
        let short = |period: f32| period < reach * 2.01;

        Self {
            reach,
            period: arena.period().map(|period| if short(period) { 0.0 } else { period }),
            fold: arena.period().map(|period| if short(period) { period } else { 0.0 }),
            folds: arena.period().into_iter().any(|period| period > 0.0 && short(period)),
            view: (degrees < 360.0)
                .then(|| libm::cos(degrees.to_radians() / 2.0))
                .map(|cos| (cos * cos.abs()) as f32),
            span: arena.period().into_iter().fold(0.0, f32::max),
        }
    }

    /// The [`Sight::view`] of agents that are `facing` some way. One at rest faces none, and sees all round.
    #[inline(always)]
    pub fn cone<V: Lane, const D: usize>(&self, facing: Vector<V, D>) -> V {
        V::select(
            facing.is_some(),
            facing[0].constant(self.view.unwrap_or(ALL_ROUND)),
            facing[0].constant(ALL_ROUND),
        )
    }

    /// An agent at `offset`, as those with this `cone` see it. `FOLD` and `CONE` can be false to save
    /// work where no axis folds or the view is all round.
    #[inline(always)]
    pub fn see<V: Lane, const D: usize, const FOLD: bool, const CONE: bool>(
        &self,
        [offset, velocity, heading]: [Vector<V, D>; 3],
        facing: Vector<V, D>,
        cone: V,
    ) -> Neighbor<V, D> {
        let offset = if FOLD { folded(offset, self.fold) } else { offset };
        let mut distance2 = offset.squared();
        if CONE {
            let ahead = offset.dot(facing);
            distance2 = V::select(
                (ahead * ahead.magnitude()).below(cone * distance2),
                cone.constant(f32::INFINITY),
                distance2,
            );
        }
        Neighbor { offset, distance2, velocity, heading }
    }

    /// `bounds`, without ends on the axes that fold.
    #[inline(always)]
    pub fn unfolded(&self, mut bounds: Bounds) -> Bounds {
        for axis in 0..3 {
            if self.fold[axis] > 0.0 {
                (bounds.low[axis], bounds.high[axis]) = (-FAR, FAR);
            }
        }
        bounds
    }

    /// The reach from coordinate `x`, with room for rounding.
    #[inline(always)]
    pub fn stride(&self, x: f32) -> f32 {
        padded_reach(self.reach, self.span, x)
    }

    /// A box that holds everything in sight from within `bounds`.
    #[inline(always)]
    pub fn around(&self, bounds: Bounds) -> Bounds {
        self.unfolded(bounds).grown(self.reach, self.span)
    }
}
