//! `volery sweep`.

#[cfg(feature = "mpi")]
mod ranks;
mod report;
mod watcher;

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use clap::{ValueHint, value_parser};
use volery::Scene;
use volery::scene::{MAX_AGENTS, Setting};
use volery_io::{LoadedScene, Result};
use volery_lab::Journal;
use volery_lab::sweep::{self, Plan, Table, Variation, Watch};

use self::watcher::Watcher;
use crate::console;
use crate::journal::{self, JournalOptions};
use crate::plots::{self, has_extension};
use crate::threads::Threads;

/// More panels would be too small to read.
const MAX_PANELS: usize = 12;

const EXAMPLES: &str = "\
Examples:
  volery sweep vicsek --vary noise=0..5 --sizes 40,100,400
  volery sweep vicsek --vary noise=3..5:0.1 --steps 20000 --measure susceptibility,binder
  volery sweep classic --vary count=10..1000:x2 --vary world.edges=wrap,bounce --measure mean_speed
  volery sweep ladybirds-96 --vary sight=2,4,8 --out sight.csv --out sight.svg

`sweep.csv:17` is the scene of run 17, as in `volery run sweep.csv:17` or `volery studio sweep.csv:17`.
After Ctrl-C or a crash, the same command goes on where it was.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, arg_required_else_help = true, allow_negative_numbers = true)]
pub struct Sweep {
    /// A built-in scene (`volery scenes` lists them), a scene file, or a .snapshot whose agents start each run
    #[arg(value_hint = ValueHint::FilePath)]
    scene: PathBuf,
    /// A parameter and its values: `1,2,3`, `0..5` in ten steps, `0..5:0.25` or `10..1000:x2`; may be repeated. `density` sizes the world
    #[arg(long, value_name = "NAME=VALUES")]
    vary: Vec<Variation>,
    /// Also vary the count of the largest group, in a world that grows to keep the density
    #[arg(long, value_name = "N,N", value_delimiter = ',')]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(MAX_AGENTS)))]
    sizes: Vec<u32>,
    /// Let the world grow with any count that `--vary` changes
    #[arg(long)]
    keep_density: bool,
    /// Override a key of the scene in every run, such as `world.edges=bounce`; may be repeated
    #[arg(long = "set", value_name = "PATH=VALUE")]
    settings: Vec<Setting>,
    /// How many runs each combination gets, each with its own seed
    #[arg(long, value_name = "N", default_value_t = sweep::Sweep::default().replicates)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    replicates: u32,
    /// How many steps a run takes, with its burn-in [default: the scene's]
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// The steps before the first sample [default: half of a flock's run, none of a crowd's]
    #[arg(long, value_name = "N")]
    burn_in: Option<u64>,
    /// The steps between samples
    #[arg(long, value_name = "N", default_value_t = sweep::Sweep::default().every)]
    #[arg(value_parser = value_parser!(u64).range(1..))]
    every: u64,
    /// Picks the runs' seeds [default: the scene's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    threads: Threads,
    /// What to plot, and to add to the table's usual measures [default: polarization, or a crowd's `time_ratio`]
    #[arg(long = "measure", value_name = "NAME,NAME", value_delimiter = ',', help_heading = "Output")]
    measures: Vec<String>,
    /// The table (.csv) or a plot (.png, .svg); the other is named after it [default: sweep.csv, sweep.png]
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    #[arg(value_hint = ValueHint::FilePath, value_parser = output)]
    out: Vec<PathBuf>,
    #[command(flatten)]
    journal: JournalOptions,
    /// Print the means and their errors as one JSON object
    #[arg(long, help_heading = "Output")]
    json: bool,
}

impl Sweep {
    pub fn execute(&self) -> Result<()> {
        self.threads.install(|| self.conduct(|plan, journal, watch| plan.run(Some(journal), watch)))
    }

    /// Does all but the runs, which it leaves to `run`.
    fn conduct(&self, run: impl FnOnce(&Plan, &mut Journal, Watch) -> Result<Table>) -> Result<()> {
        let watcher = Mutex::new(Watcher::new());
        let loaded = self.load()?;
        let sweep = self.sweep(&loaded.scene);
        let (plan, names) = (Plan::new(&loaded, &sweep)?, self.outputs());
        let table = self.journal.keep(&names[0], &names, &plan.inputs(), |journal| {
            let table = run(&plan, journal, &|progress| {
                watcher.lock().unwrap_or_else(PoisonError::into_inner).show(progress);
                true
            })?;
            self.write(&table, &names).map(|()| table)
        })?;
        console::warn(&report::warnings(&table));
        if self.json {
            let seconds = watcher.into_inner().unwrap_or_else(PoisonError::into_inner).seconds();
            console::print_json(&report::json(&table, seconds)?)
        } else {
            console::print(&report::text(&table)?)
        }
    }

    fn load(&self) -> Result<LoadedScene> {
        let mut loaded = LoadedScene::open(&self.scene, &self.settings)?.at_start()?;
        let scene = &mut loaded.scene;
        console::warn(&scene.member_notes());
        scene.steps = self.steps.unwrap_or(scene.steps);
        scene.seed = self.seed.unwrap_or(scene.seed);
        Ok(loaded)
    }

    fn sweep(&self, scene: &Scene) -> sweep::Sweep {
        let largest = scene.groups.iter().rev().max_by_key(|(_, group)| group.count);
        let count = match largest {
            Some((name, _)) if scene.groups.len() > 1 => format!("groups.{name}.count"),
            _ => "count".into(),
        };
        let sizes = (!self.sizes.is_empty()).then(|| Variation::new(count, self.sizes.clone()));
        sweep::Sweep {
            keep_density: self.keep_density || sizes.is_some(),
            vary: self.vary.iter().cloned().chain(sizes).collect(),
            replicates: self.replicates,
            burn_in: self.burn_in,
            every: self.every,
            measures: self.measures.clone(),
        }
    }

    /// The tables and then the plots, with at least one of each.
    fn outputs(&self) -> Vec<PathBuf> {
        let first = self.out.first().cloned().unwrap_or_else(|| "sweep".into());
        let (tables, pictures): (Vec<_>, _) =
            self.out.iter().cloned().partition(|it| has_extension(it, "csv"));
        let or =
            |names: Vec<_>, kind| if names.is_empty() { vec![first.with_extension(kind)] } else { names };
        [or(tables, "csv"), or(pictures, "png")].concat()
    }

    fn write(&self, table: &Table, names: &[PathBuf]) -> Result<()> {
        // The table has those that were asked for first.
        let asked = table
            .measures()
            .enumerate()
            .filter(|&(at, name)| at == 0 || self.measures.iter().any(|it| it == name));
        let panels = asked.take(MAX_PANELS).map(|(_, name)| table.plot(name)).collect::<Result<Vec<_>>>()?;
        let content = |name: &PathBuf| {
            if has_extension(name, "csv") { table.to_csv().into() } else { plots::bytes(name, &panels) }
        };
        journal::write_all(names, &names.iter().map(content).collect::<Vec<_>>())
    }
}

fn output(text: &str) -> Result<PathBuf, &'static str> {
    let is_known = has_extension(text.as_ref(), "csv") || plots::name(text).is_ok();
    is_known.then(|| text.into()).ok_or("its name must end with .csv, .png or .svg")
}
