//! Trajectories, streamed in bounded memory.
//!
//! Each sink gathers frames into a [`Batch`](batch::Batch). A full batch is encoded in pieces on rayon's current
//! pool, while one of its threads writes the batch before. So a sink starts no thread of its own, and no piece of
//! work outlives the call that began it.
//!
//! A step may come as several frames in a row, with ascending ids.

mod batch;
mod lines;
#[cfg(feature = "parquet")]
mod parquet;
mod tables;
mod xyz;

#[cfg(feature = "parquet")]
pub use self::parquet::ParquetTrajectory;
pub use self::tables::{CsvTrajectory, JuelichTrajectory};
pub use self::xyz::XyzTrajectory;
