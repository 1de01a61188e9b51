//! A sweep made ready: a checked scene for each combination of values.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use rayon::prelude::*;
use serde_json::Value;
use volery::Scene;
use volery::scene::{RESULTS, Setting};
use volery_io::{Error, LoadedScene, Place, Result};

use super::gauge::Gauge;
use super::variation::{DENSITY, Resolved, shown};
use super::{MAX_AGENT_STEPS, MAX_COMBINATIONS, MAX_RUNS, Sweep};
use crate::trial::Stop;

/// How many combinations are checked at a time, so that a refusal need not wait for all.
const BATCH: usize = 256;
/// How many agents that have a row each are kept in memory, over all combinations.
const KEPT_AGENTS: usize = 1 << 21;

/// A sweep whose names, values and size are checked.
#[derive(Debug)]
pub struct Plan<'a> {
    pub(super) base: &'a LoadedScene,
    pub(super) sweep: &'a Sweep,
    pub(super) varied: Vec<Resolved>,
    pub(super) gauges: Vec<Gauge>,
    /// Each combination. The last parameter changes fastest.
    pub(super) cases: Vec<Case>,
    pub(super) stop: Stop<'a>,
}

/// One combination of values.
#[derive(Debug)]
pub(super) struct Case {
    pub values: Vec<Value>,
    /// What makes it of the base.
    pub settings: Vec<Setting>,
    pub burn_in: u64,
    /// Agents times steps.
    pub work: u64,
    /// None if it is too large to keep.
    scene: Option<Scene>,
    inputs: Vec<PathBuf>,
    fingerprint: u64,
}

impl<'a> Plan<'a> {
    /// Checks a sweep of the scene `base`, and takes no step yet.
    ///
    /// # Errors
    /// If a name, a value or a measure is at fault, or the sweep is past a limit.
    pub fn new(base: &'a LoadedScene, sweep: &'a Sweep) -> Result<Self> {
        let varied = sweep.vary.iter().map(|variation| variation.resolve(&base.scene));
        let varied = varied.collect::<volery::Result<_>>()?;
        let mut plan =
            Self { base, sweep, varied, gauges: Vec::new(), cases: Vec::new(), stop: Stop::default() };
        let count = plan.check()?;
        let mut work = 0.0;
        for start in (0..count).step_by(BATCH) {
            let batch = (start..count.min(start + BATCH)).into_par_iter().map(|at| plan.case(at, count));
            for case in batch.collect::<Vec<_>>() {
                let case = case?;
                work += case.work as f64 * f64::from(sweep.replicates);
                if work > MAX_AGENT_STEPS {
                    return Err(too_large("too many agent-steps", &format!("{MAX_AGENT_STEPS:e}")));
                }
                plan.cases.push(case);
            }
        }
        let smallest = plan.cases.iter().min_by_key(|case| case.work).unwrap_or(&plan.cases[0]);
        let world = volery::World::new(&*plan.scene(smallest)?);
        let world = world.map_err(|cause| plan.blame(&smallest.values, cause.into()))?;
        plan.gauges = Gauge::all(&sweep.measures, &world)?;
        Ok(plan)
    }

    /// Makes [`Plan::run`] fail within a step once `flag` is set.
    pub fn stopped_by(self, flag: &'a AtomicBool) -> Self {
        Self { stop: Stop(Some(flag)), ..self }
    }

    /// How many runs it has.
    pub fn runs(&self) -> usize {
        self.cases.len() * self.sweep.replicates as usize
    }

    /// The files that its scenes were read from.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let mut inputs: Vec<_> = self.cases.iter().flat_map(|case| case.inputs.clone()).collect();
        inputs.extend_from_slice(&self.base.inputs);
        inputs.sort();
        inputs.dedup();
        inputs
    }

    pub(super) fn scene<'c>(&self, case: &'c Case) -> Result<Cow<'c, Scene>> {
        let reload = || Ok(Cow::Owned(self.base.with(&case.settings)?.scene));
        case.scene.as_ref().map_or_else(reload, |scene| Ok(Cow::Borrowed(scene)))
    }

    /// All that a run's numbers depend on. More replicates change none of them.
    pub(super) fn fingerprint(&self) -> u64 {
        let cases: Vec<_> = self.cases.iter().map(|case| (case.fingerprint, case.burn_in)).collect();
        let version = (env!("CARGO_PKG_VERSION"), RESULTS);
        digest(&(version, self.base.scene.seed, self.sweep.every, &self.gauges, cases))
    }

    /// Says which combination an error came from.
    pub(super) fn blame(&self, values: &[Value], mut error: Error) -> Error {
        let values =
            self.varied.iter().zip(values).map(|(it, value)| format!("{} = {}", it.name, shown(value)));
        let values: Vec<String> = values.collect();
        if !values.is_empty() {
            error.cause.message = format!("{} (with {})", error.cause.message, values.join(", "));
        }
        // The values were not given as settings.
        error.place = error.place.filter(|place| !matches!(**place, Place::Setting(_)));
        error
    }

    /// Checks what needs no scene but the base, and returns the number of combinations.
    fn check(&self) -> Result<usize> {
        let Sweep { replicates, every, .. } = *self.sweep;
        if replicates == 0 || every == 0 {
            return Err(Error::new("the replicates and the steps between samples must be at least 1"));
        }
        let count: f64 = self.varied.iter().map(|varied| varied.values.len() as f64).product();
        if count > MAX_COMBINATIONS as f64 {
            return Err(too_large(&format!("{count} combinations"), &MAX_COMBINATIONS.to_string()));
        }
        let runs = count * f64::from(replicates);
        if runs > MAX_RUNS as f64 {
            return Err(too_large(&format!("{runs} runs"), &MAX_RUNS.to_string()));
        }
        let paths: Vec<&String> = self
            .varied
            .iter()
            .flat_map(|varied| varied.paths.iter().chain(varied.paths.is_empty().then_some(&varied.name)))
            .collect();
        if let Some(at) = (0..paths.len()).find(|&at| paths[..at].contains(&paths[at])) {
            return Err(volery::Error::new(paths[at], "is varied twice").into());
        }
        let (scene, is_sized) =
            (&self.base.scene, self.sweep.keep_density || paths.iter().any(|path| *path == DENSITY));
        if is_sized && (scene.is_crowd() || scene.groups.values().any(|it| it.model.swarm().is_some())) {
            return Err(Error::new(
                "the density of walkers or of a swarm does not follow from the world's size",
            )
            .with_help("vary `count` alone"));
        }
        if is_sized && paths.iter().any(|path| path.starts_with("world.size")) {
            return Err(Error::new("the world's size cannot both vary and keep the density"));
        }
        Ok(count as usize)
    }

    /// The combination `at` a place among `count`.
    fn case(&self, at: usize, count: usize) -> Result<Case> {
        let (mut values, mut stride) = (Vec::new(), count);
        let mut settings = vec![Setting::new("steps", self.base.scene.steps)];
        for Resolved { name, paths, values: choices } in &self.varied {
            stride /= choices.len();
            let value = &choices[at / stride % choices.len()];
            settings.retain(|setting| setting.path != *name);
            settings.extend(paths.iter().map(|path| Setting::new(path, value.clone())));
            values.push(value.clone());
        }
        let loaded = self.base.with(&settings).map_err(|error| self.blame(&values, error))?;
        let LoadedScene { mut scene, inputs, .. } = loaded;
        let density =
            self.varied.iter().position(|varied| varied.name == DENSITY).and_then(|at| values[at].as_f64());
        if self.sweep.keep_density || density.is_some() {
            scene.world.size = self.size_for(scene.population(), density);
            settings.push(Setting::new("world.size", scene.world.size.clone()));
        }
        let burn_in = self.sweep.burn_in.unwrap_or(if scene.is_crowd() { 0 } else { scene.steps / 2 });
        if burn_in > 0 && burn_in >= scene.steps {
            let message = format!("a burn-in of {burn_in} steps leaves nothing of a run of {}", scene.steps);
            return Err(Error::new(message).with_help("take more steps"));
        }
        let work = scene.steps.saturating_mul(scene.population().max(1) as u64);
        let has_rows = scene.groups.values().any(|group| group.agents.is_some());
        let is_kept = !has_rows || scene.population().saturating_mul(count) <= KEPT_AGENTS;
        Ok(Case {
            values,
            settings,
            burn_in,
            work,
            inputs,
            fingerprint: digest(&scene),
            scene: is_kept.then_some(scene),
        })
    }

    /// The size of a world that has the base's shape, and a `density` or else the base's.
    fn size_for(&self, population: usize, density: Option<f64>) -> Vec<f64> {
        let base = &self.base.scene;
        let room: f64 = base.world.size.iter().product();
        let growth = population.max(1) as f64
            / density.map_or(base.population().max(1) as f64, |density| density * room);
        let factor = if base.dimensions() == 3 { libm::cbrt(growth) } else { growth.sqrt() };
        base.world.size.iter().map(|side| side * factor).collect()
    }
}

fn too_large(size: &str, limit: &str) -> Error {
    Error::new(format!("this sweep has {size}, and the limit is {limit}"))
        .with_help("take fewer values, replicates or steps, or make several sweeps of it")
}

fn digest(value: &impl std::fmt::Debug) -> u64 {
    let mut hasher = DefaultHasher::new();
    format!("{value:?}").hash(&mut hasher);
    hasher.finish()
}
