//! One player as a WebAssembly module, for `page/host/wasm.js`; or, with the feature `playback`, one playback.
//!
//! Commands and messages pass through one buffer in the module's memory. As compiled, it imports nothing.

// Rust counts an exported name as unsafe because it could clash with another. These all have a prefix.
#![allow(unsafe_code)]

use std::cell::RefCell;

use crate::{Limits, Message};

#[cfg(feature = "playback")]
type Player = crate::Playback;
#[cfg(not(feature = "playback"))]
type Player = crate::Player;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static PLAYER: RefCell<Player> = RefCell::new(start());
}

#[cfg(feature = "playback")]
fn start() -> Player {
    Player::new(None, Limits::WASM)
}

#[cfg(not(feature = "playback"))]
fn start() -> Player {
    volery::Scene::builtin(crate::FIRST_SCENE)
        .and_then(|scene| Player::new(&scene, crate::FIRST_SCENE, Limits::WASM))
        .expect("the first scene is small and valid")
}

/// Makes the buffer `length` bytes long, and returns where to write a command.
#[unsafe(no_mangle)]
extern "C" fn volery_reserve(length: usize) -> *mut u8 {
    BUFFER.set(vec![0; length]);
    volery_buffer_start()
}

/// [`Player::receive`], for the command in the buffer.
#[unsafe(no_mangle)]
extern "C" fn volery_receive() {
    PLAYER.with_borrow_mut(|player| player.receive(&String::from_utf8_lossy(&BUFFER.take())));
}

/// Passes on the piece of a file that is in the buffer.
#[cfg(feature = "playback")]
#[unsafe(no_mangle)]
extern "C" fn volery_receive_bytes() {
    PLAYER.with_borrow_mut(|playback| playback.receive_bytes(&BUFFER.take()));
}

/// [`Player::work`].
#[unsafe(no_mangle)]
extern "C" fn volery_work(now: f64) -> f64 {
    PLAYER.with_borrow_mut(|player| player.work(now))
}

/// Puts the next message in the buffer. Returns 0 if there is none, 1 for text and 2 for a frame.
#[unsafe(no_mangle)]
extern "C" fn volery_next_message() -> u32 {
    let (kind, bytes) = match PLAYER.with_borrow_mut(Player::next_message) {
        None => (0, Vec::new()),
        Some(Message::Text(text)) => (1, text.into_bytes()),
        Some(Message::Frame(bytes)) => (2, bytes),
    };
    BUFFER.set(bytes);
    kind
}

#[unsafe(no_mangle)]
extern "C" fn volery_buffer_start() -> *mut u8 {
    BUFFER.with_borrow_mut(Vec::as_mut_ptr)
}

#[unsafe(no_mangle)]
extern "C" fn volery_buffer_length() -> usize {
    BUFFER.with_borrow(Vec::len)
}
