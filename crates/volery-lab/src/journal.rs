//! Finished work on disk, from which a search or a sweep resumes.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;
use volery_io::{Error, Result};

const TITLE: &str = "volery journal";
/// What lies beyond is done again.
const MAX_BYTES: u64 = 1 << 28;
/// A written line survives a kill. To survive a power cut it must reach the disk, which takes longer than a small run.
const SYNC_INTERVAL: Duration = Duration::from_secs(2);

/// A line that names the job, and then a JSON list for each finished part of it.
///
/// It is locked while it is open. A last line that a kill has cut short is dropped.
#[derive(Debug)]
pub struct Journal {
    path: PathBuf,
    file: File,
    text: Vec<u8>,
    synced: Instant,
}

impl Journal {
    /// Opens the journal at `path`, or creates it.
    ///
    /// # Errors
    /// If it cannot be written, is in use, or is some other file.
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
            if !file.metadata()?.is_file() {
                return Err(io::Error::other("it is not a plain file"));
            }
            // Some file systems have no locks, which is no reason to refuse them.
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Err(io::Error::other("another search or sweep is using it"));
            }
            let mut text = Vec::new();
            (&file).take(MAX_BYTES).read_to_end(&mut text)?;
            if !text.starts_with(TITLE.as_bytes()) && !TITLE.as_bytes().starts_with(&text) {
                return Err(io::Error::other("it holds something else"));
            }
            Ok(Self { path: path.into(), file, text, synced: Instant::now() })
        };
        open().map_err(|error| fault(path, &error))
    }

    /// Forgets what it holds, so that the job starts anew.
    pub fn clear(&mut self) {
        self.text.clear();
    }

    /// Whether it holds finished work, and so is worth keeping.
    pub fn has_entries(&self) -> bool {
        self.text.contains(&b']')
    }

    /// The entries that it holds, if they are from the `job` with this `fingerprint` and each one `fits`.
    pub(crate) fn resume<T: DeserializeOwned>(
        &mut self,
        job: &str,
        fingerprint: u64,
        fits: impl Fn(&T) -> bool,
    ) -> Result<Vec<T>> {
        let title = format!("{TITLE} {fingerprint:016x}\n");
        // A power cut can leave zeros in place of the last lines.
        let sound = self.text.split(|&byte| byte == 0).next().unwrap_or_default();
        let whole = sound.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        self.text.truncate(whole);
        if !self.has_entries() {
            self.text = title.clone().into();
        }
        let refuse =
            |why: &str| fault(&self.path, &io::Error::other(why)).with_help("`--restart` discards it");
        let Some(lines) = self.text.strip_prefix(title.as_bytes()) else {
            return Err(refuse(&format!("it is from another {job}, or a scene or the engine has changed")));
        };
        let entries = lines.split_inclusive(|&byte| byte == b'\n').map(|line| {
            serde_json::from_slice(line).ok().filter(&fits).ok_or_else(|| refuse("it is damaged"))
        });
        let entries: Vec<T> = entries.collect::<Result<_>>()?;
        let kept = if entries.is_empty() { 0 } else { self.text.len() };
        let mut trim = || {
            self.file.set_len(kept as u64)?;
            self.file.seek(io::SeekFrom::End(0))?;
            self.file.write_all(&self.text[kept..])
        };
        trim().map_err(|error| fault(&self.path, &error))?;
        Ok(entries)
    }

    /// Adds an entry, whose JSON must be a list.
    pub(crate) fn append(&mut self, entry: &impl Serialize) -> Result<()> {
        let mut write = || {
            let start = self.text.len();
            serde_json::to_writer(&mut self.text, entry)?;
            self.text.push(b'\n');
            self.file.write_all(&self.text[start..])?;
            if self.synced.elapsed() >= SYNC_INTERVAL {
                self.file.sync_data()?;
                self.synced = Instant::now();
            }
            Ok(())
        };
        write().map_err(|error| fault(&self.path, &error))
    }
}

fn fault(path: &Path, error: &io::Error) -> Error {
    Error::new(format!("cannot use the journal {}: {error}", path.display()))
}
