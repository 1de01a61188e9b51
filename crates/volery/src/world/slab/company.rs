//! What the ranks do together, all by way of one exchange of letters.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;

use crate::Result;

/// The processes that share a world, as one of them reaches the others.
pub trait Peers: Send + Sync {
    /// This one's number, from 0.
    fn rank(&self) -> usize;

    /// How many there are, with this one.
    fn ranks(&self) -> usize;

    /// Sends a letter to each rank, itself too, and returns the one from each. All ranks call this together, and
    /// most letters are empty.
    ///
    /// # Errors
    /// If another rank has given up.
    fn exchange(&self, letters: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>>;
}

/// A world's peers. By default it has none, and holds all its agents itself.
#[derive(Clone, Default)]
pub(crate) struct Company(Option<Arc<dyn Peers>>);

impl Company {
    pub fn new(peers: Arc<dyn Peers>) -> Self {
        Self(Some(peers))
    }

    pub fn rank(&self) -> usize {
        self.0.as_ref().map_or(0, |peers| peers.rank())
    }

    pub fn ranks(&self) -> usize {
        self.0.as_ref().map_or(1, |peers| peers.ranks())
    }

    /// This rank's part of `count` things.
    pub fn portion(&self, count: usize) -> Range<usize> {
        let border = |rank: usize| (count as u64 * rank as u64 / self.ranks() as u64) as usize;
        border(self.rank())..border(self.rank() + 1)
    }

    /// An empty letter for each rank.
    pub fn letters(&self) -> Vec<Vec<u8>> {
        vec![Vec::new(); self.ranks()]
    }

    pub fn exchange(&self, letters: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>> {
        match &self.0 {
            Some(peers) => peers.exchange(letters),
            None => Ok(letters),
        }
    }

    /// Gives rank 0 the letter of each rank. The others get empty ones.
    pub fn gather(&self, letter: Vec<u8>) -> Result<Vec<Vec<u8>>> {
        let mut letters = self.letters();
        letters[0] = letter;
        self.exchange(letters)
    }

    /// Has rank 0 `decide` on the numbers of all ranks, in their order, and tells all the outcome.
    pub fn confer<T: Pod, U: Pod>(
        &self,
        mine: &[T],
        decide: impl FnOnce(Vec<T>) -> Vec<U>,
    ) -> Result<Vec<U>> {
        let (all, mut answers) = (self.gather(bytemuck::cast_slice(mine).into())?, self.letters());
        if self.rank() == 0 {
            let outcome = decide(all.iter().flat_map(|letter| numbers(letter)).collect());
            answers.fill(bytemuck::cast_slice(&outcome).into());
        }
        Ok(numbers(&self.exchange(answers)?[0]).collect())
    }

    /// Joins the values of all ranks, in their order.
    pub fn reduce<T: Pod>(&self, mine: T, join: impl Fn(T, T) -> T) -> Result<T> {
        if self.ranks() == 1 {
            return Ok(mine);
        }
        Ok(self.confer(&[mine], |all| all.into_iter().reduce(join).into_iter().collect())?[0])
    }

    /// The sum of a count over the ranks.
    pub fn total(&self, mine: usize) -> Result<usize> {
        self.reduce(mine, |sum, count| sum + count)
    }

    /// The id that has `nth` lower ones among those of all ranks, if there are so many.
    pub fn nth_lowest(&self, mut ids: Vec<u32>, nth: usize) -> Result<Option<u32>> {
        if self.total(ids.len())? <= nth {
            return Ok(None);
        }
        if self.ranks() == 1 {
            return Ok(Some(*ids.select_nth_unstable(nth).1));
        }
        ids.sort_unstable();
        let mut found = 0;
        for bit in (0..u32::BITS).rev() {
            let higher = found | 1 << bit;
            if self.total(ids.partition_point(|&id| id < higher))? <= nth {
                found = higher;
            }
        }
        Ok(Some(found))
    }

    /// Shows each id of every rank to `check`, on the rank that is its remainder by the number of ranks.
    pub fn deal(
        &self,
        mut ids: impl Iterator<Item = u32>,
        check: impl FnMut(u32) -> Result<()>,
    ) -> Result<()> {
        let (mut letters, ranks) = (self.letters(), self.ranks());
        if ranks == 1 {
            return ids.try_for_each(check);
        }
        ids.for_each(|id| letters[id as usize % ranks].extend(id.to_ne_bytes()));
        self.exchange(letters)?.iter().flat_map(|letter| numbers(letter)).try_for_each(check)
    }
}

impl fmt::Debug for Company {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "rank {} of {}", self.rank(), self.ranks())
    }
}

fn numbers<T: Pod>(letter: &[u8]) -> impl Iterator<Item = T> {
    letter.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned)
}
