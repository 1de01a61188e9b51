//! The points of the page's plots, along the whole timeline.

use volery::World;
use volery::measure::Measure;

use crate::show::Sample;
use crate::{Limits, crowding};

/// The most samples that are kept. Beyond that, the older ones are thinned.
const MAX_SAMPLES: usize = 16_384;
/// For each so many agents, one more step passes between samples.
const AGENTS_PER_STEP: usize = 20_000;
/// The same for walkers, whose measures take as long as a few steps.
const WALKERS_PER_STEP: usize = 200;
/// The most steps between two samples of a crowd.
const CROWD_GAP: usize = 30;
/// The chosen measure may add this share to the work of the steps, and so many pairs to each: a hundredth of a frame.
const MEASURE_SHARE: f64 = 0.1;
const FREE_PAIRS: f64 = 6e5;
/// What a step costs for an agent without neighbours, in pairs.
const AGENT_PAIRS: f64 = 150.0;
/// A paused run is measured afresh if that takes no more than this share of the longest step.
const EXACT_SHARE: f64 = 0.25;

#[derive(Debug)]
pub struct Samples {
    /// In order, and never without that of the timeline's first step.
    kept: Vec<Sample>,
    /// The step of the last one that the page has.
    sent: Option<u64>,
    /// What is plotted of a flock besides its polarization and speed.
    measure: Option<Measure>,
}

impl Samples {
    pub fn new(world: &World, measure: Option<Measure>, limits: &Limits) -> Self {
        let mut samples = Self { kept: vec![Sample::of(world)], sent: None, measure };
        samples.fill(world, limits);
        samples
    }

    pub fn measure(&self) -> Option<Measure> {
        self.measure
    }

    /// Takes another measure from now on. Earlier steps get it when they are replayed.
    pub fn choose(&mut self, measure: Option<Measure>, world: &World, limits: &Limits) {
        self.measure = measure;
        if !world.scene().is_crowd() {
            self.kept.iter_mut().for_each(|sample| sample.3 = None);
            self.sent = None;
            self.fill(world, limits);
        }
    }

    pub fn record(&mut self, world: &World, limits: &Limits) {
        self.extend(world);
        self.fill(world, limits);
    }

    /// Adds the chosen measure to this step's sample, if the steps since the last one have paid for it.
    fn fill(&mut self, world: &World, limits: &Limits) {
        let (step, end) = (world.steps_taken(), self.count_until(world.steps_taken()));
        if self.kept[end - 1].0 != step {
            return;
        }
        let Some((measure, cost)) = self.affordable(world, limits.pairs) else { return };
        let allowance =
            FREE_PAIRS + MEASURE_SHARE * (crowding::at_present(world) + AGENT_PAIRS * world.len() as f64);
        let mut recent =
            self.kept[..end].iter().rev().take_while(|it| (step - it.0) as f64 <= cost / allowance);
        if recent.all(|sample| sample.3.is_none()) {
            self.kept[end - 1].3 = measured(world, measure);
        }
    }

    /// The chosen measure and its cost in pairs, unless that is over `most`.
    fn affordable(&self, world: &World, most: f64) -> Option<(Measure, f64)> {
        let (measure, agents) = (self.measure.filter(|_| !world.scene().is_crowd())?, world.len() as f64);
        let cost = crowding::of_measure(measure, agents, || crowding::at_present(world));
        (cost <= most).then_some((measure, cost))
    }

    /// Measures the world, if it is far enough beyond the last sample.
    fn extend(&mut self, world: &World) {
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
    pub fn present(&self, world: &World, exact: bool, limits: &Limits) -> Sample {
        let past = &self.kept[..self.count_until(world.steps_taken())];
        let mut sample = if exact { Sample::of(world) } else { past[past.len() - 1] };
        if self.measure.is_some() && !world.scene().is_crowd() {
            let fresh = exact.then(|| measured(world, self.affordable(world, EXACT_SHARE * limits.pairs)?.0));
            sample.3 = fresh.flatten().or_else(|| past.iter().rev().find_map(|sample| sample.3));
        }
        sample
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

// The static site fetches this function on demand, with all that only it calls.
#[inline(never)]
fn measured(world: &World, measure: Measure) -> Option<f64> {
    world.flock().get(measure)
}
