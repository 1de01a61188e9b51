//! A column's pages, unpacked, and checked for sizes that cannot be.
//!
//! The library makes room for whatever size a damaged page claims, and its Zstandard would need a C compiler.

use std::io::{self, Read};
use std::mem::take;
use std::sync::Arc;

use bytes::Bytes;
use flate2::read::MultiGzDecoder;
use parquet::basic::{Compression, CompressionCodec};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::reader::{ChunkReader, SerializedPageReader};
use ruzstd::decoding::StreamingDecoder;

use super::delta;
use crate::Error;

/// Snappy at best makes 64 bytes of 3.
const SNAPPY_GAIN: usize = 22;

pub(super) struct Pages<R: ChunkReader> {
    reader: SerializedPageReader<R>,
    codec: CompressionCodec,
    /// The most bytes that one can unpack to.
    limit: u64,
    has_levels: bool,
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
        let packed = chunk.clone().into_builder().set_compression(Compression::UNCOMPRESSED).build()?;
        Ok(Self {
            // The count of rows matters only to a reader that is given the pages' places.
            reader: SerializedPageReader::new(file.clone(), &packed, 0, None)?,
            codec: chunk.compression_codec(),
            limit: chunk.uncompressed_size().clamp(0, i32::MAX.into()) as u64,
            has_levels: chunk.column_descr().max_def_level() > 0,
        })
    }

    fn unpack(&self, page: &mut Page) -> Result<()> {
        let (bytes, levels) = match page {
            _ if self.codec == CompressionCodec::UNCOMPRESSED => return Ok(()),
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
            let room = self.limit.saturating_sub(unpacked.len() as u64);
            match self.codec {
                CompressionCodec::SNAPPY => unpacked.extend(unsnap(take(&mut packed))?),
                CompressionCodec::GZIP => {
                    MultiGzDecoder::new(take(&mut packed)).take(room).read_to_end(&mut unpacked)?;
                }
                _ => {
                    let frame = StreamingDecoder::new(&mut packed).map_err(io::Error::other)?;
                    frame.take(room).read_to_end(&mut unpacked)?;
                }
            }
        }
        *bytes = Bytes::from(unpacked);
        Ok(())
    }
}

fn unsnap(packed: &[u8]) -> io::Result<Vec<u8>> {
    if snap::raw::decompress_len(packed)? / SNAPPY_GAIN > packed.len() {
        return Err(io::Error::other("a page claims more bytes than fit in it"));
    }
    Ok(snap::raw::Decoder::new().decompress_vec(packed)?)
}

impl<R: ChunkReader> PageReader for Pages<R> {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        let Some(mut page) = self.reader.get_next_page()? else { return Ok(None) };
        self.unpack(&mut page)?;
        if page.is_dictionary_page() && page.num_values() as usize / 8 > page.buffer().len() {
            return Err(ParquetError::General("a dictionary has more entries than fit in it".into()));
        }
        delta::check(&page, self.has_levels)
            .ok_or_else(|| ParquetError::General("a page claims more texts than fit in it".into()))?;
        Ok(Some(page))
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.reader.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.reader.skip_next_page()
    }
}

impl<R: ChunkReader> Iterator for Pages<R> {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Result<Page>> {
        self.get_next_page().transpose()
    }
}
