//! The solid shapes, for pictures, the studio and baked animations alike.
//!
//! Each has a radius of about 1, faces along +z and has +y up, as in glTF. Facets are flat, and show from both
//! sides.

use glam::{Vec3, vec3};
use volery::scene::Mesh;

/// Every mesh, each at the index `mesh as usize`.
pub const MESHES: [Mesh; 4] = [Mesh::Icosphere, Mesh::Cube, Mesh::Bird, Mesh::Fish];
/// How far from its centre anything of a mesh lies.
pub const REACH: f32 = 1.75;

/// A flat triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Facet {
    /// Counterclockwise, seen from the side that the normal points to.
    pub corners: [Vec3; 3],
    /// At length 1.
    pub normal: Vec3,
    /// The share of its owner's colour that it has, from 0 for black to 1.
    pub tone: f32,
}

impl Facet {
    /// The facet that faces to the side of `outward`.
    pub fn facing([a, b, c]: [Vec3; 3], outward: Vec3, tone: f32) -> Self {
        let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
        if normal.dot(outward) < 0.0 {
            Self { corners: [a, c, b], normal: -normal, tone }
        } else {
            Self { corners: [a, b, c], normal, tone }
        }
    }

    fn outward(corners: [Vec3; 3], tone: f32) -> Self {
        Self::facing(corners, corners[0] + corners[1] + corners[2], tone)
    }
}

/// The facets of a mesh.
pub fn facets(mesh: Mesh) -> Vec<Facet> {
    match mesh {
        Mesh::Icosphere => ball(1),
        Mesh::Cube => cube(),
        Mesh::Bird => bird(),
        Mesh::Fish => fish(),
    }
}

/// The area that a mesh 1 long covers, seen from the side and from above. It is all that a speck shows of it.
pub fn silhouette(mesh: Mesh) -> [f32; 2] {
    match mesh {
        Mesh::Icosphere => [0.73; 2],
        Mesh::Cube => [1.0; 2],
        Mesh::Bird => [0.11, 0.42],
        Mesh::Fish => [0.22, 0.08],
    }
}

/// An icosahedron whose facets are cut in four so many times.
pub fn ball(cuts: u32) -> Vec<Facet> {
    const GOLDEN: f32 = 1.618_034;
    let corner = |index: usize| {
        let mut parts = [0.0, [1.0, -1.0][index & 1], [GOLDEN, -GOLDEN][index >> 1 & 1]];
        parts.rotate_left(index / 4);
        Vec3::from(parts).normalize()
    };
    let mut facets = Vec::new();
    for index in 0..12 * 12 * 12 {
        let places = [index / 144, index / 12 % 12, index % 12];
        let [a, b, c] = places.map(corner);
        // Three corners make a facet if each is next to the others.
        if places.is_sorted_by(|one, next| one < next) && a.dot(b).min(b.dot(c)).min(c.dot(a)) > 0.0 {
            cut([a, b, c], cuts, &mut facets);
        }
    }
    facets
}

fn cut([a, b, c]: [Vec3; 3], cuts: u32, facets: &mut Vec<Facet>) {
    if cuts == 0 {
        return facets.push(Facet::outward([a, b, c], 1.0));
    }
    let [ab, bc, ca] = [a + b, b + c, c + a].map(Vec3::normalize);
    for part in [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]] {
        cut(part, cuts - 1, facets);
    }
}

fn cube() -> Vec<Facet> {
    let half = |index: usize| {
        let [out, across, along] = [0, 1, 2].map(|next| Vec3::AXES[(index / 4 + next) % 3]);
        let (out, corner) = (out * [1.0, -1.0][index & 1], (across + along) * [1.0, -1.0][index >> 1 & 1]);
        Facet::outward([out + across - along, out + corner, out - across + along], 1.0)
    };
    (0..12).map(half).collect()
}

/// A bird that glides, with swept wings and a forked tail. The wings are bent, so that they show from any side.
fn bird() -> Vec<Facet> {
    const BEAK: Vec3 = vec3(0.0, 0.02, 1.0);
    const CROWN: Vec3 = vec3(0.0, 0.17, 0.68);
    const CHEEK: Vec3 = vec3(0.13, 0.04, 0.7);
    const THROAT: Vec3 = vec3(0.0, -0.09, 0.7);
    const BACK: Vec3 = vec3(0.0, 0.17, 0.2);
    const SHOULDER: Vec3 = vec3(0.19, 0.04, 0.36);
    const BREAST: Vec3 = vec3(0.0, -0.24, 0.2);
    const FLANK: Vec3 = vec3(0.16, 0.03, -0.2);
    const RUMP: Vec3 = vec3(0.0, 0.08, -0.52);
    const HIP: Vec3 = vec3(0.08, 0.02, -0.52);
    const VENT: Vec3 = vec3(0.0, -0.05, -0.52);
    const WRIST: Vec3 = vec3(0.68, 0.34, 0.5);
    const QUILLS: Vec3 = vec3(0.72, 0.24, -0.06);
    const WING_TIP: Vec3 = vec3(1.45, 0.2, -0.3);
    const TAIL_TIP: Vec3 = vec3(0.32, 0.0, -1.0);
    const FORK: Vec3 = vec3(0.0, 0.06, -0.82);
    const HALF: [([Vec3; 3], f32); 18] = [
        ([BEAK, CROWN, CHEEK], 0.9),
        ([BEAK, CHEEK, THROAT], 0.9),
        ([CROWN, BACK, SHOULDER], 1.0),
        ([CROWN, SHOULDER, CHEEK], 1.0),
        ([THROAT, CHEEK, SHOULDER], 1.0),
        ([THROAT, SHOULDER, BREAST], 1.0),
        ([BACK, FLANK, SHOULDER], 1.0),
        ([BACK, RUMP, FLANK], 1.0),
        ([RUMP, HIP, FLANK], 1.0),
        ([BREAST, SHOULDER, FLANK], 1.0),
        ([BREAST, FLANK, VENT], 1.0),
        ([VENT, FLANK, HIP], 1.0),
        ([RUMP, VENT, HIP], 1.0),
        ([SHOULDER, FLANK, WRIST], 1.0),
        ([FLANK, QUILLS, WRIST], 0.92),
        ([WRIST, QUILLS, WING_TIP], 0.78),
        ([RUMP, TAIL_TIP, HIP], 0.78),
        ([RUMP, FORK, TAIL_TIP], 0.88),
    ];
    mirrored(&HALF)
}

/// A deep, narrow fish with a dark back, a dorsal fin and a forked tail.
fn fish() -> Vec<Facet> {
    const SNOUT: Vec3 = vec3(0.0, 0.0, 1.0);
    const BACK: Vec3 = vec3(0.0, 0.3, 0.3);
    const SIDE: Vec3 = vec3(0.17, 0.0, 0.35);
    const BELLY: Vec3 = vec3(0.0, -0.27, 0.25);
    const ROOT: Vec3 = vec3(0.0, 0.0, -0.72);
    const WRIST: Vec3 = vec3(0.03, 0.0, -0.56);
    const FORK: Vec3 = vec3(0.0, 0.0, -0.8);
    mirrored(&[
        ([SNOUT, BACK, SIDE], 0.85),
        ([SNOUT, SIDE, BELLY], 1.0),
        ([BACK, ROOT, SIDE], 0.85),
        ([SIDE, ROOT, BELLY], 1.0),
        ([BACK, vec3(0.0, 0.48, -0.08), vec3(0.01, 0.16, -0.15)], 0.7),
        ([WRIST, vec3(0.0, 0.36, -1.0), FORK], 0.75),
        ([WRIST, FORK, vec3(0.0, -0.36, -1.0)], 0.75),
    ])
}

/// The facets of a body whose one `half` has these corners and tones.
fn mirrored(half: &[([Vec3; 3], f32)]) -> Vec<Facet> {
    let facet = |index: usize| {
        let ((corners, tone), mirror) = (half[index / 2], vec3([1.0, -1.0][index % 2], 1.0, 1.0));
        Facet::outward(corners.map(|corner| corner * mirror), tone)
    };
    (0..2 * half.len()).map(facet).collect()
}
