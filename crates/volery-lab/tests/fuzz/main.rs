//! Every reader on sound files with a few random changes: it refuses each or reads it, but never panics or hangs.
//!
//! `FUZZ_ROUNDS=100` tries a hundred times as many cases, and `FUZZ_SEED` picks others. A file that fails is kept in
//! `target/tmp/fuzz`.

#![cfg(test)]

mod mutate;
mod scenes;
mod tables;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, fs, thread};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng as Dice;
use volery_io::{LoadedScene, Result};
use volery_lab::Journal;
use volery_lab::sweep::{Plan, Sweep};
use volery_lab::tune::{Study, Tuner};

/// A case takes milliseconds, so this is a hang even on a busy machine.
const PATIENCE: Duration = Duration::from_secs(30);

/// Has `read` take so many `cases` of a file called `name`, which `change` makes from two of the `samples`.
fn fuzz(
    (name, cases): (&str, u64),
    samples: &[impl AsRef<[u8]>],
    change: impl Fn(&[u8], &[u8], &mut Dice) -> Vec<u8>,
    read: fn(&Path) -> Result<()>,
) {
    let setting = |name| env::var(name).map_or(1, |number| number.parse::<u64>().unwrap());
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("fuzz");
    fs::create_dir_all(&folder).unwrap();
    let path = folder.join(name);
    for sample in samples {
        fs::write(&path, sample).unwrap();
        read(&path).unwrap();
    }
    let (mut dice, cases) = (Dice::seed_from_u64(setting("FUZZ_SEED")), cases * setting("FUZZ_ROUNDS"));
    let (mut accepted, mut failures) = (0, Vec::<PathBuf>::new());
    for case in 0..cases {
        let [sample, other] = [(); 2].map(|()| mutate::pick(samples, &mut dice).as_ref());
        let bytes = change(sample, other, &mut dice);
        // Some file systems wait for the disk when a file is written over.
        fs::remove_file(&path).and_then(|()| fs::write(&path, &bytes)).unwrap();
        let (kept, (send, receive)) = (folder.join(format!("{case}-{name}")), mpsc::channel());
        let (thread, path) = (thread::Builder::new().name(format!("{case}-{name}")), path.clone());
        thread.spawn(move || send.send(read(&path).is_ok())).unwrap();
        match receive.recv_timeout(PATIENCE) {
            Ok(is_read) => accepted += u64::from(is_read),
            Err(fault) => {
                fs::write(&kept, bytes).unwrap();
                assert!(fault != RecvTimeoutError::Timeout, "{} hangs", kept.display());
                failures.push(kept);
            }
        }
    }
    assert!(failures.is_empty(), "these panic: {failures:#?}");
    assert!((cases / 30..cases).contains(&accepted), "{accepted} of {cases} were read, which tries little");
}

const FLOCK: &str = "steps = 4\nworld.size = [4, 2]\n[groups.birds]\nmodel = 'vicsek'\ncount = 6";

const STUDY: &str = r#"seed = 2
generations = 2
population = 4
spread = 0.1
starts = 1
jitter = 0.01
every = 2
terms = [{ maximize = "polarization", burn_in = 2 }, { measure = "mean_speed", at_most = 3, weight = 0.5 }]
vary.max_speed = [3, 6]
vary.alignment.weight = { min = 0.1, max = 2, start = 1 }
fixed.min_speed = 1
[[scenes]]
scene = "classic"
weight = 2
set = { steps = 4, groups.birds.count = 5 }
"#;

const CROWD_STUDY: &str = "generations = 1\nvary.sight = [2, 8]\n[[scenes]]\ngenerate = 'door'\ncount = 1\n\
    max_walkers = 9\n[[scenes]]\nscene = 'ladybirds-2'\nheld_out = true\nmore_terms = [{ minimize = 'acceleration' }]\n";

#[test]
fn studies() {
    fuzz(("study.toml", 200), &[STUDY, CROWD_STUDY], mutate::text, |path| {
        Tuner::new(&Study::open(path)?).map(drop)
    });
}

#[test]
fn journals() {
    fn sweep(path: &Path) -> Result<()> {
        let sweep = Sweep { vary: vec!["noise=1,2".parse()?], replicates: 2, ..Sweep::default() };
        let loaded = LoadedScene::from_text("flock", FLOCK.into(), &[])?;
        let table = Plan::new(&loaded, &sweep)?.run(Some(&mut Journal::open(path)?), &|_| true)?;
        assert_eq!(table.to_csv().lines().count(), 5);
        table.plot("polarization").map(|plot| drop(volery_lab::plot::svg(&[plot])))
    }
    fn tune(path: &Path) -> Result<()> {
        let study = Study::from_toml(STUDY)?;
        Tuner::new(&study)?.run(Some(&mut Journal::open(path)?), &|_| ()).map(|it| drop(it.to_string()))
    }
    for (name, job) in [("sweep.journal", sweep as fn(&Path) -> _), ("tune.journal", tune)] {
        let file = tempfile::NamedTempFile::new().unwrap();
        job(file.path()).unwrap();
        fuzz((name, 50), &[fs::read(file).unwrap()], mutate::text, job);
    }
}
