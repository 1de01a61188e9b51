//! The six nearest neighbours, from a cell list that is sorted anew each step.

use dodgy_2d::Vec2;

const NEIGHBORS: usize = 6;
/// At one walker per square metre, the nine cells round a walker nearly always hold its six nearest.
const CELL: f32 = 1.5;
/// How many rings of cells are searched at most. Nobody beyond this many cell widths is a neighbour.
const RINGS: usize = 2;

#[derive(Default)]
pub struct Grid {
    corner: Vec2,
    columns: usize,
    /// Where each cell's points begin.
    starts: Vec<u32>,
    points: Vec<Vec2>,
    order: Vec<u32>,
}

impl Grid {
    /// Takes the points in the order of their cells, and returns where each came from.
    pub fn sort(&mut self, points: impl ExactSizeIterator<Item = Vec2> + Clone) -> &[u32] {
        let bounds = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        let (low, high) = points.clone().fold(bounds, |(low, high), point| (low.min(point), high.max(point)));
        // A border of empty cells spares the search all tests for the edge.
        let border = (RINGS + 1) as f32 * CELL;
        self.corner = low - border;
        let cells = ((high + border - self.corner) / CELL).as_uvec2() + 1;
        self.columns = cells.x as usize;
        self.starts.clear();
        self.starts.resize(self.columns * cells.y as usize + 2, 0);
        self.points.resize(points.len(), Vec2::ZERO);
        self.order.resize(points.len(), 0);

        for point in points.clone() {
            let cell = self.cell(point);
            self.starts[cell + 2] += 1;
        }
        for cell in 1..self.starts.len() {
            self.starts[cell] += self.starts[cell - 1];
        }
        for (from, point) in points.enumerate() {
            let cell = self.cell(point);
            let to = self.starts[cell + 1] as usize;
            self.starts[cell + 1] += 1;
            (self.points[to], self.order[to]) = (point, from as u32);
        }
        &self.order
    }

    /// The neighbours of the sorted point `at`, the nearest first.
    pub fn nearest(&self, at: usize) -> impl Iterator<Item = usize> {
        let point = self.points[at];
        let (cell, within) = (self.cell(point), ((point - self.corner) / CELL).fract());
        let to_edge = within.min(1.0 - within).min_element();
        // A squared distance's bits sort as the distance does, so one integer holds it and the index.
        let key = |squared: f32, index: usize| u64::from(squared.to_bits()) << 32 | index as u64;
        let nobody = key((RINGS as f32 * CELL).powi(2), 0);
        let mut best = [nobody; NEIGHBORS];
        for rings in 1..=RINGS {
            best = [nobody; NEIGHBORS];
            for row in 0..=2 * rings {
                let middle = cell + row * self.columns - rings * self.columns;
                for other in self.starts[middle - rings] as usize..self.starts[middle + rings + 1] as usize {
                    let squared = point.distance_squared(self.points[other]);
                    let mut new = if other == at { nobody } else { key(squared, other) };
                    for kept in &mut best {
                        (*kept, new) = (new.min(*kept), new.max(*kept));
                    }
                }
            }
            if best[NEIGHBORS - 1] < key(((rings as f32 + to_edge) * CELL).powi(2), 0) {
                break;
            }
        }
        best.into_iter().take_while(move |&key| key < nobody).map(|key| key as u32 as usize)
    }

    fn cell(&self, point: Vec2) -> usize {
        let cell = ((point - self.corner) / CELL).as_uvec2();
        cell.y as usize * self.columns + cell.x as usize
    }
}

#[test]
fn the_grid_finds_what_brute_force_finds() {
    // A spiral that thins out, from crammed to out of range.
    let points: Vec<Vec2> = (0..900).map(|n| Vec2::from_angle(n as f32 * 2.4) * n as f32 * 0.05).collect();
    let mut grid = Grid::default();
    let sorted: Vec<Vec2> = grid.sort(points.iter().copied()).iter().map(|&at| points[at as usize]).collect();
    for (at, point) in sorted.iter().enumerate() {
        let distance = |other: &usize| point.distance_squared(sorted[*other]);
        let mut others: Vec<usize> =
            (0..sorted.len()).filter(|other| *other != at && distance(other) < 9.0).collect();
        others.sort_by(|one, other| distance(one).total_cmp(&distance(other)));
        others.truncate(NEIGHBORS);
        assert_eq!(grid.nearest(at).collect::<Vec<_>>(), others);
    }
}
