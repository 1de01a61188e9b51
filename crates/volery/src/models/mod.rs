//! The rules that move agents, each written once over [`Lane`]s and for any dimension.
//!
//! A rule says what to add up for each neighbour, and how to move given the sums. The engine finds the
//! neighbours, and supplies what all rules share: edges, obstacles, flight and pursuit.

pub(crate) mod boids;
pub(crate) mod couzin;
pub(crate) mod gait;
pub(crate) mod route;
pub(crate) mod spin;
pub(crate) mod steering;
mod sums;
pub(crate) mod swarm;
pub(crate) mod threat;
pub(crate) mod vicsek;
pub(crate) mod view;
pub(crate) mod walker;

use crate::lanes::{Dice, Lane, Purpose, TINY, Vector};
pub use sums::{Arrow, Number, Shape};

/// The sums of a tally, for some agents.
pub type Sums<T, V, const D: usize> = <<T as Tally>::Sums as Shape>::Of<V, D>;

/// `Σ d / |d|²` and `Σ 1 / |d|²`, which [`Neighbor::crowd`] adds up and [`Mover::away`] makes a push of.
pub type Crowding = (Arrow, Number);

/// The radius of a tally that heeds the [nearest](Tally::nearest): every neighbour in view is within it.
pub const ANY_DISTANCE: f32 = 1e19;

fn radius_or_any(radius: f64, nearest: u32) -> f32 {
    if nearest > 0 { ANY_DISTANCE } else { radius as f32 }
}

/// The agents that a rule is moving.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Mover<V: Lane, const D: usize> {
    /// Where they are, from the world's anchor.
    pub position: Vector<V, D>,
    /// Their velocities.
    pub velocity: Vector<V, D>,
    /// The velocities at length 1, or zero at rest.
    pub heading: Vector<V, D>,
    /// Their random numbers for this step.
    pub dice: Dice<V>,
    /// What a rule that [has memory](Rule::HAS_MEMORY) left here in the last step. It starts at zero.
    pub memory: Vector<V, D>,
}

impl<V: Lane, const D: usize> Mover<V, D> {
    /// `way` at length 1. Where it has none, that is the mover's heading, or for one at rest a random direction.
    #[inline(always)]
    pub fn heading_along(&self, way: Vector<V, D>) -> Vector<V, D> {
        let way = Vector::select(way[0].constant(1e-12).below(way.squared()), way, self.heading);
        if V::any(!way.is_some()) {
            return Vector::select(way.is_some(), way.unit(), self.dice.direction(Purpose::SET_OFF));
        }
        way.unit()
    }

    /// `-Σ d / |d|²`. Where another agent is at this very point, it is a random unit vector.
    #[inline(always)]
    pub fn away(&self, (offsets, pressure): (Vector<V, D>, V)) -> Vector<V, D> {
        // Each agent at this point adds 1 / TINY to the pressure, the mover itself for one.
        let shares_point = pressure.constant(1.5 / TINY).below(pressure);
        if V::any(shares_point) {
            return Vector::select(shares_point, self.dice.direction(Purpose::PART), -offsets);
        }
        -offsets
    }

    /// A `sum` over the neighbours within `radius`, less the mover's `own` term.
    #[inline(always)]
    pub fn without_own(&self, sum: Vector<V, D>, own: Vector<V, D>, radius: f32) -> Vector<V, D> {
        let others = if radius * radius > 0.0 { sum - own } else { sum };
        // Where the others cancel, taking out one's own leaves only rounding.
        others.only((own.squared() * 1e-12).below(others.squared()))
    }
}

/// Another agent, as each mover sees it. Every mover meets itself once too, at distance zero.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Neighbor<V: Lane, const D: usize> {
    /// The way to it, across the seam if that is shorter.
    pub offset: Vector<V, D>,
    /// The squared distance; infinite for movers that cannot see it.
    pub distance2: V,
    /// Its velocity.
    pub velocity: Vector<V, D>,
    /// Its velocity at length 1, or zero at rest.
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

    /// Adds it to the [`Crowding`] within `radius`.
    #[inline(always)]
    pub fn crowd(&self, (offsets, pressure): &mut (Vector<V, D>, V), radius: f32) {
        let inverse = self.inverse_square(radius);
        (*offsets, *pressure) = (*offsets + self.offset * inverse, *pressure + inverse);
    }
}

/// Something that movers add up over their neighbours.
///
/// The walk offers every neighbour within a radius, and others beyond it besides. So each term must count
/// only for the movers that have the neighbour [within](Neighbor::within) that radius or a smaller one.
pub trait Tally: Copy {
    /// What it adds up, such as `(Arrow, Number)`. All sums start at zero.
    type Sums: Shape;

    /// The radius of [`Tally::add`].
    fn radius(&self) -> f32;

    /// Above 0, [`Tally::add`] gets only the mover and so many nearest others, at most
    /// [`MAX_NEAREST`](crate::scene::MAX_NEAREST). The radius should then be [`ANY_DISTANCE`].
    fn nearest(&self) -> usize {
        0
    }

    /// Adds a neighbour's terms.
    fn add<V: Lane, const D: usize>(&self, sums: &mut Sums<Self, V, D>, neighbor: &Neighbor<V, D>);

    /// The radius of [`Tally::add_close`].
    fn close_radius(&self) -> f32 {
        0.0
    }

    /// Terms that are worth a pass of their own, because they cost more and far fewer neighbours count.
    #[inline(always)]
    fn add_close<V: Lane, const D: usize>(&self, _sums: &mut Sums<Self, V, D>, _neighbor: &Neighbor<V, D>) {}
}

/// How far [`Tally::add`] and [`Tally::add_close`] look by distance. One that heeds the nearest does not.
#[inline(always)]
pub(crate) fn metric_radii(tally: &impl Tally) -> [f32; 2] {
    [if tally.nearest() > 0 { 0.0 } else { tally.radius() }, tally.close_radius()]
}

/// A model's arithmetic: a tally, and how to move given its sums.
pub trait Rule: Tally + Send + Sync + 'static {
    /// Whether each agent keeps a vector of its own from step to step, in [`Mover::memory`].
    const HAS_MEMORY: bool = false;

    /// The name and radius of each part of the rule, for an inspector.
    fn radii(&self) -> Vec<(&'static str, f32)> {
        vec![("neighbors", self.radius())]
    }

    /// The new velocity, given the sums and the `urgent` acceleration that the group's steering asks for.
    fn velocity<V: Lane, const D: usize>(
        &self,
        mover: &mut Mover<V, D>,
        sums: Sums<Self, V, D>,
        urgent: Vector<V, D>,
        forces: &mut impl Forces<V, D>,
    ) -> Vector<V, D>;

    /// Where the new `velocity` leads in a step of `dt`, if no edge or obstacle is in the way.
    #[inline(always)]
    fn destination<V: Lane, const D: usize>(
        &self,
        mover: &Mover<V, D>,
        velocity: Vector<V, D>,
        dt: f32,
    ) -> Vector<V, D> {
        mover.position + velocity.times(dt)
    }
}

/// Takes note of each force as a step computes it, for an inspector. A plain step notes nothing.
pub trait Forces<V: Lane, const D: usize> {
    /// Returns the acceleration `force` as it is.
    fn note(&mut self, name: &'static str, force: Vector<V, D>) -> Vector<V, D>;

    /// Like [`Forces::note`], for a `change` of velocity in a step of `dt`.
    #[inline(always)]
    fn note_change(&mut self, name: &'static str, change: Vector<V, D>, dt: f32) -> Vector<V, D> {
        self.note(name, change.times(1.0 / dt.max(TINY)));
        change
    }
}

impl<V: Lane, const D: usize> Forces<V, D> for () {
    #[inline(always)]
    fn note(&mut self, _: &'static str, force: Vector<V, D>) -> Vector<V, D> {
        force
    }
}
