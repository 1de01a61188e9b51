//! From a built-in scene's name or a scene's text to a world.

use serde::Deserialize;
use serde_json::{Value, json};
use volery::scene::{Agents, BUILTINS, Setting};
use volery::{Error, Result, Scene, World};

use crate::call::Settings;

/// The most agents. With their poses and matrices, far more would not fit WebAssembly's 4 GB.
const MAX_AGENTS: usize = 5_000_000;

#[derive(Deserialize)]
pub struct Opening {
    /// In decimal, since a JavaScript number cannot hold every one.
    seed: Option<String>,
    set: Settings,
}

impl Opening {
    pub fn world(self, source: &[u8]) -> Result<World> {
        let mut scene = read(String::from_utf8_lossy(source).trim_start_matches('\u{feff}'))?;
        let mut settings = Vec::from(self.set);
        if let Some(seed) = self.seed {
            let fault = |_| Error::new("seed", format!("must be a whole number from 0 to {}", u64::MAX));
            settings.push(Setting::new("seed", seed.parse::<u64>().map_err(fault)?));
        }
        if !settings.is_empty() {
            scene.apply(&settings)?;
        }
        if let Some((name, _)) =
            scene.groups.iter().find(|(_, it)| matches!(it.agents, Some(Agents::File(_))))
        {
            let error =
                Error::new(format!("groups.{name}.agents"), "names a file, and this engine reads none");
            return Err(error.with_help("give the rows as a list of lists, in the scene or in `set`"));
        }
        admit(&scene).and_then(|()| World::new(&scene))
    }
}

/// Refuses at once what would fill the memory slowly.
pub fn admit(scene: &Scene) -> Result<()> {
    match scene.peak_population() {
        ..=MAX_AGENTS => Ok(()),
        count => Err(Error::new(
            "groups",
            format!("{count} agents are too many: WebAssembly takes at most {MAX_AGENTS}"),
        )),
    }
}

fn read(text: &str) -> Result<Scene> {
    let scene = if Scene::is_json(text) {
        Scene::from_brakeza(text)
    } else if text.contains(['=', '[', '\n']) {
        Scene::from_toml(text)
    } else if text.contains(['.', '/']) {
        let error =
            Error::new("", format!("{text:?} looks like a file's name, and this engine reads no files"));
        return Err(error.with_help("pass the file's text"));
    } else {
        return Scene::builtin(text);
    };
    scene.map_err(|located| {
        let line = located.line.map(|line| format!(" (line {line})")).unwrap_or_default();
        Error { message: located.error.message + &line, ..located.error }
    })
}

/// The built-in scenes.
pub fn scenes() -> Value {
    let described = BUILTINS.iter().filter_map(|builtin| {
        let description = Scene::builtin(builtin.name).ok()?.description;
        Some(json!({ "name": builtin.name, "description": description, "text": builtin.text }))
    });
    described.collect()
}
