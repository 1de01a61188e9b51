//! Walkers that the host moves. They do not think, and others go round them.

use super::Crowd;
use super::person::{Body, Person};
use super::place::spiral;
use crate::lanes::{InstructionSet, Lane, Vector};
use crate::space::columns::State;
use crate::world::host::{Driven, places};

impl Crowd {
    /// Keeps the driven from thinking or reaching anything in the coming step.
    pub(super) fn still_driven(&mut self, driven: &[Driven]) {
        self.driven.clear();
        self.driven.extend(places(driven, self.roster.grid.agents.ids()).map(|(at, driven)| (at, *driven)));
        for &(at, Driven { velocity, .. }) in &self.driven {
            let person = self.roster.person(at);
            let size = if velocity == [0.0; 3] { -person.radius() } else { person.radius() };
            let body = Body { facing: person.body.facing, size, wait: 2.0, ..Body::default() };
            self.roster.update(at, &Person { body, ..person });
        }
    }

    /// Puts them where the host wants them, among those that have just moved.
    pub(super) fn move_driven(&mut self) {
        let floor = &self.atlas.floor;
        for &(at, Driven { id, position: [x, y, _], velocity }) in &self.driven {
            let [x, y] = floor.wrapped(floor.anchor.local([x, y])).0;
            let velocity = velocity.map(|part| part as f32);
            self.spare.agents.set(
                at,
                State { id, position: floor.arena.admit([x, y, 0.0]), velocity, ..State::default() },
            );
            let way = Vector([velocity[0], velocity[1]]);
            if f32::any(way.is_some()) {
                (self.spare.bodies.numbers[0][at], self.spare.bodies.numbers[1][at]) =
                    way.unit().0.map(|x| x + 0.0).into();
            }
        }
    }

    /// Lets a walker find its own way again, from the nearest spot that is clear of the walls.
    pub fn release(&mut self, id: u32, set: InstructionSet) {
        let Some(at) = self.roster.find(id) else { return };
        let mut person = self.roster.person(at);
        let (radius, spot, mind) = (person.radius(), person.position, &mut person.mind);
        (mind.has_route, mind.stalled, mind.giving_way) = (false, 0.0, 0.0);
        let size = if mind.pace == 0.0 { -radius } else { radius };
        person.body = Body { size, wait: 0.0, is_near: 1.0, ..person.body };
        person.velocity = person.velocity.capped(person.mind.pace);
        person.position =
            spiral(self.floor(), spot, radius).find(|&spot| self.floor().fits(spot, radius)).unwrap_or(spot);
        let mut people: Vec<Person> = self.roster.people().collect();
        people[at] = person;
        self.roster.add(&people, false, &mut self.spare, set);
    }
}
