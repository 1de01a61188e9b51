//! A run of a world in slabs.
//!
//! Rank 0 alone has sinks. Whatever they need of the whole world takes all ranks, so rank 0 first tells the others
//! what it is.

use std::fs::File;
use std::io;
use std::time::{Duration, Instant};

use volery::Frame;
use volery::measure::Measure;
use volery::slab::{Peers, Slab};

use super::{Stepper, glance, interest};
use crate::{Interest, Remote, Sink};

/// What a rank can say between steps: that the run is to end, and that its sinks ask for this step if it is not the
/// last, or if it is.
const STOP: u8 = 1;
const ASKS: [u8; 2] = [2, 4];

/// What rank 0 can then tell the others to take part in. A lower number is a place in [`Measure::ALL`].
const READ: u8 = u8::MAX;
const SAVE: u8 = u8::MAX - 1;
const DONE: u8 = u8::MAX - 2;

/// One rank's side of a world in slabs. All ranks [run](super::run) theirs together, and only rank 0 with sinks,
/// which get each frame in pieces. The run ends as soon as any rank says so.
pub struct Split<'a> {
    slab: &'a mut Slab,
    peers: &'a dyn Peers,
    waited: Duration,
}

impl<'a> Split<'a> {
    /// A `slab`, and the `peers` that it was made with.
    pub fn new(slab: &'a mut Slab, peers: &'a dyn Peers) -> Self {
        Self { slab, peers, waited: Duration::ZERO }
    }

    /// Says a `word` to all ranks, and returns the bits of all that were said.
    fn confer(&self, word: u8) -> io::Result<u8> {
        let letter = Vec::from_iter((word != 0).then_some(word));
        let heard = self.peers.exchange(vec![letter; self.peers.ranks()]).map_err(io::Error::other)?;
        Ok(heard.into_iter().flatten().fold(0, |all, bits| all | bits))
    }

    fn lead(&mut self, sinks: &mut [&mut dyn Sink], is_last: bool) -> io::Result<()> {
        glance(self, sinks, is_last)?;
        let slab = &*self.slab;
        let mut takers: Vec<_> =
            sinks.iter_mut().filter(|sink| sink.wants(slab.steps_taken(), is_last)).collect();
        for sink in &mut takers {
            sink.announce(slab.len() as u64);
        }
        if !takers.is_empty() {
            self.confer(READ)?;
            slab.read(|piece| takers.iter_mut().try_for_each(|sink| sink.write(piece, slab.scene())))?;
        }
        self.confer(DONE).map(drop)
    }

    fn follow(&self) -> io::Result<()> {
        loop {
            match self.confer(0)? {
                DONE => return Ok(()),
                READ => self.slab.read(|_| Ok(()))?,
                SAVE => self.slab.save(io::sink())?,
                place => {
                    self.slab.measure(Measure::ALL[usize::from(place)]).map_err(io::Error::other)?;
                }
            }
        }
    }
}

impl Stepper for Split<'_> {
    fn show(&mut self, sinks: &mut [&mut dyn Sink], _frame: &mut Frame, is_last: bool) -> io::Result<bool> {
        let mut word = if is_last { STOP } else { 0 };
        for (if_last, bit) in [false, true].into_iter().zip(ASKS) {
            word |= if interest(sinks, self.steps_taken(), if_last) == Interest::Nothing { 0 } else { bit };
        }
        let start = Instant::now();
        let heard = self.confer(word)?;
        self.waited += start.elapsed();

        let is_last = heard & STOP != 0;
        if heard & ASKS[usize::from(is_last)] != 0 {
            if self.peers.rank() == 0 { self.lead(sinks, is_last) } else { self.follow() }?;
        }
        Ok(is_last)
    }

    fn stride(&mut self, _most: u64, _sinks: &[&mut dyn Sink]) -> io::Result<[u64; 2]> {
        let agents = self.slab.len() as u64;
        self.slab.step().map(|()| [1, agents]).map_err(io::Error::other)
    }

    fn waited(&self) -> Duration {
        self.waited
    }
}

impl Remote for Split<'_> {
    fn steps_taken(&self) -> u64 {
        self.slab.steps_taken()
    }

    fn time(&self) -> f64 {
        self.slab.time()
    }

    fn agents(&self) -> usize {
        self.slab.len()
    }

    fn measure(&mut self, measure: Measure) -> io::Result<Option<f64>> {
        self.confer(Measure::ALL.into_iter().take_while(|&other| other != measure).count() as u8)?;
        self.slab.measure(measure).map_err(io::Error::other)
    }

    fn save(&mut self, file: &File) -> io::Result<()> {
        self.confer(SAVE)?;
        self.slab.save(file)
    }
}
