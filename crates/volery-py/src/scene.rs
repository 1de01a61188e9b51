//! Scenes, which never change once they are made.

use std::path::PathBuf;
use std::sync::Arc;

use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use serde_json::json;
use volery::scene::{Agents, BUILTINS, Rows};
use volery_io::LoadedScene;

use crate::errors::{bad_scene, bad_value};
use crate::names::{self, Changes};

/// What errors and tables call a scene that has no name or file.
const UNNAMED: &str = "scene";

/// The rows of agents of the group at an index.
type Table<'py> = (usize, Bound<'py, PyArray2<f64>>);

/// A scene with its files read in.
#[pyclass(frozen, module = "volery._native")]
pub struct Scene(pub Arc<LoadedScene>);

impl From<volery::Scene> for Scene {
    fn from(scene: volery::Scene) -> Self {
        Self(LoadedScene::from_scene(UNNAMED, scene).into())
    }
}

#[pymethods]
impl Scene {
    #[staticmethod]
    fn open(py: Python, name: PathBuf) -> PyResult<Self> {
        Ok(Self(py.detach(|| LoadedScene::open(name, &[])).map_err(bad_scene)?.into()))
    }

    #[staticmethod]
    fn parse(text: String) -> PyResult<Self> {
        Ok(Self(LoadedScene::from_text(UNNAMED, text, &[]).map_err(bad_scene)?.into()))
    }

    #[staticmethod]
    fn compose(changes: &str) -> PyResult<Self> {
        let changes = serde_json::from_str(changes).map_err(bad_value)?;
        let (text, later) = names::document(changes).map_err(bad_scene)?;
        let loaded = LoadedScene::from_text(UNNAMED, text, &[]).map_err(|error| bad_scene(error.cause))?;
        Self::from(loaded.scene).changed(later)
    }

    /// The scene whose [`Scene::parts`] these are.
    #[staticmethod]
    fn assemble(parameters: &str, tables: Vec<(usize, PyReadonlyArray2<f64>)>) -> PyResult<Self> {
        let mut scene: volery::Scene = serde_json::from_str(parameters).map_err(bad_value)?;
        for (at, table) in tables {
            let rows = Rows::new(table.shape()[1], table.to_vec()?).map_err(bad_scene)?;
            if let Some((_, group)) = scene.groups.get_index_mut(at) {
                (group.count, group.agents) = (None, Some(Agents::Rows(rows)));
            }
        }
        scene.validate().map_err(bad_scene)?;
        Ok(scene.into())
    }

    /// The parameters as JSON, and the rows of agents, which can be too many for that and can hold NaN.
    fn parts<'py>(&self, py: Python<'py>) -> PyResult<(String, Vec<Table<'py>>)> {
        let (mut scene, mut tables) = (self.0.scene.clone(), Vec::new());
        for (at, group) in scene.groups.values_mut().enumerate() {
            if let Some(Agents::Rows(rows)) = group.agents.take() {
                let shape = [rows.iter().len(), rows.iter().next().map_or(1, <[f64]>::len)];
                tables.push((at, PyArray1::from_iter(py, rows.iter().flatten().copied()).reshape(shape)?));
            }
        }
        Ok((json!(scene).to_string(), tables))
    }

    /// Itself, or the scene that starts with the agents of its snapshot.
    fn at_start(&self) -> PyResult<Self> {
        Ok(Self(LoadedScene::clone(&self.0).at_start().map_err(bad_scene)?.into()))
    }

    fn replace(&self, changes: &str) -> PyResult<Self> {
        self.changed(serde_json::from_str(changes).map_err(bad_value)?)
    }

    fn get(&self, name: &str) -> PyResult<String> {
        Ok(names::value(&self.0.scene, name).map_err(bad_scene)?.to_string())
    }

    fn to_toml(&self) -> PyResult<String> {
        self.0.scene.to_toml().map_err(bad_scene)
    }

    fn equals(&self, other: &Self) -> bool {
        self.0.scene == other.0.scene
    }

    /// What the command line warns of.
    fn notes(&self) -> Vec<String> {
        self.0.scene.caveat().into_iter().chain(self.0.scene.member_notes()).collect()
    }

    #[getter]
    fn name(&self) -> String {
        self.0.name().display().to_string()
    }

    #[getter]
    fn dimensions(&self) -> usize {
        self.0.scene.dimensions()
    }

    #[getter]
    fn population(&self) -> usize {
        self.0.scene.population()
    }

    #[getter]
    fn is_crowd(&self) -> bool {
        self.0.scene.is_crowd()
    }

    #[getter]
    fn group_names(&self) -> Vec<String> {
        self.0.scene.groups.keys().cloned().collect()
    }
}

impl Scene {
    fn changed(&self, changes: Changes) -> PyResult<Self> {
        if changes.is_empty() {
            return Ok(Self(Arc::clone(&self.0)));
        }
        let settings = names::settings(&self.0.scene, changes).map_err(bad_scene)?;
        Ok(Self(self.0.with(&settings).map_err(bad_setting)?.into()))
    }
}

/// The caller never wrote `PATH=VALUE`, and the key says which was at fault.
fn bad_setting(mut error: volery_io::Error) -> PyErr {
    error.place.take_if(|place| matches!(**place, volery_io::Place::Setting(_)));
    bad_scene(error)
}

/// The names of the built-in scenes.
#[pyfunction]
pub fn scene_names() -> Vec<&'static str> {
    BUILTINS.iter().map(|builtin| builtin.name).collect()
}

/// The JSON Schema of a scene.
#[pyfunction]
pub fn schema() -> String {
    volery::Scene::schema().to_string()
}
