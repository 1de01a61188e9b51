//! The choice of neighbour search. It changes no run, so it is the player's and not the timeline's.

use volery::{Error, Result, Search};

use super::Player;
use crate::refusal;

impl Player {
    pub(super) fn choose_search(&mut self, name: &str) -> Result<()> {
        let search = Search::ALL.into_iter().find(|search| search.name() == name);
        let search = search.ok_or_else(|| Error::new("search", "must be grid, brute, kd-tree or bvh"))?;
        self.limits.check_search(self.world(), search)?;
        self.timeline.set_search(search)?;
        self.search = search;
        Ok(())
    }

    /// Gives the chosen search to a world that has changed or been replaced, unless that has outgrown it.
    pub(super) fn keep_search(&mut self) {
        if self.search != Search::GRID && self.world().scene().is_crowd() {
            (self.search, self.state.1) = (Search::GRID, true);
        }
        if self.limits.check_search(self.world(), self.search).is_err() {
            let message = format!("the flock has outgrown `{}`, so the grid takes over", self.search.name());
            (self.search, self.state.1) = (Search::GRID, true);
            self.answer(None, Err(refusal(message)));
        }
        self.timeline.set_search(self.search).ok();
    }
}
