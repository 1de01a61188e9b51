//! Stepping a world on another device than the CPU, by the same rules.
//!
//! An [`Offload`] is what a program uses; `volery-gpu` makes one for a GPU. The rest is for those who write a
//! [`Device`]. It gets each group's step as a [`Program`]: the arithmetic that the rule did when it was run on
//! lanes that record. So a device has only to sort agents, and to find their neighbours.

mod flocks;
mod offload;
mod program;
mod record;
mod traced;

use std::ops::Range;

use crate::Result;
pub use flocks::{Agents, AgentsMut, Flocks, Group, Solid};
pub use offload::Offload;
pub use program::{Binary, Loop, Op, Program, Slot, Unary, Value};
pub(crate) use record::{Recorder, record_step};

/// What holds a copy of a world's flocks, and moves them.
pub trait Device: Send {
    /// What it is, for a user to read.
    fn name(&self) -> &str;

    /// Takes a copy of the agents and obstacles, in place of any that it has.
    ///
    /// # Errors
    /// If they are beyond its limits, or it has failed.
    fn load(&mut self, flocks: Flocks) -> Result<()>;

    /// Takes these `steps` with the agents that it has, and returns when they are done.
    ///
    /// # Errors
    /// As for [`Device::load`].
    fn advance(&mut self, flocks: Flocks, steps: Range<u64>) -> Result<()>;

    /// Writes each group's agents, in any order.
    ///
    /// # Errors
    /// If it has failed.
    fn read(&mut self, groups: &mut [AgentsMut]) -> Result<()>;

    /// The sum of all agents' headings.
    ///
    /// # Errors
    /// If it has failed.
    fn sum_headings(&mut self) -> Result<[f64; 3]>;
}
