//! A race of the neighbour searches. A point has the agents, and the seconds to build and to query for all.

use volery::{Search, World, without_threads};

use super::{Curves, Experiment, Next};

const COUNTS: [u32; 6] = [250, 500, 1000, 2000, 4000, 8000];
/// The steps from one timing to the next, in which the page gets its frames and answers.
const REST: u64 = 2;
/// A browser's clock may tick only once in a millisecond, so work is repeated until it takes this many seconds.
const LEAST_TIME: f64 = 0.008;
const MOST_REPEATS: u32 = 4096;
/// So many timings count. The machine's other work can only add to one, so the shortest is kept.
const TIMINGS: u32 = 3;
/// A search that takes more seconds than this is left out from then on, or it would hold up the player.
const LONGEST: f64 = 0.15;

pub struct Race {
    /// Whether the world keeps its size, and not its density.
    is_crowded: bool,
    has_retired: [bool; Search::ALL.len()],
    /// Each search is built in one heat, and queried in the next.
    heat: usize,
    /// A copy of the trial's start, so that all have the same task.
    course: Option<World>,
    watch: Stopwatch,
    built_in: f64,
}

struct Stopwatch {
    started: Option<f64>,
    repeats: u32,
    timings: u32,
    best: f64,
}

impl Stopwatch {
    const NEW: Self = Self { started: None, repeats: 1, timings: 0, best: f64::INFINITY };

    /// Notes how long the repeats took. When there have been enough, returns the seconds for one.
    fn note(&mut self, seconds: f64) -> Option<f64> {
        if seconds < LEAST_TIME && self.repeats < MOST_REPEATS {
            self.repeats *= if seconds < LEAST_TIME / 4.0 { 4 } else { 2 };
            return None;
        }
        (self.best, self.timings) = (self.best.min(seconds / f64::from(self.repeats)), self.timings + 1);
        (self.timings == TIMINGS).then(|| std::mem::replace(self, Self::NEW).best)
    }
}

impl Race {
    pub fn new(is_crowded: bool) -> Self {
        let has_retired = Default::default();
        Self { is_crowded, has_retired, heat: 0, course: None, watch: Stopwatch::NEW, built_in: 0.0 }
    }
}

impl Experiment for Race {
    fn trials(&self) -> usize {
        COUNTS.len()
    }

    fn set_up(&mut self, trial: usize) -> String {
        (self.heat, self.course) = (0, None);
        let count = COUNTS[trial];
        // This gives each some ten neighbours.
        let side = (f64::from(if self.is_crowded { COUNTS[0] } else { count }) / 3.0).sqrt();
        format!(
            "description = '{count} particles'
            world.size = [{}, {}]
            groups.particles = {{ model = 'vicsek', count = {count}, length = 0.25 }}",
            side * 4.0 / 3.0,
            side * 3.0 / 4.0
        )
    }

    fn speed(&self) -> f64 {
        1.0
    }

    fn watch(&mut self, trial: usize, world: &World, now: f64, curves: &mut Curves) -> Next {
        while self.has_retired.get(self.heat / 2) == Some(&true) {
            self.heat += 2;
        }
        let Some(&search) = Search::ALL.get(self.heat / 2) else { return Next::Trial };
        let (course, is_building) =
            (self.course.get_or_insert_with(|| world.clone()), self.heat.is_multiple_of(2));
        let Some(started) = self.watch.started.take() else {
            if world.steps_taken() % REST != REST - 1 {
                return Next::Step;
            }
            self.watch.started = Some(now);
            without_threads(|| {
                for _ in 0..self.watch.repeats {
                    if is_building {
                        course.set_search(search).ok();
                    } else {
                        std::hint::black_box(course.mean_neighbors());
                    }
                }
            });
            return Next::Clock;
        };
        if let Some(seconds) = self.watch.note(now - started) {
            if is_building {
                self.built_in = seconds;
            } else {
                curves.points(search.name()).push([COUNTS[trial].into(), self.built_in, seconds]);
                self.has_retired[self.heat / 2] = seconds > LONGEST;
            }
            self.heat += 1;
        }
        Next::Step
    }
}
