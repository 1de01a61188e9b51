//! Walkers in motion.
//!
//! A walker looks ahead and makes up its mind four times a second, at its own moments. Every step it turns
//! and paces toward what it chose, and stops short of whatever it would touch.

mod adopt;
mod driven;
pub(crate) mod errand;
mod family;
mod inflow;
pub(crate) mod keep;
mod kind;
pub(crate) mod ledger;
mod look;
mod motion;
mod muster;
mod patience;
pub(crate) mod person;
mod place;
mod roster;
mod step;
pub(crate) mod think;

use std::sync::Arc;

use crate::floor::Floor;
use crate::floor::region::Region;
use crate::floor::route::Atlas;
use crate::floor::wall::Wall;
use crate::lanes::InstructionSet;
use crate::world::host::Driven;
use errand::Guide;
use family::Family;
use kind::Kind;
use ledger::Ledger;
use person::{Mind, Person};
use roster::{Roster, Spare};
use think::Scenery;

/// The start of a step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    pub seed: u64,
    pub step: u64,
    pub time: f64,
    pub dt: f32,
}

impl Clock {
    /// The time after the step.
    fn end(self) -> f64 {
        self.time + f64::from(self.dt)
    }
}

/// All walkers of a world, whatever their groups, with their floor.
#[derive(Clone, Debug)]
pub(crate) struct Crowd {
    pub roster: Roster,
    spare: Spare,
    /// An item for each group.
    kinds: Vec<Kind>,
    pub atlas: Arc<Atlas>,
    pub families: Vec<Family>,
    /// The scene's gauges.
    pub lines: Vec<Wall>,
    pub areas: Arc<[Region]>,
    pub ledger: Ledger,
    /// The places of those who leave in the present step.
    gone: Vec<u32>,
    /// The places of those that the host moves in the present step.
    driven: Vec<(usize, Driven)>,
}

impl Crowd {
    pub fn floor(&self) -> &Floor {
        &self.atlas.floor
    }

    pub fn guide(&self, mind: &Mind) -> Guide<'_> {
        Guide { kind: &self.kinds[usize::from(mind.group)], atlas: &self.atlas }
    }

    pub fn scenery(&self, clock: Clock) -> Scenery<'_> {
        let Self { roster, kinds, atlas, families, lines, .. } = self;
        Scenery { roster, kinds, atlas, families, lines, clock }
    }

    /// Whether a walker has arrived and is gone in the next step.
    pub fn is_leaving(&self, mind: &Mind) -> bool {
        mind.has_arrived && !self.guide(mind).kind.stays
    }

    /// Whether everybody has left or is leaving, and no source has more to let in.
    pub fn is_over(&self) -> bool {
        (0..self.roster.len()).all(|at| self.is_leaving(self.roster.mind(at)))
            && !self.kinds.iter().any(Kind::has_more_to_come)
    }

    /// Removes the walkers that `is_doomed` picks by id.
    pub fn remove(&mut self, is_doomed: impl Fn(u32) -> bool, time: f64, set: InstructionSet) {
        let people: Vec<Person> = self.roster.people().filter(|person| !is_doomed(person.id)).collect();
        self.enrol(&people, false, time, set);
    }

    /// Adds walkers, after dropping all that it has unless it is to `keep` them.
    fn enrol(&mut self, people: &[Person], keep: bool, time: f64, set: InstructionSet) {
        self.roster.add(people, keep, &mut self.spare, set);
        self.gather_families(time);
    }
}
