//! Sub-flocks: the sets of a group's agents that chains of neighbours join.

use serde::Serialize;

use super::heaps;
use crate::World;
use crate::lanes::{InstructionSet, Vector};
use crate::scene::{MAX_NEAREST, MAX_SCALE};
use crate::space::columns::Columns;
use crate::space::edges::Arena;
use crate::space::grid::{Bookmarks, Grid, Spacing, Strip};
use crate::space::sort::Sorter;
use crate::space::thicket::Thicket;
use crate::space::{Point, columns};
use crate::world::plan::Plan;

/// What joins two agents into one sub-flock.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Link {
    /// Being nearer than this distance.
    Within(f64),
    /// One being among the other's so many nearest. A straggler then belongs to the flock that it heeds.
    Nearest(usize),
}

/// For agents whose rule is not known: it needs no unit, and starlings heed about so many.
impl Default for Link {
    fn default() -> Self {
        Self::Nearest(7)
    }
}

impl World {
    /// For each group, in the order of [`World::arrays`], the sub-flock of each agent, named by its lowest id.
    ///
    /// Two agents of a group are joined if they are within its largest radius, whichever way they face. In a
    /// group that heeds its `nearest`, they are joined if one heeds the other.
    pub fn flocks(&self) -> Vec<Vec<u32>> {
        let world = self.sorted();
        let groups = world.grids.iter().zip(&world.plans).zip(&self.grids);
        let label = groups.map(|((sorted, plan), stored)| {
            let mut flocks = Link::of(plan).roots(sorted, &world.stage.arena, self.set);
            for root in &mut flocks {
                *root = sorted.agents.id[*root as usize];
            }
            if self.is_sorted() {
                return flocks;
            }
            let by_id: std::collections::HashMap<_, _> = sorted.agents.ids().iter().zip(flocks).collect();
            stored.agents.ids().iter().map(|id| by_id[id]).collect()
        });
        label.collect()
    }
}

impl Link {
    pub(super) fn of(plan: &Plan) -> Self {
        match plan.rule.nearest() {
            0 => Self::Within(plan.sight.reach.into()),
            count => Self::Nearest(count),
        }
    }

    /// The link for two groups that flock together.
    pub(super) fn wider(self, other: Self) -> Self {
        match (self, other) {
            (Self::Within(one), Self::Within(other)) => Self::Within(one.max(other)),
            (Self::Nearest(one), Self::Nearest(other)) => Self::Nearest(one.max(other)),
            (Self::Nearest(count), _) | (_, Self::Nearest(count)) => Self::Nearest(count),
        }
    }

    /// Whether a sorted grid's strips are of the height that makes this link's search quick.
    pub(super) fn suits(self, grid: &Grid) -> bool {
        let Self::Within(distance) = self else { return false };
        (distance..2.0 * distance).contains(&grid.spacing.height().into())
    }

    /// For each agent of a sorted grid, the place of the one with the lowest id in its sub-flock.
    pub(super) fn roots(self, grid: &Grid, arena: &Arena, set: InstructionSet) -> Vec<u32> {
        match self {
            Self::Within(distance) => within(grid, reach(distance), arena),
            Self::Nearest(count) => nearest(&grid.agents, count, arena, set),
        }
    }

    /// For each of some agents, in an order of its own, a number below their count that names its sub-flock.
    pub(super) fn roots_among(self, agents: &Columns, arena: &Arena, set: InstructionSet) -> Vec<u32> {
        match self {
            Self::Within(distance) => {
                let mut grid = Grid::new(agents.dimensions, Spacing::new(reach(distance), arena));
                Sorter::default().sort(agents, &mut grid, &mut [], set);
                within(&grid, reach(distance), arena)
            }
            Self::Nearest(0) => (0..agents.len() as u32).collect(),
            Self::Nearest(count) => {
                heaps::thinned(agents, count.saturating_add(1), |kept| nearest(kept, count, arena, set))
            }
        }
    }
}

fn reach(distance: f64) -> f32 {
    if distance > 0.0 { distance.min(10.0 * MAX_SCALE) as f32 } else { 0.0 }
}

/// For each group, the first of those that it flocks with, directly or through others.
pub(super) fn kins(plans: &[Plan]) -> Vec<usize> {
    let groups: Vec<u32> = (0..plans.len() as u32).collect();
    let mut forest = Forest::new(&groups);
    for (group, plan) in plans.iter().enumerate() {
        plan.flockmates.iter().for_each(|&mate| forest.join(group, mate));
    }
    (0..plans.len()).map(|group| forest.root(group)).collect()
}

fn nearest(agents: &Columns, count: usize, arena: &Arena, set: InstructionSet) -> Vec<u32> {
    let (mut forest, mut thicket) = (Forest::new(agents.ids()), Thicket::default());
    thicket.search(agents, count.min(MAX_NEAREST as usize), arena.period(), set);
    for at in 0..agents.len() {
        thicket.of(at).iter().for_each(|&other| forest.join(at, other as usize));
    }
    forest.roots()
}

fn within(grid: &Grid, reach: f32, arena: &Arena) -> Vec<u32> {
    let forest = Forest::new(grid.agents.ids());
    let mut sets = Sets { grid, reach, runs: forest.parents.clone(), forest };
    let (period, mut marks) = (arena.period(), Bookmarks::default());
    for strip in &grid.strips {
        sets.join(strip, strip, [0.0; 3]);
        // Each pair of strips is joined once, from the later one, when the earlier has its runs.
        let region = strip.bounds.grown(reach, arena.span());
        grid.strips_across(&region, period, &mut marks, |other, [_, y, z]| {
            for x in [0.0, -period[0], period[0]].into_iter().take(if period[0] > 0.0 { 3 } else { 1 }) {
                if other.start < strip.start || (other.start == strip.start && [x, y, z] != [0.0; 3]) {
                    sets.join(strip, other, [x, y, z]);
                }
            }
        });
    }
    sets.forest.roots()
}

/// The sub-flocks of a grid, in the making.
struct Sets<'a> {
    grid: &'a Grid,
    reach: f32,
    forest: Forest<'a>,
    /// The start of a run of one set that ends at each place. Skipping runs keeps dense flocks cheap.
    runs: Vec<u32>,
}

impl Sets<'_> {
    /// Joins the agents of `strip` to those in reach in the copy of `other` at `shift`.
    fn join(&mut self, strip: &Strip, other: &Strip, shift: Point) {
        let position = &self.grid.agents.position;
        let (x, first) = (&position[0][..], other.start as usize);
        let is_own = other.start == strip.start && shift == [0.0; 3];
        let mut end = first;
        for at in strip.agents() {
            let here = Vector(columns::point(position, at)) - Vector(shift);
            let last = if is_own { at } else { other.end as usize };
            while end < last && x[end] - here[0] < self.reach {
                end += 1;
            }
            let mut next = end;
            while next > first && here[0] - x[next - 1] < self.reach {
                next -= 1;
                let (mine, theirs) = (self.forest.root(at), self.forest.root(next));
                if mine == theirs
                    || (Vector(columns::point(position, next)) - here).squared() < self.reach * self.reach
                {
                    self.forest.join(mine, theirs);
                    next = self.runs[next] as usize;
                }
            }
            if is_own && at > first && self.forest.root(at) == self.forest.root(at - 1) {
                self.runs[at] = self.runs[at - 1];
            }
        }
    }
}

/// Disjoint sets of places. A set's root is its place with the lowest id.
struct Forest<'a> {
    ids: &'a [u32],
    parents: Vec<u32>,
}

impl<'a> Forest<'a> {
    fn new(ids: &'a [u32]) -> Self {
        Self { ids, parents: (0..ids.len() as u32).collect() }
    }

    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.root(one), self.root(other));
        let (older, newer) = if self.ids[one] < self.ids[other] { (one, other) } else { (other, one) };
        self.parents[newer] = older as u32;
    }

    fn roots(mut self) -> Vec<u32> {
        (0..self.ids.len()).map(|at| self.root(at) as u32).collect()
    }

    fn root(&mut self, mut at: usize) -> usize {
        while self.parents[at] as usize != at {
            self.parents[at] = self.parents[self.parents[at] as usize];
            at = self.parents[at] as usize;
        }
        at
    }
}
