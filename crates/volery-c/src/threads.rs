//! The threads of one simulation, which end when it is closed.

use std::thread::JoinHandle;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::open::{VOLERY_ALL_CORES, VOLERY_MAX_THREADS};
use crate::status::{Fault, Outcome, VoleryStatus};

#[derive(Default)]
pub(crate) struct Threads {
    pool: Option<ThreadPool>,
    workers: Vec<JoinHandle<()>>,
}

impl Threads {
    pub fn new(count: u32) -> Outcome<Self> {
        let count = match count {
            VOLERY_ALL_CORES => std::thread::available_parallelism().map_or(1, usize::from),
            ..=VOLERY_MAX_THREADS => count as usize,
            _ => {
                return Err(Fault::argument(
                    "threads",
                    format_args!("must be at most {VOLERY_MAX_THREADS}, not {count}"),
                ));
            }
        };
        let mut threads = Self::default();
        if count > 1 {
            let builder = ThreadPoolBuilder::new().num_threads(count).spawn_handler(|worker| {
                let builder = std::thread::Builder::new().name("volery".into());
                threads.workers.push(builder.spawn(|| worker.run())?);
                Ok(())
            });
            let refused = |error| {
                Fault::new(VoleryStatus::VoleryRefused, format_args!("threads: cannot start: {error}"))
            };
            threads.pool = Some(builder.build().map_err(refused)?);
        }
        Ok(threads)
    }

    /// Does `work` in the pool, or where there is none on this thread, which the guard keeps alone.
    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.pool {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}

/// Waits for the threads, which a pool does not, so that the host may unload the library next.
impl Drop for Threads {
    fn drop(&mut self) {
        self.pool = None;
        self.workers.drain(..).for_each(|worker| drop(worker.join()));
    }
}
