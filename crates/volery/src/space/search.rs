//! Other ways to find neighbours than the strips. They give the very same run, more slowly.

use std::fmt;
use std::num::NonZero;
use std::sync::Arc;

use kiddo::{ImmutableKdTree, SquaredEuclidean};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::columns::{self, Columns};
use super::edges::Arena;
use super::{Point, padded_reach};
use crate::lanes::Vector;

/// A neighbour search of your own, for [`Search::custom`]. It is built anew for each group in each step.
///
/// It need know nothing of wrapped edges or fields of view, and it may report more than it is asked for, in any order.
pub trait SpatialIndex: Send + Sync + 'static {
    /// Indexes the agents' positions. In 2D their third coordinate is zero.
    fn build(points: &[[f32; 3]]) -> Self
    where
        Self: Sized;

    /// Adds to `found` the place among the points of each one that is within `radius` of `center`.
    fn within(&self, center: [f32; 3], radius: f32, found: &mut Vec<u32>);

    /// A radius round `center` that holds at least `count` points. Without one, ever larger radii are tried.
    fn radius_holding(&self, _center: [f32; 3], _count: usize) -> Option<f32> {
        None
    }
}

/// How a world finds neighbours. The choice changes only its speed.
#[derive(Clone, Copy)]
pub struct Search {
    name: &'static str,
    build: Option<fn(&[Point]) -> Index>,
}

impl Search {
    /// Strips of agents sorted along x, which all lanes of a vector read at once. It is the default, and the fastest.
    pub const GRID: Self = Self { name: "grid", build: None };
    /// Every agent tries every other.
    pub const BRUTE: Self = Self::custom::<Brute>("brute");
    /// The k-d tree of the `kiddo` crate.
    pub const KD_TREE: Self = Self::custom::<KdTree>("kd-tree");
    /// A hierarchy of bounding boxes: the R-tree of the `rstar` crate.
    pub const BVH: Self = Self::custom::<Bvh>("bvh");
    /// Those that come with Volery.
    pub const ALL: [Self; 4] = [Self::GRID, Self::BRUTE, Self::KD_TREE, Self::BVH];

    /// The search that an index of your own makes.
    pub const fn custom<I: SpatialIndex>(name: &'static str) -> Self {
        Self { name, build: Some(|points| Index(Arc::new(I::build(points)))) }
    }

    /// What it is called, as on the command line.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The index of some agents, unless their strips are to serve.
    pub(crate) fn index(&self, agents: &Columns) -> Option<Index> {
        let build = self.build.filter(|_| agents.len() > 0)?;
        Some(build(&(0..agents.len()).map(|at| columns::point(&agents.position, at)).collect::<Vec<_>>()))
    }
}

impl Default for Search {
    fn default() -> Self {
        Self::GRID
    }
}

impl PartialEq for Search {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

/// A built search.
#[derive(Clone)]
pub(crate) struct Index(Arc<dyn SpatialIndex>);

impl fmt::Debug for Index {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Index")
    }
}

impl Index {
    /// Calls `visit` with the agents that may be within `radius` of `center` in each copy of a world that
    /// repeats after `period`, and with that copy's number along each axis.
    pub fn around(
        &self,
        center: Point,
        radius: f32,
        period: Point,
        found: &mut Vec<u32>,
        mut visit: impl FnMut(&[u32], [i8; 3]),
    ) {
        let farthest = center.into_iter().fold(0.0, |most, x| x.abs().max(most));
        let radius = padded_reach(radius, 4.0 * period.into_iter().fold(0.0, f32::max), farthest);
        let copies = |axis: usize| {
            let wraps = period[axis] > 0.0;
            -i8::from(wraps && center[axis] < radius)
                ..=i8::from(wraps && center[axis] + radius >= period[axis])
        };
        for copy in copies(0).flat_map(|x| copies(1).flat_map(move |y| copies(2).map(move |z| [x, y, z]))) {
            found.clear();
            self.0.within(
                [0, 1, 2].map(|axis| center[axis] - f32::from(copy[axis]) * period[axis]),
                radius,
                found,
            );
            visit(found, copy);
        }
    }

    /// Fills `nearest` with the places of the others nearest to the agent `at` a place, ascending.
    pub fn nearest(&self, agents: &Columns, at: usize, arena: &Arena, nearest: &mut [u32]) {
        let (center, count) = (columns::point(&agents.position, at), nearest.len());
        let guess = arena.span() / (agents.len() as f32).sqrt();
        let mut radius = self.0.radius_holding(center, count + 1).unwrap_or(guess).max(1e-15) * 1.001;
        let (mut found, mut ranked) = (Vec::new(), Vec::new());
        loop {
            ranked.clear();
            self.around(center, radius, arena.period(), &mut found, |found, _| {
                ranked.extend(
                    found
                        .iter()
                        .filter(|&&place| place as usize != at && (place as usize) < agents.len())
                        .map(|&place| {
                            let offset =
                                Vector(columns::point(&agents.position, place as usize)) - Vector(center);
                            (arena.shortest(offset).squared().to_bits(), place)
                        }),
                );
            });
            ranked.sort_unstable();
            ranked.dedup();
            let is_settled =
                ranked.get(count - 1).is_some_and(|&(last, _)| f32::from_bits(last) <= radius * radius);
            if is_settled || radius.is_infinite() {
                // An index that loses points leaves the agent itself in their places.
                nearest.fill(at as u32);
                nearest.iter_mut().zip(ranked).for_each(|(slot, (_, place))| *slot = place);
                return nearest.sort_unstable();
            }
            radius *= 2.0;
        }
    }
}

struct Brute(Vec<Point>);

impl Brute {
    fn distances2(&self, center: Point) -> impl Iterator<Item = f32> {
        self.0.iter().map(move |&point| (Vector(point) - Vector(center)).squared())
    }
}

impl SpatialIndex for Brute {
    fn build(points: &[Point]) -> Self {
        Self(points.into())
    }

    fn within(&self, center: Point, radius: f32, found: &mut Vec<u32>) {
        found.extend(
            (0..)
                .zip(self.distances2(center))
                .filter(|&(_, distance2)| distance2 <= radius * radius)
                .map(|(at, _)| at),
        );
    }

    fn radius_holding(&self, center: Point, count: usize) -> Option<f32> {
        let mut distances2: Vec<u32> = self.distances2(center).map(f32::to_bits).collect();
        Some(f32::from_bits(*distances2.select_nth_unstable(count - 1).1).sqrt())
    }
}

/// A flat world gets a flat tree, since a split along z would part nothing.
enum KdTree {
    Flat(ImmutableKdTree<f32, 2>),
    Deep(ImmutableKdTree<f32, 3>),
}

impl SpatialIndex for KdTree {
    fn build(points: &[Point]) -> Self {
        let flat: Option<Vec<[f32; 2]>> =
            points.iter().map(|&[x, y, z]| (z == 0.0).then_some([x, y])).collect();
        let tree = match flat {
            Some(flat) => ImmutableKdTree::new_from_slice(&flat).map(Self::Flat),
            None => ImmutableKdTree::new_from_slice(points).map(Self::Deep),
        };
        tree.expect("its buckets stretch, and places fit its items")
    }

    fn within(&self, center: Point, radius: f32, found: &mut Vec<u32>) {
        match self {
            Self::Flat(tree) => {
                let center = [center[0], center[1]];
                let hits =
                    tree.query(&center).within::<SquaredEuclidean<f32>>(radius * radius).unsorted().execute();
                found.extend(hits.iter().map(|hit| hit.item));
            }
            Self::Deep(tree) => {
                let hits =
                    tree.query(&center).within::<SquaredEuclidean<f32>>(radius * radius).unsorted().execute();
                found.extend(hits.iter().map(|hit| hit.item));
            }
        }
    }

    fn radius_holding(&self, center: Point, count: usize) -> Option<f32> {
        let count = NonZero::new(count)?;
        let last = match self {
            Self::Flat(tree) => {
                tree.query(&[center[0], center[1]])
                    .nearest_n::<SquaredEuclidean<f32>>(count)
                    .execute()
                    .last()?
                    .distance
            }
            Self::Deep(tree) => {
                tree.query(&center).nearest_n::<SquaredEuclidean<f32>>(count).execute().last()?.distance
            }
        };
        Some(last.sqrt())
    }
}

struct Bvh(RTree<GeomWithData<Point, u32>>);

impl SpatialIndex for Bvh {
    fn build(points: &[Point]) -> Self {
        Self(RTree::bulk_load((0..).zip(points).map(|(at, &point)| GeomWithData::new(point, at)).collect()))
    }

    fn within(&self, center: Point, radius: f32, found: &mut Vec<u32>) {
        found.extend(self.0.locate_within_distance(center, radius * radius).map(|hit| hit.data));
    }
}
