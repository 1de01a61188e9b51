//! Walkers, tested through the engine's public interface.

// Helpers fail the test that calls them, just as the test's own lines do.
#![allow(clippy::unwrap_used)]

#[path = "../engine/chance.rs"]
mod chance;
mod driving;
mod edits;
mod errors;
mod families;
mod faults;
mod geometry;
mod jams;
mod measures;
mod meddling;
mod pedestrians;
mod places;
mod repeatability;
mod routes;
mod rule;
mod support;
