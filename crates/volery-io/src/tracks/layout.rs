//! What a trajectory says of itself: its columns, its frame rate, its unit and its scene.

use volery::Scene;

use super::Options;
use super::input::{Input, Opened, Remarks};
use crate::table::{Cursor, metres, seconds};
use crate::{Error, Result, carried};

/// The headings that a column may have, the likeliest first.
pub(super) const FRAME: &[&str] =
    &["frame", "step", "fr", "frame_id", "frame_idx", "frame_index", "frame_number"];
pub(super) const TIME: &[&str] = &["time", "t", "time_s", "time_ms", "seconds", "timestamp"];
pub(super) const ID: &[&str] = &[
    "id",
    "track_id",
    "track",
    "particle",
    "agent",
    "agent_id",
    "individual",
    "pers_id",
    "person_id",
    "animal_id",
];
pub(super) const GROUP: &[&str] = &["group"];
pub(super) const POSITION: [&[&str]; 3] = [
    &["x", "pos_x", "position_x", "x_m", "x_cm", "x_mm", "x_px"],
    &["y", "pos_y", "position_y", "y_m", "y_cm", "y_mm", "y_px"],
    &["z", "pos_z", "position_z", "z_m", "z_cm", "z_mm", "z_px"],
];
pub(super) const VELOCITY: [&[&str]; 3] = [&["vx"], &["vy"], &["vz"]];

/// What is known of a file, from itself and the [`Options`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[allow(clippy::struct_excessive_bools, reason = "they are independent")]
pub struct Facts {
    /// 2 or 3.
    pub dimensions: usize,
    /// Frames a second, unless the rows have times of their own.
    pub frame_rate: Option<f64>,
    /// The metres in one of the file's lengths.
    pub unit: Option<f64>,
    /// Whether the frames have times.
    pub has_clock: bool,
    /// Whether the rows have velocities. If not, they are central differences.
    pub has_velocities: bool,
    /// Whether the file names no columns, and was taken for `id frame x y`.
    pub is_bare: bool,
    /// The scene that made it, if it carries one.
    pub scene: Option<Scene>,
    /// Why the scene that it carries is of no use, or only of some.
    pub caveat: Option<String>,
    /// The length after which each axis repeats, as in [`Options::period`]; empty if nothing says.
    pub period: Vec<f64>,
    /// The names of the frames' groups: the scene's, and then others as they were met. This and the rest are
    /// known at the end.
    pub groups: Vec<String>,
    /// How many rows of the chosen agents have no position.
    pub missing: u64,
    /// Whether the differences met a jump right across the space, as at an edge that wraps.
    pub jumps: bool,
}

/// A column of numbers, and what turns them into metres or seconds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scaled {
    pub column: usize,
    pub scale: f64,
}

/// Where a row has what. It has a frame or a time, or both.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub frame: Option<usize>,
    pub time: Option<Scaled>,
    pub id: usize,
    pub group: Option<usize>,
    pub position: Vec<Scaled>,
    pub velocity: Vec<Scaled>,
}

pub(super) fn open(input: &Input, options: &Options) -> Result<(Box<dyn Cursor>, Layout, Facts)> {
    let Opened { mut cursor, remarks } = input.open(options)?;
    let (layout, facts) = read(&*cursor, &remarks, options)?;
    let scaled = [&layout.position[..], &layout.velocity, layout.time.as_slice()].concat();
    let plain = [layout.frame, Some(layout.id), layout.group].into_iter().flatten();
    cursor.select(&plain.chain(scaled.iter().map(|it| it.column)).collect::<Vec<_>>())?;
    Ok((cursor, layout, facts))
}

fn read(table: &dyn Cursor, remarks: &Remarks, options: &Options) -> Result<(Layout, Facts)> {
    let Remarks { preamble, is_comment, is_bare, .. } = remarks;
    let find = |names: &[&str]| {
        let found = names.iter().find_map(|name| table.header().only_column(name).transpose());
        found.transpose().map_err(|error| table.blame_row(error))
    };
    let need = |column: Option<usize>, what: &str| {
        let error = Error::new(format!("the table has no column {what}"));
        column.ok_or_else(|| {
            table.blame_row(error.with_help("name the columns in order, as in `--columns frame,id,x,y`"))
        })
    };
    let (frame, id) = (find(FRAME)?, need(find(ID)?, "`id`")?);
    let words = |column: usize| words(&table.header().headings()[column]);
    let time = find(TIME)?.filter(|_| options.frame_rate.is_none());
    let time = time.map(|column| Scaled {
        column,
        scale: words(column).iter().rev().find_map(|word| seconds(word)).unwrap_or(1.0),
    });
    need(
        frame.or(time.map(|time| time.column)),
        if options.frame_rate.is_some() { "`frame` for the frame rate" } else { "`frame` or `time`" },
    )?;

    let mut position = vec![need(find(POSITION[0])?, "`x`")?, need(find(POSITION[1])?, "`y`")?];
    let is_juelich = *is_comment && (id, frame) == (0, Some(1));
    position.extend(find(POSITION[2])?.filter(|_| !is_juelich && !options.is_flat));
    let velocity = VELOCITY[..position.len()].iter().map(|names| find(names)).collect::<Result<Vec<_>>>()?;
    let velocity: Vec<usize> = velocity.into_iter().collect::<Option<_>>().unwrap_or_default();

    let own_unit = |column: usize| words(column).iter().find_map(|word| metres(word));
    let carried = from_scene(remarks, options);
    let unit =
        options.unit.or_else(|| own_unit(position[0])).or_else(|| stated_unit(preamble)).or(carried.unit);
    let scaled = |column: &usize| {
        let scale = options.unit.or(unit.and(own_unit(*column))).or(unit).unwrap_or(1.0);
        Scaled { column: *column, scale }
    };
    let frame_rate = options.frame_rate.or_else(|| stated_rate(preamble)).filter(|_| time.is_none());
    let facts = Facts {
        dimensions: position.len(),
        frame_rate,
        unit,
        has_clock: time.is_some() || frame_rate.is_some(),
        has_velocities: !velocity.is_empty(),
        is_bare: *is_bare,
        period: period(options, &carried.period, position.len(), unit),
        ..carried
    };
    let group = if options.groups.is_empty() {
        find(GROUP).unwrap_or(None)
    } else {
        Some(need(find(GROUP)?, "`group`")?)
    };
    let (position, velocity) = (position.iter().map(scaled).collect(), velocity.iter().map(scaled).collect());
    Ok((Layout { frame, time, id, group, position, velocity }, facts))
}

/// What the scene that a file carries tells. Its rows can do without, so a fault in the scene is only noted.
fn from_scene(remarks: &Remarks, options: &Options) -> Facts {
    let mut facts = Facts { period: remarks.period.clone(), ..Facts::default() };
    match remarks.scene.as_deref().map(Scene::from_toml) {
        None => {}
        Some(Err(error)) => facts.caveat = Some(format!("the scene in the file cannot be read: {error}")),
        Some(Ok(scene)) => {
            facts.period = carried::period(&scene);
            if options.period.is_empty() && carried::may_change_period(&scene) {
                facts.period.clear();
                facts.caveat = Some(
                    "an edit changes the world during the run, so its edges are not taken from the file"
                        .into(),
                );
            }
            facts.unit = scene.is_crowd().then_some(1.0);
            facts.groups = scene.groups.keys().cloned().collect();
            facts.scene = Some(scene);
        }
    }
    facts
}

/// The period that was given, or else the file's `own` in the lengths of the frames.
fn period(options: &Options, own: &[f64], dimensions: usize, unit: Option<f64>) -> Vec<f64> {
    if !options.period.is_empty() || own.iter().all(|&period| period == 0.0) {
        return options.period.clone();
    }
    (0..dimensions).map(|axis| own.get(axis).map_or(0.0, |period| period * unit.unwrap_or(1.0))).collect()
}

fn words(text: &str) -> Vec<String> {
    text.split(|letter: char| !letter.is_alphabetic())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// The number in a line such as `# framerate: 25 fps`.
fn stated_rate(preamble: &str) -> Option<f64> {
    preamble.split(['\r', '\n']).find_map(|line| {
        let line = line.trim_start_matches(['#', ' ', '\t']);
        let rest =
            ["framerate", "frame rate", "frame_rate", "fps"].iter().find_map(|key| line.strip_prefix(key))?;
        let number = rest.trim_start_matches([':', '=', ' ', '\t']).split_whitespace().next()?;
        let number = number.trim_end_matches([',', ';']).trim_end_matches("fps").replace(',', ".");
        number.parse().ok().filter(|rate| (1e-12..=1e12).contains(rate))
    })
}

/// The unit in a line such as `# unit: cm` or `# X, Y: coordinates (in metres)`.
fn stated_unit(preamble: &str) -> Option<f64> {
    preamble.split(['\r', '\n']).map(words).find_map(|words| match &words[..] {
        [key, unit] if key == "unit" || key == "units" => metres(unit),
        [first, .., key, unit] if first == "x" && key == "in" => metres(unit),
        _ => None,
    })
}
