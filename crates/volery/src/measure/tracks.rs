//! The measures of a crowd that need nothing but its frames.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::Serialize;

use super::crowd::{self, Flow, Occupancy};
use super::{Mean, shortest};
use crate::crowd::ledger::Crossings;
use crate::floor::region::Region;
use crate::floor::wall::Wall;
use crate::floor::{Anchor, Spot};
use crate::lanes::Vector;
use crate::scene::{Gauges, padded};
use crate::{Agent, Error, Frame, Result};

/// Watches the frames of a crowd, in metres and seconds. Walkers may be missing from some, or have NaN velocities.
#[derive(Clone, Debug)]
pub struct Tracks {
    period: [f64; 3],
    lines: IndexMap<String, Line>,
    areas: IndexMap<String, Zone>,
    /// Where and when each walker was last seen, if there are lines to cross.
    seen: HashMap<u32, ([f64; 2], f64)>,
    /// The box round all positions so far.
    bounds: [[f64; 2]; 2],
    present: Mean,
    lane_order: Mean,
}

#[derive(Clone, Debug)]
struct Line {
    anchor: Anchor,
    wall: Wall,
    crossings: Crossings,
    /// How many more times each walker has crossed to the left than to the right.
    balances: HashMap<u32, i64>,
}

#[derive(Clone, Debug)]
struct Zone {
    anchor: Anchor,
    region: Region,
    walkers: Mean,
    speed: Mean,
}

/// Means over the frames, named as in [`CrowdMeasures`](super::CrowdMeasures).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TrackMeasures {
    /// Walkers per square metre of the box round all tracks, unless that is flat. An axis that wraps counts whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub density: Option<f64>,
    /// The lane order, with each walker's velocity for the way that it wants to go, unless no two shared a lane.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lane_order: Option<f64>,
    /// The flow through each line.
    pub lines: IndexMap<String, Flow>,
    /// Who was in each area. The speed is the mean over the frames in which anybody was.
    pub areas: IndexMap<String, Occupancy<f64>>,
}

impl Tracks {
    /// Counts at the `gauges`, in a space that repeats after `period` on each axis for which that is above zero.
    ///
    /// # Errors
    /// If a line has no length, or an area is broken.
    pub fn new(gauges: &Gauges, period: &[f64]) -> Result<Self> {
        let lines = gauges.lines.iter().map(|(name, &[from, to])| {
            let anchor = Anchor([0, 1].map(|axis| from[axis].midpoint(to[axis])));
            let wall = Wall::side(anchor.local(from), anchor.local(to));
            if !wall.length.is_normal() {
                return Err(Error::new(format!("lines.{name}"), "must have two different ends"));
            }
            Ok((
                name.clone(),
                Line { anchor, wall, crossings: Crossings::default(), balances: HashMap::new() },
            ))
        });
        let areas = gauges.areas.iter().map(|(name, area)| {
            let anchor = Anchor(area.rings().first().map_or([0.0; 2], |ring| ring[0]));
            let region = Region::new(area, anchor).map_err(|error| error.under(format!("areas.{name}")))?;
            Ok((name.clone(), Zone { anchor, region, walkers: Mean::default(), speed: Mean::default() }))
        });
        Ok(Self {
            period: padded(period),
            lines: lines.collect::<Result<_>>()?,
            areas: areas.collect::<Result<_>>()?,
            seen: HashMap::new(),
            bounds: [[f64::INFINITY; 2], [f64::NEG_INFINITY; 2]],
            present: Mean::default(),
            lane_order: Mean::default(),
        })
    }

    /// Takes the next frame, of which only x and y count.
    pub fn watch(&mut self, frame: &Frame) {
        self.present.add(frame.ids.len() as f64);
        let anchor = Anchor(frame.agents().next().map_or([0.0; 2], spot));
        let mut courses = Vec::with_capacity(frame.ids.len());
        for agent in frame.agents() {
            let ([low, high], here) = (&mut self.bounds, spot(agent));
            for axis in 0..2 {
                (low[axis], high[axis]) = (low[axis].min(here[axis]), high[axis].max(here[axis]));
            }
            if velocity(agent).is_some() {
                courses.push((anchor.local(here), velocity(agent).unit()));
            }
            if !self.lines.is_empty()
                && let Some(before) = self.seen.insert(agent.id, (here, frame.time))
            {
                self.lines
                    .values_mut()
                    .for_each(|line| line.pass(agent.id, before, (here, frame.time), self.period));
            }
        }
        let order = crowd::lane_order(&courses);
        if order.1 > 0 {
            self.lane_order.add(order.value());
        }
        for zone in self.areas.values_mut() {
            let inside: Vec<Agent> = frame
                .agents()
                .filter(|&agent| zone.region.contains(zone.anchor.local(spot(agent))))
                .collect();
            let speeds = inside.iter().map(|&agent| f64::from(velocity(agent).length()));
            let speed = Mean::of(speeds.filter(|speed| !speed.is_nan()));
            zone.walkers.add(inside.len() as f64);
            if speed.1 > 0 {
                zone.speed.add(speed.value());
            }
        }
    }

    /// What has been seen so far.
    pub fn measures(&self) -> TrackMeasures {
        let [low, high] = self.bounds;
        let side =
            |axis: usize| if self.period[axis] > 0.0 { self.period[axis] } else { high[axis] - low[axis] };
        let occupancy = |Zone { region, walkers, speed, .. }: &Zone| Occupancy {
            walkers: walkers.value(),
            density: walkers.value() / region.size,
            speed: speed.value(),
        };
        let flow = |line: &Line| crowd::flow((&line.crossings, &line.wall));
        TrackMeasures {
            density: Some(self.present.value() / (side(0) * side(1))).filter(|density| density.is_normal()),
            lane_order: (self.lane_order.1 > 0).then(|| self.lane_order.value()),
            lines: self.lines.iter().map(|(name, line)| (name.clone(), flow(line))).collect(),
            areas: self.areas.iter().map(|(name, zone)| (name.clone(), occupancy(zone))).collect(),
        }
    }
}

impl Line {
    /// Counts a walker's move between two sightings, if it crosses. Going back takes its crossing off again.
    fn pass(&mut self, id: u32, (from, then): ([f64; 2], f64), (to, now): ([f64; 2], f64), period: [f64; 3]) {
        // Each end is rounded alike in both of its moves, so that a stop on the line counts once.
        let near =
            |point: [f64; 2]| [0, 1].map(|axis| shortest(point[axis] - self.anchor.0[axis], period[axis]));
        let (start, mut end) = (near(from), near(to));
        for axis in (0..2).filter(|&axis| period[axis] > 0.0) {
            end[axis] -= period[axis] * ((end[axis] - start[axis]) / period[axis]).round();
        }
        let [start, end] = [start, end].map(|point| Vector(point.map(|x| x as f32)));
        if self.wall.crosses(start, end) {
            let [before, after] =
                [start, end].map(|spot| f64::from(self.wall.along.cross(spot - self.wall.from)));
            let (balance, way) = (self.balances.entry(id).or_default(), if before < 0.0 { 1 } else { -1 });
            self.crossings.add(*balance * way >= 0, then + (now - then) * before / (before - after));
            *balance += way;
        }
    }
}

fn spot(agent: Agent) -> [f64; 2] {
    [agent.position[0], agent.position[1]]
}

fn velocity(agent: Agent) -> Spot {
    Vector([agent.velocity[0] as f32, agent.velocity[1] as f32])
}
