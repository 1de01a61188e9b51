//! Fading trails.
//!
//! Each pixel remembers who passed it last, and when. A new picture adds only the newest stretch of each
//! trail, so long trails cost no more than short ones. Only a moving camera has to lay them all again.

use std::collections::VecDeque;

use glam::{DVec3, Vec2};
use rayon::prelude::*;

use super::backdrop::Backdrop;
use super::raster::{self, SHAPES_PER_THREAD};
use super::{Mark, Picture, Size};
use crate::{Rgb, mix, motion};

/// The steps between the points of a trail. Agents turn too slowly for the corners to show.
pub(super) const STRIDE: f64 = 3.0;
/// About how many points are kept for a moving camera; a larger flock gets coarser trails.
const KEPT_POINTS: f64 = 500_000.0;
/// The opacity of a trail where it starts.
const OPACITY: f32 = 0.45;

/// The agents at one moment, which is counted in steps.
struct Sample {
    moment: f64,
    marks: Vec<Mark>,
}

/// What the strongest trail through a pixel left there.
#[derive(Clone, Copy, Default)]
struct Trace {
    /// In steps since the first sample.
    moment: f32,
    color: Rgb,
    strength: u8,
}

impl Trace {
    /// Its strength, out of 255, at `now` on a trail that loses `fading` of its life each step.
    #[inline]
    fn left(self, now: f32, fading: f32) -> f32 {
        let life = (1.0 - (now - self.moment) * fading).clamp(0.0, 1.0);
        f32::from(self.strength) * life * life.sqrt()
    }
}

/// A stretch of one trail, in pixels.
struct Stroke {
    ends: [Vec2; 2],
    width: f32,
    color: Rgb,
    strength: f32,
}

pub(super) struct Trails {
    /// How long a trail lasts, in steps.
    length: f64,
    /// The world's extent, if its edges wrap.
    period: Option<DVec3>,
    camera_moves: bool,
    samples: VecDeque<Sample>,
    /// The moment that traces count from, so that they keep their precision late in a long run.
    epoch: f64,
    traces: Vec<Trace>,
}

impl Trails {
    pub fn new(length: u32, period: Option<DVec3>, camera_moves: bool, size: Size) -> Self {
        let traces = vec![Trace::default(); size.area()];
        Self { length: length.into(), period, camera_moves, samples: VecDeque::new(), epoch: 0.0, traces }
    }

    /// Whether a picture at the moment `due` needs a sample at `moment`.
    pub fn wants(&self, moment: f64, due: f64) -> bool {
        moment + self.length + STRIDE > due
            && self.samples.back().is_none_or(|last| moment >= last.moment + STRIDE)
    }

    /// Extends the trails to `marks`. `lengths` are the groups' drawn lengths in pixels.
    pub fn extend(&mut self, moment: f64, marks: Vec<Mark>, backdrop: &Backdrop, lengths: &[f32]) {
        // After a gap, whatever went before has faded, and the way since is unknown.
        if self.samples.back().is_none_or(|last| moment - last.moment > STRIDE + 1.0) {
            self.samples.clear();
            self.traces.fill(Trace::default());
            self.epoch = moment;
        }
        let spacing = self.length * marks.len() as f64 / KEPT_POINTS;
        if let [.., before, last] = self.samples.make_contiguous()
            && last.moment - before.moment < spacing
        {
            self.samples.pop_back();
        }
        self.samples.push_back(Sample { moment, marks });
        if self.camera_moves {
            while self.samples.get(1).is_some_and(|second| second.moment + self.length < moment) {
                self.samples.pop_front();
            }
        } else if self.samples.len() == 2 {
            self.lay(1, backdrop, lengths);
            self.samples.pop_front();
        }
    }

    /// Paints the trails as they are at their last sample.
    pub fn paint(&mut self, picture: &mut Picture, backdrop: &Backdrop, lengths: &[f32]) {
        if self.camera_moves {
            self.traces.fill(Trace::default());
            (1..self.samples.len()).for_each(|index| self.lay(index, backdrop, lengths));
        }
        let now = self.samples.back().map_or(0.0, |last| last.moment - self.epoch) as f32;
        let fading = self.length.recip() as f32;
        let traced = picture.pixels.iter_mut().zip(&mut self.traces).filter(|(_, trace)| trace.strength > 0);
        for (pixel, trace) in traced {
            match trace.left(now, fading) {
                0.0 => trace.strength = 0,
                left => *pixel = mix(*pixel, trace.color, left * (OPACITY / 255.0)),
            }
        }
    }

    /// Lays the stretch that ends at the sample at `index`.
    fn lay(&mut self, index: usize, backdrop: &Backdrop, lengths: &[f32]) {
        let (before, after) = (&self.samples[index - 1], &self.samples[index]);
        let steps = after.moment - before.moment;
        // A mesh has a slimmer tail than a triangle.
        let share = if backdrop.camera.is_flat() { 0.2 } else { 0.12 };
        let marks = after.marks.par_iter().with_min_len(SHAPES_PER_THREAD).enumerate();
        let strokes = marks.flat_map_iter(|(row, mark)| {
            let pieces =
                find(&before.marks, row, mark.id).map(|earlier| pieces(earlier, mark, steps, self.period));
            pieces.into_iter().flatten().filter_map(|[from, to]| {
                let (from, to) = (backdrop.camera.project(from)?, backdrop.camera.project(to)?);
                // A line thinner than a pixel is drawn as a fainter one.
                let width = share * lengths[usize::from(mark.group)] / to.depth;
                let strength = 255.0 * backdrop.visibility(to) * width.clamp(0.4, 1.0);
                Some(Stroke { ends: [from.at, to.at], width: width.max(1.0), color: mark.color, strength })
            })
        });
        let strokes: Vec<Stroke> = strokes.collect();
        let (start, fading) = ((before.moment - self.epoch) as f32, self.length.recip() as f32);
        raster::paint(&mut self.traces, backdrop.picture.size, &backdrop.clip, &strokes, |band, stroke| {
            band.line(stroke.ends, stroke.width, |trace, coverage, along| {
                let (moment, strength) = (start + steps as f32 * along, stroke.strength * coverage);
                // Keeping the stronger, rather than blending, leaves no beads where stretches meet.
                if strength >= trace.left(moment, fading) {
                    *trace = Trace { moment, color: stroke.color, strength: strength as u8 };
                }
            });
        });
    }
}

/// The mark with `id`, which is still in its `row` unless agents have come or gone.
fn find(marks: &[Mark], row: usize, id: u32) -> Option<&Mark> {
    let searched = || marks.binary_search_by_key(&id, |mark| mark.id).ok().map(|row| &marks[row]);
    marks.get(row).filter(|mark| mark.id == id).or_else(searched)
}

/// The way between two marks: one piece, or one out over a seam and one in from the other side.
fn pieces(
    from: &Mark,
    to: &Mark,
    steps: f64,
    period: Option<DVec3>,
) -> impl Iterator<Item = [DVec3; 2]> + use<> {
    let travel = to.pace.as_dvec3() * steps;
    let jump = period.map_or(DVec3::ZERO, |period| motion::lap([from.position, to.position], travel, period));
    let pieces = [[from.position, to.position - jump], [from.position + jump, to.position]];
    pieces.into_iter().take(if jump == DVec3::ZERO { 1 } else { 2 })
}
