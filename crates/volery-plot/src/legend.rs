//! The legend, and a place for it where it hides nothing.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::pen::{Area, Done, Pen, Spot, lettering};
use crate::sheet::PIXEL;
use crate::trace::Frame;
use crate::{Series, font};

const SIZE: i32 = 12 * PIXEL;
const ROW: i32 = 18 * PIXEL;
/// The length of a sample of a line.
const SAMPLE: i32 = 22 * PIXEL;
const MARGIN: i32 = 7 * PIXEL;
const BORDER: RGBColor = RGBColor(0xbb, 0xbb, 0xbb);
const MAX_ROWS: usize = 17;
const MAX_NAME: i32 = 270 * PIXEL;

pub struct Legend {
    rows: Vec<(String, Option<Pen>)>,
}

impl Legend {
    pub fn new(series: &[Series], pens: &[Pen]) -> Self {
        let named = series.iter().zip(pens).filter(|(series, _)| !series.name.is_empty());
        let row = |(series, &pen): (&Series, _)| {
            (font::fitted(&series.name, SIZE as f32, MAX_NAME as f32), Some(pen))
        };
        let mut rows: Vec<_> = named.map(row).collect();
        if rows.len() > MAX_ROWS {
            let more = rows.split_off(MAX_ROWS - 1).len();
            rows.push((format!("and {more} more"), None));
        }
        Self { rows }
    }

    /// Its width and height, with a margin.
    pub fn size(&self) -> Spot {
        let widths = self.rows.iter().map(|(name, _)| font::width(name, SIZE as f32) as i32);
        widths
            .max()
            .map_or((0, 0), |widest| (SAMPLE + widest + 3 * MARGIN, self.rows.len() as i32 * ROW + MARGIN))
    }

    /// Where it can start in a frame, at a corner or along an edge, clear of all that is `inked`.
    pub fn free_place(&self, (x, y): &Frame, inked: &[Spot]) -> Option<Spot> {
        let (width, height) = self.size();
        let (across, down) = (x.len() as i32 - width - 2 * MARGIN, y.len() as i32 - height - 2 * MARGIN);
        let halves = [(2, 0), (0, 0), (2, 2), (0, 2), (2, 1), (0, 1), (1, 0), (1, 2)];
        let places =
            halves.map(|(i, j)| (x.start + MARGIN + across * i / 2, y.start + MARGIN + down * j / 2));
        places.into_iter().filter(|_| across >= 0 && down >= 0).find(|&(left, top)| {
            let (columns, rows) = (left - MARGIN..left + width + MARGIN, top - MARGIN..top + height + MARGIN);
            !inked.iter().any(|(x, y)| columns.contains(x) && rows.contains(y))
        })
    }

    pub fn draw(&self, area: &Area, (left, top): Spot) -> Done {
        let (width, height) = self.size();
        for style in [WHITE.filled(), BORDER.stroke_width(7)].into_iter().filter(|_| width > 0) {
            area.draw(&Rectangle::new([(left, top), (left + width, top + height)], style))?;
        }
        let style = lettering(SIZE).pos(Pos::new(HPos::Left, VPos::Center));
        for (row, (name, pen)) in (0..).zip(&self.rows) {
            let (x, y) = (left + MARGIN, top + MARGIN.midpoint(ROW) + row * ROW);
            area.draw_text(name, &style, (x + SAMPLE + MARGIN, y))?;
            let Some(pen) = pen else { continue };
            pen.line(area, vec![(x, y), (x + SAMPLE, y)])?;
            if pen.has_marks() {
                pen.mark(area, (x + SAMPLE / 2, y))?;
            }
        }
        Ok(())
    }
}
