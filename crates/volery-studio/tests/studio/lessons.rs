//! Each lesson's experiments show what its text says that they do.

use serde_json::{Value, json};

use crate::page::{Page, hash_of_run};

fn start(experiment: &str) -> Page {
    let mut page = Page::new("standard");
    page.ask(json!({ "type": "lesson", "experiment": experiment }));
    page
}

fn finish(mut page: Page) -> Page {
    while page.lesson["status"] != "done" {
        assert_ne!(page.lesson["status"], "stopped");
        assert!(page.now < 300.0, "it does not end");
        page.watch(0.5, 2.0);
    }
    assert_eq!((&page.answers[..], &page.state["speed"]), (&[][..], &json!(1.0)));

    page
}

fn curve(page: &Page, name: &str) -> Vec<[f64; 3]> {
    let curve = page.lesson["curves"].as_array().unwrap().iter().find(|curve| curve["name"] == name);
    serde_json::from_value(curve.unwrap()["points"].clone()).unwrap()
}

fn last(page: &Page, name: &str) -> [f64; 3] {
    *curve(page, name).last().unwrap()
}

#[test]
fn a_flock_is_never_faster_than_its_birds_and_gets_nowhere_without_alignment() {
    let [aligned, unaligned] = ["speed", "speed-unaligned"].map(|name| finish(start(name)));
    for page in [&aligned, &unaligned] {
        let (birds, flock) = (curve(page, "birds"), curve(page, "flock"));
        assert_eq!(birds.len(), 7);
        assert!(birds.iter().zip(flock).all(|(birds, flock)| flock[1] <= birds[1] && birds[1] <= 4.0));
    }
    assert!(last(&aligned, "flock")[1] > 0.7 * last(&aligned, "birds")[1]);
    assert!(last(&unaligned, "flock")[1] < 0.3 * last(&unaligned, "birds")[1]);
}

#[test]
fn order_falls_with_noise_as_in_independent_programs() {
    let angular = [(1.0, 0.95), (2.0, 0.80), (3.0, 0.57), (4.0, 0.30), (5.0, 0.07)];
    for (name, expected) in [("noise", &angular[..]), ("noise-vectorial", &[(0.55, 0.82), (0.65, 0.04)])] {
        let measured = curve(&finish(start(name)), "measured");
        for &(noise, order) in expected {
            let point = measured.iter().find(|point| point[0] == noise).unwrap();
            assert!((point[1] - order).abs() < 0.03 + 2.0 * point[2] && point[2] < 0.03, "{name}: {point:?}");
        }
    }
}

#[test]
fn searches_are_timed_by_the_hosts_clock_and_slow_ones_retire() {
    let race = |work_cost| finish(Page { work_cost, ..start("searches") });
    let page = race(0.01);
    for search in ["grid", "brute", "kd-tree", "bvh"] {
        let points = curve(&page, search);
        assert_eq!(points.len(), 6);
        assert!(points.iter().all(|point| (point[1] - 0.01).abs() < 1e-9 && (point[2] - 0.01).abs() < 1e-9));
    }
    assert_eq!(curve(&race(0.2), "brute").len(), 1);
}

#[test]
fn topological_flocks_hold_together_better() {
    let page = finish(start("attack"));
    let [metric, topological] = ["metric", "topological"].map(|kind| last(&page, kind));
    assert_eq!((metric[2], curve(&page, "metric")[0][1]), (6.0, 1.0));
    assert!(topological[1] + 0.5 < metric[1], "{topological:?} {metric:?}");
}

#[test]
fn a_turn_outruns_the_birds_unless_it_is_damped() {
    let page = finish(start("turn"));
    let [topological, metric, damped] = ["topological", "metric", "damped"].map(|kind| last(&page, kind)[2]);
    assert!(
        topological.min(metric) > 5.0 * 0.1 && damped < topological / 3.0,
        "{topological} {metric} {damped}"
    );
}

#[test]
fn a_trial_is_a_run_like_any_other() {
    let mut page = start("noise");
    page.watch(1.5, 10.0);
    page.ask(json!({ "type": "pause" }));
    let (report, step) = (page.lesson.clone(), page.step());
    page.watch(1.5, 10.0);
    assert_eq!((&page.lesson, page.step(), &report["trial"]), (&report, step, &json!(2)));
    assert_eq!(hash_of_run(&page.saved(), step), page.hash());

    let refused = page.attempt(json!({ "type": "lesson", "experiment": "alchemy" }));
    assert!(refused.unwrap_err().contains("no such experiment"));
    assert_eq!(page.lesson["status"], "running");
}

#[test]
fn meddling_stops_an_experiment_and_keeps_its_points() {
    let commands: [Value; 4] = [
        json!({ "type": "lesson", "experiment": null }),
        json!({ "type": "seek", "step": 3 }),
        json!({ "type": "startle", "at": [5, 5] }),
        json!({ "type": "load", "builtin": "corridor" }),
    ];
    for command in commands {
        let mut page = start("noise");
        page.watch(1.5, 10.0);
        page.ask(command);
        assert_eq!((&page.lesson["status"], &page.state["speed"]), (&json!("stopped"), &json!(1.0)));
        assert_eq!(curve(&page, "measured").len(), 1);
    }
}
