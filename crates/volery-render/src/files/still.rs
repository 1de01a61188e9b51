//! A run as a PNG: its last frame, or its middle if a crowd has left by then.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use volery::{Frame, Scene, World};
use volery_io::{Interest, Sink};

use crate::Theme;
use crate::paint::{Painter, Picture, Size};

/// The steps between two counts of a crowd.
const CENSUS: u64 = 10;

pub(super) struct Still {
    scene: Scene,
    theme: Theme,
    size: Size,
    last: Exposure,
    /// How many walkers there were at every [`CENSUS`]th step.
    counts: Vec<usize>,
    /// A crowd as the run found it.
    start: Option<World>,
    file: File,
}

/// Gathers what the picture of one step needs.
struct Exposure {
    painter: Painter,
    /// The step at which the run is meant to end, so that only the steps just before it are traced.
    step: u64,
    /// The newest frame. Whether it is the last shows only when no other follows.
    newest: Frame,
}

impl Exposure {
    fn new(scene: &Scene, theme: Theme, size: Size, step: u64) -> Self {
        Self { painter: Painter::new(scene, theme, size), step, newest: Frame::default() }
    }

    fn develop(&mut self) -> Picture {
        self.painter.paint(&self.newest, self.newest.step as f64)
    }
}

impl Sink for Exposure {
    fn wants(&self, step: u64, is_last: bool) -> bool {
        is_last || self.painter.wants_trace(step, self.step as f64)
    }

    fn write(&mut self, frame: &Frame, scene: &Scene) -> io::Result<()> {
        self.painter.adopt(scene);
        self.painter.trace(frame);
        self.newest.clone_from(frame);
        Ok(())
    }
}

impl Still {
    pub fn new(scene: &Scene, theme: Theme, size: Size, file: File) -> Self {
        let last = Exposure::new(scene, theme, size, scene.steps);
        Self { scene: scene.clone(), theme, size, last, counts: Vec::new(), start: None, file }
    }

    fn is_census(&self, step: u64) -> bool {
        self.scene.is_crowd() && step.is_multiple_of(CENSUS)
    }

    /// The picture of the moment by which half of all the walkers' steps had been taken. That is known only
    /// at the end, so the run is repeated up to there.
    fn middle(&self, mut world: World) -> io::Result<Picture> {
        let mut left = self.counts.iter().sum::<usize>() / 2;
        let before = self.counts.iter().map_while(|&count| left.checked_sub(count).map(|rest| left = rest));
        let steps = before.count() as u64 * CENSUS;
        let mut exposure = Exposure::new(&self.scene, self.theme, self.size, world.steps_taken() + steps);
        volery_io::run(&mut world, steps, &mut [&mut exposure], |_| true)?;
        Ok(exposure.develop())
    }
}

impl Sink for Still {
    fn wants(&self, step: u64, is_last: bool) -> bool {
        self.last.wants(step, is_last) || self.is_census(step)
    }

    fn write(&mut self, frame: &Frame, scene: &Scene) -> io::Result<()> {
        if self.is_census(frame.step) {
            self.counts.push(frame.ids.len());
        }
        self.last.write(frame, scene)
    }

    fn looks_at(&self, _step: u64, _is_last: bool) -> Interest {
        Interest::World.only_if(self.start.is_none() && self.scene.is_crowd())
    }

    fn look(&mut self, world: &World) -> io::Result<()> {
        self.start = Some(world.clone());
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        let picture = match self.start.take().filter(|_| self.last.newest.is_finished) {
            Some(start) => self.middle(start)?,
            None => self.last.develop(),
        };
        let mut file = BufWriter::new(&self.file);
        let mut encoder = png::Encoder::new(&mut file, picture.size.width(), picture.size.height());
        encoder.set_color(png::ColorType::Rgb);
        // The usual level takes ten times as long as the painting.
        encoder.set_compression(png::Compression::Fast);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(picture.pixels.as_flattened())?;
        writer.finish()?;
        file.flush()
    }
}
