//! Many steps on the GPU.

use volery::{Scene, World};

use crate::{GPU, builtin, misses, world_from};

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_run_repeats_exactly_however_it_is_batched_fetched_or_saved() {
    let mut gpu = GPU.offload();
    for name in ["predator", "vicsek", "wander-wind", "turning-wave"] {
        let (mut whole, mut pieces) = (builtin(name), builtin(name));
        gpu.advance(&mut whole, 150).unwrap();
        gpu.go_ahead(&mut pieces, 1).unwrap();
        gpu.advance(&mut pieces, 70).unwrap();
        gpu.advance(&mut pieces, 9).unwrap();
        let mut bytes = Vec::new();
        pieces.save(&mut bytes).unwrap();
        let mut restored = World::restore(&bytes[..]).unwrap();
        gpu.advance(&mut restored, 70).unwrap();
        assert_eq!(restored.hash(), whole.hash(), "{name}");
        assert_ne!(pieces.hash(), whole.hash());
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn the_world_stays_behind_until_it_is_fetched_and_polarization_needs_no_fetch() {
    let (mut gpu, mut world) =
        (GPU.offload(), world_from("world.size = [3000, 3000]\ngroups.birds.count = 9000"));
    let start = world.hash();
    gpu.go_ahead(&mut world, 20).unwrap();
    let polarization = gpu.polarization(&mut world).unwrap();
    assert_eq!((world.steps_taken(), world.hash(), gpu.ahead()), (0, start, 20));
    gpu.fetch(&mut world).unwrap();
    assert_eq!((world.steps_taken(), gpu.ahead()), (20, 0));
    assert!((polarization - world.polarization()).abs() < 1e-6);

    gpu.go_ahead(&mut world, 1).unwrap();
    world.remove_agents([3]);
    assert!(gpu.fetch(&mut world).unwrap_err().message.contains("was changed"));
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn edits_reach_the_device_whether_scheduled_or_made_by_the_host() {
    let mut on_cpu = world_from(
        r#"
        groups.birds.count = 60
        edits = [
            { step = 2, set = ["groups.birds.count=80", "groups.birds.max_speed=6"] },
            { step = 3, startle = { center = [600, 300], radius = 300 } },
        ]
        "#,
    );
    let (mut gpu, mut on_gpu) = (GPU.offload(), on_cpu.clone());
    let changes: [fn(&mut World); 5] = [
        |_| {},
        |world| assert_eq!(world.remove_agents(0..30), 30),
        |world| world.set_velocities(&vec![2.0; 2 * world.len()]).unwrap(),
        World::step,
        |world| world.set("world.size", [700, 500]).unwrap(),
    ];
    for change in changes {
        change(&mut on_cpu);
        change(&mut on_gpu);
        on_cpu.advance(4);
        gpu.advance(&mut on_gpu, 4).unwrap();
        assert!(misses(&on_cpu, &on_gpu).iter().all(|&miss| miss < 1e-2));
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn vicseks_curve_is_that_of_the_cpu() {
    let mut gpu = GPU.offload();
    let curve = [0.5, 2.0, 3.0, 5.0].map(|noise| {
        let text = format!("world.size = [10, 10]\ngroups.it = {{ model = 'vicsek', count = 400, speed = 0.2, noise = {noise} }}");
        let mut on_cpu = World::new(&Scene::from_toml(&text).unwrap()).unwrap();
        let (mut on_gpu, mut means) = (on_cpu.clone(), [0.0; 2]);
        for sample in 0..80 {
            on_cpu.advance(10);
            gpu.go_ahead(&mut on_gpu, 10).unwrap();
            let weight = if sample < 20 { 0.0 } else { 1.0 / 60.0 };
            means[0] += weight * on_cpu.polarization();
            means[1] += weight * gpu.polarization(&mut on_gpu).unwrap();
        }
        gpu.fetch(&mut on_gpu).unwrap();
        assert!((means[0] - means[1]).abs() < 0.03, "at noise {noise}: {means:?}");
        means[1]
    });
    assert!(curve[0] > 0.95 && curve[3] < 0.15, "{curve:?}");
}
