//! The runs of a plan, on all cores and into a journal.

use std::sync::{Mutex, OnceLock, PoisonError};

use serde::{Deserialize, Serialize};
use volery::Scene;
use volery_io::{Error, Result, row};

use super::{Estimate, Plan, Row, Table};
use crate::Journal;
use crate::dice::Dice;
use crate::trial;

/// How far a sweep has come. It is told once at the start, and then after each run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// How many runs have ended, with those that the journal held.
    pub done: usize,
    /// How many there are.
    pub of: usize,
    /// The share of the work that is done, of what was left at the start.
    pub share: f64,
}

/// What a run found, as the journal has it: its combination and replicate; its agents, steps and hash; each gauge's
/// value and error.
#[derive(Deserialize, Serialize)]
struct Entry((usize, u32), [u64; 3], Vec<[Option<f64>; 2]>);

impl Plan<'_> {
    /// Does the runs, for as long as `watch` answers `true`.
    ///
    /// With a `journal`, it skips the runs that are in there, and adds each other one as it ends.
    ///
    /// # Errors
    /// If a run fails or `watch` stops it, or if the journal is another sweep's or cannot be written.
    pub fn run(
        &self,
        mut journal: Option<&mut Journal>,
        watch: &(dyn Fn(Progress) -> bool + Sync),
    ) -> Result<Table> {
        let replicates = self.sweep.replicates;
        let keys = || (0..self.cases.len()).flat_map(|case| (0..replicates).map(move |copy| (case, copy)));
        let mut entries: Vec<Entry> = match &mut journal {
            Some(journal) => {
                journal.resume("sweep", self.fingerprint(), |Entry((case, _), _, numbers)| {
                    *case < self.cases.len() && numbers.len() == self.gauges.len()
                })?
            }
            None => Vec::new(),
        };
        entries.retain(|Entry((_, copy), ..)| *copy < replicates);
        entries.sort_by_key(|entry| entry.0);
        entries.dedup_by_key(|entry| entry.0);
        let jobs: Vec<_> =
            keys().filter(|key| entries.binary_search_by_key(key, |entry| entry.0).is_err()).collect();

        let work = |&(case, _): &(usize, u32)| self.cases[case].work.max(1);
        let total: f64 = jobs.iter().map(|job| work(job) as f64).sum();
        let tell = |done, share| {
            let goes_on = watch(Progress { done, of: self.runs(), share });
            if goes_on { Ok(()) } else { Err(Error::new("the sweep was stopped")) }
        };
        tell(entries.len(), 0.0)?;
        let (books, failure) = (Mutex::new((journal, &mut entries, 0.0)), OnceLock::new());
        trial::share(&jobs, work, |job| {
            if failure.get().is_some() {
                return;
            }
            let outcome = self.attempt(*job).and_then(|entry| {
                let (journal, entries, share) = &mut *books.lock().unwrap_or_else(PoisonError::into_inner);
                journal.iter_mut().try_for_each(|journal| journal.append(&entry))?;
                entries.push(entry);
                *share += work(job) as f64 / total;
                tell(entries.len(), *share)
            });
            if let Err(error) = outcome {
                failure.get_or_init(|| error);
            }
        });
        failure.into_inner().map_or_else(|| Ok(self.table(entries)), Err)
    }

    fn seed(&self, (case, replicate): (usize, u32)) -> u64 {
        Dice::new([self.base.scene.seed, case as u64, replicate.into(), 0]).seed()
    }

    fn attempt(&self, key: (usize, u32)) -> Result<Entry> {
        let case = &self.cases[key.0];
        let scene = Scene { seed: self.seed(key), ..self.scene(case)?.into_owned() };
        let mut readings: Vec<_> = self.gauges.iter().map(|gauge| gauge.reading(case.burn_in)).collect();
        readings.sort_unstable();
        readings.dedup();
        let sampled = trial::sample(&scene, &readings, self.sweep.every, self.stop);
        let (world, samples) = sampled.map_err(|error| self.blame(&case.values, error))?;
        let numbers = self.gauges.iter().map(|gauge| {
            let samples =
                &samples[readings.partition_point(|reading| *reading < gauge.reading(case.burn_in))];
            let Estimate { value, error } = gauge.estimate(samples, world.len() as f64);
            [value, error]
        });
        Ok(Entry(key, [world.entered() as u64, world.steps_taken(), world.hash()], numbers.collect()))
    }

    fn table(&self, mut entries: Vec<Entry>) -> Table {
        entries.sort_by_key(|entry| entry.0);
        let rows = entries.into_iter().map(|Entry(key, [population, steps, hash], numbers)| Row {
            values: self.cases[key.0].values.clone(),
            replicate: key.1 + 1,
            seed: self.seed(key),
            population,
            steps,
            estimates: numbers.into_iter().map(|[value, error]| Estimate { value, error }).collect(),
            hash,
        });
        let settings = self
            .cases
            .iter()
            .map(|case| row::settings_cell(&[self.base.settings(), &case.settings].concat()));
        Table {
            parameters: self.varied.iter().map(|varied| varied.name.clone()).collect(),
            rows: rows.collect(),
            gauges: self.gauges.clone(),
            scene: self.base.name().into(),
            settings: settings.collect(),
        }
    }
}
