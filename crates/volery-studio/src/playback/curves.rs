//! The points of a recording's plots. They span all of it, and are measured a few at a time while it plays.

use serde_json::Value;
use volery::measure::{Flock, Measure, Tracks};
use volery::scene::Gauges;

use super::Recording;
use crate::{Limits, crowding};

/// The fewest and the most frames that are measured.
const SAMPLES: [f64; 2] = [20.0, 4000.0];
/// All samples may cost as much as so many of the longest steps, and one piece of work this share of one.
const TOTAL_COST: f64 = 2.0;
const PIECE_COST: f64 = 0.005;
/// What it costs to make an agent ready to be measured, in pairs.
const ROW_PAIRS: f64 = 300.0;

#[derive(Debug)]
pub struct Curves {
    /// What is plotted of a flock besides polarization and speed.
    pub measure: Option<Measure>,
    /// The frames between two samples, and the samples in one piece of work.
    gap: usize,
    piece: usize,
    /// The next frame to measure.
    next: usize,
    samples: Vec<(usize, Value)>,
    /// How many of them the page has.
    sent: usize,
}

impl Curves {
    pub fn new(recording: &Recording, measure: Option<Measure>, limits: &Limits) -> Self {
        let agents = recording.staging.scene.population() as f64;
        let cost = ROW_PAIRS * agents + measure.map_or(0.0, |it| crowding::of_measure(it, agents, || 0.0));
        let samples = (TOTAL_COST * limits.pairs / cost).clamp(SAMPLES[0], SAMPLES[1]) as usize;
        let gap = recording.reel.stills.len().div_ceil(samples);
        let piece = (PIECE_COST * limits.pairs / cost).clamp(1.0, SAMPLES[1]) as usize;
        Self { measure, gap, piece, next: 0, samples: Vec::new(), sent: 0 }
    }

    /// Measures some more frames, and says whether any were left.
    pub fn extend(&mut self, recording: &Recording) -> bool {
        let start = self.next;
        for at in (start..recording.reel.stills.len()).step_by(self.gap).take(self.piece) {
            let sample = self.sample(recording, at);
            // A frame in which nobody has a velocity is no point of a curve.
            if !sample[2].is_null() {
                self.samples.push((at, sample));
            }
            self.next = at + self.gap;
        }
        self.next > start
    }

    pub fn has_news(&self) -> bool {
        self.sent < self.samples.len()
    }

    pub fn take_new(&mut self) -> Value {
        let start = std::mem::replace(&mut self.sent, self.samples.len());
        self.samples[start..].iter().map(|(_, sample)| sample.clone()).collect()
    }

    /// The measures of a frame: its own if they must be `exact`, or else those of the last sample before it.
    pub fn present(&self, recording: &Recording, at: usize, exact: bool) -> Value {
        if exact {
            return self.sample(recording, at);
        }
        let past = &self.samples[..self.samples.partition_point(|sample| sample.0 <= at)];
        past.last().map_or_else(|| vec![at].into(), |(_, sample)| sample.clone())
    }

    /// A flock's is as in a run. A crowd's counts those whose tracks have ended in place of its arrivals.
    fn sample(&self, Recording { reel, staging, .. }: &Recording, at: usize) -> Value {
        let frame = reel.frame(at);
        let flock = Flock::of_frame(&frame, &staging.period);
        if staging.scene.is_crowd() {
            let lanes = Tracks::new(&Gauges::default(), &staging.period).ok().and_then(|mut tracks| {
                tracks.watch(&frame);
                tracks.measures().lane_order
            });
            let gone = reel.ends.partition_point(|&end| end < at);
            let usual = [at.into(), gone.into(), Value::from(flock.get(Measure::MeanSpeed))];
            return usual.into_iter().chain(lanes.map(Value::from)).collect();
        }
        let usual =
            [Measure::Polarization, Measure::MeanSpeed].map(|measure| Value::from(flock.get(measure)));
        let chosen = self.measure.and_then(|measure| flock.get(measure)).map(Value::from);
        [at.into()].into_iter().chain(usual).chain(chosen).collect()
    }
}
