use serde_json::json;
use volery::scene::{Color, Mesh, Swarm};
use volery::{Scene, World};

use crate::{POND, pond};

#[test]
fn swarms_become_groups_with_ids_in_the_order_of_their_lists() {
    let world = World::new(&pond()).unwrap();
    let names: Vec<&String> = world.scene().groups.keys().collect();
    assert_eq!(names, ["Gnats.boids", "Gnats.predators", "Fish _koi_.boids", "Fish _koi_.predators"]);
    let frame = world.frame();
    assert_eq!(frame.groups, [0, 0, 0, 1, 2]);
    assert_eq!(frame.positions, [2., 5., 1., 1., 4., 0., 0., 6., 0., -4., 4., 0., 31., 0., 0.]);
}

#[test]
fn every_property_is_read_and_the_missing_take_their_defaults() {
    let keys = [
        ("separationWeight", "separation_weight"),
        ("alignmentWeight", "alignment_weight"),
        ("cohesionWeight", "cohesion_weight"),
        ("neighborDist", "neighbor_dist"),
        ("maxSpeed", "max_speed"),
        ("velocityBoidsFactor", "velocity_boids_factor"),
        ("turnFactor", "turn_factor"),
        ("centerThreshold", "center_threshold"),
        ("centerAttractionWeight", "center_attraction_weight"),
        ("predatorThreshold", "predator_threshold"),
        ("predatorAvoidanceWeight", "predator_avoidance_weight"),
        ("globalBiasSeparation", "global_bias_separation"),
        ("globalBiasAlignment", "global_bias_alignment"),
        ("globalBiasCohesion", "global_bias_cohesion"),
    ];
    for (theirs, ours) in keys {
        let scene = Scene::from_brakeza(&json!({ "type": 12, theirs: 7.25 }).to_string()).unwrap();
        let read = Swarm { brakeza3d: None, ..scene.groups["Swarm.boids"].model.swarm().unwrap().clone() };
        let mut expected =
            json!(Swarm { position: Some(vec![0.0; 3]), size: Some(vec![10.0; 3]), ..Swarm::default() });
        expected[ours] = 7.25.into();
        assert_eq!(json!(read), expected);
    }
}

#[test]
fn an_objects_look_is_guessed_from_its_model() {
    let scene = pond();
    let look = |name: &str| {
        let object = scene.objects.iter().find(|object| object.name == name).unwrap();
        (object.mesh, object.color, object.scale)
    };
    assert_eq!(look("Swift"), (Mesh::Bird, Some(Color::BRAKEZA_RED), 0.5));
    assert_eq!(look("Koi"), (Mesh::Icosphere, None, 0.5));
    assert_eq!(look("Jetty"), (Mesh::Cube, None, 2.0));
    assert_eq!(look("Lantern"), (Mesh::Icosphere, None, 0.15));
    assert_eq!(look("Boat").2, 0.0);
}

#[test]
fn pending_names_are_reported_and_a_scene_without_agents_runs() {
    assert_eq!(pond().member_notes(), [r#"pending in `Gnats.boids`, until an object has the name: "Late""#]);
    for text in [r#"{ "type": 12, "boids": ["A"] }"#, r#"{ "objects": [] }"#] {
        let mut world = World::new(&Scene::from_brakeza(text).unwrap()).unwrap();
        world.advance(3);
        assert_eq!((world.len(), world.steps_taken()), (0, 3));
    }
}

#[test]
fn swarms_whose_names_come_out_alike_stay_apart() {
    let swarms = ["a/b", "a:b", "", &"é".repeat(90)].map(|name| json!({ "type": 12, "name": name }));
    let file = json!({ "objects": swarms });
    let scene = Scene::from_brakeza(&file.to_string()).unwrap();
    assert_eq!(scene.groups.len(), 8);
    assert_eq!(scene.to_brakeza().unwrap().text, format!("{file:#}\n"));
}

#[test]
fn faults_are_told_in_the_files_own_terms_with_their_line() {
    let cases = [
        ("1.5,", "-1,", "line 9: objects.0.maxSpeed: must be at least 0, not -1"),
        ("1.5,", "\"fast\",", "line 9: objects.0.maxSpeed: must be a finite number, not \"fast\""),
        ("\"z\": 3", "\"z\": {}", "line 8: objects.0.size.z: must be a finite number, not an object"),
        ("{ \"x\": 30 }", "[30, 0, 0]", "line 20: objects.5.position: must be an object with \"x\""),
        ("[\"Swift\"]", "\"Swift\"", "line 13: objects.0.predators: must be a list of names"),
        ("[\"Swift\"]", "[7]", "line 13: objects.0.predators.0: must be a name in quotes, not 7"),
        (
            "[\"Koi\"]",
            "[\"Swift\"]",
            "line 20: objects.5.boids.0: \"Swift\" is assigned twice: it is already among the predators of \"Gnats\"",
        ),
        ("\"Late\"", "\"Gnat 1\"", "line 12: objects.0.boids.3: \"Gnat 1\" is assigned twice"),
        ("[\"Koi\"]", "[\"Gnats\"]", "line 20: objects.5.boids.0: \"Gnats\" is a swarm"),
        (
            "\"Jetty\"",
            "\"Gnats\"",
            "line 22: objects.7.name: duplicate name \"Gnats\": `objects.0` has it too",
        ),
        ("\"name\": \"Jetty\",", "", "line 22: objects.7: needs a \"name\""),
        ("1.5,", "1.5", "line 10: not valid JSON: expected `,` or `}`"),
        ("\"objects\"", "\"things\"", "this JSON is not a Brakeza3D scene"),
    ];
    for (good, bad, expected) in cases {
        let message = Scene::from_brakeza(&POND.replacen(good, bad, 1)).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn a_file_that_is_cut_short_anywhere_is_refused() {
    for (end, _) in POND.trim_end().char_indices() {
        assert!(Scene::from_brakeza(&POND[..end]).is_err());
    }
}
