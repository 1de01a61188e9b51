//! Sharing work among threads, with no allocation and no effect on results.

use std::cell::Cell;

thread_local! {
    static ALONE: Cell<bool> = const { Cell::new(false) };
}

/// Does `work` on the calling thread alone: the engine starts no thread and touches no pool for it.
pub fn without_threads<T>(work: impl FnOnce() -> T) -> T {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            ALONE.set(self.0);
        }
    }

    let _restore = Restore(ALONE.replace(true));
    work()
}

/// Work that can be cut in two.
#[cfg_attr(not(feature = "threads"), allow(dead_code))]
pub(crate) trait Divisible: Sized + Send {
    /// How many agents it covers.
    fn agents(&self) -> usize;
    /// Two parts of about equal size, or itself if it cannot be cut.
    fn halve(self) -> Result<(Self, Self), Self>;
}

/// Waking a thread takes about as long as stepping this many agents.
#[cfg(feature = "threads")]
const WORTH_THREADS: usize = 4096;

/// Calls `task` on parts of `work` that together cover it.
#[cfg(feature = "threads")]
pub(crate) fn share<W: Divisible>(work: W, task: &(impl Fn(W) + Sync)) {
    fn divide<W: Divisible>(work: W, grain: usize, task: &(impl Fn(W) + Sync)) {
        match if work.agents() > grain { work.halve() } else { Err(work) } {
            Ok((first, second)) => {
                rayon::join(|| divide(first, grain, task), || divide(second, grain, task));
            }
            Err(work) => task(work),
        }
    }

    let agents = work.agents();
    if agents < WORTH_THREADS || ALONE.get() || rayon::current_num_threads() == 1 {
        return task(work);
    }
    // Many parts a thread, because clumps make some far slower than others.
    divide(work, (agents / (32 * rayon::current_num_threads())).max(1024), task);
}

#[cfg(not(feature = "threads"))]
pub(crate) fn share<W: Divisible>(work: W, task: &(impl Fn(W) + Sync)) {
    task(work);
}

/// Calls `task` on every item, which may each take long, and returns the error of the first that fails.
pub(crate) fn try_each<T: Send, E: Send>(
    items: &mut [T],
    task: &(impl Fn(&mut T) -> Result<(), E> + Sync),
) -> Result<(), E> {
    #[cfg(feature = "threads")]
    if items.len() >= WORTH_THREADS && !ALONE.get() {
        use rayon::prelude::*;
        return items.par_iter_mut().find_map_first(|item| task(item).err()).map_or(Ok(()), Err);
    }
    items.iter_mut().try_for_each(task)
}

/// Makes a scratch array at least `length` long, with so much to spare that it seldom grows again.
#[inline(always)]
pub(crate) fn make_room<T: Copy + Default>(scratch: &mut Vec<T>, length: usize) {
    #[cold]
    fn grow<T: Copy + Default>(scratch: &mut Vec<T>, length: usize) {
        scratch.resize(2 * length + 1024, T::default());
    }

    if scratch.len() < length {
        grow(scratch, length);
    }
}

/// Like [`make_room`], for a list that is cleared and pushed to.
#[inline(always)]
pub(crate) fn keep_capacity<T>(scratch: &mut Vec<T>, length: usize) {
    if scratch.capacity() < length {
        scratch.reserve(2 * length + 64 - scratch.len());
    }
}
