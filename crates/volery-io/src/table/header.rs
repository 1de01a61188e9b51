//! Finding a table's header, and with it the character that parts the cells.

use std::io::Read;
use std::ops::Range;

use csv::StringRecord;

use super::units::is_unit;
use crate::{Error, Result};

/// The delimiters that are tried, the likeliest first.
const DELIMITERS: [u8; 5] = *b",;\t| ";
/// For so many lines after one that would do as the header, a better one is looked for.
const PATIENCE: usize = 30;
/// The most lines that are split up in search of a header, or of the first row.
const MAX_TRIES: usize = 1000;
/// What parts a heading's name from its unit.
const UNIT_MARKS: [char; 3] = ['(', '[', '/'];

/// The line that names the columns.
#[derive(Debug)]
pub struct Header {
    /// Its bytes in the text.
    pub(super) line: Range<usize>,
    pub(super) delimiter: u8,
    /// Each column's heading as it stands, and its [`name`].
    pub(super) headings: Vec<String>,
    pub(super) names: Vec<String>,
}

impl Header {
    /// The line of `text` that has the most of the `wanted` names, if any has one. It takes `enough` to do.
    pub fn find(text: &str, wanted: &[&str], enough: usize) -> Option<Self> {
        let wanted: Vec<String> = wanted.iter().map(|heading| name(heading)).collect();
        let (mut best, mut most, mut waited, mut tries) = (None, 0, 0, 0);
        for (bytes, line) in lines(text) {
            let lower = line.to_lowercase();
            let may_match = wanted.iter().any(|name| lower.contains(name.as_str()));
            let may_part = |delimiter: &u8| *delimiter == b',' || line.as_bytes().contains(delimiter);
            for delimiter in DELIMITERS.into_iter().filter(|_| may_match).filter(may_part) {
                let header = Self::new(bytes.clone(), delimiter, headings(line, delimiter));
                let found = wanted.iter().filter(|name| header.names.contains(name)).count();
                // A title can mention every column among its other words.
                let is_prose = delimiter == b' ' && line.contains([',', ';']);
                if found > most && !is_prose {
                    (best, most, waited) = (Some(header), found, 0);
                }
            }
            waited += usize::from(most >= enough);
            tries += usize::from(may_match);
            if most == wanted.len() || waited > PATIENCE || tries > MAX_TRIES {
                break;
            }
        }
        best.map(|header| header.fit(text).with_units(text))
    }

    /// A header in a comment may part its cells otherwise than the rows do.
    fn fit(self, text: &str) -> Self {
        let rows =
            text[self.line.clone()].starts_with('#').then(|| Self::supplied(&text[self.line.end..], &[]));
        Self { delimiter: rows.flatten().map_or(self.delimiter, |rows| rows.delimiter), ..self }
    }

    /// Takes in the next row, if that has the columns' units.
    fn with_units(mut self, text: &str) -> Self {
        if let Some((bytes, line)) = lines(&text[self.line.end..]).find(|(_, line)| !line.trim().is_empty()) {
            let units = cells(line, self.delimiter);
            if units.iter().map(trim).all(is_unit) {
                self.line.end += bytes.end;
                for (heading, unit) in self.headings.iter_mut().zip(units.iter().map(trim)) {
                    heading.extend([" [", unit, "]"].into_iter().filter(|_| !matches!(unit, "" | "-")));
                }
            }
        }
        self
    }

    /// These headings, for the rows from the first line of `text` that has three numbers. Further columns get none.
    pub fn supplied(text: &str, headings: &[&str]) -> Option<Self> {
        let is_number = |cell: &&str| trim(cell).replace(',', ".").parse::<f64>().is_ok();
        let may_be_data = |line: &str| !line.trim_start().starts_with('#') && line.contains(char::is_numeric);
        lines(text).filter(|(_, line)| may_be_data(line)).take(MAX_TRIES).find_map(|(bytes, line)| {
            // Of equals the last wins, and commas may mark decimals.
            let splits = DELIMITERS.into_iter().rev().map(|delimiter| (delimiter, cells(line, delimiter)));
            let numbers = |cells: &StringRecord| cells.iter().filter(is_number).count();
            let (delimiter, cells) =
                splits.max_by_key(|(_, cells)| numbers(cells)).filter(|best| numbers(&best.1) >= 3)?;
            let mut headings: Vec<String> = headings.iter().map(|&heading| heading.into()).collect();
            headings.resize(headings.len().max(cells.len()), String::new());
            Some(Self::new(bytes.start..bytes.start, delimiter, headings))
        })
    }

    /// These headings, for columns that are not text.
    pub(crate) fn of(headings: Vec<String>) -> Self {
        Self::new(0..0, b',', headings)
    }

    fn new(line: Range<usize>, delimiter: u8, headings: Vec<String>) -> Self {
        Self { line, delimiter, names: headings.iter().map(|heading| name(heading)).collect(), headings }
    }

    /// The columns called `name`.
    pub fn columns(&self, name: &str) -> impl Iterator<Item = usize> {
        let name = self::name(name);
        (0..self.names.len()).filter(move |&column| self.names[column] == name)
    }

    /// The column called `name`, if there is one; more than one is an error.
    pub(crate) fn only_column(&self, name: &str) -> Result<Option<usize>> {
        let mut columns = self.columns(name);
        match [columns.next(), columns.next()] {
            [only, None] => Ok(only),
            _ => Err(Error::new(format!("the table has more than one column `{name}`"))),
        }
    }

    /// The columns' headings as they stand, with their units.
    pub fn headings(&self) -> &[String] {
        &self.headings
    }

    /// What follows a column's name as its unit, in lower case: `cm/s` for `Speed (cm/s)`.
    pub(crate) fn unit(&self, column: usize) -> Option<String> {
        let (_, unit) = self.headings[column].split_once(UNIT_MARKS)?;
        Some(unit.trim_matches(['(', '[', ' ', ']', ')']).to_lowercase()).filter(|unit| !unit.is_empty())
    }

    /// Where in the text it stands. It takes no room if it was [supplied](Self::supplied).
    pub fn bytes(&self) -> Range<usize> {
        self.line.clone()
    }
}

/// Each line with its ending, and its bytes in the text.
fn lines(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    text.split_inclusive(['\r', '\n']).scan(0, |start, line| {
        *start += line.len();
        Some((*start - line.len()..*start, line))
    })
}

fn cells(line: &str, delimiter: u8) -> StringRecord {
    let mut cells = StringRecord::new();
    read(&mut reader(line.as_bytes(), delimiter), &mut cells, delimiter)
        .expect("text in memory always reads");
    cells
}

fn headings(line: &str, delimiter: u8) -> Vec<String> {
    let mut headings: Vec<String> = Vec::new();
    for cell in &cells(line.trim_start_matches(['#', ' ']), delimiter) {
        match headings.last_mut() {
            // In `x [m] y [m]`, a unit is no column.
            Some(last) if delimiter == b' ' && cell.starts_with(['(', '[']) => last.push_str(cell),
            _ => headings.push(trim(cell).into()),
        }
    }
    headings
}

/// A heading without its case, unit and punctuation: `V_x (m/s)` is `vx`, and `x/cm` is `x`.
pub(super) fn name(heading: &str) -> String {
    let letters = heading.chars().take_while(|letter| !UNIT_MARKS.contains(letter));
    letters.filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A cell without spaces round it, and without the quotes that such spaces hide from the reader.
#[inline]
pub(super) fn trim(cell: &str) -> &str {
    if let [b'-'..=b'z', .., b'-'..=b'z'] | [b'-'..=b'z'] = cell.as_bytes() {
        return cell;
    }
    let cell = cell.trim();
    cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')).unwrap_or(cell)
}

pub(super) fn reader<R: Read>(text: R, delimiter: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text)
}

/// Reads a row into `cells`, and says whether there was one.
pub(super) fn read(
    reader: &mut csv::Reader<impl Read>,
    cells: &mut StringRecord,
    delimiter: u8,
) -> csv::Result<bool> {
    let more = reader.read_record(cells)?;
    if delimiter == b' ' && (cells.iter().any(str::is_empty) || cells.as_slice().contains('\t')) {
        // Several spaces line the columns up; they do not stand for empty cells.
        *cells = cells.iter().flat_map(|cell| cell.split('\t')).filter(|cell| !cell.is_empty()).collect();
    }
    Ok(more)
}
