//! Reynolds' boids. With `d` the offset to a neighbour:
//!
//! ```text
//! S = -Σ d / |d|²    over 0 < |d| < separation.radius
//! A =  Σ unit(v_j)   over others with |d| < alignment.radius
//! C =  Σ d           over |d| < cohesion.radius
//!                    or, with `nearest`, A and C over so many nearest others
//! a = cap(w_s steer(S) + w_a steer(A) + w_c steer(C), max_force) + noise + urgent steering
//! v ← v + a dt, its length clamped to [min_speed, max_speed]
//! ```

use super::steering::Agility;
use super::{Arrow, Crowding, Forces, Mover, Neighbor, Rule, Sums, Tally, radius_or_any};
use crate::lanes::{Lane, Purpose, Vector};
use crate::scene::Boids;

/// The rule of [`Boids`]. Most flocks align and cohere over `ONE_RADIUS`, which saves a comparison a pair.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BoidsRule<const ONE_RADIUS: bool> {
    separation: Urge,
    alignment: Urge,
    cohesion: Urge,
    nearest: usize,
    agility: Agility,
    min_speed: f32,
    noise: f32,
    dt: f32,
}

#[derive(Clone, Copy, Debug)]
struct Urge {
    radius: f32,
    weight: f32,
}

impl<const ONE_RADIUS: bool> BoidsRule<ONE_RADIUS> {
    pub fn new(boids: &Boids, dt: f64) -> Self {
        let urge = |radius: f64, weight: f64| Urge { radius: radius as f32, weight: weight as f32 };
        let social =
            |radius, weight| Urge { radius: radius_or_any(radius, boids.nearest), ..urge(radius, weight) };
        Self {
            separation: urge(boids.separation.radius, boids.separation.weight),
            alignment: social(boids.alignment.radius, boids.alignment.weight),
            cohesion: social(boids.cohesion.radius, boids.cohesion.weight),
            nearest: boids.nearest as usize,
            agility: Agility::of(boids, dt),
            min_speed: boids.min_speed as f32,
            noise: boids.noise as f32,
            dt: dt as f32,
        }
    }
}

impl<const ONE_RADIUS: bool> Tally for BoidsRule<ONE_RADIUS> {
    /// The crowding that makes S, then A with the mover's own heading still in it, and C.
    type Sums = (Crowding, Arrow, Arrow);

    fn radius(&self) -> f32 {
        self.alignment.radius.max(self.cohesion.radius)
    }

    #[inline(always)]
    fn add<V: Lane, const D: usize>(
        &self,
        (_, headings, offsets): &mut Sums<Self, V, D>,
        neighbor: &Neighbor<V, D>,
    ) {
        let aligns = neighbor.within(self.alignment.radius);
        let coheres = if ONE_RADIUS { aligns } else { neighbor.within(self.cohesion.radius) };
        headings.add_where(aligns, neighbor.heading);
        offsets.add_where(coheres, neighbor.offset);
    }

    fn nearest(&self) -> usize {
        self.nearest
    }

    fn close_radius(&self) -> f32 {
        self.separation.radius
    }

    #[inline(always)]
    fn add_close<V: Lane, const D: usize>(
        &self,
        (crowding, ..): &mut Sums<Self, V, D>,
        neighbor: &Neighbor<V, D>,
    ) {
        neighbor.crowd(crowding, self.separation.radius);
    }
}

impl<const ONE_RADIUS: bool> Rule for BoidsRule<ONE_RADIUS> {
    fn radii(&self) -> Vec<(&'static str, f32)> {
        let urges =
            [("separation", self.separation), ("alignment", self.alignment), ("cohesion", self.cohesion)];
        urges.map(|(name, urge)| (name, urge.radius)).into()
    }

    #[inline(always)]
    fn velocity<V: Lane, const D: usize>(
        &self,
        mover: &mut Mover<V, D>,
        (crowding, headings, offsets): Sums<Self, V, D>,
        urgent: Vector<V, D>,
        forces: &mut impl Forces<V, D>,
    ) -> Vector<V, D> {
        let Self { separation, alignment, cohesion, agility, .. } = *self;
        let (away, along) =
            (mover.away(crowding), mover.without_own(headings, mover.heading, alignment.radius));
        let flocking = forces.note("separation", agility.steer(mover, away).times(separation.weight))
            + forces.note("alignment", agility.steer(mover, along).times(alignment.weight))
            + forces.note("cohesion", agility.steer(mover, offsets).times(cohesion.weight));
        let mut acceleration = flocking.capped(agility.max_force) + urgent;
        if self.noise > 0.0 {
            acceleration =
                acceleration + forces.note("noise", mover.dice.direction(Purpose::NOISE).times(self.noise));
        }

        let mut velocity = mover.velocity + acceleration.times(self.dt);
        let (speed, at_rest) = (velocity.length(), !velocity.is_some());
        velocity = velocity.with_length(speed.between(self.min_speed, agility.max_speed));
        if V::any(at_rest) {
            velocity.add_where(at_rest, mover.dice.direction(Purpose::SET_OFF).times(self.min_speed));
        }
        velocity
    }
}
