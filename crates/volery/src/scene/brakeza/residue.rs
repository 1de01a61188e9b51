//! What a file has that a scene does not: unused fields, the order of all, and how each value was spelled.
//!
//! The residue of a JSON object is that object, with `"*"` for each value that the scene would write the same.
//! A scene's `brakeza3d` is `{ "file": RESIDUE }` or `{ "lone": true }`, with the residues that several objects
//! have under `"shared"`. An object's is its residue, or an index into those. A swarm's is `{ "fields": RESIDUE }`,
//! with its `"place"` among the objects, and its `"group"` if that is not named after it.

use serde_json::Value;

use super::fields::Table;
use crate::{Error, Result};

/// Stands for a value that the scene holds.
pub(super) const HELD: &str = "*";

/// The residue of `table`, which was read as the fields `held`.
pub(super) fn strip(mut table: Table, held: &Table) -> Table {
    for (key, value) in &mut table {
        // Maps are equal in any order, and their text is not. A model's path is worth seeing.
        let is_same = |ours: &Value| ours.to_string().eq(&value.to_string());
        if key != "model" && held.get(key).is_some_and(is_same) {
            *value = HELD.into();
        }
    }
    table
}

/// The JSON object for the fields `now`. Each keeps its old spelling, or stays out, if that would `read` the same.
pub(super) fn restore(
    mut table: Table,
    now: &Table,
    read: &dyn Fn(&Table) -> Result<Table>,
) -> Result<Table> {
    for (key, value) in table.iter_mut().filter(|(key, value)| **value == HELD && *key != "model") {
        if let Some(ours) = now.get(key) {
            value.clone_from(ours);
        }
    }
    let was = read(&table)?;
    for (key, value) in now.iter().filter(|&(key, value)| was.get(key) != Some(value)) {
        match (table.entry(key).or_insert(Value::Null), value) {
            (Value::Object(old), Value::Object(new)) => old.extend(new.clone()),
            (old, new) => old.clone_from(new),
        }
    }
    Ok(table)
}

/// The JSON in a `brakeza3d` key; null if there is none.
pub(super) fn parse(text: Option<&String>) -> Result<Value> {
    text.map_or(Ok(Value::Null), |text| serde_json::from_str(text)).map_err(|error| {
        Error::new("brakeza3d", format!("is not valid JSON: {error}"))
            .with_help("mend it, or remove the key to do without the fields that it keeps")
    })
}
