use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use volery::{Scene, World};

use crate::{POND, pond};

fn written(scene: &Scene) -> Value {
    serde_json::from_str(&scene.to_brakeza().unwrap().text).unwrap()
}

fn by_way_of_toml(scene: &Scene) -> Scene {
    Scene::from_toml(&scene.to_toml().unwrap()).unwrap()
}

/// As text, since that also tells the keys' order and `3.0` from `3`.
fn assert_kept(file: &Value) {
    let scene = Scene::from_brakeza(&file.to_string()).unwrap();
    for scene in [by_way_of_toml(&scene), scene] {
        let exported = scene.to_brakeza().unwrap();
        assert_eq!((exported.text, exported.lost), (format!("{file:#}\n"), Vec::new()));
    }
}

#[test]
fn a_file_keeps_all_its_fields_in_their_order() {
    let file: Value = serde_json::from_str(POND).unwrap();
    assert_kept(&file);
    assert_kept(&file["objects"][0]);
    assert_kept(&json!({ "objects": [] }));
    assert_kept(&json!({ "objects": [{ "name": "*", "model": "*", "alpha": "*" }] }));
}

#[test]
fn edits_between_show_up_and_nothing_else_changes() {
    let mut scene = by_way_of_toml(&pond());
    let settings = [
        "groups.Gnats.boids.max_speed=2",
        "groups.Gnats.boids.size=[6, 4, 3]",
        "groups.Gnats.boids.debug=true",
        "groups.Gnats.predators.members=[]",
        "objects.0.position.1=4.5",
        "objects.1.mesh=cube",
        "objects.6.scale=1",
    ];
    scene.apply(&settings.map(|setting| setting.parse().unwrap())).unwrap();
    let mut expected: Value = serde_json::from_str(POND).unwrap();
    let objects = &mut expected["objects"];
    (objects[0]["maxSpeed"], objects[0]["size"]["x"]) = (2.into(), 6.into());
    (objects[0]["debug"], objects[0]["predators"]) = (true.into(), json!([]));
    objects[1]["position"]["y"] = 4.5.into();
    objects[2]["model"] = "../assets/models/basic/cube.fbx".into();
    (objects[8]["enabled"], objects[8]["scale"]) = (true.into(), 1.into());
    assert_eq!(written(&scene).to_string(), expected.to_string());
}

#[test]
fn the_built_in_swarm_runs_the_same_from_json() {
    let scene = Scene::builtin("swarm").unwrap();
    let exported = scene.to_brakeza().unwrap();
    assert_eq!(exported.lost, ["`description`", "`steps`", "`groups.boids.color`"]);
    let file = written(&scene);
    assert_eq!((&file["objects"][31]["type"], &file["objects"][31]["name"]), (&json!(12), &json!("Swarm")));
    assert_eq!(file["objects"][30]["model"], "../assets/models/RoundedRedCube.fbx");
    let hashes = [Scene::from_brakeza(&exported.text).unwrap(), scene].map(|scene| {
        let mut world = World::new(&scene).unwrap();
        world.advance(100);
        world.hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn counted_agents_become_objects_where_they_start() {
    let text = r#"objects = [{ name = "Boid_2", position = [0, 0, 0] }]
        groups.bees = { model = "swarm", count = 20 }
        groups.wasps = { model = "predator", hunts = "bees", count = 2 }"#;
    let scene = Scene::from_toml(text).unwrap();
    let back = Scene::from_brakeza(&scene.to_brakeza().unwrap().text).unwrap();
    assert_eq!(back.objects.len(), 23);
    let [ours, theirs] = [scene, back].map(|scene| World::new(&scene).unwrap().frame());
    assert_eq!(ours.groups, theirs.groups);
    assert!(ours.positions.iter().zip(&theirs.positions).all(|(a, b)| (a - b).abs() < 1e-5));
}

#[test]
fn what_json_cannot_hold_is_refused_or_listed() {
    let refusal = |text| Scene::from_toml(text).unwrap().to_brakeza().unwrap_err().to_string();
    assert!(refusal("groups.birds.count = 5").contains("has only swarms"));
    assert!(refusal("groups.a = { model = 'swarm', size = [1, 1] }").contains("2D"));
    assert!(refusal("groups.a = { model = 'swarm', count = 100_000_000 }").contains("at most 100000"));
    let text = r#"seed = 4
        obstacles = [{ shape = "sphere", center = [0, 0, 0], radius = 1 }]
        objects = [{ name = "Rock", position = [1, 2, 3], color = "blue" }]
        groups.a = { model = "swarm", agents = [[3, 3, 3, 1, 0, 0]], wander = {} }
        groups.b = { model = "predator", hunts = "a", held = true }"#;
    assert_eq!(
        Scene::from_toml(text).unwrap().to_brakeza().unwrap().lost.join(", "),
        "`seed`, `obstacles`, `groups.a.wander`, `groups.b.held`, the `color` of 1 object, the starting velocities"
    );
}

fn any_json() -> impl Strategy<Value = Value> {
    let plain = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        any::<String>().prop_map(Value::from),
    ];
    plain.prop_recursive(2, 8, 3, |inner| {
        let fields = prop::collection::vec((".{0,3}", inner.clone()), 0..3);
        prop_oneof![
            prop::collection::vec(inner, 0..3).prop_map(Value::from),
            fields.prop_map(Value::from_iter)
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_changed_file_is_refused_or_kept_whole(
        order in Just((0..9).collect::<Vec<usize>>()).prop_shuffle(),
        key in "name|scale|position|size|model|type|enabled|boids|maxSpeed|debug|rotation|other|more",
        value in any_json(),
    ) {
        let mut file: Value = serde_json::from_str(POND).unwrap();
        file["objects"] = order.iter().map(|&at| file["objects"][at].clone()).collect();
        file["objects"][0][&key] = value;
        if Scene::from_brakeza(&file.to_string()).is_ok() {
            assert_kept(&file);
        }
    }
}
