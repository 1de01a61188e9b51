//! What one thread at a time may touch of a world.

use std::sync::Arc;

use volery::device::Offload;
use volery::{Error, Result, World};
use volery_gpu::Gpu;
use volery_io::LoadedScene;

pub struct State {
    /// On a GPU it may be behind, until it is [fetched](State::fetch).
    pub world: World,
    /// The scene that it was made from.
    pub origin: Option<Arc<LoadedScene>>,
    /// Whether that scene no longer gives this run.
    pub is_edited: bool,
    pub gpu: Option<(Gpu, Offload)>,
}

impl State {
    /// Chooses what takes the steps, by its name.
    pub fn set_device(&mut self, name: &str) -> Result<()> {
        self.gpu = match name {
            "cpu" => None,
            "gpu" => {
                let gpu = Gpu::new()?;
                let mut offload = gpu.offload();
                offload.go_ahead(&mut self.world, 0)?;
                Some((gpu, offload))
            }
            _ => {
                return Err(Error::new("device", format!("there is none called {name:?}"))
                    .suggesting(name, ["cpu", "gpu"]));
            }
        };
        Ok(())
    }

    pub fn offload(&self) -> Option<&Offload> {
        self.gpu.as_ref().map(|(_, offload)| offload)
    }

    /// How many steps the world is behind.
    pub fn lag(&self) -> u64 {
        self.offload().map_or(0, Offload::ahead)
    }

    pub fn steps_taken(&self) -> u64 {
        self.world.steps_taken() + self.lag()
    }

    pub fn fetch(&mut self) -> Result<()> {
        self.gpu.as_mut().map_or(Ok(()), |(_, offload)| offload.fetch(&mut self.world))
    }

    /// A copy of a state that has been fetched.
    pub fn copy(&self) -> Self {
        let gpu = self.gpu.as_ref().map(|(gpu, _)| (gpu.clone(), gpu.offload()));
        Self { world: self.world.clone(), origin: self.origin.clone(), is_edited: self.is_edited, gpu }
    }
}
