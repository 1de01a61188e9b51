//! Small random changes to a sound file, most of which get past its first checks.

use rand::Rng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng as Dice;

/// Numbers at the ends of types and of stated ranges. None is a count that is allowed but slow.
const NUMBERS: &str = "0 -0.0 1 -1 2 3 0.5 0.01 50 64 360 1000 1e-9 1e-20 1e-45 1e-320 999999.5 1e9 1e12 -1e12 1e13 1e39 \
    1e308 nan inf  2147483648 4294967295 4294967296 9223372036854775807 18446744073709551615";
/// What gives text its structure.
const MARKS: [&str; 24] = [
    "", "\"", "'", "[", "]", "[]", "{}", "{", "(", ")", ",", ";", ".", "=", ":", "#", "\\", "%", " ", "\t",
    "\r", "\n", "é", "\u{feff}",
];
/// The same for binary files, as integers and as floats.
const WORDS: [u32; 9] = [0, 1, 2, 255, 1 << 16, u32::MAX >> 1, u32::MAX, 0x7f7f_ffff, 0x5368_d4a5];

/// One of some items.
pub fn pick<'a, T>(items: &'a [T], dice: &mut Dice) -> &'a T {
    items.choose(dice).unwrap()
}

/// Changes a few of a text's numbers, words, marks or lines. New words and lines come from `other`.
pub fn text(text: &[u8], other: &[u8], dice: &mut Dice) -> Vec<u8> {
    let is_number = |token: &[u8]| str::from_utf8(token).is_ok_and(|token| token.parse::<f64>().is_ok());
    let is_word = |token: &[u8]| token[0].is_ascii_alphabetic();
    let numbers: Vec<&[u8]> = NUMBERS.split_whitespace().map(str::as_bytes).collect();
    let mut text = text.to_vec();
    for _ in 0..dice.gen_range(1..=3) {
        let (own, others) = (tokens(&text), tokens(other));
        let twin = *pick(&others, dice);
        text = match dice.gen_range(0..12) {
            0..5 => replace(own, is_number, pick::<&[u8]>(&numbers, dice), dice),
            5..8 => replace(
                own,
                |token| (is_number(token), is_word(token)) == (is_number(twin), is_word(twin)),
                twin,
                dice,
            ),
            8 => replace(own, |_| true, pick(&MARKS, dice).as_bytes(), dice),
            9 => replace(lines(&text), |_| true, b"", dice),
            10 => replace(own, |token| token == b"\n", &[b"\n", *pick(&lines(other), dice)].concat(), dice),
            _ => bytes(&text, dice),
        };
    }
    text
}

/// Changes a byte or a word of four, or else cuts a piece out or doubles it.
pub fn bytes(bytes: &[u8], dice: &mut Dice) -> Vec<u8> {
    let at = dice.gen_range(0..=bytes.len());
    let (new, replaced) = match dice.gen_range(0..8) {
        0..3 => (bytes.get(at).map(|byte| byte ^ 1 << dice.gen_range(0..8)).into_iter().collect(), 1),
        3..6 => return word(bytes, dice),
        6 => (Vec::new(), dice.gen_range(1..200)),
        _ => (bytes[at.saturating_sub(dice.gen_range(1..40))..at].to_vec(), 0),
    };
    [&bytes[..at], &new, bytes.get(at + replaced..).unwrap_or_default()].concat()
}

/// Changes a word of four bytes, to an extreme or to another of the file's.
pub fn word(bytes: &[u8], dice: &mut Dice) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    let words = bytes.as_chunks_mut().0;
    if let Some(&other) = words.choose(dice) {
        let new = if dice.gen_ratio(1, 4) { other } else { pick(&WORDS, dice).to_le_bytes() };
        words[dice.gen_range(0..words.len())] = new;
    }
    bytes
}

/// Puts `new` in the place of one of the parts that `fit`.
fn replace<'a>(
    mut parts: Vec<&'a [u8]>,
    fit: impl Fn(&[u8]) -> bool,
    new: &'a [u8],
    dice: &mut Dice,
) -> Vec<u8> {
    let places: Vec<usize> = (0..parts.len()).filter(|&at| fit(parts[at])).collect();
    if let Some(&at) = places.choose(dice) {
        parts[at] = new;
    }
    parts.concat()
}

/// Numbers, words and single marks.
fn tokens(text: &[u8]) -> Vec<&[u8]> {
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    let is_decimal = |pair: [&u8; 2]| matches!(pair, [b'0'..=b'9', b'.'] | [b'.', b'0'..=b'9']);
    text.chunk_by(|one, next| (is_letter(one) && is_letter(next)) || is_decimal([one, next])).collect()
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}
