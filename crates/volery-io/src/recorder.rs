//! Measures over time: their statistics, and the tables that they are written to.

use std::fs::File;
use std::io;
use std::num::NonZeroU64;
use std::ops::Range;

use indexmap::IndexMap;
use serde::Serialize;
use volery::measure::{Flock, Front, Link, Measure, Series, Statistics, Turn};
use volery::{CrowdMeasures, Frame, Scene, World};

use crate::{Interest, Remote, Sink, StagedFile};

/// What a [`Recorder`] measures, and when.
#[derive(Clone, Debug)]
pub struct Sampling {
    /// The measures of a flock.
    pub measures: Vec<Measure>,
    /// Whether a world of walkers adds those of its crowd.
    pub with_crowd: bool,
    /// What joins sub-flocks, in place of the agents' own rule.
    pub link: Option<Link>,
    /// A run is sampled at each multiple of so many steps.
    pub every: NonZeroU64,
    /// Samples before this step are written to the time series, and count in nothing else.
    pub burn_in: u64,
    /// The steps of a run during which a turn is watched, and what watches it.
    pub turn: Option<(Range<u64>, Turn)>,
}

/// The tables that a [`Recorder`] writes, as CSV.
#[derive(Debug, Default)]
pub struct RecordFiles {
    /// A row a sample: `step`, `time`, `agents` and each measure.
    pub series: Option<StagedFile>,
    /// A row a sample and bin: `step,distance,correlation,pairs`.
    pub correlation: Option<StagedFile>,
    /// A row a point of the turning front: `rank,time,distance,turn_rate`.
    pub front: Option<StagedFile>,
}

impl RecordFiles {
    /// Puts the finished files in their targets' places.
    ///
    /// # Errors
    /// If one cannot be renamed.
    pub fn commit(self) -> io::Result<()> {
        [self.series, self.correlation, self.front].into_iter().flatten().try_for_each(StagedFile::commit)
    }
}

/// What the samples after the burn-in come to.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Record {
    /// Each measure that had a sample.
    pub over_time: IndexMap<String, OverTime>,
    /// The turning front, if one was watched for and seen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub front: Option<Front>,
}

/// One measure over time.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct OverTime {
    /// Its mean, error and the like.
    #[serde(flatten)]
    pub statistics: Statistics,
    /// Its variance times the mean number of agents.
    pub susceptibility: f64,
}

/// Samples a run, as a [`Sink`], or the frames of a file.
#[derive(Debug)]
pub struct Recorder<'a> {
    sampling: Sampling,
    /// The first sample settles which there are.
    columns: Option<IndexMap<String, Series>>,
    agents: Series,
    series: Option<Sheet<'a>>,
    correlation: Option<Sheet<'a>>,
    front: Option<Sheet<'a>>,
}

impl<'a> Recorder<'a> {
    /// Starts the files afresh.
    ///
    /// # Errors
    /// If one cannot be written.
    pub fn new(sampling: Sampling, files: &'a RecordFiles) -> io::Result<Self> {
        let open = |file: &'a Option<StagedFile>, header| {
            file.as_ref().map(|file| Sheet::new(file, header)).transpose()
        };
        Ok(Self {
            sampling,
            columns: None,
            agents: Series::default(),
            series: open(&files.series, &[])?,
            correlation: open(&files.correlation, &["step", "distance", "correlation", "pairs"])?,
            front: open(&files.front, &["rank", "time", "distance", "turn_rate"])?,
        })
    }

    /// Takes a sample. A measure that the flock does not have leaves its cell empty, and so does a time of `None`.
    ///
    /// # Errors
    /// If a file cannot be written.
    pub fn sample(
        &mut self,
        step: u64,
        time: Option<f64>,
        mut flock: Flock,
        crowd: Option<&CrowdMeasures>,
    ) -> io::Result<()> {
        if let Some(link) = self.sampling.link {
            flock = flock.linked(link);
        }
        let values: Vec<_> = self.sampling.measures.iter().map(|&measure| flock.get(measure)).collect();
        self.enter(step, time, flock.len(), &values, crowd)?;
        if let Some(sheet) = self.correlation.as_mut().filter(|_| step >= self.sampling.burn_in) {
            let found = flock.correlation();
            for ((&distance, &value), &pairs) in found.distances.iter().zip(&found.values).zip(&found.pairs) {
                sheet.row([step as f64, distance, value, pairs as f64].map(Some))?;
            }
        }
        Ok(())
    }

    /// Enters a sample of so many `agents`, with a value for each of the measures.
    fn enter(
        &mut self,
        step: u64,
        time: Option<f64>,
        agents: usize,
        values: &[Option<f64>],
        crowd: Option<&CrowdMeasures>,
    ) -> io::Result<()> {
        let (measures, crowd) = (&self.sampling.measures, crowd.map(crowd_columns).unwrap_or_default());
        if self.columns.is_none() {
            let names = measures.iter().map(|measure| measure.name()).chain(crowd.keys().map(String::as_str));
            self.columns = Some(names.clone().map(|name| (name.into(), Series::default())).collect());
            self.series.iter_mut().try_for_each(|sheet| {
                sheet.head(["step", "time", "agents"].into_iter().chain(names.clone()))
            })?;
        }
        let counts = step >= self.sampling.burn_in;
        let mut row = vec![Some(step as f64), time, Some(agents as f64)];
        for (at, (name, series)) in self.columns.iter_mut().flatten().enumerate() {
            let value = values.get(at).copied().unwrap_or_else(|| crowd.get(name).copied());
            value.into_iter().filter(|_| counts).for_each(|value| series.push(value));
            row.push(value);
        }
        self.series.iter_mut().try_for_each(|sheet| sheet.row(row.iter().copied()))?;
        if counts {
            self.agents.push(agents as f64);
        }
        Ok(())
    }

    /// Shows a frame to the turn's watcher, if there is one.
    pub fn watch_turn(&mut self, frame: &Frame) {
        self.sampling.turn.iter_mut().for_each(|(_, turn)| turn.watch(frame));
    }

    /// Completes the files, and sums up.
    ///
    /// # Errors
    /// If a file cannot be written.
    pub fn close(mut self) -> io::Result<Record> {
        let front = self.sampling.turn.and_then(|(_, turn)| turn.front());
        for (sheet, front) in self.front.iter_mut().zip(&front) {
            front
                .points
                .iter()
                .try_for_each(|it| sheet.row([it.rank, it.time, it.distance, it.turn_rate].map(Some)))?;
        }
        [self.series, self.correlation, self.front].into_iter().flatten().try_for_each(Sheet::close)?;
        let agents = self.agents.statistics().mean;
        let all = self.columns.into_iter().flatten().map(|(name, series)| (name, series.statistics()));
        let over_time = all.filter(|(name, statistics)| statistics.samples > 0 && !is_total(name));
        let over_time = over_time.map(|(name, statistics)| {
            (name, OverTime { statistics, susceptibility: statistics.susceptibility(agents) })
        });
        Ok(Record { over_time: over_time.collect(), front })
    }
}

impl Sink for Recorder<'_> {
    fn wants(&self, step: u64, _is_last: bool) -> bool {
        let turn = self.sampling.turn.as_ref();
        turn.is_some_and(|(steps, _)| {
            steps.contains(&step) && (step == steps.start || step % self.sampling.every == 0)
        })
    }

    fn write(&mut self, frame: &Frame, scene: &Scene) -> io::Result<()> {
        let is_first = self.sampling.turn.as_ref().is_some_and(|(steps, _)| frame.step == steps.start);
        if is_first && scene.groups.values().any(|group| !group.is_predator()) {
            // Those who stand still in the first frame are not followed.
            let mut prey = frame.clone();
            let rows = prey.velocities.chunks_mut(frame.dimensions).zip(&frame.groups);
            rows.filter(|&(_, &group)| scene.groups[usize::from(group)].is_predator())
                .for_each(|(row, _)| row.fill(0.0));
            self.watch_turn(&prey);
        } else {
            self.watch_turn(frame);
        }
        Ok(())
    }

    fn looks_at(&self, step: u64, _is_last: bool) -> Interest {
        let is_plain = self.sampling.measures == [Measure::Polarization] && self.correlation.is_none();
        let interest = if is_plain { Interest::Polarization } else { Interest::World };
        // During the burn-in, samples serve only as rows of the time series.
        interest.only_if(
            step % self.sampling.every == 0 && (step >= self.sampling.burn_in || self.series.is_some()),
        )
    }

    fn glance(&mut self, world: &mut dyn Remote) -> io::Result<()> {
        let values = self.sampling.measures.iter().map(|&measure| world.measure(measure));
        let values = values.collect::<io::Result<Vec<_>>>()?;
        self.enter(world.steps_taken(), Some(world.time()), world.agents(), &values, None)
    }

    fn look(&mut self, world: &World) -> io::Result<()> {
        let (step, crowd) =
            (world.steps_taken(), self.sampling.with_crowd.then(|| world.crowd_measures()).flatten());
        self.sample(step, Some(world.time()), world.flock(), crowd.as_ref())
    }
}

/// A crowd's measures by their dotted paths.
fn crowd_columns(crowd: &CrowdMeasures) -> IndexMap<String, f64> {
    fn gather(path: String, value: &serde_json::Value, columns: &mut IndexMap<String, f64>) {
        for (key, value) in value.as_object().into_iter().flatten() {
            gather(if path.is_empty() { key.clone() } else { format!("{path}.{key}") }, value, columns);
        }
        columns.extend(value.as_f64().map(|number| (path, number)));
    }

    let mut columns = IndexMap::new();
    gather(String::new(), &serde_json::json!(crowd), &mut columns);
    columns
}

/// Whether the measure at a dotted `path` sums up a crowd's run so far, so that its mean over time says nothing.
pub fn is_total(path: &str) -> bool {
    const TOTALS: [&str; 9] = [
        "entered",
        "arrived",
        "arrived_share",
        "last_arrival",
        "travel_time",
        "time_ratio",
        "acceleration",
        "sharp_turns",
        "lines",
    ];
    path.split('.').next().is_some_and(|first| TOTALS.contains(&first))
}

/// A table of numbers, whose errors name its file.
#[derive(Debug)]
struct Sheet<'a> {
    file: &'a StagedFile,
    writer: csv::Writer<File>,
}

impl<'a> Sheet<'a> {
    fn new(file: &'a StagedFile, header: &[&str]) -> io::Result<Self> {
        let mut sheet =
            Self { file, writer: csv::Writer::from_writer(file.open().map_err(|error| file.blame(&error))?) };
        if !header.is_empty() {
            sheet.head(header)?;
        }
        Ok(sheet)
    }

    fn head(&mut self, cells: impl IntoIterator<Item = impl AsRef<[u8]>>) -> io::Result<()> {
        self.writer.write_record(cells).map_err(|error| self.file.blame(&error.into()))
    }

    /// Each number is the shortest that reads back the same, and a whole one has no point.
    fn row(&mut self, cells: impl IntoIterator<Item = Option<f64>>) -> io::Result<()> {
        let text = |number| zmij::Buffer::new().format(number).trim_end_matches(".0").to_owned();
        self.head(cells.into_iter().map(|cell| cell.map(text).unwrap_or_default()))
    }

    fn close(mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| self.file.blame(&error))
    }
}
