//! Where a scene comes from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use volery::scene::{Builtin, TextError};
use volery::{Scene, Snapshot};

use super::MAX_SCENE_BYTES;
use crate::snapshot::{Opened, is_snapshot};
use crate::{Error, Place, Result, text, tracks};

/// A scene's text, and the file or built-in that it came from.
#[derive(Clone, Debug, Default)]
pub(super) struct Source {
    pub name: PathBuf,
    pub text: String,
    /// The scene itself, where there is no text.
    pub scene: Option<Arc<Scene>>,
    /// The snapshot that has the agents.
    pub saved: Option<Arc<Opened>>,
    /// A snapshot does not count, since a run may save over the one that it came from.
    pub is_file: bool,
}

impl Source {
    pub fn open(name: &Path) -> Result<Self> {
        if is_snapshot(name) {
            let (saved, scene) = Opened::new(name)?;
            return Ok(Self {
                name: name.into(),
                scene: Some(scene.into()),
                saved: Some(saved.into()),
                ..Self::default()
            });
        }
        let is_word = name.extension().is_none() && name.file_name().is_none_or(|last| last == name);
        match Builtin::named(&name.to_string_lossy()) {
            Ok(builtin) => {
                Ok(Self { name: builtin.name.into(), text: builtin.text.into(), ..Self::default() })
            }
            Err(unknown) if is_word && !name.exists() => {
                let file = ["toml", "json"]
                    .map(|kind| name.with_extension(kind))
                    .into_iter()
                    .find(|it| it.is_file());
                let help = file.map(|file| format!("did you mean the file `{}`?", file.display()));
                Err(volery::Error { help: help.or(unknown.help), ..unknown }.into())
            }
            Err(_) => {
                match tracks::carried_scene(name)?.map_or_else(|| text::read(name, MAX_SCENE_BYTES), Ok)? {
                    text if text.as_bytes().starts_with(Snapshot::MAGIC) => {
                        Err(Error::new(format!("{} is a snapshot", name.display()))
                            .with_help("end its name in `.snapshot`"))
                    }
                    text => Ok(Self { name: name.into(), text, is_file: true, ..Self::default() }),
                }
            }
        }
    }

    pub fn is_json(&self) -> bool {
        Scene::is_json(&self.text) || self.name.extension().is_some_and(|it| it.eq_ignore_ascii_case("json"))
    }

    pub fn blame(&self, cause: volery::Error) -> Error {
        self.place(TextError::new(cause, &self.text))
    }

    pub fn place(&self, TextError { error, span, .. }: TextError) -> Error {
        Error::from(error).at(Place::within(&self.name, &self.text, span))
    }
}
