//! The engine, tested through its public interface. It is one binary, so that it links once.

// Helpers fail the test that calls them, just as the test's own lines do.
#![allow(clippy::unwrap_used)]

mod arrays;
mod brute_force;
mod builtins;
mod chance;
mod driving;
mod edges;
mod edits;
mod extremes;
mod faults;
mod golden;
mod insight;
mod members;
mod nearest;
mod obstacles;
mod physics;
mod pools;
mod predators;
mod random_worlds;
mod recordings;
mod reference;
mod repeatability;
mod scenes;
mod searches;
mod snapshots;
mod steering;
mod support;
mod swarms;
mod urges;
mod vector;
