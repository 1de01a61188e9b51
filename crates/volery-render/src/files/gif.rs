//! Animated GIF.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::Range;

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

use super::quantize::Quantizer;
use crate::paint::{Picture, Size};

/// A GIF's delays are whole hundredths of a second, so this must divide 100.
pub(super) const FRAME_RATE: u16 = 25;
/// The index that lets the frame before show through.
const UNCHANGED: u8 = u8::MAX;
/// The index of the background.
const BACKGROUND: u8 = 0;

pub(super) fn encode(
    file: File,
    size: Size,
    mut quantizer: Quantizer,
    pictures: impl IntoIterator<Item = Picture>,
) -> io::Result<()> {
    let mut table = quantizer.colors.clone();
    table.resize(256, table[usize::from(BACKGROUND)]);
    let (width, height) = (size.width() as u16, size.height() as u16);
    let mut encoder =
        Encoder::new(BufWriter::new(file), width, height, table.as_flattened()).map_err(plain)?;
    encoder.set_repeat(Repeat::Infinite).map_err(plain)?;
    let mut shown = vec![UNCHANGED; size.area()];
    for picture in pictures {
        let next = quantizer.indices(&picture.pixels);
        encoder.write_frame(&difference(&shown, &next, width.into())).map_err(plain)?;
        shown = next;
    }
    encoder.into_inner().map_err(plain)?.flush()
}

/// The frame that turns `shown` into `next`: the box round the changes, with the rest left to show through.
fn difference(shown: &[u8], next: &[u8], width: usize) -> Frame<'static> {
    let (columns, rows) = changes(shown, next, width).unwrap_or((0..1, 0..1));
    let mut buffer = Vec::with_capacity(columns.len() * rows.len());
    for row in rows.clone() {
        let span = row * width + columns.start..row * width + columns.end;
        // Background is written even where it stays. Otherwise each agent would also cost the outline of
        // where it was.
        let pick =
            |(&shown, &next): (&u8, &u8)| if shown == next && next != BACKGROUND { UNCHANGED } else { next };
        buffer.extend(shown[span.clone()].iter().zip(&next[span]).map(pick));
    }
    Frame {
        delay: 100 / FRAME_RATE,
        dispose: DisposalMethod::Keep,
        transparent: Some(UNCHANGED),
        left: columns.start as u16,
        top: rows.start as u16,
        width: columns.len() as u16,
        height: rows.len() as u16,
        buffer: buffer.into(),
        ..Frame::default()
    }
}

/// The columns and rows within which two pictures differ.
fn changes(shown: &[u8], next: &[u8], width: usize) -> Option<(Range<usize>, Range<usize>)> {
    let lines = shown.chunks_exact(width).zip(next.chunks_exact(width)).enumerate();
    let changed = lines.filter(|(_, (shown, next))| shown != next).filter_map(|(row, (shown, next))| {
        let differences = || shown.iter().zip(next).map(|(shown, next)| shown != next);
        let (first, last) =
            (differences().position(|differs| differs)?, differences().rposition(|differs| differs)?);
        Some((first..last + 1, row..row + 1))
    });
    changed.reduce(|(columns, rows), (more, row)| {
        (columns.start.min(more.start)..columns.end.max(more.end), rows.start..row.end)
    })
}

fn plain(error: EncodingError) -> io::Error {
    match error {
        EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}
