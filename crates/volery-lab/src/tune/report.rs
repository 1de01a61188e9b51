//! What a search found, and how well it does.

use std::fmt;

use serde::Serialize;

/// The outcome of a study. Scores are weighted sums of costs, so lower is better.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    /// How many generations the result rests on: fewer than the study's if the search converged.
    pub generations: usize,
    /// How many candidates could not be run, and so ranked last.
    pub failed_candidates: usize,
    /// Whether the candidates of every generation tied, so that the result is as good as any other.
    pub is_arbitrary: bool,
    /// The varied parameters; none if there was no search.
    pub parameters: Vec<Tuned>,
    /// The scenes that were tuned on.
    pub training: Section,
    /// Those that were held out. If the study has none, these are other starts and crowds of its entries.
    pub held_out: Option<Section>,
    /// The parameter files, each for the group that it names or else for any.
    #[serde(skip)]
    pub files: Vec<(Option<String>, String)>,
}

/// A parameter that was searched for.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tuned {
    /// Its name in the study.
    pub name: String,
    /// Its bounds.
    pub bounds: [f64; 2],
    /// Its value at the start, if it had one.
    pub before: Option<f64>,
    /// The mean of the final distribution, to three significant digits.
    pub after: f64,
}

/// Scenes and their joint score.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Section {
    /// The weighted mean of their scores.
    pub score: Change,
    /// One for each entry.
    pub scenes: Vec<Standing>,
}

/// How one entry of a study does.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standing {
    /// Its name.
    pub name: String,
    /// The mean of its scenes' scores.
    pub score: Change,
    /// The measure of each term, as a mean over its scenes and starts.
    pub measures: Vec<Named>,
    /// The score of each generated crowd, named by its arguments to `volery generate`.
    pub crowds: Vec<Named>,
}

/// A [`Change`] with a name.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Named {
    /// What changed.
    pub name: String,
    /// How.
    #[serde(flatten)]
    pub change: Change,
}

/// A number before and after tuning, on the same starts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Change {
    /// With the values at the start.
    pub before: f64,
    /// With the result, if there was a search.
    pub after: Option<f64>,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:>10.4}", self.before)?;
        self.after.iter().try_for_each(|after| write!(f, "{after:>10.4}"))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows: Vec<(String, String)> = Vec::new();
        if !self.parameters.is_empty() {
            rows.push(("parameters".into(), format!("{:>10}{:>10}", "before", "after")));
        }
        for Tuned { name, bounds: [min, max], before, after } in &self.parameters {
            let before = before.map_or("-".into(), |before| before.to_string());
            rows.push((format!("  {name}"), format!("{before:>10}{after:>10}  of {min}..{max}")));
        }
        for (title, section) in [("training", Some(&self.training)), ("held out", self.held_out.as_ref())] {
            let Some(Section { score, scenes }) = section else { continue };
            let gap = if rows.is_empty() { vec![] } else { vec![Default::default()] };
            rows.extend(gap.into_iter().chain([(format!("{title} score"), score.to_string())]));
            for Standing { name, score, measures, .. } in scenes {
                rows.push((format!("  {name}"), score.to_string()));
                rows.extend(measures.iter().map(|row| (format!("    {}", row.name), row.change.to_string())));
            }
        }
        let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        rows.iter()
            .try_for_each(|(name, numbers)| writeln!(f, "{}", format!("{name:width$}{numbers}").trim_end()))
    }
}
