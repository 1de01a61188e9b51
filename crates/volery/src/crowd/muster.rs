//! Who is in a crowd after a change of scene: those who stay on, and those who are placed anew.

use super::adopt::{Need, destination, key};
use super::errand::Guide;
use super::kind::{Destination, Kind};
use super::person::{Errand, NONE, Person};
use super::place::{Occupancy, Site, spiral};
use super::{Clock, Crowd};
use crate::floor::Spot;
use crate::floor::route::Atlas;
use crate::lanes::{Dice, Purpose, Word};
use crate::scene::{Agents, Formation, Rows, Scene, Walker};
use crate::world::take_ids;
use crate::{Error, Result};

pub(super) struct Muster<'a> {
    scene: &'a Scene,
    kinds: &'a [Kind],
    atlas: &'a Atlas,
    clock: Clock,
    roll: Vec<(Person, Need)>,
    /// It holds so many of the roll, and is only brought up to date when somebody needs room.
    taken: Occupancy<'a>,
    recorded: usize,
}

impl<'a> Muster<'a> {
    pub fn new(scene: &'a Scene, kinds: &'a [Kind], atlas: &'a Atlas, clock: Clock) -> Self {
        Self {
            scene,
            kinds,
            atlas,
            clock,
            roll: Vec::new(),
            taken: Occupancy::new(&atlas.floor),
            recorded: 0,
        }
    }

    fn guide(&self, group: usize) -> Guide<'a> {
        Guide { kind: &self.kinds[group], atlas: self.atlas }
    }

    fn taken(&mut self) -> &Occupancy<'a> {
        for (person, _) in &self.roll[self.recorded..] {
            self.taken.insert(person.position, person.radius());
        }
        self.recorded = self.roll.len();
        &self.taken
    }

    /// Enrols those of `crowd`, which ran the scene `old`, whose groups are still there. A lower `count`
    /// drops as many of the newest. Whoever no longer fits where it stands moves to the nearest free spot.
    pub fn carry_over(&mut self, crowd: &Crowd, old: &Scene, is_fresh_atlas: bool) -> Result<()> {
        let (floor, mut displaced) = (&*self.atlas.floor, Vec::new());
        let mut people: Vec<Person> = crowd.roster.people().collect();
        people.sort_unstable_by_key(|person| (person.mind.group, person.id));
        for members in people.chunk_by(|a, b| a.mind.group == b.mind.group) {
            let Some((name, was)) = old.groups.get_index(members[0].mind.group.into()) else { continue };
            let Some((group, _, now)) =
                self.scene.groups.get_full(name).filter(|(.., now)| now.agents.is_none())
            else {
                continue;
            };
            let (Some(before), Some(after)) = (was.model.walker(), now.model.walker()) else { continue };
            let kept = members.len().saturating_sub(was.population().saturating_sub(now.population()));
            // One who is leaving needs no place in a new atlas.
            let is_kept = |person: &Person| !(is_fresh_atlas && crowd.is_leaving(&person.mind));
            for mut person in members[..kept].iter().copied().filter(is_kept) {
                if crowd.floor().anchor != floor.anchor {
                    let shift = |spot: Spot| floor.anchor.local(crowd.floor().anchor.global(spot));
                    (person.position, person.mind.goal) = (shift(person.position), shift(person.mind.goal));
                }
                let radius = person.radius();
                (person.position, person.mind.group) = (floor.wrapped(person.position), group as u16);
                person.body.is_near = 1.0;
                let need = self.update(&mut person, [before, after], is_fresh_atlas);
                let is_moved = (is_fresh_atlas || person.radius() > radius)
                    && !floor.fits(person.position, person.radius());
                if is_moved { &mut displaced } else { &mut self.roll }.push((person, need));
            }
        }
        for (mut person, need) in displaced {
            let (spot, radius, taken) = (person.position, person.radius(), self.taken());
            person.position =
                spiral(floor, spot, radius).find(|&spot| taken.has_room(spot, radius)).ok_or_else(|| {
                    Error::new(
                        "",
                        format!("that leaves no room for the walker at {}", floor.anchor.name(spot)),
                    )
                })?;
            person.velocity = Spot::default();
            self.roll.push((person, need));
        }
        Ok(())
    }

    /// Applies to a walker what has changed in its group.
    fn update(&self, person: &mut Person, [before, after]: [&Walker; 2], is_fresh_atlas: bool) -> Need {
        let guide = self.guide(person.mind.group.into());
        let [radius, pace] = guide.kind.build(self.clock.seed, person.id);
        let is_resized = (before.radius, before.radius_spread) != (after.radius, after.radius_spread);
        if is_resized {
            person.set_radius(radius);
        }
        let mut is_sent = destination(before) != destination(after);
        let own = (!is_sent && person.mind.errand == Errand::Goal).then_some(person.mind.goal);
        is_sent |= before.waypoints != after.waypoints;
        if (before.speed, before.speed_spread) != (after.speed, after.speed_spread) {
            is_sent |= (pace == 0.0) != (person.mind.pace == 0.0);
            person.mind.pace = pace;
            person.body.speed = person.body.speed.min(pace);
        }
        if is_sent {
            guide.assign(person, own, self.clock);
            return Need::Launch;
        }
        if is_fresh_atlas {
            let mind = &mut person.mind;
            mind.place = match guide.kind.destination {
                Destination::Exits(place) if mind.errand == Errand::Exit => place,
                Destination::Goal(goal, place) if mind.goal == goal => place,
                _ => NONE,
            };
            (mind.has_route, mind.route) = (false, crate::floor::route::Route::straight(mind.route.finish));
        }
        if is_fresh_atlas || is_resized { Need::Route } else { Need::Nothing }
    }

    /// Adds those that the groups have gained since the scene `old`, and returns the roll.
    pub fn complete(mut self, old: Option<&Scene>, next_id: &mut u32) -> Result<Vec<(Person, Need)>> {
        let mut counted = Vec::new();
        for (group, (name, members)) in self.scene.groups.iter().enumerate() {
            let had = old.and_then(|old| old.groups.get(name)).filter(|_| members.agents.is_none());
            let ids = take_ids(
                next_id,
                members.population().saturating_sub(had.map_or(0, crate::scene::Group::population)),
            )?;
            match &members.agents {
                Some(Agents::File(_)) => return Err(Agents::unread().under(key(self.scene, group))),
                Some(Agents::Rows(rows)) => {
                    self.enter_rows(group, ids, rows).map_err(|e| e.under(key(self.scene, group)))?;
                }
                None => counted.push((group, ids)),
            }
        }
        // The young stand by their mothers, so those come first.
        counted.sort_by_key(|&(group, _)| matches!(self.kinds[group].destination, Destination::Mothers(_)));
        for (group, ids) in counted.into_iter().filter(|(_, ids)| !ids.is_empty()) {
            self.enter_counted(group, ids).map_err(|error| error.under(key(self.scene, group)))?;
        }
        for group in (0..self.kinds.len()).filter(|&group| self.kinds[group].source.is_some()) {
            self.try_source(group).map_err(|error| error.under(key(self.scene, group)))?;
        }
        Ok(self.roll)
    }

    fn enter_rows(&mut self, group: usize, ids: std::ops::Range<u32>, rows: &Rows) -> Result<()> {
        let (guide, floor) = (self.guide(group), &*self.atlas.floor);
        for ((id, row), number) in ids.zip(rows).zip(0..) {
            let cell = |column: usize| row.get(column).copied().filter(|value| !value.is_nan());
            let spot = |x: f64, y: f64| floor.wrapped(floor.anchor.local([x, y]));
            let mut person = guide.newcomer(group, id, spot(row[0], row[1]), self.clock);
            person.set_radius(cell(4).map_or(person.radius(), |radius| radius as f32));
            person.mind.pace = cell(5).map_or(person.mind.pace, |speed| speed as f32);
            if !floor.fits(person.position, person.radius()) {
                let (radius, at) = (person.radius(), floor.anchor.name(person.position));
                let fault = if floor.fits(person.position, 0.0) {
                    format!(
                        "its centre is {:.3} m from it, but its radius is {radius}",
                        floor.clearance(person.position)
                    )
                } else {
                    "its centre is in an obstacle or off the floor".into()
                };
                return Err(Error::new(
                    format!("agents.{number}"),
                    format!("starts inside a wall at {at}: {fault}"),
                ));
            }
            guide.assign(&mut person, cell(2).zip(cell(3)).map(|(x, y)| spot(x, y)), self.clock);
            self.roll.push((person, Need::Entry(Some(number))));
        }
        Ok(())
    }

    fn enter_counted(&mut self, group: usize, ids: std::ops::Range<u32>) -> Result<()> {
        let (guide, floor, clock, count) = (self.guide(group), &*self.atlas.floor, self.clock, ids.len());
        let site = Site::new(guide.kind, floor);
        // Each mother's spot, and the one behind her.
        let mothers: Vec<[Spot; 2]> = match guide.kind.destination {
            Destination::Mothers(mothers) if guide.kind.area.is_none() => self
                .roll
                .iter()
                .filter(|(person, _)| person.mind.group == mothers)
                .map(|(mother, _)| {
                    let bearing = self.guide(mothers.into()).bearing(&mother.mind, mother.position, &[]);
                    [
                        mother.position,
                        mother.position - bearing.with_length(mother.radius() + guide.kind.largest()[0]),
                    ]
                })
                .collect(),
            _ => Vec::new(),
        };
        let is_grid =
            self.scene.groups[group].model.walker().is_some_and(|walker| walker.formation == Formation::Grid);
        let no_room = |message: String| {
            let help = if is_grid { "" } else { "try `formation = \"grid\"`, which is tighter, or " };
            Error::new("count", message)
                .with_help(format!("{help}give the group a larger `area`, or smaller bodies"))
        };
        if !site.could_hold(count, guide.kind.least_radius()) && mothers.is_empty() {
            return Err(no_room("is more than there is room for".into()));
        }
        let grid = if is_grid && mothers.is_empty() {
            site.grid(count, guide.kind.largest()[0], self.taken())
                .ok_or_else(|| no_room("is more than there is room for".into()))?
        } else {
            Vec::new()
        };
        for (nth, id) in ids.enumerate() {
            let mut person = guide.newcomer(group, id, Spot::default(), clock);
            let (radius, taken) = (person.radius(), self.taken());
            let spot = if mothers.is_empty() {
                let mut spots = site.random(Dice::new(clock.seed, 0, Word(id)), Purpose::PLACE, 100_000);
                grid.get(nth).copied().or_else(|| spots.find(|&spot| taken.has_room(spot, radius)))
            } else {
                let [mother, behind] = mothers[nth % mothers.len()];
                spiral(floor, behind, radius)
                    .find(|&spot| taken.has_room(spot, radius) && floor.is_clear(mother, spot, 0.0))
            };
            person.position = spot.ok_or_else(|| {
                no_room(format!("is too high: only {nth} of {count} new walkers found room"))
            })?;
            guide.assign(&mut person, None, clock);
            if let Some(&[mother, _]) = mothers.get(nth % mothers.len().max(1)) {
                person.mind.goal = mother;
            }
            self.roll.push((person, Need::Entry(None)));
        }
        Ok(())
    }

    /// Checks that a walker fits in a source's area, and has a way from there.
    fn try_source(&self, group: usize) -> Result<()> {
        let (guide, floor) = (self.guide(group), &*self.atlas.floor);
        let mut person = guide.newcomer(group, 0, Spot::default(), self.clock);
        [person.body.size, person.mind.pace] = guide.kind.largest();
        let site = Site::new(guide.kind, floor);
        let mut spots = site.random(Dice::new(self.clock.seed, 0, Word(0)), Purpose::PLACE, 100_000);
        person.position = (spots.find(|&spot| floor.fits(spot, person.radius())))
            .ok_or_else(|| Error::new("area", "has no spot on the floor where a walker fits"))?;
        guide.assign(&mut person, None, self.clock);
        guide.launch(&mut person, true).map(drop)
    }
}
