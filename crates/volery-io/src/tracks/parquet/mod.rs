//! Reading Parquet, a few thousand rows of the wanted columns at a time.

mod column;
mod delta;
mod guard;
mod pages;

use std::borrow::Cow;
use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;

use parquet::errors::ParquetError;
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};
use parquet::file::reader::ChunkReader;
use serde_json::Value;

use self::column::{Cell, Column};
use self::guard::guarded;
use super::Options;
use super::input::{Input, Opened, Remarks};
use crate::table::{self, Cursor, Header};
use crate::{Error, Place, Result, carried, text};

/// How many rows are decoded at once.
const BATCH_ROWS: u64 = 1 << 12;

struct Parquet<R> {
    name: PathBuf,
    file: Arc<R>,
    metadata: ParquetMetaData,
    header: Header,
    /// The columns, if they are wanted.
    columns: Vec<Option<Column>>,
    /// How many row groups have been begun, and how many rows of the last are not yet decoded.
    groups: usize,
    left: u64,
    /// The current row among those decoded, and how many those are.
    row: usize,
    decoded: usize,
    /// The current row in the file, counting from 1.
    number: u64,
}

pub(super) fn open(input: &Input, options: &Options) -> Result<Opened> {
    if let Some(bytes) = &input.bytes {
        return open_in(bytes.clone(), input, options);
    }
    if input.name.exists() && !input.can_repeat() {
        let error = Error::new("Parquet is read from its end, so it must be an ordinary file");
        return Err(input.blame(error));
    }
    open_in(File::open(input.name).map_err(|error| text::unreadable(input.name, &error))?, input, options)
}

fn open_in<R: ChunkReader + 'static>(file: R, input: &Input, options: &Options) -> Result<Opened> {
    let metadata = guarded(|| ParquetMetaDataReader::new().parse_and_finish(&file)).map_err(|error| {
        input.blame(Error::new(format!("this is not a whole Parquet file: {}", cause(&error))))
    })?;
    let columns = metadata.file_metadata().schema_descr().columns();
    let mut headings: Vec<String> = columns.iter().map(|column| column.path().string()).collect();
    if !options.columns.is_empty() {
        headings =
            (0..columns.len()).map(|at| options.columns.get(at).cloned().unwrap_or_default()).collect();
    }
    let remarks =
        Remarks { scene: value(&metadata, carried::PARQUET_KEY).map(str::to_owned), ..Remarks::default() };
    let parquet = Parquet {
        name: input.name.into(),
        file: Arc::new(file),
        columns: headings.iter().map(|_| None).collect(),
        header: Header::of(headings),
        metadata,
        groups: 0,
        left: 0,
        row: 0,
        decoded: 0,
        number: 0,
    };
    Ok(Opened { cursor: Box::new(parquet), remarks })
}

fn value<'a>(metadata: &'a ParquetMetaData, key: &str) -> Option<&'a str> {
    metadata.file_metadata().key_value_metadata()?.iter().find(|pair| pair.key == key)?.value.as_deref()
}

/// The library's message without its preface.
fn cause(error: &ParquetError) -> String {
    match error {
        ParquetError::General(text) | ParquetError::NYI(text) | ParquetError::EOF(text) => text.clone(),
        ParquetError::External(cause) => cause.to_string(),
        other => other.to_string(),
    }
}

/// The ticks in a second, if pandas says that a column holds spans of time. Parquet has no type for those.
fn ticks_of_span(pandas: &Value, name: &str) -> Option<f64> {
    let column = pandas["columns"].as_array()?.iter().find(|column| column["field_name"] == name)?;
    match column["numpy_type"].as_str()?.strip_prefix("timedelta64")? {
        "[ms]" => Some(1e3),
        "[us]" => Some(1e6),
        "[ns]" => Some(1e9),
        _ => None,
    }
}

impl<R: ChunkReader + 'static> Parquet<R> {
    fn cell(&self, column: usize) -> &Cell {
        self.columns[column].as_ref().map_or(&Cell::Null, |column| &column.cells[self.row])
    }

    /// Decodes more rows, and says how many.
    fn decode(&mut self) -> Result<usize, ParquetError> {
        while self.left == 0 {
            let Some(group) = self.metadata.row_groups().get(self.groups) else { return Ok(0) };
            (self.groups, self.left) = (self.groups + 1, group.num_rows().try_into()?);
            for (column, chunk) in self.columns.iter_mut().zip(group.columns()).filter(|_| self.left > 0) {
                column.iter_mut().try_for_each(|column| column.begin(&self.file, chunk))?;
            }
        }
        let rows = self.left.min(BATCH_ROWS);
        self.left -= rows;
        self.columns.iter_mut().flatten().try_for_each(|column| column.decode(rows as usize))?;
        Ok(rows as usize)
    }
}

impl<R: ChunkReader + 'static> Cursor for Parquet<R> {
    fn header(&self) -> &Header {
        &self.header
    }

    fn select(&mut self, columns: &[usize]) -> Result<()> {
        let pandas = value(&self.metadata, "pandas").and_then(|text| serde_json::from_str(text).ok());
        let pandas: Value = pandas.unwrap_or_default();
        for &at in columns {
            let kind = self.metadata.file_metadata().schema_descr().column(at);
            let mut chunks = self.metadata.row_groups().iter().filter_map(|group| group.columns().get(at));
            chunks.try_for_each(pages::check_compression).map_err(|error| self.blame_row(error))?;
            let column = Column::new(&kind, ticks_of_span(&pandas, kind.name())).ok_or_else(|| {
                self.blame_row(Error::new(format!(
                    "column `{}` holds no plain numbers or text",
                    kind.path().string()
                )))
            });
            self.columns[at] = Some(column?);
        }
        Ok(())
    }

    fn next_row(&mut self) -> Result<bool> {
        self.row += 1;
        if self.row >= self.decoded {
            let decoded = guarded(|| self.decode()).map_err(|error| {
                let message = format!("the file is damaged after row {}: {}", self.number, cause(&error));
                Error::new(message).at(Place::File(self.name.clone()))
            });
            (self.row, self.decoded) = (0, decoded?);
        }
        self.number += 1;
        Ok(self.decoded > 0)
    }

    fn text(&self, column: usize) -> Cow<'_, str> {
        match self.cell(column) {
            Cell::Null => "".into(),
            Cell::Whole(number) => number.to_string().into(),
            Cell::Real(number) if number.is_nan() => "".into(),
            Cell::Real(number) => zmij::Buffer::new().format(*number).to_owned().into(),
            Cell::Text(bytes) => String::from_utf8_lossy(bytes.data()),
        }
    }

    fn number(&mut self, column: usize) -> Result<f64> {
        match *self.cell(column) {
            Cell::Whole(number) => Ok(number as f64),
            Cell::Real(number) if number.is_finite() => Ok(number),
            _ => table::plain_number(self, column),
        }
    }

    fn whole(&self, column: usize) -> Option<u32> {
        match *self.cell(column) {
            Cell::Whole(number) => number.try_into().ok(),
            Cell::Real(number) => table::whole_float(number),
            _ => table::whole(&self.text(column)),
        }
    }

    fn is_missing(&self, column: usize) -> bool {
        match self.cell(column) {
            Cell::Whole(_) => false,
            Cell::Real(number) => !number.is_finite(),
            _ => table::is_missing(&self.text(column)),
        }
    }

    fn blame_row(&self, mut error: Error) -> Error {
        if self.number > 0 {
            error.cause.message = format!("row {}: {}", self.number, error.cause.message);
        }
        error.at(Place::File(self.name.clone()))
    }
}
