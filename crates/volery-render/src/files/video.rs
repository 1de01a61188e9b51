//! A run as evenly timed pictures, which another thread encodes while the next are stepped and painted.

use std::io;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};

use volery::{Frame, Scene};
use volery_io::Sink;

use crate::paint::{Painter, Picture};

/// The frame rate is fixed, so pictures may fall between steps. That keeps motion smooth at any speed.
pub(super) struct Video {
    painter: Painter,
    frame_rate: f64,
    speed: f64,
    steps_per_second: f64,
    /// The moment, in steps, from which that pace has held, and the pictures since.
    epoch: f64,
    painted: u64,
    /// `None` once the encoder has ended.
    encoder: Option<(SyncSender<Picture>, JoinHandle<io::Result<()>>)>,
}

impl Video {
    pub fn new(
        painter: Painter,
        frame_rate: u16,
        speed: f64,
        encode: impl FnOnce(Receiver<Picture>) -> io::Result<()> + Send + 'static,
    ) -> io::Result<Self> {
        let (sender, receiver) = mpsc::sync_channel(2);
        let thread = thread::Builder::new().name("encoder".into()).spawn(|| encode(receiver))?;
        let (frame_rate, steps_per_second) = (frame_rate.into(), painter.scene().steps_per_second() * speed);
        let encoder = Some((sender, thread));
        Ok(Self { painter, frame_rate, speed, steps_per_second, epoch: 0.0, painted: 0, encoder })
    }

    /// The moment of the next picture, in steps.
    fn due(&self) -> f64 {
        self.epoch + self.painted as f64 * self.steps_per_second / self.frame_rate
    }
}

impl Sink for Video {
    fn wants(&self, step: u64, _is_last: bool) -> bool {
        self.due() <= step as f64 || self.painter.wants_trace(step, self.due())
    }

    fn write(&mut self, frame: &Frame, scene: &Scene) -> io::Result<()> {
        self.painter.adopt(scene);
        if self.due() == 0.0 {
            // A resumed run starts later.
            self.epoch = frame.step as f64;
        }
        let pace = scene.steps_per_second() * self.speed;
        if pace != self.steps_per_second {
            (self.epoch, self.painted, self.steps_per_second) = (self.due(), 0, pace);
        }
        if self.due() > frame.step as f64 {
            self.painter.trace(frame);
        }
        while self.due() <= frame.step as f64 {
            let picture = self.painter.paint(frame, self.due());
            self.painted += 1;
            if self.encoder.as_ref().is_none_or(|(sender, _)| sender.send(picture).is_err()) {
                // Only a failure ends the encoder early, and it knows which.
                return self.finish();
            }
        }
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        let Some((sender, thread)) = self.encoder.take() else { return Ok(()) };
        drop(sender);
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Drop for Video {
    /// After a failed run the encoder must not outlive its file. Its own result no longer matters.
    fn drop(&mut self) {
        self.finish().ok();
    }
}
