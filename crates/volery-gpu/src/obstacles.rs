//! Obstacles as a table: for each cell of a box round them all, the parts that agents there may see or meet.

use bytemuck::{Pod, Zeroable};
use volery::device::{Flocks, Op};

/// The most cells, and the most times that parts are listed in all. Beyond either, the cells grow.
const MOST_CELLS: usize = 1 << 20;
const MOST_ENTRIES: usize = 1 << 23;

/// The box, laid out as `Fence` in `common.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Fence {
    corner: [f32; 3],
    density: f32,
    cells: [u32; 3],
    padding: u32,
}

pub struct Obstacles {
    pub fence: Fence,
    /// Where each cell's list starts, and the last one ends. Then the lists, of places of rows. Then a row for
    /// each part: the number of its form, and its constants.
    pub words: Vec<u32>,
    /// The operations that give the surface of each form of part.
    pub forms: Vec<Vec<Op>>,
}

impl Obstacles {
    pub fn new(flocks: Flocks) -> Self {
        let (mut forms, mut rows, mut parts) = (Vec::new(), Vec::new(), Vec::new());
        for solid in flocks.solids() {
            let form = forms.iter().take_while(|&ops| *ops != solid.surface.ops).count();
            forms.extend((form == forms.len()).then_some(solid.surface.ops));
            parts.push((solid.corners, rows.len() as u32));
            rows.push(form as u32);
            rows.extend(solid.surface.constants);
        }
        let fence = Fence::round(&parts, flocks.dimensions());
        let mut entries: Vec<(u32, u32)> = parts
            .iter()
            .flat_map(|&(corners, row)| fence.cells_in(corners).map(move |cell| (cell, row)))
            .collect();
        entries.sort_unstable();

        let cells = fence.cells.iter().product::<u32>();
        let (lists, first_row) = (cells + 1, cells + 1 + entries.len() as u32);
        let starts = (0..=cells).map(|cell| lists + entries.partition_point(|entry| entry.0 < cell) as u32);
        let words = starts.chain(entries.iter().map(|entry| first_row + entry.1)).chain(rows).collect();
        Self { fence, words, forms }
    }
}

impl Fence {
    /// The finest that keeps within the limits, with no more than some cells for each part.
    fn round(parts: &[([[f32; 3]; 2], u32)], dimensions: usize) -> Self {
        let mut fence = Self { cells: [1; 3], ..Self::zeroed() };
        let edge = |end: usize, pick: fn(f32, f32) -> f32| {
            [0, 1, 2].map(|axis| parts.iter().map(|part| part.0[end][axis]).reduce(pick).unwrap_or(0.0))
        };
        let (low, high) = (edge(0, f32::min), edge(1, f32::max));
        let span = (0..dimensions).map(|axis| high[axis] - low[axis]).fold(1e-20, f32::max);
        for across in (1..=16).map(|power| 1_u32 << power) {
            let mut finer = Self { corner: low, density: across as f32 / span, ..fence };
            for axis in 0..dimensions {
                finer.cells[axis] = (((high[axis] - low[axis]) * finer.density) as u32 + 1).min(across);
            }
            let entries = parts
                .iter()
                .map(|part| finer.ranges(part.0).iter().map(ExactSizeIterator::len).product::<usize>());
            let cells: usize = finer.cells.iter().map(|&cells| cells as usize).product();
            if cells > MOST_CELLS.min(256 * parts.len()) || entries.sum::<usize>() > MOST_ENTRIES {
                break;
            }
            fence = finer;
        }
        fence
    }

    /// The cells along each axis that a box meets, as `surfaces_near` in `walk.wgsl` numbers them.
    fn ranges(&self, corners: [[f32; 3]; 2]) -> [std::ops::Range<u32>; 3] {
        std::array::from_fn(|axis| {
            let [low, high] = corners.map(|corner| {
                (((corner[axis] - self.corner[axis]) * self.density) as u32).min(self.cells[axis] - 1)
            });
            low..high + 1
        })
    }

    fn cells_in(self, corners: [[f32; 3]; 2]) -> impl Iterator<Item = u32> {
        let ([xs, ys, zs], [wide, high, _]) = (self.ranges(corners), self.cells);
        let rows = zs.flat_map(move |z| ys.clone().map(move |y| (z * high + y) * wide));
        rows.flat_map(move |row| xs.clone().map(move |x| row + x))
    }
}
