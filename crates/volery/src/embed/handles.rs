//! The host's own names for agents.

use super::Simulation;
use crate::{Error, Result};

/// The handle of an agent that has none.
pub const UNBOUND: u64 = u64::MAX;

/// What the host has said about the agent in one of the tracker's rows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tag {
    pub handle: u64,
    pub id: u32,
    pub scale: f32,
    pub group: u16,
    /// Whether the host has removed it, while the world still has it.
    pub is_removed: bool,
}

impl Simulation {
    /// Gives the agent with an id a handle, in place of any that it had. Ids come from transforms and events.
    ///
    /// # Errors
    /// If there is no such agent, or the handle is [`UNBOUND`] or another agent's.
    pub fn bind(&mut self, handle: u64, id: u32) -> Result<()> {
        let row = self.live_row(id).ok_or_else(|| Error::new("id", format!("no agent has the id {id}")))?;
        if self.tags[row].handle != handle || handle == UNBOUND {
            self.check_free(handle)?;
            self.unbind(self.tags[row].handle);
            self.tags[row].handle = handle;
            self.ids.insert(handle, id);
        }
        Ok(())
    }

    /// Like [`Simulation::bind`], for the member with a name among the scene's objects. It returns the id.
    ///
    /// # Errors
    /// Also if no object has the name, or it is scenery.
    pub fn bind_object(&mut self, handle: u64, name: &str) -> Result<u32> {
        let objects = &self.world.scene().objects;
        let known = self.objects.get(name).and_then(|&at| objects.get(at)).filter(|it| it.name == name);
        let Some(object) = known.or_else(|| objects.iter().find(|it| it.name == name)) else {
            let error = Error::new("name", format!("no object is called {name:?}"));
            // A list of the choices helps only while it is short.
            let names = objects.iter().map(|it| it.name.as_str());
            return Err(if objects.len() <= 50 { error.suggesting(name, names) } else { error });
        };
        if known.is_none() {
            self.objects = objects.iter().enumerate().map(|(at, it)| (it.name.clone(), at)).collect();
        }
        let scenery =
            || Error::new("name", format!("{name:?} is scenery: no group has it among its members"));
        let id = object.agent.filter(|&id| self.live_row(id).is_some()).ok_or_else(scenery)?;
        self.bind(handle, id).map(|()| id)
    }

    /// Takes a handle off its agent, which carries on, and returns whether it was bound.
    pub fn unbind(&mut self, handle: u64) -> bool {
        let row = self.ids.remove(&handle).and_then(|id| self.tracker.row(id));
        row.inspect(|&row| self.tags[row].handle = UNBOUND).is_some()
    }

    /// The id of the agent with a handle.
    pub fn id(&self, handle: u64) -> Option<u32> {
        self.ids.get(&handle).copied()
    }

    /// The handle of the agent with an id.
    pub fn handle(&self, id: u32) -> Option<u64> {
        Some(self.tags[self.tracker.row(id)?].handle).filter(|&handle| handle != UNBOUND)
    }

    /// Sets the scale of an agent's transform and matrix, which is 1 at first. It does not affect the run.
    ///
    /// # Errors
    /// If the handle is not bound, or the scale is not finite.
    pub fn set_scale(&mut self, handle: u64, scale: f32) -> Result<()> {
        let row = self.bound_row(handle)?;
        if !scale.is_finite() {
            return Err(Error::new("scale", format!("must be a finite number, not {scale}")));
        }
        self.tags[row].scale = scale;
        Ok(())
    }

    pub(super) fn bound_row(&self, handle: u64) -> Result<usize> {
        let row = self.id(handle).and_then(|id| self.tracker.row(id));
        row.ok_or_else(|| Error::new("handle", format!("{handle} is bound to no agent")))
    }

    pub(super) fn check_free(&self, handle: u64) -> Result<()> {
        match self.id(handle) {
            _ if handle == UNBOUND => Err(Error::new("handle", format!("{handle} stands for no handle"))),
            Some(id) => Err(Error::new("handle", format!("{handle} is already bound to the agent {id}"))),
            None => Ok(()),
        }
    }

    fn live_row(&self, id: u32) -> Option<usize> {
        self.tracker.row(id).filter(|&row| !self.tags[row].is_removed)
    }
}
