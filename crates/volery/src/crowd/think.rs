//! A walker makes up its mind: it looks round, asks its route the way, and chooses a heading and a speed.

use fearless_simd::{Simd, dispatch};

use super::Clock;
use super::errand::Guide;
use super::family::Family;
use super::kind::{Destination, Kind};

use super::look::Lookout;
use super::patience::{self, Moment};
use super::person::{Errand, NONE, Person};
use super::roster::Roster;
use crate::floor::route::Atlas;
use crate::floor::wall::Wall;
use crate::lanes::{Dice, InstructionSet, Word};
use crate::models::threat::Notes;
use crate::models::view::ARM;
use crate::models::walker::{Intent, Stance, WALL_SIGHT, Weighing};

/// All that walkers read during a step.
#[derive(Clone, Copy)]
pub(crate) struct Scenery<'a> {
    pub roster: &'a Roster,
    pub kinds: &'a [Kind],
    pub atlas: &'a Atlas,
    pub families: &'a [Family],
    pub lines: &'a [Wall],
    pub clock: Clock,
}

/// A thread's working memory for thinking.
#[derive(Default)]
pub(crate) struct Thinker {
    pub lookout: Lookout,
    notes: Notes,
}

impl Thinker {
    /// Sets the turn and the speed of the walker stored `at` a place, and returns what it weighed, if it
    /// walks.
    #[inline(always)]
    pub fn think<S: Simd>(
        &mut self,
        simd: S,
        scenery: &Scenery,
        (at, me): (usize, &mut Person),
    ) -> Option<Weighing> {
        let Scenery { roster, atlas, clock, .. } = scenery;
        let kind = &scenery.kinds[usize::from(me.mind.group)];
        // Each walker keeps to its own moments. That spreads the work, and two who meet do not mirror each other.
        let interval = kind.rule.interval;
        me.body.wait = (interval - (clock.step as u32).wrapping_add(me.id) % interval) as f32;
        me.body.is_near = f32::from(u8::from(me.velocity.is_some() || (me.mind.has_arrived && !kind.stays)));
        if me.is_resting() {
            return None;
        }
        let seconds = interval as f32 * clock.dt;

        let lookout = &mut self.lookout;
        let felt = me.radius() + ARM + atlas.floor.extremes.radius;
        let sight = kind.rule.view.range(me.mind.range).max(felt).max(WALL_SIGHT);
        lookout.find_walls(&atlas.floor, me.position, sight);
        lookout.find_company(simd, (roster, &atlas.floor), (at, me, kind.rule.view));

        if me.mind.family != NONE && me.mind.errand != Errand::Mother {
            Family::overlook_young(me, &mut lookout.company, roster);
        }
        let mut intent = scenery.intent(kind, me, &lookout.walls);
        let dice = Dice::new(clock.seed, clock.step, Word(me.id));

        if patience::reconsider(
            me,
            &mut intent,
            Moment { scenery, lookout, seconds, dice, stays: kind.stays },
        ) {
            (me.body.size, me.body.turn, me.body.speed) = (-me.radius(), 0.0, 0.0);
            return None;
        }
        let stance = Stance { position: me.position, facing: me.facing(), radius: me.radius() };
        self.notes.take(simd, &kind.rule, (&stance, &intent), &lookout.company);
        let weighing = kind.rule.weigh(simd, (&stance, &intent), (&self.notes, &lookout.walls), dice);
        (me.body.turn, me.body.speed) = (weighing.turn, weighing.speed);
        me.mind.range = kind.rule.view.next_range(me.mind.range, lookout.company.len);
        let reach = 1.01 * atlas.floor.extremes.speed * seconds + 0.01;
        me.body.is_near =
            f32::from(u8::from(scenery.slack(kind, me, &lookout.walls).min(sight - me.radius()) < reach));
        Some(weighing)
    }
}

/// Lets the walker stored `at` a place think, outside a step.
pub(crate) fn think_once(
    thinker: &mut Thinker,
    set: InstructionSet,
    scenery: &Scenery,
    (at, me): (usize, &mut Person),
) -> Option<Weighing> {
    dispatch!(set.0, simd => thinker.think(simd, scenery, (at, me)))
}

impl Scenery<'_> {
    /// A distance that a walker must go at least, before it can touch one of `walls` or reach a target or a gauge.
    #[inline(always)]
    fn slack(&self, kind: &Kind, me: &Person, walls: &[Wall]) -> f32 {
        let (floor, spot) = (&self.atlas.floor, me.position);
        let mut slack = Guide { kind, atlas: self.atlas }.slack(&me.mind, spot);
        for wall in walls {
            slack = slack.min(wall.away(spot).length() - wall.radius - me.radius());
        }
        for line in self.lines {
            slack = slack.min(if floor.wraps() { 0.0 } else { line.away(spot).length() });
        }
        if me.mind.has_arrived { 0.0 } else { slack - 4.0 * crate::floor::wall::rounding(spot) }
    }

    /// Where a walker wants to go, and how fast, if nobody were in the way.
    #[inline]
    pub fn intent(&self, kind: &Kind, me: &mut Person, walls: &[Wall]) -> Intent {
        let guide = Guide { kind, atlas: self.atlas };
        let family = (me.mind.family != NONE).then(|| &self.families[me.mind.family as usize]);
        let mut intent = match (guide.toward(&me.mind, me.mind.leg), family, kind.destination) {
            (Some(toward), ..) => guide.lead(me, toward, walls),
            (_, Some(family), _) if me.mind.errand == Errand::Mother => return family.lead(guide, me, walls),
            (.., Destination::Direction(wish)) => {
                Intent { wish, pace: me.mind.pace, distance: f32::MAX, is_last: false, tolerance: 1.0 }
            }
            _ => Intent { wish: me.facing(), pace: 0.0, distance: 0.0, is_last: true, tolerance: 1.0 },
        };
        intent.pace *= family.map_or(1.0, Family::haste);
        if intent.is_last {
            intent.pace =
                intent.pace.min(approach_speed(kind, me, &intent, kind.rule.interval as f32 * self.clock.dt));
        }
        intent
    }
}

/// The speed at which a walker can still stop on its goal if it stays, and cannot miss it if it leaves.
#[inline]
fn approach_speed(kind: &Kind, me: &Person, intent: &Intent, seconds: f32) -> f32 {
    let rest = intent.distance + me.mind.route.finish.short;
    match (kind.stays, me.mind.errand) {
        (true, Errand::Goal) if me.mind.has_arrived => {
            ((me.mind.route.finish.spot - me.position).length() - 0.1).max(0.0)
        }
        (true, _) if me.mind.has_arrived => 0.0,
        (true, _) => rest + 0.2,
        (false, Errand::Goal) if kind.goal_radius < (me.mind.pace * seconds).max(0.15) => {
            rest / (3.0 * seconds).max(0.6)
        }
        (false, _) => f32::MAX,
    }
}
