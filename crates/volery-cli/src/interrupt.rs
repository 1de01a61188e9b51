//! Ctrl-C and `kill` as a request to stop, so that a run can finish its files.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};

/// The signal that has asked the process to stop, if any has.
///
/// A second signal forces nothing: `timeout` and some shells deliver each one twice.
pub struct Interrupt(Arc<AtomicUsize>);

impl Interrupt {
    /// From now on these signals no longer end the process.
    pub fn catch() -> io::Result<Self> {
        let received = Arc::new(AtomicUsize::new(0));
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_usize(signal, Arc::clone(&received), signal as usize)?;
        }
        Ok(Self(received))
    }

    /// Also catches `SIGUSR1`, which `mpirun` passes on without killing its ranks a second later.
    #[cfg(feature = "mpi")]
    pub fn with_warning(self) -> io::Result<Self> {
        #[cfg(unix)]
        {
            use signal_hook::consts::SIGUSR1;
            signal_hook::flag::register_usize(SIGUSR1, Arc::clone(&self.0), SIGUSR1 as usize)?;
        }
        Ok(self)
    }

    /// After a signal, the exit code by which shells recognise it.
    pub fn exit_code(&self) -> Option<u8> {
        let signal = self.0.load(Ordering::Relaxed);
        (signal != 0).then(|| 128 + signal as u8)
    }
}

/// Has a file that passes `ulimit -f` fail like one on a full disk, in place of ending the process.
pub fn survive_file_limit() {
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default()).ok();
}
