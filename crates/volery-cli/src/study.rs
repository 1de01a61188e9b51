//! The options of `volery tune` that make a study, or add to one from a file.

use std::path::PathBuf;

use clap::ValueHint;
use serde_json::Value;
use volery::scene::Setting;
use volery_io::Result;
use volery_lab::crowds::{Crowd, Kind};
use volery_lab::tune::{Aim, Bounds, Entry, Study, Term};

use crate::generate;

#[derive(clap::Args)]
pub struct StudyOptions {
    /// Built-in scenes or scene files to tune on
    #[arg(value_name = "SCENE", value_hint = ValueHint::FilePath)]
    scenes: Vec<PathBuf>,
    /// A study file; the other options add to it or override it
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    study: Option<PathBuf>,
    /// Tune on N generated crowds of a kind, 4 if left out; `volery generate --help` lists the kinds
    #[arg(long, value_name = "KIND[=N]", value_delimiter = ',', value_parser = crowds)]
    generate: Vec<Entry>,
    /// The most walkers in each of those
    #[arg(long, value_name = "N", default_value_t = Crowd::MAX_WALKERS, requires = "generate")]
    #[arg(value_parser = generate::max_walkers())]
    max_walkers: u32,
    /// A scene to report on but not to tune on
    #[arg(long, value_name = "SCENE", value_hint = ValueHint::FilePath)]
    hold_out: Vec<PathBuf>,
    /// Override a key of every scene
    #[arg(long = "set", value_name = "PATH=VALUE")]
    settings: Vec<Setting>,
    /// A parameter to search for: a key of any group, such as `sight`, or `groups.NAME.KEY`
    #[arg(long, value_name = "NAME=MIN..MAX", value_parser = bounds)]
    vary: Vec<(String, Bounds)>,
    /// A parameter to hold at a value, which goes to the output too
    #[arg(long, value_name = "NAME=VALUE", value_parser = fixed)]
    fix: Vec<(String, Value)>,
    #[command(flatten)]
    terms: Terms,
    #[command(flatten)]
    search: Search,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Terms of the score; each may be repeated, and may end with :WEIGHT")]
struct Terms {
    /// A measure to make small, by its path under `measures` in `volery run --json`
    #[arg(long, alias = "minimise", value_name = "MEASURE")]
    #[arg(value_parser = |text: &str| term(text, |name| Ok(Term::new(name, Aim::Minimize))))]
    minimize: Vec<Term>,
    /// A measure to make large
    #[arg(long, alias = "maximise", value_name = "MEASURE")]
    #[arg(value_parser = |text: &str| term(text, |name| Ok(Term::new(name, Aim::Maximize))))]
    maximize: Vec<Term>,
    /// A value to match
    #[arg(long, value_name = "MEASURE=VALUE")]
    #[arg(value_parser = |text: &str| limit(text, |value| Aim::Within(value, value)))]
    target: Vec<Term>,
    /// A value to stay below
    #[arg(long, value_name = "MEASURE=VALUE")]
    #[arg(value_parser = |text: &str| limit(text, |value| Aim::Within(f64::NEG_INFINITY, value)))]
    at_most: Vec<Term>,
    /// A value to stay above
    #[arg(long, value_name = "MEASURE=VALUE")]
    #[arg(value_parser = |text: &str| limit(text, |value| Aim::Within(value, f64::INFINITY)))]
    at_least: Vec<Term>,
    /// Average these measures over samples from this step on [default: read them at the end]
    #[arg(long, value_name = "STEPS")]
    burn_in: Option<u64>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
struct Search {
    #[arg(long, value_name = "N")]
    #[arg(help = format!("How long to search; 0 only reports [default: {}]", Study::default().generations))]
    generations: Option<u32>,
    /// How many candidates a generation has [default: 8, or more for over 5 parameters]
    #[arg(long, value_name = "N")]
    population: Option<u32>,
    #[arg(long, value_name = "N")]
    #[arg(help = format!("How many starts each scene is run from [default: {}]", Study::default().starts))]
    starts: Option<u32>,
    #[arg(long, value_name = "N")]
    #[arg(help = format!("Picks the candidates, starts and crowds [default: {}]", Study::default().seed))]
    seed: Option<u64>,
}

impl StudyOptions {
    pub fn study(&self) -> Result<Study> {
        let mut study = self.study.as_deref().map_or_else(|| Ok(Study::default()), Study::open)?;
        let named = |held_out| {
            move |scene: &PathBuf| Entry { scene: Some(scene.clone()), held_out, ..Entry::default() }
        };
        study.scenes.extend(self.scenes.iter().map(named(false)));
        study.scenes.extend(
            self.generate.iter().map(|entry| Entry { max_walkers: self.max_walkers, ..entry.clone() }),
        );
        study.scenes.extend(self.hold_out.iter().map(named(true)));
        let settings = self.settings.iter().cloned();
        study.set.extend(settings.map(|Setting { path, value }| (path, value.unwrap_or("".into()))));
        study.fixed.retain(|name, _| self.vary.iter().all(|(varied, _)| varied != name));
        study.vary.retain(|name, _| self.fix.iter().all(|(fixed, _)| fixed != name));
        study.vary.extend(self.vary.clone());
        study.fixed.extend(self.fix.clone());

        let Terms { minimize, maximize, target, at_most, at_least, burn_in } = &self.terms;
        let terms = [minimize, maximize, target, at_most, at_least].into_iter().flatten();
        study.terms.extend(terms.map(|term| Term { burn_in: *burn_in, ..term.clone() }));

        let Search { generations, population, starts, seed } = self.search;
        Ok(Study {
            generations: generations.unwrap_or(study.generations),
            population: population.or(study.population),
            starts: starts.unwrap_or(study.starts),
            seed: seed.unwrap_or(study.seed),
            ..study
        })
    }
}

fn crowds(text: &str) -> Result<Entry, String> {
    let (kind, count) = text.split_once('=').map_or((text, None), |(kind, count)| (kind, Some(count)));
    let entry =
        Entry { generate: Some(kind.parse::<Kind>().map_err(|e| e.to_string())?), ..Entry::default() };
    let count = count.map_or(Ok(entry.count), str::parse).map_err(|_| "write it as `door=6`")?;
    Ok(Entry { count, ..entry })
}

fn bounds(text: &str) -> Result<(String, Bounds), String> {
    let parts = text.split_once('=').and_then(|(name, range)| Some((name, range.split_once("..")?)));
    let (name, (min, max)) = parts.ok_or("write it as `sight=2..8`")?;
    Ok((name.trim().into(), Bounds { min: number(min)?, max: number(max)?, start: None }))
}

fn fixed(text: &str) -> Result<(String, Value), &'static str> {
    let setting = text.parse().ok().and_then(|Setting { path, value }| Some((path, value?)));
    setting.ok_or("write it as `sight=5`")
}

/// A term with an optional `:WEIGHT` after it.
fn term(text: &str, read: impl Fn(&str) -> Result<Term, String>) -> Result<Term, String> {
    let (text, weight) = text.split_once(':').unwrap_or((text, "1"));
    match number(weight)? {
        ..0.0 => Err("a weight must be at least 0".into()),
        weight => Ok(Term { weight, ..read(text)? }),
    }
}

fn limit(text: &str, aim: fn(f64) -> Aim) -> Result<Term, String> {
    term(text, |text| {
        let (measure, value) = text.split_once('=').ok_or("write it as `mean_speed=1.2`")?;
        Ok(Term::new(measure.trim(), aim(number(value)?)))
    })
}

fn number(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("{text:?} is not a finite number"))
}
