//! The index of a group: its agents, sorted into strips.
//!
//! A strip runs along x and is a little over one radius high (and deep, in 3D). Agents stand in the order
//! (strip, x, id), which depends on the state and the scene alone. Only occupied strips are stored, and
//! nothing for the space along them, so the index grows with the agents and never with the world.

use std::ops::Range;

use super::columns::{Axes, Columns};
use super::edges::Arena;
use super::search::Index;
use super::{Bounds, Point};
use crate::lanes::Lane;
use crate::scene::Edges;

/// A strip's place across z and y, packed so that strips sort by z and then y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key(u64);

impl Key {
    #[inline(always)]
    pub fn new(y: i32, z: i32) -> Self {
        let ordered = |cell: i32| u64::from((cell ^ i32::MIN) as u32);
        Self(ordered(z) << 32 | ordered(y))
    }

    pub fn y(self) -> i32 {
        self.0 as i32 ^ i32::MIN
    }

    pub fn z(self) -> i32 {
        (self.0 >> 32) as i32 ^ i32::MIN
    }
}

/// A strip that has agents in it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Strip {
    pub key: Key,
    pub start: u32,
    pub end: u32,
    /// The smallest box round its agents.
    pub bounds: Bounds,
}

impl Strip {
    #[inline(always)]
    pub fn agents(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// How space is cut into strips.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spacing {
    /// Strips per unit of length, across y and z.
    density: Point,
}

impl Spacing {
    /// Strips for agents that look `reach` far. Searches are exact for any height; this one is fast.
    pub fn new(reach: f32, arena: &Arena) -> Self {
        // Somewhat over the reach makes a bunch about as high as it is long, which has the fewest candidates.
        Self::of_height(if reach > 0.0 { reach * 1.4 } else { arena.span() / 64.0 }, arena)
    }

    /// Strips of this height, or where edges wrap the next that goes into the world evenly.
    pub fn of_height(height: f32, arena: &Arena) -> Self {
        let height = height.max(1e-20);
        let fit = |size: f32| {
            if arena.edges == Edges::Wrap && size > height {
                (size / height).floor() / size
            } else {
                1.0 / height
            }
        };
        Self { density: arena.size.map(fit) }
    }

    /// The height of a strip.
    pub fn height(&self) -> f32 {
        1.0 / self.density[1]
    }

    /// The whole number of the strip at `coordinate` on an axis. It never falls as the coordinate rises.
    #[inline(always)]
    pub fn cell<V: Lane>(&self, axis: usize, coordinate: V) -> V {
        const FARTHEST: f32 = (1 << 30) as f32;
        (coordinate * self.density[axis]).between(-FARTHEST, FARTHEST).floor()
    }
}

/// A group's agents with their index.
#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub agents: Columns,
    /// Each agent's velocity at length 1.
    pub heading: Axes,
    pub spacing: Spacing,
    /// The occupied strips, in order. Between an edit and the next sort they are only a hint for that sort.
    pub strips: Vec<Strip>,
    /// What finds neighbours in place of the strips, if the world has another search.
    pub index: Option<Index>,
}

impl Grid {
    pub fn new(dimensions: usize, spacing: Spacing) -> Self {
        Self {
            agents: Columns::new(dimensions),
            heading: Axes::default(),
            spacing,
            strips: Vec::new(),
            index: None,
        }
    }

    /// Calls `visit` with each strip that lies across `region`, and the shift that brings it there.
    /// The order is that of the shifted strips in space, whatever the region.
    #[inline(always)]
    pub fn strips_across(
        &self,
        region: &Bounds,
        period: Point,
        marks: &mut Bookmarks,
        mut visit: impl FnMut(&Strip, Point),
    ) {
        let cells = |axis: usize, shift: f32| {
            [region.low[axis], region.high[axis]].map(|edge| self.spacing.cell(axis, edge - shift) as i32)
        };
        for shift_z in images(region, period, 2) {
            let [mut z, last_z] = if self.agents.dimensions == 3 { cells(2, shift_z) } else { [0, 0] };
            while z <= last_z {
                let mark = &mut marks.0[z as usize % 4];
                for shift_y in images(region, period, 1) {
                    let [first, last] = cells(1, shift_y).map(|y| Key::new(y, z));
                    *mark = self.first_from(first, *mark);
                    for strip in self.strips[*mark..].iter().take_while(|strip| strip.key <= last) {
                        visit(strip, [0.0, shift_y, shift_z]);
                    }
                }
                // Where nothing more lies in this layer, the next that is occupied may be far on.
                z = self.strips.get(*mark).map_or(i32::MAX, |strip| strip.key.z().max(z + 1));
            }
        }
    }

    /// The index of the first strip that is not before `key`. It is found soonest just after `guess`.
    #[inline(always)]
    fn first_from(&self, key: Key, guess: usize) -> usize {
        let is_before = |strip: &Strip| strip.key < key;
        let near =
            self.strips.get(guess.saturating_sub(1)..self.strips.len().min(guess + 8)).unwrap_or_default();
        let passed = near.iter().filter(|strip| is_before(strip)).count();
        if 0 < passed && passed < near.len() {
            guess.saturating_sub(1) + passed
        } else {
            self.strips.partition_point(is_before)
        }
    }
}

/// Where the last searches of a few adjacent layers ended. They make searches that move on in order cheap.
#[derive(Default)]
pub(crate) struct Bookmarks([usize; 4]);

/// The shifts, ascending, of those copies of a repeating axis that `region` reaches.
#[inline(always)]
fn images(region: &Bounds, period: Point, axis: usize) -> impl Iterator<Item = f32> {
    let period = period[axis];
    let first = -i8::from(period > 0.0 && region.low[axis] < 0.0);
    let beyond = 1 + i8::from(period > 0.0 && region.high[axis] >= period);
    (first..beyond).map(move |copy| f32::from(copy) * period)
}
