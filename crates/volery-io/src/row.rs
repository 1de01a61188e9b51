//! A row of a sweep's table as a scene: `sweep.csv:17` names the run that is numbered 17 there.

use std::path::{Path, PathBuf};

use volery::scene::Setting;

use crate::{Error, MAX_TABLE_BYTES, Place, Result, text};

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
pub(crate) fn read(table: &Path, run: &str) -> Result<(PathBuf, Vec<Setting>)> {
    let fault = |message: String| Error::new(message).at(Place::File(table.into()));
    let unreadable = |error: csv::Error| fault(error.to_string());
    let text = text::read(table, MAX_TABLE_BYTES)?;
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let header = reader.headers().map_err(unreadable)?;
    let columns = [RUN, SEED, SCENE, SETTINGS].map(|name| header.iter().position(|column| column == name));
    let [Some(number), Some(seed), Some(scene), Some(settings)] = columns else {
        return Err(fault("this is not a table that `volery sweep` wrote".into())
            .with_help(format!("one has the columns `{RUN}`, `{SEED}`, `{SCENE}` and `{SETTINGS}`")));
    };
    let row = reader.records().find(|row| !row.as_ref().is_ok_and(|row| &row[number] != run));
    let missing = || fault(format!("there is no run {run:?}")).with_help(format!("see its column `{RUN}`"));
    let row = row.ok_or_else(missing)?.map_err(unreadable)?;

    let mut cell = csv::ReaderBuilder::new();
    let mut cell = cell.delimiter(SEPARATOR).has_headers(false).from_reader(row[settings].as_bytes());
    let (cell, seed) =
        (cell.records().next().transpose().map_err(unreadable)?, format!("seed={}", &row[seed]));
    let settings =
        cell.iter().flatten().filter(|text| !text.is_empty()).chain([seed.as_str()]).map(str::parse);
    let settings = settings.collect::<volery::Result<_>>();
    Ok((row[scene].into(), settings.map_err(|cause| Error::from(cause).at(Place::File(table.into())))?))
}
