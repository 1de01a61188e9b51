//! One page's WebSocket and its player. Reading, playing and writing each have a thread, so that a slow
//! page does not hold up the steps.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread::Builder;
use std::time::{Duration, Instant};

use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Message as Packet, WebSocket};

use crate::player::message;
use crate::{Limits, Message, Playback, Player};

/// The longest command: a scene file of the largest size, with room for JSON's escapes.
const MAX_MESSAGE_BYTES: usize = 3 * Limits::FILE_BYTES;
/// How many commands may wait for the player. A drag sends that many during one slow step.
const INCOMING: usize = 32;
/// How many messages may wait for the page.
const OUTGOING: usize = 8;

/// What is at this end of a connection.
pub trait Part {
    /// Takes a command or a piece of a file, and says whether it has a use for such a packet.
    fn take(&mut self, packet: &Packet) -> bool;
    fn work(&mut self, now: f64) -> f64;
    fn next_message(&mut self) -> Option<Message>;
}

impl Part for Player {
    fn take(&mut self, packet: &Packet) -> bool {
        let Packet::Text(command) = packet else { return false };
        self.receive(command);
        true
    }

    fn work(&mut self, now: f64) -> f64 {
        self.work(now)
    }

    fn next_message(&mut self) -> Option<Message> {
        self.next_message()
    }
}

impl Part for Playback {
    fn take(&mut self, packet: &Packet) -> bool {
        match packet {
            Packet::Text(command) => self.receive(command),
            Packet::Binary(bytes) => self.receive_bytes(bytes),
            _ => return false,
        }
        true
    }

    fn work(&mut self, now: f64) -> f64 {
        self.work(now)
    }

    fn next_message(&mut self) -> Option<Message> {
        self.next_message()
    }
}

/// Plays until the page goes away. It first tells the page if the server `has_recording` to show.
pub fn run<P: Part>(
    stream: &TcpStream,
    has_recording: bool,
    start: impl FnOnce() -> volery::Result<P> + Send,
) -> io::Result<()> {
    stream.set_read_timeout(None)?;
    // With threads of its own, a player never waits for another's long step to end.
    let pool = rayon::ThreadPoolBuilder::new().build().map_err(io::Error::other)?;
    let (commands, inbox) = sync_channel(INCOMING);
    let (outbox, packets) = sync_channel(OUTGOING);
    let pongs = outbox.clone();
    if has_recording {
        outbox
            .send(Packet::text(message("recording", None, &serde_json::Value::Null)))
            .map_err(io::Error::other)?;
    }
    std::thread::scope(|scope| {
        let _hang_up = HangUp(stream);
        Builder::new().spawn_scoped(scope, move || read(stream, &commands, &pongs))?;
        Builder::new().spawn_scoped(scope, move || write(stream, packets))?;
        pool.install(move || {
            play(start().map_err(io::Error::other)?, &inbox, &outbox);
            Ok(())
        })
    })
}

fn play(mut player: impl Part, inbox: &Receiver<Packet>, outbox: &SyncSender<Packet>) {
    let start = Instant::now();
    loop {
        let wait = player.work(start.elapsed().as_secs_f64());
        while let Some(message) = player.next_message() {
            let packet = match message {
                Message::Text(text) => Packet::text(text),
                Message::Frame(bytes) => Packet::binary(bytes),
            };
            if outbox.send(packet).is_err() {
                return;
            }
        }
        match inbox.recv_timeout(Duration::try_from_secs_f64(wait).unwrap_or(Duration::MAX)) {
            Ok(first) => {
                if ![first]
                    .into_iter()
                    .chain(inbox.try_iter().take(INCOMING))
                    .all(|packet| player.take(&packet))
                {
                    return;
                }
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

fn read(stream: &TcpStream, commands: &SyncSender<Packet>, outbox: &SyncSender<Packet>) {
    let limit = Some(MAX_MESSAGE_BYTES);
    let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit);
    let mut socket = WebSocket::from_raw_socket(ReadOnly(stream), Role::Server, Some(config));
    while let Ok(packet) = socket.read() {
        let passed_on = match packet {
            Packet::Text(_) | Packet::Binary(_) => commands.send(packet).is_ok(),
            Packet::Ping(payload) => outbox.send(Packet::Pong(payload)).is_ok(),
            Packet::Pong(_) => true,
            _ => false,
        };
        if !passed_on {
            return;
        }
    }
}

fn write(stream: &TcpStream, packets: Receiver<Packet>) {
    let _hang_up = HangUp(stream);
    let mut socket = WebSocket::from_raw_socket(stream, Role::Server, None);
    if packets.into_iter().all(|packet| socket.send(packet).is_ok()) {
        socket.close(None).ok();
    }
}

/// Ends the reading thread when another has ended, for whatever reason.
struct HangUp<'a>(&'a TcpStream);

impl Drop for HangUp<'_> {
    fn drop(&mut self) {
        self.0.shutdown(Shutdown::Read).ok();
    }
}

/// Drops the answers that the reading socket makes by itself, which could land in the middle of a frame.
struct ReadOnly<'a>(&'a TcpStream);

impl Read for ReadOnly<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Write for ReadOnly<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
