//! Bringing a world into line with a scene, at the start and after an edit alike.

use std::ops::Range;
use std::sync::Arc;

use super::plan::Plan;
use super::spare::Spare;
use super::stage::Stage;
use super::{ObstacleId, World};
use crate::crowd::{Clock, Crowd};
use crate::floor::Anchor;
use crate::scene::{Agents, Edges, Group, Obstacle, Scene};
use crate::space::columns::{Columns, State};
use crate::space::edges::Arena;
use crate::space::grid::{Grid, Spacing};
use crate::space::solids::Solids;
use crate::{Error, Result};

impl World {
    /// Makes a valid `scene` the world's. All that can fail comes before anything changes.
    pub(super) fn adopt(&mut self, mut scene: Scene) -> Result<()> {
        scene.may_follow(&self.scene)?;
        if !scene.edits.is_empty() {
            return Err(Error::new("edits", "cannot be changed this way during a run")
                .with_help("use `World::schedule`"));
        }
        let anchor = if scene.world.edges == Edges::Open { self.stage.anchor } else { scene.world.corner() };
        if scene.is_crowd() {
            let (mut next_id, clock) =
                (self.next_id, Clock { seed: scene.seed, dt: scene.dt as f32, ..self.clock() });
            let before = self.crowd.as_deref().map(|crowd| (crowd, &self.scene));
            let crowd =
                Crowd::new(&scene, Anchor([anchor[0], anchor[1]]), before, &mut next_id, (clock, self.set))?;
            (self.crowd, self.next_id, self.stage.anchor) = (Some(crowd.into()), next_id, anchor);
        } else {
            self.adopt_flocks(&scene, anchor)?;
        }
        scene.count_agents();
        self.renumber_obstacles(&scene.obstacles);
        if scene.dt != self.scene.dt {
            self.epoch = (self.steps, self.time());
        }
        self.scene = scene;
        Ok(())
    }

    fn adopt_flocks(&mut self, scene: &Scene, anchor: [f64; 3]) -> Result<()> {
        let dimensions = scene.dimensions();
        let mut stage = Stage {
            anchor,
            arena: Arena::new(&scene.world),
            extent: scene.world.extent(),
            ..self.stage.clone()
        };
        let plans: Vec<Plan> =
            scene.groups.iter().map(|(name, group)| Plan::new(name, group, scene, &stage)).collect();
        let reach = |plans: &[Plan]| plans.iter().map(|plan| plan.avoid.reach).fold(0.0, f32::max);
        let ground_changed = scene.world != self.scene.world || scene.obstacles != self.scene.obstacles;
        if ground_changed || reach(&plans) != reach(&self.plans) {
            stage.solids =
                Arc::new(Solids::new(&scene.obstacles, anchor, stage.arena, dimensions, reach(&plans)));
        }

        let mut next_id = self.next_id;
        let mut members = Vec::new();
        for (name, group) in &scene.groups {
            let kept = self.scene.groups.get_index_of(name).filter(|_| group.agents.is_none());
            let kept = kept.map(|at| &self.grids[at].agents);
            if !ground_changed && kept.is_some_and(|kept| kept.len() == group.population()) {
                members.push(None);
                continue;
            }
            let mut agents = kept.cloned().unwrap_or_else(|| Columns::new(dimensions));
            keep_oldest(&mut agents, group.population());
            if ground_changed {
                carry_over(&mut agents, &self.stage, &stage)?;
            }
            fill(&mut agents, name, group, scene, &stage, &mut next_id)?;
            members.push(Some(agents));
        }

        let mut before: Vec<_> = self.grids.drain(..).zip(self.spares.drain(..)).map(Some).collect();
        for ((name, plan), agents) in scene.groups.keys().zip(&plans).zip(members) {
            let spacing = Spacing::new(plan.sight.reach, &stage.arena);
            let kept = self.scene.groups.get_index_of(name).and_then(|at| before[at].take());
            let (mut grid, mut spare) =
                kept.unwrap_or_else(|| (Grid::new(dimensions, spacing), Spare::new(dimensions)));
            spare.edited |= agents.is_some() || grid.spacing != spacing;
            grid.spacing = spacing;
            grid.agents = agents.unwrap_or(grid.agents);

            self.grids.push(grid);
            self.spares.push(spare);
        }
        (self.stage, self.plans, self.next_id) = (stage, plans, next_id);
        Ok(())
    }

    /// Obstacles keep their ids by their place in the list if it is as long as before, so that one can
    /// move. Otherwise those that are still there keep them.
    fn renumber_obstacles(&mut self, obstacles: &[Obstacle]) {
        if obstacles.len() == self.obstacle_ids.len() {
            return;
        }
        let mut before = self.scene.obstacles.iter().zip(&self.obstacle_ids);
        let ids = obstacles.iter().map(|obstacle| {
            let mut rest = before.clone();
            if let Some((_, &id)) = rest.find(|&(old, _)| old == obstacle) {
                before = rest;
                return id;
            }
            self.next_obstacle_id += 1;
            ObstacleId(self.next_obstacle_id - 1)
        });
        self.obstacle_ids = ids.collect();
    }
}

/// The next `count` ids.
pub(crate) fn take_ids(next_id: &mut u32, count: usize) -> Result<Range<u32>> {
    let end = next_id
        .checked_add(count as u32)
        .ok_or_else(|| Error::new("", "the world has used up its 2³² ids"))?;
    Ok(std::mem::replace(next_id, end)..end)
}

fn keep_oldest(agents: &mut Columns, count: usize) {
    if count < agents.len() {
        let first_to_go = *agents.ids().to_vec().select_nth_unstable(count).1;
        agents.retain(|id| id < first_to_go);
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

/// Adds the agents that `group` still lacks.
fn fill(
    agents: &mut Columns,
    name: &str,
    group: &Group,
    scene: &Scene,
    stage: &Stage,
    next_id: &mut u32,
) -> Result<()> {
    let first = agents.len();
    let slots = (first..).zip(take_ids(next_id, group.population() - first)?);
    agents.resize(group.population());
    match &group.agents {
        Some(Agents::File(_)) => return Err(Agents::unread().under(format!("groups.{name}"))),
        Some(Agents::Rows(rows)) => {
            for ((at, id), row) in slots.zip(rows) {
                let (position, velocity) = row.split_at(scene.dimensions());
                agents.set(at, stage.given(id, position, velocity)?);
            }
        }
        None => {
            for (at, id) in slots {
                agents.set(at, stage.scattered(scene, id, group.model.speeds()[1] as f32)?);
            }
        }
    }
    Ok(())
}
