//! A walker makes up its mind: it looks round, asks its route the way, and chooses a heading and a speed.

use fearless_simd::{Simd, dispatch};

use super::Clock;
use super::errand::Guide;
use super::family::Family;
use super::kind::{Destination, Kind};
use super::look::Lookout;
use super::patience;
use super::person::{Body, Errand, NONE, Person};
use crate::floor::route::Atlas;
use crate::floor::wall::Wall;
use crate::lanes::{Dice, InstructionSet, Word};
use crate::models::walker::{Intent, Weighing, Workings};
use crate::space::grid::Grid;

/// All that walkers read during a step.
#[derive(Clone, Copy)]
pub(crate) struct Scenery<'a> {
    pub grid: &'a Grid,
    pub bodies: Body<&'a [f32]>,
    pub kinds: &'a [Kind],
    pub atlas: &'a Atlas,
    pub families: &'a [Family],
    pub clock: Clock,
}

/// A thread's working memory for thinking.
#[derive(Default)]
pub(crate) struct Thinker {
    pub lookout: Lookout,
    workings: Workings,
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
        let Scenery { grid, bodies, atlas, clock, .. } = scenery;
        let kind = &scenery.kinds[usize::from(me.mind.group)];
        // Each walker keeps to its own moments, so that the work is spread over the steps.
        let interval = kind.rule.interval;
        me.mind.wait = interval - ((clock.step as u32).wrapping_add(me.id) % u32::from(interval)) as u16;
        if me.is_resting() {
            return None;
        }
        let lookout = &mut self.lookout;
        lookout.find_walls(&atlas.floor, me.position);
        lookout.find_company(simd, (grid, bodies, &atlas.floor), (at, me, &kind.rule));

        let mut intent = scenery.intent(kind, me, &lookout.walls);
        let dice = Dice::new(clock.seed, clock.step, Word(me.id));
        let moment = (f32::from(interval) * clock.dt, dice);
        if patience::reconsider(me, &mut intent, &lookout.company, moment, kind.stays) {
            (me.body.resting, me.body.turn, me.body.speed) = (1.0, 0.0, 0.0);
            return None;
        }
        let weighing =
            kind.rule.weigh(simd, (me, intent, dice), (&lookout.company, &lookout.walls), &mut self.workings);
        (me.body.turn, me.body.speed) = (weighing.turn, weighing.speed);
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
    /// Where a walker wants to go, and how fast, if nobody were in the way.
    #[inline]
    pub fn intent(&self, kind: &Kind, me: &mut Person, walls: &[Wall]) -> Intent {
        let guide = Guide { kind, atlas: self.atlas };
        let family = (me.mind.family != NONE).then(|| &self.families[me.mind.family as usize]);
        let mut intent = match (guide.toward(&me.mind, me.mind.leg), family, kind.destination) {
            (Some(toward), ..) => guide.lead(me, toward, walls),
            (_, Some(family), _) if me.mind.errand == Errand::Mother => return family.lead(guide, me, walls),
            (.., Destination::Direction(wish)) => {
                Intent { wish, pace: me.mind.pace, distance: f32::MAX, is_last: false }
            }
            _ => Intent { wish: me.facing(), pace: 0.0, distance: 0.0, is_last: true },
        };
        intent.pace *= family.map_or(1.0, Family::haste);
        if intent.is_last {
            intent.pace = intent.pace.min(approach_speed(kind, me, &intent));
        }
        intent
    }
}

/// The speed at which a walker can still stop on its goal if it stays, and cannot miss it if it leaves.
#[inline]
fn approach_speed(kind: &Kind, me: &Person, intent: &Intent) -> f32 {
    let rest = intent.distance + me.mind.route.finish.short;
    match (kind.stays, me.mind.errand) {
        (true, Errand::Goal) if me.mind.has_arrived => {
            ((me.mind.route.finish.spot - me.position).length() - 0.1).max(0.0)
        }
        (true, _) if me.mind.has_arrived => 0.0,
        (true, _) => rest + 0.2,
        (false, Errand::Goal) => 2.0 * intent.distance + 8.0 * kind.goal_radius * me.mind.pace,
        (false, _) => f32::MAX,
    }
}
