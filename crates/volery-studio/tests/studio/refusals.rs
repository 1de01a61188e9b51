//! Bad commands, scenes and links get a message, and leave the run alone.

use serde_json::{Value, json};
use volery::Scene;
use volery_studio::{Limits, link};

use crate::page::Page;

#[track_caller]
fn refuse(command: Value, expected: &str) {
    let mut page = Page::new("classic");
    page.seek(20);
    let before = (page.hash(), page.state.clone(), page.saved());
    let message = page.attempt(command).unwrap_err();
    assert!(message.contains(expected), "{message} does not say {expected:?}");
    assert_eq!((page.hash(), page.state.clone(), page.saved()), before);
}

/// Both as a file and in a link.
#[track_caller]
fn refuse_scene(text: &str, expected: &str) {
    refuse(json!({ "type": "load", "text": text, "name": "bad.toml" }), expected);
    refuse(json!({ "type": "load", "link": link::encode(text).unwrap() }), expected);
}

fn edited(setting: &str) -> String {
    format!("[groups.a]\n[[edits]]\nstep = 5\nset = ['{setting}']\n")
}

#[test]
fn bad_commands_are_refused() {
    let set = |path: &str, value: Value| json!({ "type": "set", "path": path, "value": value });
    refuse(json!({ "type": "dance" }), "dance");
    refuse(json!({ "type": "seek" }), "step");
    refuse(json!({ "type": "load" }), "builtin");
    refuse(json!({ "type": "load", "builtin": "clasic" }), "did you mean `classic`");
    refuse(json!({ "type": "speed", "value": 0 }), "from 0.1 to 100");
    refuse(json!({ "type": "restart", "seed": -1 }), "whole number");
    refuse(json!({ "type": "predator", "at": [1, 2, 3] }), "2D");
    refuse(json!({ "type": "startle", "at": [1, 2], "radius": -1 }), "from 0 to");
    refuse(json!({ "type": "move", "id": 4, "by": [1, 2] }), "no longer there");
    refuse(json!({ "type": "obstacle", "shape": "box", "at": [1, 2], "radius": 1e6 }), "no room");
    refuse(set("groups.birds.max_sped", json!(3)), "did you mean `max_speed`");
    refuse(set("groups.birds.count", json!(100_000_000)), "too many");
    refuse(set("groups.birds.agents", json!("start.csv")), "names a file");
    refuse(set("edits", json!([{ "step": 1 }])), "not a parameter");
}

#[test]
fn text_that_is_no_command_gets_an_error() {
    let mut page = Page::new("classic");
    for text in ["", "{", "[]", "7", "null", r#"{"type":7}"#, &"[".repeat(100_000)] {
        page.player.receive(text);
        page.work();
        assert_eq!(page.answers.pop().unwrap()["type"], "error");
    }
}

#[test]
fn bad_scenes_are_refused_with_their_line() {
    refuse_scene("", "no group");
    refuse_scene("[groups.a\n", "line 1: not valid TOML");
    refuse_scene("[groups.a]\ncont = 5\n", "line 2: groups.a.cont");
    refuse_scene("[groups.a]\ncont = 5\n[[edits]]\nstep = 1\n", "line 2: groups.a.cont");
    refuse_scene("[groups.a]\n[[edits]]\nstepp = 1\n", "line 3: edits.0.stepp");
    refuse_scene(&edited("groups.b.count=1"), "no group called");
}

#[test]
fn a_scene_cannot_name_a_file() {
    refuse_scene("[groups.a]\nagents = 'start.csv'\n", "names a file");
    refuse_scene(&edited("groups.a.agents=start.csv"), "names a file");
}

#[test]
fn oversized_scenes_are_refused() {
    refuse_scene("[groups.a]\ncount = 100000000\n", "agents are too many");
    refuse_scene(&edited("groups.a.count=100000000"), "agents are too many");
    let groups: Vec<_> = (0..100).map(|group| format!("[groups.g{group}]\n")).collect();
    refuse_scene(&groups.concat(), "groups are too many");
    let obstacles = |count| "[[obstacles]]\nshape = 'circle'\ncenter = [1, 1]\nradius = 1\n".repeat(count);
    refuse_scene(&format!("[groups.a]\n{}", obstacles(3_000)), "corners are too many");
    let resets = "'groups.a.noise=',".repeat(5_000);
    refuse_scene(&format!("[groups.a]\n{}[[edits]]\nset = [{resets}]", obstacles(1_000)), "too many edits");
    refuse(json!({ "type": "load", "text": "#".repeat(Limits::FILE_BYTES + 1) }), "too large");
}

#[test]
fn scenes_too_dense_to_step_are_refused() {
    refuse_scene("[groups.a]\ncount = 900000\n", "too dense");
    refuse_scene(&edited("groups.a={ count = 100000, perception = 1000 }"), "too dense");
    let heap = "[1,1,0,0],".repeat(70_000);
    refuse_scene(&format!("world.size = [1e6, 1e6]\n[groups.a]\nagents = [{heap}]"), "too dense");
}

#[test]
fn a_scene_with_hardly_any_room_to_place_its_agents_is_refused() {
    let wall = "[[obstacles]]\nshape = 'box'\ncenter = [5000, 5000]\nsize = [9999, 9999]\n";
    let crowd = "count = 500000, perception = 0.001";
    let scene = |group: &str| format!("world.size = [1e4, 1e4]\ngroups.a = {{ {group} }}\n{wall}");
    refuse_scene(&scene(crowd), "too little room");
    refuse_scene(
        &format!("{}[[edits]]\nset = ['groups.a={{ {crowd} }}']", scene("count = 1")),
        "too little room",
    );
}

#[test]
fn a_flock_that_crowds_together_is_paused_and_can_be_helped() {
    let text = "world.size = [4000, 4000]\n[groups.a]\ncount = 4000\nperception = 200\nmax_speed = 40\nmax_force = 5\n\
                separation.weight = 0\nhome.weight = 10";
    let mut page = Page::with(&Scene::from_toml(text).unwrap(), Limits { pairs: 5e6, ..Limits::NATIVE });
    page.ask(json!({ "type": "play" }));
    page.watch(3.0, 30.0);
    assert_eq!(page.state["playing"], false);
    assert!(page.answers[0]["value"]["message"].as_str().unwrap().contains("too dense"));

    page.set("groups.a.count", 500);
    let stuck = page.step();
    page.seek(stuck + 10);
    assert_eq!(page.step(), stuck + 10);
}

#[test]
fn bad_links_are_refused() {
    let load = |link: &str| json!({ "type": "load", "link": link });
    let good = include_str!("format-1.link").trim();
    for bad in ["", "1.", "1.é", "0.AAAA", &good[..good.len() - 20], &good[2..]] {
        refuse(load(bad), "damaged");
    }
    refuse(load(&good.replace("1.", "2.")), "upgrade");
    refuse(load(&format!("1.{}", "A".repeat(link::MAX_LENGTH))), "too large");
    let swollen = miniz_oxide::deflate::compress_to_vec(&vec![b' '; 2 * Limits::FILE_BYTES], 1);
    refuse(load(&format!("1.{}", data_encoding::BASE64URL_NOPAD.encode(&swollen))), "too large");
}
