//! The tracks of all agents, as a struct of arrays.

use fearless_simd::{Simd, prelude::*};

use super::rows::close_up;
use super::track::{Interval, Track};
use crate::lanes::{MAX_LANES, Vector, Wide};
use crate::space::columns::{self, Axes};

/// A [`Track`] for each row. Each array runs on past the last row, so that lanes can load from any.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tracks {
    len: usize,
    /// The most rows that the arrays have held.
    peak: usize,
    /// In the order of the fields of a track.
    fields: [Axes; 5],
}

impl<V: Copy, const D: usize> Track<V, D> {
    #[inline(always)]
    fn fields(&self) -> [Vector<V, D>; 5] {
        [self.position, self.travel, self.way, self.angles, self.turned]
    }
}

impl Tracks {
    pub(super) fn get<const D: usize>(&self, row: usize) -> Track<f32, D> {
        let [position, travel, way, angles, turned] =
            self.fields.each_ref().map(|axes| Vector(std::array::from_fn(|axis| axes[axis][row])));
        Track { position, travel, way, angles, turned }
    }

    pub(super) fn push<const D: usize>(&mut self, track: &Track<f32, D>) {
        self.resize(D, self.len + 1);
        for (axes, vector) in self.fields.iter_mut().zip(track.fields()) {
            (0..D).for_each(|axis| axes[axis][self.len - 1] = vector[axis]);
        }
    }

    /// Drops the `gone` rows, which ascend.
    pub(super) fn remove(&mut self, dimensions: usize, gone: &[u32]) {
        self.fields.iter_mut().flat_map(|axes| &mut axes[..dimensions]).for_each(|it| close_up(it, gone));
        self.resize(dimensions, self.len - gone.len());
        if self.peak > 4 * self.len + 4096 {
            // A copy has no room to spare.
            (self.fields, self.peak) = (self.fields.clone(), self.len);
        }
    }

    fn resize(&mut self, dimensions: usize, len: usize) {
        (self.len, self.peak) = (len, self.peak.max(len));
        self.fields.iter_mut().for_each(|axes| columns::resize(axes, dimensions, len));
    }

    /// The tracks from `row` on, one a lane.
    #[inline(always)]
    pub fn load<S: Simd, const D: usize>(&self, simd: S, row: usize) -> Track<Wide<S>, D> {
        let [position, travel, way, angles, turned] = &self.fields;
        Track {
            position: columns::load(simd, position, row),
            travel: columns::load(simd, travel, row),
            way: columns::load(simd, way, row),
            angles: columns::load(simd, angles, row),
            turned: columns::load(simd, turned, row),
        }
    }

    /// Catches up with a position and a velocity for each row, and for [`MAX_LANES`] more.
    #[inline(always)]
    pub(super) fn follow<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        states: &[[[f32; D]; 2]],
        interval: &Interval,
    ) {
        debug_assert!(states.len() >= self.len + MAX_LANES);
        for row in (0..self.len).step_by(Wide::<S>::LANES) {
            let (states, mut track) = (&states[row..row + Wide::<S>::LANES], self.load::<S, D>(simd, row));
            let mut state = [track.position; 2];
            for part in 0..2 {
                for axis in 0..D {
                    state[part][axis] = Wide(S::f32s::from_fn(simd, |lane| states[lane][part][axis]));
                }
            }
            track.follow(state[0], state[1], interval);
            let vectors = track.fields();
            for field in 0..5 {
                // A flat world has one angle.
                for axis in 0..if D == 2 && field >= 3 { 1 } else { D } {
                    vectors[field][axis].store(&mut self.fields[field][axis], row);
                }
            }
        }
    }

    /// Takes the positions of `states`, where no time has passed.
    pub(super) fn place<const D: usize>(&mut self, states: &[[[f32; D]; 2]]) {
        for axis in 0..D {
            self.fields[0][axis].iter_mut().zip(states).for_each(|(x, state)| *x = state[0][axis]);
        }
    }
}
