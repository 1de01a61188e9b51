//! From an agent's velocity to its place on a scale of colours.
//!
//! Nothing here branches on the velocity or calls out, so a loop over agents compiles to SIMD.

use volery::scene::{ColorBy, Group};

use crate::SHADES;

/// What an agent's place on a scale shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shading {
    /// Its heading over the ground, once round from the x axis.
    Heading,
    /// Its speed.
    Speed {
        /// The speed at the start of the scale.
        low: f32,
        /// Shades per unit of speed.
        slope: f32,
    },
}

impl Shading {
    /// The shading that `color_by` asks for, unless that gives the whole group one colour.
    pub fn of(group: &Group, color_by: ColorBy) -> Option<Self> {
        let [low, high] = group.model.speeds();
        match color_by {
            ColorBy::Heading => Some(Self::Heading),
            ColorBy::Speed => Some(Self::speed(low, high)),
            ColorBy::Group => None,
        }
    }

    /// By speed, over the range from `low` to `high`; from rest if those are equal.
    fn speed(low: f64, high: f64) -> Self {
        let low = if low < high { low } else { 0.0 };
        Self::Speed { low: low as f32, slope: ((SHADES - 1) as f64 / (high - low).max(1e-30)) as f32 }
    }

    /// The index for a velocity in 2D or 3D.
    #[inline]
    pub fn of_velocity(self, velocity: &[f64]) -> u8 {
        let speed = velocity.iter().map(|part| part * part).sum::<f64>().sqrt();
        self.shade([velocity[0] as f32, velocity[velocity.len() - 1] as f32], speed as f32) as u8
    }

    /// The index, below [`SHADES`], for a velocity over the `ground` and a `speed`.
    #[inline(always)]
    pub fn shade(self, ground: [f32; 2], speed: f32) -> u32 {
        nearest_byte(match self {
            Self::Heading => turns(ground) * SHADES as f32,
            Self::Speed { low, slope } => ((speed - low) * slope).clamp(0.0, (SHADES - 1) as f32),
        })
    }
}

/// The low byte of the whole number nearest to a small `number`, in two's complement.
#[inline(always)]
pub fn nearest_byte(number: f32) -> u32 {
    // Beside 1.5 * 2^23 a float has no room for a fraction. A cast would saturate, one lane at a time.
    (number + 12_582_912.0).to_bits() & 0xff
}

/// The angle of a vector in turns, from -0.5 to 0.5, to within a quarter of a shade.
#[inline(always)]
fn turns([x, y]: [f32; 2]) -> f32 {
    // The tangent of the angle to the diagonal, which stays within ±1 over a whole quadrant.
    let tangent = (y.abs() - x.abs()) / (y.abs() + x.abs() + f32::MIN_POSITIVE);
    let quadrant = 0.125 + tangent * (0.155_4 - 0.030_4 * tangent * tangent);
    (0.25 - (0.25 - quadrant).copysign(x)).copysign(y)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_heading_gets_its_own_shade() {
        for shade in 0..SHADES as u32 {
            let (sin, cos) = (shade as f32 / SHADES as f32 * std::f32::consts::TAU).sin_cos();
            assert_eq!(Shading::Heading.shade([3.0 * cos, 3.0 * sin], 3.0), shade);
        }
    }

    #[test]
    fn speeds_beyond_the_range_take_its_ends() {
        let shades = [0.0, 2.0, 2.5, 4.0, 1e12].map(|speed| Shading::speed(2.0, 4.0).shade([0.0; 2], speed));
        assert_eq!(shades, [0, 0, 64, 255, 255]);
    }
}
