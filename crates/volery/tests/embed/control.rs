//! Handles, the host's own agents, and events.

use std::collections::BTreeMap;

use proptest::prelude::*;
use volery::embed::{MAX_WAITING_EVENTS, Simulation, UNBOUND};
use volery::scene::Object;
use volery::{EventKind, World};

use crate::support::{X, assert_near, bind_all, builtin, events, transforms, turned, world};

#[test]
fn a_handle_belongs_to_one_agent_at_a_time() {
    let mut swarm = builtin("swarm");
    assert_eq!(swarm.bind_object(5, "Predator_1"), Ok(30));
    assert_eq!((swarm.bind(5, 30), swarm.bind(6, 30)), (Ok(()), Ok(())));
    assert_eq!((swarm.id(5), swarm.id(6), swarm.handle(30)), (None, Some(30), Some(6)));
    assert!(swarm.bind(6, 0).is_err() && swarm.bind(UNBOUND, 0).is_err() && swarm.bind(7, 31).is_err());
    assert!(swarm.unbind(6) && !swarm.unbind(6));
    assert!(transforms(&swarm).iter().all(|it| it.handle == UNBOUND));
}

#[test]
fn names_follow_edits_of_the_objects() {
    let mut swarm = builtin("swarm");
    assert_eq!(swarm.bind_object(1, "Boid_2"), Ok(1));
    let rock = Object { name: "Rock".into(), position: vec![0.0; 3], ..Object::default() };
    swarm.edit(|scene| scene.objects.insert(0, rock)).unwrap();
    assert_eq!(swarm.bind_object(2, "Boid_3"), Ok(2));
    assert!(swarm.bind_object(3, "Rock").unwrap_err().message.contains("scenery"));
    swarm.remove(2).unwrap();
    assert!(swarm.bind_object(3, "Boid_3").is_err());
}

#[test]
fn the_hosts_calls_make_the_run_that_the_worlds_own_do() {
    let mut swarm = builtin("swarm");
    let mut plain = swarm.world().clone();
    bind_all(&mut swarm);
    // A swarm goes 5 lengths a second for each unit of its velocity.
    swarm.spawn(1, "boids", [1.0, 2.0, 3.0], [2.5, 0.0, 0.0]).unwrap();
    plain.add_agent("boids", &[1.0, 2.0, 3.0], &[0.5, 0.0, 0.0]).unwrap();
    swarm.remove(1004).unwrap();
    plain.remove_agents([4]);
    swarm.drive(1030, [0.0, 5.0, 0.0], [0.0, 0.0, 1.25]).unwrap();
    plain.drive(30, &[0.0, 5.0, 0.0], &[0.0, 0.0, 0.25]).unwrap();
    swarm.move_volume("boids", [3.0, 5.0, 0.0]).unwrap();
    plain.move_volume("boids", &[3.0, 5.0, 0.0]).unwrap();
    let run_alike = |swarm: &mut Simulation, plain: &mut World| {
        plain.advance(swarm.advance(0.2).unwrap().into());
        assert_eq!(swarm.world().hash(), plain.hash());
    };
    run_alike(&mut swarm, &mut plain);
    assert_eq!(swarm.release(1030), Ok(plain.release(30)));
    assert_eq!(swarm.startle([0.0, 5.0, 0.0], 6.0), plain.startle(&[0.0, 5.0, 0.0], 6.0));
    run_alike(&mut swarm, &mut plain);
    assert_eq!(events(&mut swarm), []);
}

#[test]
fn a_driven_sprite_turns_to_face_its_way() {
    let mut sky = builtin("classic");
    sky.bind(1, 0).unwrap();
    sky.drive(1, [10.0, 20.0, 99.0], [-30.0, 40.0, 99.0]).unwrap();
    (0..8).for_each(|_| assert_eq!(sky.advance(0.25), Ok(15)));
    assert_near(sky.transform(1).unwrap().position, [10.0, 20.0, 0.0], 0.0);
    assert_near(turned(sky.transform(1).unwrap().rotation, X), [-0.6, 0.8, 0.0], 1e-3);
}

#[test]
fn no_event_is_lost_in_long_frames_and_each_has_its_handle() {
    let mut hall = builtin("evacuation");
    let (mut plain, mut expected) = (hall.world().clone(), Vec::new());
    bind_all(&mut hall);
    for _ in 0..60 {
        for _ in 0..hall.advance(0.25).unwrap() {
            plain.step();
            let seen = plain.events().iter();
            expected.extend(seen.map(|it| (plain.steps_taken(), it.kind, u64::from(it.id) + 1000)));
        }
    }
    assert!(expected.iter().filter(|event| event.1 == EventKind::Left).count() > 10);
    assert_eq!(
        events(&mut hall).iter().map(|it| (it.step, it.kind, it.handle)).collect::<Vec<_>>(),
        expected
    );
    assert!(expected.iter().all(|&(_, kind, handle)| kind != EventKind::Left || hall.id(handle).is_none()));
}

#[test]
fn a_moved_target_is_arrived_at() {
    let mut meadow = builtin("seek-arrive");
    meadow.set("groups.bees.count", 1).unwrap();
    meadow.bind(9, 60).unwrap();
    meadow.move_target("bees", [200.0, 600.0, 0.0]).unwrap();
    let arrives = |meadow: &mut Simulation| {
        meadow.step().unwrap();
        events(meadow).iter().any(|event| (event.kind, event.handle) == (EventKind::Arrived, 9))
    };
    assert!((0..2000).any(|_| arrives(&mut meadow)));
    assert_near(meadow.transform(9).unwrap().position, [200.0, 600.0, 0.0], 260.0 / 4.0);
}

#[test]
fn settings_tell_who_they_add_and_remove() {
    let mut sky = Simulation::from(world("groups = { a.count = 2, b.count = 2 }"));
    bind_all(&mut sky);
    sky.edit(|scene| drop(scene.groups.shift_remove("a"))).unwrap();
    sky.set("groups.b.count", 3).unwrap();
    let told = events(&mut sky).iter().map(|it| (it.kind, it.handle)).collect::<Vec<_>>();
    assert_eq!(told, [(EventKind::Left, 1000), (EventKind::Left, 1001), (EventKind::Entered, UNBOUND)]);
    assert_eq!(
        transforms(&sky).iter().map(|it| (it.id, it.group)).collect::<Vec<_>>(),
        [(2, 0), (3, 0), (4, 0)]
    );
}

#[test]
fn events_that_nobody_polls_stop_piling_up() {
    let mut sky = Simulation::from(world("world.size = [1e5, 1e5]\ngroups.birds.count = 0"));
    sky.set("groups.birds.count", MAX_WAITING_EVENTS + 5).unwrap();
    assert_eq!(events(&mut sky.clone()).len(), MAX_WAITING_EVENTS + 5);
    sky.advance(0.0).unwrap();
    assert_eq!((sky.dropped_events(), sky.poll().unwrap().id), (5, 5));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn handles_stay_with_their_agents(
        (name, group) in prop::sample::select(vec![("swarm", "boids"), ("corridor", "eastbound")]),
        calls in prop::collection::vec((0..4_u8, 0..12_u64), 60),
    ) {
        let (mut simulation, mut ids) = (builtin(name), BTreeMap::new());
        let others = simulation.len();
        for (call, handle) in calls {
            match call {
                0 | 1 => {
                    let spawned = simulation.spawn(handle, group, [handle as f32, 2.0, 0.0], X);
                    prop_assert_eq!(spawned.is_err(), ids.contains_key(&handle));
                    ids.extend(spawned.map(|id| (handle, id)));
                }
                2 => prop_assert_eq!(simulation.remove(handle).is_ok(), ids.remove(&handle).is_some()),
                _ => drop(simulation.advance(handle as f64 / 100.0).unwrap()),
            }
            let all = transforms(&simulation);
            prop_assert!(all.is_sorted_by_key(|it| it.id) && all.len() == others + ids.len());
            prop_assert_eq!(&all[others..].iter().map(|it| (it.handle, it.id)).collect::<BTreeMap<_, _>>(), &ids);
            prop_assert!(all[others..].iter().all(|it| simulation.transform(it.handle) == Ok(*it)));
        }
        simulation.step().unwrap();
        prop_assert_eq!(simulation.world().frame().ids, transforms(&simulation).iter().map(|it| it.id).collect::<Vec<_>>());
    }
}
