//! Soft shadows on the floor of a 3D view, which tell how high and how far away things are.

use glam::{DVec3, Vec2, Vec3, Vec4};

use super::Picture;
use super::backdrop::Backdrop;
use super::camera::{Camera, Spot};
use super::raster;
use crate::{Palette, mix};

/// In a larger flock only some cast a shadow, which is then a wider one.
const MOST_SHADOWS: usize = 3000;

struct Shadow {
    spot: Spot,
    /// Its half width and half height, in pixels.
    reach: Vec2,
    opacity: f32,
}

/// Paints the shadows of `count` things. `caster` gives each one's position, and its pixels at a depth of 1.
pub(super) fn shadows(
    picture: &mut Picture,
    backdrop: &Backdrop,
    palette: &Palette,
    count: usize,
    caster: impl Fn(usize) -> (DVec3, f32),
) {
    let (camera, room) = (&backdrop.camera, backdrop.camera.region);
    if !backdrop.has_floor {
        return;
    }
    let (floor, stride) = (room.center.y - room.half.y, count.div_ceil(MOST_SHADOWS).max(1));
    let strength = palette.theme.shadow_opacity() * (200.0 / count as f32).powf(0.3).clamp(0.3, 1.0);
    let shadows = (0..count).step_by(stride).filter_map(|index| {
        let (at, length) = caster(index);
        let room_left = room.half - (at - room.center).abs();
        let spot = camera.project(at.with_y(floor)).filter(|_| room_left.x.min(room_left.z) > 0.0)?;
        // The higher a thing is, the wider and fainter its shadow.
        let height = Some(((at.y - floor) / (2.0 * room.half.y)) as f32).filter(|&height| height >= 0.0)?;
        let radius = length * (stride as f32).sqrt().min(4.0) * (0.8 + 0.9 * height.min(1.0)) / spot.depth;
        let slant =
            camera.toward_eye(camera.seen(at.with_y(floor))).normalize().dot(camera.attitude * Vec3::Y);
        let reach = radius.min(picture.size.height() as f32) * Vec2::new(1.0, slant.abs());
        (radius > 0.0).then_some(Shadow { spot, reach, opacity: strength / (1.0 + 1.5 * height) })
    });
    let (shadows, color): (Vec<Shadow>, _) = (shadows.collect(), palette.theme.shadow());
    let (edges, is_open) = (Edges::of_floor(camera), backdrop.depths.is_empty());
    raster::paint(&mut picture.pixels, picture.size, &backdrop.clip, &shadows, |band, shadow| {
        let per_reach = shadow.reach.recip();
        band.rectangle(shadow.spot.at, shadow.reach, |pixel, offset| {
            let near = 1.0 - (offset * per_reach).length_squared();
            let here = Spot { at: shadow.spot.at + offset, depth: f32::MAX };
            if near > 0.0 && edges.enclose(here.at) && (is_open || !backdrop.hides(&backdrop.depths, here)) {
                *pixel = mix(*pixel, color, shadow.opacity * near * near);
            }
        });
    });
}

/// The floor's four edges in the picture, one to a lane.
struct Edges {
    /// The way inward from each, along x and y.
    inward: [Vec4; 2],
    levels: Vec4,
}

impl Edges {
    fn of_floor(camera: &Camera) -> Self {
        let corners =
            [0, 1, 5, 4].map(|index| camera.pixel(camera.seen(camera.region.corner(index))).truncate());
        let inward: [Vec2; 4] = std::array::from_fn(|edge| {
            let across = (corners[(edge + 1) % 4] - corners[edge]).perp();
            across * across.dot(corners[(edge + 2) % 4] - corners[edge]).signum()
        });
        Self {
            inward: [0, 1].map(|axis| inward.map(|way| way[axis]).into()),
            levels: Vec4::from_array(std::array::from_fn(|edge| inward[edge].dot(corners[edge]))),
        }
    }

    #[inline]
    fn enclose(&self, pixel: Vec2) -> bool {
        (self.inward[0] * pixel.x + self.inward[1] * pixel.y).cmpgt(self.levels).all()
    }
}
