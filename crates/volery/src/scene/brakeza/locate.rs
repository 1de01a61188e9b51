//! The places in JSON text where errors lie.

use std::ops::Range;

use serde_json::{Deserializer, Value};

use crate::Error;
use crate::scene::TextError;

/// Reads JSON, or says where it stops being that.
pub(super) fn parse(text: &str) -> Result<Value, TextError> {
    serde_json::from_str(text).map_err(|error| {
        let lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let at = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        let at = at.min(text.trim_end().len().saturating_sub(1));
        TextError::at(Error::new("", format!("not valid JSON: {cause}")), text, Some(at..at + 1))
    })
}

/// Finds the value that `error` is about, or else the nearest one round it.
pub(super) fn place(error: Error, text: &str) -> TextError {
    let (mut found, mut start) = (None, text.len() - text.trim_start().len());
    for key in error.key.split('.') {
        let Some(span) = child(text, start, key) else { break };
        (start, found) = (span.start, Some(span));
    }
    TextError::at(error, text, found)
}

/// The bytes of the value under `key`, in the object or the list that begins at `start`.
fn child(text: &str, start: usize, key: &str) -> Option<Range<usize>> {
    let mut end = start + 1;
    let mut items = std::iter::from_fn(|| {
        let rest = text.get(end..)?.trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
        let (start, mut values) =
            (text.len() - rest.len(), Deserializer::from_str(rest).into_iter::<Value>());
        let value = values.next()?.ok()?;
        end = start + values.byte_offset();
        Some((value, start..end))
    });
    match text.as_bytes().get(start)? {
        b'[' => items.nth(key.parse().ok()?).map(|(_, span)| span),
        b'{' => loop {
            let ((name, _), (_, span)) = (items.next()?, items.next()?);
            if name == key {
                return Some(span);
            }
        },
        _ => None,
    }
}
