//! Steering that every flock shares. Each behaviour is a short function that returns an acceleration.

use super::{Arrow, Mover, Neighbor, Tally};
use crate::lanes::{Lane, Purpose, TINY, Vector, sin_cos};
use crate::scene::Boids;

/// How fast an agent can go, and how hard it can turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Agility {
    pub max_speed: f32,
    pub max_force: f32,
    /// The same two with all their digits, for the distances that follow from them.
    pub top_speed: f64,
    pub top_force: f64,
    /// The share of the difference to the velocity that it wants which it makes up in a unit of time.
    gain: f32,
    dt: f32,
}

/// The nearest agent of another group. Where that group is empty, both vectors are zero.
#[derive(Clone, Copy)]
pub(crate) struct Quarry<V, const D: usize> {
    pub offset: Vector<V, D>,
    pub velocity: Vector<V, D>,
}

impl Agility {
    pub fn new(top_speed: f64, top_force: f64, gain: f64, dt: f64) -> Self {
        let (max_speed, max_force) = (top_speed as f32, top_force as f32);
        Self { max_speed, max_force, top_speed, top_force, gain: gain as f32, dt: dt as f32 }
    }

    pub fn of(boids: &Boids, dt: f64) -> Self {
        Self::new(boids.max_speed, boids.max_force, 1.0, dt)
    }

    /// That of a model with no limit on its force. A weight of 4 gets its way in one step.
    pub fn nimble(speed: f64, dt: f64) -> Self {
        Self::new(speed, (speed / (4.0 * dt)).min(crate::scene::MAX_SCALE), 1.0 / (4.0 * dt), dt)
    }

    /// Reynolds' steering: `cap(max_speed unit(way) - v, max_force)`, and zero where `way` is.
    #[inline(always)]
    pub fn steer<V: Lane, const D: usize>(self, mover: &Mover<V, D>, way: Vector<V, D>) -> Vector<V, D> {
        let change = way.with_length(way[0].constant(self.max_speed)) - mover.velocity;
        change * V::select(way.is_some(), change.cap_factor(self.max_force), way[0].zero())
    }

    /// [`Agility::steer`] at the pace of the agent's model.
    #[inline(always)]
    fn veer<V: Lane, const D: usize>(self, mover: &Mover<V, D>, way: Vector<V, D>) -> Vector<V, D> {
        Self { max_force: self.max_force / self.gain, ..self }.steer(mover, way).times(self.gain)
    }

    /// The acceleration, up to `weight` times the largest, that gives a mover the velocity `wanted` soonest.
    #[inline(always)]
    fn match_up<V: Lane, const D: usize>(
        self,
        mover: &Mover<V, D>,
        wanted: Vector<V, D>,
        weight: f32,
    ) -> Vector<V, D> {
        (wanted - mover.velocity).capped(weight * self.max_force * self.dt).times(1.0 / self.dt)
    }

    /// Steering that swings round when `way` lies behind. Plain steering would only brake, and an agent
    /// with a minimum speed would fly straight on.
    #[inline(always)]
    pub fn turn<V: Lane, const D: usize>(self, mover: &Mover<V, D>, way: Vector<V, D>) -> Vector<V, D> {
        let way = way.unit();
        let behind = (-way.dot(mover.heading)).between(0.0, 1.0);
        self.veer(mover, way + way.across_axis(mover.heading) * (behind * 2.0))
    }

    /// Steering toward `offset`, from nothing at `radius` to full strength at twice that.
    #[inline(always)]
    pub fn home<V: Lane, const D: usize>(
        self,
        mover: &Mover<V, D>,
        offset: Vector<V, D>,
        radius: f32,
    ) -> Vector<V, D> {
        let strength = (offset.length() / offset[0].constant(radius.max(TINY)) - 1.0).between(0.0, 1.0);
        self.turn(mover, offset) * strength
    }

    /// Steering to a stop at `offset`, at a speed that falls with the distance within `radius`.
    #[inline(always)]
    pub fn arrive<V: Lane, const D: usize>(
        self,
        mover: &Mover<V, D>,
        offset: Vector<V, D>,
        radius: f32,
        weight: f32,
    ) -> Vector<V, D> {
        let radius = radius.max(1e-15);
        let wanted = offset.capped(radius).times(1.0 / radius).times(self.max_speed);
        // One that cannot slow down has to swing round, as it does for any goal behind it.
        let is_far = offset[0].constant(radius).below(offset.length());
        Vector::select(is_far, self.turn(mover, offset).times(weight), self.match_up(mover, wanted, weight))
    }

    /// Steering toward where the prey will be when they meet, if it keeps on.
    #[inline(always)]
    pub fn pursue<V: Lane, const D: usize>(self, mover: &Mover<V, D>, prey: Quarry<V, D>) -> Vector<V, D> {
        let coming = (-prey.velocity.dot(prey.offset.unit())).greater(prey.offset[0].zero());
        let closing = (coming + self.max_speed).greater(prey.velocity.length()) + 1e-15;
        self.turn(mover, prey.offset + prey.velocity * (prey.offset.length() / closing))
    }

    /// Steering to keep `distance` behind a leader at its velocity, and out of the lane ahead of it.
    #[inline(always)]
    pub fn follow<V: Lane, const D: usize>(
        self,
        mover: &Mover<V, D>,
        leader: Quarry<V, D>,
        distance: f32,
        weight: f32,
    ) -> Vector<V, D> {
        let (heading, distance) = (leader.velocity.unit(), distance.max(1e-15));
        let to_place = leader.offset - heading.times(distance);
        let to_front = leader.offset + heading.times(distance);
        let is_in_way = to_front.length().below(to_front[0].constant(distance)) & heading.is_some();
        let pull = to_place.capped(4.0 * distance).times(0.25 / distance)
            - to_front.across_axis(heading).only(is_in_way);
        let wanted = (leader.velocity + pull.times(self.max_speed)).tamed().capped(self.max_speed);
        self.match_up(mover, wanted, weight).only(leader.offset.is_some())
    }

    /// A sideways push that drifts from one random direction to the next, which takes `period` steps.
    #[inline(always)]
    pub fn wander<V: Lane, const D: usize>(
        self,
        mover: &Mover<V, D>,
        (seed, step): (u64, u64),
        period: f64,
    ) -> Vector<V, D> {
        let whims = step as f64 / period;
        let (whim, share) = (whims as u64, (whims - libm::floor(whims)) as f32);
        let way = mover.dice.at(seed, whim).direction(Purpose::WANDER).times(1.0 - share)
            + mover.dice.at(seed, whim + 1).direction(Purpose::WANDER).times(share);
        way.without(mover.heading).times(self.max_force)
    }

    /// A push along `direction`, which two waves that never fall into step raise and lower by up to `gusts`.
    #[inline(always)]
    pub fn wind<V: Lane, const D: usize>(
        self,
        direction: Vector<V, D>,
        downwind: V,
        periods: f64,
        gusts: f32,
    ) -> Vector<V, D> {
        let mut strength = downwind.constant(1.0);
        for (rate, share) in [(1.0, 0.6), (0.381_966, 0.4)] {
            let turns = -(downwind * rate as f32) + (periods * rate - libm::floor(periods * rate)) as f32;
            strength = strength + sin_cos(turns - turns.floor()).0 * (gusts * share);
        }
        direction * (strength * self.max_force)
    }

    /// Steering along the surfaces ahead, and off them when they are close.
    #[inline(always)]
    pub fn avoid<V: Lane, const D: usize>(self, mover: &Mover<V, D>, ahead: &Ahead<V, D>) -> Vector<V, D> {
        let normal = ahead.normals.unit();
        let urgency = (ahead.closeness * 2.5).between(0.0, 1.0);
        self.veer(mover, mover.heading.across_axis(normal) + normal * ahead.closeness) * urgency
    }
}

/// How a predator counts toward the way of escape.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Threat {
    /// Straight away from it, the nearer the stronger.
    Present,
    /// The same, from where it will be when it could meet one who goes at `speed`. `pace` scales its velocity.
    Foreseen { pace: f32, speed: f32 },
    /// Straight away from it, from 1 on contact to nothing at the radius.
    Fading,
}

/// The way of escape from the predators within a radius.
#[derive(Clone, Copy)]
pub(crate) struct Escape(pub f32, pub Threat);

impl Tally for Escape {
    type Sums = Arrow;

    fn radius(&self) -> f32 {
        self.0
    }

    #[inline(always)]
    fn add<V: Lane, const D: usize>(&self, way: &mut Vector<V, D>, predator: &Neighbor<V, D>) {
        let (Self(radius, threat), offset) = (*self, predator.offset);
        match threat {
            Threat::Present => *way = *way - offset * predator.inverse_square(radius),
            Threat::Foreseen { pace, speed } => {
                let velocity = predator.velocity.times(pace).tamed();
                let lead = velocity * (offset.length() / (velocity.length() + (speed + 1e-15)));
                way.add_where(predator.within(radius), -(offset + lead) * predator.inverse_square(radius));
            }
            Threat::Fading => {
                let strength = offset.length() * (1.0 / radius.max(TINY)) - 1.0;
                way.add_where(predator.within(radius), offset.with_length(strength));
            }
        }
    }
}

/// The surfaces in an agent's way.
#[derive(Clone, Copy)]
pub(crate) struct Ahead<V, const D: usize> {
    /// Their normals, the nearer the stronger, whichever way the agent faces.
    pub normals: Vector<V, D>,
    /// From 0, when none is in sight, to 1 on contact.
    pub closeness: V,
}

impl<V: Lane, const D: usize> Ahead<V, D> {
    #[inline(always)]
    pub fn clear(like: V) -> Self {
        Self { normals: Vector::zero(like), closeness: like.zero() }
    }

    /// Adds a surface. One dead ahead counts from `sight` away, and one alongside from a quarter of that.
    #[inline(always)]
    pub fn add(&mut self, heading: Vector<V, D>, distance: V, normal: Vector<V, D>, sight: f32) {
        let range = (-heading.dot(normal) + 0.25).between(0.0, 1.0) * sight;
        let distance = distance.greater(distance.zero());
        let closeness = V::select(distance.below(range), -(distance / range) + 1.0, range.zero());
        // Weights that changed with the heading would turn an agent back and forth into a corner.
        let nearness = (distance * (-1.0 / sight.max(TINY)) + 1.0).greater(distance.zero());
        let nearness2 = nearness * nearness;
        self.normals = self.normals + normal * (nearness2 * nearness2);
        self.closeness = self.closeness.greater(closeness);
    }
}
