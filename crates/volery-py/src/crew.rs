//! Where work is done: on which threads, without the GIL, and with an ear for Ctrl-C.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// A smaller world is done before another thread would be awake.
const WORTH_THREADS: usize = 4096;
/// Looking for signals takes the GIL, which a busy Python thread gives up only after 5 ms.
const POLL: Duration = Duration::from_millis(100);

thread_local! {
    /// The last pool that this thread used, after its process and its size. In a pool that threads shared, one's
    /// short job could end up waiting beneath another's long one.
    static POOL: RefCell<Option<(u32, usize, Rc<ThreadPool>)>> = const { RefCell::new(None) };
    static IS_HANDLING: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread is in a signal handler, with its own job waiting beneath.
pub fn is_handling_signal() -> bool {
    IS_HANDLING.get()
}

/// Ends a long job early, with the first exception that was raised during it.
#[derive(Default)]
pub struct Alarm {
    /// Set when the job should end.
    pub flag: AtomicBool,
    raised: OnceLock<PyErr>,
}

impl Alarm {
    /// Whether the job should go on.
    pub fn is_quiet(&self) -> bool {
        !self.flag.load(Ordering::Relaxed)
    }

    /// Calls into Python from any thread. An exception sets the alarm off.
    pub fn call<T>(&self, call: impl FnOnce(Python) -> PyResult<T>) -> Option<T> {
        let raise = |error| {
            self.raised.get_or_init(|| error);
            self.flag.store(true, Ordering::Relaxed);
        };
        self.is_quiet().then(|| Python::try_attach(call))??.map_err(raise).ok()
    }

    fn listen(&self) {
        let was_handling = IS_HANDLING.replace(true);
        #[expect(clippy::redundant_closure_for_method_calls, reason = "the method is for one lifetime only")]
        self.call(|py| py.check_signals());
        IS_HANDLING.set(was_handling);
    }

    fn or<T>(self, result: T) -> PyResult<T> {
        self.raised.into_inner().map_or(Ok(result), Err)
    }
}

/// The threads that a job may use.
#[derive(Clone, Copy)]
pub struct Crew {
    /// 0 for one a core.
    pub threads: usize,
}

impl Crew {
    /// Whether work on so many agents is best left to the calling thread.
    pub fn is_alone(self, agents: usize) -> bool {
        agents < WORTH_THREADS || self.threads == 1
    }

    /// Does a job on so many agents that takes about as long as a step.
    pub fn brief<T: Send>(self, py: Python, agents: usize, job: impl FnOnce() -> T + Send) -> PyResult<T> {
        if agents < WORTH_THREADS {
            Ok(volery::without_threads(job))
        } else if self.threads == 1 {
            Ok(py.detach(|| volery::without_threads(job)))
        } else {
            py.detach(|| Ok(self.pool()?.install(job)))
        }
    }

    /// Does a job of any length in a pool, while the calling thread listens for signals.
    pub fn long<T: Send>(self, py: Python, job: impl FnOnce(&Alarm) -> T + Send) -> PyResult<T> {
        let alarm = Alarm::default();
        let result = py.detach(|| {
            let (alarm, (sender, receiver)) = (&alarm, mpsc::channel());
            let result = self.pool()?.in_place_scope(|scope| {
                scope.spawn(move |_| drop(sender.send(job(alarm))));
                loop {
                    match receiver.recv_timeout(POLL) {
                        Err(RecvTimeoutError::Timeout) => alarm.listen(),
                        result => break result,
                    }
                }
            });
            PyResult::Ok(result.expect("the scope passes on the panic of a job that gave no result"))
        })?;
        alarm.or(result)
    }

    fn pool(self) -> PyResult<Rc<ThreadPool>> {
        let process = std::process::id();
        let pool = match POOL.take() {
            Some((owner, threads, pool)) if (owner, threads) == (process, self.threads) => pool,
            other => {
                // A fork copies a pool without its threads, and perhaps with its locks held.
                std::mem::forget(other.filter(|&(owner, ..)| owner != process));
                let pool = ThreadPoolBuilder::new().num_threads(self.threads).build();
                Rc::new(pool.map_err(|why| PyRuntimeError::new_err(format!("cannot start threads: {why}")))?)
            }
        };
        POOL.set(Some((process, self.threads, Rc::clone(&pool))));
        Ok(pool)
    }
}

/// Does a job of any length on the calling thread alone. It must ask often whether to go on.
pub fn long_alone<T: Send>(
    py: Python,
    job: impl FnOnce(&mut dyn FnMut() -> bool) -> T + Send,
) -> PyResult<T> {
    let (alarm, mut listened) = (Alarm::default(), None);
    let mut goes_on = || {
        let now = Instant::now();
        if now - *listened.get_or_insert(now) >= POLL {
            alarm.listen();
            listened = Some(Instant::now());
        }
        alarm.is_quiet()
    };
    let result = py.detach(|| volery::without_threads(|| job(&mut goes_on)));
    alarm.or(result)
}
