//! What a crowd adds up as it goes. The sums are whole numbers, so the order of threads cannot change them.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::person::{Errand, Mind};
use crate::{Event, EventKind};

/// Sums count in millionths.
pub(crate) const UNIT: f64 = 1e-6;

#[derive(Clone, Debug, Default)]
pub(crate) struct Ledger {
    pub arrived: u64,
    pub last_arrival: f64,
    /// Of those who arrived, how many had a route to time, and their times and ratios in all.
    pub timed: u64,
    pub times: u128,
    pub ratios: u128,
    pub effort: Effort,
    /// An item for each measuring line.
    pub crossings: Vec<Crossings>,
    /// Those that the world has yet to take.
    pub events: Vec<Event>,
}

/// How smoothly walkers have moved.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effort {
    pub steps: u64,
    /// Their accelerations in thousandths, in all.
    pub acceleration: u64,
    pub sharp_turns: u64,
}

/// Who has crossed a line.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Crossings {
    pub count: i64,
    /// The times of the first and the last.
    pub times: Option<[f64; 2]>,
}

impl Crossings {
    pub fn add(&mut self, is_onward: bool, time: f64) {
        self.count += if is_onward { 1 } else { -1 };
        let [first, last] = self.times.unwrap_or([time; 2]);
        self.times = Some([first.min(time), last.max(time)]);
    }
}

impl Ledger {
    pub fn arrive(&mut self, id: u32, mind: &Mind, time: f64) {
        self.events.push(Event { kind: EventKind::Arrived, id });
        (self.arrived, self.last_arrival) = (self.arrived + 1, time);
        if let Some([taken, ratio]) = timing(mind, time) {
            self.timed += 1;
            self.times += (taken / UNIT) as u128;
            self.ratios += (ratio / UNIT) as u128;
        }
    }
}

/// The ledger during a step, with the places of those who leave, for any thread to write in.
pub(super) struct Books<'a>(Mutex<(&'a mut Ledger, &'a mut Vec<u32>)>);

impl<'a> Books<'a> {
    pub fn new(ledger: &'a mut Ledger, gone: &'a mut Vec<u32>) -> Self {
        Self(Mutex::new((ledger, gone)))
    }

    fn open(&self) -> MutexGuard<'_, (&'a mut Ledger, &'a mut Vec<u32>)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn arrive(&self, id: u32, mind: &Mind, time: f64) {
        self.open().0.arrive(id, mind, time);
    }

    pub fn pass_waypoint(&self, id: u32) {
        self.open().0.events.push(Event { kind: EventKind::Waypoint, id });
    }

    pub fn leave(&self, id: u32, at: usize) {
        let (ledger, gone) = &mut *self.open();
        ledger.events.push(Event { kind: EventKind::Left, id });
        gone.push(at as u32);
    }

    /// A crossing counts as one more if it is the way that the walker wants to go, and as one less if not,
    /// so that being jostled back and forth adds nothing.
    pub fn cross(&self, line: usize, is_onward: bool, time: f64) {
        self.open().0.crossings[line].add(is_onward, time);
    }

    pub fn add_effort(&self, effort: Effort) {
        let total = &mut self.open().0.effort;
        total.steps += effort.steps;
        total.acceleration += effort.acceleration;
        total.sharp_turns += effort.sharp_turns;
    }
}

/// The travel time of a walker that arrives at `time`, and that over its free time; `None` if it has none.
pub(crate) fn timing(mind: &Mind, time: f64) -> Option<[f64; 2]> {
    let taken = (time - f64::from(mind.start)).max(0.0);
    let is_timed = mind.free_time > 0.0 && matches!(mind.errand, Errand::Goal | Errand::Exit);
    is_timed.then(|| [taken, taken / f64::from(mind.free_time)])
}
