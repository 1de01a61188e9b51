//! A measure over time.

use serde::Serialize;

use super::Mean;

/// When there are so many blocks, each two become one.
const MAX_BLOCKS: usize = 4096;

/// Equally spaced samples of one number, in bounded memory.
#[derive(Clone, Debug, Default)]
pub struct Series {
    samples: u64,
    mean: f64,
    /// The sum of the squared departures from the mean.
    scatter: f64,
    /// The sums of the second and the fourth powers.
    powers: [f64; 2],
    /// The means of blocks of `1 << level` consecutive samples, and the block that is filling.
    blocks: Vec<f64>,
    level: u32,
    open: Mean,
}

/// What a [`Series`] comes to. Without samples all are zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Statistics {
    /// How many samples there were.
    pub samples: u64,
    /// Their mean.
    pub mean: f64,
    /// The standard error of the mean, allowing for autocorrelation.
    pub error: f64,
    /// The root of their mean squared departure from the mean.
    pub deviation: f64,
    /// How many consecutive samples are worth one independent one; at least 1.
    pub correlation_time: f64,
    /// The Binder cumulant, 1 - ⟨x⁴⟩ / 3⟨x²⟩²: 2/3 for a steady value, and lower the more it wanders.
    pub binder: f64,
}

impl Statistics {
    /// The variance times the number of agents.
    pub fn susceptibility(&self, agents: f64) -> f64 {
        agents * self.deviation * self.deviation
    }

    /// Whether the series is long enough, at twenty correlation times, for its error to be trusted.
    pub fn is_settled(&self) -> bool {
        self.samples as f64 >= 20.0 * self.correlation_time
    }
}

impl Series {
    /// Adds the next sample.
    pub fn push(&mut self, value: f64) {
        self.samples += 1;
        let (departure, square) = (value - self.mean, value * value);
        self.mean += departure / self.samples as f64;
        self.scatter += departure * (value - self.mean);
        self.powers = [self.powers[0] + square, self.powers[1] + square * square];
        self.open.add(value);
        if self.open.1 == 1 << self.level {
            self.blocks.push(std::mem::take(&mut self.open).value());
        }
        if self.blocks.len() == MAX_BLOCKS {
            self.blocks = self.blocks.chunks(2).map(|two| two[0].midpoint(two[1])).collect();
            self.level += 1;
        }
    }

    /// Sums up the samples so far.
    pub fn statistics(&self) -> Statistics {
        if self.samples == 0 {
            return Statistics::default();
        }
        let count = self.samples as f64;
        let variance = self.scatter / count;
        let ratio = if variance > 0.0 { self.long_run_variance() / variance } else { 1.0 };
        let correlation_time = ratio.clamp(1.0, count);
        let [second, fourth] = self.powers.map(|sum| sum / count);
        Statistics {
            samples: self.samples,
            mean: self.mean,
            error: (variance * correlation_time / (count - 1.0).max(1.0)).sqrt(),
            deviation: variance.sqrt(),
            correlation_time,
            binder: if second * second > 0.0 { 1.0 - fourth / (3.0 * second * second) } else { 0.0 },
        }
    }

    /// The sum of the autocovariances over all lags, by Geyer's initial monotone sequence: sums of two adjacent
    /// lags count for as long as they are positive, and never for more than the one before.
    fn long_run_variance(&self) -> f64 {
        let departures: Vec<f64> = self.blocks.iter().map(|block| block - self.mean).collect();
        let count = departures.len() as f64;
        let covariance =
            |lag| departures.iter().zip(&departures[lag..]).map(|(a, b)| a * b).sum::<f64>() / count;
        let (mut total, mut last, mut window) = (-covariance(0), f64::INFINITY, 0.0);
        for lag in (0..departures.len() - 1).step_by(2) {
            last = last.min(covariance(lag) + covariance(lag + 1));
            if last <= 0.0 {
                break;
            }
            (total, window) = (total + 2.0 * last, 2.0 * lag as f64 + 3.0);
        }
        // Taking off the series' own mean lowers every covariance by the variance of that mean.
        total * (1.0 + window / count) * (1_u64 << self.level) as f64
    }
}

impl FromIterator<f64> for Series {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut series = Self::default();
        values.into_iter().for_each(|value| series.push(value));
        series
    }
}
