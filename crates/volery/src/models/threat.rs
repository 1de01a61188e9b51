//! How others and walls stand in the way of a walker's courses.

use fearless_simd::prelude::*;

use super::view::{ARM, Company};
use super::walker::{Intent, Stance, WALL_SIGHT, WalkerRule};
use crate::floor::Spot;
use crate::floor::wall::Wall;
use crate::lanes::{FAN, Fan, Lane, Vector, inlined, members};
use crate::parallel::make_room;

/// The gaps that a walker aims to leave when it passes another and a wall, in metres.
const MARGIN: f32 = 0.002;
const WALL_MARGIN: f32 = 0.01;
/// How many seconds ahead it heeds collisions.
const FORESIGHT: f32 = 5.5;
/// A collision counts as if it were this many metres farther off, so that far ones still matter beside near ones.
const FAR_SIGHT: f32 = 15.0;
/// From this many metres before its next corner or goal, it has all leeway.
const FULL_LEEWAY: f32 = 23.0;
/// One who comes against it at this share of its own pace is fully an oncomer.
const ONCOMING: f32 = 0.34;
/// The largest angle, in radians, by which it does not trust a far oncomer's turn: in a crowd, where gaps must
/// be taken as they come, and how much more when it senses just one other.
const DOUBT: f32 = 0.13;
const LONE_DOUBT: f32 = 0.4;
/// The pull aside from one who touches it and does not go its way.
const JOSTLE_SWERVE: f32 = 0.95;

/// What every course needs to know of up to [`FAN`] others.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Block {
    offset: [[f32; FAN]; 2],
    velocity: [[f32; FAN]; 2],
    /// The squared distance less the squared distance of contact, and one over that.
    room: [f32; FAN],
    nearness: [f32; FAN],
    /// How much a collision with each counts, and how squarely it comes the other way for its size.
    weight: [f32; FAN],
    opposition: [f32; FAN],
    /// A bit for each that some course could run into in good time.
    threats: u64,
}

/// What a walker makes of its company, before it weighs any course.
#[derive(Default)]
pub(crate) struct Notes {
    blocks: Vec<Block>,
    len: usize,
    /// The speed at which it tries its courses.
    pub pace: f32,
    /// Away from those within arm's reach, and longer the closer they are.
    pub push: Spot,
    pub overlaps: bool,
    /// A pull to its left: toward where those ahead who go its way are heading, and to its side as others jostle it.
    pub drift: f32,
    /// How freely it can go round things, from 0 to 1: that is cheap on a long way, and dear just before its end.
    pub leeway: f32,
    /// About how many to a square metre are just ahead of it.
    pub crowding: f32,
    /// The speed that keeps its headway to whoever is straight ahead.
    pub speed: f32,
}

/// What each course would run into.
pub(super) struct Threat<V> {
    /// All its collisions, each by how near it is.
    pub total: V,
    /// One over the time to the first.
    pub imminence: V,
    /// How squarely it hits one who comes the other way, from 0 to about 1.
    pub depth: V,
}

impl Notes {
    #[inline(always)]
    pub fn take<S: Simd>(
        &mut self,
        simd: S,
        rule: &WalkerRule,
        (me, intent): (&Stance, &Intent),
        company: &Company,
    ) {
        let zero = Fan::splat(simd, 0.0);
        let (facing, route) = (Vector::spread(zero, me.facing), Vector::spread(zero, intent.wish));
        (self.len, self.pace) = (company.len, intent.pace.greater(0.2));
        self.leeway = (intent.distance * (1.0 / FULL_LEEWAY)).between(0.0, 1.0);
        // A collision after its arrival is none, and one far in the future is guesswork.
        let foresight =
            if intent.is_last { (intent.distance + 0.5) / self.pace } else { f32::MAX }.lesser(FORESIGHT);
        let (mut drift, mut mates) = (zero, zero);

        let most_doubt = if company.len == 1 { DOUBT + LONE_DOUBT } else { DOUBT };
        make_room(&mut self.blocks, company.len.div_ceil(FAN));
        let (mut push, mut crowding, mut least_gap, mut speed) =
            (Vector::zero(zero), zero, zero, zero + intent.pace);
        for (at, block) in (0..company.len).step_by(FAN).zip(&mut self.blocks) {
            // Lanes past the last of the company hold one who stands far behind.
            let real = Fan::first(simd, company.len - at);
            let load = inlined!(|axes: &[Vec<f32>; 2]| Vector([
                Fan::load(simd, &axes[0], at),
                Fan::load(simd, &axes[1], at)
            ]));
            let offset = Vector::select(real, load(&company.offset), facing.times(-100.0));
            let contact = Fan::select(real, Fan::load(simd, &company.size, at).magnitude(), zero) + me.radius;
            let distance = offset.length();
            let (gap, ahead) = (distance - contact, offset.dot(facing));
            // One that it overlaps counts as standing, so that any way out is free.
            let velocity = load(&company.velocity).only(real & (zero - 0.005).below(gap));
            least_gap = least_gap.lesser(gap);

            let closeness = (gap * (-1.0 / ARM) + 1.0).greater(zero) / distance.greater(zero + 1e-6);
            push = push - offset * closeness;
            crowding = crowding + closeness * ahead.greater(zero);

            let contact = contact + (gap * 0.5).lesser(zero + MARGIN);
            let room = (offset.squared() - contact * contact).greater(zero + 1e-3);
            let reach = ahead * ahead.magnitude() - room;
            let limit = (ahead - reach.greater(zero).sqrt()) * (1.0 / rule.headway)
                + velocity.dot(facing).greater(zero);
            speed = Fan::select(zero.below(reach), speed.lesser(limit), speed);

            // One who comes head on and bears off a little may yet turn back. Counting on that shares the detour.
            let (along, aside) = (velocity.dot(route), route.cross(velocity));
            let doubt =
                (-along).greater(zero) * ((distance - 2.0) * (most_doubt / 2.0)).between(0.0, most_doubt);
            let expected = velocity - (route.across() * aside).only(aside.magnitude().below(doubt));
            for axis in 0..2 {
                offset[axis].0.store_array(&mut block.offset[axis]);
                expected[axis].0.store_array(&mut block.velocity[axis]);
            }
            let closing = distance * self.pace - velocity.dot(offset);
            block.threats = (real & (gap * distance).below(closing * foresight)).to_bitmask();
            room.0.store_array(&mut block.room);
            ((zero + 1.0) / room).0.store_array(&mut block.nearness);
            ((zero + 1.0) / (room + distance * FAR_SIGHT)).0.store_array(&mut block.weight);
            let along = along * (1.0 / self.pace);
            let mate = Fan::select(zero.below(ahead), along.between(0.0, 1.0), zero);
            let jostling = closeness * distance * (-along + 1.0).between(0.0, 1.0);
            drift = drift
                + aside * mate * (rule.conformity / self.pace)
                + jostling * (JOSTLE_SWERVE * rule.swerve);
            mates = mates + mate;
            let against = (-along).between(0.0, 1.0);
            ((against * (1.0 / ONCOMING)).lesser(zero + 1.0) / (contact * (velocity.length() + self.pace)))
                .0
                .store_array(&mut block.opposition);
        }
        self.push = Vector([push[0].0.reduce_sum(), push[1].0.reduce_sum()]);
        self.drift = drift.0.reduce_sum() / (mates.0.reduce_sum() + 2.0);
        self.overlaps = Fan::any(least_gap.below(zero - 0.005));
        (self.crowding, self.speed) = (crowding.0.reduce_sum(), speed.0.reduce_min());
    }

    /// What a walker would run into at each of these `velocities`, if the others kept theirs.
    #[inline(always)]
    pub(super) fn threat<V: Lane>(&self, velocities: Vector<V, 2>) -> Threat<V> {
        let zero = velocities[0].zero();
        let (mut total, mut soonest, mut depth) = (zero, zero, zero);
        for block in &self.blocks[..self.len.div_ceil(FAN)] {
            for other in members(block.threats).map(|other| other % FAN) {
                let closing = Vector([
                    velocities[0] - block.velocity[0][other],
                    velocities[1] - block.velocity[1][other],
                ]);
                let approach = closing[0] * block.offset[0][other] + closing[1] * block.offset[1][other];
                // The discriminant of |offset - closing t| = contact, with the sign of the approach.
                let discriminant = approach * approach.magnitude() - closing.squared() * block.room[other];
                let root = discriminant.greater(zero).sqrt();
                let rate = V::select(zero.below(discriminant), approach + root, zero);
                total = total + rate * block.weight[other];
                soonest = soonest.greater(rate * block.nearness[other]);
                depth = depth.greater(root * block.opposition[other]);
            }
        }
        Threat { total, imminence: soonest, depth }
    }
}

/// How far a walker can go along each heading before it comes within a small margin of a wall.
#[inline(always)]
pub(super) fn distance_to_wall<V: Lane>(wall: &Wall, me: &Stance, headings: Vector<V, 2>) -> V {
    let (zero, never) = (headings[0].zero(), headings[0].constant(f32::MAX));
    let along = inlined!(|way: Spot| headings[0] * way[0] + headings[1] * way[1]);
    let gap = wall.away(me.position).length() - wall.radius - me.radius;
    if gap > WALL_SIGHT {
        return never;
    }
    let contact = wall.radius + me.radius + (gap * 0.5).lesser(WALL_MARGIN);
    // The next wall of a ring covers this one's other end.
    let corner = wall.from - me.position;
    let ahead = along(corner);
    let reach = ahead * ahead.magnitude() - (corner.squared() - contact * contact).greater(1e-6);
    let to_corner = V::select(zero.below(reach), ahead - reach.greater(zero).sqrt(), never);
    let height = wall.along.cross(-corner);
    if wall.length == 0.0 || height.abs() < contact - 1e-4 {
        return to_corner;
    }
    let closing = along(wall.along.across() * -height.signum());
    let to_side = zero.constant((height.abs() - contact).greater(0.0)) / closing.greater(zero + 1e-6);
    let meets = along(wall.along) * to_side - corner.dot(wall.along);
    let hits = zero.below(closing) & zero.below(meets) & meets.below(zero + wall.length);
    V::select(hits, to_side.lesser(to_corner), to_corner)
}
