//! Reading extended XYZ: frames of a count, a line of keys, and a line for each agent.

use std::borrow::Cow;
use std::io::{BufRead, BufReader, Read};
use std::ops::Range;
use std::path::PathBuf;

use percent_encoding::percent_decode_str;

use super::Options;
use super::input::{Input, Opened, Remarks};
use super::xyz_keys::{Columns, Keys};
use crate::table::{self, Cursor, Header};
use crate::{Error, Line, MAX_SCENE_BYTES, Place, Result, carried, text};

/// The longest line, which is one that carries a scene.
const MAX_LINE_BYTES: u64 = 3 * MAX_SCENE_BYTES;

/// Where a column's cells come from.
#[derive(Clone, Copy)]
enum Origin {
    Step,
    Time,
    /// The row's place in its frame, for want of an id.
    Place,
    /// This word of the row, in which a name may be percent-encoded.
    Name(usize),
    Number(usize),
}

struct Xyz<R> {
    file: PathBuf,
    text: BufReader<R>,
    line: String,
    line_number: usize,
    /// The bytes of each word of a row's line.
    words: Vec<Range<usize>>,
    header: Header,
    origins: Vec<Origin>,
    /// The first frame's `Properties`, which all must have, and the words that it gives a row.
    properties: String,
    width: usize,
    frames: u64,
    /// This frame's step and time, how many rows it has, and how many of them have been read.
    step: String,
    time: String,
    count: u64,
    taken: u64,
}

/// Whether a text starts as extended XYZ does.
pub(super) fn is_start(text: &str) -> bool {
    let mut lines = text.lines();
    lines.next().is_some_and(|count| count.trim().parse::<u64>().is_ok())
        && lines.next().is_some_and(|keys| Keys::of(keys).get("Properties").is_some())
}

pub(super) fn open(input: &Input, options: &Options) -> Result<Opened> {
    if !options.columns.is_empty() {
        return Err(
            input.blame(Error::new("an XYZ file names its own columns").with_help("leave out `--columns`"))
        );
    }
    let mut xyz = Xyz {
        file: input.name.into(),
        text: BufReader::with_capacity(1 << 16, input.text()?),
        line: String::new(),
        line_number: 0,
        words: Vec::new(),
        header: Header::of(Vec::new()),
        origins: Vec::new(),
        properties: String::new(),
        width: 0,
        frames: 0,
        step: String::new(),
        time: String::new(),
        count: 0,
        taken: 0,
    };
    if !xyz.next_frame()? {
        return Err(input.blame(Error::new("the file is empty")));
    }
    let keys = Keys::of(&xyz.line);
    let scene = keys.get(carried::XYZ_KEY).map(|scene| percent_decode_str(scene).decode_utf8_lossy().into());
    let remarks = Remarks { scene, period: keys.period(), ..Remarks::default() };
    let columns = Columns::of(&xyz.properties).map_err(|error| xyz.blame_row(error))?;
    let named = name_columns(&keys, &columns).map_err(|error| xyz.blame_row(error))?;
    let (headings, origins) = named.into_iter().unzip();
    (xyz.header, xyz.origins, xyz.width) = (Header::of(headings), origins, columns.width);
    Ok(Opened { cursor: Box::new(xyz), remarks })
}

/// The columns of a table that the frames can give.
fn name_columns(keys: &Keys, columns: &Columns) -> Result<Vec<(String, Origin)>> {
    let mut named = vec![("step".to_owned(), Origin::Step)];
    named.extend(keys.get("time").map(|_| ("time".into(), Origin::Time)));
    named.push(("id".into(), columns.find(&["id"], 1).map_or(Origin::Place, Origin::Number)));
    named.extend(columns.find(&["type", "species", "Z"], 1).map(|word| ("group".into(), Origin::Name(word))));
    let position = columns.find(&["pos"], 3).ok_or_else(|| Error::new("`Properties` has no `pos:R:3`"))?;
    let velocity = columns.find(&["velo", "vel", "velocities"], 3);
    let axes = if keys.get("dimensions") == Some("2") { "xy" } else { "xyz" };
    for (prefix, start) in [("", position)].into_iter().chain(velocity.map(|start| ("v", start))) {
        named.extend(
            axes.chars().zip(start..).map(|(axis, word)| (format!("{prefix}{axis}"), Origin::Number(word))),
        );
    }
    Ok(named)
}

impl<R: Read> Xyz<R> {
    /// Reads a line, and says whether there was one.
    fn next_line(&mut self) -> Result<bool> {
        self.line.clear();
        let read = self.text.by_ref().take(MAX_LINE_BYTES).read_line(&mut self.line);
        let length = read.map_err(|error| text::unreadable(&self.file, &error))?;
        self.line_number += 1;
        if length as u64 == MAX_LINE_BYTES {
            return Err(self.blame_row(Error::new(format!("the line is longer than {} MiB", length >> 20))));
        }
        Ok(length > 0)
    }

    fn line_of_frame(&mut self) -> Result<()> {
        if self.next_line()? {
            return Ok(());
        }
        let message = format!("the file ends after {} of its last frame's {} rows", self.taken, self.count);
        Err(Error::new(message).with_help("it may have been cut short").at(Place::File(self.file.clone())))
    }

    /// Reads the two lines that start a frame, and says whether there was one.
    fn next_frame(&mut self) -> Result<bool> {
        loop {
            if !self.next_line()? {
                return Ok(false);
            }
            if !self.line.trim().is_empty() {
                break;
            }
        }
        let no_count = |_| self.blame_row(Error::new("a frame of XYZ must start with its number of rows"));
        (self.count, self.taken) = (self.line.trim().parse().map_err(no_count)?, 0);
        self.line_of_frame()?;
        let keys = Keys::of(&self.line);
        let properties = keys.get("Properties").unwrap_or("species:S:1:pos:R:3");
        if self.frames == 0 {
            self.properties = properties.into();
        } else if self.properties != properties {
            return Err(self.blame_row(Error::new("this frame's `Properties` differ from the first's")));
        }
        self.step = keys.get("step").map_or_else(|| self.frames.to_string(), str::to_owned);
        self.time = keys.get("time").unwrap_or_default().into();
        self.frames += 1;
        Ok(true)
    }
}

impl<R: Read> Cursor for Xyz<R> {
    fn header(&self) -> &Header {
        &self.header
    }

    fn next_row(&mut self) -> Result<bool> {
        while self.taken == self.count {
            if !self.next_frame()? {
                return Ok(false);
            }
        }
        self.line_of_frame()?;
        self.taken += 1;
        self.words.clear();
        self.words.extend(self.line.split_ascii_whitespace().map(|word| {
            let start = word.as_ptr().addr() - self.line.as_ptr().addr();
            start..start + word.len()
        }));
        if self.words.len() < self.width {
            let message = format!("the row has {} cells, but needs {}", self.words.len(), self.width);
            return Err(self.blame_row(Error::new(message)));
        }
        Ok(true)
    }

    fn text(&self, column: usize) -> Cow<'_, str> {
        let word = |word: usize| &self.line[self.words[word].clone()];
        match self.origins[column] {
            Origin::Step => self.step.as_str().into(),
            Origin::Time => self.time.as_str().into(),
            Origin::Place => (self.taken - 1).to_string().into(),
            Origin::Name(at) => percent_decode_str(word(at)).decode_utf8_lossy(),
            Origin::Number(at) => word(at).into(),
        }
    }

    fn number(&mut self, column: usize) -> Result<f64> {
        table::plain_number(self, column)
    }

    fn blame_row(&self, error: Error) -> Error {
        let text = self.line[..self.line.floor_char_boundary(400)].trim_end().to_owned();
        let (file, number, span) = (self.file.clone(), self.line_number, 0..text.len());
        error.at(Place::Line(Line { file, number, text, span }))
    }
}
