//! `volery studio`.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueHint;
use volery::scene::Builtin;
use volery_io::{Error, LoadedScene, Result};
use volery_studio::server::{DEFAULT_PORT, Opening, Server};
use volery_studio::{FIRST_SCENE, Limits, RECORDINGS, Recording};

use crate::console;
use crate::device::Device;
use crate::interrupt::Interrupt;
use crate::reading::Reading;

const EXAMPLES: &str = "\
Examples:
  volery studio predator
  volery studio mine.toml --port 9000 --no-open
  volery studio flock.parquet
  volery studio hall.txt --fps 16 --unit cm

The options under \"The file\" and \"Selection\" are for a trajectory. It serves this machine only. Ctrl-C ends it.";

#[derive(clap::Args, Default)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Studio {
    #[arg(value_hint = ValueHint::FilePath)]
    #[arg(help = format!("A built-in scene, a scene file or a snapshot to start with, or a trajectory to play [default: {FIRST_SCENE}]"))]
    scene: Option<PathBuf>,
    #[arg(long, value_name = "N")]
    #[arg(help = format!("The port, or 0 for any [default: {DEFAULT_PORT}, or the next that is free]"))]
    port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    device: Device,
    #[command(flatten)]
    reading: Reading,
}

impl Studio {
    /// Serves until a signal asks it to stop.
    pub fn execute(&self) -> Result<()> {
        let path = self.scene.as_deref().unwrap_or(Path::new(FIRST_SCENE));
        let mut opening = self.opening(path)?;
        if let Some(gpu) = self.device.gpu()? {
            opening = opening.with_device(move || gpu.offload());
        }
        let server = Server::bind(self.port).map_err(|error| self.explain(&error))?;
        let (url, interrupt) = (server.url(), Interrupt::catch()?);
        std::thread::Builder::new().spawn(move || server.serve(opening))?;

        console::print(&format!("{url}\n"))?;
        console::note("The studio is at that address. Ctrl-C ends it.");
        if !self.no_open && has_desktop() {
            // Some openers stay until the browser is closed. If none works, the address is there to copy.
            std::thread::Builder::new().spawn(move || open::that_detached(url))?;
        }
        while interrupt.exit_code().is_none() {
            std::thread::sleep(Duration::from_millis(100));
        }
        Ok(())
    }

    fn opening(&self, path: &Path) -> Result<Opening> {
        let is_kind = |kind: &str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(kind));
        let has_options = self.reading != Reading::default();
        if has_options
            && (self.scene.is_none()
                || is_kind("toml")
                || is_kind("json")
                || is_kind("snapshot")
                || Builtin::named(&path.to_string_lossy()).is_ok())
        {
            return Err(Error::new("the options for reading a file need a trajectory, and this is a scene"));
        }
        if has_options || RECORDINGS.into_iter().any(is_kind) {
            let recording = Recording::open(path, &self.reading.options(), &Limits::NATIVE)?;
            return Ok(open_scene(Path::new(FIRST_SCENE))?.with_recording(recording));
        }
        open_scene(path)
    }

    fn explain(&self, error: &std::io::Error) -> Error {
        let port = self.port.unwrap_or(DEFAULT_PORT);
        let message = match error.kind() {
            ErrorKind::AddrInUse => format!("port {port} is already in use"),
            _ => format!("cannot listen on port {port}: {error}"),
        };
        Error::new(message).with_help("choose another with `--port`, or leave that out to get a free one")
    }
}

fn open_scene(path: &Path) -> Result<Opening> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let loaded = LoadedScene::open(path, &[])?;
    if loaded.is_snapshot() {
        loaded.scene.caveat().inspect(|caveat| console::note(caveat));
        return Ok(Opening::resume(loaded.world()?, loaded.scene, &name)?);
    }
    // Only `loaded` knows the line at fault.
    let opening = Opening::new(loaded.scene.clone(), &name).map_err(|cause| {
        let placed = loaded.world().err().filter(|error| error.cause == cause);
        placed.unwrap_or_else(|| cause.into())
    })?;
    console::warn(&loaded.scene.member_notes());
    Ok(opening)
}

/// Without a desktop, the system's opener would start a text browser in this terminal.
fn has_desktop() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY", "WSL_DISTRO_NAME", "BROWSER"].into_iter().any(is_set)
}
