//! Input files as text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{Error, Result};

/// Reads a file of at most `limit` bytes: UTF-8, or whatever its byte-order mark says.
///
/// # Errors
/// If it is missing, too large or cannot be read.
pub fn read(path: &Path, limit: u64) -> Result<String> {
    io::read_to_string(open(path, limit)?).map_err(|error| unreadable(path, &error))
}

/// Like [`read`], for text that is taken a piece at a time. It is always valid UTF-8.
pub(crate) fn open(path: &Path, limit: u64) -> Result<impl Read + use<>> {
    let open = || {
        let file = Limited { file: File::open(path)?, limit, taken: 0 };
        file.check(file.file.metadata()?.len()).map(|()| file)
    };
    open().map(decoded).map_err(|error| unreadable(path, &error))
}

/// Bytes as valid UTF-8: from that, or from whatever their byte-order mark says.
pub(crate) fn decoded(bytes: impl Read) -> impl Read {
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).strip_bom(true).build(bytes)
}

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => missing(path),
        _ => Error::new(format!("cannot read {}: {error}", path.display())),
    }
}

/// A pipe states no length, so a limit has to hold while reading too.
struct Limited {
    file: File,
    limit: u64,
    taken: u64,
}

impl Limited {
    fn check(&self, length: u64) -> io::Result<()> {
        if length > self.limit {
            return Err(io::Error::other(format!("it is larger than the limit of {} MiB", self.limit >> 20)));
        }
        Ok(())
    }
}

impl Read for Limited {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer)?;
        self.taken += length as u64;
        self.check(self.taken).map(|()| length)
    }
}

/// Says that there is no such file, and names the likeliest of the same kind beside it.
fn missing(path: &Path) -> Error {
    let siblings = folder_of(path).read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let alike = siblings.filter(|sibling| sibling.extension() == path.extension()).take(20);
    let mut names: Vec<String> = alike.filter_map(|path| Some(path.file_name()?.to_str()?.into())).collect();
    names.sort();
    let given = path.file_name().unwrap_or_default().to_string_lossy();
    Error::new(format!("there is no file {}", path.display()))
        .suggesting(&given, names.iter().map(String::as_str))
}

/// The folder that holds `path`, in a form that can be opened.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
