//! An area laid out on the floor, once it is known not to be broken.

use super::wall::{self, Wall, WallIndex};
use super::{Anchor, Spot, TOUCH};
use crate::lanes::Vector;
use crate::scene::{Area, Ring};
use crate::{Error, Result};

/// Polygons with holes.
#[derive(Clone, Debug)]
pub(crate) struct Region {
    pub rings: Vec<Vec<Spot>>,
    pub bounds: [Spot; 2],
    /// In square metres.
    pub size: f64,
    /// The sides that cross each of some bands along x.
    bands: Vec<Vec<[Spot; 2]>>,
}

impl Region {
    /// # Errors
    /// If outlines cross, a ring encloses nothing, or a hole is not in its polygon. The error says where.
    pub fn new(area: &Area, anchor: Anchor) -> Result<Self> {
        let polygons = area.polygons()?;
        let local = |ring: &Ring| ring.iter().map(|&corner| anchor.local(corner)).collect::<Vec<_>>();
        let mut region = Self::of(polygons.iter().flatten().map(local).collect());
        if let Some(spot) = region.crossing() {
            return Err(Error::new("", format!("has outlines that cross at {}", anchor.name(spot)))
                .with_help("list each ring's corners in order, and merge holes or parts that overlap"));
        }
        for polygon in &polygons {
            let shell = Self::of(vec![local(&polygon[0])]);
            for (number, ring) in polygon.iter().enumerate() {
                let fault = |what: &str| {
                    Err(Error::new("", format!("has {what} at {}", crate::scene::spot(ring[0]))))
                };
                let size = enclosed(ring);
                if size == 0.0 {
                    return fault("a ring that encloses nothing");
                }
                let middles = |side: Wall| [side.from, (side.from + side.to) * 0.5];
                if number > 0 && !wall::sides(&local(ring)).flat_map(middles).any(|spot| shell.contains(spot))
                {
                    return fault("a hole outside its polygon");
                }
                region.size += if number == 0 { size } else { -size };
            }
        }
        Ok(region)
    }

    /// The box with these corners.
    pub fn between([low, high]: [Spot; 2]) -> Self {
        let ring = vec![low, Vector([high[0], low[1]]), high, Vector([low[0], high[1]])];
        Self { size: f64::from(high[0] - low[0]) * f64::from(high[1] - low[1]), ..Self::of(vec![ring]) }
    }

    fn of(rings: Vec<Vec<Spot>>) -> Self {
        let bands = vec![Vec::new(); rings.iter().map(Vec::len).sum::<usize>().isqrt()];
        let mut region = Self {
            bounds: wall::bounds(rings.iter().flatten().copied()),
            size: 0.0,
            bands,
            rings: Vec::new(),
        };
        for Wall { from, to, .. } in rings.iter().flat_map(|ring| wall::sides(ring)) {
            for band in region.band(from[1].min(to[1]))..=region.band(from[1].max(to[1])) {
                region.bands[band].push([from, to]);
            }
        }
        Self { rings, ..region }
    }

    fn band(&self, y: f32) -> usize {
        let [low, high] = self.bounds;
        (((y - low[1]) / (high[1] - low[1]) * self.bands.len() as f32) as usize).min(self.bands.len() - 1)
    }

    pub fn sides(&self) -> impl Iterator<Item = Wall> {
        self.rings.iter().flat_map(|ring| wall::sides(ring))
    }

    /// The even-odd rule: a ray from inside crosses the outline an odd number of times.
    pub fn contains(&self, spot: Spot) -> bool {
        let [low, high] = self.bounds;
        let is_crossed = |&&[from, to]: &&[Spot; 2]| {
            (from[1] > spot[1]) != (to[1] > spot[1])
                && ((to - from).cross(spot - from) > 0.0) == (to[1] > from[1])
        };
        (0..2).all(|axis| low[axis] <= spot[axis] && spot[axis] <= high[axis])
            && self.bands[self.band(spot[1])].iter().filter(is_crossed).count() % 2 == 1
    }

    /// A point where two sides cross. Touching is not crossing.
    fn crossing(&self) -> Option<Spot> {
        let index = WallIndex::new(&self.sides().collect::<Vec<_>>(), 0.0);
        let straddles = |wall: &Wall, other: &Wall| {
            let [from, to] = [other.from, other.to].map(|end| wall.along.cross(end - wall.from));
            let margin = TOUCH / 10.0
                + wall::rounding(wall.from)
                + wall::rounding(other.from)
                + wall::rounding(other.to);
            (from.min(to) < -margin && from.max(to) > margin).then(|| from / (from - to))
        };
        index.walls.iter().find_map(|side| {
            let other = index
                .find_along(side, |other| straddles(side, other).and(straddles(other, side)).is_some())?;
            Some(side.from + (side.to - side.from) * straddles(other, side)?)
        })
    }
}

/// The area within a ring, by the shoelace formula.
fn enclosed(ring: &Ring) -> f64 {
    let [x, y] = ring[0];
    let twice =
        ring.windows(2).map(|side| (side[0][0] - x) * (side[1][1] - y) - (side[1][0] - x) * (side[0][1] - y));
    twice.sum::<f64>().abs() / 2.0
}
