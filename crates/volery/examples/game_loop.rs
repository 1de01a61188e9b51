//! Two seconds of a game at 144 frames a second, whose own hawk circles through a swarm.

use volery::Scene;
use volery::embed::{Simulation, Transform};

fn main() -> volery::Result<()> {
    const HAWK: u64 = 7;
    let mut swarm = Simulation::new(&Scene::builtin("swarm")?)?;
    swarm.bind_object(HAWK, "Predator_1")?;
    let mut birds = vec![Transform::default(); swarm.len()];

    for frame in 0..288 {
        let (sin, cos) = (frame as f32 / 144.0).sin_cos();
        swarm.drive(HAWK, [6.0 * cos, 5.0, 6.0 * sin], [-6.0 * sin, 0.0, 6.0 * cos])?;
        swarm.advance(1.0 / 144.0)?;
        let count = swarm.read_transforms(Some("boids"), &mut birds)?;
        // Draw `birds[..count]` here.
        assert_eq!(count, 30);
    }
    assert_eq!(swarm.world().steps_taken(), 120);
    Ok(())
}
