//! The player's side of the editor.

use serde_json::{Value, json};
use volery::scene::Edit;
use volery::{Result, Scene};

use super::Player;
use crate::command::{Format, Handle};
use crate::editor::{self, Action, Editor, Item};
use crate::tools::setting;

impl Player {
    /// Carries out an action as an edit of the run.
    pub(super) fn act(&mut self, action: &Action, handle: Option<Handle>) -> Result<Value> {
        let (scene, chosen) = self.editor.act(action, self.world().scene())?;
        self.timeline.edit(handle, |world| {
            let settings = editor::settings(world.scene(), &scene);
            Ok(Vec::<Edit>::from_iter((!settings.is_empty()).then(|| setting(settings))))
        })?;
        self.editor.chosen = chosen;
        Ok(Editor::reply(action, self.world().scene()))
    }

    /// Selects an item, or the one that a ray points at.
    pub(super) fn choose(
        &mut self,
        item: Option<Item>,
        ray: Option<[Vec<f64>; 2]>,
        within: f64,
    ) -> Result<()> {
        Editor::check(self.world().scene())?;
        self.editor.chosen = match ray {
            Some([from, direction]) => editor::pick(self.world(), &from, &direction, within)?,
            None => item,
        };
        Ok(())
    }

    /// The scene as it has been edited, to start from anew, and not the run that has led here.
    pub(super) fn export(&self, format: Format) -> Result<Value> {
        let (steps, view) = (self.original.steps, self.look.view());
        let scene = Scene { steps, view, results: None, ..self.timeline.restarted() };
        let (text, note, extension) = match format {
            Format::Toml => (scene.to_toml()?, None, "toml"),
            Format::Json => {
                let exported = scene.to_brakeza()?;
                let note = exported.note();
                (exported.text, note, "json")
            }
        };
        Ok(json!({ "text": text, "name": self.file_name(extension), "note": note }))
    }
}
