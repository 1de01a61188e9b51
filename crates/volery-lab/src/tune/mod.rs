//! Searches for the parameters that do best across many scenes and starts, with CMA-ES.
//!
//! A [`Study`] says what to do, a [`Tuner`] does it on rayon's current thread pool, and a [`Report`] has the
//! result, which depends on the study alone.

mod host;
mod parameter;
mod report;
mod round;
mod search;
mod study;
mod subject;
mod term;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use volery::Scene;
use volery_io::Result;

pub use self::host::{Host, Objective};
pub use self::parameter::Bounds;
use self::parameter::Parameter;
pub use self::report::{Change, Named, Report, Section, Standing, Tuned};
use self::round::{Measured, Round, Values};
use self::search::{FAILED, Search};
pub use self::study::{Entry, Study};
use self::subject::Subject;
pub use self::term::{Aim, Term};
use crate::Journal;
use crate::keys::Key;
use crate::trial::Stop;

/// How far a [`Tuner`] has come.
#[derive(Clone, Debug, PartialEq)]
pub enum Progress<'a> {
    /// A run has ended, of those for a generation or a report. Any thread may say this.
    Runs {
        /// How many have ended.
        done: usize,
        /// How many there are.
        of: usize,
    },
    /// The search begins, or goes on from its journal.
    Begun {
        /// How many generations the journal held.
        generations: usize,
    },
    /// A generation has been scored.
    Generation {
        /// Its number, from 1.
        number: usize,
        /// The score of its best candidate.
        best: f64,
        /// The median score of those that could be run.
        median: f64,
        /// The search's largest standard deviation, as a share of a parameter's range.
        spread: f64,
        /// What the result would be now.
        values: &'a [(&'a str, f64)],
    },
}

/// What a [`Tuner`] tells of its [`Progress`].
pub type Watcher<'a> = &'a (dyn Fn(Progress) + Sync);

/// A study whose scenes are loaded and whose names are checked.
#[derive(Debug)]
pub struct Tuner<'a> {
    study: &'a Study,
    host: Host<'a>,
    subjects: Vec<Subject<'a>>,
    parameters: Vec<Parameter<'a>>,
}

impl<'a> Tuner<'a> {
    /// Loads and checks a study, and takes no step yet.
    ///
    /// # Errors
    /// If a scene cannot be set up, or a parameter, a measure or a number of the study is at fault.
    pub fn new(study: &'a Study) -> Result<Self> {
        Self::hosted(study, Host::default())
    }

    /// Like [`Tuner::new`], with what a `host` adds.
    ///
    /// # Errors
    /// As for [`Tuner::new`].
    pub fn hosted(study: &'a Study, host: Host<'a>) -> Result<Self> {
        study.check()?;
        let mut subjects =
            (0..study.scenes.len()).map(|at| Subject::new(study, at, host)).collect::<Result<Vec<_>>>()?;
        if study.generations > 0 && !subjects.iter().any(Subject::is_held_out) {
            subjects.extend(subjects.clone().into_iter().map(Subject::rerun));
        }
        let mut tuner = Self { study, host, subjects, parameters: Vec::new() };
        let scenes = tuner.training_scenes();
        study.fixed.keys().try_for_each(|name| parameter::find(study, "fixed", name, &scenes).map(drop))?;
        let parameters = study.vary.iter().map(|(name, &bounds)| {
            Parameter::new(study, name, bounds, &parameter::find(study, "vary", name, &scenes)?)
        });
        tuner.parameters = parameters.collect::<Result<_>>()?;
        Ok(tuner)
    }

    /// The files that the study and its scenes were read from.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let study = self.study.source.iter().map(|(path, _)| path);
        study.chain(self.subjects.iter().flat_map(|subject| &subject.inputs)).cloned().collect()
    }

    /// The groups that [`Report::files`] will be for, where `None` is any group.
    pub fn files(&self) -> Vec<Option<&str>> {
        if self.study.generations == 0 { Vec::new() } else { parameter::owners(self.study) }
    }

    /// Measures the scenes, searches, and measures them again with the result.
    ///
    /// With a `journal`, it first takes up the generations that are in there, and then adds to them.
    ///
    /// # Errors
    /// If the scenes cannot be run with the starting values or with any candidate of a generation, or if the
    /// journal is another study's or cannot be written.
    pub fn run(&self, journal: Option<&mut Journal>, watch: Watcher) -> Result<Report> {
        let round = Round::draw(self.subjects.iter(), 0, self.study.every)?;
        let measure = |values| round.measure(&[values], watch).remove(0);
        let before = measure(self.values(self.parameters.iter().map(|parameter| parameter.bounds.start)))?;
        let (mut history, mut parameters, mut files, mut after) = (Vec::new(), Vec::new(), Vec::new(), None);
        if self.study.generations > 0 {
            let search = self.search();
            let fingerprint = self.fingerprint(&search, &round, &before);
            history = self.evolve(&search, journal.map(|journal| (journal, fingerprint)), watch)?;
            for (parameter, coordinate) in self.parameters.iter().zip(search.after(&history).mean) {
                let Parameter { name, bounds: Bounds { min, max, .. }, before, .. } = *parameter;
                parameters.push(Tuned {
                    name: name.into(),
                    bounds: [min, max],
                    before,
                    after: parameter.rounded(coordinate),
                });
            }
            let values = self.values(parameters.iter().map(|tuned| Some(tuned.after)));
            after = Some(measure(values.clone())?);
            let file = |owner: Option<&str>| {
                (owner.map(Into::into), parameter::file(owner, &values, &self.training_scenes()))
            };
            files = self.files().into_iter().map(file).collect();
        }
        let [training, held_out] =
            [false, true].map(|held_out| round.section(&before, after.as_ref(), held_out));
        Ok(Report {
            generations: history.len(),
            failed_candidates: history.iter().flatten().filter(|&&score| score == FAILED).count(),
            is_arbitrary: !history.is_empty()
                && history.iter().all(|scores| scores.iter().all(|&s| s == scores[0])),
            parameters,
            training,
            held_out: Some(held_out).filter(|section| !section.scenes.is_empty()),
            files,
        })
    }

    fn search(&self) -> Search {
        // The usual size, with a floor because scores are noisy.
        let usual = (4 + (3.0 * libm::log(self.parameters.len() as f64)) as usize).max(8);
        Search {
            origin: self.parameters.iter().map(Parameter::origin).collect(),
            spread: self.study.spread,
            population: self.study.population.map_or(usual, |population| population as usize),
            seed: self.study.seed,
        }
    }

    /// The scores of every generation.
    fn evolve(
        &self,
        search: &Search,
        mut journal: Option<(&mut Journal, u64)>,
        watch: Watcher,
    ) -> Result<Vec<Vec<f64>>> {
        let generations = self.study.generations as usize;
        let mut history = match &mut journal {
            Some((journal, fingerprint)) => journal
                .resume("study", *fingerprint, |scores: &Vec<f64>| scores.len() == search.population)?,
            None => Vec::new(),
        };
        history.truncate(generations);
        watch(Progress::Begun { generations: history.len() });
        let mut state = search.after(&history);
        while history.len() < generations && !state.candidates.is_empty() {
            let number = history.len() + 1;
            let scores =
                self.score(&state.candidates, if self.study.fresh { number as u64 } else { 0 }, watch)?;
            journal.iter_mut().try_for_each(|(journal, _)| journal.append(&scores))?;
            let ranked = search::ranked(&scores);
            history.push(scores);
            state = search.after(&history);
            let values = self.parameters.iter().zip(&state.mean).map(|(p, &mean)| (p.name, p.rounded(mean)));
            let [best, median] =
                [0, ranked.len() / 2].map(|rank| ranked.get(rank).copied().unwrap_or(FAILED));
            watch(Progress::Generation {
                number,
                best,
                median,
                spread: state.spread,
                values: &values.collect::<Vec<_>>(),
            });
        }
        Ok(history)
    }

    /// Scores the candidates of a generation, all on the same scenes and starts.
    fn score(&self, candidates: &[Vec<f64>], round: u64, watch: Watcher) -> Result<Vec<f64>> {
        let round = Round::draw(self.training(), round, self.study.every)?;
        let values = |point: &Vec<f64>| {
            self.values(self.parameters.iter().zip(point).map(|(p, &at)| Some(p.value(at))))
        };
        let measured = round.measure(&candidates.iter().map(values).collect::<Vec<_>>(), watch);
        // Runs that were stopped must not reach the journal as failures.
        Stop(self.host.stop).check()?;
        if let Some(Err(error)) = measured.first().filter(|_| measured.iter().all(Result::is_err)) {
            return Err(error
                .clone()
                .with_help("no candidate of this generation could be run; narrow the bounds"));
        }
        let scores = measured.into_iter().map(|measured| measured.ok().map(|all| round.score(&all, false)));
        Ok(scores.map(|score| score.filter(|score| score.abs() < FAILED).unwrap_or(FAILED)).collect())
    }

    /// The fixed parameters and those of the `varied` that have a value; a single group's come last, and win.
    fn values(&self, varied: impl Iterator<Item = Option<f64>>) -> Values<'a> {
        let fixed = self.study.fixed.iter().map(|(name, value)| (name.as_str(), value.clone()));
        let varied =
            self.parameters.iter().zip(varied).filter_map(|(p, value)| Some((p.name, p.json(value?))));
        let mut values: Values = fixed.chain(varied).collect();
        values.sort_by_key(|name, _| Key::new(name).group.is_some());
        values
    }

    fn training(&self) -> impl Iterator<Item = &Subject<'a>> {
        self.subjects.iter().filter(|subject| !subject.is_held_out() && subject.entry.weight > 0.0)
    }

    fn training_scenes(&self) -> Vec<&Scene> {
        self.training().map(|subject| &subject.example).collect()
    }

    /// All that a generation's scores depend on. The measures at the start stand in for the engine.
    fn fingerprint(&self, search: &Search, round: &Round, before: &Measured) -> u64 {
        let Study { fresh, jitter, every, vary, fixed, .. } = self.study;
        let mut hasher = DefaultHasher::new();
        format!("{:?}", (search, fresh, jitter, every, vary, fixed, before)).hash(&mut hasher);
        for (subject, scene) in round.scenes() {
            format!("{:?}", (scene, &subject.terms, subject.entry.weight, subject.is_held_out()))
                .hash(&mut hasher);
        }
        hasher.finish()
    }
}
