//! The frames of a recording, with each agent tied to itself in the frame before.

use std::collections::HashMap;

use glam::{DVec3, Vec3};
use volery::Frame;
use volery_render::guides::vector;

/// An agent in one frame.
#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub id: u32,
    pub group: u16,
    /// Its row in the frame before; past the end if it is not there, or came by a jump.
    before: u32,
    /// From the reel's anchor.
    pub position: Vec3,
    /// NaN where it cannot be told.
    pub velocity: Vec3,
    /// The way that it is drawn facing, at length 1.
    pub facing: Vec3,
}

/// One frame, with its rows in the order of their ids.
#[derive(Debug)]
pub struct Still {
    /// The file's own number for it.
    pub number: u64,
    pub time: f64,
    pub rows: Vec<Row>,
}

#[derive(Debug, Default)]
pub struct Reel {
    pub dimensions: usize,
    /// Somewhere among the agents, so that map coordinates lose nothing in an `f32`.
    pub anchor: DVec3,
    /// From the first with anybody in it.
    pub stills: Vec<Still>,
    /// The last frame of each track, in order, once they have been [found](Self::find_ends).
    pub ends: Vec<usize>,
}

impl Reel {
    pub fn push(&mut self, frame: &Frame) {
        if self.stills.is_empty() {
            let Some(first) = frame.agents().next() else { return };
            (self.dimensions, self.anchor) = (frame.dimensions, vector(first.position));
        }
        let last = self.stills.last().map_or(&[][..], |last| &last.rows);
        let mut earlier = (0..).zip(last).peekable();
        let rows = frame.agents().map(|agent| {
            while earlier.next_if(|(_, row)| row.id < agent.id).is_some() {}
            let velocity = vector(agent.velocity).as_vec3();
            Row {
                id: agent.id,
                group: agent.group as u16,
                before: earlier.next_if(|(_, row)| row.id == agent.id).map_or(u32::MAX, |(at, _)| at),
                position: (vector(agent.position) - self.anchor).as_vec3(),
                velocity,
                facing: velocity.normalize_or_zero(),
            }
        });
        let still = Still { number: frame.step, time: frame.time, rows: rows.collect() };
        self.stills.push(still);
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.stills.iter().flat_map(|still| &still.rows)
    }

    pub fn find_ends(&mut self) {
        let mut ends = HashMap::new();
        for (at, still) in self.stills.iter().enumerate() {
            ends.extend(still.rows.iter().map(|row| (row.id, at)));
        }
        self.ends = ends.into_values().collect();
        self.ends.sort_unstable();
    }

    /// Unties those who cross over half of all the space in one frame, as at an edge that wraps. Drawn in between,
    /// they would streak across the world.
    pub fn cut_jumps(&mut self) {
        let [low, high] = bounds(self.rows());
        let far = (high - low).max(Vec3::splat(0.1 * (high - low).max_element())) / 2.0;
        self.each_tie(1..self.stills.len(), |earlier, row| {
            if (row.position - earlier.position).abs().cmpgt(far).any() {
                row.before = u32::MAX;
            }
        });
    }

    /// Gives everybody a facing, also at rest and at the ends of a track.
    ///
    /// With a `lag` above zero, facings follow the way as a trailer of that length does. So someone who stands and
    /// sways does not spin.
    pub fn face(&mut self, lag: f32) {
        let turn = |facing: &mut Vec3, from: Vec3, way: Vec3| {
            if lag > 0.0 || *facing == Vec3::ZERO {
                *facing = (from * lag + way).normalize_or(from);
            }
        };
        // Going backward first finds the way that each will set out.
        self.each_tie((1..self.stills.len()).rev(), |earlier, row| {
            turn(&mut earlier.facing, row.facing, row.position - earlier.position);
        });
        self.each_tie(1..self.stills.len(), |earlier, row| {
            turn(&mut row.facing, earlier.facing, row.position - earlier.position);
        });
        for row in self.stills.iter_mut().flat_map(|still| &mut still.rows) {
            row.facing = row.facing.normalize_or(Vec3::X);
        }
    }

    /// Visits each agent of these frames together with itself in the frame before.
    fn each_tie(&mut self, frames: impl Iterator<Item = usize>, mut visit: impl FnMut(&mut Row, &mut Row)) {
        for at in frames {
            let [last, still] = &mut self.stills[at - 1..=at] else { continue };
            for row in &mut still.rows {
                if let Some(earlier) = last.rows.get_mut(row.before as usize) {
                    visit(earlier, row);
                }
            }
        }
    }

    /// The agents of a frame as they were `early`, a share of the way back to the frame before.
    pub fn between(&self, at: usize, early: f32) -> impl Iterator<Item = Row> {
        let last = at.checked_sub(1).map_or(&[][..], |last| &self.stills[last].rows);
        self.stills[at].rows.iter().map(move |&row| match last.get(row.before as usize) {
            Some(earlier) => Row {
                position: row.position.lerp(earlier.position, early),
                facing: row.facing.lerp(earlier.facing, early).normalize_or(row.facing),
                velocity: if row.velocity.is_nan() { earlier.velocity } else { row.velocity },
                ..row
            },
            None => row,
        })
    }

    /// A frame in the file's own coordinates, to be measured.
    pub fn frame(&self, at: usize) -> Frame {
        let mut frame = Frame { dimensions: self.dimensions, ..Frame::default() };
        for row in &self.stills[at].rows {
            frame.ids.push(row.id);
            frame.groups.push(row.group);
            frame.positions.extend(&(self.anchor + row.position.as_dvec3()).to_array()[..self.dimensions]);
            frame.velocities.extend(&row.velocity.as_dvec3().to_array()[..self.dimensions]);
        }
        frame
    }
}

/// The low and the high corner of the box round some agents.
pub fn bounds<'a>(rows: impl IntoIterator<Item = &'a Row>) -> [Vec3; 2] {
    let widen = |[low, high]: [Vec3; 2], at: Vec3| [low.min(at), high.max(at)];
    rows.into_iter().map(|row| row.position).fold([Vec3::INFINITY, Vec3::NEG_INFINITY], widen)
}
