//! Statistics over time.

use volery::measure::{Series, Statistics};

use crate::support::{Random, assert_near};

/// A series that keeps so much of its last value, about 0 and with a variance of 1.
fn ar1(seed: u64, memory: f64, samples: usize) -> impl Iterator<Item = f64> {
    let mut random = Random(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let mut normal = move || (0..12).map(|_| random.between(-0.5, 0.5)).sum::<f64>();
    let first = normal();
    std::iter::successors(Some(first), move |last| {
        Some(memory * last + (1.0 - memory * memory).sqrt() * normal())
    })
    .take(samples)
}

#[test]
fn the_error_is_that_of_an_autoregressive_series() {
    for (memory, samples) in [(0.0, 500), (0.9, 2000), (0.98, 30_000)] {
        let all: Vec<Statistics> =
            (0..60).map(|seed| ar1(seed, memory, samples).collect::<Series>().statistics()).collect();
        let time = (1.0 + memory) / (1.0 - memory);
        let mean = |value: fn(&Statistics) -> f64| all.iter().map(value).sum::<f64>() / 60.0;
        assert_near(mean(|it| it.correlation_time) / time, 1.0, 0.15);
        assert_near(mean(|it| it.error) / (time / samples as f64).sqrt(), 1.0, 0.1);
        assert_near(mean(|it| f64::from(it.mean.abs() < 2.0 * it.error)), 0.95, 0.08);
        assert_near(mean(|it| it.susceptibility(400.0)), 400.0, 20.0);
        assert_near(mean(|it| it.binder), 0.0, 0.05);
        assert!(all.iter().all(Statistics::is_settled));
    }
}

#[test]
fn a_large_mean_costs_no_precision() {
    let [small, large] =
        [0.0, 1e9].map(|mean| ar1(1, 0.5, 5000).map(|x| x + mean).collect::<Series>().statistics());
    assert_near(large.error, small.error, 1e-5);
    assert_near(large.binder, 2.0 / 3.0, 1e-9);
}

#[test]
fn short_steady_and_drifting_series_give_finite_answers() {
    let of = |values: &[f64]| values.iter().copied().collect::<Series>().statistics();
    assert_eq!(of(&[]), Statistics::default());
    assert_eq!((of(&[3.0]).mean, of(&[3.0]).error, of(&[0.0; 9]).binder), (3.0, 0.0, 0.0));
    assert_eq!((of(&[1.0, 3.0]).error, of(&vec![0.25; 9000]).error), (1.0, 0.0));
    assert_near(of(&[0.0, 1.0, 0.0, 0.0]).binder, -1.0 / 3.0, 1e-12);
    assert!(!(0..10_000).map(f64::from).collect::<Series>().statistics().is_settled());
}
