//! Setting the positions or velocities of all agents at once.

use std::slice::ChunksExact;

use super::World;
use crate::lanes::Vector;
use crate::scene::padded;
use crate::space::columns::State;
use crate::{Error, Result};

impl World {
    /// Moves every agent, in the order of their ids. One that is given inside an obstacle or beyond a closed edge
    /// goes to the nearest free point. Walkers find their routes anew.
    ///
    /// # Errors
    /// If there is not one point for each agent, a number is out of range, or a walker is put inside a wall.
    pub fn set_positions(&mut self, positions: &[f64]) -> Result<()> {
        let (points, roll) = (self.vectors("positions", positions)?, self.roll());
        if let Some(crowd) = &mut self.crowd {
            let points: Vec<[f64; 2]> = points.map(|point| [point[0], point[1]]).collect();
            return crowd.relocate(|id| (roll.row(id), points[roll.row(id)]), self.set);
        }
        let free = points.zip(roll.ids()).map(|(point, id)| self.stage.admit(self.stage.local(point), id));
        let free = free.collect::<Result<Vec<_>>>()?;
        self.change_states(|state| State { position: free[roll.row(state.id)], ..state });
        Ok(())
    }

    /// Gives every agent a velocity, in the order of their ids. The next step holds it to the model's speeds.
    ///
    /// # Errors
    /// If there is not one vector for each agent, or a number is out of range.
    pub fn set_velocities(&mut self, velocities: &[f64]) -> Result<()> {
        let narrow = |vector| padded(vector).map(|part| part as f32);
        let (all, roll): (Vec<_>, _) =
            (self.vectors("velocities", velocities)?.map(narrow).collect(), self.roll());
        if let Some(crowd) = &mut self.crowd {
            crowd.redirect(|id| Vector([all[roll.row(id)][0], all[roll.row(id)][1]]), self.set);
        }
        self.change_states(|state| State { velocity: all[roll.row(state.id)], ..state });
        Ok(())
    }

    /// `numbers` as a vector for each agent.
    pub(super) fn vectors<'a>(&self, name: &str, numbers: &'a [f64]) -> Result<ChunksExact<'a, f64>> {
        let (agents, dimensions) = (self.len(), self.scene.dimensions());
        if numbers.len() != agents * dimensions {
            let message =
                format!("has {} numbers, but {agents} agents need {dimensions} each", numbers.len());
            return Err(Error::new(name, message));
        }
        for (row, vector) in numbers.chunks_exact(dimensions).enumerate() {
            crate::scene::validate::point(vector, dimensions)
                .map_err(|error| error.under(row).under(name))?;
        }
        Ok(numbers.chunks_exact(dimensions))
    }

    fn change_states(&mut self, change: impl Fn(State) -> State) {
        for group in 0..self.grids.len() {
            self.change_agents(group, |agents| {
                for at in 0..agents.len() {
                    agents.set(at, change(agents.get(at)));
                }
            });
        }
    }
}
