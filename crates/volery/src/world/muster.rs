//! Who is in a flock at the start or after an edit: those who stay, the members who join, and any others.

use std::collections::{HashMap, HashSet};

use super::adopt::take_ids;
use super::slab::Company;
use super::stage::{Stage, set_off};
use crate::Result;
use crate::scene::{Agents, Group, Object, Scene};
use crate::space::columns::{Columns, State};

/// A group as a scene wants it.
pub(super) struct Muster<'a> {
    pub name: &'a str,
    pub group: &'a Group,
    /// Its members that exist.
    pub cast: Vec<&'a Object>,
    pub scene: &'a Scene,
    pub stage: &'a Stage,
    /// Those who hold the rest of its agents, and place their share of the new ones.
    pub company: &'a Company,
}

/// A group as it is.
#[derive(Clone, Copy)]
pub(super) struct Present<'a> {
    pub agents: &'a Columns,
    pub cast: &'a [&'a Object],
    /// The stage that they are on, if it is to change.
    pub old_stage: Option<&'a Stage>,
}

impl Muster<'_> {
    /// The group's agents, or `None` if they are those `present`, and the id of each of its cast.
    pub fn run(&self, present: Option<Present>, next_id: &mut u32) -> Result<(Option<Columns>, Vec<u32>)> {
        let population = self.group.population_with(self.cast.len());
        let present = present.filter(|_| self.group.agents.is_none());
        let before: HashMap<&str, &Object> =
            present.iter().flat_map(|it| it.cast).map(|&object| (object.name.as_str(), object)).collect();
        let was = |object: &Object| {
            before.get(object.name.as_str()).and_then(|old| Some((old.agent?, &old.position)))
        };
        let (mut staying, mut moved) = (HashSet::new(), HashMap::new());
        for (object, (id, position)) in self.cast.iter().filter_map(|object| Some((object, was(object)?))) {
            staying.insert(id);
            moved.extend((*position != object.position).then_some((id, &object.position)));
        }
        let is_same_cast =
            staying.len() == before.len() && staying.len() == self.cast.len() && moved.is_empty();
        let ids = || self.cast.iter().filter_map(|object| Some(was(object)?.0)).collect();
        if let Some(Present { agents, old_stage: None, .. }) = present
            && is_same_cast
            && self.company.total(agents.len())? == population
        {
            return Ok((None, ids()));
        }

        let mut agents =
            present.map_or_else(|| Columns::new(self.scene.dimensions()), |it| it.agents.clone());
        let members: HashSet<u32> = before.values().filter_map(|object| object.agent).collect();
        self.keep_oldest(&mut agents, population - self.cast.len(), &members, &staying)?;
        if let Some(old_stage) = present.and_then(|it| it.old_stage) {
            carry_over(&mut agents, old_stage, self.stage)?;
        }
        for at in 0..if moved.is_empty() { 0 } else { agents.len() } {
            let state = agents.get(at);
            if let Some(position) = moved.get(&state.id) {
                agents.set(
                    at,
                    State { position: self.stage.admit(self.stage.local(position), state.id)?, ..state },
                );
            }
        }

        let mut fresh = take_ids(next_id, population - self.company.total(agents.len())?)?;
        let joining: Vec<&Object> =
            self.cast.iter().copied().filter(|object| was(object).is_none()).collect();
        self.fill(&mut agents, fresh.clone(), &joining)?;
        let ids =
            self.cast.iter().filter_map(|object| was(object).map(|(id, _)| id).or_else(|| fresh.next()));
        Ok((Some(agents), ids.collect()))
    }

    /// Adds agents with these `ids`, the first of whom are the members `joining`.
    fn fill(&self, agents: &mut Columns, ids: std::ops::Range<u32>, joining: &[&Object]) -> Result<()> {
        let Self { group, scene, stage, .. } = *self;
        let mine = self.company.portion(ids.len());
        let mut rows = match &group.agents {
            Some(Agents::File(_)) => return Err(Agents::unread().under(format!("groups.{}", self.name))),
            Some(Agents::Rows(rows)) => Some(rows.iter().skip(mine.start)),
            None => None,
        };
        let (first, nursery) = (agents.len(), stage.nursery(scene, group));
        agents.resize(first + mine.len());
        for (at, nth) in (first..).zip(mine) {
            let id = ids.start + nth as u32;
            let state = match (rows.as_mut().and_then(Iterator::next), joining.get(nth)) {
                (Some(row), _) => stage.given(id, &row[..scene.dimensions()], &row[scene.dimensions()..])?,
                (_, Some(object)) => {
                    set_off(scene, group, id, stage.admit(stage.local(&object.position), id)?)
                }
                _ => set_off(scene, group, id, stage.free_spot(scene, id, nursery)?),
            };
            agents.set(at, state);
        }
        Ok(())
    }

    /// Keeps those `members` who are `staying`, and the oldest `count` of the others.
    fn keep_oldest(
        &self,
        agents: &mut Columns,
        count: usize,
        members: &HashSet<u32>,
        staying: &HashSet<u32>,
    ) -> Result<()> {
        let others = agents.ids().iter().copied().filter(|id| !members.contains(id)).collect();
        let first_to_go = self.company.nth_lowest(others, count)?.unwrap_or(u32::MAX);
        agents.retain(|id| if members.contains(&id) { staying.contains(&id) } else { id < first_to_go });
        Ok(())
    }
}

/// Moves agents from one stage to the same place on another, or to the nearest free one.
fn carry_over(agents: &mut Columns, from: &Stage, to: &Stage) -> Result<()> {
    for at in 0..agents.len() {
        let state = agents.get(at);
        let shifted =
            |axis: usize| (f64::from(state.position[axis]) + (from.anchor[axis] - to.anchor[axis])) as f32;
        agents.set(at, State { position: to.admit(std::array::from_fn(shifted), state.id)?, ..state });
    }
    Ok(())
}
