//! Sinks that paint a run into a PNG, a GIF or an MP4 file, or bake it into a glTF, and the [`Request`] that
//! picks any of Volery's sinks by a file's name.

mod gif;
mod glb;
mod kinds;
mod mp4;
mod quantize;
mod still;
mod video;

use std::io;
use std::ops::RangeInclusive;

use volery::Scene;
use volery_io::{Sink, StagedFile};

use self::glb::Bake;
pub use self::kinds::{Request, is_drawn};
use self::quantize::Quantizer;
use self::still::Still;
use self::video::Video;
use crate::Theme;
use crate::paint::{Painter, Size};

/// The playback speeds that a video can have.
pub const SPEEDS: RangeInclusive<f64> = 0.01..=1e6;

/// A kind of picture file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The last frame, or the middle of the run if a crowd has left by its end.
    Png,
    /// An animation that loops.
    Gif,
    /// H.264 video, encoded by the `ffmpeg` program.
    Mp4,
}

/// What a scene's `view` leaves open about its pictures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// The size; by default one that suits the format, in the world's proportions.
    pub size: Option<Size>,
    /// The overall look.
    pub theme: Theme,
    /// The playback speed, held to [`SPEEDS`]. At 1 a video shows walkers in real time, and flocks at 60
    /// steps a second.
    pub speed: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self { size: None, theme: Theme::default(), speed: 1.0 }
    }
}

impl Options {
    fn playback(&self) -> f64 {
        self.speed.clamp(*SPEEDS.start(), *SPEEDS.end())
    }
}

impl Format {
    /// A sink that writes a run of `scene`, up to the step `scene.steps` at most, to `file`.
    ///
    /// # Errors
    /// If the file cannot be opened, or `ffmpeg` is needed and cannot be started.
    pub fn sink(self, file: &StagedFile, scene: &Scene, options: &Options) -> io::Result<Box<dyn Sink>> {
        let size = |area| options.size.unwrap_or_else(|| Size::suiting(&scene.world, area));
        let painter = |size| Painter::new(scene, options.theme, size);
        let speed = options.playback();
        Ok(match self {
            Self::Png => Box::new(Still::new(scene, options.theme, size(1920 * 1080), file.open()?)),
            Self::Gif => {
                let (size, file) = (size(640 * 360), file.open()?);
                let painter = painter(size);
                let quantizer = Quantizer::new(scene, painter.palette());
                let encode = move |pictures| gif::encode(file, size, quantizer, pictures);
                Box::new(Video::new(painter, gif::FRAME_RATE, speed, encode)?)
            }
            Self::Mp4 => {
                // The one form of video that plays everywhere stores colour in blocks of two by two.
                let size = size(1280 * 720).even();
                let ffmpeg = mp4::Ffmpeg::start(file.path(), size)?;
                Box::new(Video::new(painter(size), mp4::FRAME_RATE, speed, |pictures| {
                    ffmpeg.encode(pictures)
                })?)
            }
        })
    }
}
