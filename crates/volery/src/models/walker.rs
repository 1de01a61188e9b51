//! The walker's rule: it fans sixteen courses round its heading, and takes the one that costs least.
//!
//! A course costs more the farther it turns from the walker's wish and from its heading, and the sooner it
//! runs into others. The wish is the way along its route, pulled to one side as the way ahead gets blocked.

use fearless_simd::prelude::*;

use super::gait::Gait;
use super::threat::{Notes, Threat, distance_to_wall};
use super::view::View;
use crate::floor::Spot;
use crate::floor::wall::Wall;
use crate::lanes::{Dice, FAN, Fan, Lane, Purpose, Vector};
use crate::scene::{Manner, Side};

/// How far ahead a walker heeds walls, in metres.
pub(crate) const WALL_SIGHT: f32 = 3.0;
/// The seconds from one look ahead to the next.
const REACTION: f64 = 0.25;

/// The turns that a walker weighs to each side, in radians, and the lower shares of its pace.
const TURNS: [f32; 6] = [0.12, 0.21, 0.39, 0.71, 1.3, 2.0];
const SLOWER: [f32; 2] = [0.55, 0.28];
/// The last course is not one of the fan, but straight along the route.
const STRAIGHT: usize = FAN - 1;

/// How much speed a turn is expected to take, for each unit of 1 - cos.
const TURN_DRAG: f32 = 0.96;
/// The cost of standing still, of a wall for each 1/s of imminence, and of a course that is blocked at once.
const SLOWING_COST: f32 = 0.49;
const WALL_COST: f32 = 2.2;
const BLOCKED_COST: f32 = 88.0;
/// The imminence at which a course is half blocked, in 1/s.
const BLOCKED_AT: f32 = 39.0;
/// The most that one collision ahead pulls a walker aside, and the pull of a solid front of oncomers.
const MAX_SWERVE: f32 = 2.6;
const FRONT_SWERVE: f32 = 19.0;
/// Oncomers begin to be a front when every course is this deep in one, of those within this 1 - cos of the route.
const FRONT_DEPTH: f32 = 0.65;
const FRONT_WIDTH: f32 = 0.39;

/// The share of its pace that crowding alone never takes.
const SHUFFLE: f32 = 0.25;

/// A walker as its rule needs it.
#[derive(Clone, Copy)]
pub(crate) struct Stance {
    pub position: Spot,
    pub facing: Spot,
    pub radius: f32,
}

/// Where a walker would go if it were alone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Intent {
    /// At length 1.
    pub wish: Spot,
    pub pace: f32,
    /// How far it is to go that way, and whether it has then arrived.
    pub distance: f32,
    pub is_last: bool,
    /// How far beside the point ahead it may pass.
    pub tolerance: f32,
}

/// What a walker has weighed, and chosen.
pub(crate) struct Weighing {
    pub wish: Spot,
    pub headings: [[f32; FAN]; 2],
    pub costs: [f32; FAN],
    pub chosen: usize,
    /// The angle to the chosen heading, and the speed to take it at.
    pub turn: f32,
    pub speed: f32,
}

/// The courses that a walker weighs, by their lanes.
#[derive(Clone, Debug)]
struct Courses {
    /// To the left of its heading.
    angle: [f32; FAN],
    cos: [f32; FAN],
    sin: [f32; FAN],
    /// The share of its pace that it would ask for, and the share that it would have after turning.
    share: [f32; FAN],
    speed: [f32; FAN],
}

impl Courses {
    /// Straight on; six turns to each side, ever wider; and straight on at two lower speeds. Of two equal
    /// courses the first is taken, so those to `side` come first.
    fn new(side: f32) -> Self {
        let (mut angle, mut share) = ([0.0; FAN], [1.0; FAN]);
        for (pair, turn) in angle[1..].chunks_mut(2).zip(TURNS) {
            pair.copy_from_slice(&[turn * side, -turn * side]);
        }
        share[STRAIGHT - 2..STRAIGHT].copy_from_slice(&SLOWER);
        let (cos, sin) = (angle.map(libm::cosf), angle.map(libm::sinf));
        let speed = std::array::from_fn(|lane| share[lane] * (1.0 - TURN_DRAG * (1.0 - cos[lane])).max(0.2));
        Self { angle, cos, sin, share, speed }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct WalkerRule {
    pub gait: Gait<f32>,
    pub view: View,
    /// The steps from one look ahead to the next.
    pub interval: u32,
    courses: Courses,
    caution: f32,
    inertia: f32,
    /// Positive to keep left, and negative to keep right.
    pub(super) swerve: f32,
    personal_space: f32,
    pub(super) conformity: f32,
    pub(super) headway: f32,
    reserve: f32,
}

impl WalkerRule {
    pub fn new(manner: &Manner, dt: f64) -> Self {
        let side = if manner.keep == Side::Left { 1.0 } else { -1.0 };
        Self {
            gait: Gait::new(manner, dt),
            view: View::new(manner),
            interval: (REACTION / dt).round().clamp(1.0, 1e6) as u32,
            courses: Courses::new(side),
            caution: manner.caution as f32,
            inertia: manner.inertia as f32,
            swerve: manner.swerve as f32 * side,
            conformity: manner.conformity as f32,
            personal_space: manner.personal_space as f32,
            headway: manner.headway as f32,
            reserve: manner.reserve as f32,
        }
    }

    /// Chooses a course, given what the walker has noted of its company, and the walls in sight.
    #[inline(always)]
    pub fn weigh<S: Simd>(
        &self,
        simd: S,
        (me, intent): (&Stance, &Intent),
        (notes, walls): (&Notes, &[Wall]),
        dice: Dice<f32>,
    ) -> Weighing {
        let (courses, zero) = (&self.courses, Fan::splat(simd, 0.0));
        let (route, facing) = (Vector::spread(zero, intent.wish), Vector::spread(zero, me.facing));
        let (cos, sin) = (Fan::load(simd, &courses.cos, 0), Fan::load(simd, &courses.sin, 0));
        let headings =
            Vector::select(Fan::first(simd, STRAIGHT), facing * cos + facing.across() * sin, route);

        let crowding = (notes.crowding * self.reserve).powi(2);
        let haste = SHUFFLE + (1.0 - SHUFFLE) / (1.0 + crowding * crowding);
        let velocities = headings * (Fan::load(simd, &courses.speed, 0) * (notes.pace * haste));
        let Threat { total, mut imminence, depth } = notes.threat(velocities);

        // Those who come the other way are a front if no course near the route finds a gap between them.
        let off_route = (-headings.dot(route) + 1.0) * (1.0 / FRONT_WIDTH);
        let front = (((depth + off_route * off_route).0.reduce_min() - FRONT_DEPTH)
            * (1.0 / (1.0 - FRONT_DEPTH)))
            .between(0.0, 1.0);
        let aside = (2.0 * imminence.0[0]).lesser(MAX_SWERVE) + FRONT_SWERVE * front * front;
        let pull =
            intent.wish.across() * (aside * self.swerve + notes.drift) + notes.push * self.personal_space;
        let mut wish = intent.wish + pull * notes.leeway;
        if notes.overlaps {
            wish = wish + notes.push * 3.0 + dice.direction(Purpose::PART) * 0.5;
        }
        let wish = wish.unit();

        let (mut costs, mut speed) = (total * self.caution, notes.speed);
        if !walls.is_empty() {
            let mut free = zero + WALL_SIGHT;
            for wall in walls {
                free = free.lesser(distance_to_wall(wall, me, headings));
            }
            // Walls beyond the next corner of its route are not in its way.
            let is_barred = free.below(zero + (intent.distance + 0.02).lesser(WALL_SIGHT));
            let nearness = Fan::select(
                is_barred,
                (zero + notes.pace) / (free + 0.02) - notes.pace / (WALL_SIGHT + 0.02),
                zero,
            );
            (costs, imminence) =
                (costs + nearness.lesser(zero + 20.0) * WALL_COST, imminence.greater(nearness));
            speed = if is_barred.test(0) { speed.lesser(free.0[0] * (1.0 / 0.3)) } else { speed };
        }
        // The cosine of half the angle still has a slope when the walker faces the other way.
        let agreement = (headings.dot(Vector::spread(zero, wish)) * 0.5 + 0.5).greater(zero).sqrt();
        let (blocked, share) = (imminence / (imminence + BLOCKED_AT), Fan::load(simd, &courses.share, 0));
        let costs = costs + blocked * blocked * BLOCKED_COST
            - agreement * 4.0
            - headings.dot(facing) * self.inertia
            - share * SLOWING_COST;

        let chosen =
            (costs.0.simd_eq(costs.0.reduce_min()).to_bitmask().trailing_zeros() as usize).min(STRAIGHT);
        let (sin, cos) = (me.facing.cross(intent.wish), me.facing.dot(intent.wish));
        // Snell's estimate of an angle is exact when that is small.
        let to_route = if cos < 0.0 { 2.0_f32.copysign(sin) } else { 3.0 * sin / (2.0 + cos) };
        speed = speed.lesser(intent.pace * courses.share[chosen] * haste);
        // It must be slow enough to turn onto a near goal, or it would circle round that.
        let range = intent.distance + intent.tolerance;
        if sin.abs() * range > intent.tolerance || cos < 0.0 {
            speed = speed.lesser(0.3 * self.gait.max_turn() * range / sin.abs().greater(0.3));
        }
        let turn = if chosen == STRAIGHT { to_route } else { courses.angle[chosen] };
        Weighing {
            wish,
            headings: [headings[0].0.to_array(), headings[1].0.to_array()],
            costs: costs.0.to_array(),
            chosen,
            turn,
            speed,
        }
    }
}
