//! What the GPU cannot do gets an error, and leaves the world as it was.

use volery::{Search, Workload, World};
use volery_gpu::Gpu;

use crate::{GPU, assert_step_agrees, builtin, world_from};

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn what_only_the_cpu_can_step_is_refused_by_name() {
    let refusal = |mut world: World| GPU.offload().advance(&mut world, 1).unwrap_err().to_string();
    assert!(refusal(builtin("corridor")).contains("`walker`"));
    let [mut driven, mut pushed, mut searching] = ["standard"; 3].map(builtin);
    driven.drive(0, &[1.0, 1.0], &[0.0, 0.0]).unwrap();
    pushed.set_forces(&vec![0.1; 2 * pushed.len()]).unwrap();
    searching.set_search(Search::KD_TREE).unwrap();
    assert!(refusal(driven).contains("driven"));
    assert!(refusal(pushed).contains("forces"));
    assert!(refusal(searching).contains("kd-tree"));

    let points: Vec<String> = (0..1000).map(|at| format!("[{at}, {}]", at % 7)).collect();
    let long = world_from(&format!("groups.birds.path.points = [{}]", points.join(",")));
    assert!(refusal(long).contains("`path`"));
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn few_workgroups_an_axis_are_enough_and_a_small_buffer_is_named() {
    let gpu = Gpu::with_limits(|limits| {
        (limits.max_compute_workgroups_per_dimension, limits.max_storage_buffer_binding_size) = (13, 1 << 18);
    });
    let mut gpu = gpu.unwrap().offload();
    let world =
        |agents| World::new(&Workload { agents, neighbors: 1.0, ..Workload::default() }.scene()).unwrap();
    assert_step_agrees(&mut gpu, &world(30_000), "rows of workgroups");
    let error = gpu.advance(&mut world(40_000), 1).unwrap_err().to_string();
    assert!(error.contains("32768 agents in 2D, not 40000"), "{error}");
    assert_step_agrees(&mut gpu, &world(100), "after a refusal");
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_lost_device_leaves_the_world_at_its_last_fetch() {
    let (device, mut world) = (Gpu::new().unwrap(), builtin("standard"));
    let mut gpu = device.offload();
    gpu.advance(&mut world, 3).unwrap();
    let hash = world.hash();
    gpu.go_ahead(&mut world, 3).unwrap();
    device.device().destroy();
    for _ in 0..2 {
        let error = gpu.advance(&mut world, 3).unwrap_err().to_string();
        assert!(error.contains("was lost") && error.contains(device.name()), "{error}");
    }
    assert_eq!((world.steps_taken(), world.hash()), (3, hash));
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_hawk_that_sees_a_whole_large_flock_is_right_or_refused() {
    let world = world_from(
        r#"
        world.size = [30000, 30000]
        groups.prey.count = 100000
        groups.hawks = { count = 1, perception = 1e6, flock_with = ["prey"] }
        "#,
    );
    let (mut on_cpu, mut on_gpu) = (world.clone(), world);
    on_cpu.step();
    match GPU.offload().advance(&mut on_gpu, 1) {
        Ok(()) => assert!(crate::misses(&on_cpu, &on_gpu)[100_000] < 1e-3),
        Err(error) => assert!(error.message.contains("in software, gives up"), "{error}"),
    }
}
