//! The start and the end of MPI, and the one exchange that all ranks take part in.
//!
//! Every exchange begins with each rank telling each other how long its letter is. A rank that has failed joins the
//! next one, whatever it is for, with a length that says so. Thus an error on one rank ends them all, and none hangs.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use mpi::Threading;
use mpi::environment::Universe;
use mpi::request::{WaitGuard, scope};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Source};
use volery::slab::Peers;
use volery::{Error, Result};

/// The length by which a rank gives up.
const FAILED: u64 = u64::MAX;
/// MPI counts in 32 bits, so a long letter goes in parts of so many bytes.
const PART: usize = 1 << 30;

/// MPI, from its start until this is dropped, which waits for the other ranks.
pub struct Session {
    ranks: Arc<Ranks>,
    _universe: Universe,
}

/// The processes of an MPI job, as one of them sees them.
#[derive(Debug)]
pub struct Ranks {
    rank: usize,
    count: usize,
    cores: usize,
    /// Whether the exchanges are over. Its lock also keeps MPI to one thread at a time.
    is_over: Mutex<bool>,
}

impl Session {
    /// Starts MPI.
    ///
    /// # Errors
    /// If it has been started before, or cannot be called from several threads in turn.
    pub fn start() -> Result<Self> {
        let (universe, threading) = mpi::initialize_with_threading(Threading::Serialized)
            .ok_or_else(|| Error::new("", "MPI has been started already in this process"))?;
        if threading < Threading::Serialized {
            return Err(Error::new("", "this MPI library lacks MPI_THREAD_SERIALIZED"));
        }
        let world = universe.world();
        let (rank, count) = (world.rank() as usize, world.size() as usize);
        let ranks = Ranks { rank, count, cores: fair_cores(&world), is_over: Mutex::new(false) };
        Ok(Self { ranks: ranks.into(), _universe: universe })
    }

    /// The ranks, which are of no use after the session.
    pub fn ranks(&self) -> Arc<Ranks> {
        Arc::clone(&self.ranks)
    }

    /// Ends the exchanges with this rank's `outcome`. Every rank must call it, however its work has ended.
    ///
    /// # Errors
    /// If any rank has failed. The first that did gets its error back, to report it, and the others get `None`.
    pub fn agree<T, E>(&self, outcome: Result<T, E>) -> Result<T, Option<E>> {
        let Ranks { rank, count, .. } = *self.ranks;
        let Some(mut is_over) = self.ranks.line() else { return Err(None) };
        *is_over = true;
        let lengths = tell(&vec![if outcome.is_ok() { 0 } else { FAILED }; count]);
        match lengths.iter().position(|&length| length == FAILED) {
            Some(first) if first != rank => Err(None),
            _ => outcome.map_err(Some),
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if std::thread::panicking() {
            // The others would wait for this rank for ever, and it for them.
            SimpleCommunicator::world().abort(101);
        }
        self.agree(Err::<(), ()>(())).ok();
    }
}

impl Ranks {
    /// How many threads this rank can keep busy without taking cores from the others on its machine.
    pub fn cores(&self) -> usize {
        self.cores
    }

    /// The right to call MPI, unless the exchanges are over.
    pub(crate) fn line(&self) -> Option<MutexGuard<'_, bool>> {
        Some(self.is_over.lock().unwrap_or_else(PoisonError::into_inner)).filter(|is_over| !**is_over)
    }
}

impl Peers for Ranks {
    fn rank(&self) -> usize {
        self.rank
    }

    fn ranks(&self) -> usize {
        self.count
    }

    fn exchange(&self, mut letters: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>> {
        let mut is_over = self.line().ok_or_else(given_up)?;
        let own = std::mem::take(&mut letters[self.rank]);
        let lengths = tell(&letters.iter().map(|letter| letter.len() as u64).collect::<Vec<_>>());
        if lengths.contains(&FAILED) {
            *is_over = true;
            return Err(given_up());
        }
        let mut arrivals: Vec<Vec<u8>> = lengths.iter().map(|&length| vec![0; length as usize]).collect();
        let world = SimpleCommunicator::world();
        scope(|scope| {
            let mut pending = Vec::new();
            for (rank, letter) in (0..).zip(&mut arrivals) {
                let (from, parts) = (world.process_at_rank(rank), letter.chunks_mut(PART));
                pending.extend(
                    parts
                        .map(|part| from.immediate_receive_into_with_tag(scope, part, 0))
                        .map(WaitGuard::from),
                );
            }
            for (rank, letter) in (0..).zip(&letters) {
                let (to, parts) = (world.process_at_rank(rank), letter.chunks(PART));
                pending.extend(
                    parts.map(|part| to.immediate_send_with_tag(scope, part, 0)).map(WaitGuard::from),
                );
            }
        });
        arrivals[self.rank] = own;
        Ok(arrivals)
    }
}

pub(crate) fn given_up() -> Error {
    Error::new("", "another rank has given up")
}

/// Gives each rank its one of the `numbers`, and returns the one from each.
fn tell(numbers: &[u64]) -> Vec<u64> {
    let mut heard = vec![0; numbers.len()];
    SimpleCommunicator::world().all_to_all_into(numbers, &mut heard[..]);
    heard
}

/// The cores that this rank may use, divided among all that are bound to the same ones.
fn fair_cores(world: &SimpleCommunicator) -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let binding = status.lines().find(|line| line.starts_with("Cpus_allowed:"));
    let place = BuildHasherDefault::<DefaultHasher>::new()
        .hash_one((mpi::environment::processor_name().ok(), binding));
    let sharers =
        tell(&vec![place; world.size() as usize]).into_iter().filter(|&other| other == place).count();
    (std::thread::available_parallelism().map_or(1, usize::from) / sharers).max(1)
}
