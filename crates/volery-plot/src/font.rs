//! The built-in font, which measures all labels and draws those of a PNG.

use std::sync::LazyLock;

use tiny_skia::{Path, PathBuilder};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

/// The height of capitals and digits, as a share of the font's size.
pub const CAPITALS: f32 = 0.73;

static FACE: LazyLock<Face> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).expect("the built-in font is sound"));

/// Each letter's glyph and width, in the font's own units.
fn glyphs(text: &str) -> impl Iterator<Item = (GlyphId, f32)> {
    let glyphs = text.chars().map(|letter| FACE.glyph_index(letter).unwrap_or_default());
    glyphs.map(|glyph| (glyph, FACE.glyph_hor_advance(glyph).unwrap_or(0).into()))
}

/// How wide a line of text is.
pub fn width(text: &str, size: f32) -> f32 {
    glyphs(text).map(|(_, width)| width).sum::<f32>() * size / f32::from(FACE.units_per_em())
}

/// Text as one line that XML can hold, cut short with an ellipsis if it is wider than `room`.
pub fn fitted(text: &str, size: f32, room: f32) -> String {
    let is_unfit = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    let mut line: String = text.chars().take(400).map(|it| if is_unfit(it) { ' ' } else { it }).collect();
    if width(&line, size) > room {
        while width(&line, size) + size > room && line.pop().is_some() {}
        line.push('…');
    }
    line
}

/// The outline of a line of text whose baseline starts at the origin, unless it is blank.
pub fn outline(text: &str, size: f32) -> Option<Path> {
    let mut tracer = Tracer { path: PathBuilder::new(), x: 0.0 };
    for (glyph, width) in glyphs(text) {
        FACE.outline_glyph(glyph, &mut tracer);
        tracer.x += width;
    }
    let scale = size / f32::from(FACE.units_per_em());
    tracer.path.finish()?.transform(tiny_skia::Transform::from_scale(scale, -scale))
}

struct Tracer {
    path: PathBuilder,
    /// Where the present letter starts.
    x: f32,
}

impl OutlineBuilder for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.x + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.x + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.x + x1, y1, self.x + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.x + x1, y1, self.x + x2, y2, self.x + x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
