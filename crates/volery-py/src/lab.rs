//! Sweeps and tuning.

use std::path::PathBuf;

use pyo3::prelude::*;
use serde_json::{Value, json};
use volery_io::{Error, Result};
use volery_lab::Journal;
use volery_lab::sweep::{Plan, Sweep, Table, Variation};
use volery_lab::tune::{Entry, Host, Progress, Study, Tuner};

use crate::crew::{Alarm, Crew};
use crate::errors::{bad_input, bad_scene, bad_value};
use crate::names::{self, Changes};
use crate::scene::Scene;
use crate::world::World;

/// How a sweep or a search is carried out, which changes none of its results.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Job {
    threads: usize,
    journal: Option<PathBuf>,
    /// Called with how much is done, and of how much.
    progress: Option<Py<PyAny>>,
}

impl Job {
    fn open_journal(&self) -> Result<Option<Journal>> {
        self.journal.as_deref().map(Journal::open).transpose()
    }

    fn tell(&self, alarm: &Alarm, done: usize, of: usize) {
        if let Some(progress) = &self.progress {
            alarm.call(|py| progress.call1(py, (done, of)).map(drop));
        }
    }
}

/// A [`Sweep`] whose `vary` is JSON: for each name a list of values, or text as on the command line.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Design {
    vary: String,
    replicates: u32,
    burn_in: Option<u64>,
    every: u64,
    keep_density: bool,
    measures: Vec<String>,
}

/// Runs a sweep, and gives all that is known of its table as JSON.
#[pyfunction]
#[expect(clippy::needless_pass_by_value, reason = "PyO3 lends only its classes")]
pub fn sweep(py: Python, scene: &Scene, design: Design, job: Job) -> PyResult<String> {
    let Design { vary, replicates, burn_in, every, keep_density, measures } = design;
    let vary =
        serde_json::from_str::<Changes>(&vary).map_err(bad_value)?.into_iter().map(|(name, values)| {
            match (names::qualified(&name), values) {
                (name, Value::String(text)) => format!("{name}={text}").parse(),
                (name, Value::Array(values)) => Ok(Variation::new(name, values)),
                (name, value) => Ok(Variation::new(name, [value])),
            }
        });
    let vary = vary.collect::<volery::Result<_>>().map_err(bad_input)?;
    let sweep = Sweep { vary, replicates, burn_in, every, keep_density, measures };
    let table = Crew { threads: job.threads }.long(py, |alarm| {
        let plan = Plan::new(&scene.0, &sweep)?.stopped_by(&alarm.flag);
        let table = plan.run(job.open_journal()?.as_mut(), &|progress| {
            job.tell(alarm, progress.done, progress.of);
            alarm.is_quiet()
        })?;
        describe(&table)
    })?;
    table.map_err(bad_scene)
}

fn describe(table: &Table) -> Result<String> {
    let (mut means, mut plots) = (Changes::new(), Changes::new());
    for name in table.measures() {
        let column = table.column(name)?.into_iter().map(|it| [it.mean, it.error]);
        means.insert(name.into(), json!(column.collect::<Vec<_>>()));
        plots.insert(name.into(), table.plot(name)?.svg().into());
    }
    let description = json!({
        "header": table.header(),
        "rows": table.cells().collect::<Vec<_>>(),
        "parameters": table.parameters,
        "combinations": table.combinations().map(|rows| &rows[0].values).collect::<Vec<_>>(),
        "means": means,
        "plots": plots,
    });
    Ok(description.to_string())
}

/// Searches, and gives the report as JSON and as text.
///
/// `study` is the JSON of a study without its scenes, each of which comes with whether it is held out.
#[pyfunction]
#[expect(clippy::needless_pass_by_value, reason = "PyO3 lends only its classes")]
pub fn tune(
    py: Python,
    study: &str,
    scenes: Vec<(Py<Scene>, bool)>,
    objective: Option<Py<PyAny>>,
    job: Job,
) -> PyResult<(String, String)> {
    let text = names::text(serde_json::from_str(study).map_err(bad_value)?).map_err(bad_input)?;
    // Lines of a text that the caller never saw are no help.
    let unplaced = |error: Error| bad_scene(error.cause);
    let mut study = Study { source: None, ..Study::from_toml(&text).map_err(unplaced)? };
    study.scenes.extend(scenes.iter().map(|(scene, held_out)| {
        let loaded = &*scene.get().0;
        Entry {
            scene: Some(loaded.name().into()),
            loaded: Some(loaded.clone()),
            held_out: *held_out,
            ..Entry::default()
        }
    }));
    let report = Crew { threads: job.threads }.long(py, |alarm| {
        let cost = objective.as_ref().map(|objective| {
            move |world| {
                // The other threads are busy with other runs.
                let world = World::adopt(world, 1);
                alarm.call(|py| objective.call1(py, (world,))?.extract(py)).unwrap_or(f64::NAN)
            }
        });
        let host = Host { objective: cost.as_ref().map(|cost| cost as _), stop: Some(&alarm.flag) };
        Tuner::hosted(&study, host)?.run(job.open_journal()?.as_mut(), &|progress| {
            if let Progress::Generation { number, .. } = progress {
                job.tell(alarm, number, study.generations as usize);
            }
        })
    })?;
    let report = report.map_err(unplaced)?;
    Ok((json!(report).to_string(), report.to_string()))
}
