//! The inertial spin model. With `u` the heading and `w = du/dt`, which the spin `χ u × w` stands for:
//!
//! ```text
//! χ dw/dt = the part across u of (J Σ u_j + ξ) - η w       ξ is white noise of variance 2 η T
//! v = speed u
//! ```
//!
//! A step changes `w` with the friction taken implicitly, and then turns `u` and `w` together by `|w| dt`.

use std::f32::consts::TAU;

use super::{Arrow, Forces, Mover, Neighbor, Rule, Sums, Tally, radius_or_any};
use crate::lanes::{Lane, Purpose, Vector, sin_cos};
use crate::scene::Spin;

/// The rule of [`Spin`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct SpinRule {
    speed: f32,
    radius: f32,
    nearest: usize,
    /// What a step adds to `w` for each unit of heading, of noise and of steering.
    pull: f32,
    kick: f32,
    steering: f32,
    /// The share of `w` that outlasts a step.
    kept: f32,
    dt: f32,
}

impl SpinRule {
    pub fn new(spin: &Spin, dt: f64) -> Self {
        let pull = spin.coupling * dt / spin.inertia;
        Self {
            speed: spin.speed as f32,
            radius: radius_or_any(spin.radius, spin.nearest),
            nearest: spin.nearest as usize,
            pull: pull as f32,
            kick: ((2.0 * spin.friction * spin.temperature * dt).sqrt() / spin.inertia) as f32,
            // Steering of weight 1 pulls as hard as one neighbour.
            steering: (pull * 4.0 * dt / spin.speed).min(1e18) as f32,
            kept: (1.0 / (1.0 + spin.friction * dt / spin.inertia)) as f32,
            dt: dt as f32,
        }
    }
}

impl Tally for SpinRule {
    /// Σ u. The mover's own heading has no part across itself, so it can stay in.
    type Sums = Arrow;

    fn radius(&self) -> f32 {
        self.radius
    }

    fn nearest(&self) -> usize {
        self.nearest
    }

    #[inline(always)]
    fn add<V: Lane, const D: usize>(&self, headings: &mut Vector<V, D>, neighbor: &Neighbor<V, D>) {
        headings.add_where(neighbor.within(self.radius), neighbor.heading);
    }
}

impl Rule for SpinRule {
    /// It is `w`.
    const HAS_MEMORY: bool = true;

    #[inline(always)]
    fn velocity<V: Lane, const D: usize>(
        &self,
        mover: &mut Mover<V, D>,
        headings: Sums<Self, V, D>,
        urgent: Vector<V, D>,
        forces: &mut impl Forces<V, D>,
    ) -> Vector<V, D> {
        let heading = mover.heading_along(mover.heading);
        forces.note("momentum", mover.memory.times(self.speed));
        forces.note("alignment", headings.without(heading).times(self.pull * self.speed));
        let torque = headings.times(self.pull)
            + mover.dice.normal(Purpose::NOISE).times(self.kick)
            + urgent.tamed().times(self.steering);
        // A quarter turn in a step is already more than the equations can follow.
        let turning =
            (mover.memory + torque).tamed().without(heading).times(self.kept).capped(TAU / 4.0 / self.dt);

        let (rate, aside) = (turning.length(), turning.unit());
        let (sin, cos) = sin_cos(rate * (self.dt / TAU));
        mover.memory = (aside * cos - heading * sin) * rate;
        (heading * cos + aside * sin).times(self.speed)
    }
}
