//! Lanes that compute nothing, and write down what is done with them.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Shr, Sub};

use super::program::{Binary, Op, Program, Slot, Unary, Value};
use crate::lanes::{Lane, Vector};

/// A program that is being written.
#[derive(Default)]
pub(super) struct Script(RefCell<Program>);

/// A value of a script that stands for a `T`.
#[derive(Clone, Copy)]
pub(super) struct Traced<'a, T = f32> {
    script: &'a Script,
    pub value: Value,
    kind: PhantomData<T>,
}

impl Script {
    pub fn finish(self) -> Program {
        self.0.into_inner()
    }

    /// Adds an operation, and gives its result.
    #[inline(never)]
    pub fn op<T>(&self, op: Op) -> Traced<'_, T> {
        let ops = &mut self.0.borrow_mut().ops;
        ops.push(op);
        Traced { script: self, value: Value(ops.len() as u32 - 1), kind: PhantomData }
    }

    /// Adds an operation that has no result.
    pub fn act(&self, op: Op) {
        self.op::<()>(op);
    }

    pub fn number(&self, number: f32) -> Traced<'_> {
        self.constant(number.to_bits(), Op::Number)
    }

    pub fn word(&self, word: u32) -> Traced<'_, u32> {
        self.constant(word, Op::Word)
    }

    #[inline(never)]
    fn constant<T>(&self, bits: u32, op: fn(u32) -> Op) -> Traced<'_, T> {
        let place = self.0.borrow().constants.len() as u32;
        self.0.borrow_mut().constants.push(bits);
        self.op(op(place))
    }

    /// Reads a vector: `whose` is [`Op::Own`] or [`Op::Other`].
    pub fn vector<const D: usize>(
        &self,
        whose: fn(Slot) -> Op,
        slot: fn(u8) -> Slot,
    ) -> Vector<Traced<'_>, D> {
        Vector(std::array::from_fn(|axis| self.op(whose(slot(axis as u8)))))
    }

    pub fn put<const D: usize>(&self, slot: fn(u8) -> Slot, vector: Vector<Traced, D>) {
        (0..).zip(vector.0).for_each(|(axis, part)| self.act(Op::Put(slot(axis), part.value)));
    }
}

impl<'a, T> Traced<'a, T> {
    fn unary<U>(self, op: Unary) -> Traced<'a, U> {
        self.script.op(Op::Unary(op, self.value))
    }

    fn binary<U>(self, op: Binary, other: &Self) -> Traced<'a, U> {
        self.script.op(Op::Binary(op, self.value, other.value))
    }
}

/// An operator between two values, and if a `$constant` is named, between a value and a plain number too.
macro_rules! operator {
    ($kind:ty: $trait:ident::$method:ident is $op:ident $(, also with a $constant:ident)?) => {
        impl $trait for Traced<'_, $kind> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.binary(Binary::$op, &other)
            }
        }

        $(impl $trait<$kind> for Traced<'_, $kind> {
            type Output = Self;

            fn $method(self, other: $kind) -> Self {
                self.binary(Binary::$op, &self.script.$constant(other))
            }
        })?
    };
}

operator!(f32: Add::add is Add, also with a number);
operator!(f32: Sub::sub is Subtract, also with a number);
operator!(f32: Mul::mul is Multiply, also with a number);
operator!(f32: Div::div is Divide);
operator!(u32: Mul::mul is Multiply, also with a word);
operator!(u32: BitXor::bitxor is Xor, also with a word);
operator!(bool: BitAnd::bitand is And);
operator!(bool: BitOr::bitor is Or);

impl Neg for Traced<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.unary(Unary::Negate)
    }
}

impl Not for Traced<'_, bool> {
    type Output = Self;

    fn not(self) -> Self {
        self.unary(Unary::Not)
    }
}

impl Shr<u32> for Traced<'_, u32> {
    type Output = Self;

    fn shr(self, bits: u32) -> Self {
        self.unary(Unary::ShiftRight(bits))
    }
}

impl<'a> Lane for Traced<'a> {
    type Mask = Traced<'a, bool>;
    type Bits = Traced<'a, u32>;

    fn constant(self, value: f32) -> Self {
        self.script.number(value)
    }

    fn sqrt(self) -> Self {
        self.unary(Unary::Sqrt)
    }

    fn floor(self) -> Self {
        self.unary(Unary::Floor)
    }

    fn below(self, other: Self) -> Self::Mask {
        self.binary(Binary::Below, &other)
    }

    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self {
        mask.script.op(Op::Select(mask.value, yes.value, no.value))
    }

    fn from_whole(bits: Self::Bits) -> Self {
        bits.unary(Unary::FromWhole)
    }

    /// Nothing is known yet, so no work can be skipped.
    fn any(_: Self::Mask) -> bool {
        true
    }
}
