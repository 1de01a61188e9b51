//! What the page shows of the editor: the list of objects, and the properties of the chosen one.

use serde_json::{Value, json};
use volery::Scene;
use volery::scene::{Object, Swarm};

use super::{Editor, Item, members, swarms};
use crate::geometry::to_page;
use crate::show::{label, model_schema, slider};

/// The panel's sections, each with its keys.
type Sections = [(&'static str, &'static [&'static str])];

const SWARM: &Sections = &[
    ("Volume", &["position", "size", "debug"]),
    ("Boid weights", &["separation_weight", "alignment_weight", "cohesion_weight"]),
    ("Movement", &["neighbor_dist", "max_speed", "velocity_boids_factor", "turn_factor"]),
    ("Center attraction", &["center_threshold", "center_attraction_weight"]),
    ("Predator avoidance", &["predator_threshold", "predator_avoidance_weight", "held"]),
    ("Global bias", &["global_bias_separation", "global_bias_alignment", "global_bias_cohesion"]),
];
const OBJECT: &Sections = &[("Transform", &["position", "rotation", "scale"]), ("Look", &["mesh", "color"])];

impl Editor {
    /// Null for a scene that the editor does not suit.
    pub fn state(&self, scene: &Scene) -> Value {
        if !Self::suits(scene) {
            return Value::Null;
        }
        let (mut items, mut centers) = (Vec::new(), Vec::new());
        for (_, group, swarm) in swarms(scene) {
            items.push(json!([Item::Swarm(group.clone()).id(), Scene::swarm_name(group), "swarm", "", ""]));
            centers.push(to_page(&swarm.volume(&scene.world).center, &scene.world));
        }
        for (object, group) in scene.objects.iter().zip(members::groups_of_objects(scene)) {
            let (role, swarm) =
                group.and_then(|at| scene.groups.get_index(at)).map_or(("", ""), |(name, its)| {
                    let swarm = Scene::swarm_name(its.model.predator().map_or(name, |it| &it.hunts));
                    (if its.is_predator() { "predator" } else { "boid" }, swarm)
                });
            items.push(json!([
                Item::Object(object.name.clone()).id(),
                object.name,
                object.mesh,
                role,
                swarm
            ]));
        }
        let [undo, redo] = self.history.offers();
        let chosen = self.chosen.as_ref().and_then(|item| properties(item, scene));
        let mut state = json!({ "centers": centers, "undo": undo, "redo": redo });
        (state["items"], state["chosen"]) = (items.into(), chosen.into());
        state
    }
}

fn properties(item: &Item, scene: &Scene) -> Option<Value> {
    let at = item.find(scene).ok()?;
    let Item::Swarm(name) = item else {
        let object = &scene.objects[at];
        let schemas = &Scene::schema()["properties"]["objects"]["items"]["properties"];
        let sections = sections(OBJECT, &json!(object), &json!(Object::default()), &[schemas]);
        return Some(
            json!({ "item": item.id(), "name": object.name, "sections": sections, "members": null }),
        );
    };
    let swarm = scene.groups[at].model.swarm()?;
    let (mut values, volume) = (json!(swarm), swarm.volume(&scene.world));
    (values["position"], values["size"]) = (json!(volume.center), json!(volume.half));
    let mut predators = scene.predators_of(name).filter_map(|(_, group)| group.model.predator());
    values["held"] = predators.any(|predator| predator.held).into();
    let schemas = ["swarm", "predator"].map(|model| &model_schema(model)["properties"]);
    let roster = members::roster(scene, name).into_iter().map(|member| {
        json!([member.name, if member.is_predator { "predator" } else { "boid" }, member.is_pending])
    });
    Some(json!({
        "item": item.id(),
        "name": Scene::swarm_name(name),
        "sections": sections(SWARM, &values, &json!(Swarm::default()), &schemas),
        "members": roster.collect::<Value>(),
    }))
}

fn sections(sections: &Sections, values: &Value, defaults: &Value, schemas: &[&Value]) -> Vec<Value> {
    let property = |&key: &&str| {
        let schema = schemas.iter().find_map(|schemas| schemas.get(key)).unwrap_or(&Value::Null);
        let mut property = match &values[key] {
            Value::Number(_) => slider(defaults[key].as_f64().unwrap_or(1.0)),
            Value::Bool(_) => json!({ "kind": "switch" }),
            Value::Array(_) => json!({ "kind": "vector" }),
            _ if key == "color" => json!({ "kind": "color" }),
            _ => {
                let choices = schema["oneOf"].as_array().into_iter().flatten();
                let choices = choices.map(|it| json!({ "value": it["const"], "meaning": it["description"] }));
                json!({ "kind": "choice", "choices": choices.collect::<Value>() })
            }
        };
        property["label"] = match key {
            "debug" => "Debug AABB".into(),
            "held" => "Hold the predators".into(),
            key => label(key).into(),
        };
        property["meaning"] = schema["description"].as_str().unwrap_or_default().replace('`', "").into();
        property["unit"] = schema["x-unit"].as_str().unwrap_or_default().into();
        (property["key"], property["value"]) = (key.into(), values[key].clone());
        property
    };
    let section = |(title, keys): &(&str, &[&str])| json!({ "title": title, "properties": keys.iter().map(property).collect::<Value>() });
    sections.iter().map(section).collect()
}
