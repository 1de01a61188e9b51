//! Rows that wait to be encoded.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use volery::{Frame, Scene};

/// The most rows of a [`Span`], so that spans can be shared out evenly.
const SPAN_ROWS: usize = 1 << 10;
/// Fewer rows than this are not worth waking a thread for.
const PARALLEL_ROWS: usize = 1 << 13;

/// Consecutive rows of one frame.
#[derive(Debug)]
pub(super) struct Span {
    pub step: u64,
    pub time: f64,
    pub rows: Range<usize>,
    /// The groups' names at that step.
    pub names: Arc<[String]>,
    /// Text that stands before the rows.
    pub heading: String,
}

/// The rows of many small frames, or some of those of a large one.
#[derive(Debug, Default)]
pub(super) struct Batch {
    /// The columns. Their steps and times are in the spans.
    pub agents: Frame,
    pub spans: Vec<Span>,
    capacity: usize,
    names: Arc<[String]>,
}

impl Batch {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.agents.ids.len()
    }

    /// Adds a frame as `step`, and empties itself into `drain` each time that it is full.
    pub fn push(
        &mut self,
        (frame, scene): (&Frame, &Scene),
        step: u64,
        mut heading: String,
        mut drain: impl FnMut(&Self) -> io::Result<()>,
    ) -> io::Result<()> {
        if !self.names.iter().eq(scene.groups.keys()) {
            self.names = scene.groups.keys().cloned().collect();
        }
        let mut left = 0..frame.ids.len();
        while !(left.is_empty() && heading.is_empty()) {
            let (start, count) = (self.len(), left.len().min(SPAN_ROWS).min(self.capacity - self.len()));
            self.copy(frame, left.start..left.start + count);
            left.start += count;
            let (names, heading) = (self.names.clone(), std::mem::take(&mut heading));
            self.spans.push(Span { step, time: frame.time, rows: start..start + count, names, heading });
            if self.len().max(self.spans.len()) == self.capacity {
                let drained = drain(self);
                self.clear();
                drained?;
            }
        }
        Ok(())
    }

    pub fn clear(&mut self) {
        let Frame { ids, groups, positions, velocities, radii, .. } = &mut self.agents;
        ids.clear();
        groups.clear();
        [positions, velocities, radii].into_iter().for_each(Vec::clear);
        self.spans.clear();
    }

    /// Fills each of `pieces`, which it knows by their places, while `write` disposes of those of the last batch.
    pub fn encode<P: Send>(
        &self,
        pieces: &mut [P],
        fill: impl Fn((usize, &mut P)) -> io::Result<()> + Sync,
        write: impl FnOnce() -> io::Result<()> + Send,
    ) -> io::Result<()> {
        if self.len() < PARALLEL_ROWS {
            return write().and_then(|()| pieces.iter_mut().enumerate().try_for_each(&fill));
        }
        let fill_all = || pieces.par_iter_mut().enumerate().with_max_len(1).try_for_each(&fill);
        let (written, filled) = rayon::join(write, fill_all);
        written.and(filled)
    }

    fn copy(&mut self, frame: &Frame, rows: Range<usize>) {
        let (agents, numbers) =
            (&mut self.agents, rows.start * frame.dimensions..rows.end * frame.dimensions);
        agents.dimensions = frame.dimensions;
        agents.ids.extend_from_slice(&frame.ids[rows.clone()]);
        agents.groups.extend_from_slice(&frame.groups[rows.clone()]);
        agents.positions.extend_from_slice(&frame.positions[numbers.clone()]);
        agents.velocities.extend_from_slice(&frame.velocities[numbers]);
        agents.radii.extend_from_slice(frame.radii.get(rows).unwrap_or_default());
    }
}
