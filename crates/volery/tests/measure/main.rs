//! The measures, against plain `f64` references and cases whose answers are known.

// Helpers fail the test that calls them, just as the test's own lines do.
#![allow(clippy::unwrap_used)]

#[path = "../engine/chance.rs"]
mod chance;
mod correlation;
mod flocks;
mod series;
mod support;
mod tracks;
mod turns;
mod worlds;
