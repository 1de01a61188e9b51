//! Sweeps, checked against runs that are stepped and measured by hand.

#![cfg(test)]

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use volery::scene::Setting;
use volery::{Scene, World};
use volery_io::{LoadedScene, Result};
use volery_lab::Journal;
use volery_lab::sweep::{Plan, Sweep, Table};

const FLOCK: &str = "steps = 60\nworld.size = [4, 2]\n[groups.birds]\nmodel = 'vicsek'\ncount = 16";

fn load(text: &str) -> LoadedScene {
    LoadedScene::from_text("scene", text.into(), &[]).unwrap()
}

fn varying(variations: &[&str]) -> Sweep {
    Sweep {
        vary: variations.iter().map(|text| text.parse().unwrap()).collect(),
        replicates: 2,
        ..Sweep::default()
    }
}

fn run(scene: &str, sweep: &Sweep) -> Result<Table> {
    Plan::new(&load(scene), sweep)?.run(None, &|_| true)
}

/// The table, and how many runs had to be done for it.
fn resume(scene: &str, sweep: &Sweep, journal: &Path) -> Result<(Table, usize)> {
    let calls = AtomicUsize::new(0);
    let watch = |_| calls.fetch_add(1, Ordering::Relaxed) < usize::MAX;
    let table = Plan::new(&load(scene), sweep)?.run(Some(&mut Journal::open(journal)?), &watch)?;
    Ok((table, calls.into_inner() - 1))
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

#[test]
fn a_row_has_the_moments_of_its_run_after_the_burn_in() {
    let sweep = Sweep { burn_in: Some(20), every: 4, ..varying(&["noise=3"]) };
    for row in run(FLOCK, &sweep).unwrap().rows {
        let scene = Scene::from_toml(&format!("seed = {}\n{FLOCK}\nnoise = 3", row.seed)).unwrap();
        let (mut world, mut samples) = (World::new(&scene).unwrap(), Vec::new());
        for step in 1..=60 {
            world.step();
            samples.extend((step >= 20 && step % 4 == 0).then(|| world.polarization()));
        }
        let [first, second, fourth] = [1, 2, 4].map(|power| mean(samples.iter().map(|it| it.powi(power))));
        let expected = [first, 16.0 * (second - first * first), 1.0 - fourth / (3.0 * second * second)];
        for (estimate, expected) in row.estimates.iter().zip(expected) {
            assert!((estimate.value.unwrap() - expected).abs() < 1e-12, "{estimate:?} for {expected}");
        }
        assert!(row.estimates[0].error.unwrap() >= ((second - first * first) / 11.0).sqrt());
        assert_eq!((row.hash, row.steps, row.population), (world.hash(), 60, 16));
    }
}

#[test]
fn a_mean_of_two_runs_has_half_their_difference_as_its_error() {
    let table = run(FLOCK, &varying(&["noise=2,4"])).unwrap();
    for (rows, found) in table.rows.chunks(2).zip(table.column("binder").unwrap()) {
        let [one, other] = [0, 1].map(|at| rows[at].estimates[2].value.unwrap());
        assert!(one != other && (found.mean - one.midpoint(other)).abs() < 1e-12);
        assert!((found.error - (one - other).abs() / 2.0).abs() < 1e-12);
    }
}

#[test]
fn lists_and_ranges_give_the_values_that_they_name() {
    for (variation, expected) in [
        ("noise=0.1..0.4:0.1", json!([0.1, 0.2, 0.3, 0.4])),
        ("noise=2..1:0.4", json!([2, 1.6, 1.2])),
        ("noise=0..1", json!([0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1])),
        ("noise=1..1", json!([1])),
        ("noise=0, 1..2:0.5, 2.0, 5", json!([0, 1, 1.5, 2, 5])),
        ("noise=0.001..1:x10", json!([0.001, 0.01, 0.1, 1])),
        ("count=2..5", json!([2, 3, 4, 5])),
        ("groups.birds.count=10..40:x1.5", json!([10, 15, 23, 34])),
        ("noise_kind=angular,vectorial", json!(["angular", "vectorial"])),
        ("world.size=[3,3],[4,5]", json!([[3, 3], [4, 5]])),
        ("steps=4,8", json!([4, 8])),
    ] {
        let table = run(FLOCK, &Sweep { replicates: 1, ..varying(&[variation]) }).unwrap();
        let values: Value = table.rows.iter().map(|row| row.values[0].clone()).collect();
        assert_eq!(values, expected, "{variation}");
    }
}

#[test]
fn the_world_grows_to_keep_the_density() {
    let table = run(FLOCK, &Sweep { keep_density: true, ..varying(&["count=64"]) }).unwrap();
    let larger = FLOCK.replace("[4, 2]", "[8, 4]").replace("16", "64");
    assert_eq!(table.rows, run(&larger, &varying(&["count=64"])).unwrap().rows);
}

#[test]
fn a_density_sizes_the_world_for_any_count() {
    let table = run(FLOCK, &varying(&["density=0.5", "count=64"])).unwrap();
    let sparse = run(&FLOCK.replace("[4, 2]", "[16, 8]"), &varying(&["count=64"])).unwrap();
    assert!(table.rows.iter().map(|row| row.hash).eq(sparse.rows.iter().map(|row| row.hash)));
    for faulty in [&["density=0"][..], &["density=1", "density=2"], &["density=1", "world.size=[4,4]"]] {
        assert!(run(FLOCK, &varying(faulty)).unwrap_err().to_string().contains("density"), "{faulty:?}");
    }
}

#[test]
fn a_crowd_s_totals_are_those_of_its_end() {
    let loaded = LoadedScene::open("ladybirds-8", &[]).unwrap();
    let sweep = Sweep { measures: vec!["present".into()], ..varying(&["sight=3"]) };
    let row = &Plan::new(&loaded, &sweep).unwrap().run(None, &|_| true).unwrap().rows[0];
    let sights = ["eastbound", "westbound"].map(|group| Setting::new(format!("groups.{group}.sight"), 3));
    let mut world = World::new(&Scene { seed: row.seed, ..loaded.with(&sights).unwrap().scene }).unwrap();
    volery_io::run(&mut world, loaded.scene.steps, &mut [], |_| true).unwrap();
    assert_eq!((row.hash, row.steps), (world.hash(), world.steps_taken()));
    assert_eq!(row.estimates[1].value, Some(world.crowd_measures().unwrap().time_ratio));
    assert!(row.estimates[0].value.unwrap() > 6.0);
}

#[test]
fn the_plot_has_a_series_for_each_value_of_the_second_parameter() {
    let table = run(FLOCK, &varying(&["noise=5,1", "count=8,16"])).unwrap();
    let (plot, means) = (table.plot("polarization").unwrap(), table.column("polarization").unwrap());
    assert_eq!(
        plot.series.iter().map(|series| &series.name).collect::<Vec<_>>(),
        ["count = 8", "count = 16"]
    );
    let expected = [(1.0, means[3].mean, means[3].error), (5.0, means[1].mean, means[1].error)];
    assert_eq!(plot.series[1].points, expected.map(Into::into));
}

#[test]
fn a_journal_cut_anywhere_resumes_to_the_same_table() {
    let (folder, sweep) = (tempfile::tempdir().unwrap(), varying(&["noise=1,4"]));
    let path = folder.path().join("journal");
    let (whole, _) = resume(FLOCK, &sweep, &path).unwrap();
    let text = fs::read_to_string(&path).unwrap();
    let line_ends = text.match_indices('\n').flat_map(|(at, _)| [at, at + 1]);
    for length in (0..text.len()).step_by(13).chain(line_ends) {
        fs::write(&path, &text[..length]).unwrap();
        let kept = text[..length].matches("]\n").count();
        assert_eq!(resume(FLOCK, &sweep, &path).unwrap(), (whole.clone(), 4 - kept), "cut at {length}");
        assert_eq!(resume(FLOCK, &sweep, &path).unwrap(), (whole.clone(), 0), "cut at {length}");
    }
    let more = Sweep { replicates: 3, ..sweep.clone() };
    assert_eq!(resume(FLOCK, &more, &path).unwrap(), (run(FLOCK, &more).unwrap(), 2));
    assert_eq!(resume(FLOCK, &sweep, &path).unwrap(), (whole, 0));
}

#[test]
fn another_sweep_s_journal_is_refused_and_kept() {
    let (folder, sweep) = (tempfile::tempdir().unwrap(), varying(&["noise=1,4"]));
    let path = folder.path().join("journal");
    resume(FLOCK, &sweep, &path).unwrap();
    let text = fs::read_to_string(&path).unwrap();
    for (scene, sweep) in [
        (FLOCK.into(), varying(&["noise=4,1"])),
        (FLOCK.into(), Sweep { every: 5, ..sweep.clone() }),
        (FLOCK.into(), Sweep { burn_in: Some(5), ..sweep.clone() }),
        (FLOCK.into(), Sweep { measures: vec!["milling".into()], ..sweep.clone() }),
        (format!("seed = 2\n{FLOCK}"), sweep.clone()),
        (format!("{FLOCK}\nspeed = 0.2"), sweep.clone()),
    ] {
        assert!(resume(&scene, &sweep, &path).unwrap_err().to_string().contains("another sweep"));
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}
