//! What the experiments share: worlds from text, many at once, and means.

use volery::measure::Series;
use volery::{Scene, World};
use volery_io::Result;

use crate::trial;

/// A value, the mean of what was measured at it, and that mean's error.
pub(super) type Point = (f64, f64, f64);

pub(super) fn world(seed: u64, text: &str) -> Result<World> {
    Ok(World::new(&Scene { seed, ..Scene::from_toml(text).map_err(volery::Error::from)? })?)
}

/// Does `run` for each of `values` with each of so many seeds, on all cores, and gives a list for each value.
pub(super) fn each<V: Copy + Sync, T: Send>(
    values: &[V],
    seeds: u64,
    run: impl Fn(V, u64) -> Result<T> + Sync,
) -> Result<Vec<Vec<T>>> {
    let jobs: Vec<(V, u64)> =
        values.iter().flat_map(|&value| (1..=seeds).map(move |seed| (value, seed))).collect();
    let mut results = trial::share(&jobs, |_| 0, |&(value, seed)| run(value, seed)).into_iter();
    values.iter().map(|_| results.by_ref().take(seeds as usize).collect()).collect()
}

/// Reads a world so many times, after each stretch of so many steps.
pub(super) fn sample<T>(world: &mut World, samples: u64, every: u64, read: impl Fn(&World) -> T) -> Vec<T> {
    let step = |_| {
        world.advance(every);
        read(world)
    };
    (0..samples).map(step).collect()
}

/// The mean of `numbers` at `value`, with an error that allows for their being correlated.
pub(super) fn point(value: f64, numbers: impl IntoIterator<Item = f64>) -> Point {
    let statistics = numbers.into_iter().collect::<Series>().statistics();
    (value, statistics.mean, statistics.error)
}

pub(super) fn mean(numbers: impl IntoIterator<Item = f64>) -> f64 {
    point(0.0, numbers).1
}

/// For each of `values`, the mean of all that `run` gives with any seed.
pub(super) fn curve(
    values: &[f64],
    seeds: u64,
    run: impl Fn(f64, u64) -> Result<Vec<f64>> + Sync,
) -> Result<Vec<Point>> {
    Ok(values
        .iter()
        .zip(each(values, seeds, run)?)
        .map(|(&value, runs)| point(value, runs.concat()))
        .collect())
}

/// The mean at one of a curve's values.
pub(super) fn at(curve: &[Point], value: f64) -> f64 {
    curve.iter().find(|point| point.0 == value).map_or(f64::NAN, |point| point.1)
}
