//! A hawk flies through flocks that heed a radius, or their seven nearest.
//!
//! A point has a step, the mean number of parts then, and how many attacks that mean is of.

use volery::World;
use volery::measure::{Link, Measure};

use super::{Curves, Experiment, Next};

/// Each kind's name and `nearest`. They take turns.
const KINDS: [(&str, u32); 2] = [("metric", 0), ("topological", 7)];
const ATTACKS: usize = 6;
const STEPS: u64 = 800;
const GAP: u64 = 40;
/// Both kinds are split into parts by this distance. By its own rule a topological straggler is never lost.
const APART: f64 = 3.0;

#[derive(Default)]
pub struct Attacks {}

impl Experiment for Attacks {
    fn trials(&self) -> usize {
        KINDS.len() * ATTACKS
    }

    fn set_up(&mut self, trial: usize) -> String {
        let ((kind, nearest), seed) = (KINDS[trial % KINDS.len()], trial / KINDS.len() + 1);
        let both = "model = 'vicsek'\nspeed = 0.1\nnoise = 0";
        // At the start, the default radius holds seven too.
        // The hawk goes once it has passed, or the view would follow it.
        format!(
            "description = 'a {kind} flock'
            seed = {seed}
            world = {{ size = [9.5, 9.5], edges = 'open' }}
            [groups.hawk]
            {both}
            agents = [[14, 4.75, -1, 0]]
            chase = {{ target = 'birds', weight = 0 }}
            length = 1
            [groups.birds]
            {both}
            count = 200
            heading = [1, 0]
            nearest = {nearest}
            flee = {{ from = 'hawk', radius = 2, weight = 0.1 }}
            length = 0.35
            [[edits]]
            step = 160
            set = ['groups.hawk.count=0']"
        )
    }

    fn speed(&self) -> f64 {
        10.0
    }

    fn watch(&mut self, trial: usize, world: &World, _: f64, curves: &mut Curves) -> Next {
        let step = world.steps_taken();
        if step.is_multiple_of(GAP) {
            let parts = world.flock_of(&[1]).linked(Link::Within(APART)).measure(Measure::Flocks);
            let points = curves.points(KINDS[trial % KINDS.len()].0);
            match points.get_mut((step / GAP) as usize) {
                Some([_, mean, attacks]) => {
                    *attacks += 1.0;
                    *mean += (parts - *mean) / *attacks;
                }
                None => points.push([step as f64, parts, 1.0]),
            }
        }
        if step < STEPS { Next::Step } else { Next::Trial }
    }
}
