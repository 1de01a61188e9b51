//! What a program that hosts a search adds to a study, which is plain data.

use std::fmt;
use std::sync::atomic::AtomicBool;

use volery::World;

/// The cost of a run, from its world at the end. Any thread may ask for it.
pub type Objective<'a> = &'a (dyn Fn(World) -> f64 + Sync);

/// A host's part in a search.
#[derive(Clone, Copy, Default)]
pub struct Host<'a> {
    /// One more term for every scene, which is minimized. The report calls it [`Host::OBJECTIVE`].
    pub objective: Option<Objective<'a>>,
    /// Once this is set, the search fails within a step.
    pub stop: Option<&'a AtomicBool>,
}

impl Host<'_> {
    /// The name of the objective among the measures.
    pub const OBJECTIVE: &'static str = "objective";
}

impl fmt::Debug for Host<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host").field("stop", &self.stop).finish_non_exhaustive()
    }
}
