//! How a run is played: its pace, and the way that walkers face between two steps.

use volery::Scene;

/// Beyond so many walkers, each is too small for its turning to show.
const MOST_TURNING: usize = 10_000;

/// The steps in a second of playback at speed 1: real time for walkers, and 60 for flocks.
pub fn steps_per_second(scene: &Scene) -> f64 {
    if scene.is_crowd() { 1.0 / scene.dt } else { 60.0 }
}

/// The walkers' headings at two steps in a row. A screen shows several pictures for each step.
#[derive(Debug, Default)]
pub struct Turning {
    step: u64,
    /// Each by ascending id.
    before: Vec<(u32, [f64; 2])>,
    now: Vec<(u32, [f64; 2])>,
}

impl Turning {
    /// Notes each walker's id and heading at `step`.
    pub fn note(&mut self, step: u64, walkers: impl Iterator<Item = (u32, [f64; 2])>) {
        if step == self.step + 1 {
            std::mem::swap(&mut self.before, &mut self.now);
        } else if step != self.step {
            self.before.clear();
        }
        self.step = step;
        self.now.clear();
        for walker in walkers {
            if self.now.len() == MOST_TURNING {
                return self.now.clear();
            }
            self.now.push(walker);
        }
        self.now.sort_unstable_by_key(|&(id, _)| id);
    }

    /// The way that a walker faced `early`, a share of a step, before it came to face along `heading`.
    pub fn heading(&self, id: u32, heading: [f64; 2], early: f64) -> [f64; 2] {
        let Ok(at) = self.before.binary_search_by_key(&id, |&(id, _)| id) else { return heading };
        let [x, y] = [0, 1].map(|axis| heading[axis] + (self.before[at].1[axis] - heading[axis]) * early);
        let length = (x * x + y * y).sqrt();
        if length > 1e-3 { [x / length, y / length] } else { heading }
    }
}
