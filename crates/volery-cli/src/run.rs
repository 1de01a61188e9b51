//! `volery run`.

#[cfg(feature = "mpi")]
mod ranks;

use std::path::PathBuf;

use clap::ValueHint;
use volery::Search;
use volery::scene::Setting;
use volery_io::{
    Error, LoadedScene, Offloaded, Outcome, Output, Record, Recorder, Result, Sampling, Sink, Stepper,
};

use crate::console;
use crate::device::{self, Device};
use crate::interrupt::Interrupt;
use crate::outputs::Outputs;
use crate::progress::Progress;
use crate::recording::Recording;
use crate::summary::{Ending, Summary};
use crate::threads::Threads;

const EXAMPLES: &str = "\
Examples:
  volery run murmurations --out flock.gif
  volery run predator --set groups.prey.count=500 --out hunt.mp4 --speed 2
  volery run obstacles --steps 600 --out flow.png --trails 80 --theme light
  volery run mine.toml --seed 7 --out paths.csv --every 10 --json
  volery run evacuation --out run.txt
  volery run vicsek --measures order.csv --every 10 --burn-in 500
  volery run bands --steps 1000000 --out run.snapshot --checkpoint 10000
  volery run run.snapshot --out run.snapshot --checkpoint 10000

Ctrl-C stops early and leaves complete files of the steps so far.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Run {
    /// A built-in scene (`volery scenes` lists them), a scene file, or a .snapshot to go on from
    #[arg(value_hint = ValueHint::FilePath)]
    scene: PathBuf,
    /// How many steps to take; a crowd ends sooner when all have left [default: up to the scene's last]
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
    /// How neighbours are found, which changes only the speed
    #[arg(long, default_value = "grid", value_parser = crate::search::parser())]
    search: Search,
    #[command(flatten)]
    device: Device,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    outputs: Outputs,
    /// Sum up the measures over time, from this step on
    #[arg(long, value_name = "STEP", help_heading = "Measures")]
    burn_in: Option<u64>,
    #[command(flatten)]
    recording: Recording,
}

/// How a run went.
struct Course {
    outcome: Outcome,
    record: Option<Record>,
    interrupt: Interrupt,
}

impl Run {
    /// Returns the exit code.
    pub fn execute(&self) -> Result<u8> {
        self.threads.install(|| {
            let loaded = self.load()?;
            let mut world = loaded.world()?;
            world.set_search(self.search)?;
            let mut device = self.device.open()?;
            let sampling = self.sampling(&world.period(), &loaded)?;
            let course = if let Some(device) = &mut device {
                let mut offloaded = Offloaded::new(device, &mut world)?;
                let course = self.conduct(&mut offloaded, &loaded, sampling, Interrupt::catch()?)?;
                device.fetch(&mut world)?;
                course
            } else {
                self.conduct(&mut world, &loaded, sampling, Interrupt::catch()?)?
            };
            self.report(
                &loaded,
                course,
                Ending::of(&world, device::name(device.as_ref()), self.recording.link()),
            )
        })
    }

    /// Takes the steps, and writes the files. Before this there is nothing to save, so that a signal may simply end
    /// the process.
    fn conduct(
        &self,
        stepper: &mut impl Stepper,
        loaded: &LoadedScene,
        sampling: Option<Sampling>,
        interrupt: Interrupt,
    ) -> Result<Course> {
        let mut checkpoints = self.outputs.checkpoints(loaded.first_step())?;
        let (mut outputs, tables) = self.outputs.open(loaded, &self.recording.names())?;
        let tables = self.recording.files(tables);
        let mut recorder = sampling.map(|sampling| Recorder::new(sampling, &tables)).transpose()?;

        let mut sinks: Vec<&mut dyn Sink> = outputs.iter_mut().map(|output| output as _).collect();
        sinks.extend(recorder.as_mut().map(|recorder| recorder as &mut dyn Sink));
        sinks.extend(checkpoints.as_mut().map(|checkpoints| checkpoints as &mut dyn Sink));
        let mut progress = Progress::new(steps(loaded), "step");
        let outcome = volery_io::run(stepper, steps(loaded), &mut sinks, |done| {
            progress.update(done);
            interrupt.exit_code().is_none()
        })?;
        drop(progress);
        let record = recorder.map(Recorder::close).transpose()?;
        outputs.into_iter().try_for_each(Output::commit)?;
        tables.commit()?;
        Ok(Course { outcome, record, interrupt })
    }

    fn load(&self) -> Result<LoadedScene> {
        let mut loaded = LoadedScene::open(&self.scene, &self.settings)?;
        let (first_step, scene) = (loaded.first_step(), &mut loaded.scene);
        if let Some(caveat) = scene.caveat() {
            console::note(&caveat);
        }
        console::warn(&scene.member_notes());
        scene.steps =
            self.steps.map_or(scene.steps.max(first_step), |steps| first_step.saturating_add(steps));
        if self.steps.is_none() && first_step > 0 && scene.steps == first_step {
            console::note(&format!(
                "this run has reached its end at step {first_step}; `--steps N` takes more"
            ));
        }
        scene.seed = self.seed.unwrap_or(scene.seed);
        self.outputs.adjust(&mut scene.view);
        Ok(loaded)
    }

    /// What to measure over time, if anything.
    fn sampling(&self, period: &[f64], loaded: &LoadedScene) -> Result<Option<Sampling>> {
        let (burn_in, every, steps) = (self.burn_in.unwrap_or(0), self.outputs.every, loaded.scene.steps);
        if burn_in > steps - steps % every {
            let message = format!("a burn-in of {burn_in} steps leaves no sample in a run of {steps}");
            return Err(Error::new(message).with_help("give more `--steps`"));
        }
        // A turn is watched from just before a fright until the next, or else from the burn-in on.
        let frights = loaded.scene.edits.iter().filter(|edit| edit.startle.is_some() && edit.step > burn_in);
        let mut frights = frights.map(|edit| edit.step);
        let first = frights.next();
        let watched = first.map_or(burn_in, |first| first - 1)
            ..frights.find(|&next| Some(next) > first).unwrap_or(u64::MAX);
        let sampling = || Sampling { every, burn_in, ..self.recording.sampling(watched, period) };
        Ok((self.burn_in.is_some() || self.recording.is_asked()).then(sampling))
    }

    /// Says what was done, and returns the exit code.
    fn report(
        &self,
        loaded: &LoadedScene,
        Course { outcome, record, interrupt }: Course,
        ending: Ending,
    ) -> Result<u8> {
        let summary = Summary {
            scene: self.scene.display().to_string(),
            seed: loaded.scene.seed,
            steps: outcome.steps,
            interrupted: outcome.was_stopped,
            stepping_seconds: outcome.stepping.as_secs_f64(),
            agent_steps_per_second: outcome.agent_steps_per_second(),
            threads: rayon::current_num_threads(),
            search: self.search.name(),
            ending,
            record,
        };
        if summary.interrupted {
            let files =
                if self.outputs.files.is_empty() { "" } else { "; the files are complete up to there" };
            let (reached, planned) = (summary.ending.last_step, loaded.scene.steps);
            console::note(&format!("interrupted at step {reached} of {planned}{files}"));
        }
        for file in &self.outputs.files {
            console::wrote(file);
        }
        if let Some(record) = &summary.record {
            if record.over_time.is_empty() {
                console::warn(&["there was nothing to measure after the burn-in".into()]);
            }
            self.recording.report(record);
        }
        if self.json { console::print_json(&summary) } else { console::print(&summary.text()) }?;
        Ok(interrupt.exit_code().filter(|_| summary.interrupted).unwrap_or(crate::SUCCESS))
    }
}

/// How many steps a run has to take.
fn steps(loaded: &LoadedScene) -> u64 {
    loaded.scene.steps - loaded.first_step()
}
