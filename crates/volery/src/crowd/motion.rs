//! What every walker does in every step: it turns, goes as far as it may, and notes what it reaches.

use fearless_simd::prelude::*;

use super::errand::{Guide, Milestone};
use super::ledger::{Books, Effort};
use super::person::Mind;
use super::step::Stretch;
use super::think::Scenery;
use crate::floor::wall::rounding;
use crate::floor::{Floor, Spot};
use crate::lanes::{Lane, MAX_LANES, Vector, Wide, inlined, members};
use crate::models::gait::{Gait, room_before_wall};
use crate::space::batch::Bunch;
use crate::space::columns;

/// A turn is sharp if it is faster than half a circle a second, at more than this speed.
const BRISK: f32 = 0.1;

/// A bunch's walkers once they have turned, and how far each is to go.
#[derive(Clone, Copy)]
pub(super) struct Stride<V> {
    pub facing: Vector<V, 2>,
    /// Each one's radius, and more than rounding can take off a gap.
    pub padded_radius: V,
    pub length: V,
}

pub(super) struct Motion<'a> {
    pub scenery: Scenery<'a>,
    pub books: Books<'a>,
    /// Everybody's, if all groups have the same.
    gait: Option<Gait<f32>>,
}

impl<'a> Motion<'a> {
    pub fn new(scenery: Scenery<'a>, books: Books<'a>) -> Self {
        let gait = scenery.kinds[0].rule.gait;
        Self { scenery, books, gait: scenery.kinds.iter().all(|kind| kind.rule.gait == gait).then_some(gait) }
    }

    #[inline(always)]
    fn gaits<S: Simd>(&self, simd: S, minds: &[Mind]) -> Gait<Wide<S>> {
        if let Some(gait) = self.gait {
            return gait.map(inlined!(|limit| Wide::splat(simd, limit)));
        }
        let mut limits = [[0.0; MAX_LANES]; 5];
        for (lane, mind) in minds.iter().enumerate() {
            for (column, limit) in
                limits.iter_mut().zip(self.scenery.kinds[usize::from(mind.group)].rule.gait.limits())
            {
                column[lane] = limit;
            }
        }
        Gait::from(limits).map(inlined!(|column: [f32; MAX_LANES]| Wide::load(simd, &column, 0)))
    }

    /// Turns a bunch's walkers, and finds how far they would go if nothing were in the way.
    #[inline(always)]
    pub fn turn<S: Simd>(&self, simd: S, bunch: &Bunch, stretch: &mut Stretch) -> Stride<Wide<S>> {
        let (agents, dt, at) =
            (&self.scenery.roster.grid.agents, self.scenery.clock.dt, bunch.first - stretch.first);
        let (gait, body) = (self.gaits(simd, &stretch.minds[at..at + bunch.len]), &mut stretch.bodies);
        let load = inlined!(|column: &[f32]| Wide::load_clipped(simd, column, at));
        let spin = gait.spin(load(body.spin), load(body.turn), dt);
        let turn = load(body.turn) - spin * dt;
        let facing = Vector([load(body.facing[0]), load(body.facing[1])]).turned(spin * dt);
        let speed = gait.speed(
            columns::load::<S, 2>(simd, &agents.velocity, bunch.first).length(),
            load(body.speed),
            turn,
            dt,
        );

        // The other lanes hold walkers who have yet to turn. Adding zero gives all zeros one sign.
        let own = Wide::first(simd, bunch.len);
        let store =
            inlined!(|values: Wide<S>, column: &mut [f32]| Wide::select(own, values + 0.0, load(column))
                .store_clipped(column, at));
        store(facing[0], body.facing[0]);
        store(facing[1], body.facing[1]);
        store(spin, body.spin);
        store(turn, body.turn);
        store(load(body.wait) - 1.0, body.wait);

        let position = columns::load::<S, 2>(simd, &agents.position, bunch.first);
        let rounding = (position[0].magnitude() + position[1].magnitude() + 8.0) * (4.0 * f32::EPSILON);
        Stride { facing, padded_radius: load(body.size).magnitude() + rounding, length: speed * dt }
    }

    /// Moves a bunch's walkers as far as walls let them, and notes what they reach.
    #[inline(always)]
    pub fn advance<S: Simd>(
        &self,
        simd: S,
        bunch: &Bunch,
        stride: &Stride<Wide<S>>,
        stretch: &mut Stretch,
        effort: &mut Effort,
    ) {
        let Scenery { roster, atlas, clock, .. } = self.scenery;
        let (agents, floor, at) = (&roster.grid.agents, &*atlas.floor, bunch.first - stretch.first);
        let (Stride { facing, mut length, .. }, own) = (*stride, Wide::first(simd, bunch.len));
        let (load, zero) = (inlined!(|column: &[f32]| Wide::load_clipped(simd, column, at)), length.zero());
        let of = inlined!(|vector: &Vector<Wide<S>, 2>, lane: usize| Vector([
            vector[0].0[lane],
            vector[1].0[lane]
        ]));
        let near = (own & zero.below(load(stretch.bodies.is_near))).to_bitmask();
        for lane in members(if floor.has_walls() { near } else { 0 }) {
            let (spot, radius) =
                (roster.position(bunch.first + lane), roster.sizes[bunch.first + lane].abs());
            length.0[lane] = length.0[lane].lesser(room_before_walls(floor, spot, of(&facing, lane), radius));
        }
        let mut to = columns::load::<S, 2>(simd, &agents.position, bunch.first) + facing * length;
        let mut velocity = facing * (length * (1.0 / clock.dt));
        floor.arena.confine(&mut to, &mut velocity);
        for axis in 0..2 {
            (to[axis] + 0.0).store_clipped(stretch.position.0[axis], at);
            (velocity[axis] + 0.0).store_clipped(stretch.velocity.0[axis], at);
        }

        let before = columns::load::<S, 2>(simd, &agents.velocity, bunch.first);
        let walking = own & zero.below(load(stretch.bodies.size));
        let change = ((velocity - before).length() * (1000.0 / clock.dt) + 0.5).lesser(zero + 1e8);
        let is_brisk = (zero + BRISK * BRISK).below(velocity.squared().lesser(before.squared()));
        let is_sharp = is_brisk & (zero + std::f32::consts::PI).below(load(stretch.bodies.spin).magnitude());
        effort.steps += u64::from(walking.to_bitmask().count_ones());
        effort.acceleration +=
            S::i32s::truncate_from(Wide::select(walking, change, zero).0).reduce_sum() as u64;
        effort.sharp_turns += u64::from((walking & is_sharp).to_bitmask().count_ones());

        for lane in members(near) {
            let movement = [of(&facing, lane) * length.0[lane], of(&to, lane)];
            if self.note(bunch.first + lane, &mut stretch.minds[at + lane], movement)
                == Some(Milestone::Waypoint)
            {
                stretch.bodies.wait[at + lane] = 0.0;
            }
        }
    }

    /// Books what the walker at a place has crossed and reached with a `movement` that ends at `to`.
    #[inline(never)]
    fn note(&self, at: usize, mind: &mut Mind, [movement, to]: [Spot; 2]) -> Option<Milestone> {
        let Scenery { roster, kinds, atlas, families, lines, clock } = self.scenery;
        let guide = Guide { kind: &kinds[usize::from(mind.group)], atlas };
        let id = roster.grid.agents.id[at];
        if mind.has_arrived && !guide.kind.stays {
            self.books.leave(id, at);
            return None;
        }
        // Across a seam a step has two parts.
        let from = roster.position(at);
        let is_whole = (to - from - movement).squared() < 0.01;
        for (number, line) in lines.iter().enumerate() {
            if if is_whole {
                line.crosses(from, to)
            } else {
                line.crosses(from, from + movement) || line.crosses(to - movement, to)
            } {
                let is_onward =
                    line.along.cross(movement) * line.along.cross(guide.bearing(mind, from, families)) >= 0.0;
                self.books.cross(number, is_onward, clock.end());
            }
        }
        let reached = guide.reach(mind, to);
        match reached {
            Some(Milestone::End) => self.books.arrive(id, mind, clock.end()),
            Some(Milestone::Waypoint) => self.books.pass_waypoint(id),
            None => {}
        }
        reached
    }
}

/// How far a walker can go along `facing` before it touches a wall.
#[inline(never)]
fn room_before_walls(floor: &Floor, spot: Spot, facing: Spot, radius: f32) -> f32 {
    let room = |wall: &crate::floor::wall::Wall| {
        room_before_wall(
            facing,
            -wall.away(spot),
            radius + wall.radius + rounding(spot) + rounding(wall.from),
        )
    };
    floor.close.near(spot).map(room).fold(f32::MAX, f32::min)
}
