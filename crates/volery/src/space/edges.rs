//! The edges of the world.

use super::Point;
use crate::lanes::{Lane, Vector};
use crate::scene::{Edges, Space};

/// The world's box. Unless its edges are open, its low corner is the anchor, so it starts at zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Arena {
    pub edges: Edges,
    pub size: Point,
}

impl Arena {
    pub fn new(space: &Space) -> Self {
        // Rounded down, so that no agent is outside the box that the scene gave.
        let narrow =
            |size: f64| if f64::from(size as f32) > size { (size as f32).next_down() } else { size as f32 };
        Self { edges: space.edges, size: space.extent().map(narrow) }
    }

    /// The length after which each axis repeats; zero where it does not.
    pub fn period(&self) -> Point {
        if self.edges == Edges::Wrap { self.size } else { [0.0; 3] }
    }

    /// The longest side.
    pub fn span(&self) -> f32 {
        self.size.into_iter().fold(0.0, f32::max)
    }

    /// Brings agents that have crossed an edge back in.
    #[inline(always)]
    pub fn confine<V: Lane, const D: usize>(&self, position: &mut Vector<V, D>, velocity: &mut Vector<V, D>) {
        for axis in 0..D {
            let (x, v) = (position[axis], velocity[axis]);
            let size = x.constant(self.size[axis]);
            let (under, over) = (x.below(x.zero()), !x.below(size));
            if self.edges == Edges::Open || self.size[axis] == 0.0 || !V::any(under | over) {
                continue;
            }
            if self.edges == Edges::Wrap {
                let wrapped = x - size * (x / size).floor();
                // Rounding can land on the far edge, which is the near one.
                let wrapped = V::select(wrapped.below(size), wrapped.greater(x.zero()), x.zero());
                position[axis] = V::select(under | over, wrapped, x);
            } else {
                let mirrored = V::select(under, -x, V::select(over, size - (x - size), x));
                position[axis] = mirrored.between(0.0, self.size[axis]);
                velocity[axis] = V::select(under, v.magnitude(), V::select(over, -v.magnitude(), v));
            }
        }
    }

    /// The point of the world that stands for `point`: the same one if it wraps, and else the nearest.
    pub fn admit(&self, point: Point) -> Point {
        std::array::from_fn(|axis| match (self.edges, self.size[axis]) {
            (Edges::Open, _) | (_, 0.0) => point[axis],
            (Edges::Wrap, size) => Some(point[axis].rem_euclid(size)).filter(|&x| x < size).unwrap_or(0.0),
            (Edges::Bounce | Edges::Steer, size) => point[axis].clamp(0.0, size),
        })
    }

    /// The shortest offset that leads where `offset` does, for two points in the world.
    #[inline(always)]
    pub fn shortest<V: Lane, const D: usize>(&self, offset: Vector<V, D>) -> Vector<V, D> {
        if self.edges == Edges::Wrap { folded(offset, self.size) } else { offset }
    }
}

/// An offset of less than one `period`, the shorter way round. A period of zero leaves its axis alone.
#[inline(always)]
pub(crate) fn folded<V: Lane, const D: usize>(mut offset: Vector<V, D>, period: Point) -> Vector<V, D> {
    for axis in 0..D {
        let (d, half) = (offset[axis], offset[axis].constant(period[axis] / 2.0));
        offset[axis] =
            V::select(half.below(d), d - period[axis], V::select(d.below(-half), d + period[axis], d));
    }
    offset
}
