//! Parts of the floor: where people may walk, start, leave or be counted.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wkt::Wkt;

use super::{MAX_OBSTACLES, validate};
use crate::{Error, Result};

/// A part of the floor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Area {
    /// A `POLYGON` or `MULTIPOLYGON` in well-known text, which may have holes.
    Wkt(String),
    /// Two opposite corners of a box, or the corners of a polygon.
    Corners(#[schemars(length(min = 2, max = MAX_OBSTACLES))] Vec<[f64; 2]>),
}

/// A closed outline. Its last corner joins its first.
pub type Ring = Vec<[f64; 2]>;

impl Area {
    /// The box with these opposite corners.
    pub fn between(low: [f64; 2], high: [f64; 2]) -> Self {
        Self::Corners(vec![low, high])
    }

    /// Its polygons, each as an outline and then its holes.
    ///
    /// # Errors
    /// If the text is not a polygon, or a ring is open or has too few corners.
    pub fn polygons(&self) -> Result<Vec<Vec<Ring>>> {
        let mut polygons = match self {
            Self::Wkt(text) => parse(text)?,
            Self::Corners(corners) => match corners[..] {
                [[x0, y0], [x1, y1]] => vec![vec![vec![[x0, y0], [x1, y0], [x1, y1], [x0, y1]]]],
                _ => vec![vec![corners.clone()]],
            },
        };
        for ring in polygons.iter_mut().flatten() {
            validate::numbers(ring.as_flattened())?;
            ring.dedup();
            if ring.len() > 1 && ring.first() == ring.last() {
                ring.pop();
            }
            if ring.len() < 3 {
                let place = ring.first().map(|&corner| format!(" at {}", spot(corner))).unwrap_or_default();
                return Err(Error::new("", format!("has a ring{place} with fewer than three corners"))
                    .with_help("an area is a patch of floor, so a box needs both width and depth"));
            }
        }
        if polygons.iter().flatten().map(Vec::len).sum::<usize>() > MAX_OBSTACLES {
            return Err(Error::new("", format!("has more than {MAX_OBSTACLES} corners")));
        }
        Ok(polygons)
    }

    /// Its outlines and holes, to be filled by the even-odd rule; none if it is not valid.
    pub fn rings(&self) -> Vec<Ring> {
        self.polygons().unwrap_or_default().concat()
    }
}

/// A point, as messages name it.
pub(crate) fn spot(point: [f64; 2]) -> String {
    let [x, y] = point.map(|coordinate| (coordinate * 1000.0).round() / 1000.0 + 0.0);
    format!("({x}, {y})")
}

fn parse(text: &str) -> Result<Vec<Vec<Ring>>> {
    let example = "one is \"POLYGON ((0 0, 10 0, 10 4, 0 4, 0 0))\"";
    if !text.contains('(') && text.contains('.') {
        return Err(Error::new("", format!("{text:?} is no polygon, and only a `.wkt` file can hold one"))
            .with_help("export the plan as well-known text; QGIS and shapely do that"));
    }
    // The parser recurses into collections.
    if text.to_ascii_uppercase().matches("COLLECTION").nth(16).is_some() {
        return Err(Error::new("", "has more than 16 collections"));
    }
    let shape = Wkt::<f64>::from_str(text.trim())
        .map_err(|cause| Error::new("", format!("is not well-known text: {cause}")).with_help(example))?;
    let (mut shapes, mut polygons) = (vec![shape], Vec::new());
    while let Some(shape) = shapes.pop() {
        match shape {
            Wkt::Polygon(polygon) => polygons.push(polygon),
            Wkt::MultiPolygon(many) => polygons.extend(many.into_inner().0),
            Wkt::GeometryCollection(many) => shapes.extend(many.into_inner().0.into_iter().rev()),
            _ => return Err(Error::new("", "must be a POLYGON or a MULTIPOLYGON").with_help(example)),
        }
    }
    polygons.retain(|polygon| !polygon.rings().is_empty());
    if polygons.is_empty() {
        return Err(Error::new("", "is empty").with_help(example));
    }
    let ring = |line: &wkt::types::LineString<f64>| {
        let ring: Ring = line.coords().iter().map(|corner| [corner.x, corner.y]).collect();
        match ring[..] {
            [first, .., last] if first != last => Err(Error::new(
                "",
                format!("has a ring that starts at {} but ends at {}", spot(first), spot(last)),
            )
            .with_help("repeat its first corner at the end")),
            _ => Ok(ring),
        }
    };
    polygons.iter().map(|polygon| polygon.rings().iter().map(ring).collect()).collect()
}
