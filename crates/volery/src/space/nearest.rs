//! The nearest agent of a group, at any distance.

use std::ops::Range;

use super::edges::Arena;
use super::grid::{Bookmarks, Grid, Strip};
use super::sight::Sight;
use super::{Bounds, Point, columns, padded_reach};
use crate::lanes::{Lane, Vector, inlined};

/// It is quicker to try each of so many agents than to search among them.
const FEW: usize = 32;
/// Places are kept as the bits of floats, which order alike. They start at the least that is normal.
const FIRST_PLACE: u32 = f32::MIN_POSITIVE.to_bits();

impl Grid {
    /// The offset from `from` to the nearest agent, and its velocity; both zero if there is none.
    #[inline(never)]
    pub fn nearest(&self, from: Point, arena: &Arena) -> [Point; 2] {
        let ticket = self.nearest_to_each(Vector(from), Bounds::point(from), arena, |distance2| distance2);
        self.redeem(ticket, from, arena)
    }

    /// Whether agents within `bounds` find their nearest sooner together than one by one.
    pub fn suits_joint_search(&self, bounds: &Bounds) -> bool {
        let length = |axis: usize| bounds.high[axis] - bounds.low[axis];
        self.agents.len() <= FEW || length(0) + length(1) + length(2) < 16.0 * self.spacing.height()
    }

    /// A ticket for the nearest agent to each of the points `from`. Of two at one distance it is the one placed first.
    /// `bounds` holds the points of the lanes that matter, and `greatest` gives the greatest of those lanes.
    #[inline(always)]
    pub fn nearest_to_each<V: Lane, const D: usize>(
        &self,
        from: Vector<V, D>,
        bounds: Bounds,
        arena: &Arena,
        greatest: impl Fn(V) -> f32,
    ) -> V {
        let none = from[0].constant(f32::INFINITY);
        let mut search = Search { grid: self, arena, from, distance2: none, ticket: none };
        if self.agents.len() <= FEW {
            search.try_each(0..self.agents.len());
            return search.ticket;
        }
        let (mut reach, mut farthest2) = (self.spacing.height() / 2.0, f32::INFINITY);
        while reach.is_finite() {
            let sight = Sight::new(reach, 360.0, arena);
            let visit = inlined!(|strip: &Strip, _| {
                search.scan(strip, &bounds, farthest2.min(reach * reach));
                farthest2 = greatest(search.distance2);
            });
            self.strips_across(&sight.around(bounds), sight.period, &mut Bookmarks::default(), visit);
            if farthest2 <= reach * reach {
                break;
            }
            // Once all have found someone, one more round that reaches as far settles it.
            reach = (farthest2.sqrt() * 1.001).min(reach * 4.0);
        }
        search.ticket
    }

    /// As [`Grid::nearest`], given the ticket that was found for `from`.
    #[inline]
    pub fn redeem(&self, ticket: f32, from: Point, arena: &Arena) -> [Point; 2] {
        if ticket == f32::INFINITY {
            return [[0.0; 3]; 2];
        }
        let at = (ticket.to_bits() - FIRST_PLACE) as usize;
        let offset = arena.shortest(Vector(columns::point(&self.agents.position, at)) - Vector(from));
        [offset.0, columns::point(&self.agents.velocity, at)]
    }
}

struct Search<'a, V, const D: usize> {
    grid: &'a Grid,
    arena: &'a Arena,
    from: Vector<V, D>,
    /// The best so far.
    distance2: V,
    ticket: V,
}

impl<V: Lane, const D: usize> Search<'_, V, D> {
    /// Tries those of a strip who may be within the root of `reach2` of a point in `bounds`.
    #[inline(always)]
    fn scan(&mut self, strip: &Strip, bounds: &Bounds, reach2: f32) {
        let (period, xs) = (self.arena.period(), &self.grid.agents.position[0][strip.agents()]);
        let mut left2 = reach2 * 1.001;
        for axis in 1..D {
            let before = strip.bounds.low[axis] - bounds.high[axis];
            let after = bounds.low[axis] - strip.bounds.high[axis];
            let round = if period[axis] > 0.0 { before.min(after) + period[axis] } else { f32::MAX };
            left2 -= before.max(after).max(0.0).min(round).powi(2);
        }
        if left2 < 0.0 {
            return;
        }
        let along = padded_reach(left2.sqrt(), period[0], bounds.low[0].abs().max(bounds.high[0].abs()));
        let (low, high) = (bounds.low[0] - along, bounds.high[0] + along);
        let place = |x: f32| strip.start as usize + xs.partition_point(|&other| other < x);
        let (first, beyond) = (place(low), place(high));
        // Where edges wrap, each end of the range goes on from the strip's other end.
        let wraps = period[0] > 0.0;
        let head = if wraps && high > period[0] { place(high - period[0]).min(first) } else { 0 };
        let tail = if wraps && low < 0.0 { place(low + period[0]).max(beyond) } else { usize::MAX };
        for agents in [strip.start as usize..head, first..beyond, tail..strip.end as usize] {
            self.try_each(agents);
        }
    }

    #[inline(always)]
    fn try_each(&mut self, agents: Range<usize>) {
        for at in agents {
            let other = self.from.constant(columns::point(&self.grid.agents.position, at));
            let distance2 = self.arena.shortest(other - self.from).squared();
            let ticket = distance2.constant(f32::from_bits(FIRST_PLACE + at as u32));
            let is_nearer = distance2.smaller(self.distance2)
                | (!self.distance2.smaller(distance2) & ticket.smaller(self.ticket));
            self.ticket = V::select(is_nearer, ticket, self.ticket);
            self.distance2 = distance2.lesser(self.distance2);
        }
    }
}
