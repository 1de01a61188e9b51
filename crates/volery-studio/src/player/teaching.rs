//! Running a lesson's experiment, one trial after the other.

use volery::{Result, Search};

use super::Player;
use crate::lessons::{Lesson, Next};

impl Player {
    pub(super) fn start_lesson(&mut self, name: &str) -> Result<()> {
        let lesson = Lesson::new(name)?;
        self.end_lesson("stopped");
        self.search = Search::GRID;
        self.pace.set_speed(lesson.speed())?;
        self.set_playing(true);
        self.lesson = Some(lesson);
        self.next_trial()
    }

    /// Leaves the run at hand to the user, at its natural speed.
    pub(super) fn end_lesson(&mut self, status: &str) {
        if let Some(lesson) = self.lesson.take() {
            self.pace.set_speed(1.0).ok();
            self.state.1 = true;
            self.post("lesson", None, &lesson.report(status));
        }
    }

    /// Shows the experiment the world, if it has not seen it yet. Returns whether that was all for now.
    pub(super) fn teach(&mut self, now: f64) -> bool {
        let Some(lesson) = self.lesson.as_mut().filter(|lesson| lesson.is_due) else { return false };
        let next = lesson.watch(self.timeline.world(), now);
        if next == Next::Step && lesson.has_news() {
            let report = lesson.report("running");
            self.post("lesson", None, &report);
        } else if next == Next::Trial {
            let outcome = self.next_trial();
            self.answer(None, outcome.map(|()| ().into()));
        }
        next != Next::Step
    }

    fn next_trial(&mut self) -> Result<()> {
        let Some(text) = self.lesson.as_mut().and_then(Lesson::next_trial) else {
            self.end_lesson("done");
            return Ok(());
        };
        (self.drawn, self.state.1) = (None, true);
        let outcome = self.limits.read(&text).and_then(|scene| self.load(scene, "lesson"));
        outcome.inspect_err(|_| self.end_lesson("stopped"))
    }
}
