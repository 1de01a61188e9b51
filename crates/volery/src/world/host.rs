//! What a program that embeds a world does in every frame: it moves things itself, and hears what has happened.

use super::World;
use super::plan::Plan;
use crate::lanes::Vector;
use crate::scene::{Group, Model, padded, validate};
use crate::space::columns::{self, State};
use crate::{Error, Result};

/// Something that happened to an agent in a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// The agent's id.
    pub id: u32,
}

/// What can happen to an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum EventKind {
    /// It came in, from a source or by one of the scene's edits.
    Entered,
    /// A walker passed a waypoint.
    Waypoint,
    /// A walker reached its destination, or another agent came near the point of `arrive` or the end of its `path`.
    Arrived,
    /// A walker that had arrived is gone.
    Left,
}

/// An agent that the host moves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Driven {
    pub id: u32,
    pub position: [f64; 3],
    pub velocity: [f64; 3],
}

/// The places in `ids` of those of `driven`, which ascend by id, that are there.
pub(crate) fn places<'a>(driven: &'a [Driven], ids: &'a [u32]) -> impl Iterator<Item = (usize, &'a Driven)> {
    let (ids, low, high) = match (driven.first(), driven.last()) {
        (Some(first), Some(last)) => (ids, first.id, last.id),
        _ => (&[][..], 0, 0),
    };
    let likely = ids.iter().enumerate().filter(move |(_, id)| id.wrapping_sub(low) <= high - low);
    likely.filter_map(|(at, id)| Some((at, &driven[driven.binary_search_by_key(id, |it| it.id).ok()?])))
}

impl World {
    /// What happened in the last step, by kind and then by id.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Takes an agent out of its model's hands. Every step from now on ends with it at `position`, within the
    /// edges, until it is driven elsewhere or [released](World::release). Others see it go at `velocity`.
    ///
    /// A driven walker is not kept out of walls or other walkers, and arrives nowhere.
    ///
    /// # Errors
    /// If there is no such agent, or the vectors do not suit the world.
    pub fn drive(&mut self, id: u32, position: &[f64], velocity: &[f64]) -> Result<()> {
        self.check_point("position", position)?;
        self.check_point("velocity", velocity)?;
        let driven = Driven { id, position: padded(position), velocity: padded(velocity) };
        match self.driven.binary_search_by_key(&id, |it| it.id) {
            Ok(at) => self.driven[at] = driven,
            Err(at) if self.all_grids().any(|grid| grid.agents.ids().contains(&id)) => {
                self.driven.insert(at, driven);
            }
            Err(_) => return Err(Error::new("id", format!("no agent has the id {id}"))),
        }
        Ok(())
    }

    /// Gives an agent back to its model, and returns whether it was [driven](World::drive).
    pub fn release(&mut self, id: u32) -> bool {
        let Ok(at) = self.driven.binary_search_by_key(&id, |it| it.id) else { return false };
        self.driven.remove(at);
        if let Some(crowd) = &mut self.crowd {
            crowd.release(id, self.set);
        }
        true
    }

    /// Moves the middle of a swarm's box. It is what setting `position` does, but cheap enough for every frame.
    ///
    /// # Errors
    /// If the group is not a swarm, or the point does not suit the world.
    pub fn move_volume(&mut self, group: &str, center: &[f64]) -> Result<()> {
        self.move_point(group, center, "is not a swarm", |group| match &mut group.model {
            Model::Swarm(swarm) => Some(swarm.position.get_or_insert_default()),
            _ => None,
        })
    }

    /// Moves the point of a group's `arrive`, or else of its `seek` or `home`. It is cheap enough for every frame.
    ///
    /// # Errors
    /// If the group has none of those, or the point does not suit the world.
    pub fn move_target(&mut self, group: &str, point: &[f64]) -> Result<()> {
        self.move_point(group, point, "has no `arrive`, `seek` or `home`", |group| {
            let Group { arrive, seek, home, .. } = group;
            (arrive.as_mut().map(|it| &mut it.point))
                .or(seek.as_mut().map(|it| &mut it.point))
                .or_else(|| home.as_mut().map(|it| it.center.get_or_insert_default()))
        })
    }

    fn move_point(
        &mut self,
        name: &str,
        to: &[f64],
        fault: &str,
        point: impl FnOnce(&mut Group) -> Option<&mut Vec<f64>>,
    ) -> Result<()> {
        let moved = validate::group_index(name, &self.scene)?;
        self.check_point("point", to)?;
        let point = point(&mut self.scene.groups[moved]);
        to.clone_into(point.ok_or_else(|| Error::new(format!("groups.{name}"), fault))?);
        for (at, (other, group)) in self.scene.groups.iter().enumerate() {
            if at == moved || group.model.predator().is_some_and(|predator| predator.hunts == name) {
                self.plans[at] =
                    Plan::new((other, group), &self.scene, &self.stage, self.plans[at].own_rule());
            }
        }
        super::pool::bind(&mut self.plans, &self.scene);
        Ok(())
    }

    /// Puts the driven agents of each flock where the host wants them, among those that have just moved.
    pub(super) fn move_driven(&mut self) {
        for (grid, spare) in self.grids.iter().zip(&mut self.spares) {
            for (at, &Driven { id, position, velocity }) in places(&self.driven, grid.agents.ids()) {
                let state =
                    self.stage.given(id, &position, &velocity).unwrap_or_else(|_| grid.agents.get(at));
                spare.agents.set(at, State { id, ..state });
            }
        }
    }

    /// Notes those of each flock who have just moved to within reach of a goal.
    pub(super) fn note_arrivals(&mut self) {
        for ((plan, grid), spare) in self.plans.iter().zip(&self.grids).zip(&self.spares) {
            for &(goal, within) in &plan.urges.goals {
                let is_there = |positions, at| {
                    let offset = Vector(columns::point(positions, at)) - Vector(goal);
                    self.stage.arena.shortest(offset).squared() <= within * within
                };
                crate::parallel::keep_capacity(&mut self.events, 64);
                for (at, &id) in grid.agents.ids().iter().enumerate() {
                    if is_there(&spare.agents.position, at) && !is_there(&grid.agents.position, at) {
                        self.events.push(Event { kind: EventKind::Arrived, id });
                    }
                }
            }
        }
    }
}
