//! The size of a picture.

use std::str::FromStr;

use volery::scene::Space;
use volery::{Error, Result};

/// A picture's width and height in pixels, within the limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    width: u32,
    height: u32,
}

impl Size {
    /// The longest side, which is also the longest that H.264 encoders take.
    pub const MAX_SIDE: u32 = 16_384;
    /// The most pixels: twice those of 8K video.
    pub const MAX_PIXELS: u32 = 8192 * 8192;

    /// `width` by `height` pixels.
    ///
    /// # Errors
    /// If a side is 0, or a limit is passed.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        let sides = 1..=Self::MAX_SIDE;
        if !sides.contains(&width) || !sides.contains(&height) {
            return Err(Error::new("", format!("each side must have 1 to {} pixels", Self::MAX_SIDE)));
        }
        if width * height > Self::MAX_PIXELS {
            return Err(Error::new("", "a picture can have at most as many pixels as 8192x8192"));
        }
        Ok(Self { width, height })
    }

    /// A size with about `area` pixels, in the proportions of `world` as far as they make a picture.
    pub(crate) fn suiting(world: &Space, area: u32) -> Self {
        let aspect = match world.size[..] {
            [width, height] => (width / height).clamp(0.25, 4.0),
            _ => 1.5,
        };
        let height = (f64::from(area) / aspect).sqrt();
        Self { width: (height * aspect).round() as u32, height: height.round() as u32 }.even()
    }

    /// The size with each odd side one pixel longer.
    pub(crate) fn even(self) -> Self {
        Self { width: self.width.next_multiple_of(2), height: self.height.next_multiple_of(2) }
    }

    /// The width of a thin line in a picture of this size, in pixels.
    pub(crate) fn pen(self) -> f32 {
        ((self.area() as f32).sqrt() / 700.0).max(1.0)
    }

    /// The width in pixels.
    pub fn width(self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(self) -> u32 {
        self.height
    }

    /// The number of pixels.
    pub fn area(self) -> usize {
        self.width as usize * self.height as usize
    }
}

impl FromStr for Size {
    type Err = Error;

    /// Reads `WIDTHxHEIGHT`.
    fn from_str(text: &str) -> Result<Self> {
        let side =
            |side: &str| side.trim().parse::<u128>().ok().map(|side| side.try_into().unwrap_or(u32::MAX));
        match text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height))) {
            Some((width, height)) => Self::new(width, height),
            None => Err(Error::new("", "write it as WIDTHxHEIGHT, such as 1280x720")),
        }
    }
}
