//! What to tune, on which scenes and to what end: plain data, as a study file holds it.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use volery::scene::{Builtin, TextError};
use volery_io::{Error, LoadedScene, MAX_SCENE_BYTES, Place, Result};

use super::{Bounds, Term};
use crate::crowds::{Crowd, Kind};
use crate::keys;

/// A tuning job.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Study {
    /// Picks the candidates, the starts and the generated crowds.
    pub seed: u64,
    /// How many generations to search for. With 0 the scenes are only measured.
    pub generations: u32,
    /// How many candidates a generation has; by default it suits the number of parameters.
    pub population: Option<u32>,
    /// The standard deviation of the first candidates, as a share of each parameter's range.
    pub spread: f64,
    /// How many starts each named scene is run from.
    pub starts: u32,
    /// How far a start moves the agents whose places are fixed, along each axis.
    pub jitter: f64,
    /// Whether each generation gets new starts and new generated crowds.
    pub fresh: bool,
    /// The steps between the samples of a term that has a burn-in.
    pub every: u64,
    /// The parameters to search for, by name.
    #[serde(deserialize_with = "dotted")]
    pub vary: IndexMap<String, Bounds>,
    /// Parameters that keep one value, and go to the output too.
    #[serde(deserialize_with = "dotted")]
    pub fixed: IndexMap<String, Value>,
    /// Overrides of any key of every scene, by path.
    #[serde(deserialize_with = "dotted")]
    pub set: IndexMap<String, Value>,
    /// What makes a run good; for crowds by default a low `time_ratio`.
    pub terms: Vec<Term>,
    /// The scenes to tune on, and those to hold out.
    pub scenes: Vec<Entry>,
    /// The file that it was read from, for errors to point into.
    #[serde(skip)]
    pub source: Option<(PathBuf, String)>,
}

/// One scene of a study, or several generated crowds of one kind.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Entry {
    /// A built-in scene or a scene file.
    pub scene: Option<PathBuf>,
    /// The scene itself, if a program has it at hand; `scene` then only names it.
    #[serde(skip)]
    pub loaded: Option<LoadedScene>,
    /// In place of `scene`: a kind of crowd.
    pub generate: Option<Kind>,
    /// How many crowds to generate.
    pub count: u32,
    /// The most walkers in a generated crowd.
    pub max_walkers: u32,
    /// What the report calls it; by default its scene or kind.
    pub name: Option<String>,
    /// Whether it is only reported on, and never tuned on.
    pub held_out: bool,
    /// Its share in the score, against the other entries.
    pub weight: f64,
    /// How many starts each of its scenes is run from; by default the study's, or 1 for a generated crowd.
    pub starts: Option<u32>,
    /// Overrides of any key, by path, after the study's.
    #[serde(deserialize_with = "dotted")]
    pub set: IndexMap<String, Value>,
    /// Terms in place of the study's.
    pub terms: Vec<Term>,
    /// Terms to add to those.
    pub more_terms: Vec<Term>,
}

impl Default for Study {
    fn default() -> Self {
        Self {
            seed: 1,
            generations: 30,
            population: None,
            spread: 0.2,
            starts: 4,
            jitter: 0.01,
            fresh: true,
            every: 20,
            vary: IndexMap::new(),
            fixed: IndexMap::new(),
            set: IndexMap::new(),
            terms: Vec::new(),
            scenes: Vec::new(),
            source: None,
        }
    }
}

impl Default for Entry {
    fn default() -> Self {
        Self {
            scene: None,
            loaded: None,
            generate: None,
            count: 4,
            max_walkers: Crowd::MAX_WALKERS,
            name: None,
            held_out: false,
            weight: 1.0,
            starts: None,
            set: IndexMap::new(),
            terms: Vec::new(),
            more_terms: Vec::new(),
        }
    }
}

impl Study {
    /// Reads a study file. The files that it names are relative to it.
    ///
    /// # Errors
    /// If it cannot be read, or is not a study.
    pub fn open(path: &Path) -> Result<Self> {
        Self::parse(path, volery_io::text::read(path, MAX_SCENE_BYTES)?)
    }

    /// Reads a study's text. The files that it names are relative to the working folder.
    ///
    /// # Errors
    /// If it is not a study.
    pub fn from_toml(text: &str) -> Result<Self> {
        Self::parse(Path::new("study"), text.into())
    }

    fn parse(path: &Path, text: String) -> Result<Self> {
        let mut study: Self = toml::from_str(&text)
            .map_err(|error| Error::new(error.message()).at(Place::within(path, &text, error.span())))?;
        let folder = path.with_file_name("");
        let scenes = study.scenes.iter_mut().filter_map(|entry| entry.scene.as_mut());
        for scene in scenes.filter(|scene| scene.extension().is_some() || folder.join(scene).is_file()) {
            if Builtin::named(&scene.to_string_lossy()).is_err() {
                *scene = folder.join(&scene);
            }
        }
        let overrides = study.scenes.iter_mut().flat_map(|entry| entry.set.values_mut());
        for value in study.set.values_mut().chain(overrides) {
            let Some(file) = value.as_str().map(Path::new) else { continue };
            if file
                .extension()
                .is_some_and(|ending| ["csv", "toml", "wkt"].iter().any(|known| ending == *known))
            {
                *value = folder.join(file).to_string_lossy().into();
            }
        }
        Ok(Self { source: Some((path.into(), text)), ..study })
    }

    /// Places `cause`, which is about the study's `key`, in the study's file.
    pub(super) fn blame(&self, key: &str, cause: volery::Error) -> Error {
        let message = volery::Error { help: None, ..cause.clone() }.to_string();
        let cause = volery::Error { key: key.into(), message, ..cause };
        let Some((path, text)) = &self.source else { return cause.into() };
        let TextError { error, span, .. } = TextError::new(cause, text);
        Error::from(error).at(Place::within(path, text, span))
    }

    /// Fails with `message` about `key` unless all `is_well`.
    pub(super) fn require(&self, is_well: bool, key: &str, message: &str) -> Result<()> {
        if is_well { Ok(()) } else { Err(self.blame(key, volery::Error::new("", message))) }
    }

    /// Checks what can be checked without the scenes.
    pub(super) fn check(&self) -> Result<()> {
        let counts = |key: &str, count: u32, least: u32, most: u32| {
            self.require((least..=most).contains(&count), key, &format!("must be from {least} to {most}"))
        };
        counts("generations", self.generations, 0, 10_000)?;
        self.population.map_or(Ok(()), |population| counts("population", population, 4, 1_000))?;
        counts("starts", self.starts, 1, 1_000)?;
        self.require((1e-6..=1.0).contains(&self.spread), "spread", "must be from 0.000001 to 1")?;
        self.require((0.0..=1e6).contains(&self.jitter), "jitter", "must be from 0 to 1000000")?;
        self.require(self.every > 0, "every", "must be at least 1")?;
        self.require(self.vary.len() <= 100, "vary", "can have at most 100 parameters")?;
        let has_purpose = self.generations == 0 || !self.vary.is_empty();
        self.require(
            has_purpose,
            "vary",
            "names no parameter; give one, such as `sight=2..8`, or 0 generations",
        )?;
        for name in self.fixed.keys() {
            self.require(!self.vary.contains_key(name), &format!("fixed.{name}"), "is also varied")?;
        }
        let trains = self.scenes.iter().any(|entry| !entry.held_out && entry.weight > 0.0);
        self.require(trains, "scenes", "there is none to tune on")?;
        for (at, entry) in self.scenes.iter().enumerate() {
            let key = |key: &str| format!("scenes.{at}.{key}");
            let has_one = entry.scene.is_some() != entry.generate.is_some();
            self.require(has_one, &format!("scenes.{at}"), "needs either `scene` or `generate`")?;
            counts(&key("count"), entry.count, 1, 1_000)?;
            counts(&key("starts"), entry.starts.unwrap_or(1), 1, 1_000)?;
            counts(&key("max_walkers"), entry.max_walkers, *Crowd::LIMITS.start(), *Crowd::LIMITS.end())?;
            self.require((0.0..=1e6).contains(&entry.weight), &key("weight"), "must be from 0 to 1000000")?;
        }
        Ok(())
    }
}

/// Reads nested tables as dotted names, so that `separation.weight = ...` needs no quotes.
fn dotted<'de, D: Deserializer<'de>, T: DeserializeOwned>(from: D) -> Result<IndexMap<String, T>, D::Error> {
    let tree = Value::Object(Deserialize::deserialize(from)?);
    let is_bounds = |table: &Value| ["min", "max", "start"].iter().any(|key| table.get(key).is_some());
    let leaves = keys::leaves(&tree, &is_bounds).into_iter().map(|(name, value)| {
        let value = T::deserialize(value).map_err(|error| D::Error::custom(format!("{name}: {error}")))?;
        Ok((name, value))
    });
    leaves.collect()
}
