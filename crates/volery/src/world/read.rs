//! Reading a world's state. None of it affects the run.

use std::sync::Arc;

use super::World;
use super::roll::Roll;
use crate::Frame;
use crate::crowd::Crowd;
use crate::lanes::mix64;
use crate::space::columns::{Axes, Columns, State};
use crate::space::grid::Grid;

/// One group's agents as the engine stores them, in an order that changes with every step and edit.
#[derive(Clone, Copy, Debug)]
pub struct Arrays<'a> {
    /// The agents' ids.
    pub ids: &'a [u32],
    /// Their positions on each axis, less the anchor's. In 2D the third array is empty.
    pub position: [&'a [f32]; 3],
    /// Their velocities on each axis.
    pub velocity: [&'a [f32]; 3],
    /// The point that positions are measured from.
    pub anchor: [f64; 3],
}

/// How the neighbour search cuts space for a group: at y = `offset` + k `height`, for every whole k.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strips {
    /// The height of a strip.
    pub height: f64,
    /// The y of one border.
    pub offset: f64,
}

impl World {
    /// The agents of the group at an index of [`Scene::groups`](crate::Scene::groups), without a copy.
    /// For walkers they are empty: see [`World::walkers`].
    ///
    /// # Panics
    /// If there is no such group.
    pub fn arrays(&self, group: usize) -> Arrays<'_> {
        if self.crowd.is_some() {
            return Arrays { ids: &[], position: [&[]; 3], velocity: [&[]; 3], anchor: self.stage.anchor };
        }
        let agents = &self.grids[group].agents;
        let [position, velocity] = [&agents.position, &agents.velocity]
            .map(|axes| axes.each_ref().map(|column| &column[..column.len().min(agents.len())]));
        Arrays { ids: agents.ids(), position, velocity, anchor: self.stage.anchor }
    }

    /// The strips of the group at an index of [`Scene::groups`](crate::Scene::groups).
    ///
    /// # Panics
    /// If there is no such group.
    pub fn strips(&self, group: usize) -> Strips {
        let grid = self.crowd.as_ref().map_or_else(|| &self.grids[group], |crowd| &crowd.roster.grid);
        Strips { height: grid.spacing.height().into(), offset: self.stage.anchor[1] }
    }

    /// Every agent, in the order of their ids.
    pub fn frame(&self) -> Frame {
        let mut frame = Frame::default();
        self.read(&mut frame);
        frame
    }

    /// Like [`World::frame`], but into a frame whose arrays are used again.
    pub fn read(&self, frame: &mut Frame) {
        let (len, dimensions) = (self.len(), self.scene.dimensions());
        (frame.step, frame.time, frame.dimensions) = (self.steps, self.time(), dimensions);
        frame.is_finished = self.is_finished();
        let roll = self.roll();
        frame.ids.clear();
        frame.ids.reserve(len);
        roll.ids().for_each(|id| frame.ids.push(id));
        frame.groups.resize(len, 0);
        frame.positions.resize(len * dimensions, 0.0);
        frame.velocities.resize(len * dimensions, 0.0);
        self.scatter_groups(&roll, &mut frame.groups);
        self.scatter(&roll, |agents| &agents.position, self.stage.anchor, &mut frame.positions);
        self.scatter(&roll, |agents| &agents.velocity, [0.0; 3], &mut frame.velocities);

        let walkers = if self.crowd.is_some() { len } else { 0 };
        frame.radii.resize(walkers, 0.0);
        frame.headings.resize(walkers, [0.0; 2]);
        if let Some(Crowd { roster, .. }) = self.crowd.as_deref() {
            for (at, row) in roster.grid.agents.ids().iter().map(|&id| roll.row(id)).enumerate() {
                frame.radii[row] = roster.sizes[at].abs().into();
                frame.headings[row] = roster.facing(at).0.map(f64::from);
            }
        }
    }

    /// Writes [`Frame::ids`] alone.
    ///
    /// # Panics
    /// If there is not one place for each agent.
    pub fn read_ids(&self, ids: &mut [u32]) {
        assert_eq!(ids.len(), self.len(), "one place for each agent");
        self.roll().ids().enumerate().for_each(|(row, id)| ids[row] = id);
    }

    /// Writes [`Frame::groups`] alone.
    ///
    /// # Panics
    /// If there is not one place for each agent.
    pub fn read_groups(&self, groups: &mut [u16]) {
        self.scatter_groups(&self.roll(), groups);
    }

    /// Writes [`Frame::positions`] alone.
    ///
    /// # Panics
    /// If there is not one place for each agent and axis.
    pub fn read_positions(&self, positions: &mut [f64]) {
        self.scatter(&self.roll(), |agents| &agents.position, self.stage.anchor, positions);
    }

    /// Writes [`Frame::velocities`] alone.
    ///
    /// # Panics
    /// If there is not one place for each agent and axis.
    pub fn read_velocities(&self, velocities: &mut [f64]) {
        self.scatter(&self.roll(), |agents| &agents.velocity, [0.0; 3], velocities);
    }

    pub(super) fn roll(&self) -> Arc<Roll> {
        let make = || {
            if self.len() == self.next_id as usize {
                return Roll::Complete(self.next_id);
            }
            Roll::of(&self.all_grids().map(|grid| grid.agents.ids()).collect::<Vec<_>>())
        };
        // A slab's agents come and go without either count changing.
        if self.company.ranks() > 1 { make().into() } else { self.roll.get((self.next_id, self.len()), make) }
    }

    fn scatter_groups(&self, roll: &Roll, groups: &mut [u16]) {
        assert_eq!(groups.len(), self.len(), "one place for each agent");
        if self.scene.groups.len() == 1 {
            return groups.fill(0);
        }
        for (group, grid) in (0..).zip(self.all_grids()) {
            for (at, &id) in grid.agents.ids().iter().enumerate() {
                groups[roll.row(id)] = self.crowd.as_ref().map_or(group, |crowd| crowd.roster.mind(at).group);
            }
        }
    }

    /// Writes each agent's vector among some `axes`, plus `origin`, to its row.
    fn scatter(&self, roll: &Roll, axes: fn(&Columns) -> &Axes, origin: [f64; 3], numbers: &mut [f64]) {
        fn rows<const D: usize>(
            ids: &[u32],
            axes: &Axes,
            roll: &Roll,
            origin: [f64; 3],
            numbers: &mut [f64],
        ) {
            let axes: [&[f32]; D] = std::array::from_fn(|axis| &axes[axis][..ids.len()]);
            let rows = numbers.as_chunks_mut::<D>().0;
            for (at, &id) in ids.iter().enumerate() {
                rows[roll.row(id)] = std::array::from_fn(|axis| origin[axis] + f64::from(axes[axis][at]));
            }
        }

        let dimensions = self.scene.dimensions();
        assert_eq!(numbers.len(), self.len() * dimensions, "one place for each agent and axis");
        let rows = if dimensions == 3 { rows::<3> } else { rows::<2> };
        for Grid { agents, .. } in self.all_grids().filter(|grid| grid.agents.len() > 0) {
            rows(agents.ids(), axes(agents), roll, origin, numbers);
        }
    }

    /// A fingerprint of every agent's id, position and velocity, bit for bit. Equal runs have equal hashes.
    pub fn hash(&self) -> u64 {
        hash_of(self.all_grids().flat_map(|grid| grid.agents.iter()))
    }
}

/// A sum, so that it does not matter in which order or by which process agents are stored.
pub(super) fn hash_of(agents: impl Iterator<Item = State>) -> u64 {
    agents.fold(0, |sum: u64, state| {
        let pairs = state.position.into_iter().zip(state.velocity);
        let words = pairs.map(|(x, v)| u64::from(x.to_bits()) << 32 | u64::from(v.to_bits()));
        sum.wrapping_add(words.fold(mix64(state.id.into()), |hash, word| mix64(hash ^ word)))
    })
}
