//! Trajectories as Parquet.

mod pages;
mod runs;

use std::io::{self, BufWriter, Write};
use std::num::NonZeroU64;
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::Encoding;
use parquet::column::writer::{ColumnCloseResult, get_column_writer, get_typed_column_writer};
use parquet::data_type::Int64Type;
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesPtr};
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::parser::parse_message_type;
use parquet::schema::types::ColumnDescPtr;
use volery::{Frame, Scene};

use super::batch::Batch;
use crate::agents::state_columns;
use crate::{Sink, carried};

/// The rows of a row group, which is what readers skip by and share among their threads.
const GROUP_ROWS: usize = 1 << 17;
/// The columns before those of the position and the velocity.
const FIRST_COLUMNS: [&str; 4] = ["int64 step", "double time", "int64 id", "binary group (STRING)"];
/// The library hands a chunk on in pieces of 8 KiB, which would each be a call to the system.
const BUFFER_BYTES: usize = 1 << 18;

/// Streams the columns of a [`CsvTrajectory`](crate::CsvTrajectory) as Parquet, with the scene in its metadata.
///
/// Positions and velocities are not compressed, since that would take several times as long as writing them.
#[derive(Debug)]
pub struct ParquetTrajectory<W: Write> {
    batch: Batch,
    groups: RowGroups<W>,
    every: NonZeroU64,
}

#[derive(Debug)]
struct RowGroups<W: Write> {
    file: SerializedFileWriter<BufWriter<W>>,
    /// The row group that is ready to be written, and the room for the next.
    ready: Vec<Chunk>,
    spare: Vec<Chunk>,
}

/// One column of one row group.
#[derive(Debug)]
struct Chunk {
    column: ColumnDescPtr,
    bytes: Bytes,
    /// What the footer is to say of it; nothing if it holds no rows.
    summary: Option<ColumnCloseResult>,
}

impl<W: Write + Send> ParquetTrajectory<W> {
    /// A trajectory of step 0 and each multiple of `every`. It does its own buffering.
    ///
    /// # Errors
    /// If the scene cannot be written as TOML.
    pub fn new(writer: W, scene: &Scene, every: NonZeroU64) -> io::Result<Self> {
        let states = state_columns(scene.dimensions()).iter().map(|name| format!("double {name}"));
        let columns: Vec<String> = FIRST_COLUMNS.map(String::from).into_iter().chain(states).collect();
        let schema = format!("message trajectory {{ required {}; }}", columns.join("; required "));
        let metadata = [
            (carried::PARQUET_KEY, carried::text(scene)?),
            ("volery.seed", scene.seed.to_string()),
            ("volery.version", env!("CARGO_PKG_VERSION").into()),
        ];
        let properties = WriterProperties::builder()
            .set_key_value_metadata(Some(
                metadata.map(|(key, value)| KeyValue::new(key.into(), value)).into(),
            ))
            .set_dictionary_enabled(false)
            .set_column_encoding("id".into(), Encoding::DELTA_BINARY_PACKED)
            // Most row groups hold every id, so their ranges would let a reader skip nothing.
            .set_statistics_enabled(EnabledStatistics::None)
            .set_offset_index_disabled(true);
        let writer = BufWriter::with_capacity(BUFFER_BYTES, writer);
        let file = parse_message_type(&schema)
            .and_then(|schema| SerializedFileWriter::new(writer, schema.into(), properties.build().into()))
            .map_err(plain)?;
        let chunk =
            |column: &ColumnDescPtr| Chunk { column: column.clone(), bytes: Bytes::new(), summary: None };
        let [ready, spare] = [(); 2].map(|()| file.schema_descr().columns().iter().map(chunk).collect());
        Ok(Self { batch: Batch::new(GROUP_ROWS), groups: RowGroups { file, ready, spare }, every })
    }
}

impl<W: Write + Send> RowGroups<W> {
    /// Encodes a batch, and writes the one before.
    fn turn(&mut self, batch: &Batch) -> io::Result<()> {
        let Self { file, ready, spare } = self;
        let properties = Arc::clone(file.properties());
        let fill = |(at, chunk): (usize, &mut Chunk)| chunk.fill(at, batch, &properties).map_err(plain);
        batch.encode(spare, fill, || append(file, ready).map_err(plain))?;
        std::mem::swap(ready, spare);
        Ok(())
    }
}

fn append(file: &mut SerializedFileWriter<impl Write + Send>, chunks: &mut [Chunk]) -> Result<()> {
    let Some(summaries) = chunks.iter_mut().map(|chunk| chunk.summary.take()).collect::<Option<Vec<_>>>()
    else {
        return Ok(());
    };
    let mut group = file.next_row_group()?;
    chunks
        .iter()
        .zip(summaries)
        .try_for_each(|(chunk, summary)| group.append_column(&chunk.bytes, summary))?;
    group.close().map(drop)
}

impl Chunk {
    /// Encodes the column that stands `at` this place.
    fn fill(&mut self, at: usize, batch: &Batch, properties: &WriterPropertiesPtr) -> Result<()> {
        if batch.len() == 0 {
            return Ok(());
        }
        let mut room = Vec::from(std::mem::take(&mut self.bytes));
        room.clear();
        let mut room = TrackedWrite::new(room);
        let (writer, column) = (SerializedPageWriter::new(&mut room), self.column.clone());
        let Frame { ids, positions, velocities, dimensions, .. } = &batch.agents;
        self.summary = Some(match at {
            0 => runs::steps(batch).write(column, writer),
            1 => runs::times(batch).write(column, writer),
            2 => write_ids(column, ids, properties, writer),
            3 => runs::groups(batch).write(column, writer),
            _ => {
                let state = at - FIRST_COLUMNS.len();
                let vectors = [positions, velocities][state / dimensions];
                pages::write_axis(column, vectors, [state % dimensions, *dimensions], writer)
            }
        }?);
        self.bytes = room.into_inner()?.into();
        Ok(())
    }
}

/// Writes ids by their differences, which take next to no room.
fn write_ids(
    column: ColumnDescPtr,
    ids: &[u32],
    properties: &WriterPropertiesPtr,
    writer: SerializedPageWriter<Vec<u8>>,
) -> Result<ColumnCloseResult> {
    let writer = get_column_writer(column, properties.clone(), Box::new(writer));
    let mut writer = get_typed_column_writer::<Int64Type>(writer);
    for ids in ids.chunks(properties.write_batch_size()) {
        writer.write_batch(&ids.iter().map(|&id| id.into()).collect::<Vec<_>>(), None, None)?;
    }
    writer.close()
}

/// The system's own error, such as that of a full disk, without the library's wrapping.
fn plain(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(io::Error::other, |cause| *cause),
        other => io::Error::other(other),
    }
}

impl<W: Write + Send> Sink for ParquetTrajectory<W> {
    fn wants(&self, step: u64, _is_last: bool) -> bool {
        step % self.every == 0
    }

    fn write(&mut self, frame: &Frame, scene: &Scene) -> io::Result<()> {
        self.batch.push((frame, scene), frame.step, String::new(), |batch| self.groups.turn(batch))
    }

    fn finish(&mut self) -> io::Result<()> {
        self.groups.turn(&self.batch)?;
        self.batch.clear();
        let RowGroups { file, ready, .. } = &mut self.groups;
        append(file, ready).and_then(|()| file.finish()).map_err(plain)?;
        file.flush()
    }
}
