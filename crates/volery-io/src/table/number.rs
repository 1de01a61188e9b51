//! Numbers with a decimal point or a decimal comma, but never both in one table.

use crate::Line;

/// What a table's numbers have shown so far about its decimal mark.
#[derive(Debug, Default)]
pub(super) struct Marks {
    has_point: bool,
    /// The first number with a comma, and its line.
    first_comma: Option<(Line, String)>,
    /// Whether some comma stood where no thousands separator can.
    comma_is_decimal: bool,
}

impl Marks {
    /// Reads a finite number from a cell on some `line`, or says what is wrong with the cell.
    pub fn parse(&mut self, cell: &str, line: impl FnOnce() -> Line) -> Result<f64, &'static str> {
        let number: f64 = match cell.parse() {
            Ok(number) => number,
            Err(_) => self.parse_typed(cell, line)?,
        };
        self.has_point = self.has_point || cell.contains('.');
        if self.has_point && self.first_comma.is_some() {
            return Err("mixes points and commas in one table; use one decimal mark and no other");
        }
        if number.is_finite() { Ok(number) } else { Err("is not a finite number") }
    }

    /// The number with a comma and its line, if every comma so far could be a thousands separator.
    pub fn doubt(&self) -> Option<(&Line, &str)> {
        let (line, cell) = self.first_comma.as_ref().filter(|_| !self.comma_is_decimal)?;
        Some((line, cell))
    }

    fn parse_typed(&mut self, cell: &str, line: impl FnOnce() -> Line) -> Result<f64, &'static str> {
        let plain = cell.replace('\u{2212}', "-");
        let number = plain.replace(',', ".").parse().map_err(|_| {
            let is_grouped = plain
                .chars()
                .all(|letter| letter.is_numeric() || letter.is_whitespace() || "+-.,'".contains(letter));
            if is_grouped && plain.len() > 4 {
                "is not a plain number; leave out thousands separators"
            } else {
                "is not a number"
            }
        })?;
        if let Some((whole, fraction)) = plain.trim_start_matches(['-', '+']).split_once(',') {
            let could_group =
                (1..=3).contains(&whole.len()) && !whole.starts_with('0') && fraction.len() == 3;
            self.comma_is_decimal |= !could_group;
            self.first_comma.get_or_insert_with(|| (line(), cell.into()));
        }
        Ok(number)
    }
}
