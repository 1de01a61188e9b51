//! The meshes with each corner listed once, so that a body projects it once.

use std::sync::LazyLock;

use glam::Vec3;
use volery::scene::Mesh;

use crate::mesh::{self, Facet, MESHES};

static WIRES: LazyLock<[Wire; MESHES.len()]> = LazyLock::new(|| MESHES.map(Wire::new));

pub(super) struct Wire {
    pub corners: Vec<Vec3>,
    pub faces: Vec<Face>,
}

pub(super) struct Face {
    pub facet: Facet,
    /// Its places among the wire's corners.
    pub corners: [usize; 3],
    /// Whether it is part of a closed body, and so never shows from behind as a wing or a fin does.
    pub is_hull: bool,
}

impl Wire {
    pub fn of(mesh: Mesh) -> &'static Self {
        &WIRES[mesh as usize]
    }

    fn new(mesh: Mesh) -> Self {
        let (facets, mut corners) = (mesh::facets(mesh), Vec::new());
        let mut place = |corner| {
            corners.iter().position(|&known| known == corner).unwrap_or_else(|| {
                corners.push(corner);
                corners.len() - 1
            })
        };
        let all: Vec<[usize; 3]> = facets.iter().map(|facet| facet.corners.map(&mut place)).collect();
        let is_shared = |edge: [usize; 2]| {
            all.iter().filter(|face| edge.iter().all(|end| face.contains(end))).count() > 1
        };
        let faces = facets.into_iter().zip(&all).map(|(facet, &[a, b, c])| Face {
            facet,
            corners: [a, b, c],
            is_hull: [[a, b], [b, c], [c, a]].into_iter().all(is_shared),
        });
        Self { corners, faces: faces.collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Only then does the front of a hull cover all that leaving out its back takes away.
    #[test]
    fn each_hull_is_closed_and_faces_outward() {
        for mesh in MESHES {
            let hull = Wire::of(mesh).faces.iter().filter(|face| face.is_hull);
            let edges: Vec<_> =
                hull.flat_map(|&Face { corners: [a, b, c], .. }| [[a, b], [b, c], [c, a]]).collect();
            assert!(!edges.is_empty(), "{mesh:?}");
            assert!(edges.iter().all(|&[from, to]| edges.contains(&[to, from])), "{mesh:?}");
        }
    }
}
