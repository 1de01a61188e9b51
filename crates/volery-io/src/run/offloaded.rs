//! A run whose steps another device takes.

use std::fs::File;
use std::io;
use std::time::{Duration, Instant};

use volery::device::Offload;
use volery::measure::Measure;
use volery::{Frame, World};

use super::{Outcome, Stepper, check_edits, glance, interest, run};
use crate::{Interest, Remote, Sink};

/// About how long the device is left to itself. A run can be stopped only in between.
const PATIENCE: Duration = Duration::from_millis(50);

/// A world on a device. The agents come back only for a sink that needs them, so a run with no sinks may leave the
/// device [ahead](Offload::ahead) of the world.
pub struct Offloaded<'a> {
    device: &'a mut Offload,
    world: &'a mut World,
    /// The most steps that fit in [`PATIENCE`], as far as is known.
    longest: u64,
}

impl<'a> Offloaded<'a> {
    /// Loads a world onto a device.
    ///
    /// # Errors
    /// If the device cannot take it.
    pub fn new(device: &'a mut Offload, world: &'a mut World) -> volery::Result<Self> {
        device.go_ahead(world, 0)?;
        Ok(Self { device, world, longest: 1 })
    }

    fn fetched(&mut self) -> io::Result<&mut World> {
        self.device.fetch(self.world).map_err(io::Error::other)?;
        Ok(self.world)
    }
}

/// A [`run`] on a `device` if there is one.
///
/// # Errors
/// As for [`run`] and [`Offloaded::new`].
pub fn run_on(
    device: Option<&mut Offload>,
    world: &mut World,
    steps: u64,
    sinks: &mut [&mut dyn Sink],
    proceed: impl FnMut(u64) -> bool,
) -> io::Result<Outcome> {
    let Some(device) = device else { return run(world, steps, sinks, proceed) };
    run(&mut Offloaded::new(device, world).map_err(io::Error::other)?, steps, sinks, proceed)
}

impl Stepper for Offloaded<'_> {
    fn show(&mut self, sinks: &mut [&mut dyn Sink], frame: &mut Frame, is_last: bool) -> io::Result<bool> {
        if (is_last && !sinks.is_empty()) || interest(sinks, self.steps_taken(), is_last) == Interest::World {
            return self.fetched()?.show(sinks, frame, is_last);
        }
        glance(self, sinks, is_last).map(|()| is_last)
    }

    fn stride(&mut self, most: u64, sinks: &[&mut dyn Sink]) -> io::Result<[u64; 2]> {
        let (step, most) = (self.steps_taken(), most.min(self.longest));
        let steps =
            (1..most).find(|ahead| interest(sinks, step + ahead, false) != Interest::Nothing).unwrap_or(most);
        let start = Instant::now();
        let agent_steps = self.device.go_ahead(self.world, steps).map_err(io::Error::other)?;
        let taken = start.elapsed();
        if taken < PATIENCE {
            self.longest = self.longest.max(2 * steps);
        } else if taken > 4 * PATIENCE {
            self.longest = steps.div_ceil(2);
        }
        check_edits(self.world).map(|()| [steps, agent_steps])
    }
}

impl Remote for Offloaded<'_> {
    fn steps_taken(&self) -> u64 {
        self.world.steps_taken() + self.device.ahead()
    }

    fn time(&self) -> f64 {
        self.device.time(self.world)
    }

    fn agents(&self) -> usize {
        self.world.len()
    }

    fn measure(&mut self, measure: Measure) -> io::Result<Option<f64>> {
        if measure == Measure::Polarization {
            return self.device.polarization(self.world).map(Some).map_err(io::Error::other);
        }
        Ok(self.fetched()?.flock().get(measure))
    }

    fn save(&mut self, file: &File) -> io::Result<()> {
        self.fetched()?.save(file)
    }
}
