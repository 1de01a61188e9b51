//! A file that is being written, and goes away unless it is completed.

use std::fs::File;
use std::io;
use std::path::Path;

use tempfile::TempPath;

use crate::text::folder_of;

/// A new file in the folder of the one that it is to replace. Dropping it removes it.
#[derive(Debug)]
pub(crate) enum Draft {
    /// It has no name yet, so not even a kill leaves it behind. The path leads to it while it is open.
    #[cfg(target_os = "linux")]
    Nameless { _open: std::os::fd::OwnedFd, path: std::path::PathBuf },
    /// Where the system has no such files.
    Hidden(TempPath),
}

impl Draft {
    pub fn beside(target: &Path) -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        if let Ok(draft) = Self::nameless(folder_of(target)) {
            return Ok(draft);
        }
        // `tempfile`'s own way to create one would make it private.
        hidden(target, |path| File::create_new(path).map(drop)).map(Self::Hidden)
    }

    /// The path to write to, also for another program.
    pub fn path(&self) -> &Path {
        match self {
            #[cfg(target_os = "linux")]
            Self::Nameless { path, .. } => path,
            Self::Hidden(path) => path,
        }
    }

    /// Puts it in the place of `target`, in one step.
    pub fn replace(self, target: &Path) -> io::Result<()> {
        let named = match self {
            #[cfg(target_os = "linux")]
            Self::Nameless { ref path, .. } => {
                use rustix::fs::{AtFlags, CWD, linkat};
                hidden(target, |name| Ok(linkat(CWD, path, CWD, name, AtFlags::SYMLINK_FOLLOW)?))?
            }
            Self::Hidden(path) => path,
        };
        Ok(named.persist(target)?)
    }

    #[cfg(target_os = "linux")]
    fn nameless(folder: &Path) -> io::Result<Self> {
        use std::os::fd::AsRawFd;

        use rustix::fs::{OFlags, open};

        let file = open(folder, OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC, 0o666.into())?;
        let path = Path::new("/proc/self/fd").canonicalize()?.join(file.as_raw_fd().to_string());
        Ok(Self::Nameless { _open: file, path })
    }
}

/// Has `make` make a file beside `target`, under a name that is free.
fn hidden(target: &Path, make: impl FnMut(&Path) -> io::Result<()>) -> io::Result<TempPath> {
    let file = tempfile::Builder::new().prefix(".volery-").suffix(".tmp").make_in(folder_of(target), make)?;
    Ok(file.into_temp_path())
}
