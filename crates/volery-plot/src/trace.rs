//! A series as it lies in a plot's frame, with what is outside cut off.

use std::ops::Range;

use crate::Series;
use crate::axis::Scale;
use crate::pen::{Area, Done, Pen, Spot};
use crate::sheet::PIXEL;

/// The columns and rows of a panel that lie between its axes.
pub type Frame = (Range<i32>, Range<i32>);

pub struct Trace {
    pen: Pen,
    lines: Vec<Vec<Spot>>,
    marks: Vec<Spot>,
    bars: Vec<(i32, [i32; 2])>,
}

impl Trace {
    pub fn new(series: &Series, pen: Pen, [x, y]: &[Scale; 2], (columns, rows): &Frame) -> Self {
        let along =
            |range: &Range<i32>, share: f64| range.start + (share * range.len() as f64).round() as i32;
        let spot = |[across, up]: [f64; 2]| (along(columns, across), along(rows, 1.0 - up));
        let mut trace = Self { pen, lines: Vec::new(), marks: Vec::new(), bars: Vec::new() };
        let mut before = None;
        for point in &series.points {
            let place = x.place(point.x).zip(y.place(point.y)).map(<[f64; 2]>::from);
            let ends = std::mem::replace(&mut before, place).zip(place).filter(|_| pen.has_line());
            if let Some([from, to]) = ends.and_then(|(from, to)| clip(from, to)).map(|ends| ends.map(spot)) {
                match trace.lines.last_mut() {
                    Some(line) if line.last() == Some(&from) => line.extend((to != from).then_some(to)),
                    _ => trace.lines.push(vec![from, to]),
                }
            }
            let is_shown =
                |place: &[f64; 2]| pen.has_marks() && place.iter().all(|at| (0.0..=1.0).contains(at));
            let Some(place) = place.filter(is_shown) else { continue };
            trace.marks.push(spot(place));
            if point.error > 0.0 && point.error.is_finite() {
                // On a log axis a bar may reach below zero, which is beyond the frame.
                let height = |value| along(rows, 1.0 - y.place(value).unwrap_or(0.0).clamp(0.0, 1.0));
                trace.bars.push((spot(place).0, [point.y - point.error, point.y + point.error].map(height)));
            }
        }
        trace
    }

    /// Spots all along what it draws, a few pixels apart.
    pub fn inked(&self) -> impl Iterator<Item = Spot> {
        let lines = self.lines.iter().flat_map(|line| line.windows(2).map(|pair| [pair[0], pair[1]]));
        let bars = self.bars.iter().map(|&(x, ends)| ends.map(|y| (x, y)));
        let spots = lines.chain(bars).flat_map(|[(x, y), (to_x, to_y)]| {
            let parts = 1 + (to_x - x).abs().max((to_y - y).abs()) / (5 * PIXEL);
            (0..=parts).map(move |part| (x + (to_x - x) * part / parts, y + (to_y - y) * part / parts))
        });
        spots.chain(self.marks.iter().copied())
    }

    pub fn draw(&self, area: &Area) -> Done {
        self.lines.iter().try_for_each(|line| self.pen.line(area, line.clone()))?;
        self.bars.iter().try_for_each(|&(x, ends)| self.pen.bar(area, x, ends))?;
        self.marks.iter().try_for_each(|&spot| self.pen.mark(area, spot))
    }
}

/// The part of a line that lies in the unit square.
fn clip(from: [f64; 2], to: [f64; 2]) -> Option<[[f64; 2]; 2]> {
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for axis in 0..2 {
        let [a, b] = [0.0, 1.0].map(|edge| (edge - from[axis]) / (to[axis] - from[axis]));
        (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
    }
    let at = |share: f64| [0, 1].map(|axis| (1.0 - share) * from[axis] + share * to[axis]);
    (enters <= leaves).then(|| [at(enters), at(leaves)])
}
