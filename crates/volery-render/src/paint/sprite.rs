//! A flat agent as the camera sees it: a triangle in 2D, or a speck.

use glam::Vec2;

use super::Mark;
use super::backdrop::Backdrop;
use super::raster::{Band, each_copy};
use crate::light::FAINTEST;
use crate::shape::TRIANGLE;
use crate::{Rgb, mix};

/// A triangle shorter than this many pixels shows no heading, and a dot is quicker.
const DOT_LENGTH: f32 = 2.5;

/// The default is one that does not show.
#[derive(Clone, Copy, Default)]
pub(super) struct Sprite {
    at: Vec2,
    /// A triangle's way from tail to nose; zero for a speck.
    forward: Vec2,
    /// In pixels.
    length: f32,
    color: Rgb,
    opacity: u8,
}

impl Sprite {
    /// An agent of a 2D world, `length` pixels long.
    #[inline]
    pub fn triangle(mark: &Mark, backdrop: &Backdrop, length: f32) -> Self {
        let Some(spot) = backdrop.camera.project(mark.position) else { return Self::default() };
        let dot = Self { at: spot.at, forward: Vec2::ZERO, length: 1.0, color: mark.color, opacity: u8::MAX };
        if length < DOT_LENGTH {
            return dot;
        }
        let heading = backdrop.camera.turn(mark.pace.as_dvec3().normalize_or_zero());
        Self { forward: heading.normalize_or(Vec2::X) * length, length, ..dot }
    }

    /// A mesh that covers too few pixels to show a shape. Many make the shading of a flock, by their `area`.
    #[inline]
    pub fn speck(at: Vec2, area: f32, color: Rgb, opacity: f32) -> Self {
        let opacity = (255.0 * opacity * area.clamp(FAINTEST, 1.0)) as u8;
        Self { at, forward: Vec2::ZERO, length: area.max(1.0).sqrt(), color, opacity }
    }

    /// Paints it, and again beyond each edge of the `wrapped` rectangle that it reaches over.
    #[inline]
    pub fn paint(&self, band: &mut Band<Rgb>, wrapped: Option<[Vec2; 2]>) {
        if self.opacity > 0 {
            each_copy(self.at, self.length, wrapped, |at| self.paint_at(band, at));
        }
    }

    #[inline]
    fn paint_at(&self, band: &mut Band<Rgb>, at: Vec2) {
        let opacity = f32::from(self.opacity) * (1.0 / 255.0);
        let shade = |pixel: &mut Rgb, coverage: f32| *pixel = mix(*pixel, self.color, coverage * opacity);
        if self.forward == Vec2::ZERO {
            band.dot(at, self.length, shade);
        } else {
            let side = self.forward.perp();
            band.triangle(TRIANGLE.map(|[along, across]| at + self.forward * along + side * across), shade);
        }
    }
}
