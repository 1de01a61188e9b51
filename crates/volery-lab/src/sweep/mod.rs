//! Runs a scene with every combination of some parameters' values, several times each.
//!
//! A [`Sweep`] says what to do, a [`Plan`] does it on rayon's current thread pool, and a [`Table`] has the result,
//! which depends on the scene and the sweep alone.
//!
//! ```
//! use volery_io::LoadedScene;
//! use volery_lab::sweep::{Plan, Sweep};
//!
//! let scene = LoadedScene::open("vicsek", &["steps=200".parse()?])?;
//! let sweep = Sweep { vary: vec!["noise=1,5".parse()?], replicates: 2, ..Sweep::default() };
//! let table = Plan::new(&scene, &sweep)?.run(None, &|_progress| true)?;
//! let order = table.column("polarization")?;
//! assert!(order[0].mean > order[1].mean);
//! let svg = table.plot("polarization")?.svg();
//! # Ok::<(), volery_io::Error>(())
//! ```

mod figure;
mod gauge;
mod plan;
mod run;
mod table;
mod variation;

pub use self::plan::Plan;
pub use self::run::{Progress, Watch};
pub use self::table::{Estimate, Mean, Row, Table};
pub use self::variation::Variation;

/// The most combinations of values that a sweep can have.
pub const MAX_COMBINATIONS: usize = 50_000;
/// The most runs.
pub const MAX_RUNS: usize = 1_000_000;
/// The most agents times steps in all its runs together, which is weeks of work for a core.
pub const MAX_AGENT_STEPS: f64 = 1e14;

/// What to vary in a scene, and what to measure. The scene gives the runs' length, and its seed picks theirs.
#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    /// The parameters and their values. A plot has the first along x, and a series for each combination of the rest.
    pub vary: Vec<Variation>,
    /// How many runs each combination gets, each with a seed of its own.
    pub replicates: u32,
    /// The steps before the first sample; by default half of a flock's run, and none of a crowd's.
    pub burn_in: Option<u64>,
    /// The steps between samples.
    pub every: u64,
    /// Whether the world grows with the number of agents, so that the scene's density stays.
    pub keep_density: bool,
    /// What to measure besides the usual, by the names that a run's measures have.
    pub measures: Vec<String>,
}

impl Default for Sweep {
    fn default() -> Self {
        Self {
            vary: Vec::new(),
            replicates: 4,
            burn_in: None,
            every: 10,
            keep_density: false,
            measures: Vec::new(),
        }
    }
}
