//! Which row each agent has, in the order of their ids.

use std::sync::{Arc, Mutex, PoisonError};

use crate::lanes::members;

#[derive(Debug)]
pub(crate) enum Roll {
    /// The ids below this one. Until an agent is removed, its id is its row.
    Complete(u32),
    /// For every 64 ids from the `first` on, which of them are there and how many come before. That is small
    /// enough to stay in the cache, and needs no sort.
    Dense { first: u32, words: Vec<(u64, u32)> },
    /// The ids, ascending.
    Sparse(Vec<u32>),
}

impl Roll {
    /// The roll of some lists of distinct ids, in any order.
    pub fn of(lists: &[&[u32]]) -> Self {
        let (ids, len) =
            (|| lists.iter().copied().flatten(), lists.iter().map(|list| list.len()).sum::<usize>());
        let (first, last) = ids().fold((u32::MAX, 0), |(first, last), &id| (first.min(id), last.max(id)));
        let count = last.saturating_sub(first) as usize / 64 + 1;
        if count > len {
            let mut ids = lists.concat();
            ids.sort_unstable();
            return Self::Sparse(ids);
        }
        let (mut words, mut rows) = (vec![(0_u64, 0); count], 0);
        ids().for_each(|id| words[(id - first) as usize / 64].0 |= 1 << ((id - first) % 64));
        for (bits, before) in &mut words {
            (*before, rows) = (rows, rows + bits.count_ones());
        }
        Self::Dense { first, words }
    }

    /// The row of an id, if it is on the roll.
    #[inline]
    pub fn find(&self, id: u32) -> Option<usize> {
        match self {
            Self::Complete(len) => (id < *len).then_some(id as usize),
            Self::Dense { first, words } => {
                let place = id.checked_sub(*first)?;
                let (&(bits, before), bit) = (words.get(place as usize / 64)?, 1 << (place % 64));
                (bits & bit != 0).then(|| (before + (bits & (bit - 1)).count_ones()) as usize)
            }
            Self::Sparse(ids) => ids.binary_search(&id).ok(),
        }
    }

    /// The row of an id that is on the roll.
    #[inline]
    pub fn row(&self, id: u32) -> usize {
        self.find(id).unwrap_or(usize::MAX)
    }

    /// The ids, ascending.
    pub fn ids(&self) -> impl Iterator<Item = u32> {
        let (len, first, words, ids): (_, _, &[_], &[_]) = match self {
            Self::Complete(len) => (*len, 0, &[], &[]),
            Self::Dense { first, words } => (0, *first, words, &[]),
            Self::Sparse(ids) => (0, 0, &[], ids),
        };
        let words = words.iter().zip(0..);
        let dense = words
            .flat_map(move |(&(bits, _), word)| members(bits).map(move |bit| first + 64 * word + bit as u32));
        (0..len).chain(dense).chain(ids.iter().copied())
    }
}

/// The latest roll of a world. No id is given out twice, so it holds for as long as the world has given out as many,
/// and has as many left.
#[derive(Debug, Default)]
pub(super) struct LatestRoll(Mutex<Option<(Counts, Arc<Roll>)>>);

/// How many ids a world has given out, and how many agents it has.
type Counts = (u32, usize);

impl LatestRoll {
    pub fn get(&self, now: Counts, make: impl FnOnce() -> Roll) -> Arc<Roll> {
        let mut latest = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        latest.take_if(|(counts, _)| *counts != now);
        latest.get_or_insert_with(|| (now, make().into())).1.clone()
    }
}

impl Clone for LatestRoll {
    fn clone(&self) -> Self {
        Self::default()
    }
}
