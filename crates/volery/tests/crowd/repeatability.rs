//! A crowd's run depends on its scene, its seed and its edits, and on nothing else.

use rayon::ThreadPoolBuilder;
use volery::scene::Obstacle;
use volery::{InstructionSet, Measures, World};

use crate::support::scene;

/// A world with every kind of walker, and about `scale` squared times 300 of them.
fn busy(scale: u32, edges: &str) -> World {
    let ([x, y], count) = ([30 * scale, 20 * scale], 50 * scale * scale);
    let text = format!(
        "world = {{ edges = '{edges}', size = [{x}, {y}], walkable = 'POLYGON ((0 0, {x} 0, {x} {y}, 0 {y}, 0 0), (8 4, 9 4, 11 12, 8 4))' }}
        obstacles = [{{ shape = 'circle', center = [20, 10], radius = 2 }}, {{ shape = 'box', center = [15, 3], size = [0.1, 6] }}]
        measure = {{ lines.gate = [[12, 0], [12, 20]], areas.left = [[0, 0], [12, 20]] }}
        [groups.heap]\nagents = [[3, 3], [3, 3], [3, 3], [3, 3.1], [3.1, 3]]\ngoal = [5, 5]\non_arrival = 'stay'
        [groups.errands]\ncount = {}\nradius_spread = 0.1\nspeed_spread = 0.5
        [groups.leavers]\ncount = {count}\nparameters = 'pedestrian'\nexits = [[[1, 16], [4, 19]], [[25, 1], [28, 4]]]
        [groups.stream]\ncount = {count}\ndirection = [-1, 0]\nkeep = 'right'\nmax_turn = 90\nsight = 3
        [groups.mothers]\ncount = 5\nwaypoints = [[13, 15]]\ngoal = [25, 15]
        [groups.young]\ncount = 15\nmothers = 'mothers'\nradius = 0.12
        [groups.visitors]\narea = [[1, 8], [3, 12]]\ngoal_offset = [3, 0]\nsource = {{ rate = 6 }}
        [groups.standing]\ncount = 10\nspeed = 0",
        3 * count
    );
    World::new(&scene(&text)).unwrap()
}

/// The end of a run with edits half way.
fn outcome(mut world: World, steps: u64) -> (u64, Measures) {
    world.advance(steps / 2);
    world.remove_agents((0..200).step_by(7));
    world.add_walker("young", [10.0, 15.0], None).unwrap();
    world.send(8, [25.0, 18.0]).unwrap();
    world.add_obstacle(Obstacle::round(&[15.0, 12.0], 0.1)).unwrap();
    world.set("groups.stream.headway", 0.8).unwrap();
    world.advance(steps / 2);
    (world.hash(), world.measures())
}

#[test]
fn any_number_of_threads_gives_the_same_run() {
    let pools = [1, 2, 5].map(|threads| ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for edges in ["open", "wrap"] {
        let outcomes = pools.each_ref().map(|pool| pool.install(|| outcome(busy(5, edges), 40)));
        assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]), "{edges}: {outcomes:?}");
    }
}

#[test]
fn every_instruction_set_gives_the_same_run() {
    for edges in ["open", "wrap"] {
        let mut world = busy(1, edges);
        let expected = outcome(world.clone(), 400);
        for set in InstructionSet::available().into_iter().skip(1) {
            world.set_instruction_set(set);
            assert_eq!(outcome(world.clone(), 400), expected, "{edges}, {set}");
        }
    }
}

#[test]
fn inspecting_measuring_and_cloning_leave_a_run_alone() {
    let (mut world, mut watched) = (busy(1, "open"), busy(1, "open"));
    for step in 0..200 {
        let inspection = watched.inspect_walker(step);
        assert_eq!(inspection.is_some(), watched.frame().agent(step).is_some());
        watched = watched.clone();
        assert_eq!(watched.measures(), world.measures());
        watched.step();
        world.step();
    }
    assert_eq!(watched.frame(), world.frame());
}

/// A change here changes users' results, so it belongs in the changelog.
#[test]
fn hashes_are_the_recorded_ones() {
    let hashes = ["open", "wrap"].map(|edges| format!("{:016x}", outcome(busy(1, edges), 200).0));
    assert_eq!(hashes, ["004d0fba2826a94b", "0eefe7e7a6d9f8bf"]);
}
