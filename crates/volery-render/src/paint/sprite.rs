//! An agent as the camera sees it.

use glam::Vec2;

use super::Mark;
use super::backdrop::Backdrop;
use super::raster::{Band, each_copy};
use crate::shape::TRIANGLE;
use crate::{Rgb, mix};

/// A triangle shorter than this many pixels shows no heading, and a dot is quicker.
const DOT_LENGTH: f32 = 2.5;
/// How much of its length an agent keeps when it flies straight at the viewer.
const HEAD_ON: f32 = 0.5;

/// The default is one that does not show.
#[derive(Clone, Copy, Default)]
pub(super) struct Sprite {
    at: Vec2,
    /// From tail to nose, foreshortened.
    forward: Vec2,
    /// In pixels, as it would be seen from the side.
    length: f32,
    pub depth: f32,
    color: Rgb,
    opacity: u8,
}

impl Sprite {
    /// `length` is in pixels at a depth of 1.
    #[inline]
    pub fn new(mark: &Mark, backdrop: &Backdrop, length: f32) -> Self {
        let Some(spot) = backdrop.camera.project(mark.position) else { return Self::default() };
        let heading = backdrop.camera.turn(mark.pace.as_dvec3().normalize_or_zero());
        let length = length / spot.depth;
        let foreshortening = if backdrop.camera.is_flat() { 1.0 } else { heading.length().max(HEAD_ON) };
        let forward = heading.normalize_or(Vec2::X) * length * foreshortening;
        let opacity = (255.0 * backdrop.visibility(spot)) as u8;
        Self { at: spot.at, forward, length, depth: spot.depth, color: mark.color, opacity }
    }

    /// Paints it, and again beyond each edge of the `wrapped` rectangle that it reaches over.
    #[inline]
    pub fn paint(&self, band: &mut Band<Rgb>, wrapped: Option<[Vec2; 2]>) {
        each_copy(self.at, self.length, wrapped, |at| self.paint_at(band, at));
    }

    #[inline]
    fn paint_at(&self, band: &mut Band<Rgb>, at: Vec2) {
        let opacity = f32::from(self.opacity) * (1.0 / 255.0);
        let shade = |pixel: &mut Rgb, coverage: f32| *pixel = mix(*pixel, self.color, coverage * opacity);
        if self.length < DOT_LENGTH {
            band.dot(at, shade);
        } else {
            let side = self.forward.perp().normalize_or_zero() * self.length;
            band.triangle(TRIANGLE.map(|[along, across]| at + self.forward * along + side * across), shade);
        }
    }
}
