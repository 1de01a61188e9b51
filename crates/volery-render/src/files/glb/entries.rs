//! The entries of a glTF index that each agent has. As trees of values they would take most of a bake's time.

use glam::{Quat, Vec3};
use serde::Serialize;

/// The code of `f32` among the types of components.
const FLOAT: u32 = 5126;

/// A mesh with a place and a size.
#[derive(Serialize)]
pub(super) struct Node {
    pub name: String,
    mesh: usize,
    translation: [f32; 3],
    rotation: [f32; 4],
    scale: [f32; 3],
}

impl Node {
    pub fn new(name: String, mesh: usize, (at, turn): (Vec3, Quat), scale: Vec3) -> Self {
        Self { name, mesh, translation: at.into(), rotation: turn.into(), scale: scale.into() }
    }
}

/// Some numbers in a view of the buffer.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor<'a> {
    buffer_view: usize,
    byte_offset: u64,
    component_type: u32,
    count: usize,
    r#type: &'static str,
    #[serde(skip_serializing_if = "<[f64]>::is_empty")]
    min: &'a [f64],
    #[serde(skip_serializing_if = "<[f64]>::is_empty")]
    max: &'a [f64],
}

impl<'a> Accessor<'a> {
    /// One for `numbers` in rows of `width`, at an offset in a view. The least and the greatest of each column may
    /// be left empty.
    pub fn new(
        (buffer_view, byte_offset): (usize, u64),
        numbers: &[f32],
        width: usize,
        [min, max]: [&'a [f64]; 2],
    ) -> Self {
        let r#type = ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1];
        Self {
            buffer_view,
            byte_offset,
            component_type: FLOAT,
            count: numbers.len() / width,
            r#type,
            min,
            max,
        }
    }
}

/// The accessors of an animation's times and values.
#[derive(Serialize)]
pub(super) struct Sampler {
    pub input: usize,
    pub output: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interpolation: Option<&'static str>,
}

/// What a sampler moves.
#[derive(Serialize)]
pub(super) struct Channel {
    pub sampler: usize,
    pub target: Target,
}

#[derive(Serialize)]
pub(super) struct Target {
    pub node: usize,
    pub path: &'static str,
}
