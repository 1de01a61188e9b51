//! What a crowd adds up as it goes. The sums are whole numbers, so the order of threads cannot change them.

use std::sync::Arc;

use super::person::{Errand, Mind};
use crate::floor::region::Region;
use crate::floor::wall::Wall;
use crate::floor::{Anchor, Spot};
use crate::scene::Gauges;
use crate::{Error, Result};

/// Sums count in millionths.
pub(crate) const UNIT: f64 = 1e-6;

#[derive(Clone, Debug, Default)]
pub(crate) struct Ledger {
    pub arrived: u64,
    /// Of those who arrived, how many had a route to time, and their times and ratios in all.
    pub timed: u64,
    pub times: u128,
    pub ratios: u128,
    pub effort: Effort,
    pub lines: Vec<Line>,
    pub areas: Vec<Arc<Region>>,
}

/// How smoothly walkers have moved.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effort {
    pub steps: u64,
    /// Their accelerations in thousandths, in all.
    pub acceleration: u64,
    pub sharp_turns: u64,
}

/// A line that counts who crosses it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line {
    pub wall: Wall,
    pub crossings: i64,
    /// The times of the first crossing and the last.
    pub times: Option<[f64; 2]>,
}

impl Ledger {
    /// Takes over a scene's gauges. A line that is still there keeps its count.
    pub fn watch(&mut self, gauges: &Gauges, anchor: Anchor) -> Result<()> {
        let line = |ends: &[[f64; 2]; 2]| {
            let wall = Wall::side(anchor.local(ends[0]), anchor.local(ends[1]));
            let kept = self.lines.iter().find(|line| (line.wall.from, line.wall.to) == (wall.from, wall.to));
            kept.copied().unwrap_or(Line { wall, crossings: 0, times: None })
        };
        self.lines = gauges.lines.values().map(line).collect();
        let area = |(name, area)| {
            Region::new(area, anchor)
                .map(Arc::new)
                .map_err(|e: Error| e.under(format!("measure.areas.{name}")))
        };
        self.areas = gauges.areas.iter().map(area).collect::<Result<_>>()?;
        Ok(())
    }

    pub fn arrive(&mut self, mind: &Mind, time: f64) {
        self.arrived += 1;
        if let Some([taken, ratio]) = timing(mind, time) {
            self.timed += 1;
            self.times += (taken / UNIT) as u128;
            self.ratios += (ratio / UNIT) as u128;
        }
    }

    /// Counts a `movement` across a line: as one more if it is the way that the walker wants to go, and as
    /// one less if not, so that being jostled back and forth adds nothing.
    pub fn cross(&mut self, line: usize, [movement, wish]: [Spot; 2], time: f64) {
        let Line { wall, crossings, times } = &mut self.lines[line];
        *crossings += if wall.along.cross(movement) * wall.along.cross(wish) < 0.0 { -1 } else { 1 };
        times.get_or_insert([time; 2])[1] = time;
    }
}

/// The travel time of a walker that arrives at `time`, and that over its free time; `None` if it has none.
pub(crate) fn timing(mind: &Mind, time: f64) -> Option<[f64; 2]> {
    let taken = (time - f64::from(mind.start)).max(0.0);
    let is_timed = mind.free_time > 0.0 && matches!(mind.errand, Errand::Goal | Errand::Exit);
    is_timed.then(|| [taken, taken / f64::from(mind.free_time)])
}
