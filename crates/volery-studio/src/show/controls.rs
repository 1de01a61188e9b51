//! The page's sliders and choices. Every number in a group's schema gets one, with its unit and meaning.

use serde_json::{Map, Value, json};
use volery::scene::{Group, Manner, Model, NoiseKind};
use volery::{Scene, Search, World};

use crate::{Limits, crowding};

/// The few that come first, for the largest group.
const MAIN: [&str; 12] = [
    "count",
    "perception",
    "separation.weight",
    "alignment.weight",
    "cohesion.weight",
    "max_speed",
    "max_force",
    "separation_weight",
    "alignment_weight",
    "cohesion_weight",
    "neighbor_dist",
    "predator_avoidance_weight",
];
/// The same for the models of science.
const VICSEK_MAIN: [&str; 6] = ["count", "speed", "radius", "noise", "nearest", "noise_kind"];
const COUZIN_MAIN: [&str; 7] =
    ["count", "speed", "repulsion", "orientation", "attraction", "max_turn", "noise"];
const SPIN_MAIN: [&str; 7] = ["count", "coupling", "inertia", "friction", "temperature", "nearest", "radius"];
/// What each of [`Search::ALL`] does.
const SEARCHES: [&str; 4] = [
    "Agents are sorted into strips. All four searches give the same run, and this is the fastest.",
    "Every agent tries every other, so the work grows with the square of the flock.",
    "Space is halved again and again, each time along one axis.",
    "Agents are packed into boxes, and those into larger boxes.",
];
/// A crowd's first controls, which work on all its groups: these, and so many of its manner's.
const CROWD_MAIN: ([&str; 3], usize) = (["count", "speed", "radius"], 4);
/// A slider reaches about this many times as far as the value that it starts from.
const HEADROOM: f64 = 3.0;
/// A slider has at least this many positions.
const POSITIONS: f64 = 150.0;

/// What stays put during a run, or a slider would move under the pointer.
#[derive(Debug, Default)]
pub struct Ranges {
    /// The sliders' upper ends, by path.
    ends: Map<String, Value>,
    /// Whether the main group began by heeding its nearest, so that their number takes the place of its perception.
    is_topological: Option<bool>,
}

/// A number in a group.
struct Parameter {
    /// Its path within the group.
    key: String,
    value: f64,
    schema: &'static Value,
    /// The schema of the table that it is in, if that is not the group itself.
    parent: &'static Value,
    section: &'static str,
}

impl Ranges {
    pub fn controls(&mut self, world: &World, search: Search, limits: &Limits) -> Vec<Value> {
        let scene = world.scene();
        let flock = scene.groups.values().position(|group| !group.is_predator()).unwrap_or(0);
        let mut controls = Vec::new();
        for (index, (name, group)) in scene.groups.iter().enumerate() {
            let mut values = json!(group);
            let radius = |rule: &str| values[rule]["radius"].as_f64();
            values["perception"] = radius("alignment").zip(radius("cohesion")).map(|(a, b)| a.max(b)).into();
            if !scene.is_crowd() && group.cell_size.is_none() && crowding::radius(&group.model) > 0.0 {
                values["cell_size"] =
                    format!("{:.2e}", world.strips(index).height).parse::<f64>().ok().into();
            }
            let is_first = !scene.is_crowd() && index == flock;
            let is_topological = is_first && *self.is_topological.get_or_insert(group.model.nearest() > 0);
            let (parameters, first) = (parameters(group, &values), controls.len());
            for parameter in &parameters {
                let path = format!("groups.{name}.{}", parameter.key);
                let max = self.ends.entry(&path).or_insert_with(|| parameter.max(&parameters, limits).into());
                // Flocks share the limit, so the others' agents come off the top.
                let is_shared = parameter.key == "count" && parameter.section == "flock";
                let others = if is_shared { scene.population() - group.population() } else { 0 };
                let mut control = parameter.control(max.as_f64().unwrap_or_default() - others as f64);
                if let Some((min, max, step)) = own_scale(&group.model, &parameter.key) {
                    (control["min"], control["max"], control["step"]) = (min.into(), max.into(), step.into());
                    control["log"] = (min > 0.0).into();
                }
                control["path"] = path.into();
                control["main"] = (is_first && is_main(&group.model, is_topological, &parameter.key)).into();
                controls.push(control);
            }
            for (key, schema) in keys(schema_of(&values)).filter(|(_, schema)| schema["oneOf"].is_array()) {
                let path = format!("groups.{name}.{key}");
                let mut control = choice(&path, schema, &values[key], section(group, key));
                control["main"] = (is_first && is_main(&group.model, is_topological, key)).into();
                controls.push(control);
            }
            controls[first..].iter_mut().for_each(|control| control["group"] = name.as_str().into());
            if scene.is_crowd() && index == 0 {
                controls.extend(for_all_groups(&parameters, &controls, scene.groups.len()));
            }
        }
        let edges = &Scene::schema()["properties"]["world"]["properties"]["edges"];
        controls.push(choice("world.edges", edges, &json!(scene.world.edges), "world"));
        if !scene.is_crowd() {
            let each =
                |(search, meaning): (Search, &str)| json!({ "const": search.name(), "description": meaning });
            let choices: Value = Search::ALL.into_iter().zip(SEARCHES).map(each).collect();
            let schema = json!({ "description": "How agents find their neighbours.", "oneOf": choices });
            controls.push(choice("search", &schema, &search.name().into(), "search"));
        }
        controls
    }
}

fn is_main(model: &Model, is_topological: bool, key: &str) -> bool {
    match (model, key) {
        (Model::Vicsek(_), _) => VICSEK_MAIN.contains(&key),
        (Model::Couzin(_), _) => COUZIN_MAIN.contains(&key),
        (Model::Spin(_), _) => SPIN_MAIN.contains(&key),
        (_, "nearest") => is_topological,
        (_, "perception") => !is_topological,
        _ => MAIN.contains(&key),
    }
}

/// The ends and the step of a slider whose range follows from the model. One that starts above 0 is logarithmic.
fn own_scale(model: &Model, key: &str) -> Option<(f64, f64, f64)> {
    Some(match (model, key) {
        (_, "nearest") => (0.0, 20.0, 1.0),
        (Model::Vicsek(vicsek), "noise") if vicsek.noise_kind == NoiseKind::Angular => {
            (0.0, std::f64::consts::TAU, 0.01)
        }
        (Model::Vicsek(_), "noise") => (0.0, 1.0, 0.005),
        (Model::Couzin(_), "noise") => (0.0, 0.5, 0.005),
        (Model::Spin(_), "friction") => (0.01, 30.0, 0.001),
        (Model::Spin(_), "temperature") => (1e-6, 1.0, 1e-7),
        _ => return None,
    })
}

/// The main controls of a crowd, made from those of its first group.
fn for_all_groups(parameters: &[Parameter], controls: &[Value], groups: usize) -> Vec<Value> {
    let all = || parameters.iter().zip(controls);
    let named = CROWD_MAIN.0.into_iter().filter_map(|key| all().find(|(parameter, _)| parameter.key == key));
    let manner = all().filter(|(parameter, _)| parameter.section == "manner").take(CROWD_MAIN.1);
    let shared = named.chain(manner).map(|(parameter, control)| {
        let mut control = control.clone();
        control["path"] = format!("groups.*.{}", parameter.key).into();
        (control["group"], control["main"]) = (Value::Null, true.into());
        if parameter.key == "count" && groups > 1 {
            control["label"] = "Walkers in a group".into();
        }
        if let Value::String(meaning) = &mut control["meaning"]
            && groups > 1
        {
            meaning.push_str(" It is the first group's, and the others keep in proportion.");
        }
        control
    });
    shared.collect()
}

fn group_schema() -> &'static Value {
    &Scene::schema()["properties"]["groups"]["additionalProperties"]
}

fn schema_of(group: &Value) -> &'static Value {
    model_schema(group["model"].as_str().unwrap_or_default())
}

/// The schema of the keys that the model `name` adds to a group.
pub fn model_schema(name: &str) -> &'static Value {
    let mut models = group_schema()["oneOf"].as_array().into_iter().flatten();
    models.find(|model| model["properties"]["model"]["const"] == name).unwrap_or(&Value::Null)
}

/// The numbers that a group has now, the main ones first.
fn parameters(group: &Group, values: &Value) -> Vec<Parameter> {
    let mut found = Vec::new();
    let mut add = |key: String, value: &Value, schema, parent| {
        let Some(value) = value.as_f64() else { return };
        let leading = found.len().min(MAIN[..2].iter().position(|main| *main == key).unwrap_or(usize::MAX));
        found.insert(leading, Parameter { section: section(group, &key), key, value, schema, parent });
    };
    // How long an agent is drawn is no part of the run, and walkers have their own way round obstacles.
    let is_hidden = |key: &str| key == "length" || (key == "avoid" && group.model.walker().is_some());
    for (key, schema) in
        keys(schema_of(values)).chain(keys(group_schema())).filter(|(key, _)| !is_hidden(key))
    {
        add(key.clone(), &values[key], schema, &Value::Null);
        for (inner, its_schema) in keys(schema) {
            add(format!("{key}.{inner}"), &values[key][inner], its_schema, schema);
        }
    }
    found
}

fn section(group: &Group, key: &str) -> &'static str {
    let table = key.split_once('.').map(|(table, _)| table);
    if group.model.walker().is_some() {
        let is_about_goals = ["goal", "waypoint", "on_arrival"].iter().any(|word| key.starts_with(word));
        return match json!(Manner::default()).get(key) {
            Some(_) => "manner",
            None if is_about_goals => "goals",
            None => "walkers",
        };
    }
    match table {
        Some("separation" | "alignment" | "cohesion") => "rules",
        Some(_) => "urges",
        None if key.starts_with("center_") || key.starts_with("predator_") => "urges",
        None if key.ends_with("_weight") || key.starts_with("global_bias") || key == "neighbor_dist" => {
            "rules"
        }
        None if MAIN[..2].contains(&key) || key == "nearest" => "flock",
        None if key == "cell_size" => "search",
        None => "motion",
    }
}

/// A key in words.
pub fn label(key: &str) -> String {
    key[..1].to_ascii_uppercase() + &key[1..].replace(['.', '_'], " ")
}

fn keys(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}

impl Parameter {
    fn unit(&self) -> &'static str {
        self.schema["x-unit"].as_str().unwrap_or_default()
    }

    fn max(&self, group: &[Self], limits: &Limits) -> f64 {
        let legal = self.schema["maximum"].as_f64().unwrap_or(f64::MAX);
        match self.unit() {
            "agents" if self.section == "flock" => limits.agents as f64,
            // Walkers need room, and their world does not grow with them.
            "agents" => round_up(HEADROOM * self.value.max(HEADROOM)).min(limits.agents as f64),
            "degrees" => legal,
            // A swarm's numbers have no unit in common, and its weights range from 0.15 to 50.
            _ if group.iter().any(|other| other.key == "neighbor_dist") => {
                let default = self.schema["default"].as_f64().filter(|&default| default > 0.0);
                round_up(HEADROOM * self.value.max(default.unwrap_or(1.0))).min(legal)
            }
            unit => {
                // Sliders with one unit share a scale, so that they can be compared, and zeros get one too.
                let same_unit = group.iter().filter(|other| other.unit() == unit);
                let has_scale = self.value > 0.0 || self.section == "walkers";
                let peers = same_unit.filter(|other| other.section == self.section || !has_scale);
                let largest = peers.map(|peer| peer.value).fold(0.0, f64::max);
                let default = self.schema["default"].as_f64().filter(|&default| default > 0.0);
                round_up(HEADROOM * if largest > 0.0 { largest } else { default.unwrap_or(1.0) }).min(legal)
            }
        }
    }

    fn control(&self, max: f64) -> Value {
        let is_count = self.unit() == "agents";
        let label = match self.key.as_str() {
            "count" if self.section == "flock" => "Flock size".into(),
            "count" => "Walkers".into(),
            "perception" => "Perception radius".into(),
            "nearest" => "Nearest neighbours".into(),
            key => label(key),
        };
        // A slider's positions count from its lower end, so that must be a round number too.
        let least = self.schema["minimum"].as_f64().unwrap_or(0.0);
        let least = if least > 0.0 { least.max(step(max)) } else { least };
        let sentences = [self.parent, self.schema].map(|schema| schema["description"].as_str());
        json!({
            "label": label,
            "meaning": sentences.into_iter().flatten().collect::<Vec<_>>().join(" ").replace('`', ""),
            "unit": if self.key == "nearest" { "" } else { self.unit() },
            "section": self.section,
            "kind": "number",
            "value": self.value,
            "min": if is_count { 1.0 } else { least },
            "max": max,
            "step": if is_count { 1.0 } else { step(max) },
            "log": is_count,
        })
    }
}

/// A slider from zero, for a number that is usually about `usual`.
pub fn slider(usual: f64) -> Value {
    let max = round_up(2.0 * HEADROOM * usual);
    json!({ "kind": "number", "min": 0, "max": max, "step": step(max), "log": false })
}

fn step(max: f64) -> f64 {
    decimal(1.0, (max / POSITIONS).log10().floor())
}

fn choice(path: &str, schema: &Value, value: &Value, section: &str) -> Value {
    let choices = schema["oneOf"].as_array().into_iter().flatten();
    let choices = choices.map(|choice| json!({ "value": choice["const"], "meaning": choice["description"] }));
    json!({
        "path": path,
        "group": null,
        "label": label(path.rsplit('.').next().unwrap_or(path)),
        "meaning": schema["description"],
        "unit": "",
        "section": section,
        "main": false,
        "kind": "choice",
        "value": value,
        "choices": choices.collect::<Value>(),
    })
}

/// The next round number from `number` on.
fn round_up(number: f64) -> f64 {
    let exponent = number.log10().floor();
    let mut round = [1.0, 1.5, 2.0, 3.0, 5.0, 10.0].into_iter().map(|digits| decimal(digits, exponent));
    round.find(|&round| round >= 0.999 * number).unwrap_or(number)
}

/// `digits` times ten to the `exponent`, as it would be typed. Multiplying would turn 0.3 into 0.30000000000000004.
fn decimal(digits: f64, exponent: f64) -> f64 {
    format!("{digits}e{exponent}").parse().unwrap_or(digits)
}
