//! A trajectory's rows as numbers.

use std::collections::HashMap;
use std::convert::Infallible;
use std::ops::RangeInclusive;
use std::str::FromStr;

use indexmap::IndexMap;
use volery::scene::MAX_GROUPS;

use super::Options;
use super::input::Input;
use super::layout::{self, Facts, Layout, Scaled};
use crate::agents::bounded;
use crate::table::{self, Cursor};
use crate::{Error, Result};

/// Ids from here on stand for those that are no plain numbers below it.
const FIRST_LABEL: u32 = 1 << 31;

/// Some of a file's ids, written as `7`, `0-13` or a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ids {
    /// These numbers.
    Numbers(RangeInclusive<u32>),
    /// The one that is written so.
    Named(String),
}

impl FromStr for Ids {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        let range = number(first.trim()).zip(number(last.trim()));
        Ok(range.map_or_else(|| Self::Named(text.trim().into()), |(first, last)| Self::Numbers(first..=last)))
    }
}

/// An id that is a number, perhaps from a column of floats.
fn number(id: &str) -> Option<u32> {
    table::whole(id).filter(|&id| id < FIRST_LABEL)
}

/// One agent in one frame. What is missing is NaN, and so is the position of one who is not wanted.
#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    /// The frame's number, or else its time.
    pub frame: f64,
    pub time: f64,
    pub id: u32,
    pub group: u16,
    pub position: [f64; 3],
    pub velocity: [f64; 3],
}

impl Row {
    pub fn is_present(&self) -> bool {
        !self.position[0].is_nan()
    }
}

/// The rows of a file. Of those that have nobody in them it gives only enough to show that their frame is there.
pub(super) struct Rows<'a> {
    input: &'a Input<'a>,
    pub options: &'a Options,
    pub facts: Facts,
    table: Box<dyn Cursor>,
    layout: Layout,
    labels: HashMap<String, u32>,
    /// The groups by name, and whether a row had each. Past as many as a scene can have, only those to be kept.
    groups: IndexMap<String, bool>,
    /// The last row's group, and whether that is to be kept.
    group: Option<(usize, bool)>,
    last_frame: Option<f64>,
    is_done: bool,
}

impl<'a> Rows<'a> {
    pub fn open(input: &'a Input, options: &'a Options) -> Result<Self> {
        let (table, layout, facts) = layout::open(input, options)?;
        let (labels, groups) =
            (HashMap::new(), facts.groups.iter().map(|name| (name.clone(), false)).collect());
        Ok(Self {
            input,
            options,
            facts,
            table,
            layout,
            labels,
            groups,
            group: None,
            last_frame: None,
            is_done: false,
        })
    }

    fn read(&mut self) -> Result<Option<Row>> {
        while !self.is_done && self.table.next_row()? {
            let Self { table, layout, .. } = self;
            let time =
                layout.time.map(|Scaled { column, scale }| table.number(column).map(|time| time * scale));
            let (frame, time) =
                (layout.frame.map(|column| table.number(column)).transpose()?, time.transpose()?);
            // Adding zero turns -0 into 0.
            let frame = frame.or(time).expect("a layout has one of the two") + 0.0;
            let time = time.unwrap_or_else(|| frame / self.facts.frame_rate.unwrap_or(1.0));
            let mut row =
                Row { frame, time, id: 0, group: 0, position: [f64::NAN; 3], velocity: [f64::NAN; 3] };
            if let Some(group) = self.kept_group().filter(|_| self.is_wanted()) {
                row.group = group;
                row.position = vector(&mut *self.table, &self.layout.position)?;
                self.facts.missing += u64::from(!row.is_present());
            }
            if row.is_present() {
                (row.id, row.velocity) = (self.id()?, vector(&mut *self.table, &self.layout.velocity)?);
            }
            if self.last_frame.replace(frame) != Some(frame) || row.is_present() {
                return Ok(Some(row));
            }
        }
        self.is_done = true;
        self.facts.groups = self.groups.keys().cloned().collect();
        Ok(None)
    }

    /// The row's group, if it is to be kept.
    fn kept_group(&mut self) -> Option<u16> {
        let Some(name) = self.layout.group.map(|column| self.table.text(column)) else { return Some(0) };
        let is_same =
            |&(last, _): &(usize, bool)| self.groups.get_index(last).is_some_and(|last| *last.0 == name);
        let (group, is_kept) = self.group.filter(is_same).unwrap_or_else(|| {
            let is_named = self.options.groups.iter().any(|kept| *kept == name);
            let is_kept = is_named || self.options.groups.is_empty();
            if let Some((group, _, is_seen)) = self.groups.get_full_mut(&*name) {
                *is_seen = true;
                (group, is_kept)
            } else if is_named || self.groups.len() < MAX_GROUPS {
                (self.groups.insert_full(name.to_string(), true).0, is_kept)
            } else {
                // The last group takes in all that there is no room for.
                (usize::MAX, is_kept)
            }
        });
        self.group = Some((group, is_kept));
        is_kept.then(|| group.min(self.groups.len() - 1) as u16)
    }

    fn is_wanted(&self) -> bool {
        self.options.ids.is_empty()
            || self.options.ids.iter().any(|ids| match ids {
                Ids::Numbers(range) => self.table.whole(self.layout.id).is_some_and(|id| range.contains(&id)),
                Ids::Named(name) => *name == self.table.text(self.layout.id),
            })
    }

    fn id(&mut self) -> Result<u32> {
        if let Some(id) = self.table.whole(self.layout.id).filter(|&id| id < FIRST_LABEL) {
            return Ok(id);
        }
        let cell = self.table.text(self.layout.id);
        if let Some(&id) = self.labels.get(&*cell) {
            return Ok(id);
        }
        if cell.is_empty() {
            return Err(self.table.blame_cell(self.layout.id, ""));
        }
        let id = FIRST_LABEL + self.labels.len() as u32;
        self.labels.insert(cell.into(), id);
        Ok(id)
    }

    pub fn blame_row(&self, error: Error) -> Error {
        self.table.blame_row(error)
    }

    pub fn blame_twins(&self, row: &Row) -> Error {
        let label = self.labels.iter().find(|&(_, &id)| id == row.id);
        let id = label.map_or_else(|| row.id.to_string(), |(label, _)| format!("{label:?}"));
        let when = if self.layout.frame.is_some() { "in frame" } else { "at time" };
        let error = Error::new(format!("the id {id} stands twice {when} {}", row.frame));
        self.input
            .blame(error.with_help("keep one row, or give each run and each group a file or ids of its own"))
    }

    /// Refuses a file that came to no frames, or that lacks a group that was asked for.
    pub fn check_end(&self, frames: u64) -> Result<()> {
        let Options { groups, ids, frames: range, within, .. } = self.options;
        let error = if self.last_frame.is_none() {
            Error::new("the table has a header but no rows")
        } else if let Some(group) = groups.iter().find(|group| self.groups.get(*group) != Some(&true)) {
            Error::new(format!("no row has the group {group:?}")).suggesting(
                group,
                self.groups.iter().filter(|group| *group.1).take(32).map(|group| group.0.as_str()),
            )
        } else if frames > 0 {
            return Ok(());
        } else if groups.is_empty() && ids.is_empty() && range.is_none() && within.is_none() {
            Error::new("no row has a position")
        } else {
            Error::new("the selection leaves nobody")
        };
        Err(self.input.blame(error))
    }
}

impl Iterator for Rows<'_> {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Result<Row>> {
        self.read().transpose()
    }
}

/// The numbers in these columns; all NaN if there are none, or one is missing.
fn vector(table: &mut dyn Cursor, columns: &[Scaled]) -> Result<[f64; 3]> {
    let (mut vector, mut is_whole) = ([0.0; 3], !columns.is_empty());
    for (value, &Scaled { column, scale }) in vector.iter_mut().zip(columns) {
        if table.is_missing(column) {
            is_whole = false;
        } else {
            *value = bounded(table, column)? * scale;
        }
    }
    Ok(if is_whole { vector } else { [f64::NAN; 3] })
}
