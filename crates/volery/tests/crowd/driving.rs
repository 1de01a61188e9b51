//! What a host hears of walkers, and walkers that it moves itself.

use volery::{EventKind, World};

use crate::geometry::distance;
use crate::support::{scene, trips, walkers};

#[test]
fn each_walker_enters_passes_its_waypoint_arrives_and_leaves_once() {
    let text = "[groups.visitors]\narea = [[0, 0], [3, 3]]\nsource = { rate = 4, start = 1, total = 25 }\nwaypoints = [[8, 8]]\ngoal = [15, 0]";
    let (mut world, mut stories) = (World::new(&scene(text)).unwrap(), vec![Vec::new(); 25]);
    for _ in 0..1500 {
        world.step();
        assert!(world.events().is_sorted());
        world.events().iter().for_each(|event| stories[event.id as usize].push(event.kind));
    }
    let whole = [EventKind::Entered, EventKind::Waypoint, EventKind::Arrived, EventKind::Left];
    assert_eq!(stories, vec![whole; 25]);
}

#[test]
fn others_go_round_a_driven_walker_which_goes_on_to_its_goal_when_released() {
    let mut world = World::new(&trips([[[0.0, 0.0], [0.0, 9.0]], [[12.0, 0.0], [-2.0, 0.0]]])).unwrap();
    for step in 1..=160 {
        let spot = [f64::from(step) / 16.0, 0.0];
        world.drive(0, &spot, &[1.25, 0.0]).unwrap();
        world.step();
        let [player, other] = walkers(&world)[..] else { panic!("one has left") };
        assert_eq!((player.position, player.heading), (spot, [1.0, 0.0]));
        assert!(distance(player.position, other.position) > 0.49, "at step {step}");
    }
    assert!(world.release(0));
    world.advance(300);
    assert_eq!((world.len(), world.crowd_measures().unwrap().arrived), (0, 2));
}

#[test]
fn a_walker_released_inside_a_pillar_steps_out_and_finds_its_way() {
    let text = "obstacles = [{ shape = 'circle', center = [5, 0], radius = 1 }]\n[groups.one]\nagents = [[0, 0, 10, 0]]";
    let mut world = World::new(&scene(text)).unwrap();
    world.drive(0, &[4.8, 0.1], &[0.0; 2]).unwrap();
    world.advance(20);
    world.release(0);
    assert!(distance(walkers(&world)[0].position, [5.0, 0.0]) >= 1.249);
    world.advance(300);
    assert!(world.is_empty());
}
