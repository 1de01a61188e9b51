//! Where the agents are to be drawn. Nothing here allocates, but for an error.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};

use super::handles::Tag;
use super::{Plane, Simulation};
use crate::lanes::{FAN, Lane, Wide};
use crate::pose::track::{grounded, rotation};
use crate::scene::validate;
use crate::{Error, Result};

/// An agent as it is to be drawn now, in the host's space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Transform {
    /// Its handle, or [`UNBOUND`](super::UNBOUND).
    pub handle: u64,
    /// Its id, which is never given out again.
    pub id: u32,
    /// Its group, as an index into [`Scene::groups`](crate::Scene::groups).
    pub group: u32,
    /// Where it is.
    pub position: [f32; 3],
    /// A unit quaternion, x y z w, that turns a model whose front is +Z and whose top is +Y. See also [`Plane`].
    pub rotation: [f32; 4],
    /// What [`Simulation::set_scale`] gave it, or 1.
    pub scale: f32,
    /// How fast it goes, in lengths per second: the pace for its walk or its wings.
    pub speed: f32,
    /// The roll that is part of `rotation`, in radians. It is positive in a turn to its right.
    pub bank: f32,
}

impl Transform {
    /// Its scale, rotation and position as a 4 by 4 matrix, column by column.
    #[inline]
    pub fn matrix(&self) -> [f32; 16] {
        let Self { position: [px, py, pz], rotation: [x, y, z, w], scale, .. } = *self;
        let [sx, sy, sz] = [x, y, z].map(|part| 2.0 * scale * part);
        let columns = [
            [scale - y * sy - z * sz, x * sy + w * sz, x * sz - w * sy, 0.0],
            [x * sy - w * sz, scale - x * sx - z * sz, y * sz + w * sx, 0.0],
            [x * sz + w * sy, y * sz - w * sx, scale - x * sx - y * sy, 0.0],
            [px, py, pz, 1.0],
        ];
        bytemuck::cast(columns)
    }
}

impl Simulation {
    /// Calls `visit` with each agent's transform, in the order of their ids.
    pub fn for_each(&self, visit: impl FnMut(Transform)) {
        self.visit(0..self.tags.len(), None, visit);
    }

    /// The transform of the agent with a handle.
    ///
    /// # Errors
    /// If the handle is not bound.
    pub fn transform(&self, handle: u64) -> Result<Transform> {
        let (row, mut found) = (self.bound_row(handle)?, Transform::default());
        self.visit(row..row + 1, None, |transform| found = transform);
        Ok(found)
    }

    /// How many agents a group has, or with `None` all groups.
    ///
    /// # Errors
    /// If there is no such group.
    pub fn count(&self, group: Option<&str>) -> Result<usize> {
        let count = |group| self.tags.iter().filter(|tag| tag.is_shown(Some(group))).count();
        Ok(self.group_index(group)?.map_or(self.len(), count))
    }

    /// Writes the transforms of a group, or with `None` of all, in the order of their ids. It returns how many.
    ///
    /// # Errors
    /// If there is no such group, or `buffer` is too short.
    pub fn read_transforms(&self, group: Option<&str>, buffer: &mut [Transform]) -> Result<usize> {
        self.read_with(group, buffer, |transform| transform)
    }

    /// Like [`Simulation::read_transforms`], with each one's [matrix](Transform::matrix), for instanced drawing.
    ///
    /// # Errors
    /// As for [`Simulation::read_transforms`].
    pub fn read_matrices(&self, group: Option<&str>, buffer: &mut [[f32; 16]]) -> Result<usize> {
        self.read_with(group, buffer, |transform| transform.matrix())
    }

    /// Like [`Simulation::read_transforms`], with what `convert` makes of each, such as the host's own record.
    ///
    /// # Errors
    /// As for [`Simulation::read_transforms`].
    pub fn read_with<T>(
        &self,
        group: Option<&str>,
        buffer: &mut [T],
        mut convert: impl FnMut(Transform) -> T,
    ) -> Result<usize> {
        let mut count = 0;
        self.visit(
            0..self.tags.len(),
            self.group_index(group)?,
            #[inline(always)]
            |transform| {
                if let Some(item) = buffer.get_mut(count) {
                    *item = convert(transform);
                }
                count += 1;
            },
        );
        if count > buffer.len() {
            return Err(Error::new("buffer", format!("has room for {} of {count} agents", buffer.len())));
        }
        Ok(count)
    }

    fn group_index(&self, name: Option<&str>) -> Result<Option<u16>> {
        name.map(|name| Ok(validate::group_index(name, self.world.scene())? as u16)).transpose()
    }

    fn visit(&self, rows: Range<usize>, group: Option<u16>, mut visit: impl FnMut(Transform)) {
        let mut batch = Batch::default();
        for first in rows.clone().step_by(BATCH) {
            let tags = &self.tags[first..rows.end.min(first + BATCH)];
            if !tags.iter().any(|tag| tag.is_shown(group)) {
                continue;
            }
            self.fill(&mut batch, first..first + tags.len());
            for (at, tag) in tags.iter().enumerate().take(BATCH).filter(|(_, tag)| tag.is_shown(group)) {
                let [px, py, pz, x, y, z, w, speed, bank] = std::array::from_fn(|number| batch.0[number][at]);
                let (Tag { handle, id, scale, .. }, group) = (*tag, tag.group.into());
                let (position, rotation) = ([px, py, pz], [x, y, z, w]);
                visit(Transform { handle, id, group, position, rotation, scale, speed, bank });
            }
        }
    }

    fn fill(&self, batch: &mut Batch, rows: Range<usize>) {
        if self.tracker.dimensions == 2 {
            dispatch!(self.world.set.0, simd => self.fill_lanes::<_, 2>(simd, batch, rows));
        } else {
            dispatch!(self.world.set.0, simd => self.fill_lanes::<_, 3>(simd, batch, rows));
        }
    }

    #[inline(always)]
    fn fill_lanes<S: Simd, const D: usize>(&self, simd: S, batch: &mut Batch, rows: Range<usize>) {
        let Self { tracker, layout, .. } = self;
        let offset = std::array::from_fn(|axis| (tracker.anchor[axis] - layout.origin[axis]) as f32);
        let (scale, rate) = (layout.scale as f32, (layout.scale * self.steps_per_second()) as f32);
        for at in (0..rows.len()).step_by(Wide::<S>::LANES) {
            let track = tracker.tracks.load::<S, D>(simd, rows.start + at);
            let (local, angles) = track.at(self.clock.early, tracker.period);
            let (place, turn) = ((local + local.constant(offset)).times(scale), rotation(angles));
            let zero = place[0].zero();
            let ([px, py, pz], [x, y, z, w], bank) = match layout.plane {
                _ if D == 3 => ([place[0], place[1], place[D - 1]], turn, angles[D - 1]),
                Plane::Xy => ([place[0], place[1], zero], turn, zero),
                Plane::Xz => ([place[0], zero, -place[1]], grounded(turn), zero),
            };
            let numbers = [px, py, pz, x, y, z, w, track.travel.length() * rate, bank];
            for number in 0..numbers.len() {
                numbers[number].store(&mut batch.0[number], at);
            }
        }
    }
}

/// How many agents are worked out at a time: whole vectors on every processor, that stay in the nearest cache.
const BATCH: usize = 4 * FAN;

/// The position, rotation, speed and bank of some consecutive agents, number by number.
#[repr(align(64))]
struct Batch([[f32; BATCH]; 9]);

impl Default for Batch {
    fn default() -> Self {
        Self([[0.0; BATCH]; 9])
    }
}

impl Tag {
    #[inline(always)]
    fn is_shown(&self, group: Option<u16>) -> bool {
        !self.is_removed && group.is_none_or(|group| group == self.group)
    }
}
