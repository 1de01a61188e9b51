//! Turning fronts.

use volery::measure::{Front, Turn};

use crate::support::{assert_near, frame_of};

/// The front in a sheet of 40 by 20 birds, whose heading is a function of place and time.
fn front(period: &[f64], frames: u32, heading: impl Fn([f64; 2], f64) -> f64) -> Option<Front> {
    let mut turn = Turn::new(Turn::ANGLE, period);
    for time in (0..frames).map(|frame| 0.1 * f64::from(frame)) {
        let places = (0..800).map(|at| [f64::from(at % 40), f64::from(at / 40)]);
        let birds = places.map(|[x, y]| {
            let (sin, cos) = heading([x, y], time).sin_cos();
            ([x + 7.0 * time, y], [7.0 * cos, 7.0 * sin])
        });
        turn.watch(&frame_of(time, birds));
    }
    turn.front()
}

/// A turn by one radian that starts at time 0 and takes 1.
fn swerve(time: f64) -> f64 {
    time.clamp(0.0, 1.0)
}

#[test]
fn a_wave_keeps_its_speed_and_strength_from_a_line_a_point_or_across_a_seam() {
    let plane = front(&[], 170, |[x, _], time| swerve(time - x / 2.5));
    let round = front(&[], 170, |[x, y], time| swerve(time - (x - 9.0).hypot(y - 4.0) / 2.5));
    let wrapped = front(&[40.0], 170, |[x, _], time| swerve(time - x.min(40.0 - x) / 2.5));
    for front in [plane, round, wrapped].map(Option::unwrap) {
        assert_near(front.speed, 2.5, 1e-6);
        assert_near(front.exponent, 1.0, 1e-6);
        assert_near(front.attenuation, 0.0, 1e-6);
        assert_eq!((front.reached, front.points.len()), (1.0, 24));
    }
}

#[test]
fn diffusion_slows_and_fades() {
    let front = front(
        &[],
        400,
        |[x, _], time| if time > 0.0 { libm::erfc(x / (4.0 * 3.0 * time).sqrt()) } else { 0.0 },
    );
    let front = front.unwrap();
    assert_near(front.exponent, 0.5, 0.02);
    assert_near(front.reached, 0.5, 0.03);
    assert!(front.attenuation > 0.9, "{front:?}");
}

#[test]
fn a_damped_wave_shows_what_it_loses() {
    let front = front(&[], 170, |[x, _], time| (1.0 - x / 80.0) * swerve(time - x / 2.5)).unwrap();
    // The first and the last quarter lie about x = 5.4 and x = 34.6.
    assert_near(front.attenuation, 1.0 - (80.0 - 34.6) / (80.0 - 5.4), 0.01);
}

#[test]
fn there_is_no_front_where_nobody_follows_or_all_turn_at_once() {
    assert_eq!(front(&[], 20, |_, _| 0.0), None);
    assert_eq!(front(&[], 20, |[x, _], time| if x < 2.0 { swerve(time) } else { 0.0 }), None);
    assert_eq!(front(&[], 20, |_, time| swerve(time)), None);
}
