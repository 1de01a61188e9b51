//! What a walker does when it gets no further: it gives way, or near its goal it settles for where it is.
//!
//! Of two who block each other, the one who faces more toward [`RIGHT_OF_WAY`] goes on. That is the same all along
//! a queue, so those behind one who backs off do so too. Those bound for one place give way to each other only at
//! the door itself, or their whole queue would back far away from it.

use super::look::Lookout;
use super::person::{Errand, Mind, Person};
use super::think::Scenery;
use crate::floor::Spot;

use crate::lanes::{Dice, Purpose, Vector};
use crate::models::walker::Intent;

/// It is along no axis and no diagonal, as few doors are.
const RIGHT_OF_WAY: Spot = Vector([0.882, 0.471]);
/// Getting this far on, in metres, is progress.
const PROGRESS: f32 = 0.25;
/// Others within this gap, in metres, are in the way.
const CLOSE: f32 = 0.45;

/// Routes that end this near each other, in metres, lead to one place.
const ONE_PLACE: f32 = 2.0;
/// A walker is at the door within this many metres of its next corner.
const AT_THE_DOOR: f32 = 1.5;

/// A place is narrow if a wall is within this gap, in metres.
const NARROW: f32 = 1.0;
/// The seconds without progress after which a walker yields to the right of way in a narrow place and in the
/// open; and after which it may back off from anyone who faces it, and from anyone who stands.
const YIELD_IN_NARROWS: f32 = 1.5;
const YIELD_IN_THE_OPEN: f32 = 12.0;
const FACED: f32 = 5.0;
const WEDGED: f32 = 8.0;

/// The seconds after which one that walls alone have brought below the next speed, in m/s, tries afresh.
const SNAGGED: f32 = 2.0;
const STOPPED: f32 = 0.05;

/// What a walker has before it as it thinks.
#[derive(Clone, Copy)]
pub(super) struct Moment<'a> {
    pub scenery: &'a Scenery<'a>,
    pub lookout: &'a Lookout,
    /// Since it last thought.
    pub seconds: f32,
    pub dice: Dice<f32>,
    /// Whether its group stays on arrival.
    pub stays: bool,
}

/// Who stands in a walker's way.
#[derive(Default)]
struct Obstruction {
    /// One who comes the other way.
    opposes: bool,
    /// One who stands for good.
    rests: bool,
    /// Anyone who has stopped.
    stops: bool,
}

impl Obstruction {
    fn of(
        person: &Person,
        &Intent { wish, distance: to_go, .. }: &Intent,
        scenery: &Scenery,
        lookout: &Lookout,
    ) -> Self {
        let mut found = Self::default();
        for (at, offset) in lookout.company.others().filter(|(_, offset)| offset.dot(wish) >= 0.0) {
            let (distance, size) = (offset.length(), scenery.roster.sizes[at]);
            if distance - size.abs() - person.radius() > CLOSE {
                continue;
            }
            let facing = scenery.roster.facing(at);
            let faces = size > 0.0 && facing.dot(wish) < -0.4 && facing.dot(offset) < -0.3 * distance;
            let (mine, theirs) = (&person.mind, scenery.roster.mind(at));
            let is_fellow = mine.has_route
                && theirs.has_route
                && (theirs.route.finish.spot - mine.route.finish.spot).length() < ONE_PLACE;
            found.opposes |= faces && (!is_fellow || to_go < AT_THE_DOOR);
            found.rests |= size < 0.0;
            found.stops |= scenery.roster.velocity(at).squared() < STOPPED * STOPPED;
        }
        found
    }
}

/// Counts a walker's progress since it last thought, and changes its `intent` if it is to give way.
/// Returns whether it comes to rest instead, which only one that stays does.
#[inline]
pub(super) fn reconsider(person: &mut Person, intent: &mut Intent, moment: Moment) -> bool {
    let (Moment { lookout, seconds, stays, .. }, mind) = (moment, &mut person.mind);
    mind.gain = (mind.gain + person.velocity.dot(intent.wish) * seconds).max(-4.0 * PROGRESS);
    mind.stalled += seconds;
    if mind.gain > PROGRESS.min(0.5 * mind.pace) {
        (mind.gain, mind.stalled) = (0.0, 0.0);
    }
    let patience = if stays {
        0.9
    } else if lookout.walls.is_empty() {
        FACED
    } else {
        YIELD_IN_NARROWS
    };
    (mind.stalled > patience || mind.giving_way > 0.0) && lose_patience(person, intent, moment)
}

#[inline(never)]
fn lose_patience(person: &mut Person, intent: &mut Intent, moment: Moment) -> bool {
    let Moment { scenery, lookout, seconds, dice, stays } = moment;
    let blocked = Obstruction::of(person, intent, scenery, lookout);
    let is_narrow = lookout
        .walls
        .iter()
        .any(|wall| wall.away(person.position).length() - wall.radius - person.radius() < NARROW);
    let mind = &mut person.mind;
    if stays && mind.errand != Errand::Mother {
        // It tries for about as long as it would take to walk round those who are there.
        let has_tried = intent.is_last && mind.stalled > 2.0 + 3.0 * intent.distance / mind.pace;
        if mind.has_arrived || (blocked.rests && has_tried) {
            return true;
        }
    }
    let must_yield = blocked.opposes && intent.wish.dot(RIGHT_OF_WAY) < 0.0;
    let draw = |nth: u32| dice.uniform(Purpose::PATIENCE, nth);
    // Something happens once in so many seconds, on average.
    let once_in = |mean: f32| draw(0) * mean < seconds;
    if mind.giving_way > 0.0 {
        mind.giving_way = (mind.giving_way - seconds).max(if must_yield { 0.5 } else { 0.0 });
    } else if must_yield && mind.stalled > if is_narrow { YIELD_IN_NARROWS } else { YIELD_IN_THE_OPEN } {
        back_off(mind, 1.0 + draw(1), 0.7);
    } else if intent.pace > 0.0 && !(stays && blocked.rests && intent.is_last) {
        let is_wedged = ((blocked.opposes || blocked.rests) && mind.stalled > FACED && once_in(3.0))
            || (blocked.stops && mind.stalled > WEDGED && once_in(8.0));
        if is_wedged && blocked.rests {
            // Those who stand may be a long row, so it goes along them, more often to its left.
            back_off(mind, 2.0 + 10.0 * draw(1) * draw(1), if draw(3) < 0.75 { 4.0 } else { -4.0 });
        } else if is_narrow
            && !blocked.stops
            && person.velocity.squared() < STOPPED * STOPPED
            && mind.stalled > SNAGGED
            && once_in(1.0)
        {
            back_off(mind, 0.8 + draw(1), draw(3) - 0.5);
        } else if is_wedged {
            back_off(mind, 1.0 + 1.5 * draw(1), 6.0 * draw(3) - 3.0);
        }
    }
    // A route can lead through a gap that only seemed wide enough from afar.
    mind.has_route &= mind.stalled < 2.0 || draw(2) * 3.0 > seconds;
    if mind.giving_way > 0.0 {
        let wish = (intent.wish.across() * mind.veer - intent.wish).unit();
        *intent = Intent { wish, pace: mind.pace, distance: 1.0, is_last: false, tolerance: 1.0 };
    }
    false
}

fn back_off(mind: &mut Mind, seconds: f32, veer: f32) {
    (mind.giving_way, mind.veer, mind.stalled, mind.gain) = (seconds, veer, 0.0, 0.0);
}
