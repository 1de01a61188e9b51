//! Snapshot files: at the end of a run, at intervals on the way, and as the start of the next.

use std::fs::File;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fmt, io};

use volery::{Scene, Snapshot, World};

use crate::text::unreadable;
use crate::{Error, Interest, Remote, Result, Sink, StagedFile};

/// Whether a file's name says that it is a snapshot.
pub fn is_snapshot(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("snapshot"))
}

/// Has `save` write a snapshot, and waits until that is on the disk.
fn write(file: &File, save: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    save(file)?;
    // A full disk may show only now, and after a power cut a renamed file could otherwise be empty.
    if file.metadata()?.is_file() { file.sync_all() } else { Ok(()) }
}

/// A snapshot file whose head has been read, for a scene whose world may be asked for later.
pub(crate) struct Opened {
    path: PathBuf,
    /// The step that it was saved at.
    pub step: u64,
    /// The rest of the file, for the first who asks.
    rest: Mutex<Option<Snapshot<File>>>,
}

impl Opened {
    /// Opens a snapshot as far as its scene. Errors name the file.
    pub fn new(path: &Path) -> Result<(Self, Scene)> {
        let saved = Self::open(path)?;
        let (step, scene) = (saved.steps_taken(), saved.scene().clone());
        Ok((Self { path: path.into(), step, rest: Some(saved).into() }, scene))
    }

    /// Has `restore` read the agents. Errors name the file.
    pub fn read<T>(&self, restore: impl FnOnce(Snapshot<File>) -> volery::Result<T>) -> Result<T> {
        let rest = self.rest.lock().unwrap_or_else(PoisonError::into_inner).take();
        restore(rest.map_or_else(|| Self::open(&self.path), Ok)?).map_err(|cause| naming(&self.path, cause))
    }

    fn open(path: &Path) -> Result<Snapshot<File>> {
        let file = File::open(path).map_err(|error| unreadable(path, &error))?;
        Snapshot::open(file).map_err(|cause| naming(path, cause))
    }
}

impl fmt::Debug for Opened {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at step {}", self.path.display(), self.step)
    }
}

fn naming(path: &Path, cause: volery::Error) -> Error {
    volery::Error { message: format!("{}: {}", path.display(), cause.message), ..cause }.into()
}

/// Writes the world as a run leaves it.
#[derive(Debug)]
pub struct FinalSnapshot(pub File);

impl Sink for FinalSnapshot {
    fn looks_at(&self, _step: u64, is_last: bool) -> Interest {
        Interest::World.only_if(is_last)
    }

    fn look(&mut self, world: &World) -> io::Result<()> {
        write(&self.0, |file| world.save(file))
    }

    fn glance(&mut self, world: &mut dyn Remote) -> io::Result<()> {
        write(&self.0, |file| world.save(file))
    }
}

/// Saves a run on its way, and leaves its last step to a [`FinalSnapshot`].
///
/// Each snapshot replaces the one before only once it is whole and on the disk.
#[derive(Debug)]
pub struct Checkpoints {
    /// The snapshot files.
    pub paths: Vec<PathBuf>,
    /// It saves at each multiple of so many steps.
    pub every: NonZeroU64,
    /// The step that the run starts at, which is not saved.
    pub first_step: u64,
}

impl Checkpoints {
    fn keep(&self, mut save: impl FnMut(&File) -> io::Result<()>) -> io::Result<()> {
        for file in StagedFile::create_all(&self.paths, &[]).map_err(|error| io::Error::other(error.cause))? {
            file.open().and_then(|opened| write(&opened, &mut save)).map_err(|error| file.blame(&error))?;
            file.commit()?;
        }
        Ok(())
    }
}

impl Sink for Checkpoints {
    fn looks_at(&self, step: u64, is_last: bool) -> Interest {
        Interest::World.only_if(step % self.every == 0 && step != self.first_step && !is_last)
    }

    fn look(&mut self, world: &World) -> io::Result<()> {
        self.keep(|file| world.save(file))
    }

    fn glance(&mut self, world: &mut dyn Remote) -> io::Result<()> {
        self.keep(|file| world.save(file))
    }
}
