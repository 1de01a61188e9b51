//! Which way agents face, and where they are between two steps. None of it affects a run.
//!
//! Orientations follow glTF. In 3D a model's front is +Z and its top +Y, and the world's up is +Y. In 2D an
//! orientation is a turn about z, with the front along +X, as for a sprite: see also [`Pose::on_ground`].
//!
//! ```
//! use volery::{Scene, World, pose::Tracker};
//!
//! let (mut world, mut tracker) = (World::new(&Scene::builtin("swarm")?)?, Tracker::default());
//! for _ in 0..60 {
//!     world.step();
//!     tracker.follow(&world);
//! }
//! let half_a_step_ago = tracker.pose(0, 0.5);
//! assert!(half_a_step_ago.bank.abs() < 1.1);
//! # Ok::<(), volery::Error>(())
//! ```

mod angles;
mod follow;
pub(crate) mod rows;
pub(crate) mod track;
mod tracks;

use crate::space::Point;
use follow::Sighting;
use rows::Rows;
use tracks::Tracks;

/// How the agents of a flock carry themselves. Walkers simply face their heading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Poise {
    /// How far the facing trails the velocity, in seconds of playback. More hides more jitter; 0 hides none.
    pub lag: f32,
    /// The bank that the sharpest turns approach, in radians. A turn of one radian a second gets half of it.
    pub bank: f32,
}

impl Default for Poise {
    fn default() -> Self {
        Self { lag: 0.12, bank: 60_f32.to_radians() }
    }
}

/// Where an agent is and how it is turned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// Where it is, with z = 0 in 2D.
    pub position: [f64; 3],
    /// A unit quaternion: x, y, z, w. Its sign never jumps from one step to the next.
    pub rotation: [f32; 4],
    /// The way that it faces, at length 1.
    pub forward: [f32; 3],
    /// Its roll about `forward`, in radians, which is positive in a turn to its right. It is zero in 2D.
    pub bank: f32,
}

impl Pose {
    /// A pose of a 2D world laid on the ground of a 3D one: (x, y) becomes (x, 0, -y), and the front is +Z.
    pub fn on_ground(self) -> Self {
        let Self { position: [x, y, _], forward: [ahead_x, ahead_y, _], .. } = self;
        let rotation = track::grounded(self.rotation);
        Self { position: [x, 0.0, -y], rotation, forward: [ahead_x, 0.0, -ahead_y], bank: 0.0 }
    }
}

/// Follows agents from step to step, and gives each a smooth orientation that faces its way and banks into turns.
///
/// It has a row for each agent that it last saw, in the order of their ids.
#[derive(Clone, Debug, Default)]
pub struct Tracker {
    /// How the agents carry themselves.
    pub poise: Poise,
    rows: Rows,
    groups: Vec<u16>,
    pub(crate) tracks: Tracks,
    pub(crate) dimensions: usize,
    /// The point that positions are measured from.
    pub(crate) anchor: [f64; 3],
    pub(crate) period: Point,
    /// The step of the last sighting, and how many steps lay between that and the one before.
    step: u64,
    span: u64,
    /// The rows, as they were numbered then, that the last sighting dropped.
    pub(crate) gone: Vec<u32>,
    /// These two hold nothing between sightings.
    states: Vec<f32>,
    newcomers: Vec<Sighting<3>>,
}

impl Tracker {
    /// Forgets all agents, as is needed before it follows another run.
    pub fn reset(&mut self) {
        *self = Self { poise: self.poise, ..Self::default() };
    }

    /// How many rows it has.
    pub fn len(&self) -> usize {
        self.groups.len()
    }

    /// Whether it has no rows.
    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    /// Each row's id, ascending.
    pub fn ids(&self) -> &[u32] {
        self.rows.ids()
    }

    /// Each row's group, as an index into [`Scene::groups`](crate::Scene::groups).
    pub fn groups(&self) -> &[u16] {
        &self.groups
    }

    /// The row of the agent with an id. It needs no search.
    pub fn row(&self, id: u32) -> Option<usize> {
        self.rows.finder()(id)
    }

    /// The pose in a row, `early` steps before the last sighting, and at most as early as the one before.
    ///
    /// It goes the short way across an edge that wraps. An agent that was seen only once stands still.
    ///
    /// # Panics
    /// If there is no such row.
    pub fn pose(&self, row: usize, early: f64) -> Pose {
        assert!(row < self.len(), "row {row} of {}", self.len());
        if self.dimensions == 2 { self.pose_in::<2>(row, early) } else { self.pose_in::<3>(row, early) }
    }

    fn pose_in<const D: usize>(&self, row: usize, early: f64) -> Pose {
        let early = (early / self.span.max(1) as f64).clamp(0.0, 1.0) as f32;
        let (local, angles) = self.tracks.get::<D>(row).at(early, self.period);
        let rotation @ [x, y, z, w] = track::rotation(angles);
        let (forward, bank) = if D == 2 {
            ([w * w - z * z, 2.0 * z * w, 0.0], 0.0)
        } else {
            ([2.0 * (x * z + w * y), 2.0 * (y * z - w * x), 1.0 - 2.0 * (x * x + y * y)], angles[2])
        };
        let along = |axis| if axis < D { self.anchor[axis] + f64::from(local[axis]) } else { 0.0 };
        Pose { position: std::array::from_fn(along), rotation, forward, bank }
    }
}
