//! Finding room for new walkers, at the start and during a run.

use std::collections::HashMap;

use super::errand::Guide;
use super::kind::{Destination, Kind};
use super::person::{Body, Errand, Mind, NONE, Person};
use super::{Clock, Crowd};
use crate::floor::region::Region;
use crate::floor::{Floor, Spot};
use crate::lanes::{Dice, InstructionSet, Purpose, Vector, Word};
use crate::space::Bounds;
use crate::space::grid::Bookmarks;
use crate::{Error, Result};

/// The gap that a new walker leaves to others at the start, and when they are already moving.
const GAPS: [f32; 2] = [0.002, 0.1];

/// Bodies that have been placed, to be found by where they are.
pub(super) struct Occupancy<'a> {
    floor: &'a Floor,
    /// The latest body in each cell, and for each body the one before it there.
    cells: HashMap<[i64; 2], u32>,
    bodies: Vec<(Spot, f32, u32)>,
}

impl<'a> Occupancy<'a> {
    pub fn new(floor: &'a Floor) -> Self {
        Self { floor, cells: HashMap::new(), bodies: Vec::new() }
    }

    /// A body in one cell can only meet those in the cells within half a cell of it.
    fn cell(&self, spot: Spot, offset: f32) -> [i64; 2] {
        spot.0.map(|x| (x / (4.0 * self.floor.extremes.radius + 4.0 * GAPS[0]) + offset).floor() as i64)
    }

    pub fn insert(&mut self, spot: Spot, radius: f32) {
        let before = self.cells.insert(self.cell(spot, 0.0), self.bodies.len() as u32);
        self.bodies.push((spot, radius, before.unwrap_or(NONE)));
    }

    /// Whether a body fits on the floor here, clear of the others.
    pub fn has_room(&self, spot: Spot, radius: f32) -> bool {
        let is_free = |spot: Spot| {
            let [x, y] = self.cell(spot, -0.5);
            [[0, 0], [1, 0], [0, 1], [1, 1]].into_iter().all(|[right, up]| {
                let latest = self.cells.get(&[x.saturating_add(right), y.saturating_add(up)]);
                let bodies = std::iter::successors(latest.map(|&at| &self.bodies[at as usize]), |body| {
                    self.bodies.get(body.2 as usize)
                });
                bodies.into_iter().all(|&(other, size, _)| (other - spot).length() >= radius + size + GAPS[0])
            })
        };
        self.floor.copies().all(|shift| is_free(spot + shift)) && self.floor.fits(spot, radius)
    }
}

/// Where a group's walkers are placed.
pub(super) struct Site<'a> {
    floor: &'a Floor,
    area: Option<&'a Region>,
    bounds: [Spot; 2],
}

impl<'a> Site<'a> {
    pub fn new(kind: &'a Kind, floor: &'a Floor) -> Self {
        let area = kind.area.as_deref();
        Self { floor, area, bounds: area.or(floor.plan.as_ref()).map_or(floor.frame, |region| region.bounds) }
    }

    /// The point at these shares of the site's box, if that is in its area.
    fn spot(&self, shares: [f32; 2]) -> Option<Spot> {
        let [low, high] = self.bounds;
        let spot = Vector([0, 1].map(|axis| low[axis] + (high[axis] - low[axis]) * shares[axis]));
        self.area.is_none_or(|area| area.contains(spot)).then(|| self.floor.wrapped(spot))
    }

    /// False if so many bodies of at least `radius` certainly do not fit, however they stand.
    pub fn could_hold(&self, count: usize, radius: f32) -> bool {
        let size = self.bounds[1] - self.bounds[0];
        count as f32 * std::f32::consts::PI * radius * radius
            <= (size[0] + 2.0 * radius) * (size[1] + 2.0 * radius)
    }

    /// Uniformly random points, from so many tries.
    pub fn random(&self, dice: Dice<f32>, purpose: Purpose, tries: u32) -> impl Iterator<Item = Spot> {
        (0..tries).filter_map(move |nth| self.spot([0, 1].map(|axis| dice.uniform(purpose, 2 * nth + axis))))
    }

    /// The points of the widest grid that has room for `count` bodies of at most `radius`.
    pub fn grid(&self, count: usize, radius: f32, taken: &Occupancy) -> Option<Vec<Spot>> {
        let size = self.bounds[1] - self.bounds[0];
        let least = 2.0 * radius + GAPS[0];
        let mut spacing = (size[0] * size[1] / count as f32).sqrt().max(least);
        loop {
            // The small term lets an area of whole rows count as that.
            let mut lines = size.0.map(|length| ((length / spacing + 1e-3) as usize).max(1));
            let axis = usize::from(lines[0] > lines[1]);
            lines[1 - axis] = lines[1 - axis].min(count.saturating_mul(64));
            let share = |line: usize, axis: usize| (line as f32 + 0.5) / lines[axis] as f32;
            let spots = (0..lines[0] * lines[1])
                .filter_map(|at| self.spot([share(at / lines[1], 0), share(at % lines[1], 1)]));
            let spots: Vec<Spot> = spots.filter(|&spot| taken.has_room(spot, radius)).collect();
            if spots.len() >= count {
                return Some((0..count).map(|nth| spots[nth * spots.len() / count]).collect());
            }
            if spacing <= least || lines[0] * lines[1] > (1000 * count).max(1 << 20) {
                return None;
            }
            let shortfall = (spots.len() as f32 / count as f32).sqrt().clamp(0.5, 0.99);
            spacing = (spacing * shortfall).max(least);
        }
    }
}

/// Points ever farther from `center`, which is the first.
pub(super) fn spiral(floor: &Floor, center: Spot, radius: f32) -> impl Iterator<Item = Spot> {
    (0..200_000_u32).map(move |nth| {
        // The golden angle spreads them evenly.
        let (sin, cos) = libm::sincos(f64::from(nth) * 2.399_963_229_728_653);
        floor.wrapped(center + Vector([cos as f32, sin as f32]) * (0.25 * radius * (nth as f32).sqrt()))
    })
}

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
            body: Body { facing, radius, ..Body::default() },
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
                .find(|&spot| floor.fits(spot, 1.2 * person.body.radius));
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
        (mind.has_arrived, mind.leg, mind.wait, mind.start) = (false, 0, 0, clock.time as f32);
        (mind.stalled, mind.giving_way, mind.free_time, mind.has_route) = (0.0, 0.0, 0.0, false);
        person.body.resting = f32::from(u8::from(mind.pace == 0.0));
    }

    /// Finds the route of a walker that has just been assigned, and turns one that `is_new` to face it.
    /// Returns whether it is there already.
    pub(super) fn launch(self, person: &mut Person, is_new: bool) -> Result<bool> {
        if person.mind.pace > 0.0 {
            person.mind.free_time = self.set_out(person)? / person.mind.pace;
        }
        let bearing = self.bearing(&person.mind, person.position);
        if is_new && bearing.is_some() {
            person.body.facing = bearing.unit().0;
        }
        Ok(person.mind.pace > 0.0 && self.arrives(&mut person.mind, person.position))
    }
}

impl Crowd {
    /// Whether a body fits at a spot, with a gap to the walkers.
    fn has_room(&self, spot: Spot, radius: f32, gap: f32) -> bool {
        let (floor, mut is_free) = (self.floor(), true);
        let reach = radius + floor.extremes.radius + gap;
        for spot in floor.copies().map(|shift| spot + shift) {
            let region = Bounds::point([spot[0], spot[1], 0.0]).grown(reach, 0.0);
            self.grid.strips_across(&region, [0.0; 3], &mut Bookmarks::default(), |strip, _| {
                let xs = &self.grid.agents.position[0][strip.agents()];
                let [first, beyond] = [region.low[0], region.high[0]]
                    .map(|x| strip.start as usize + xs.partition_point(|&other| other < x));
                let radii = self.bodies.slices().radius;
                is_free &=
                    (first..beyond).all(|at| (self.position(at) - spot).length() >= radius + radii[at] + gap);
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
        let radius = person.body.radius;
        person.position = (spiral(self.floor(), near, radius)
            .find(|&spot| self.has_room(spot, radius, GAPS[0])))
        .ok_or_else(|| Error::new("", format!("there is no room near {}", self.floor().anchor.name(near))))?;
        guide.assign(&mut person, goal, clock);
        let is_there =
            guide.launch(&mut person, true).map_err(|error| Error { key: String::new(), ..error })?;
        if person.mind.errand == Errand::Mother {
            let mut people: Vec<Person> = self.people().chain([person]).collect();
            super::family::adopt_orphans(&mut people, &self.kinds, &mut self.families)
                .map_err(|(_, error)| error)?;

            self.replace(&people, clock.time, set);
        } else {
            if is_there {
                self.ledger.arrive(&person.mind, clock.time);
            }
            self.add(&[person], clock.time, set);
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
            let room = (crate::scene::MAX_AGENTS as usize).saturating_sub(self.len() + people.len()) as u32;
            for id in (*next_id..u32::MAX).take(guide.kind.overdue(clock.time).min(room) as usize) {
                let mut person = guide.newcomer(group, id, Spot::default(), clock);
                let radius = person.body.radius;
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
                    self.ledger.arrive(&person.mind, clock.time);
                }
                people.push(person);
            }
            let count = (people.len() - before) as u32;
            self.kinds[group].let_in += count;
            *next_id += count;
        }
        if !people.is_empty() {
            self.add(&people, clock.time, set);
        }
    }
}
