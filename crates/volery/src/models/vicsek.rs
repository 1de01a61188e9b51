//! Vicsek's particles. Over the `n` neighbours of one, itself among them:
//!
//! ```text
//! H = Σ unit(v_j)
//! angular:    v ← speed unit(H), turned by a uniform angle within ±noise / 2
//! vectorial:  v ← speed unit(H + noise n r)        r is a random unit vector
//! x ← x + v dt, with the new v if the update is forward and the old one if it is backward
//! ```

use std::f64::consts::TAU;

use super::{Arrow, Forces, Mover, Neighbor, Number, Rule, Sums, Tally, radius_or_any};
use crate::lanes::{Lane, Purpose, Vector, sin_cos};
use crate::scene::{NoiseKind, Update, Vicsek};

/// The rule of [`Vicsek`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct VicsekRule {
    speed: f32,
    radius: f32,
    nearest: usize,
    /// Angular noise is in whole turns.
    noise: f32,
    noise_kind: NoiseKind,
    update: Update,
    dt: f32,
}

impl VicsekRule {
    pub fn new(&Vicsek { speed, radius, noise, noise_kind, update, nearest }: &Vicsek, dt: f64) -> Self {
        let noise = if noise_kind == NoiseKind::Angular { noise / TAU } else { noise } as f32;
        let (speed, radius) = (speed as f32, radius_or_any(radius, nearest));
        Self { speed, radius, nearest: nearest as usize, noise, noise_kind, update, dt: dt as f32 }
    }
}

impl Tally for VicsekRule {
    /// H and n.
    type Sums = (Arrow, Number);

    fn radius(&self) -> f32 {
        self.radius
    }

    fn nearest(&self) -> usize {
        self.nearest
    }

    #[inline(always)]
    fn add<V: Lane, const D: usize>(
        &self,
        (headings, count): &mut Sums<Self, V, D>,
        neighbor: &Neighbor<V, D>,
    ) {
        let is_near = neighbor.within(self.radius);
        headings.add_where(is_near, neighbor.heading);
        *count = V::select(is_near, *count + 1.0, *count);
    }
}

impl Rule for VicsekRule {
    #[inline(always)]
    fn velocity<V: Lane, const D: usize>(
        &self,
        mover: &mut Mover<V, D>,
        (headings, count): Sums<Self, V, D>,
        urgent: Vector<V, D>,
        forces: &mut impl Forces<V, D>,
    ) -> Vector<V, D> {
        // At a radius of zero it has not even met itself.
        let headings = if self.radius * self.radius > 0.0 { headings } else { mover.heading };
        let mean = headings * (count.constant(1.0) / count.greater(count.constant(1.0)));
        forces.note_change(
            "alignment",
            mean.with_length(count.constant(self.speed)) - mover.velocity,
            self.dt,
        );
        let mut way = mean + urgent.times(self.dt / self.speed).tamed();
        if self.noise_kind == NoiseKind::Vectorial {
            way = way + mover.dice.direction(Purpose::NOISE).times(self.noise);
        }
        let mut heading = mover.heading_along(way);
        if self.noise_kind == NoiseKind::Angular {
            let turns = (mover.dice.uniform(Purpose::NOISE, 2) - 0.5) * self.noise;
            let (sin, cos) = sin_cos(turns - turns.floor());
            let aside = if D == 3 {
                mover.dice.direction(Purpose::NOISE).across_axis(heading)
            } else {
                heading.left()
            };
            heading = heading * cos + aside * sin;
        }
        heading.times(self.speed)
    }

    #[inline(always)]
    fn destination<V: Lane, const D: usize>(
        &self,
        mover: &Mover<V, D>,
        velocity: Vector<V, D>,
        dt: f32,
    ) -> Vector<V, D> {
        mover.position + if self.update == Update::Forward { velocity } else { mover.velocity }.times(dt)
    }
}
