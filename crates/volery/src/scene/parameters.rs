//! What a scene takes in by name: sets of parameters, such as those that `volery tune` writes, and floor plans.

use serde_json::{Map, Value};

use crate::{Error, Result};

/// The sets that come with Volery, by name, as parameter files.
pub const PARAMETER_SETS: [(&str, &str); 2] = [
    ("ladybird", include_str!("../../parameters/ladybird.toml")),
    ("pedestrian", include_str!("../../parameters/pedestrian.toml")),
];

/// Gives the text of a parameter or WKT file that a scene names.
pub type ReadFile<'a> = &'a mut dyn FnMut(&str) -> Result<String>;

/// The [`ReadFile`] of a host that has no files.
pub(super) fn no_files(name: &str) -> Result<String> {
    Err(Error::new("", format!("{name:?} is a file, which cannot be opened from here"))
        .with_help("write its contents in the scene itself"))
}

/// Declares `parameters`, which scenes and settings accept but which is stored as the keys that it gives.
pub(super) fn declare(schema: &mut schemars::Schema) {
    if let Some(keys) = schema.get_mut("properties") {
        keys["parameters"] = serde_json::json!({
            "description": "A `.toml` file of keys for the group, or the built-in set `ladybird` (the walkers' defaults) or `pedestrian`. The group's own keys come first.",
            "type": "string",
        });
    }
}

/// Replaces each group's `parameters` with the set's keys, which win over the group's if `overriding`, and
/// each area that names a `.wkt` file with its text.
pub(super) fn expand(tree: &mut Value, overriding: bool, read: ReadFile) -> Result<()> {
    let mut has_people = false;
    for (name, group) in tree.get_mut("groups").and_then(Value::as_object_mut).into_iter().flatten() {
        let Some(set) = group.get("parameters").and_then(Value::as_str) else { continue };
        has_people |= set.eq_ignore_ascii_case("pedestrian");
        let keys =
            load(set, &group["model"], read).map_err(|e| e.under(format!("groups.{name}.parameters")))?;
        if let Some(group) = group.as_object_mut() {
            group.shift_remove("parameters");
            merge(group, keys, overriding);
        }
    }
    if let Some(tree) = tree.as_object_mut().filter(|_| has_people) {
        merge(tree, Map::from_iter([("view".into(), serde_json::json!({ "figure": "person" }))]), false);
    }
    let areas = ["world.walkable", "groups.*.area", "groups.*.exits.*", "measure.areas.*"];
    areas.into_iter().try_for_each(|path| read_areas(tree, path, read))
}

/// Reads the files that are named at a dotted `path`, in which `*` stands for every key or item.
fn read_areas(node: &mut Value, path: &str, read: ReadFile) -> Result<()> {
    let (first, rest) = path.split_once('.').unwrap_or((path, ""));
    match node {
        Value::String(name)
            if path.is_empty() && name.to_ascii_uppercase().rsplit('.').next() == Some("WKT") =>
        {
            *name = read(name)?;
        }
        Value::Object(table) => {
            for (key, inner) in table.iter_mut().filter(|(key, _)| first == "*" || *key == first) {
                read_areas(inner, rest, read).map_err(|error| error.under(key))?;
            }
        }
        Value::Array(items) if first == "*" => {
            for (at, item) in items.iter_mut().enumerate() {
                read_areas(item, rest, read).map_err(|error| error.under(at))?;
            }
        }
        _ => {}
    }
    Ok(())
}

fn load(name: &str, model: &Value, read: ReadFile) -> Result<Map<String, Value>> {
    let text = match PARAMETER_SETS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        Some(&(_, text)) => text.into(),
        None if name.contains('.') => read(name)?,
        None => {
            return Err(Error::new("", format!("there is no built-in set called {name:?}"))
                .suggesting(name, PARAMETER_SETS.map(|(name, _)| name)));
        }
    };
    let fault = |message: String| Error::new("", format!("{name}: {message}"));
    let mut keys: Value =
        toml::from_str(&text).map_err(|error| fault(format!("not valid TOML: {}", error.message())))?;
    if let Some(keys) = keys.as_object_mut().filter(|_| !model.is_null()) {
        let theirs = keys.entry("model").or_insert_with(|| model.clone());
        if theirs != model {
            return Err(fault(format!("is for the model {theirs}, not {model}")));
        }
    }
    let schema = &super::Scene::schema()["properties"]["groups"]["additionalProperties"];
    super::conform::conform(&mut keys, schema).map_err(|error| fault(error.to_string()))?;
    match keys {
        Value::Object(keys) if !keys.contains_key("parameters") => Ok(keys),
        _ => Err(fault("a set of parameters cannot name another".into())),
    }
}

fn merge(table: &mut Map<String, Value>, keys: Map<String, Value>, overriding: bool) {
    for (key, value) in keys {
        match (table.get_mut(&key), value) {
            (Some(Value::Object(inner)), Value::Object(keys)) => merge(inner, keys, overriding),
            (Some(_), _) if !overriding => {}
            (_, value) => drop(table.insert(key, value)),
        }
    }
}
