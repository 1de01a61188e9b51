//! The neighbours of a group that heeds its k nearest flockmates, and the walk over them.

use fearless_simd::prelude::*;

use super::batch::Batch;
use super::columns;
use super::edges::Arena;
use super::grid::Grid;
use super::search::Search;
use super::sight::Sight;
use super::thicket::Thicket;
use super::walk::Totals;
use crate::lanes::{InstructionSet, MAX_LANES, Vector, Wide};
use crate::models::Tally;

/// Who is whose neighbour in one step.
#[derive(Debug, Default)]
pub(crate) struct Topology {
    thicket: Thicket,
    /// The agents of all flockmates' groups in a row, unless there is just the one group.
    pool: Option<Grid>,
    /// Where in that row the group's own start.
    first: usize,
}

impl Topology {
    /// Finds the `count` nearest, for the agents of `grids[own]`, among the groups `mates`.
    pub fn find(
        &mut self,
        grids: &[Grid],
        (own, mates): (usize, &[usize]),
        count: usize,
        arena: &Arena,
        (search, set): (Search, InstructionSet),
    ) {
        self.first =
            mates.iter().take_while(|&&mate| mate != own).map(|&mate| grids[mate].agents.len()).sum();
        if mates.len() > 1 {
            let pool =
                self.pool.get_or_insert_with(|| Grid::new(grids[own].agents.dimensions, grids[own].spacing));
            pool.agents.resize(0);
            for &mate in mates {
                append(pool, &grids[mate]);
            }
            pool.index = search.index(&pool.agents);
        } else {
            self.pool = None;
        }
        let Grid { agents, index, .. } = self.pool.as_ref().unwrap_or(&grids[own]);
        match index {
            Some(index) => self
                .thicket
                .ask(agents.len(), count, &|at, nearest| index.nearest(agents, at, arena, nearest)),
            None => self.thicket.search(agents, count, arena.period(), set),
        }
    }

    /// The agents that places refer to, and the places of the one `at` a place of `own` and of its neighbours.
    pub fn around<'a>(&'a self, own: &'a Grid, at: usize) -> (&'a Grid, impl Iterator<Item = usize>) {
        let others = self.thicket.of(self.first + at).iter().map(|&place| place as usize);
        (self.pool.as_ref().unwrap_or(own), std::iter::once(self.first + at).chain(others))
    }

    /// Adds to each agent's sums itself, and then its neighbours in the order of their places.
    #[inline(always)]
    pub fn add_up<S: Simd, T: Tally, const D: usize>(
        &self,
        simd: S,
        (batch, sight, arena): (&Batch, &Sight, &Arena),
        totals: &mut Totals<S, T, D>,
        tally: T,
    ) {
        let (own, pool) = (batch.grid, self.pool.as_ref().unwrap_or(batch.grid));
        let last = pool.agents.len() - 1;
        let mut arrays: [[&[f32]; D]; 3] = [[&[]; D]; 3];
        for (arrays, axes) in
            arrays.iter_mut().zip([&pool.agents.position, &pool.agents.velocity, &pool.heading])
        {
            for axis in 0..D {
                arrays[axis] = &axes[axis][..=last];
            }
        }
        for (bunch, sums) in batch.bunches().iter().zip(totals) {
            let from = columns::load::<S, D>(simd, &own.agents.position, bunch.first);
            let facing = columns::load(simd, &own.heading, bunch.first);
            let (me, cone) = (
                [Vector::zero(from[0]), columns::load(simd, &own.agents.velocity, bunch.first), facing],
                sight.cone(facing),
            );
            tally.add(sums, &sight.see::<_, D, false, false>(me, facing, cone));

            let mut rows = [self.thicket.of(self.first + bunch.first); MAX_LANES / 2];
            for (lane, row) in rows[..bunch.len].iter_mut().enumerate() {
                *row = self.thicket.of(self.first + bunch.first + lane);
            }
            for rank in 0..self.thicket.count() {
                let (mut other, mut places) = (me, [0; MAX_LANES / 2]);
                for lane in 0..Wide::<S>::LANES {
                    places[lane] = (rows[lane][rank] as usize).min(last);
                }
                for kind in 0..3 {
                    for axis in 0..D {
                        let (column, mut lanes) = (arrays[kind][axis], [0.0; MAX_LANES / 2]);
                        for lane in 0..Wide::<S>::LANES {
                            lanes[lane] = column[places[lane]];
                        }
                        other[kind][axis] = Wide::load(simd, &lanes, 0);
                    }
                }
                other[0] = arena.shortest(other[0] - from);
                tally.add(sums, &sight.see::<_, D, false, true>(other, facing, cone));
            }
        }
    }
}

/// Nothing in it outlasts a step, so a copy of a world starts with an empty one.
impl Clone for Topology {
    fn clone(&self) -> Self {
        Self::default()
    }
}

fn append(Grid { agents, heading, .. }: &mut Grid, grid: &Grid) {
    let first = agents.len();
    agents.append(&grid.agents);
    columns::resize(heading, agents.dimensions, agents.len());
    for axis in 0..agents.dimensions {
        heading[axis][first..agents.len()].copy_from_slice(&grid.heading[axis][..grid.agents.len()]);
    }
}
