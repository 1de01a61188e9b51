//! Agents and places that a host moves.

use volery::{Event, EventKind, Scene, World};

use crate::support::{birds, world_from};
use crate::vector::Vector;

#[test]
fn a_driven_predator_goes_where_it_is_told_is_avoided_and_hunts_again_when_released() {
    let mut world = World::new(&Scene::builtin("swarm").unwrap()).unwrap();
    for step in 0..240 {
        let spot = [6.0 - f64::from(step.min(96)) / 16.0, 5.0, 0.0];
        world.drive(30, &spot, &[-0.75, 0.0, 0.0]).unwrap();
        world.step();
        assert_eq!(birds(&world)[30].position.0, spot);
    }
    let center = Vector([0.0, 5.0, 0.0]);
    assert!(birds(&world)[..30].iter().all(|boid| (boid.position - center).length() > 4.0));
    assert!(world.release(30) && !world.release(30));
    world.advance(10);
    assert!((birds(&world)[30].position - center).length() > 0.1);
}

#[test]
fn driving_checks_its_agent_and_its_numbers() {
    let mut world = world_from("groups.birds.count = 3");
    world.drive(2, &[1.0; 2], &[0.0; 2]).unwrap();
    world.remove_agents([2]);
    assert_eq!(world.drive(2, &[1.0; 2], &[0.0; 2]).unwrap_err().message, "no agent has the id 2");
    assert_eq!(world.drive(0, &[f64::NAN, 0.0], &[0.0; 2]).unwrap_err().key, "position");
    assert_eq!(world.move_volume("birds", &[0.0; 2]).unwrap_err().message, "is not a swarm");
    assert_eq!(world.move_target("birds", &[0.0; 2]).unwrap_err().key, "groups.birds");
}

#[test]
fn moving_a_volume_or_a_target_is_the_same_as_setting_it() {
    for (name, group, key) in [
        ("swarm", "boids", "position"),
        ("seek-arrive", "bees", "arrive.point"),
        ("aviary", "birds", "home.center"),
    ] {
        let mut moved = World::new(&Scene::builtin(name).unwrap()).unwrap();
        let (mut set, mut still) = (moved.clone(), moved.clone());
        for step in 0..30 {
            let point = &[f64::from(step), 3.0, 1.0][..moved.scene().dimensions()];
            if key == "position" { moved.move_volume(group, point) } else { moved.move_target(group, point) }
                .unwrap();
            set.set(&format!("groups.{group}.{key}"), point).unwrap();
            [&mut moved, &mut set, &mut still].into_iter().for_each(World::step);
        }
        assert_eq!((moved.hash(), moved.scene()), (set.hash(), set.scene()), "{name}");
        assert_ne!(moved.hash(), still.hash(), "{name}");
    }
}

#[test]
fn agents_that_an_edit_adds_are_heard_of_in_that_step_alone() {
    let mut world =
        world_from("groups.birds.count = 1\nedits = [{ step = 2, set = ['groups.birds.count=3'] }]");
    let events = [(); 3].map(|()| {
        world.step();
        world.events().to_vec()
    });
    assert_eq!(events, [vec![], [1, 2].map(|id| Event { kind: EventKind::Entered, id }).to_vec(), vec![]]);
}
