//! The binary glTF container: a JSON index, and one buffer that it describes.
//!
//! The index has several entries for each agent, so it is kept as text from the start. As a tree of values it
//! would take ten times the room.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, Write};

use serde::Serialize;
use serde_json::json;

use super::entries::{Accessor, Channel, Sampler, Target};

const ARRAY_BUFFER: u32 = 34962;
/// The file's header, and those of its two chunks.
const HEADERS: u64 = 28;

/// A JSON array, without its brackets.
#[derive(Default)]
pub(super) struct List {
    text: Vec<u8>,
    len: usize,
}

impl List {
    /// Adds an item, and returns its index.
    pub fn push(&mut self, item: &impl Serialize) -> usize {
        if self.len > 0 {
            self.text.push(b',');
        }
        serde_json::to_writer(&mut self.text, item).expect("a vector takes any JSON");
        self.len += 1;
        self.len - 1
    }
}

/// A glTF file in the making. Every number in its buffer is an `f32`.
#[derive(Default)]
pub(super) struct Document {
    /// The top-level arrays by name. The format allows no empty one.
    lists: BTreeMap<&'static str, List>,
    samplers: List,
    channels: List,
    /// The buffer, in the pieces that were handed over.
    pieces: Vec<Vec<f32>>,
    bytes: u64,
    names: HashSet<String>,
    /// The view that all of the animation lies in, and where that starts. It is the buffer's end.
    keys: Option<(usize, u64)>,
}

impl Document {
    /// Adds an item to a top-level array, and returns its index.
    pub fn push(&mut self, list: &'static str, item: &impl Serialize) -> usize {
        self.lists.entry(list).or_default().push(item)
    }

    /// `wanted` as a node's name, with a number after it if it is taken.
    pub fn name(&mut self, wanted: &str) -> String {
        let (mut name, mut copy) = (wanted.to_owned(), 1);
        while !self.names.insert(name.clone()) {
            copy += 1;
            name = format!("{wanted}_{copy}");
        }
        name
    }

    /// An accessor for three numbers at each vertex. All must come before the first [keys](Self::keys).
    pub fn vertices(&mut self, numbers: Vec<f32>) -> usize {
        let view = json!({
            "buffer": 0, "byteOffset": self.bytes, "byteLength": 4 * numbers.len(), "target": ARRAY_BUFFER,
        });
        let along = |axis| numbers.iter().skip(axis).step_by(3).copied().map(f64::from);
        let [min, max] =
            [f64::min, f64::max].map(|pick| [0, 1, 2].map(|axis| along(axis).reduce(pick).unwrap_or(0.0)));
        let view = self.push("bufferViews", &view);
        self.store(&Accessor::new((view, 0), &numbers, 3, [&min, &max]), numbers)
    }

    /// An accessor for the keys of an animation: rising times, or values of `width` numbers.
    pub fn keys(&mut self, numbers: Vec<f32>, width: usize) -> usize {
        let views = self.lists.get("bufferViews").map_or(0, |views| views.len);
        let (view, start) = *self.keys.get_or_insert((views, self.bytes));
        let ends = [numbers.first(), numbers.last()]
            .map(|time| time.filter(|_| width == 1).map(|&time| f64::from(time)));
        self.store(
            &Accessor::new(
                (view, self.bytes - start),
                &numbers,
                width,
                ends.each_ref().map(Option::as_slice),
            ),
            numbers,
        )
    }

    /// Animates a property of a node. A scale jumps from key to key, and the others glide.
    pub fn animate(&mut self, node: usize, path: &'static str, times: usize, values: usize) {
        let interpolation = (path == "scale").then_some("STEP");
        let sampler = self.samplers.push(&Sampler { input: times, output: values, interpolation });
        self.channels.push(&Channel { sampler, target: Target { node, path } });
    }

    /// Writes the file, unless it would have more than `limit` bytes. Then it says how many.
    pub fn write(mut self, file: &mut impl Write, limit: u64) -> io::Result<Result<(), u64>> {
        if let Some((_, start)) = self.keys {
            let view = json!({ "buffer": 0, "byteOffset": start, "byteLength": self.bytes - start });
            self.push("bufferViews", &view);
        }
        if self.bytes > 0 {
            self.push("buffers", &json!({ "byteLength": self.bytes }));
        }
        let mut text: Vec<&[u8]> = vec![
            concat!(r#"{"asset":{"version":"2.0","generator":"Volery "#, env!("CARGO_PKG_VERSION"))
                .as_bytes(),
            br#""},"scene":0"#,
        ];
        for (name, list) in &self.lists {
            text.extend([b",\"", name.as_bytes(), b"\":[", &list.text, b"]"]);
        }
        if self.channels.len > 0 {
            text.extend([br#","animations":[{"name":"run","samplers":["#, &self.samplers.text[..]]);
            text.extend([br#"],"channels":["#, &self.channels.text[..], b"]}]"]);
        }
        let unpadded = 1 + text.iter().map(|part| part.len() as u64).sum::<u64>();
        let length = unpadded.next_multiple_of(4);
        text.push(&b"}   "[..=(length - unpadded) as usize]);
        let total = length + if self.bytes > 0 { HEADERS + self.bytes } else { HEADERS - 8 };
        if total > limit {
            return Ok(Err(total));
        }

        let word = |number: u64| (number as u32).to_le_bytes();
        file.write_all([*b"glTF", word(2), word(total), word(length), *b"JSON"].as_flattened())?;
        text.iter().try_for_each(|part| file.write_all(part))?;
        if self.bytes > 0 {
            file.write_all([word(self.bytes), *b"BIN\0"].as_flattened())?;
        }
        let mut bytes = Vec::new();
        for numbers in self.pieces.iter().flat_map(|piece| piece.chunks(1 << 14)) {
            bytes.clear();
            bytes.extend(numbers.iter().map(|number| number.to_le_bytes()));
            file.write_all(bytes.as_flattened())?;
        }
        file.flush().map(Ok)
    }

    fn store(&mut self, accessor: &Accessor, numbers: Vec<f32>) -> usize {
        self.bytes += 4 * numbers.len() as u64;
        self.pieces.push(numbers);
        self.push("accessors", accessor)
    }
}
