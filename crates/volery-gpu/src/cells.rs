//! How each group's space is cut into cells, and how those share the slots of a table.

use bytemuck::{Pod, Zeroable};
use volery::device::{Flocks, Group};
use volery::scene::Edges;

/// The number of the farthest cell where edges are open. A span of twice as many still fits an `i32`.
const FARTHEST: i32 = 1 << 29;
/// The most cells along a closed axis: an `f32` tells no more apart.
const MOST_CELLS: f32 = (1 << 22) as f32;

/// A group's cells, laid out as `Grid` in `common.wgsl`, which says what the fields are.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Grid {
    density: [f32; 3],
    side: f32,
    least: [i32; 3],
    pub first: u32,
    most: [i32; 3],
    pub len: u32,
    stride: [u32; 3],
    mask: u32,
    table: u32,
    slots: u32,
    padding: [u32; 2],
}

/// The grid of each group, and how many slots they have in all. That is less than twice the agents, and 64 a group.
pub fn lay_out(flocks: Flocks) -> (Vec<Grid>, u32) {
    let (mut first, mut table) = (0, 0);
    let grids = flocks.groups().map(|group| {
        let grid = Grid { first, table, ..Grid::new(flocks, group) };
        (first, table) = (first + grid.len, table + grid.slots);
        grid
    });
    (grids.collect(), table)
}

impl Grid {
    fn new(flocks: Flocks, group: Group) -> Self {
        let (dimensions, size, len) = (flocks.dimensions(), flocks.size(), group.agents.ids.len() as u32);
        // A little more, so that the reach and its rounding seldom touch a fourth row.
        let mut grid = Self { side: (side(flocks, group) * 1.001).max(1e-15), len, ..Self::zeroed() };
        for axis in 0..dimensions {
            let cells = (size[axis] / grid.side).floor().clamp(1.0, MOST_CELLS);
            (grid.density[axis], grid.least[axis], grid.most[axis]) = match flocks.edges() {
                Edges::Open => (1.0 / grid.side, -FARTHEST, FARTHEST),
                _ => (cells / size[axis], 0, cells as i32 - 1),
            };
        }
        let [x, y, z] = [0, 1, 2].map(|axis| f64::from(grid.most[axis] - grid.least[axis]) + 1.0);
        let room = len.next_power_of_two().max(64);
        if x * y * z <= f64::from(room) {
            return Self {
                stride: [1, x as u32, (x * y) as u32],
                mask: u32::MAX,
                slots: (x * y * z) as u32,
                ..grid
            };
        }
        // Rows that start at these shares of the table, from the golden and the plastic ratio, overlap least.
        let shares = if dimensions == 3 { [0.754_877_7, 0.569_840_3] } else { [0.618_034, 0.0] };
        let [y, z] = shares.map(|share| (f64::from(room) * share) as u32 | 1);
        Self { stride: [1, y, z], mask: room - 1, slots: room, ..grid }
    }
}

/// How long a group's cells should be. Their order is that of each sum, so this goes by the scene alone, and a
/// run is the same from whichever of its steps it is loaded.
fn side(flocks: Flocks, group: Group) -> f32 {
    if group.reach > 0.0 && group.nearest == 0 {
        return group.reach;
    }
    // The radius within which an agent would have some more than its nearest, if all were spread evenly.
    let (dimensions, others) = (flocks.dimensions() as f64, 1.5 * group.nearest as f64 + 2.0);
    let room: f64 = flocks.size()[..flocks.dimensions()].iter().copied().map(f64::from).product();
    let ball = std::f64::consts::PI * (dimensions + 1.0) / 3.0;
    let even = (others * room / group.agents.ids.len().max(1) as f64 / ball).powf(1.0 / dimensions) as f32;
    // Those who keep a distance are seldom much farther apart than that, however large their world.
    if group.reach > 0.0 { even.clamp(group.reach, 2.0 * group.reach) } else { even }
}
