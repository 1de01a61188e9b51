//! A walker as the camera sees it: its figure at its true size.

use glam::Vec2;

use super::raster::Band;
use crate::figure::{MOST_PARTS, Part, REACH};
use crate::{Rgb, mix};

/// A body whose radius has fewer pixels than this is a dot.
const DOT_RADIUS: f32 = 0.7;

#[derive(Clone, Copy)]
pub(super) struct Walker {
    pub at: Vec2,
    /// At length 1.
    pub forward: Vec2,
    /// In pixels.
    pub radius: f32,
    pub color: Rgb,
}

impl Walker {
    /// How far it reaches, in pixels.
    pub fn reach(&self) -> f32 {
        REACH * self.radius + 0.5
    }

    /// Paints it with its centre `at` a pixel.
    pub fn paint_at(&self, band: &mut Band<Rgb>, at: Vec2, parts: &[Part]) {
        if self.radius < DOT_RADIUS {
            return band.dot(at, 1.0, |pixel, coverage| *pixel = mix(*pixel, self.color, coverage));
        }
        if !band.meets(at, self.reach()) {
            return;
        }
        let (mut outer, mut inner) = (Dabs::default(), Dabs::default());
        for part in parts.iter().filter(|part| part.opacity(self.radius) > 0.0) {
            if part.sticks_out { &mut outer } else { &mut inner }.push(Dab::new(part, self));
        }
        let (outer, inner, rim) = (outer.all(), inner.all(), self.radius + 0.5);
        // Off the body, nothing lies further back than this.
        let front = outer
            .iter()
            .map(|dab| dab.from.x.min(dab.from.x + dab.way.x) - dab.reach)
            .fold(f32::MAX, f32::min);
        band.rectangle(
            at,
            Vec2::splat(if outer.is_empty() { rim } else { self.reach() }),
            |pixel, offset| {
                let local = Vec2::new(offset.dot(self.forward), offset.perp_dot(self.forward).abs());
                let body = (rim - local.length()).min(1.0);
                if body < 1.0 && local.x > front {
                    *pixel = outer.iter().fold(*pixel, |under, dab| dab.over(under, local));
                }
                if body > 0.0 {
                    *pixel =
                        mix(*pixel, inner.iter().fold(self.color, |under, dab| dab.over(under, local)), body);
                }
            },
        );
    }
}

/// A [`Part`] of one body, in pixels along and across its body.
#[derive(Clone, Copy, Default)]
struct Dab {
    from: Vec2,
    way: Vec2,
    /// The `way` over its squared length, or zero for a disc.
    per_length: Vec2,
    /// How far from its middle line it has any effect.
    reach: f32,
    color: Rgb,
    opacity: f32,
}

impl Dab {
    fn new(part: &Part, owner: &Walker) -> Self {
        let [from, to] = part.ends.map(|end| Vec2::from(end) * owner.radius);
        let (way, half) = (to - from, part.radius * owner.radius);
        Self {
            from,
            way,
            per_length: way / way.length_squared().max(1e-12),
            // A part thinner than a pixel is drawn as a fainter one.
            reach: half.max(0.5) + 0.5,
            opacity: part.opacity(owner.radius) * (2.0 * half).min(1.0),
            color: mix(owner.color, part.tint, part.strength),
        }
    }

    /// The colour of the pixel at `local` with this over it.
    #[inline(always)]
    fn over(&self, under: Rgb, local: Vec2) -> Rgb {
        let offset = local - self.from;
        let squared = (offset - self.way * self.per_length.dot(offset).clamp(0.0, 1.0)).length_squared();
        if squared >= self.reach * self.reach {
            return under;
        }
        match self.opacity * (self.reach - squared.sqrt()).min(1.0) {
            1.0 => self.color,
            coverage => mix(under, self.color, coverage),
        }
    }
}

/// A list of dabs that needs no allocation.
#[derive(Default)]
struct Dabs {
    room: [Dab; MOST_PARTS],
    len: usize,
}

impl Dabs {
    fn push(&mut self, dab: Dab) {
        self.room[self.len] = dab;
        self.len += 1;
    }

    fn all(&self) -> &[Dab] {
        &self.room[..self.len]
    }
}
