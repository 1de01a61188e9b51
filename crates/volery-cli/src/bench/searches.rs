//! `volery bench --searches`: what each neighbour search costs as a flock grows.

use std::time::{Duration, Instant};

use indicatif::HumanCount;
use serde::Serialize;
use volery::{Search, World};
use volery_io::Result;
use volery_lab::plot::{Axis, Plot, Series};

use super::Bench;
use super::case::{Case, Flock};
use crate::console::{self, counted};
use crate::{journal, plots};

/// A search is left out from the size at which a step of it would take longer, in seconds.
const LONGEST_STEP: f64 = 1.0;
/// How long each thing is repeated for, to keep its best time.
const PATIENCE: Duration = Duration::from_millis(30);

/// One search at one size. Its times are in seconds for the whole flock.
#[derive(Serialize)]
struct Cost {
    #[serde(flatten)]
    flock: Flock,
    threads: usize,
    build_seconds: f64,
    /// None with `nearest`, whose search is only made within a step.
    query_seconds: Option<f64>,
    step_seconds: f64,
    mean_neighbors: f64,
    /// After one step.
    hash: String,
}

impl Bench {
    /// Times each search on flocks up to the `largest`.
    pub(super) fn compare(&self, largest: Flock) -> Result<()> {
        volery_io::StagedFile::create_all(&self.out, &[])?;
        let mut costs: Vec<Cost> = Vec::new();
        let mut searches = Search::ALL.to_vec();
        for agents in sizes(largest.agents) {
            for slow in searches.extract_if(.., |search| !has_time(&costs, *search, agents)) {
                console::note(&format!(
                    "`{}` stops here: its next step would take over {LONGEST_STEP} s",
                    slow.name()
                ));
            }
            let world = self.world(&Case::Flock(Flock { agents, ..largest }).scene()?)?;
            for &search in &searches {
                let cost = self.cost(&world, Flock { agents, search, ..largest })?;
                if !self.json {
                    console::print(&cost.text(costs.last()))?;
                }
                costs.push(cost);
            }
        }
        let panels = panels(&costs);
        let contents: Vec<_> = self.out.iter().map(|name| plots::bytes(name, &panels)).collect();
        journal::write_all(&self.out, &contents)?;
        if self.json { console::print_json(&costs) } else { Ok(()) }
    }

    fn cost(&self, world: &World, flock: Flock) -> Result<Cost> {
        let mut world = world.clone();
        for _ in 0..self.warmup {
            world.step();
        }
        world.set_search(flock.search)?;
        let build_seconds = self.best(|| drop(world.set_search(flock.search)));
        let mut mean_neighbors = 0.0;
        let query_seconds = self.best(|| mean_neighbors = world.mean_neighbors());
        world.step();
        let hash = console::hash(&world);
        Ok(Cost {
            flock,
            threads: rayon::current_num_threads(),
            build_seconds,
            query_seconds: (flock.nearest == 0).then_some(query_seconds),
            step_seconds: self.best(|| world.step()),
            mean_neighbors,
            hash,
        })
    }

    /// The shortest time that `work` takes, in seconds.
    fn best(&self, mut work: impl FnMut()) -> f64 {
        let (begun, mut best, mut tries) = (Instant::now(), Duration::MAX, 0);
        // A flock that flies on for long would clump, and no longer be the one that is to be timed.
        while tries < self.repeat || (tries < 20 && begun.elapsed() < PATIENCE) {
            let start = Instant::now();
            work();
            (best, tries) = (best.min(start.elapsed()), tries + 1);
        }
        best.as_secs_f64()
    }
}

/// 100, 300, 1,000 and so on, and then the largest.
fn sizes(largest: u32) -> impl Iterator<Item = u32> {
    let sizes = (2..9).flat_map(|power| [1, 3].map(|factor| factor * 10_u32.pow(power)));
    sizes.take_while(move |&size| size < largest).chain([largest])
}

/// Whether a step is likely to be quick enough, by the last that was timed. The grid always is.
fn has_time(costs: &[Cost], search: Search, agents: u32) -> bool {
    let last = costs.iter().rfind(|cost| cost.flock.search == search && search != Search::GRID);
    last.is_none_or(|cost| {
        let growth = f64::from(agents) / f64::from(cost.flock.agents);
        cost.step_seconds * growth * if search == Search::BRUTE { growth } else { 1.0 } <= LONGEST_STEP
    })
}

fn panels(costs: &[Cost]) -> Vec<Plot> {
    let panel = |title: &str, seconds: fn(&Cost) -> Option<f64>| {
        let series = Search::ALL.map(|search| {
            let own = costs.iter().filter(|cost| cost.flock.search == search);
            let points = own.filter_map(|cost| Some((f64::from(cost.flock.agents), 1e3 * seconds(cost)?)));
            Series::measured(search.name(), points)
        });
        Plot { series: series.into(), ..Plot::new(title, Axis::log("agents"), Axis::log("milliseconds")) }
    };
    let mut panels = vec![
        panel("Building the search", |cost| Some(cost.build_seconds)),
        panel("Finding every agent's neighbours", |cost| cost.query_seconds),
        panel("A whole step", |cost| Some(cost.step_seconds)),
    ];
    panels.retain(|panel| !panel.series[0].points.is_empty());
    panels
}

impl Cost {
    /// Its line of the table, under those headings that the line `above` has not brought.
    fn text(&self, above: Option<&Self>) -> String {
        let Flock { model, agents, search, dimensions, .. } = self.flock;
        let heading = match above {
            None => format!(
                "{model} in {dimensions}D, {}\n\n     agents  search     build ms    query ms     step ms  neighbours  hash\n",
                counted(self.threads as u64, "thread")
            ),
            Some(above) => if above.flock.agents == agents { "" } else { "\n" }.into(),
        };
        let [build, query, step] = [Some(self.build_seconds), self.query_seconds, Some(self.step_seconds)]
            .map(|seconds| seconds.map_or_else(|| "-".into(), |seconds| format!("{:.3}", 1e3 * seconds)));
        let agents = HumanCount(agents.into()).to_string();
        format!(
            "{heading}{agents:>11}  {:<7}{build:>12}{query:>12}{step:>12}{:>12.2}  {}\n",
            search.name(),
            self.mean_neighbors,
            self.hash
        )
    }
}
