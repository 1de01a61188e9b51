//! A back end for `plotters` that notes what is drawn, so that the SVG and the PNG show the same.
//!
//! Its own back ends round to whole pixels, and its bitmap has no smooth lines.

use std::convert::Infallible;

use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
    FontTransform,
};

use crate::font;

/// How many of a sheet's units make one pixel of the SVG.
pub const PIXEL: i32 = 10;

pub type Drawn<T = ()> = Result<T, DrawingErrorKind<Infallible>>;

pub struct Sheet {
    pub size: (u32, u32),
    pub marks: Vec<Mark>,
}

pub struct Mark {
    pub shape: Shape,
    pub color: BackendColor,
    /// The width of its outline; without one it is filled.
    pub stroke: Option<u32>,
}

pub enum Shape {
    Path(Vec<BackendCoord>),
    Circle(BackendCoord, u32),
    Text(Text),
}

pub struct Text {
    pub line: String,
    pub size: f32,
    pub at: BackendCoord,
    /// The share of its width that lies before `at`.
    pub before: f32,
    /// How far below `at` its baseline lies, before it is turned.
    pub drop: f32,
    /// Whether it reads upwards.
    pub is_turned: bool,
}

impl Sheet {
    fn add(&mut self, shape: Shape, style: &impl BackendStyle, fill: bool) {
        if style.color().alpha > 0.0 {
            self.marks.push(Mark {
                shape,
                color: style.color(),
                stroke: (!fill).then(|| style.stroke_width()),
            });
        }
    }
}

impl DrawingBackend for &mut Sheet {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, at: BackendCoord, color: BackendColor) -> Drawn {
        self.draw_circle(at, 1, &color, true)
    }

    fn draw_line<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S) -> Drawn {
        self.draw_path([from, to], style)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        a: BackendCoord,
        b: BackendCoord,
        style: &S,
        fill: bool,
    ) -> Drawn {
        self.add(Shape::Path(vec![a, (b.0, a.1), b, (a.0, b.1), a]), style, fill);
        Ok(())
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Drawn {
        self.add(Shape::Path(path.into_iter().collect()), style, false);
        Ok(())
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Drawn {
        self.add(Shape::Path(path.into_iter().collect()), style, true);
        Ok(())
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        center: BackendCoord,
        radius: u32,
        style: &S,
        fill: bool,
    ) -> Drawn {
        self.add(Shape::Circle(center, radius), style, fill);
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Drawn {
        let (size, anchor) = (style.size() as f32, style.anchor());
        let before = match anchor.h_pos {
            HPos::Left => 0.0,
            HPos::Center => 0.5,
            HPos::Right => 1.0,
        };
        let drop = match anchor.v_pos {
            VPos::Top => font::CAPITALS * size,
            VPos::Center => font::CAPITALS * size / 2.0,
            VPos::Bottom => 0.0,
        };
        if !text.is_empty() {
            let is_turned = matches!(style.transform(), FontTransform::Rotate270);
            let text = Text { line: text.into(), size, at, before, drop, is_turned };
            self.add(Shape::Text(text), &style.color(), true);
        }
        Ok(())
    }

    fn estimate_text_size<S: BackendTextStyle>(&self, text: &str, style: &S) -> Drawn<(u32, u32)> {
        Ok((font::width(text, style.size() as f32) as u32, style.size() as u32))
    }
}
