//! Volery's files: scenes, agent tables and tracks in, trajectories and measures out, and the run that joins the two.
//!
//! ```
//! use volery_io::{CsvTrajectory, LoadedScene};
//!
//! let loaded = LoadedScene::open("classic", &["seed=7".parse()?])?;
//! let mut csv = Vec::new();
//! let mut trajectory = CsvTrajectory::new(&mut csv, &loaded.scene, 10.try_into()?);
//! volery_io::run(&mut loaded.world()?, 100, &mut [&mut trajectory], |_| true)?;
//! assert!(csv.starts_with(b"step,time,id,group,x,y,vx,vy\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agents;
mod carried;
mod draft;
mod error;
mod output;
mod recorder;
pub mod row;
mod run;
mod scene;
mod sink;
mod snapshot;
pub mod table;
pub mod text;
pub mod tracks;
mod trajectory;

pub use agents::{MAX_TABLE_BYTES, read_agents, read_walkers};
pub use error::{Error, Line, Place, Result};
pub use output::{Output, StagedFile};
pub use recorder::{OverTime, Record, RecordFiles, Recorder, Sampling, is_total};
#[cfg(feature = "devices")]
pub use run::{Offloaded, run_on};
pub use run::{Outcome, Split, Stepper, run};
pub use scene::{LoadedScene, MAX_SCENE_BYTES};
pub use sink::{Interest, Remote, Sink};
pub use snapshot::{Checkpoints, FinalSnapshot, is_snapshot};
#[cfg(feature = "parquet")]
pub use trajectory::ParquetTrajectory;
pub use trajectory::{CsvTrajectory, JuelichTrajectory, XyzTrajectory};
