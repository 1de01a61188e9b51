//! The player: commands in, frames out, and a run that keeps pace with the time that it is told.

mod editing;
mod obey;
mod pace;
mod samples;
mod searching;
mod teaching;

use std::collections::VecDeque;

use serde_json::{Value, json};
use volery::measure::Measure;
use volery::scene::{Edit, MAX_EDITS};
use volery::{Result, Scene, Search, World};

pub(crate) use self::pace::Pace;
use self::samples::Samples;
use crate::command::{Command, Request};
use crate::editor::{self, Editor};
use crate::lessons::Lesson;
use crate::show::{self, Header, Inspected, Look, Ranges};
use crate::stepper::Stepper;
use crate::timeline::Timeline;
use crate::{Limits, refusal, tools};

/// The seconds without a word from the page after which the player rests.
const PATIENCE: f64 = 2.0;
/// The most commands that wait for a seek to end.
const MAX_WAITING: usize = 256;
/// The most frames that a page can be owed.
pub(crate) const MAX_FRAMES_WANTED: u32 = 4;
/// The seconds between the recorded edits of a drag when the timeline is nearly full. The gap grows to this
/// from nothing, so a short drag is smooth and a long one lasts most of an hour.
const LONGEST_DRAG_GAP: f64 = 0.25;

/// Something for the page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Message {
    /// An event or an answer, as JSON.
    Text(String),
    /// The length of a JSON header as a little-endian `u32`, that header, and an instance for each agent.
    Frame(Vec<u8>),
}

/// A run that a page can play, edit, wind back and share.
///
/// It has no clock, thread or file. A host passes on the page's commands with [`receive`](Self::receive),
/// calls [`work`](Self::work) when that asks for it or a command has come, and then sends each
/// [message](Self::next_message).
#[derive(Debug)]
pub struct Player {
    limits: Limits,
    /// Counts the runs that it has had.
    run: u32,
    name: String,
    /// The scene as it was loaded, without edits. Restarts keep it.
    original: Scene,
    timeline: Timeline,
    stepper: Stepper,
    pace: Pace,
    /// Whether it was the crowd's end that paused the run, so that it goes on as soon as it has walkers again.
    ran_out: bool,
    samples: Samples,
    look: Look,
    ranges: Ranges,
    selected: Option<u32>,
    editor: Editor,
    search: Search,
    lesson: Option<Lesson>,
    inbox: VecDeque<Request>,
    outbox: VecDeque<Message>,
    /// The ticket of the command that is answered when the timeline settles.
    awaiting: Option<u64>,
    /// The state that the page has, and whether that may be out of date.
    state: (String, bool),
    frames_wanted: u32,
    /// The moment of the last frame, unless something else about it has changed since.
    drawn: Option<f64>,
    /// When the page was last heard from; `None` if that was since the last work.
    heard_at: Option<f64>,
    edited_at: f64,
    /// Whether the last work went to commands, so that it is now the run's turn.
    has_obeyed: bool,
}

impl Player {
    /// A player that is playing `scene`, and shows it under `name`.
    ///
    /// # Errors
    /// If the scene is not valid, names a file, or is beyond `limits`.
    pub fn new(scene: &Scene, name: &str, limits: Limits) -> Result<Self> {
        limits.admit(scene)?;
        scene.validate()?;
        Ok(Self::on(Timeline::new(scene.clone(), limits)?, name, limits))
    }

    /// A player that goes on with `world`, such as a snapshot's, and makes those of `edits` that lie ahead.
    ///
    /// It cannot go back before the world's step. Until it is restarted, its run cannot be saved or shared.
    ///
    /// # Errors
    /// If the world is beyond `limits`.
    pub fn resume(world: World, edits: &[Edit], name: &str, limits: Limits) -> Result<Self> {
        let edits = edits.iter().filter(|edit| edit.step > world.steps_taken()).cloned().collect();
        let mut start = Scene { edits, ..world.scene().clone() };
        limits.admit(&start)?;
        let edits = std::mem::take(&mut start.edits);
        Ok(Self::on(Timeline::from_world(world, start, edits, limits)?, name, limits))
    }

    fn on(timeline: Timeline, name: &str, limits: Limits) -> Self {
        let mut player = Self {
            limits,
            run: 1,
            name: name.into(),
            original: timeline.start().clone(),
            samples: Samples::new(timeline.world(), None, &limits),
            look: Look::new(&timeline.start().view),
            timeline,
            stepper: Stepper::default(),
            pace: Pace::default(),
            ran_out: false,

            ranges: Ranges::default(),
            selected: None,
            editor: Editor::default(),
            search: Search::GRID,
            lesson: None,
            inbox: VecDeque::new(),
            outbox: VecDeque::new(),
            awaiting: None,
            state: (String::new(), true),
            frames_wanted: 0,
            drawn: None,
            heard_at: None,
            edited_at: f64::NEG_INFINITY,
            has_obeyed: false,
        };
        player.post("hello", None, &show::hello(&limits));
        player.post_state();
        player
    }

    /// Has `step` take each step from now on, as a GPU would. Its error pauses the run, and the page shows it.
    pub fn step_with(&mut self, step: impl FnMut(&mut World) -> Result<()> + Send + 'static) {
        self.stepper = Stepper(Some(Box::new(step)));
    }

    /// The world as it is now.
    pub fn world(&self) -> &World {
        self.timeline.world()
    }

    /// Takes a command's JSON, to be carried out by [`work`](Self::work). A bad one is answered with an error.
    pub fn receive(&mut self, text: &str) {
        self.heard_at = None;
        let mut request = match Request::parse(text) {
            Ok(Request { command: Command::Frame, .. }) => {
                self.frames_wanted = (self.frames_wanted + 1).min(MAX_FRAMES_WANTED);
                return;
            }
            Ok(request) => request,
            Err((ticket, error)) => return self.answer(ticket, Err(error)),
        };
        // A drag sends commands faster than a large world takes them. Those that await answers are all kept.
        self.inbox
            .pop_back_if(|earlier| earlier.ticket.is_none() && request.command.absorb(&earlier.command));
        if self.inbox.len() >= MAX_WAITING && !request.command.is_urgent() {
            return self
                .answer(request.ticket, Err(refusal("the studio is still busy with earlier commands")));
        }
        self.inbox.push_back(request);
    }

    /// Does one piece of work: the commands that have come, or else at most a step and a frame.
    ///
    /// `now` is in seconds from any start. Returns the seconds until there is more to do, which are infinite
    /// if only a command can bring more.
    pub fn work(&mut self, now: f64) -> f64 {
        if self.teach(now) {
            return 0.0;
        }
        let is_watched = now - *self.heard_at.get_or_insert(now) < PATIENCE;
        let is_runs_turn = self.has_obeyed;
        self.has_obeyed = !is_runs_turn && self.obey_inbox(now);
        let is_seeking = self.timeline.step() < self.timeline.target();
        self.pace.natural = self.world().scene().steps_per_second();
        self.pace.tick(now, self.timeline.step(), is_watched && !is_seeking);
        if self.has_obeyed {
            return 0.0;
        }
        if self.is_behind(is_watched) {
            self.advance();
        }
        if self.timeline.is_settled() && self.awaiting.is_some() {
            let ticket = self.awaiting.take();
            self.answer(ticket, Ok(Value::Null));
        }
        self.post_frame();

        let is_lesson_due = self.lesson.as_ref().is_some_and(|lesson| lesson.is_due);
        if is_lesson_due || self.is_behind(is_watched) || (is_runs_turn && !self.inbox.is_empty()) {
            return 0.0;
        }
        let for_command = self.inbox.front().map_or(f64::INFINITY, |first| self.delay(&first.command, now));
        self.pace.wait(self.timeline.step()).min(for_command)
    }

    /// The next message for the page.
    pub fn next_message(&mut self) -> Option<Message> {
        self.outbox.pop_front()
    }

    fn is_behind(&self, is_watched: bool) -> bool {
        let is_awaited = is_watched || self.awaiting.is_some() || !self.inbox.is_empty();
        self.pace.is_due(self.timeline.step()) || (is_awaited && !self.timeline.is_settled())
    }

    /// How many seconds a command must still wait; for ever, if it is for the end of a seek.
    fn delay(&self, command: &Command, now: f64) -> f64 {
        match command {
            Command::Tool(_) | Command::Select { .. } | Command::Choose { .. } | Command::Export { .. }
                if !self.timeline.is_settled() =>
            {
                f64::INFINITY
            }
            Command::Tool(tool) if self.pace.playing && tool.handle().is_some() => {
                let gap = LONGEST_DRAG_GAP * self.timeline.edits().len() as f64 / MAX_EDITS as f64;
                (self.edited_at + gap - now).max(0.0)
            }
            _ => 0.0,
        }
    }

    /// Carries out the commands that need not wait, up to the first edit. Returns whether there were any.
    fn obey_inbox(&mut self, now: f64) -> bool {
        let (mut has_obeyed, mut has_edited) = (false, false);
        for Request { ticket, command } in std::mem::take(&mut self.inbox) {
            let is_edit = matches!(command, Command::Tool(_));
            let is_held =
                !self.inbox.is_empty() || (is_edit && has_edited) || self.delay(&command, now) > 0.0;
            // What waits only for its turn, and not for a seek, is still part of the run that it was meant for.
            let may_pass = command.is_urgent() && !(command.starts_afresh() && self.timeline.is_settled());
            if is_held && !may_pass {
                self.inbox.push_back(Request { ticket, command });
                continue;
            }
            self.obey(ticket, command);
            (has_obeyed, has_edited) = (true, has_edited || is_edit);
        }
        if has_edited {
            self.edited_at = now;
        }
        has_obeyed
    }

    fn advance(&mut self) {
        let before = self.timeline.step();
        let outcome = self.timeline.advance(&mut self.stepper);
        self.pace.count(self.timeline.step() - before);
        self.keep_search();
        self.samples.record(self.timeline.world(), &self.limits);
        if let Some(lesson) = &mut self.lesson {
            lesson.is_due = self.timeline.step() > before;
        }
        self.drawn = None;
        self.state.1 |= outcome != Ok(false);
        if self.pace.playing && self.timeline.is_finished() {
            (self.pace.playing, self.ran_out, self.state.1) = (false, true, true);
            self.pace.jump_to(self.timeline.step());
        }
        if let Err(error) = outcome {
            self.pace.playing = false;
            self.answer(None, Err(error));
        }
    }

    fn post_frame(&mut self) {
        let moment = self.pace.moment(self.timeline.step());
        if self.frames_wanted == 0 || self.drawn == Some(moment) {
            return;
        }
        let (timeline, playing) = (&self.timeline, self.pace.playing);
        let is_still = !playing && timeline.is_settled();
        let inspection = self.selected.and_then(|id| Inspected::of(timeline.world(), id));
        if inspection.is_none() && timeline.is_settled() {
            self.state.1 |= self.selected.take().is_some();
        }
        let header = Header {
            timeline,
            moment,
            is_still,
            seeking: timeline.step() < timeline.target() || !(playing || is_still),
            steps_per_second: self.pace.steps_per_second(),
            present: self.samples.present(timeline.world(), is_still, &self.limits),
            samples: self.samples.take_new(timeline.step()),
            inspection,
            focus: (self.editor.chosen.as_ref())
                .and_then(|item| editor::focus(timeline.world(), item, timeline.step() as f64 - moment)),
        };
        let frame = self.look.frame(header, &self.limits);
        self.post_state();
        self.outbox.push_back(Message::Frame(frame));
        (self.drawn, self.frames_wanted) = (Some(moment), self.frames_wanted - 1);
    }

    fn post_state(&mut self) {
        if !std::mem::take(&mut self.state.1) {
            return;
        }
        let world = self.timeline.world();
        let mut state = self.look.state(world);
        state["controls"] = self.ranges.controls(world, self.search, &self.limits).into();
        state["home"] = json!(tools::lure(world.scene(), &self.original));
        state["search"] = self.search.name().into();
        state["measure"] = self.samples.measure().map(Measure::name).into();
        state["editor"] = self.editor.state(world.scene());
        state["notes"] = world.scene().member_notes().into();
        state["run"] = self.run.into();
        state["name"] = self.name.as_str().into();
        state["playing"] = self.pace.playing.into();
        state["speed"] = self.pace.speed().into();
        state["selected"] = self.selected.into();
        let text = message("state", None, &state);
        if text != self.state.0 {
            self.outbox.push_back(Message::Text(text.clone()));
            self.state.0 = text;
        }
    }

    /// Tells the page how a command went, after the state that it led to. Success needs a ticket to be told.
    fn answer(&mut self, ticket: Option<u64>, outcome: Result<Value>) {
        self.post_state();
        match outcome {
            Ok(value) if ticket.is_some() => self.post("reply", ticket, &value),
            Ok(_) => {}
            Err(error) => self.post("error", ticket, &json!({ "message": error.to_string() })),
        }
    }

    fn post(&mut self, kind: &str, ticket: Option<u64>, value: &Value) {
        self.outbox.push_back(Message::Text(message(kind, ticket, value)));
    }
}

pub(crate) fn message(kind: &str, ticket: Option<u64>, value: &Value) -> String {
    format!(r#"{{"type":"{kind}","ticket":{},"value":{value}}}"#, ticket.unwrap_or(0))
}
