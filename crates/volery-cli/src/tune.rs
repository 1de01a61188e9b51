//! `volery tune`.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use clap::ValueHint;
use indicatif::HumanDuration;
use volery_io::Result;
use volery_lab::tune::{self, Report, Tuner};

use crate::console::{self, counted};
use crate::journal::{self, JournalOptions};
use crate::plots::has_extension;
use crate::progress::Progress;
use crate::study::StudyOptions;
use crate::threads::Threads;

const EXAMPLES: &str = "\
Examples:
  volery tune ladybirds-24 --vary sight=2..8
  volery tune classic --vary alignment.weight=0..3 --target polarization=0.6 --burn-in 500
  volery tune --generate crammed,door --vary sight=2..8 --at-most acceleration=0.8:5
  volery tune --study mine.toml --out found.toml

Crowds are tuned for a low `time_ratio` unless other terms are given. A group takes the result with
`parameters = \"tuned.toml\"`. After Ctrl-C or a crash, the same command goes on where it was.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, arg_required_else_help = true)]
pub struct Tune {
    #[command(flatten)]
    study: StudyOptions,
    /// The parameter file to write
    #[arg(short, long, value_name = "FILE", default_value = "tuned.toml", help_heading = "Output")]
    #[arg(value_hint = ValueHint::FilePath, value_parser = toml_file)]
    out: PathBuf,
    #[command(flatten)]
    journal: JournalOptions,
    /// Print the report as one JSON object
    #[arg(long, help_heading = "Output")]
    json: bool,
    #[command(flatten, next_help_heading = "Search")]
    threads: Threads,
}

impl Tune {
    pub fn execute(&self) -> Result<()> {
        let study = self.study.study()?;
        let report = self.threads.install(|| {
            let tuner = Tuner::new(&study)?;
            let watcher = Mutex::new(Watcher::new(study.generations));
            let watch = |progress: tune::Progress| {
                watcher.lock().unwrap_or_else(PoisonError::into_inner).show(&progress);
            };
            if study.generations == 0 { tuner.run(None, &watch) } else { self.search(&tuner, &watch) }
        })?;
        if report.generations < study.generations as usize {
            console::note(&format!(
                "the search ended after {}: it had nothing more to gain",
                counted(report.generations as u64, "generation")
            ));
        }
        if report.is_arbitrary {
            console::note("the parameters made no difference to the score, so their values are arbitrary");
        }
        if report.failed_candidates > 0 {
            let failed = counted(report.failed_candidates as u64, "candidate");
            console::note(&format!("{failed} made a scene that cannot be run, and ranked last"));
        }
        if self.json { console::print_json(&report) } else { console::print(&report.to_string()) }
    }

    fn search(&self, tuner: &Tuner, watch: tune::Watcher) -> Result<Report> {
        let owners = tuner.files();
        let name = |owner: Option<&str>| match owner {
            Some(group) if owners.len() > 1 => self.out.with_extension(format!("{group}.toml")),
            _ => self.out.clone(),
        };
        let names: Vec<PathBuf> = owners.iter().copied().map(name).collect();
        self.journal.keep(&self.out, &names, &tuner.inputs(), |journal| {
            let report = tuner.run(Some(journal), watch)?;
            let texts =
                report.files.iter().map(|(_, text)| format!("# Written by `volery tune`.\n{text}").into());
            journal::write_all(&names, &texts.collect::<Vec<_>>()).map(|()| report)
        })
    }
}

fn toml_file(text: &str) -> Result<PathBuf, &'static str> {
    has_extension(text.as_ref(), "toml").then(|| text.into()).ok_or("its name must end with .toml")
}

/// Shows a bar for the runs under way, and leaves a line for each generation.
struct Watcher {
    generations: u32,
    bar: Option<Progress>,
    /// When the search began, and how many generations were done by then.
    begun: (Instant, usize),
}

impl Watcher {
    fn new(generations: u32) -> Self {
        Self { generations, bar: None, begun: (Instant::now(), 0) }
    }

    fn show(&mut self, progress: &tune::Progress) {
        match *progress {
            tune::Progress::Runs { done, of } if done < of => {
                self.bar.get_or_insert_with(|| Progress::new(of as u64, "run")).update(done as u64);
            }
            tune::Progress::Runs { .. } => self.bar = None,
            tune::Progress::Begun { generations } => {
                self.begun = (Instant::now(), generations);
                if generations > 0 {
                    console::note(&format!("resuming after generation {generations}"));
                }
            }
            tune::Progress::Generation { number, best, median, spread, values } => {
                let (total, (since, before)) = (self.generations, self.begun);
                let left =
                    since.elapsed().mul_f64((total as usize - number) as f64 / (number - before) as f64);
                let values: Vec<String> =
                    values.iter().map(|(name, value)| format!("{name}={value}")).collect();
                console::note(&format!(
                    "{number}/{total}  best {best:.4}  median {median:.4}  spread {spread:.3}  {}  ({:#} left)",
                    values.join(" "),
                    HumanDuration(left),
                ));
            }
        }
    }
}
