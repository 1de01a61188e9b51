//! The points of the page's plots, along the whole timeline.

use volery::World;

use crate::show::Sample;

/// The most samples that are kept. Beyond that, the older ones are thinned.
const MAX_SAMPLES: usize = 16_384;
/// For each so many agents, one more step passes between samples.
const AGENTS_PER_STEP: usize = 20_000;
/// The same for walkers, whose measures take as long as a few steps.
const WALKERS_PER_STEP: usize = 200;
/// The most steps between two samples of a crowd.
const CROWD_GAP: usize = 30;

#[derive(Debug)]
pub struct Samples {
    /// In order, and never without that of step 0.
    kept: Vec<Sample>,
    /// The step of the last one that the page has.
    sent: Option<u64>,
}

impl Samples {
    pub fn new(world: &World) -> Self {
        Self { kept: vec![Sample::of(world)], sent: None }
    }

    /// Measures the world, if it is far enough beyond the last sample.
    pub fn record(&mut self, world: &World) {
        let gap = match world.scene().is_crowd() {
            true if world.is_finished() => 0,
            true => (world.len() / WALKERS_PER_STEP).min(CROWD_GAP),
            false => world.len() / AGENTS_PER_STEP,
        };
        if world.steps_taken() <= self.kept[self.kept.len() - 1].0 + gap as u64 {
            return;
        }
        if self.kept.len() == MAX_SAMPLES {
            let mut places = 0..;
            self.kept.retain(|_| places.next().is_some_and(|at| at % 2 == 0 || at > MAX_SAMPLES / 2));
        }
        self.kept.push(Sample::of(world));
    }

    pub fn forget_after(&mut self, step: u64) {
        self.kept.truncate(self.count_until(step));
        if self.sent > Some(step) {
            // Sending the last one again makes the page drop those after it.
            self.sent = self.kept[self.kept.len() - 1].0.checked_sub(1);
        }
    }

    /// The measures of `world`: its own if they must be `exact`, or else the latest.
    pub fn present(&self, world: &World, exact: bool) -> Sample {
        if exact { Sample::of(world) } else { self.kept[self.count_until(world.steps_taken()) - 1] }
    }

    /// What the page lacks up to `step`. If it has more than that, it gets the last one that still holds.
    pub fn take_new(&mut self, step: u64) -> &[Sample] {
        let end = self.count_until(step);
        let last = self.kept[end - 1].0;
        let start = match self.sent.replace(last) {
            Some(sent) if sent > last => end - 1,
            Some(sent) => self.count_until(sent),
            None => 0,
        };
        &self.kept[start..end]
    }

    fn count_until(&self, step: u64) -> usize {
        self.kept.partition_point(|sample| sample.0 <= step)
    }
}
