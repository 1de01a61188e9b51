//! Walls, and a table that finds those near a point in one look.

use super::Spot;
use crate::lanes::Vector;

/// All points within `radius` of a segment: a side of a polygon, or with no length a round pillar.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wall {
    pub from: Spot,
    pub to: Spot,
    /// At length 1, or zero for a pillar.
    pub along: Spot,
    pub length: f32,
    pub radius: f32,
}

/// More than rounding can add to a distance near `spot`.
#[inline(always)]
pub(crate) fn rounding(spot: Spot) -> f32 {
    (spot[0].abs() + spot[1].abs() + 4.0) * (2.0 * f32::EPSILON)
}

impl Wall {
    pub fn side(from: Spot, to: Spot) -> Self {
        Self { from, to, along: (to - from).unit(), length: (to - from).length(), radius: 0.0 }
    }

    pub fn pillar(center: Spot, radius: f32) -> Self {
        Self { radius, ..Self::side(center, center) }
    }

    pub fn shifted(self, shift: Spot) -> Self {
        Self { from: self.from + shift, to: self.to + shift, ..self }
    }

    /// The offset of `spot` from the nearest point of the segment.
    #[inline(always)]
    pub fn away(&self, spot: Spot) -> Spot {
        let offset = spot - self.from;
        let along = offset.dot(self.along);
        if along <= 0.0 {
            offset
        } else if along >= self.length {
            spot - self.to
        } else {
            // Exactly square to the wall, which the difference of two near points would not be.
            self.along.across() * self.along.cross(offset)
        }
    }

    /// Whether the segment crosses the one between two points.
    #[inline(always)]
    pub fn crosses(&self, from: Spot, to: Spot) -> bool {
        let way = to - from;
        (self.along.cross(from - self.from) < 0.0) != (self.along.cross(to - self.from) < 0.0)
            && (way.cross(self.from - from) < 0.0) != (way.cross(self.to - from) < 0.0)
    }

    /// Whether a body that walks along `path` runs into the wall.
    #[inline]
    pub fn blocks(&self, path: &Self, radius: f32) -> bool {
        let reach = (radius + self.radius).max(0.0);
        let Self { from, to, .. } = *path;
        let sides = [self.from, self.to].map(|end| path.along.cross(end - from));
        if sides[0].min(sides[1]) > reach || sides[0].max(sides[1]) < -reach {
            return false;
        }
        let gaps = [self.away(from), self.away(to), path.away(self.from), path.away(self.to)];
        gaps.iter().any(|gap| gap.squared() < reach * reach) || self.crosses(from, to)
    }
}

/// The sides of a ring.
pub(super) fn sides(ring: &[Spot]) -> impl Iterator<Item = Wall> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| Wall::side(from, to))
}

/// The low and high corners of the box round some points.
pub(crate) fn bounds(points: impl Iterator<Item = Spot>) -> [Spot; 2] {
    points.fold([Vector([f32::MAX; 2]), Vector([f32::MIN; 2])], |[low, high], spot| {
        [
            Vector([0, 1].map(|axis| low[axis].min(spot[axis]))),
            Vector([0, 1].map(|axis| high[axis].max(spot[axis]))),
        ]
    })
}

/// A grid whose cells list the walls within some reach of them.
#[derive(Debug, Default)]
pub(crate) struct WallIndex {
    pub walls: Vec<Wall>,
    low: Spot,
    /// Cells per metre, and how many there are on each axis.
    density: f32,
    cells: [usize; 2],
    /// Where each cell's list starts in `lists`.
    starts: Vec<u32>,
    lists: Vec<u32>,
}

impl WallIndex {
    pub fn new(walls: &[Wall], reach: f32) -> Self {
        /// About the most cells, and the most entries in their lists.
        const MOST: f32 = 4e6;
        if walls.is_empty() {
            return Self::default();
        }
        let hull = |wall: &Wall| {
            let margin = Vector([(reach + wall.radius) * 1.001 + rounding(wall.from) + rounding(wall.to); 2]);
            let [low, high] = bounds([wall.from, wall.to].into_iter());
            ([low - margin, high + margin], margin[0])
        };
        let [low, high] = bounds(walls.iter().flat_map(|wall| hull(wall).0));
        let size = high - low;
        // With many cells to a wall, most walkers find an empty list.
        let budget = (64.0 * walls.len() as f32).clamp(4096.0, MOST);
        let length: f32 = walls.iter().map(|wall| wall.length).sum();
        let covered: f32 = walls.iter().map(|wall| (2.0 * wall.radius).powi(2)).sum();
        let cell =
            [(size[0] * size[1] / budget).sqrt(), size[0].max(size[1]) / budget, (covered / MOST).sqrt()]
                .into_iter()
                .fold((reach / 2.0).max(4.0 * length / MOST), f32::max);
        let cells = size.0.map(|size| (size / cell) as usize + 1);
        let mut index = Self { walls: walls.to_vec(), low, density: 1.0 / cell, cells, ..Self::default() };

        let mut entries = Vec::new();
        for (wall, number) in walls.iter().zip(0_u32..) {
            index.any_cell_along(wall.from, wall.to, hull(wall).1, |cell| {
                entries.push((cell as u32, number));
                false
            });
        }
        entries.sort_unstable();
        index.starts = vec![0; cells[0] * cells[1] + 1];
        for &(cell, _) in &entries {
            index.starts[cell as usize + 1] += 1;
        }
        for cell in 1..index.starts.len() {
            index.starts[cell] += index.starts[cell - 1];
        }
        index.lists = entries.into_iter().map(|(_, number)| number).collect();
        index
    }

    /// The walls in reach of `spot`, and some more, always in the same order.
    #[inline(always)]
    pub fn near(&self, spot: Spot) -> impl Iterator<Item = &Wall> {
        let [x, y] = ((spot - self.low) * self.density).0;
        let is_inside = x >= 0.0 && y >= 0.0 && x < self.cells[0] as f32 && y < self.cells[1] as f32;
        let list = if is_inside { self.list(y as usize * self.cells[0] + x as usize) } else { &[] };
        list.iter().map(|&number| &self.walls[number as usize])
    }

    /// A wall in reach of `path` that passes `test`.
    pub fn find_along(&self, path: &Wall, test: impl Fn(&Wall) -> bool) -> Option<&Wall> {
        // A few are sooner tried than looked for.
        if self.walls.len() <= 16 {
            return self.walls.iter().find(|wall| test(wall));
        }
        let mut found = None;
        self.any_cell_along(path.from, path.to, 0.0, |cell| {
            found =
                self.list(cell).iter().map(|&number| &self.walls[number as usize]).find(|wall| test(wall));
            found.is_some()
        });
        found
    }

    #[inline(always)]
    fn list(&self, cell: usize) -> &[u32] {
        &self.lists[self.starts[cell] as usize..self.starts[cell + 1] as usize]
    }

    /// Whether `test` holds for any cell within `margin` of a segment. Cells near its start come first.
    fn any_cell_along(&self, from: Spot, to: Spot, margin: f32, mut test: impl FnMut(usize) -> bool) -> bool {
        let ([from, to], margin) =
            ([from, to].map(|end| (end - self.low) * self.density), margin * self.density);
        let span = |axis: usize, start: f32, end: f32| {
            let (first, beyond) = (start.min(end) - margin, start.max(end) + margin + 1.0);
            let (first, beyond) = (first as usize, (beyond as usize).min(self.cells[axis]));
            (first..beyond).map(move |cell| if start <= end { cell } else { first + beyond - 1 - cell })
        };
        let slope = (to[0] - from[0]) / (to[1] - from[1]);
        let (bottom, top) = (from[1].min(to[1]), from[1].max(to[1]));
        span(1, from[1], to[1]).any(|row| {
            let mut ends = [row as f32 - margin, row as f32 + 1.0 + margin]
                .map(|y| from[0] + slope * (y.max(bottom).min(top) - from[1]));
            if top - bottom < 1e-3 {
                ends = [from[0], to[0]];
            } else if to[1] < from[1] {
                ends.reverse();
            }
            span(0, ends[0], ends[1]).any(|column| test(row * self.cells[0] + column))
        })
    }
}
