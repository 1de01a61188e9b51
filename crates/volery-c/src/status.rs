//! Error codes and their messages, and the guard that keeps a panic from reaching C.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use volery::embed::Simulation;

/// How a call went. Unless it panicked, one that fails leaves the simulation as it was.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum VoleryStatus {
    /// It went well.
    VoleryOk = 0,
    /// A pointer is null, text is not UTF-8, or a length or an option is impossible.
    VoleryBadArgument = 1,
    /// The scene cannot be read, or is not valid.
    VoleryBadScene = 2,
    /// The handle is bound to no agent.
    VoleryNotBound = 3,
    /// The simulation cannot do that: a name is unknown, a number is out of range, or there is no way.
    VoleryRefused = 4,
    /// The buffer is too short. The count says how long it must be.
    VoleryBufferTooShort = 5,
    /// There is a fault in Volery. The simulation can now only be closed.
    VoleryPanicked = 6,
}

#[derive(Debug)]
pub(crate) struct Fault {
    status: VoleryStatus,
    message: String,
}

pub(crate) type Outcome<T = ()> = Result<T, Fault>;

impl Fault {
    pub fn new(status: VoleryStatus, message: impl std::fmt::Display) -> Self {
        Self { status, message: message.to_string() }
    }

    pub fn argument(name: &str, fault: impl std::fmt::Display) -> Self {
        Self::new(VoleryStatus::VoleryBadArgument, format_args!("{name}: {fault}"))
    }

    pub fn null(name: &str) -> Self {
        Self::argument(name, "is null")
    }
}

impl From<volery::Error> for Fault {
    fn from(error: volery::Error) -> Self {
        Self::new(VoleryStatus::VoleryRefused, error)
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why the last call that failed on this thread did so. The text lasts until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn volery_last_error() -> *const c_char {
    LAST_ERROR.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Does `work` on this thread, and turns its fault or its panic into a status.
pub(crate) fn guarded(work: impl FnOnce() -> Outcome) -> VoleryStatus {
    // Whatever a panic leaves half done is poisoned by the caller, and never looked at again.
    let outcome = catch_unwind(AssertUnwindSafe(|| volery::without_threads(work))).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Fault::new(
            VoleryStatus::VoleryPanicked,
            format_args!("Volery panicked: {}", cause.unwrap_or("?")),
        ))
    });
    let Err(Fault { status, message }) = outcome else { return VoleryStatus::VoleryOk };
    // A thread that is ending has no place left for a message, and gets the status alone.
    LAST_ERROR.try_with(|last| last.replace(c_string(&message))).ok();
    status
}

pub(crate) fn check_bound(simulation: &Simulation, handle: u64) -> Outcome {
    let unbound =
        || Fault::new(VoleryStatus::VoleryNotBound, format_args!("handle: {handle} is bound to no agent"));
    simulation.id(handle).map(drop).ok_or_else(unbound)
}

/// `text` for C, which cannot hold a zero within it.
pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}
