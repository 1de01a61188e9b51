//! `volery measure`.

use std::collections::HashSet;
use std::path::PathBuf;

use clap::ValueHint;
use serde::Serialize;
use serde_json::{Map, Value, json};
use volery::Frame;
use volery::measure::{Flock, Link, Measure, TrackMeasures, Tracks};
use volery::scene::{Area, Gauges, MAX_SCALE};
use volery_io::tracks::{self, Facts, Options, Watcher};
use volery_io::{Error, Record, RecordFiles, Recorder, Result, StagedFile};

use crate::console::{self, counted};
use crate::reading::{Reading, number};
use crate::recording::Recording;
use crate::summary;
use crate::threads::Threads;

const EXAMPLES: &str = "\
Examples:
  volery measure flock.parquet
  volery measure flock.csv --wrap 1280,720
  volery measure fish.csv --fps 32 --measures order.csv --correlation pairs.csv
  volery measure drive.csv --ids 0-13 --json
  volery measure hall.txt --fps 16 --unit cm --line 0,0,1.8,0 --area 0,-2,1.8,0

Lengths in options and results are metres once the unit is known, and else the file's own.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Measuring {
    /// Text or Parquet with the columns frame (or step or time), id, x and y; extended XYZ; or the Jülich text format
    #[arg(value_hint = ValueHint::FilePath)]
    trajectory: PathBuf,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    reading: Reading,
    /// Keep agents only while they are in the box with these opposite corners
    #[arg(long, value_name = "X,Y,X,Y", value_parser = two_points, help_heading = "Selection")]
    #[arg(allow_hyphen_values = true)]
    within: Option<[[f64; 2]; 2]>,
    /// Measure the flow through a line; may be repeated
    #[arg(long = "line", value_name = "[NAME=]X,Y,X,Y", value_parser = line, help_heading = "Crowds")]
    #[arg(allow_hyphen_values = true)]
    lines: Vec<(Option<String>, [[f64; 2]; 2])>,
    /// Measure density and speed in a box, a polygon of more corners, or one in WKT; may be repeated
    #[arg(long = "area", value_name = "[NAME=]X,Y,X,Y", value_parser = area, help_heading = "Crowds")]
    #[arg(allow_hyphen_values = true)]
    areas: Vec<(Option<String>, Area)>,
    #[command(flatten)]
    recording: Recording,
}

/// What `--json` prints.
#[derive(Serialize)]
struct Report {
    file: String,
    frames: u64,
    agents: usize,
    missing: u64,
    dimensions: usize,
    frame_rate: Option<f64>,
    unit: Option<f64>,
    wrap: Vec<f64>,
    link: Link,
    measures: Map<String, Value>,
    #[serde(flatten)]
    record: Record,
    notes: Vec<String>,
}

/// Takes the frames.
struct Meter<'a> {
    recorder: Recorder<'a>,
    crowd: Option<Tracks>,
    period: Vec<f64>,
    has_clock: bool,
    frames: u64,
    /// Everybody so far, and those in the last frame.
    ids: HashSet<u32>,
    last_ids: Vec<u32>,
}

impl Watcher for Meter<'_> {
    fn watch(&mut self, frame: &Frame) -> Result<()> {
        self.frames += 1;
        if frame.ids != self.last_ids {
            self.ids.extend(frame.ids.iter().filter(|id| self.last_ids.binary_search(id).is_err()));
            self.last_ids.clone_from(&frame.ids);
        }
        self.crowd.iter_mut().for_each(|crowd| crowd.watch(frame));
        self.recorder.watch_turn(frame);
        let time = self.has_clock.then_some(frame.time);
        Ok(self.recorder.sample(frame.step, time, Flock::of_frame(frame, &self.period), None)?)
    }
}

impl Measuring {
    pub fn execute(&self) -> Result<()> {
        self.threads.install(|| {
            let staged =
                StagedFile::create_all(&self.recording.names(), std::slice::from_ref(&self.trajectory))?;
            let files = self.recording.files(staged);
            let (meter, facts) = tracks::read(
                &self.trajectory,
                &Options { within: self.within, ..self.reading.options() },
                |facts| self.start(facts, &files),
            )?;
            let (record, crowd) = (meter.recorder.close()?, meter.crowd.as_ref().map(Tracks::measures));
            let means = record.over_time.iter().map(|(name, it)| (name.clone(), json!(it.statistics.mean)));
            let mut report = Report {
                file: self.trajectory.display().to_string(),
                frames: meter.frames,
                agents: meter.ids.len(),
                missing: facts.missing,
                dimensions: facts.dimensions,
                frame_rate: facts.frame_rate,
                unit: facts.unit,
                wrap: facts.period.clone(),
                link: self.recording.link().unwrap_or_default(),
                measures: means.collect(),
                notes: self.notes(&facts, &record),
                record,
            };
            if let Value::Object(crowd) = json!(crowd) {
                report.measures.extend(crowd);
            }
            files.commit()?;
            report.notes.iter().for_each(|note| console::note(&format!("note: {note}")));
            self.recording.report(&report.record);
            if self.json {
                console::print_json(&report)
            } else {
                console::print(&text(&report, crowd.as_ref()))
            }
        })
    }

    /// Refuses what was asked for and cannot be had, and leaves out the rest of that.
    fn start<'a>(&'a self, facts: &Facts, files: &'a RecordFiles) -> Result<Meter<'a>> {
        let mut gauges = Gauges { lines: named(&self.lines)?, areas: named(&self.areas)? };
        if let Some(scene) = &facts.scene
            && gauges.is_empty()
            && facts.unit == Some(1.0)
            && facts.has_clock
            && facts.dimensions == 2
        {
            gauges = scene.measure.clone();
        }
        let is_named = |measure| self.recording.only().contains(&measure);
        let needs_clock = !gauges.is_empty()
            || self.recording.has_front()
            || (is_named(Measure::MeanSpeed) && !facts.has_velocities);
        let refusals = [
            (
                needs_clock && !facts.has_clock,
                "speeds and flows need a frame rate, and the file has none",
                "give `--fps`",
            ),
            (
                !gauges.is_empty() && facts.unit.is_none(),
                "lines and areas need a unit, and the file has none",
                "give `--unit`",
            ),
            (
                !gauges.is_empty() && facts.dimensions == 3,
                "lines and areas are 2D, but the file has a `z`",
                "give `--flat`",
            ),
            (
                ![0, facts.dimensions].contains(&self.reading.wrap.len()),
                "`--wrap` needs one size for each axis of the file",
                "give 0 for an axis that does not wrap",
            ),
            (
                is_named(Measure::MeanNeighbors),
                "`mean_neighbors` needs the agents' rule, which no file has",
                "see `nearest_distance`",
            ),
        ];
        if let Some((_, message, help)) = refusals.into_iter().find(|refusal| refusal.0) {
            return Err(Error::new(message).with_help(help));
        }
        let mut sampling = self.recording.sampling(0..u64::MAX, &facts.period);
        sampling.measures.retain(|&measure| match measure {
            Measure::MeanSpeed => facts.has_clock || facts.has_velocities,
            _ => measure != Measure::MeanNeighbors,
        });
        let is_crowd =
            facts.unit.is_some() && facts.dimensions == 2 && (sampling.with_crowd || !gauges.is_empty());
        Ok(Meter {
            recorder: Recorder::new(sampling, files)?,
            crowd: is_crowd.then(|| Tracks::new(&gauges, &facts.period)).transpose()?,
            period: facts.period.clone(),
            has_clock: facts.has_clock,
            frames: 0,
            ids: HashSet::new(),
            last_ids: Vec::new(),
        })
    }

    fn notes(&self, facts: &Facts, record: &Record) -> Vec<String> {
        let wants_all = self.recording.only().is_empty();
        let notes = [
            (
                facts.is_bare,
                "the file names no columns, so it is read as `id frame x y`; `--columns` names others",
            ),
            (
                wants_all && !facts.has_clock && !facts.has_velocities,
                "the mean speed is left out, as the file has no frame rate; give `--fps`",
            ),
            (
                wants_all && facts.unit.is_none() && facts.dimensions == 2 && facts.scene.is_none(),
                "density and lane order are left out, as the file has no unit; for a crowd give `--unit`",
            ),
            (
                wants_all && !record.over_time.contains_key(Measure::Polarization.name()),
                "the measures of velocities are left out, as nobody has one, or a position in three frames in a row",
            ),
            (
                facts.jumps && facts.period.is_empty(),
                "a track jumps right across the space; if its edges wrap, give `--wrap`",
            ),
        ];
        notes
            .into_iter()
            .filter(|note| note.0)
            .map(|note| note.1.into())
            .chain(facts.caveat.clone())
            .collect()
    }
}

fn text(report: &Report, crowd: Option<&TrackMeasures>) -> String {
    let Report { file, dimensions, .. } = report;
    let (agents, frames) = (counted(report.agents as u64, "agent"), counted(report.frames, "frame"));
    let rate = report.frame_rate.map(|rate| format!(" at {rate} a second")).unwrap_or_default();
    let unit = if report.unit.is_some() { "metres" } else { "the file's lengths" };
    let gaps = if report.missing > 0 {
        format!("; {} without a position", counted(report.missing, "row"))
    } else {
        String::new()
    };
    let wrap: Vec<String> = report.wrap.iter().map(f64::to_string).collect();
    let wrap = if wrap.is_empty() { String::new() } else { format!(", wrapping at {}", wrap.join(",")) };
    let mut rows = vec![format!("{file}: {agents}, {frames}{rate}, {dimensions}D, in {unit}{wrap}{gaps}\n")];
    rows.extend(summary::record_rows(&report.record));
    rows.extend(crowd.into_iter().flat_map(summary::track_rows));
    rows.concat()
}

/// Those without a name are numbered from 1.
fn named<T: Clone, M: FromIterator<(String, T)>>(gauges: &[(Option<String>, T)]) -> Result<M> {
    if gauges.len() > Gauges::MAX {
        return Err(Error::new(format!("there may be {} lines and as many areas", Gauges::MAX)));
    }
    let mut names = HashSet::new();
    let named = (1..).zip(gauges).map(|(number, (name, gauge))| {
        let name = name.clone().unwrap_or_else(|| format!("{number}"));
        let twice = || Error::new(format!("two lines or two areas are called {name:?}"));
        names.insert(name.clone()).then(|| (name.clone(), gauge.clone())).ok_or_else(twice)
    });
    named.collect()
}

fn split_name(text: &str) -> (Option<String>, &str) {
    text.split_once('=').map_or((None, text), |(name, rest)| (Some(name.into()), rest))
}

fn corners(text: &str) -> Option<Vec<[f64; 2]>> {
    let numbers = text.split(',').map(|cell| number(cell).ok().filter(|number| number.abs() <= MAX_SCALE));
    match numbers.collect::<Option<Vec<f64>>>()?.as_chunks() {
        (corners @ [_, _, ..], []) => Some(corners.into()),
        _ => None,
    }
}

fn two_points(text: &str) -> Result<[[f64; 2]; 2], &'static str> {
    corners(text)
        .and_then(|ends| ends.try_into().ok())
        .ok_or("it needs the x and y of two points, as in 0,0,1.8,2")
}

fn line(text: &str) -> Result<(Option<String>, [[f64; 2]; 2]), &'static str> {
    let (name, ends) = split_name(text);
    Ok((name, two_points(ends)?))
}

fn area(text: &str) -> Result<(Option<String>, Area), &'static str> {
    let (name, shape) = split_name(text);
    let area =
        corners(shape).map(Area::Corners).or_else(|| shape.contains('(').then(|| Area::Wkt(shape.into())));
    Ok((name, area.ok_or("it needs the x and y of two opposite corners, or of every corner, or a POLYGON")?))
}
