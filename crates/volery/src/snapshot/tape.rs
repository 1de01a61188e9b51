//! Rows of 32-bit words. One function lists a row's fields, and serves to write it and to read it.

use crate::lanes::Vector;

/// Where a row's fields go to, or come from.
pub(crate) enum Tape<'a> {
    Writing(&'a mut Vec<u8>),
    Reading(&'a [u8]),
    /// A word was missing, or is no value of its field.
    Spoilt,
}

impl Tape<'_> {
    /// Writes or reads the next field.
    #[inline]
    pub fn field(&mut self, field: &mut impl Field) -> &mut Self {
        field.run(self);
        self
    }

    /// Writes `word` and returns it, or else returns the one that it reads.
    #[inline]
    fn word(&mut self, word: u32) -> u32 {
        match self {
            Self::Writing(bytes) => bytes.extend_from_slice(&word.to_le_bytes()),
            Self::Reading(bytes) => match bytes.split_first_chunk() {
                Some((word, rest)) => {
                    *bytes = rest;
                    return u32::from_le_bytes(*word);
                }
                None => *self = Self::Spoilt,
            },
            Self::Spoilt => {}
        }
        word
    }

    /// A field of one word. `from` says which value a word stands for, if any.
    #[inline]
    pub fn coded<T>(&mut self, field: &mut T, word: u32, from: impl FnOnce(u32) -> Option<T>) {
        match from(self.word(word)) {
            Some(value) => *field = value,
            None if matches!(self, Self::Reading(_)) => *self = Self::Spoilt,
            None => {}
        }
    }
}

/// What is stored as a fixed number of words.
pub(crate) trait Field {
    fn run(&mut self, tape: &mut Tape);
}

macro_rules! whole {
    ($($type:ty),*) => {$(
        impl Field for $type {
            #[inline]
            fn run(&mut self, tape: &mut Tape) {
                tape.coded(self, u32::from(*self), |word| Self::try_from(u64::from(word)).ok());
            }
        }
    )*};
}

whole!(u8, u16, u32);

impl Field for bool {
    fn run(&mut self, tape: &mut Tape) {
        tape.coded(self, u32::from(*self), |word| (word <= 1).then_some(word == 1));
    }
}

impl Field for f32 {
    #[inline]
    fn run(&mut self, tape: &mut Tape) {
        tape.coded(self, self.to_bits(), |word| Some(Self::from_bits(word)).filter(|it| it.is_finite()));
    }
}

impl<T: Field> Field for &mut [T] {
    #[inline]
    fn run(&mut self, tape: &mut Tape) {
        self.iter_mut().for_each(|item| item.run(tape));
    }
}

impl<T: Field, const N: usize> Field for [T; N] {
    fn run(&mut self, tape: &mut Tape) {
        self.as_mut_slice().run(tape);
    }
}

impl<const D: usize> Field for Vector<f32, D> {
    fn run(&mut self, tape: &mut Tape) {
        self.0.run(tape);
    }
}
