//! Changes between steps. An edit that fails leaves the world as it was.

use serde_json::Value;

use super::World;
use super::adopt::take_ids;
use crate::lanes::{Dice, Purpose, Vector, Word};
use crate::scene::{Edit, MAX_AGENTS, Obstacle, Scene, Setting, validate};
use crate::space::columns::{Columns, State};
use crate::{Error, Result};

/// Names an obstacle for as long as it is in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObstacleId(pub u64);

impl World {
    /// Changes one parameter, named by its dotted path as in [`Scene::set`].
    ///
    /// # Errors
    /// As for [`World::edit`].
    pub fn set(&mut self, path: &str, value: impl Into<Value>) -> Result<()> {
        self.apply(&[Setting::new(path, value)])
    }

    /// Changes several parameters at once.
    ///
    /// # Errors
    /// As for [`World::edit`].
    pub fn apply(&mut self, settings: &[Setting]) -> Result<()> {
        let mut scene = self.scene.clone();
        scene.apply(settings)?;
        self.adopt(scene)
    }

    /// Changes anything in the scene, and carries the agents over.
    ///
    /// A higher `count` adds agents at random, a lower one removes the newest, and `agents` replaces the
    /// group's. Agents that end up in an obstacle or beyond an edge move to the nearest free point.
    ///
    /// ```
    /// use volery::{Scene, World, scene::Edges};
    ///
    /// let mut world = World::new(&Scene::builtin("standard")?)?;
    /// world.edit(|scene| scene.world.edges = Edges::Steer)?;
    /// # Ok::<(), volery::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the changed scene is not valid, has another dimension, or leaves no room between its obstacles.
    pub fn edit(&mut self, change: impl FnOnce(&mut Scene)) -> Result<()> {
        let mut scene = self.scene.clone();
        change(&mut scene);
        scene.validate_for(self.company.ranks())?;
        // The length of a run and its looks are nothing to the agents.
        let Scene { steps, view, .. } = &self.scene;
        if self.scene == (Scene { steps: *steps, view: view.clone(), ..scene.clone() }) {
            self.scene = scene;
            return Ok(());
        }
        self.adopt(scene)
    }

    /// Makes an edit now, whatever its `step`.
    ///
    /// # Errors
    /// As for [`World::edit`], [`World::add_agent`] and [`World::startle`].
    pub fn perform(&mut self, edit: &Edit) -> Result<()> {
        let changed = edit.settle(&self.scene)?;
        // With all checked, only an agent that finds no room or no way can still fail after the settings.
        let before = (usize::from(changed.is_some()) + edit.add.iter().len() + edit.send.iter().len() > 1)
            .then(|| self.clone());
        changed.map(|scene| self.adopt(scene)).transpose()?;
        let added = edit.add.iter().try_for_each(|agent| match agent.position[..] {
            [x, y] if self.crowd.is_some() => self.add_walker(&agent.group, [x, y], agent.goal).map(drop),
            _ => self.add_agent(&agent.group, &agent.position, &agent.velocity).map(drop),
        });
        added.and_then(|()| edit.send.iter().try_for_each(|new| self.send(new.id, new.goal))).inspect_err(
            |_| {
                if let Some(before) = before {
                    *self = before;
                }
            },
        )?;
        edit.startle.as_ref().map(|startle| self.startle(&startle.center, startle.radius)).transpose()?;
        self.sort();
        Ok(())
    }

    /// Replaces the edits to come with those of `edits`, in the order of their steps, that lie ahead.
    pub fn schedule(&mut self, edits: &[Edit]) {
        self.edits = edits.iter().filter(|edit| edit.step > self.steps).cloned().collect();
        self.next_edit = 0;
    }

    /// The scheduled edits that are still to come.
    pub fn edits_to_come(&self) -> &[Edit] {
        &self.edits[self.next_edit..]
    }

    /// Why the first scheduled edit that failed did so. The run went on without it.
    ///
    /// Validation finds all faults of a scene's own edits but two: leaving no room, and leaving a walker no way.
    pub fn failed_edit(&self) -> Option<&Error> {
        self.failed_edit.as_ref()
    }

    /// Makes the scheduled edits of the step just reached.
    pub(super) fn perform_due(&mut self) {
        let edits = self.edits.clone();
        while let Some(edit) = edits.get(self.next_edit).filter(|edit| edit.step <= self.steps) {
            if let Err(error) = self.perform(edit) {
                self.failed_edit.get_or_insert(error.under(format!("edits.{}", self.next_edit)));
                // It may have failed here alone, so that the ranks are out of step.
                if self.company.ranks() > 1 {
                    return;
                }
            }
            self.next_edit += 1;
        }
    }

    /// Adds an agent to a group, and returns its id. Ids are never given out twice. A walker starts at rest.
    ///
    /// # Errors
    /// If there is no such group, or the vectors do not suit the world.
    pub fn add_agent(&mut self, group: &str, position: &[f64], velocity: &[f64]) -> Result<u32> {
        let (name, group) = (group, validate::group_index(group, &self.scene)?);
        self.check_point("position", position)?;
        self.check_point("velocity", velocity)?;
        if self.crowd.is_some() {
            return self.add_walker(name, [position[0], position[1]], None);
        }
        let most = self.company.ranks().saturating_mul(MAX_AGENTS as usize);
        if self.company.total(self.len())? >= most {
            return Err(Error::new("", format!("a world holds at most {most} agents")));
        }
        let mut next_id = self.next_id;
        let state = self.stage.given(take_ids(&mut next_id, 1)?.start, position, velocity)?;
        self.next_id = next_id;
        if self.company.rank() == 0 {
            self.change_agents(group, |agents| agents.push(state));
        }
        self.recount(group, self.company.total(self.grids[group].agents.len())?);
        Ok(state.id)
    }

    /// Removes the agents with these ids, and returns how many there were. It takes one pass over the
    /// world, so remove many in one call. A member leaves its group, and its object becomes scenery.
    pub fn remove_agents(&mut self, ids: impl IntoIterator<Item = u32>) -> usize {
        let (mut ids, before): (Vec<u32>, _) = (ids.into_iter().collect(), self.len());
        ids.sort_unstable();
        let doomed = |id: &u32| ids.binary_search(id).is_ok();
        let time = self.time();
        self.driven.retain(|driven| !doomed(&driven.id));
        self.scene.dismiss(doomed);
        if let Some(crowd) = &mut self.crowd {
            crowd.remove(|id| doomed(&id), time, self.set);
        }
        for group in 0..self.grids.len() {
            if self.grids[group].agents.ids().iter().any(doomed) {
                self.change_agents(group, |agents| agents.retain(|id| !doomed(&id)));
                self.recount(group, self.grids[group].agents.len());
            }
        }
        before - self.len()
    }

    /// Sends every agent within `radius` of `point` straight away from it at top speed, and returns how
    /// many there were. Alignment carries the fright on through the flock. Walkers take no notice.
    ///
    /// # Errors
    /// If the point does not suit the world, or the radius is out of range.
    pub fn startle(&mut self, point: &[f64], radius: f64) -> Result<usize> {
        self.check_point("point", point)?;
        validate::radius(radius).map_err(|error| error.under("radius"))?;
        let (arena, center) = (self.stage.arena, Vector(self.stage.local(point)));
        let (seed, step, mut startled) = (self.scene.seed, self.steps, 0);
        for group in 0..self.grids.len() {
            let speed = self.plans[group].agility.max_speed;
            self.change_agents(group, |agents| {
                for at in 0..agents.len() {
                    let state = agents.get(at);
                    let away = arena.shortest(Vector(state.position) - center);
                    if f64::from(away.length()) < radius {
                        let any_way =
                            Dice::new(seed, step, Word(state.id)).heading(Purpose::PART, agents.dimensions);
                        let away = Vector::select(away.is_some(), away, Vector(any_way));
                        agents.set(at, State { velocity: away.with_length(speed).0, ..state });
                        startled += 1;
                    }
                }
            });
        }
        Ok(startled)
    }

    /// Adds an obstacle. Agents inside it move out.
    ///
    /// # Errors
    /// As for [`World::edit`].
    pub fn add_obstacle(&mut self, obstacle: Obstacle) -> Result<ObstacleId> {
        self.edit(|scene| scene.obstacles.push(obstacle))?;
        Ok(self.obstacle_ids[self.obstacle_ids.len() - 1])
    }

    /// Removes an obstacle, and returns it.
    ///
    /// # Errors
    /// If there is none with this id.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<Obstacle> {
        let at = self.obstacle_ids.iter().position(|&other| other == id);
        let at = at.ok_or_else(|| Error::new("obstacles", format!("none has the id {}", id.0)))?;
        let (mut scene, mut ids) = (self.scene.clone(), self.obstacle_ids.clone());
        let obstacle = scene.obstacles.remove(at);
        ids.remove(at);
        self.adopt(scene)?;
        self.obstacle_ids = ids;
        Ok(obstacle)
    }

    /// The obstacles with their ids, in the order of [`Scene::obstacles`].
    pub fn obstacles(&self) -> impl ExactSizeIterator<Item = (ObstacleId, &Obstacle)> {
        self.obstacle_ids.iter().copied().zip(&self.scene.obstacles)
    }

    pub(super) fn check_point(&self, name: &str, point: &[f64]) -> Result<()> {
        validate::point(point, self.scene.dimensions()).map_err(|error| error.under(name))
    }

    /// Changes a flock's agents in place, so that it is sorted again and sent again to any device.
    pub(super) fn change_agents(&mut self, group: usize, change: impl FnOnce(&mut Columns)) {
        change(&mut self.grids[group].agents);
        (self.spares[group].edited, self.edition) = (true, 0);
    }

    fn recount(&mut self, group: usize, population: usize) {
        let members =
            if self.scene.groups[group].members.is_some() { self.scene.cast()[group].len() } else { 0 };
        self.scene.groups[group].set_population(population, members);
    }
}
