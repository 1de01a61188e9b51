//! A warm step allocates nothing. This is a binary of its own because it replaces the allocator.

use rayon::ThreadPoolBuilder;
use volery::{Scene, Workload, World};

/// How often a world allocates in the 100 steps after its first 20. Only the calling thread is counted.
fn allocations(workload: Workload) -> volery::Result<u64> {
    let mut world = World::new(&workload.scene())?;
    world.advance(20);
    Ok(allocation_counter::measure(|| world.advance(100)).count_total)
}

#[test]
fn a_small_world_steps_without_allocating() {
    for dimensions in [2, 3] {
        for (agents, neighbors) in [(150, 2.0), (1000, 20.0)] {
            let workload =
                Workload { agents, neighbors, dimensions, predators: 2, obstacles: 2, ..Workload::default() };
            assert_eq!(allocations(workload), Ok(0), "{workload:?}");
        }
    }
}

#[test]
fn a_large_world_steps_without_allocating() {
    let pool = ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for dimensions in [2, 3] {
        let workload =
            Workload { agents: 10_000, dimensions, predators: 20, obstacles: 20, ..Workload::default() };
        assert_eq!(pool.install(|| allocations(workload)), Ok(0), "{workload:?}");
    }
}

#[test]
fn a_crowd_steps_without_allocating() {
    let mut world = World::new(&Scene::builtin("corridor").unwrap()).unwrap();
    world.advance(200);
    assert_eq!(allocation_counter::measure(|| world.advance(200)).count_total, 0);
}

#[test]
fn other_models_and_steering_step_without_allocating() {
    for name in [
        "swarm",
        "seek-arrive",
        "pursue-evade",
        "wander-wind",
        "follow-path",
        "follow-leader",
        "vicsek",
        "mill",
        "turning-wave",
    ] {
        let mut world = World::new(&Scene::builtin(name).unwrap()).unwrap();
        world.advance(200);
        assert_eq!(allocation_counter::measure(|| world.advance(200)).count_total, 0, "{name}");
    }
}
