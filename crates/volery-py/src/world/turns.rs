//! How a thread gets its turn at a world, and on which threads its job then runs.

use std::sync::{MutexGuard, PoisonError, TryLockError};

use numpy::{Element, PyArrayDyn, PyArrayMethods};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;

use super::World;
use crate::crew;
use crate::errors::{bad_scene, failed_run};
use crate::run::Run;
use crate::state::State;

impl World {
    /// The engine's world, with its agents up to date.
    pub(super) fn lock(&self, py: Python) -> PyResult<MutexGuard<'_, State>> {
        let mut guard = self.lock_as_it_is(py)?;
        if guard.lag() > 0 {
            let state = &mut *guard;
            self.crew.brief(py, state.world.len(), || state.fetch())?.map_err(bad_scene)?;
        }
        Ok(guard)
    }

    /// The one way to the engine's world. It leaves the agents on their device.
    pub(super) fn lock_as_it_is(&self, py: Python) -> PyResult<MutexGuard<'_, State>> {
        if crew::is_handling_signal() && matches!(self.state.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(PyRuntimeError::new_err("a signal handler cannot use a world that is being stepped"));
        }
        let _turn = self.queue.lock_py_attached(py);
        Ok(self.state.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn read<T: Send>(
        &self,
        py: Python,
        job: impl FnOnce(&volery::World) -> T + Send,
    ) -> PyResult<T> {
        let world = &self.lock(py)?.world;
        self.crew.brief(py, world.len(), || job(world))
    }

    pub(super) fn edit<T: Send>(
        &self,
        py: Python,
        job: impl FnOnce(&mut volery::World) -> volery::Result<T> + Send,
    ) -> PyResult<volery::Result<T>> {
        let state = &mut *self.lock(py)?;
        let result = self.crew.brief(py, state.world.len(), || job(&mut state.world))?;
        state.is_edited |= result.is_ok();
        Ok(result)
    }

    /// A new array with an item for each agent, or with a vector.
    pub(super) fn column<'py, T: Element>(
        &self,
        py: Python<'py>,
        is_vector: bool,
        read: fn(&volery::World, &mut [T]),
    ) -> PyResult<Bound<'py, PyArrayDyn<T>>> {
        let world = &self.lock(py)?.world;
        let shape = [world.len(), world.scene().dimensions()];
        let array = PyArrayDyn::zeros(py, &shape[..=usize::from(is_vector)], false);
        let mut borrowed = array.readwrite();
        let items = borrowed.as_slice_mut()?;
        self.crew.brief(py, world.len(), || read(world, items))?;
        Ok(array)
    }

    /// Does a job that takes steps. One that writes files needs a pool however small the world is.
    pub(super) fn run<T: Send>(
        &self,
        py: Python,
        writes: bool,
        job: impl FnOnce(Run) -> std::io::Result<T> + Send,
    ) -> PyResult<T> {
        self.run_in(py, &mut *self.lock(py)?, writes, job)
    }

    pub(super) fn run_in<T: Send>(
        &self,
        py: Python,
        state: &mut State,
        writes: bool,
        job: impl FnOnce(Run) -> std::io::Result<T> + Send,
    ) -> PyResult<T> {
        let result = if !writes && self.crew.is_alone(state.world.len()) {
            crew::long_alone(py, |goes_on| job(Run { state, goes_on }))
        } else {
            self.crew.long(py, |alarm| job(Run { state, goes_on: &mut || alarm.is_quiet() }))
        };
        result?.map_err(failed_run)
    }
}
