//! Snapshot files: at the end of a run, at intervals on the way, and as the start of the next.

use std::fs::File;
use std::io;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use volery::{Frame, Scene, Snapshot, World};

use crate::text::unreadable;
use crate::{Error, Interest, Result, Sink, StagedFile};

/// Whether a file's name says that it is a snapshot.
pub fn is_snapshot(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("snapshot"))
}

/// Saves a world. The file is replaced only once the new one is whole and on the disk.
///
/// # Errors
/// If it cannot be written.
pub fn save_snapshot(world: &World, path: &Path) -> Result<()> {
    for file in StagedFile::create_all(&[path.into()], &[])? {
        fill_snapshot(&file, |opened| world.save(opened))?;
        file.commit()?;
    }
    Ok(())
}

/// Has `save` write a snapshot to a `file`, which is then on the disk and ready to be committed.
///
/// # Errors
/// Those of `save`, or if it cannot be written. They name the file.
pub fn fill_snapshot(file: &StagedFile, save: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    file.open().and_then(|opened| write(&opened, save)).map_err(|error| file.blame(&error))
}

fn write(file: &File, save: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    save(file)?;
    // A full disk may show only now, and after a power cut a renamed file could otherwise be empty.
    if file.metadata()?.is_file() { file.sync_all() } else { Ok(()) }
}

/// Opens a snapshot, and hands it to `read`. Errors name the file.
pub(crate) fn open<T>(path: &Path, read: impl FnOnce(Snapshot<File>) -> volery::Result<T>) -> Result<T> {
    let file = File::open(path).map_err(|error| unreadable(path, &error))?;
    Snapshot::open(file).and_then(read).map_err(|cause| {
        Error::from(volery::Error { message: format!("{}: {}", path.display(), cause.message), ..cause })
    })
}

/// Writes the world as a run leaves it.
#[derive(Debug)]
pub struct FinalSnapshot(pub File);

impl Sink for FinalSnapshot {
    fn wants(&self, _step: u64, _is_last: bool) -> bool {
        false
    }

    fn write(&mut self, _frame: &Frame, _scene: &Scene) -> io::Result<()> {
        Ok(())
    }

    fn look_last(&mut self, world: &World) -> io::Result<()> {
        write(&self.0, |file| world.save(file))
    }

    fn finish(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// [Saves](save_snapshot) a run as it goes, each time in place of the last.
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
    /// Whether it saves the world at a `step`.
    pub fn is_due(&self, step: u64) -> bool {
        step != self.first_step && step % self.every == 0
    }
}

impl Sink for Checkpoints {
    fn wants(&self, _step: u64, _is_last: bool) -> bool {
        false
    }

    fn write(&mut self, _frame: &Frame, _scene: &Scene) -> io::Result<()> {
        Ok(())
    }

    fn looks_at(&self, step: u64) -> Interest {
        Interest::World.only_if(self.is_due(step))
    }

    fn look(&mut self, world: &World) -> io::Result<()> {
        self.paths
            .iter()
            .try_for_each(|path| save_snapshot(world, path).map_err(|e| io::Error::other(e.cause)))
    }

    fn finish(&mut self) -> io::Result<()> {
        Ok(())
    }
}
