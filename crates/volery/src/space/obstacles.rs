//! Obstacles as moving agents meet them: convex parts, each with a distance and a normal.

use std::ops::ControlFlow;

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::{Bounds, Point};
use crate::lanes::{Lane, TINY, Vector};

/// A convex part of an obstacle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    pub form: Form,
    pub bounds: Bounds,
    /// Agents stop this far short, which is more than rounding can add to a move.
    pub skin: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    Ball {
        center: Point,
        radius: f32,
    },
    /// The part's bounds themselves.
    Box,
    /// One side of a polygon.
    Side {
        from: Point,
        to: Point,
    },
}

/// A part as agents meet it.
#[derive(Clone, Copy)]
pub(crate) struct Surface<V, const D: usize> {
    pub distance: V,
    /// The direction that leads away from it.
    pub normal: Vector<V, D>,
    pub skin: V,
}

impl Part {
    #[inline(always)]
    pub fn met_from<V: Lane, const D: usize>(&self, point: Vector<V, D>) -> Surface<V, D> {
        let (distance, normal) = self.surface(point);
        Surface { distance, normal, skin: distance.constant(self.skin) }
    }

    /// The distance from points outside the part, and the direction that leads away from it.
    #[inline(always)]
    pub fn surface<V: Lane, const D: usize>(&self, point: Vector<V, D>) -> (V, Vector<V, D>) {
        let (away, radius) = match self.form {
            Form::Ball { center, radius } => (point - point.constant(center), radius),
            Form::Box => {
                let mut nearest = point;
                for axis in 0..D {
                    nearest[axis] = point[axis].between(self.bounds.low[axis], self.bounds.high[axis]);
                }
                (point - nearest, 0.0)
            }
            Form::Side { from, to } => {
                let side = Vector(to) - Vector(from);
                let (offset, along) = (point - point.constant(from), point.constant(side.0));
                let share = offset.dot(along) / point[0].constant(side.squared().max(TINY));
                // Beside the side, the way out is exactly square to it. Subtracting two near points would
                // tilt it, and let an agent that flies along the side slip through.
                let square = point.constant(side.left().unit().0);
                let beside = share.zero().below(share) & share.below(share.constant(1.0));
                let past_end =
                    Vector::select(share.below(share.constant(0.5)), offset, point - point.constant(to));
                (Vector::select(beside, square * offset.dot(square), past_end), 0.0)
            }
        };
        (away.length() - radius, away.unit())
    }
}

/// How much of a move the obstacles allow.
///
/// A convex part lies wholly behind the plane through its nearest point. A move that stops short of all
/// those planes can neither end inside an obstacle nor pass through one, however long it is.
pub(crate) struct Clearance<V, const D: usize> {
    /// The share of the move that is free.
    pub share: V,
    /// The normal of the surface that ends it.
    pub normal: Vector<V, D>,
}

impl<V: Lane, const D: usize> Clearance<V, D> {
    #[inline(always)]
    pub fn free(like: V) -> Self {
        Self { share: like.constant(1.0), normal: Vector::zero(like) }
    }

    #[inline(always)]
    pub fn limit(&mut self, Surface { distance, normal, skin }: Surface<V, D>, movement: Vector<V, D>) {
        let (gap, approach) = (distance - skin, -movement.dot(normal));
        // Within the skin an agent must be leaving, or rounding could carry it in along the surface.
        let allowed = gap.greater(movement.length() * -0.01);
        let share = V::select(gap.zero().below(gap), gap / approach, gap.zero());
        let ends = allowed.below(approach) & share.below(self.share);
        self.share = V::select(ends, share, self.share);
        self.normal = Vector::select(ends, normal, self.normal);
    }

    /// The agents whose move is cut short.
    #[inline(always)]
    pub fn blocked(&self) -> V::Mask {
        self.share.below(self.share.constant(1.0))
    }

    /// The velocity after bouncing off the surface, at an angle wide enough to leave its skin.
    #[inline(always)]
    pub fn bounced(&self, velocity: Vector<V, D>) -> Vector<V, D> {
        let (outward, speed) = (velocity.dot(self.normal), velocity.length());
        (velocity + self.normal * (outward.magnitude().greater(speed * 0.05) - outward)).with_length(speed)
    }
}

/// Numbered boxes, to be found by where they are.
#[derive(Clone, Debug)]
pub(crate) struct BoxTree(RTree<GeomWithData<Rectangle<[f64; 3]>, u32>>);

impl BoxTree {
    pub fn new(boxes: impl Iterator<Item = Bounds>) -> Self {
        let entry =
            |(bounds, at): (Bounds, u32)| GeomWithData::new(Rectangle::from_aabb(envelope(&bounds)), at);
        Self(RTree::bulk_load(boxes.zip(0..).map(entry).collect()))
    }

    /// Whether `test` holds for the number of any box that meets `region`.
    pub fn any(&self, region: &Bounds, mut test: impl FnMut(usize) -> bool) -> bool {
        let visit = |entry: &GeomWithData<_, u32>| {
            if test(entry.data as usize) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        self.0.locate_in_envelope_intersecting_int(envelope(region), visit).is_break()
    }

    /// Calls `visit` with the number of each box that meets `region`, in no set order.
    pub fn each(&self, region: &Bounds, mut visit: impl FnMut(usize)) {
        self.any(region, |at| {
            visit(at);
            false
        });
    }
}

fn envelope(bounds: &Bounds) -> AABB<[f64; 3]> {
    AABB::from_corners(bounds.low.map(f64::from), bounds.high.map(f64::from))
}
