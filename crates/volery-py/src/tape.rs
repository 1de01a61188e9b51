//! Frames and their measures, kept in memory as the columns of a table.

use std::collections::TryReserveError;
use std::io::{self, ErrorKind};
use std::num::NonZeroU64;
use std::path::PathBuf;

use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use volery::measure::Measure;
use volery::{Frame, Scene, World};
use volery_io::Sink;
use volery_io::tracks::{self, Options, Watcher};
use volery_io::{Interest, Remote};

use crate::crew::{Alarm, Crew};
use crate::errors::bad_input;
use crate::measure;

/// The fields of a [`Tape`] by their names, as arrays.
pub type Columns = Py<PyDict>;

/// Frames one after the other.
#[derive(Default)]
pub struct Tape {
    /// These have an item for each frame.
    steps: Vec<u64>,
    times: Vec<f64>,
    counts: Vec<u64>,
    /// A row of measures for each frame.
    measures: Vec<f64>,
    /// These have an item or a vector for each agent of each frame.
    ids: Vec<u32>,
    groups: Vec<u16>,
    positions: Vec<f64>,
    velocities: Vec<f64>,
}

impl Tape {
    /// Hands its memory to Python, without a copy.
    pub fn into_columns(self, py: Python) -> PyResult<Columns> {
        let columns = PyDict::new(py);
        columns.set_item("steps", self.steps.into_pyarray(py))?;
        columns.set_item("times", self.times.into_pyarray(py))?;
        columns.set_item("counts", self.counts.into_pyarray(py))?;
        columns.set_item("measures", self.measures.into_pyarray(py))?;
        columns.set_item("ids", self.ids.into_pyarray(py))?;
        columns.set_item("groups", self.groups.into_pyarray(py))?;
        columns.set_item("positions", self.positions.into_pyarray(py))?;
        columns.set_item("velocities", self.velocities.into_pyarray(py))?;
        Ok(columns.unbind())
    }

    fn reserve(&mut self, rows: usize, dimensions: usize) -> io::Result<()> {
        let mut reserve = || -> Result<(), TryReserveError> {
            self.positions.try_reserve(rows.saturating_mul(dimensions))?;
            self.velocities.try_reserve(rows.saturating_mul(dimensions))?;
            self.ids.try_reserve(rows)?;
            self.groups.try_reserve(rows)
        };
        reserve().map_err(|_| {
            let size = (rows as f64 + self.ids.len() as f64) * (6 + 16 * dimensions) as f64 / 1e9;
            let advice = "keep fewer frames with `every`, or stream them to a file with `run`";
            io::Error::new(ErrorKind::OutOfMemory, format!("the frames need {size:.0} GB; {advice}"))
        })
    }

    fn mark(&mut self, step: u64, time: f64, agents: usize) {
        self.steps.push(step);
        self.times.push(time);
        self.counts.push(agents as u64);
    }

    fn keep(&mut self, frame: &Frame) -> io::Result<()> {
        self.reserve(frame.ids.len(), frame.dimensions)?;
        self.ids.extend_from_slice(&frame.ids);
        self.groups.extend_from_slice(&frame.groups);
        self.positions.extend_from_slice(&frame.positions);
        self.velocities.extend_from_slice(&frame.velocities);
        Ok(())
    }
}

/// Fills a tape from a run.
pub struct Taping {
    pub tape: Tape,
    first: u64,
    every: NonZeroU64,
    keeps_agents: bool,
    measures: Vec<String>,
}

impl Taping {
    /// For the next `steps` of `world`. A flock's frames that cannot fit are refused now.
    pub fn new(
        world: &World,
        steps: u64,
        every: NonZeroU64,
        keeps_agents: bool,
        measures: Vec<String>,
    ) -> io::Result<Self> {
        let mut tape = Tape::default();
        if keeps_agents && !world.scene().is_crowd() {
            let frames = ((steps / every) as usize).saturating_add(1);
            tape.reserve(frames.saturating_mul(world.len()), world.scene().dimensions())?;
        }
        Ok(Self { tape, first: world.steps_taken(), every, keeps_agents, measures })
    }

    fn is_due(&self, step: u64) -> bool {
        (step - self.first) % self.every == 0
    }
}

impl Sink for Taping {
    fn wants(&self, step: u64, _is_last: bool) -> bool {
        self.keeps_agents && self.is_due(step)
    }

    fn write(&mut self, frame: &Frame, _scene: &Scene) -> io::Result<()> {
        self.tape.keep(frame)
    }

    fn looks_at(&self, step: u64, _is_last: bool) -> Interest {
        let is_plain = self.measures.iter().all(|name| name == Measure::Polarization.name());
        if is_plain { Interest::Polarization } else { Interest::World }.only_if(self.is_due(step))
    }

    fn glance(&mut self, world: &mut dyn Remote) -> io::Result<()> {
        self.tape.mark(world.steps_taken(), world.time(), world.agents());
        let polarization = world.measure(Measure::Polarization)?.unwrap_or(f64::NAN);
        self.tape.measures.extend(self.measures.iter().map(|_| polarization));
        Ok(())
    }

    fn look(&mut self, world: &World) -> io::Result<()> {
        self.tape.mark(world.steps_taken(), world.time(), world.len());
        let mut flock = None;
        for name in &self.measures {
            // An edit may have taken a line or an area away.
            let value = measure::named(flock.get_or_insert_with(|| world.flock()), Some(world), name);
            self.tape.measures.push(value.unwrap_or(f64::NAN));
        }
        Ok(())
    }
}

/// Fills a tape from a file.
struct Reading<'a>(Tape, &'a Alarm);

impl Watcher for Reading<'_> {
    fn watch(&mut self, frame: &Frame) -> volery_io::Result<()> {
        if !self.1.is_quiet() {
            return Err(volery_io::Error::new("the reading was stopped"));
        }
        self.0.mark(frame.step, frame.time, frame.ids.len());
        Ok(self.0.keep(frame)?)
    }
}

/// The frames of a file, with their dimensions, the names of their groups and the period of each axis.
#[pyfunction]
pub fn read_trajectory(
    py: Python,
    path: PathBuf,
    frame_rate: Option<f64>,
    unit: Option<f64>,
    period: Vec<f64>,
) -> PyResult<(Columns, usize, Vec<String>, Vec<f64>)> {
    let options = Options { frame_rate, unit, period, ..Options::default() };
    let read = Crew { threads: 0 }.long(py, move |alarm| {
        let read = tracks::read(&path, &options, |_| Ok(Reading(Tape::default(), alarm)));
        read.map(|(Reading(tape, _), facts)| (tape, facts))
    })?;
    let (tape, facts) = read.map_err(bad_input)?;
    Ok((tape.into_columns(py)?, facts.dimensions, facts.groups, facts.period))
}
