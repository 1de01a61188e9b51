//! The correlation of velocities.

use std::f64::consts::TAU;

use volery::measure::{Correlation, Flock};

use crate::support::{Random, assert_near, clumps, distance, dot, for_all, frame_of};

#[test]
fn it_is_that_of_all_pairs() {
    for_all(20, (0..u64::MAX, 2..300_usize, 2..4_usize, 0..4_usize), |(seed, count, dimensions, wrapped)| {
        let (frame, period) = (clumps(seed, count, dimensions), vec![100.0; wrapped.min(dimensions)]);
        let found = Flock::of_frame(&frame, &period).correlation().clone();
        let mean = |axis: usize| frame.agents().map(|agent| agent.velocity[axis]).sum::<f64>() / count as f64;
        let mean: Vec<f64> = (0..dimensions).map(mean).collect();
        let departures: Vec<Vec<f64>> = frame
            .agents()
            .map(|agent| agent.velocity.iter().zip(&mean).map(|(v, m)| v - m).collect())
            .collect();
        let variance = departures.iter().map(|u| dot(u, u)).sum::<f64>() / count as f64;
        let pairs = (0..count).flat_map(|one| (0..one).map(move |other| (one, other)));
        let mut pairs: Vec<(f64, f64)> = pairs
            .map(|(i, j)| (distance(&frame, &period, i, j), dot(&departures[i], &departures[j])))
            .collect();
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        assert_near(found.extent, pairs[pairs.len() - 1].0, 1e-4);

        let (mut rest, width) = (&pairs[..], 1.0001 * found.extent / (2 * count.isqrt()) as f64);
        for ((&middle, &value), &size) in found.distances.iter().zip(&found.values).zip(&found.pairs) {
            let bin = rest.split_off(..size as usize).unwrap();
            assert!(bin.iter().all(|pair| (pair.0 - middle).abs() < 0.501 * width));
            let expected = bin.iter().map(|pair| pair.1).sum::<f64>() / size as f64 / variance;
            // Rounding can swap two pairs at a bin's border.
            assert_near(value, expected, if size > 100 { 0.02 } else { 1e-4 });
        }
        assert!(rest.len() < pairs.len() / 2 + 1 && found.length > 0.0);
    });
}

/// A line of agents whose sideways speed is a sine of this wavelength, so that the correlation is a cosine.
fn ripple(count: usize, wavelength: f64) -> Vec<([f64; 2], [f64; 2])> {
    let mut random = Random(5);
    (0..count)
        .map(|_| random.between(0.0, 80.0))
        .map(|x| ([x, 0.0], [9.0, (TAU * x / wavelength).sin()]))
        .collect()
}

#[test]
fn a_ripple_has_its_first_zero_at_a_quarter_wavelength_also_when_sampled() {
    for (count, wavelength) in [(1500, 40.0), (50_000, 20.0)] {
        let found = Flock::of_frame(&frame_of(0.0, ripple(count, wavelength)), &[80.0]).correlation().clone();
        assert_near(found.length, wavelength / 4.0, 0.15);
        assert_near(found.values[0], 1.0, 0.05);
        assert_near(found.extent, 40.0, 1e-3);
        let sampled = count.min(Correlation::SAMPLE) as u64;
        assert_eq!(found.pairs.iter().sum::<u64>(), sampled * (sampled - 1) / 2);
    }
}

#[test]
fn strays_set_the_extent_but_not_the_length() {
    let mut agents = ripple(20_000, 20.0);
    agents.extend([([-3000.0, 0.0], [9.0, 0.0]), ([5000.0, 0.0], [9.0, 0.0])]);
    let found = Flock::of_frame(&frame_of(0.0, agents), &[]).correlation().clone();
    assert_near(found.extent, 8000.0, 1e-2);
    assert_near(found.length, 5.0, 0.3);
}

#[test]
fn one_velocity_has_no_correlation() {
    let agents = (0..50).map(|at| ([f64::from(at), 0.0], [0.1, 0.7]));
    let found = Flock::of_frame(&frame_of(0.0, agents), &[]).correlation().clone();
    assert_eq!((found.length, found.extent, found.values.len()), (0.0, 49.0, 0));
}
