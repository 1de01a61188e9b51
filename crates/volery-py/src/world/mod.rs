//! A world that Python threads can share, and all that reads or edits it.

mod turns;

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use numpy::{PyArray1, PyArrayDyn, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use volery::measure::Measure;
use volery::{Error, Search};

use crate::crew::Crew;
use crate::errors::{bad_input, bad_scene, bad_value, failed_run};
use crate::measure::{self, Selection};
use crate::names;
use crate::run::Look;
use crate::scene::Scene;
use crate::state::State;
use crate::tape::Columns;

/// A world, and the threads that it may use.
#[pyclass(frozen, module = "volery._native")]
pub struct World {
    state: Mutex<State>,
    /// Held while waiting for the state, so that a thread that steps in a loop lets the others have their turn.
    queue: Mutex<()>,
    crew: Crew,
}

type Rows<'py> = PyReadonlyArray2<'py, f64>;

impl World {
    /// A world that comes from no scene of Python's.
    pub fn adopt(world: volery::World, threads: usize) -> Self {
        Self::of(State { world, origin: None, is_edited: true, gpu: None }, Crew { threads })
    }

    fn of(state: State, crew: Crew) -> Self {
        Self { state: state.into(), queue: Mutex::default(), crew }
    }
}

#[pymethods]
impl World {
    #[new]
    fn new(py: Python, scene: &Scene, threads: usize) -> PyResult<Self> {
        let (crew, loaded) = (Crew { threads }, &scene.0);
        let world = crew.brief(py, loaded.scene.population(), || loaded.world())?.map_err(bad_scene)?;
        Ok(Self::of(State { world, origin: Some(Arc::clone(loaded)), is_edited: false, gpu: None }, crew))
    }

    #[staticmethod]
    fn restore(py: Python, snapshot: &[u8], threads: usize) -> PyResult<Self> {
        // No agent takes fewer bytes.
        let world = Crew { threads }.brief(py, snapshot.len() / 16, || volery::World::restore(snapshot))?;
        Ok(Self::adopt(world.map_err(bad_scene)?, threads))
    }

    fn snapshot<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        let mut bytes = Vec::new();
        self.read(py, |world| world.save(&mut bytes))?.map_err(failed_run)?;
        Ok(PyBytes::new(py, &bytes))
    }

    fn copy(&self, py: Python) -> PyResult<Self> {
        Ok(Self::of(self.lock(py)?.copy(), self.crew))
    }

    fn step(&self, py: Python, steps: u64) -> PyResult<()> {
        self.run_in(py, &mut *self.lock_as_it_is(py)?, false, |run| run.take(steps, &mut []))
    }

    fn record(
        &self,
        py: Python,
        steps: u64,
        every: NonZeroU64,
        keeps_agents: bool,
        measures: Vec<String>,
    ) -> PyResult<Columns> {
        self.read(py, |world| measure::check(world, &measures))?.map_err(bad_input)?;
        self.run(py, false, |run| run.record(steps, every, keeps_agents, measures))?.into_columns(py)
    }

    fn write_files(
        &self,
        py: Python,
        steps: u64,
        every: NonZeroU64,
        files: Vec<PathBuf>,
        look: Look,
    ) -> PyResult<()> {
        let style = look.check(self.lock(py)?.world.scene()).map_err(bad_input)?;
        self.run(py, !files.is_empty(), move |run| run.write(steps, every, &files, style))
    }

    fn front(&self, py: Python, steps: u64, angle: Option<f64>) -> PyResult<String> {
        self.run(py, false, |run| run.front(steps, angle))
    }

    fn positions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<f64>>> {
        self.column(py, true, volery::World::read_positions)
    }

    fn velocities<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<f64>>> {
        self.column(py, true, volery::World::read_velocities)
    }

    fn ids<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<u32>>> {
        self.column(py, false, volery::World::read_ids)
    }

    fn groups<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<u16>>> {
        self.column(py, false, volery::World::read_groups)
    }

    fn radii<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<f64>>> {
        Ok(PyArray1::from_vec(py, self.read(py, |world| world.frame().radii)?))
    }

    #[expect(clippy::needless_pass_by_value, reason = "PyO3 lends no arrays")]
    fn set_vectors(&self, py: Python, what: &str, rows: Rows) -> PyResult<()> {
        let write = match what {
            "positions" => volery::World::set_positions,
            "velocities" => volery::World::set_velocities,
            _ => volery::World::set_forces,
        };
        let numbers = rows.as_slice()?;
        self.edit(py, |world| write(world, numbers))?.map_err(bad_input)
    }

    fn clear_forces(&self, py: Python) -> PyResult<()> {
        self.lock(py)?.world.clear_forces();
        Ok(())
    }

    fn set(&self, py: Python, changes: &str) -> PyResult<()> {
        let changes = serde_json::from_str(changes).map_err(bad_value)?;
        self.edit(py, |world| world.apply(&names::settings(world.scene(), changes)?))?.map_err(bad_scene)
    }

    /// Each row has a position and a velocity, or a walker's position and its goal, which is NaN if it has none.
    #[expect(clippy::needless_pass_by_value, reason = "PyO3 lends no arrays")]
    fn add<'py>(&self, py: Python<'py>, group: &str, rows: Rows) -> PyResult<Bound<'py, PyArray1<u32>>> {
        let numbers = rows.as_slice()?;
        let ids = self.edit(py, |world| {
            let (dimensions, is_crowd) = (world.scene().dimensions(), world.scene().is_crowd());
            let rows = numbers.chunks_exact(2 * dimensions);
            let before = (rows.len() > 1).then(|| world.clone());
            let added = rows.enumerate().map(|(at, row)| {
                let id = match *row {
                    [x, y, goal_x, goal_y] if is_crowd => {
                        world.add_walker(group, [x, y], (!goal_x.is_nan()).then_some([goal_x, goal_y]))
                    }
                    _ => world.add_agent(group, &row[..dimensions], &row[dimensions..]),
                };
                id.map_err(|error| Error { message: format!("{} (row {at})", error.message), ..error })
            });
            let ids = added.collect::<volery::Result<Vec<u32>>>();
            if let Some(before) = before.filter(|_| ids.is_err()) {
                *world = before;
            }
            ids
        })?;
        Ok(PyArray1::from_vec(py, ids.map_err(bad_input)?))
    }

    #[expect(clippy::needless_pass_by_value, reason = "PyO3 lends no arrays")]
    fn remove(&self, py: Python, ids: PyReadonlyArray1<u32>) -> PyResult<usize> {
        let ids = ids.to_vec()?;
        self.edit(py, |world| Ok(world.remove_agents(ids)))?.map_err(bad_input)
    }

    fn startle(&self, py: Python, center: Vec<f64>, radius: f64) -> PyResult<usize> {
        self.edit(py, move |world| world.startle(&center, radius))?.map_err(bad_input)
    }

    fn send(&self, py: Python, id: u32, goal: [f64; 2]) -> PyResult<()> {
        self.edit(py, |world| world.send(id, goal))?.map_err(bad_input)
    }

    fn set_search(&self, py: Python, name: &str) -> PyResult<()> {
        let search = Search::ALL.into_iter().find(|search| search.name() == name).ok_or_else(|| {
            let error = Error::new("search", format!("there is none called {name:?}"));
            bad_input(error.suggesting(name, Search::ALL.iter().map(Search::name)))
        })?;
        let world = &mut self.lock(py)?.world;
        self.crew.brief(py, world.len(), || world.set_search(search))?.map_err(bad_input)
    }

    fn set_device(&self, py: Python, name: &str) -> PyResult<()> {
        let state = &mut *self.lock(py)?;
        py.detach(|| state.set_device(name)).map_err(bad_input)
    }

    fn device(&self, py: Python) -> PyResult<String> {
        Ok(self.lock_as_it_is(py)?.offload().map_or("cpu", |offload| offload.name()).into())
    }

    fn measures(&self, py: Python) -> PyResult<String> {
        self.read(py, |world| serde_json::json!(world.measures()).to_string())
    }

    fn measure(&self, py: Python, name: &str, selection: Selection) -> PyResult<f64> {
        if let State { world, gpu: Some((_, offload)), .. } = &mut *self.lock_as_it_is(py)?
            && offload.ahead() > 0
            && name == Measure::Polarization.name()
            && selection.is_everybody()
        {
            return py.detach(|| offload.polarization(world)).map_err(bad_scene);
        }
        let value = self.read(py, |world| measure::named(&selection.flock(world)?, Some(world), name))?;
        value.map_err(bad_input)
    }

    fn flock_sizes(&self, py: Python, selection: Selection) -> PyResult<Vec<usize>> {
        self.read(py, |world| selection.flock(world).map(|flock| flock.sizes().into()))?.map_err(bad_input)
    }

    fn correlation(&self, py: Python, selection: Selection) -> PyResult<(Vec<f64>, Vec<f64>, Vec<u64>)> {
        let found = self.read(py, |world| selection.flock(world).map(|flock| flock.correlation().clone()))?;
        found.map(|found| (found.distances, found.values, found.pairs)).map_err(bad_input)
    }

    fn hash(&self, py: Python) -> PyResult<u64> {
        self.read(py, volery::World::hash)
    }

    fn scene(&self, py: Python) -> PyResult<Scene> {
        Ok(self.lock(py)?.world.scene().clone().into())
    }

    fn len(&self, py: Python) -> PyResult<usize> {
        Ok(self.lock_as_it_is(py)?.world.len())
    }

    fn steps_taken(&self, py: Python) -> PyResult<u64> {
        Ok(self.lock_as_it_is(py)?.steps_taken())
    }

    fn steps_left(&self, py: Python) -> PyResult<u64> {
        let state = self.lock_as_it_is(py)?;
        Ok(state.world.scene().steps.saturating_sub(state.steps_taken()))
    }

    fn time(&self, py: Python) -> PyResult<f64> {
        let state = self.lock_as_it_is(py)?;
        Ok(state.offload().map_or(state.world.time(), |offload| offload.time(&state.world)))
    }

    fn dimensions(&self, py: Python) -> PyResult<usize> {
        Ok(self.lock_as_it_is(py)?.world.scene().dimensions())
    }

    fn is_finished(&self, py: Python) -> PyResult<bool> {
        Ok(self.lock_as_it_is(py)?.world.is_finished())
    }

    fn period(&self, py: Python) -> PyResult<Vec<f64>> {
        Ok(self.lock_as_it_is(py)?.world.period())
    }

    fn search(&self, py: Python) -> PyResult<&'static str> {
        Ok(self.lock_as_it_is(py)?.world.search().name())
    }

    fn threads(&self) -> usize {
        self.crew.threads
    }
}
