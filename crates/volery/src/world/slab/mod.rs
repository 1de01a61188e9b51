//! One world of flocks across several processes, with the very bits of one.
//!
//! Each process, or *rank*, holds a [`Slab`] of the world across its last axis, and a *halo*: a copy of the others'
//! agents that its own can see. Coordinates and strips are the whole world's, so an agent meets its neighbours in
//! the same order as ever. All that the ranks need of a network is [`Peers`], which `volery-mpi` gives them.

mod borders;
mod company;
mod read;
mod refuse;
mod trade;

use std::io::{Read, Seek};
use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

use super::World;
use crate::measure::order;
use crate::scene::{Edit, Scene};
use crate::snapshot::Tag;
use crate::{Error, InstructionSet, Result, Search, Snapshot};
use borders::Borders;
pub(crate) use company::Company;
pub use company::Peers;

/// The steps between looks at how the work is divided.
const BALANCE_EVERY: u64 = 16;

/// One rank's part of a world.
///
/// All ranks call each method that can fail together, and with the same arguments. After an error a rank must tell
/// its [`Peers`] that it has given up, and its slab is of no more use.
#[derive(Debug)]
pub struct Slab {
    /// Its scene counts all agents, and its grids hold those of the slab and the halo.
    world: World,
    borders: Borders,
    /// The step at which the borders are next looked at.
    next_balance: u64,
    len: usize,
    sent: usize,
}

/// What one rank holds and has sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Load {
    /// The agents in its slab.
    pub agents: usize,
    /// Those of other slabs that it has a copy of.
    pub halo: usize,
    /// The bytes of agents that it has sent to other ranks, in all its steps.
    pub bytes_sent: usize,
}

impl Slab {
    /// Places a scene's agents, each rank its share.
    ///
    /// # Errors
    /// As for [`World::new`], or if the scene has walkers or, now or after an edit, a group that looks for its
    /// nearest at any distance.
    pub fn new(scene: &Scene, peers: Arc<dyn Peers>) -> Result<Self> {
        scene.validate_for(peers.ranks())?;
        refuse::check(scene, &scene.edits, 0)?;
        Self::of(World::start(scene, Company::new(peers))?)
    }

    /// Goes on from a snapshot, which any number of processes may have saved. Each rank reads its share of the rows.
    ///
    /// # Errors
    /// As for [`Snapshot::restore`] and [`Slab::new`], or if the agents have [extra forces](World::set_forces).
    pub fn restore(snapshot: Snapshot<impl Read + Seek>, peers: Arc<dyn Peers>) -> Result<Self> {
        snapshot.check_rules()?;
        refuse::check(&snapshot.scene, &snapshot.head.edits, snapshot.head.next_edit)?;
        if snapshot.head.forces > 0 {
            return Err(Error::new("", "its agents' extra forces cannot be split across ranks")
                .with_help("clear them before saving, or go on in one process"));
        }
        let (mut others, between) = (peers.rank(), peers.ranks() - 1);
        Self::of(World::from_snapshot(snapshot, Company::new(peers), |blocks| {
            blocks.skip(Tag::FLOCK, std::mem::replace(&mut others, between))
        })?)
    }

    /// The slab of a `world` that has any share of the agents.
    fn of(world: World) -> Result<Self> {
        let head = crc32fast::hash(serde_json::json!(world.head()?).to_string().as_bytes());
        if world.company.reduce(head, |first, _| first)? != head {
            return Err(Error::new(
                "",
                format!("rank {} has another scene than rank 0", world.company.rank()),
            )
            .with_help("start all ranks with the same command and files"));
        }
        let borders = Borders::new(world.company.ranks());
        let mut slab = Self { world, borders, next_balance: 0, len: 0, sent: 0 };
        slab.scatter().map(|()| slab)
    }

    /// Takes the whole world one [step](World::step) on.
    ///
    /// # Errors
    /// If a scheduled edit fails, or another rank has given up.
    pub fn step(&mut self) -> Result<()> {
        let (before, world) = (self.range(), &mut self.world);
        if world.steps >= self.next_balance {
            (self.borders, self.next_balance) =
                (self.borders.balanced(world, &before)?, world.steps + BALANCE_EVERY);
        }
        world.events.clear();
        world.move_to_spares();
        world.spares.iter_mut().zip(&mut world.grids).for_each(|(spare, grid)| spare.swap_moved(grid));
        self.sent += world.trade(&self.borders, Some(&before))?;
        world.steps += 1;
        if world.edits.get(world.next_edit).is_some_and(|edit| edit.step <= world.steps) {
            self.change(|world| {
                world.perform_due();
                world.failed_edit.take().map_or(Ok(()), Err)
            })?;
        }
        Ok(())
    }

    /// Changes the scene, as [`World::edit`] does.
    ///
    /// # Errors
    /// As for that and [`Slab::new`].
    pub fn edit(&mut self, change: impl FnOnce(&mut Scene)) -> Result<()> {
        let World { scene, edits, next_edit, company, .. } = &self.world;
        let mut scene = scene.clone();
        change(&mut scene);
        scene.validate_for(company.ranks())?;
        refuse::check(&scene, edits, *next_edit)?;
        self.change(|world| world.edit(|present| *present = scene))
    }

    /// Replaces the edits to come, as [`World::schedule`] does.
    ///
    /// # Errors
    /// As for [`Slab::new`].
    pub fn schedule(&mut self, edits: &[Edit]) -> Result<()> {
        self.world.schedule(edits);
        refuse::check(&self.world.scene, &self.world.edits, 0)
    }

    /// Chooses how neighbours are found, which changes only the speed.
    ///
    /// # Errors
    /// As for [`World::set_search`].
    pub fn set_search(&mut self, search: Search) -> Result<()> {
        self.world.set_search(search)
    }

    /// Makes a change that may move agents, or widen what they see. For it, each agent is held only once.
    fn change(&mut self, change: impl FnOnce(&mut World) -> Result<()>) -> Result<()> {
        let (slab, axis) = (self.range(), self.world.last_axis());
        for (grid, spare) in self.world.grids.iter_mut().zip(&mut self.world.spares) {
            grid.agents.retain_states(|state| slab.contains(&state.position[axis]));
            spare.edited = true;
        }
        change(&mut self.world)?;
        self.scatter()
    }

    /// Draws the borders and fills slabs and halos, when each agent is held once but by any rank.
    fn scatter(&mut self) -> Result<()> {
        self.world.sort();
        self.borders = self.borders.balanced(&self.world, &(f32::NEG_INFINITY..f32::INFINITY))?;
        // A rank's share may have shown too little of the clumps, so the next step looks again.
        (self.len, self.next_balance) = (self.world.scene.population(), 0);
        self.world.trade(&self.borders, None).map(drop)
    }

    fn range(&self) -> Range<f32> {
        self.borders.slab(self.world.company.rank())
    }

    /// The load of every rank.
    ///
    /// # Errors
    /// If another rank has given up.
    pub fn loads(&self) -> Result<Vec<Load>> {
        let halo = order::count(&self.halo().iter().collect::<Vec<_>>());
        let all = self.world.company.confer(&[[self.world.len() - halo, halo, self.sent]], |all| all)?;
        Ok(all.into_iter().map(|[agents, halo, bytes_sent]| Load { agents, halo, bytes_sent }).collect())
    }

    /// The whole world's [`World::scene`].
    pub fn scene(&self) -> &Scene {
        &self.world.scene
    }

    /// How many agents the whole world has.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether the whole world has none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// How many agents the whole world has ever had.
    pub fn entered(&self) -> usize {
        self.world.entered()
    }

    /// How many steps the world has taken.
    pub fn steps_taken(&self) -> u64 {
        self.world.steps
    }

    /// The simulated time since the start.
    pub fn time(&self) -> f64 {
        self.world.time()
    }

    /// The SIMD instructions that this rank's steps use.
    pub fn instruction_set(&self) -> InstructionSet {
        self.world.set
    }
}
