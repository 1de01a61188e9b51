//! Moving one side of a floor plan, which is how a door is widened or a room made larger.

use serde_json::json;
use volery::scene::{Area, Setting};
use volery::{Result, Scene};
use volery_render::guides::vector;

use crate::geometry::tidy;
use crate::refusal;

/// A point this near a side, in metres, is on it.
const TOUCHING: f64 = 0.001;

/// Moves the side that starts at a `corner` of a `ring`, counted as the page has them.
pub fn shift(scene: &Scene, [ring, corner]: [usize; 2], by: [f64; 2]) -> Result<Vec<Setting>> {
    let mut polygons = scene.world.walkable.as_ref().map_or(Ok(Vec::new()), Area::polygons)?;
    let corners = polygons.concat().concat();
    let ring = polygons.iter_mut().flatten().nth(ring).filter(|ring| corner < ring.len());
    let ring = ring.ok_or_else(|| refusal("the floor plan has no such wall"))?;
    let next = (corner + 1) % ring.len();
    let side = [ring[corner], ring[next]];
    // Past another corner the outline would fold over, and turn a wall into a way through.
    if corners.into_iter().any(|corner| is_passed(corner, side, by)) {
        return Err(
            refusal("that would take the wall past a corner of the plan").with_help("move it less far")
        );
    }
    let moved = |point: [f64; 2]| [0, 1].map(|axis| tidy(point[axis] + by[axis], &scene.world));
    [ring[corner], ring[next]] = side.map(moved);

    let mut settings = vec![Setting::new("world.walkable", well_known_text(&polygons))];
    // A line across a door must go on counting all who pass it.
    let mut lines = scene.measure.lines.clone();
    for end in lines.values_mut().flatten().filter(|end| gap(**end, side) <= TOUCHING) {
        *end = moved(*end);
    }
    settings.extend((lines != scene.measure.lines).then(|| Setting::new("measure.lines", json!(lines))));
    Ok(settings)
}

/// Whether a side goes over a point on its way, and does not just start or end there.
fn is_passed(point: [f64; 2], [from, to]: [[f64; 2]; 2], by: [f64; 2]) -> bool {
    let [offset, side] = [point, to].map(|it| vector(&it) - vector(&from));
    let (by, length) = (vector(&by), vector(&by).length());
    let way = side.cross(offset).z / side.cross(by).z * length;
    (TOUCHING..length - TOUCHING).contains(&way)
        && gap((vector(&point) - by * way / length).truncate().into(), [from, to]) <= TOUCHING
}

fn gap(point: [f64; 2], [from, to]: [[f64; 2]; 2]) -> f64 {
    let [point, side] = [point, to].map(|it| vector(&it) - vector(&from));
    point.distance(side * (point.dot(side) / side.length_squared()).clamp(0.0, 1.0))
}

fn well_known_text(polygons: &[Vec<Vec<[f64; 2]>>]) -> String {
    fn list(items: impl Iterator<Item = String>) -> String {
        format!("({})", items.collect::<Vec<_>>().join(", "))
    }
    let ring = |ring: &Vec<[f64; 2]>| list(ring.iter().chain(ring.first()).map(|[x, y]| format!("{x} {y}")));
    format!("MULTIPOLYGON {}", list(polygons.iter().map(|rings| list(rings.iter().map(ring)))))
}
