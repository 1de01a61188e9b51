//! The meshes, the light and the guide lines, as the page takes them.

use serde_json::{Value, json};
use volery::Scene;
use volery_render::guides::{self, vector};
use volery_render::mesh::{self, MESHES};
use volery_render::{Palette, light};

/// What all 3D views share.
pub fn looks() -> Value {
    let meshes = MESHES.map(|mesh| {
        let mut vertices = Vec::new();
        for facet in mesh::facets(mesh) {
            for corner in facet.corners {
                let numbers =
                    corner.to_array().into_iter().chain(facet.normal.to_array()).chain([facet.tone]);
                vertices.extend(numbers.map(|number| (f64::from(number) * 1e4).round() / 1e4));
            }
        }
        json!({ "vertices": vertices, "silhouette": mesh::silhouette(mesh) })
    });
    json!({
        "meshes": meshes,
        "light": light::TOWARD,
        "surface": light::SURFACE,
        "haze": light::HAZE,
        "speckLength": light::SPECK_LENGTH,
        "faintest": light::FAINTEST,
    })
}

/// The swarms' boxes, the paths and the targets, in the page's coordinates.
pub fn guides(scene: &Scene, palette: &Palette) -> Value {
    let corner = vector(&scene.world.corner());
    let lines = guides::guides(scene, palette).into_iter().map(|guide| {
        let ends = guide.ends.map(|end| (end - corner).to_array());
        json!({ "ends": ends, "color": guide.color, "opacity": guide.opacity })
    });
    lines.collect()
}
