//! Undo and redo, by keeping the scenes themselves. Those stay right wherever the timeline has gone since.

use volery::{Result, Scene};

use super::Action;
use crate::command::{Handle, Tool};
use crate::limits::bulk;
use crate::refusal;

/// The most changes that can be undone, and the most values that their scenes may have in all.
const MAX_CHANGES: usize = 200;
const MAX_BULK: usize = 3_000_000;

#[derive(Debug, Default)]
pub struct History {
    past: Vec<Scene>,
    future: Vec<Scene>,
    /// What the last change held, and in which gesture. More of the same is the same change.
    last: Option<(Handle, Option<u64>)>,
}

impl History {
    /// Whether there is something to undo, and to redo.
    pub fn offers(&self) -> [bool; 2] {
        [!self.past.is_empty(), !self.future.is_empty()]
    }

    /// The scene to go `back` to, or else forward.
    pub fn next(&self, back: bool) -> Result<&Scene> {
        let (scenes, word) = if back { (&self.past, "undo") } else { (&self.future, "redo") };
        scenes.last().ok_or_else(|| refusal(format!("there is nothing to {word}")))
    }

    /// Notes that `tool` has made `after` of `before`.
    pub fn note(&mut self, tool: &Tool, before: Scene, after: &Scene) {
        let gesture = match tool {
            Tool::Editor(Action::Undo {}) => return self.shift(true, before),
            Tool::Editor(Action::Redo {}) => return self.shift(false, before),
            _ if before == *after => return,
            Tool::Editor(Action::Property { gesture, .. }) => *gesture,
            _ => None,
        };
        let held = tool.handle().map(|handle| (handle, gesture));
        if held.is_none() || held != self.last {
            self.past.push(before);
        }
        (self.future, self.last) = (Vec::new(), held);
        let most = (MAX_BULK / bulk(after).max(1)).clamp(1, MAX_CHANGES);
        self.past.drain(..self.past.len().saturating_sub(most));
    }

    fn shift(&mut self, back: bool, left: Scene) {
        let (from, to) =
            if back { (&mut self.past, &mut self.future) } else { (&mut self.future, &mut self.past) };
        from.pop();
        to.push(left);
        self.last = None;
    }
}
