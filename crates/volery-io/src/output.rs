//! Output files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf, is_separator};

use volery::{Frame, Scene, World};

use crate::draft::Draft;
use crate::text::folder_of;
use crate::{Error, Interest, Remote, Result, Sink};

/// A file that is written beside its target, and takes the target's place only when it is complete.
///
/// Dropping it removes what was written. A pipe or a device cannot be replaced, and is written directly.
#[derive(Debug)]
pub struct StagedFile {
    name: PathBuf,
    /// The name with all links followed, so that a link stays one.
    target: PathBuf,
    staged: Option<Draft>,
}

impl StagedFile {
    /// Stages a file for each of `names`.
    ///
    /// # Errors
    /// If one cannot be written, stands twice, or is among `inputs`.
    pub fn create_all(names: &[PathBuf], inputs: &[PathBuf]) -> Result<Vec<Self>> {
        let inputs: Vec<PathBuf> = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
        let mut files: Vec<Self> = Vec::new();
        for name in names {
            let file = Self::create(name).map_err(|error| naming(name, &error))?;
            let refuse =
                |why| Err(Error::from(naming(name, &io::Error::other(why))).with_help("choose another name"));
            if inputs.contains(&file.target) {
                return refuse("it is one of this run's inputs");
            }
            if files.iter().any(|other| other.target == file.target) {
                return refuse("it is named as an output twice");
            }
            files.push(file);
        }
        Ok(files)
    }

    /// The absolute path to write to for now.
    pub fn path(&self) -> &Path {
        self.staged.as_ref().map_or(&self.target, Draft::path)
    }

    /// The error with the name of this file, which could not be written.
    pub fn blame(&self, error: &io::Error) -> io::Error {
        naming(&self.name, error)
    }

    /// Opens [`path`](Self::path) for writing.
    ///
    /// # Errors
    /// If the system refuses.
    pub fn open(&self) -> io::Result<File> {
        File::create(self.path())
    }

    /// Writes `text` as the whole file, and puts it in its target's place.
    ///
    /// # Errors
    /// If it cannot be written or renamed.
    pub fn commit_text(self, text: &str) -> io::Result<()> {
        self.fill(text.as_bytes())?;
        self.commit()
    }

    /// Writes `bytes` as the whole file, and leaves the target as it is for now.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn fill(&self, bytes: &[u8]) -> io::Result<()> {
        fs::write(self.path(), bytes).map_err(|error| naming(&self.name, &error))
    }

    /// Puts what was written in its target's place.
    ///
    /// # Errors
    /// If it cannot be renamed.
    pub fn commit(self) -> io::Result<()> {
        let Self { name, target, staged } = self;
        staged.map_or(Ok(()), |staged| staged.replace(&target).map_err(|error| naming(&name, &error)))
    }

    fn create(name: &Path) -> io::Result<Self> {
        let existing = match fs::metadata(name) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            other => Some(other?),
        };
        if existing.as_ref().is_some_and(fs::Metadata::is_dir)
            || name.to_string_lossy().ends_with(is_separator)
        {
            return Err(io::Error::other("it is a folder"));
        }
        if existing.as_ref().is_some_and(|existing| existing.permissions().readonly()) {
            return Err(io::Error::other("it is read-only"));
        }
        let target = if existing.is_some() { name.canonicalize()? } else { resolve_new(name)? };
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Ok(Self { name: name.into(), target, staged: None });
        }
        let staged = Draft::beside(&target)?;
        if let Some(existing) = existing {
            fs::set_permissions(staged.path(), existing.permissions())?;
        }
        Ok(Self { name: name.into(), target, staged: Some(staged) })
    }
}

/// The absolute path of a file that does not exist yet.
fn resolve_new(name: &Path) -> io::Result<PathBuf> {
    let folder = folder_of(name);
    if !folder.is_dir() {
        return Err(io::Error::other(format!("there is no folder {}", folder.display())));
    }
    Ok(folder.canonicalize()?.join(name.file_name().unwrap_or_default()))
}

fn naming(name: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", name.display()))
}

/// A sink and the file that it writes. Its errors name the file.
pub struct Output {
    // The sink stands first so that it has stopped writing when the file is removed.
    sink: Box<dyn Sink>,
    file: StagedFile,
}

impl Output {
    /// Joins `file` to the sink that `open` makes for it.
    ///
    /// # Errors
    /// Those of `open`.
    pub fn new(
        file: StagedFile,
        open: impl FnOnce(&StagedFile) -> io::Result<Box<dyn Sink>>,
    ) -> io::Result<Self> {
        Ok(Self { sink: open(&file).map_err(|error| naming(&file.name, &error))?, file })
    }

    /// Puts the finished file in its target's place.
    ///
    /// # Errors
    /// If it cannot be renamed.
    pub fn commit(self) -> io::Result<()> {
        drop(self.sink);
        self.file.commit()
    }
}

impl Sink for Output {
    fn wants(&self, step: u64, is_last: bool) -> bool {
        self.sink.wants(step, is_last)
    }

    fn announce(&mut self, agents: u64) {
        self.sink.announce(agents);
    }

    fn write(&mut self, frame: &Frame, scene: &Scene) -> io::Result<()> {
        self.sink.write(frame, scene).map_err(|error| naming(&self.file.name, &error))
    }

    fn looks_at(&self, step: u64, is_last: bool) -> Interest {
        self.sink.looks_at(step, is_last)
    }

    fn glance(&mut self, world: &mut dyn Remote) -> io::Result<()> {
        self.sink.glance(world).map_err(|error| naming(&self.file.name, &error))
    }

    fn look(&mut self, world: &World) -> io::Result<()> {
        self.sink.look(world).map_err(|error| naming(&self.file.name, &error))
    }

    fn finish(&mut self) -> io::Result<()> {
        self.sink.finish().map_err(|error| naming(&self.file.name, &error))
    }
}
