//! Numbers that describe a crowd.

use indexmap::IndexMap;
use serde::Serialize;

use super::Mean;
use crate::World;
use crate::crowd::Crowd;
use crate::crowd::errand::Guide;
use crate::crowd::ledger::{self, UNIT};
use crate::crowd::person::{Errand, Person};
use crate::floor::Spot;
use crate::floor::region::Region;
use crate::floor::wall::Wall;
use crate::lanes::Vector;

/// Those within this distance to either side of a walker are in its lane, in metres.
const HALF_LANE: f32 = 0.375;

/// A crowd's run so far, and its state now. A mean of nothing is 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CrowdMeasures {
    /// How many walkers have been in the world.
    pub entered: u64,
    /// How many are there now, apart from those who are just leaving.
    pub present: u64,
    /// How many have arrived.
    pub arrived: u64,
    /// Their share of those who have somewhere to arrive; 1 if nobody has.
    pub arrived_share: f64,
    /// When the latest of them arrived, in seconds. Once their share is 1, it is the time that the floor took to empty.
    pub last_arrival: f64,
    /// The mean time from setting out to arriving, in seconds. One still on its way counts as if the rest
    /// of the way were free.
    pub travel_time: f64,
    /// The mean of that time over the walker's free time: its shortest route at its preferred speed.
    pub time_ratio: f64,
    /// The mean size of the change in velocity over the run, in m/s².
    pub acceleration: f64,
    /// The share of walkers' steps that turn faster than 180 degrees a second, at over 0.1 m/s.
    pub sharp_turns: f64,
    /// The mean speed along the way that each wants to go, in m/s.
    pub forward_speed: f64,
    /// Walkers per square metre of the floor plan, or else of the world's box.
    pub density: f64,
    /// The mean of ((same - opposite) / (same + opposite))², counting the directions of the others within
    /// 0.375 m to either side of a walker, along the crowd's main axis. It is 1 for perfect lanes.
    pub lane_order: f64,
    /// The mean distance of the young from their mothers, in metres.
    pub family_spread: f64,
    /// The flow through each of the scene's `measure.lines`.
    pub lines: IndexMap<String, Flow>,
    /// Who is in each of its `measure.areas`.
    pub areas: IndexMap<String, Occupancy>,
}

/// The walkers that have crossed a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Flow {
    /// How many, in either direction. Being pushed back across takes a crossing off again.
    pub crossings: i64,
    /// How many a second, from the first to the last.
    pub flow: f64,
    /// The same for each metre of the line.
    pub specific_flow: f64,
}

/// The walkers in an area.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Occupancy<Count = u64> {
    /// How many have their centre in it.
    pub walkers: Count,
    /// The same for each square metre.
    pub density: f64,
    /// Their mean speed, in m/s.
    pub speed: f64,
}

impl World {
    /// Measures the walkers, at the cost of a few steps; `None` for a world of flocks.
    pub fn crowd_measures(&self) -> Option<CrowdMeasures> {
        let crowd = self.crowd.as_ref()?;
        let (ledger, floor, gauges) = (&crowd.ledger, crowd.floor(), &self.scene().measure);
        let [mut times, mut ratios] =
            [ledger.times, ledger.ratios].map(|sum| Mean(sum as f64 * UNIT, ledger.timed));
        let (mut forward, mut spread, mut courses) = (Mean::default(), Mean::default(), Vec::new());
        let (mut present, mut under_way) = (0, 0);
        for person in crowd.roster.people() {
            let mind = &person.mind;
            let guide = crowd.guide(mind);
            present += u64::from(!crowd.is_leaving(mind));
            let way = guide.bearing(mind, person.position, &crowd.families);
            if mind.errand == Errand::Mother {
                spread.add(way.length());
            }
            if mind.has_arrived || mind.pace == 0.0 {
                continue;
            }
            under_way += u64::from(mind.errand != Errand::Direction);
            if let Some([time, ratio]) =
                ledger::timing(mind, self.time() + f64::from(rest(guide, &person)) / f64::from(mind.pace))
            {
                times.add(time);
                ratios.add(ratio);
            }
            if mind.errand != Errand::Mother && !person.is_resting() {
                forward.add(person.velocity.dot(way.unit()));
                courses.push((person.position, way.unit()));
            }
        }
        let (effort, bound) = (ledger.effort, ledger.arrived + under_way);
        let floor_size =
            floor.plan.as_ref().map_or_else(|| self.scene().world.size.iter().product(), |plan| plan.size);
        Some(CrowdMeasures {
            entered: self.entered() as u64,
            present,
            arrived: ledger.arrived,
            arrived_share: if bound == 0 { 1.0 } else { ledger.arrived as f64 / bound as f64 },
            last_arrival: ledger.last_arrival,
            travel_time: times.value(),
            time_ratio: ratios.value(),
            acceleration: Mean(effort.acceleration as f64 / 1000.0, effort.steps).value(),
            sharp_turns: Mean(effort.sharp_turns as f64, effort.steps).value(),
            forward_speed: forward.value(),
            density: present as f64 / floor_size,
            lane_order: lane_order(&courses).value(),
            family_spread: spread.value(),
            lines: gauges
                .lines
                .keys()
                .cloned()
                .zip(ledger.crossings.iter().zip(&crowd.lines).map(flow))
                .collect(),
            areas: gauges
                .areas
                .keys()
                .cloned()
                .zip(crowd.areas.iter().map(|area| occupancy(crowd, area)))
                .collect(),
        })
    }
}

/// How far a walker has yet to go, by the corners that it knows and then straight from leg to leg.
fn rest(guide: Guide, person: &Person) -> f32 {
    let (mind, mut from, mut length) = (&person.mind, person.position, 0.0);
    let mut go_to = |from: &mut Spot, to: Spot| length += guide.way(std::mem::replace(from, to), to).length();
    for corner in guide.atlas.corners(mind.size, &mind.route).filter(|_| mind.has_route) {
        go_to(&mut from, corner.at);
    }
    for (leg, toward) in guide.legs(mind) {
        let route =
            if leg == mind.leg && mind.has_route { mind.route } else { guide.atlas.beeline(from, toward) };
        let entry = route.finish.entry(from).0;
        go_to(&mut from, entry);
    }
    length
}

pub(super) fn flow((crossings, line): (&ledger::Crossings, &Wall)) -> Flow {
    let span = crossings.times.map_or(0.0, |[first, last]| last - first);
    let flow = if span > 0.0 { (crossings.count - 1).max(0) as f64 / span } else { 0.0 };
    Flow { crossings: crossings.count, flow, specific_flow: flow / f64::from(line.length) }
}

fn occupancy(crowd: &Crowd, area: &Region) -> Occupancy {
    let mut speed = Mean::default();
    for at in (0..crowd.roster.len()).filter(|&at| area.contains(crowd.roster.position(at))) {
        speed.add(crowd.roster.velocity(at).length());
    }
    Occupancy { walkers: speed.1, density: speed.1 as f64 / area.size, speed: speed.value() }
}

/// [`CrowdMeasures::lane_order`] for walkers at these spots, going these ways.
pub(super) fn lane_order(courses: &[(Spot, Spot)]) -> Mean {
    // Doubling the angles makes opposite directions add up.
    let doubled = courses.iter().fold([0.0; 2], |[cos, sin], &(_, Vector([x, y]))| {
        [cos + f64::from(x * x - y * y), sin + f64::from(2.0 * x * y)]
    });
    let (sin, cos) = libm::sincos(libm::atan2(doubled[1], doubled[0]) / 2.0);
    let axis = Vector([cos as f32, sin as f32]);
    let mut walkers: Vec<(f32, i64)> = courses
        .iter()
        .map(|&(spot, way)| (axis.cross(spot), if way.dot(axis) < 0.0 { -1 } else { 1 }))
        .collect();
    walkers.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut order, mut lane, mut balance) = (Mean::default(), 0..0, 0);
    for &(across, sense) in &walkers {
        while let Some(&(_, sense)) = walkers.get(lane.end).filter(|other| other.0 - across <= HALF_LANE) {
            (lane.end, balance) = (lane.end + 1, balance + sense);
        }
        while across - walkers[lane.start].0 > HALF_LANE {
            (lane.start, balance) = (lane.start + 1, balance - walkers[lane.start].1);
        }
        if lane.len() > 1 {
            order.add(((balance - sense) as f64 / (lane.len() - 1) as f64).powi(2));
        }
    }
    order
}
