//! Models of your own. One is written as the built-in ones are, and runs as fast.
//!
//! Implement [`Tally`] for what an agent adds up over its neighbours, and [`Rule`] for how it then moves, and
//! hand it to [`World::set_rule`](crate::World::set_rule). The code is generic in the dimension, and in the
//! [`Lane`], which holds a number for each of several agents. So it has no `if` on those numbers, but
//! [`Lane::select`]. Mark every function over lanes `#[inline(always)]`, or it runs several times slower.
//!
//! ```no_run
#![doc = include_str!("../examples/own_model.rs")]
//! ```

pub use crate::lanes::{Dice, Lane, Purpose, TINY, Vector, sin_cos};
pub use crate::models::{
    ANY_DISTANCE, Arrow, Crowding, Forces, Mover, Neighbor, Number, Rule, Shape, Sums, Tally,
};
