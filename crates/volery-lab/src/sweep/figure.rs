//! A sweep's table as a plot.

use indexmap::{IndexMap, IndexSet};
use volery_io::Result;
use volery_plot::{Axis, Plot, Series};

use super::{Mean, Table};

impl Table {
    /// A measure against the first parameter, with error bars, and a series for each combination of the others.
    ///
    /// # Errors
    /// If it was not measured.
    pub fn plot(&self, measure: &str) -> Result<Plot> {
        let means = self.column(measure)?;
        let label = self.parameters.first().map_or("", String::as_str);
        let numbers: Option<Vec<f64>> = means.iter().map(|mean| mean.values.first()?.as_f64()).collect();
        let is_numeric = numbers.is_some();
        let (x, places) = if let Some(numbers) = numbers {
            (if grows_by_factors(&numbers) { Axis::log(label) } else { Axis::linear(label) }, numbers)
        } else {
            let mut names = IndexSet::new();
            let place = |mean: &Mean| names.insert_full(mean.labels().next().unwrap_or_default()).0 as f64;
            let places = means.iter().map(place).collect();
            (Axis::names(label, names), places)
        };
        let mut curves: IndexMap<String, Vec<(f64, f64, f64)>> = IndexMap::new();
        for (mean, place) in means.iter().zip(places) {
            let values =
                self.parameters.iter().zip(mean.labels()).map(|(name, value)| format!("{name} = {value}"));
            let name = values.skip(1).collect::<Vec<_>>().join(", ");
            curves.entry(name).or_default().push((place, mean.mean, mean.error));
        }
        let y = match measure {
            "polarization" | "milling" | "largest_flock" => Axis::linear(measure).within(0.0, 1.0),
            "binder" => Axis::linear("Binder cumulant"),
            _ => Axis::linear(measure),
        };
        let series = curves.into_iter().map(|(name, mut points)| {
            points.sort_by(|one, other| one.0.total_cmp(&other.0));
            if is_numeric { Series::measured(name, points) } else { Series::points(name, points) }
        });
        let scene = self.scene.file_name().unwrap_or_default().to_string_lossy();
        let title = match self.rows.len() / means.len().max(1) {
            1 => format!("{scene}: one run a point"),
            runs => format!("{scene}: means of {runs} runs"),
        };
        Ok(series.fold(Plot::new(title, x, y), Plot::with))
    }
}

/// Whether numbers span over a decade, and lie more evenly on a log axis.
fn grows_by_factors(numbers: &[f64]) -> bool {
    let mut sorted = numbers.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.dedup();
    let [low, _, .., high] = sorted[..] else { return false };
    let middle = sorted[(sorted.len() - 1) / 2];
    low > 0.0
        && high > 10.0 * low
        && middle < (low * high).sqrt().midpoint(low.midpoint(high))
        && middle < high / 3.0
}
