//! The `--threads` option.

use volery_io::{Error, Result};

/// More than any machine has cores, and few enough for every system to start.
const MAX_THREADS: i64 = 1024;

#[derive(clap::Args)]
pub struct Threads {
    /// How many threads to use, which never changes a result [default: one per core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
}

impl Threads {
    /// Does `work` inside a pool, from where the engine reaches the other threads soonest.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        self.install_or(0, work)
    }

    /// Like [`Self::install`], with the `usual` number of threads in place of one per core, unless that is 0.
    pub fn install_or<T: Send>(&self, usual: usize, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        // Taking the calling thread into the pool would bind it for good, and the caller may be a host
        // program that runs a second command.
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(usual, usize::from)).build();
        pool.map_err(|error| Error::new(format!("cannot start the threads: {error}")))?.install(work)
    }
}
