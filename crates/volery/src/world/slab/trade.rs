//! Handing agents to the ranks that need them. One letter brings both a rank's new agents and its halo.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::borders::{Borders, Halo};
use crate::parallel::share;
use crate::scene::MAX_AGENTS;
use crate::snapshot::tape::Tape;
use crate::space::columns::{Columns, State};
use crate::space::grid::Grid;
use crate::world::keep::flier;
use crate::{Error, Result, World};

/// So many agents at a time are found to be far from the borders.
const RUN: usize = 256;

/// Adds the agent `at` a place in a `group` to a letter.
pub(super) fn pack(letter: &mut Vec<u8>, (group, agents): (usize, &Columns), at: usize) {
    flier(agents)(&mut agents.get(at), Tape::Writing(letter).field(&mut (group as u16)));
}

/// The agents in a letter, each with its group. `grids` are the sender's, or any like them.
pub(super) fn unpack(letter: &[u8], grids: &[Grid], mut take: impl FnMut(u16, State)) -> Result<()> {
    let mut tape = Tape::Reading(letter);
    while matches!(tape, Tape::Reading([_, ..])) {
        let (mut group, mut state) = (0_u16, State::default());
        tape.field(&mut group);
        match grids.get(usize::from(group)) {
            Some(grid) => flier(&grid.agents)(&mut state, &mut tape),
            None => tape = Tape::Spoilt,
        }
        take(group, state);
    }
    if matches!(tape, Tape::Spoilt) {
        Err(Error::new("", "another rank's agents cannot be read"))
    } else {
        Ok(())
    }
}

impl World {
    pub(super) fn last_axis(&self) -> usize {
        self.scene.dimensions() - 1
    }

    /// Leaves each rank with just the agents of its slab and halo, sorted, and returns the bytes that this one sent.
    ///
    /// After a move, `before` is the slab that it had: those who set out from elsewhere were its halo, whose new
    /// state is wrong. With `None`, all that it holds are its own.
    pub(super) fn trade(&mut self, borders: &Borders, before: Option<&Range<f32>>) -> Result<usize> {
        let (mut letters, axis, me) = (self.company.letters(), self.last_axis(), self.company.rank());
        let mut holes = vec![Vec::new(); self.grids.len()];
        for (group, (grid, holes)) in self.grids.iter().zip(&mut holes).enumerate() {
            let (halo, len) = (Halo::of(self, group), grid.agents.len());
            let (interior, places) = (borders.interior(me, halo), &grid.agents.position[axis]);
            let core = before.map_or(0..len, |slab| core(grid, axis, slab));
            for at in (0..core.start).chain(outside(places, core.clone(), &interior)).chain(core.end..len) {
                let is_own =
                    before.is_none_or(|slab| slab.contains(&self.spares[group].agents.position[axis][at]));
                let mut stays = is_own && interior.contains(&places[at]);
                if is_own && !stays {
                    for rank in borders.holders(places[at], halo) {
                        if rank == me {
                            stays = true;
                        } else {
                            pack(&mut letters[rank], (group, &grid.agents), at);
                        }
                    }
                }
                holes.extend((!stays).then_some(at as u32));
            }
        }

        let sent = letters.iter().map(Vec::len).sum();
        let mut arrivals = vec![Vec::new(); self.grids.len()];
        for letter in self.company.exchange(letters)? {
            unpack(&letter, &self.grids, |group, state| {
                arrivals.get_mut(usize::from(group)).into_iter().for_each(|states| states.push(state));
            })?;
        }
        for ((grid, holes), arrivals) in self.grids.iter_mut().zip(holes).zip(arrivals) {
            replace(&mut grid.agents, &holes, arrivals);
        }
        if self.len() > 4 * MAX_AGENTS as usize {
            return Err(Error::new(
                "",
                format!("a slab and its halo have come to hold {} agents", self.len()),
            )
            .with_help("use more ranks, or smaller radii"));
        }
        self.spares.iter_mut().for_each(|spare| spare.edited = true);
        self.sort();
        Ok(sent)
    }
}

/// A stretch of a grid's agents that were all in a `slab` when it was sorted: all but a few strips at its ends.
pub(super) fn core(grid: &Grid, axis: usize, slab: &Range<f32>) -> Range<usize> {
    let below = grid.strips.iter().rfind(|strip| strip.bounds.low[axis] < slab.start);
    let above = grid.strips.iter().find(|strip| strip.bounds.high[axis] >= slab.end);
    let start = below.map_or(0, |strip| strip.end as usize);
    start..above.map_or(grid.agents.len(), |strip| strip.start as usize).max(start)
}

/// Those of some `agents` whose `places` are not in a range, ascending. It is the one pass over all agents that
/// a slab adds to a step.
fn outside(places: &[f32], agents: Range<usize>, range: &Range<f32>) -> Vec<usize> {
    let (found, &Range { start: low, end: high }) = (Mutex::new(Vec::new()), range);
    share(agents, &|agents| {
        for (first, run) in agents.clone().step_by(RUN).zip(places[agents].chunks(RUN)) {
            // Without a branch, this is vectorised.
            #[allow(clippy::needless_bitwise_bool)]
            if !run.iter().fold(true, |all, &place| all & (low <= place) & (place < high)) {
                let strays = (first..).zip(run).filter(|(_, place)| !range.contains(place));
                found.lock().unwrap_or_else(PoisonError::into_inner).extend(strays.map(|(at, _)| at));
            }
        }
    });
    let mut found = found.into_inner().unwrap_or_else(PoisonError::into_inner);
    found.sort_unstable();
    found
}

/// Takes out the agents at the `holes`, which ascend, and puts others in. The rest keep their places where they
/// can, since the sort is fast only for those who are still in their strip's stretch.
fn replace(agents: &mut Columns, holes: &[u32], arrivals: Vec<State>) {
    let (filled, unfilled) = holes.split_at(holes.len().min(arrivals.len()));
    let (mut arrivals, mut len) = (arrivals.into_iter(), agents.len());
    filled.iter().zip(&mut arrivals).for_each(|(&at, state)| agents.set(at as usize, state));
    for &at in unfilled.iter().rev() {
        len -= 1;
        agents.set(at as usize, agents.get(len));
    }
    agents.resize(len);
    agents.extend(arrivals);
}
