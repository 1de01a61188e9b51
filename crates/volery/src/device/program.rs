//! Recorded arithmetic, for one agent.

/// A list of operations. Every number that they use stands apart, in `constants`, so that another step or
/// another value of a parameter seldom needs other code.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    /// What to do, in order.
    pub ops: Vec<Op>,
    /// The bits of each constant.
    pub constants: Vec<u32>,
}

/// The result of the operation at this place of a [`Program`]: an `f32`, a wrapping `u32`, or a yes or no.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value(pub u32);

/// One operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    /// The constant at this place, as an `f32`.
    Number(u32),
    /// The constant at this place, as a `u32`.
    Word(u32),
    /// Something of the agent itself.
    Own(Slot),
    /// Something of the agent or surface that the present [`Loop`] has come to.
    Other(Slot),
    /// Gives one of the program's results.
    Put(Slot, Value),
    /// An operation on one value.
    Unary(Unary, Value),
    /// An operation on two.
    Binary(Binary, Value, Value),
    /// The second value where the first says yes, and else the third.
    Select(Value, Value, Value),
    /// A variable that starts at this value.
    Variable(Value),
    /// What a variable holds now.
    Get(Value),
    /// Gives a variable a value.
    Set(Value, Value),
    /// Starts a search for so many of the nearest agents.
    Seek(u32),
    /// Has that search look among the agents of the group with this number, the agent itself left out.
    SeekAmong(Value),
    /// Repeats what follows, up to the next [`Op::End`]. Loops do not nest.
    Each(Loop),
    /// Ends a loop.
    End,
}

/// What a loop goes over. The order must depend on nothing but the agents' state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loop {
    /// The agents of a group within a reach, each once, the agent itself too. Others may come besides.
    Within {
        /// The number of the group.
        group: Value,
        /// The distance, the shortest way round where edges wrap.
        reach: Value,
    },
    /// The agents that the last search found.
    Found,
    /// The [solids](super::Solid) whose box holds the agent, in their order. Others may come besides.
    Surfaces,
}

/// A number that a program reads or gives. That in brackets is the axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// An agent's id.
    Id,
    /// Its position.
    Position(u8),
    /// Its velocity.
    Velocity(u8),
    /// Its velocity at length 1.
    Heading(u8),
    /// What its rule remembers.
    Memory(u8),
    /// How far a surface is.
    Distance,
    /// How far short of it agents stop.
    Skin,
    /// The way that leads away from it.
    Normal(u8),
}

/// An operation on one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    /// `-x`.
    Negate,
    /// The square root.
    Sqrt,
    /// The largest whole number not above it.
    Floor,
    /// A `u32` as an `f32`.
    FromWhole,
    /// No for yes, and yes for no.
    Not,
    /// A `u32` shifted right by so many bits.
    ShiftRight(u32),
}

/// An operation on two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    /// `a + b`.
    Add,
    /// `a - b`.
    Subtract,
    /// `a * b`, of two `f32` or two `u32`.
    Multiply,
    /// `a / b`.
    Divide,
    /// `a < b`.
    Below,
    /// Whether both say yes.
    And,
    /// Whether either says yes.
    Or,
    /// The bits in which two `u32` differ.
    Xor,
}
