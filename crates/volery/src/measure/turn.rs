//! How a turn crosses a flock. Agents are ranked by when they turn, after Attanasi and others (2014).

use serde::Serialize;

use super::order::length;
use super::{Mean, shortest};
use crate::Frame;
use crate::scene::padded;

/// The most points of a front, and the fewest agents in one.
const POINTS: usize = 24;
const FEWEST: usize = 2;
/// The most agents of a point whose distance is found, and the most of the first to turn that it is found from.
const MEASURED: usize = 256;
const SOURCES: usize = 2048;

/// Watches a flock turn. It keeps a few numbers for each agent, however long it watches.
#[derive(Clone, Debug)]
pub struct Turn {
    angle: f64,
    period: [f64; 3],
    /// Those that were moving in the first frame, by ascending id.
    agents: Vec<Watched>,
    /// The time of the first frame in which anybody had turned.
    onset: Option<f64>,
}

#[derive(Clone, Debug)]
struct Watched {
    id: u32,
    start: [f64; 3],
    first_heading: [f64; 3],
    /// When it was last seen, and its heading then.
    seen: (f64, [f64; 3]),
    turned: Option<f64>,
    is_source: bool,
    peak_rate: f64,
}

/// How a turn spread from the first who made it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Front {
    /// The slope of distance against time, relative to the flock.
    pub speed: f64,
    /// The power of time that the distance grows with: 1 for a wave, and 0.5 or less for diffusion.
    pub exponent: f64,
    /// The share of the peak turn rate that is lost from the first quarter of the points to the last.
    pub attenuation: f64,
    /// The share of the agents that turned.
    pub reached: f64,
    /// The agents that turned after the first, in equal batches by rank.
    pub points: Vec<FrontPoint>,
}

/// The means of some agents that turned one after the other.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct FrontPoint {
    /// How long after the first they turned.
    pub time: f64,
    /// How far they were, in the first frame, from the nearest of the first to turn.
    pub distance: f64,
    /// How many had turned before them.
    pub rank: f64,
    /// The fastest that they ever turned, in radians per time.
    pub turn_rate: f64,
}

impl Turn {
    /// An angle, in radians, that is well above the wavering of an ordered flock.
    pub const ANGLE: f64 = 0.2;

    /// An agent will count as having turned once its heading is `angle` radians off its first. Space repeats
    /// after `period` on each axis for which that is above zero.
    pub fn new(angle: f64, period: &[f64]) -> Self {
        Self { angle, period: padded(period), agents: Vec::new(), onset: None }
    }

    /// Takes the next frame. The first must be from before the disturbance, and only its agents are followed.
    pub fn watch(&mut self, frame: &Frame) {
        let moving = frame.agents().filter_map(|agent| {
            let velocity = padded(agent.velocity);
            let speed = length(velocity);
            (speed > 0.0).then(|| (agent, velocity.map(|v| v / speed)))
        });
        if self.agents.is_empty() {
            self.agents.extend(moving.map(|(agent, heading)| Watched {
                id: agent.id,
                start: padded(agent.position),
                first_heading: heading,
                seen: (frame.time, heading),
                turned: None,
                is_source: false,
                peak_rate: 0.0,
            }));
            return;
        }
        let mut watched = self.agents.iter_mut().peekable();
        for (agent, heading) in moving {
            while watched.next_if(|it| it.id < agent.id).is_some() {}
            let Some(it) = watched.next_if(|it| it.id == agent.id && it.seen.0 < frame.time) else {
                continue;
            };
            let (then, before) = std::mem::replace(&mut it.seen, (frame.time, heading));
            it.peak_rate = it.peak_rate.max(angle(before, heading) / (frame.time - then));
            if it.turned.is_none() {
                let now = angle(it.first_heading, heading);
                if now >= self.angle {
                    let was = angle(it.first_heading, before);
                    it.turned = Some(then + (frame.time - then) * (self.angle - was) / (now - was));
                    it.is_source = *self.onset.get_or_insert(frame.time) == frame.time;
                }
            }
        }
    }

    /// What has been seen so far, unless too few have followed the first to turn.
    pub fn front(&self) -> Option<Front> {
        let mut turned: Vec<(f64, &Watched)> =
            self.agents.iter().filter_map(|it| Some((it.turned?, it))).collect();
        turned.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (sources, followers): (Vec<_>, Vec<_>) = turned.iter().copied().partition(|(_, it)| it.is_source);
        let start = sources.first()?.0;
        let distance = |to: &Watched| {
            let offsets = some(&sources, SOURCES).map(|(_, from)| {
                std::array::from_fn(|axis| shortest(to.start[axis] - from.start[axis], self.period[axis]))
            });
            offsets.map(length).fold(f64::INFINITY, f64::min)
        };
        let count = (followers.len() / FEWEST).min(POINTS);
        let points = (0..count).map(|point| {
            let [first, end] = [point, point + 1].map(|point| point * followers.len() / count);
            let batch = &followers[first..end];
            FrontPoint {
                time: Mean::of(some(batch, MEASURED).map(|(time, _)| time - start)).value(),
                distance: Mean::of(some(batch, MEASURED).map(|(_, it)| distance(it))).value(),
                rank: sources.len() as f64 + (first + end - 1) as f64 / 2.0,
                turn_rate: Mean::of(batch.iter().map(|(_, it)| it.peak_rate)).value(),
            }
        });
        let points: Vec<FrontPoint> =
            points.filter(|point| point.time > 0.0 && point.distance > 0.0).collect();
        let quarter = Some(points.len() / 4).filter(|&quarter| quarter > 0)?;
        let [early, late] = [&points[..quarter], &points[points.len() - quarter..]]
            .map(|points| Mean::of(points.iter().map(|point| point.turn_rate)).value());
        Some(Front {
            speed: slope(&points, |x| x)?,
            exponent: slope(&points, libm::log)?,
            attenuation: 1.0 - late / early,
            reached: turned.len() as f64 / self.agents.len() as f64,
            points,
        })
    }
}

/// At most `most` of the items, evenly spread.
fn some<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    items.iter().step_by(items.len().div_ceil(most).max(1))
}

/// The angle between two vectors of length 1.
fn angle(one: [f64; 3], other: [f64; 3]) -> f64 {
    2.0 * libm::asin((length(std::array::from_fn(|axis| one[axis] - other[axis])) / 2.0).min(1.0))
}

/// The least-squares slope of distance against time, on axes that `scale` bends.
fn slope(points: &[FrontPoint], scale: fn(f64) -> f64) -> Option<f64> {
    let middle = Mean::of(points.iter().map(|point| scale(point.time))).value();
    let (rise, run) = points.iter().fold((0.0, 0.0), |(rise, run), point| {
        let time = scale(point.time) - middle;
        (rise + time * scale(point.distance), run + time * time)
    });
    (points[0].time < points[points.len() - 1].time).then(|| rise / run)
}
