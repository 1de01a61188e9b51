//! Whom and what one walker sees and feels.

use fearless_simd::prelude::*;

use super::person::Person;
use super::roster::Roster;
use crate::floor::wall::Wall;
use crate::floor::{Floor, Spot};
use crate::lanes::{Lane, MAX_LANES, Vector, Wide};
use crate::models::view::{ARM, Company, View};
use crate::parallel::{keep_capacity, make_room};
use crate::space::columns::Columns;
use crate::space::grid::{Bookmarks, Grid};
use crate::space::{Bounds, columns};

/// A strip in sight of the one being walked, in some copy of a world that wraps.
struct Row {
    start: usize,
    /// How far from the looker's own place the last look into it began, for those who face up and down x.
    /// The next begins about as far from its own.
    leads: [usize; 2],
    end: usize,
    shift: Spot,
    /// The box round its walkers, shifted.
    low: Spot,
    high: Spot,
}

impl Row {
    /// The first walker that is not before `x`.
    #[inline(always)]
    fn seek<S: Simd>(&mut self, simd: S, xs: &[f32], x: f32, (at, sense): (usize, usize)) -> usize {
        let lanes = Wide::<S>::LANES;
        let window = (4 * lanes).min(MAX_LANES);
        let base =
            at.wrapping_add(self.leads[sense]).min(self.end).saturating_sub(window / 2).max(self.start);
        let mut passed = 0;
        for at in (0..window / lanes).map(|vector| base + vector * lanes) {
            let before = Wide::load(simd, xs, at).below(Wide::splat(simd, x))
                & Wide::first(simd, self.end.saturating_sub(at));
            passed += before.to_bitmask().count_ones() as usize;
        }
        let first = if (passed > 0 || base == self.start) && passed < window {
            base + passed
        } else {
            self.start + xs[self.start..self.end].partition_point(|&other| other < x)
        };
        self.leads[sense] = first.wrapping_sub(at);
        first
    }
}

/// Looks round from the walkers of a grid, in their order.
#[derive(Default)]
pub(crate) struct Lookout {
    rows: Vec<Row>,
    marks: Bookmarks,
    pub company: Company,
    pub walls: Vec<Wall>,
}

impl Lookout {
    /// Gets ready for walkers within `bounds`.
    #[inline(never)]
    pub fn enter(&mut self, grid: &Grid, floor: &Floor, bounds: Bounds) {
        let (period, mut walkers) = (floor.arena.size, 0);
        let region = bounds.grown(floor.extremes.sight, floor.arena.span());

        self.rows.clear();
        keep_capacity(&mut self.rows, 32);
        grid.strips_across(&region, period, &mut self.marks, |strip, [_, y, _]| {
            for x in [0.0, -period[0], period[0]].into_iter().take(if period[0] > 0.0 { 3 } else { 1 }) {
                let shift = Vector([x, y]);
                let [low, high] =
                    [strip.bounds.low, strip.bounds.high].map(|[x, y, _]| Vector([x, y]) + shift);
                if high[0] >= region.low[0] && low[0] <= region.high[0] {
                    let (start, end) = (strip.start as usize, strip.end as usize);
                    self.rows.push(Row { start, leads: [0; 2], end, shift, low, high });
                    walkers += end - start;
                }
            }
        });
        let Company { offset: [x, y], velocity: [vx, vy], size, places, .. } = &mut self.company;
        for column in [x, y, vx, vy, size] {
            make_room(column, walkers + MAX_LANES);
        }
        make_room(places, walkers + MAX_LANES);
    }

    /// Lists the walls within `reach` of a walker, which the floor's sight must cover.
    #[inline(always)]
    pub fn find_walls(&mut self, floor: &Floor, spot: Spot, reach: f32) {
        self.walls.clear();
        if floor.has_walls() {
            keep_capacity(&mut self.walls, 64);
            self.walls.extend(floor.in_sight.near(spot));
            // Which walls stay is hard to foresee, so this has no branch.
            let mut kept = 0;
            for at in 0..self.walls.len() {
                let wall = self.walls[at];
                let offset = spot - wall.from;
                let gap = offset - wall.along * offset.dot(wall.along).between(0.0, wall.length);
                self.walls[kept] = wall;
                kept += usize::from(gap.squared() < (reach + wall.radius).powi(2));
            }
            self.walls.truncate(kept);
        }
    }

    /// Lists those in view or arm's reach of the walker stored `at` a place, and not behind one of the walls.
    /// They come in their order in space.
    #[inline(always)]
    pub fn find_company<S: Simd>(
        &mut self,
        simd: S,
        (Roster { grid, sizes, .. }, floor): (&Roster, &Floor),
        (at, me, view): (usize, &Person, View),
    ) {
        let (spot, facing, range) = (me.position, me.facing(), view.range(me.mind.range));
        let slack = 0.01 + 4.0 * crate::floor::wall::rounding(spot);
        let felt = me.radius() + ARM;
        let [low, high] = view.bounds(facing, range, felt + floor.extremes.radius);
        let (low, high) = (spot + low - Vector([slack; 2]), spot + high + Vector([slack; 2]));

        let zero = Wide::splat(simd, 0.0);
        let heading = Vector([zero + facing[0], zero + facing[1]]);
        // With one length for all arrays, one check covers all loads.
        let (end, Columns { position: [x, y, _], velocity: [vx, vy, _], .. }) = (sizes.len(), &grid.agents);
        let (position, velocity, sizes) = ([&x[..end], &y[..end]], [&vx[..end], &vy[..end]], &sizes[..end]);
        let Company { offset: [x, y], velocity: [vx, vy], size, places, .. } = &mut self.company;
        let room = places.len();
        let (mut len, lists): (_, [&mut [f32]; 5]) =
            (0, [&mut x[..room], &mut y[..room], &mut vx[..room], &mut vy[..room], &mut size[..room]]);
        let places = &mut places[..room];
        // Rows come in the order of y.
        let count =
            |is_counted: &dyn Fn(&Row) -> bool| self.rows.iter().filter(|row| is_counted(row)).count();
        let (first, beyond) = (count(&|row| row.high[1] < low[1]), count(&|row| row.low[1] <= high[1]));
        for row in &mut self.rows[first..beyond] {
            if row.high[0] < low[0] || row.low[0] > high[0] {
                continue;
            }
            let from = spot - row.shift;
            let mut first =
                row.seek(simd, position[0], low[0] - row.shift[0], (at, usize::from(facing[0] < 0.0)));
            let last_x = high[0] - row.shift[0];
            while first < row.end && position[0][first] <= last_x {
                let theirs = columns::load::<S, 2>(simd, &position, first);
                let real = Wide::first(simd, row.end - first);
                let offset = Vector([theirs[0] - from[0], theirs[1] - from[1]]);
                let radius = Wide::load(simd, sizes, first);
                let touch = radius.magnitude() + felt;
                let chosen = real
                    & !Wide::indices(simd, first).simd_eq(at as u32)
                    & (view.holds(offset, heading, range) | offset.squared().smaller(touch * touch));

                let velocity = columns::load::<S, 2>(simd, &velocity, first);
                let values = [offset[0], offset[1], velocity[0], velocity[1], radius];
                for column in 0..lists.len() {
                    Wide::<S>(values[column].0.compress(chosen)).store(lists[column], len);
                }
                len += Wide::<S>::append(Wide::indices(simd, first), chosen, &mut places[len..]);
                first += Wide::<S>::LANES;
            }
        }
        self.company.len = len;
        if !self.walls.is_empty() {
            self.drop_hidden(simd, spot);
        }
    }

    /// Takes those out of the company who are behind a wall.
    #[inline(always)]
    fn drop_hidden<S: Simd>(&mut self, simd: S, spot: Spot) {
        let Company { len, offset: [x, y], velocity: [vx, vy], size, places } = &mut self.company;
        let all = std::mem::take(len);
        for at in (0..all).step_by(Wide::<S>::LANES) {
            let (offset, mut seen) =
                (columns::load::<S, 2>(simd, &[&*x, &*y], at), Wide::first(simd, all - at));
            for wall in &self.walls {
                seen &= !hides(wall, spot, offset);
            }
            for column in [&mut *x, y, vx, vy, size] {
                Wide::<S>(Wide::load(simd, column, at).0.compress(seen)).store(column, *len);
            }
            *len += Wide::<S>::append(Wide::load_bits(simd, places, at), seen, &mut places[*len..]);
        }
    }
}

/// Where a wall stands between `spot` and the points at `offset` from it.
#[inline(always)]
fn hides<V: Lane>(wall: &Wall, spot: Spot, offset: Vector<V, 2>) -> V::Mask {
    let zero = offset[0].zero();
    let cross = crate::lanes::inlined!(|way: Spot| offset[1] * way[0] - offset[0] * way[1]);
    let (from, to) = (wall.from - spot, wall.to - spot);
    if wall.radius > 0.0 {
        let (along, aside, length2) =
            (offset[0] * from[0] + offset[1] * from[1], cross(from), offset.squared());
        return zero.below(along)
            & along.below(length2)
            & (aside * aside).below(length2 * (wall.radius * wall.radius));
    }
    let mine = wall.along.cross(-from);
    ((cross(wall.along) + mine) * mine).below(zero) & !zero.below(cross(from) * cross(to))
}
