//! With the feature `playback`, the studio's WebAssembly exports drive a `Playback` in place of a `Player`. This
//! crate gives that second module a file of its own, so that building one does not undo the other.

pub use volery_studio::Playback;
