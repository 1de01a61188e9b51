//! Objects as the members of groups, at the start and through edits.

use serde_json::json;
use volery::scene::{Pending, Setting};
use volery::{Scene, World};

use crate::support::{birds, world_from};
use crate::vector::Vector;

const STAGE: &str = "objects = [
      { name = 'rock', position = [0, -9, 0] },
      { name = 'b', position = [2, 0, 0] },
      { name = 'a', position = [1, 0, 0] },
      { name = 'cat', position = [5, 5, 5] },
    ]
    [groups.'pond.boids']
    model = 'swarm'
    members = ['a', 'late', 'b']
    [groups.'pond.predators']
    model = 'predator'
    hunts = 'pond.boids'
    members = ['cat']";

fn agents(world: &World) -> Vec<Option<u32>> {
    world.scene().objects.iter().map(|object| object.agent).collect()
}

#[test]
fn members_start_at_their_objects_in_the_order_of_the_lists() {
    let world = world_from(STAGE);
    assert_eq!(agents(&world), [None, Some(1), Some(0), Some(2)]);
    let positions: Vec<_> = birds(&world).iter().map(|bird| bird.position.0).collect();
    assert_eq!(positions, [[1.0, 0.0, 0.0], [2.0, 0.0, 0.0], [5.0; 3]]);
    assert_eq!(world.scene().population(), 3);
}

#[test]
fn a_missing_name_is_pending_survives_saving_and_joins_when_it_appears() {
    let mut world = world_from(STAGE);
    world.advance(10);
    let saved = Scene::from_toml(&world.scene().to_toml().unwrap()).unwrap();
    assert_eq!(saved.pending(), [Pending { group: "pond.boids", name: "late" }]);

    let before = birds(&world);
    world.set("objects.4", json!({ "name": "late", "position": [0, 3, 0] })).unwrap();
    assert_eq!((world.scene().pending(), agents(&world)[4]), (vec![], Some(3)));
    assert_eq!((&birds(&world)[..3], birds(&world)[3].position), (&before[..], Vector([0.0, 3.0, 0.0])));
}

#[test]
fn a_running_group_follows_its_list_and_its_objects() {
    let mut world = world_from(STAGE);
    world.advance(10);
    let before = birds(&world);
    world.set("groups.pond.boids.members", json!(["b", "rock"])).unwrap();
    assert_eq!(agents(&world), [Some(3), Some(1), None, Some(2)]);
    assert_eq!(birds(&world)[..2], before[1..]);

    world.set("objects.3.position", json!([-4, 0, 0])).unwrap();
    assert_eq!(birds(&world)[1].position, Vector([-4.0, 0.0, 0.0]));

    assert_eq!(world.remove_agents([1]), 1);
    world.set("groups.pond.boids.max_speed", 1).unwrap();
    assert_eq!((agents(&world), world.len()), (vec![Some(3), None, None, Some(2)], 2));
}

#[test]
fn a_count_fills_a_group_up_and_never_drops_a_member() {
    let mut world = world_from(STAGE);
    world.add_agent("pond.boids", &[0.0; 3], &[0.0; 3]).unwrap();
    for (count, agents) in [(3, 4), (50, 51), (0, 3)] {
        world.set("groups.pond.boids.count", count).unwrap();
        world.step();
        assert_eq!((world.len(), world.scene().population()), (agents, agents));
        assert_eq!(self::agents(&world), [None, Some(1), Some(0), Some(2)]);
    }
}

#[test]
fn a_duplicate_or_a_double_assignment_is_named() {
    for (old, new, fault) in [
        ("name = 'rock'", "name = 'a'", "line 4: objects.2.name: two objects are called \"a\""),
        ("'late'", "'b'", "line 9: groups.pond.boids.members: lists \"b\" twice"),
        (
            "['cat']",
            "['a']",
            "line 13: groups.pond.predators.members: lists \"a\", which is already a member of `pond.boids`",
        ),
        ("[5, 5, 5]", "[5, 5]", "line 5: objects.3.position: has 2 numbers"),
    ] {
        let error = Scene::from_toml(&STAGE.replace(old, new)).unwrap_err().to_string();
        assert!(error.starts_with(fault), "{error}");
    }
}

#[test]
fn a_path_finds_a_group_with_dots_in_its_name() {
    let mut scene = Scene::from_toml(STAGE).unwrap();
    let settings = [
        "groups.pond={ count = 2 }",
        "groups.\"pond.frogs\"={ count = 3 }",
        "groups.pond.frogs.count=4",
        "groups.pond.count=5",
    ];
    scene.apply(&settings.map(|text| text.parse::<Setting>().unwrap())).unwrap();
    assert_eq!((scene.groups["pond.frogs"].count, scene.groups["pond"].count), (Some(4), Some(5)));
    assert_eq!(scene.split_path("groups.pond.boids.flee.radius"), Some(("pond.boids", "flee.radius")));
    assert_eq!(scene.split_path("groups.pond.flee.radius"), Some(("pond", "flee.radius")));
    assert_eq!(scene.split_path("world.size"), None);
}
