//! `mpirun volery run`: one world in slabs, whose files and summary rank 0 writes.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use volery::Measures;
use volery::measure::Measure;
use volery::slab::{Peers, Slab};
use volery_io::{
    Error, LoadedScene, Output, Recorder, Result, Sampling, Sink, StagedFile, fill_snapshot, is_snapshot,
};
use volery_mpi::Ranks;
use volery_render::files::is_drawn;

use super::Run;
use crate::interrupt::Interrupt;
use crate::progress::Progress;
use crate::summary::Summary;

impl Run {
    /// Returns the exit code.
    pub fn execute_across(&self, ranks: &Arc<Ranks>) -> Result<u8> {
        self.threads.install_or(ranks.cores(), || {
            if self.device.is_gpu() {
                return Err(Error::new("`--device gpu` cannot run across ranks")
                    .with_help("leave out one of the two"));
            }
            if let Some(file) = self.outputs.files.iter().find(|file| is_drawn(file)) {
                return Err(Error::new(format!("{} cannot be drawn across ranks", file.display()))
                    .with_help("write a .snapshot, and draw it with `volery run` in one process"));
            }
            let (loaded, is_first) = (self.load()?, ranks.rank() == 0);
            let (sampling, steps) =
                (self.sampling_across(&loaded)?, loaded.scene.steps - loaded.first_step());
            let checkpoints = self.outputs.checkpoints(loaded.first_step())?;
            let mut slab = loaded.slab(ranks.clone())?;
            slab.set_search(self.search)?;
            // Until here there is nothing to save, and a signal may simply end the process.
            let interrupt = Interrupt::catch()?.with_warning()?;

            let (snapshots, trajectories): (Vec<PathBuf>, _) =
                self.outputs.files.iter().cloned().partition(|file| is_snapshot(file));
            let (mut outputs, mut staged) = Default::default();
            if is_first {
                let more = [&snapshots[..], &self.recording.names()].concat();
                (outputs, staged) = self.outputs.open_only(&trajectories, &loaded, &more)?;
            }
            let tables = self.recording.files(staged.split_off(snapshots.len().min(staged.len())));
            let mut recorder =
                sampling.clone().map(|sampling| Recorder::new(sampling, &tables)).transpose()?;

            let has_series = !self.recording.names().is_empty();
            let look = |slab: &Slab| {
                let step = slab.steps_taken();
                let due = sampling.iter().filter(|it| it.is_due(step, has_series));
                for (recorder, sampling) in recorder.iter_mut().zip(due) {
                    let values =
                        sampling.measures.iter().map(|&it| slab.measure(it).map_err(io::Error::other));
                    recorder.enter(
                        step,
                        Some(slab.time()),
                        slab.len(),
                        &values.collect::<io::Result<Vec<_>>>()?,
                        None,
                    )?;
                }
                for path in checkpoints.iter().filter(|it| it.is_due(step)).flat_map(|it| &it.paths) {
                    let file = StagedFile::create_all(&Vec::from_iter(is_first.then(|| path.clone())), &[]);
                    save(slab, file.map_err(|error| io::Error::other(error.cause))?.pop())?;
                }
                Ok(())
            };
            let mut sinks: Vec<&mut dyn Sink> = outputs.iter_mut().map(|output| output as _).collect();
            let mut progress = is_first.then(|| Progress::new(steps, "step"));
            let outcome = volery_mpi::run((&mut slab, &**ranks), steps, &mut sinks, look, |done| {
                if let Some(progress) = &mut progress {
                    progress.update(done);
                }
                interrupt.exit_code().is_none()
            })?;
            drop(progress);
            let mut staged = staged.into_iter();
            snapshots.iter().try_for_each(|_| save(&slab, staged.next()))?;
            let record = recorder.map(Recorder::close).transpose()?;
            outputs.into_iter().try_for_each(Output::commit)?;
            tables.commit()?;

            let summary = Summary {
                scene: self.scene.display().to_string(),
                seed: loaded.scene.seed,
                steps: outcome.steps,
                last_step: slab.steps_taken(),
                time: slab.time(),
                agents: slab.entered(),
                interrupted: outcome.steps < steps,
                stepping_seconds: outcome.stepping.as_secs_f64(),
                agent_steps_per_second: outcome.agent_steps_per_second(),
                device: crate::device::name(None),
                threads: rayon::current_num_threads(),
                ranks: slab.loads()?,
                instruction_set: slab.instruction_set().to_string(),
                search: self.search.name(),
                hash: format!("{:016x}", slab.hash()?),
                measures: measures(&slab)?,
                flock_sizes: Vec::new(),
                record,
            };
            self.report(&summary, loaded.scene.steps)?;
            Ok(interrupt.exit_code().filter(|_| summary.interrupted).unwrap_or(crate::SUCCESS))
        })
    }

    /// What to measure over time: of the usual measures those that slabs have, and no other that is asked for.
    fn sampling_across(&self, loaded: &LoadedScene) -> Result<Option<Sampling>> {
        let mut sampling = self.sampling(&[], loaded)?;
        let named = self.recording.only().iter().find(|measure| !Slab::MEASURES.contains(measure));
        let has_pairs = sampling.iter().flat_map(|it| &it.measures).any(|measure| measure.needs_pairs());
        let options = [
            ("--correlation", has_pairs),
            ("--front", self.recording.has_front()),
            ("--link", self.recording.link().is_some()),
        ];
        let option = options.into_iter().find_map(|(option, is_given)| is_given.then_some(option));
        if let Some(asked) = named.map(|measure| measure.name()).or(option) {
            let known = Slab::MEASURES.map(Measure::name).join("`, `");
            return Err(Error::new(format!("`{asked}` cannot be measured across ranks")).with_help(format!(
                "ranks have `{known}`; for others, give a trajectory to `volery measure`"
            )));
        }
        if let Some(sampling) = &mut sampling {
            sampling.measures.retain(|measure| Slab::MEASURES.contains(measure));
        }
        Ok(sampling)
    }
}

/// Takes part in a snapshot, and on the rank that has its `file` puts that in place.
fn save(slab: &Slab, file: Option<StagedFile>) -> io::Result<()> {
    let Some(file) = file else { return slab.save(io::sink()) };
    fill_snapshot(&file, |opened| slab.save(opened))?;
    file.commit()
}

/// The measures, with NaN for those that slabs lack.
fn measures(slab: &Slab) -> Result<Measures> {
    let measure = |measure| slab.measure(measure).map(Option::unwrap_or_default);
    let mut measures = Measures::default();
    measures.polarization = measure(Measure::Polarization)?;
    measures.mean_speed = measure(Measure::MeanSpeed)?;
    measures.mean_neighbors = measure(Measure::MeanNeighbors)?;
    measures.milling = measure(Measure::Milling)?;
    [measures.nearest_distance, measures.flocks, measures.largest_flock] = [f64::NAN; 3];
    Ok(measures)
}
