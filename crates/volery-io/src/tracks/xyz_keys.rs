//! The second line of a frame of extended XYZ.

use crate::{Error, Result};

/// The line's pairs of `key=value`, without the values' quotes or brackets. Other words are passed over.
pub(super) struct Keys<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Keys<'a> {
    pub fn of(mut line: &'a str) -> Self {
        let mut pairs = Vec::new();
        while let Some((before, after)) = line.split_once('=') {
            let (value, rest) = split_value(after.trim_start());
            pairs.extend(before.split_whitespace().next_back().map(|key| (key, value)));
            line = rest;
        }
        Self(pairs)
    }

    /// The value of a key, in any letter case.
    pub fn get(&self, key: &str) -> Option<&'a str> {
        self.0.iter().find(|pair| pair.0.eq_ignore_ascii_case(key)).map(|pair| pair.1)
    }

    /// The length after which each axis repeats; nothing unless the cell lies along the axes.
    pub fn period(&self) -> Vec<f64> {
        let items = |list: &'a str| list.split([' ', '\t', ',', '[', ']']).filter(|item| !item.is_empty());
        let lattice = items(self.get("Lattice").unwrap_or_default()).map(|item| item.parse().ok());
        let Some(&[x, 0.0, 0.0, 0.0, y, 0.0, 0.0, 0.0, z]) = lattice.collect::<Option<Vec<f64>>>().as_deref()
        else {
            return Vec::new();
        };
        let wraps = items(self.get("pbc").unwrap_or("T T T")).map(|flag| flag.starts_with(['T', 't', '1']));
        let is_sound = |size| (1e-9..=volery::scene::MAX_SCALE).contains(&size);
        wraps.zip([x, y, z]).map(|(wraps, size)| if wraps && is_sound(size) { size } else { 0.0 }).collect()
    }
}

/// The value at the start of `text`, and what follows it.
fn split_value(text: &str) -> (&str, &str) {
    let (opening, closing) = match text.chars().next() {
        Some(quote @ ('"' | '\'')) => (None, quote),
        Some('{') => (Some('{'), '}'),
        Some('[') => (Some('['), ']'),
        _ => return text.split_once(char::is_whitespace).unwrap_or((text, "")),
    };
    let (mut depth, mut letters) = (1, text.char_indices().skip(1));
    while let Some((at, letter)) = letters.next() {
        if letter == '\\' {
            letters.next();
        }
        depth += i64::from(Some(letter) == opening) - i64::from(letter == closing);
        if depth == 0 {
            return (&text[1..at], &text[at + 1..]);
        }
    }
    (&text[1..], "")
}

/// What `Properties` says of a row's words.
pub(super) struct Columns<'a> {
    /// Each property's name, first word and number of words.
    properties: Vec<(&'a str, usize, usize)>,
    pub width: usize,
}

impl<'a> Columns<'a> {
    pub fn of(properties: &'a str) -> Result<Self> {
        let fault =
            || Error::new("`Properties` must be a list of NAME:TYPE:COUNT, such as `species:S:1:pos:R:3`");
        let fields: Vec<&str> = properties.split(':').collect();
        let (triples, []) = fields.as_chunks() else { return Err(fault()) };
        let mut columns = Self { properties: Vec::new(), width: 0 };
        for &[name, _, count] in triples {
            let count = usize::from(count.parse::<u16>().map_err(|_| fault())?);
            columns.properties.push((name, columns.width, count));
            columns.width = columns.width.saturating_add(count);
        }
        Ok(columns)
    }

    /// The first word of the first of these properties that it has with so many words.
    pub fn find(&self, names: &[&str], count: usize) -> Option<usize> {
        let find =
            |name: &&str| self.properties.iter().find(|it| it.0.eq_ignore_ascii_case(name) && it.2 == count);
        names.iter().find_map(find).map(|property| property.1)
    }
}
