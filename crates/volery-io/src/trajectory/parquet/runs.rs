//! Columns that repeat their values: the step, the time and the group.
//!
//! The library would hash every row to find its value in the dictionary, which takes longer than all the other
//! columns together. A batch knows its runs, so these pages cost only as much as there are runs.

use std::collections::HashMap;

use parquet::basic::Encoding;
use parquet::column::page::{Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::statistics::Statistics;
use parquet::schema::types::ColumnDescPtr;

use super::pages;
use crate::trajectory::batch::{Batch, Span};

/// A column as a dictionary, and runs of its entries.
#[derive(Default)]
pub(super) struct Runs {
    /// The entries in Parquet's plain encoding.
    dictionary: Vec<u8>,
    entries: u32,
    /// Each run's entry and length.
    list: Vec<(u32, u32)>,
    statistics: Option<Statistics>,
}

pub(super) fn steps(batch: &Batch) -> Runs {
    let steps = || batch.spans.iter().map(|span| span.step as i64);
    let statistics = Statistics::int64(steps().min(), steps().max(), None, Some(0), false);
    of_spans(batch, statistics, |span| span.step.to_le_bytes())
}

pub(super) fn times(batch: &Batch) -> Runs {
    let times = || batch.spans.iter().map(|span| span.time);
    let (first, last) = (times().reduce(f64::min), times().reduce(f64::max));
    of_spans(batch, Statistics::double(first, last, None, Some(0), false), |span| span.time.to_le_bytes())
}

fn of_spans(batch: &Batch, statistics: Statistics, value: impl Fn(&Span) -> [u8; 8]) -> Runs {
    let mut runs = Runs { statistics: Some(statistics), ..Runs::default() };
    for same in batch.spans.chunk_by(|one, next| value(one) == value(next)) {
        let entry = runs.define(&[&value(&same[0])]);
        runs.push(entry, same.iter().map(|span| span.rows.len()).sum());
    }
    runs
}

pub(super) fn groups(batch: &Batch) -> Runs {
    let (mut runs, mut entries) = (Runs::default(), HashMap::new());
    // An edit that removes a group moves the others up, so an index holds only as long as its list of names.
    for spans in batch.spans.chunk_by(|one, next| one.names == next.names) {
        let (names, rows) = (&spans[0].names, spans[0].rows.start..spans[spans.len() - 1].rows.end);
        let mut known = vec![None; names.len()];
        for same in batch.agents.groups[rows].chunk_by(u16::eq) {
            let group = usize::from(same[0]);
            let entry = *known[group].get_or_insert_with(|| {
                let name = names[group].as_bytes();
                *entries
                    .entry(name)
                    .or_insert_with(|| runs.define(&[&(name.len() as u32).to_le_bytes(), name]))
            });
            runs.push(entry, same.len());
        }
    }
    runs
}

impl Runs {
    fn define(&mut self, parts: &[&[u8]]) -> u32 {
        self.dictionary.extend(parts.iter().copied().flatten());
        self.entries += 1;
        self.entries - 1
    }

    fn push(&mut self, entry: u32, length: usize) {
        self.list.push((entry, length as u32));
    }

    /// The runs in Parquet's run-length encoding: the entries' width in bits, and then for each run twice its
    /// length in LEB128 and its entry in whole bytes.
    fn encoded(&self) -> Vec<u8> {
        let bits = self.entries.next_power_of_two().ilog2().max(1);
        let mut bytes = vec![bits as u8];
        for &(entry, length) in &self.list {
            let mut header = length << 1;
            while header >= 0x80 {
                bytes.push(header as u8 | 0x80);
                header >>= 7;
            }
            bytes.push(header as u8);
            bytes.extend_from_slice(&entry.to_le_bytes()[..bits.div_ceil(8) as usize]);
        }
        bytes
    }

    /// Writes the dictionary's page and one of data.
    pub fn write(self, column: ColumnDescPtr, writer: impl PageWriter) -> Result<ColumnCloseResult> {
        let rows = self.list.iter().map(|run| run.1 as usize).sum();
        let data = pages::data(self.encoded(), rows, Encoding::RLE_DICTIONARY);
        let dictionary = Page::DictionaryPage {
            buf: self.dictionary.into(),
            num_values: self.entries,
            encoding: Encoding::PLAIN,
            is_sorted: false,
        };
        let mut metadata = ColumnChunkMetaData::builder(column);
        if let Some(statistics) = self.statistics {
            metadata = metadata.set_statistics(statistics);
        }
        pages::write(metadata, [dictionary, data], writer)
    }
}
