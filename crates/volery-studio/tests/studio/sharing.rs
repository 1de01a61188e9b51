//! Links, saved files, restarts and restored runs.

use serde_json::json;
use volery::scene::{Boids, Edit, Group, Setting};
use volery::{Scene, World};
use volery_studio::{Limits, Player, link};

use crate::page::{Page, hash_of_run};

#[test]
fn a_link_and_a_saved_file_repeat_the_run() {
    let mut page = Page::new("classic");
    page.meddle();
    let link = page.ask(json!({ "type": "share" }))["link"].take();
    let file = page.ask(json!({ "type": "save" }));
    assert!(link.as_str().unwrap().len() < 1_500, "{link}");

    let scene = page.saved();
    assert_eq!(hash_of_run(&scene, scene.steps), page.hash());
    let loads = [
        json!({ "type": "load", "link": link }),
        json!({ "type": "load", "text": file["text"], "name": "" }),
    ];
    for load in loads {
        let mut other = Page::with(&Scene::builtin("aviary").unwrap(), Limits::WASM);
        other.ask(load);
        assert_eq!(other.step(), 0);
        other.seek(400);
        assert_eq!(other.hash(), page.hash());
    }
}

/// People keep links, so this one must open for as long as format 1 is read.
#[test]
fn a_link_of_format_1_still_opens() {
    let (link, text) = (include_str!("format-1.link"), include_str!("format-1.toml"));
    assert_eq!(link::decode(link).unwrap(), text);
    let mut page = Page::new("classic");
    page.ask(json!({ "type": "load", "link": link }));
    assert_eq!(page.look()["end"], 90);
    page.seek(90);
    assert_eq!((page.world().len(), page.hash()), (41, hash_of_run(&Scene::from_toml(text).unwrap(), 90)));
}

#[test]
fn rows_outlast_a_restart_and_go_into_the_file() {
    let mut scene = Scene::default();
    let rows = [[10.0, 20.0, 3.0, 0.0], [30.0, 20.0, 0.0, 3.0]].into_iter().collect();
    scene.groups.insert("pair".into(), Group::placed(Boids::default(), rows));
    let mut page = Page::with(&scene, Limits::NATIVE);
    page.seek(20);
    page.ask(json!({ "type": "restart" }));
    assert_eq!(page.world().frame().positions, [10.0, 20.0, 30.0, 20.0]);
    assert_eq!(page.saved().groups, scene.groups);
}

#[test]
fn a_restart_keeps_the_parameters_and_takes_any_seed() {
    let mut page = Page::new("classic");
    page.seek(30);
    page.set("groups.birds.max_speed", 6);
    page.ask(json!({ "type": "restart", "seed": u64::MAX.to_string() }));
    assert_eq!((&page.state["run"], &page.state["seed"]), (&json!(2), &json!(u64::MAX.to_string())));

    let results = Some(volery::scene::RESULTS);
    let mut scene = Scene { seed: u64::MAX, steps: 0, results, ..Scene::builtin("classic").unwrap() };
    scene.set("groups.birds.max_speed", 6).unwrap();
    assert_eq!((page.hash(), page.saved()), (hash_of_run(&scene, 0), scene));
}

#[test]
fn a_restored_run_has_its_future_too() {
    let mut page = Page::new("classic");
    page.meddle();
    let last = page.hash();
    page.seek(130);
    let link = page.ask(json!({ "type": "backup" }))["link"].take();

    let mut other = Page::new("sparse");
    other.ask(json!({ "type": "restore", "link": link, "run": 9, "name": "mine", "step": 130, "end": 400 }));
    other.pass(0.1);
    assert_eq!((other.hash(), &other.look()["end"]), (page.hash(), &json!(400)));
    assert_eq!((&other.state["run"], &other.state["name"]), (&json!(9), &json!("mine")));
    other.seek(400);
    assert_eq!(other.hash(), last);
}

#[test]
fn a_saved_file_opens_with_its_whole_timeline_and_says_if_it_will_drift() {
    let mut page = Page::new("classic");
    page.seek(70);
    let text = page.saved().to_toml().unwrap();
    let mut other = Page::new("sparse");
    other.ask(json!({ "type": "load", "text": text, "name": "mine" }));
    assert_eq!((other.look()["end"].clone(), other.answers.len()), (json!(70), 0));

    let text = text.replace(&format!("results = {}", volery::scene::RESULTS), "results = 77");
    other.ask(json!({ "type": "load", "text": text, "name": "older" }));
    assert!(other.answers[0].to_string().contains("results version 77"));
}

#[test]
fn a_fresh_link_has_a_note_and_the_present_parameters_but_no_edits() {
    let mut page = Page::new("classic");
    page.meddle();
    let link = page.ask(json!({ "type": "share", "fresh": true, "note": "Why \"so\"?" }))["link"].take();
    let mut pupil = Page::new("sparse");
    pupil.ask(json!({ "type": "load", "link": link }));
    assert_eq!(
        (&pupil.look()["end"], &pupil.state["scene"]["description"]),
        (&json!(0), &json!("Why \"so\"?"))
    );
    page.ask(json!({ "type": "restart" }));
    assert_eq!((pupil.world().len(), pupil.hash()), (140, page.hash()));
}

#[test]
fn a_snapshot_goes_on_as_the_unbroken_run_and_can_be_kept_only_after_a_restart() {
    for (name, group) in [("classic", "birds"), ("evacuation", "people")] {
        let mut scene = Scene::builtin(name).unwrap();
        let edit = |step, count: u32| Edit {
            step,
            set: vec![Setting::new(format!("groups.{group}.count"), count)],
            ..Edit::default()
        };
        scene.edits = vec![edit(10, 50), edit(70, 60)];
        let (mut world, mut bytes) = (World::new(&scene).unwrap(), Vec::new());
        world.advance(45);
        world.save(&mut bytes).unwrap();

        let saved = World::restore(&bytes[..]).unwrap();
        let mut page = Page::of(Player::resume(saved, &scene.edits, name, Limits::NATIVE).unwrap());
        for (sought, step) in [(100, 100), (0, 45), (80, 80)] {
            page.seek(sought);
            assert_eq!((page.step(), page.hash()), (step, hash_of_run(&scene, step)));
        }
        assert_eq!((&page.look()["first"], &page.samples[0][0]), (&json!(45), &json!(45)));
        for kind in ["save", "share"] {
            assert!(page.attempt(json!({ "type": kind })).unwrap_err().contains("began at a snapshot"));
        }
        page.ask(json!({ "type": "restart" }));
        assert_eq!((page.world().len(), hash_of_run(&page.saved(), 0)), (60, page.hash()));
    }
}
