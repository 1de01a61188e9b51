//! Which row an id has.

use std::ops::DerefMut;

/// Ascending ids, in which one is found at once. Memory follows their number, however high they are.
#[derive(Clone, Debug, Default)]
pub(super) struct Rows {
    ids: Vec<u32>,
    /// By an id's low bits, the row that it most likely has.
    guesses: Vec<u32>,
}

impl Rows {
    pub fn ids(&self) -> &[u32] {
        &self.ids
    }

    /// A function from an id to its row.
    #[inline(always)]
    pub fn finder(&self) -> impl Fn(u32) -> Option<usize> {
        let (ids, guesses) = (&self.ids[..], &self.guesses[..]);
        let first = ids.first().copied().unwrap_or(0);
        let span = ids.last().map_or(0, |last| (last - first) as usize + 1);
        #[inline(always)]
        move |id| {
            let offset = id.wrapping_sub(first) as usize;
            if offset >= span || span == ids.len() {
                return Some(offset).filter(|_| offset < span);
            }
            let guess = guesses[id as usize & (guesses.len() - 1)] as usize;
            if span <= guesses.len() {
                // No two ids have the same low bits, so the guess is right.
                return Some(guess).filter(|_| guess < ids.len());
            }
            if ids.get(guess) == Some(&id) { Some(guess) } else { ids.binary_search(&id).ok() }
        }
    }

    /// Adds an id above all the others.
    pub fn push(&mut self, id: u32) {
        self.ids.push(id);
        if self.guesses.len() < 2 * self.ids.len() {
            self.guess_afresh();
        } else {
            self.guess_from(self.ids.len() - 1);
        }
    }

    /// Drops the `gone` rows, which ascend.
    pub fn remove(&mut self, gone: &[u32]) {
        remove_rows(&mut self.ids, gone);
        self.guess_afresh();
    }

    fn guess_afresh(&mut self) {
        let size = (2 * self.ids.len()).next_power_of_two().max(1024);
        self.guesses.clear();
        self.guesses.resize(size, u32::MAX);
        trim(&mut self.guesses, size);
        self.guess_from(0);
    }

    fn guess_from(&mut self, first: usize) {
        let low_bits = self.guesses.len() - 1;
        for (row, &id) in self.ids.iter().enumerate().skip(first) {
            self.guesses[id as usize & low_bits] = row as u32;
        }
    }
}

/// Moves the other items up over the `gone` rows, which ascend.
pub(super) fn close_up<T: Copy>(items: &mut impl DerefMut<Target = [T]>, gone: &[u32]) {
    for (before, &row) in gone.iter().enumerate() {
        let (row, end) = (row as usize, gone.get(before + 1).map_or(items.len(), |&next| next as usize));
        items.copy_within(row + 1..end, row - before);
    }
}

/// Drops the `gone` rows, which ascend, and gives back memory when most of it is idle.
pub(crate) fn remove_rows<T: Copy>(items: &mut Vec<T>, gone: &[u32]) {
    close_up(items, gone);
    items.truncate(items.len() - gone.len());
    trim(items, items.len());
}

/// Gives back the memory of a list that is far too large for `needed` items.
pub(super) fn trim<T>(items: &mut Vec<T>, needed: usize) {
    if items.capacity() > 4 * needed + 4096 {
        items.shrink_to(2 * needed);
    }
}
