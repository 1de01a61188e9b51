//! What `volery run` says about a run, and the rows that `volery measure` shares.

use serde::Serialize;
use volery::measure::{Link, Measure, TrackMeasures};
use volery::slab::Load;
use volery::{CrowdMeasures, Flow, Measures, World};
use volery_io::{OverTime, Record};

use crate::console::{self, counted};

/// What `--json` prints.
#[derive(Serialize)]
pub struct Summary {
    pub scene: String,
    pub seed: u64,
    pub steps: u64,
    pub interrupted: bool,
    pub stepping_seconds: f64,
    pub agent_steps_per_second: f64,
    pub threads: usize,
    pub search: &'static str,
    #[serde(flatten)]
    pub ending: Ending,
    #[serde(flatten)]
    pub record: Option<Record>,
}

/// The world as a run leaves it.
#[derive(Serialize)]
pub struct Ending {
    /// More than the run's steps if it went on from a snapshot.
    pub last_step: u64,
    pub time: f64,
    pub agents: usize,
    /// Whether it is a crowd that has left, with nobody still to come.
    pub finished: bool,
    pub device: String,
    /// Each rank's share, if the world was split.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ranks: Vec<Load>,
    pub instruction_set: String,
    pub hash: String,
    /// Those that a split world lacks are NaN.
    pub measures: Measures,
    /// Each size of sub-flock with how many have it, the largest first.
    pub flock_sizes: Vec<[usize; 2]>,
}

impl Ending {
    /// That of a whole world, whose sub-flocks are joined by `link` if there is one.
    pub fn of(world: &World, device: String, link: Option<Link>) -> Self {
        let (mut measures, mut flock) = (world.measures(), world.flock());
        if let Some(link) = link {
            flock = flock.linked(link);
            [measures.flocks, measures.largest_flock] =
                [Measure::Flocks, Measure::LargestFlock].map(|it| flock.measure(it));
        }
        Self {
            last_step: world.steps_taken(),
            time: world.time(),
            agents: world.entered(),
            finished: world.is_finished(),
            device,
            ranks: Vec::new(),
            instruction_set: world.instruction_set().to_string(),
            hash: console::hash(world),
            measures,
            flock_sizes: flock.sizes().chunk_by(usize::eq).map(|same| [same[0], same.len()]).collect(),
        }
    }
}

impl Summary {
    pub fn text(&self) -> String {
        let Self { scene, seed, stepping_seconds, ending, .. } = self;
        let Ending { last_step, time, hash, measures, .. } = ending;
        let until = if *last_step > self.steps { format!(" up to step {last_step}") } else { String::new() };
        let steps = counted(self.steps, "step") + &until;
        let rate = self.agent_steps_per_second / 1e6;
        let (noun, length, rows) = match &measures.crowd {
            Some(crowd) => ("walker", format!("{steps} ({time:.1} s)"), crowd_rows(crowd, ending)),
            None => ("agent", steps, flock_rows(measures, &ending.flock_sizes)),
        };
        let stepping =
            row("stepping", &format!("{stepping_seconds:.3} s, {rate:.1} million agent-steps a second"));
        let stepping = stepping + &ranks_row(&ending.ranks).unwrap_or_default();
        let agents = counted(ending.agents as u64, noun);
        let (rows, hash) = (rows.concat(), row("hash", hash));
        let record: String = self.record.iter().flat_map(record_rows).collect();
        let gap = if record.is_empty() { "" } else { "\n" };
        format!("{scene}: {agents}, {length}, seed {seed}\n{stepping}{rows}{hash}{gap}{record}")
    }
}

fn row(label: &str, value: &str) -> String {
    format!("  {label:15} {value}\n")
}

/// A number to four significant digits.
fn figure(number: f64) -> String {
    match number.abs() {
        0.0 => "0".into(),
        size @ 1e-3..1e7 => format!("{number:.*}", (3.0 - size.log10().floor()).max(0.0) as usize),
        _ => format!("{number:.3e}"),
    }
}

fn ranks_row(loads: &[Load]) -> Option<String> {
    let agents = || loads.iter().map(|load| load.agents as u64);
    let (fewest, most) = (indicatif::HumanCount(agents().min()?), counted(agents().max()?, "agent"));
    Some(row("ranks", &format!("{}, with {fewest} to {most} each", loads.len())))
}

fn flock_rows(measures: &Measures, sizes: &[[usize; 2]]) -> Vec<String> {
    let sizes = sizes.iter().flat_map(|&[size, count]| std::iter::repeat_n(size.to_string(), count));
    let sizes: Vec<String> = sizes.take(5).chain((measures.flocks > 5.0).then(|| "...".into())).collect();
    let of = if sizes.is_empty() { "" } else { ", of " };
    let mut rows = vec![
        row("polarization", &format!("{:.3}", measures.polarization)),
        row("mean speed", &format!("{:.3}", measures.mean_speed)),
        row("mean neighbours", &format!("{:.1}", measures.mean_neighbors)),
        row("milling", &format!("{:.3}", measures.milling)),
    ];
    if measures.flocks.is_nan() {
        rows.push(row("left out", "nearest other and sub-flocks, which need one process"));
    } else {
        rows.push(row("nearest other", &figure(measures.nearest_distance)));
        rows.push(row("sub-flocks", &format!("{}{of}{}", measures.flocks, sizes.join(", "))));
    }
    rows
}

/// A table of the measures over time, and the turning front.
pub fn record_rows(record: &Record) -> Vec<String> {
    let width = record.over_time.keys().map(|name| name.chars().count()).max().unwrap_or(0).max(15);
    let line = |name: &str, [mean, error, susceptibility, binder]: [&str; 4]| {
        format!("  {name:width$} {mean:>10} {error:>11} {susceptibility:>15} {binder:>8}\n")
    };
    let samples = record.over_time.values().map(|it| it.statistics.samples).max();
    let header = ["mean", "error ", "susceptibility", "Binder"];
    let mut rows: Vec<String> =
        samples.iter().map(|&count| line(&counted(count, "sample"), header)).collect();
    for (name, OverTime { statistics, susceptibility }) in &record.over_time {
        let [mean, error, susceptibility] = [statistics.mean, statistics.error, *susceptibility].map(figure);
        let error = error + if statistics.is_settled() { " " } else { "*" };
        rows.push(line(name, [&mean, &error, &susceptibility, &format!("{:.3}", statistics.binder)]));
    }
    if record.over_time.values().any(|it| !it.statistics.is_settled()) {
        rows.push("  * at least: the series is shorter than 20 correlation times\n".into());
    }
    if let Some(front) = &record.front {
        rows.push(row("front speed", &figure(front.speed)));
        rows.push(row("front exponent", &format!("{:.2}; a wave has 1, and diffusion 0.5", front.exponent)));
        let (reached, lost) = (100.0 * front.reached, 100.0 * front.attenuation);
        rows.push(row(
            "front reach",
            &format!("{reached:.0}% of the agents, losing {lost:.0}% of its turn rate"),
        ));
    }
    rows
}

/// What tracks show of a crowd.
pub fn track_rows(crowd: &TrackMeasures) -> Vec<String> {
    let density = crowd.density.map(density_row);
    let lanes = crowd.lane_order.map(lane_row);
    let areas = crowd.areas.iter().map(|(name, area)| {
        area_row(name, &format!("{:.1} walkers", area.walkers), area.density, area.speed)
    });
    density.into_iter().chain(lanes).chain(crowd.lines.iter().map(line_row)).chain(areas).collect()
}

fn density_row(density: f64) -> String {
    row("density", &format!("{density:.2} a square metre"))
}

fn lane_row(order: f64) -> String {
    row("lane order", &format!("{order:.2}"))
}

fn line_row((name, Flow { crossings, flow, specific_flow }): (&String, &Flow)) -> String {
    let flow = format!("{crossings} crossed, {flow:.2} a second, {specific_flow:.2} a metre and second");
    row(&format!("line {name}"), &flow)
}

fn area_row(name: &str, count: &str, density: f64, speed: f64) -> String {
    row(&format!("area {name}"), &format!("{count}, {density:.2} a square metre, at {speed:.2} m/s"))
}

/// Leaves out what says nothing: travel where nobody has a goal, and the present once the crowd has left.
fn crowd_rows(crowd: &CrowdMeasures, Ending { time, finished, .. }: &Ending) -> Vec<String> {
    let CrowdMeasures { arrived, travel_time, time_ratio, acceleration, forward_speed, density, .. } = crowd;
    let mut rows = Vec::new();
    if *travel_time > 0.0 {
        let rest = match crowd.entered - arrived {
            0 if *finished => format!("; emptied after {time:.1} s"),
            0 => String::new(),
            left => format!("; {left} had not when the run ended"),
        };
        rows.push(row("arrived", &format!("{arrived} ({:.1}%){rest}", 100.0 * crowd.arrived_share)));
        rows.push(row(
            "travel time",
            &format!("{travel_time:.2} s, {time_ratio:.3} times that of a free walk"),
        ));
    }
    rows.push(row("acceleration", &format!("{acceleration:.2} m/s²")));
    rows.push(row("sharp turns", &format!("{:.2}% of steps", 100.0 * crowd.sharp_turns)));
    rows.extend(crowd.lines.iter().map(line_row));
    if crowd.entered > crowd.arrived {
        rows.push(row("forward speed", &format!("{forward_speed:.2} m/s")));
        rows.push(density_row(*density));
        rows.push(lane_row(crowd.lane_order));
        if crowd.family_spread > 0.0 {
            rows.push(row("family spread", &format!("{:.2} m", crowd.family_spread)));
        }
        for (name, area) in &crowd.areas {
            rows.push(area_row(name, &counted(area.walkers, "walker"), area.density, area.speed));
        }
    }
    rows
}
