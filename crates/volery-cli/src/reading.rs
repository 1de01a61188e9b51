//! The options for reading a trajectory, which `volery measure` and `volery studio` share.

use volery_io::tracks::{self, Ids, Options};

use crate::recording::positive;

#[derive(clap::Args, Default, PartialEq)]
pub struct Reading {
    /// Frames a second [default: the file's]
    #[arg(long, alias = "frame-rate", value_name = "RATE", value_parser = positive, help_heading = "The file")]
    fps: Option<f64>,
    /// Its unit of length: m, cm, mm, or the metres in one, such as a pixel [default: the file's]
    #[arg(long, value_parser = unit, help_heading = "The file")]
    unit: Option<f64>,
    /// The size of a space whose edges wrap, with 0 for an axis that does not
    #[arg(long, value_name = "W,H[,D]", value_delimiter = ',', value_parser = period, help_heading = "The file")]
    pub wrap: Vec<f64>,
    /// The names of its columns in order, in place of a header
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', help_heading = "The file")]
    columns: Vec<String>,
    /// Pass over its z
    #[arg(long, help_heading = "The file")]
    flat: bool,
    /// Keep only these groups
    #[arg(long = "group", value_name = "NAME,...", value_delimiter = ',', help_heading = "Selection")]
    groups: Vec<String>,
    /// Keep only these ids, such as 0-13,20
    #[arg(long, value_name = "ID,...", value_delimiter = ',', help_heading = "Selection")]
    ids: Vec<Ids>,
    /// The first frame to keep, by the file's numbers or else its times
    #[arg(long, value_name = "FRAME", value_parser = number, help_heading = "Selection")]
    from: Option<f64>,
    /// The last frame to keep
    #[arg(long, value_name = "FRAME", value_parser = number, help_heading = "Selection")]
    to: Option<f64>,
}

impl Reading {
    pub fn options(&self) -> Options {
        let frames = self.from.unwrap_or(f64::NEG_INFINITY)..=self.to.unwrap_or(f64::INFINITY);
        Options {
            frame_rate: self.fps,
            unit: self.unit,
            period: self.wrap.clone(),
            columns: self.columns.clone(),
            is_flat: self.flat,
            groups: self.groups.clone(),
            ids: self.ids.clone(),
            frames: self.from.or(self.to).map(|_| frames),
            within: None,
        }
    }
}

pub fn number(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite()).ok_or("it must be a number")
}

fn period(text: &str) -> Result<f64, String> {
    if number(text) == Ok(0.0) { Ok(0.0) } else { positive(text.trim()).map_err(|fault| fault + ", or 0") }
}

fn unit(text: &str) -> Result<f64, &'static str> {
    let factor = || positive(text).ok().filter(|&factor| factor <= 1e4);
    tracks::metres(&text.to_lowercase())
        .or_else(factor)
        .ok_or("it must be m, cm, mm or a number of metres up to 10000")
}
