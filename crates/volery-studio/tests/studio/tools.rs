//! The controls and the pointer's tools.

use serde_json::{Value, json};
use volery::Scene;
use volery::scene::BUILTINS;
use volery_studio::Limits;

use crate::page::{Page, hash_of_run};

fn controls(page: &Page) -> Vec<Value> {
    page.state["controls"].as_array().unwrap().clone()
}

fn control(page: &Page, path: &str) -> Value {
    controls(page).into_iter().find(|control| control["path"] == path).unwrap()
}

#[test]
fn every_control_of_a_flock_takes_both_ends_of_its_range_and_keeps_that_range() {
    for builtin in BUILTINS.iter().filter(|builtin| !Scene::builtin(builtin.name).unwrap().is_crowd()) {
        let scene = Scene::builtin(builtin.name).unwrap();
        let mut page = Page::with(&scene, Limits { agents: scene.population().max(5_000), ..Limits::WASM });
        for first in controls(&page).into_iter().filter(|control| control["path"] != "search") {
            let path = first["path"].as_str().unwrap();
            assert!(first["meaning"].as_str().unwrap().ends_with('.'), "{first}");
            let values: Vec<Value> = match first["choices"].as_array() {
                Some(choices) => choices.iter().map(|choice| choice["value"].clone()).collect(),
                None => vec![first["max"].clone(), first["min"].clone()],
            };
            for value in values.into_iter().chain([first["value"].clone()]) {
                page.set(path, value.clone());
                let now = control(&page, path);
                assert_eq!((&now["value"], &now["max"]), (&value, &first["max"]), "{}: {path}", builtin.name);
            }
        }
    }
}

#[test]
fn the_textbook_parameters_come_first() {
    let main = controls(&Page::new("predator")).into_iter().filter(|control| control["main"] == true);
    let keys: Vec<_> =
        main.map(|control| control["path"].as_str().unwrap().replace("groups.prey.", "")).collect();
    let weights = ["separation.weight", "alignment.weight", "cohesion.weight"];
    assert_eq!(keys, [&["count", "perception"][..], &weights, &["max_speed", "max_force"]].concat());
}

#[test]
fn one_speed_pushes_the_other_along() {
    let mut page = Page::new("standard");
    page.set("groups.birds.max_speed", 1);
    assert_eq!(page.world().scene().groups[0].model.speeds(), [1.0, 1.0]);
    page.set("groups.birds.min_speed", 7);
    assert_eq!(page.world().scene().groups[0].model.speeds(), [7.0, 7.0]);
}

#[test]
fn the_first_predator_brings_a_red_group_that_is_faster_and_feared() {
    let mut page = Page::new("classic");
    page.ask(json!({ "type": "predator", "at": [100, 200] }));
    page.ask(json!({ "type": "predator", "at": [640, 360] }));
    let (groups, scene) = (&page.state["groups"], &page.state["scene"]["groups"]);
    assert_eq!((&groups[1]["count"], &groups[1]["predator"]), (&json!(2), &json!(true)));
    assert_eq!(
        groups[1]["ramp"].as_array().unwrap()[..3],
        page.state["colors"]["predator"].as_array().unwrap()[..]
    );
    assert_eq!(scene["hunters"]["max_speed"], 5.6);
    assert_eq!(scene["birds"]["flee"]["from"], "hunters");
    assert_eq!(page.world().frame().agent(100).unwrap().position, [100.0, 200.0]);
}

#[test]
fn clear_takes_back_what_the_tools_brought() {
    for name in ["murmurations", "predator"] {
        let mut page = Page::new(name);
        let before = page.state["scene"].clone();
        page.ask(json!({ "type": "predator", "at": [100, 200] }));
        page.ask(json!({ "type": "attract", "at": [300, 400] }));
        page.ask(json!({ "type": "obstacle", "shape": "round", "at": [500, 100] }));
        assert_eq!(page.state["home"], json!([300.0, 400.0]));
        page.seek(10);
        page.ask(json!({ "type": "clear" }));
        assert_eq!((&page.state["scene"], &page.state["home"]), (&before, &Value::Null));
    }
}

#[test]
fn attraction_gathers_the_flock() {
    let mut page = Page::new("classic");
    page.ask(json!({ "type": "attract", "at": [300, 400] }));
    page.seek(600);
    let frame = page.world().frame();
    assert!(frame.agents().all(|agent| (agent.position[0] - 300.0).hypot(agent.position[1] - 400.0) < 300.0));
}

#[test]
fn a_far_larger_flock_gets_room_and_gives_it_back() {
    let mut page = Page::new("obstacles");
    page.set("groups.birds.count", 3_000);
    assert_eq!(page.state["size"], json!([1280.0, 720.0]));

    page.seek(1);
    let first = page.world().frame().agent(0).unwrap().velocity.to_vec();
    page.set("groups.birds.count", 200_000);
    let neighbors = page.world().measures().mean_neighbors;
    assert!((10.0..30.0).contains(&neighbors), "{neighbors} neighbours");
    assert_eq!(page.world().frame().agent(0).unwrap().velocity, first);

    page.seek(2);
    page.set("groups.birds.count", 300);
    assert_eq!(page.state["size"], json!([1280.0, 720.0]));
    assert_eq!(page.hash(), hash_of_run(&page.saved(), 2));
}

#[test]
fn a_click_selects_the_nearest_agent_and_a_ray_the_one_it_meets() {
    let mut page = Page::new("aviary");
    let at = page.world().frame().agent(17).unwrap().position.to_vec();
    page.ask(json!({ "type": "select", "at": at, "within": 5 }));
    assert_eq!(page.look()["inspection"]["id"], 17);

    let eye = [at[0], at[1], 5_000.0];
    for (way, hit) in [(-3.0, json!(17)), (3.0, Value::Null)] {
        page.ask(json!({ "type": "select", "at": eye, "direction": [0, 0, way], "within": 0.1 }));
        assert_eq!(page.state["selected"], hit);
    }
}

#[test]
fn an_agent_that_is_removed_is_no_longer_selected() {
    let mut page = Page::new("classic");
    page.ask(json!({ "type": "select", "id": 99 }));
    page.set("groups.birds.count", 50);
    assert_eq!((&page.look()["inspection"], &page.state["selected"]), (&Value::Null, &Value::Null));
}
