//! A world inside a game: it moves objects that the host owns, at the host's frame rate.
//!
//! ```
#![doc = include_str!("../../examples/game_loop.rs")]
//! ```

mod clock;
mod control;
mod events;
mod handles;
mod layout;
mod read;

use std::collections::HashMap;

use crate::pose::rows::remove_rows;
use crate::pose::{Poise, Tracker};
use crate::{EventKind, Result, Scene, World};
use clock::Clock;
pub use clock::MAX_STEPS;
use events::Events;
pub use events::{Event, MAX_WAITING_EVENTS};
use handles::Tag;
pub use handles::UNBOUND;
pub use layout::{Layout, Plane};
pub use read::Transform;

/// A [`World`] of any model, with a clock, the host's handles for its agents, and their transforms.
///
/// A handle is any `u64` of the host's but [`UNBOUND`]: an entity, an index or an address. A copy is a
/// snapshot, which runs on just as the original does.
#[derive(Clone, Debug)]
pub struct Simulation {
    world: World,
    tracker: Tracker,
    /// An item for each of the tracker's rows.
    tags: Vec<Tag>,
    /// The id for each handle.
    ids: HashMap<u64, u32>,
    /// Where each object was among the scene's, when last looked up.
    objects: HashMap<String, usize>,
    /// The ids of those that the host has removed and the world still has.
    removed: Vec<u32>,
    /// The names of the groups that the tags count in.
    groups: Vec<String>,
    clock: Clock,
    layout: Layout,
    events: Events,
}

impl From<World> for Simulation {
    fn from(world: World) -> Self {
        let mut tracker = Tracker::default();
        tracker.follow(&world);
        let groups = world.scene().groups.keys().cloned().collect();
        let (tags, ids, objects, removed, clock, layout, events) = Default::default();
        let mut simulation =
            Self { world, tracker, tags, ids, objects, removed, groups, clock, layout, events };
        simulation.tag_newcomers();
        simulation
    }
}

impl Simulation {
    /// Starts a scene. No agent has a handle yet.
    ///
    /// # Errors
    /// As for [`World::new`].
    pub fn new(scene: &Scene) -> Result<Self> {
        World::new(scene).map(Self::from)
    }

    /// The world as its last step or edit left it, for its scene, hash and measures.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// How many agents there are.
    pub fn len(&self) -> usize {
        self.tags.len() - self.removed.len()
    }

    /// Whether there are no agents.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How the scene lies in the host's space.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// Changes how the scene lies in the host's space. It may be done at any time, as for a floating origin.
    ///
    /// # Errors
    /// If the origin or the scale is out of range.
    pub fn set_layout(&mut self, layout: Layout) -> Result<()> {
        layout.check().map(|()| self.layout = layout)
    }

    /// Changes how smoothly flocks turn, and how steeply they bank. It does not affect the run.
    pub fn set_poise(&mut self, poise: Poise) {
        self.tracker.poise = poise;
    }

    fn take_steps(&mut self, steps: u32) -> Result<()> {
        let had_failed = self.world.failed_edit().is_some();
        self.events.make_room();
        for _ in 0..steps {
            self.drop_removed();
            self.world.step();
            // Who comes and goes is told by the tracker, which also sees the effects of edits.
            let events = self.world.events().iter();
            for event in events.filter(|event| !matches!(event.kind, EventKind::Entered | EventKind::Left)) {
                if let Some(row) = self.tracker.row(event.id) {
                    self.events.push(event.kind, self.tags[row], self.world.steps_taken());
                }
            }
            self.catch_up();
        }
        self.world.failed_edit().filter(|_| !had_failed).cloned().map_or(Ok(()), Err)
    }

    /// Has the world drop those that the host removed. [`Simulation::catch_up`] must follow.
    fn drop_removed(&mut self) {
        if !self.removed.is_empty() {
            self.world.remove_agents(self.removed.drain(..));
        }
    }

    /// Brings the tracker and the tags into line with the world, and notes who came and went.
    fn catch_up(&mut self) {
        self.tracker.follow(&self.world);
        let step = self.world.steps_taken();
        for tag in self.tracker.gone.iter().map(|&row| self.tags[row as usize]).filter(|tag| !tag.is_removed)
        {
            self.ids.remove(&tag.handle);
            self.events.push(EventKind::Left, tag, step);
        }
        remove_rows(&mut self.tags, &self.tracker.gone);

        let names = self.world.scene().groups.keys();
        if !names.clone().eq(&self.groups) {
            self.groups = names.cloned().collect();
            self.tags.iter_mut().zip(self.tracker.groups()).for_each(|(tag, &group)| tag.group = group);
        }
        let first_new = self.tags.len();
        self.tag_newcomers();
        self.tags[first_new..].iter().for_each(|&tag| self.events.push(EventKind::Entered, tag, step));
    }

    fn tag_newcomers(&mut self) {
        let rows = self.tracker.ids().iter().zip(self.tracker.groups()).skip(self.tags.len());
        self.tags.extend(rows.map(|(&id, &group)| Tag {
            handle: UNBOUND,
            id,
            scale: 1.0,
            group,
            is_removed: false,
        }));
    }
}
