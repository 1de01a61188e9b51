//! What a page can ask of a player.

use serde::Deserialize;
use serde_json::{Map, Value};
use volery::{Error, Result};
use volery_render::Theme;

use crate::editor::{Action, Item};
use crate::refusal;
use crate::show::Coloring;

/// A command, with the number under which the page awaits its answer.
#[derive(Debug)]
pub struct Request {
    pub ticket: Option<u64>,
    pub command: Command,
}

impl Request {
    /// The commands that have no fields.
    const BARE: [&str; 7] = ["frame", "play", "pause", "step", "save", "backup", "clear"];

    /// Reads a command's JSON. A fault comes with the ticket, if that much could be read.
    pub fn parse(text: &str) -> Result<Self, (Option<u64>, Error)> {
        let fault = |error| refusal(format!("the command cannot be understood: {error}"));
        let fields: Value = serde_json::from_str(text).map_err(|error| (None, fault(error)))?;
        let (ticket, name) =
            (fields["ticket"].as_u64(), fields["type"].as_str().unwrap_or_default().to_owned());
        let (is_tool, is_action) =
            (Tool::NAMES.contains(&name.as_str()), Action::NAMES.contains(&name.as_str()));
        // As `{ name: fields }` an enum is read by a fraction of the code that a tag among its fields takes.
        let fields = if Self::BARE.contains(&name.as_str()) { Value::Null } else { fields };
        let tree = Value::Object(Map::from_iter([(name, fields)]));
        let command = if is_action {
            Action::deserialize(&tree).map(|action| Command::Tool(Tool::Editor(action)))
        } else if is_tool {
            Tool::deserialize(&tree).map(Command::Tool)
        } else {
            Command::deserialize(&tree)
        };
        command.map(|command| Self { ticket, command }).map_err(|error| (ticket, fault(error)))
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Command {
    Frame,
    Play,
    Pause,
    Step,
    Restart {
        seed: Option<Value>,
    },
    Speed {
        value: f64,
    },
    Seek {
        step: f64,
    },
    Theme {
        value: ThemeName,
    },
    View {
        color_by: Option<Coloring>,
        trails: Option<u32>,
    },
    Search {
        name: String,
    },
    /// Chooses a measure to plot besides the usual ones, or none.
    Plot {
        measure: Option<String>,
    },
    /// Starts an experiment, or without one stops it.
    Lesson {
        experiment: Option<String>,
    },
    Load {
        builtin: Option<String>,
        text: Option<String>,
        name: Option<String>,
        link: Option<String>,
        empty: Option<bool>,
    },
    /// Has a playback open the file that was just sent, or without a name its host's.
    #[cfg_attr(not(feature = "playback"), expect(dead_code))]
    Recording {
        name: Option<String>,
        /// These two outrank the file's own.
        fps: Option<f64>,
        unit: Option<String>,
    },
    /// Selects an item of the editor, by itself or by a ray's start and direction.
    Choose {
        item: Option<Item>,
        ray: Option<[Vec<f64>; 2]>,
        within: Option<f64>,
    },
    Export {
        format: Format,
    },
    Select {
        id: Option<u32>,
        at: Option<Vec<f64>>,
        direction: Option<Vec<f64>>,
        within: Option<f64>,
    },
    Save,
    /// A `note` takes the place of the scene's description. A `fresh` link has the present parameters, and no edits.
    Share {
        note: Option<String>,
        fresh: Option<bool>,
    },
    Preview {
        name: String,
    },
    /// Like `Share`, but a run that is too large for a link is no error.
    Backup,
    /// Carries on from a backup, under the identity that the page knows the run by.
    Restore {
        link: Option<String>,
        run: u32,
        name: String,
        step: u64,
        end: u64,
        selected: Option<u32>,
    },
    #[serde(skip)]
    Tool(Tool),
}

/// A command that edits the run.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Tool {
    Set {
        path: String,
        value: Option<Value>,
    },
    Predator {
        at: Vec<f64>,
    },
    Startle {
        at: Vec<f64>,
        radius: Option<f64>,
    },
    Attract {
        at: Option<Vec<f64>>,
    },
    Obstacle {
        shape: Shape,
        at: Vec<f64>,
        radius: Option<f64>,
    },
    Wall {
        from: Vec<f64>,
        to: Vec<f64>,
    },
    /// Moves the floor plan's side that starts at this ring and corner.
    Plan {
        side: [usize; 2],
        by: [f64; 2],
    },
    Walker {
        group: String,
        at: Vec<f64>,
        goal: Option<Vec<f64>>,
    },
    Goal {
        at: Vec<f64>,
        id: Option<u32>,
        group: Option<String>,
    },
    Move {
        id: u64,
        by: Vec<f64>,
    },
    Remove {
        id: u64,
    },
    Clear,
    #[serde(skip)]
    Editor(Action),
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Format {
    Toml,
    Json,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Shape {
    Round,
    Box,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ThemeName {
    Dark,
    Light,
}

impl From<ThemeName> for Theme {
    fn from(name: ThemeName) -> Self {
        match name {
            ThemeName::Dark => Self::Dark,
            ThemeName::Light => Self::Light,
        }
    }
}

impl Tool {
    const NAMES: [&str; 12] = [
        "set", "predator", "startle", "attract", "obstacle", "wall", "plan", "walker", "goal", "move",
        "remove", "clear",
    ];

    /// What the pointer holds, if this is part of a drag. Of such edits at one step only the last counts.
    pub fn handle(&self) -> Option<Handle> {
        match self {
            // Setting an item of a list may add or remove one, which a second time does not undo.
            Self::Set { path, value: Some(value) } if !value.is_object() => Some(Handle::Key(path.clone())),
            Self::Editor(Action::Property { item, key, .. }) => {
                Some(Handle::Key(format!("{} {key}", item.id())))
            }
            Self::Attract { .. } => Some(Handle::Attraction),
            Self::Move { id, .. } => Some(Handle::Obstacle(*id)),
            _ => None,
        }
    }
}

/// Something that can be dragged.
#[derive(Debug, PartialEq, Eq)]
pub enum Handle {
    Key(String),
    Attraction,
    Obstacle(u64),
}

impl Command {
    /// Whether it may pass commands that are still waiting, because it does not build on them.
    pub fn is_urgent(&self) -> bool {
        use Command::{Frame, Pause, Play, Preview, Search, Speed, Theme, View};
        self.starts_afresh()
            || matches!(
                self,
                Frame
                    | Play
                    | Pause
                    | Search { .. }
                    | Speed { .. }
                    | Theme { .. }
                    | View { .. }
                    | Preview { .. }
            )
    }

    /// Whether it replaces the run.
    pub fn starts_afresh(&self) -> bool {
        matches!(
            self,
            Self::Load { .. }
                | Self::Restart { .. }
                | Self::Restore { .. }
                | Self::Lesson { experiment: Some(_) }
        )
    }

    /// Takes over the work of the command before it, if that is part of the same drag.
    pub fn absorb(&mut self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Tool(Tool::Move { id, by }), Self::Tool(Tool::Move { id: same, by: before })) => {
                let is_same = id == same && by.len() == before.len();
                by.iter_mut().zip(before).filter(|_| is_same).for_each(|(by, before)| *by += before);
                is_same
            }
            (Self::Tool(tool), Self::Tool(earlier)) => {
                tool.handle().is_some_and(|handle| Some(handle) == earlier.handle())
            }
            (Self::Seek { .. }, Self::Seek { .. }) => true,
            _ => false,
        }
    }
}
