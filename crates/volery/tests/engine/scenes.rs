//! Scene text, its defaults and errors, and settings.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use volery::scene::{BUILTINS, Edges, Setting};
use volery::{Scene, World};

use crate::random_worlds::recipes;
use crate::repeatability::busy_scene;
use crate::support::{assert_finite, for_all};

const EXAMPLE: &str = include_str!("example.toml");

fn example_with(settings: &[&str]) -> volery::Result<Scene> {
    let mut scene = Scene::from_toml(EXAMPLE)?;
    scene.apply(&settings.iter().map(|text| text.parse()).collect::<Result<Vec<Setting>, _>>()?)?;
    Ok(scene)
}

fn radii(scene: &Scene) -> [f64; 3] {
    let boids = scene.groups[0].model.boids().unwrap();
    [boids.separation.radius, boids.alignment.radius, boids.cohesion.radius]
}

#[test]
fn the_example_and_every_built_in_scene_run() {
    for text in BUILTINS.iter().map(|builtin| builtin.text).chain([EXAMPLE]) {
        let scene = Scene::from_toml(text).unwrap();
        let mut world = World::new(&scene).unwrap();
        world.advance(5);
        assert_finite(&world);
        assert_eq!(world.len(), scene.groups.values().map(volery::scene::Group::population).sum::<usize>());
    }
}

#[test]
fn the_defaults_are_the_values_of_the_example() {
    let spelled =
        example_with(&["groups.prey.flee=", "groups.hawks=", "obstacles=", "world.origin="]).unwrap();
    let mut bare = Scene::from_toml("[groups.prey]").unwrap();
    assert_eq!(bare.groups[0].population(), 150);
    bare.groups[0].count = Some(150);
    assert_eq!(bare, spelled);
}

#[test]
fn a_rule_that_gives_one_key_keeps_its_own_default_for_the_other() {
    let scene = Scene::from_toml("[groups.birds]\nseparation.radius = 9\ncohesion.weight = 3").unwrap();
    let boids = scene.groups[0].model.boids().unwrap();
    assert_eq!((boids.separation.weight, boids.cohesion.radius), (1.5, 50.0));
}

#[test]
fn an_error_names_its_line_its_key_and_what_would_be_right() {
    let faults = [
        ("steps = 2000", "stesp = 2000", "stesp", "did you mean `steps`?"),
        ("max_force = 0.1", "max_froce = 0.1", "groups.prey.max_froce", "did you mean `max_force`?"),
        ("radius = 25", "raduis = 25", "groups.prey.separation.raduis", "did you mean `radius`?"),
        ("\"wrap\"", "\"warp\"", "world.edges", "did you mean `wrap`?"),
        ("\"wrap\"", "\"x\"", "world.edges", "`bounce`"),
        ("\"boids\"", "\"boid\"", "groups.prey.model", "did you mean `boids`?"),
        ("\"circle\"", "\"circel\"", "obstacles.0.shape", "did you mean `circle`?"),
        ("from = \"hawks\"", "from = \"hawk\"", "groups.prey.flee.from", "did you mean `hawks`?"),
        ("target = \"prey\"", "target = \"hawks\"", "groups.hawks.chase.target", "another group"),
        ("from = \"hawks\", ", "weight = 2, ", "groups.prey.flee", "`from`"),
        ("count = 150", "count = -1", "groups.prey.count", "at least 0"),
        ("count = 150", "count = 1.5", "groups.prey.count", "whole number"),
        ("count = 150", "count = \"many\"", "groups.prey.count", "whole number"),
        ("count = 150", "agents = [[1, 2, 3]]", "groups.prey.agents.0", "x, y, vx, vy"),
        ("count = 150", "color = \"blurple\"", "groups.prey.color", "CSS"),
        ("max_speed = 4", "max_speed = 1", "groups.prey.max_speed", "min_speed"),
        ("max_speed = 4", "max_speed = nan", "groups.prey.max_speed", "finite"),
        ("dt = 1.0", "dt = 0", "dt", "at least"),
        ("[1280, 720]", "[1280]", "world.size", "at least 2"),
        ("[1280, 720]", "[1280, -720]", "world.size.1", "at least"),
        ("[0, 0]", "[0, 0, 0]", "world.origin", "2D"),
        ("radius = 60", "radius = inf", "obstacles.0.radius", "finite"),
        ("format = 1", "format = 2", "format", "upgrade"),
        ("seed = 1", "seed = = 1", "", "TOML"),
    ];
    for (right, wrong, key, advice) in faults {
        let line = EXAMPLE.lines().position(|line| line.contains(right)).unwrap() + 1;
        let fault = Scene::from_toml(&EXAMPLE.replacen(right, wrong, 1)).unwrap_err();
        assert_eq!((fault.line, fault.error.key.as_str()), (Some(line), key), "{fault}");
        let shown = fault.to_string();
        assert!(shown.starts_with(&format!("line {line}: {key}")) && shown.contains(advice), "{shown}");
    }
}

#[test]
fn a_misspelled_built_in_scene_gets_a_suggestion() {
    assert_eq!(Scene::builtin("murmuration").unwrap_err().help.unwrap(), "did you mean `murmurations`?");
}

#[test]
fn a_setting_does_what_changing_the_text_does() {
    let changes = [
        ("groups.prey.count=5e2", "count = 150", "count = 500"),
        ("world.edges=steer", "\"wrap\"", "\"steer\""),
        (" world.edges = \"open\" ", "\"wrap\"", "\"open\""),
        ("world.size=[10, 20]", "[1280, 720]", "[10, 20]"),
        ("world.size[1]=20", "[1280, 720]", "[1280, 20]"),
        ("obstacles.0.radius=7.5", "radius = 60", "radius = 7.5"),
        ("groups.prey.separation.weight=3", "weight = 1.5", "weight = 3"),
        ("groups.prey.home.radius=9", "count = 150", "count = 150\nhome.radius = 9"),
        ("groups.prey.agents=[[1, 2, 3, 4]]", "count = 150", "agents = [[1, 2, 3, 4]]"),
        ("groups.hawks.max_speed=", "max_speed = 5.6", ""),
    ];
    for (setting, old, new) in changes {
        let expected = Scene::from_toml(&EXAMPLE.replacen(old, new, 1)).unwrap();
        assert_eq!(example_with(&[setting]), Ok(expected), "{setting}");
    }
}

#[test]
fn resetting_a_key_does_not_switch_its_behaviour_on() {
    assert_eq!(example_with(&["groups.prey.home.radius="]), example_with(&[]));
}

#[test]
fn settings_are_checked_together() {
    assert!(example_with(&["groups.prey.max_speed=1"]).is_err());
    let scene = example_with(&["groups.prey.max_speed=1", "groups.prey.min_speed=0.5"]).unwrap();
    assert_eq!(scene.groups[0].model.speeds(), [0.5, 1.0]);
}

#[test]
fn a_bad_setting_says_what_would_be_right() {
    let faults = [
        ("groups.pray.count=5", "did you mean `prey`?"),
        ("groups.prey.cuont=5", "did you mean `count`?"),
        ("groups.prey.cuont=", "did you mean `count`?"),
        ("obstacles.3.radius=5", "no item `3`"),
        ("dt.x=5", "single value"),
        ("world..size=5", "not a path"),
        ("steps", "no `=`"),
    ];
    for (setting, advice) in faults {
        let error = example_with(&[setting]).err().unwrap_or_else(|| panic!("`{setting}` was accepted"));
        assert!(error.to_string().contains(advice), "{setting}: {error}");
    }
}

#[test]
fn perception_sets_the_radii_that_are_not_given() {
    let read = |keys: &str| radii(&Scene::from_toml(&format!("[groups.birds]\n{keys}")).unwrap());
    assert_eq!(read("perception = 80"), [40.0, 80.0, 80.0]);
    assert_eq!(read("perception = 80\nalignment.radius = 10"), [40.0, 10.0, 80.0]);
    assert_eq!(radii(&example_with(&["groups.prey.perception=30"]).unwrap()), [15.0, 30.0, 30.0]);
}

#[test]
fn a_scene_comes_back_from_its_text_unchanged() {
    let check = |scene: Scene| assert_eq!(Scene::from_toml(&scene.to_toml().unwrap()), Ok(scene));
    for builtin in BUILTINS {
        check(Scene::builtin(builtin.name).unwrap());
    }
    check(busy_scene(2, Edges::Steer, 10));
    check(Scene { seed: u64::MAX, ..busy_scene(3, Edges::Open, 10) });
    for_all(30, recipes(), |recipe| check(recipe.scene()));
}

#[test]
fn damaged_text_gives_an_error_within_it_or_a_scene_that_runs() {
    let words: Vec<&str> = EXAMPLE.split_inclusive([' ', '\n', '.', ',']).collect();
    let odd =
        ["", "0", "-1 ", "1e400", "nan\n", "[]\n", "{}\n", "[[", "\"", "é", "\0", "true\n", "1979-05-27\n"];
    let word = prop_oneof![select(odd.to_vec()), select(words.clone())];
    for_all(2000, prop::collection::vec((any::<Index>(), word), 1..3), |changes| {
        let mut words = words.clone();
        for (at, word) in changes {
            *at.get_mut(&mut words) = word;
        }
        let text = words.concat();
        match Scene::from_toml(&text) {
            Err(fault) => {
                assert!(fault.span.clone().is_none_or(|span| text.get(span).is_some()), "{fault:?}");
            }
            Ok(scene) => {
                assert_eq!(scene.validate(), Ok(()));
                let small = scene.groups.values().all(|group| group.population() < 1000);
                if let Some(mut world) = small.then(|| World::new(&scene).ok()).flatten() {
                    world.step();
                    assert_finite(&world);
                }
            }
        }
    });
}

#[test]
fn any_setting_leaves_a_valid_scene_or_the_old_one() {
    let key =
        select(vec!["groups", "prey", "world", "size", "obstacles", "0", "agents", "flee", "perception"]);
    let value =
        select(vec!["", "1", "-1", "x", "[]", "{}", "[1, 2]", "[[1, 2, 3, 4]]", "[{}]", "nan", "true"]);
    let example = Scene::from_toml(EXAMPLE).unwrap();
    let setting = (select(vec!["", "groups.prey."]), prop::collection::vec(key, 1..3), value).prop_map(
        |(start, keys, value)| format!("{start}{}={value}", keys.join(".")).parse::<Setting>().unwrap(),
    );
    for_all(1000, prop::collection::vec(setting, 1..3), |settings| {
        let mut scene = example.clone();
        match scene.apply(&settings) {
            Ok(()) => assert_eq!(scene.validate(), Ok(())),
            Err(_) => assert_eq!(scene, example),
        }
    });
}
