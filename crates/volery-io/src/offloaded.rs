//! A run whose steps another device takes.

use std::io;
use std::time::{Duration, Instant};

use volery::device::Offload;
use volery::{Frame, World};

use crate::run::offer;
use crate::{Glance, Interest, Outcome, Sink, run};

/// About how long the device is left to itself. A run can be stopped only in between.
const PATIENCE: Duration = Duration::from_millis(50);

/// Like [`run`], on a `device` if there is one. The agents come back from it only for a sink that wants them, and
/// `proceed` is asked only now and then. With no sinks the device may end [ahead](Offload::ahead) of the world.
///
/// # Errors
/// As for [`run`], and those of the device.
pub fn run_on(
    device: Option<&mut Offload>,
    world: &mut World,
    steps: u64,
    sinks: &mut [&mut dyn Sink],
    mut proceed: impl FnMut(u64) -> bool,
) -> io::Result<Outcome> {
    let Some(device) = device else { return run(world, steps, sinks, proceed) };
    let (mut outcome, mut frame, mut longest) = (Outcome::default(), Frame::default(), 1);
    device.go_ahead(world, 0).map_err(io::Error::other)?;
    loop {
        let (step, is_last) =
            (world.steps_taken() + device.ahead(), outcome.steps == steps || !proceed(outcome.steps));
        match if is_last && !sinks.is_empty() { Interest::World } else { interest(sinks, step) } {
            Interest::Nothing => {}
            Interest::Polarization => glance(device, world, step, sinks)?,
            Interest::World => {
                device.fetch(world).map_err(io::Error::other)?;
                offer(world, &mut frame, sinks, is_last)?;
            }
        }
        if is_last {
            return Ok(outcome);
        }

        let most = longest.min(steps - outcome.steps);
        let leg = (1..most).find(|leg| interest(sinks, step + leg) != Interest::Nothing).unwrap_or(most);
        let start = Instant::now();
        outcome.agent_steps += device.go_ahead(world, leg).map_err(io::Error::other)?;
        let taken = start.elapsed();
        (outcome.stepping, outcome.steps) = (outcome.stepping + taken, outcome.steps + leg);
        if taken < PATIENCE {
            longest = longest.max(2 * leg);
        } else if taken > 4 * PATIENCE {
            longest = leg.div_ceil(2);
        }
        if let Some(error) = world.failed_edit() {
            return Err(io::Error::other(error.clone()));
        }
    }
}

/// The most that any sink needs of a step on the way.
fn interest(sinks: &[&mut dyn Sink], step: u64) -> Interest {
    let each =
        sinks.iter().map(|sink| sink.looks_at(step).max(Interest::World.only_if(sink.wants(step, false))));
    each.max().unwrap_or(Interest::Nothing)
}

fn glance(device: &mut Offload, world: &mut World, step: u64, sinks: &mut [&mut dyn Sink]) -> io::Result<()> {
    let polarization = device.polarization(world).map_err(io::Error::other)?;
    let glance = Glance { step, time: device.time(world), agents: world.len(), polarization };
    sinks
        .iter_mut()
        .filter(|sink| sink.looks_at(step) != Interest::Nothing)
        .try_for_each(|sink| sink.glance(glance))
}
