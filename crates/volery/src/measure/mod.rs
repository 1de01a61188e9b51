//! Numbers that describe a flock or a crowd. Measuring never changes a run.

mod crowd;
mod flocks;
mod neighbors;

use serde::Serialize;

use crate::World;

pub use crowd::{CrowdMeasures, Flow, Occupancy};

/// A world's state in a few numbers, over all its agents. All are zero if it has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Measures {
    /// The length of the mean heading: near 0 in disorder, and 1 when all fly one way.
    pub polarization: f64,
    /// The mean speed, in length per time.
    pub mean_speed: f64,
    /// How many flockmates an agent sees within the largest of its radii, on average. It is 0 for walkers.
    pub mean_neighbors: f64,
    /// What is particular to walkers, if the world has them.
    #[serde(flatten)]
    pub crowd: Option<CrowdMeasures>,
}

impl World {
    /// Measures the world as it is now. It costs less than a step, or for a crowd a few.
    pub fn measures(&self) -> Measures {
        let world = self.sorted();
        Measures {
            polarization: world.polarization(),
            mean_speed: world.mean_speed(),
            mean_neighbors: world.mean_neighbors(),
            crowd: self.crowd_measures(),
        }
    }

    /// [`Measures::polarization`] alone, for a small part of the cost of a step.
    pub fn polarization(&self) -> f64 {
        let world = self.sorted();
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let columns = world.all_grids().filter_map(|grid| grid.heading[axis].get(..grid.agents.len()));
            columns.map(sum).sum::<f64>()
        });
        ((x * x + y * y + z * z).sqrt() / self.len().max(1) as f64).min(1.0)
    }

    /// [`Measures::mean_neighbors`] alone. It asks the world's search once for every agent.
    pub fn mean_neighbors(&self) -> f64 {
        neighbors::count(&self.sorted()) as f64 / self.len().max(1) as f64
    }

    /// [`Measures::mean_speed`] alone, for a small part of the cost of a step.
    pub fn mean_speed(&self) -> f64 {
        let (world, mut total) = (self.sorted(), 0.0);
        for grid in world.all_grids() {
            for start in (0..grid.agents.len()).step_by(256) {
                let mut speeds = [0.0; 256];
                let speeds = &mut speeds[..(grid.agents.len() - start).min(256)];
                for column in &grid.agents.velocity[..grid.agents.dimensions] {
                    speeds.iter_mut().zip(&column[start..]).for_each(|(square, v)| *square += v * v);
                }
                for speed in &mut *speeds {
                    *speed = f32::sqrt(*speed);
                }
                total += sum(speeds);
            }
        }
        total / self.len().max(1) as f64
    }
}

/// A sum in `f64`, in an order that is the same everywhere and that the compiler can vectorise.
fn sum(values: &[f32]) -> f64 {
    let (eights, rest) = values.as_chunks::<8>();
    let sums =
        eights.iter().fold([0.0; 8], |sums, eight| std::array::from_fn(|at| sums[at] + f64::from(eight[at])));
    sums.into_iter().chain(rest.iter().copied().map(f64::from)).fold(0.0, |sum, value| sum + value)
}
