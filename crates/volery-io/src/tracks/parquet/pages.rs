//! A column's pages, checked for sizes that cannot be, and unpacked from Zstandard.
//!
//! Polars writes Zstandard by default. The library's own decoder for it would need a C compiler.

use std::io::Read;
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, CompressionCodec};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::reader::{ChunkReader, SerializedPageReader};
use ruzstd::decoding::StreamingDecoder;

use crate::Error;

pub(super) struct Pages<R: ChunkReader> {
    pages: SerializedPageReader<R>,
    /// If they are Zstandard, the most bytes that one can unpack to.
    zstd_limit: Option<u64>,
}

/// Refuses a compression that there is no decoder for.
pub(super) fn check_compression(chunk: &ColumnChunkMetaData) -> crate::Result<()> {
    use CompressionCodec::{GZIP, SNAPPY, UNCOMPRESSED, ZSTD};
    match chunk.compression_codec() {
        UNCOMPRESSED | SNAPPY | GZIP | ZSTD => Ok(()),
        other => {
            Err(Error::new(format!("the file is compressed with {other:?}, which Volery does not read"))
                .with_help("write it with snappy, zstd, gzip or no compression"))
        }
    }
}

impl<R: ChunkReader> Pages<R> {
    pub fn new(file: &Arc<R>, chunk: &ColumnChunkMetaData) -> Result<Self> {
        let start = u64::try_from(chunk.dictionary_page_offset().unwrap_or(chunk.data_page_offset()))?;
        if start + u64::try_from(chunk.compressed_size())? > file.len() {
            return Err(ParquetError::EOF("a column reaches past the end".into()));
        }
        let is_zstd = chunk.compression_codec() == CompressionCodec::ZSTD;
        let zstd_limit = is_zstd.then_some(chunk.uncompressed_size().clamp(0, i32::MAX.into()) as u64);
        let compression = if is_zstd { Compression::UNCOMPRESSED } else { chunk.compression() };
        let chunk = chunk.clone().into_builder().set_compression(compression).build()?;
        // The count of rows matters only to a reader that is given the pages' places.
        Ok(Self { pages: SerializedPageReader::new(file.clone(), &chunk, 0, None)?, zstd_limit })
    }
}

fn unpack(page: &mut Page, limit: u64) -> Result<()> {
    let (bytes, levels) = match page {
        Page::DataPageV2 { is_compressed: false, .. } => return Ok(()),
        Page::DataPageV2 { buf, def_levels_byte_len, rep_levels_byte_len, .. } => {
            (buf, *def_levels_byte_len as usize + *rep_levels_byte_len as usize)
        }
        Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. } => (buf, 0),
    };
    let short = || ParquetError::EOF("a page is shorter than its levels".into());
    let (levels, mut packed) = bytes.split_at_checked(levels).ok_or_else(short)?;
    let mut unpacked = levels.to_vec();
    while !packed.is_empty() {
        let frame =
            StreamingDecoder::new(&mut packed).map_err(|error| ParquetError::General(error.to_string()))?;
        frame.take(limit.saturating_sub(unpacked.len() as u64)).read_to_end(&mut unpacked)?;
    }
    *bytes = Bytes::from(unpacked);
    Ok(())
}

impl<R: ChunkReader> PageReader for Pages<R> {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        let Some(mut page) = self.pages.get_next_page()? else { return Ok(None) };
        self.zstd_limit.into_iter().try_for_each(|limit| unpack(&mut page, limit))?;
        // The library would make room for them all at once.
        if page.is_dictionary_page() && page.num_values() as usize / 8 > page.buffer().len() {
            return Err(ParquetError::General("a dictionary has more entries than fit in it".into()));
        }
        Ok(Some(page))
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.pages.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.pages.skip_next_page()
    }
}

impl<R: ChunkReader> Iterator for Pages<R> {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Result<Page>> {
        self.get_next_page().transpose()
    }
}
