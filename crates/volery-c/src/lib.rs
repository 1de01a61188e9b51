//! [`volery::embed`] as a C library. `include/volery.h` is generated from this source.
//!
//! # Safety
//! Every function asks the same of its caller. A pointer may be null. One that is not must be valid: a
//! [`Volery`] is open and no other thread is changing it, text ends in a zero, and an array has as many items
//! as is stated.

// C calls these functions by name, with raw pointers.
#![allow(unsafe_code)]
#![warn(clippy::undocumented_unsafe_blocks)]
// The one rule for all of them stands above, and at the top of the header.
#![allow(clippy::missing_safety_doc)]

// The header follows this order.
pub mod open;

pub mod status;

pub mod run;

pub mod agents;
pub mod events;
pub mod names;
pub mod read;

mod pointers;
mod threads;

use std::sync::atomic::{AtomicBool, Ordering};

use volery::embed::Simulation;

use names::Names;
use status::{Fault, Outcome, VoleryStatus, guarded};
use threads::Threads;

/// A running scene.
pub struct Volery {
    simulation: Simulation,
    threads: Threads,
    names: Names,
    /// Whether a panic may have left it half changed.
    is_poisoned: AtomicBool,
}

/// A point or a vector in the host's space.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct VoleryVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

impl From<VoleryVec3> for [f32; 3] {
    fn from(VoleryVec3 { x, y, z }: VoleryVec3) -> Self {
        [x, y, z]
    }
}

impl Volery {
    fn check(&self) -> Outcome {
        if self.is_poisoned.load(Ordering::Relaxed) {
            return Err(Fault::new(
                VoleryStatus::VoleryPanicked,
                "an earlier call panicked; close this simulation",
            ));
        }
        Ok(())
    }

    fn note(&self, status: VoleryStatus) -> VoleryStatus {
        self.is_poisoned.fetch_or(status == VoleryStatus::VoleryPanicked, Ordering::Relaxed);
        status
    }

    /// The simulation, if a handle is bound in it.
    fn bound(&mut self, handle: u64) -> Outcome<&mut Simulation> {
        status::check_bound(&self.simulation, handle).map(|()| &mut self.simulation)
    }

    /// Does work that is worth the threads that the host asked for.
    fn threaded<T: Send>(
        &mut self,
        work: impl FnOnce(&mut Simulation) -> volery::Result<T> + Send,
    ) -> Outcome<T> {
        Ok(self.threads.run(|| work(&mut self.simulation))?)
    }
}

/// Does the `work` of a function that only looks at a simulation.
fn look(volery: Option<&Volery>, work: impl FnOnce(&Simulation) -> Outcome) -> VoleryStatus {
    let Some(volery) = volery else { return guarded(|| Err(Fault::null("volery"))) };
    volery.note(guarded(|| volery.check().and_then(|()| work(&volery.simulation))))
}

/// Does the `work` of a function that changes a simulation.
fn change(volery: Option<&mut Volery>, work: impl FnOnce(&mut Volery) -> Outcome) -> VoleryStatus {
    let Some(volery) = volery else { return guarded(|| Err(Fault::null("volery"))) };
    let status = guarded(|| volery.check().and_then(|()| work(volery)));
    volery.note(status)
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;

    #[test]
    fn a_panic_on_any_thread_is_caught_and_poisons_the_simulation() {
        for threads in [0, 2] {
            let mut volery = Volery {
                simulation: Simulation::new(&volery::Scene::builtin("swarm").unwrap()).unwrap(),
                threads: Threads::new(threads).unwrap(),
                names: Names::default(),
                is_poisoned: false.into(),
            };
            assert_eq!(run::volery_step(Some(&mut volery)), VoleryStatus::VoleryOk);
            let status =
                change(Some(&mut volery), |volery| volery.threaded(|_| panic!("a {} fault", "grave")));
            assert_eq!(status, VoleryStatus::VoleryPanicked);
            // SAFETY: the message is a C string that lasts until the next failure on this thread.
            let message = unsafe { CStr::from_ptr(status::volery_last_error()) }.to_str().unwrap();
            assert!(message.ends_with("a grave fault"), "{message}");

            assert_eq!(run::volery_step(Some(&mut volery)), VoleryStatus::VoleryPanicked);
            assert_eq!(look(Some(&volery), |_| Ok(())), VoleryStatus::VoleryPanicked);
            assert_eq!(volery.simulation.world().steps_taken(), 1);
        }
    }
}
