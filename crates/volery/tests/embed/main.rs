//! Poses and embedding, tested as a game uses them. It is one binary, with a counting allocator.

// Helpers fail the test that calls them, just as the test's own lines do.
#![allow(clippy::unwrap_used)]

mod allocation;
mod clock;
mod control;
mod poses;
mod reading;
mod support;
