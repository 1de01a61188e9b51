//! A walker's look: a ladybird or a person from above, as a list of parts that any renderer can paint.
//!
//! Its body is the disc of radius 1, it faces along x, and each part is also painted mirrored in y.

use volery::scene::Figure;

use crate::{Rgb, Theme};

/// How far from its centre anything of a figure lies.
pub const REACH: f32 = 1.5;
/// A part is in full view at this many times its [`least_radius`](Part::least_radius).
pub const FADE: f32 = 1.5;
/// The most [`parts`] that one has.
pub const MOST_PARTS: usize = 14;

/// The colours of a crowd's groups. The first two, which often meet, differ in lightness as well as in hue.
pub const SHELLS: [Rgb; 8] = [
    [232, 52, 44],
    [250, 200, 48],
    [74, 152, 240],
    [96, 196, 104],
    [184, 124, 236],
    [250, 138, 40],
    [64, 208, 204],
    [248, 140, 184],
];

const BLACK: Rgb = [16, 13, 18];
const WHITE: Rgb = [255, 252, 244];

/// A line with round ends, or a disc if its ends are one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Part {
    /// The two ends of its middle line.
    pub ends: [[f32; 2]; 2],
    /// Half its width.
    pub radius: f32,
    /// What is mixed into the walker's own colour.
    pub tint: Rgb,
    /// How much of the tint, from 0 to 1.
    pub strength: f32,
    /// Whether it may reach beyond the body. The other parts are cut off there.
    pub sticks_out: bool,
    /// It shows only on a body whose radius has more pixels than this. On a smaller one it would be dirt.
    pub least_radius: f32,
}

impl Part {
    fn line(ends: [[f32; 2]; 2], radius: f32, tint: Rgb, least_radius: f32) -> Self {
        Self { ends, radius, tint, strength: 1.0, sticks_out: false, least_radius }
    }

    fn disc(center: [f32; 2], radius: f32, tint: Rgb, least_radius: f32) -> Self {
        Self::line([center; 2], radius, tint, least_radius)
    }

    /// How much of it shows on a body with a radius of so many pixels.
    pub fn opacity(&self, pixels: f32) -> f32 {
        ((pixels / self.least_radius - 1.0) / (FADE - 1.0)).clamp(0.0, 1.0)
    }
}

/// The parts, in the order of painting.
pub fn parts(figure: Figure, theme: Theme) -> Vec<Part> {
    match figure {
        Figure::Ladybird => ladybird(theme).into(),
        Figure::Person => person().into(),
    }
}

fn person() -> [Part; 4] {
    [
        // The room that it takes, its shoulders, its face and its hair.
        Part { strength: 0.45, ..Part::disc([0.0; 2], 2.0, BLACK, 2.0) },
        Part { strength: 0.0, ..Part::line([[-0.08, 0.0], [-0.08, 0.5]], 0.46, BLACK, 2.0) },
        Part::disc([0.42, 0.0], 0.3, WHITE, 3.0),
        Part::disc([0.14, 0.0], 0.43, BLACK, 2.5),
    ]
}

fn ladybird(theme: Theme) -> [Part; MOST_PARTS] {
    // Black antennae would be lost on a dark floor.
    let feeler = theme.pick([176, 180, 194], BLACK);
    let antenna = |ends, radius| Part { sticks_out: true, ..Part::line(ends, radius, feeler, 3.5) };
    let shell = |radius, strength, least| Part { strength, ..Part::disc([0.0; 2], radius, BLACK, least) };
    [
        antenna([[0.9, 0.13], [1.17, 0.23]], 0.028),
        antenna([[1.17, 0.23], [1.32, 0.42]], 0.028),
        antenna([[1.32, 0.42]; 2], 0.07),
        // The shell, and a darker rim that parts it from its neighbours in a crush.
        shell(2.0, 0.0, 0.01),
        shell(2.0, 0.4, 5.0),
        shell(0.92, 0.0, 0.01),
        // The line between the wings, and seven spots.
        Part::line([[0.5, 0.0], [-1.0, 0.0]], 0.028, BLACK, 4.5),
        Part::disc([0.36, 0.0], 0.17, BLACK, 5.0),
        Part::disc([0.16, 0.58], 0.15, BLACK, 3.0),
        Part::disc([-0.2, 0.3], 0.18, BLACK, 2.5),
        Part::disc([-0.55, 0.52], 0.125, BLACK, 3.5),
        // The head, and its eyes.
        Part::disc([1.02, 0.0], 0.58, BLACK, 1.0),
        Part::disc([0.74, 0.23], 0.135, WHITE, 5.0),
        Part::disc([0.785, 0.215], 0.07, BLACK, 7.0),
    ]
}
