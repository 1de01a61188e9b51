//! Frames of any length make the same run.

use volery::embed::{MAX_STEPS, Simulation};
use volery::scene::BUILTINS;

use crate::support::{builtin, world};

#[test]
fn a_second_is_the_same_run_at_any_frame_rate() {
    for scene in BUILTINS {
        let start = builtin(scene.name);
        let mut plain = start.world().clone();
        plain.advance(if plain.scene().is_crowd() { (1.0 / plain.scene().dt).round() as u64 } else { 60 });
        for rate in [7_u8, 60, 144] {
            let mut simulation = start.clone();
            // As most engines give it: in single precision.
            let steps: u32 =
                (0..rate).map(|_| simulation.advance((1.0 / f32::from(rate)).into()).unwrap()).sum();
            assert_eq!(u64::from(steps), plain.steps_taken(), "{} at {rate} Hz", scene.name);
            assert_eq!(simulation.world().hash(), plain.hash(), "{} at {rate} Hz", scene.name);
        }
    }
}

#[test]
fn the_clock_does_not_drift() {
    let mut simulation = Simulation::from(world("groups.birds.count = 0"));
    let steps: u32 = (0..144 * 600).map(|_| simulation.advance(1.0 / 144.0).unwrap()).sum();
    assert_eq!(steps, 60 * 600);
}

#[test]
fn a_hitch_is_capped_and_not_made_up_for_later() {
    let mut swarm = builtin("swarm");
    assert_eq!((swarm.advance(1e300), swarm.advance(0.0)), (Ok(15), Ok(0)));
    swarm.set_longest_frame(f64::INFINITY).unwrap();
    assert_eq!(
        (swarm.advance(2.0), swarm.advance(f64::MAX), swarm.advance(0.0)),
        (Ok(120), Ok(MAX_STEPS), Ok(0))
    );
}

#[test]
fn impossible_times_are_refused() {
    let mut swarm = builtin("swarm");
    for time in [f64::NAN, -0.01, f64::INFINITY] {
        assert_eq!(swarm.advance(time).unwrap_err().key, "elapsed");
        assert!(swarm.set_steps_per_second(Some(time)).is_err());
    }
    assert!(swarm.set_longest_frame(f64::NAN).is_err());
    assert_eq!(swarm.advance(0.1), Ok(6));
}

#[test]
fn the_rate_follows_the_scene_unless_it_is_set() {
    let mut hall = builtin("evacuation");
    assert_eq!(hall.advance(0.2), Ok(4));
    hall.set("dt", 0.1).unwrap();
    assert_eq!(hall.advance(0.2), Ok(2));
    hall.set_steps_per_second(Some(50.0)).unwrap();
    assert_eq!(hall.advance(0.2), Ok(10));
    hall.set_steps_per_second(None).unwrap();
    assert_eq!(hall.advance(0.2), Ok(2));
}
