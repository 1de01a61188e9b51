//! Bringing a crowd into line with a scene, at the start and after an edit alike.

use std::collections::HashMap;
use std::sync::Arc;

use super::errand::Guide;
use super::kind::Kind;
use super::ledger::Ledger;
use super::muster::Muster;
use super::person::{Errand, NONE, Person};
use super::roster::{Roster, Spare};
use super::{Clock, Crowd, family};
use crate::floor::region::Region;
use crate::floor::route::Atlas;
use crate::floor::target::Target;
use crate::floor::wall::Wall;
use crate::floor::{Anchor, Extremes, Floor, Spot};
use crate::lanes::{InstructionSet, Vector};
use crate::models::view::ARM;
use crate::models::walker::WALL_SIGHT;
use crate::parallel::try_each;
use crate::scene::{Agents, Group, Scene, Walker};
use crate::space::grid::Spacing;
use crate::{Error, Result};

/// A goal that this many share is worth a search of the whole floor, once.
const SHARED: usize = 16;

/// The reach, in metres, whose strips make looking ahead and finding contacts cheapest together.
const STRIP_REACH: f32 = 1.8;

/// What a walker still needs before it can take part.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    Nothing,
    /// Its floor has changed.
    Route,
    /// Its errand has.
    Launch,
    /// It is new, from this row of its group's table, if it has one.
    Entry(Option<u32>),
    /// It is new or has a new errand, and was found to be there already.
    Arrival,
}

/// The crowd that a scene replaces, with its own scene.
pub(crate) type Before<'a> = Option<(&'a Crowd, &'a Scene)>;

fn walker(group: &Group) -> &Walker {
    group.model.walker().expect("a crowd's groups are all walkers")
}

impl Crowd {
    /// The crowd of a valid `scene`, with those of the one `before` who stay. New ids come from `next_id` on.
    pub fn new(
        scene: &Scene,
        anchor: Anchor,
        before: Before,
        next_id: &mut u32,
        (clock, set): (Clock, InstructionSet),
    ) -> Result<Self> {
        let (mut kinds, places) = kinds(scene, anchor)?;
        for (name, kind) in scene.groups.keys().zip(&mut kinds) {
            if let Some((crowd, old)) =
                before.and_then(|(crowd, old)| Some((crowd, old.groups.get_index_of(name)?)))
            {
                kind.carry_on(&crowd.kinds[old], clock.time);
            }
        }
        let asked = before.map(|(crowd, _)| crowd.floor().extremes).unwrap_or_default();
        let extremes = extremes(scene, &kinds, [asked.radius, asked.speed]);
        let is_same_ground = |&(crowd, old): &(&Self, &Scene)| {
            (old.world == scene.world && old.obstacles == scene.obstacles)
                && (crowd.floor().anchor, crowd.floor().extremes) == (anchor, extremes)
        };
        let floor = match before.filter(is_same_ground) {
            Some((crowd, _)) => crowd.atlas.floor.clone(),
            None => Arc::new(Floor::new(scene, anchor, extremes)?),
        };
        let kept_atlas = before
            .filter(is_same_ground)
            .filter(|(_, old)| has_same_places(old, scene))
            .map(|(crowd, _)| crowd.atlas.clone());
        let is_fresh = kept_atlas.is_none();
        let mut atlas = kept_atlas.unwrap_or_else(|| Arc::new(Atlas::new(floor, places)));

        let mut muster = Muster::new(scene, &kinds, &atlas, clock);
        if let Some((crowd, old)) = before {
            muster.carry_over(crowd, old, is_fresh)?;
        }
        let mut families = before.map(|(crowd, _)| crowd.families.clone()).unwrap_or_default();
        let mut roll = muster.complete(before.map(|(_, old)| old), next_id)?;
        if let Some(mut places) = is_fresh.then(|| atlas.places.clone()) {
            share_goals(&mut roll, &kinds, &mut places);
            atlas = Arc::new(Atlas::new(atlas.floor.clone(), places));
        }
        try_each(&mut roll, &|(person, need)| {
            let guide = Guide { kind: &kinds[usize::from(person.mind.group)], atlas: &atlas };
            ready(guide, person, need).map_err(|error| blame(scene, person, *need, error))
        })?;

        let mut ledger = before.map(|(crowd, _)| crowd.ledger.clone()).unwrap_or_default();

        // A line that is still there keeps its count.
        let counted = |ends| {
            ledger.crossings.get(before?.1.measure.lines.values().position(|old| old == ends)?).copied()
        };
        ledger.crossings =
            scene.measure.lines.values().map(|ends| counted(ends).unwrap_or_default()).collect();
        for (person, _) in roll.iter().filter(|(_, need)| *need == Need::Arrival) {
            ledger.arrive(person.id, &person.mind, clock.time);
        }
        let mut people: Vec<Person> = roll.into_iter().map(|(person, _)| person).collect();
        family::adopt_orphans(&mut people, &kinds, &mut families)
            .map_err(|(group, error)| error.under(key(scene, group)))?;

        let mut crowd = Self { families, ..Self::empty(scene, kinds, atlas, ledger)? };
        crowd.enrol(&people, false, clock.time, set);
        Ok(crowd)
    }

    /// A crowd with no walkers yet.
    pub(super) fn empty(scene: &Scene, kinds: Vec<Kind>, atlas: Arc<Atlas>, ledger: Ledger) -> Result<Self> {
        let Floor { anchor, extremes, arena, .. } = *atlas.floor;
        let (lines, areas) = gauges(scene, anchor)?;
        Ok(Self {
            roster: Roster::new(Spacing::new(STRIP_REACH.max(2.0 * extremes.radius), &arena)),
            spare: Spare::default(),
            kinds,
            atlas,
            families: Vec::new(),
            lines,
            areas,
            ledger,
            gone: Vec::new(),
            driven: Vec::new(),
        })
    }

    /// Gives the walker stored `at` a place a goal of its own.
    pub fn send(&mut self, at: usize, goal: Spot, clock: Clock) -> Result<()> {
        let mut person = self.roster.person(at);
        let guide = Guide { kind: &self.kinds[usize::from(person.mind.group)], atlas: &self.atlas };
        if person.mind.has_arrived && !guide.kind.stays {
            return Ok(());
        }
        guide.assign(&mut person, Some(goal), clock);
        person.mind.leg = guide.kind.waypoints.len() as u16;
        if guide.launch(&mut person, false)? {
            self.ledger.arrive(person.id, &person.mind, clock.time);
        }
        self.roster.update(at, &person);
        Ok(())
    }
}

/// A scene's groups, and the places that the walkers of each share.
pub(super) fn kinds(scene: &Scene, anchor: Anchor) -> Result<(Vec<Kind>, Vec<Vec<Target>>)> {
    let mut places = Vec::new();
    let kind = |(name, group)| {
        Kind::new(walker(group), scene, anchor, &mut places).map_err(|e| e.under(format!("groups.{name}")))
    };
    Ok((scene.groups.iter().map(kind).collect::<Result<_>>()?, places))
}

/// A scene's measuring lines and areas.
fn gauges(scene: &Scene, anchor: Anchor) -> Result<(Vec<Wall>, Arc<[Region]>)> {
    let lines =
        scene.measure.lines.values().map(|ends| Wall::side(anchor.local(ends[0]), anchor.local(ends[1])));
    let area = |(name, area)| {
        Region::new(area, anchor).map_err(|error| error.under(format!("measure.areas.{name}")))
    };
    Ok((lines.collect(), scene.measure.areas.iter().map(area).collect::<Result<_>>()?))
}

pub(super) fn key(scene: &Scene, group: usize) -> String {
    format!("groups.{}", scene.groups.get_index(group).map_or("", |(name, _)| name))
}

/// Puts an error about a walker under its row, or else its group.
fn blame(scene: &Scene, person: &Person, need: Need, error: Error) -> Error {
    let error = match need {
        Need::Entry(Some(row)) if error.key.is_empty() => error.under(format!("agents.{row}")),
        _ => error,
    };
    error.under(key(scene, person.mind.group.into()))
}

fn ready(guide: Guide, person: &mut Person, need: &mut Need) -> Result<()> {
    if *need == Need::Route && !person.is_resting() && !person.mind.has_arrived {
        guide.set_out(person)?;
    } else if matches!(need, Need::Launch | Need::Entry(_)) && guide.launch(person, *need != Need::Launch)? {
        *need = Need::Arrival;
    }
    Ok(())
}

/// The most that the walkers of a scene ask of its floor, given the largest radius and speed before.
pub(super) fn extremes(scene: &Scene, kinds: &[Kind], [mut radius, mut speed]: [f32; 2]) -> Extremes {
    let mut sight = WALL_SIGHT;
    for (group, kind) in scene.groups.values().zip(kinds) {
        let [largest, fastest] = kind.largest();
        (radius, speed, sight) = (radius.max(largest), speed.max(fastest), sight.max(kind.rule.view.sight));
        if let Some(Agents::Rows(rows)) = &group.agents {
            let column = |column: usize| {
                rows.iter().filter_map(|row| row.get(column)).fold(0.0, |most, &x| x.max(most)) as f32
            };
            (radius, speed) = (radius.max(column(4)), speed.max(column(5)));
        }
    }
    Extremes { radius, speed, stride: speed * scene.dt as f32, sight: sight.max(2.0 * radius + ARM) }
}

/// The keys that say where a group goes.
pub(super) fn destination(walker: &Walker) -> impl PartialEq {
    (walker.goal, walker.goal_offset, &walker.exits, walker.direction, &walker.mothers)
}

/// Whether the atlas of one scene serves another on the same floor.
fn has_same_places(old: &Scene, new: &Scene) -> bool {
    old.groups.keys().eq(new.groups.keys())
        && old.groups.values().zip(new.groups.values()).all(|(old, new)| {
            let places =
                |walker| (destination(walker), &walker.waypoints, walker.waypoint_radius, walker.goal_radius);
            places(walker(old)) == places(walker(new))
        })
}

/// Makes places of the goals of their own that many walkers have alike, as in a table.
fn share_goals(roll: &mut [(Person, Need)], kinds: &[Kind], places: &mut Vec<Vec<Target>>) {
    let key = |person: &Person| {
        let radius = kinds[usize::from(person.mind.group)].goal_radius;
        let [x, y] = person.mind.goal.0;
        (person.mind.errand == Errand::Goal && person.mind.place == NONE)
            .then_some([x, y, radius].map(f32::to_bits))
    };
    let mut goals: Vec<[u32; 3]> = roll.iter().filter_map(|(person, _)| key(person)).collect();
    goals.sort_unstable();
    let mut shared = HashMap::new();
    for same in goals.chunk_by(|a, b| a == b).filter(|same| same.len() >= SHARED).take(1000) {
        let [x, y, radius] = same[0].map(f32::from_bits);
        shared.insert(same[0], places.len() as u32);
        places.push(vec![Target::Disc { center: Vector([x, y]), radius }]);
    }
    for (person, _) in roll {
        person.mind.place =
            key(person).and_then(|key| shared.get(&key).copied()).unwrap_or(person.mind.place);
    }
}
