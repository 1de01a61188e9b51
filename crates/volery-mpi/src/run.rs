//! The loop that steps the slabs of a world together.

use std::io;
use std::time::Instant;

use volery::slab::{Peers, Slab};
use volery_io::{Outcome, Sink};

/// What a rank can say before a step: that the run is to end, and that its sinks want this frame if it is not the
/// last, or if it is.
const STOP: u8 = 1;
const WANTS: [u8; 2] = [2, 4];

/// Does for a world in slabs what [`volery_io::run`] does for a whole one. All ranks call it together.
///
/// Only rank 0 has `sinks`. They get each frame in pieces, and no [look](Sink::look) at the world: in its place,
/// `look` is shown the slab on every rank, at the start and after each step. The run ends as soon as `proceed`
/// answers `false` on any rank.
///
/// # Errors
/// The first error of a sink, of `look` or of one of the scene's edits, or if another rank has given up.
pub fn run(
    (slab, peers): (&mut Slab, &dyn Peers),
    steps: u64,
    sinks: &mut [&mut dyn Sink],
    mut look: impl FnMut(&Slab) -> io::Result<()>,
    mut proceed: impl FnMut(u64) -> bool,
) -> io::Result<Outcome> {
    let (mut outcome, mut began) = (Outcome::default(), None::<Instant>);
    loop {
        let step = slab.steps_taken();
        let mut says = if outcome.steps < steps && !proceed(outcome.steps) { STOP } else { 0 };
        for (is_last, bit) in [false, true].into_iter().zip(WANTS) {
            says |= if sinks.iter().any(|sink| sink.wants(step, is_last)) { bit } else { 0 };
        }
        let letter = Vec::from_iter((says != 0).then_some(says));
        let heard = peers.exchange(vec![letter; peers.ranks()]).map_err(io::Error::other)?;
        let heard = heard.into_iter().flatten().fold(0, |all, bits| all | bits);
        // Only now has the slowest rank ended its step.
        outcome.stepping += began.map(|began| began.elapsed()).unwrap_or_default();

        let is_last = outcome.steps == steps || heard & STOP != 0;
        look(slab)?;
        if heard & WANTS[usize::from(is_last)] != 0 {
            let mut takers: Vec<_> = sinks.iter_mut().filter(|sink| sink.wants(step, is_last)).collect();
            for sink in &mut takers {
                sink.announce(slab.len() as u64);
            }
            slab.read(|piece| takers.iter_mut().try_for_each(|sink| sink.write(piece, slab.scene())))?;
        }
        if is_last {
            return sinks.iter_mut().try_for_each(|sink| sink.finish()).map(|()| outcome);
        }
        outcome.agent_steps += slab.len() as u64;
        began = Some(Instant::now());
        slab.step().map_err(io::Error::other)?;
        outcome.steps += 1;
    }
}
