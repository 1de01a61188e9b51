//! The GPU against the CPU. These tests need an adapter, and Mesa's lavapipe will do.

// This lets clippy know that the shared functions are test code too.
#![cfg(test)]

mod agreement;
mod limits;
mod runs;

use std::sync::LazyLock;

use volery::{Scene, World};
use volery_gpu::Gpu;

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap());

fn builtin(name: &str) -> World {
    World::new(&Scene::builtin(name).unwrap()).unwrap()
}

fn world_from(text: &str) -> World {
    World::new(&Scene::from_toml(text).unwrap()).unwrap()
}

/// How far each agent of one world is from itself in the other, in velocity over top speed and in position over stride.
fn misses(one: &World, other: &World) -> Vec<f64> {
    let (scene, period, [one, other]) = (one.scene(), one.period(), [one, other].map(World::frame));
    assert_eq!(
        (one.step, one.time, &one.ids, &one.groups),
        (other.step, other.time, &other.ids, &other.groups)
    );
    let top = one.velocities.iter().fold(1e-9, |top: f64, v| top.max(v.abs()));
    let rounding = 1e-6 * scene.world.size.iter().fold(0.0, |most: f64, &size| most.max(size));
    let miss = |(a, b): (volery::Agent, volery::Agent)| {
        let axes = (0..one.dimensions).map(|axis| {
            let gap = (a.position[axis] - b.position[axis]).abs();
            let gap = gap.min((gap - period[axis]).abs()) - rounding;
            (gap / (top * scene.dt * scene.pace(&scene.groups[a.group])))
                .max((a.velocity[axis] - b.velocity[axis]).abs() / top)
        });
        axes.fold(0.0, f64::max)
    };
    one.agents().zip(other.agents()).map(miss).collect()
}

/// Checks the next step. One agent in 500 may have a neighbour so near the radius that rounding decides.
#[track_caller]
fn assert_step_agrees(gpu: &mut volery::device::Offload, world: &World, name: &str) {
    let (mut on_cpu, mut on_gpu) = (world.clone(), world.clone());
    on_cpu.step();
    gpu.advance(&mut on_gpu, 1).unwrap_or_else(|error| panic!("{name}: {error}"));
    let mut misses = misses(&on_cpu, &on_gpu);
    misses.sort_by(|a, b| b.total_cmp(a));
    let [worst, median] = [500, 2].map(|share| misses.get(misses.len() / share).copied().unwrap_or(0.0));
    assert!(worst < 5e-4 && median < 5e-6, "{name} at step {}: {worst:e}, {median:e}", world.steps_taken());
}
