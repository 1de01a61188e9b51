//! The host's coordinates, and the way from them to the scene's.

use crate::scene::MAX_SCALE;
use crate::{Error, Result};

/// Where a 2D world lies in the host's three dimensions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Plane {
    /// As it is, for sprites: agents turn about z, with their front along +X.
    #[default]
    Xy,
    /// On the ground, for 3D models: (x, y) becomes (x, 0, -y), and agents turn about y, with their front along +Z.
    Xz,
}

/// How the scene lies in the host's space. Points and velocities pass through it both ways, but settings do not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    /// The point of the scene that is the host's zero. With one nearby, map coordinates keep their digits.
    pub origin: [f64; 3],
    /// The host's length for a length of 1 in the scene.
    pub scale: f64,
    /// Where a 2D world lies. A 3D one ignores it.
    pub plane: Plane,
}

impl Default for Layout {
    fn default() -> Self {
        Self { origin: [0.0; 3], scale: 1.0, plane: Plane::Xy }
    }
}

impl Layout {
    pub(super) fn check(&self) -> Result<()> {
        let Self { origin, scale, .. } = self;
        if !origin.iter().all(|x| x.abs() <= MAX_SCALE) {
            return Err(Error::new(
                "origin",
                format!("must be within {MAX_SCALE:e} of zero, not {origin:?}"),
            ));
        }
        if !(1.0 / MAX_SCALE..=MAX_SCALE).contains(scale) {
            return Err(Error::new("scale", format!("must be from 1e-12 to 1e12, not {scale}")));
        }
        Ok(())
    }

    /// One of the host's vectors in the scene. In 2D only the first two numbers count.
    pub(super) fn vector(&self, [x, y, z]: [f32; 3], dimensions: usize) -> [f64; 3] {
        let turned = if dimensions == 2 && self.plane == Plane::Xz { [x, -z, y] } else { [x, y, z] };
        turned.map(|part| f64::from(part) / self.scale)
    }

    /// Like [`Layout::vector`], for a point.
    pub(super) fn point(&self, point: [f32; 3], dimensions: usize) -> [f64; 3] {
        let offset = self.vector(point, dimensions);
        std::array::from_fn(|axis| self.origin[axis] + offset[axis])
    }
}
