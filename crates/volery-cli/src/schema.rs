//! `volery schema`.
//!
//! The engine's own schema leaves some rules to the engine: that unknown keys are errors, and that a group may
//! leave out its `model`. This spells them out, in draft 7, which is the newest that Taplo checks.

use serde_json::{Map, Value, json};
use volery::Scene;
use volery_io::Result;

use crate::console;

pub const EXAMPLE: &str = "\
Example:
  volery schema > scene.schema.json

Then start a scene file with the line `#:schema ./scene.schema.json`.";

pub fn execute() -> Result<()> {
    let (mut schema, mut definitions) = (Scene::schema().clone(), Map::new());
    translate(&mut schema, &mut definitions);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    schema["title"] = "Volery scene".into();
    schema["properties"]["format"]["maximum"] = volery::scene::FORMAT.into();
    schema["definitions"] = definitions.into();
    console::print(&format!("{schema:#}\n"))
}

/// Rewrites a schema and all within it, and moves the variants of tagged tables to `definitions`.
fn translate(schema: &mut Value, definitions: &mut Map<String, Value>) {
    let Value::Object(keywords) = schema else { return };
    drop_null(keywords);
    for (keyword, value) in keywords.iter_mut() {
        let inner: Vec<&mut Value> = match (keyword.as_str(), value) {
            ("properties", Value::Object(properties)) => properties.values_mut().collect(),
            ("oneOf" | "anyOf", Value::Array(forms)) => forms.iter_mut().collect(),
            ("items" | "additionalProperties", inner) => vec![inner],
            _ => Vec::new(),
        };
        for inner in inner {
            translate(inner, definitions);
        }
    }
    // Validators refuse or pass over formats that the standard lacks.
    match keywords.shift_remove("format").as_ref().and_then(Value::as_str) {
        Some("uint32") => drop(keywords.entry("maximum").or_insert(u32::MAX.into())),
        Some("setting") => drop(keywords.insert("pattern".into(), "=".into())),
        _ => {}
    }
    if let (Some(Value::String(unit)), Some(Value::String(description))) =
        (keywords.shift_remove("x-unit"), keywords.get_mut("description"))
    {
        *description = format!("{description} Unit: {unit}.");
    }
    if let Some(tag) = tag(schema) {
        branch(schema, &tag, definitions);
    } else if schema.get("properties").is_some() {
        schema["additionalProperties"] = false.into();
    } else if let Some(Value::Array(choices)) = take(schema, "oneOf") {
        offer(schema, &choices);
    }
}

fn take(schema: &mut Value, keyword: &str) -> Option<Value> {
    schema.as_object_mut()?.shift_remove(keyword)
}

/// Allows only the `const` of each choice. As an `enum` they are listed in an error, and Taplo shows what each means.
fn offer(schema: &mut Value, choices: &[Value]) {
    let all = |keyword: &str| choices.iter().map(|choice| choice[keyword].clone()).collect::<Value>();
    schema["type"] = "string".into();
    schema["enum"] = all("const");
    schema["x-taplo"] = json!({ "docs": { "enumValues": all("description") } });
}

/// TOML has no null: an optional key is just left out.
fn drop_null(keywords: &mut Map<String, Value>) {
    if let Some(only) = keywords.get("type").and_then(|types| types.get(0)).cloned() {
        keywords.insert("type".into(), only);
    }
    if let Some([Value::Object(only), null]) =
        keywords.get("anyOf").and_then(Value::as_array).map(Vec::as_slice)
        && null["type"] == "null"
    {
        let only = only.clone();
        keywords.shift_remove("anyOf");
        for (keyword, value) in only {
            keywords.entry(keyword).or_insert(value);
        }
    }
    keywords.retain(|_, value| !value.is_null());
}

/// The key that picks one of a table's variants, such as `model`, if it has variants.
fn tag(schema: &Value) -> Option<String> {
    let keys = schema["oneOf"][0]["properties"].as_object()?;
    keys.iter().find(|(_, key)| key.get("const").is_some()).map(|(tag, _)| tag.clone())
}

/// Holds a table to the variant that its tag names. With `oneOf`, an editor could say only that none fits.
fn branch(schema: &mut Value, tag: &str, definitions: &mut Map<String, Value>) {
    let variants = take(schema, "oneOf");
    let shared: Vec<String> =
        schema["properties"].as_object().into_iter().flat_map(Map::keys).cloned().collect();
    let default = schema.get("default").map_or(Value::Null, |default| default[tag].clone());
    // A set of parameters may name the model in the table's stead.
    let has_set = json!({ "required": ["parameters"] });
    let (mut names, mut rules, mut any) = (Vec::new(), Vec::new(), Vec::new());
    for mut variant in variants.iter().filter_map(Value::as_array).flatten().cloned() {
        let name = variant["properties"][tag]["const"].as_str().unwrap_or_default().to_owned();
        for key in shared.iter().map(String::as_str).chain([tag]) {
            variant["properties"][key] = json!({});
        }
        variant["required"].as_array_mut().into_iter().for_each(|keys| keys.retain(|key| key != tag));
        names.push(json!({ "const": name, "description": take(&mut variant, "description") }));

        let mut is_it = json!({ "properties": { tag: { "const": name } }, "required": [tag] });
        if default == name {
            is_it = json!({ "anyOf": [is_it, { "not": { "anyOf": [{ "required": [tag] }, has_set] } }] });
        }
        let reference = json!({ "$ref": format!("#/definitions/{tag}-{name}") });
        rules.push(json!({ "if": is_it, "then": reference }));
        any.push(reference);
        definitions.insert(format!("{tag}-{name}"), variant);
    }
    // Editors complete keys from `anyOf`, but not from `then`. Its last forms leave the verdict to the rules.
    any.extend([json!({ "required": [tag] }), json!({ "not": has_set })]);
    schema["type"] = "object".into();
    offer(&mut schema["properties"][tag], &names);
    if default.is_null() {
        schema["required"] = json!([tag]);
    } else {
        schema["properties"][tag]["default"] = default;
    }
    schema["allOf"] = rules.into();
    schema["anyOf"] = any.into();
}
