//! A crowd's walkers in storage.

use fearless_simd::{Simd, dispatch};

use super::person::{Bodies, Body, Mind, Person};
use crate::floor::Spot;
use crate::lanes::{InstructionSet, MAX_LANES, Vector};
use crate::space::column::Column;
use crate::space::columns::Columns;
use crate::space::grid::{Grid, Spacing};
use crate::space::shuffle::Shuffler;
use crate::space::sort::Sorter;

/// Walkers by their places in a sorted grid.
///
/// Only what others look at is kept in that order. The rest stays where the last step wrote it, and the
/// next step fetches it as it goes, which saves a pass over most of the memory.
#[derive(Clone, Debug)]
pub(crate) struct Roster {
    pub grid: Grid,
    /// Each [`Body::size`].
    pub sizes: Column<f32>,
    bodies: Bodies,
    /// Where in `bodies` each walker is.
    origins: Vec<u32>,
}

/// Walkers in any order: a step writes them here, and a [`Roster`] takes them back.
pub(super) struct Spare {
    pub agents: Columns,
    pub bodies: Bodies,
    sorter: Sorter,
    shuffler: Shuffler,
}

impl Default for Spare {
    fn default() -> Self {
        let (bodies, sorter, shuffler) = Default::default();
        Self { agents: Columns::new(2), bodies, sorter, shuffler }
    }
}

/// Nothing in the buffer outlasts a step, so a copy of a world starts with an empty one.
impl Clone for Spare {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl std::fmt::Debug for Spare {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Spare")
    }
}

impl Spare {
    pub fn resize(&mut self, len: usize) {
        self.agents.resize(len);
        self.bodies.resize(len);
    }

    /// Drops the walker stored `at` a place, and moves the last one there.
    pub fn swap_remove(&mut self, at: usize) {
        let last = self.agents.len() - 1;
        self.agents.set(at, self.agents.get(last));
        self.bodies.set(at, self.bodies.slices().get(last), self.bodies.minds[last]);
        self.resize(last);
    }
}

impl Roster {
    pub fn new(spacing: Spacing) -> Self {
        Self {
            grid: Grid::new(2, spacing),
            sizes: Column::default(),
            bodies: Bodies::default(),
            origins: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.origins.len()
    }

    #[inline(always)]
    pub fn position(&self, at: usize) -> Spot {
        Vector([self.grid.agents.position[0][at], self.grid.agents.position[1][at]])
    }

    #[inline(always)]
    pub fn velocity(&self, at: usize) -> Spot {
        Vector([self.grid.agents.velocity[0][at], self.grid.agents.velocity[1][at]])
    }

    #[inline]
    pub fn facing(&self, at: usize) -> Spot {
        Vector([0, 1].map(|axis| self.bodies.numbers[axis][self.origins[at] as usize]))
    }

    pub fn mind(&self, at: usize) -> &Mind {
        &self.bodies.minds[self.origins[at] as usize]
    }

    pub fn mind_mut(&mut self, at: usize) -> &mut Mind {
        &mut self.bodies.minds[self.origins[at] as usize]
    }

    /// The walker at a place, with this body and mind.
    #[inline(always)]
    pub fn person_with(&self, at: usize, body: Body<f32>, mind: Mind) -> Person {
        Person {
            id: self.grid.agents.id[at],
            position: self.position(at),
            velocity: self.velocity(at),
            body,
            mind,
        }
    }

    pub fn person(&self, at: usize) -> Person {
        self.person_with(at, self.bodies.slices().get(self.origins[at] as usize), *self.mind(at))
    }

    pub fn people(&self) -> impl ExactSizeIterator<Item = Person> {
        (0..self.len()).map(|at| self.person(at))
    }

    /// Where the walker with an id is.
    pub fn find(&self, id: u32) -> Option<usize> {
        self.grid.agents.ids().iter().position(|&other| other == id)
    }

    /// Changes the body and mind of the walker at a place.
    pub fn update(&mut self, at: usize, person: &Person) {
        self.bodies.set(self.origins[at] as usize, person.body, person.mind);
        self.sizes[at] = person.body.size;
    }

    /// Copies the bodies and minds of the walkers from the place `first` on, for as many as `minds` holds.
    #[inline(always)]
    pub(super) fn fetch<S: Simd>(
        &self,
        simd: S,
        first: usize,
        (bodies, minds): (Body<&mut [f32]>, &mut [Mind]),
        shuffler: &mut Shuffler,
    ) {
        let origins = &self.origins[first..first + minds.len()];
        for (mind, &origin) in minds.iter_mut().zip(origins) {
            *mind = self.bodies.minds[origin as usize];
        }
        let shuffle = shuffler.plan(simd, origins);
        for (to, from) in bodies.numbers().into_iter().zip(&self.bodies.numbers) {
            shuffle.apply(simd, from, to);
        }
    }

    /// Makes the walkers in `spare` the roster's.
    pub(super) fn take(&mut self, spare: &mut Spare, set: InstructionSet) {
        std::mem::swap(&mut self.bodies, &mut spare.bodies);
        self.origins.resize(spare.agents.len(), 0);
        spare.sorter.sort(&spare.agents, &mut self.grid, &mut self.origins, set);
        self.gather_sizes(spare, set);
    }

    /// Adds walkers, after dropping all that it has unless it is to `keep` them.
    pub(super) fn add(&mut self, people: &[Person], keep: bool, spare: &mut Spare, set: InstructionSet) {
        let first = if keep { self.len() } else { 0 };
        let mut origins = std::mem::take(&mut self.origins);
        origins.truncate(first);
        origins.extend(first as u32..(first + people.len()) as u32);
        std::mem::swap(&mut spare.agents, &mut self.grid.agents);
        spare.agents.resize(origins.len());
        self.bodies.resize(origins.len());
        for (person, at) in people.iter().zip(first..) {
            spare.agents.set(at, person.state());
            self.bodies.set(at, person.body, person.mind);
        }
        self.origins.resize(origins.len(), 0);
        spare.sorter.sort(&spare.agents, &mut self.grid, &mut self.origins, set);
        for origin in &mut self.origins {
            *origin = origins[*origin as usize];
        }
        self.gather_sizes(spare, set);
    }

    fn gather_sizes(&mut self, spare: &mut Spare, set: InstructionSet) {
        self.sizes.resize(self.len() + MAX_LANES);
        let from = self.bodies.slices().size;
        // So many at a time that the plan stays in the nearest cache.
        for (origins, sizes) in self.origins.chunks(2048).zip(self.sizes.chunks_mut(2048)) {
            dispatch!(set.0, simd => spare.shuffler.plan(simd, origins).apply(simd, from, sizes));
        }
    }
}
