//! The data of a plot, and how it is to be told apart.

/// A value with its error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// Where it lies along the horizontal axis.
    pub x: f64,
    /// Where it lies along the vertical axis.
    pub y: f64,
    /// How far its bar reaches up and down. It has none unless this is a number above 0.
    pub error: f64,
}

impl From<(f64, f64)> for Point {
    fn from((x, y): (f64, f64)) -> Self {
        Self { x, y, error: 0.0 }
    }
}

impl From<(f64, f64, f64)> for Point {
    fn from((x, y, error): (f64, f64, f64)) -> Self {
        Self { x, y, error }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Measured,
    Points,
    Line,
    Expected,
    Theory,
}

/// Points that belong together. One that an axis cannot show, such as NaN, leaves a gap.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// What the legend calls it. Without a name it is not listed.
    pub name: String,
    /// Its points, in the order that a line joins them.
    pub points: Vec<Point>,
    pub(crate) style: Style,
    pub(crate) color: Option<usize>,
}

impl Series {
    /// Marks with error bars, joined by a line.
    pub fn measured(name: impl Into<String>, points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self::new(Style::Measured, name.into(), points)
    }

    /// Marks with error bars.
    pub fn points(name: impl Into<String>, points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self::new(Style::Points, name.into(), points)
    }

    /// A line alone.
    pub fn line(name: impl Into<String>, points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self::new(Style::Line, name.into(), points)
    }

    /// Large hollow marks, within which measured ones stay visible. They are black unless given a colour.
    pub fn expected(name: impl Into<String>, points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self::new(Style::Expected, name.into(), points)
    }

    /// A dashed line. It is black unless given a colour.
    pub fn theory(name: impl Into<String>, points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self::new(Style::Theory, name.into(), points)
    }

    /// Gives it the colour and the mark with this number. Series that choose none take them in turn, from 0.
    pub fn color(self, number: usize) -> Self {
        Self { color: Some(number), ..self }
    }

    fn new(style: Style, name: String, points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self { name, points: points.into_iter().map(Into::into).collect(), style, color: None }
    }
}
