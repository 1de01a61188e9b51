//! Walkers that the host moves: once, or in every step. Those do not think, and others go round them.

use super::Crowd;
use super::person::{Body, Person};
use super::place::spiral;
use crate::floor::Spot;
use crate::lanes::{InstructionSet, Lane, Vector};
use crate::space::columns::State;
use crate::world::host::{Driven, places};
use crate::{Error, Result};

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
        let (radius, spot) = (person.radius(), person.position);
        person.body.size = if person.mind.pace == 0.0 { -radius } else { radius };
        look_afresh(&mut person);
        person.velocity = person.velocity.capped(person.mind.pace);
        person.position =
            spiral(self.floor(), spot, radius).find(|&spot| self.floor().fits(spot, radius)).unwrap_or(spot);
        let mut people: Vec<Person> = self.roster.people().collect();
        people[at] = person;
        self.roster.add(&people, false, &mut self.spare, set);
    }

    /// Puts each walker at the point that `place` gives for its id, after the row that an error names.
    pub fn relocate(&mut self, place: impl Fn(u32) -> (usize, [f64; 2]), set: InstructionSet) -> Result<()> {
        let (floor, mut people): (_, Vec<Person>) = (self.floor(), self.roster.people().collect());
        for person in &mut people {
            let (row, point) = place(person.id);
            let spot = floor.wrapped(floor.anchor.local(point));
            if spot != person.position {
                if !floor.fits(spot, person.radius()) {
                    let message = format!("puts a walker inside a wall, at {}", floor.anchor.name(spot));
                    return Err(Error::new(format!("positions.{row}"), message));
                }
                person.position = spot;
                look_afresh(person);
            }
        }
        self.roster.add(&people, false, &mut self.spare, set);
        Ok(())
    }

    /// Gives each walker the `velocity` for its id, as far as any walker is that fast, and turns it that way.
    pub fn redirect(&mut self, velocity: impl Fn(u32) -> Spot, set: InstructionSet) {
        let mut people: Vec<Person> = self.roster.people().collect();
        for person in people.iter_mut().filter(|person| person.velocity != velocity(person.id)) {
            person.velocity = velocity(person.id).capped(self.floor().extremes.speed);
            person.body.facing =
                Vector::select(person.velocity.is_some(), person.velocity.unit(), person.facing()).0;
            (person.body.wait, person.body.is_near) = (0.0, 1.0);
        }
        self.roster.add(&people, false, &mut self.spare, set);
    }
}

/// Has a walker that was moved find its way again in the next step.
fn look_afresh(Person { body, mind, .. }: &mut Person) {
    (mind.has_route, mind.stalled, mind.giving_way) = (false, 0.0, 0.0);
    (body.wait, body.is_near) = (0.0, 1.0);
}
