//! Where a trajectory's bytes are, and what kind of file they make.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;

use super::Options;
use crate::table::Cursor;
use crate::{Error, Place, Result, text};

/// A file, on a disk or in memory.
#[derive(Clone, Debug)]
pub(super) struct Input<'a> {
    pub name: &'a Path,
    pub bytes: Option<Bytes>,
}

/// The rows of a file, and what it says beside them.
pub(super) struct Opened {
    pub cursor: Box<dyn Cursor>,
    pub remarks: Remarks,
}

/// What a file says beside its rows.
#[derive(Default)]
pub(super) struct Remarks {
    /// The text above a table's header, in lower case.
    pub preamble: String,
    /// Whether the header is a comment.
    pub is_comment: bool,
    /// Whether there is no header, and the columns are taken for those of the Jülich format.
    pub is_bare: bool,
    /// The scene that it carries, as TOML.
    pub scene: Option<String>,
    /// The length after which each axis repeats, if it says.
    pub period: Vec<f64>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Table,
    Parquet,
    Xyz,
}

struct Shared(Arc<Vec<u8>>);

impl AsRef<[u8]> for Shared {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl<'a> Input<'a> {
    pub fn file(name: &'a Path) -> Self {
        Self { name, bytes: None }
    }

    pub fn memory(name: &'a Path, bytes: &Arc<Vec<u8>>) -> Self {
        Self { name, bytes: Some(Bytes::from_owner(Shared(bytes.clone()))) }
    }

    /// Whether it can be read a second time, as a pipe cannot.
    pub fn can_repeat(&self) -> bool {
        self.bytes.is_some() || self.name.is_file()
    }

    /// What its first bytes show it to be, or else its extension.
    pub fn kind(&self) -> Kind {
        let mut head = Vec::new();
        if self.can_repeat() {
            // Whatever keeps it from being read is reported when it is opened in earnest.
            self.raw().and_then(|raw| raw.take(1 << 12).read_to_end(&mut head)).ok();
        }
        let extension = self.name.extension().unwrap_or_default().to_ascii_lowercase();
        if head.starts_with(b"PAR1") || extension == "parquet" {
            Kind::Parquet
        } else if super::xyz::is_start(&String::from_utf8_lossy(&head))
            || extension == "xyz"
            || extension == "extxyz"
        {
            Kind::Xyz
        } else {
            Kind::Table
        }
    }

    pub fn open(&self, options: &Options) -> Result<Opened> {
        match self.kind() {
            Kind::Table => super::table::open(self, options),
            Kind::Xyz => super::xyz::open(self, options),
            #[cfg(feature = "parquet")]
            Kind::Parquet => super::parquet::open(self, options),
            #[cfg(not(feature = "parquet"))]
            Kind::Parquet => {
                Err(self
                    .blame(Error::new("this build of Volery reads no Parquet").with_help("use CSV or XYZ")))
            }
        }
    }

    /// Its text, which is always valid UTF-8.
    pub fn text(&self) -> Result<impl Read + use<>> {
        self.raw().map(text::decoded).map_err(|error| text::unreadable(self.name, &error))
    }

    pub fn blame(&self, error: Error) -> Error {
        error.at(Place::File(self.name.into()))
    }

    fn raw(&self) -> io::Result<Box<dyn Read>> {
        Ok(match &self.bytes {
            Some(bytes) => Box::new(io::Cursor::new(bytes.clone())),
            None => Box::new(File::open(self.name)?),
        })
    }
}
