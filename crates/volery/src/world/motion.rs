//! What all models share in a step: urgent steering before the rule, and obstacles after it.

use super::plan::Plan;
use super::stage::Stage;
use super::step::Context;
use super::urges::{FLIGHTS, Urge};
use crate::lanes::{Lane, Vector};
use crate::models::steering::{Ahead, Quarry, Threat};
use crate::models::{Forces, Mover};
use crate::scene::Edges;
use crate::space::obstacles::Clearance;
use crate::space::solids::Nearby;

/// What movers have found out, other than about their flockmates.
pub(super) struct Senses<'a, V, F, const D: usize> {
    /// The way from the predators in range, for each of the plan's flights.
    pub escapes: [Vector<V, D>; FLIGHTS],
    /// Finds the nearest agent of a group.
    pub nearest: F,
    pub obstacles: &'a Nearby,
    /// The host's extra force.
    pub push: Option<Vector<V, D>>,
}

impl Plan {
    /// Whether there is any steering but that round obstacles.
    pub(super) fn has_urges(&self, stage: &Stage) -> bool {
        self.urges.flights.len() + self.urges.others.len() > 0 || stage.arena.edges == Edges::Steer
    }

    /// The acceleration that comes on top of flocking.
    #[inline(always)]
    pub(super) fn urgent<V: Lane, const D: usize>(
        &self,
        context: &Context,
        mover: &Mover<V, D>,
        Senses { escapes, nearest, obstacles, push }: &Senses<V, impl Fn(usize) -> Quarry<V, D>, D>,
        forces: &mut impl Forces<V, D>,
    ) -> Vector<V, D> {
        let (Self { agility, avoid, .. }, stage) = (self, context.stage);
        let mut urgent = Vector::zero(mover.position[0]);
        for (flight, &escape) in self.urges.flights.iter().zip(escapes) {
            if V::any(escape.is_some()) {
                let force = if matches!(flight.threat, Threat::Fading) {
                    escape.only(escape.is_some())
                } else {
                    agility.turn(mover, escape)
                };
                urgent = urgent + forces.note(flight.name, force.times(flight.weight));
            }
        }
        for urge in &self.urges.others {
            let (name, force) = self.follow_urge(urge, context, mover, nearest);
            urgent = urgent + forces.note(name, force);
        }

        if let Some(push) = *push {
            urgent = urgent + forces.note("extra", push);
        }

        let mut ahead = Ahead::clear(urgent[0]);
        for part in obstacles.parts(&stage.solids) {
            let (distance, normal) = part.surface(mover.position);
            ahead.add(mover.heading, distance, normal, avoid.distance);
        }
        if stage.arena.edges == Edges::Steer {
            for axis in 0..D {
                let (x, mut inward) = (mover.position[axis], Vector::zero(urgent[0]));
                inward[axis] = x.constant(1.0);
                ahead.add(mover.heading, x, inward, avoid.distance);
                ahead.add(mover.heading, -x + stage.arena.size[axis], -inward, avoid.distance);
            }
        }
        if V::any(urgent[0].zero().below(ahead.closeness)) {
            urgent = urgent + forces.note("avoid", agility.avoid(mover, &ahead).times(avoid.weight));
        }
        urgent
    }

    /// An urge's key in a scene, and the acceleration that it asks for.
    #[inline(always)]
    fn follow_urge<V: Lane, const D: usize>(
        &self,
        urge: &Urge,
        &Context { stage, seed, step, .. }: &Context,
        mover: &Mover<V, D>,
        nearest: &impl Fn(usize) -> Quarry<V, D>,
    ) -> (&'static str, Vector<V, D>) {
        let (agility, here) = (self.agility, mover.position);
        let (point, quarry) = match *urge {
            Urge::Home { center: point, .. } | Urge::Seek { point, .. } | Urge::Arrive { point, .. } => {
                (point, None)
            }
            Urge::Chase { target, .. } | Urge::Hunt { target, .. } => ([0.0; 3], Some((target, 1.0))),
            Urge::Pursue { target, pace, .. } | Urge::Follow { leader: target, pace, .. } => {
                ([0.0; 3], Some((target, pace)))
            }
            Urge::Path(_) | Urge::Wander { .. } | Urge::Wind { .. } => ([0.0; 3], None),
        };
        let Quarry { offset, velocity } = match quarry {
            Some((group, pace)) => {
                let found = nearest(group);
                Quarry { velocity: found.velocity.times(pace).tamed(), ..found }
            }
            None => Quarry { offset: stage.arena.shortest(here.constant(point) - here), velocity: here },
        };
        let quarry = Quarry { offset, velocity };
        match *urge {
            Urge::Chase { weight, .. } | Urge::Seek { weight, .. } => {
                let name = if matches!(urge, Urge::Seek { .. }) { "seek" } else { "chase" };
                (name, agility.turn(mover, offset).times(weight))
            }
            Urge::Pursue { weight, .. } => ("pursue", agility.pursue(mover, quarry).times(weight)),
            Urge::Hunt { force, .. } => ("hunt", offset.unit().times(force)),
            Urge::Follow { distance, weight, .. } => {
                ("follow", agility.follow(mover, quarry, distance, weight))
            }
            Urge::Home { radius, weight, .. } => ("home", agility.home(mover, offset, radius).times(weight)),
            Urge::Arrive { radius, weight, .. } => ("arrive", agility.arrive(mover, offset, radius, weight)),
            Urge::Path(ref route) => ("path", route.steer(agility, &stage.arena, mover)),
            Urge::Wander { period, weight } => {
                ("wander", agility.wander(mover, (seed, step), period).times(weight))
            }
            Urge::Wind { direction, gusts, period, wavelength, weight } => {
                let direction = here.constant(direction);
                let downwind = here.dot(direction) * (1.0 / wavelength);
                ("wind", agility.wind(direction, downwind, step as f64 / period, gusts).times(weight))
            }
        }
    }
}

impl Stage {
    /// The position and velocity after a move `to` a point within the edges, kept outside the obstacles.
    #[inline(always)]
    pub(super) fn stop_short<V: Lane, const D: usize>(
        &self,
        [from, mut to, mut velocity]: [Vector<V, D>; 3],
        obstacles: &Nearby,
    ) -> (Vector<V, D>, Vector<V, D>) {
        let Self { arena, solids, .. } = self;

        let (movement, mut clearance) = (arena.shortest(to - from), Clearance::free(from[0]));
        for part in obstacles.parts(solids) {
            clearance.limit(part, from, movement);
        }
        let blocked = clearance.blocked();
        if V::any(blocked) {
            let (mut stop, mut bounced) = (from + movement * clearance.share, clearance.bounced(velocity));
            arena.confine(&mut stop, &mut bounced);
            (to, velocity) = (Vector::select(blocked, stop, to), Vector::select(blocked, bounced, velocity));
        }
        (to, velocity)
    }
}
