//! A world whose agents another device moves: what may go there, and how they come back.

use std::sync::atomic::{AtomicU64, Ordering};

use super::World;
use crate::device::AgentsMut;
use crate::{Error, Result, Search};

/// Two worlds with the same stamp have the same agents and obstacles, if a device has ever had either.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    edition: u64,
    step: u64,
}

impl World {
    pub(crate) fn stamp(&self) -> Stamp {
        Stamp { edition: self.edition, step: self.steps }
    }

    /// A stamp that only this world has, and copies of it until they change.
    pub(crate) fn new_stamp(&mut self) -> Stamp {
        static EDITIONS: AtomicU64 = AtomicU64::new(1);
        self.edition = EDITIONS.fetch_add(1, Ordering::Relaxed);
        self.stamp()
    }

    pub(crate) fn next_edit_step(&self) -> Option<u64> {
        self.edits.get(self.next_edit).map(|edit| edit.step)
    }

    /// Refuses by name what only the CPU can step.
    pub(crate) fn check_may_leave(&self) -> Result<()> {
        let (key, what) = if self.crowd.is_some() {
            let name = self.scene.groups.keys().next().map_or("", String::as_str);
            (format!("groups.{name}.model"), "the model `walker`".into())
        } else if !self.driven.is_empty() {
            (String::new(), "a world with driven agents".into())
        } else if self.pushes.is_some() {
            (String::new(), "a world with extra forces".into())
        } else if self.search != Search::GRID {
            (String::new(), format!("the search `{}`", self.search.name()))
        } else {
            return Ok(());
        };
        Err(Error::new(key, format!("{what} runs only on the CPU")).with_help("use the device `cpu`"))
    }

    /// Goes on by some `steps`, to the agents that `read` gives, and makes the edits that are then due. Returns
    /// the stamp from before those.
    pub(crate) fn take_back(
        &mut self,
        steps: u64,
        read: impl FnOnce(&mut [AgentsMut]) -> Result<()>,
    ) -> Result<Stamp> {
        let places = self.spares.iter_mut().zip(&self.grids).map(|(spare, grid)| {
            let (agents, len) = (&mut spare.agents, grid.agents.len());
            agents.keep_memory(grid.agents.memory_axes() > 0);
            agents.resize(len);
            let vectors = [&mut agents.position, &mut agents.velocity, &mut agents.memory]
                .map(|axes| axes.each_mut().map(|column| column.get_mut(..len).unwrap_or_default()));
            AgentsMut { ids: &mut agents.id[..len], vectors }
        });
        let mut places: Vec<AgentsMut> = places.collect();
        read(&mut places)?;
        let is_finite = |column: &&mut [f32]| column.iter().fold(true, |all, x| all & x.is_finite());
        if !places.iter().all(|agents| agents.vectors.as_flattened().iter().all(is_finite)) {
            return Err(Error::new("", "the device has computed a number that is not finite").with_help(
                "the scene's numbers may be too large or too small for it; use the device `cpu`",
            ));
        }
        for (spare, grid) in self.spares.iter_mut().zip(&mut self.grids) {
            std::mem::swap(&mut spare.agents, &mut grid.agents);
            spare.edited = true;
        }
        self.sort();
        self.steps += steps;
        self.events.clear();
        let stamp = self.new_stamp();
        self.perform_due();
        Ok(stamp)
    }
}
