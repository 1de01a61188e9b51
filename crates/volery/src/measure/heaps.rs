//! Agents that stand at exactly one point. A search for the nearest would compare every pair of them.

use std::collections::{HashMap, HashSet};

use crate::space::columns::{self, Columns};

/// So many agents are looked at for a heap. One that they miss is too small to matter.
const LOOKS: usize = 512;

/// What `find` says of each agent, though it is shown no more than `most` of a heap. They stand for the rest.
pub(super) fn thinned<T: Copy>(
    agents: &Columns,
    most: usize,
    find: impl FnOnce(&Columns) -> Vec<T>,
) -> Vec<T> {
    let (point, mut seen) = (|at| columns::point(&agents.position, at).map(f32::to_bits), HashSet::new());
    if agents.len() < 4 * LOOKS
        || (0..agents.len()).step_by(agents.len() / LOOKS).all(|at| seen.insert(point(at)))
    {
        return find(agents);
    }
    let (mut kept, mut heaps) = (Columns::new(agents.dimensions), HashMap::new());
    let stand_ins: Vec<usize> = (0..agents.len())
        .map(|at| {
            let (count, last) = heaps.entry(point(at)).or_insert((0, 0));
            if *count < most {
                (*count, *last) = (*count + 1, kept.len());
                kept.push(agents.get(at));
            }
            *last
        })
        .collect();
    let found = find(&kept);
    stand_ins.into_iter().map(|at| found[at]).collect()
}
