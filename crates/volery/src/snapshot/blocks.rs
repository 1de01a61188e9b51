//! A snapshot's outer layer: blocks, each with a tag, a length and a checksum.

use std::fmt::Display;
use std::io::{self, Read, Seek, Write};

use super::Snapshot;
use super::tape::Tape;
use crate::{Error, Result};

/// A block of rows ends with the row that brings it to this size.
const BLOCK_BYTES: usize = 1 << 20;

/// What a block holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tag([u8; 4]);

impl Tag {
    const FORMAT: Self = Self(*b"form");
    pub const HEAD: Self = Self(*b"head");
    pub const FLOCK: Self = Self(*b"flok");
    pub const FORCES: Self = Self(*b"push");
    pub const WALKERS: Self = Self(*b"walk");
    pub const FAMILIES: Self = Self(*b"kith");
    pub const END: Self = Self(*b"done");
}

pub(crate) fn damaged(cause: impl Display) -> Error {
    Error::new("", format!("the snapshot is damaged: {cause}"))
}

fn checksum(frame: &[u8], bytes: &[u8]) -> [u8; 4] {
    let mut sum = crc32fast::Hasher::new();
    sum.update(frame);
    sum.update(bytes);
    sum.finalize().to_le_bytes()
}

pub(crate) struct Writer<'a>(&'a mut dyn Write);

impl<'a> Writer<'a> {
    pub fn new(writer: &'a mut dyn Write) -> Self {
        Self(writer)
    }

    /// Writes all that comes before the rows.
    pub fn start(&mut self, head: &[u8]) -> io::Result<()> {
        self.0.write_all(Snapshot::MAGIC)?;
        self.block(Tag::FORMAT, &Snapshot::FORMAT.to_le_bytes())?;
        self.block(Tag::HEAD, head)
    }

    /// Writes `rows` in as many blocks as they need, each of which begins with the `lead` words.
    pub fn rows<T>(
        &mut self,
        (tag, lead): (Tag, &[u32]),
        rows: impl Iterator<Item = T>,
        fields: impl Fn(&mut T, &mut Tape),
    ) -> io::Result<()> {
        let (mut rows, mut bytes) = (rows.peekable(), Vec::new());
        while rows.peek().is_some() {
            bytes.clear();
            bytes.extend(lead.iter().flat_map(|word| word.to_le_bytes()));
            while let Some(mut row) = rows.next_if(|_| bytes.len() < BLOCK_BYTES) {
                fields(&mut row, &mut Tape::Writing(&mut bytes));
            }
            self.block(tag, &bytes)?;
        }
        Ok(())
    }

    /// Adds whole blocks that another writer has made.
    pub fn append(&mut self, blocks: &[u8]) -> io::Result<()> {
        self.0.write_all(blocks)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.block(Tag::END, &[])?;
        self.0.flush()
    }

    fn block(&mut self, tag: Tag, bytes: &[u8]) -> io::Result<()> {
        let frame = [tag.0, u32::try_from(bytes.len()).map_err(io::Error::other)?.to_le_bytes()];
        let frame = frame.as_flattened();
        [frame, bytes, &checksum(frame, bytes)].into_iter().try_for_each(|part| self.0.write_all(part))
    }
}

/// A block whose checksum is right.
pub(crate) struct Block<'a> {
    pub tag: Tag,
    pub bytes: &'a [u8],
}

impl Block<'_> {
    /// Takes a word off the front.
    pub fn lead(&mut self) -> Result<u32> {
        let (word, rest) = self.bytes.split_first_chunk().ok_or_else(|| damaged("a block is empty"))?;
        self.bytes = rest;
        Ok(u32::from_le_bytes(*word))
    }

    /// Adds its rows to `rows`.
    pub fn rows<T: Default>(self, rows: &mut Vec<T>, fields: impl Fn(&mut T, &mut Tape)) -> Result<()> {
        let mut tape = Tape::Reading(self.bytes);
        while matches!(tape, Tape::Reading([_, ..])) {
            fields(rows.push_mut(T::default()), &mut tape);
        }
        if matches!(tape, Tape::Spoilt) { Err(damaged("a row has an impossible value")) } else { Ok(()) }
    }
}

pub(crate) struct Reader<R> {
    reader: R,
    bytes: Vec<u8>,
}

impl<R: Read> Reader<R> {
    /// Reads and checks what comes before the head.
    pub fn new(reader: R) -> Result<Self> {
        let mut this = Self { reader, bytes: Vec::new() };
        this.read_up_to(Snapshot::MAGIC.len() as u64)?;
        if this.bytes != Snapshot::MAGIC {
            return Err(Error::new("", "this is not a Volery snapshot"));
        }
        let mut block = this.next()?;
        match (block.tag, block.lead()?) {
            (Tag::FORMAT, Snapshot::FORMAT) => Ok(this),
            (Tag::FORMAT, later) if later > Snapshot::FORMAT => Err(Error::new(
                "",
                format!("the snapshot has format {later}, but this version reads up to {}", Snapshot::FORMAT),
            )
            .with_help("open it with a newer Volery")),
            _ => Err(damaged("it names no format")),
        }
    }

    pub fn next(&mut self) -> Result<Block<'_>> {
        let (tag, length) = self.frame()?;
        self.read(u64::from(length) + 4)?;
        let (frame, rest) = self.bytes.split_at(8);
        let (bytes, sum) = rest.split_at(rest.len() - 4);
        if sum != checksum(frame, bytes) {
            return Err(damaged("a checksum is wrong"));
        }
        Ok(Block { tag, bytes })
    }

    /// Reads the tag and the length of the next block.
    fn frame(&mut self) -> Result<(Tag, u32)> {
        self.bytes.clear();
        self.read(8)?;
        let word = |at: usize| std::array::from_fn(|nth| self.bytes[at + nth]);
        Ok((Tag(word(0)), u32::from_le_bytes(word(4))))
    }

    fn read(&mut self, count: u64) -> Result<()> {
        if self.read_up_to(count)? < count { Err(damaged("it is cut short")) } else { Ok(()) }
    }

    /// Memory grows with the bytes that are there, whatever a damaged length says.
    fn read_up_to(&mut self, count: u64) -> Result<u64> {
        let read = self.reader.by_ref().take(count).read_to_end(&mut self.bytes);
        read.map(|read| read as u64).map_err(|error| unreadable(&error))
    }
}

impl<R: Read + Seek> Reader<R> {
    /// Skips up to `count` blocks unread, as long as they have this `tag`.
    pub fn skip(&mut self, tag: Tag, count: usize) -> Result<()> {
        for _ in 0..count {
            let (next, length) = self.frame()?;
            let offset = if next == tag { i64::from(length) + 4 } else { -8 };
            self.reader.seek_relative(offset).map_err(|error| unreadable(&error))?;
            if next != tag {
                break;
            }
        }
        Ok(())
    }
}

fn unreadable(error: &io::Error) -> Error {
    Error::new("", format!("cannot read the snapshot: {error}"))
}
