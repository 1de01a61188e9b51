//! Walkers who come in: how they are set on their way, and those who join during a run.

use super::errand::{Guide, Milestone};
use super::kind::Destination;
use super::person::{Body, Errand, Mind, NONE, Person};
use super::place::{GAPS, Occupancy, Site, spiral};
use super::{Clock, Crowd};
use crate::floor::Spot;
use crate::floor::route::Route;
use crate::lanes::{Dice, InstructionSet, Purpose, Word};
use crate::space::Bounds;
use crate::space::grid::Bookmarks;
use crate::{Error, Result};

impl Guide<'_> {
    /// A walker of the group, at rest at a spot, with no errand yet.
    pub(super) fn newcomer(self, group: usize, id: u32, position: Spot, clock: Clock) -> Person {
        let [radius, pace] = self.kind.build(clock.seed, id);
        let facing = Dice::<f32>::new(clock.seed, 0, Word(id)).direction(Purpose::SET_OFF).0;
        let mind = Mind { group: group as u16, pace, place: NONE, family: NONE, ..Mind::default() };
        Person {
            id,
            position,
            velocity: Spot::default(),
            body: Body { facing, size: radius, ..Body::default() },
            mind,
        }
    }

    /// Gives a walker its `own` goal, or else its group's destination. It has no route yet.
    pub(super) fn assign(self, person: &mut Person, own: Option<Spot>, clock: Clock) {
        let (floor, mind) = (&*self.atlas.floor, &mut person.mind);
        let somewhere = || {
            let (site, dice) =
                (Site::new(self.kind, floor), Dice::new(clock.seed, clock.step, Word(person.id)));
            let goal = site
                .random(dice, Purpose::GOAL, 10_000)
                .find(|&spot| floor.fits(spot, 1.2 * person.body.size.abs()));
            goal.unwrap_or(person.position)
        };
        let was_young = mind.errand == Errand::Mother;
        (mind.errand, mind.goal, mind.place) = match (own, self.kind.destination) {
            (Some(goal), _) => (Errand::Goal, goal, NONE),
            (_, Destination::Goal(goal, place)) => (Errand::Goal, goal, place),
            (_, Destination::Offset(offset)) => (Errand::Goal, floor.wrapped(person.position + offset), NONE),
            (_, Destination::Anywhere) => (Errand::Goal, somewhere(), NONE),
            (_, Destination::Exits(place)) => (Errand::Exit, mind.goal, place),
            (_, Destination::Direction(_)) => (Errand::Direction, mind.goal, NONE),
            (_, Destination::Mothers(_)) => (Errand::Mother, person.position, NONE),
        };
        if was_young || mind.errand == Errand::Mother {
            mind.family = NONE;
        }
        (mind.has_arrived, mind.leg, mind.start) = (false, 0, clock.time as f32);
        (mind.stalled, mind.giving_way, mind.free_time, mind.has_route) = (0.0, 0.0, 0.0, false);
        mind.route = Route::default();
        // Under a micrometre a second it stands, for the time of its walk might not fit an `f32`.
        mind.pace = if mind.pace < 1e-6 { 0.0 } else { mind.pace };
        let size = person.body.size.abs() * if mind.pace == 0.0 { -1.0 } else { 1.0 };
        person.body = Body { size, wait: 0.0, is_near: 1.0, ..person.body };
    }

    /// Finds the route of a walker that has just been assigned, and turns one that `is_new` to face it.
    /// Returns whether it is there already.
    pub(super) fn launch(self, person: &mut Person, is_new: bool) -> Result<bool> {
        if person.mind.pace > 0.0 {
            person.mind.free_time = self.set_out(person)? / person.mind.pace;
        }
        let bearing = self.bearing(&person.mind, person.position, &[]);
        if is_new && bearing.is_some() {
            person.body.facing = bearing.unit().0;
        }
        Ok(person.mind.pace > 0.0 && self.reach(&mut person.mind, person.position) == Some(Milestone::End))
    }
}

impl Crowd {
    /// Whether a body fits at a spot, with a gap to the walkers.
    fn has_room(&self, spot: Spot, radius: f32, gap: f32) -> bool {
        let (floor, mut is_free) = (self.floor(), true);
        let reach = radius + floor.extremes.radius + gap;
        for spot in floor.copies().map(|shift| spot + shift) {
            let region = Bounds::point([spot[0], spot[1], 0.0]).grown(reach, 0.0);
            self.roster.grid.strips_across(&region, [0.0; 3], &mut Bookmarks::default(), |strip, _| {
                let xs = &self.roster.grid.agents.position[0][strip.agents()];
                let [first, beyond] = [region.low[0], region.high[0]]
                    .map(|x| strip.start as usize + xs.partition_point(|&other| other < x));
                let radii = &self.roster.sizes;
                is_free &= (first..beyond)
                    .all(|at| (self.roster.position(at) - spot).length() >= radius + radii[at].abs() + gap);
            });
        }
        is_free && floor.fits(spot, radius)
    }

    /// Adds a walker to a group at the free spot nearest to `near`.
    pub fn add_near(
        &mut self,
        (group, id): (usize, u32),
        near: Spot,
        goal: Option<Spot>,
        clock: Clock,
        set: InstructionSet,
    ) -> Result<()> {
        let guide = Guide { kind: &self.kinds[group], atlas: &self.atlas };
        let mut person = guide.newcomer(group, id, near, clock);
        let radius = person.radius();
        person.position = (spiral(self.floor(), near, radius)
            .find(|&spot| self.has_room(spot, radius, GAPS[0])))
        .ok_or_else(|| Error::new("", format!("there is no room near {}", self.floor().anchor.name(near))))?;
        guide.assign(&mut person, goal, clock);
        let is_there =
            guide.launch(&mut person, true).map_err(|error| Error { key: String::new(), ..error })?;
        if person.mind.errand == Errand::Mother {
            let mut people: Vec<Person> = self.roster.people().chain([person]).collect();
            super::family::adopt_orphans(&mut people, &self.kinds, &mut self.families)
                .map_err(|(_, error)| error)?;

            self.enrol(&people, false, clock.time, set);
        } else {
            if is_there {
                self.ledger.arrive(person.id, &person.mind, clock.time);
            }
            self.enrol(&[person], true, clock.time, set);
        }
        Ok(())
    }

    /// Lets in those who are due from the sources and find room, at `clock`, with ids from `next_id` on.
    pub fn let_in(&mut self, next_id: &mut u32, clock: Clock, set: InstructionSet) {
        if self.kinds.iter().all(|kind| kind.overdue(clock.time) == 0) {
            return;
        }
        let (atlas, mut people) = (self.atlas.clone(), Vec::new());
        let mut taken = Occupancy::new(&atlas.floor);
        for group in 0..self.kinds.len() {
            let (guide, before) = (Guide { kind: &self.kinds[group], atlas: &atlas }, people.len());
            let site = Site::new(guide.kind, &atlas.floor);
            let room =
                (crate::scene::MAX_AGENTS as usize).saturating_sub(self.roster.len() + people.len()) as u32;
            for id in (*next_id..u32::MAX).take(guide.kind.overdue(clock.time).min(room) as usize) {
                let mut person = guide.newcomer(group, id, Spot::default(), clock);
                let radius = person.radius();
                let mut spots = site.random(Dice::new(clock.seed, clock.step, Word(id)), Purpose::PLACE, 32);
                let Some(spot) =
                    spots.find(|&spot| taken.has_room(spot, radius) && self.has_room(spot, radius, GAPS[1]))
                else {
                    break;
                };
                person.position = spot;
                guide.assign(&mut person, None, clock);
                // The scene was tried from one spot of the area. Any other with no way out counts as taken.
                let Ok(is_there) = guide.launch(&mut person, true) else { break };
                taken.insert(spot, radius);
                if is_there {
                    self.ledger.arrive(person.id, &person.mind, clock.time);
                }
                people.push(person);
            }
            let count = (people.len() - before) as u32;
            self.kinds[group].let_in += count;
            *next_id += count;
        }
        if !people.is_empty() {
            self.enrol(&people, true, clock.time, set);
        }
    }
}
