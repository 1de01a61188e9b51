//! A swarm in a box. With `d` the offset to a neighbour and `c` the middle of the box:
//!
//! ```text
//! v += -separation Σ d / |d|² + alignment unit(Σ v_j) + cohesion unit(Σ d)    over |d| < neighbor_dist
//!    + center_attraction unit(c - x)                                         where |c - x| > center_threshold
//!    + turn_factor inward                                                    on each axis, near a face
//!    + urgent steering, which has the avoidance of predators in it
//! v ← cap(v, max_speed)
//! x ← x + v velocity_boids_factor dt, held within the box
//! ```

use super::{Arrow, Crowding, Forces, Mover, Neighbor, Rule, Sums, Tally};
use crate::lanes::{Lane, Vector};
use crate::scene::Swarm;
use crate::space::{Bounds, Point};

/// Boids turn back within this share of the half-size from a face.
const MARGIN: f32 = 0.2;

/// The rule of a [`Swarm`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SwarmRule {
    radius: f32,
    separation: f32,
    alignment: f32,
    cohesion: f32,
    max_speed: f32,
    turn: f32,
    center_threshold: f32,
    center_attraction: f32,
    center: Point,
    half: Point,
    bounds: Bounds,
    factor: f32,
    dt: f32,
}

impl SwarmRule {
    /// The rule of a swarm whose box has these `bounds`.
    pub fn new(swarm: &Swarm, bounds: Bounds, dt: f64) -> Self {
        Self {
            radius: swarm.neighbor_dist as f32,
            separation: (swarm.separation_weight * swarm.global_bias_separation) as f32,
            alignment: (swarm.alignment_weight * swarm.global_bias_alignment) as f32,
            cohesion: (swarm.cohesion_weight * swarm.global_bias_cohesion) as f32,
            max_speed: swarm.max_speed as f32,
            turn: swarm.turn_factor as f32,
            center_threshold: swarm.center_threshold as f32,
            center_attraction: swarm.center_attraction_weight as f32,
            center: std::array::from_fn(|axis| bounds.low[axis].midpoint(bounds.high[axis])),
            half: std::array::from_fn(|axis| (bounds.high[axis] - bounds.low[axis]) / 2.0),
            bounds,
            factor: swarm.velocity_boids_factor as f32,
            dt: dt as f32,
        }
    }

    /// The rule of its predators, who feel nothing but their steering and the box.
    pub fn of_predators(self, is_held: bool) -> Self {
        let Self { bounds, factor, dt, .. } = self;
        if is_held {
            return Self { bounds: Bounds { low: [f32::MIN; 3], high: [f32::MAX; 3] }, ..Self::default() };
        }
        Self { max_speed: self.max_speed / 2.0, bounds, factor, dt, ..Self::default() }
    }
}

impl Tally for SwarmRule {
    /// The crowding, Σ v with the mover's own still in it, and Σ d.
    type Sums = (Crowding, Arrow, Arrow);

    fn radius(&self) -> f32 {
        self.radius
    }

    #[inline(always)]
    fn add<V: Lane, const D: usize>(&self, sums: &mut Sums<Self, V, D>, neighbor: &Neighbor<V, D>) {
        let ((crowding, velocities, offsets), is_near) = (sums, neighbor.within(self.radius));
        neighbor.crowd(crowding, self.radius);
        velocities.add_where(is_near, neighbor.velocity);
        offsets.add_where(is_near, neighbor.offset);
    }
}

impl Rule for SwarmRule {
    #[inline(always)]
    fn velocity<V: Lane, const D: usize>(
        &self,
        mover: &mut Mover<V, D>,
        (crowding, velocities, offsets): Sums<Self, V, D>,
        urgent: Vector<V, D>,
        forces: &mut impl Forces<V, D>,
    ) -> Vector<V, D> {
        let along = mover.without_own(velocities, mover.velocity, self.radius);
        let to_center = mover.position.constant(self.center) - mover.position;
        let is_off_center = to_center[0].constant(self.center_threshold).below(to_center.length());
        let mut inward = to_center;
        for axis in 0..D {
            let (gap, inner) = (to_center[axis], inward[axis].constant((1.0 - MARGIN) * self.half[axis]));
            let turn = V::select(gap.below(gap.zero()), gap.constant(-self.turn), gap.constant(self.turn));
            inward[axis] = V::select(inner.below(gap.magnitude()), turn, gap.zero());
        }

        let dt = self.dt;
        let change = forces.note_change("separation", mover.away(crowding).times(self.separation), dt)
            + forces.note_change("alignment", along.unit().times(self.alignment), dt)
            + forces.note_change("cohesion", offsets.unit().times(self.cohesion), dt)
            + forces.note_change(
                "center",
                to_center.unit().times(self.center_attraction).only(is_off_center),
                dt,
            )
            + forces.note_change("turn", inward, dt);
        (mover.velocity + change + urgent.times(dt)).tamed().capped(self.max_speed)
    }

    #[inline(always)]
    fn destination<V: Lane, const D: usize>(
        &self,
        mover: &Mover<V, D>,
        velocity: Vector<V, D>,
        dt: f32,
    ) -> Vector<V, D> {
        let mut to = mover.position + velocity.times(self.factor * dt);
        for axis in 0..D {
            to[axis] = to[axis].between(self.bounds.low[axis], self.bounds.high[axis]);
        }
        to
    }
}
