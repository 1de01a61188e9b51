//! A scene as a tree of values, which is what settings change and the schema checks.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use schemars::generate::SchemaSettings;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::conform::{UNKNOWN_KEY, conform};
use super::suit::dimensions;
use super::{Agents, Boids, FORMAT, ReadFile, Scene, Walker, crowd, parameters, validate};
use crate::{Error, Result};

/// A new value for one key of a scene.
///
/// ```
/// let setting: volery::scene::Setting = "groups.prey.count=500".parse()?;
/// assert_eq!(setting, volery::scene::Setting::new("groups.prey.count", 500));
/// # Ok::<(), volery::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Setting {
    /// The key's dotted path. A number picks an item of a list, as in `obstacles.0.radius`, and the
    /// number after the last adds one. A new group whose name has a dot needs quotes round it.
    pub path: String,
    /// The value, or `None` to put the key back to its default.
    pub value: Option<Value>,
}

impl Setting {
    /// Sets the key at `path` to `value`.
    pub fn new(path: impl Into<String>, value: impl Into<Value>) -> Self {
        Self { path: path.into(), value: Some(value.into()) }
    }

    /// A reset leaves no key behind for the schema to reject, so try the key with a value in a copy.
    fn check_reset(&self, tree: &Value) -> Result<()> {
        if self.value.is_some() {
            return Ok(());
        }
        let mut trial = tree.clone();
        Self::new(&self.path, Value::Null).apply(&mut trial)?;
        match conform(&mut trial, Scene::schema()) {
            Err(error) if error.message == UNKNOWN_KEY && self.path.starts_with(&error.key) => Err(error),
            _ => Ok(()),
        }
    }

    /// Applies the setting to a scene's tree, making the tables on its path that are missing.
    pub(super) fn apply(&self, tree: &mut Value) -> Result<()> {
        let names = tree["groups"].as_object().into_iter().flat_map(Map::keys);
        let keys: Vec<&str> = match split_at_group(&self.path, names) {
            Some((name, "")) if !self.path.ends_with('.') => vec!["groups", name],
            Some((name, rest)) => ["groups", name].into_iter().chain(rest.split('.')).collect(),
            None => self.path.split('.').collect(),
        };
        if keys.len() > 16 || keys.contains(&"") {
            return Err(Error::new(&self.path, "is not a path of keys").with_help("one is `world.edges`"));
        }
        if let ["groups", name, _, ..] = keys[..]
            && tree["groups"].get(name).is_none()
        {
            let names = tree["groups"].as_object().into_iter().flatten().map(|(name, _)| name.as_str());
            return Err(validate::no_such_group(name, names).under(format!("groups.{name}")));
        }
        let mut node = tree;
        for (depth, &key) in keys.iter().enumerate() {
            let last = depth + 1 == keys.len();
            let fault = |message: String| Error::new(keys[..depth].join("."), message);
            node = match node {
                Value::Object(table) => {
                    if last
                        && depth == 2
                        && keys[0] == "groups"
                        && (self.value.is_some() || key == "perception")
                    {
                        make_way_for(key, table);
                    }
                    if self.value.is_none() && (last || !table.contains_key(key)) {
                        table.shift_remove(key);
                        return Ok(());
                    }
                    table.entry(key).or_insert_with(|| {
                        if keys.get(depth + 1) == Some(&"0") && key != "groups" {
                            json!([])
                        } else {
                            json!({})
                        }
                    })
                }
                Value::Array(items) => {
                    if self.value.is_some() && key.parse() == Ok(items.len()) {
                        items.push(json!({}));
                    }
                    let length = items.len();
                    let at = key.parse().ok().filter(|&at| at < length);
                    let at =
                        at.ok_or_else(|| fault(format!("has no item `{key}`; its {length} count from 0")))?;
                    if last && self.value.is_none() {
                        items.remove(at);
                        return Ok(());
                    }
                    &mut items[at]
                }
                _ => return Err(fault(format!("is a single value, with no key `{key}`"))),
            };
        }
        *node = self.value.clone().unwrap_or_default();
        Ok(())
    }
}

/// Cuts a path into a group's name and the rest. The name stands in quotes, or is the longest of `names` that fits.
pub(super) fn split_at_group<'a, 'b>(
    path: &'a str,
    names: impl Iterator<Item = &'b String>,
) -> Option<(&'a str, &'a str)> {
    let path = path.strip_prefix("groups.")?;
    let (name, rest) = path.strip_prefix('"').and_then(|path| path.split_once('"')).unwrap_or_else(|| {
        let fitting = names.filter(|name| after_key(path, name).is_some()).map(String::len);
        path.split_at(fitting.max().or(path.find('.')).unwrap_or(path.len()))
    });
    Some((name, after_key(rest, "")?))
}

/// The rest of a dotted path, if it starts with `key`.
pub(super) fn after_key<'a>(path: &'a str, key: &str) -> Option<&'a str> {
    path.strip_prefix(key).and_then(|rest| if rest.is_empty() { Some(rest) } else { rest.strip_prefix('.') })
}

/// Clears the keys of a group that `key` stands in for.
fn make_way_for(key: &str, group: &mut Map<String, Value>) {
    match key {
        "count" => drop(group.shift_remove("agents")),
        "agents" => drop(group.shift_remove("count")),
        "perception" => {
            for (rule, _) in Boids::PERCEPTION {
                group
                    .get_mut(rule)
                    .and_then(Value::as_object_mut)
                    .and_then(|rule| rule.shift_remove("radius"));
            }
        }
        _ => {
            let rivals = crowd::destinations(&Walker::default()).map(|(key, _)| key);
            if rivals.contains(&key) {
                group.retain(|other, _| other == key || !rivals.contains(&other.as_str()));
            }
        }
    }
}

/// Replaces each group's `perception` with those of the three radii that it does not give itself.
fn expand_perception(tree: &mut Value) {
    let groups = tree.get_mut("groups").and_then(Value::as_object_mut).into_iter().flat_map(Map::values_mut);
    for group in groups.filter_map(Value::as_object_mut) {
        let Some(perception) = group.shift_remove("perception").and_then(|value| value.as_f64()) else {
            continue;
        };
        for (rule, share) in Boids::PERCEPTION {
            if let Some(rule) = group.entry(rule).or_insert_with(|| json!({})).as_object_mut() {
                rule.entry("radius").or_insert_with(|| (perception * share).into());
            }
        }
    }
}

impl FromStr for Setting {
    type Err = Error;

    /// Reads `PATH=VALUE`. The value is TOML, but plain text needs no quotes, and none resets the key.
    fn from_str(text: &str) -> Result<Self> {
        let (path, value) = text.split_once('=').ok_or_else(|| {
            Error::new("", format!("{text:?} has no `=`")).with_help("write it as `groups.prey.count=500`")
        })?;
        let value = value.trim();
        let parsed = || toml::de::ValueDeserializer::parse(value).and_then(Value::deserialize);
        Ok(Self {
            path: path.trim().replace('[', ".").replace(']', ""),
            value: (!value.is_empty()).then(|| parsed().unwrap_or_else(|_| value.into())),
        })
    }
}

impl fmt::Display for Setting {
    /// Writes `PATH=VALUE`, which reads back as the same setting.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        match self
            .value
            .as_ref()
            .map(|value| value.serialize(toml::ser::ValueSerializer::new(&mut text)).is_ok())
        {
            // Null, which stands for NaN or infinity, is all that TOML cannot write.
            Some(false) => write!(f, "{}=nan", self.path),
            _ => write!(f, "{}={text}", self.path),
        }
    }
}

impl TryFrom<String> for Setting {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Setting> for String {
    fn from(setting: Setting) -> Self {
        setting.to_string()
    }
}

impl Scene {
    /// The JSON Schema of a scene: every key with its meaning, default, range and unit (as `x-unit`).
    pub fn schema() -> &'static Value {
        static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
            // A build for the web can be handed the schema, which is far smaller than the code that makes it.
            if cfg!(target_family = "wasm")
                && let Some(text) = option_env!("VOLERY_SCHEMA")
            {
                return serde_json::from_str(text).expect("VOLERY_SCHEMA holds the schema as JSON");
            }
            let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
            settings.into_generator().into_root_schema_for::<Scene>().to_value()
        });
        &SCHEMA
    }

    /// Changes the key at a dotted path.
    ///
    /// ```
    /// let mut scene = volery::Scene::builtin("predator")?;
    /// scene.set("groups.prey.flee.radius", 150)?;
    /// # Ok::<(), volery::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such key or the value does not suit it. The scene is then unchanged.
    pub fn set(&mut self, path: &str, value: impl Into<Value>) -> Result<()> {
        self.apply(&[Setting::new(path, value)])
    }

    /// Applies several settings in order, and checks only their joint result.
    ///
    /// # Errors
    /// As for [`Scene::set`].
    pub fn apply(&mut self, settings: &[Setting]) -> Result<()> {
        self.apply_with(settings, &mut parameters::no_files)
    }

    /// Like [`Scene::apply`], for settings that may name parameter files.
    ///
    /// # Errors
    /// As for [`Scene::set`], and those of `read`.
    pub fn apply_with(&mut self, settings: &[Setting], read: ReadFile) -> Result<()> {
        let mut tree = self.tree_without_rows();
        for setting in settings {
            setting.check_reset(&tree)?;
            setting.apply(&mut tree)?;
            parameters::expand(&mut tree, setting.path.ends_with(".parameters"), read)?;
        }
        let mut scene = Self::from_tree(tree)?;
        for (name, group) in &mut scene.groups {
            if matches!(&group.agents, Some(Agents::File(file)) if file == ROWS_LEFT_OUT) {
                group.agents = self.groups.get(name).and_then(|before| before.agents.clone());
            }
        }
        validate::relations(&scene)?;
        *self = scene;
        Ok(())
    }

    /// Checks every value's range, and that the parts of the scene agree.
    ///
    /// # Errors
    /// The first fault found.
    pub fn validate(&self) -> Result<()> {
        self.validate_for(1)
    }

    /// Like [`Scene::validate`], for a world that so many `processes` share.
    pub(crate) fn validate_for(&self, processes: usize) -> Result<()> {
        conform_scene(&mut self.tree_without_rows())?;
        validate::room(validate::relations(self)?, processes)
    }

    /// Rows can run to millions, and [`validate::relations`] checks them without a tree.
    fn tree_without_rows(&self) -> Value {
        let mut scene = self.clone();
        for group in scene.groups.values_mut().filter(|group| matches!(group.agents, Some(Agents::Rows(_)))) {
            group.agents = Some(Agents::File(ROWS_LEFT_OUT.into()));
        }
        json!(scene)
    }

    /// Checks each key on its own, but not yet the relations between keys.
    pub(super) fn from_tree(mut tree: Value) -> Result<Self> {
        conform_scene(&mut tree)?;
        expand_perception(&mut tree);

        let mut scene = Self::deserialize(&tree).map_err(|error| Error::new("", error.to_string()))?;
        scene.suit_models(&tree);
        Ok(scene)
    }
}

/// No file can have this name.
const ROWS_LEFT_OUT: &str = "\0";

/// The cells of walkers' rows that may be `nan`, for the group's own value.
fn optional_cells(tree: &mut Value) -> impl Iterator<Item = &mut Value> {
    let groups = tree.get_mut("groups").and_then(Value::as_object_mut).into_iter().flat_map(Map::values_mut);
    let tables = groups
        .filter(|group| group["model"] == "walker")
        .filter_map(|group| group.get_mut("agents")?.as_array_mut());
    tables.flatten().filter_map(Value::as_array_mut).flat_map(|row| row.iter_mut().skip(2))
}

fn conform_scene(tree: &mut Value) -> Result<()> {
    // A newer format may have keys that this version lacks, so it is the fault to report.
    if let Some(format) = tree["format"].as_u64().filter(|&format| format > FORMAT.into()) {
        return Err(Error::new("format", format!("is {format}, but this version reads format {FORMAT}"))
            .with_help("upgrade Volery to open this scene"));
    }
    // The schema allows no NaN, so the empty cells are hidden from it.
    let empty: Vec<bool> = optional_cells(tree).map(|cell| cell.is_null()).collect();
    let fill = |tree: &mut Value, with: &Value| {
        optional_cells(tree)
            .zip(&empty)
            .filter(|(_, is_empty)| **is_empty)
            .for_each(|(cell, _)| cell.clone_from(with));
    };
    fill(tree, &json!(0));
    conform(tree, Scene::schema())?;
    fill(tree, &Value::Null);
    let dimensions = dimensions(tree);
    for (name, group) in tree["groups"].as_object().into_iter().flatten() {
        let widths =
            group["agents"].as_array().into_iter().flatten().filter_map(Value::as_array).map(Vec::len);
        let checked = if group["model"] == "walker" {
            widths.enumerate().try_for_each(|(at, width)| crowd::check_width(width).map_err(|e| e.under(at)))
        } else {
            validate::row_widths(widths, dimensions)
        };
        checked.map_err(|error| error.under(format!("groups.{name}.agents")))?;
    }
    Ok(())
}
