//! Pages of text in a delta encoding, which start with lists of lengths.

use parquet::basic::Encoding;
use parquet::column::page::Page;

/// Equal lengths take next to no room, so a page's size says nothing of their number. Writers stay far below this.
const MAX_TEXTS: u64 = 1 << 24;

/// Whether each of the page's lists is whole, and has no more lengths than the page has cells.
pub(super) fn check(page: &Page, has_levels: bool) -> Option<()> {
    let lists = match page.encoding() {
        Encoding::DELTA_LENGTH_BYTE_ARRAY => 1,
        Encoding::DELTA_BYTE_ARRAY => 2,
        _ => return Some(()),
    };
    let mut bytes = &page.buffer()[..];
    let levels = match *page {
        Page::DataPageV2 { def_levels_byte_len, rep_levels_byte_len, .. } => {
            u64::from(def_levels_byte_len) + u64::from(rep_levels_byte_len)
        }
        Page::DataPage { def_level_encoding: Encoding::RLE, .. } if has_levels => {
            4 + u64::from(u32::from_le_bytes(*bytes.first_chunk()?))
        }
        _ if has_levels => u64::from(page.num_values()).div_ceil(8),
        _ => 0,
    };
    take(&mut bytes, levels)?;
    (0..lists).try_for_each(|_| skip_list(&mut bytes, MAX_TEXTS.min(page.num_values().into())))
}

/// Passes over a list of at `most` so many numbers: a head with the first, and then blocks of parts, each of
/// which has its own number of bits.
fn skip_list(bytes: &mut &[u8], most: u64) -> Option<()> {
    let [per_block, parts, count, _first] = [varint(bytes)?, varint(bytes)?, varint(bytes)?, varint(bytes)?];
    let per_part =
        per_block.checked_div(parts).filter(|&it| count <= most && (1..=MAX_TEXTS).contains(&it))?;
    let mut left = count.saturating_sub(1);
    while left > 0 {
        let _least = varint(bytes)?;
        for &bits in take(bytes, parts)?.iter().take(left.div_ceil(per_part) as usize) {
            take(bytes, u64::from(bits) * per_part / 8)?;
        }
        left = left.saturating_sub(per_block);
    }
    Some(())
}

fn take<'a>(bytes: &mut &'a [u8], count: u64) -> Option<&'a [u8]> {
    bytes.split_off(..usize::try_from(count).ok()?)
}

fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let length = 1 + bytes.iter().take(9).position(|&byte| byte < 0x80)?;
    Some(bytes.split_off(..length)?.iter().rfold(0, |number, &byte| number << 7 | u64::from(byte & 0x7f)))
}
