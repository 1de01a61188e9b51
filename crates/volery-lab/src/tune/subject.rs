//! A study's entry made ready: its scenes, their starts, and its terms.

use std::path::PathBuf;

use serde_json::json;
use volery::Scene;
use volery::scene::Setting;
use volery_io::{Error, LoadedScene, Place, Result};

use super::{Aim, Entry, Host, Study, Term};
use crate::crowds::Crowd;
use crate::dice::Dice;
use crate::trial::{self, Stop};

#[derive(Clone, Debug)]
pub(super) struct Subject<'a> {
    study: &'a Study,
    host: Host<'a>,
    pub entry: &'a Entry,
    /// The entry's place in the study.
    index: usize,
    /// Whether it stands for other starts and crowds of an entry that is tuned on.
    is_rerun: bool,
    /// Its scene, or one of its crowds.
    pub example: Scene,
    pub inputs: Vec<PathBuf>,
    pub terms: Vec<Term>,
}

/// One scene from several starts. Its measures are averaged over those before they are scored.
pub(super) struct Case {
    /// Set if it was generated.
    pub crowd: Option<Crowd>,
    pub starts: Vec<Scene>,
}

impl<'a> Subject<'a> {
    pub fn new(study: &'a Study, index: usize, host: Host<'a>) -> Result<Self> {
        let entry = &study.scenes[index];
        let mut subject = Self {
            study,
            host,
            entry,
            index,
            is_rerun: false,
            example: Scene::default(),
            inputs: Vec::new(),
            terms: if entry.terms.is_empty() { &study.terms } else { &entry.terms }.clone(),
        };
        let loaded = subject.load(subject.crowd(0))?;
        let measures = json!(loaded.world().map_err(|error| subject.place(error))?.measures());
        let has_objective = host.objective.is_some();
        if subject.terms.is_empty() && !has_objective && loaded.scene.is_crowd() {
            subject.terms = Term::for_crowds();
        }
        subject.terms.extend_from_slice(&entry.more_terms);
        if subject.terms.is_empty() && !has_objective {
            let help = "give a measure to minimize, maximize or match, such as `polarization`";
            return Err(
                subject.blame(volery::Error::new("", "nothing says what a good flock is").with_help(help))
            );
        }
        for term in &subject.terms {
            trial::read(&measures, &term.measure).map_err(|cause| subject.blame(cause))?;
            if let Some(burn_in) = term.burn_in.filter(|&burn_in| burn_in > loaded.scene.steps) {
                let message =
                    format!("the burn-in of {burn_in} steps outlasts the run's {}", loaded.scene.steps);
                return Err(subject.blame(volery::Error::new("", message)));
            }
        }
        subject.terms.extend(has_objective.then(|| Term::new(Host::OBJECTIVE, Aim::Minimize)));
        Ok(Self { example: loaded.scene, inputs: loaded.inputs, ..subject })
    }

    /// The same entry, held out, with other starts and crowds.
    pub fn rerun(self) -> Self {
        Self { is_rerun: true, ..self }
    }

    pub fn name(&self) -> String {
        let Entry { name, scene, generate, count, .. } = self.entry;
        let scene =
            scene.as_ref().map(|scene| scene.file_name().unwrap_or_default().to_string_lossy().into());
        let name =
            name.clone().or(scene).or(generate.map(|kind| format!("{count} x {kind}"))).unwrap_or_default();
        match (self.is_rerun, generate) {
            (false, _) => name,
            (true, None) => name + ", other starts",
            (true, Some(_)) => name + ", other crowds",
        }
    }

    pub fn is_held_out(&self) -> bool {
        self.entry.held_out || self.is_rerun
    }

    /// What it is run on in a `round`. In round 0, a scene's first start is the scene as it stands.
    pub fn cases(&self, round: u64) -> Result<Vec<Case>> {
        let Study { seed, starts, jitter, .. } = *self.study;
        let mut dice = Dice::new([seed, self.index as u64, round, self.is_rerun.into()]);
        let (count, starts) = if self.entry.generate.is_some() { (self.entry.count, 1) } else { (1, starts) };
        let cases = (0..count).map(|_| {
            let crowd = self.crowd(dice.seed());
            let scene = if crowd.is_some() { self.load(crowd)?.scene } else { self.example.clone() };
            let is_new = crowd.is_some() || (round == 0 && !self.is_rerun);
            let start = |at| match at {
                0 if is_new => scene.clone(),
                _ => trial::another_start(&scene, &mut dice, jitter),
            };
            Ok(Case { crowd, starts: (0..self.entry.starts.unwrap_or(starts)).map(start).collect() })
        });
        cases.collect()
    }

    /// Runs a scene, for the measure of each term. Samples are `every` steps apart.
    pub fn measure(&self, scene: &Scene, every: u64) -> Result<Vec<f64>> {
        let Host { objective, stop } = self.host;
        let terms = &self.terms[..self.terms.len() - usize::from(objective.is_some())];
        let readings: Vec<_> = terms.iter().map(Term::reading).collect();
        let (world, samples) = trial::sample(scene, &readings, every, Stop(stop))?;
        let means = samples.iter().map(|samples| samples.statistics().mean);
        Ok(means.chain(objective.map(|objective| objective(world))).collect())
    }

    /// What the mean `measures` of a case cost.
    pub fn cost(&self, measures: &[f64]) -> f64 {
        self.terms.iter().zip(measures).map(|(term, &value)| term.cost(value)).sum()
    }

    /// Names the entry as the one at fault.
    pub fn blame(&self, cause: volery::Error) -> Error {
        let key = if self.study.source.is_some() { format!("scenes.{}", self.index) } else { self.name() };
        self.study.blame(&key, cause)
    }

    fn crowd(&self, seed: u64) -> Option<Crowd> {
        self.entry.generate.map(|kind| Crowd { kind, seed, max_walkers: self.entry.max_walkers })
    }

    fn load(&self, crowd: Option<Crowd>) -> Result<LoadedScene> {
        // An empty value restores the default, as it does on the command line.
        let overrides = self.study.set.iter().chain(&self.entry.set);
        let settings: Vec<Setting> = overrides
            .map(|(path, value)| Setting { path: path.clone(), value: (value != "").then(|| value.clone()) })
            .collect();
        let loaded = match (crowd, &self.entry.loaded) {
            (Some(crowd), _) => LoadedScene::from_text(&crowd.to_string(), crowd.to_toml(), &settings),
            (None, Some(loaded)) => loaded.with(&settings),
            (None, None) => LoadedScene::open(self.entry.scene.clone().unwrap_or_default(), &settings),
        };
        loaded.and_then(LoadedScene::at_start).map_err(|error| self.place(error))
    }

    /// Points into the study's file, unless the error lies in another.
    fn place(&self, error: Error) -> Error {
        match error.place.as_deref() {
            None | Some(Place::Setting(_)) if self.study.source.is_some() => self.blame(error.cause),
            _ => error,
        }
    }
}
