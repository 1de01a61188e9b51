//! Parquet in the encodings and compressions of other writers, whole and damaged.

// This lets clippy know that the shared functions are test code too.
#![cfg(test)]

use std::path::Path;
use std::sync::Arc;

use parquet::basic::{Compression, Encoding, GzipLevel};
use parquet::data_type::{ByteArray, ByteArrayType};
use parquet::file::properties::{WriterProperties, WriterVersion};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;
use volery::Frame;
use volery_io::tracks::{self, Options, Watcher};

const DELTAS: [Encoding; 2] = [Encoding::DELTA_LENGTH_BYTE_ARRAY, Encoding::DELTA_BYTE_ARRAY];
const VERSIONS: [WriterVersion; 2] = [WriterVersion::PARQUET_1_0, WriterVersion::PARQUET_2_0];

/// A file in which every column is the text of the squares of 0 to `rows`.
fn squares(rows: u32, encoding: Encoding, version: WriterVersion, compression: Compression) -> Vec<u8> {
    let schema =
        "message m { required binary frame; optional binary id; optional binary x; required binary y; }";
    let properties = WriterProperties::builder().set_dictionary_enabled(false).set_encoding(encoding);
    let properties = properties.set_writer_version(version).set_compression(compression).build();
    let schema = parse_message_type(schema).unwrap();
    let mut file = SerializedFileWriter::new(Vec::new(), schema.into(), properties.into()).unwrap();
    let texts: Vec<ByteArray> = (0..rows).map(|row| (row * row).to_string().as_str().into()).collect();
    let mut group = file.next_row_group().unwrap();
    while let Some(mut column) = group.next_column().unwrap() {
        column.typed::<ByteArrayType>().write_batch(&texts, Some(&vec![1; texts.len()]), None).unwrap();
        column.close().unwrap();
    }
    group.close().unwrap();
    file.into_inner().unwrap()
}

struct Xs(Vec<f64>);

impl Watcher for Xs {
    fn watch(&mut self, frame: &Frame) -> volery_io::Result<()> {
        self.0.push(frame.positions[0]);
        Ok(())
    }
}

fn read(bytes: Vec<u8>) -> Result<Vec<f64>, String> {
    let read =
        tracks::read_bytes(Path::new("a"), &Arc::new(bytes), &Options::default(), |_| Ok(Xs(Vec::new())));
    read.map(|(xs, _)| xs.0).map_err(|error| error.to_string())
}

#[test]
fn text_in_deltas_is_read_in_each_compression() {
    let compressions =
        [Compression::UNCOMPRESSED, Compression::SNAPPY, Compression::GZIP(GzipLevel::default())];
    for (encoding, version) in DELTAS.into_iter().flat_map(|it| VERSIONS.map(|version| (it, version))) {
        for (rows, compression) in [1, 2, 129, 130, 1000].into_iter().zip(compressions.into_iter().cycle()) {
            let expected = (0..rows).map(|row| f64::from(row * row)).collect();
            assert_eq!(read(squares(rows, encoding, version, compression)), Ok(expected));
        }
    }
}

#[test]
fn a_page_that_claims_billions_of_texts_is_refused_unread() {
    // A list's head starts with the size of a block, its parts and the count.
    const HEAD: [u8; 4] = [0x80, 1, 4, 99];
    for (encoding, lists) in DELTAS.into_iter().zip([4, 8]) {
        let file = squares(99, encoding, VERSIONS[0], Compression::UNCOMPRESSED);
        let heads: Vec<usize> = (0..file.len()).filter(|&at| file[at..].starts_with(&HEAD)).collect();
        assert_eq!(heads.len(), lists);
        for at in heads {
            let mut damaged = file.clone();
            damaged[at + 3..][..6].copy_from_slice(&[0xff, 0xff, 0xff, 0xff, 0x07, 0]);
            assert!(read(damaged).unwrap_err().ends_with("a page claims more texts than fit in it"));
        }
    }
}

#[test]
fn no_number_anywhere_makes_a_page_unpack_to_gigabytes() {
    let file = squares(3, Encoding::PLAIN, VERSIONS[0], Compression::SNAPPY);
    let errors = (4..file.len() - 5).filter_map(|at| {
        let mut damaged = file.clone();
        damaged[at..][..5].copy_from_slice(&[0xfe, 0xff, 0xff, 0xff, 0x0f]);
        read(damaged).err()
    });
    assert!(errors.filter(|error| error.ends_with("a page claims more bytes than fit in it")).count() >= 4);
}
