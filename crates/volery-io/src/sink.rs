//! What takes the frames of a run, or looks at its world.

use std::fs::File;
use std::io;

use volery::measure::Measure;
use volery::{Frame, Scene, World};

/// Something that a [`run`](crate::run) feeds: a writer, a painter or a measure. By default it asks for nothing.
///
/// An error from any method ends the run.
#[expect(clippy::missing_errors_doc, reason = "it is said once, above")]
pub trait Sink {
    /// Whether it needs the frame at `step`. `is_last` says that the run ends there, on time or early.
    fn wants(&self, _step: u64, _is_last: bool) -> bool {
        false
    }

    /// Hears that the next step which it wants has so many `agents`, and comes as one or more frames in a row,
    /// with ascending ids. A step that comes as one frame needs no such word.
    fn announce(&mut self, _agents: u64) {}

    /// Takes a frame that it wanted, with the scene as edits have left it.
    fn write(&mut self, _frame: &Frame, _scene: &Scene) -> io::Result<()> {
        Ok(())
    }

    /// What it needs to see at `step`, other than a frame.
    fn looks_at(&self, _step: u64, _is_last: bool) -> Interest {
        Interest::Nothing
    }

    /// Looks at the world itself, at a step in which it has an [interest](Sink::looks_at).
    fn look(&mut self, _world: &World) -> io::Result<()> {
        Ok(())
    }

    /// Stands in for [`Sink::look`] where the agents are out of reach: on a device, if no sink needs more than their
    /// polarization, and always on other ranks.
    fn glance(&mut self, _world: &mut dyn Remote) -> io::Result<()> {
        Ok(())
    }

    /// Completes its output after the last frame.
    fn finish(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// What a [`Sink`] needs to see of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interest {
    /// Nothing at all.
    Nothing,
    /// The length of the agents' mean heading, which a device can tell without sending them back.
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

/// A world whose agents are on a device, or on other ranks.
pub trait Remote {
    /// How many steps it has taken.
    fn steps_taken(&self) -> u64;

    /// The simulated time.
    fn time(&self) -> f64;

    /// How many agents it has.
    fn agents(&self) -> usize;

    /// One of its measures, unless it has too few agents for that.
    ///
    /// # Errors
    /// If it cannot be taken there, or the agents cannot be reached.
    fn measure(&mut self, measure: Measure) -> io::Result<Option<f64>>;

    /// Writes its snapshot.
    ///
    /// # Errors
    /// If that cannot be written, or the agents cannot be reached.
    fn save(&mut self, file: &File) -> io::Result<()>;
}
