//! Experiments that run many worlds: sweeps, tuning, and generated crowds to tune and test on.
//!
//! ```
//! use volery_lab::tune::{Study, Tuner};
//!
//! let study = Study::from_toml(
//!     r#"
//!     generations = 2
//!     vary = { max_speed = [2, 6] }
//!     terms = [{ measure = "mean_speed", target = 3 }]
//!     scenes = [{ scene = "classic", starts = 1, set = { steps = 20 } }]
//!     "#,
//! )?;
//! let report = Tuner::new(&study)?.run(None, &|_progress| {})?;
//! assert!((2.0..=6.0).contains(&report.parameters[0].after));
//! # Ok::<(), volery_io::Error>(())
//! ```

pub mod crowds;
mod dice;
mod journal;
mod keys;
pub mod sweep;
mod trial;
pub mod tune;
pub mod validate;

pub use journal::Journal;
pub use keys::paths_of;
pub use trial::read as read_measure;
pub use volery_plot as plot;
