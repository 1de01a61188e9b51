//! Input files as text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::{Error, Result};

/// Reads a file of at most `limit` bytes: UTF-8, or whatever its byte-order mark says.
///
/// # Errors
/// If it is missing, too large or cannot be read.
pub fn read(path: &Path, limit: u64) -> Result<String> {
    let bytes = read_bytes(path, limit).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => missing(path),
        _ => Error::new(format!("cannot read {}: {error}", path.display())),
    })?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn read_bytes(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let stated = file.metadata()?.len();
    let mut bytes = Vec::new();
    if stated <= limit {
        // A pipe states no length, so the limit has to hold while reading too.
        bytes.reserve_exact(stated as usize);
        file.take(limit + 1).read_to_end(&mut bytes)?;
    }
    if stated.max(bytes.len() as u64) > limit {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", limit >> 20)));
    }
    Ok(bytes)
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
