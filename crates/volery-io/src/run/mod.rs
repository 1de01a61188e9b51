//! The one loop that steps a world and feeds its frames to whatever wants them.

#[cfg(feature = "devices")]
mod offloaded;
mod split;

use std::io;
use std::time::{Duration, Instant};

use volery::{Frame, World};

#[cfg(feature = "devices")]
pub use self::offloaded::{Offloaded, run_on};
pub use self::split::Split;
use crate::{Interest, Remote, Sink};

/// What takes the steps of a [`run`]: a [`World`], a device for one, or the ranks that one is [`Split`] across.
pub trait Stepper {
    /// Whether nothing is left to happen.
    fn is_finished(&self) -> bool {
        false
    }

    /// Shows the present step to the sinks that ask for it, by way of `frame`. Returns whether the run ends here,
    /// which it does if this process says that it `is_last`, or another does.
    ///
    /// # Errors
    /// Those of a sink, or if the agents cannot be reached.
    fn show(&mut self, sinks: &mut [&mut dyn Sink], frame: &mut Frame, is_last: bool) -> io::Result<bool>;

    /// Takes from one to `most` steps, but none past a step that a sink asks for. Returns how many, and the number
    /// of agents summed over them.
    ///
    /// # Errors
    /// If one of the scene's edits fails, or the agents cannot be reached.
    fn stride(&mut self, most: u64, sinks: &[&mut dyn Sink]) -> io::Result<[u64; 2]>;

    /// How long it has waited, between strides, for other processes to end theirs.
    fn waited(&self) -> Duration {
        Duration::ZERO
    }
}

/// What a [`run`] did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// The steps taken, which are fewer than asked for if the run was stopped or its crowd has left.
    pub steps: u64,
    /// The number of agents, summed over the steps.
    pub agent_steps: u64,
    /// The time spent on stepping alone, without reading or writing frames.
    pub stepping: Duration,
    /// Whether it was told to end before its time.
    pub was_stopped: bool,
}

impl Outcome {
    /// The rate of stepping; 0 if no step was taken.
    pub fn agent_steps_per_second(&self) -> f64 {
        if self.stepping.is_zero() { 0.0 } else { self.agent_steps as f64 / self.stepping.as_secs_f64() }
    }
}

/// Takes up to `steps` steps, offers the start and each step's result to the sinks, and finishes them.
/// A crowd's run ends as soon as it [is finished](World::is_finished).
///
/// `proceed` is told before each stride how many steps are done. When it answers `false` the run ends there, as
/// completely as if no more had been asked for. A frame is read only if some sink wants it.
///
/// # Errors
/// The first error of a sink, of one of the scene's edits, or of what takes the steps.
pub fn run(
    stepper: &mut impl Stepper,
    steps: u64,
    sinks: &mut [&mut dyn Sink],
    mut proceed: impl FnMut(u64) -> bool,
) -> io::Result<Outcome> {
    let (mut outcome, mut frame) = (Outcome::default(), Frame::default());
    loop {
        let is_over = outcome.steps == steps || stepper.is_finished();
        if stepper.show(sinks, &mut frame, is_over || !proceed(outcome.steps))? {
            sinks.iter_mut().try_for_each(|sink| sink.finish())?;
            return Ok(Outcome {
                stepping: outcome.stepping + stepper.waited(),
                was_stopped: !is_over,
                ..outcome
            });
        }
        let start = Instant::now();
        let [taken, agent_steps] = stepper.stride(steps - outcome.steps, sinks)?;
        outcome.stepping += start.elapsed();
        outcome.steps += taken;
        outcome.agent_steps += agent_steps;
    }
}

impl Stepper for World {
    fn is_finished(&self) -> bool {
        Self::is_finished(self)
    }

    fn show(&mut self, sinks: &mut [&mut dyn Sink], frame: &mut Frame, is_last: bool) -> io::Result<bool> {
        let step = self.steps_taken();
        for sink in sinks.iter_mut().filter(|sink| sink.looks_at(step, is_last) != Interest::Nothing) {
            sink.look(self)?;
        }
        for (order, sink) in sinks.iter_mut().filter(|sink| sink.wants(step, is_last)).enumerate() {
            if order == 0 {
                self.read(frame);
            }
            sink.write(frame, self.scene())?;
        }
        Ok(is_last)
    }

    fn stride(&mut self, _most: u64, _sinks: &[&mut dyn Sink]) -> io::Result<[u64; 2]> {
        let agents = self.len() as u64;
        self.step();
        check_edits(self).map(|()| [1, agents])
    }
}

fn check_edits(world: &World) -> io::Result<()> {
    world.failed_edit().map_or(Ok(()), |error| Err(io::Error::other(error.clone())))
}

/// The most that any sink needs of a step.
fn interest(sinks: &[&mut dyn Sink], step: u64, is_last: bool) -> Interest {
    let of = |sink: &&mut dyn Sink| {
        sink.looks_at(step, is_last).max(Interest::World.only_if(sink.wants(step, is_last)))
    };
    sinks.iter().map(of).max().unwrap_or(Interest::Nothing)
}

/// Shows a remote `world` to the sinks that look at its present step.
fn glance(world: &mut dyn Remote, sinks: &mut [&mut dyn Sink], is_last: bool) -> io::Result<()> {
    let step = world.steps_taken();
    let mut lookers = sinks.iter_mut().filter(|sink| sink.looks_at(step, is_last) != Interest::Nothing);
    lookers.try_for_each(|sink| sink.glance(world))
}
