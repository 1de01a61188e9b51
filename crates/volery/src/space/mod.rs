//! Where things are: edges, obstacles, and the search for neighbours.
//!
//! Everything here is `f32`, relative to the world's anchor. Points have three coordinates, with z = 0
//! in 2D; loops that run for every agent are generic in the dimension instead.

pub(crate) mod batch;
pub(crate) mod candidates;
pub(crate) mod column;
pub(crate) mod columns;
pub(crate) mod edges;
pub(crate) mod grid;
mod nearest;
pub(crate) mod obstacles;
mod podium;
mod rank;
pub(crate) mod search;
pub(crate) mod shuffle;
pub(crate) mod sight;
pub(crate) mod solids;
pub(crate) mod sort;
pub(crate) mod thicket;
pub(crate) mod topology;
pub(crate) mod walk;

use crate::lanes::Lane;

/// A position or a velocity.
pub(crate) type Point = [f32; 3];

/// A box along the axes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bounds {
    pub low: Point,
    pub high: Point,
}

impl Bounds {
    pub fn point(point: Point) -> Self {
        Self { low: point, high: point }
    }

    /// The smallest box round both.
    #[inline(always)]
    pub fn with(mut self, other: Self) -> Self {
        for axis in 0..3 {
            (self.low[axis], self.high[axis]) =
                (self.low[axis].lesser(other.low[axis]), self.high[axis].greater(other.high[axis]));
        }
        self
    }

    /// Larger by the [`padded_reach`] on every side.
    #[inline(always)]
    pub fn grown(self, reach: f32, span: f32) -> Self {
        let mut grown = self;
        for axis in 0..3 {
            grown.low[axis] -= padded_reach(reach, span, self.low[axis]);
            grown.high[axis] += padded_reach(reach, span, self.high[axis]);
        }
        grown
    }

    #[inline(always)]
    pub fn meets(&self, other: &Self) -> bool {
        (0..3).all(|axis| self.low[axis] <= other.high[axis] && other.low[axis] <= self.high[axis])
    }
}

/// `reach`, and whatever rounding can add to it at coordinate `x` in a world that wraps after `span`.
#[inline(always)]
fn padded_reach(reach: f32, span: f32, x: f32) -> f32 {
    reach + (reach + span + x.abs()) * (4.0 * f32::EPSILON)
}
