//! Reading and setting all agents at once, and extra forces.

use volery::{Scene, World};

use crate::support::{Random, for_all, world_from};

fn builtin(name: &str) -> World {
    World::new(&Scene::builtin(name).unwrap()).unwrap()
}

#[test]
fn single_arrays_are_those_of_the_frame_whoever_has_gone() {
    for_all(12, proptest::num::u64::ANY, |seed| {
        let mut random = Random(seed);
        let mut world = builtin(["predator", "aviary", "families"][random.between(0.0, 3.0) as usize]);
        world.advance(3);
        let (before, share) = (world.frame(), random.between(-0.3, 1.0).max(0.0));
        world.remove_agents(before.ids.iter().copied().filter(|_| random.between(0.0, 1.0) < share));
        let frame = world.frame();
        assert!(frame.agents().all(|agent| before.agent(agent.id) == Some(agent)));
        let (mut ids, mut groups) = (vec![9; world.len()], vec![9; world.len()]);
        let [mut positions, mut velocities] = [0; 2].map(|_| vec![0.0; frame.positions.len()]);
        world.read_ids(&mut ids);
        world.read_groups(&mut groups);
        world.read_positions(&mut positions);
        world.read_velocities(&mut velocities);
        assert_eq!((ids, groups), (frame.ids, frame.groups));
        assert_eq!((positions, velocities), (frame.positions, frame.velocities));
    });
}

#[test]
fn the_last_few_of_a_large_flock_keep_their_order() {
    let mut world = world_from("groups.birds.count = 3000");
    let (before, kept) = (world.frame(), [5, 6, 2990]);
    world.remove_agents((0..3000).filter(|id| !kept.contains(id)));
    assert!(world.frame().agents().eq(kept.map(|id| before.row(id as usize))));

    // As many as before, but not the same.
    world.remove_agents([6]);
    world.add_agent("birds", &[1.0, 2.0], &[3.0, 0.0]).unwrap();
    assert_eq!(world.frame().ids, [5, 2990, 3000]);
}

#[test]
fn setting_another_worlds_state_gives_its_run() {
    let (mut source, mut world) = (builtin("predator"), builtin("predator"));
    source.advance(40);
    world.set_positions(&source.frame().positions).unwrap();
    world.set_velocities(&source.frame().velocities).unwrap();
    source.advance(10);
    world.advance(10);
    assert_eq!(world.hash(), source.hash());
}

#[test]
fn a_faulty_array_names_its_row_and_changes_nothing() {
    let mut world = builtin("standard");
    let (before, mut numbers) = (world.hash(), world.frame().positions);
    assert!(world.set_velocities(&numbers[1..]).unwrap_err().message.contains("need 2 each"));
    numbers[15] = f64::NAN;
    assert!(world.set_positions(&numbers).unwrap_err().key.starts_with("positions.7"));
    assert!(world.set_forces(&numbers).unwrap_err().key.starts_with("forces.7"));
    assert_eq!(world.hash(), before);
}

#[test]
fn a_walker_that_is_moved_finds_its_way_from_there() {
    let mut world = world_from(
        r#"
        obstacles = [{ shape = "box", center = [4.5, 0], size = [1, 6] }]
        groups.one = { model = "walker", agents = [[7, 0, 10, 0]] }
        "#,
    );
    world.advance(5);
    assert_eq!(world.set_positions(&[4.5, 0.0]).unwrap_err().key, "positions.0");
    assert!(world.set_forces(&[0.0, 0.0]).is_err());
    world.set_positions(&[2.0, 0.0]).unwrap();
    world.set_velocities(&[0.0, 1.0]).unwrap();
    assert_eq!((world.frame().positions, world.frame().headings), (vec![2.0, 0.0], vec![[0.0, 1.0]]));
    world.advance(300);
    assert!(world.is_finished());
}

#[test]
fn an_extra_force_accelerates_its_own_agent_until_it_is_cleared() {
    let mut world = world_from(
        r"
        dt = 0.5
        [groups.birds]
        agents = [[100, 100, 1, 0], [300, 100, 1, 0], [500, 500, 1, 0]]
        min_speed = 0
        max_speed = 10
        ",
    );
    world.remove_agents([0]);
    world.set_forces(&[0.0, 0.5, -0.25, 0.0]).unwrap();
    world.add_agent("birds", &[900.0, 100.0], &[1.0, 0.0]).unwrap();
    world.advance(4);
    world.clear_forces();
    world.advance(4);
    for (got, wanted) in world.frame().velocities.into_iter().zip([1.0, 1.0, 0.5, 0.0, 1.0, 0.0]) {
        assert!((got - wanted).abs() < 1e-5, "{got} is not {wanted}");
    }
}
