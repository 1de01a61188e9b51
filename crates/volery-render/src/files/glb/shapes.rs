//! The meshes of a bake, each stored once however many nodes show it.

use std::collections::HashMap;

use color::{LinearSrgb, OpaqueColor, Srgb};
use glam::{Vec2, Vec3};
use serde_json::json;
use volery::scene::{Figure, Mesh};

use super::document::Document;
use crate::mesh::{self, Facet};
use crate::{Rgb, Theme, figure};

/// What a node shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Mesh(Mesh),
    /// A round obstacle.
    Ball,
    /// A walker.
    Walker(Figure),
}

impl Shape {
    fn name(self) -> &'static str {
        match self {
            Self::Mesh(Mesh::Icosphere) => "icosphere",
            Self::Mesh(Mesh::Cube) => "cube",
            Self::Mesh(Mesh::Bird) => "bird",
            Self::Mesh(Mesh::Fish) => "fish",
            Self::Ball => "ball",
            Self::Walker(Figure::Ladybird) => "ladybird",
            Self::Walker(Figure::Person) => "person",
        }
    }

    fn facets(self) -> Vec<Facet> {
        match self {
            Self::Mesh(mesh) => mesh::facets(mesh),
            Self::Ball => mesh::ball(3),
            Self::Walker(figure) => dome(figure),
        }
    }
}

/// The indices of what a document has already.
#[derive(Default)]
pub(super) struct Shapes {
    vertices: HashMap<&'static str, [usize; 3]>,
    materials: HashMap<Rgb, usize>,
    meshes: HashMap<(&'static str, Rgb), usize>,
}

impl Shapes {
    /// The mesh that has `shape` in `color`.
    pub fn shared(&mut self, document: &mut Document, shape: Shape, color: Rgb) -> usize {
        let name = shape.name();
        if let Some(&mesh) = self.meshes.get(&(name, color)) {
            return mesh;
        }
        let accessors = *self.vertices.entry(name).or_insert_with(|| vertices(document, &shape.facets()));
        let mesh = self.mesh(document, name, accessors, color);
        self.meshes.insert((name, color), mesh);
        mesh
    }

    /// A mesh for one node alone.
    pub fn single(&mut self, document: &mut Document, name: &str, facets: &[Facet], color: Rgb) -> usize {
        let accessors = vertices(document, facets);
        self.mesh(document, name, accessors, color)
    }

    fn mesh(&mut self, document: &mut Document, name: &str, accessors: [usize; 3], color: Rgb) -> usize {
        let material = *self.materials.entry(color).or_insert_with(|| {
            let [red, green, blue] = linear(color.map(|channel| f32::from(channel) / 255.0));
            let surface =
                json!({ "baseColorFactor": [red, green, blue, 1], "metallicFactor": 0, "roughnessFactor": 0.6 });
            let name = String::from(volery::scene::Color(color));
            let material = json!({ "name": name, "pbrMetallicRoughness": surface, "doubleSided": true });
            document.push("materials", &material)
        });
        let attributes = json!({ "POSITION": accessors[0], "NORMAL": accessors[1], "COLOR_0": accessors[2] });
        let primitive = json!({ "attributes": attributes, "material": material });
        document.push("meshes", &json!({ "name": name, "primitives": [primitive] }))
    }
}

/// The accessors of the corners, their normals and their tones.
fn vertices(document: &mut Document, facets: &[Facet]) -> [usize; 3] {
    let attributes: [fn(&Facet) -> [Vec3; 3]; 3] =
        [|facet| facet.corners, |facet| [facet.normal; 3], |facet| [linear([facet.tone; 3]).into(); 3]];
    attributes.map(|of| document.vertices(facets.iter().flat_map(of).flat_map(<[f32; 3]>::from).collect()))
}

fn linear(srgb: [f32; 3]) -> [f32; 3] {
    OpaqueColor::<Srgb>::new(srgb).convert::<LinearSrgb>().components.map(|share| share.clamp(0.0, 1.0))
}

/// The upper half of a ball, with a figure's dark parts.
fn dome(figure: Figure) -> Vec<Facet> {
    let is_spot = |part: &figure::Part| part.strength == 1.0 && part.radius > 0.1 && part.tint[0] < 128;
    let spots: Vec<_> = figure::parts(figure, Theme::Light).into_iter().filter(is_spot).collect();
    let facets = mesh::ball(3).into_iter().filter(|facet| facet.corners.iter().any(|corner| corner.y > 1e-3));
    let shell = facets.map(|Facet { corners, normal, .. }| {
        let place = Vec2::new(normal.z, normal.x.abs());
        let is_dark = spots.iter().any(|spot| place.distance(spot.ends[0].into()) < spot.radius);
        let corners = corners.map(|corner| corner.with_y(0.8 * corner.y.max(0.0)));
        Facet::facing(corners, normal, if is_dark { 0.08 } else { 1.0 })
    });
    shell.collect()
}
