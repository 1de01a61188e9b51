//! The scores of each finished generation on disk, from which a search resumes.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use volery_io::{Error, Result};

const TITLE: &str = "volery tune journal";
/// More than the scores of the largest study take.
const MAX_BYTES: u64 = 1 << 28;

/// A line that names the study, and then a JSON list of scores for each generation.
///
/// It is locked while it is open. A last line that a kill has cut short is dropped.
#[derive(Debug)]
pub struct Journal {
    path: PathBuf,
    file: File,
    text: Vec<u8>,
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
                return Err(io::Error::other("another search is using it"));
            }
            let mut text = Vec::new();
            (&file).take(MAX_BYTES).read_to_end(&mut text)?;
            if !text.starts_with(TITLE.as_bytes()) && !TITLE.as_bytes().starts_with(&text) {
                return Err(io::Error::other("it holds something else"));
            }
            Ok(Self { path: path.into(), file, text })
        };
        open().map_err(|error| fault(path, &error))
    }

    /// Forgets what it holds, so that the search starts anew.
    pub fn clear(&mut self) {
        self.text.clear();
    }

    /// Whether it holds a finished generation, and so is worth keeping.
    pub fn has_scores(&self) -> bool {
        self.text.contains(&b']')
    }

    /// The scores that it holds, if they are from the study with this `fingerprint`.
    pub(super) fn resume(&mut self, fingerprint: u64, population: usize) -> Result<Vec<Vec<f64>>> {
        let title = format!("{TITLE} {fingerprint:016x}\n");
        let whole = self.text.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        self.text.truncate(whole);
        if !self.has_scores() {
            self.text = title.clone().into();
        }
        let refuse =
            |why: &str| fault(&self.path, &io::Error::other(why)).with_help("`--restart` discards it");
        let Some(lines) = self.text.strip_prefix(title.as_bytes()) else {
            return Err(refuse("it is from another study, or the scenes or the engine have changed"));
        };
        let history = lines.split_inclusive(|&byte| byte == b'\n').map(|line| {
            let scores =
                serde_json::from_slice(line).ok().filter(|scores: &Vec<f64>| scores.len() == population);
            scores.ok_or_else(|| refuse("it is damaged"))
        });
        let history: Vec<Vec<f64>> = history.collect::<Result<_>>()?;
        let kept = if history.is_empty() { 0 } else { self.text.len() };
        let mut trim = || {
            self.file.set_len(kept as u64)?;
            self.file.seek(io::SeekFrom::End(0))?;
            self.file.write_all(&self.text[kept..])
        };
        trim().map_err(|error| fault(&self.path, &error))?;
        Ok(history)
    }

    pub(super) fn append(&mut self, scores: &[f64]) -> Result<()> {
        let line = format!("{}\n", serde_json::json!(scores));
        self.text.extend(line.as_bytes());
        let written = self.file.write_all(line.as_bytes()).and_then(|()| self.file.sync_data());
        written.map_err(|error| fault(&self.path, &error))
    }
}

fn fault(path: &Path, error: &io::Error) -> Error {
    Error::new(format!("cannot use the journal {}: {error}", path.display()))
}
