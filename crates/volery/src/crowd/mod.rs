//! Walkers in motion.
//!
//! A walker looks ahead and makes up its mind a few times a second, at its own moments. Every step it turns
//! and paces toward what it chose, and stops short of whatever it would touch.

mod adopt;
pub(crate) mod errand;
mod family;
pub(crate) mod kind;
pub(crate) mod ledger;
pub(crate) mod look;
mod muster;
mod patience;
pub(crate) mod person;
mod place;
mod step;
pub(crate) mod think;
mod turnover;

use std::sync::Arc;

use crate::floor::route::Atlas;
use crate::floor::{Floor, Spot};
use crate::lanes::Vector;
use crate::space::grid::Grid;
use family::Family;
use kind::Kind;
use ledger::Ledger;
use person::{Bodies, Person};
use think::Scenery;
use turnover::Spare;

/// The moment of a step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    pub seed: u64,
    pub step: u64,
    pub time: f64,
    pub dt: f32,
}

/// All walkers of a world, whatever their groups, with their floor.
#[derive(Clone, Debug)]
pub(crate) struct Crowd {
    /// These two hold the walkers in one order, which is always sorted between steps.
    pub grid: Grid,
    pub bodies: Bodies,
    spare: Spare,
    /// An item for each group.
    pub kinds: Vec<Kind>,
    pub atlas: Arc<Atlas>,
    pub families: Vec<Family>,
    pub ledger: Ledger,
}

impl Crowd {
    pub fn len(&self) -> usize {
        self.grid.agents.len()
    }

    pub fn floor(&self) -> &Floor {
        &self.atlas.floor
    }

    #[inline(always)]
    pub fn position(&self, at: usize) -> Spot {
        Vector([self.grid.agents.position[0][at], self.grid.agents.position[1][at]])
    }

    pub fn person(&self, at: usize) -> Person {
        Person::read(&self.grid.agents, &self.bodies, at)
    }

    pub fn people(&self) -> impl ExactSizeIterator<Item = Person> {
        (0..self.len()).map(|at| self.person(at))
    }

    pub fn scenery(&self, clock: Clock) -> Scenery<'_> {
        let Self { grid, bodies, kinds, atlas, families, .. } = self;
        Scenery { grid, bodies: bodies.slices(), kinds, atlas, families, clock }
    }

    /// Where the walker with an id is stored.
    pub fn find(&self, id: u32) -> Option<usize> {
        self.grid.agents.ids().iter().position(|&other| other == id)
    }

    /// Whether everybody has left or is leaving, and no source has more to let in.
    pub fn is_over(&self) -> bool {
        self.bodies.minds.iter().all(|mind| mind.has_arrived && !self.kinds[usize::from(mind.group)].stays)
            && !self.kinds.iter().any(Kind::has_more_to_come)
    }
}
