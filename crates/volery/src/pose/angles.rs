//! Trigonometry over lanes, good to about 10⁻⁵ radians and alike on every platform.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use crate::lanes::{Lane, TINY};

/// `value`, less the whole number of `period`s that brings it nearest to zero.
#[inline(always)]
pub(super) fn centred<V: Lane>(value: V, period: f32) -> V {
    // Adding this leaves no room for a fraction. Unlike `floor`, that is quick on every instruction set.
    const ROUNDER: f32 = 12_582_912.0;
    value - ((value * (1.0 / period) + ROUNDER) - ROUNDER) * period
}

/// The angle from the x axis to a point; zero for the origin.
#[inline(always)]
pub(super) fn atan2<V: Lane>(y: V, x: V) -> V {
    let (across, along) = (y.magnitude(), x.magnitude());
    let ratio = across.lesser(along) / across.greater(along).greater(x.constant(TINY));
    let square = ratio * ratio;
    // Abramowitz and Stegun, 4.4.47.
    let mut series = x.constant(0.020_835_1);
    for term in [-0.085_133, 0.180_141, -0.330_299_5, 0.999_866] {
        series = series * square + term;
    }
    let angle = series * ratio;
    let angle = V::select(along.below(across), -angle + FRAC_PI_2, angle);
    let angle = V::select(x.below(x.zero()), -angle + PI, angle);
    V::select(y.below(y.zero()), -angle, angle)
}

/// The sine and cosine of half of an angle of at most a half turn.
#[inline(always)]
pub(super) fn halved<V: Lane>(angle: V) -> (V, V) {
    let x = angle * 0.5;
    let square = x * x;
    let (mut sin, mut cos) = (x.constant(-1.0 / 39_916_800.0), x.constant(-1.0 / 3_628_800.0));
    for (odd, even) in [(362_880.0, 40_320.0), (-5040.0, -720.0), (120.0, 24.0), (-6.0, -2.0), (1.0, 1.0)] {
        (sin, cos) = (sin * square + 1.0 / odd, cos * square + 1.0 / even);
    }
    (sin * x, cos)
}

/// The sine and cosine of half of any angle.
#[inline(always)]
pub(super) fn halved_any<V: Lane>(angle: V) -> (V, V) {
    let (sin, cos) = halved(centred(angle, 2.0 * TAU) * 0.5);
    (sin * cos * 2.0, (cos - sin) * (cos + sin))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_agree_with_the_standard_library() {
        for angle in (-2000..2000).map(|at| at as f32 * 0.0071) {
            let ((sin, cos), (half_sin, half_cos)) = (angle.sin_cos(), halved_any(angle));
            assert!(centred(atan2(3.0 * sin, 3.0 * cos) - angle, TAU).abs() < 2e-5, "{angle}");
            assert!((half_sin - (angle / 2.0).sin()).abs() < 3e-6, "{angle}");
            assert!((half_cos - (angle / 2.0).cos()).abs() < 3e-6, "{angle}");
        }
    }
}
