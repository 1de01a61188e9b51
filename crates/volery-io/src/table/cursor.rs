//! Rows of cells, whatever kind of file they come from.

use std::borrow::Cow;

use super::{Header, Table};
use crate::{Error, Result};

/// What trackers write where they lost somebody.
const MISSING: [&str; 9] = ["", "nan", "-nan", "na", "n/a", "#n/a", "null", "none", "inf"];

/// A cursor over rows. The methods that it shares with [`Table`] mean what they do there.
pub(crate) trait Cursor {
    fn header(&self) -> &Header;

    /// Says which columns will be read, before the first row.
    fn select(&mut self, _columns: &[usize]) -> Result<()> {
        Ok(())
    }

    fn next_row(&mut self) -> Result<bool>;

    fn text(&self, column: usize) -> Cow<'_, str>;

    fn number(&mut self, column: usize) -> Result<f64>;

    /// A cell that is a whole number, perhaps in a column of floats.
    fn whole(&self, column: usize) -> Option<u32> {
        whole(&self.text(column))
    }

    /// Whether a cell stands for a number that is not known.
    fn is_missing(&self, column: usize) -> bool {
        is_missing(&self.text(column))
    }

    fn blame_row(&self, error: Error) -> Error;

    fn blame_cell(&self, column: usize, fault: &str) -> Error {
        self.blame_row(cell_fault(&self.header().names[column], &self.text(column), fault))
    }
}

/// A whole number, also as a column of floats has it: `7`, `7.0`, `7,00` or `7.0e+00`.
pub(crate) fn whole(cell: &str) -> Option<u32> {
    let float = || cell.contains(['.', ',']).then(|| cell.replace(',', ".").parse().ok())?;
    cell.parse().ok().or_else(|| whole_float(float()?))
}

pub(crate) fn whole_float(number: f64) -> Option<u32> {
    Some(number as u32).filter(|&whole| f64::from(whole) == number)
}

pub(crate) fn is_missing(cell: &str) -> bool {
    cell.len() <= 4 && MISSING.iter().any(|missing| missing.eq_ignore_ascii_case(cell))
}

/// A cell of a file that only programs write, as a finite number.
pub(crate) fn plain_number(cursor: &impl Cursor, column: usize) -> Result<f64> {
    let number = cursor.text(column).parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| cursor.blame_cell(column, "is not a finite number"))
}

/// An error about a cell; `fault` reads on from its text.
pub(super) fn cell_fault(column: &str, cell: &str, fault: &str) -> Error {
    Error::new(match cell {
        "" => format!("column `{column}` is empty"),
        cell => format!("column `{column}`: {:?} {fault}", &cell[..cell.floor_char_boundary(40)]),
    })
}

impl Cursor for Table<'_> {
    fn header(&self) -> &Header {
        self.header()
    }

    fn next_row(&mut self) -> Result<bool> {
        self.next_row()
    }

    fn text(&self, column: usize) -> Cow<'_, str> {
        self.cell(column).into()
    }

    fn number(&mut self, column: usize) -> Result<f64> {
        self.number(column)
    }

    fn blame_row(&self, error: Error) -> Error {
        self.blame_row(error)
    }

    fn blame_cell(&self, column: usize, fault: &str) -> Error {
        self.blame_cell(column, fault)
    }
}
