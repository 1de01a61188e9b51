//! Plots of lines and of points with error bars, as SVG and PNG. They need no display and no installed font.
//!
//! ```
//! use volery_plot::{Axis, Plot, Series};
//!
//! let plot = Plot::new("Order against noise", Axis::linear("noise"), Axis::linear("order").within(0.0, 1.0))
//!     .with(Series::measured("measured", [(1.0, 0.94, 0.01), (3.0, 0.55, 0.02), (5.0, 0.08, 0.01)]))
//!     .with(Series::expected("published", [(1.0, 0.95), (3.0, 0.57), (5.0, 0.07)]));
//! assert!(plot.svg().contains(">published</text>"));
//! ```

mod axis;
mod chart;
mod font;
mod legend;
mod pen;
mod raster;
mod series;
mod sheet;
mod trace;
mod vector;

pub use axis::Axis;
pub use series::{Point, Series};

/// One panel: a title, two axes and what is drawn between them.
#[derive(Clone, Debug, PartialEq)]
pub struct Plot {
    /// The heading, which may be empty.
    pub title: String,
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// What it shows, in the order of the legend.
    pub series: Vec<Series>,
}

impl Plot {
    /// A plot with nothing in it yet.
    pub fn new(title: impl Into<String>, x: Axis, y: Axis) -> Self {
        Self { title: title.into(), x, y, series: Vec::new() }
    }

    /// Adds a series.
    pub fn with(mut self, series: Series) -> Self {
        self.series.push(series);
        self
    }

    /// The text of an SVG file.
    pub fn svg(&self) -> String {
        svg(std::slice::from_ref(self))
    }

    /// The bytes of a PNG file.
    pub fn png(&self) -> Vec<u8> {
        png(std::slice::from_ref(self))
    }
}

/// The text of an SVG file that has `panels` in rows. Its labels can be edited as text.
pub fn svg(panels: &[Plot]) -> String {
    vector::write(&chart::draw(panels))
}

/// The bytes of a PNG file that has `panels` in rows, each 1,120 by 840 pixels.
pub fn png(panels: &[Plot]) -> Vec<u8> {
    raster::write(&chart::draw(panels))
}
