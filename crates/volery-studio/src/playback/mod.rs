//! Plays a recorded trajectory, with the commands and messages of a [`Player`](crate::Player).

mod curves;
mod picture;
mod recording;
mod reel;
mod staging;

use std::collections::VecDeque;
use std::path::Path;

use serde_json::{Value, json};
use volery::Result;
use volery_io::tracks::{self, Options};

use self::curves::Curves;
pub use self::recording::Recording;
use crate::command::{Command, Request};
use crate::player::{MAX_FRAMES_WANTED, Pace, message};
use crate::show::Look;
use crate::{Limits, Message, refusal};

/// The frames a second that a page can give a file.
const FRAME_RATES: std::ops::RangeInclusive<f64> = 1e-6..=1e6;

/// A recording that a page can play and wind back, but not change.
///
/// A host drives it as it does a [`Player`](crate::Player). The page first sends a file's bytes and then the
/// command `recording` with its name, or that command alone for the one that the host was started with.
#[derive(Debug)]
pub struct Playback {
    limits: Limits,
    /// The host's own recording.
    given: Option<Recording>,
    /// The file so far, unless it has grown too large.
    upload: Option<Vec<u8>>,
    showing: Option<Showing>,
    frames_wanted: u32,
    outbox: VecDeque<Message>,
}

/// A recording, and how it is being played.
#[derive(Debug)]
struct Showing {
    recording: Recording,
    /// The present frame, counted from 0.
    at: usize,
    pace: Pace,
    look: Look,
    curves: Curves,
    selected: Option<u32>,
    /// The moment of the last frame, unless something else about it has changed since.
    drawn: Option<f64>,
}

impl Playback {
    /// One that waits to be told what to play: `given`, or a file from the page.
    pub fn new(given: Option<Recording>, limits: Limits) -> Self {
        let outbox = [Message::Text(message("hello", None, &Value::Null))].into();
        Self { limits, given, upload: Some(Vec::new()), showing: None, frames_wanted: 0, outbox }
    }

    /// Takes the next part of a file.
    pub fn receive_bytes(&mut self, bytes: &[u8]) {
        self.upload.take_if(|upload| upload.len() + bytes.len() > self.limits.recording_bytes);
        self.upload.iter_mut().for_each(|upload| upload.extend(bytes));
    }

    /// Carries out a command's JSON. A bad one is answered with an error.
    pub fn receive(&mut self, text: &str) {
        let (ticket, outcome) = match Request::parse(text) {
            Ok(Request { command: Command::Frame, .. }) => {
                self.frames_wanted = (self.frames_wanted + 1).min(MAX_FRAMES_WANTED);
                return;
            }
            Ok(Request { ticket, command }) => (ticket, self.obey(command)),
            Err((ticket, error)) => (ticket, Err(error)),
        };
        match outcome {
            Ok(()) => {
                self.post_state();
                self.outbox.extend(ticket.map(|_| Message::Text(message("reply", ticket, &Value::Null))));
            }
            Err(error) => self.post("error", ticket, &json!({ "message": error.to_string() })),
        }
    }

    /// Does one piece of work, and returns the seconds until there is more, as [`Player::work`](crate::Player::work).
    pub fn work(&mut self, now: f64) -> f64 {
        if self.showing.as_mut().is_some_and(|showing| showing.keep_pace(now)) {
            self.post_state();
        }
        let Some(showing) = &mut self.showing else { return f64::INFINITY };
        let moment = showing.pace.moment(showing.at as u64);
        if self.frames_wanted > 0 && (showing.drawn != Some(moment) || showing.curves.has_news()) {
            self.outbox.push_back(Message::Frame(showing.frame(moment)));
            (showing.drawn, self.frames_wanted) = (Some(moment), self.frames_wanted - 1);
        }
        if showing.curves.extend(&showing.recording) {
            return 0.0;
        }
        // Any frame can be had at once, so there is nothing to do until the page wants one.
        if self.frames_wanted > 0 { showing.pace.wait(showing.at as u64) } else { f64::INFINITY }
    }

    /// The next message for the page.
    pub fn next_message(&mut self) -> Option<Message> {
        self.outbox.pop_front()
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        match (command, &mut self.showing) {
            (Command::Recording { name, fps, unit }, _) => {
                let recording = self.read(name.as_deref(), fps, unit.as_deref())?;
                self.showing = Some(Showing::new(recording, &self.limits));
                Ok(())
            }
            (command, Some(showing)) => showing.obey(command, &self.limits),
            (_, None) => Err(refusal("no recording is open")),
        }
    }

    fn read(&mut self, name: Option<&str>, fps: Option<f64>, unit: Option<&str>) -> Result<Recording> {
        let upload = self.upload.replace(Vec::new());
        let Some(name) = name else {
            return self.given.clone().ok_or_else(|| refusal("the studio was not started with a recording"));
        };
        let bytes = upload.ok_or_else(|| {
            let megabytes = self.limits.recording_bytes / 1_000_000;
            refusal(format!("the file is too large: the page opens recordings of at most {megabytes} MB"))
        })?;
        if fps.is_some_and(|fps| !FRAME_RATES.contains(&fps)) {
            return Err(refusal(format!(
                "the frame rate must be from {} to {}",
                FRAME_RATES.start(),
                FRAME_RATES.end()
            )));
        }
        let unit =
            unit.map(|unit| tracks::metres(unit).ok_or_else(|| refusal("the unit must be m, cm or mm")));
        let options = Options { frame_rate: fps, unit: unit.transpose()?, ..Options::default() };
        Recording::from_bytes(Path::new(name), bytes, &options, &self.limits)
            .map_err(|error| refusal(error.to_string()))
    }

    fn post_state(&mut self) {
        if let Some(state) = self.showing.as_ref().map(Showing::state) {
            self.post("state", None, &state);
        }
    }

    fn post(&mut self, kind: &str, ticket: Option<u64>, value: &Value) {
        self.outbox.push_back(Message::Text(message(kind, ticket, value)));
    }
}

impl Showing {
    fn new(recording: Recording, limits: &Limits) -> Self {
        let mut pace = Pace::default();
        pace.natural = recording.staging.rate;
        let (look, curves) =
            (Look::new(&recording.staging.scene.view), Curves::new(&recording, None, limits));
        Self { recording, at: 0, pace, look, curves, selected: None, drawn: None }
    }

    fn end(&self) -> usize {
        self.recording.reel.stills.len() - 1
    }

    fn obey(&mut self, command: Command, limits: &Limits) -> Result<()> {
        match command {
            Command::Play if self.at == self.end() => {
                self.seek(0);
                self.pace.playing = true;
            }
            Command::Play => self.pace.playing = true,
            Command::Pause => self.pace.playing = false,
            Command::Step => {
                self.pace.playing = false;
                self.seek(self.at + 1);
            }
            Command::Seek { step } => self.seek(step.round() as usize),
            Command::Restart { .. } => self.seek(0),
            Command::Speed { value } => self.pace.set_speed(value)?,
            Command::Theme { value } => self.look.theme = value.into(),
            Command::View { color_by, trails } => self.look.choose(color_by, trails),
            Command::Plot { measure } => {
                self.curves =
                    Curves::new(&self.recording, measure.map(|name| name.parse()).transpose()?, limits);
            }
            Command::Select { at: Some(at), direction, within, .. } => {
                let within = within.unwrap_or(f64::INFINITY);
                self.selected = self.recording.pick(self.at, &at, direction.as_deref(), within)?;
            }
            Command::Select { id, .. } => self.selected = id,
            _ => {
                return Err(
                    refusal("a recording can only be played").with_help("pick a scene to change things")
                );
            }
        }
        self.drawn = None;
        Ok(())
    }

    fn seek(&mut self, frame: usize) {
        self.at = frame.min(self.end());
        self.pace.jump_to(self.at as u64);
    }

    /// Goes to the frame that is due, and says whether the end has just paused the recording.
    fn keep_pace(&mut self, now: f64) -> bool {
        self.pace.tick(now, self.at as u64, true);
        while self.pace.is_due(self.at as u64) {
            if self.at == self.end() {
                self.seek(self.at);
                (self.pace.playing, self.drawn) = (false, None);
                return true;
            }
            self.at += 1;
            self.pace.count(1);
        }
        false
    }
}
