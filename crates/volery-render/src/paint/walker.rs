//! A walker as the camera sees it: a ladybird at its true size.

use glam::Vec2;

use super::raster::Band;
use crate::ladybird::{Part, REACH};
use crate::{Rgb, mix};

/// A body whose radius has fewer pixels than this is a dot.
const DOT_RADIUS: f32 = 0.7;

#[derive(Clone, Copy)]
pub(super) struct Ladybird {
    pub at: Vec2,
    /// At length 1.
    pub forward: Vec2,
    /// In pixels.
    pub radius: f32,
    pub color: Rgb,
}

impl Ladybird {
    /// How far it reaches, in pixels.
    pub fn reach(&self) -> f32 {
        REACH * self.radius + 0.5
    }

    /// Paints it with its centre `at` a pixel.
    pub fn paint_at(&self, band: &mut Band<Rgb>, at: Vec2, parts: &[Part]) {
        if self.radius < DOT_RADIUS {
            return band.dot(at, 1.0, |pixel, coverage| *pixel = mix(*pixel, self.color, coverage));
        }
        band.rectangle(at, Vec2::splat(self.reach()), |pixel, offset| {
            let local = Vec2::new(offset.dot(self.forward), offset.perp_dot(self.forward).abs());
            let body = (self.radius + 0.5 - local.length()).clamp(0.0, 1.0);
            let mut shell = self.color;
            for part in parts.iter().filter(|part| if part.sticks_out { body < 1.0 } else { body > 0.0 }) {
                let opacity = part.opacity(self.radius);
                let coverage = if opacity > 0.0 { opacity * self.coverage(part, local) } else { 0.0 };
                if coverage > 0.0 {
                    let under = if part.sticks_out { &mut *pixel } else { &mut shell };
                    *under = mix(*under, mix(self.color, part.tint, part.strength), coverage);
                }
            }
            *pixel = mix(*pixel, shell, body);
        });
    }

    /// How much a part covers of the pixel at `local`, which is measured along and across the body.
    #[inline]
    fn coverage(&self, part: &Part, local: Vec2) -> f32 {
        let [from, to] = part.ends.map(|end| Vec2::from(end) * self.radius);
        let way = to - from;
        let along = (way.dot(local - from) / way.length_squared().max(1e-12)).clamp(0.0, 1.0);
        // A part thinner than a pixel is drawn as a fainter one.
        let half = part.radius * self.radius;
        (half.max(0.5) + 0.5 - local.distance(from + way * along)).clamp(0.0, 1.0) * (2.0 * half).min(1.0)
    }
}
