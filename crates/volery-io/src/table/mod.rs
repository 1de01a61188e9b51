//! The one reader of tables, which takes them as people and spreadsheets save them.
//!
//! Cells may be parted by commas, semicolons, tabs, bars or spaces, and numbers may have decimal commas.
//! Columns are found by name, in any order and letter case. Titles above the header, units below it, other columns, empty
//! rows and `#` comments are passed over. What could be read in two ways is an error.

mod cursor;
mod header;
mod number;
mod source;
mod units;

use csv::StringRecord;

pub(crate) use self::cursor::{Cursor, plain_number, whole};
#[cfg(feature = "parquet")]
pub(crate) use self::cursor::{is_missing, whole_float};
pub use self::header::Header;
use self::number::Marks;
pub use self::source::Source;
pub use self::units::metres;
pub(crate) use self::units::seconds;
use crate::{Error, Place, Result, text};

/// A cursor over the rows of a table. It holds only a little of the file at a time.
#[derive(Debug)]
pub struct Table<'a> {
    header: Header,
    required: Vec<usize>,
    /// The optional columns that it has, with the names that they were asked for by.
    optional: Vec<(usize, &'a str)>,
    reader: csv::Reader<Source>,
    row: StringRecord,
    /// The byte of the text at which the reader took up the current row.
    row_start: usize,
    marks: Marks,
}

impl<'a> Table<'a> {
    /// Finds the header that has the `required` columns, whose names are in lower case, and perhaps the `optional`.
    ///
    /// # Errors
    /// If a required column is missing, or any stands twice.
    pub fn new(source: Source, required: &[&str], optional: &[&'a str]) -> Result<Self> {
        let help = format!("the header needs the columns `{}`", required.join(","));
        let Some(header) = Header::find(source.head(), &[required, optional].concat(), required.len()) else {
            return Err(Error::new("the table has no header")
                .with_help(help)
                .at(Place::File(source.file().into())));
        };
        let mut table = Self::under(header, source);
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

    /// The rows under a header that was found in the source's [head](Source::head).
    pub fn under(header: Header, mut source: Source) -> Self {
        source.skip_to(header.line.end);
        Self {
            required: Vec::new(),
            optional: Vec::new(),
            reader: header::reader(source, header.delimiter),
            row: StringRecord::new(),
            row_start: header.line.start,
            marks: Marks::default(),
            header,
        }
    }

    /// Its header.
    pub fn header(&self) -> &Header {
        &self.header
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
            let more = header::read(&mut self.reader, &mut self.row, self.header.delimiter)
                .map_err(|error| text::unreadable(self.reader.get_ref().file(), &error.into()))?;
            if !more {
                return self.check_end().map(|()| false);
            }
            self.row_start = start;
            self.reader.get_mut().forget_before(start);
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
        header::trim(self.verbatim(column))
    }

    /// A cell of the current row with all its spaces and quotes.
    pub(crate) fn verbatim(&self, column: usize) -> &str {
        self.row.get(column).unwrap_or_default()
    }

    /// A cell of the current row as a finite number.
    ///
    /// # Errors
    /// If it is none, or its decimal mark differs from the earlier ones.
    pub fn number(&mut self, column: usize) -> Result<f64> {
        let cell = header::trim(self.row.get(column).unwrap_or_default());
        let line = || self.reader.get_ref().line(self.row_start);
        self.marks.parse(cell, line).map_err(|fault| self.blame_cell(column, fault))
    }

    /// An error about a cell of the current row; `fault` reads on from the cell's text.
    pub fn blame_cell(&self, column: usize, fault: &str) -> Error {
        let asked = self.optional.iter().find(|(optional, _)| *optional == column);
        let name = asked.map_or(self.header.names[column].as_str(), |(_, name)| name);
        self.blame_row(cursor::cell_fault(name, self.cell(column), fault))
    }

    /// Places `error` on the current row.
    pub fn blame_row(&self, error: Error) -> Error {
        error.at(Place::Line(self.reader.get_ref().line(self.row_start)))
    }

    /// Like [`Table::column`].
    ///
    /// # Errors
    /// If there is more than one.
    pub fn only_column(&self, name: &str) -> Result<Option<usize>> {
        self.header.only_column(name).map_err(|error| self.blame_row(error))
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
        let last_row = String::from_utf8_lossy(self.reader.get_ref().since(self.row_start));
        let last_row = last_row.trim();
        if last_row.contains(['\r', '\n']) && last_row.matches('"').count() % 2 == 1 {
            return Err(self.blame_row(Error::new("a quote opens in this row and never closes")));
        }
        // Semicolons are what spreadsheets turn to when the comma is taken as the decimal mark.
        match self.marks.doubt().filter(|_| self.header.delimiter != b';') {
            Some((line, cell)) => {
                let message = format!("the comma in {cell:?} could mark decimals or thousands");
                let help = "write numbers with a decimal point and no thousands separator";
                Err(Error::new(message).with_help(help).at(Place::Line(line.clone())))
            }
            None => Ok(()),
        }
    }
}
