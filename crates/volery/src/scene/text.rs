//! Scenes as TOML text, and the places in that text where errors lie.

use std::fmt;
use std::ops::Range;

use serde_json::Value;
use toml::de::{DeTable, DeValue};

use super::tree::after_key;
use super::{ReadFile, Scene, parameters, validate};
use crate::Error;

/// An error in a scene's text, with its place.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct TextError {
    /// The fault.
    pub error: Error,
    /// The bytes at fault; `None` if the text does not mention the key.
    pub span: Option<Range<usize>>,
    /// The line on which the span starts, counting from 1.
    pub line: Option<usize>,
}

impl TextError {
    /// Finds the place in `text` of the key that `error` is about.
    pub fn new(error: Error, text: &str) -> Self {
        let span = locate(text, &error.key);
        Self::at(error, text, span)
    }

    pub(super) fn at(error: Error, text: &str, span: Option<Range<usize>>) -> Self {
        let breaks =
            |span: &Range<usize>| text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        Self { line: span.as_ref().map(|span| breaks(span) + 1), span, error }
    }
}

impl fmt::Display for TextError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.line.iter().try_for_each(|line| write!(f, "line {line}: "))?;
        self.error.fmt(f)
    }
}

impl From<TextError> for Error {
    fn from(located: TextError) -> Self {
        located.error
    }
}

impl Scene {
    /// Reads a scene file's text.
    ///
    /// # Errors
    /// If the text is not TOML or not a valid scene.
    pub fn from_toml(text: &str) -> Result<Self, TextError> {
        Self::from_toml_with(text, &mut parameters::no_files)
    }

    /// Like [`Scene::from_toml`], for a scene that may name parameter files.
    ///
    /// # Errors
    /// As for [`Scene::from_toml`], and those of `read`.
    pub fn from_toml_with(text: &str, read: ReadFile) -> Result<Self, TextError> {
        Self::read(text, read, &|_| Ok(()))
    }

    /// Like [`Scene::from_toml`], for a stranger's text. Edits can take long to check, so `admit` is first shown
    /// the scene with all else checked.
    ///
    /// # Errors
    /// As for [`Scene::from_toml`], and those of `admit`.
    pub fn from_toml_if(text: &str, admit: &dyn Fn(&Self) -> Result<(), Error>) -> Result<Self, TextError> {
        Self::read(text, &mut parameters::no_files, admit)
    }

    fn read(
        text: &str,
        read: ReadFile,
        admit: &dyn Fn(&Self) -> Result<(), Error>,
    ) -> Result<Self, TextError> {
        let mut tree = toml::from_str(text).map_err(|error| {
            TextError::at(Error::new("", format!("not valid TOML: {}", error.message())), text, error.span())
        })?;
        parameters::expand(&mut tree, false, read)
            .and_then(|()| Self::from_tree(tree))
            .and_then(|mut scene| {
                let edits = std::mem::take(&mut scene.edits);
                validate::relations(&scene)?;
                scene.edits = edits;
                admit(&scene)?;
                scene.rehearse(|_| ()).map(|()| scene)
            })
            .map_err(|error| TextError::new(error, text))
    }

    /// Writes the scene with every parameter spelled out, so that later defaults cannot change it.
    ///
    /// # Errors
    /// If a value has no TOML form.
    pub fn to_toml(&self) -> Result<String, Error> {
        let mut tree = serde_json::json!(self);
        if self.is_crowd() {
            let groups = tree["groups"].as_object_mut().into_iter().flat_map(|groups| groups.values_mut());
            groups.filter_map(Value::as_object_mut).for_each(|group| drop(group.shift_remove("avoid")));
        }
        toml::to_string(&WithNan(&tree)).map_err(|error| Error::new("", error.to_string()))
    }
}

/// A tree whose nulls, which are the empty cells of walkers' rows, are written as `nan`.
struct WithNan<'a>(&'a Value);

impl serde::Serialize for WithNan<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Null => serializer.serialize_f64(f64::NAN),
            Value::Array(items) => serializer.collect_seq(items.iter().map(WithNan)),
            Value::Object(table) => {
                serializer.collect_map(table.iter().map(|(key, value)| (key, WithNan(value))))
            }
            plain => serde::Serialize::serialize(plain, serializer),
        }
    }
}

/// The bytes of TOML `text` that hold the dotted `key`, or else the nearest table above it.
fn locate(text: &str, key: &str) -> Option<Range<usize>> {
    let root = DeValue::Table(DeTable::parse(text).ok()?.into_inner());
    let (mut node, mut found, mut path) = (&root, None, key);
    loop {
        let child = match node {
            DeValue::Table(table) => {
                let fitting =
                    table.iter().filter_map(|(k, v)| Some((after_key(path, k.get_ref())?, k.span(), v)));
                fitting.min_by_key(|(rest, ..)| rest.len())
            }
            DeValue::Array(items) => {
                let (key, rest) = path.split_once('.').unwrap_or((path, ""));
                key.parse().ok().and_then(|at: usize| items.get(at)).map(|v| (rest, v.span(), v))
            }
            _ => None,
        };
        let Some((rest, span, value)) = child else { return found };
        (node, found, path) = (value.get_ref(), Some(span), rest);
    }
}
