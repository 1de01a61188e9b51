//! Bringing a tracker up to date with a world or a frame.

use std::array::from_fn;

use fearless_simd::dispatch;

use super::rows::{remove_rows, trim};
use super::track::{Interval, Track};
use super::{Poise, Tracker};
use crate::lanes::{InstructionSet, MAX_LANES, Vector};
use crate::scene::{Edges, padded};
use crate::space::columns::Columns;
use crate::space::edges::Arena;
use crate::{Frame, Scene, World};

/// The group of a row whose agent has not been seen.
const ABSENT: u16 = u16::MAX;

/// An agent as it is now.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sighting<const D: usize> {
    id: u32,
    group: u16,
    /// Its position from the anchor, and its velocity; for a walker, its heading.
    state: [[f32; D]; 2],
}

/// Something that has agents in it, in any order.
trait Source {
    fn sightings<const D: usize>(&self, see: impl FnMut(Sighting<D>));
}

impl Source for World {
    #[inline(always)]
    fn sightings<const D: usize>(&self, mut see: impl FnMut(Sighting<D>)) {
        if self.crowd.is_some() {
            return (0..self.len()).for_each(|at| see(stored(self, 0, at)));
        }
        for (group, grid) in (0..).zip(&self.grids) {
            let Columns { position, velocity, .. } = &grid.agents;
            let ids = grid.agents.ids();
            let columns: [[&[f32]; D]; 2] =
                [position, velocity].map(|axes| from_fn(|axis| &axes[axis][..ids.len()]));
            for (at, &id) in ids.iter().enumerate() {
                see(Sighting { id, group, state: from_fn(|part| from_fn(|axis| columns[part][axis][at])) });
            }
        }
    }
}

/// The agent at a place in the grid of a flock, or of the crowd.
#[inline(always)]
fn stored<const D: usize>(world: &World, group: usize, at: usize) -> Sighting<D> {
    let (state, group, way) = if let Some(crowd) = &world.crowd {
        let [x, y] = crowd.roster.facing(at).0;
        (crowd.roster.grid.agents.get(at), crowd.roster.mind(at).group, [x, y, 0.0])
    } else {
        let state = world.grids[group].agents.get(at);
        (state, group as u16, state.velocity)
    };
    Sighting { id: state.id, group, state: [state.position, way].map(|it| from_fn(|axis| it[axis])) }
}

/// A frame, and the point to measure its positions from.
impl Source for (&Frame, [f64; 3]) {
    fn sightings<const D: usize>(&self, mut see: impl FnMut(Sighting<D>)) {
        let (frame, anchor) = self;
        for (row, agent) in frame.agents().enumerate() {
            let way = padded(frame.headings.get(row).map_or(agent.velocity, |heading| heading));
            let position = from_fn(|axis| (agent.position[axis] - anchor[axis]) as f32);
            see(Sighting {
                id: agent.id,
                group: frame.groups[row],
                state: [position, from_fn(|axis| way[axis] as f32)],
            });
        }
    }
}

impl Tracker {
    /// Catches up with a world. Call it after every step, or after every few, and after an edit.
    ///
    /// A step back in time starts afresh. After a long way forward, all simply face their way.
    pub fn follow(&mut self, world: &World) {
        self.catch_up(world, world.scene(), world.steps_taken(), world.stage.anchor, world.set);
    }

    /// Like [`Tracker::follow`], for a frame of a world that has this scene. The rows are then the frame's.
    pub fn follow_frame(&mut self, frame: &Frame, scene: &Scene) {
        let anchor = match frame.agents().next() {
            _ if scene.world.edges != Edges::Open => scene.world.corner(),
            Some(first) if self.is_empty() => padded(first.position),
            _ => self.anchor,
        };
        self.catch_up(&(frame, anchor), scene, frame.step, anchor, InstructionSet::default());
    }

    /// Takes in the one agent that was just added to a `group`, without a pass over all.
    pub(crate) fn welcome(&mut self, world: &World, group: usize, id: u32) {
        let at = match &world.crowd {
            Some(crowd) => crowd.roster.find(id),
            None => world.grids[group].agents.ids().iter().rposition(|&other| other == id),
        };
        if let Some(at) = at {
            self.push(stored(world, group, at));
        }
    }

    fn catch_up(
        &mut self,
        source: &impl Source,
        scene: &Scene,
        step: u64,
        anchor: [f64; 3],
        set: InstructionSet,
    ) {
        if step < self.step || scene.dimensions() != self.dimensions {
            self.reset();
        }
        // Walkers turn smoothly by themselves.
        let poise = if scene.is_crowd() { Poise { lag: 0.0, bank: 0.0 } } else { self.poise };
        let steps = step - self.step;
        let mut interval = Interval::new((steps as f64 / scene.steps_per_second()) as f32, poise);
        interval.is_like_last = steps == self.span;
        interval.shift = from_fn(|axis| (self.anchor[axis] - anchor[axis]) as f32);
        interval.period = Arena::new(&scene.world).period();
        (self.dimensions, self.anchor, self.period) = (scene.dimensions(), anchor, interval.period);

        let interval = (steps > 0).then_some(&interval);
        if self.dimensions == 2 {
            self.take_roll::<2>(source, interval, set);
        } else {
            self.take_roll::<3>(source, interval, set);
        }
        // Ids only rise in a run, so a newcomer with a low one is from another.
        if self.newcomers.first().zip(self.ids().last()).is_some_and(|(new, &last)| new.id < last) {
            self.reset();
            return self.catch_up(source, scene, step, anchor, set);
        }
        let mut newcomers = std::mem::take(&mut self.newcomers);
        let count = newcomers.len();
        newcomers.drain(..).for_each(|newcomer| self.push(newcomer));
        trim(&mut newcomers, count.min(self.len() / 16));
        self.newcomers = newcomers;
        (self.step, self.span) = (step, if steps > 0 { steps } else { self.span });
    }

    /// Updates the rows of those who are still there, drops the others, and lists the newcomers by id.
    fn take_roll<const D: usize>(
        &mut self,
        source: &impl Source,
        interval: Option<&Interval>,
        set: InstructionSet,
    ) {
        let room = (self.len() + MAX_LANES) * 2 * D;
        self.states.resize(room, 0.0);
        trim(&mut self.states, room);
        let states = self.states.as_chunks_mut::<D>().0.as_chunks_mut::<2>().0;
        self.groups.fill(ABSENT);
        let (groups, newcomers, find) = (&mut self.groups[..], &mut self.newcomers, self.rows.finder());
        let mut found = 0;
        source.sightings(
            #[inline(always)]
            |Sighting::<D> { id, group, state }| {
                if let Some(row) = find(id) {
                    (states[row], groups[row]) = (state, group);
                    found += 1;
                } else {
                    let state = state.map(|part| from_fn(|axis| part.get(axis).copied().unwrap_or(0.0)));
                    newcomers.push(Sighting { id, group, state });
                }
            },
        );
        drop(find);
        self.newcomers.sort_unstable_by_key(|newcomer| newcomer.id);
        match interval {
            Some(interval) => dispatch!(set.0, simd => self.tracks.follow(simd, states, interval)),
            None => self.tracks.place(states),
        }

        self.gone.clear();
        trim(&mut self.gone, self.groups.len());
        if found < self.len() {
            self.gone
                .extend((0..).zip(&self.groups).filter(|(_, group)| **group == ABSENT).map(|(row, _)| row));
            self.rows.remove(&self.gone);
            self.tracks.remove(D, &self.gone);
            remove_rows(&mut self.groups, &self.gone);
        }
    }

    fn push(&mut self, Sighting { id, group, state: [position, way] }: Sighting<3>) {
        self.rows.push(id);
        self.groups.push(group);
        if self.dimensions == 2 {
            let [position, way] = [position, way].map(|[x, y, _]| Vector([x, y]));
            self.tracks.push(&Track::new(position, way));
        } else {
            self.tracks.push(&Track::new(Vector(position), Vector(way)));
        }
    }
}
