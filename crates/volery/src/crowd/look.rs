//! Whom and what one walker sees and feels.

use fearless_simd::prelude::*;

use super::person::{Body, Person};
use crate::floor::wall::Wall;
use crate::floor::{Floor, Spot};
use crate::lanes::{Lane, MAX_LANES, Vector, Wide};
use crate::models::walker::{ARM, WalkerRule};
use crate::parallel::{keep_capacity, make_room};
use crate::space::grid::{Bookmarks, Grid};
use crate::space::{Bounds, columns};

/// What can be seen of the walkers round one, as arrays that run on past the last of them.
#[derive(Default)]
pub(crate) struct Company {
    pub len: usize,
    pub offset: [Vec<f32>; 2],
    pub velocity: [Vec<f32>; 2],
    pub facing: [Vec<f32>; 2],
    /// Negative for one who rests.
    pub radius: Vec<f32>,
}

/// One of a [`Company`].
pub(crate) struct Other {
    pub offset: Spot,
    pub velocity: Spot,
    pub facing: Spot,
    pub radius: f32,
    pub is_resting: bool,
}

impl Company {
    pub fn others(&self) -> impl Iterator<Item = Other> {
        (0..self.len).map(|at| {
            let pick = |axes: &[Vec<f32>; 2]| Vector([axes[0][at], axes[1][at]]);
            let (offset, velocity, facing) = (pick(&self.offset), pick(&self.velocity), pick(&self.facing));
            Other {
                offset,
                velocity,
                facing,
                radius: self.radius[at].abs(),
                is_resting: self.radius[at] < 0.0,
            }
        })
    }

    #[inline(always)]
    fn columns(&mut self) -> [&mut Vec<f32>; 7] {
        let Self { offset: [x, y], velocity: [vx, vy], facing: [fx, fy], radius, .. } = self;
        [x, y, vx, vy, fx, fy, radius]
    }
}

/// A strip in sight of the one being walked, in some copy of a world that wraps.
struct Row {
    /// No walker before `cursor` is in sight of those to come, who only move on along x.
    cursor: usize,
    end: usize,
    shift: Spot,
    /// The box round its walkers, shifted.
    low: Spot,
    high: Spot,
}

/// Looks round from the walkers of a grid, in their order.
#[derive(Default)]
pub(crate) struct Lookout {
    rows: Vec<Row>,
    marks: Bookmarks,
    pub company: Company,
    pub walls: Vec<Wall>,
    /// Where the company is stored, if anybody wants to know.
    pub places: Option<Vec<usize>>,
}

impl Lookout {
    /// Gets ready for walkers within `bounds`, from `first_x` on.
    #[inline(never)]
    pub fn enter(&mut self, grid: &Grid, floor: &Floor, bounds: Bounds, first_x: f32) {
        let (period, mut walkers) = (floor.arena.size, 0);
        let region = bounds.grown(floor.extremes.sight, floor.arena.span());
        let behind = Bounds::point([first_x; 3]).grown(floor.extremes.sight, floor.arena.span()).low[0];
        self.rows.clear();
        keep_capacity(&mut self.rows, 32);
        grid.strips_across(&region, period, &mut self.marks, |strip, [_, y, _]| {
            for x in [0.0, -period[0], period[0]].into_iter().take(if period[0] > 0.0 { 3 } else { 1 }) {
                let shift = Vector([x, y]);
                let [low, high] =
                    [strip.bounds.low, strip.bounds.high].map(|[x, y, _]| Vector([x, y]) + shift);
                if high[0] >= behind && low[0] <= region.high[0] {
                    let xs = &grid.agents.position[0][strip.agents()];
                    let cursor = strip.start as usize + xs.partition_point(|&other| other + x < behind);
                    self.rows.push(Row { cursor, end: strip.end as usize, shift, low, high });
                    walkers += xs.len();
                }
            }
        });
        for column in self.company.columns() {
            make_room(column, walkers + MAX_LANES);
        }
    }

    /// Lists the walls in sight of a walker.
    #[inline(always)]
    pub fn find_walls(&mut self, floor: &Floor, spot: Spot) {
        self.walls.clear();
        if floor.has_walls() {
            keep_capacity(&mut self.walls, 64);
            let is_in_sight =
                |wall: &&Wall| wall.away(spot).squared() < (floor.extremes.sight + wall.radius).powi(2);
            self.walls.extend(floor.in_sight.near(spot).filter(is_in_sight));
        }
    }

    /// Lists those in view or arm's reach of the walker stored `at` a place, and not behind one of the walls.
    /// They come in their order in space.
    #[inline(always)]
    pub fn find_company<S: Simd>(
        &mut self,
        simd: S,
        (grid, bodies, floor): (&Grid, &Body<&[f32]>, &Floor),
        (at, me, rule): (usize, &Person, &WalkerRule),
    ) {
        let (spot, facing) = (me.position, me.facing());
        let slack = 0.01 + 4.0 * crate::floor::wall::rounding(spot);
        let felt = me.body.radius + ARM;
        let [low, high] = rule.view_box(facing, felt + floor.extremes.radius).map(|corner| spot + corner);
        let (low, high) = (low - Vector([slack; 2]), high + Vector([slack; 2]));
        let behind = spot[0] - floor.extremes.sight - slack;

        let zero = Wide::splat(simd, 0.0);
        let heading = Vector([zero + facing[0], zero + facing[1]]);
        let (position, velocity) = (&grid.agents.position, &grid.agents.velocity);
        let (mut len, mut lists) = (0, self.company.columns().map(|column| &mut column[..]));
        for row in &mut self.rows {
            if row.high[1] < low[1] || row.low[1] > high[1] || row.high[0] < low[0] || row.low[0] > high[0] {
                continue;
            }
            let from = spot - row.shift;
            let (last_x, mut first) = (high[0] - row.shift[0], row.cursor);
            while first < row.end && position[0][first] <= last_x {
                let theirs = columns::load::<S, 2>(simd, position, first);
                let real = Wide::first(simd, row.end - first);
                row.cursor += (real & theirs[0].below(zero + (behind - row.shift[0])))
                    .to_bitmask()
                    .count_ones() as usize;
                let offset = Vector([theirs[0] - from[0], theirs[1] - from[1]]);
                let radius = Wide::load(simd, bodies.radius, first);
                let touch = radius + felt;
                let mut chosen = real
                    & !Wide::indices(simd, first).simd_eq(at as u32)
                    & (rule.sees(offset, heading) | offset.squared().smaller(touch * touch));
                if chosen.any_true() {
                    for wall in &self.walls {
                        chosen &= !hides(wall, spot, offset);
                    }
                    let [velocity, facing] = [
                        columns::load::<S, 2>(simd, velocity, first),
                        columns::load(simd, &bodies.facing, first),
                    ];
                    let radius = radius * (Wide::load(simd, bodies.resting, first) * -2.0 + 1.0);
                    let values =
                        [offset[0], offset[1], velocity[0], velocity[1], facing[0], facing[1], radius];
                    for column in 0..lists.len() {
                        Wide::<S>(values[column].0.compress(chosen)).store(lists[column], len);
                    }
                    if let Some(places) = &mut self.places {
                        places.extend(
                            (0..Wide::<S>::LANES).filter(|&lane| chosen.test(lane)).map(|lane| first + lane),
                        );
                    }
                    len += chosen.to_bitmask().count_ones() as usize;
                }
                first += Wide::<S>::LANES;
            }
        }
        self.company.len = len;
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
