//! One draw of scenes and starts, on which several sets of values are compared.

use std::sync::atomic::{AtomicUsize, Ordering};

use indexmap::IndexMap;
use serde_json::Value;
use volery::Scene;
use volery_io::Result;

use super::report::{Change, Named, Section, Standing};
use super::subject::{Case, Subject};
use super::{Progress, Term, Watcher};
use crate::keys::Key;
use crate::trial;

/// Parameters by name. A later one wins where two stand for the same key.
pub(super) type Values<'a> = IndexMap<&'a str, Value>;
/// For each subject and each of its cases, the measure of each term as a mean over the starts.
pub(super) type Measured = Vec<Vec<Vec<f64>>>;

pub(super) struct Round<'a> {
    subjects: Vec<(&'a Subject<'a>, Vec<Case>)>,
    /// The steps between samples.
    every: u64,
}

impl<'a> Round<'a> {
    pub fn draw(subjects: impl Iterator<Item = &'a Subject<'a>>, round: u64, every: u64) -> Result<Self> {
        let subjects = subjects.map(|subject| Ok((subject, subject.cases(round)?)));
        Ok(Self { subjects: subjects.collect::<Result<_>>()?, every })
    }

    pub fn scenes(&self) -> impl Iterator<Item = (&Subject<'a>, &Scene)> {
        self.subjects.iter().flat_map(|(subject, cases)| {
            cases.iter().flat_map(|case| &case.starts).map(move |scene| (*subject, scene))
        })
    }

    /// Runs every start with each of the `candidates`.
    pub fn measure(&self, candidates: &[Values], watch: Watcher) -> Vec<Result<Measured>> {
        let jobs: Vec<_> =
            candidates.iter().flat_map(|values| self.scenes().map(move |run| (values, run))).collect();
        let done = AtomicUsize::new(0);
        let results = trial::share(
            &jobs,
            |(_, (_, scene))| scene.steps.saturating_mul(scene.population().max(1) as u64),
            |&(values, (subject, scene))| {
                let result = self.run(subject, scene, values).map_err(|error| subject.blame(error.cause));
                watch(Progress::Runs { done: done.fetch_add(1, Ordering::Relaxed) + 1, of: jobs.len() });
                result
            },
        );
        results.chunks(jobs.len() / candidates.len()).map(|runs| self.gather(runs)).collect()
    }

    fn run(&self, subject: &Subject, scene: &Scene, values: &Values) -> Result<Vec<f64>> {
        let settings: Vec<_> =
            values.iter().flat_map(|(name, value)| Key::new(name).settings(scene, value)).collect();
        let mut scene = scene.clone();
        scene.apply(&settings)?;
        subject.measure(&scene, self.every)
    }

    /// Averages one candidate's runs, which are in the order of [`Round::scenes`].
    fn gather(&self, runs: &[Result<Vec<f64>>]) -> Result<Measured> {
        let mut runs = runs.iter().cloned();
        let mut average =
            |case: &Case| Ok(means(&runs.by_ref().take(case.starts.len()).collect::<Result<Vec<_>>>()?));
        self.subjects.iter().map(|(_, cases)| cases.iter().map(&mut average).collect()).collect()
    }

    /// The weighted mean score of the subjects that are `held_out`, or of the others.
    pub fn score(&self, measured: &Measured, held_out: bool) -> f64 {
        let (mut sum, mut weights) = (0.0, 0.0);
        for ((subject, _), cases) in self.subjects.iter().zip(measured) {
            if subject.is_held_out() == held_out {
                sum += subject.entry.weight * mean_cost(subject, cases);
                weights += subject.entry.weight;
            }
        }
        if weights > 0.0 { sum / weights } else { 0.0 }
    }

    /// The report on the subjects that are `held_out`, or on the others.
    pub fn section(&self, before: &Measured, after: Option<&Measured>, held_out: bool) -> Section {
        let change =
            |number: &dyn Fn(&Measured) -> f64| Change { before: number(before), after: after.map(number) };
        let subjects =
            self.subjects.iter().enumerate().filter(|(_, (subject, _))| subject.is_held_out() == held_out);
        let scenes = subjects.map(|(at, (subject, cases))| {
            let measures = subject.terms.iter().enumerate().map(|(term, Term { measure, .. })| Named {
                name: measure.clone(),
                change: change(&|measured| means(&measured[at])[term]),
            });
            let crowds = cases.iter().enumerate().filter_map(|(case, Case { crowd, .. })| {
                let name = crowd.as_ref()?.to_string();
                Some(Named { name, change: change(&|measured| subject.cost(&measured[at][case])) })
            });
            let score = change(&|measured| mean_cost(subject, &measured[at]));
            Standing { name: subject.name(), score, measures: measures.collect(), crowds: crowds.collect() }
        });
        Section { score: change(&|measured| self.score(measured, held_out)), scenes: scenes.collect() }
    }
}

fn mean_cost(subject: &Subject, cases: &[Vec<f64>]) -> f64 {
    cases.iter().map(|measures| subject.cost(measures)).sum::<f64>() / cases.len() as f64
}

/// The mean of each column.
fn means(rows: &[Vec<f64>]) -> Vec<f64> {
    let mean = |column: usize| rows.iter().map(|row| row[column]).sum::<f64>() / rows.len() as f64;
    (0..rows[0].len()).map(mean).collect()
}
