//! Trajectories as tables of text.

use super::Options;
use super::input::{Input, Opened, Remarks};
use super::layout::{FRAME, GROUP, ID, POSITION, TIME, VELOCITY};
use crate::table::{Header, Source, Table};
use crate::{Error, Result};

/// The columns of the Jülich format. A fifth has a person's height.
const JUELICH: &[&str] = &["id", "frame", "x", "y"];

pub(super) fn open(input: &Input, options: &Options) -> Result<Opened> {
    let source = Source::of(input.name, input.text()?)?;
    let (header, is_bare) = header(source.head(), options).map_err(|error| input.blame(error))?;
    let preamble = source.head()[..header.bytes().start].to_lowercase();
    let is_comment = source.head()[header.bytes()].starts_with('#');
    let remarks = Remarks { preamble, is_comment, is_bare, ..Remarks::default() };
    Ok(Opened { cursor: Box::new(Table::under(header, source)), remarks })
}

/// The header, and whether it is that of the Jülich format for want of any other.
fn header(head: &str, options: &Options) -> Result<(Header, bool)> {
    let no_table = || {
        Error::new("there is no trajectory in this file").with_help(
            "it needs the columns `frame` or `time`, `id`, `x` and `y`; `--columns` names them in order",
        )
    };
    if !options.columns.is_empty() {
        let columns: Vec<&str> = options.columns.iter().map(String::as_str).collect();
        return Ok((Header::supplied(head, &columns).ok_or_else(no_table)?, false));
    }
    let known = [&[FRAME, TIME, ID, GROUP][..], &POSITION, &VELOCITY].concat().concat();
    let named = Header::find(head, &known, JUELICH.len());
    let has =
        |header: &Header, names: &[&str]| names.iter().any(|name| header.columns(name).next().is_some());
    // A comment may mention a column or two.
    let is_header = |header: &Header| {
        !head[header.bytes()].starts_with('#')
            || [ID, POSITION[0], POSITION[1]].iter().all(|names| has(header, names))
    };
    if let Some(header) = named.filter(is_header) {
        return Ok((header, false));
    }
    let bare = Header::supplied(head, JUELICH).filter(|header| {
        let (above, rows) = head.split_at(header.bytes().start);
        let is_silent = |line: &str| line.trim().is_empty() || line.starts_with('#');
        let is_whole = |cell: &str| cell.parse::<i64>().is_ok();
        above.lines().all(is_silent)
            && rows.split_whitespace().take(2).all(is_whole)
            && header.headings().len() <= 5
    });
    Ok((bare.ok_or_else(no_table)?, true))
}
