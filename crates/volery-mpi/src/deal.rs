//! Jobs that stand alone, such as the runs of a sweep. Each thread of each rank asks rank 0 for one at a time.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use mpi::Tag;
use mpi::point_to_point::{MatchedReceiveVec, Status};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, Source};
use volery::slab::Peers;
use volery::{Error, Result};

use crate::Ranks;
use crate::ranks::given_up;

/// To rank 0: the report of a thread's last job, if it has had one, and a request for the next.
const REQUEST: Tag = 1;
/// From rank 0: a job, or nothing if none is left.
const ANSWER: Tag = 2;
/// To rank 0: all of a rank's threads have stopped.
const FAREWELL: Tag = 3;

/// Does the job with a number, and gives its report, which is never empty.
type Work<'a> = &'a (dyn Fn(u32) -> Vec<u8> + Sync);

impl Ranks {
    /// On rank 0, has the `jobs` begun in their order, here on rayon's current pool and on the ranks that
    /// [serve](Ranks::serve). `enter` takes each report, and no more are begun once it has answered `false`.
    ///
    /// # Errors
    /// If another rank has given up before the start.
    pub fn deal(
        &self,
        (task, work): (u64, Work),
        jobs: &[u32],
        enter: &(dyn Fn(&[u8]) -> bool + Sync),
    ) -> Result<()> {
        self.confirm(task)?;
        let queue = Mutex::new(jobs.iter());
        let next = |report: &[u8]| {
            let goes_on = report.is_empty() || enter(report);
            let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
            if !goes_on {
                *queue = [].iter();
            }
            queue.next().copied()
        };
        let _line = self.line().ok_or_else(given_up)?;
        std::thread::scope(|scope| {
            scope.spawn(|| answer(self.ranks() - 1, &next));
            work_off(&next, work);
        });
        Ok(())
    }

    /// On the other ranks, does the jobs that rank 0 [deals](Ranks::deal) on rayon's current pool. `task` is a
    /// fingerprint of what their numbers mean.
    ///
    /// # Errors
    /// If rank 0 has another task, or a rank has given up before the start.
    pub fn serve(&self, (task, work): (u64, Work)) -> Result<()> {
        self.confirm(task)?;
        let ask = |report: &[u8]| {
            let (_line, world) = (self.line()?, SimpleCommunicator::world());
            world.process_at_rank(0).send_with_tag(report, REQUEST);
            Some(u32::from_ne_bytes(receive(&world.process_at_rank(0)).0.try_into().ok()?))
        };
        work_off(&ask, work);
        let _line = self.line().ok_or_else(given_up)?;
        let world = SimpleCommunicator::world();
        world.process_at_rank(0).send_with_tag(&[0_u8; 0][..], FAREWELL);
        // Rank 0 answers when all are done. In an exchange this rank would wait for that at full load.
        receive(&world.process_at_rank(0));
        Ok(())
    }

    /// Returns once all ranks are ready, with the same `task`.
    fn confirm(&self, task: u64) -> Result<()> {
        let letter = if self.rank() == 0 { task.to_ne_bytes().into() } else { Vec::new() };
        if self.exchange(vec![letter; self.ranks()])?[0] != task.to_ne_bytes() {
            return Err(Error::new("", format!("rank {} has another job than rank 0", self.rank()))
                .with_help("start all ranks with the same command and files"));
        }
        self.exchange(vec![Vec::new(); self.ranks()]).map(drop)
    }
}

/// Has each thread do one job after another. `next` takes a report, or nothing at first, and gives the next job.
fn work_off(next: &(impl Fn(&[u8]) -> Option<u32> + Sync), work: Work) {
    rayon::broadcast(|_| {
        let mut report = Vec::new();
        while let Some(job) = next(&report) {
            report = work(job);
        }
    });
}

/// Answers the requests of so many `others` until each has taken its leave.
fn answer(others: usize, next: &impl Fn(&[u8]) -> Option<u32>) {
    let (world, mut left) = (SimpleCommunicator::world(), others);
    while left > 0 {
        let (report, status) = receive(&world.any_process());
        if status.tag() == FAREWELL {
            left -= 1;
        } else {
            let job = next(&report).map_or(Vec::new(), |job| job.to_ne_bytes().into());
            world.process_at_rank(status.source_rank()).send_with_tag(&job[..], ANSWER);
        }
    }
    for rank in 1..=others {
        world.process_at_rank(rank as i32).send_with_tag(&[0_u8; 0][..], ANSWER);
    }
}

/// Waits for a message, mostly asleep: MPI's own wait would take a core from the jobs.
fn receive(from: &impl Source) -> (Vec<u8>, Status) {
    let mut nap = Duration::from_micros(20);
    loop {
        // The first probe may only fetch the message from the network.
        if let Some(message) = from.immediate_matched_probe().or_else(|| from.immediate_matched_probe()) {
            return message.matched_receive_vec();
        }
        std::thread::sleep(nap);
        nap = (nap * 5 / 4).min(Duration::from_millis(1));
    }
}
