//! Tuning, on scenes whose best parameters are known beforehand.

#![cfg(test)]

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use volery::{Scene, World};
use volery_lab::Journal;
use volery_lab::tune::{Progress, Report, Study, Tuner};

/// A lone boid keeps the speed that it starts with, which is `max_speed`.
const LONER: &str = r#"[[scenes]]
scene = "classic"
set = { steps = 2, groups.birds = { count = 1, min_speed = 2 } }
"#;
const FLOCK: &str = r#"generations = 4
starts = 2
vary = { alignment.weight = [0, 3], max_speed = [2, 8] }
terms = [{ maximize = "polarization" }]
scenes = [{ scene = "classic", set = { steps = 20, groups.birds.count = 30, world.size = [200, 200] } }]
"#;

fn run(text: &str, journal: Option<&Path>) -> Result<(Report, usize), volery_io::Error> {
    let (study, searched) = (Study::from_toml(text)?, AtomicUsize::new(0));
    let mut journal = journal.map(Journal::open).transpose()?;
    let report = Tuner::new(&study)?.run(journal.as_mut(), &|progress| {
        searched.fetch_add(matches!(progress, Progress::Generation { .. }).into(), Ordering::Relaxed);
    })?;
    Ok((report, searched.into_inner()))
}

fn tune(text: &str) -> Report {
    run(text, None).unwrap().0
}

#[test]
fn each_aim_leads_to_its_known_optimum() {
    for (terms, best) in [
        (r#"{ measure = "mean_speed", target = 6.5 }"#, 6.5),
        (r#"{ minimize = "mean_speed" }"#, 3.0),
        (r#"{ maximize = "mean_speed" }"#, 9.0),
        (r#"{ maximize = "mean_speed" }, { measure = "mean_speed", at_most = 7, weight = 2 }"#, 7.0),
        (r#"{ minimize = "mean_speed" }, { measure = "mean_speed", at_least = 5, weight = 2 }"#, 5.0),
        (r#"{ minimize = "mean_speed" }, { measure = "mean_speed", at_least = 5, weight = 0.5 }"#, 3.0),
    ] {
        let report = tune(&format!("starts = 1\nvary.max_speed = [3, 9]\nterms = [{terms}]\n{LONER}"));
        assert_eq!((report.parameters[0].before, report.parameters[0].after), (Some(4.0), best), "{terms}");
    }
}

#[test]
fn the_heavier_scene_wins_and_one_held_out_has_no_say() {
    let wants =
        |speed, more| format!("{LONER}terms = [{{ measure = 'mean_speed', target = {speed} }}]\n{more}\n");
    let scenes = [wants(5, ""), wants(7, "weight = 3"), wants(3, "weight = 100\nheld_out = true")].concat();
    let report = tune(&format!("starts = 1\nvary.max_speed = [3, 9]\n{scenes}"));
    assert_eq!(report.parameters[0].after, 7.0);
    let [training, held_out] = [report.training.score, report.held_out.unwrap().score];
    for (score, expected) in [(training, [2.5, 0.5]), (held_out, [1.0, 4.0])] {
        assert!((score.before - expected[0]).abs() + (score.after.unwrap() - expected[1]).abs() < 1e-5);
    }
}

#[test]
fn candidates_that_break_a_scene_rank_last() {
    let report = tune(&format!(
        "starts = 1\nvary.max_speed = [0, 5]\nterms = [{{ measure = 'mean_speed', target = 2.2 }}]\n{LONER}"
    ));
    assert!(report.failed_candidates > 0, "speeds below `min_speed` were never tried");
    assert_eq!(report.parameters[0].after, 2.2);
}

#[test]
fn a_parameter_without_effect_is_pointed_out() {
    let with = |name| {
        format!("generations = 2\nvary.{name} = [3, 5]\nterms = [{{ minimize = 'mean_speed' }}]\n{LONER}")
    };
    assert_eq!(["cohesion.weight", "max_speed"].map(|name| tune(&with(name)).is_arbitrary), [true, false]);
}

#[test]
fn no_generations_report_the_end_or_the_mean_after_a_burn_in() {
    let report = tune(
        r#"generations = 0
        starts = 1
        every = 7
        terms = [{ measure = "polarization" }, { measure = "polarization", burn_in = 10 }]
        scenes = [{ scene = "classic", set.steps = 30 }]"#,
    );
    let mut world = World::new(&Scene::builtin("classic").unwrap()).unwrap();
    let samples = [10, 7, 7, 6].map(|steps| {
        world.advance(steps);
        world.polarization()
    });
    let found: Vec<f64> = report.training.scenes[0].measures.iter().map(|row| row.change.before).collect();
    assert_eq!(found, [samples[3], samples.iter().sum::<f64>() / 4.0]);
    assert!(report.files.is_empty() && report.training.score.after.is_none());
}

#[test]
fn starts_differ_also_where_no_seed_moves_the_walkers() {
    let report = |starts, jitter| {
        tune(&format!(
            "generations = 0\nstarts = {starts}\njitter = {jitter}\n\
             scenes = [{{ scene = 'ladybirds-8' }}]\nterms = [{{ minimize = 'acceleration' }}]"
        ))
        .training
        .score
        .before
    };
    assert_ne!(report(2, 0.01), report(2, 0.0));
    assert_eq!(report(1, 0.01), report(1, 0.0));
}

#[test]
fn the_result_is_the_same_on_any_number_of_threads() {
    let crowds = "generations = 2\npopulation = 4\nvary.sight = [2, 8]\n\
                  scenes = [{ generate = 'mixed', count = 2, max_walkers = 6, starts = 2 }]";
    for study in [FLOCK, crowds] {
        let on = |threads| {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| tune(study))
        };
        assert_eq!(on(1), on(5));
    }
}

#[test]
fn a_journal_cut_anywhere_resumes_to_the_same_result() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("journal");
    let (whole, _) = run(FLOCK, Some(&path)).unwrap();
    let text = fs::read_to_string(&path).unwrap();
    let line_ends = text.match_indices('\n').flat_map(|(at, _)| [at, at + 1]);
    for length in (0..text.len()).step_by(61).chain([9]).chain(line_ends) {
        fs::write(&path, &text[..length]).unwrap();
        let kept = text[..length].matches("]\n").count();
        assert_eq!(run(FLOCK, Some(&path)).unwrap(), (whole.clone(), 4 - kept), "cut at {length}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
    let longer = FLOCK.replace("generations = 4", "generations = 6");
    assert_eq!(run(&longer, Some(&path)).unwrap(), (tune(&longer), 2));
}

#[test]
fn another_study_s_journal_or_another_file_is_refused_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("journal");
    run(FLOCK, Some(&path)).unwrap();
    let text = fs::read_to_string(&path).unwrap();
    for (from, to) in [("[0, 3]", "[0, 4]"), ("= 30", "= 31"), ("maximize", "minimize"), ("starts", "seed")] {
        let error = run(&FLOCK.replace(from, to), Some(&path)).unwrap_err();
        assert!(error.to_string().contains("another study"), "{error}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
    let held = Journal::open(&path).unwrap();
    assert!(run(FLOCK, Some(&path)).unwrap_err().to_string().contains("another search"));
    drop(held);
    fs::write(&path, "notes").unwrap();
    assert!(run(FLOCK, Some(&path)).unwrap_err().to_string().contains("something else"));
    assert_eq!(fs::read_to_string(&path).unwrap(), "notes");
}

#[test]
fn a_fault_in_a_study_is_named_with_its_line() {
    for (line, expected) in [
        (
            "vary.max_sped = [1, 2]",
            "study:2: vary.max_sped: no group has this parameter; did you mean `max_speed`",
        ),
        ("vary.groups.fish.count = [1, 2]", "no scene has a group called \"fish\""),
        ("vary.max_speed = [5, 3]", "study:2: vary.max_speed: needs finite bounds"),
        ("vary.max_speed = [-1, 3]", "cannot be below 0"),
        ("vary.max_speed = { min = 3, max = 5, start = 6 }", "starts outside its bounds"),
        ("vary.max_speed = 4", "max_speed: write `[min, max]`"),
        ("vary.count = [1.5, 4]", "takes whole numbers"),
        ("vary.color = [1, 4]", "is not a number"),
        ("vary.max_speed = [0, 1]", "no candidate of this generation could be run"),
        ("vary.count = [1, 4]\nfixed.count = 2", "study:3: fixed.count: is also varied"),
        ("vary.count = [1, 4]\nfixed.max_speed = 'fast'", "must be a finite number"),
        ("vary.count = [1, 4]\nset.stepz = 2", "stepz: unknown key"),
        ("vary.count = [1, 4]\npopulation = 1", "study:3: population: must be from 4 to 1000"),
        ("generation = 4", "study:2: unknown field `generation`"),
        ("", "names no parameter"),
    ] {
        let text = format!("terms = [{{ minimize = 'mean_speed' }}]\n{line}\n{LONER}");
        let error = run(&text, None).unwrap_err().to_string();
        assert!(error.contains(expected), "{line:?} gave {error}");
    }
    for (term, expected) in [
        ("{ minimize = 'polarisation' }", "no measure `polarisation`; did you mean `polarization`"),
        ("{ minimize = 'mean_speed', target = 2 }", "a term has `minimize`, `maximize`, or"),
        ("{ measure = 'mean_speed', at_least = 2, at_most = 1 }", "is above `at_most`"),
        ("{ minimize = 'mean_speed', burn_in = 3 }", "outlasts the run's 2"),
        ("", "nothing says what a good flock is"),
    ] {
        let error =
            run(&format!("generations = 0\nterms = [{term}]\n{LONER}"), None).unwrap_err().to_string();
        assert!(error.contains(expected), "{term} gave {error}");
    }
}
