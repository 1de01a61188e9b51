//! Many groups that all flock together, put into one grid for a step.
//!
//! Each group alone is spread thinly, so the agents who share a vector would share no neighbours, and would look for
//! them in every other group's grid. The cost of an agent would grow with the number of groups.

use super::plan::Plan;
use super::spare::Spare;
use super::step::{self, Context};
use crate::lanes::InstructionSet;
use crate::scene::{Group, Scene};
use crate::space::columns::Columns;
use crate::space::grid::{Grid, Spacing};
use crate::space::search::Search;
use crate::space::sort::Sorter;

/// So many groups are worth a pool. It decides the order in which neighbours are added, and so the run's bits.
const FEWEST: usize = 4;

/// How a group is in a pool.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bond {
    spacing: Spacing,
    /// Whether all in it behave alike, so that it can move as one group. That gives the same bits, and is quicker.
    pub moves_as_one: bool,
}

/// Gives each plan of a scene its bond, if it is in a pool.
pub(super) fn bind(plans: &mut [Plan], scene: &Scene) {
    for first in 0..plans.len() {
        let mates = &plans[first].flockmates;
        let joins = |&mate: &usize| plans[mate].flockmates == *mates && plans[mate].rule.nearest() == 0;
        if mates.len() >= FEWEST && mates[0] == first && mates.iter().all(joins) {
            let is_alike = |&mate: &usize| {
                !plans[mate].is_own_rule && behave_alike(&scene.groups[first], &scene.groups[mate])
            };
            let (moves_as_one, mut mates) = (mates.iter().all(is_alike), mates.clone());
            mates.sort_by(|&a, &b| plans[a].spacing.height().total_cmp(&plans[b].spacing.height()));
            let bond = Bond { spacing: plans[mates[mates.len() / 2]].spacing, moves_as_one };
            for mate in mates {
                plans[mate].bond = Some(bond);
            }
        }
    }
}

fn behave_alike(one: &Group, other: &Group) -> bool {
    // What a swarm flees is said by its predators.
    behavior(one) == behavior(other) && one.model.swarm().is_none()
}

/// The keys of a group that move it. All are named, so that a new one cannot be overlooked.
#[rustfmt::skip]
fn behavior(group: &Group) -> impl PartialEq {
    let Group {
        model, flee, evade, chase, pursue, follow, home, seek, arrive, path, wander, wind, avoid,
        count: _, agents: _, heading: _, members: _, flock_with: _, cell_size: _, color: _, length: _, mesh: _,
    } = group;
    (model, (flee, evade, chase, pursue, follow), (home, seek, arrive, path), (wander, wind, avoid))
}

#[derive(Debug)]
pub(crate) struct Pool {
    pub grid: Grid,
    /// The groups' agents in a row, and later the grid's once they have moved.
    row: Columns,
    /// Where in that row each agent of the grid is, and the other way round.
    origins: Vec<u32>,
    places: Vec<u32>,
    sorter: Sorter,
}

impl Pool {
    /// Moves all its agents by one `plan`, and hands each group's new state to its spare buffer.
    fn move_as_one(&mut self, context: &Context, plan: &Plan, spares: &mut [Spare]) {
        step::move_pool(context, plan, &self.grid, &mut self.row);
        self.places.resize(self.origins.len(), 0);
        for (&origin, place) in self.origins.iter().zip(0..) {
            self.places[origin as usize] = place;
        }
        let mut places = &self.places[..];
        for &mate in &plan.flockmates {
            let own;
            (own, places) = places.split_at(context.grids[mate].agents.len());
            spares[mate].agents.pick(&self.row, own);
        }
    }
}

/// A world's pools, each at the first of its groups. Nothing in them outlasts a step, so a copy starts with none.
#[derive(Debug, Default)]
pub(crate) struct Pools(Vec<Option<Pool>>);

impl Pools {
    /// Fills each with the agents of its groups.
    pub fn fill(&mut self, plans: &[Plan], grids: &[Grid], (search, set): (Search, InstructionSet)) {
        self.0.resize_with(plans.len(), || None);
        for (first, (plan, pool)) in plans.iter().zip(&mut self.0).enumerate() {
            let Some(Bond { spacing, moves_as_one }) = plan.bond.filter(|_| plan.flockmates[0] == first)
            else {
                *pool = None;
                continue;
            };
            let dimensions = grids[first].agents.dimensions;
            let Pool { grid, row, origins, sorter, .. } = pool.get_or_insert_with(|| Pool {
                grid: Grid::new(dimensions, spacing),
                row: Columns::new(dimensions),
                origins: Vec::new(),
                places: Vec::new(),
                sorter: Sorter::default(),
            });
            row.keep_memory(moves_as_one && plan.rule.has_memory());
            row.resize(0);
            plan.flockmates.iter().for_each(|&mate| row.append(&grids[mate].agents));
            origins.resize(row.len(), 0);
            grid.spacing = spacing;
            sorter.sort(row, grid, origins, set);
            grid.index = search.index(&grid.agents);
        }
    }

    /// The grid of a group's pool, if it is in one.
    pub fn of(&self, plan: &Plan) -> Option<&Grid> {
        Some(&self.0[plan.flockmates[0]].as_ref().filter(|_| plan.bond.is_some())?.grid)
    }

    /// Moves those that move as one.
    pub fn move_as_one(&mut self, context: &Context, plans: &[Plan], spares: &mut [Spare]) {
        for (pool, plan) in self.0.iter_mut().zip(plans).filter(|(_, plan)| plan.moves_in_pool()) {
            if let Some(pool) = pool {
                pool.move_as_one(context, plan, spares);
            }
        }
    }
}

impl Clone for Pools {
    fn clone(&self) -> Self {
        Self::default()
    }
}
