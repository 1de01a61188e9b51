//! The calls whose answers are arrays.

use bytemuck::cast_slice;
use serde::Deserialize;
use volery::embed::Transform;
use volery::{Error, Frame, Result};

use crate::session::Session;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Reading {
    Matrices { group: Option<String> },
    Transforms { group: Option<String> },
    Ids { group: Option<String> },
    Positions,
    Velocities,
    Snapshot,
}

/// The memory that answers stand in. It is kept, so that a frame allocates nothing that grows with the flock.
#[derive(Default)]
pub struct Arrays {
    matrices: Vec<[f32; 16]>,
    transforms: Vec<Transform>,
    numbers: Vec<[f32; 10]>,
    frame: Frame,
    snapshot: Vec<u8>,
}

impl Arrays {
    pub fn read(&mut self, session: &Session, reading: &Reading) -> Result<&[u8]> {
        let simulation = &session.simulation;
        self.snapshot = Vec::new();
        Ok(match reading {
            Reading::Matrices { group } => {
                self.matrices.resize(simulation.len(), [0.0; 16]);
                let count = simulation.read_matrices(group.as_deref(), &mut self.matrices)?;
                cast_slice(&self.matrices[..count])
            }
            Reading::Transforms { group } | Reading::Ids { group } => {
                self.transforms.resize(simulation.len(), Transform::default());
                let count = simulation.read_transforms(group.as_deref(), &mut self.transforms)?;
                let transforms = self.transforms[..count].iter();
                if matches!(reading, Reading::Ids { .. }) {
                    self.frame.ids = transforms.map(|agent| agent.id).collect();
                    cast_slice(&self.frame.ids)
                } else {
                    self.numbers.clear();
                    self.numbers.extend(transforms.map(numbers));
                    cast_slice(&self.numbers)
                }
            }
            Reading::Positions | Reading::Velocities => {
                session.world().read(&mut self.frame);
                let Frame { positions, velocities, .. } = &self.frame;
                cast_slice(if matches!(reading, Reading::Positions) { positions } else { velocities })
            }
            Reading::Snapshot => {
                session
                    .world()
                    .save(&mut self.snapshot)
                    .map_err(|error| Error::new("", error.to_string()))?;
                &self.snapshot
            }
        })
    }
}

fn numbers(agent: &Transform) -> [f32; 10] {
    let Transform { position: [px, py, pz], rotation: [x, y, z, w], scale, speed, bank, .. } = *agent;
    [px, py, pz, x, y, z, w, scale, speed, bank]
}
