//! The nearest agent of a group, at any distance.

use super::columns;
use super::edges::Arena;
use super::grid::{Bookmarks, Grid, Strip};
use super::sight::Sight;
use super::{Bounds, Point};
use crate::lanes::Vector;

impl Grid {
    /// The offset from `from` to the nearest agent, and its velocity; both zero if there is none.
    #[inline(never)]
    pub fn nearest(&self, from: Point, arena: &Arena) -> [Point; 2] {
        let mut search =
            Search { grid: self, arena, from, place: None, offset: [0.0; 3], distance2: f32::INFINITY };
        let mut reach = self.spacing.height() / 2.0;
        while !self.strips.is_empty() && reach.is_finite() {
            let sight = Sight::new(reach, 360.0, arena);
            self.strips_across(
                &sight.around(Bounds::point(from)),
                sight.period,
                &mut Bookmarks::default(),
                |strip, _| {
                    search.scan(strip);
                },
            );
            if search.distance2 <= reach * reach {
                break;
            }
            // Once anyone is found, one more round that reaches as far settles it.
            reach = (search.distance2.sqrt() * 1.001).min(reach * 4.0);
        }
        [search.offset, search.place.map_or([0.0; 3], |at| columns::point(&self.agents.velocity, at))]
    }
}

struct Search<'a> {
    grid: &'a Grid,
    arena: &'a Arena,
    from: Point,
    /// The best so far.
    place: Option<usize>,
    offset: Point,
    distance2: f32,
}

impl Search<'_> {
    /// Looks both ways along a strip, for as long as anyone further on could be nearer than the best.
    fn scan(&mut self, strip: &Strip) {
        let Bounds { low, high } = strip.bounds;
        let (to_low, to_high) = (self.offset_to(low), self.offset_to(high));
        let gap = |axis: usize| {
            let beside = self.from[axis] < low[axis] || self.from[axis] > high[axis];
            if beside { to_low[axis].abs().min(to_high[axis].abs()) } else { 0.0 }
        };
        let across = gap(1) * gap(1) + gap(2) * gap(2);
        if across >= self.distance2 {
            return;
        }
        let agents = strip.agents();
        let split = agents.start
            + self.grid.agents.position[0][agents.clone()].partition_point(|&x| x < self.from[0]);
        // Where edges wrap, each direction goes on from the strip's other end.
        let (after, before) = (split..agents.end, agents.start..split);
        self.try_each(after.clone().chain(before.clone()), across);
        self.try_each(before.rev().chain(after.rev()), across);
    }

    fn try_each(&mut self, agents: impl Iterator<Item = usize>, across: f32) {
        for at in agents {
            let offset = self.offset_to(columns::point(&self.grid.agents.position, at));
            if offset[0] * offset[0] + across >= self.distance2 {
                break;
            }
            if offset.squared() < self.distance2 {
                (self.place, self.offset, self.distance2) = (Some(at), offset.0, offset.squared());
            }
        }
    }

    fn offset_to(&self, point: Point) -> Vector<f32, 3> {
        self.arena.shortest(Vector(point) - Vector(self.from))
    }
}
