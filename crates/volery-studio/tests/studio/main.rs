//! Drives players and servers as a page does. A player's time is made up, so no test waits for a clock.

// This lets clippy know that the shared functions are test code too.
#![cfg(test)]

mod crowds;
mod editor;
mod frames;
mod fuzz;
mod lessons;
mod pace;
mod page;
#[cfg(feature = "playback")]
mod recordings;
mod refusals;
mod science;
#[cfg(feature = "server")]
mod server;
mod sharing;
mod timeline;
mod tools;
