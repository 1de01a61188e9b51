//! What the host does to a running simulation. A call that fails changes nothing.

use serde_json::Value;

use super::Simulation;
use crate::scene::{Setting, validate};
use crate::{Result, Scene, World};

impl Simulation {
    /// Adds an agent with a handle to a group, and returns its id. `velocity` is a length per second.
    ///
    /// A walker starts at rest, at the nearest free spot.
    ///
    /// # Errors
    /// If the handle is taken, there is no such group, or the world has no place for the agent.
    pub fn spawn(&mut self, handle: u64, group: &str, position: [f32; 3], velocity: [f32; 3]) -> Result<u32> {
        self.check_free(handle)?;
        let (index, dimensions) = (validate::group_index(group, self.world.scene())?, self.dimensions());
        let (position, velocity) = (self.point(position), self.velocity(velocity, index));
        let id = self.world.add_agent(group, &position[..dimensions], &velocity[..dimensions])?;
        self.tracker.welcome(&self.world, index, id);
        self.tag_newcomers();
        self.bind(handle, id).map(|()| id)
    }

    /// Removes an agent and frees its handle. It is gone from all reads at once. The world drops all such
    /// agents in one pass, before its next step or edit.
    ///
    /// # Errors
    /// If the handle is not bound.
    pub fn remove(&mut self, handle: u64) -> Result<()> {
        let row = self.bound_row(handle)?;
        self.unbind(handle);
        self.tags[row].is_removed = true;
        self.removed.push(self.tags[row].id);
        Ok(())
    }

    /// Takes an agent out of its model's hands: each step ends with it at `position`, until it is driven
    /// elsewhere or [released](Simulation::release). It faces along `velocity`, a length per second, and others
    /// see it go that way.
    ///
    /// # Errors
    /// If the handle is not bound, or the vectors do not suit the world.
    pub fn drive(&mut self, handle: u64, position: [f32; 3], velocity: [f32; 3]) -> Result<()> {
        let (tag, dimensions) = (self.tags[self.bound_row(handle)?], self.dimensions());
        let (position, velocity) = (self.point(position), self.velocity(velocity, tag.group.into()));
        self.world.drive(tag.id, &position[..dimensions], &velocity[..dimensions])
    }

    /// Gives an agent back to its model, and returns whether it was [driven](Simulation::drive).
    ///
    /// # Errors
    /// If the handle is not bound.
    pub fn release(&mut self, handle: u64) -> Result<bool> {
        Ok(self.world.release(self.tags[self.bound_row(handle)?].id))
    }

    /// Gives a walker a goal of its own.
    ///
    /// # Errors
    /// If the handle is not a walker's, or there is no way to the goal.
    pub fn send(&mut self, handle: u64, goal: [f32; 3]) -> Result<()> {
        let [x, y, _] = self.point(goal);
        self.world.send(self.tags[self.bound_row(handle)?].id, [x, y])
    }

    /// Moves the middle of a swarm's box. It is cheap enough for every frame.
    ///
    /// # Errors
    /// As for [`World::move_volume`].
    pub fn move_volume(&mut self, group: &str, center: [f32; 3]) -> Result<()> {
        self.world.move_volume(group, &self.point(center)[..self.dimensions()])
    }

    /// Moves the point of a group's `arrive`, or else of its `seek` or `home`. It is cheap enough for every frame.
    ///
    /// # Errors
    /// As for [`World::move_target`].
    pub fn move_target(&mut self, group: &str, point: [f32; 3]) -> Result<()> {
        self.world.move_target(group, &self.point(point)[..self.dimensions()])
    }

    /// Scatters the flocks within `radius` of a point, and returns how many agents that was.
    ///
    /// # Errors
    /// As for [`World::startle`].
    pub fn startle(&mut self, point: [f32; 3], radius: f32) -> Result<usize> {
        let (point, dimensions) = (self.point(point), self.dimensions());
        let radius = f64::from(radius) / self.layout.scale;
        self.change(|world| world.startle(&point[..dimensions], radius))
    }

    /// Changes one parameter, named by its dotted path and in the scene's own coordinates.
    ///
    /// # Errors
    /// As for [`World::set`].
    pub fn set(&mut self, path: &str, value: impl Into<Value>) -> Result<()> {
        self.apply(&[Setting::new(path, value)])
    }

    /// Changes several parameters at once.
    ///
    /// # Errors
    /// As for [`World::apply`].
    pub fn apply(&mut self, settings: &[Setting]) -> Result<()> {
        self.change(|world| world.apply(settings))
    }

    /// Changes anything in the scene. The agents that stay keep their handles.
    ///
    /// # Errors
    /// As for [`World::edit`].
    pub fn edit(&mut self, change: impl FnOnce(&mut Scene)) -> Result<()> {
        self.change(|world| world.edit(change))
    }

    fn change<T>(&mut self, change: impl FnOnce(&mut World) -> Result<T>) -> Result<T> {
        self.events.make_room();
        self.drop_removed();
        let result = change(&mut self.world);
        self.catch_up();
        result
    }

    fn dimensions(&self) -> usize {
        self.world.scene().dimensions()
    }

    fn point(&self, point: [f32; 3]) -> [f64; 3] {
        self.layout.point(point, self.dimensions())
    }

    /// What an agent of a group stores for a velocity in the host's lengths per second.
    fn velocity(&self, velocity: [f32; 3], group: usize) -> [f64; 3] {
        let scene = self.world.scene();
        let per_second = self.steps_per_second() * scene.dt * scene.pace(&scene.groups[group]);
        let divisor = if per_second > 0.0 { per_second } else { 1.0 };
        self.layout.vector(velocity, self.dimensions()).map(|part| part / divisor)
    }
}
