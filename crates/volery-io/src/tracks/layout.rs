//! What a trajectory's first lines say: its columns, its frame rate and its unit.

use std::path::Path;

use super::Options;
use crate::table::{Header, Source, Table};
use crate::{Error, Place, Result};

/// The headings that a column may have, the likeliest first.
const FRAME: &[&str] = &["frame", "step", "fr", "frame_id", "frame_idx", "frame_index", "frame_number"];
const TIME: &[&str] = &["time", "t", "time_s", "time_ms", "seconds", "timestamp"];
const ID: &[&str] = &[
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
const GROUP: &[&str] = &["group"];
const POSITION: [&[&str]; 3] = [
    &["x", "pos_x", "position_x", "x_m", "x_cm", "x_mm", "x_px"],
    &["y", "pos_y", "position_y", "y_m", "y_cm", "y_mm", "y_px"],
    &["z", "pos_z", "position_z", "z_m", "z_cm", "z_mm", "z_px"],
];
const VELOCITY: [&[&str]; 3] = [&["vx"], &["vy"], &["vz"]];
/// The columns of the Jülich format. A fifth has a person's height.
const JUELICH: &[&str] = &["id", "frame", "x", "y"];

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
    /// How many rows of the chosen agents have no position. This and the next are known at the end.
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

/// The metres in a unit of length.
pub fn metres(unit: &str) -> Option<f64> {
    match unit {
        "m" | "metre" | "metres" | "meter" | "meters" => Some(1.0),
        "cm" => Some(0.01),
        "mm" => Some(0.001),
        _ => None,
    }
}

pub(super) fn open(path: &Path, options: &Options) -> Result<(Table<'static>, Layout, Facts)> {
    let source = Source::open(path, u64::MAX)?;
    let (header, is_bare) =
        header(source.head(), options).map_err(|error| error.at(Place::File(path.into())))?;
    let preamble = source.head()[..header.bytes().start].to_lowercase();
    let is_comment = source.head()[header.bytes()].starts_with('#');
    let table = Table::under(header, source);
    let find = |names: &[&str]| names.iter().find_map(|name| table.only_column(name).transpose()).transpose();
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
        scale: if words(column).contains(&"ms".into()) { 1e-3 } else { 1.0 },
    });
    need(
        frame.or(time.map(|time| time.column)),
        if options.frame_rate.is_some() { "`frame` for the frame rate" } else { "`frame` or `time`" },
    )?;

    let mut position = vec![need(find(POSITION[0])?, "`x`")?, need(find(POSITION[1])?, "`y`")?];
    let is_juelich = is_comment && (id, frame) == (0, Some(1));
    position.extend(find(POSITION[2])?.filter(|_| !is_juelich && !options.is_flat));
    let velocity = VELOCITY[..position.len()].iter().map(|names| find(names)).collect::<Result<Vec<_>>>()?;
    let velocity: Vec<usize> = velocity.into_iter().collect::<Option<_>>().unwrap_or_default();

    let own_unit = |column: usize| words(column).iter().find_map(|word| metres(word));
    let unit = options.unit.or_else(|| own_unit(position[0])).or_else(|| stated_unit(&preamble));
    let scaled = |column: &usize| {
        let scale = options.unit.or(unit.and(own_unit(*column))).or(unit).unwrap_or(1.0);
        Scaled { column: *column, scale }
    };
    let frame_rate = options.frame_rate.or_else(|| stated_rate(&preamble)).filter(|_| time.is_none());
    let facts = Facts {
        dimensions: position.len(),
        frame_rate,
        unit,
        has_clock: time.is_some() || frame_rate.is_some(),
        has_velocities: !velocity.is_empty(),
        is_bare,
        missing: 0,
        jumps: false,
    };
    let group = if options.groups.is_empty() { None } else { Some(need(find(GROUP)?, "`group`")?) };
    let (position, velocity) = (position.iter().map(scaled).collect(), velocity.iter().map(scaled).collect());
    Ok((table, Layout { frame, time, id, group, position, velocity }, facts))
}

/// The header, and whether it is that of the Jülich format for want of any other.
fn header(head: &str, options: &Options) -> Result<(Header, bool)> {
    let no_table = || {
        Error::new("there is no trajectory in this file").with_help(
            "it needs the columns `frame` or `time`, `id`, `x` and `y`; `--columns` names them in order",
        )
    };
    if !options.columns.is_empty() {
        let columns: Vec<&str> = options.columns.iter().map(String::as_str).collect();
        return Ok((Header::supplied(head, &columns).ok_or_else(no_table)?, false));
    }
    let known = [&[FRAME, TIME, ID, GROUP][..], &POSITION, &VELOCITY].concat().concat();
    let named = Header::find(head, &known, JUELICH.len());
    let has =
        |header: &Header, names: &[&str]| names.iter().any(|name| header.columns(name).next().is_some());
    // A comment may mention a column or two.
    let is_header = |header: &Header| {
        !head[header.bytes()].starts_with('#')
            || [ID, POSITION[0], POSITION[1]].iter().all(|names| has(header, names))
    };
    if let Some(header) = named.filter(is_header) {
        return Ok((header, false));
    }
    let bare = Header::supplied(head, JUELICH).filter(|header| {
        let (above, rows) = head.split_at(header.bytes().start);
        let is_silent = |line: &str| line.trim().is_empty() || line.starts_with('#');
        let is_whole = |cell: &str| cell.parse::<i64>().is_ok();
        above.lines().all(is_silent)
            && rows.split_whitespace().take(2).all(is_whole)
            && header.headings().len() <= 5
    });
    Ok((bare.ok_or_else(no_table)?, true))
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
