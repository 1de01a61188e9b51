//! `volery run`.

use std::path::PathBuf;

use clap::ValueHint;
use indicatif::DecimalBytes;
use volery::scene::Setting;
use volery_io::{LoadedScene, Output, Result, Sink};

use crate::console;
use crate::interrupt::Interrupt;
use crate::outputs::Outputs;
use crate::progress::Progress;
use crate::summary::Summary;
use crate::threads::Threads;

const EXAMPLES: &str = "\
Examples:
  volery run murmurations --out flock.gif
  volery run predator --set groups.prey.count=500 --out hunt.mp4 --speed 2
  volery run obstacles --steps 600 --out flow.png --trails 80 --theme light
  volery run mine.toml --seed 7 --out paths.csv --every 10 --json
  volery run evacuation --out run.txt

Ctrl-C stops early and leaves complete files of the steps so far.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Run {
    /// A built-in scene (`volery scenes` lists them) or a scene file
    #[arg(value_hint = ValueHint::FilePath)]
    scene: PathBuf,
    /// How many steps to take; a crowd ends sooner when all have left [default: the scene's]
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// Picks the start and all noise [default: the scene's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Override a key of the scene, such as `world.edges=bounce`; may be repeated
    #[arg(long = "set", value_name = "PATH=VALUE")]
    settings: Vec<Setting>,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    outputs: Outputs,
}

impl Run {
    /// Returns the exit code.
    pub fn execute(&self) -> Result<u8> {
        self.threads.install(|| {
            let loaded = self.load()?;
            let (mut world, steps) = (loaded.world()?, loaded.scene.steps);
            // Until here there is nothing to save, and a signal may simply end the process.
            let interrupt = Interrupt::catch()?;
            let mut outputs = self.outputs.open(&loaded)?;

            let mut sinks: Vec<&mut dyn Sink> = outputs.iter_mut().map(|output| output as _).collect();
            let mut progress = Progress::new(steps, "step");
            let outcome = volery_io::run(&mut world, steps, &mut sinks, |done| {
                progress.update(done);
                interrupt.exit_code().is_none()
            })?;
            drop(progress);
            outputs.into_iter().try_for_each(Output::commit)?;

            let summary = Summary {
                scene: self.scene.display().to_string(),
                seed: loaded.scene.seed,
                steps: outcome.steps,
                time: world.time(),
                agents: world.entered(),
                interrupted: outcome.steps < steps && !world.is_finished(),
                stepping_seconds: outcome.stepping.as_secs_f64(),
                agent_steps_per_second: outcome.agent_steps_per_second(),
                threads: rayon::current_num_threads(),
                instruction_set: world.instruction_set().to_string(),
                hash: console::hash(&world),
                measures: world.measures(),
            };
            self.report(&summary, steps)?;
            Ok(interrupt.exit_code().filter(|_| summary.interrupted).unwrap_or(crate::SUCCESS))
        })
    }

    fn load(&self) -> Result<LoadedScene> {
        let mut loaded = LoadedScene::open(&self.scene, &self.settings)?;
        let scene = &mut loaded.scene;
        if let Some(caveat) = scene.caveat() {
            console::note(&caveat);
        }
        console::warn(&scene.member_notes());
        scene.steps = self.steps.unwrap_or(scene.steps);
        scene.seed = self.seed.unwrap_or(scene.seed);
        self.outputs.adjust(&mut scene.view);
        Ok(loaded)
    }

    fn report(&self, summary: &Summary, planned_steps: u64) -> Result<()> {
        if summary.interrupted {
            let files =
                if self.outputs.files.is_empty() { "" } else { "; the files are complete up to there" };
            console::note(&format!("interrupted at step {} of {planned_steps}{files}", summary.steps));
        }
        for file in &self.outputs.files {
            let bytes = file.metadata().map_or(0, |metadata| metadata.len());
            console::note(&format!("wrote {} ({})", file.display(), DecimalBytes(bytes)));
        }
        if self.json { console::print_json(summary) } else { console::print(&summary.text()) }
    }
}
