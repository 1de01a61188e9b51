//! The rules that move agents, each written once over [`Lane`]s and for any dimension.
//!
//! A rule says what to add up for each neighbour, and how to move given the sums. The engine finds the
//! neighbours, and supplies what all rules share: edges, obstacles, flight and pursuit.

pub(crate) mod boids;
pub(crate) mod gait;
pub(crate) mod steering;
pub(crate) mod threat;
pub(crate) mod view;
pub(crate) mod walker;

use crate::lanes::{Dice, Lane, TINY, Twin, Vector};

/// The agents that a rule is moving.
#[derive(Clone, Copy)]
pub(crate) struct Mover<V: Lane, const D: usize> {
    pub position: Vector<V, D>,
    pub velocity: Vector<V, D>,
    /// The velocity at length 1, or zero at rest.
    pub heading: Vector<V, D>,
    pub dice: Dice<V>,
}

/// Another agent, as each mover sees it. Every mover meets itself once too, at distance zero.
#[derive(Clone, Copy)]
pub(crate) struct Neighbor<V: Lane, const D: usize> {
    /// The way to it, across the seam if that is shorter.
    pub offset: Vector<V, D>,
    /// The squared distance; infinite for movers that cannot see it.
    pub distance2: V,
    pub heading: Vector<V, D>,
}

impl<V: Lane, const D: usize> Neighbor<V, D> {
    /// The movers that see it nearer than `radius`.
    #[inline(always)]
    pub fn within(&self, radius: f32) -> V::Mask {
        self.distance2.smaller(self.distance2.constant(radius * radius))
    }

    /// `1 / |d|²` within `radius`, and zero beyond. At distance zero it is `1 / TINY`.
    #[inline(always)]
    pub fn inverse_square(&self, radius: f32) -> V {
        let distance2 = self.distance2.greater(self.distance2.constant(TINY));
        V::select(self.within(radius), distance2.constant(1.0) / distance2, distance2.zero())
    }
}

/// Something that movers add up over their neighbours.
///
/// The walk offers every neighbour within a radius, and others beyond it besides. So each term must count
/// only for the movers that have the neighbour [within](Neighbor::within) that radius or a smaller one.
pub(crate) trait Tally: Copy {
    type Sums<V: Lane, const D: usize>: Copy;

    /// The radius of [`Tally::add`].
    fn radius(&self) -> f32;

    fn add<V: Lane, const D: usize>(&self, sums: &mut Self::Sums<V, D>, neighbor: &Neighbor<V, D>);

    /// The radius of [`Tally::add_close`].
    fn close_radius(&self) -> f32 {
        0.0
    }

    /// Terms that are worth a pass of their own, because they cost more and far fewer neighbours count.
    #[inline(always)]
    fn add_close<V: Lane, const D: usize>(&self, _sums: &mut Self::Sums<V, D>, _neighbor: &Neighbor<V, D>) {}
}

/// A model's arithmetic: a tally, and how to move given its sums.
pub(crate) trait Rule: Tally + Sync {
    /// The name and radius of each part of the rule, for an inspector.
    fn radii(&self) -> impl Iterator<Item = (&'static str, f32)>;

    /// The sums over no neighbours.
    fn start<V: Lane, const D: usize>(zero: V) -> Self::Sums<V, D>;

    /// Two vectors' sums as one.
    fn beside<V: Lane, const D: usize>(sums: &[Self::Sums<V, D>; 2]) -> Self::Sums<Twin<V>, D>;

    /// The new velocity, given the sums and the acceleration that [`steering`] asks for.
    fn velocity<V: Lane, const D: usize>(
        &self,
        mover: &Mover<V, D>,
        sums: Self::Sums<V, D>,
        urgent: Vector<V, D>,
        forces: &mut impl Forces<V, D>,
    ) -> Vector<V, D>;
}

/// Takes note of each force as a step computes it. A plain step passes `()`, which notes nothing.
pub(crate) trait Forces<V, const D: usize> {
    /// Returns `force` as it is.
    fn note(&mut self, name: &'static str, force: Vector<V, D>) -> Vector<V, D>;
}

impl<V, const D: usize> Forces<V, D> for () {
    #[inline(always)]
    fn note(&mut self, _: &'static str, force: Vector<V, D>) -> Vector<V, D> {
        force
    }
}
