//! Findings as a page.

use std::fmt::Write;

use super::{Effort, Finding};

/// The report, which looks for each plot at `images/NAME.png`.
pub fn markdown(findings: &[Finding], effort: Effort) -> String {
    let checks = || findings.iter().flat_map(|finding| &finding.checks);
    let mut page = format!(
        "# Validation\n\n`volery validate{}` wrote this page. {} of its {} checks agree with what is expected.\n\n\
         Runs are seeded, so every machine gets these numbers. An error bar is one standard error. Where a source\n\
         gives a trend and no number, the range and the set-up are Volery's own.\n",
        effort.pick(" --quick", ""),
        checks().filter(|check| check.passes()).count(),
        checks().count(),
    );
    for Finding { experiment, checks, plots } in findings {
        write!(page, "\n## {}\n\n{}\n\n", experiment.title, experiment.method).ok();
        if !plots.is_empty() {
            write!(page, "![{}](images/{}.png)\n\n", experiment.title, experiment.name).ok();
        }
        writeln!(page, "| `{}` | expected | measured | |\n| --- | ---: | ---: | --- |", experiment.name).ok();
        for check in checks {
            let verdict = if check.passes() { "agrees" } else { "**fails**" };
            writeln!(
                page,
                "| {} | {} | {:.2} | {verdict} |",
                check.what,
                check.expectation(),
                check.measured
            )
            .ok();
        }
    }
    page
}
