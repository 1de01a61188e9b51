//! Finding a table's header, and with it the character that parts the cells.

use std::ops::Range;

use csv::StringRecord;

/// The delimiters that are tried, the likeliest first.
const DELIMITERS: [u8; 5] = *b",;\t| ";
/// How far into a file the header is looked for.
const SEARCHED_BYTES: usize = 1 << 18;

/// The line that names the columns.
#[derive(Debug)]
pub(super) struct Header {
    /// Its bytes in the text.
    pub line: Range<usize>,
    pub delimiter: u8,
    /// Each column's [`name`].
    pub names: Vec<String>,
}

impl Header {
    /// The line that has the most of the `wanted` names, if any has one.
    pub fn find(text: &str, wanted: &[String]) -> Option<Self> {
        let text = &text[..text.floor_char_boundary(SEARCHED_BYTES)];
        let mut best: Option<(usize, Self)> = None;
        let mut start = 0;
        for line in text.split_inclusive(['\r', '\n']) {
            let lower = line.to_lowercase();
            let may_match = wanted.iter().any(|name| lower.contains(name.as_str()));
            for delimiter in DELIMITERS.into_iter().filter(|_| may_match) {
                let mut cells = StringRecord::new();
                read(&mut reader(line.trim_start_matches(['#', ' ']), delimiter), &mut cells, delimiter);
                let names: Vec<String> = cells.iter().map(name).collect();
                let found = wanted.iter().filter(|name| names.contains(name)).count();
                // A title can mention every column among its other words.
                let is_prose = delimiter == b' ' && line.contains([',', ';']);
                if found > best.as_ref().map_or(0, |(most, _)| *most) && !is_prose {
                    best = Some((found, Self { line: start..start + line.len(), delimiter, names }));
                }
            }
            if best.as_ref().is_some_and(|(found, _)| *found == wanted.len()) {
                break;
            }
            start += line.len();
        }
        best.map(|(_, header)| header)
    }

    /// The columns called `name`.
    pub fn columns(&self, name: &str) -> impl Iterator<Item = usize> {
        let name = self::name(name);
        (0..self.names.len()).filter(move |&column| self.names[column] == name)
    }
}

/// A heading without its case, unit and punctuation: `V_x (m/s)` is `vx`.
pub(super) fn name(heading: &str) -> String {
    let letters = heading.chars().take_while(|letter| !"([".contains(*letter));
    letters.filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A cell without spaces round it, and without the quotes that such spaces hide from the reader.
pub(super) fn trim(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')).unwrap_or(cell)
}

pub(super) fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// Reads a row into `cells`, and says whether there was one.
pub(super) fn read(reader: &mut csv::Reader<&[u8]>, cells: &mut StringRecord, delimiter: u8) -> bool {
    let more = reader.read_record(cells).expect("text in memory, in rows of any length, always reads");
    if delimiter == b' ' {
        // Several spaces line the columns up; they do not stand for empty cells.
        *cells = cells.iter().filter(|cell| !cell.is_empty()).collect();
    }
    more
}
