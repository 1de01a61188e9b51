//! Single runs: their starts, their measures, and many of them on all cores.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::iter::{ParallelBridge, ParallelIterator};
use serde_json::{Value, json};
use volery::measure::{Measure, Series};
use volery::scene::{Agents, Formation, Rows};
use volery::{Error, Scene, World};
use volery_io::Result;

use crate::dice::Dice;
use crate::keys;

/// A number to take from a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Reading<'a> {
    /// The name of a [`Measure`], or a dotted path into the JSON of [`World::crowd_measures`].
    pub measure: &'a str,
    /// The step from which samples are averaged; without one it is read at the end.
    pub burn_in: Option<u64>,
}

/// A flag that another thread may raise, to end all runs at their next step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stop<'a>(pub Option<&'a AtomicBool>);

impl Stop<'_> {
    /// Fails once it is raised.
    pub fn check(self) -> Result<()> {
        let is_raised = self.0.is_some_and(|flag| flag.load(Ordering::Relaxed));
        if is_raised { Err(volery_io::Error::new("the runs were stopped")) } else { Ok(()) }
    }
}

/// The scene with another seed, and with the starts that no seed moves shifted by up to `jitter` along each axis.
///
/// If that would put someone where the engine allows no start, only the seed changes.
pub(crate) fn another_start(scene: &Scene, dice: &mut Dice, jitter: f64) -> Scene {
    let plain = Scene { seed: dice.seed(), ..scene.clone() };
    if jitter == 0.0 {
        return plain;
    }
    let mut shifted = plain.clone();
    write_out_grids(&mut shifted);
    let dimensions = scene.dimensions();
    for group in shifted.groups.values_mut() {
        let Some(Agents::Rows(rows)) = &mut group.agents else { continue };
        let width = rows.iter().next().map_or(1, <[f64]>::len);
        let shift = |(column, value)| if column < dimensions { value + dice.around(jitter) } else { value };
        let values = rows.iter().flat_map(|row| row.iter().copied().enumerate()).map(shift).collect();
        *rows = Rows::new(width, values).expect("the rows keep their width");
    }
    if World::new(&shifted).is_ok() { shifted } else { plain }
}

/// Gives the walkers who stand in ranks and files a row each.
fn write_out_grids(scene: &mut Scene) {
    let Ok(world) = World::new(scene) else { return };
    let mut walkers: Vec<_> = world.walkers().collect();
    walkers.sort_by_key(|walker| walker.id);
    for (index, group) in scene.groups.values_mut().enumerate() {
        let Some(keys) = group.model.walker() else { continue };
        if keys.formation == Formation::Grid && group.agents.is_none() && keys.mothers.is_none() {
            // Sizes and speeds stay the group's, so that they can be tuned.
            let rows = walkers.iter().filter(|walker| walker.group == index).map(|walker| {
                let ([x, y], [goal_x, goal_y]) = (walker.position, walker.goal.unwrap_or([f64::NAN; 2]));
                [x, y, goal_x, goal_y]
            });
            (group.count, group.agents) = (None, Some(Agents::Rows(rows.collect())));
        }
    }
}

/// Runs a scene to its end, and takes the readings. Samples are `every` steps apart, and cost only what they need.
///
/// A run that ends before a reading's burn-in gives its last value.
pub(crate) fn sample(
    scene: &Scene,
    readings: &[Reading],
    every: u64,
    stop: Stop,
) -> Result<(World, Vec<Series>)> {
    stop.check()?;
    let mut world = World::new(scene)?;
    let mut all_samples = vec![Series::default(); readings.len()];
    let named =
        |reading: &Reading| Measure::ALL.into_iter().find(|measure| measure.name() == reading.measure);
    let measures: Vec<Option<Measure>> = readings.iter().map(named).collect();
    let mut next = readings.iter().filter_map(|reading| reading.burn_in).min().unwrap_or(u64::MAX);
    loop {
        // `volery_io::run` would read the clock twice a step, which a small flock feels.
        while world.steps_taken() < next.min(scene.steps) && !world.is_finished() {
            stop.check()?;
            world.step();
            if let Some(error) = world.failed_edit() {
                return Err(error.clone().into());
            }
        }
        let step = world.steps_taken();
        let is_last = step == scene.steps || world.is_finished();
        let (flock, mut crowd) = (world.flock(), None);
        for ((reading, measure), samples) in readings.iter().zip(&measures).zip(&mut all_samples) {
            // The world that a crowd has left says nothing of how it walked.
            let is_due = reading.burn_in.is_some_and(|burn_in| step >= burn_in) && !world.is_finished();
            if is_due || is_last && samples.statistics().samples == 0 {
                let value = match measure {
                    Some(measure) => flock.get(*measure),
                    None => Some(read(
                        crowd.get_or_insert_with(|| json!(world.crowd_measures())),
                        reading.measure,
                    )?),
                };
                if let Some(value) = value {
                    samples.push(value);
                }
            }
        }
        drop(flock);
        if is_last {
            return Ok((world, all_samples));
        }
        next = next.saturating_add(every);
    }
}

/// The number at a dotted path in the JSON of some measures.
///
/// # Errors
/// If there is none; the error names the likeliest path.
pub fn read(measures: &Value, path: &str) -> volery::Result<f64> {
    keys::at(measures, path).as_f64().ok_or_else(|| {
        let known = keys::leaves(measures, &|_| false);
        if known.iter().any(|(known, _)| known == path) {
            return Error::new("", format!("the measure `{path}` is not a finite number"));
        }
        Error::new("", format!("there is no measure `{path}`"))
            .suggesting(path, known.iter().map(|(path, _)| path.as_str()))
    })
}

/// Does each job on one thread of the current pool, and gives the results in the jobs' order.
///
/// The jobs with the most `work` go first, so that no thread is left alone with one at the end.
pub(crate) fn share<J: Sync, T: Send>(
    jobs: &[J],
    work: impl Fn(&J) -> u64,
    task: impl Fn(&J) -> T + Sync,
) -> Vec<T> {
    let mut queue: Vec<(usize, &J)> = jobs.iter().enumerate().collect();
    queue.sort_by_key(|(_, job)| Reverse(work(job)));
    let mut results: Vec<(usize, T)> =
        queue.into_iter().par_bridge().map(|(at, job)| (at, task(job))).collect();
    results.sort_by_key(|&(at, _)| at);
    results.into_iter().map(|(_, result)| result).collect()
}
