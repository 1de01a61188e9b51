//! Order, spacing and sub-flocks at one moment.

use std::f64::consts::TAU;

use volery::Frame;
use volery::measure::{Flock, Link, Measure};

use crate::support::{assert_near, clumps, distance, dot, for_all, frame_of};

/// The sizes of the sets that `is_joined` makes, by flooding.
fn flood(count: usize, is_joined: impl Fn(usize, usize) -> bool) -> Vec<usize> {
    let (mut left, mut sizes) = ((0..count).collect::<Vec<_>>(), Vec::new());
    while let Some(first) = left.pop() {
        let (mut open, before) = (vec![first], left.len());
        while let Some(one) = open.pop() {
            open.extend(left.extract_if(.., |other| is_joined(one, *other)));
        }
        sizes.push(1 + before - left.len());
    }
    sizes.sort_unstable_by(|a, b| b.cmp(a));
    sizes
}

fn milling(frame: &Frame) -> f64 {
    let count = frame.ids.len() as f64;
    let padded = |vector: &[f64]| [0, 1, 2].map(|axis| vector.get(axis).copied().unwrap_or(0.0));
    let unit = |vector: [f64; 3]| vector.map(|x| x / dot(&vector, &vector).sqrt());
    let center =
        [0, 1, 2].map(|axis| frame.agents().map(|it| padded(it.position)[axis]).sum::<f64>() / count);
    let total = frame.agents().fold([0.0; 3], |total, agent| {
        let out = unit([0, 1, 2].map(|axis| padded(agent.position)[axis] - center[axis]));
        let heading = unit(padded(agent.velocity));
        [(0, 1, 2), (1, 2, 0), (2, 0, 1)]
            .map(|(i, j, k)| total[i] + out[j] * heading[k] - out[k] * heading[j])
    });
    dot(&total, &total).sqrt() / count
}

#[test]
fn spacing_and_sub_flocks_are_those_of_all_pairs() {
    for_all(60, (0..u64::MAX, 2..150_usize, 2..4_usize, 0..4_usize, 1..4_usize), |case| {
        let (seed, count, dimensions, wrapped, nearest) = case;
        let (frame, period) = (clumps(seed, count, dimensions), vec![100.0; wrapped.min(dimensions)]);
        let (flock, apart) =
            (Flock::of_frame(&frame, &period), |one, other| distance(&frame, &period, one, other));
        // Each row starts with the agent's distance from itself.
        let ranked: Vec<Vec<f64>> = (0..count)
            .map(|one| {
                let mut row: Vec<f64> = (0..count).map(|other| apart(one, other)).collect();
                row.sort_by(f64::total_cmp);
                row
            })
            .collect();
        let spacing = ranked.iter().map(|row| row[1]).sum::<f64>() / count as f64;
        assert_near(flock.measure(Measure::NearestDistance), spacing, 1e-4);

        let heeds = |one: usize, other| apart(one, other) <= ranked[one][nearest.min(count - 1)];
        let sizes = flood(count, |one, other| heeds(one, other) || heeds(other, one));
        assert_eq!(flock.clone().linked(Link::Nearest(nearest)).sizes(), sizes);
        for link in [0.0, 1.5 * spacing, 70.0] {
            let sizes = flood(count, |one, other| apart(one, other) < link);
            let flock = flock.clone().linked(Link::Within(link));
            assert_eq!(flock.sizes(), sizes);
            assert_eq!(flock.measure(Measure::Flocks), sizes.len() as f64);
            assert_eq!(flock.measure(Measure::LargestFlock), sizes[0] as f64 / count as f64);
        }
    });
}

#[test]
fn milling_is_that_of_its_formula_also_at_map_coordinates() {
    for_all(30, (0..u64::MAX, 2..700_usize, 2..4_usize), |(seed, count, dimensions)| {
        let mut frame = clumps(seed, count, dimensions);
        frame.positions.iter_mut().for_each(|x| *x += 5.6e6);
        assert_near(Flock::of_frame(&frame, &[]).measure(Measure::Milling), milling(&frame), 1e-5);
    });
}

#[test]
fn a_rigid_mill_mills_wherever_the_seams_cut_it() {
    for center in [[50.0, 20.0], [0.0, 0.0], [97.0, 3.0], [-250.0, 41.0]] {
        let agents = (0..300).map(|at| {
            let ((sin, cos), radius) =
                ((TAU * f64::from(at) / 100.0).sin_cos(), f64::from(5 + 4 * (at / 100)));
            ([center[0] + radius * cos, center[1] + radius * sin], [-radius * sin, radius * cos])
        });
        let flock = Flock::of_frame(&frame_of(0.0, agents), &[100.0, 40.0]).linked(Link::Within(2.0));
        assert_near(flock.measure(Measure::Milling), 1.0, 1e-6);
        assert_near(flock.measure(Measure::Polarization), 0.0, 1e-6);
        assert_near(flock.measure(Measure::MeanSpeed), 9.0, 1e-5);
        assert_eq!(flock.sizes(), [100; 3]);
    }
}

#[test]
fn a_lopsided_flock_across_a_seam_mills_as_it_does_in_the_open() {
    let mut frame = clumps(3, 200, 3);
    frame.positions.iter_mut().for_each(|x| *x -= 60.0);
    assert_near(Flock::of_frame(&frame, &[250.0; 3]).measure(Measure::Milling), milling(&frame), 1e-5);
}

#[test]
fn agents_at_rest_have_no_heading_and_unknown_velocities_do_not_count() {
    let agents = [([0.0, 0.0], [2.0, 0.0]), ([4.0, 0.0], [0.0, 0.0]), ([5.0, 0.0], [f64::NAN; 2])];
    let flock = Flock::of_frame(&frame_of(0.0, agents), &[]);
    let wanted = [Measure::Polarization, Measure::MeanSpeed, Measure::NearestDistance, Measure::Extent];
    assert_eq!(wanted.map(|measure| flock.measure(measure)), [0.5, 1.0, 2.0, 4.0]);
    assert_eq!((flock.len(), flock.sizes()), (3, &[3][..]));
}

#[test]
fn too_few_agents_have_no_measure() {
    let known = |frame: &Frame| {
        let flock = Flock::of_frame(frame, &[10.0, 10.0]);
        Measure::ALL.into_iter().filter(|&it| flock.get(it).is_some()).map(Measure::name).collect::<Vec<_>>()
    };
    assert_eq!(known(&Frame::default()), [""; 0]);
    let alone = frame_of(0.0, [([1.0, 2.0], [3.0, 4.0])]);
    assert_eq!(known(&alone), ["polarization", "mean_speed", "flocks", "largest_flock"]);
    let heap = Flock::of_frame(&frame_of(0.0, [([1.0, 2.0], [0.0, 0.0]); 40]), &[]);
    assert_eq!(Measure::ALL.map(|it| heap.measure(it)), [0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0]);
}

#[test]
fn great_heaps_at_one_point_are_measured_at_once() {
    let heaps = (0..150_000).map(|at| ([if at % 3 == 0 { 0.0 } else { 9.0 }, 0.0], [1.0, 0.0]));
    let flock = Flock::of_frame(&frame_of(0.0, heaps.chain([([0.0, 3.0], [1.0, 0.0])])), &[]);
    assert_eq!(
        (flock.measure(Measure::NearestDistance), flock.sizes()),
        (3.0 / 150_001.0, &[100_000, 50_001][..])
    );
    assert_eq!(flock.linked(Link::Within(1.0)).sizes(), [100_000, 50_000, 1]);
}
