//! A crowd's step as a whole: walkers move, leave and come in, and are sorted again.

use std::cell::RefCell;

use fearless_simd::{Simd, dispatch};

use super::ledger::Line;
use super::person::{Bodies, Body, Mind, Person};
use super::{Clock, Crowd};
use crate::lanes::InstructionSet;
use crate::parallel::{Divisible, keep_capacity, share};
use crate::space::columns::Columns;
use crate::space::shuffle::Shuffler;
use crate::space::sort::Sorter;

/// A crowd's second buffer. A step writes here, and the sort carries the walkers back.
#[derive(Debug)]
pub(super) struct Spare {
    pub agents: Columns,
    pub bodies: Bodies,
    /// The places of those who leave in this step.
    pub gone: Vec<u32>,
    /// The ledger's lines, for reading while it is being written.
    pub lines: Vec<Line>,
    sorter: Sorter,
    /// For each sorted walker, its place here.
    origins: Vec<u32>,
}

impl Default for Spare {
    fn default() -> Self {
        let (bodies, sorter, gone, lines, origins) = Default::default();
        Self { agents: Columns::new(2), bodies, gone, lines, sorter, origins }
    }
}

/// Nothing in the buffer outlasts a step, so a copy of a world starts with an empty one.
impl Clone for Spare {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Spare {
    fn resize(&mut self, len: usize) {
        self.agents.resize(len);
        self.bodies.resize(len);
    }
}

impl Crowd {
    /// Takes the step that starts at `clock`.
    pub fn step(&mut self, clock: Clock, set: InstructionSet) {
        keep_capacity(&mut self.spare.gone, self.grid.agents.len() / 16 + 1);
        self.move_all(clock, set);
        let spare = &mut self.spare;
        std::mem::swap(&mut spare.agents.id, &mut self.grid.agents.id);
        spare.gone.sort_unstable();
        while let Some(at) = spare.gone.pop() {
            let last = spare.agents.len() - 1;
            Person::read(&spare.agents, &spare.bodies, last).write(
                &mut spare.agents,
                &mut spare.bodies,
                at as usize,
            );
            spare.resize(last);
        }
        self.take_from_spare(clock.time + f64::from(clock.dt), set);
    }

    /// Makes these the crowd's walkers.
    pub(super) fn replace(&mut self, people: &[Person], time: f64, set: InstructionSet) {
        self.spare.resize(0);

        self.append_and_sort(people, time, set);
    }

    /// Adds walkers.
    pub(super) fn add(&mut self, people: &[Person], time: f64, set: InstructionSet) {
        std::mem::swap(&mut self.spare.agents, &mut self.grid.agents);
        std::mem::swap(&mut self.spare.bodies, &mut self.bodies);
        self.append_and_sort(people, time, set);
    }

    fn append_and_sort(&mut self, people: &[Person], time: f64, set: InstructionSet) {
        let first = self.spare.agents.len();
        self.spare.resize(first + people.len());
        for (person, at) in people.iter().zip(first..) {
            person.write(&mut self.spare.agents, &mut self.spare.bodies, at);
        }
        self.take_from_spare(time, set);
    }

    /// Removes the walkers that `is_doomed` picks  by id.
    pub fn remove(&mut self, is_doomed: impl Fn(u32) -> bool, time: f64, set: InstructionSet) {
        let people: Vec<Person> = self.people().filter(|person| !is_doomed(person.id)).collect();
        self.replace(&people, time, set);
    }

    fn take_from_spare(&mut self, time: f64, set: InstructionSet) {
        let Spare { agents, bodies: from, sorter, origins, .. } = &mut self.spare;
        origins.resize(agents.len(), 0);
        sorter.sort(agents, &mut self.grid, origins, set);
        self.bodies.resize(agents.len());
        let (bodies, minds) = self.bodies.parts_mut();
        share(Carrying { origins, bodies, minds }, &|work| {
            SHUFFLER.with_borrow_mut(|shuffler| dispatch!(set.0, simd => work.run(simd, from, shuffler)));
        });
        self.gather_families(time);
    }
}

thread_local! {
    static SHUFFLER: RefCell<Shuffler> = RefCell::default();
}

/// Bodies and minds that follow their walkers into the sorted order.
struct Carrying<'a> {
    origins: &'a [u32],
    bodies: Body<&'a mut [f32]>,
    minds: &'a mut [Mind],
}

impl Divisible for Carrying<'_> {
    fn agents(&self) -> usize {
        self.origins.len()
    }

    fn halve(self) -> Result<(Self, Self), Self> {
        let half = self.origins.len() / 2;
        let bodies = self.bodies.split_at(half);
        let (origins, minds) = (self.origins.split_at(half), self.minds.split_at_mut(half));
        Ok((
            Self { origins: origins.0, bodies: bodies.0, minds: minds.0 },
            Self { origins: origins.1, bodies: bodies.1, minds: minds.1 },
        ))
    }
}

impl Carrying<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S, from: &Bodies, shuffler: &mut Shuffler) {
        /// So many at a time that the plan stays in the nearest cache.
        const CHUNK: usize = 1024;
        let mut numbers = self.bodies.numbers();
        for (chunk, origins) in self.origins.chunks(CHUNK).enumerate() {
            let shuffle = shuffler.plan(simd, origins);
            for (to, from) in numbers.iter_mut().zip(&from.numbers) {
                shuffle.apply(simd, from, &mut to[chunk * CHUNK..]);
            }
            for (mind, &origin) in self.minds[chunk * CHUNK..].iter_mut().zip(origins) {
                *mind = from.minds[origin as usize];
            }
        }
    }
}
