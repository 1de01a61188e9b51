//! Keeping a world and its copy on a device in step.

use super::{Device, Flocks};
use crate::world::abroad::Stamp;
use crate::{Error, Result, World};

/// A [`Device`] that steps worlds. The agents stay on it from call to call, and go over again only after an edit.
///
/// A world is always whole. Where the device has [gone ahead](Offload::go_ahead), the world is still at the step
/// where it was last [fetched](Offload::fetch), and so it is if the device fails.
pub struct Offload {
    device: Box<dyn Device>,
    /// The world that the device started from.
    loaded: Option<Stamp>,
    ahead: u64,
}

impl Offload {
    /// It has no world yet.
    pub fn new(device: impl Device + 'static) -> Self {
        Self { device: Box::new(device), loaded: None, ahead: 0 }
    }

    /// What the device is, for a user to read.
    pub fn name(&self) -> &str {
        self.device.name()
    }

    /// Takes steps as [`World::advance`] does, up to rounding. It reports no [events](World::events).
    ///
    /// # Errors
    /// As for [`Offload::go_ahead`].
    pub fn advance(&mut self, world: &mut World, steps: u64) -> Result<()> {
        self.go_ahead(world, steps)?;
        self.fetch(world)
    }

    /// Takes steps on the device, and brings the agents back only for the scene's edits. With no steps, it just
    /// checks that the device can take the world. Returns the number of agents, summed over the steps.
    ///
    /// # Errors
    /// If the world has walkers, driven agents, extra forces or another search than the grid, is beyond the
    /// device's limits, or was changed while the device was ahead. Also if the device fails.
    pub fn go_ahead(&mut self, world: &mut World, mut steps: u64) -> Result<u64> {
        self.guarded(|this| {
            let mut agent_steps = 0;
            loop {
                this.load(world)?;
                let now = world.steps_taken() + this.ahead;
                let until_edit = world.next_edit_step().map_or(u64::MAX, |step| step.saturating_sub(now));
                let leg = steps.min(until_edit);
                this.device.advance(Flocks(world), now..now.saturating_add(leg))?;
                (this.ahead, steps) = (this.ahead + leg, steps - leg);
                agent_steps += leg * world.len() as u64;
                if leg == until_edit {
                    this.catch_up(world)?;
                }
                if steps == 0 {
                    return Ok(agent_steps);
                }
            }
        })
    }

    /// How many steps the device has taken that the world has not.
    pub fn ahead(&self) -> u64 {
        self.ahead
    }

    /// The simulated time that the device has reached.
    pub fn time(&self, world: &World) -> f64 {
        world.time_at(world.steps_taken() + self.ahead)
    }

    /// Brings the world up to the step that the device has reached.
    ///
    /// # Errors
    /// If the device fails, or the world was changed while the device was ahead.
    pub fn fetch(&mut self, world: &mut World) -> Result<()> {
        if self.ahead == 0 { Ok(()) } else { self.guarded(|this| this.catch_up(world)) }
    }

    /// The polarization at the step that the device has reached, added up there.
    ///
    /// # Errors
    /// As for [`Offload::go_ahead`].
    pub fn polarization(&mut self, world: &mut World) -> Result<f64> {
        let sum = self.guarded(|this| this.load(world).and_then(|()| this.device.sum_headings()))?;
        let length = sum.iter().map(|part| part * part).sum::<f64>().sqrt();
        Ok((length / world.len().max(1) as f64).min(1.0))
    }

    /// After an error nothing on the device counts any more.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        work(self).inspect_err(|_| (self.loaded, self.ahead) = (None, 0))
    }

    fn check_unchanged(&self, world: &World) -> Result<()> {
        if self.ahead > 0 && self.loaded != Some(world.stamp()) {
            return Err(Error::new(
                "",
                format!("the world was changed while {} was ahead of it", self.name()),
            )
            .with_help("fetch it first"));
        }
        Ok(())
    }

    fn load(&mut self, world: &mut World) -> Result<()> {
        self.check_unchanged(world)?;
        world.check_may_leave()?;
        if self.loaded != Some(world.stamp()) {
            self.device.load(Flocks(world))?;
            self.loaded = Some(world.new_stamp());
        }
        Ok(())
    }

    fn catch_up(&mut self, world: &mut World) -> Result<()> {
        self.check_unchanged(world)?;
        self.loaded = Some(world.take_back(self.ahead, |groups| self.device.read(groups))?);
        self.ahead = 0;
        Ok(())
    }
}

impl std::fmt::Debug for Offload {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Offload")
            .field("device", &self.name())
            .field("ahead", &self.ahead)
            .finish_non_exhaustive()
    }
}
