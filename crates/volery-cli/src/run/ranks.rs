//! `mpirun volery run`: one world in slabs, whose files and summary rank 0 writes.

use std::sync::Arc;

use volery::Measures;
use volery::measure::Measure;
use volery::slab::{Peers, Slab};
use volery_io::{Error, LoadedScene, Result, Sampling, Split};
use volery_mpi::Ranks;
use volery_render::files::is_drawn;

use super::{Course, Run, steps};
use crate::interrupt::Interrupt;
use crate::summary::Ending;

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
            let loaded = self.load()?;
            let sampling = self.sampling_across(&loaded)?;
            let mut slab = loaded.slab(ranks.clone())?;
            slab.set_search(self.search)?;
            let (mut split, interrupt) =
                (Split::new(&mut slab, &**ranks), Interrupt::catch()?.with_warning()?);
            let course = if ranks.rank() == 0 {
                self.conduct(&mut split, &loaded, sampling, interrupt)?
            } else {
                let outcome =
                    volery_io::run(&mut split, steps(&loaded), &mut [], |_| interrupt.exit_code().is_none())?;
                Course { outcome, record: None, interrupt }
            };
            self.report(&loaded, course, ending(&slab)?)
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

/// The whole world as the run leaves it, with NaN for the measures that slabs lack.
fn ending(slab: &Slab) -> Result<Ending> {
    let measure = |measure| slab.measure(measure).map(Option::unwrap_or_default);
    let mut measures = Measures::default();
    measures.polarization = measure(Measure::Polarization)?;
    measures.mean_speed = measure(Measure::MeanSpeed)?;
    measures.mean_neighbors = measure(Measure::MeanNeighbors)?;
    measures.milling = measure(Measure::Milling)?;
    [measures.nearest_distance, measures.flocks, measures.largest_flock] = [f64::NAN; 3];
    Ok(Ending {
        last_step: slab.steps_taken(),
        time: slab.time(),
        agents: slab.entered(),
        finished: false,
        device: crate::device::name(None),
        ranks: slab.loads()?,
        instruction_set: slab.instruction_set().to_string(),
        hash: format!("{:016x}", slab.hash()?),
        measures,
        flock_sizes: Vec::new(),
    })
}
