//! One agent's keys.

use glam::{DVec3, Quat, Vec3};

use super::document::Document;

/// A key's place between two others is kept this far from both, so that their times stay apart.
const CLEARANCE: f32 = 0.07;

/// A leap to the opposite edge of a world that wraps.
struct Seam {
    /// The index of the track's first key after it.
    before: usize,
    /// How much of the way to that key it happens.
    share: f32,
    /// Where it leaves, and where it comes back.
    ends: [Vec3; 2],
}

/// Where an agent is and how it is turned, at each of some keys in a row.
pub(super) struct Track {
    /// The index of its first key among the bake's.
    first: usize,
    positions: Vec<f32>,
    rotations: Vec<f32>,
    seams: Vec<Seam>,
}

impl Track {
    pub fn new(first: usize, expected: usize) -> Self {
        let [positions, rotations] = [3, 4].map(|width| Vec::with_capacity(width * expected));
        Self { first, positions, rotations, seams: Vec::new() }
    }

    /// Its first position and orientation.
    pub fn start(&self) -> (Vec3, Quat) {
        (Vec3::from_slice(&self.positions), Quat::from_slice(&self.rotations))
    }

    /// Whether it is there from the first key.
    pub fn starts_shown(&self) -> bool {
        self.first == 0
    }

    /// Its latest position.
    pub fn last(&self) -> Option<Vec3> {
        self.positions.last_chunk().copied().map(Vec3::from)
    }

    pub fn push(&mut self, position: Vec3, rotation: Quat) {
        // A rotation has two quaternions. Programs that blend each number by itself need the nearer one.
        let flips =
            self.rotations.last_chunk().is_some_and(|&last| rotation.dot(Quat::from_array(last)) < 0.0);
        self.positions.extend(position.to_array());
        self.rotations.extend(if flips { -rotation } else { rotation }.to_array());
    }

    /// Notes that the way to the next position, `to`, has a `lap` in it, round a world between two `corners`.
    pub fn wrap(&mut self, to: DVec3, lap: DVec3, [low, high]: [DVec3; 2]) {
        let Some(from) = self.last().map(Vec3::as_dvec3) else { return };
        let axis = lap.abs().max_position();
        let (way, edge) = (to - lap - from, if lap[axis] < 0.0 { high[axis] } else { low[axis] });
        // `max` passes over the NaN of an agent that stands on the edge.
        let share = (((edge - from[axis]) / way[axis]) as f32).max(CLEARANCE);
        let share = share.min(1.0 - CLEARANCE);
        let out = from + way * f64::from(share);
        let ends = [out, out + lap].map(DVec3::as_vec3);
        self.seams.push(Seam { before: self.positions.len() / 3, share, ends });
    }

    /// Gives back the room for keys that will not come.
    pub fn end(&mut self) {
        self.positions.shrink_to_fit();
        self.rotations.shrink_to_fit();
    }

    /// Animates `node`, which has `scale` while it shows. `all` is the accessor of the bake's `times`.
    pub fn animate(mut self, document: &mut Document, node: usize, scale: f32, times: &[f32], all: usize) {
        let end = self.first + self.rotations.len() / 4;
        let own = &times[self.first..end];
        let keys = if own.len() == times.len() { all } else { document.keys(own.into(), 1) };
        let moves = if self.seams.is_empty() { keys } else { document.keys(self.cut_at_seams(own), 1) };
        let positions = document.keys(self.positions, 3);
        document.animate(node, "translation", moves, positions);
        let rotations = document.keys(self.rotations, 4);
        document.animate(node, "rotation", keys, rotations);
        if keys == all {
            return;
        }
        // It comes and goes halfway between keys, where no rounding of a frame's time can hide it at a key.
        let before = |key: usize| times[key - 1].midpoint(times[key]).max(times[key - 1].next_up());
        let mut changes = vec![(times[0], if self.first == 0 { scale } else { 0.0 })];
        changes.extend((self.first > 0).then(|| (before(self.first), scale)));
        changes.extend((end < times.len()).then(|| (before(end), 0.0)));
        let when = document.keys(changes.iter().map(|change| change.0).collect(), 1);
        let scales = document.keys(changes.iter().flat_map(|change| [change.1; 3]).collect(), 3);
        document.animate(node, "scale", when, scales);
    }

    /// Adds two positions at each seam, with no time between them that a frame could fall on. Returns the times.
    fn cut_at_seams(&mut self, own: &[f32]) -> Vec<f32> {
        let keys = own.len() + 2 * self.seams.len();
        let (mut times, mut positions) = (Vec::with_capacity(keys), Vec::with_capacity(3 * keys));
        let mut seams = self.seams.iter().peekable();
        for (key, (&time, position)) in own.iter().zip(self.positions.as_chunks::<3>().0).enumerate() {
            if let Some(seam) = seams.next_if(|seam| seam.before == key) {
                let leaves = own[key - 1] + (time - own[key - 1]) * seam.share;
                if own[key - 1] < leaves && leaves.next_up() < time {
                    times.extend([leaves, leaves.next_up()]);
                    positions.extend(seam.ends.iter().flat_map(Vec3::to_array));
                }
            }
            times.push(time);
            positions.extend(position);
        }
        self.positions = positions;
        times
    }
}
