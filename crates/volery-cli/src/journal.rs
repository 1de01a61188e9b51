//! The journal of a long job, and the files that the job ends with.

use std::fs;
use std::path::{Path, PathBuf};

use clap::ValueHint;
use volery_io::{Result, StagedFile};
use volery_lab::Journal;

use crate::console;

#[derive(clap::Args)]
pub struct JournalOptions {
    /// Keep the journal here, to add to the job later [default: beside the output, until the end]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Output")]
    journal: Option<PathBuf>,
    /// Discard what the journal holds
    #[arg(long, help_heading = "Output")]
    restart: bool,
}

impl JournalOptions {
    /// Checks that `outputs` can be written, and does a `job` that writes them, with a journal named after `main`.
    pub fn keep<T>(
        &self,
        main: &Path,
        outputs: &[PathBuf],
        inputs: &[PathBuf],
        job: impl FnOnce(&mut Journal) -> Result<T>,
    ) -> Result<T> {
        let path = self.journal.clone().unwrap_or_else(|| main.with_extension("journal"));
        // A trial only: files that were staged now would be left behind by a kill.
        StagedFile::create_all(&[outputs, std::slice::from_ref(&path)].concat(), inputs)?;

        let mut journal = Journal::open(&path)?;
        let was_empty = !journal.has_entries();
        if self.restart {
            journal.clear();
        }
        let outcome = job(&mut journal);
        let is_spent =
            if outcome.is_ok() { self.journal.is_none() } else { was_empty && !journal.has_entries() };
        drop(journal);
        if is_spent {
            fs::remove_file(path).ok();
        }
        outcome
    }
}

/// Writes whole files. None takes its place before all are written.
pub fn write_all(names: &[PathBuf], contents: &[Vec<u8>]) -> Result<()> {
    let files = StagedFile::create_all(names, &[])?;
    files.iter().zip(contents).try_for_each(|(file, bytes)| file.fill(bytes))?;
    for (file, name) in files.into_iter().zip(names) {
        file.commit()?;
        console::wrote(name);
    }
    Ok(())
}
