//! From a parameter's name to the keys that it stands for in a scene.

use serde_json::{Value, json};
use volery::scene::{Group, Setting};
use volery::{Error, Scene};

/// A key of one group, or of every group that has it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Key<'a> {
    pub group: Option<&'a str>,
    /// The dotted path within the group.
    pub path: &'a str,
}

/// A key as one group has it.
pub(crate) struct Found<'a> {
    pub group: &'a str,
    pub model: Value,
    pub schema: &'static Value,
    /// Null if it is optional and not set.
    pub value: Value,
    /// The keys that its table cannot do without, such as `flee.from`, with their values.
    pub companions: Vec<(String, Value)>,
}

/// A key that the schema allows a group.
struct Declared {
    path: String,
    schema: &'static Value,
    /// The paths of the keys that its table requires.
    required: Vec<String>,
}

impl<'a> Key<'a> {
    /// Reads `caution`, `separation.weight` or `groups.prey.separation.weight`.
    ///
    /// A group's name may have dots too. It ends at its closing quote, or else before a table of parameters or
    /// the last key.
    pub fn new(name: &'a str) -> Self {
        let parts = name.strip_prefix("groups.").and_then(|rest| {
            let quoted = rest.strip_prefix('"').and_then(|rest| rest.split_once("\"."));
            quoted.or_else(|| {
                let (before, _) = rest.rsplit_once('.')?;
                let outer = before.rsplit_once('.').filter(|(_, key)| is_table(key));
                let group = outer.map_or(before, |(group, _)| group);
                Some((group, &rest[group.len() + 1..]))
            })
        });
        parts.map_or(Self { group: None, path: name }, |(group, path)| Self { group: Some(group), path })
    }

    /// The groups of `scene` that have the key.
    pub fn find(self, scene: &Scene) -> impl Iterator<Item = Found<'_>> {
        let groups = scene.groups.iter().filter(move |(name, _)| self.group.is_none_or(|only| only == *name));
        groups.filter_map(move |(name, group)| {
            let tree = tree(group);
            let Declared { schema, required, .. } =
                declared(&tree).into_iter().find(|key| key.path == self.path)?;
            let companions = required.iter().map(|path| (path.clone(), at(&tree, path).clone())).collect();
            let value = at(&tree, self.path).clone();
            Some(Found { group: name, model: tree["model"].clone(), schema, value, companions })
        })
    }

    /// The settings that give the key `value` wherever `scene` has it.
    pub fn settings(self, scene: &Scene, value: &Value) -> Vec<Setting> {
        let set = |found: Found| Setting::new(format!("groups.{}.{}", found.group, self.path), value.clone());
        self.find(scene).map(set).collect()
    }

    /// The error for a key that none of `scenes` has.
    pub fn unknown<'s>(self, scenes: impl Iterator<Item = &'s Scene>) -> Error {
        let groups: Vec<(&String, &Group)> = scenes.flat_map(|scene| &scene.groups).collect();
        if let Some(only) = self.group.filter(|only| groups.iter().all(|(name, _)| name != only)) {
            return Error::new("", format!("no scene has a group called {only:?}"))
                .suggesting(only, groups.iter().map(|(name, _)| name.as_str()));
        }
        let mut paths: Vec<String> =
            groups.iter().flat_map(|(_, group)| declared(&tree(group))).map(|key| key.path).collect();
        paths.sort();
        paths.dedup();
        Error::new("", "no group has this parameter").suggesting(self.path, paths.iter().map(String::as_str))
    }
}

/// The full paths that a name stands for in a scene: itself if it is one, and else that key of every group that has it.
///
/// # Errors
/// If no group has it.
pub fn paths_of(name: &str, scene: &Scene) -> volery::Result<Vec<String>> {
    if Scene::schema()["properties"].get(name.split('.').next().unwrap_or_default()).is_some() {
        return Ok(vec![name.into()]);
    }
    // A name may also stand for a whole table, or lead into one that the group has yet to get.
    let leads =
        |outer: &str, inner: &str| inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('.'));
    let fits = |key: &Declared| {
        key.path == name || leads(name, &key.path) || (leads(&key.path, name) && is_table(&key.path))
    };
    let is_common = matches!(name, "model" | "agents" | "parameters");
    let groups =
        scene.groups.iter().filter(|(_, group)| is_common || declared(&tree(group)).iter().any(fits));
    let paths: Vec<String> = groups.map(|(group, _)| format!("groups.{group}.{name}")).collect();
    if paths.is_empty() {
        return Err(Error { key: name.into(), ..Key::new(name).unknown([scene].into_iter()) });
    }
    Ok(paths)
}

/// The value at a dotted path, or null.
pub(crate) fn at<'v>(tree: &'v Value, path: &str) -> &'v Value {
    path.split('.').fold(tree, |node, key| &node[key])
}

/// Each value in nested tables with its dotted path. A table that `is_leaf` counts as one value.
pub(crate) fn leaves<'v>(tree: &'v Value, is_leaf: &impl Fn(&Value) -> bool) -> Vec<(String, &'v Value)> {
    let mut found = Vec::new();
    for (key, value) in tree.as_object().into_iter().flatten() {
        if value.is_object() && !is_leaf(value) {
            found.extend(
                leaves(value, is_leaf).into_iter().map(|(path, leaf)| (format!("{key}.{path}"), leaf)),
            );
        } else {
            found.push((key.clone(), value));
        }
    }
    found
}

/// Whether a key's schema allows the JSON type `name`.
pub(crate) fn has_type(schema: &Value, name: &str) -> bool {
    schema["type"] == name || schema["type"][0] == name
}

/// Whether a group of some model has a table called `key`.
fn is_table(key: &str) -> bool {
    let schema = group_schema();
    let mut parts = schema["oneOf"].as_array().into_iter().flatten().chain([schema]);
    parts.any(|part| part["properties"][key]["properties"].is_object())
}

fn group_schema() -> &'static Value {
    &Scene::schema()["properties"]["groups"]["additionalProperties"]
}

fn tree(group: &Group) -> Value {
    json!(Group { agents: None, ..group.clone() })
}

/// The parameters that the schema allows a group, also within the tables that it has.
fn declared(group: &Value) -> Vec<Declared> {
    fn collect(schema: &'static Value, node: &Value, prefix: &str, found: &mut Vec<Declared>) {
        let required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let required: Vec<String> =
            required.filter(|&key| key != "model").map(|key| format!("{prefix}{key}")).collect();
        for (key, schema) in schema["properties"].as_object().into_iter().flatten() {
            if node[key].is_object() {
                collect(schema, &node[key], &format!("{prefix}{key}."), found);
            } else if !matches!(key.as_str(), "model" | "agents" | "parameters" | "members" | "brakeza3d") {
                found.push(Declared { path: format!("{prefix}{key}"), schema, required: required.clone() });
            }
        }
    }

    let schema = group_schema();
    let models = schema["oneOf"].as_array().into_iter().flatten();
    let mut found = Vec::new();
    for part in models.filter(|model| model["properties"]["model"]["const"] == group["model"]).chain([schema])
    {
        collect(part, group, "", &mut found);
    }
    found
}

#[cfg(test)]
mod tests {
    use super::Key;

    #[test]
    fn a_groups_name_may_have_dots() {
        for (name, group, path) in [
            ("separation.weight", None, "separation.weight"),
            ("groups.prey.separation.weight", Some("prey"), "separation.weight"),
            ("groups.separation.count", Some("separation"), "count"),
            ("groups.A.boids.max_speed", Some("A.boids"), "max_speed"),
            ("groups.A.boids.wander.weight", Some("A.boids"), "wander.weight"),
            ("groups.\"A.wind\".count", Some("A.wind"), "count"),
        ] {
            let key = Key::new(name);
            assert_eq!((key.group, key.path), (group, path));
        }
    }
}
