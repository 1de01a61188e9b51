//! What has happened since the host last asked.

use std::collections::VecDeque;

use super::Simulation;
use super::handles::Tag;
use crate::EventKind;

/// The most events that wait from earlier calls. Those of the last call that made any are all kept.
pub const MAX_WAITING_EVENTS: usize = 65_536;

/// Something that happened to an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    /// What happened. Every agent that comes or goes, unless the host spawns or removes it, has an
    /// [`EventKind::Entered`] or an [`EventKind::Left`].
    pub kind: EventKind,
    /// The handle that the agent had then, or [`UNBOUND`](super::UNBOUND).
    pub handle: u64,
    /// The agent's id.
    pub id: u32,
    /// Its group, as an index into [`Scene::groups`](crate::Scene::groups).
    pub group: u32,
    /// How many steps the world had taken.
    pub step: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Events {
    waiting: VecDeque<Event>,
    dropped: u64,
}

impl Default for Events {
    fn default() -> Self {
        Self { waiting: VecDeque::with_capacity(256), dropped: 0 }
    }
}

impl Events {
    pub fn push(&mut self, kind: EventKind, Tag { handle, id, group, .. }: Tag, step: u64) {
        self.waiting.push_back(Event { kind, handle, id, group: group.into(), step });
    }

    /// Drops the oldest of those that the host has let pile up.
    pub fn make_room(&mut self) {
        let excess = self.waiting.len().saturating_sub(MAX_WAITING_EVENTS);
        self.waiting.drain(..excess);
        self.dropped += excess as u64;
    }
}

impl Simulation {
    /// Takes the oldest event that is waiting.
    pub fn poll(&mut self) -> Option<Event> {
        self.events.waiting.pop_front()
    }

    /// How many events were dropped because more than [`MAX_WAITING_EVENTS`] had not been polled.
    pub fn dropped_events(&self) -> u64 {
        self.events.dropped
    }
}
