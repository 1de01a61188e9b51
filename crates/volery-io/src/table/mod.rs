//! The one reader of tables, which takes them as people and spreadsheets save them.
//!
//! Cells may be parted by commas, semicolons, tabs, bars or spaces, and numbers may have decimal commas.
//! Columns are found by name, in any order and letter case. Titles above the header, other columns, empty
//! rows and `#` comments are passed over. What could be read in two ways is an error.

mod header;
mod number;

use std::path::Path;

use csv::StringRecord;

use self::header::Header;
use self::number::Marks;
use crate::{Error, Line, Place, Result};

/// A cursor over the rows of a table.
#[derive(Debug)]
pub struct Table<'a> {
    file: &'a Path,
    text: &'a str,
    header: Header,
    required: Vec<usize>,
    /// The optional columns that it has, with the names that they were asked for by.
    optional: Vec<(usize, &'a str)>,
    reader: csv::Reader<&'a [u8]>,
    row: StringRecord,
    /// The byte of `text` at which the reader took up the current row.
    row_start: usize,
    marks: Marks,
}

impl<'a> Table<'a> {
    /// Finds the header in `text` that has the `required` columns, whose names are in lower case.
    ///
    /// # Errors
    /// If a required column is missing or stands twice. Errors name `file`.
    pub fn new(file: &'a Path, text: &'a str, required: &[&str]) -> Result<Self> {
        Self::with_optional(file, text, required, &[])
    }

    /// Like [`Table::new`], for a table that may also have the `optional` columns.
    ///
    /// # Errors
    /// As for [`Table::new`], and if an optional column stands twice.
    pub fn with_optional(
        file: &'a Path,
        text: &'a str,
        required: &[&str],
        optional: &[&'a str],
    ) -> Result<Self> {
        let help = format!("the header needs the columns `{}`", required.join(","));
        let wanted: Vec<String> = required.iter().chain(optional).map(|name| header::name(name)).collect();
        let Some(header) = Header::find(text, &wanted) else {
            return Err(Error::new("the table has no header").with_help(help).at(Place::File(file.into())));
        };
        let mut table = Self {
            file,
            text,
            required: Vec::new(),
            optional: Vec::new(),
            reader: header::reader(&text[header.line.end..], header.delimiter),
            row: StringRecord::new(),
            row_start: header.line.start,
            marks: Marks::default(),
            header,
        };
        for name in required {
            let missing = || Error::new(format!("the table has no column `{name}`")).with_help(&help);
            let column = table.only_column(name)?.ok_or_else(|| table.blame_row(missing()))?;
            table.required.push(column);
        }
        for &name in optional {
            table.optional.extend(table.only_column(name)?.map(|column| (column, name)));
        }
        Ok(table)
    }

    /// The required columns, in the order that they were asked for.
    pub fn required(&self) -> &[usize] {
        &self.required
    }

    /// The column called `name`, if there is one.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.header.columns(name).next()
    }

    /// Moves to the next row that holds data, and says whether there was one.
    ///
    /// # Errors
    /// If the row does not fit the header or, at the end, if the table left something open.
    pub fn next_row(&mut self) -> Result<bool> {
        loop {
            let start = self.header.line.end + self.reader.position().byte() as usize;
            let more = header::read(&mut self.reader, &mut self.row, self.header.delimiter);
            if !more {
                return self.check_end().map(|()| false);
            }
            self.row_start = start;
            if self.is_filler() {
                continue;
            }
            let width = self.header.names.len();
            if self.row.iter().skip(width).any(|cell| !cell.trim().is_empty()) {
                let message = format!("the row has {} cells, but the header has {width}", self.row.len());
                let help = "where commas part the cells, numbers need decimal points";
                let error = self.blame_row(Error::new(message));
                return Err(if self.header.delimiter == b',' { error.with_help(help) } else { error });
            }
            return Ok(true);
        }
    }

    /// A cell of the current row, without the spaces round it.
    pub fn cell(&self, column: usize) -> &str {
        header::trim(self.row.get(column).unwrap_or_default())
    }

    /// A cell of the current row as a finite number.
    ///
    /// # Errors
    /// If it is none, or its decimal mark differs from the earlier ones.
    pub fn number(&mut self, column: usize) -> Result<f64> {
        let cell = header::trim(self.row.get(column).unwrap_or_default());
        self.marks.parse(cell, self.row_start).map_err(|fault| self.blame_cell(column, fault))
    }

    /// An error about a cell of the current row; `fault` reads on from the cell's text.
    pub fn blame_cell(&self, column: usize, fault: &str) -> Error {
        let asked = self.optional.iter().find(|(optional, _)| *optional == column);
        let name = asked.map_or(self.header.names[column].as_str(), |(_, name)| name);
        self.blame_row(Error::new(match self.cell(column) {
            "" => format!("column `{name}` is empty"),
            cell => format!("column `{name}`: {:?} {fault}", &cell[..cell.floor_char_boundary(40)]),
        }))
    }

    /// Places `error` on the current row.
    pub fn blame_row(&self, error: Error) -> Error {
        self.blame(self.row_start, error)
    }

    fn only_column(&self, name: &str) -> Result<Option<usize>> {
        if self.header.columns(name).nth(1).is_some() {
            return Err(self.blame_row(Error::new(format!("the table has more than one column `{name}`"))));
        }
        Ok(self.column(name))
    }

    fn blame(&self, row_start: usize, error: Error) -> Error {
        // The reader counts the line endings before a row as part of it.
        let start = self.text.len() - self.text[row_start..].trim_start_matches(['\r', '\n']).len();
        error.at(Place::Line(Line::find(self.file, self.text, start..usize::MAX)))
    }

    /// Whether the row is empty, a comment, or the header again, as in files that were joined.
    fn is_filler(&self) -> bool {
        let first = self.row.iter().map(header::trim).find(|cell| !cell.is_empty());
        let is_header = || self.row.iter().map(header::name).eq(self.header.names.iter().map(String::as_str));
        first.is_none_or(|first| {
            // A label such as `#1` or `#N/A` starts a row of data, and dropping that would go unnoticed.
            let is_comment =
                first == "#" || first.starts_with("# ") || (first.starts_with('#') && self.row.len() == 1);
            is_comment || (first.starts_with(char::is_alphabetic) && is_header())
        })
    }

    fn check_end(&self) -> Result<()> {
        // An open quote swallows all later rows into one cell, of a column that perhaps nobody reads.
        let last_row = self.text[self.row_start..].trim();
        if last_row.contains(['\r', '\n']) && last_row.matches('"').count() % 2 == 1 {
            return Err(self.blame_row(Error::new("a quote opens in this row and never closes")));
        }
        // Semicolons are what spreadsheets turn to when the comma is taken as the decimal mark.
        match self.marks.doubt().filter(|_| self.header.delimiter != b';') {
            Some((row_start, cell)) => {
                let message = format!("the comma in {cell:?} could mark decimals or thousands");
                let help = "write numbers with a decimal point and no thousands separator";
                Err(self.blame(row_start, Error::new(message).with_help(help)))
            }
            None => Ok(()),
        }
    }
}
