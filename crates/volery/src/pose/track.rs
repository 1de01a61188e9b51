//! How one agent's pose follows its motion.
//!
//! The attitude is kept as yaw, pitch and bank, each of which turns at a limited rate. So nobody ends up
//! on their back, and whoever flies straight up keeps the yaw that they had.

use std::f32::consts::{FRAC_PI_2, TAU};

use super::Poise;
use super::angles::{atan2, centred, halved, halved_any};
use crate::lanes::{Lane, TINY, Vector, inlined};
use crate::space::Point;
use crate::space::edges::folded;

/// The fastest that a flier turns, in radians a second.
const FASTEST_TURN: f32 = 12.0;
/// The rate of turn that gives half of the steepest bank, in radians a second.
const BRISK_TURN: f32 = 1.0;

/// What is remembered of an agent.
#[derive(Clone, Copy)]
pub(crate) struct Track<V, const D: usize> {
    pub position: Vector<V, D>,
    /// How far it went between the last two sightings.
    pub travel: Vector<V, D>,
    /// Its smoothed velocity.
    pub way: Vector<V, D>,
    /// Yaw, pitch and bank; in 2D only the first, from the x axis. Yaw repeats after two turns, as a quaternion does.
    pub angles: Vector<V, D>,
    /// How much each angle changed between the last two sightings.
    pub turned: Vector<V, D>,
}

/// What the time between two sightings does, for all agents alike.
#[derive(Clone, Copy, Debug)]
pub(super) struct Interval {
    seconds: f32,
    /// The shares of their errors that the facing and the bank make up.
    shares: [f32; 2],
    widest_turn: f32,
    steepest_bank: f32,
    /// Whether it is as long as the one before.
    pub is_like_last: bool,
    /// What to add to the last positions, where the anchor has moved.
    pub shift: Point,
    pub period: Point,
}

impl Interval {
    pub fn new(seconds: f32, poise: Poise) -> Self {
        let share = |lag: f32| if lag > 0.0 { 1.0 - libm::expf(-seconds / lag) } else { 1.0 };
        Self {
            seconds,
            // The facing passes two filters in a row, which together lag by `lag`.
            shares: [share(poise.lag / 2.0), share(poise.lag * 1.5)],
            widest_turn: if poise.lag > 0.0 { FASTEST_TURN * seconds } else { TAU },
            steepest_bank: if poise.bank > 0.0 { poise.bank.min(FRAC_PI_2) } else { 0.0 },
            is_like_last: false,
            shift: [0.0; 3],
            period: [0.0; 3],
        }
    }
}

impl<V: Lane, const D: usize> Track<V, D> {
    /// An agent seen for the first time, which faces its way at once.
    #[inline(always)]
    pub fn new(position: Vector<V, D>, way: Vector<V, D>) -> Self {
        let zero = Vector::zero(position[0]);
        Self { position, travel: zero, way, angles: bearing(way), turned: zero }
    }

    /// Catches up with an agent that is now at `position` and goes at `velocity`.
    #[inline(always)]
    pub(super) fn follow(&mut self, position: Vector<V, D>, velocity: Vector<V, D>, interval: &Interval) {
        let [facing_share, bank_share] = interval.shares;
        self.travel = folded(position - self.position - position.constant(interval.shift), interval.period);
        self.position = position;
        let way = self.way + (velocity - self.way).times(facing_share);
        self.way = way.only(way.is_some());

        // A way that is short beside the velocity is mostly jitter, and one that is steep says little of the yaw.
        let one = position[0].constant(1.0);
        let scale = one * 3.0 / velocity.squared().greater(way.squared()).greater(one * TINY).sqrt();
        let (errors, mut turned) = (bearing(self.way) - self.angles, Vector::zero(one));
        let toward = inlined!(|error: V, length: V| {
            let turn = error * (length * scale).lesser(one) * facing_share;
            settled(turn).between(-interval.widest_turn, interval.widest_turn)
        });
        turned[0] = toward(centred(errors[0], TAU), level_length(self.way));
        if D == 3 {
            turned[1] = toward(errors[1], self.way.length());
            // In the mean of two turns in a row, a jitter to and fro cancels.
            let turn = if interval.is_like_last { (turned[0] + self.turned[0]) * 0.5 } else { turned[0] };
            let rate = turn * halved(self.angles[1] * 2.0).1 * (1.0 / interval.seconds);
            let bank = rate / (rate.magnitude() + BRISK_TURN) * -interval.steepest_bank;
            turned[2] = settled((bank - self.angles[2]) * bank_share);
        }
        (self.angles, self.turned) = (self.angles + turned, turned);
        self.angles[0] = centred(self.angles[0], 2.0 * TAU);
    }

    /// Its position and its angles, `early` of the way back to the sighting before the last.
    #[inline(always)]
    pub fn at(&self, early: f32, period: Point) -> (Vector<V, D>, Vector<V, D>) {
        let mut position = self.position - self.travel.times(early);
        for axis in 0..D {
            let (x, size) = (position[axis], position[axis].constant(period[axis]));
            position[axis] = V::select(x.below(x.zero()), x + size, V::select(size.below(x), x - size, x));
        }
        (position, self.angles - self.turned.times(early))
    }
}

/// No turn in place of a tiny one, so that angles never decay into slow subnormal numbers.
#[inline(always)]
fn settled<V: Lane>(turn: V) -> V {
    V::select(turn.magnitude().below(turn.constant(1e-7)), turn.zero(), turn)
}

/// The length of a vector without its part along the world's up.
#[inline(always)]
fn level_length<V: Lane, const D: usize>(way: Vector<V, D>) -> V {
    (way[0] * way[0] + way[D - 1] * way[D - 1]).sqrt()
}

/// The angles of one who faces along `way`, with no bank.
#[inline(always)]
fn bearing<V: Lane, const D: usize>(way: Vector<V, D>) -> Vector<V, D> {
    let mut angles = Vector::zero(way[0]);
    if D == 3 {
        (angles[0], angles[1]) = (atan2(way[0], way[2]), atan2(way[1], level_length(way)));
    } else {
        angles[0] = atan2(way[1], way[0]);
    }
    angles
}

/// The quaternion for some angles. In 3D it banks about z, pitches about x and then yaws about y.
#[inline(always)]
pub(crate) fn rotation<V: Lane, const D: usize>(angles: Vector<V, D>) -> [V; 4] {
    let (sin, cos) = halved_any(angles[0]);
    if D == 2 {
        return [sin.zero(), sin.zero(), sin, cos];
    }
    let ((dip, level), (lean, upright)) = (halved(-angles[1]), halved(angles[2]));
    let [x, y, z, w] = [cos * dip, sin * level, -(sin * dip), cos * level];
    [x * upright + y * lean, y * upright - x * lean, z * upright + w * lean, w * upright - z * lean]
}

/// A turn about z from the x axis as the turn about y, from the z axis, that faces the same way on the ground.
#[inline(always)]
pub(crate) fn grounded<V: Lane>([_, _, sin, cos]: [V; 4]) -> [V; 4] {
    use std::f32::consts::FRAC_1_SQRT_2;
    [sin.zero(), (cos + sin) * FRAC_1_SQRT_2, sin.zero(), (cos - sin) * FRAC_1_SQRT_2]
}
