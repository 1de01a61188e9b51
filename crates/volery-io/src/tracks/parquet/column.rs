//! One column of a Parquet file, from whichever type it has to plain cells.

use std::sync::Arc;

use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl, get_column_reader};
use parquet::data_type::{ByteArray, DataType};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::reader::ChunkReader;
use parquet::schema::types::ColumnDescriptor;

use super::pages::Pages;

pub(super) enum Cell {
    Null,
    Whole(i64),
    Real(f64),
    Text(ByteArray),
}

pub(super) struct Column {
    /// The rows that were decoded last.
    pub cells: Vec<Cell>,
    reader: Option<ColumnReader>,
    /// The definition level of a cell that is not null.
    level: i16,
    /// How many of a whole number make one, in a column of decimals or of times in seconds.
    ticks: Option<f64>,
    is_unsigned: bool,
}

impl Column {
    /// A column of this kind, unless it holds lists or values that are neither numbers nor text.
    pub fn new(kind: &ColumnDescriptor, ticks: Option<f64>) -> Option<Self> {
        let per_second = |unit: &TimeUnit| match unit {
            TimeUnit::MILLIS => 1e3,
            TimeUnit::MICROS => 1e6,
            TimeUnit::NANOS => 1e9,
        };
        let is_decimal = kind.converted_type() == ConvertedType::DECIMAL;
        let ticks = match kind.logical_type_ref() {
            Some(LogicalType::Timestamp(time) | LogicalType::Time(time)) => Some(per_second(&time.unit)),
            _ if is_decimal => Some(10_f64.powi(kind.type_scale())),
            _ => ticks,
        };
        let is_plain = match kind.physical_type() {
            Type::INT96 => false,
            Type::FIXED_LEN_BYTE_ARRAY => is_decimal && (1..=32).contains(&kind.type_length()),
            _ => true,
        };
        (is_plain && kind.max_rep_level() == 0).then(|| Self {
            cells: Vec::new(),
            reader: None,
            level: kind.max_def_level(),
            ticks,
            is_unsigned: kind.converted_type() == ConvertedType::UINT_32,
        })
    }

    /// Turns to its part of the next row group.
    pub fn begin(
        &mut self,
        file: &Arc<impl ChunkReader + 'static>,
        chunk: &ColumnChunkMetaData,
    ) -> Result<()> {
        self.reader = Some(get_column_reader(chunk.column_descr_ptr(), Box::new(Pages::new(file, chunk)?)));
        Ok(())
    }

    /// Replaces its cells with those of the next `rows`.
    pub fn decode(&mut self, rows: usize) -> Result<()> {
        let Self { cells, reader, level, ticks, is_unsigned } = self;
        let whole =
            |number: i64| ticks.map_or(Cell::Whole(number), |ticks| Cell::Real(number as f64 / ticks));
        let bytes = |bytes: ByteArray| match *ticks {
            Some(ticks) => Cell::Real(big_endian(bytes.data()) / ticks),
            None => Cell::Text(bytes),
        };
        let mut batch = Batch { cells, rows, level: *level };
        match reader {
            Some(ColumnReader::BoolColumnReader(reader)) => batch.read(reader, |flag| whole(flag.into())),
            Some(ColumnReader::Int32ColumnReader(reader)) => batch.read(reader, |number| {
                whole(if *is_unsigned { number.cast_unsigned().into() } else { number.into() })
            }),
            Some(ColumnReader::Int64ColumnReader(reader)) => batch.read(reader, whole),
            Some(ColumnReader::FloatColumnReader(reader)) => {
                batch.read(reader, |real| Cell::Real(real.into()))
            }
            Some(ColumnReader::DoubleColumnReader(reader)) => batch.read(reader, Cell::Real),
            Some(ColumnReader::ByteArrayColumnReader(reader)) => batch.read(reader, bytes),
            Some(ColumnReader::FixedLenByteArrayColumnReader(reader)) => {
                batch.read(reader, |fixed| bytes(fixed.into()))
            }
            Some(ColumnReader::Int96ColumnReader(_)) | None => {
                Err(ParquetError::General("a row group lacks a column".into()))
            }
        }
    }
}

/// A whole number of any length in two's complement.
fn big_endian(bytes: &[u8]) -> f64 {
    let sign = if bytes.first().is_some_and(|&first| first >= 0x80) { -1.0 } else { 0.0 };
    bytes.iter().fold(sign, |number, &byte| number * 256.0 + f64::from(byte))
}

struct Batch<'a> {
    cells: &'a mut Vec<Cell>,
    rows: usize,
    level: i16,
}

impl Batch<'_> {
    fn read<T: DataType>(
        &mut self,
        reader: &mut ColumnReaderImpl<T>,
        cell: impl Fn(T::T) -> Cell,
    ) -> Result<()> {
        let (mut levels, mut values) = (Vec::new(), Vec::with_capacity(self.rows));
        reader.read_records(self.rows, Some(&mut levels), None, &mut values)?;
        let mut values = values.into_iter().map(cell);
        self.cells.clear();
        if self.level == 0 {
            self.cells.extend(values);
        } else {
            let cells = levels.iter().map(|&level| if level == self.level { values.next() } else { None });
            self.cells.extend(cells.map(|cell| cell.unwrap_or(Cell::Null)));
        }
        if self.cells.len() == self.rows {
            Ok(())
        } else {
            Err(ParquetError::EOF("a column ends early".into()))
        }
    }
}
