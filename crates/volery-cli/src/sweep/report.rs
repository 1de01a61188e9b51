//! What `volery sweep` prints: the means over the replicates.

use serde_json::{Map, Value, json};
use volery_io::Result;
use volery_lab::sweep::{Mean, Table};

/// The most combinations that are printed as text.
const MAX_LINES: usize = 200;

pub fn text(table: &Table) -> Result<String> {
    let means = means(table)?;
    let header = table.parameters.iter().cloned().chain(table.measures().map(Into::into));
    let mut lines: Vec<Vec<String>> = vec![header.collect()];
    for (at, first) in means[0].iter().enumerate().take(MAX_LINES) {
        let labels = first.labels().map(|label| label.replace(char::is_control, " "));
        lines.push(labels.chain(means.iter().map(|column| with_error(&column[at]))).collect());
    }
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..lines[0].len()).map(width).collect();
    let mut text = String::new();
    for line in &lines {
        let cells: Vec<String> =
            line.iter().zip(&widths).map(|(cell, &width)| format!("{cell:<0$}", width.min(100))).collect();
        text = text + cells.join("   ").trim_end() + "\n";
    }
    let more = means[0].len().saturating_sub(MAX_LINES);
    Ok(if more > 0 { format!("{text}and {more} more, which `--json` prints too\n") } else { text })
}

pub fn json(table: &Table, seconds: f64) -> Result<Value> {
    let means = means(table)?;
    let combinations = means[0].iter().enumerate().map(|(at, Mean { values, .. })| {
        let values: Map<_, _> = table.parameters.iter().cloned().zip(values.iter().cloned()).collect();
        let measures = table.measures().zip(&means).map(|(name, column)| {
            (name.into(), json!({ "mean": column[at].mean, "error": column[at].error }))
        });
        json!({ "values": values, "measures": measures.collect::<Map<_, _>>() })
    });
    Ok(
        json!({ "runs": table.rows.len(), "seconds": seconds, "combinations": combinations.collect::<Vec<_>>() }),
    )
}

/// What makes the errors mean less than they seem to.
pub fn warnings(table: &Table) -> Vec<String> {
    let are_copies = table
        .combinations()
        .all(|rows| rows.len() > 1 && rows.iter().all(|row| row.estimates == rows[0].estimates));
    let warning = "the seed makes no difference to these measures, so the replicates are copies of one run";
    are_copies.then(|| warning.into()).into_iter().collect()
}

fn means(table: &Table) -> Result<Vec<Vec<Mean>>> {
    table.measures().map(|name| table.column(name)).collect()
}

/// A mean with as many places as two digits of its error need. An error beyond its sixth digit is left out.
fn with_error(&Mean { mean, error, .. }: &Mean) -> String {
    let places =
        |number: f64, digits: f64| (digits - 1.0 - number.abs().log10().floor()).clamp(0.0, 9.0) as usize;
    let most = places(mean, 6.0);
    if mean.is_nan() {
        "-".into()
    } else if error > 0.0 && places(error, 1.0) < most {
        format!("{mean:.0$} ± {error:.0$}", places(error, 2.0))
    } else {
        format!("{mean:.most$}").parse().unwrap_or(mean).to_string()
    }
}
