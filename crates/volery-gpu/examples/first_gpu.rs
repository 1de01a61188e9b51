//! Steps a flock on the GPU.

#![allow(clippy::print_stdout)]

use volery::{Scene, World};

fn main() -> volery::Result<()> {
    let mut world = World::new(&Scene::builtin("vicsek")?)?;
    let mut gpu = volery_gpu::open()?;
    for _ in 0..5 {
        gpu.go_ahead(&mut world, 100)?;
        println!("polarization {:.3}", gpu.polarization(&mut world)?);
    }
    gpu.fetch(&mut world)?;
    println!("{} steps on {}", world.steps_taken(), gpu.name());
    Ok(())
}
