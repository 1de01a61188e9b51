//! What a walker does when it gets no further: it gives way, or near its goal it settles for where it is.
//!
//! All of it goes by what can be seen. Of two who block each other, the one who faces more toward
//! [`RIGHT_OF_WAY`] goes on. That is the same all along a queue, so those behind one who backs off do so too.

use super::look::Company;
use super::person::{Errand, Mind, Person};
use crate::floor::Spot;
use crate::lanes::{Dice, Purpose, Vector};
use crate::models::walker::Intent;

/// It is along no axis and no diagonal, as few doors are.
const RIGHT_OF_WAY: Spot = Vector([0.882, 0.471]);
/// Getting this far on, in metres, is progress.
const PROGRESS: f32 = 0.25;
/// Others within this gap, in metres, are in the way.
const CLOSE: f32 = 0.45;

/// Who stands in a walker's way.
#[derive(Default)]
struct Obstruction {
    /// One who comes the other way, and one such with the right of way.
    opposes: bool,
    outranks: bool,
    /// One who stands for good.
    rests: bool,
    /// Anyone who has stopped.
    stops: bool,
}

impl Obstruction {
    fn of(person: &Person, wish: Spot, company: &Company) -> Self {
        let mut found = Self::default();
        for other in company.others() {
            let distance = other.offset.length();
            if distance - other.radius - person.body.radius > CLOSE || other.offset.dot(wish) < 0.2 * distance
            {
                continue;
            }
            let opposes =
                !other.is_resting && other.facing.dot(wish) < 0.0 && other.facing.dot(other.offset) < 0.0;
            found.opposes |= opposes;
            found.outranks |= opposes && wish.dot(RIGHT_OF_WAY) < 0.0;
            found.rests |= other.is_resting;
            found.stops |= other.velocity.squared() < 0.05 * 0.05;
        }
        found
    }
}

/// Counts a walker's progress over the last `seconds`, and changes its `intent` if it is to give way.
/// Returns whether it comes to rest instead, which only one that `stays` does.
#[inline]
pub(super) fn reconsider(
    person: &mut Person,
    intent: &mut Intent,
    company: &Company,
    (seconds, dice): (f32, Dice<f32>),
    stays: bool,
) -> bool {
    let mind = &mut person.mind;
    mind.gain = (mind.gain + person.velocity.dot(intent.wish) * seconds).max(-4.0 * PROGRESS);
    mind.stalled += seconds;
    if mind.gain > PROGRESS.min(0.5 * mind.pace) {
        (mind.gain, mind.stalled) = (0.0, 0.0);
    }
    (mind.stalled > 0.9 || mind.giving_way > 0.0)
        && lose_patience(person, intent, company, (seconds, dice), stays)
}

#[inline(never)]
fn lose_patience(
    person: &mut Person,
    intent: &mut Intent,
    company: &Company,
    (seconds, dice): (f32, Dice<f32>),
    stays: bool,
) -> bool {
    let blocked = Obstruction::of(person, intent.wish, company);
    let mind = &mut person.mind;
    if stays && mind.errand != Errand::Mother {
        // It tries for about as long as it would take to walk round those who are there.
        let has_tried = intent.is_last && mind.stalled > 2.0 + 3.0 * intent.distance / mind.pace;
        if mind.has_arrived || (blocked.rests && has_tried) {
            return true;
        }
    }
    let draw = |nth: u32| dice.uniform(Purpose::PATIENCE, nth);
    // Something happens once in so many seconds, on average.
    let once_in = |mean: f32| draw(0) * mean < seconds;
    if mind.giving_way > 0.0 {
        mind.giving_way = (mind.giving_way - seconds).max(if blocked.outranks { 0.5 } else { 0.0 });
    } else if blocked.outranks && mind.stalled > 1.5 {
        back_off(mind, 1.0 + draw(1));
    } else if intent.pace > 0.0 && !blocked.rests {
        let is_wedged = (blocked.opposes && mind.stalled > 4.0 && once_in(3.0))
            || (blocked.stops && mind.stalled > 8.0 && once_in(8.0));
        if is_wedged {
            back_off(mind, 1.0 + 1.5 * draw(1));
        }
    }
    // A route can lead through a gap that only seemed wide enough from afar.
    mind.has_route &= mind.stalled < 2.0 || draw(2) * 3.0 > seconds;
    if mind.giving_way > 0.0 {
        let wish = (intent.wish.across() * 0.7 - intent.wish).unit();
        *intent = Intent { wish, pace: mind.pace, distance: 1.0, is_last: false };
    }
    false
}

fn back_off(mind: &mut Mind, seconds: f32) {
    (mind.giving_way, mind.stalled, mind.gain) = (seconds, 0.0, 0.0);
}
