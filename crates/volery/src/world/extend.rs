//! A user's own rule in place of a model's, and another neighbour search in place of the grid.

use super::spare::Spare;
use super::{World, plan};
use crate::models::Rule;
use crate::scene::validate;
use crate::space::search::Search;
use crate::{Error, Result};

impl World {
    /// Moves a flock by a [rule of your own](crate::model) from now on. Its edges, steering and field of view are
    /// still those of the scene, which does not record the rule.
    ///
    /// # Errors
    /// If there is no such flock, or the rule's radius is out of range.
    pub fn set_rule(&mut self, group: &str, rule: impl Rule) -> Result<()> {
        let group = validate::group_index(group, &self.scene)?;
        let rule = plan::admit(rule)?;
        let plan =
            self.plans.get_mut(group).ok_or_else(|| Error::new("", "walkers cannot have another rule"))?;
        (plan.rule, plan.is_own_rule) = (rule, true);
        self.adopt(self.scene.clone())
    }

    /// How flocks find their neighbours.
    pub fn search(&self) -> Search {
        self.search
    }

    /// Chooses how flocks find their neighbours, and builds that search. It changes only their speed.
    ///
    /// # Errors
    /// If the world has walkers, who know only the grid.
    pub fn set_search(&mut self, search: Search) -> Result<()> {
        if self.crowd.is_some() && search != Search::GRID {
            return Err(Error::new("", format!("walkers cannot use the search `{}`", search.name()))
                .with_help("they have only `grid`"));
        }
        self.search = search;
        self.spares.iter_mut().for_each(|spare| spare.edited |= search == Search::GRID);
        self.for_each_group(Spare::take_edited);
        Ok(())
    }
}
