//! A group's second buffer. A step reads the grid and writes here, and the sort carries the agents back.

use crate::lanes::InstructionSet;
use crate::space::columns::Columns;
use crate::space::grid::Grid;
use crate::space::sort::Sorter;

#[derive(Debug)]
pub(super) struct Spare {
    pub agents: Columns,
    sorter: Sorter,
    /// Whether the grid's agents were changed in place, so that its index is out of date.
    pub edited: bool,
}

impl Spare {
    pub fn new(dimensions: usize) -> Self {
        Self { agents: Columns::new(dimensions), sorter: Sorter::default(), edited: true }
    }

    /// Sorts the moved agents into the grid. They are still in its order, so its ids are theirs.
    pub fn take_moved(&mut self, grid: &mut Grid, set: InstructionSet) {
        std::mem::swap(&mut self.agents.id, &mut grid.agents.id);
        self.sorter.sort(&self.agents, grid, &mut [], set);
    }

    /// Makes the moved agents the grid's, as yet unsorted, and keeps where they were.
    pub fn swap_moved(&mut self, grid: &mut Grid) {
        std::mem::swap(&mut self.agents.id, &mut grid.agents.id);
        std::mem::swap(&mut self.agents, &mut grid.agents);
        self.edited = true;
    }

    /// Sorts the grid's own agents, if they were edited.
    pub fn take_edited(&mut self, grid: &mut Grid, set: InstructionSet) {
        if std::mem::take(&mut self.edited) {
            std::mem::swap(&mut self.agents, &mut grid.agents);
            self.sorter.sort(&self.agents, grid, &mut [], set);
        }
    }
}

/// Nothing in the buffer outlasts a step, so a copy of a world starts with an empty one.
impl Clone for Spare {
    fn clone(&self) -> Self {
        Self { edited: self.edited, ..Self::new(self.agents.dimensions) }
    }
}
