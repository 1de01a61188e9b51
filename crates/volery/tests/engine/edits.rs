//! Changes between steps.

use volery::scene::{Agents, Boids, Edges, Group, Obstacle, Setting};
use volery::{Measures, ObstacleId, World};

use crate::support::{assert_finite, birds, world_from};
use crate::vector::xy;

/// Prey with the ids 0 to 9, and hawks with 10 and 11, a few steps into their run.
fn hunt() -> World {
    let mut world = world_from(
        "world = { size = [300, 200], edges = 'bounce' }
         groups.prey = { count = 10, flee = { from = 'hawks' } }
         groups.hawks = { count = 2, chase = { target = 'prey' } }",
    );
    world.advance(3);
    world
}

#[test]
fn ids_follow_the_order_of_groups_and_rows() {
    let world = world_from("groups.zebra.agents = [[9, 9, 1, 0], [1, 1, 0, 1]]\ngroups.ant.count = 1");
    assert_eq!((world.frame().ids, world.frame().groups), (vec![0, 1, 2], vec![0, 0, 1]));
    assert_eq!(world.frame().positions[..4], [9.0, 9.0, 1.0, 1.0]);
}

#[test]
fn removing_agents_leaves_the_others_as_they_were() {
    let mut world = hunt();
    let mut expected = birds(&world);
    expected.retain(|bird| ![2, 11].contains(&bird.id));
    assert_eq!(world.remove_agents([11, 2, 2, 999]), 2);
    assert_eq!(birds(&world), expected);
    assert_eq!(world.remove_agents([2]), 0);
    assert_eq!(world.frame().agent(2), None);
    assert_eq!(world.frame().agent(10).unwrap().group, 1);
    assert_eq!(world.scene().groups["prey"].count, Some(9));
}

#[test]
fn ids_are_never_given_out_twice() {
    let mut world = hunt();
    for id in 12..15 {
        world.remove_agents([id - 1]);
        assert_eq!(world.add_agent("prey", &[5.0, 6.0], &[1.0, 2.0]), Ok(id));
        let added = *birds(&world).last().unwrap();
        assert_eq!(
            (added.id, added.group, added.position, added.velocity),
            (id, 0, xy(5.0, 6.0), xy(1.0, 2.0))
        );
        world.step();
    }
    world.set("groups.prey.count", 0).unwrap();
    world.set("groups.prey.count", 2).unwrap();
    assert_eq!(world.frame().ids, [10, 15, 16]);
}

#[test]
fn a_lower_count_removes_the_newest_and_a_higher_one_keeps_everyone() {
    let mut world = hunt();
    let before = birds(&world);
    world.set("groups.prey.count", 13).unwrap();
    assert_eq!((world.len(), &birds(&world)[..12]), (15, &before[..]));
    world.set("groups.prey.count", 4).unwrap();
    assert_eq!(birds(&world), [&before[..4], &before[10..]].concat());
}

#[test]
fn rows_replace_a_group_with_new_agents() {
    let mut world = hunt();
    world.apply(&["groups.prey.agents=[[1, 2, 3, 0]]".parse().unwrap()]).unwrap();
    world.set("groups.prey.noise", 0.1).unwrap();
    assert_eq!(world.frame().ids, [10, 11, 12]);
    assert_eq!(birds(&world)[2].position, xy(1.0, 2.0));
}

#[test]
fn groups_come_and_go_and_the_others_keep_their_agents() {
    let mut world = hunt();
    let hawks = birds(&world).split_off(10);
    world
        .edit(|scene| drop(scene.groups.shift_insert(0, "doves".into(), Group::new(Boids::default(), 3))))
        .unwrap();
    assert_eq!(world.frame().groups[9..], [1, 2, 2, 0, 0, 0]);
    world
        .apply(&["groups.prey=".parse().unwrap(), Setting::new("groups.hawks.chase.target", "doves")])
        .unwrap();
    assert_eq!(birds(&world)[..2], hawks);
    world.advance(3);
    assert_eq!((world.frame().ids, world.frame().groups), (vec![10, 11, 12, 13, 14], vec![1, 1, 0, 0, 0]));
}

#[test]
fn a_failed_edit_changes_nothing() {
    type Edit = fn(&mut World) -> volery::Result<()>;
    let edits: [(&str, Edit); 13] = [
        ("groups.prey.max_sped", |world| world.set("groups.prey.max_sped", 3)),
        ("groups.prey.max_speed", |world| world.set("groups.prey.max_speed", 1)),
        ("dt", |world| world.apply(&[Setting::new("groups.prey.count", 50), Setting::new("dt", 0)])),
        ("dt", |world| world.edit(|scene| scene.dt = f64::NAN)),
        ("world.size", |world| world.edit(|scene| scene.world.size.push(100.0))),
        ("groups.prey.flee.from", |world| world.edit(|scene| drop(scene.groups.pop()))),
        ("groups.hawks.agents", |world| {
            world.edit(|scene| {
                scene.groups[0].count = Some(50);
                (scene.groups[1].count, scene.groups[1].agents) = (None, Some(Agents::File("a.csv".into())));
            })
        }),
        ("", |world| world.add_agent("pray", &[1.0; 2], &[1.0; 2]).map(drop)),
        ("position", |world| world.add_agent("prey", &[1.0; 3], &[1.0; 2]).map(drop)),
        ("velocity", |world| world.add_agent("prey", &[1.0; 2], &[f64::INFINITY; 2]).map(drop)),
        ("radius", |world| world.startle(&[1.0; 2], -1.0).map(drop)),
        ("obstacles", |world| world.add_obstacle(Obstacle::round(&[150.0, 100.0], 900.0)).map(drop)),
        ("obstacles", |world| world.remove_obstacle(ObstacleId(0)).map(drop)),
    ];
    let future = |mut world: World| {
        let id = world.add_agent("prey", &[9.0; 2], &[1.0; 2]).unwrap();
        let obstacle = world.add_obstacle(Obstacle::round(&[50.0; 2], 10.0)).unwrap();
        world.advance(3);
        (id, obstacle, world.scene().clone(), world.frame())
    };
    for (key, edit) in edits {
        let mut world = hunt();
        assert_eq!(edit(&mut world).unwrap_err().key, key);
        assert_eq!(future(world), future(hunt()), "after a fault in `{key}`");
    }
}

#[test]
fn obstacles_keep_their_ids_when_they_move_or_others_go() {
    let mut world = hunt();
    let ids = |world: &World| world.obstacles().map(|(id, _)| id).collect::<Vec<_>>();
    let shape = Obstacle::round(&[50.0, 50.0], 10.0);
    // Equal shapes, so that nothing but the id tells them apart.
    let [first, second, third] = [(); 3].map(|()| world.add_obstacle(shape.clone()).unwrap());
    assert_eq!(world.remove_obstacle(first), Ok(shape.clone()));
    assert!(world.remove_obstacle(first).is_err());
    world.set("obstacles.0.radius", 20).unwrap();
    assert_eq!(ids(&world), [second, third]);
    world.remove_obstacle(third).unwrap();
    let fourth = world.add_obstacle(shape).unwrap();
    assert!(![first, second, third].contains(&fourth));
    assert_eq!(ids(&world), [second, fourth]);
}

#[test]
fn a_removed_obstacle_is_out_of_the_way() {
    let mut world = world_from("groups.birds.agents = [[100, 100, 4, 0]]");
    let id = world.add_obstacle(Obstacle::round(&[150.0, 100.0], 20.0)).unwrap();
    world.remove_obstacle(id).unwrap();
    world.advance(25);
    assert_eq!(birds(&world)[0].position, xy(200.0, 100.0));
}

#[test]
fn time_adds_up_the_dt_of_each_step() {
    let mut world = world_from("dt = 0.5\ngroups.birds.agents = [[0, 0, 4, 0]]");
    world.advance(4);
    world.set("dt", 2).unwrap();
    assert_eq!(world.time(), 2.0);
    world.advance(3);
    assert_eq!((world.steps_taken(), world.time(), world.frame().step, world.frame().time), (7, 8.0, 7, 8.0));
    assert_eq!(birds(&world)[0].position, xy(32.0, 0.0));
}

#[test]
fn agents_stay_where_they_are_when_the_world_grows_round_them() {
    for edges in [Edges::Wrap, Edges::Steer, Edges::Open] {
        let mut world = hunt();
        let before = birds(&world);
        let larger = volery::scene::Space {
            size: vec![900.0; 2],
            origin: Some(vec![-250.0; 2]),
            edges,
            walkable: None,
        };
        world.edit(|scene| scene.world = larger).unwrap();
        for (old, new) in before.iter().zip(birds(&world)) {
            assert!((new.position - old.position).length() < 1e-4 && new.velocity == old.velocity);
        }
    }
}

#[test]
fn empty_groups_and_worlds_step_and_fill_again() {
    for gone in [0..10, 10..12, 0..12] {
        let mut world = hunt();
        let left = 12 - world.remove_agents(gone);
        world.advance(3);
        assert_finite(&world);
        assert_eq!((world.len(), world.is_empty()), (left, left == 0));
        assert_eq!(world.measures() == Measures::default(), left == 0);
        world.apply(&[Setting::new("groups.prey.count", 40), Setting::new("groups.hawks.count", 2)]).unwrap();
        world.advance(3);
        assert_finite(&world);
        assert_eq!(world.frame().agents().len(), 42);
    }
}
