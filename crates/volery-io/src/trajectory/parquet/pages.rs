//! Column chunks from pages that are put together here.

use parquet::basic::Encoding;
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::metadata::{ColumnChunkMetaData, ColumnChunkMetaDataBuilder};
use parquet::schema::types::ColumnDescPtr;

/// The rows of a page of floats, which then stays in the cache until it is written.
const PAGE_ROWS: usize = 1 << 13;

/// A page of so many `rows` of a column without nulls.
pub(super) fn data(bytes: Vec<u8>, rows: usize, encoding: Encoding) -> Page {
    Page::DataPage {
        buf: bytes.into(),
        num_values: rows as u32,
        encoding,
        def_level_encoding: Encoding::RLE,
        rep_level_encoding: Encoding::RLE,
        statistics: None,
    }
}

/// Writes one `axis` of some vectors as it is. The library's encoder would copy it twice more.
pub(super) fn write_axis(
    column: ColumnDescPtr,
    vectors: &[f64],
    [axis, dimensions]: [usize; 2],
    writer: impl PageWriter,
) -> Result<ColumnCloseResult> {
    let pages = vectors.chunks(PAGE_ROWS * dimensions).map(|vectors| {
        let numbers = vectors.chunks_exact(dimensions).map(|vector| vector[axis].to_le_bytes());
        data(numbers.collect::<Vec<_>>().into_flattened(), vectors.len() / dimensions, Encoding::PLAIN)
    });
    write(ColumnChunkMetaData::builder(column), pages, writer)
}

/// Writes `pages` without compression, and completes their `metadata`.
pub(super) fn write(
    mut metadata: ColumnChunkMetaDataBuilder,
    pages: impl IntoIterator<Item = Page>,
    mut writer: impl PageWriter,
) -> Result<ColumnCloseResult> {
    let (mut bytes, mut rows, mut encodings) = (0, 0, vec![Encoding::RLE]);
    for page in pages {
        let (length, is_data) = (page.buffer().len(), page.is_data_page());
        encodings.push(page.encoding());
        let written = writer.write_page(CompressedPage::new(page, length))?;
        if !is_data {
            metadata = metadata.set_dictionary_page_offset(Some(written.offset as i64));
        } else if rows == 0 {
            metadata = metadata.set_data_page_offset(written.offset as i64);
        }
        bytes += written.bytes_written;
        rows += if is_data { u64::from(written.num_values) } else { 0 };
    }
    writer.close()?;
    let metadata = metadata
        .set_encodings(encodings)
        .set_num_values(rows as i64)
        .set_total_compressed_size(bytes as i64)
        .set_total_uncompressed_size(bytes as i64);
    Ok(ColumnCloseResult {
        bytes_written: bytes,
        rows_written: rows,
        metadata: metadata.build()?,
        bloom_filter: None,
        column_index: None,
        offset_index: None,
    })
}
