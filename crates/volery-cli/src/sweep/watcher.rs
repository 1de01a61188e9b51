//! The progress of a sweep: a bar on a terminal, and else a line now and then.

use std::io::IsTerminal;
use std::time::Instant;

use indicatif::HumanDuration;
use volery_lab::sweep;

use crate::console::{self, counted};
use crate::progress::Progress;

/// The share of the work between two lines.
const STRIDE: f64 = 0.1;

pub struct Watcher {
    begun: Instant,
    /// When the last run ended.
    latest: Instant,
    bar: Option<Progress>,
    /// The share at which the next line is due.
    due: f64,
}

impl Watcher {
    pub fn new() -> Self {
        let due = if std::io::stderr().is_terminal() { f64::INFINITY } else { 0.0 };
        Self { begun: Instant::now(), latest: Instant::now(), bar: None, due }
    }

    /// The time from its making to the end of the last run.
    pub fn seconds(&self) -> f64 {
        (self.latest - self.begun).as_secs_f64()
    }

    pub fn show(&mut self, sweep::Progress { done, of, share }: sweep::Progress) {
        self.latest = Instant::now();
        let runs = || counted(of as u64, "run");
        if done == of {
            self.bar = None;
            console::note(&format!("{} done in {:.1} s", runs(), self.seconds()));
        } else if let Some(bar) = &mut self.bar {
            bar.update(done as u64);
            if share >= self.due {
                self.due = share + STRIDE;
                let left = (self.latest - self.begun).mul_f64((1.0 / share - 1.0).clamp(0.0, 1e6));
                console::note(&format!("{done} of {}, {:#} left", runs(), HumanDuration(left)));
            }
        } else {
            self.bar = Some(Progress::new(of as u64, "run"));
            if done > 0 {
                console::note(&format!("resuming after {done} of {}", runs()));
            }
        }
    }
}
