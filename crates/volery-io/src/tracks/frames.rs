//! From rows to frames, with velocities by central differences where the file has none.

use volery::Frame;
use volery::measure::shortest;
use volery::scene::MAX_SCALE;

use super::rows::Row;
use super::{Facts, Options, Watcher};
use crate::{Error, Result};

/// Holds each frame back until the next has come.
pub(super) struct Framer<'a> {
    options: &'a Options,
    dimensions: usize,
    period: Vec<f64>,
    has_velocities: bool,
    /// The last three frames with their numbers, the newest last.
    window: [Option<(f64, Frame)>; 3],
    /// On each axis, the least and the greatest coordinate, and the longest move from one frame to the next.
    ranges: [[f64; 3]; 3],
    /// How many of the frames that were given up had anybody in them.
    pub delivered: u64,
}

impl<'a> Framer<'a> {
    pub fn new(facts: &Facts, options: &'a Options) -> Self {
        Self {
            options,
            dimensions: facts.dimensions,
            period: facts.period.clone(),
            has_velocities: facts.has_velocities,
            window: Default::default(),
            ranges: [[f64::INFINITY, f64::NEG_INFINITY, 0.0]; 3],
            delivered: 0,
        }
    }

    /// Takes the rows of the next frame, by ascending id.
    pub fn push(
        &mut self,
        (number, time): (f64, f64),
        rows: &[Row],
        watcher: &mut impl Watcher,
    ) -> Result<()> {
        let last = self.window[2].as_ref();
        if let Some((before, _)) = last.filter(|(_, last)| last.time > time) {
            return Err(Error::new(format!("the time goes back from frame {before} to frame {number}")));
        }
        // Where frames go by their times, or have numbers that no step has, they are counted.
        let counted = last.map_or(0, |(_, last)| last.step.saturating_add(1));
        let step = if number.fract() == 0.0 { counted.max(number as u64) } else { counted };
        self.window.rotate_left(1);
        let (own, frame) = self.window[2].get_or_insert_default();
        (*own, frame.step, frame.time, frame.dimensions) = (number, step, time, self.dimensions);
        frame.ids.clear();
        frame.positions.clear();
        frame.velocities.clear();
        frame.groups.clear();
        for row in rows {
            frame.ids.push(row.id);
            frame.groups.push(row.group);
            frame.positions.extend(&row.position[..self.dimensions]);
            frame.velocities.extend(&row.velocity[..self.dimensions]);
        }
        self.deliver(watcher)
    }

    /// Gives up the last frame.
    pub fn finish(&mut self, watcher: &mut impl Watcher) -> Result<()> {
        self.window.rotate_left(1);
        self.window[2] = None;
        self.deliver(watcher)
    }

    /// Whether somebody crossed nearly all the space that there is between two frames.
    pub fn has_jumps(&self) -> bool {
        self.delivered > 10
            && self.ranges.iter().any(|[low, high, longest]| *longest > 0.0 && *longest > 0.9 * (high - low))
    }

    fn deliver(&mut self, watcher: &mut impl Watcher) -> Result<()> {
        let [before, Some((number, frame)), after] = &mut self.window else { return Ok(()) };
        if self.options.frames.as_ref().is_some_and(|kept| !kept.contains(number)) {
            return Ok(());
        }
        if let (Some((first, before)), Some((last, after)), false) = (before, after, self.has_velocities) {
            let (earlier, later) = (*number - *first, *last - *number);
            // If one of the two is twice as far off as the other, a frame is missing there.
            if earlier.max(later) < 1.9 * earlier.min(later) {
                differentiate([before, after], frame, &self.period, &mut self.ranges);
            }
        }
        let cropped = self.options.within.map(|corners| crop(frame, corners));
        let frame = cropped.as_ref().unwrap_or(frame);
        self.delivered += u64::from(!frame.ids.is_empty());
        watcher.watch(frame)
    }
}

/// The frame with only those who are between two corners.
fn crop(frame: &Frame, [one, other]: [[f64; 2]; 2]) -> Frame {
    let mut kept =
        Frame { step: frame.step, time: frame.time, dimensions: frame.dimensions, ..Frame::default() };
    for agent in frame.agents() {
        if (0..2).all(|axis| (agent.position[axis] - one[axis]) * (agent.position[axis] - other[axis]) <= 0.0)
        {
            kept.ids.push(agent.id);
            kept.groups.push(agent.group as u16);
            kept.positions.extend(agent.position);
            kept.velocities.extend(agent.velocity);
        }
    }
    kept
}

/// Gives a velocity to each agent of a frame who is also in the frames on either side.
fn differentiate(sides: [&Frame; 2], frame: &mut Frame, period: &[f64], ranges: &mut [[f64; 3]; 3]) {
    let (span, dimensions) = (sides[1].time - sides[0].time, frame.dimensions);
    let [mut before, mut after] = sides.map(|side| side.agents().peekable());
    let rows = frame.positions.chunks(dimensions).zip(frame.velocities.chunks_mut(dimensions));
    for (&id, (position, velocity)) in frame.ids.iter().zip(rows) {
        let [Some(before), Some(after)] = [&mut before, &mut after].map(|side| {
            while side.next_if(|agent| agent.id < id).is_some() {}
            side.next_if(|agent| agent.id == id)
        }) else {
            continue;
        };
        for axis in 0..dimensions {
            let (x, period) = (position[axis], period.get(axis).copied().unwrap_or(0.0));
            let moves =
                [x - before.position[axis], after.position[axis] - x].map(|change| shortest(change, period));
            let [low, high, longest] = ranges[axis];
            ranges[axis] = [low.min(x), high.max(x), longest.max(moves[0].abs())];
            velocity[axis] = (moves[0] + moves[1]) / span;
        }
        // Frames at one time give no velocity.
        if !velocity.iter().all(|v| v.abs() <= MAX_SCALE) {
            velocity.fill(f64::NAN);
        }
    }
}
