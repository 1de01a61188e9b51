//! Volery's studio: a [`Player`] that takes commands and yields frames, a [`Playback`] that does so for a recording,
//! and the two hosts that run them.
//!
//! The [`server`] runs players natively for the page that it serves. Built for WebAssembly, the crate
//! exports one player for the static site's worker. `page/host/protocol.js` declares the messages.
//!
//! ```
//! use volery::Scene;
//! use volery_studio::{Limits, Message, Player};
//!
//! let mut player = Player::new(&Scene::builtin("predator")?, "predator", Limits::NATIVE)?;
//! player.receive(r#"{ "type": "frame" }"#);
//! player.work(0.0);
//! let mut messages = std::iter::from_fn(|| player.next_message());
//! assert!(messages.any(|message| matches!(message, Message::Frame(_))));
//! # Ok::<(), volery::Error>(())
//! ```

mod command;
mod crowding;
mod editor;
mod geometry;
mod lessons;
mod limits;
pub mod link;
#[cfg(feature = "playback")]
mod playback;
mod player;
mod resize;
#[cfg(feature = "server")]
pub mod server;
mod show;
mod stepper;
mod timeline;
mod tools;
#[cfg(target_family = "wasm")]
mod wasm;

pub use limits::Limits;
#[cfg(feature = "playback")]
pub use playback::{Playback, Recording};
pub use player::{Message, Player};

/// The built-in scene that the studio opens with.
pub const FIRST_SCENE: &str = "murmurations";
/// The extensions of the files that are taken for recordings. Any other file is a scene.
pub const RECORDINGS: [&str; 7] = ["csv", "tsv", "txt", "dat", "parquet", "xyz", "extxyz"];

/// An error that is about no key of a scene.
fn refusal(message: impl Into<String>) -> volery::Error {
    volery::Error::new("", message)
}
