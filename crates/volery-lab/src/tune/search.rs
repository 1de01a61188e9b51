//! CMA-ES as a function of the scores so far.
//!
//! The library calls its objective for one point at a time, and cannot save its state. Feeding it the known
//! scores again, and noting what it asks for next, gives a whole generation at once and makes resuming the
//! same as going on. That takes far less time than a generation's runs.

use std::iter::repeat;

use cmaes::{CMAESOptions, DVector};

/// The score of a candidate that cannot be run, such as one whose lowest speed is above its highest.
pub(super) const FAILED: f64 = 1e300;

/// A search in the unit cube.
#[derive(Debug)]
pub(super) struct Search {
    pub origin: Vec<f64>,
    pub spread: f64,
    pub population: usize,
    pub seed: u64,
}

/// The search after some generations.
pub(super) struct State {
    /// The middle of its distribution.
    pub mean: Vec<f64>,
    /// The largest standard deviation along a coordinate.
    pub spread: f64,
    /// The points to score next; none if it has converged.
    pub candidates: Vec<Vec<f64>>,
}

impl Search {
    /// The state after the generations whose candidates had the scores in `history`. Lower is better.
    pub fn after(&self, history: &[Vec<f64>]) -> State {
        let mut known = history.iter().flat_map(|scores| scores.iter().zip(repeat(scatter(scores))));
        let mut candidates = Vec::new();
        let objective = |point: &DVector<f64>| {
            let Some((score, scatter)) = known.next() else {
                candidates.push(point.as_slice().to_vec());
                return 0.0;
            };
            score + scatter * straying(point.as_slice())
        };
        let options = CMAESOptions::new(self.origin.clone(), self.spread);
        let options = options.population_size(self.population).seed(self.seed);
        let mut search = options.build(objective).expect("the study's checks cover these options");
        let has_converged = history.iter().any(|_| search.next().is_some());
        let mean = search.mean().as_slice().to_vec();
        let spread = search.sigma() * search.covariance_matrix().diagonal().max().sqrt();
        if !has_converged {
            drop(search.next());
        }
        State { mean, spread, candidates }
    }
}

/// The scores of the candidates that could be run, the best first.
pub(super) fn ranked(scores: &[f64]) -> Vec<f64> {
    let mut ranked: Vec<f64> = scores.iter().copied().filter(|&score| score < FAILED).collect();
    ranked.sort_by(f64::total_cmp);
    ranked
}

/// The interquartile range of a generation's scores.
fn scatter(scores: &[f64]) -> f64 {
    let ranked = ranked(scores);
    let quartile = |quarters: usize| ranked.get(ranked.len() * quarters / 4).copied().unwrap_or(0.0);
    quartile(3) - quartile(1)
}

/// A penalty that is 1 at a quarter of a side from the cube.
///
/// A point outside is scored as its mirror image. Without the penalty, a noisy search can spread over many
/// images, where its mean says nothing.
fn straying(point: &[f64]) -> f64 {
    point.iter().map(|coordinate| (4.0 * (coordinate - coordinate.clamp(0.0, 1.0))).powi(2)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replaying_the_scores_follows_the_library_s_own_run() {
        let valley = |point: &[f64]| (point[0] - 0.3).powi(2) + 50.0 * (point[1] - point[0]).powi(2);
        let options = CMAESOptions::new(vec![0.5, 0.4], 0.03).population_size(8).seed(5).max_generations(30);
        let direct = options.build(|point: &DVector<f64>| valley(point.as_slice())).unwrap().run();

        let search = Search { origin: vec![0.5, 0.4], spread: 0.03, population: 8, seed: 5 };
        let mut history = Vec::new();
        for _ in 0..30 {
            history.push(search.after(&history).candidates.iter().map(|point| valley(point)).collect());
        }
        let mean = search.after(&history).mean;
        assert_eq!(mean, direct.final_mean.as_slice());
        assert!(mean.iter().all(|coordinate| (coordinate - 0.3).abs() < 0.01), "{mean:?}");
    }
}
