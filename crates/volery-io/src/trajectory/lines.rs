//! What the text formats share: numbers as text, and the way from a batch to the file.

use std::io::{self, Write};

use volery::{Frame, Scene};

use super::batch::{Batch, Span};

/// The rows of a batch, which make about 3 MB of text.
const BATCH_ROWS: usize = 1 << 15;
/// How many pieces a batch is formatted in.
const PIECES: usize = 16;

/// Adds the lines of a span's rows to a text.
pub(super) type Format = fn(&Span, &Frame, &mut Text);

/// Text under way.
#[derive(Debug, Default)]
pub(super) struct Text(Vec<u8>);

impl Text {
    #[inline]
    pub fn word(&mut self, word: &str) {
        self.0.extend_from_slice(word.as_bytes());
    }

    #[inline]
    pub fn id(&mut self, id: u32) {
        self.word(itoa::Buffer::new().format(id));
    }

    /// Adds each number after a `delimiter`, as the shortest text that reads back as the same `f64`.
    #[inline]
    pub fn numbers(&mut self, delimiter: u8, numbers: &[f64]) {
        for &number in numbers {
            self.0.push(delimiter);
            self.word(zmij::Buffer::new().format(number));
        }
    }
}

/// Frames on their way to a writer, as lines.
#[derive(Debug)]
pub(super) struct Lines<W> {
    batch: Batch,
    page: Pages<W>,
}

#[derive(Debug)]
struct Pages<W> {
    writer: W,
    format: Format,
    /// The text that is ready to be written, and the room for the next.
    ready: [Text; PIECES],
    spare: [Text; PIECES],
}

impl<W: Write + Send> Lines<W> {
    pub fn new(writer: W, header: &str, format: Format) -> Self {
        let mut page = Pages { writer, format, ready: Default::default(), spare: Default::default() };
        page.ready[0].word(header);
        Self { batch: Batch::new(BATCH_ROWS), page }
    }

    /// Adds a frame under a `heading`, and calls it `step`.
    pub fn push(&mut self, frame: &Frame, scene: &Scene, step: u64, heading: String) -> io::Result<()> {
        self.batch.push((frame, scene), step, heading, |batch| self.page.turn(batch))
    }

    pub fn finish(&mut self) -> io::Result<()> {
        // The second turn writes what the first has formatted.
        for _ in 0..2 {
            self.page.turn(&self.batch)?;
            self.batch.clear();
        }
        self.page.writer.flush()
    }
}

impl<W: Write + Send> Pages<W> {
    fn turn(&mut self, batch: &Batch) -> io::Result<()> {
        let Self { writer, format, ready, spare } = self;
        let fill = |(piece, text): (usize, &mut Text)| {
            // Neighbouring pieces share a cache line, which every push would take from the other thread.
            let mut own = std::mem::take(text);
            own.0.clear();
            let [start, end] = [piece, piece + 1].map(|piece| piece * batch.spans.len() / PIECES);
            for span in &batch.spans[start..end] {
                own.word(&span.heading);
                format(span, &batch.agents, &mut own);
            }
            *text = own;
            Ok(())
        };
        batch.encode(spare, fill, || ready.iter().try_for_each(|text| writer.write_all(&text.0)))?;
        std::mem::swap(ready, spare);
        Ok(())
    }
}
