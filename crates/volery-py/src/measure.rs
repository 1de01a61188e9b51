//! Measures by their names, of a world or of plain arrays.

use numpy::{PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use serde_json::json;
use volery::measure::{Flock, Link, Measure, Series};
use volery::{Error, Frame, Result, World};
use volery_lab::read_measure;

use crate::crew::Crew;
use crate::errors::bad_input;

/// The names of the groups to measure, or none for all, and the distance that joins sub-flocks.
#[derive(FromPyObject)]
pub struct Selection(Option<Vec<String>>, Option<f64>);

impl Selection {
    pub fn is_everybody(&self) -> bool {
        self.0.is_none()
    }

    /// Those agents of a world.
    pub fn flock(self, world: &World) -> Result<Flock<'_>> {
        let groups = &world.scene().groups;
        let index = |name: &String| {
            groups.get_index_of(name).ok_or_else(|| {
                Error::new("group", format!("there is none called {name:?}"))
                    .suggesting(name, groups.keys().map(String::as_str))
            })
        };
        let flock = match self.0 {
            Some(names) => world.flock_of(&names.iter().map(index).collect::<Result<Vec<_>>>()?),
            None => world.flock(),
        };
        Ok(linked(flock, self.1))
    }
}

fn linked(flock: Flock, distance: Option<f64>) -> Flock {
    match distance {
        Some(distance) => flock.linked(Link::Within(distance)),
        None => flock,
    }
}

/// A measure of a flock, or by its dotted path one of the crowd of a world. It is NaN for too few agents.
pub fn named(flock: &Flock, world: Option<&World>, name: &str) -> Result<f64> {
    let unknown = match name.parse() {
        Ok(measure) => return Ok(flock.get(measure).unwrap_or(f64::NAN)),
        Err(unknown) => unknown,
    };
    let mut known = json!(world.and_then(World::crowd_measures).ok_or(unknown)?);
    for measure in Measure::ALL {
        known[measure.name()] = 0.into();
    }
    read_measure(&known, name)
}

/// Fails unless the world has each of these measures.
pub fn check(world: &World, names: &[String]) -> Result<()> {
    let mut others = names.iter().filter(|name| name.parse::<Measure>().is_err());
    others.try_for_each(|name| named(&world.flock(), Some(world), name).map(drop))
}

/// Measures of agents that no world holds. A velocity that is not known is NaN.
#[pyfunction]
#[expect(clippy::needless_pass_by_value, reason = "PyO3 lends no arrays")]
pub fn measure_arrays(
    py: Python,
    names: Vec<String>,
    positions: PyReadonlyArray2<f64>,
    velocities: PyReadonlyArray2<f64>,
    period: Vec<f64>,
    link: Option<f64>,
) -> PyResult<Vec<f64>> {
    let (agents, dimensions) = (positions.shape()[0], positions.shape()[1]);
    let frame = Frame {
        dimensions,
        ids: (0..agents as u32).collect(),
        groups: vec![0; agents],
        positions: positions.to_vec()?,
        velocities: velocities.to_vec()?,
        ..Frame::default()
    };
    let values: Result<_> = Crew { threads: 0 }.brief(py, agents, || {
        let flock = linked(Flock::of_frame(&frame, &period), link);
        names.iter().map(|name| named(&flock, None, name)).collect()
    })?;
    values.map_err(bad_input)
}

/// What equally spaced samples come to, as JSON.
#[pyfunction]
#[expect(clippy::needless_pass_by_value, reason = "PyO3 lends no arrays")]
pub fn statistics(samples: PyReadonlyArray1<f64>) -> String {
    let mut series = Series::default();
    samples.as_array().iter().for_each(|&sample| series.push(sample));
    json!(series.statistics()).to_string()
}
