//! How a walker's body follows its mind: it turns and paces within limits, and stops short of contact.

use crate::lanes::{Lane, Vector};
use crate::scene::Manner;

/// The seconds over which it eases into a small turn, and into a small change of speed.
const TURN_EASE: f32 = 0.1;
const SPEED_EASE: f32 = 0.17;
/// The share of its speed that it gives up, for each square radian that it has yet to turn.
const TURN_SLOWING: f32 = 1.1;

/// The limits of a walker's motion, in metres, radians and seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Gait<T> {
    acceleration: T,
    deceleration: T,
    max_turn: T,
    turn_acceleration: T,
    turn_deceleration: T,
}

impl<T> From<[T; 5]> for Gait<T> {
    #[inline(always)]
    fn from([acceleration, deceleration, max_turn, turn_acceleration, turn_deceleration]: [T; 5]) -> Self {
        Self { acceleration, deceleration, max_turn, turn_acceleration, turn_deceleration }
    }
}

impl<T> Gait<T> {
    #[inline(always)]
    pub fn limits(self) -> [T; 5] {
        [self.acceleration, self.deceleration, self.max_turn, self.turn_acceleration, self.turn_deceleration]
    }

    #[inline(always)]
    pub fn map<U>(self, change: impl Fn(T) -> U) -> Gait<U> {
        let [first, second, third, fourth, fifth] = self.limits();
        [change(first), change(second), change(third), change(fourth), change(fifth)].into()
    }
}

impl Gait<f32> {
    pub fn new(manner: &Manner, dt: f64) -> Self {
        // A step turns by a radian at most, which is as far as `Vector::turned` is exact.
        let max_turn = manner.max_turn.to_radians().min(1.0 / dt);
        let [gather, fade] = [manner.turn_acceleration, manner.turn_deceleration].map(f64::to_radians);
        [manner.acceleration, manner.deceleration, max_turn, gather, fade].map(|limit| limit as f32).into()
    }

    pub fn max_turn(&self) -> f32 {
        self.max_turn
    }
}

impl<V: Lane> Gait<V> {
    /// The rate of turning after a step, for walkers who still mean to `turn` so far.
    #[inline(always)]
    pub fn spin(&self, spin: V, turn: V, dt: f32) -> V {
        let can_stop = (turn.magnitude() * self.turn_deceleration * 2.0).sqrt();
        let rate = (turn.magnitude() * (1.0 / TURN_EASE.max(dt))).lesser(can_stop).lesser(self.max_turn);
        let wanted = V::select(turn.below(turn.zero()), -rate, rate);
        let is_fading = ((wanted - spin) * spin).below(spin.zero());
        let most = V::select(is_fading, self.turn_deceleration, self.turn_acceleration) * dt;
        spin + (wanted - spin).greater(-most).lesser(most)
    }

    /// The speed after a step. Walkers slow down while they face away from where they mean to go.
    #[inline(always)]
    pub fn speed(&self, speed: V, wanted: V, turn: V, dt: f32) -> V {
        let wanted = wanted * (-(turn * turn) * TURN_SLOWING + 1.0).greater(speed.zero());
        // Small changes are spread over a moment, but never left for ever unfinished.
        let (change, least) = (wanted - speed, speed.constant(0.2 * dt));
        let eased = (change.magnitude() * (dt / SPEED_EASE.max(dt))).greater(least);
        speed
            + change
                .greater(-eased.lesser(self.deceleration * dt))
                .lesser(eased.lesser(self.acceleration * dt))
    }
}

/// How far a body can go along `facing` before it has closed the gap to a round thing at `offset`, which it
/// touches at a distance of `contact`. One that it overlaps, it can only leave.
#[inline(always)]
pub(crate) fn room_before_wall<V: Lane>(facing: Vector<V, 2>, offset: Vector<V, 2>, contact: V) -> V {
    let (distance, ahead, zero) = (offset.length(), facing.dot(offset), contact.zero());
    V::select(
        zero.below(ahead),
        (distance - contact).greater(zero) * distance / ahead,
        zero.constant(f32::MAX),
    )
}

/// The same for another walker, who may move too. Each keeps to its own half of the gap, so the two cannot
/// overlap whatever the other does.
#[inline(always)]
pub(crate) fn room_before_walker<V: Lane>(facing: Vector<V, 2>, offset: Vector<V, 2>, contact: V) -> V {
    room_before_wall(facing, offset, contact) * 0.5
}
