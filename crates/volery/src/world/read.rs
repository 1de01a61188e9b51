//! Reading a world's state. None of it affects the run.

use super::World;
use crate::Frame;
use crate::lanes::mix64;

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
        let walkers = if self.crowd.is_some() { len } else { 0 };
        frame.radii.resize(walkers, 0.0);
        frame.headings.resize(walkers, [0.0; 2]);
        frame.groups.resize(len, 0);
        frame.positions.resize(len * dimensions, 0.0);
        frame.velocities.resize(len * dimensions, 0.0);

        // Until an agent is removed, its id is its row.
        let complete = len == self.next_id as usize;
        frame.ids.clear();
        if complete {
            frame.ids.extend(0..self.next_id);
        } else {
            frame.ids.extend(self.all_grids().flat_map(|grid| grid.agents.ids()));
            frame.ids.sort_unstable();
        }
        for (group, grid) in (0..).zip(self.all_grids()) {
            for (at, state) in grid.agents.iter().enumerate() {
                let row =
                    if complete { state.id as usize } else { frame.ids.partition_point(|&id| id < state.id) };
                frame.groups[row] = group;
                if let Some(crowd) = &self.crowd {
                    frame.groups[row] = crowd.roster.mind(at).group;
                    frame.radii[row] = crowd.roster.sizes[at].abs().into();
                    frame.headings[row] = crowd.roster.facing(at).0.map(f64::from);
                }
                for axis in 0..dimensions {
                    frame.positions[row * dimensions + axis] =
                        self.stage.anchor[axis] + f64::from(state.position[axis]);
                    frame.velocities[row * dimensions + axis] = state.velocity[axis].into();
                }
            }
        }
    }

    /// A fingerprint of every agent's id, position and velocity, bit for bit. Equal runs have equal hashes.
    pub fn hash(&self) -> u64 {
        // A sum, so that the order in which agents are stored does not matter.
        let agents = self.all_grids().flat_map(|grid| grid.agents.iter());
        agents.fold(0, |sum: u64, state| {
            let pairs = state.position.into_iter().zip(state.velocity);
            let words = pairs.map(|(x, v)| u64::from(x.to_bits()) << 32 | u64::from(v.to_bits()));
            sum.wrapping_add(words.fold(mix64(state.id.into()), |hash, word| mix64(hash ^ word)))
        })
    }
}
