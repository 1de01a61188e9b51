//! Following a path, with no memory of how far along it an agent has got.

use super::Mover;
use super::steering::Agility;
use crate::lanes::{Lane, Vector};
use crate::space::Point;
use crate::space::edges::Arena;

/// A straight part of a path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub middle: Point,
    /// At length 1.
    pub along: Point,
    pub half: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Route {
    pub legs: Vec<Leg>,
    /// Where it ends, unless it is closed.
    pub end: Option<Point>,
    pub radius: f32,
    /// How far ahead an agent looks for the path, which is what lets it round a corner.
    pub lead: f32,
    /// How far before the end an agent slows down.
    pub slowing: f32,
    pub weight: f32,
}

impl Route {
    /// Steering along the nearest leg that is not yet behind, and back to it from beyond the radius.
    #[inline(always)]
    pub fn steer<V: Lane, const D: usize>(
        &self,
        agility: Agility,
        arena: &Arena,
        mover: &Mover<V, D>,
    ) -> Vector<V, D> {
        let (ahead, zero) = (mover.position + mover.heading.times(self.lead), mover.position[0].zero());
        let (mut least, mut way, mut stray) = (zero + f32::MAX, mover.heading, Vector::zero(zero));
        let mut is_last = zero.below(zero);
        for (at, leg) in self.legs.iter().enumerate() {
            let (along, from_middle) =
                (ahead.constant(leg.along), arena.shortest(ahead - ahead.constant(leg.middle)));
            let gone = from_middle.dot(along);
            let to_leg = along * gone.between(-leg.half, leg.half) - from_middle;
            // Where a path crosses itself, the leg that leads on wins over one that is a little nearer.
            let turn = (-mover.heading.dot(along) + 1.0) * (self.radius + self.lead);
            let cost = to_leg.squared() + turn * turn;
            let is_nearer = cost.below(least);
            let is_best = if self.end.is_some() && at + 1 == self.legs.len() {
                is_last = is_nearer & (zero + (leg.half - self.slowing - self.radius)).below(gone);
                is_nearer
            } else {
                is_nearer & gone.below(zero + leg.half)
            };
            least = V::select(is_best, cost, least);
            (way, stray) = (Vector::select(is_best, along, way), Vector::select(is_best, to_leg, stray));
        }
        let back = stray.with_length((stray.length() - self.radius).greater(zero));
        let onward = agility.turn(mover, way.times(self.lead) + back).times(self.weight);
        let Some(end) = self.end else { return onward };
        let to_end = arena.shortest(ahead.constant(end) - mover.position);
        Vector::select(is_last, agility.arrive(mover, to_end, self.slowing, self.weight), onward)
    }
}
