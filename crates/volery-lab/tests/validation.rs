//! The quick form of each published result.

use volery_lab::validate::{Effort, Experiment, markdown};

macro_rules! agrees {
    ($($test:ident: $name:literal),*) => {$(
        #[test]
        fn $test() {
            let finding = Experiment::named($name).unwrap().run(Effort::Quick).unwrap();
            let is_agreed = !finding.checks.is_empty() && finding.checks.iter().all(|check| check.passes());
            assert!(is_agreed, "{}", markdown(&[finding], Effort::Quick));
        }
    )*};
}

agrees!(
    order_falls_with_noise_as_in_other_programs: "vicsek",
    order_jumps_under_vectorial_noise: "vectorial",
    topological_flocks_hold_together: "attack",
    correlation_grows_with_the_flock: "correlation",
    fish_swarm_mill_and_fly_parallel: "couzin",
    turns_travel_as_waves_only_with_inertia: "waves",
    boids_show_six_things_unasked: "emergence",
    people_slow_down_in_a_crowd: "walking-speed",
    people_flow_through_a_bottleneck: "bottleneck",
    people_walk_a_corridor_and_round_a_corner: "corridor-and-corner"
);

#[test]
fn a_report_shows_a_failure_as_one() {
    let mut finding = Experiment::named("corridor-and-corner").unwrap().run(Effort::Quick).unwrap();
    finding.checks[0].measured = 35.0;
    let page = markdown(&[finding], Effort::Quick);
    assert!(
        page.contains("2 of its 3 checks") && page.contains("| 26 to 34 | 35.00 | **fails** |"),
        "{page}"
    );
}
