//! The one loop that steps a world and feeds its frames to whatever wants them.

use std::io;
use std::time::{Duration, Instant};

use volery::{Frame, Scene, World};

/// Something that takes frames from a [`run`]: a writer, a painter or a measure.
pub trait Sink {
    /// Whether it needs the frame at `step`. `is_last` says that the run ends there, on time or early.
    fn wants(&self, step: u64, is_last: bool) -> bool;

    /// Hears that the next step which it wants has so many `agents`, and comes as one or more frames in a row,
    /// with ascending ids. A step that comes as one frame needs no such word.
    fn announce(&mut self, _agents: u64) {}

    /// Takes a frame that it wanted, with the scene as edits have left it.
    ///
    /// # Errors
    /// If it cannot be written, which ends the run.
    fn write(&mut self, frame: &Frame, scene: &Scene) -> io::Result<()>;

    /// What it needs to see at `step`, other than a frame.
    fn looks_at(&self, _step: u64) -> Interest {
        Interest::Nothing
    }

    /// Takes the polarization in place of a [look](Sink::look), if that is all it asked for and the agents are on
    /// another device.
    ///
    /// # Errors
    /// As for [`Sink::write`].
    fn glance(&mut self, _glance: Glance) -> io::Result<()> {
        Ok(())
    }

    /// Looks at the world itself, at a step in which it has an [interest](Sink::looks_at).
    ///
    /// # Errors
    /// As for [`Sink::write`].
    fn look(&mut self, _world: &World) -> io::Result<()> {
        Ok(())
    }

    /// Looks at the world as the run leaves it.
    ///
    /// # Errors
    /// As for [`Sink::write`].
    fn look_last(&mut self, _world: &World) -> io::Result<()> {
        Ok(())
    }

    /// Completes its output after the last frame.
    ///
    /// # Errors
    /// If that cannot be written.
    fn finish(&mut self) -> io::Result<()>;
}

/// What a [`Sink`] needs to see of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interest {
    /// Nothing at all.
    Nothing,
    /// A [`Glance`] will do.
    Polarization,
    /// The whole world.
    World,
}

impl Interest {
    /// This, if a step `is_due`, and else nothing.
    pub fn only_if(self, is_due: bool) -> Self {
        if is_due { self } else { Self::Nothing }
    }
}

/// What another device can tell of a world without sending its agents back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glance {
    /// How many steps it has taken.
    pub step: u64,
    /// The simulated time.
    pub time: f64,
    /// How many agents it has.
    pub agents: usize,
    /// The length of their mean heading.
    pub polarization: f64,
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
/// `proceed` is told before each step how many are done. When it answers `false` the run ends there, as
/// completely as if no more had been asked for. A frame is read only if some sink wants it.
///
/// # Errors
/// The first error of a sink, or of one of the scene's edits.
pub fn run(
    world: &mut World,
    steps: u64,
    sinks: &mut [&mut dyn Sink],
    mut proceed: impl FnMut(u64) -> bool,
) -> io::Result<Outcome> {
    let mut outcome = Outcome::default();
    let mut frame = Frame::default();
    loop {
        let is_last = outcome.steps == steps || world.is_finished() || !proceed(outcome.steps);
        offer(world, &mut frame, sinks, is_last)?;
        if is_last {
            return Ok(outcome);
        }
        outcome.agent_steps += world.len() as u64;
        let start = Instant::now();
        world.step();
        outcome.stepping += start.elapsed();
        outcome.steps += 1;
        if let Some(error) = world.failed_edit() {
            return Err(io::Error::other(error.clone()));
        }
    }
}

/// Shows the world to the sinks that want it now, and finishes them if this step `is_last`.
pub(crate) fn offer(
    world: &World,
    frame: &mut Frame,
    sinks: &mut [&mut dyn Sink],
    is_last: bool,
) -> io::Result<()> {
    let step = world.steps_taken();
    sinks
        .iter_mut()
        .filter(|sink| sink.looks_at(step) != Interest::Nothing)
        .try_for_each(|sink| sink.look(world))?;
    for (order, sink) in sinks.iter_mut().filter(|sink| sink.wants(step, is_last)).enumerate() {
        if order == 0 {
            world.read(frame);
        }
        sink.write(frame, world.scene())?;
    }
    sinks
        .iter_mut()
        .filter(|_| is_last)
        .try_for_each(|sink| sink.look_last(world).and_then(|()| sink.finish()))
}
