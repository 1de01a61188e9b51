//! A trajectory, read whole into memory, so that any frame is at hand.

use std::path::Path;
use std::sync::Arc;

use volery::Frame;
use volery_io::tracks::{self, Facts, Options, Watcher};
use volery_io::{Error, Result};

use super::reel::Reel;
use super::staging::Staging;
use crate::Limits;

/// The most frames, however few agents they have.
const MAX_FRAMES: usize = 1_000_000;

/// A recorded trajectory that is ready to be played. Copies share their frames.
#[derive(Clone, Debug)]
pub struct Recording {
    pub(super) name: String,
    pub(super) reel: Arc<Reel>,
    pub(super) staging: Staging,
}

impl Recording {
    /// Reads a file of any format that [`tracks::read`] does.
    ///
    /// # Errors
    /// As for [`tracks::read`], and if the trajectory is beyond `limits`.
    pub fn open(path: &Path, options: &Options, limits: &Limits) -> Result<Self> {
        let read = tracks::read(path, options, |_| Ok(Reader::new(limits)))?;
        Ok(Self::new(path, read, limits))
    }

    /// Like [`Recording::open`], for the content of a file with this name.
    pub(super) fn from_bytes(
        name: &Path,
        bytes: Vec<u8>,
        options: &Options,
        limits: &Limits,
    ) -> Result<Self> {
        let read = tracks::read_bytes(name, &Arc::new(bytes), options, |_| Ok(Reader::new(limits)))?;
        Ok(Self::new(name, read, limits))
    }

    fn new(path: &Path, (reader, facts): (Reader, Facts), limits: &Limits) -> Self {
        let mut reel = reader.reel;
        reel.cut_jumps();
        let staging = Staging::new(&reel, &facts, limits);
        reel.face(staging.turning_distance());
        if staging.scene.is_crowd() {
            reel.find_ends();
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        Self { name, reel: Arc::new(reel), staging }
    }
}

/// Fills a reel, up to the limits.
struct Reader<'a> {
    reel: Reel,
    rows: usize,
    limits: &'a Limits,
}

impl<'a> Reader<'a> {
    fn new(limits: &'a Limits) -> Self {
        Self { reel: Reel::default(), rows: 0, limits }
    }
}

impl Watcher for Reader<'_> {
    fn watch(&mut self, frame: &Frame) -> Result<()> {
        self.rows += frame.ids.len();
        let sizes = [
            ("agents in a frame", frame.ids.len(), self.limits.agents),
            ("rows", self.rows, self.limits.recording_rows),
            ("frames", self.reel.stills.len() + 1, MAX_FRAMES),
        ];
        if let Some((things, _, limit)) = sizes.into_iter().find(|(_, count, limit)| count > limit) {
            let message =
                format!("the recording is too large: the studio plays at most {limit} {things} here");
            let help = "`volery studio FILE` plays a part of it with `--from` and `--to`, or `--ids`";
            return Err(Error::new(message).with_help(help));
        }
        self.reel.push(frame);
        Ok(())
    }
}
