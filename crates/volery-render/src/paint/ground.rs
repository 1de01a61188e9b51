//! Soft shadows on the floor of a 3D view, which tell how high and how far away things are.

use glam::{DVec3, Vec2, Vec3};

use super::Picture;
use super::backdrop::Backdrop;
use super::camera::Spot;
use super::raster;
use crate::{Palette, mix};

/// In a larger flock only some cast a shadow, which is then a wider one.
const MOST_SHADOWS: usize = 3000;

struct Shadow {
    spot: Spot,
    /// Its half width and half height, in pixels.
    reach: Vec2,
    opacity: f32,
    /// Whether it reaches over the edge of the floor.
    overhangs: bool,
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
        let overhangs = room_left.x.min(room_left.z) * camera.scale < f64::from(1.5 * radius * spot.depth);
        (radius > 0.0).then_some(Shadow { spot, reach, overhangs, opacity: strength / (1.0 + 1.5 * height) })
    });
    let (shadows, color): (Vec<Shadow>, _) = (shadows.collect(), palette.theme.shadow());
    let is_floor = |pixel| {
        let (eye, way) = camera.ray(pixel);
        let beyond = (eye + way * ((floor - eye.y) / way.y) - room.center).abs() - room.half;
        beyond.x.max(beyond.z) < 0.0
    };
    raster::paint(&mut picture.pixels, picture.size, &backdrop.clip, &shadows, |band, shadow| {
        band.rectangle(shadow.spot.at, shadow.reach, |pixel, offset| {
            let near = 1.0 - (offset / shadow.reach).length_squared();
            let here = Spot { at: shadow.spot.at + offset, depth: f32::MAX };
            if near > 0.0
                && !backdrop.hides(&backdrop.depths, here)
                && (!shadow.overhangs || is_floor(here.at))
            {
                *pixel = mix(*pixel, color, shadow.opacity * near * near);
            }
        });
    });
}
