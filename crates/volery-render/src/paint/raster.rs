//! Which pixels a small shape covers, and by how much.
//!
//! A general path filler spends microseconds on each shape, which a million agents cannot afford.

use std::ops::Range;

use glam::Vec2;
use rayon::prelude::*;

use super::Size;

/// Fewer shapes than this are painted faster than another thread wakes.
pub(super) const SHAPES_PER_THREAD: usize = 4096;

/// A rectangle of whole pixels.
#[derive(Clone, Debug)]
pub(super) struct Clip {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl Clip {
    pub fn whole(size: Size) -> Self {
        Self { columns: 0..size.width() as usize, rows: 0..size.height() as usize }
    }

    /// The part of the rectangle that the box from `low` to `high` touches.
    #[inline]
    pub fn within(&self, low: Vec2, high: Vec2) -> Self {
        Self { columns: narrow(&self.columns, low.x, high.x), rows: narrow(&self.rows, low.y, high.y) }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.columns.is_empty() || self.rows.is_empty()
    }
}

/// The pixels of `range` that the stretch from `low` to `high` touches.
#[inline]
pub(super) fn narrow(range: &Range<usize>, low: f32, high: f32) -> Range<usize> {
    // These casts saturate, so shapes far outside give empty ranges.
    range.start.max(low as u32 as usize)..range.end.min((high + 0.999) as u32 as usize)
}

/// Some whole rows of a picture, which one thread paints.
pub(super) struct Band<'a, P> {
    pixels: &'a mut [P],
    width: usize,
    top: usize,
    clip: Clip,
}

/// Paints `shapes` in order within `clip`. Each thread takes a band, so their number changes no pixel.
pub(super) fn paint<P: Send, S: Sync>(
    pixels: &mut [P],
    size: Size,
    clip: &Clip,
    shapes: &[S],
    paint: impl Fn(&mut Band<P>, &S) + Sync,
) {
    let bands = shapes.len().div_ceil(SHAPES_PER_THREAD).clamp(1, rayon::current_num_threads());
    let (width, height) = (size.width() as usize, (size.height() as usize).div_ceil(bands));
    pixels.par_chunks_mut(width * height).enumerate().for_each(|(index, pixels)| {
        let top = index * height;
        let rows = clip.rows.start.max(top)..clip.rows.end.min(top + height);
        let mut band = Band { pixels, width, top, clip: Clip { columns: clip.columns.clone(), rows } };
        for shape in shapes {
            paint(&mut band, shape);
        }
    });
}

/// Visits `at`, and its copy beyond each edge of the `wrapped` rectangle that a shape there reaches over.
#[inline]
pub(super) fn each_copy(at: Vec2, reach: f32, wrapped: Option<[Vec2; 2]>, mut visit: impl FnMut(Vec2)) {
    visit(at);
    let Some([low, high]) = wrapped else { return };
    let (under, over) = ((at - reach).cmplt(low), (at + reach).cmpgt(high));
    if (under | over).any() {
        let lap = Vec2::select(under, high - low, Vec2::select(over, low - high, Vec2::ZERO));
        let laps = [(lap * Vec2::X, lap.x), (lap * Vec2::Y, lap.y), (lap, lap.x * lap.y)];
        for (lap, _) in laps.into_iter().filter(|&(_, distance)| distance != 0.0) {
            visit(at + lap);
        }
    }
}

impl<P> Band<'_, P> {
    /// Whether it has a pixel within `reach` of `at` along each axis.
    #[inline]
    pub fn meets(&self, at: Vec2, reach: f32) -> bool {
        !self.clip.within(at - reach, at + reach).is_empty()
    }

    /// Calls `shade` with each pixel under a triangle and its coverage. The corners run clockwise.
    #[inline]
    pub fn triangle(&mut self, corners: [Vec2; 3], shade: impl Fn(&mut P, f32)) {
        let [a, b, c] = corners;
        let Clip { columns, rows } = self.clip.within(a.min(b).min(c), a.max(b).max(c));
        if rows.is_empty() {
            return;
        }
        let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| (from, (to - from).perp().normalize_or_zero()));
        for row in rows {
            self.scan(row, columns.clone(), |pixel, center| {
                let inside =
                    sides.map(|(corner, inward)| (0.5 + inward.dot(center - corner)).clamp(0.0, 1.0));
                let coverage = inside[0] * inside[1] * inside[2];
                if coverage > 0.0 {
                    shade(pixel, coverage);
                }
            });
        }
    }

    /// Calls `shade` with each pixel under a square round `at`, whose `side` is at least 1, and its coverage.
    #[inline]
    pub fn dot(&mut self, at: Vec2, side: f32, shade: impl Fn(&mut P, f32)) {
        self.rectangle(at, Vec2::splat(0.5 * side), |pixel, offset| {
            shade(pixel, (0.5 * side + 0.5 - offset.abs()).clamp(Vec2::ZERO, Vec2::ONE).element_product());
        });
    }

    /// Calls `shade` with each pixel within `reach` of `at` along each axis, and its offset from there.
    #[inline]
    pub fn rectangle(&mut self, at: Vec2, reach: Vec2, shade: impl Fn(&mut P, Vec2)) {
        let Clip { columns, rows } = self.clip.within(at - reach, at + reach);
        for row in rows {
            self.scan(row, columns.clone(), |pixel, center| shade(pixel, center - at));
        }
    }

    /// Calls `shade` with each pixel under a line, its coverage, and its share of the way along.
    #[inline]
    pub fn line(&mut self, [from, to]: [Vec2; 2], width: f32, shade: impl Fn(&mut P, f32, f32)) {
        let (way, reach) = (to - from, 0.5 * width + 0.5);
        let Clip { columns, rows } = self.clip.within(from.min(to) - reach + 0.5, from.max(to) + reach - 0.5);
        let per_length = way / way.length_squared().max(1e-12);
        for row in rows {
            // A long slanting line touches few of the pixels in its box.
            let columns = if way.y.abs() > 4.0 {
                let crossing = from.x + (row as f32 + 0.5 - from.y) * way.x / way.y;
                let spread = reach * (1.0 + (way.x / way.y).abs());
                narrow(&columns, crossing - spread, crossing + spread)
            } else {
                columns.clone()
            };
            self.scan(row, columns, |pixel, center| {
                let along = per_length.dot(center - from).clamp(0.0, 1.0);
                let coverage = reach - center.distance(from + way * along);
                if coverage > 0.0 {
                    shade(pixel, coverage.min(1.0), along);
                }
            });
        }
    }

    #[inline]
    fn scan(&mut self, row: usize, columns: Range<usize>, visit: impl Fn(&mut P, Vec2)) {
        let start = (row - self.top) * self.width;
        for column in columns {
            visit(&mut self.pixels[start + column], Vec2::new(column as i32 as f32, row as i32 as f32) + 0.5);
        }
    }
}
