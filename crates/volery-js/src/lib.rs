//! One [`Simulation`](volery::embed::Simulation) as a WebAssembly module, for `npm/engine.js`.
//!
//! The host writes a call's JSON where [`volery_js_reserve`] says, makes the call, and reads its answer from the
//! module's memory. As compiled, the module imports nothing.

// Rust counts an exported name as unsafe because it could clash with another. These all have a prefix.
#![allow(unsafe_code)]

mod call;
mod open;
mod read;
mod session;

use std::cell::RefCell;

use serde_json::{Value, json};
use volery::{Error, Result};

use crate::call::Request;
use crate::read::Arrays;
use crate::session::Session;

/// What a call gives back.
enum Answer<'a> {
    Json(Value),
    Bytes(&'a [u8]),
}

#[derive(Default)]
struct Module {
    input: Vec<u8>,
    session: Option<Session>,
    arrays: Arrays,
    text: String,
    /// The last answer's kind (0 for an error, 1 for JSON and 2 for bytes), its address and its length.
    answer: [usize; 3],
}

thread_local! {
    static MODULE: RefCell<Module> = RefCell::default();
}

/// Makes room for `length` bytes of input, and returns where to write them.
#[unsafe(no_mangle)]
pub extern "C" fn volery_js_reserve(length: usize) -> *mut u8 {
    MODULE.with_borrow_mut(|module| {
        module.input = vec![0; length];
        module.input.as_mut_ptr()
    })
}

/// Makes the call whose JSON is the first `length` bytes of the input; the rest is a scene's text or a snapshot.
///
/// Returns the address of three words that describe the answer, which lasts until the next call.
#[unsafe(no_mangle)]
pub extern "C" fn volery_js_call(length: usize) -> *const usize {
    MODULE.with_borrow_mut(|Module { input, session, arrays, text, answer }| {
        let input = std::mem::take(input);
        let (request, attached) = input.split_at(length.min(input.len()));
        let mut written = |value: Value| {
            *text = value.to_string();
            (text.as_ptr() as usize, text.len())
        };
        let (kind, (address, length)) = match carry_out(request, attached, session, arrays) {
            Err(error) => (0, written(json!({ "message": error.to_string(), "key": error.key }))),
            Ok(Answer::Json(value)) => (1, written(value)),
            Ok(Answer::Bytes(bytes)) => (2, (bytes.as_ptr() as usize, bytes.len())),
        };
        *answer = [kind, address, length];
        answer.as_ptr()
    })
}

fn carry_out<'a>(
    request: &[u8],
    attached: &[u8],
    session: &mut Option<Session>,
    arrays: &'a mut Arrays,
) -> Result<Answer<'a>> {
    let fault = |error: serde_json::Error| Error::new("", format!("an argument does not suit: {error}"));
    // By way of a value, errors name no line and column of a text that the user never wrote.
    let request = serde_json::from_slice(request).and_then(serde_json::from_value).map_err(fault)?;
    let world = match (request, session.as_mut()) {
        (Request::Scenes, _) => return Ok(Answer::Json(open::scenes())),
        (Request::Open(opening), _) => opening.world(attached)?,
        (Request::Restore, _) => volery::World::restore(attached)?,
        (Request::Call(call), Some(session)) => return session.call(call).map(Answer::Json),
        (Request::Read(reading), Some(session)) => return arrays.read(session, &reading).map(Answer::Bytes),
        (_, None) => return Err(Error::new("", "no scene is open")),
    };
    *session = Some(Session::from(world));
    Ok(Answer::Json(Value::Null))
}
