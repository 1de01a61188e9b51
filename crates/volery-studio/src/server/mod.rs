//! Serves the page on loopback, and gives each of its connections a native [`Player`] or [`Playback`].

mod http;
mod page;
mod session;

use std::io;
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use volery::device::Offload;
use volery::{Scene, World};

use self::http::{Request, Response};
use crate::{Limits, Playback, Player, Recording};

/// The port that is tried first.
pub const DEFAULT_PORT: u16 = 8437;
/// The most players and playbacks at once.
pub const MAX_PLAYERS: usize = 16;
/// The most connections of any kind.
pub const MAX_CONNECTIONS: usize = 128;
/// How many ports from the default on are tried, before the system picks one.
const NEARBY_PORTS: u16 = 20;

/// A studio that listens on 127.0.0.1.
#[derive(Debug)]
pub struct Server {
    listener: TcpListener,
    port: u16,
}

/// What each new page starts with.
#[derive(Clone)]
pub struct Opening {
    scene: Scene,
    /// The world to go on with, if the scene is a snapshot's.
    saved: Option<World>,
    name: String,
    recording: Option<Recording>,
    device: Option<Arc<dyn Fn() -> Offload + Send + Sync>>,
}

impl Opening {
    /// `scene`, to be shown under `name`.
    ///
    /// # Errors
    /// If a player would refuse it.
    pub fn new(scene: Scene, name: &str) -> volery::Result<Self> {
        Self::of(scene, None, name)
    }

    /// A snapshot's `world`, with the `scene` that has its edits to come.
    ///
    /// # Errors
    /// If a player would refuse it.
    pub fn resume(world: World, scene: Scene, name: &str) -> volery::Result<Self> {
        Self::of(scene, Some(world), name)
    }

    fn of(scene: Scene, saved: Option<World>, name: &str) -> volery::Result<Self> {
        let opening = Self { scene, saved, name: name.into(), recording: None, device: None };
        opening.player().map(|_| opening)
    }

    /// The same, but pages show `recording` until they load a scene.
    pub fn with_recording(self, recording: Recording) -> Self {
        Self { recording: Some(recording), ..self }
    }

    /// The same, but each page's flocks are stepped by what `device` gives it.
    pub fn with_device(self, device: impl Fn() -> Offload + Send + Sync + 'static) -> Self {
        Self { device: Some(Arc::new(device)), ..self }
    }

    fn playback(&self) -> Playback {
        Playback::new(self.recording.clone(), Limits::NATIVE)
    }

    fn player(&self) -> volery::Result<Player> {
        let mut player = match &self.saved {
            Some(world) => Player::resume(world.clone(), &self.scene.edits, &self.name, Limits::NATIVE)?,
            None => Player::new(&self.scene, &self.name, Limits::NATIVE)?,
        };
        if let Some(mut device) = self.device.as_ref().map(|open| open()) {
            player.step_with(move |world| device.advance(world, 1));
        }
        Ok(player)
    }
}

impl Server {
    /// Listens on `port`, where 0 is any free one. Without a port it takes the default or a free one nearby.
    ///
    /// # Errors
    /// If the port that was asked for cannot be had.
    pub fn bind(port: Option<u16>) -> io::Result<Self> {
        let listen = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let nearby = || (DEFAULT_PORT..DEFAULT_PORT + NEARBY_PORTS).find_map(|port| listen(port).ok());
        let listener = match port {
            Some(port) => listen(port)?,
            None => nearby().map_or_else(|| listen(0), Ok)?,
        };
        Ok(Self { port: listener.local_addr()?.port(), listener })
    }

    /// The port that it listens on.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// The page's address.
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Serves until the process ends.
    pub fn serve(self, opening: Opening) -> ! {
        let (opening, connections, players) = (Arc::new(opening), Seats::default(), Seats::default());
        loop {
            let Ok((stream, _)) = self.listener.accept() else {
                // The process is probably out of descriptors, until some connection ends.
                std::thread::sleep(Duration::from_millis(50));
                continue;
            };
            let Some(seat) = connections.take(MAX_CONNECTIONS) else { continue };
            let (opening, players) = (Arc::clone(&opening), players.clone());
            // Whatever fails here concerns one connection, which then closes.
            let _detached = std::thread::Builder::new().spawn(move || {
                let _seat = seat;
                answer(stream, self.port, &opening, &players)
            });
        }
    }
}

fn answer(mut stream: TcpStream, port: u16, opening: &Opening, players: &Seats) -> io::Result<()> {
    stream.set_nodelay(true)?;
    stream.set_write_timeout(Some(http::PATIENCE))?;
    let Some(request) = Request::read(&mut stream)? else {
        return Response::refusal("400 Bad Request", "This is not an HTTP request.").write(&mut stream, port);
    };
    let mut response = if !request.is_local(port) {
        Response::refusal("403 Forbidden", "The studio answers only its own page, at 127.0.0.1 or localhost.")
    } else if !matches!(request.method.as_str(), "GET" | "HEAD") {
        Response::refusal("405 Method Not Allowed", "The studio's files can only be read.")
    } else if !matches!(request.path.as_str(), "/player" | "/playback") {
        page::file(&request.path)
    } else if let Some(key) = request.websocket_key() {
        if let Some(_seat) = players.take(MAX_PLAYERS) {
            http::switch_to_websocket(&mut stream, key)?;
            return if request.path == "/player" {
                session::run(&stream, opening.recording.is_some(), || opening.player())
            } else {
                session::run(&stream, false, || Ok(opening.playback()))
            };
        }
        Response::refusal("503 Service Unavailable", "Too many pages are open. Close one.")
    } else {
        Response::refusal("400 Bad Request", "This address takes a WebSocket.")
    };
    response.head_only = request.method == "HEAD";
    response.write(&mut stream, port)
}

/// Counts the users of something scarce.
#[derive(Clone, Default)]
struct Seats(Arc<AtomicUsize>);

/// Counts as one user until it is dropped.
struct Seat(Seats);

impl Seats {
    fn take(&self, limit: usize) -> Option<Seat> {
        let (taken, seat) = (self.0.fetch_add(1, Ordering::Relaxed), Seat(self.clone()));
        (taken < limit).then_some(seat)
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.0.0.fetch_sub(1, Ordering::Relaxed);
    }
}
