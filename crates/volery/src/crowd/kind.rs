//! A group of walkers, resolved into what a step needs.

use std::sync::Arc;

use crate::floor::region::Region;
use crate::floor::target::Target;
use crate::floor::{Anchor, Spot};
use crate::lanes::{Dice, Purpose, Vector, Word};
use crate::models::walker::WalkerRule;
use crate::scene::{OnArrival, Scene, Source, Walker};
use crate::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) struct Kind {
    pub rule: WalkerRule,
    /// The least radius and speed, and how much more each can be.
    radius: [f32; 2],
    pace: [f32; 2],
    /// Where walkers are placed; anywhere if `None`.
    pub area: Option<Arc<Region>>,
    pub source: Option<Source>,
    /// How many its source has let in.
    pub let_in: u32,
    /// When its rate last changed, and how many it had let in by then.
    pub epoch: (f64, u32),
    /// Its waypoints, as places of the atlas.
    pub waypoints: std::ops::Range<u32>,
    pub destination: Destination,
    pub goal_radius: f32,
    pub stays: bool,
}

/// Where a group's walkers go that have no goal of their own.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Destination {
    /// To a random goal each.
    Anywhere,
    /// A point, and its place in the atlas.
    Goal(Spot, u32),
    Offset(Spot),
    Exits(u32),
    Direction(Spot),
    /// After the mothers in a group.
    Mothers(u16),
}

impl Kind {
    /// Adds the places that the group's walkers share to `places`.
    pub fn new(
        walker: &Walker,
        scene: &Scene,
        anchor: Anchor,
        places: &mut Vec<Vec<Target>>,
    ) -> Result<Self> {
        let disc = |center: [f64; 2], radius: f64| Target::Disc {
            center: anchor.local(center),
            radius: radius as f32,
        };
        let first = places.len() as u32;
        places.extend(walker.waypoints.iter().map(|&point| vec![disc(point, walker.waypoint_radius)]));
        let (place, narrow) = (places.len() as u32, |vector: [f64; 2]| Vector(vector.map(|x| x as f32)));
        let destination = if let Some(goal) = walker.goal {
            places.push(vec![disc(goal, walker.goal_radius)]);
            Destination::Goal(anchor.local(goal), place)
        } else if !walker.exits.is_empty() {
            let exit =
                |(at, area)| Region::new(area, anchor).map_err(|e: Error| e.under(format!("exits.{at}")));
            places.push(
                walker
                    .exits
                    .iter()
                    .enumerate()
                    .map(|area| exit(area).map(Target::Area))
                    .collect::<Result<_>>()?,
            );
            Destination::Exits(place)
        } else if let Some(offset) = walker.goal_offset {
            Destination::Offset(narrow(offset))
        } else if let Some(direction) = walker.direction {
            Destination::Direction(narrow(direction).unit())
        } else {
            let mothers = walker.mothers.as_ref().and_then(|name| scene.groups.get_index_of(name));
            mothers.map_or(Destination::Anywhere, |group| Destination::Mothers(group as u16))
        };
        let area = walker.area.as_ref().map(|area| Region::new(area, anchor)).transpose();
        let range = |middle: f64, spread: f64| [(middle - spread) as f32, (2.0 * spread) as f32];
        Ok(Self {
            rule: WalkerRule::new(&walker.manner, scene.dt),
            radius: range(walker.radius, walker.radius_spread),
            pace: range(walker.speed, walker.speed_spread.min(walker.speed)),
            area: area.map_err(|error| error.under("area"))?.map(Arc::new),
            source: walker.source.clone(),
            let_in: 0,
            epoch: (0.0, 0),
            waypoints: first..place,
            destination,
            goal_radius: walker.goal_radius as f32,
            stays: walker.on_arrival == OnArrival::Stay,
        })
    }

    /// Where its places in the atlas end.
    pub fn places_end(&self) -> usize {
        let has_place = matches!(self.destination, Destination::Goal(..) | Destination::Exits(_));
        self.waypoints.end as usize + usize::from(has_place)
    }

    /// The radius and the preferred speed that the group gives the walker with an id.
    pub fn build(&self, seed: u64, id: u32) -> [f32; 2] {
        let dice = Dice::<f32>::new(seed, 0, Word(id));
        [(self.radius, 0), (self.pace, 1)]
            .map(|([least, more], nth)| least + more * dice.uniform(Purpose::BUILD, nth))
    }

    /// The largest radius and speed that it gives.
    pub fn largest(&self) -> [f32; 2] {
        [self.radius, self.pace].map(|[least, more]| least + more)
    }

    pub fn least_radius(&self) -> f32 {
        self.radius[0]
    }

    /// Takes over from the group as it was until `time`. A source whose rate changes goes on from then.
    pub fn carry_on(&mut self, old: &Self, time: f64) {
        self.let_in = old.let_in;
        let schedule = |kind: &Self| kind.source.as_ref().map(|source| (source.rate, source.start));
        self.epoch = if schedule(self) == schedule(old) { old.epoch } else { (time, old.let_in) };
    }

    pub fn has_more_to_come(&self) -> bool {
        self.source
            .as_ref()
            .is_some_and(|source| source.rate > 0.0 && source.total.is_none_or(|total| self.let_in < total))
    }

    /// How many walkers its source should have let in by `time`, but has not.
    pub fn overdue(&self, time: f64) -> u32 {
        let Some(source) = self.source.as_ref().filter(|source| source.rate > 0.0) else { return 0 };
        // The first comes at the start itself. The small term keeps rounding from making one a step late.
        let (since, first) =
            if self.epoch.0 > source.start { (self.epoch.0, 0.0) } else { (source.start, 1.0) };
        let due = (((time - since) * source.rate + 1e-9).floor() + first) as u32;
        due.saturating_add(self.epoch.1).min(source.total.unwrap_or(u32::MAX)).saturating_sub(self.let_in)
    }
}
