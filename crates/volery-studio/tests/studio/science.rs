//! The models of science in the studio, the choice of search, and the further measures.

use serde_json::{Value, json};
use volery::measure::Measure;
use volery::{Scene, Search};
use volery_studio::Limits;

use crate::page::{Page, hash_of_run};

fn control<'a>(page: &'a Page, key: &str) -> &'a Value {
    let mut controls = page.state["controls"].as_array().unwrap().iter();
    controls.find(|control| control["path"].as_str().unwrap().ends_with(key)).unwrap()
}

fn search(name: &str) -> Value {
    json!({ "type": "search", "name": name })
}

#[test]
fn each_model_has_its_own_main_controls() {
    for (scene, key) in [("vicsek", ".noise"), ("mill", ".orientation"), ("turning-wave", ".friction")] {
        assert_eq!(control(&Page::new(scene), key)["main"], true, "{scene}");
    }
    assert_eq!(control(&Page::new("vicsek"), ".noise")["max"], std::f64::consts::TAU);

    let mut page = Page::new("bait-ball");
    page.set("groups.sardines.nearest", 0);
    let nearest = control(&page, ".nearest");
    assert_eq!((&nearest["main"], &nearest["step"]), (&json!(true), &json!(1.0)));
    assert_eq!(control(&page, ".perception")["main"], false);
}

#[test]
fn the_cell_size_shows_the_strips_and_sets_them() {
    let mut page = Page::new("vicsek");
    let height = page.state["strips"]["height"].as_f64().unwrap();
    assert!((control(&page, ".cell_size")["value"].as_f64().unwrap() - height).abs() < 0.01);
    page.set("groups.particles.cell_size", 2.5);
    assert_eq!(page.state["strips"]["height"], 2.5);
}

#[test]
fn the_tools_and_the_inspector_work_on_every_model() {
    for name in ["vicsek", "mill", "turning-wave", "bait-ball"] {
        let at = &[4, 5, 6][..Scene::builtin(name).unwrap().dimensions()];
        for tool in ["predator", "startle", "attract"] {
            let mut page = Page::new(name);
            page.ask(json!({ "type": tool, "at": at }));
            page.ask(json!({ "type": "select", "id": 0 }));
            page.seek(10);
            assert_ne!(page.hash(), hash_of_run(&Scene::builtin(name).unwrap(), 10), "{tool} in {name}");
            assert_ne!(page.look()["inspection"]["forces"][0], Value::Null);
        }
    }
}

#[test]
fn a_hunter_suits_the_speed_of_its_prey() {
    let mut page = Page::new("vicsek");
    page.ask(json!({ "type": "predator", "at": [1, 1] }));
    let [least, most] = page.world().scene().groups["hunters"].model.speeds();
    assert!(least == 0.03 && (most - 0.042).abs() < 1e-9);
}

#[test]
fn a_roost_is_no_lure_and_comes_back_after_one() {
    let mut page = Page::new("starlings");
    let roost = page.world().scene().groups[0].home.clone();
    assert_eq!(page.state["home"], Value::Null);
    page.ask(json!({ "type": "attract", "at": [1, 2, 3] }));
    assert_eq!(page.state["home"], json!([1.0, 2.0, 3.0]));
    page.ask(json!({ "type": "clear" }));
    assert_eq!(page.world().scene().groups[0].home, roost);
}

#[test]
fn a_flock_that_heeds_its_nearest_is_never_too_dense() {
    let text = "world.size = [1, 1]\ngroups.all = { model = 'vicsek', count = 50000, nearest = 7 }";
    let mut page = Page::with(&Scene::from_toml(text).unwrap(), Limits::WASM);
    page.set("groups.all.count", 60_000);
    page.seek(1);
    assert_eq!((page.step(), &page.state["size"], &page.answers[..]), (1, &json!([1.0, 1.0]), &[][..]));
    assert!(page.attempt(json!({ "type": "set", "path": "groups.all.nearest", "value": 0 })).is_err());
}

#[test]
fn a_search_is_no_edit_and_outlasts_seeks_and_restarts() {
    let mut page = Page::new("predator");
    page.seek(70);
    let hash = page.hash();
    for chosen in Search::ALL.into_iter().rev() {
        page.ask(search(chosen.name()));
        page.seek(3);
        page.seek(70);
        assert_eq!((page.world().search(), page.hash(), page.saved().edits.len()), (chosen, hash, 0));
        page.ask(json!({ "type": "restart" }));
        assert_eq!(
            (page.world().search(), &control(&page, "search")["value"]),
            (chosen, &json!(chosen.name()))
        );
    }
    assert!(page.attempt(search("octree")).unwrap_err().contains("kd-tree"));
}

#[test]
fn brute_force_never_gets_a_large_flock() {
    let mut page = Page::new("standard");
    page.ask(search("brute"));
    page.set("groups.birds.count", 100_000);
    assert_eq!((page.world().search(), &page.state["search"]), (Search::GRID, &json!("grid")));
    assert!(page.answers.pop().unwrap().to_string().contains("the grid takes over"));
    assert!(page.attempt(search("brute")).unwrap_err().contains("would hold up"));

    page.ask(json!({ "type": "load", "builtin": "corridor" }));
    assert!(page.attempt(search("bvh")).is_err());
}

#[test]
fn a_chosen_measure_is_plotted_and_fills_in_on_replay() {
    let mut page = Page::new("mill");
    page.seek(50);
    page.ask(json!({ "type": "plot", "measure": "milling" }));
    let measured = |page: &Page| page.samples.iter().filter(|sample| sample[3].is_f64()).count();
    assert_eq!(page.look()["present"][3], page.world().measure(Measure::Milling));
    assert_eq!(measured(&page), 1);
    page.seek(0);
    page.look();
    page.seek(31);
    page.look();
    assert_eq!(measured(&page), 31);
    assert_eq!(page.hash(), hash_of_run(&Scene::builtin("mill").unwrap(), 31));
    assert!(page.attempt(json!({ "type": "plot", "measure": "miling" })).is_err());
}

#[test]
fn a_costly_measure_is_taken_seldom() {
    let mut page = Page::new("bands");
    page.ask(json!({ "type": "plot", "measure": "correlation_length" }));
    page.seek(400);
    page.look();
    assert!((2..=4).contains(&page.samples.iter().filter(|sample| sample[3].is_f64()).count()));
}

#[test]
fn the_still_of_a_large_flock_shows_a_small_one() {
    let still = Page::new("standard").ask(json!({ "type": "preview", "name": "starlings" }));
    assert!((500..=700).contains(&still["agents"].as_array().unwrap().len()));
}
