//! The runs of a plan, on all cores and into a journal.

use std::cmp::Reverse;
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

/// An entry, or the key, the message and the help of an error.
type Report = Result<Entry, (String, String, Option<String>)>;

/// Hears how far a sweep has come, and says whether it is to go on.
pub type Watch<'a> = &'a (dyn Fn(Progress) -> bool + Sync);

impl Plan<'_> {
    /// Does the runs, for as long as `watch` answers `true`.
    ///
    /// With a `journal`, it skips the runs that are in there, and adds each other one as it ends.
    ///
    /// # Errors
    /// If a run fails or `watch` stops it, or if the journal is another sweep's or cannot be written.
    pub fn run(&self, journal: Option<&mut Journal>, watch: Watch) -> Result<Table> {
        self.conduct(journal, watch, |jobs, enter| {
            let stopped = OnceLock::new();
            trial::share(
                jobs,
                |job| self.work(*job),
                |job| {
                    if stopped.get().is_none() && !enter(self.attempt(*job)) {
                        stopped.get_or_init(|| ());
                    }
                },
            );
            Ok(())
        })
    }

    /// Like [`Plan::run`], with the runs done by other processes too.
    ///
    /// `deal` gets the numbers of the runs that are left, the longest first. It has a plan of the same
    /// [identity](Plan::identity) [report](Plan::report) on each, and passes that to its second argument, until
    /// this answers `false`.
    ///
    /// # Errors
    /// As for [`Plan::run`], and those of `deal`.
    pub fn run_by(
        &self,
        journal: Option<&mut Journal>,
        watch: Watch,
        deal: impl FnOnce(&[u32], &(dyn Fn(&[u8]) -> bool + Sync)) -> Result<()>,
    ) -> Result<Table> {
        let read = |report: &[u8]| match serde_json::from_slice::<Report>(report) {
            Ok(report) => {
                report.map_err(|(key, message, help)| Error::from(volery::Error { key, message, help }))
            }
            Err(error) => Err(Error::new(format!("the report of a run cannot be read: {error}"))),
        };
        self.conduct(journal, watch, |jobs, enter| {
            let mut jobs = jobs.to_vec();
            jobs.sort_by_key(|&job| Reverse(self.work(job)));
            let runs = jobs.iter().map(|&(case, copy)| case as u32 * self.sweep.replicates + copy);
            deal(&runs.collect::<Vec<_>>(), &|report| enter(read(report)))
        })
    }

    /// A number that two plans share if their runs are the same.
    pub fn identity(&self) -> u64 {
        self.fingerprint() ^ u64::from(self.sweep.replicates)
    }

    /// Does one of the runs of [`Plan::run_by`], and says what it found or why it failed.
    ///
    /// # Panics
    /// If there is no such run.
    pub fn report(&self, run: u32) -> Vec<u8> {
        let entry = self.attempt(((run / self.sweep.replicates) as usize, run % self.sweep.replicates));
        let report: Report = entry.map_err(|Error { cause, .. }| (cause.key, cause.message, cause.help));
        serde_json::json!(report).to_string().into_bytes()
    }

    fn work(&self, (case, _): (usize, u32)) -> u64 {
        self.cases[case].work.max(1)
    }

    /// Keeps the books, while `deal` has the runs done that are left and enters each outcome.
    fn conduct(
        &self,
        mut journal: Option<&mut Journal>,
        watch: Watch,
        deal: impl FnOnce(&[(usize, u32)], &(dyn Fn(Result<Entry>) -> bool + Sync)) -> Result<()>,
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

        let total: f64 = jobs.iter().map(|&job| self.work(job) as f64).sum();
        let tell = |done, share| {
            let goes_on = watch(Progress { done, of: self.runs(), share });
            if goes_on { Ok(()) } else { Err(Error::new("the sweep was stopped")) }
        };
        tell(entries.len(), 0.0)?;
        let (books, failure) = (Mutex::new((journal, &mut entries, 0.0)), OnceLock::new());
        deal(&jobs, &|outcome| {
            let outcome = outcome.and_then(|entry| {
                let (journal, entries, share) = &mut *books.lock().unwrap_or_else(PoisonError::into_inner);
                journal.iter_mut().try_for_each(|journal| journal.append(&entry))?;
                *share += self.work(entry.0) as f64 / total;
                entries.push(entry);
                tell(entries.len(), *share)
            });
            if let Err(error) = outcome {
                failure.get_or_init(|| error);
            }
            failure.get().is_none()
        })?;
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
