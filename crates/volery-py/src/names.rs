//! From Python's keywords to the keys of a scene.

use serde_json::{Map, Value, json};
use volery::scene::Setting;
use volery::{Error, Result, Scene};
use volery_lab::paths_of;

/// Names and their new values. A table changes only the keys that it has, and null restores the default.
pub type Changes = Map<String, Value>;

/// The name with `world.` before it, if it is a key of the world.
pub fn qualified(name: &str) -> String {
    let keys = &Scene::schema()["properties"]["world"]["properties"];
    if keys.get(name).is_some() { format!("world.{name}") } else { name.into() }
}

/// The settings that make some changes to a scene.
pub fn settings(scene: &Scene, changes: Changes) -> Result<Vec<Setting>> {
    let mut settings = Vec::new();
    for (name, value) in changes {
        let paths = paths_of(&qualified(&name), scene).map_err(|error| advise(error, &name))?;
        for path in paths {
            merge(scene, path, value.clone(), &mut settings);
        }
    }
    Ok(settings)
}

/// The groups' keys are the likeliest to be meant, but `sead` is nearer to one of the scene's.
fn advise(error: Error, name: &str) -> Error {
    let keys = &Scene::schema()["properties"];
    let keys =
        [keys, &keys["world"]["properties"]].into_iter().filter_map(Value::as_object).flat_map(Map::keys);
    let other = error.clone().suggesting(name, keys.map(String::as_str));
    let is_guess = |error: &Error| error.help.as_ref().is_some_and(|help| help.ends_with('?'));
    if is_guess(&other) && !is_guess(&error) { other } else { error }
}

fn merge(scene: &Scene, path: String, value: Value, settings: &mut Vec<Setting>) {
    let is_new_group = scene.split_path(&path).is_some_and(|(name, _)| !scene.groups.contains_key(name));
    match value {
        Value::Object(table) if !table.is_empty() && !is_new_group => {
            for (key, value) in table {
                let key = if path == "groups" && key.contains('.') { format!("\"{key}\"") } else { key };
                merge(scene, format!("{path}.{key}"), value, settings);
            }
        }
        value => settings.push(Setting { path, value: Some(value).filter(|value| !value.is_null()) }),
    }
}

/// The value that a name has in a scene; null if it has none.
pub fn value(scene: &Scene, name: &str) -> Result<Value> {
    let mut bare = scene.clone();
    if !name.ends_with("agents") {
        bare.groups.values_mut().for_each(|group| group.agents = None);
    }
    let (tree, paths) =
        (json!(bare), paths_of(&qualified(name), scene).map_err(|error| advise(error, name))?);
    let mut values = paths.iter().map(|path| {
        let (node, rest) =
            scene.split_path(path).map_or((&tree, &**path), |(group, rest)| (&tree["groups"][group], rest));
        let keys = rest.split('.').filter(|key| !key.is_empty());
        let value = keys.fold(node, |node, key| key.parse::<usize>().map_or(&node[key], |at| &node[at]));
        if value.is_null() {
            // Restoring a default fails only for a key that does not exist.
            bare.clone().apply(&[Setting { path: path.clone(), value: None }]).or_else(|error| {
                if path.starts_with(&error.key) && error.help.is_some() { Err(error) } else { Ok(()) }
            })?;
        }
        Ok(value)
    });
    let first = values.next().unwrap_or(Ok(&Value::Null))?;
    if values.any(|other: Result<_>| other != Ok(first)) {
        return Err(
            Error::new(name, "differs between the groups").with_help(format!("ask for `{}`", paths[0]))
        );
    }
    Ok(first.clone())
}

/// The text of a scene made of keywords alone, and those of them that have to be applied to it afterwards.
///
/// Without `groups`, the keys that are not the scene's or the world's describe one group.
pub fn document(changes: Changes) -> Result<(String, Changes)> {
    let (mut tree, mut later) = (json!({}), Changes::new());
    let has_groups = changes.contains_key("groups");
    if !has_groups {
        tree["groups"]["agents"] = json!({});
    }
    for (name, value) in changes.into_iter().filter(|(_, value)| !value.is_null()) {
        let is_own = Scene::schema()["properties"].get(&name).is_some();
        if name.contains('.') {
            later.insert(name, value);
        } else if let Some(table) = value.as_object().filter(|_| name == "world") {
            table.iter().for_each(|(key, value)| tree["world"][key] = value.clone());
        } else if name != "world" && is_own {
            tree[name] = value;
        } else if qualified(&name) != name {
            tree["world"][name] = value;
        } else if has_groups || is_own {
            later.insert(name, value);
        } else {
            tree["groups"]["agents"][name] = value;
        }
    }
    Ok((text(tree)?, later))
}

/// Nested values as TOML, which says "the default" by leaving a key out.
pub fn text(mut tree: Value) -> Result<String> {
    fn prune(node: &mut Value) {
        match node {
            Value::Object(table) => {
                table.retain(|_, value| !value.is_null());
                table.values_mut().for_each(prune);
            }
            Value::Array(items) => items.iter_mut().for_each(prune),
            _ => {}
        }
    }

    prune(&mut tree);
    toml::to_string(&tree).map_err(|error| Error::new("", format!("a list cannot hold None: {error}")))
}
