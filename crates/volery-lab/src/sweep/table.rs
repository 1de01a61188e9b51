//! What a sweep found: a row a run, and means over the replicates.

use std::path::PathBuf;

use serde_json::Value;
use volery_io::{Error, Result, row};

use super::gauge::Gauge;
use super::variation::shown;

/// The result of a sweep.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// The names of the varied parameters.
    pub parameters: Vec<String>,
    /// The runs, by combination and then by replicate. The last parameter changes fastest.
    pub rows: Vec<Row>,
    pub(super) gauges: Vec<Gauge>,
    pub(super) scene: PathBuf,
    /// For each combination, the cell that says how to make it of the scene.
    pub(super) settings: Vec<String>,
}

/// One run.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// The value of each of the table's parameters.
    pub values: Vec<Value>,
    /// Its number among the runs with these values, from 1.
    pub replicate: u32,
    /// The seed that it ran with.
    pub seed: u64,
    /// How many agents took part.
    pub population: u64,
    /// How many steps it took, which for a crowd that has left is fewer than the scene's.
    pub steps: u64,
    /// Each of the table's [measures](Table::measures).
    pub estimates: Vec<Estimate>,
    /// The hash of its last state.
    pub hash: u64,
}

/// A measure of one run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// None if the run had too few agents or samples for it.
    pub value: Option<f64>,
    /// For a mean over time, its standard error, which allows for autocorrelation.
    pub error: Option<f64>,
}

/// A measure over the replicates of one combination.
#[derive(Clone, Debug, PartialEq)]
pub struct Mean {
    /// The value of each of the table's parameters.
    pub values: Vec<Value>,
    /// NaN if no run has the measure.
    pub mean: f64,
    /// The standard error from the scatter between the runs, or from their own errors if that is larger.
    /// NaN if there is neither.
    pub error: f64,
}

impl Table {
    /// The names of its measures.
    pub fn measures(&self) -> impl Iterator<Item = &str> {
        self.gauges.iter().map(|gauge| gauge.name.as_str())
    }

    /// The rows of each combination.
    pub fn combinations(&self) -> impl Iterator<Item = &[Row]> {
        self.rows.chunk_by(|one, next| one.replicate < next.replicate)
    }

    /// A measure's mean for each combination.
    ///
    /// # Errors
    /// If it was not measured.
    pub fn column(&self, measure: &str) -> Result<Vec<Mean>> {
        let at = self.measures().position(|name| name == measure).ok_or_else(|| {
            Error::new(format!("the sweep did not measure `{measure}`")).suggesting(measure, self.measures())
        })?;
        Ok(self.combinations().map(|rows| Mean::of(rows, at)).collect())
    }

    /// The text of a CSV file with a row a run, whose numbers read back exactly.
    #[expect(clippy::missing_panics_doc, reason = "memory takes any write")]
    pub fn to_csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let mut write = |cells: Vec<String>| writer.write_record(cells).expect("the rows are equally long");
        write(self.header());
        let text = |cell: Value| match cell.as_f64() {
            Some(number) if cell.is_f64() => format!("{number:?}"),
            _ if cell.is_null() => String::new(),
            _ => shown(&cell),
        };
        self.cells().for_each(|cells| write(cells.into_iter().map(text).collect()));
        String::from_utf8_lossy(&writer.into_inner().expect("it is written to memory")).into()
    }

    /// For each run, a cell under each name of the [header](Table::header). One that was not measured is null.
    pub fn cells(&self) -> impl Iterator<Item = Vec<Value>> {
        let settings =
            self.combinations().zip(&self.settings).flat_map(|(rows, cell)| rows.iter().map(move |_| cell));
        (1_u64..).zip(self.rows.iter().zip(settings)).map(|(run, (row, settings))| {
            let mut cells = vec![run.into()];
            cells.extend(row.values.iter().cloned());
            cells.extend([row.replicate.into(), row.seed, row.population, row.steps].map(Value::from));
            for (gauge, &Estimate { value, error }) in self.gauges.iter().zip(&row.estimates) {
                cells.extend([value].into_iter().chain(gauge.has_error().then_some(error)).map(Value::from));
            }
            let texts = [format!("{:016x}", row.hash), self.scene.display().to_string(), settings.clone()];
            cells.extend(texts.map(Value::from));
            cells
        })
    }

    /// The names of its columns.
    pub fn header(&self) -> Vec<String> {
        let mut names = vec![row::RUN.into()];
        names.extend(self.parameters.iter().cloned());
        names.extend(["replicate", row::SEED, "population", "steps_taken"].map(Into::into));
        for gauge in &self.gauges {
            // A walker's `acceleration` is both a parameter and a measure.
            let prefix = if self.parameters.contains(&gauge.name) { "measured_" } else { "" };
            names.push(format!("{prefix}{}", gauge.name));
            names.extend(gauge.has_error().then(|| format!("{prefix}{}_error", gauge.name)));
        }
        names.extend(["hash", row::SCENE, row::SETTINGS].map(Into::into));
        names
    }
}

impl Mean {
    /// Each value as tables and legends show it: text without quotes, and all else as JSON.
    pub fn labels(&self) -> impl Iterator<Item = String> {
        self.values.iter().map(shown)
    }

    fn of(rows: &[Row], at: usize) -> Self {
        let values = || rows.iter().filter_map(|row| row.estimates[at].value);
        let count = values().count() as f64;
        let mean = values().sum::<f64>() / count;
        let scatter: f64 = values().map(|value| (value - mean) * (value - mean)).sum();
        let between = if count > 1.0 { (scatter / (count - 1.0) / count).sqrt() } else { f64::NAN };
        let squares = rows.iter().filter_map(|row| row.estimates[at].error).map(|error| error * error);
        let within = squares.reduce(|sum, square| sum + square).map_or(f64::NAN, |sum| sum.sqrt() / count);
        Self { values: rows[0].values.clone(), mean, error: between.max(within) }
    }
}
