//! A progress bar that shows only on a terminal, and only once a run has proved to be long.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// How long a run goes without a bar.
const PATIENCE: Duration = Duration::from_millis(500);
const TEMPLATE: &str = "{wide_bar:.cyan/dim} {prefix} {human_pos} of {human_len}, {eta} left ";

/// The bar is wiped when this is dropped.
pub struct Progress {
    total: u64,
    /// What it counts.
    noun: &'static str,
    /// When the bar appears; never, if nobody is watching.
    due: Option<Instant>,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub fn new(total: u64, noun: &'static str) -> Self {
        Self {
            total,
            noun,
            due: std::io::stderr().is_terminal().then(|| Instant::now() + PATIENCE),
            bar: None,
        }
    }

    pub fn update(&mut self, done: u64) {
        if let Some(bar) = &self.bar {
            bar.set_position(done);
        } else if self.due.is_some_and(|due| Instant::now() >= due) {
            let style = ProgressStyle::with_template(TEMPLATE).expect("the template is valid");
            let bar = ProgressBar::new(self.total)
                .with_prefix(self.noun)
                .with_style(style.progress_chars("━╸─"))
                .with_position(done);
            // The steps before it appeared would count as having taken no time.
            bar.reset_eta();
            self.bar = Some(bar.with_finish(ProgressFinish::AndClear));
        }
    }
}
