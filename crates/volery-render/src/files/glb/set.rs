//! All that stands still in a bake: scenery, obstacles, and a crowd's floor and walls.

use std::f64::consts::TAU;

use glam::{DVec3, Quat, Vec3};

use volery::Scene;
use volery::scene::{Mesh, Obstacle, Ring};

use super::document::Document;
use super::entries::Node;
use super::shapes::{Shape, Shapes};
use crate::guides::vector;
use crate::mesh::Facet;
use crate::objects::{self, ONTO_PLANE};
use crate::{Palette, floor, shape};

/// The sides of the prism that stands for a circle.
const SIDES: u32 = 48;

/// From a world's coordinates to the bake's. A 2D world lies on the ground, with its y axis along -z.
#[derive(Clone, Copy)]
pub(super) struct Ground {
    /// The point of the world that the bake counts from.
    origin: DVec3,
    is_flat: bool,
}

impl Ground {
    /// A bake has 32-bit positions. If a `point` of the run is far from zero, they count from a round one nearby.
    pub fn new(scene: &Scene, point: DVec3) -> Self {
        let side = DVec3::from(scene.world.extent()).max_element();
        let unit = 10_f64.powf(side.log10().floor()).max(1.0);
        let is_far = point.abs().max_element() > 16.0 * side.max(16.0);
        let origin = if is_far { (point / unit).round() * unit } else { DVec3::ZERO };
        Self { origin, is_flat: scene.dimensions() == 2 }
    }

    /// Where the bake's own zero lies.
    pub fn origin(&self) -> DVec3 {
        self.offset(self.origin)
    }

    pub fn point(&self, point: DVec3) -> DVec3 {
        self.offset(point - self.origin)
    }

    pub fn offset(&self, offset: DVec3) -> DVec3 {
        if self.is_flat { DVec3::new(offset.x, 0.0, 0.0 - offset.y) } else { offset }
    }

    fn rotation(&self, rotation: Quat) -> Quat {
        if self.is_flat { ONTO_PLANE.inverse() * rotation } else { rotation }
    }

    fn corner(&self, corner: [f64; 2], height: f32) -> Vec3 {
        self.point(vector(&corner)).as_vec3().with_y(height)
    }
}

/// The nodes of the obstacles, and of a crowd's floor and walls.
pub(super) fn obstacles(
    scene: &Scene,
    palette: &Palette,
    ground: &Ground,
    (document, shapes): (&mut Document, &mut Shapes),
) -> Vec<Node> {
    let (mut nodes, gray) = (Vec::new(), palette.theme.prop());
    let lengths = scene.groups.values().map(|group| shape::length(group, &scene.world));
    // A 2D world has no heights, so its walls are made to look right beside its agents.
    let height = lengths.reduce(f64::max).unwrap_or(1.0) as f32 * 1.5;
    let mut prisms = Vec::new();
    for (index, obstacle) in scene.obstacles.iter().enumerate() {
        let (name, [low, high]) = (format!("obstacle_{index}"), obstacle.bounds().map(DVec3::from));
        let (middle, half) = (low.midpoint(high), (high - low) / 2.0);
        let ring: Ring = match obstacle {
            Obstacle::Polygon { points } => points.clone(),
            Obstacle::Circle { radius, .. } => {
                let angles = (0..SIDES).map(|side| (TAU * f64::from(side) / f64::from(SIDES)).sin_cos());
                angles.map(|(sin, cos)| [middle.x + radius * cos, middle.y + radius * sin]).collect()
            }
            _ if ground.is_flat => vec![[low.x, low.y], [high.x, low.y], [high.x, high.y], [low.x, high.y]],
            solid => {
                let shape =
                    if let Obstacle::Box { .. } = solid { Shape::Mesh(Mesh::Cube) } else { Shape::Ball };
                let place = (ground.point(middle).as_vec3(), Quat::IDENTITY);
                nodes.push(Node::new(name, shapes.shared(document, shape, gray), place, half.as_vec3()));
                continue;
            }
        };
        let sides = ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to]);
        let mut facets = upright(sides, height, ground);
        facets.extend(level(&[ring], height, ground));
        prisms.push((name, facets, gray));
    }
    if scene.is_crowd() {
        let polygons = scene.world.walkable.iter().flat_map(|area| area.polygons().unwrap_or_default());
        let plan = polygons.flat_map(|rings| level(&rings, 0.0, ground)).collect();
        prisms.push(("floor".into(), plan, palette.scenery.background));
        prisms.push(("walls".into(), upright(floor::walls(scene).into_iter(), height, ground), gray));
    }
    for (name, facets, color) in prisms.into_iter().filter(|(_, facets, _)| !facets.is_empty()) {
        let mesh = shapes.single(document, &name, &facets, color);
        nodes.push(Node::new(name, mesh, (Vec3::ZERO, Quat::IDENTITY), Vec3::ONE));
    }
    nodes
}

/// The nodes of the objects that are scenery.
pub(super) fn scenery(
    scene: &Scene,
    palette: &Palette,
    ground: &Ground,
    (document, shapes): (&mut Document, &mut Shapes),
) -> Vec<Node> {
    let nodes = objects::scenery(scene).map(|object| {
        let mesh = shapes.shared(document, Shape::Mesh(object.mesh), palette.scenery_color(object));
        let place =
            (ground.point(vector(&object.position)).as_vec3(), ground.rotation(objects::rotation(object)));
        Node::new(object.name.clone(), mesh, place, Vec3::splat(object.scale as f32))
    });
    nodes.collect()
}

/// Walls of no thickness.
fn upright(walls: impl Iterator<Item = [[f64; 2]; 2]>, height: f32, ground: &Ground) -> Vec<Facet> {
    let facets = walls.flat_map(|[from, to]| {
        let [a, b, c, d] = [(from, 0.0), (to, 0.0), (to, height), (from, height)];
        [[a, b, c], [a, c, d]].map(|corners| corners.map(|(corner, height)| ground.corner(corner, height)))
    });
    facets.map(|corners| Facet::facing(corners, Vec3::ZERO, 1.0)).collect()
}

/// The level surface within the first of the `rings`, and outside the others.
fn level(rings: &[Ring], height: f32, ground: &Ground) -> Vec<Facet> {
    let corners: Vec<Vec3> = rings.iter().flatten().map(|&corner| ground.corner(corner, height)).collect();
    let ends = rings.iter().scan(0, |end, ring| Some(std::mem::replace(end, *end + ring.len() as u32)));
    let (holes, mut indices): (Vec<u32>, Vec<u32>) = (ends.skip(1).collect(), Vec::new());
    let plane = corners.iter().map(|corner| [corner.x, corner.z].map(f64::from));
    earcut::Earcut::new().earcut(plane, &holes, &mut indices);
    let triangles = indices.as_chunks::<3>().0.iter();
    triangles.map(|triangle| Facet::facing(triangle.map(|at| corners[at as usize]), Vec3::Y, 1.0)).collect()
}
