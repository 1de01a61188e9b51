//! Where a walker is going: its waypoints, its destination, and the route there.

use super::family::Family;
use super::kind::{Destination, Kind};
use super::person::{Errand, Mind, NONE, Person};
use crate::floor::Spot;
use crate::floor::route::{Atlas, Size, Toward};
use crate::floor::target::Finish;
use crate::floor::wall::Wall;
use crate::models::walker::{Intent, WALL_SIGHT};
use crate::{Error, Result};

/// A group's walkers with the atlas that they find their way by.
#[derive(Clone, Copy)]
pub(crate) struct Guide<'a> {
    pub kind: &'a Kind,
    pub atlas: &'a Atlas,
}

/// What a walker can reach on its way.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Milestone {
    Waypoint,
    End,
}

impl Guide<'_> {
    /// Where a walker goes on one leg of its way; `None` if that has no end or it follows its mother.
    #[inline]
    pub fn toward(self, mind: &Mind, leg: u16) -> Option<Toward> {
        let waypoint = self.kind.waypoints.start + u32::from(leg);
        match mind.errand {
            Errand::Mother => None,
            _ if waypoint < self.kind.waypoints.end => Some(Toward::Place(waypoint)),
            Errand::Direction => None,
            _ if mind.place == NONE => {
                Some(Toward::Disc { center: mind.goal, radius: self.kind.goal_radius })
            }
            _ => Some(Toward::Place(mind.place)),
        }
    }

    /// The legs that a walker still has to go.
    pub fn legs(self, mind: &Mind) -> impl Iterator<Item = (u16, Toward)> {
        (mind.leg..=self.kind.waypoints.len() as u16)
            .filter_map(move |leg| Some((leg, self.toward(mind, leg)?)))
    }

    /// Gives a walker its first route, and returns the length of its whole way.
    ///
    /// # Errors
    /// If there is no way. The error's key is the group's key for what cannot be reached.
    pub fn set_out(self, person: &mut Person) -> Result<f32> {
        let (mind, radius, mut stuck) = (person.mind, person.radius(), None);
        for size in Size::for_radius(radius) {
            let (mut from, mut length, mut first) = (person.position, 0.0, None);
            stuck = self.legs(&mind).find(|&(_, toward)| {
                let Some(found) = self.atlas.find(size, from, radius, toward, |_| {}) else { return true };
                (from, length) = (found.entry, length + found.length);
                first.get_or_insert(found.route);
                false
            });
            if stuck.is_none() {
                person.mind =
                    Mind { size, has_route: first.is_some(), route: first.unwrap_or_default(), ..mind };
                return Ok(length);
            }
        }
        Err(self.no_way(person, stuck.map_or(0, |(leg, _)| leg.into())))
    }

    fn no_way(self, person: &Person, leg: usize) -> Error {
        let (floor, radius) = (&self.atlas.floor, person.radius());
        let from = format!("from {} for a walker of radius {radius}", floor.anchor.name(person.position));
        if let Some(limit) = self.atlas.exceeded_limit(Size::for_radius(radius)[1]) {
            return Error::new(
                "",
                format!("needs a route {from}, but the walls have over {limit} bends to go round"),
            )
            .with_help(
                "simplify the plan: a square corner makes two bends, and a round pillar eight or more",
            );
        }
        let (key, what) = if leg < self.kind.waypoints.len() {
            (format!("waypoints.{leg}"), "this waypoint".into())
        } else if person.mind.errand == Errand::Exit {
            ("exits".into(), "any exit".into())
        } else {
            let key = if matches!(self.kind.destination, Destination::Goal(_, place) if place == person.mind.place)
            {
                "goal"
            } else {
                ""
            };
            (key.into(), format!("the goal at {}", floor.anchor.name(person.mind.goal)))
        };
        Error::new(key, format!("there is no way to {what} {from}")).with_help(
            "its centre must get there, so look for a wall on the spot or a gap narrower than its body",
        )
    }

    /// Notes what a walker reaches by moving to `spot`.
    pub fn reach(self, mind: &mut Mind, spot: Spot) -> Option<Milestone> {
        if usize::from(mind.leg) < self.kind.waypoints.len() {
            let waypoint = &self.atlas.places[self.kind.waypoints.start as usize + usize::from(mind.leg)][0];
            return waypoint.contains(spot).then(|| {
                (mind.leg, mind.has_route) = (mind.leg + 1, false);
                Milestone::Waypoint
            });
        }
        let is_there = match mind.errand {
            Errand::Goal => (spot - mind.goal).squared() <= self.kind.goal_radius * self.kind.goal_radius,
            Errand::Exit => {
                self.atlas.places[mind.place as usize][usize::from(mind.route.finish.target)].contains(spot)
            }
            _ => false,
        };
        (is_there && mind.pace > 0.0 && !std::mem::replace(&mut mind.has_arrived, true))
            .then_some(Milestone::End)
    }

    /// A distance that a walker at `spot` must go at least, before it can reach anything.
    #[inline]
    pub fn slack(self, mind: &Mind, spot: Spot) -> f32 {
        match self.toward(mind, mind.leg) {
            None if mind.errand == Errand::Direction => f32::MAX,
            Some(Toward::Disc { center, radius }) => {
                self.atlas.floor.arena.shortest(center - spot).length() - radius
            }
            Some(Toward::Place(place)) if !self.atlas.floor.wraps() => self.atlas.places[place as usize]
                .get(usize::from(mind.route.finish.target))
                .map_or(0.0, |target| target.slack(spot)),
            _ => 0.0,
        }
    }

    /// Keeps a walker's route up to date, given the `walls` that it sees, and returns what that asks of it.
    #[inline]
    pub fn lead(self, person: &mut Person, toward: Toward, walls: &[Wall]) -> Intent {
        let (spot, radius, mind) = (person.position, person.radius(), &mut person.mind);
        let is_good = mind.has_route
            && self.atlas.follow(mind.size, &mut mind.route, spot)
            && (walls.is_empty() || !self.is_barred(mind, spot, radius, walls));
        if !is_good {
            self.reroute(mind, spot, radius, toward);
        }
        let Finish { spot: end, short, .. } = mind.route.finish;
        let corner = self.atlas.corners(mind.size, &mind.route).next();
        let way = self.way(spot, corner.map_or(end, |corner| corner.aim));
        let distance = way.length();
        Intent {
            wish: if distance > 1e-6 {
                way * (1.0 / distance)
            } else {
                crate::lanes::Vector(person.body.facing)
            },
            pace: if corner.is_some() { self.cornering(mind, spot) } else { mind.pace },
            distance: if corner.is_some() { distance } else { (distance - short).max(0.0) },
            tolerance: if corner.is_none() && mind.errand != Errand::Exit { short.max(0.01) } else { 0.5 },
            is_last: corner.is_none() && usize::from(mind.leg) == self.kind.waypoints.len(),
        }
    }

    /// The pace at which a walker at `spot` can still make the next bend of its route, which is two corners.
    fn cornering(self, mind: &Mind, spot: Spot) -> f32 {
        let corners = || self.atlas.corners(mind.size, &mind.route);
        let beyond = corners().nth(2).map_or(mind.route.finish.spot, |corner| corner.at);
        corners().take(2).map(|corner| corner.approach_speed(spot, beyond)).fold(mind.pace, f32::min)
    }

    /// The way that a walker at `spot` wants to go, at any length.
    pub fn bearing(self, mind: &Mind, spot: Spot, families: &[Family]) -> Spot {
        match (self.toward(mind, mind.leg), self.kind.destination) {
            (Some(_), _) if mind.has_route => {
                let corner = self.atlas.corners(mind.size, &mind.route).next();
                self.way(spot, corner.map_or(mind.route.finish.spot, |corner| corner.aim))
            }
            (Some(toward), _) => self.way(spot, self.atlas.beeline(spot, toward).finish.spot),
            (None, Destination::Direction(direction)) => direction,
            _ => families
                .get(mind.family as usize)
                .map_or(Spot::default(), |family| family.offset_to_mother(self, spot)),
        }
    }

    /// The offset to a point, across the seam if that is shorter and no wall can be in the way.
    #[inline]
    pub fn way(self, from: Spot, to: Spot) -> Spot {
        let floor = &self.atlas.floor;
        if floor.has_walls() { to - from } else { floor.arena.shortest(to - from) }
    }

    /// Whether the crowd has carried a walker to where a wall is in the way of its route.
    fn is_barred(self, mind: &Mind, spot: Spot, radius: f32, walls: &[Wall]) -> bool {
        let corner = self.atlas.corners(mind.size, &mind.route).next();
        let next = corner.map_or_else(|| mind.route.finish.entry(spot).0, |corner| corner.at);
        let ahead = Wall::side(spot, spot + (next - spot).capped(WALL_SIGHT));
        walls.iter().any(|wall| wall.blocks(&ahead, radius / 2.0))
    }

    #[inline(never)]
    fn reroute(self, mind: &mut Mind, spot: Spot, radius: f32, toward: Toward) {
        let sizes = [mind.size, Size::for_radius(radius)[1]];
        match sizes
            .into_iter()
            .find_map(|size| Some((size, self.atlas.find(size, spot, radius, toward, |_| {})?)))
        {
            Some((size, found)) => (mind.size, mind.route) = (size, found.route),
            // Wedged where no corner is in sight, it keeps what route it had.
            None if mind.has_route => {}
            None => mind.route = self.atlas.beeline(spot, toward),
        }
        mind.has_route = true;
    }
}
