//! What each command does. One that fails changes nothing.

use serde_json::{Value, json};
use volery::scene::Builtin;
use volery::{Error, Result, Scene};

use super::Player;
use super::samples::Samples;
use crate::command::{Command, Tool};
use crate::editor::{Editor, empty_scene};
use crate::show::{self, Inspected, Ranges};
use crate::timeline::Timeline;
use crate::tools::Bench;
use crate::{geometry, link, refusal};

/// The longest name that a run goes by, in characters.
const MAX_NAME: usize = 120;
/// A table with more rows than this will not fit a link, and is not worth compressing to find out.
const MAX_LINK_ROWS: usize = 100_000;

impl Player {
    pub(super) fn obey(&mut self, ticket: Option<u64>, command: Command) {
        use Command::{Backup, Export, Load, Preview, Restart, Restore, Save, Seek, Share, Step};
        let sets_out = matches!(command, Seek { .. } | Step | Load { .. } | Restart { .. });
        if !matches!(command, Save | Export { .. } | Share { .. } | Backup | Preview { .. }) {
            self.drawn = None;
            // The state of a large scene takes longer than its step, and these two know when they change it.
            self.state.1 |= !matches!(command, Seek { .. } | Step);
        }
        // These would spoil an experiment. The lesson's own commands end it when they have been understood.
        if matches!(command, Seek { .. } | Load { .. } | Restart { .. } | Restore { .. } | Command::Tool(_)) {
            self.end_lesson("stopped");
        }
        let outcome = self.carry_out(command);
        self.keep_search();
        if sets_out && outcome.is_ok() {
            // This is answered on arrival, and the one that it overtakes at once.
            let overtaken = std::mem::replace(&mut self.awaiting, ticket);
            self.answer(overtaken, outcome);
        } else {
            self.answer(ticket, outcome);
        }
    }

    fn carry_out(&mut self, command: Command) -> Result<Value> {
        match command {
            Command::Frame => {}
            Command::Play => {
                if self.timeline.is_finished() {
                    self.seek(0);
                }
                self.set_playing(true);
            }
            Command::Pause => self.set_playing(false),
            Command::Speed { value } => self.pace.set_speed(value)?,
            Command::Step => {
                self.set_playing(false);
                self.seek(self.timeline.target() + 1);
            }
            Command::Seek { step } => self.seek(step.round() as u64),
            Command::Restart { seed } => self.restart(seed)?,
            Command::Theme { value } => self.look.theme = value.into(),
            Command::View { color_by, trails } => self.look.choose(color_by, trails),
            Command::Recording { .. } => return Err(refusal("a recording needs a connection of its own")),
            Command::Search { name } => self.choose_search(&name)?,
            Command::Plot { measure } => {
                let measure = measure.map(|name| name.parse()).transpose()?;
                self.samples.choose(measure, self.timeline.world(), &self.limits);
            }
            Command::Lesson { experiment: Some(name) } => self.start_lesson(&name)?,
            Command::Lesson { experiment: None } => self.end_lesson("stopped"),
            Command::Load { builtin: Some(name), .. } => {
                self.load(Scene::builtin(&name)?, Builtin::named(&name)?.name)?;
            }
            Command::Load { text: Some(text), name, .. } => {
                self.load(self.limits.read(&text)?, &name.unwrap_or_default())?;
            }
            Command::Load { link: Some(link), .. } => self.follow(&link, "")?,
            Command::Load { empty: Some(true), .. } => self.load(empty_scene(), "scene")?,
            Command::Load { .. } => return Err(refusal("`load` needs `builtin`, `text`, `link` or `empty`")),
            Command::Restore { link, run, name, step, end, selected } => {
                // If this fails, the page must still see that the run in its place is another.
                self.run = run.wrapping_add(1);
                self.follow(&link.ok_or_else(|| refusal("no copy of it could be kept"))?, &name)?;
                self.timeline.extend_to(end);
                self.seek(step);
                (self.run, self.selected) = (run, selected);
            }
            Command::Select { at: Some(at), direction, within, .. } => {
                let within = within.unwrap_or(f64::INFINITY);
                self.selected = geometry::pick(self.world(), &at, direction.as_deref(), within)?;
            }
            Command::Select { id, .. } => {
                self.selected = id.filter(|&id| Inspected::of(self.world(), id).is_some());
            }
            Command::Choose { item, ray, within } => self.choose(item, ray, within.unwrap_or(0.0))?,
            Command::Export { format } => return self.export(format),
            Command::Save => {
                return Ok(json!({ "text": self.record()?.to_toml()?, "name": self.file_name("toml") }));
            }
            Command::Share { note, fresh } => return self.share(note, fresh == Some(true)),
            Command::Backup => {
                return Ok(self.share(None, false).unwrap_or_else(|_| json!({ "link": null })));
            }
            Command::Preview { name } => return show::preview(&Scene::builtin(&name)?, self.look.theme),
            Command::Tool(tool) => return self.edit(&tool),
        }
        Ok(Value::Null)
    }

    pub(super) fn set_playing(&mut self, playing: bool) {
        self.state.1 |= playing != self.pace.playing;
        (self.pace.playing, self.ran_out) = (playing, false);
    }

    fn revive(&mut self) {
        if self.ran_out && !self.timeline.is_finished() {
            self.set_playing(true);
        }
    }

    fn seek(&mut self, step: u64) {
        self.ran_out = false;
        self.state.1 |= self.timeline.seek(step);
        self.pace.jump_to(self.timeline.step());
    }

    fn edit(&mut self, tool: &Tool) -> Result<Value> {
        if self.timeline.is_full() {
            self.make_room()?;
        }
        let shown = self.world().scene().clone();
        let reply = if let Tool::Editor(action) = tool {
            self.act(action, tool.handle())?
        } else {
            let bench = Bench { original: &self.original, shown: &shown, limits: &self.limits };
            self.timeline.edit(tool.handle(), |world| bench.edits(tool, world)).map(|()| Value::Null)?
        };
        if Editor::suits(&shown) {
            self.editor.history.note(tool, shown, self.timeline.world().scene());
        }
        self.samples.forget_after(self.timeline.end());
        self.look.forget_flocks();
        self.revive();
        self.state.1 = true;
        let newest = self
            .world()
            .obstacles()
            .last()
            .filter(|_| matches!(tool, Tool::Obstacle { .. } | Tool::Wall { .. }));
        Ok(newest.map_or(reply, |(id, _)| json!({ "id": id.0 })))
    }

    /// Replaces a timeline that is full of edits.
    fn make_room(&mut self) -> Result<()> {
        if self.world().scene().objects.is_empty() {
            self.begin(self.timeline.resumed()?)?;
            self.answer(None, Err(refusal("the timeline was full of edits, so it starts anew from here")));
        } else {
            // The scene is what is being made, so objects keep their starting places, and the view stays.
            let run = self.run;
            self.begin(self.timeline.restarted())?;
            self.run = run;
        }
        Ok(())
    }

    fn restart(&mut self, seed: Option<Value>) -> Result<()> {
        let mut scene = self.timeline.restarted();
        if let Some(seed) = seed {
            let number = seed.as_u64().or_else(|| seed.as_str()?.trim().parse().ok());
            let fault = || Error::new("seed", format!("must be a whole number from 0 to {}", u64::MAX));
            scene.seed = number.ok_or_else(fault)?;
        }
        self.begin(scene)?;
        self.drop_waiting();
        Ok(())
    }

    fn follow(&mut self, link: &str, name: &str) -> Result<()> {
        self.load(self.limits.read(&link::decode(link)?)?, name)
    }

    pub(super) fn load(&mut self, scene: Scene, name: &str) -> Result<()> {
        // Only a saved run has a results version, and its timeline reaches to where it was saved.
        let (caveat, end) = (scene.caveat(), scene.results.map_or(0, |_| scene.steps));
        self.begin(scene)?;
        self.timeline.extend_to(end);
        if let Some(caveat) = caveat {
            self.post("error", None, &json!({ "message": caveat }));
        }
        self.original = self.timeline.start().clone();
        self.name = name.chars().take(MAX_NAME).collect();
        self.look.adopt(&self.original.view);
        (self.ranges, self.editor) = (Ranges::default(), Editor::default());
        self.drop_waiting();
        Ok(())
    }

    fn begin(&mut self, scene: Scene) -> Result<()> {
        self.timeline = Timeline::new(scene, self.limits)?;
        self.samples = Samples::new(self.timeline.world(), self.samples.measure(), &self.limits);
        self.pace.jump_to(0);
        self.revive();
        self.look.forget_flocks();
        (self.run, self.selected) = (self.run.wrapping_add(1), None);
        Ok(())
    }

    /// Gives up the commands that were waiting for a seek in a run that is gone.
    fn drop_waiting(&mut self) {
        for ticket in std::mem::take(&mut self.inbox).into_iter().filter_map(|request| request.ticket) {
            self.answer(Some(ticket), Err(refusal("another run has taken the place of that one")));
        }
    }

    fn record(&self) -> Result<Scene> {
        Ok(self.stamped(self.timeline.record()?))
    }

    /// `scene` as a saved run, with the present look.
    fn stamped(&self, scene: Scene) -> Scene {
        Scene { view: self.look.view(), results: Some(volery::scene::RESULTS), ..scene }
    }

    fn share(&self, note: Option<String>, is_fresh: bool) -> Result<Value> {
        let tables = self.timeline.start().groups.values().filter(|group| group.agents.is_some());
        if tables.map(volery::scene::Group::population).sum::<usize>() > MAX_LINK_ROWS {
            return Err(link::too_large_to_share());
        }
        let mut scene = if is_fresh {
            self.stamped(Scene { steps: 0, ..self.timeline.restarted() })
        } else {
            self.record()?
        };
        scene.description = note.unwrap_or(scene.description);
        Ok(json!({ "link": link::encode(&scene.to_toml()?)? }))
    }

    pub(super) fn file_name(&self, extension: &str) -> String {
        let stem = self.name.trim_end_matches(".toml").trim_end_matches(".json");
        let nameless = if self.original.is_crowd() { "crowd" } else { "flock" };
        format!("{}.{extension}", if stem.is_empty() { nameless } else { stem })
    }
}
