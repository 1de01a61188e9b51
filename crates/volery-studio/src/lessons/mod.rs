//! The lessons' experiments. Each is a row of trials, which the player shows as runs like any other.
//!
//! Their words, and the values that others have found, are in `page/lessons/`.

mod attack;
mod noise;
mod searches;
mod speed;
mod turn;

use serde_json::{Value, json};
use volery::World;

use crate::refusal;

/// What is run and measured.
trait Experiment: Send {
    /// How many runs it takes.
    fn trials(&self) -> usize;

    /// Gets ready for a trial, and returns the text of its scene.
    fn set_up(&mut self, trial: usize) -> String;

    /// The speed of playback that suits it.
    fn speed(&self) -> f64;

    /// Looks at a trial's world, at its start and after each step. `now` is in seconds.
    fn watch(&mut self, trial: usize, world: &World, now: f64, curves: &mut Curves) -> Next;
}

/// What an experiment wants after a look at the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    Step,
    /// To be told the time again at once, with nothing else done meanwhile.
    Clock,
    Trial,
}

/// The results so far.
#[derive(Debug, Default)]
struct Curves {
    /// Each point is an x, a y, and a third number whose meaning is the experiment's.
    named: Vec<(&'static str, Vec<[f64; 3]>)>,
    is_changed: bool,
}

impl Curves {
    /// The points of the curve `name`, to be changed.
    fn points(&mut self, name: &'static str) -> &mut Vec<[f64; 3]> {
        let at = self.named.iter().position(|curve| curve.0 == name).unwrap_or_else(|| {
            self.named.push((name, Vec::new()));
            self.named.len() - 1
        });
        self.is_changed = true;
        &mut self.named[at].1
    }
}

/// An experiment under way.
pub struct Lesson {
    name: String,
    experiment: Box<dyn Experiment>,
    /// How many trials have begun.
    begun: usize,
    curves: Curves,
    /// Whether the experiment has yet to see the world as it is now.
    pub is_due: bool,
}

// The static site fetches this module's code on demand, and can tell it only by its functions.
impl Lesson {
    #[inline(never)]
    pub fn new(name: &str) -> volery::Result<Self> {
        let experiment: Box<dyn Experiment> = match name {
            "speed" => Box::new(speed::Sizes::new(true)),
            "speed-unaligned" => Box::new(speed::Sizes::new(false)),
            "searches" => Box::new(searches::Race::new(false)),
            "searches-crowded" => Box::new(searches::Race::new(true)),
            "noise" => Box::new(noise::Sweep::new(&noise::ANGULAR)),
            "noise-vectorial" => Box::new(noise::Sweep::new(&noise::VECTORIAL)),
            "attack" => Box::new(attack::Attacks::default()),
            "turn" => Box::new(turn::Turns::default()),
            _ => return Err(refusal("there is no such experiment")),
        };
        Ok(Self { name: name.into(), experiment, begun: 0, curves: Curves::default(), is_due: false })
    }

    pub fn speed(&self) -> f64 {
        self.experiment.speed()
    }

    /// The text of the next trial's scene, if there is one more.
    pub fn next_trial(&mut self) -> Option<String> {
        let text = (self.begun < self.experiment.trials()).then(|| self.experiment.set_up(self.begun))?;
        (self.begun, self.is_due, self.curves.is_changed) = (self.begun + 1, true, true);
        Some(text)
    }

    pub fn watch(&mut self, world: &World, now: f64) -> Next {
        let next = self.experiment.watch(self.begun - 1, world, now, &mut self.curves);
        self.is_due = next == Next::Clock;
        next
    }

    /// Whether there is more to report than when this was last asked.
    pub fn has_news(&mut self) -> bool {
        std::mem::take(&mut self.curves.is_changed)
    }

    #[inline(never)]
    pub fn report(&self, status: &str) -> Value {
        let curves = self.curves.named.iter().map(|(name, points)| json!({ "name": name, "points": points }));
        json!({
            "experiment": self.name,
            "status": status,
            "trial": self.begun,
            "trials": self.experiment.trials(),
            "curves": curves.collect::<Value>(),
        })
    }
}

impl std::fmt::Debug for Lesson {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)
    }
}
