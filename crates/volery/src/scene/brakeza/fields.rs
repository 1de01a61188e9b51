//! One JSON object as the fields that Volery uses. Reading and writing both go by this.

use serde_json::{Map, Value, json};

use super::{MESH_TYPE, NAMELESS};
use crate::scene::conform::conform;
use crate::scene::{Color, Mesh, Object, Scene, Swarm};
use crate::{Error, Result};

/// The fields of a JSON object.
pub(super) type Table = Map<String, Value>;

/// The radius of the dot that stands for an object with no model, such as a light.
const MARKER: f64 = 0.15;
const AXES: [&str; 3] = ["x", "y", "z"];

impl Color {
    /// The colour of an object whose model in a Brakeza3D file has "red" in its name.
    pub const BRAKEZA_RED: Self = Self([0xe5, 0x48, 0x4d]);
}

/// A Swarm object.
pub(super) struct SwarmObject {
    pub name: String,
    pub swarm: Swarm,
    /// The names of its boids, and of its predators.
    pub members: [Vec<String>; 2],
}

impl SwarmObject {
    pub const ROLES: [&str; 2] = ["boids", "predators"];

    pub fn read(table: &Table) -> Result<Self> {
        let models = Scene::schema()["properties"]["groups"]["additionalProperties"]["oneOf"].as_array();
        let model = models.into_iter().flatten().find(|it| it["properties"]["model"]["const"] == "swarm");
        let schemas = model.map_or(&Value::Null, |model| &model["properties"]);
        let mut tree = json!(Swarm::default());
        for (key, value) in tree.as_object_mut().into_iter().flatten() {
            if let Some(given) = field(table, &camel_case(key), &schemas[key])? {
                *value = given;
            }
        }
        tree["position"] = vector(table, "position", &schemas["position"], 0.0)?.into();
        tree["size"] = vector(table, "size", &schemas["size"], Swarm::SIZE)?.into();
        let mut swarm: Swarm =
            serde::Deserialize::deserialize(&tree).map_err(|error| Error::new("", format!("{error}")))?;
        if is_disabled(table) {
            swarm.velocity_boids_factor = 0.0;
        }
        let [boids, predators] = Self::ROLES.map(|role| names(table, role));
        let name = text(table, "name")?.unwrap_or(NAMELESS).into();
        Ok(Self { name, swarm, members: [boids?, predators?] })
    }

    pub fn fields(&self) -> Table {
        let mut table = Table::from_iter([("name".into(), self.name.as_str().into())]);
        for (key, value) in json!(self.swarm).as_object().into_iter().flatten() {
            let value = match value {
                Value::String(_) => continue,
                Value::Array(parts) => xyz(&parts.iter().filter_map(Value::as_f64).collect::<Vec<_>>()),
                other => other.as_f64().map_or_else(|| other.clone(), number),
            };
            table.insert(camel_case(key), value);
        }
        for (role, names) in Self::ROLES.into_iter().zip(&self.members) {
            table.insert(role.into(), json!(names));
        }
        table
    }
}

/// Any object but a swarm.
pub(super) fn read_object(table: &Table) -> Result<Object> {
    let schemas = &Scene::schema()["properties"]["objects"]["items"]["properties"];
    let name = text(table, "name")?.ok_or_else(|| Error::new("", "needs a \"name\""))?;
    let model = text(table, "model")?;
    let words = words(model.unwrap_or_default().rsplit(['/', '\\']).next().unwrap_or_default());
    let has = |some: &[&str]| words.split(' ').any(|word| some.contains(&word));
    let mesh = match () {
        () if words.contains("cube") || has(&["box", "crate"]) => Mesh::Cube,
        () if words.contains("bird") || has(&["crow", "eagle", "gull", "hawk", "starling"]) => Mesh::Bird,
        () if words.contains("fish") => Mesh::Fish,
        () => Mesh::Icosphere,
    };
    // A negative scale mirrors a model, and these shapes are their own mirror images.
    let signed = json!({ "type": "number", "minimum": -1e12, "maximum": 1e12 });
    let scale = field(table, "scale", &signed)?.and_then(|scale| scale.as_f64());
    let is_shapeless = model.is_none() && kind(table)?.is_some_and(|kind| kind != MESH_TYPE);
    let rotation = vector(table, "rotation", &schemas["rotation"], 0.0)?;
    Ok(Object {
        name: name.into(),
        mesh,
        position: vector(table, "position", &schemas["position"], 0.0)?,
        rotation: [rotation[0], rotation[1], rotation[2]],
        scale: match scale {
            _ if is_disabled(table) => 0.0,
            _ if is_shapeless => MARKER,
            scale => scale.map_or(Object::default().scale, f64::abs),
        },
        color: (has(&["red"]) || words.starts_with("redcube")).then_some(Color::BRAKEZA_RED),
        ..Object::default()
    })
}

pub(super) fn object_fields(object: &Object) -> Table {
    let model = match object.mesh {
        Mesh::Icosphere => "basic/icosphere",
        Mesh::Cube if object.color == Some(Color::BRAKEZA_RED) => "RoundedRedCube",
        Mesh::Cube => "basic/cube",
        Mesh::Bird => "bird",
        Mesh::Fish => "fish",
    };
    let fields = [
        ("name", object.name.as_str().into()),
        ("scale", number(object.scale)),
        ("position", xyz(&object.position)),
        ("rotation", xyz(&object.rotation)),
        ("model", format!("../assets/models/{model}.fbx").into()),
    ];
    fields.into_iter().map(|(key, value)| (key.into(), value)).collect()
}

/// The object's `type`.
pub(super) fn kind(table: &Table) -> Result<Option<f64>> {
    Ok(field(table, "type", &json!({ "type": "integer" }))?.and_then(|kind| kind.as_f64()))
}

pub(super) fn is_disabled(table: &Table) -> bool {
    table.get("enabled") == Some(&Value::Bool(false))
}

/// The error for a value that is not what it `must` be.
pub(super) fn wrong(key: impl Into<String>, must: &str, value: &Value) -> Error {
    let found = match value {
        Value::Object(_) => "an object".into(),
        Value::Array(_) => "a list".into(),
        plain => plain.to_string(),
    };
    Error::new(key, format!("must be {must}, not {found}"))
}

pub(super) fn xyz(parts: &[f64]) -> Value {
    Value::Object(AXES.into_iter().map(String::from).zip(parts.iter().copied().map(number)).collect())
}

/// Whole numbers have no point, as in Brakeza3D's own files.
fn number(number: f64) -> Value {
    if (number as i64 as f64).to_bits() == number.to_bits() { (number as i64).into() } else { number.into() }
}

/// A field that is null counts as missing.
fn given<'a>(table: &'a Table, key: &str) -> Option<&'a Value> {
    table.get(key).filter(|value| !value.is_null())
}

fn field(table: &Table, key: &str, schema: &Value) -> Result<Option<Value>> {
    let Some(mut value) = given(table, key).cloned() else { return Ok(None) };
    conform(&mut value, schema)
        .map_err(|error| Error::new(key, error.message.replace("a table", "an object")))?;
    Ok(Some(value))
}

fn text<'a>(table: &'a Table, key: &str) -> Result<Option<&'a str>> {
    given(table, key)
        .map(|value| value.as_str().ok_or_else(|| wrong(key, "text in quotes", value)))
        .transpose()
}

fn vector(table: &Table, key: &str, schema: &Value, default: f64) -> Result<Vec<f64>> {
    let Some(value) = given(table, key) else { return Ok(vec![default; 3]) };
    let parts = value.as_object().ok_or_else(|| wrong(key, r#"an object with "x", "y" and "z""#, value))?;
    let part = |axis| Ok(field(parts, axis, &schema["items"])?.and_then(|x| x.as_f64()).unwrap_or(default));
    AXES.into_iter().map(part).collect::<Result<_>>().map_err(|error| error.under(key))
}

fn names(table: &Table, key: &str) -> Result<Vec<String>> {
    let Some(value) = given(table, key) else { return Ok(Vec::new()) };
    let items = value.as_array().ok_or_else(|| wrong(key, "a list of names", value))?;
    let name = |(at, item): (usize, &Value)| {
        item.as_str().map(String::from).ok_or_else(|| wrong(format!("{key}.{at}"), "a name in quotes", item))
    };
    items.iter().enumerate().map(name).collect()
}

fn camel_case(key: &str) -> String {
    let mut words = key.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_ascii_uppercase() + &word[1..])
}

/// The words of a file's name in lower case, with spaces between: `BigRedCube.fbx` has "red", `Armored` has not.
fn words(name: &str) -> String {
    let (mut words, mut last) = (String::new(), ' ');
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && last.is_ascii_lowercase() {
            words.push(' ');
        }
        words.push(if letter.is_ascii_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
        last = letter;
    }
    words
}
