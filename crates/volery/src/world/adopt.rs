//! Bringing a world into line with a scene, at the start and after an edit alike.

use std::ops::Range;
use std::sync::Arc;

use super::muster::{Muster, Present};
use super::plan::{Plan, SharedRule};
use super::spare::Spare;
use super::stage::Stage;
use super::{ObstacleId, World, pool};
use crate::crowd::{Clock, Crowd};
use crate::floor::Anchor;
use crate::scene::{Edges, Object, Obstacle, Scene, validate};
use crate::space::edges::Arena;
use crate::space::grid::Grid;
use crate::space::solids::Solids;
use crate::{Error, Result};

impl World {
    /// Makes a valid `scene` the world's. All that can fail comes before anything changes.
    pub(super) fn adopt(&mut self, mut scene: Scene) -> Result<()> {
        scene.may_follow(&self.scene)?;
        validate::room(scene.population(), self.company.ranks())?;
        validate::memory((scene.population() / self.company.ranks()).saturating_sub(self.len()), &scene)?;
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
            self.adopt_flocks(&mut scene, anchor)?;
        }
        scene.count_agents();
        self.renumber_obstacles(&scene.obstacles);
        if scene.dt != self.scene.dt {
            self.epoch = (self.steps, self.time());
        }
        (self.scene, self.edition) = (scene, 0);
        Ok(())
    }

    /// The stage and the plans of a scene of flocks. `own_rule` gives the user's rule for a group, if it has one.
    pub(super) fn lay_out(
        &self,
        scene: &Scene,
        anchor: [f64; 3],
        own_rule: impl Fn(usize, &str) -> Option<SharedRule>,
    ) -> (Stage, Vec<Plan>) {
        let mut stage = Stage {
            anchor,
            arena: Arena::new(&scene.world),
            extent: scene.world.extent(),
            ..self.stage.clone()
        };
        let groups = scene.groups.iter().enumerate();
        let mut plans: Vec<Plan> = groups
            .map(|(at, (name, group))| Plan::new((name, group), scene, &stage, own_rule(at, name)))
            .collect();
        pool::bind(&mut plans, scene);
        let reach = plans.iter().map(|plan| plan.avoid.reach).fold(0.0, f32::max);
        if self.has_other_ground(scene) || reach != stage.solids.reach {
            stage.solids =
                Arc::new(Solids::new(&scene.obstacles, anchor, stage.arena, scene.dimensions(), reach));
        }
        (stage, plans)
    }

    fn has_other_ground(&self, scene: &Scene) -> bool {
        scene.world != self.scene.world || scene.obstacles != self.scene.obstacles
    }

    fn adopt_flocks(&mut self, scene: &mut Scene, anchor: [f64; 3]) -> Result<()> {
        let (dimensions, ground_changed) = (scene.dimensions(), self.has_other_ground(scene));
        let own_rule = |_, name: &str| self.plans.get(self.scene.groups.get_index_of(name)?)?.own_rule();
        let (stage, plans) = self.lay_out(scene, anchor, own_rule);

        let (mut next_id, cast) = (self.next_id, scene.cast());
        let (mut members, mut ids, old_casts) =
            (Vec::new(), Vec::new(), casts(&self.scene, &self.scene.cast()));
        for ((name, group), cast) in scene.groups.iter().zip(casts(scene, &cast)) {
            let present = self.scene.groups.get_index_of(name).map(|at| Present {
                agents: &self.grids[at].agents,
                cast: &old_casts[at],
                old_stage: ground_changed.then_some(&self.stage),
            });
            let (agents, its_ids) =
                Muster { name, group, cast, scene, stage: &stage, company: &self.company }
                    .run(present, &mut next_id)?;
            members.push(agents);
            ids.extend(its_ids);
        }
        scene.objects.iter_mut().for_each(|object| object.agent = None);
        for (at, id) in cast.into_iter().flatten().zip(ids) {
            scene.objects[at].agent = Some(id);
        }

        let mut before: Vec<_> = self.grids.drain(..).zip(self.spares.drain(..)).map(Some).collect();
        for ((name, plan), agents) in scene.groups.keys().zip(&plans).zip(members) {
            let spacing = plan.spacing;
            let kept = self.scene.groups.get_index_of(name).and_then(|at| before[at].take());
            let (mut grid, mut spare) =
                kept.unwrap_or_else(|| (Grid::new(dimensions, spacing), Spare::new(dimensions)));
            spare.edited |= agents.is_some() || grid.spacing != spacing;
            grid.spacing = spacing;
            grid.agents = agents.unwrap_or(grid.agents);
            grid.agents.keep_memory(plan.rule.has_memory());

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

/// The objects of a [`Scene::cast`].
fn casts<'a>(scene: &'a Scene, cast: &[Vec<usize>]) -> Vec<Vec<&'a Object>> {
    cast.iter().map(|places| places.iter().map(|&at| &scene.objects[at]).collect()).collect()
}
