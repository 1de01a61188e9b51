//! Light and air in a 3D view. The studio's shaders get these numbers, and do the same sums.

use glam::{Quat, Vec3};

use crate::Rgb;

/// The way to the light, as shares of the viewer's right, the world's up and the way to the viewer. It is above
/// the viewer's left shoulder, wherever the viewer goes.
pub const TOWARD: [f32; 3] = [-0.45, 0.8, 0.4];
/// A surface's brightness in full shade, what full light adds, and the white of a highlight.
pub const SURFACE: [f32; 3] = [0.42, 0.72, 0.1];
/// How much of a colour is left at the middle of the view, what a unit of depth takes, and what always stays.
pub const HAZE: [f32; 3] = [0.92, 1.3, 0.35];
/// A mesh that is shorter than this many pixels is drawn as a speck.
pub const SPECK_LENGTH: f32 = 5.0;
/// The least opacity of a speck, however little of a pixel it covers.
pub const FAINTEST: f32 = 0.2;

/// For a viewer who looks down by `pitch` radians: the turn into the viewer's axes, which are right, up and
/// back, and the direction to the light in those.
pub fn from_above(pitch: f32) -> (Quat, Vec3) {
    let view = Quat::from_rotation_x(pitch);
    (view, (Vec3::X * TOWARD[0] + view * Vec3::Y * TOWARD[1] + Vec3::Z * TOWARD[2]).normalize())
}

/// How well a surface is lit, from 0 to 1, if it faces the light by `facing`, from -1 to 1.
#[inline]
pub fn exposure(facing: f32) -> f32 {
    (0.5 + 0.5 * facing).clamp(0.0, 1.0).powi(2)
}

/// The look of a facet that has `tone` of `color`, and faces the light by `facing`.
#[inline]
pub fn shade(color: Rgb, tone: f32, facing: f32) -> Rgb {
    let ([shadow, light, gloss], lit) = (SURFACE, exposure(facing));
    let (gain, white) = (tone * (shadow + light * lit), 255.0 * gloss * lit.powi(4));
    color.map(|channel| (f32::from(channel) * gain + white) as u8)
}

/// How much of a colour is left at `depth`, which is 1 at the middle of the view: far things fade as in haze.
#[inline]
pub fn clarity(depth: f32) -> f32 {
    let [middle, slope, least] = HAZE;
    (middle - slope * (depth - 1.0)).clamp(least, 1.0)
}
