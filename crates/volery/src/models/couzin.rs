//! Couzin's zones. With `d` the offset to another animal:
//!
//! ```text
//! R = -Σ unit(d)      in the zone of repulsion, all round
//! O =  Σ unit(v_j)    in the zone of orientation, in view
//! A =  Σ unit(d)      in the zone of attraction, in view
//! wish = unit(R) if anyone is in the first zone, else unit(O + A), else its heading
//! it turns toward wish + noise, by at most max_turn dt, and goes on at its speed
//! ```

use super::{Arrow, Forces, Mover, Neighbor, Number, Rule, Sums, Tally};
use crate::lanes::{Lane, Purpose, TINY, Vector};
use crate::scene::Couzin;

/// The rule of [`Couzin`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct CouzinRule {
    speed: f32,
    /// The outer radius of each zone.
    radii: [f32; 3],
    /// Of the largest turn in a step.
    sin_cos: (f32, f32),
    noise: f32,
    dt: f32,
}

impl CouzinRule {
    pub fn new(couzin: &Couzin, dt: f64) -> Self {
        let inner = couzin.repulsion + couzin.orientation;
        let (sin, cos) = libm::sincos((couzin.max_turn * dt).min(180.0).to_radians());
        Self {
            speed: couzin.speed as f32,
            radii: [couzin.repulsion, inner, inner + couzin.attraction].map(|radius| radius as f32),
            sin_cos: (sin as f32, cos as f32),
            noise: couzin.noise as f32,
            dt: dt as f32,
        }
    }
}

impl Tally for CouzinRule {
    /// -R, how many are in its zone with the mover itself, O with the mover's own heading in it, and A.
    type Sums = (Arrow, Number, Arrow, Arrow);

    fn radius(&self) -> f32 {
        self.radii[2]
    }

    #[inline(always)]
    fn add<V: Lane, const D: usize>(
        &self,
        (.., headings, bearings): &mut Sums<Self, V, D>,
        neighbor: &Neighbor<V, D>,
    ) {
        let orients = neighbor.within(self.radii[1]);
        headings.add_where(orients, neighbor.heading);
        bearings.add_where(neighbor.within(self.radii[2]) & !orients, bearing(neighbor.offset));
    }

    fn close_radius(&self) -> f32 {
        self.radii[0]
    }

    #[inline(always)]
    fn add_close<V: Lane, const D: usize>(
        &self,
        (bearings, count, ..): &mut Sums<Self, V, D>,
        neighbor: &Neighbor<V, D>,
    ) {
        let repels = neighbor.offset.squared().smaller(count.constant(self.radii[0] * self.radii[0]));
        bearings.add_where(repels, bearing(neighbor.offset));
        *count = V::select(repels, *count + 1.0, *count);
    }
}

/// `unit(offset)`, without a comparison.
#[inline(always)]
fn bearing<V: Lane, const D: usize>(offset: Vector<V, D>) -> Vector<V, D> {
    offset * (offset[0].constant(1.0) / offset.squared().greater(offset[0].constant(TINY)).sqrt())
}

impl Rule for CouzinRule {
    fn radii(&self) -> Vec<(&'static str, f32)> {
        ["repulsion", "orientation", "attraction"].into_iter().zip(self.radii).collect()
    }

    #[inline(always)]
    fn velocity<V: Lane, const D: usize>(
        &self,
        mover: &mut Mover<V, D>,
        (crowding, count, headings, bearings): Sums<Self, V, D>,
        urgent: Vector<V, D>,
        forces: &mut impl Forces<V, D>,
    ) -> Vector<V, D> {
        let (heading, (sin, cos)) = (mover.heading_along(mover.heading), self.sin_cos);
        let (is_crowded, pace) = (count.constant(1.5).below(count), self.speed * sin / self.dt);
        let away = Vector::select(crowding.is_some(), -crowding.unit(), mover.dice.direction(Purpose::PART));
        let along = mover.without_own(headings, mover.heading, self.radii[1]);
        let social = count.constant(1.0) / (along + bearings).length().greater(count.constant(1e-3));
        let mut wish = urgent.times(4.0 * self.dt / self.speed).tamed();
        for (name, way, holds) in [
            ("repulsion", away, is_crowded),
            ("orientation", along * social, !is_crowded),
            ("attraction", bearings * social, !is_crowded),
        ] {
            forces.note(name, way.only(holds).times(pace));
            wish.add_where(holds, way);
        }
        let wish = mover.heading_along(wish);
        let wish = (wish + mover.dice.normal(Purpose::NOISE).without(wish).times(self.noise)).unit();
        let turned = heading.times(cos) + wish.across_axis(heading).times(sin);
        Vector::select(wish.dot(heading).below(count.constant(cos)), turned, wish)
            .with_length(count.constant(self.speed))
    }
}
