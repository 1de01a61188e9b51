//! Errors that know where the fault lies.

use std::fmt;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use volery::scene::Setting;

/// A result whose error knows its place.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An input that cannot be used, or an output that cannot be written.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct Error {
    /// The key at fault, what is wrong and what would be right.
    pub cause: volery::Error,
    /// Where to mend it, unless the cause says so itself.
    pub place: Option<Box<Place>>,
}

/// Where a fault lies.
#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    /// In a file as a whole.
    File(PathBuf),
    /// On one line of a file.
    Line(Line),
    /// In a setting that overrides the scene.
    Setting(Setting),
}

/// A line of a file, with the part of it that is at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// The file, as it was named.
    pub file: PathBuf,
    /// The line's number, counting from 1.
    pub number: usize,
    /// The line, without its ending.
    pub text: String,
    /// The bytes of `text` at fault.
    pub span: Range<usize>,
}

impl Place {
    /// The line of `file`, whose content is `text`, on which `span` starts; without a span, the whole file.
    pub fn within(file: &Path, text: &str, span: Option<Range<usize>>) -> Self {
        span.map_or_else(|| Self::File(file.into()), |span| Self::Line(Line::find(file, text, span)))
    }
}

impl Line {
    /// The line of `text` on which `span` starts.
    pub(crate) fn find(file: &Path, text: &str, span: Range<usize>) -> Self {
        let (before, after) = text.split_at(text.floor_char_boundary(span.start));
        let start = before.rfind(['\r', '\n']).map_or(0, |at| at + 1);
        let end = before.len() + after.find(['\r', '\n']).unwrap_or(after.len());
        Self {
            file: file.into(),
            number: 1 + before.matches(['\r', '\n']).count() - before.matches("\r\n").count(),
            text: text[start..end].into(),
            span: before.len() - start..text.ceil_char_boundary(span.end.clamp(before.len(), end)) - start,
        }
    }
}

impl Error {
    /// An error whose message says all there is to say.
    pub fn new(message: impl Into<String>) -> Self {
        volery::Error::new("", message).into()
    }

    /// Adds advice.
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { cause: self.cause.with_help(help), ..self }
    }

    /// Adds the choice that `given` most likely misspells, or else lists the choices.
    pub fn suggesting<'a>(self, given: &str, choices: impl IntoIterator<Item = &'a str>) -> Self {
        Self { cause: self.cause.suggesting(given, choices), ..self }
    }

    /// Says where to mend it.
    pub fn at(self, place: Place) -> Self {
        Self { place: Some(Box::new(place)), ..self }
    }
}

impl From<volery::Error> for Error {
    fn from(cause: volery::Error) -> Self {
        Self { cause, place: None }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::new(error.to_string())
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(file) => file.display().fmt(f),
            Self::Line(line) => write!(f, "{}:{}", line.file.display(), line.number),
            Self::Setting(Setting { path, value: Some(value) }) if !value.is_null() => {
                write!(f, "{path}={}", value.as_str().map_or_else(|| value.to_string(), str::to_owned))
            }
            Self::Setting(Setting { path, .. }) => f.write_str(path),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.place.iter().try_for_each(|place| write!(f, "{place}: "))?;
        self.cause.fmt(f)
    }
}
