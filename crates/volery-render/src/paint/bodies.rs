//! Lit meshes. Each pixel that one touches gets eight samples with their own depths, so that edges are smooth
//! and bodies hide each other rightly, also where they pass through each other.

use glam::{DVec3, Mat3, Quat, Vec2, Vec3, Vec3A};
use rayon::prelude::*;
use volery::scene::Mesh;

use super::Picture;
use super::camera::{Camera, NEAR};
use super::raster::{Clip, narrow};
use super::wire::{Face, Wire};
use crate::mesh::REACH;
use crate::{Rgb, light, mix};

/// The rows that a thread paints at a time.
const STRIP: usize = 32;
const SAMPLES: usize = 8;
/// Where they lie across and down a pixel, from its centre. No two share a row or a column.
const PLACES: [[f32; SAMPLES]; 2] = [
    [0.0625, -0.0625, 0.3125, -0.1875, -0.3125, -0.4375, 0.1875, 0.4375],
    [-0.1875, 0.1875, 0.0625, -0.3125, 0.3125, -0.0625, 0.4375, -0.4375],
];

/// A mesh as the camera sees it.
#[derive(Clone, Copy)]
pub(super) struct Body {
    /// In the camera's [own axes](Camera::seen), as are the two that follow.
    center: Vec3,
    rotation: Quat,
    radius: f32,
    mesh: Mesh,
    color: Rgb,
}

impl Body {
    /// `radius` is in pixels at a depth of 1.
    #[inline]
    pub fn new(camera: &Camera, (at, turn): (DVec3, Quat), mesh: Mesh, radius: f32, color: Rgb) -> Self {
        Self { center: camera.seen(at), rotation: camera.attitude * turn, radius, mesh, color }
    }

    /// The pixels of `clip` that it may cover.
    fn pixels(&self, camera: &Camera, clip: &Clip) -> Clip {
        let reach = REACH * self.radius;
        let [near, far] = [reach, -reach].map(|z| self.center + Vec3::Z * z);
        if camera.depth(near) < NEAR {
            return if camera.depth(far) < NEAR { clip.within(Vec2::MAX, Vec2::MIN) } else { clip.clone() };
        }
        let [near, far] = [near, far].map(|at| (camera.pixel(at).truncate(), reach / camera.depth(at)));
        clip.within((near.0 - near.1).min(far.0 - far.1), (near.0 + near.1).max(far.0 + far.1))
    }

    /// `corners` is room for those of its mesh: as they are seen, and as pixels.
    fn paint(&self, strip: &mut Strip, haze: Rgb, corners: &mut Vec<[Vec3; 2]>) {
        let (camera, wire, turn) = (strip.camera, Wire::of(self.mesh), Mat3::from_quat(self.rotation));
        let (clarity, size) = (camera.clarity(camera.depth(self.center)), turn * self.radius);
        let is_clear_of_eye = camera.depth(self.center + Vec3::Z * REACH * self.radius) > NEAR;
        corners.clear();
        corners.extend(
            wire.corners
                .iter()
                .map(|&corner| self.center + size * corner)
                .map(|seen| [seen, camera.pixel(seen)]),
        );
        for &Face { ref facet, corners: [a, b, c], is_hull } in &wire.faces {
            let ([a, b, c], normal) = ([corners[a], corners[b], corners[c]], turn * facet.normal);
            let side = normal.dot(camera.toward_eye(a[0]));
            if side < 0.0 && is_hull {
                continue;
            }
            let lit = light::shade(self.color, facet.tone, normal.dot(camera.light) * side.signum());
            let color = mix(haze, lit, clarity);
            if is_clear_of_eye {
                strip.triangle([a[1], b[1], c[1]], color);
            } else {
                in_front([a[0], b[0], c[0]], camera, |corners| strip.triangle(corners, color));
            }
        }
    }
}

/// Visits the triangles that make up the part of one that is in front of the eye, as [pixels](Camera::pixel).
#[inline]
fn in_front(corners: [Vec3; 3], camera: &Camera, mut visit: impl FnMut([Vec3; 3])) {
    let room = corners.map(|corner| camera.depth(corner) - NEAR);
    let (mut kept, mut count) = ([Vec3::ZERO; 4], 0);
    for (at, next) in [(0, 1), (1, 2), (2, 0)] {
        let crossing = || corners[at].lerp(corners[next], room[at] / (room[at] - room[next]));
        let crosses = (room[at] > 0.0) != (room[next] > 0.0);
        for corner in [(room[at] > 0.0).then_some(corners[at]), crosses.then(crossing)].into_iter().flatten()
        {
            kept[count] = camera.pixel(corner);
            count += 1;
        }
    }
    (2..count).for_each(|last| visit([kept[0], kept[last - 1], kept[last]]));
}

/// Paints `bodies` within `clip`, where they are nearer than `depths`, and adds their own depths to those.
pub(super) fn paint(
    picture: &mut Picture,
    depths: &mut [f32],
    (camera, clip): (&Camera, &Clip),
    bodies: &[Body],
    haze: Rgb,
) {
    let width = picture.size.width() as usize;
    let mut lists = vec![Vec::new(); (picture.size.height() as usize).div_ceil(STRIP)];
    for body in bodies {
        let covered = body.pixels(camera, clip);
        if !covered.is_empty() {
            lists[covered.rows.start / STRIP..covered.rows.end.div_ceil(STRIP)]
                .iter_mut()
                .for_each(|list| list.push(body));
        }
    }
    let strips = picture.pixels.par_chunks_mut(STRIP * width).zip(depths.par_chunks_mut(STRIP * width));
    strips.zip(lists).enumerate().for_each(|(index, ((pixels, depths), bodies))| {
        if bodies.is_empty() {
            return;
        }
        let top = index * STRIP;
        let rows = clip.rows.start.max(top)..clip.rows.end.min(top + STRIP);
        let (clip, slots) = (Clip { columns: clip.columns.clone(), rows }, vec![0; pixels.len()]);
        let mut strip = Strip { camera, pixels, depths, width, top, clip, slots, touched: Vec::new() };
        let mut corners = Vec::new();
        for body in bodies {
            body.paint(&mut strip, haze, &mut corners);
        }
        strip.resolve();
    });
}

/// The samples of one pixel.
struct Samples {
    index: usize,
    /// [Heights](Camera::pixel), of which the greatest is the nearest.
    heights: [f32; SAMPLES],
    colors: [u32; SAMPLES],
}

struct Strip<'a> {
    camera: &'a Camera,
    pixels: &'a mut [Rgb],
    depths: &'a mut [f32],
    width: usize,
    top: usize,
    clip: Clip,
    /// For each pixel, one more than its place among the `touched`, or 0.
    slots: Vec<u32>,
    touched: Vec<Samples>,
}

impl Strip<'_> {
    #[expect(clippy::needless_bitwise_bool, reason = "without branches, the samples are tested in lanes")]
    fn triangle(&mut self, [a, b, c]: [Vec3; 3], color: Rgb) {
        let Clip { columns, rows } = self.clip.within(a.min(b).min(c).truncate(), a.max(b).max(c).truncate());
        let area = (b - a).truncate().perp_dot((c - a).truncate());
        if rows.is_empty() || !area.is_normal() {
            return;
        }
        // How the weights of `b` and `c`, and the height, grow across and down the picture.
        let (to_b, to_c) = ((a - c).truncate().perp() / area, (b - a).truncate().perp() / area);
        let slope = to_b * (b.z - a.z) + to_c * (c.z - a.z);
        let spread = |by: Vec2| std::array::from_fn(|at| by.x * PLACES[0][at] + by.y * PLACES[1][at]);
        let [spread_b, spread_c, spread_height]: [[f32; SAMPLES]; 3] = [to_b, to_c, slope].map(spread);
        // The three weights at `a`, each raised by as much as it can grow within a pixel.
        let [across, down] = [0, 1].map(|axis| Vec3A::new(-to_b[axis] - to_c[axis], to_b[axis], to_c[axis]));
        let (raised, per_weight) = (Vec3A::X + 0.5 * (across.abs() + down.abs()), -across.recip());
        let (rises, falls, color) = (across.cmpgt(Vec3A::ZERO), across.cmplt(Vec3A::ZERO), pack(color));
        for row in rows {
            // Only pixels whose centres lie between these zeros can have a sample inside.
            let below = row as i32 as f32 + 0.5 - a.y;
            let zeros = a.x + (raised + down * below) * per_weight;
            let first = Vec3A::select(rises, zeros, Vec3A::MIN).max_element();
            let last = Vec3A::select(falls, zeros, Vec3A::MAX).min_element();
            for column in narrow(&columns, first + 0.49, last - 0.49) {
                let from_a = Vec2::new(column as i32 as f32 + 0.5 - a.x, below);
                let (of_b, of_c, height) = (to_b.dot(from_a), to_c.dot(from_a), a.z + slope.dot(from_a));
                let samples = self.samples((row - self.top) * self.width + column);
                let heights: [f32; SAMPLES] = std::array::from_fn(|at| height + spread_height[at]);
                let shows: [u32; SAMPLES] = std::array::from_fn(|at| {
                    let (of_b, of_c) = (of_b + spread_b[at], of_c + spread_c[at]);
                    // The slack closes cracks that rounding would leave between facets.
                    let is_inside = (of_b > -1e-5) & (of_c > -1e-5) & (of_b + of_c < 1.000_01);
                    u32::from(is_inside & (heights[at] > samples.heights[at])).wrapping_neg()
                });
                // A choice would become a branch for each sample, and most pixels lie on an edge.
                let blend = |at: usize, new: u32, old: u32| new & shows[at] | old & !shows[at];
                samples.colors = std::array::from_fn(|at| blend(at, color, samples.colors[at]));
                samples.heights = std::array::from_fn(|at| {
                    f32::from_bits(blend(at, heights[at].to_bits(), samples.heights[at].to_bits()))
                });
            }
        }
    }

    #[inline]
    fn samples(&mut self, index: usize) -> &mut Samples {
        if self.slots[index] == 0 {
            let (height, color) = (self.camera.height_at(self.depths[index]), pack(self.pixels[index]));
            self.touched.push(Samples { index, heights: [height; SAMPLES], colors: [color; SAMPLES] });
            self.slots[index] = self.touched.len() as u32;
        }
        &mut self.touched[self.slots[index] as usize - 1]
    }

    fn resolve(self) {
        for Samples { index, heights, colors } in self.touched {
            let channel = |shift: u32| colors.iter().map(|color| color >> shift & 0xff).sum::<u32>();
            self.pixels[index] = [0, 8, 16].map(|shift| ((channel(shift) + 4) / SAMPLES as u32) as u8);
            // Only a pixel that is covered all over hides what comes later.
            let farthest = heights.into_iter().fold(f32::INFINITY, f32::min);
            self.depths[index] = self.camera.depth_at(farthest);
        }
    }
}

#[inline]
fn pack([red, green, blue]: Rgb) -> u32 {
    u32::from_le_bytes([red, green, blue, 0])
}
