//! What takes a player's steps.

use volery::{Result, World};

/// Takes one step of a world.
type Step = dyn FnMut(&mut World) -> Result<()> + Send;

/// The engine itself, unless the host has given another.
#[derive(Default)]
pub struct Stepper(pub Option<Box<Step>>);

impl Stepper {
    pub fn step(&mut self, world: &mut World) -> Result<()> {
        if let Some(step) = &mut self.0 {
            return step(world);
        }
        world.step();
        Ok(())
    }
}

impl std::fmt::Debug for Stepper {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Stepper")
    }
}
