//! A world as a device sees it. All is `f32`, from the world's anchor, with z = 0 in 2D.

use super::Program;
use super::record::{Recorder, record_heading, record_surface};
use crate::World;
use crate::scene::Edges;

/// A world of flocks.
#[derive(Clone, Copy)]
pub struct Flocks<'a>(pub(super) &'a World);

/// One of its groups.
#[derive(Clone, Copy)]
pub struct Group<'a> {
    /// Its name in the scene.
    pub name: &'a str,
    /// Its agents.
    pub agents: Agents<'a>,
    /// How far they look for flockmates.
    pub reach: f32,
    /// How many of the nearest they heed besides.
    pub nearest: usize,
}

/// A group's agents, with an array for each axis. One that is not in use is empty.
#[derive(Clone, Copy)]
pub struct Agents<'a> {
    /// Their ids.
    pub ids: &'a [u32],
    /// Their positions, velocities and memories.
    pub vectors: [[&'a [f32]; 3]; 3],
}

/// The place for a group's agents, laid out as [`Agents`] is.
pub struct AgentsMut<'a> {
    /// Their ids.
    pub ids: &'a mut [u32],
    /// Their positions, velocities and memories.
    pub vectors: [[&'a mut [f32]; 3]; 3],
}

/// A convex part of an obstacle.
pub struct Solid {
    /// The corners of the box within which agents may see or meet it.
    pub corners: [[f32; 3]; 2],
    /// Gives its distance, skin and normal from an agent's position. Parts of one form have the same operations.
    pub surface: Program,
}

impl<'a> Flocks<'a> {
    /// 2 or 3.
    pub fn dimensions(self) -> usize {
        self.0.scene().dimensions()
    }

    /// What happens at the edges.
    pub fn edges(self) -> Edges {
        self.0.stage.arena.edges
    }

    /// The world's box, which starts at zero unless its edges are open.
    pub fn size(self) -> [f32; 3] {
        self.0.stage.arena.size
    }

    /// The groups, by their numbers.
    pub fn groups(self) -> impl ExactSizeIterator<Item = Group<'a>> {
        let World { plans, grids, .. } = self.0;
        self.0.scene().groups.keys().zip(plans).zip(grids).map(|((name, plan), grid)| {
            let agents = &grid.agents;
            let vectors = [&agents.position, &agents.velocity, &agents.memory]
                .map(|axes| axes.each_ref().map(|column| &column[..column.len().min(agents.len())]));
            let agents = Agents { ids: agents.ids(), vectors };
            Group { name, agents, reach: plan.sight.reach, nearest: plan.rule.nearest() }
        })
    }

    /// The program that takes an agent of a group through the step that starts at `step`.
    ///
    /// # Panics
    /// If there is no such group.
    pub fn step(self, group: usize, step: u64) -> Program {
        let (plan, context) = (&self.0.plans[group], self.0.context_at(step));
        plan.rule.record(Recorder { context: &context, plan, dimensions: self.dimensions() })
    }

    /// The program that gives an agent's heading from its velocity.
    pub fn heading(self) -> Program {
        if self.dimensions() == 3 { record_heading::<3>() } else { record_heading::<2>() }
    }

    /// The parts of all obstacles.
    pub fn solids(self) -> impl ExactSizeIterator<Item = Solid> {
        let stage = &self.0.stage;
        let surface = if self.dimensions() == 3 { record_surface::<3> } else { record_surface::<2> };
        stage.solids.parts.iter().map(move |part| {
            let bounds = part.bounds.grown(stage.solids.reach + part.skin, stage.arena.span());
            Solid { corners: [bounds.low, bounds.high], surface: surface(part) }
        })
    }
}
