//! Volery across the processes that `mpirun` starts. Building it needs an MPI library and libclang.
//!
//! A [`Session`] gives the [`Ranks`], over which the engine's [slabs](volery::slab) trade their agents, and
//! [`Ranks::deal`] shares out jobs that stand alone.
//!
//! ```no_run
//! use volery::{Scene, slab::Slab};
//!
//! let session = volery_mpi::Session::start()?;
//! let hash = Slab::new(&Scene::builtin("bands")?, session.ranks()).and_then(|mut slab| {
//!     (0..1000).try_for_each(|_| slab.step())?;
//!     slab.hash()
//! });
//! if let Err(Some(error)) = session.agree(hash) {
//!     eprintln!("{error}");
//! }
//! # Ok::<(), volery::Error>(())
//! ```

mod deal;
mod ranks;

pub use ranks::{Ranks, Session};
