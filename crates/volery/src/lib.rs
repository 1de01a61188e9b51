//! A fast, exactly repeatable engine for things that move together.
//!
//! A [`Scene`] is plain data that describes a world. A [`World`] sets it in motion, and a [`Frame`] is
//! that world at one moment.
//!
//! ```
#![doc = include_str!("../examples/first_flock.rs")]
//! ```
//!
//! The engine opens no files and reads no clock, and it builds for WebAssembly. `volery-io` loads scene
//! files and writes trajectories, and `volery-render` draws pictures.

mod crowd;
#[cfg(feature = "devices")]
pub mod device;
pub mod embed;
mod error;
mod floor;
mod frame;
mod lanes;
pub mod measure;
pub mod model;
mod models;
mod parallel;
pub mod pose;
pub mod scene;
mod snapshot;
mod space;
mod workload;
mod world;

pub use error::{Error, Result};
pub use frame::{Agent, Frame};
pub use lanes::InstructionSet;
pub use measure::{CrowdMeasures, Flow, Measures, Occupancy};
pub use parallel::without_threads;
pub use scene::Scene;
pub use snapshot::Snapshot;
pub use space::search::{Search, SpatialIndex};
pub use workload::Workload;
pub use world::slab;
pub use world::{
    Activity, Arrays, Choice, Event, EventKind, Force, Inspection, ObstacleId, Range, Seen, Strips,
    WalkerInspection, WalkerState, World,
};
