//! A row of a sweep's table as a scene: `sweep.csv:17` names the run that is numbered 17 there.

use std::path::{Path, PathBuf};

use volery::scene::Setting;

use crate::table::{Source, Table};
use crate::{Error, MAX_TABLE_BYTES, Place, Result};

/// The column that numbers the runs.
pub const RUN: &str = "run";
/// The column of each run's seed.
pub const SEED: &str = "seed";
/// The column that names the scene.
pub const SCENE: &str = "scene";
/// The column of the settings that make a run of that scene, as [`settings_cell`] writes them.
pub const SETTINGS: &str = "settings";

const SEPARATOR: u8 = b';';

/// Settings as one cell, with semicolons between them.
#[expect(clippy::missing_panics_doc, reason = "memory takes any write")]
pub fn settings_cell(settings: &[Setting]) -> String {
    let written = settings.iter().map(|setting| {
        let plain = Place::Setting(setting.clone()).to_string();
        if plain.parse().as_ref() == Ok(setting) { plain } else { setting.to_string() }
    });
    let mut writer = csv::WriterBuilder::new().delimiter(SEPARATOR).from_writer(Vec::new());
    written.into_iter().try_for_each(|text| writer.write_field(text)).expect("it is written to memory");
    writer.write_record(None::<&str>).and_then(|()| Ok(writer.flush()?)).expect("it is written to memory");
    String::from_utf8_lossy(writer.get_ref()).trim_end_matches('\n').into()
}

/// The table and the run that `name` stands for, if it has the form of a row.
pub(crate) fn split(name: &Path) -> Option<(&Path, &str)> {
    let (table, run) = name.to_str()?.rsplit_once(':')?;
    let table = Path::new(table);
    (table.extension()?.eq_ignore_ascii_case("csv") && !name.exists()).then_some((table, run))
}

/// The scene and the settings of a run.
pub(crate) fn read(path: &Path, run: &str) -> Result<(PathBuf, Vec<Setting>)> {
    let table = Table::new(Source::open(path, MAX_TABLE_BYTES)?, &[RUN, SEED, SCENE, SETTINGS], &[]);
    let mut table =
        table.map_err(|error| error.with_help("this is not a table that `volery sweep` wrote"))?;
    let [number, seed, scene, settings] = std::array::from_fn(|at| table.required()[at]);
    while table.next_row()? {
        if table.cell(number) == run {
            let settings = parse_cell(table.verbatim(settings), table.cell(seed));
            return Ok((table.verbatim(scene).into(), settings.map_err(|error| table.blame_row(error))?));
        }
    }
    let error = Error::new(format!("there is no run {run:?}")).with_help(format!("see its column `{RUN}`"));
    Err(error.at(Place::File(path.into())))
}

/// The settings that [`settings_cell`] wrote, and then the seed.
fn parse_cell(cell: &str, seed: &str) -> Result<Vec<Setting>> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(SEPARATOR).has_headers(false).from_reader(cell.as_bytes());
    let (texts, seed) =
        (reader.records().next().transpose().map_err(std::io::Error::from)?, format!("seed={seed}"));
    let settings = texts.iter().flatten().filter(|text| !text.is_empty()).chain([seed.as_str()]);
    Ok(settings.map(str::parse).collect::<volery::Result<_>>()?)
}
