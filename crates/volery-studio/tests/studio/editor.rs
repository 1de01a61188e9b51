use serde_json::{Value, json};
use volery::Scene;

use crate::page::{Page, hash_of_run};

const SWARM: &str = "swarm:Swarm_1.boids";
const HIVE: &str = r#"{ "weather": "fair", "objects": [
  { "name": "Hive", "type": 12, "boids": ["Bee", "Stray"], "predators": ["Wasp"] },
  { "name": "Bee", "position": { "x": 1, "y": 2, "z": 3 }, "scripts": ["buzz.lua"] },
  { "name": "Rock", "position": { "x": 1, "y": 2, "z": -6 } }
] }"#;

fn opened(mut load: Value) -> Page {
    let mut page = Page::new("classic");
    load["type"] = "load".into();
    page.ask(load);
    page
}

fn hive() -> Page {
    opened(json!({ "text": HIVE, "name": "hive.json" }))
}

/// A swarm of ten icospheres and a cube, made from nothing.
fn built() -> Page {
    let mut page = opened(json!({ "empty": true }));
    page.look();
    for command in [
        json!({ "type": "addObject" }),
        json!({ "type": "addObject", "mesh": "icosphere", "count": 10 }),
        json!({ "type": "addObject", "mesh": "cube" }),
        json!({ "type": "assign", "item": SWARM, "name": "Cube_1", "predator": true }),
        json!({ "type": "assign", "item": SWARM, "predator": false }),
    ] {
        page.ask(command);
        page.seek(page.step() + 5);
    }
    page
}

fn put(page: &mut Page, item: &str, key: &str, value: impl Into<Value>, gesture: u64) {
    page.ask(
        json!({ "type": "property", "item": item, "key": key, "value": value.into(), "gesture": gesture }),
    );
}

fn exported(page: &mut Page, format: &str) -> String {
    page.ask(json!({ "type": "export", "format": format }))["text"].as_str().unwrap().into()
}

#[test]
fn a_swarm_built_from_nothing_flies_at_once_and_saves_in_either_format() {
    let mut page = built();
    assert_eq!(page.look()["counts"], json!([10, 1]));
    put(&mut page, SWARM, "cohesion_weight", 0.25, 1);
    let toml = Scene::from_toml(&exported(&mut page, "toml")).unwrap();
    let json = Scene::from_brakeza(&exported(&mut page, "json")).unwrap();
    assert!(toml.edits.is_empty());
    assert_eq!(json.groups["Swarm_1.boids"].model.swarm().unwrap().cohesion_weight, 0.25);
    let run = page.saved();
    assert_eq!(hash_of_run(&run, run.steps), page.hash());

    page.ask(json!({ "type": "restart" }));
    page.seek(60);
    assert_eq!([hash_of_run(&toml, 60), hash_of_run(&json, 60)], [page.hash(); 2]);
}

#[test]
fn the_panel_has_every_property_of_a_swarm() {
    let mut page = built();
    page.ask(json!({ "type": "choose", "item": SWARM }));
    let sections = page.state["editor"]["chosen"]["sections"].as_array().unwrap();
    let properties: Vec<&Value> =
        sections.iter().flat_map(|it| it["properties"].as_array().unwrap()).collect();
    for (key, value) in json!(page.world().scene().groups[0].model.swarm()).as_object().unwrap() {
        let property = properties.iter().find(|property| property["key"] == *key).unwrap();
        assert_eq!(property["value"], *value);
        assert_ne!(property["meaning"], "");
    }
}

#[test]
fn every_change_can_be_undone_and_redone() {
    let mut page = built();
    let mut scenes = vec![exported(&mut page, "toml")];
    for command in [
        json!({ "type": "property", "item": SWARM, "key": "size", "value": [4, 5, 6] }),
        json!({ "type": "property", "item": SWARM, "key": "held", "value": true }),
        json!({ "type": "property", "item": "object:Cube_1", "key": "color", "value": "red" }),
        json!({ "type": "rename", "item": "object:Icosphere_3", "name": "a \"b\" = [c]." }),
        json!({ "type": "unassign", "name": "Icosphere_4" }),
        json!({ "type": "delete", "item": "object:Icosphere_5" }),
        json!({ "type": "set", "path": "groups.Swarm_1.boids.max_speed", "value": 2 }),
        json!({ "type": "obstacle", "shape": "round", "at": [1, 1, 1] }),
        json!({ "type": "addObject" }),
        json!({ "type": "rename", "item": SWARM, "name": "Gnats v1.2" }),
        json!({ "type": "delete", "item": "swarm:Gnats v1.2.boids" }),
    ] {
        page.ask(command);
        page.seek(page.step() + 3);
        scenes.push(exported(&mut page, "toml"));
    }
    assert!(scenes.windows(2).all(|pair| pair[0] != pair[1]));
    for (command, expected) in (scenes.iter().rev().skip(1).map(|it| ("undo", it)))
        .chain(scenes.iter().skip(1).map(|it| ("redo", it)))
    {
        page.ask(json!({ "type": command }));
        assert_eq!(exported(&mut page, "toml"), *expected);
    }
    assert!(page.attempt(json!({ "type": "redo" })).unwrap_err().contains("nothing to redo"));
    let run = page.saved();
    assert_eq!(hash_of_run(&run, run.steps), page.hash());
    while page.state["editor"]["undo"] == true {
        page.ask(json!({ "type": "undo" }));
    }
    assert_eq!(page.state["editor"]["items"], json!([]));
}

#[test]
fn a_drag_is_one_change_and_a_held_predator_stays_where_it_is_put() {
    let mut page = built();
    put(&mut page, SWARM, "held", true, 1);
    page.ask(json!({ "type": "choose", "item": "object:Cube_1" }));
    for (x, gesture) in [(1, 2), (2, 3), (3, 3), (4, 3)] {
        put(&mut page, "object:Cube_1", "position", json!([x, 0, 0]), gesture);
        page.seek(page.step() + 9);
    }
    let x = |page: &mut Page| page.look()["focus"]["position"][0].as_f64().unwrap();
    assert!((x(&mut page) - 4.0).abs() < 1e-5);
    page.ask(json!({ "type": "undo" }));
    assert!((x(&mut page) - 1.0).abs() < 1e-5);
}

#[test]
fn pending_members_are_shown_saved_and_can_be_made() {
    let mut page = hive();
    assert!(page.state["notes"][0].as_str().unwrap().contains("Stray"));
    assert_eq!(exported(&mut page, "json").parse::<Value>().unwrap(), HIVE.parse::<Value>().unwrap());
    page.ask(json!({ "type": "choose", "item": "swarm:Hive.boids" }));
    let members = json!([["Wasp", "predator", true], ["Bee", "boid", false], ["Stray", "boid", true]]);
    assert_eq!(page.state["editor"]["chosen"]["members"], members);

    let load = |create| json!({ "type": "loadMembers", "item": "swarm:Hive.boids", "create": create });
    assert_eq!(page.ask(load(false)), json!({ "resolved": 1, "missing": ["Wasp", "Stray"] }));
    page.ask(json!({ "type": "rename", "item": "object:Rock", "name": "Stray" }));
    assert_eq!(page.ask(load(true)), json!({ "resolved": 3, "missing": [] }));
    assert_eq!((page.look()["counts"].clone(), &page.state["notes"]), (json!([2, 1]), &json!([])));
    assert!(exported(&mut page, "json").contains("buzz.lua"));
}

#[test]
fn a_ray_picks_the_nearest_thing_that_it_hits() {
    let mut page = hive();
    let mut pick = |from: [i32; 3], direction: [i32; 3]| {
        page.ask(json!({ "type": "choose", "ray": [from, direction], "within": 0.3 }));
        page.state["editor"]["chosen"]["name"].clone()
    };
    assert_eq!(pick([11, 12, 40], [0, 0, -1]), "Bee");
    assert_eq!(pick([11, 12, -20], [0, 0, 1]), "Rock");
    assert_eq!(pick([10, 10, 40], [0, 0, -1]), "Hive");
    assert_eq!(pick([11, 12, 40], [0, 0, 1]), Value::Null);
}

#[test]
fn bad_actions_are_refused_and_change_nothing() {
    let mut page = built();
    let before = (exported(&mut page, "toml"), page.hash());
    for (command, expected) in [
        (json!({ "type": "rename", "item": "object:Cube_1", "name": "Swarm_1" }), "is taken"),
        (json!({ "type": "rename", "item": "object:Cube_1", "name": " " }), "from 1 to"),
        (json!({ "type": "rename", "item": SWARM, "name": "a/b" }), "cannot be called"),
        (json!({ "type": "delete", "item": "object:Ghost" }), "no longer"),
        (
            json!({ "type": "property", "item": SWARM, "key": "max_speed", "value": -1 }),
            "max speed: must be at least 0",
        ),
        (json!({ "type": "assign", "item": SWARM, "predator": false }), "no such object"),
        (json!({ "type": "assign", "item": "object:Cube_1", "predator": false }), "only a swarm"),
        (json!({ "type": "addObject", "mesh": "bird", "count": 9_999 }), "objects are too many"),
        (json!({ "type": "addObject", "mesh": "bird", "count": 1_000_000_000 }), "at a time"),
        (json!({ "type": "load", "text": HIVE.replace("Rock", "Bee") }), "line 4: objects.2.name: duplicate"),
    ] {
        let message = page.attempt(command).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
    assert_eq!((exported(&mut page, "toml"), page.hash()), before);
    let mut flock = Page::new("classic");
    assert_eq!(flock.state["editor"], Value::Null);
    assert!(flock.attempt(json!({ "type": "addObject" })).unwrap_err().contains("3D swarm scenes"));
}

#[test]
fn the_other_tools_work_on_a_swarm_and_decline_an_empty_scene() {
    let tools = ["predator", "startle", "attract"].map(|tool| json!({ "type": tool, "at": [9, 9, 9] }));
    let mut page = built();
    for tool in &tools {
        let mut untouched = Page::with(&page.saved(), volery_studio::Limits::NATIVE);
        page.ask(tool.clone());
        page.seek(page.step() + 20);
        untouched.seek(page.step());
        assert_ne!(page.hash(), untouched.hash(), "{tool}");
    }
    page.ask(json!({ "type": "select", "id": 3 }));
    let frame = page.look();
    assert_eq!((&frame["counts"], &frame["inspection"]["id"]), (&json!([10, 2]), &json!(3)));
    page.ask(json!({ "type": "clear" }));
    assert_eq!((page.look()["counts"].clone(), &page.state["home"]), (json!([10, 1]), &Value::Null));

    let mut empty = opened(json!({ "empty": true }));
    for tool in tools {
        assert!(empty.attempt(tool).unwrap_err().contains("has none yet"));
    }
    empty.seek(40);
    let link = empty.ask(json!({ "type": "share" }))["link"].clone();
    empty.ask(json!({ "type": "load", "link": link }));
    assert_eq!(empty.look()["end"], 40);
}

#[test]
fn assigning_an_object_leaves_the_counted_agents_alone() {
    let mut page = opened(json!({ "text": "groups.bees = { model = 'swarm', count = 5 }" }));
    page.ask(json!({ "type": "addObject", "mesh": "bird", "count": 2 }));
    page.ask(json!({ "type": "assign", "item": "swarm:bees", "name": "Bird_1", "predator": false }));
    page.ask(json!({ "type": "assign", "item": "swarm:bees", "name": "Bird_2", "predator": true }));
    assert_eq!(page.look()["counts"], json!([6, 1]));
    let size = page.state["size"].clone();
    page.set("groups.bees.count", 20_000);
    assert_eq!((page.world().len(), &page.state["size"]), (20_001, &size));
}
