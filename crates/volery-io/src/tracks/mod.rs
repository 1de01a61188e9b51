//! Reading trajectories: tables of text, Parquet and extended XYZ, also with gaps and without velocities.
//!
//! Rows that go by frame are streamed. Any other order is sorted in memory.

mod frames;
mod input;
mod layout;
#[cfg(feature = "parquet")]
mod parquet;
mod rows;
mod table;
mod xyz;
mod xyz_keys;

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use volery::Frame;

use self::frames::Framer;
use self::input::{Input, Kind};
pub use self::layout::Facts;
pub use self::rows::Ids;
use self::rows::{Row, Rows};
pub use crate::table::metres;
use crate::{Error, Result};

/// The most rows of a file that has to be sorted, which then take 3.6 GB.
pub const MAX_UNSORTED_ROWS: usize = 50_000_000;
/// So many rows are read first, to see whether they go by frame.
const FIRST_ROWS: usize = 1 << 17;

/// What a file does not say itself, and which part of it is wanted. An option outranks the file.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Frames a second.
    pub frame_rate: Option<f64>,
    /// The metres in one of the file's lengths.
    pub unit: Option<f64>,
    /// The length after which each axis repeats, in the lengths of the frames; zero where it does not.
    pub period: Vec<f64>,
    /// The names of the columns in order, in place of the header.
    pub columns: Vec<String>,
    /// Whether to pass over `z`.
    pub is_flat: bool,
    /// The groups to keep; all if there are none.
    pub groups: Vec<String>,
    /// The ids to keep; all if there are none.
    pub ids: Vec<Ids>,
    /// The frames to keep, by the file's numbers or else its times.
    pub frames: Option<RangeInclusive<f64>>,
    /// Two opposite corners, in x and y, of the box within which agents are kept.
    pub within: Option<[[f64; 2]; 2]>,
}

/// Something that takes the frames of a file.
pub trait Watcher {
    /// Takes the next frame. Its lengths are metres if the [`Facts`] have a unit, and its time is in frames if they
    /// have no clock. A velocity that cannot be told is NaN.
    ///
    /// # Errors
    /// Any, which ends the reading.
    fn watch(&mut self, frame: &Frame) -> Result<()>;
}

/// Gives each frame of a file to the watcher that `start` makes, and returns that watcher.
///
/// If the rows turn out late not to go by frame, the watcher is dropped and another is made.
///
/// # Errors
/// If the file is no trajectory, a row is at fault, or the options leave nothing; and those of the watcher.
pub fn read<W: Watcher>(
    path: &Path,
    options: &Options,
    start: impl FnMut(&Facts) -> Result<W>,
) -> Result<(W, Facts)> {
    read_from(&Input::file(path), options, start)
}

/// Like [`read`], for a file's content. Errors call it `name`.
///
/// # Errors
/// As for [`read`].
pub fn read_bytes<W: Watcher>(
    name: &Path,
    bytes: &Arc<Vec<u8>>,
    options: &Options,
    start: impl FnMut(&Facts) -> Result<W>,
) -> Result<(W, Facts)> {
    read_from(&Input::memory(name, bytes), options, start)
}

/// The scene that made a Parquet or XYZ trajectory, as TOML; nothing for any other kind of file.
///
/// # Errors
/// If it is one of those two, but is damaged or carries no scene.
pub fn carried_scene(path: &Path) -> Result<Option<String>> {
    let input = Input::file(path);
    if input.kind() == Kind::Table {
        return Ok(None);
    }
    let none = || {
        input.blame(
            Error::new("this trajectory carries no scene").with_help("only those that Volery wrote do"),
        )
    };
    input.open(&Options::default())?.remarks.scene.ok_or_else(none).map(Some)
}

fn read_from<W: Watcher>(
    input: &Input,
    options: &Options,
    mut start: impl FnMut(&Facts) -> Result<W>,
) -> Result<(W, Facts)> {
    let mut rows = Rows::open(input, options)?;
    let mut watcher = start(&rows.facts)?;
    let mut held: Vec<Row> = rows.by_ref().take(FIRST_ROWS).collect::<Result<_>>()?;
    if held.is_sorted_by_key(|row| row.frame) {
        if feed(std::mem::take(&mut held), &mut rows, &mut watcher)? {
            return Ok((watcher, rows.facts));
        }
        if !input.can_repeat() {
            let error = Error::new("the frames go back here, and a pipe cannot be read a second time");
            return Err(rows.blame_row(error.with_help("save it as a file first")));
        }
        drop(watcher);
        rows = Rows::open(input, options)?;
        watcher = start(&rows.facts)?;
    }
    for row in rows.by_ref() {
        if held.len() == MAX_UNSORTED_ROWS || held.try_reserve(1).is_err() {
            let message =
                format!("more than {} rows do not go by frame, too many to sort in memory", held.len());
            return Err(input.blame(Error::new(message).with_help("sort them by frame")));
        }
        held.push(row?);
    }
    held.sort_unstable_by(|a, b| a.frame.total_cmp(&b.frame).then(a.id.cmp(&b.id)));
    feed(held, &mut rows, &mut watcher)?;
    Ok((watcher, rows.facts))
}

/// Makes frames of the `held` rows and the rest, and says whether they went by frame to the end.
fn feed(held: Vec<Row>, rows: &mut Rows, watcher: &mut impl Watcher) -> Result<bool> {
    let (mut framer, mut held) = (Framer::new(&rows.facts, rows.options), held.into_iter());
    let mut present: Vec<Row> = Vec::new();
    loop {
        let next = held.next().map(Ok).or_else(|| rows.next()).transpose()?;
        if let Some(first) = present.first().filter(|first| next.is_none_or(|next| next.frame != first.frame))
        {
            if next.is_some_and(|next| next.frame < first.frame) {
                return Ok(false);
            }
            let moment = (first.frame, first.time);
            present.retain(Row::is_present);
            if !present.is_sorted_by_key(|row| row.id) {
                present.sort_unstable_by_key(|row| row.id);
            }
            if let Some([twin, _]) = present.array_windows().find(|[one, next]| one.id == next.id) {
                return Err(rows.blame_twins(twin));
            }
            framer.push(moment, &present, watcher)?;
            present.clear();
        }
        let Some(next) = next else { break };
        present.push(next);
    }
    framer.finish(watcher)?;
    rows.facts.jumps = framer.has_jumps();
    rows.check_end(framer.delivered).map(|()| true)
}
