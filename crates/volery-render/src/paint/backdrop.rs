//! Everything that stands still: the world's ground or box, its floor plan and its obstacles.

use glam::DVec3;
use volery::scene::{Edges, Group, Obstacle, Walker};
use volery::{Scene, World};

use super::camera::{Camera, Region, Spot};
use super::raster::Clip;
use super::sheet::Sheet;
use super::{Picture, Size, solids};
use crate::{Palette, Rgb, floor};

/// How much of an agent shows through an obstacle in front of it.
const SEE_THROUGH: f32 = 0.12;

/// One view of a scene without its agents.
pub(super) struct Backdrop {
    pub camera: Camera,
    pub picture: Picture,
    /// The pixels that agents may cover.
    pub clip: Clip,
    /// The depth of the nearest obstacle at each pixel; empty in 2D and where there is none.
    depths: Vec<f32>,
}

impl Backdrop {
    pub fn new(scene: &Scene, palette: &Palette, size: Size, view: Region) -> Self {
        let (camera, theme, scenery) = (Camera::new(view, size), palette.theme, palette.scenery);
        let is_bounded = scene.world.edges != Edges::Open;
        let mut sheet = Sheet::new(camera, size, scenery);
        let copies =
            scene.obstacles.iter().flat_map(|obstacle| shifts(obstacle, scene).map(move |by| (obstacle, by)));
        let (mut clip, mut depths) = (Clip::whole(size), Vec::new());
        let mut picture;
        if camera.is_flat() {
            if scene.is_crowd() {
                sheet.floor(&floor::plan(scene), &floor::markings(scene, palette), &walls(scene));
            }
            copies.for_each(|(obstacle, shift)| sheet.obstacle(obstacle, shift));
            picture = sheet.into_picture(size);
            if is_bounded {
                let [low, high] = camera.frame();
                clip = clip.within(low + 0.01, high - 0.01);
                letterbox(&mut picture, &clip, scenery.surround);
            }
        } else {
            if is_bounded {
                sheet.room(theme);
            }
            picture = sheet.into_picture(size);
            if !scene.obstacles.is_empty() {
                depths = solids::paint(&mut picture, &camera, copies, is_bounded, theme);
            }
        }
        Self { camera, picture, clip, depths }
    }

    /// How strongly something at `spot` shows, given the haze and what stands in front of it.
    #[inline]
    pub fn visibility(&self, spot: Spot) -> f32 {
        let width = self.picture.size.width();
        let index = (spot.at.y as u32 as usize) * width as usize + (spot.at.x as u32).min(width - 1) as usize;
        let is_hidden = self.depths.get(index).is_some_and(|&depth| depth < spot.depth);
        self.camera.clarity(spot.depth) * if is_hidden { SEE_THROUGH } else { 1.0 }
    }
}

/// The offsets at which an obstacle shows: more than one where it crosses an edge that wraps.
fn shifts(obstacle: &Obstacle, scene: &Scene) -> impl Iterator<Item = DVec3> + use<> {
    let ([low, high], corner, extent) = (obstacle.bounds(), scene.world.corner(), scene.world.extent());
    let [xs, ys, zs] = std::array::from_fn(|axis| {
        if scene.world.edges != Edges::Wrap || extent[axis] == 0.0 {
            return vec![0.0];
        }
        let [first, last] = [low, high].map(|side| ((side[axis] - corner[axis]) / extent[axis]).floor());
        // A shape many worlds wide would have countless copies; those round its middle cover the most.
        let middle = f64::midpoint(first, last).round();
        let laps =
            [middle - 1.0, middle, middle + 1.0].into_iter().filter(|lap| (first..=last).contains(lap));
        laps.map(|lap| -lap * extent[axis]).collect()
    });
    (0..xs.len() * ys.len() * zs.len()).map(move |at| {
        DVec3::new(xs[at % xs.len()], ys[at / xs.len() % ys.len()], zs[at / xs.len() / ys.len()])
    })
}

fn letterbox(picture: &mut Picture, inside: &Clip, color: Rgb) {
    for (row, pixels) in picture.pixels.chunks_exact_mut(picture.size.width() as usize).enumerate() {
        for (column, pixel) in pixels.iter_mut().enumerate() {
            if !(inside.rows.contains(&row) && inside.columns.contains(&column)) {
                *pixel = color;
            }
        }
    }
}

/// The walls of a crowd's floor plan and edges. Only the engine knows which sides are openings.
fn walls(scene: &Scene) -> Vec<[[f64; 2]; 2]> {
    let groups = [("nobody".into(), Group::new(Walker { speed: 0.0, ..Walker::default() }, 0))].into();
    let bare = Scene { world: scene.world.clone(), groups, ..Scene::for_walkers() };
    World::new(&bare).map(|world| world.walls()).unwrap_or_default()
}
