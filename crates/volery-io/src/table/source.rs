//! A table's text, read a piece at a time, with just enough of it kept to show a line that is at fault.

use std::fmt;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::{Line, Result, text};

/// How much is read at first, to find the header in.
const HEAD_BYTES: usize = 1 << 18;
/// The longest row.
const MAX_ROW_BYTES: usize = 1 << 24;

/// An open file that a [`Table`](super::Table) is about to read.
pub struct Source {
    file: PathBuf,
    rest: Box<dyn Read>,
    head: String,
    /// The text from the byte `start` on, and the number of lines that end before it.
    kept: Vec<u8>,
    start: usize,
    lines: usize,
    /// The next byte to hand out, and the first that may still be wanted.
    next: usize,
    wanted: usize,
}

impl Source {
    /// Opens a file of at most `limit` bytes: UTF-8, or whatever its byte-order mark says.
    ///
    /// # Errors
    /// If it is missing, too large or cannot be read.
    pub fn open(path: &Path, limit: u64) -> Result<Self> {
        Self::of(path, text::open(path, limit)?)
    }

    /// Takes text that is valid UTF-8, which errors call `path`.
    pub(crate) fn of(path: &Path, mut rest: impl Read + 'static) -> Result<Self> {
        let mut kept = Vec::new();
        let read = rest.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut kept);
        read.map_err(|error| text::unreadable(path, &error))?;
        let mut head = kept.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        if kept.len() == HEAD_BYTES {
            // Half a header could pass for a whole one.
            let long = || text::unreadable(path, &io::Error::other("its first line is longer than 256 KiB"));
            head = &head[..=head.rfind(['\r', '\n']).ok_or_else(long)?];
        }
        let head = head.into();
        Ok(Self {
            file: path.into(),
            rest: Box::new(rest),
            head,
            kept,
            start: 0,
            lines: 0,
            next: 0,
            wanted: 0,
        })
    }

    /// The lines of the file's first 256 KiB.
    pub fn head(&self) -> &str {
        &self.head
    }

    pub(super) fn file(&self) -> &Path {
        &self.file
    }

    /// Makes reading start at a byte of the head.
    pub(super) fn skip_to(&mut self, byte: usize) {
        self.next = byte;
    }

    /// Lets go of the text before a byte.
    pub(super) fn forget_before(&mut self, byte: usize) {
        self.wanted = byte;
    }

    /// What has been read from a byte on.
    pub(super) fn since(&self, byte: usize) -> &[u8] {
        &self.kept[byte - self.start..]
    }

    /// The line of the row that starts at a byte.
    pub(super) fn line(&self, byte: usize) -> Line {
        // The reader counts the line endings before a row as part of it.
        let endings = self.since(byte).iter().take_while(|byte| b"\r\n".contains(byte)).count();
        let line = Line::find(
            &self.file,
            &String::from_utf8_lossy(&self.kept),
            byte + endings - self.start..usize::MAX,
        );
        Line { number: self.lines + line.number, ..line }
    }

    fn read_more(&mut self) -> io::Result<()> {
        if self.next - self.wanted > MAX_ROW_BYTES {
            return Err(io::Error::other("a row is longer than 16 MiB; perhaps a quote never closes"));
        }
        let mut old = &self.kept[..self.wanted - self.start];
        // A line feed may follow, and the two end one line.
        old = old.strip_suffix(b"\r").unwrap_or(old);
        let endings = old
            .iter()
            .enumerate()
            .filter(|&(at, &byte)| byte == b'\n' || (byte == b'\r' && self.kept[at + 1] != b'\n'));
        (self.lines, self.start) = (self.lines + endings.count(), self.start + old.len());
        self.kept.drain(..old.len());
        self.rest.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut self.kept).map(drop)
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.since(self.next).is_empty() {
            self.read_more()?;
        }
        let length = self.since(self.next).read(buffer)?;
        self.next += length;
        Ok(length)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.file.fmt(f)
    }
}
