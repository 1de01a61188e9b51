//! The editor of swarm scenes: what is selected, what each action makes of the scene, and the way back.
//!
//! An action changes a copy of the scene. The difference goes to the timeline as an edit like any other, so it
//! shows at once, replays, and is part of a link.

mod actions;
mod diff;
mod history;
mod members;
mod panel;
mod pick;

use serde::Deserialize;
use serde_json::{Value, json};
use volery::scene::{ColorBy, Mesh, Swarm};
use volery::{Result, Scene};

pub use self::diff::settings;
pub use self::history::History;
pub use self::pick::{focus, pick};
use crate::refusal;

/// Something that the editor does to the scene.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    /// Adds so many objects of a shape, or without one a swarm.
    AddObject {
        mesh: Option<Mesh>,
        count: Option<usize>,
    },
    /// Changes with the same `gesture` are undone together. The view is not fitted anew while one is `dragging`.
    Property {
        item: Item,
        key: String,
        value: Option<Value>,
        gesture: Option<u64>,
        dragging: Option<bool>,
    },
    Rename {
        item: Item,
        name: String,
    },
    Delete {
        item: Item,
    },
    /// Without a `name`, it assigns every object that is free.
    Assign {
        item: Item,
        name: Option<String>,
        predator: bool,
    },
    Unassign {
        name: String,
    },
    /// Reports on a swarm's members, after it has made an object for each pending one if asked to `create`.
    LoadMembers {
        item: Item,
        create: bool,
    },
    Undo {},
    Redo {},
}

impl Action {
    pub const NAMES: [&str; 9] =
        ["addObject", "property", "rename", "delete", "assign", "unassign", "loadMembers", "undo", "redo"];
}

/// An entry in the list of objects. The page knows it by a text, and need not look inside.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(from = "String")]
pub enum Item {
    /// By the name of its boids' group.
    Swarm(String),
    Object(String),
}

impl From<String> for Item {
    fn from(id: String) -> Self {
        match id.strip_prefix("swarm:") {
            Some(group) => Self::Swarm(group.into()),
            None => Self::Object(id.strip_prefix("object:").unwrap_or(&id).into()),
        }
    }
}

impl Item {
    pub fn id(&self) -> String {
        match self {
            Self::Swarm(group) => format!("swarm:{group}"),
            Self::Object(name) => format!("object:{name}"),
        }
    }

    /// Its place among the scene's groups, or among its objects.
    fn find(&self, scene: &Scene) -> Result<usize> {
        let place = match self {
            Self::Swarm(group) => swarms(scene).find(|it| it.1 == group).map(|it| it.0),
            Self::Object(name) => scene.objects.iter().position(|object| object.name == *name),
        };
        place.ok_or_else(|| refusal("that object is no longer in the scene"))
    }
}

/// What the editor remembers besides the scene.
#[derive(Debug, Default)]
pub struct Editor {
    /// It may be absent from the scene for now, and come back with an undo.
    pub chosen: Option<Item>,
    pub history: History,
}

impl Editor {
    /// Whether the editor can work on a scene: a 3D one that has a swarm, or no agents yet.
    pub fn suits(scene: &Scene) -> bool {
        scene.dimensions() == 3 && (scene.groups.is_empty() || swarms(scene).next().is_some())
    }

    /// Refuses a scene that the editor does not [suit](Self::suits).
    pub fn check(scene: &Scene) -> Result<()> {
        if Self::suits(scene) {
            return Ok(());
        }
        Err(refusal("the editor is for 3D swarm scenes")
            .with_help("start a new scene, or open one with a swarm"))
    }

    /// The answer to an action that has led to `scene`.
    pub fn reply(action: &Action, scene: &Scene) -> Value {
        let Action::LoadMembers { item: Item::Swarm(group), .. } = action else { return Value::Null };
        let roster = members::roster(scene, group);
        let missing: Vec<&str> = roster.iter().filter(|it| it.is_pending).map(|it| it.name).collect();
        json!({ "resolved": roster.len() - missing.len(), "missing": missing })
    }
}

/// A scene with nothing in it.
pub fn empty_scene() -> Scene {
    let mut scene = Scene::for_swarms();
    scene.view.color_by = ColorBy::Group;
    allow_empty(&mut scene);
    scene
}

/// Only a scene that stands for a Brakeza3D file may be empty. In any other that is a slip.
fn allow_empty(scene: &mut Scene) {
    if scene.groups.is_empty() && scene.objects.is_empty() {
        scene.brakeza3d.get_or_insert_with(|| "{}".into());
    }
}

/// Each swarm, with the place and the name of its group.
pub fn swarms(scene: &Scene) -> impl Iterator<Item = (usize, &String, &Swarm)> {
    scene.groups.iter().enumerate().filter_map(|(at, (name, group))| Some((at, name, group.model.swarm()?)))
}
