//! The options for measures over time, which `volery run` and `volery measure` share.

use std::num::NonZeroU64;
use std::ops::Range;
use std::path::PathBuf;

use clap::ValueHint;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use volery::measure::{Link, Measure, Turn};
use volery::scene::MAX_SCALE;
use volery_io::{Record, RecordFiles, Sampling, StagedFile};

use crate::console;

#[derive(clap::Args)]
#[command(next_help_heading = "Measures")]
pub struct Recording {
    /// Write the measures over time as CSV, a row a sample
    #[arg(long = "measures", value_name = "FILE", value_hint = ValueHint::FilePath)]
    series: Option<PathBuf>,
    /// Take only these measures over time [default: all but the last two]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(Measure::ALL.map(Measure::name)).try_map(|name| name.parse::<Measure>()))]
    only: Vec<Measure>,
    /// Agents nearer than this are in one sub-flock [default: by their rule, or else their 7 nearest]
    #[arg(long, value_name = "DISTANCE", value_parser = positive)]
    link: Option<f64>,
    /// Write each sample's velocity correlation function as CSV, and measure its length
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    correlation: Option<PathBuf>,
    /// Follow a turn across the flock, and write its front as CSV
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    front: Option<PathBuf>,
    /// How far off its first heading an agent has turned, up to 3 [default: 0.2]
    #[arg(long, value_name = "RADIANS", requires = "front", value_parser = angle)]
    turn_angle: Option<f64>,
}

impl Recording {
    /// Whether any option asks for samples.
    pub fn is_asked(&self) -> bool {
        !self.only.is_empty() || !self.names().is_empty()
    }

    pub fn link(&self) -> Option<Link> {
        self.link.map(Link::Within)
    }

    /// The measures that were asked for by name.
    pub fn only(&self) -> &[Measure] {
        &self.only
    }

    pub fn has_front(&self) -> bool {
        self.front.is_some()
    }

    /// The files to write.
    pub fn names(&self) -> Vec<PathBuf> {
        [&self.series, &self.correlation, &self.front].into_iter().flatten().cloned().collect()
    }

    /// Sorts the files that were staged for [`Self::names`].
    pub fn files(&self, staged: Vec<StagedFile>) -> RecordFiles {
        let mut staged = staged.into_iter();
        let [series, correlation, front] = [&self.series, &self.correlation, &self.front]
            .map(|name| name.as_ref().and_then(|_| staged.next()));
        RecordFiles { series, correlation, front }
    }

    /// Samples of every step, with any turn watched during these `steps`.
    pub fn sampling(&self, steps: Range<u64>, period: &[f64]) -> Sampling {
        let is_wanted = |measure: &Measure| {
            self.only.contains(measure)
                || if measure.needs_pairs() { self.correlation.is_some() } else { self.only.is_empty() }
        };
        Sampling {
            measures: Measure::ALL.into_iter().filter(is_wanted).collect(),
            with_crowd: self.only.is_empty(),
            link: self.link(),
            every: NonZeroU64::MIN,
            burn_in: 0,
            turn: self
                .has_front()
                .then(|| (steps, Turn::new(self.turn_angle.unwrap_or(Turn::ANGLE), period))),
        }
    }

    /// Says what was written, and what was looked for in vain.
    pub fn report(&self, record: &Record) {
        if self.has_front() && record.front.is_none() {
            console::warn(&[
                "no front was seen: too few turned after the first; try a smaller --turn-angle".into()
            ]);
        }
        self.names().iter().for_each(|file| console::wrote(file));
    }
}

pub fn positive(text: &str) -> Result<f64, String> {
    let number = text.parse().ok().filter(|number| (1.0 / MAX_SCALE..=MAX_SCALE).contains(number));
    number.ok_or_else(|| format!("it must be a number from {:e} to {MAX_SCALE:e}", 1.0 / MAX_SCALE))
}

fn angle(text: &str) -> Result<f64, &'static str> {
    positive(text).ok().filter(|&angle| angle <= 3.0).ok_or("it must be above 0 and at most 3 radians")
}
