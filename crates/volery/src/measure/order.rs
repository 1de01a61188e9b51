//! The measures that are sums over agents: polarization, speed and milling.

use std::convert::Infallible;
use std::f64::consts::TAU;

use fearless_simd::{dispatch, prelude::*};

use crate::lanes::{FAN, Fan, InstructionSet, Lane, Vector, inlined, sin_cos};
use crate::space::Point;
use crate::space::columns::Axes;
use crate::space::edges::folded;
use crate::space::grid::Grid;

pub(crate) fn count(grids: &[&Grid]) -> usize {
    grids.iter().map(|grid| grid.agents.len()).sum()
}

pub(super) fn polarization(grids: &[&Grid]) -> f64 {
    length(mean(grids, |grid| &grid.heading)).min(1.0)
}

pub(crate) fn mean_speed(grids: &[&Grid]) -> f64 {
    let mut total = 0.0;
    for grid in grids {
        for start in (0..grid.agents.len()).step_by(256) {
            let mut speeds = [0.0; 256];
            let speeds = &mut speeds[..(grid.agents.len() - start).min(256)];
            for column in &grid.agents.velocity[..grid.agents.dimensions] {
                speeds.iter_mut().zip(&column[start..]).for_each(|(square, v)| *square += v * v);
            }
            for speed in &mut *speeds {
                *speed = f32::sqrt(*speed);
            }
            total += sum(speeds);
        }
    }
    total / count(grids).max(1) as f64
}

pub(super) fn milling(grids: &[&Grid], period: Point, set: InstructionSet) -> f64 {
    let Ok(milling) = milling_by(&|mean| Ok::<_, Infallible>(mean(grids)), period, set);
    milling
}

/// Takes the mean of some vector over the agents of some grids.
pub(crate) type MeanOver<'a> = &'a dyn Fn(&[&Grid]) -> [f64; 3];

/// The length of the mean of unit(x - centre) × heading. `pooled` takes a mean over all agents, wherever they are held.
pub(crate) fn milling_by<E>(
    pooled: &dyn Fn(MeanOver) -> Result<[f64; 3], E>,
    period: Point,
    set: InstructionSet,
) -> Result<f64, E> {
    // An axis that wraps is first cut opposite the circular mean, where the flock is thinnest.
    let mut center = pooled(&|grids| mean(grids, |grid| &grid.agents.position))?.map(|x| x as f32);
    for axis in (0..3).filter(|&axis| period[axis] > 0.0) {
        let [sin, cos, _] =
            pooled(&|grids| dispatch!(set.0, simd => phase(simd, grids, axis, period[axis])))?;
        center[axis] = (0.5 + libm::atan2(-sin, -cos) / TAU) as f32 * period[axis];
    }
    if period != [0.0; 3] {
        let rest = pooled(&|grids| dispatch!(set.0, simd => offset(simd, grids, center, period)))?;
        center = std::array::from_fn(|axis| center[axis] + rest[axis] as f32);
    }
    Ok(length(pooled(&|grids| dispatch!(set.0, simd => spin(simd, grids, center, period)))?).min(1.0))
}

/// The mean sine and cosine of the place on an axis that wraps.
#[inline(always)]
fn phase<S: Simd>(simd: S, grids: &[&Grid], axis: usize, period: f32) -> [f64; 3] {
    mean_of(
        simd,
        grids,
        inlined!(|position: Vector<Fan<S>, 3>, _| {
            let (sin, cos) = sin_cos(position[axis] * (1.0 / period));
            Vector([sin, cos, cos.zero()])
        }),
    )
}

/// The mean offset `from` a point, the shorter way round.
#[inline(always)]
fn offset<S: Simd>(simd: S, grids: &[&Grid], from: Point, period: Point) -> [f64; 3] {
    let term = inlined!(|position: Vector<Fan<S>, 3>, _| folded(position - position.constant(from), period));
    mean_of(simd, grids, term)
}

#[inline(always)]
fn spin<S: Simd>(simd: S, grids: &[&Grid], center: Point, period: Point) -> [f64; 3] {
    mean_of(
        simd,
        grids,
        inlined!(|position: Vector<Fan<S>, 3>, Vector([u, v, w]): Vector<Fan<S>, 3>| {
            let Vector([x, y, z]) = folded(position - position.constant(center), period).unit();
            Vector([y * w - z * v, z * u - x * w, x * v - y * u])
        }),
    )
}

/// The mean of a vector that depends on an agent's position and heading.
#[inline(always)]
fn mean_of<S: Simd>(
    simd: S,
    grids: &[&Grid],
    term: impl Fn(Vector<Fan<S>, 3>, Vector<Fan<S>, 3>) -> Vector<Fan<S>, 3>,
) -> [f64; 3] {
    let (mut total, zero) = ([0.0; 3], Vector::zero(Fan::splat(simd, 0.0)));
    for &Grid { agents, heading, .. } in grids {
        // Sixteen terms to a lane are few enough for an `f32`.
        for start in (0..agents.len()).step_by(16 * FAN) {
            let mut sums = zero;
            for at in (start..agents.len().min(start + 16 * FAN)).step_by(FAN) {
                let (mut position, mut facing) = (zero, zero);
                for axis in 0..agents.dimensions {
                    position[axis] = Fan::load(simd, &agents.position[axis], at);
                    facing[axis] = Fan::load(simd, &heading[axis], at);
                }
                sums.add_where(Fan::first(simd, (agents.len() - at).min(FAN)), term(position, facing));
            }
            for axis in 0..3 {
                total[axis] += sum(sums[axis].0.as_slice());
            }
        }
    }
    total.map(|total| total / count(grids).max(1) as f64)
}

/// The mean of one of the agents' vectors.
pub(crate) fn mean(grids: &[&Grid], axes: fn(&Grid) -> &Axes) -> [f64; 3] {
    [0, 1, 2].map(|axis| {
        let columns = grids.iter().filter_map(|grid| axes(grid)[axis].get(..grid.agents.len()));
        columns.map(sum).sum::<f64>() / count(grids).max(1) as f64
    })
}

pub(crate) fn length([x, y, z]: [f64; 3]) -> f64 {
    (x * x + y * y + z * z).sqrt()
}

/// A sum in `f64`, in an order that is the same everywhere and that the compiler can vectorise.
fn sum(values: &[f32]) -> f64 {
    let (eights, rest) = values.as_chunks::<8>();
    let sums =
        eights.iter().fold([0.0; 8], |sums, eight| std::array::from_fn(|at| sums[at] + f64::from(eight[at])));
    sums.into_iter().chain(rest.iter().copied().map(f64::from)).fold(0.0, |sum, value| sum + value)
}
