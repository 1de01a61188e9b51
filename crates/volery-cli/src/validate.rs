//! `volery validate`.

use std::path::PathBuf;

use clap::ValueHint;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;
use volery_io::{Error, Result};
use volery_lab::plot;
use volery_lab::validate::{Effort, Experiment, Finding, markdown};

use crate::console;
use crate::journal::write_all;
use crate::threads::Threads;

const EXAMPLES: &str = "\
Examples:
  volery validate --out report      Write report/validation.md, with plots
  volery validate --quick vicsek

It exits with 3 if a check fails.";

/// The exit code when everything ran, but not all agreed.
const DISAGREES: u8 = 3;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Validate {
    /// Which experiments to run [default: all]
    #[arg(ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(Experiment::ALL.map(|it| it.name)).try_map(|name| Experiment::named(&name)))]
    experiments: Vec<Experiment>,
    /// Shorter runs and fewer seeds
    #[arg(long)]
    quick: bool,
    /// The folder for validation.md and its images
    #[arg(short, long, value_name = "FOLDER", default_value = "validation", value_hint = ValueHint::DirPath)]
    out: PathBuf,
    /// Print the checks as a JSON list
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: Threads,
}

impl Validate {
    /// Returns the exit code.
    pub fn execute(&self) -> Result<u8> {
        let effort = if self.quick { Effort::Quick } else { Effort::Full };
        let experiments = if self.experiments.is_empty() { &Experiment::ALL[..] } else { &self.experiments };
        let (page, images) = (self.out.join("validation.md"), self.out.join("images"));
        std::fs::create_dir_all(&images)
            .map_err(|error| Error::new(format!("cannot make {}: {error}", images.display())))?;

        let mut findings = Vec::new();
        for experiment in experiments {
            let finding = self.threads.install(|| experiment.run(effort))?;
            if !self.json {
                console::print(&text(&finding))?;
            }
            findings.push(finding);
        }
        let plotted = findings.iter().filter(|finding| !finding.plots.is_empty());
        let pictures =
            plotted.map(|it| (images.join(it.experiment.name).with_extension("png"), plot::png(&it.plots)));
        let (names, contents): (Vec<_>, Vec<_>) =
            pictures.chain([(page, markdown(&findings, effort).into_bytes())]).unzip();
        write_all(&names, &contents)?;

        let checks =
            || findings.iter().flat_map(|it| it.checks.iter().map(|check| (it.experiment.name, check)));
        if self.json {
            let list = checks().map(|(name, check)| {
                json!({ "experiment": name, "what": check.what, "expected": check.expected, "measured": check.measured, "passes": check.passes() })
            });
            console::print_json(&list.collect::<Vec<_>>())?;
        }
        Ok(if checks().all(|(_, check)| check.passes()) { crate::SUCCESS } else { DISAGREES })
    }
}

fn text(Finding { experiment, checks, .. }: &Finding) -> String {
    let lines = checks.iter().map(|check| {
        let verdict = if check.passes() { "ok  " } else { "FAIL" };
        format!("  {verdict}  {}: {:.2}, expected {}\n", check.what, check.measured, check.expectation())
    });
    format!("{}\n{}", experiment.title, lines.collect::<Vec<_>>().concat())
}
