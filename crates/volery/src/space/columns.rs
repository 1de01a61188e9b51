//! Agents as a struct of arrays.

use fearless_simd::Simd;

use super::Point;
use super::column::Column;
use crate::lanes::{MAX_LANES, Vector, Wide};

/// One agent's state.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct State {
    pub id: u32,
    pub position: Point,
    pub velocity: Point,
    pub memory: Point,
}

/// An array for each axis; in 2D the third is empty.
pub(crate) type Axes = [Column<f32>; 3];

/// A group's agents. Each array runs on past the last agent, so that lanes can load from any agent.
#[derive(Clone, Debug)]
pub(crate) struct Columns {
    pub dimensions: usize,
    len: usize,
    pub id: Column<u32>,
    pub position: Axes,
    pub velocity: Axes,
    /// It is empty unless the group's rule has memory.
    pub memory: Axes,
    has_memory: bool,
}

impl Columns {
    pub fn new(dimensions: usize) -> Self {
        Self {
            dimensions,
            len: 0,
            id: Column::default(),
            position: Axes::default(),
            velocity: Axes::default(),
            memory: Axes::default(),
            has_memory: false,
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn ids(&self) -> &[u32] {
        &self.id[..self.len]
    }

    pub fn resize(&mut self, len: usize) {
        self.len = len;
        self.id.resize(len + MAX_LANES);
        resize(&mut self.position, self.dimensions, len);
        resize(&mut self.velocity, self.dimensions, len);
        let remembered = self.memory_axes();
        resize(&mut self.memory, remembered, len);
    }

    /// How many axes of `memory` are in use.
    pub fn memory_axes(&self) -> usize {
        if self.has_memory { self.dimensions } else { 0 }
    }

    /// Gives the agents a memory of zero, or takes theirs away, unless that is how it is already.
    pub fn keep_memory(&mut self, has_memory: bool) {
        if has_memory != self.has_memory {
            (self.has_memory, self.memory) = (has_memory, Axes::default());
            self.resize(self.len);
        }
    }

    #[inline]
    pub fn get(&self, at: usize) -> State {
        let memory = if self.has_memory { point(&self.memory, at) } else { [0.0; 3] };
        State {
            id: self.id[at],
            position: point(&self.position, at),
            velocity: point(&self.velocity, at),
            memory,
        }
    }

    #[inline]
    pub fn set(&mut self, at: usize, state: State) {
        self.id[at] = state.id;
        for axis in 0..self.dimensions {
            // Adding zero turns -0 into 0, so that equal states have equal bits.
            self.position[axis][at] = state.position[axis] + 0.0;
            self.velocity[axis][at] = state.velocity[axis] + 0.0;
        }
        for axis in 0..self.memory_axes() {
            self.memory[axis][at] = state.memory[axis] + 0.0;
        }
    }

    pub fn push(&mut self, state: State) {
        self.resize(self.len + 1);
        self.set(self.len - 1, state);
    }

    pub fn extend(&mut self, states: impl ExactSizeIterator<Item = State>) {
        let first = self.len;
        self.resize(first + states.len());
        states.zip(first..).for_each(|(state, at)| self.set(at, state));
    }

    /// Adds the agents of `other`, with their memory if these have any.
    pub fn append(&mut self, other: &Self) {
        let (first, len) = (self.len, other.len);
        self.resize(first + len);
        self.id[first..][..len].copy_from_slice(other.ids());
        for (to, from) in self.columns_mut().zip(other.columns()) {
            to[first..][..len].copy_from_slice(&from[..len]);
        }
    }

    /// Takes the state, but not the ids, of the agents at some `places` of `other`.
    pub fn pick(&mut self, other: &Self, places: &[u32]) {
        self.keep_memory(other.has_memory);
        self.resize(places.len());
        for (to, from) in self.columns_mut().zip(other.columns()) {
            let from = &from[..];
            to.iter_mut().zip(places).for_each(|(to, &place)| *to = from[place as usize]);
        }
    }

    /// The arrays of numbers that are in use.
    fn columns(&self) -> impl Iterator<Item = &Column<f32>> {
        [&self.position, &self.velocity, &self.memory]
            .into_iter()
            .flatten()
            .filter(|column| !column.is_empty())
    }

    fn columns_mut(&mut self) -> impl Iterator<Item = &mut Column<f32>> {
        [&mut self.position, &mut self.velocity, &mut self.memory]
            .into_iter()
            .flatten()
            .filter(|column| !column.is_empty())
    }

    pub fn iter(&self) -> impl Iterator<Item = State> {
        (0..self.len).map(|at| self.get(at))
    }

    pub fn retain(&mut self, mut keep: impl FnMut(u32) -> bool) {
        self.retain_states(|state| keep(state.id));
    }

    pub fn retain_states(&mut self, mut keep: impl FnMut(&State) -> bool) {
        let mut kept = 0;
        for at in 0..self.len {
            let state = self.get(at);
            if keep(&state) {
                self.set(kept, state);
                kept += 1;
            }
        }
        self.resize(kept);
    }
}

pub(crate) fn resize(axes: &mut Axes, dimensions: usize, len: usize) {
    for column in &mut axes[..dimensions] {
        column.resize(len + MAX_LANES);
    }
}

#[inline]
pub(crate) fn point(axes: &Axes, at: usize) -> Point {
    [axes[0][at], axes[1][at], axes[2].get(at).copied().unwrap_or(0.0)]
}

/// The vectors of the agents from `at` on, one a lane.
#[inline(always)]
pub(crate) fn load<S: Simd, const D: usize>(
    simd: S,
    axes: &[impl AsRef<[f32]>],
    at: usize,
) -> Vector<Wide<S>, D> {
    let mut vector = Vector([Wide::load(simd, axes[0].as_ref(), at); D]);
    for axis in 1..D {
        vector[axis] = Wide::load(simd, axes[axis].as_ref(), at);
    }
    vector
}

/// A stretch of [`Axes`] that one thread may write.
pub(crate) struct AxesMut<'a>(pub [&'a mut [f32]; 3]);

impl<'a> AxesMut<'a> {
    pub fn new(axes: &'a mut Axes) -> Self {
        Self(axes.each_mut().map(|column| &mut column[..]))
    }

    pub fn split_at(self, at: usize) -> (Self, Self) {
        let [x, y, z] = self.0.map(|column| column.split_at_mut(at.min(column.len())));
        (Self([x.0, y.0, z.0]), Self([x.1, y.1, z.1]))
    }
}
