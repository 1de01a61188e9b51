//! The colours, marks and lines that tell series apart.

use std::convert::Infallible;
use std::f64::consts::TAU;

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;

use crate::Series;
use crate::series::Style;
use crate::sheet::{PIXEL, Sheet};

pub type Area<'a> = DrawingArea<&'a mut Sheet, Shift>;
pub type Done = Result<(), DrawingAreaErrorKind<Infallible>>;
/// A place on a panel.
pub type Spot = (i32, i32);

pub const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);
/// Mostly Okabe and Ito's, which the colour-blind can tell apart. With five marks they give 35 looks.
const COLORS: [RGBColor; 7] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0x66, 0x66, 0x66),
];
/// After the circle: each mark's corners, the turn to its first, and its radius against the circle's.
const POLYGONS: [(u8, f64, f64); 4] = [(4, 0.125, 1.25), (3, 0.75, 1.4), (4, 0.0, 1.3), (3, 0.25, 1.4)];

#[derive(Clone, Copy)]
pub struct Pen {
    style: Style,
    color: RGBColor,
    mark: usize,
}

impl Pen {
    /// A pen for each series.
    pub fn all(series: &[Series]) -> Vec<Self> {
        let mut turns = 0..;
        let pens = series.iter().map(|&Series { style, color, .. }| {
            let is_reference = matches!(style, Style::Expected | Style::Theory);
            let number = if color.is_some() || is_reference { color } else { turns.next() };
            let color = number.map_or(INK, |number| COLORS[number % COLORS.len()]);
            Self { style, color, mark: number.unwrap_or(0) % (POLYGONS.len() + 1) }
        });
        pens.collect()
    }

    pub fn has_line(self) -> bool {
        matches!(self.style, Style::Measured | Style::Line | Style::Theory)
    }

    pub fn has_marks(self) -> bool {
        matches!(self.style, Style::Measured | Style::Points | Style::Expected)
    }

    pub fn line(self, area: &Area, path: Vec<Spot>) -> Done {
        match self.style {
            Style::Measured => area.draw(&PathElement::new(path, self.color.stroke_width(12))),
            Style::Line => area.draw(&PathElement::new(path, self.color.stroke_width(16))),
            Style::Theory => {
                area.draw(&DashedPathElement::new(path, 5 * PIXEL, 4 * PIXEL, self.color.stroke_width(12)))
            }
            Style::Points | Style::Expected => Ok(()),
        }
    }

    /// An error bar between two heights, with a cap at either end.
    pub fn bar(self, area: &Area, x: i32, [low, high]: [i32; 2]) -> Done {
        let (left, right) = (x - 3 * PIXEL, x + 3 * PIXEL);
        let path = vec![(left, low), (right, low), (x, low), (x, high), (left, high), (right, high)];
        area.draw(&PathElement::new(path, self.color.stroke_width(10)))
    }

    pub fn mark(self, area: &Area, (x, y): Spot) -> Done {
        let is_hollow = self.style == Style::Expected;
        let (radius, style) =
            if is_hollow { (58, self.color.stroke_width(11)) } else { (28, self.color.filled()) };
        let Some(&(corners, first, size)) = POLYGONS.get(self.mark.wrapping_sub(1)) else {
            return area.draw(&Circle::new((x, y), radius, style));
        };
        let corner = |number: u8| {
            let (sin, cos) = libm::sincos(TAU * (first + f64::from(number) / f64::from(corners)));
            let reach = size * f64::from(radius);
            (x + (reach * cos).round() as i32, y + (reach * sin).round() as i32)
        };
        let path: Vec<Spot> = (0..=corners).map(corner).collect();
        if is_hollow {
            area.draw(&PathElement::new(path, style))
        } else {
            area.draw(&Polygon::new(path, style))
        }
    }
}

/// The style of text whose size is in a sheet's units.
pub fn lettering(size: i32) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&INK)
}
