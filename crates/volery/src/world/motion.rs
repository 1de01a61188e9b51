//! What all models share in a step: urgent steering before the rule, and obstacles after it.

use super::plan::Plan;
use super::stage::Stage;
use super::step::Context;
use super::urges::{FLIGHTS, Urge};
use crate::lanes::{Lane, Vector, inlined};
use crate::models::steering::{Ahead, Quarry, Threat};
use crate::models::{Forces, Mover};
use crate::scene::Edges;
use crate::space::obstacles::{Clearance, Surface};
use crate::space::solids::{Nearby, Solids};

/// What movers have found out, other than about their flockmates.
pub(crate) struct Senses<V, F, O, const D: usize> {
    /// The way from the predators in range, for each of the plan's flights.
    pub escapes: [Vector<V, D>; FLIGHTS],
    /// Finds the nearest agent of a group.
    pub nearest: F,
    pub obstacles: O,
    /// The host's extra force.
    pub push: Option<Vector<V, D>>,
}

/// The obstacles that movers may see or meet.
pub(crate) trait Surroundings<V: Lane, const D: usize>: Copy {
    /// Has `meet` change `state` for each surface, as seen from the movers' `position`.
    fn each_surface<S: Running<V>>(
        self,
        position: Vector<V, D>,
        state: &mut S,
        meet: impl Fn(&mut S, Surface<V, D>),
    );
}

impl<V: Lane, const D: usize> Surroundings<V, D> for (&Nearby, &Solids) {
    #[inline(always)]
    fn each_surface<S>(self, position: Vector<V, D>, state: &mut S, meet: impl Fn(&mut S, Surface<V, D>)) {
        for part in self.0.parts(self.1) {
            meet(state, part.met_from(position));
        }
    }
}

/// What a loop changes as it goes. Lanes that record have to know its parts.
#[cfg_attr(not(feature = "devices"), allow(dead_code))]
pub(crate) trait Running<V> {
    fn each(&mut self, visit: &mut dyn FnMut(&mut V));
}

impl<V, const D: usize> Running<V> for Ahead<V, D> {
    fn each(&mut self, visit: &mut dyn FnMut(&mut V)) {
        let Self { normals, closeness } = self;
        normals.0.iter_mut().chain([closeness]).for_each(visit);
    }
}

impl<V, const D: usize> Running<V> for Clearance<V, D> {
    fn each(&mut self, visit: &mut dyn FnMut(&mut V)) {
        let Self { share, normal } = self;
        normal.0.iter_mut().chain([share]).for_each(visit);
    }
}

impl Plan {
    /// Whether there is any steering but that round obstacles.
    pub(super) fn has_urges(&self, stage: &Stage) -> bool {
        self.urges.flights.len() + self.urges.others.len() > 0 || stage.arena.edges == Edges::Steer
    }

    /// The acceleration that comes on top of flocking.
    #[inline(always)]
    pub(crate) fn urgent<V: Lane, const D: usize>(
        &self,
        context: &Context,
        mover: &Mover<V, D>,
        Senses { escapes, nearest, obstacles, push }: &Senses<
            V,
            impl Fn(usize) -> Quarry<V, D>,
            impl Surroundings<V, D>,
            D,
        >,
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
        let see = inlined!(|ahead: &mut Ahead<V, D>, surface: Surface<V, D>| {
            ahead.add(mover.heading, surface.distance, surface.normal, avoid.distance);
        });
        obstacles.each_surface(mover.position, &mut ahead, see);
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
        let toward = inlined!(|point| stage.arena.shortest(here.constant(point) - here));
        let quarry = inlined!(|group, pace| {
            let found: Quarry<V, D> = nearest(group);
            Quarry { velocity: found.velocity.times(pace).tamed(), ..found }
        });
        match *urge {
            Urge::Chase { target, weight } => {
                ("chase", agility.turn(mover, nearest(target).offset).times(weight))
            }
            Urge::Seek { point, weight } => ("seek", agility.turn(mover, toward(point)).times(weight)),
            Urge::Pursue { target, pace, weight } => {
                ("pursue", agility.pursue(mover, quarry(target, pace)).times(weight))
            }
            Urge::Hunt { target, force } => ("hunt", nearest(target).offset.unit().times(force)),
            Urge::Follow { leader, pace, distance, weight } => {
                ("follow", agility.follow(mover, quarry(leader, pace), distance, weight))
            }
            Urge::Home { center, radius, weight } => {
                ("home", agility.home(mover, toward(center), radius).times(weight))
            }
            Urge::Arrive { point, radius, weight } => {
                ("arrive", agility.arrive(mover, toward(point), radius, weight))
            }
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
    pub(crate) fn stop_short<V: Lane, const D: usize>(
        &self,
        [from, mut to, mut velocity]: [Vector<V, D>; 3],
        obstacles: impl Surroundings<V, D>,
    ) -> (Vector<V, D>, Vector<V, D>) {
        let arena = &self.arena;

        let (movement, mut clearance) = (arena.shortest(to - from), Clearance::free(from[0]));
        let limit = inlined!(|clearance: &mut Clearance<V, D>, surface| clearance.limit(surface, movement));
        obstacles.each_surface(from, &mut clearance, limit);
        let blocked = clearance.blocked();
        if V::any(blocked) {
            let (mut stop, mut bounced) = (from + movement * clearance.share, clearance.bounced(velocity));
            arena.confine(&mut stop, &mut bounced);
            (to, velocity) = (Vector::select(blocked, stop, to), Vector::select(blocked, bounced, velocity));
        }
        (to, velocity)
    }
}
