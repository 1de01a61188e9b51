//! A small 3D flock as lit facets, for a still that the page paints without WebGL.

use serde_json::{Value, json};
use volery::pose::Tracker;
use volery::{Frame, World};
use volery_render::guides::vector;
use volery_render::objects::Cast;
use volery_render::{Palette, light, mesh, motion, shape};

/// More agents than this would be too small to show their facets.
const MOST: usize = 100;
/// How wide a still is, in lengths of its largest agent.
const WIDTH: f64 = 13.0;

/// Agents as seen from the front, and a little from above.
pub struct Meshes {
    /// The middle and the width of the part of the world to show.
    pub window: ([f64; 2], f64),
    /// From far to near: the x and y of three corners in the page's coordinates, and red, green and blue.
    pub facets: Value,
}

pub fn meshes(world: &World, frame: &Frame, palette: &Palette) -> Option<Meshes> {
    let (scene, mut tracker) = (world.scene(), Tracker::default());
    if scene.dimensions() != 3 || !(1..=MOST).contains(&world.len()) {
        return None;
    }
    tracker.follow_frame(frame, scene);
    let (cast, corner) = (Cast::new(scene), vector(&scene.world.corner()));
    let middle =
        frame.agents().map(|agent| vector(agent.position)).reduce(|sum, at| sum + at)? / world.len() as f64;
    let (view, toward) = light::from_above(0.6);
    let (mut facets, mut largest) = (Vec::new(), 0.0_f64);
    for (row, agent) in frame.agents().enumerate() {
        let (group, object) = (&scene.groups[agent.group], cast.object(scene, agent.id));
        let radius = object.map_or(shape::length(group, &scene.world) / 2.0, |object| object.scale);
        let color = object.and_then(|object| object.color).map(|color| color.0);
        let color = color.unwrap_or(palette.color(agent.group, agent.velocity));
        let (at, turn) =
            ((vector(agent.position) - middle).as_vec3(), motion::rotation(tracker.pose(row, 0.0), 3));
        largest = largest.max(radius);
        for facet in mesh::facets(object.map_or(group.shape(), |object| object.mesh)) {
            let corners = facet.corners.map(|it| (view * (at + turn * it * radius as f32)).as_dvec3());
            let normal = view * turn * facet.normal;
            let shade = light::shade(color, facet.tone, normal.dot(toward) * normal.z.signum());
            let flat = corners.into_iter().flat_map(|it| (it + middle - corner).truncate().to_array());
            let numbers = flat.map(|part| (part * 100.0).round() / 100.0).chain(shade.map(f64::from));
            facets.push((corners[0].z + corners[1].z + corners[2].z, json!(numbers.collect::<Vec<_>>())));
        }
    }
    facets.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let facets = facets.into_iter().map(|facet| facet.1).collect();
    Some(Meshes { window: ([middle.x, middle.y], 2.0 * WIDTH * largest), facets })
}
