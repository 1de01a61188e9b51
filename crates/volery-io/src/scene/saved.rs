//! A snapshot in the place of a scene: a run goes on from it, and all else starts afresh from its agents.

use volery::scene::{Agents, Edit, Rows};
use volery::{Scene, Snapshot, World};

use super::{LoadedScene, Source, blame_setting};
use crate::Result;
use crate::snapshot::Opened;

impl LoadedScene {
    /// Whether it came from a snapshot. [`LoadedScene::scene`] then has the parameters of that moment, and only
    /// [`LoadedScene::world`] has the agents.
    pub fn is_snapshot(&self) -> bool {
        self.source.saved.is_some()
    }

    /// The step that its world starts at.
    pub fn first_step(&self) -> u64 {
        self.source.saved.as_ref().map_or(0, |saved| saved.step)
    }

    /// Itself, for a use that starts at step 0. A snapshot becomes the scene that starts with its agents as they
    /// were saved, and its settings are applied to that.
    ///
    /// # Errors
    /// If a snapshot is damaged, or has walkers whom no scene can start where they are on their way.
    pub fn at_start(self) -> Result<Self> {
        if self.is_snapshot() { Self::load(self.source.at_start()?, &self.settings) } else { Ok(self) }
    }

    /// The saved world, with what has been changed in the scene since as an edit.
    pub(super) fn resumed(&self, saved: &Opened) -> Result<World> {
        let mut world = saved.read(Snapshot::restore)?;
        if let Some(edits) = self.new_edits() {
            world.schedule(edits);
        }
        world.edit(|saved| self.bring_up(saved)).map_err(|cause| blame_setting(cause, &self.settings))?;
        Ok(world)
    }

    /// The scheduled edits, if they are not those of the snapshot.
    pub(super) fn new_edits(&self) -> Option<&[Edit]> {
        self.source
            .scene
            .as_ref()
            .filter(|saved| saved.edits != self.scene.edits)
            .map(|_| &self.scene.edits[..])
    }

    /// Makes the scene of a `saved` world this one.
    pub(super) fn bring_up(&self, saved: &mut Scene) {
        let mut scene = Scene { results: None, edits: Vec::new(), ..self.scene.clone() };
        for (object, saved) in scene.objects.iter_mut().zip(&saved.objects) {
            object.agent = saved.agent;
        }
        *saved = scene;
    }
}

impl Source {
    /// Itself, or the scene that starts with a snapshot's agents.
    pub fn at_start(self) -> Result<Self> {
        let Some(saved) = &self.saved else { return Ok(self) };
        let scene = starting_with(&saved.read(Snapshot::restore)?).map_err(|cause| {
            self.blame(cause.with_help(format!("`volery run {}` goes on from it", self.name.display())))
        })?;
        Ok(Self { scene: Some(scene.into()), saved: None, is_file: true, ..self })
    }
}

/// The scene of a world, with a row for each of its agents.
fn starting_with(world: &World) -> volery::Result<Scene> {
    let edits = world
        .edits_to_come()
        .iter()
        .map(|edit| Edit { step: edit.step - world.steps_taken(), ..edit.clone() });
    let mut scene = Scene { edits: edits.collect(), ..world.scene().clone() };
    for (name, group) in &scene.groups {
        if group.model.walker().is_some_and(|walker| walker.source.is_some() || !walker.waypoints.is_empty())
        {
            let why = "has a source or waypoints, and a scene cannot start part of the way through those";
            return Err(volery::Error::new(format!("groups.{name}"), why));
        }
    }
    let mut tables = vec![Vec::new(); scene.groups.len()];
    if scene.is_crowd() {
        let mut walkers: Vec<_> = world.walkers().collect();
        walkers.sort_unstable_by_key(|walker| walker.id);
        for walker in walkers {
            let pairs =
                [walker.position, walker.goal.unwrap_or([f64::NAN; 2]), [walker.radius, walker.speed]];
            tables[walker.group].extend(pairs.as_flattened());
        }
    } else {
        for agent in world.frame().agents() {
            tables[agent.group].extend(agent.position.iter().chain(agent.velocity));
        }
    }
    let width = if scene.is_crowd() { 6 } else { 2 * scene.dimensions() };
    for (group, table) in scene.groups.values_mut().zip(tables) {
        (group.count, group.agents) = if table.is_empty() {
            (Some(0), None)
        } else {
            (None, Some(Agents::Rows(Rows::new(width, table)?)))
        };
    }
    scene.objects.iter_mut().for_each(|object| object.agent = None);
    Ok(scene)
}
