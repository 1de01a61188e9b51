//! Everything that stands still: the world's ground or box, its floor plan, obstacles, scenery and guides.

use glam::DVec3;
use volery::Scene;
use volery::scene::{Edges, Obstacle};

use super::bodies::{self, Body};
use super::camera::{Camera, NEAR, Region, Spot};
use super::raster::{self, Clip};
use super::sheet::Sheet;
use super::{Picture, Size, ground, solids};
use crate::guides::{self, Guide, vector};
use crate::{Palette, Rgb, floor, mix, objects};

/// One view of a scene without its agents.
pub(super) struct Backdrop {
    pub camera: Camera,
    pub picture: Picture,
    /// The pixels that agents may cover.
    pub clip: Clip,
    /// The depth of the nearest obstacle or scenery at each pixel; empty if there is none.
    pub depths: Vec<f32>,
    /// Whether there is a floor for shadows to fall on.
    pub has_floor: bool,
    guides: Vec<Guide>,
}

impl Backdrop {
    pub fn new(scene: &Scene, palette: &Palette, size: Size, view: Region) -> Self {
        let (camera, theme, scenery) = (Camera::new(view, size), palette.theme, palette.scenery);
        let is_bounded = scene.world.edges != Edges::Open;
        let has_floor = !camera.is_flat() && !guides::roams(scene);
        let mut sheet = Sheet::new(camera, size, scenery);
        let copies = || {
            scene.obstacles.iter().flat_map(|obstacle| shifts(obstacle, scene).map(move |by| (obstacle, by)))
        };
        let mut clip = Clip::whole(size);
        if scene.is_crowd() {
            sheet.floor(&floor::plan(scene), &floor::markings(scene, palette), &floor::walls(scene));
        }
        if camera.is_flat() {
            copies().for_each(|(obstacle, shift)| sheet.obstacle(obstacle, shift));
        } else if has_floor {
            sheet.room(theme, is_bounded);
        }
        let mut picture = sheet.into_picture();
        if camera.is_flat() && is_bounded {
            let [low, high] = camera.frame();
            clip = clip.within(low + 0.01, high - 0.01);
            letterbox(&mut picture, &clip, scenery.surround);
        }

        let guides = guides::guides(scene, palette);
        let blank = Picture { size, pixels: Vec::new() };
        let mut backdrop = Self { camera, picture: blank, clip, depths: Vec::new(), has_floor, guides };
        let objects: Vec<_> = objects::scenery(scene).collect();
        let casters = objects.iter().map(|object| (vector(&object.position), 2.0 * object.scale));
        let solids =
            scene.obstacles.iter().map(|obstacle| Region::between(obstacle.bounds().map(DVec3::from)));
        let casters: Vec<_> = casters.chain(solids.map(|it| (it.center, it.half.x + it.half.z))).collect();
        ground::shadows(&mut picture, &backdrop, palette, casters.len(), |index| {
            (casters[index].0, (casters[index].1 * camera.scale) as f32)
        });
        if camera.is_flat() {
            backdrop.paint_guides(&mut picture, None);
        } else if !scene.obstacles.is_empty() {
            backdrop.depths = solids::paint(&mut picture, &camera, copies(), is_bounded, theme);
        }
        if !objects.is_empty() {
            let bodies = objects.into_iter().map(|object| {
                let (place, radius) = ((vector(&object.position), objects::rotation(object)), object.scale);
                Body::new(
                    &camera,
                    place,
                    object.mesh,
                    (radius * camera.scale) as f32,
                    palette.scenery_color(object),
                )
            });
            let (bodies, mut depths): (Vec<_>, _) = (bodies.collect(), backdrop.all_depths());
            bodies::paint(&mut picture, &mut depths, (&camera, &backdrop.clip), &bodies, scenery.background);
            backdrop.depths = depths;
        }
        Self { picture, ..backdrop }
    }

    /// A depth for each pixel, to add to.
    pub fn all_depths(&self) -> Vec<f32> {
        if self.depths.is_empty() {
            vec![f32::INFINITY; self.picture.size.area()]
        } else {
            self.depths.clone()
        }
    }

    /// Whether something in `depths` stands in front of `spot`.
    #[inline]
    pub fn hides(&self, depths: &[f32], spot: Spot) -> bool {
        let width = self.picture.size.width();
        let index = (spot.at.y as u32 as usize) * width as usize + (spot.at.x as u32).min(width - 1) as usize;
        depths.get(index).is_some_and(|&depth| depth < spot.depth)
    }

    /// How strongly something at `spot` shows, given the haze and what stands in front of it.
    #[inline]
    pub fn visibility(&self, spot: Spot) -> f32 {
        if self.hides(&self.depths, spot) { 0.0 } else { self.camera.clarity(spot.depth) }
    }

    /// Paints the swarms' boxes, the paths and the targets, where `depths` or else its own leave them in view.
    pub fn paint_guides(&self, picture: &mut Picture, depths: Option<&[f32]>) {
        let (camera, depths) = (&self.camera, depths.unwrap_or(&self.depths));
        let width = 1.2 * picture.size.pen();
        raster::paint(&mut picture.pixels, picture.size, &self.clip, &self.guides, |band, guide| {
            let ends = guide.ends.map(|end| camera.seen(end));
            let room = ends.map(|end| camera.depth(end) - NEAR);
            if room[0].max(room[1]) <= 0.0 {
                return;
            }
            let cut = |end: usize| ends[end].lerp(ends[1 - end], room[end] / (room[end] - room[1 - end]));
            let [from, to] =
                [0, 1].map(|end| camera.pixel(if room[end] < 0.0 { cut(end) } else { ends[end] }));
            band.line([from.truncate(), to.truncate()], width, |pixel, coverage, along| {
                let here = from.lerp(to, along);
                let spot = Spot { at: here.truncate(), depth: camera.depth_at(here.z) };
                if !self.hides(depths, spot) {
                    *pixel = mix(*pixel, guide.color, guide.opacity * coverage * camera.clarity(spot.depth));
                }
            });
        });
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
        if inside.rows.contains(&row) && !inside.is_empty() {
            pixels[..inside.columns.start].fill(color);
            pixels[inside.columns.end..].fill(color);
        } else {
            pixels.fill(color);
        }
    }
}
