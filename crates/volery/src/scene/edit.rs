//! Changes that a scene makes to itself during a run. With them, a scene records what a user did.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Agents, MAX_SCALE, Scene, Setting, validate};
use crate::{Error, Result};

/// What happens on reaching a step: first the settings, then the new agent, the new goal and the fright.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Edit {
    /// How many steps have been taken when it happens. Edits stand in the order of their steps.
    pub step: u64,
    /// Settings, each written as `"PATH=VALUE"`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<String>", length(max = 10_000), extend("items" = { "type": "string", "format": "setting" }))]
    pub set: Vec<Setting>,
    /// An agent to add.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub add: Option<NewAgent>,
    /// A new goal for one walker.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub send: Option<NewGoal>,
    /// A fright that sends agents away from a point at top speed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub startle: Option<Startle>,
}

/// An agent to add during a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NewAgent {
    /// The name of its group.
    pub group: String,
    /// Where it appears.
    #[schemars(extend("x-unit" = "length"))]
    pub position: Vec<f64>,
    /// Its velocity. A walker starts at rest, and needs none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-unit" = "length/time"))]
    pub velocity: Vec<f64>,
    /// A walker's own goal, in place of its group's.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("x-unit" = "m"))]
    pub goal: Option<[f64; 2]>,
}

/// A new goal for one walker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NewGoal {
    /// The walker's id. If it has left, nothing happens.
    pub id: u32,
    /// Where it is to go.
    #[schemars(extend("x-unit" = "m"))]
    pub goal: [f64; 2],
}

/// A fright.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Startle {
    /// Where it comes from.
    #[schemars(extend("x-unit" = "length"))]
    pub center: Vec<f64>,
    /// How far it reaches.
    #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "length"))]
    pub radius: f64,
}

impl Edit {
    /// The parameters of `scene` after the settings, if the whole edit suits them.
    pub(crate) fn settle(&self, scene: &Scene) -> Result<Option<Scene>> {
        if self.set.iter().any(|setting| setting.path.starts_with("edits")) {
            return Err(Error::new("set", "cannot change the edits themselves"));
        }
        let mut changed = None;
        if !self.set.is_empty() {
            let after = changed.insert(scene.clone());
            after.apply(&self.set)?;
            if after.groups.values().any(|group| matches!(group.agents, Some(Agents::File(_)))) {
                return Err(Error::new("set", "names a file, which an edit cannot read"));
            }
            after.may_follow(scene).map_err(|error| Error::new("set", error.message))?;
        }
        let scene = changed.as_ref().unwrap_or(scene);
        let point =
            |key: &str, point: &[f64]| validate::point(point, scene.dimensions()).map_err(|e| e.under(key));
        if let Some(NewAgent { group, position, velocity, goal }) = &self.add {
            validate::group_index(group, scene).map_err(|error| error.under("add.group"))?;
            point("add.position", position)?;
            if !(scene.is_crowd() && velocity.is_empty()) {
                point("add.velocity", velocity)?;
            }
            goal.iter().try_for_each(|goal| validate::goal(goal, scene).map_err(|e| e.under("add.goal")))?;
        }
        if let Some(NewGoal { goal, .. }) = &self.send {
            validate::goal(goal, scene).map_err(|error| error.under("send.goal"))?;
        }
        if let Some(Startle { center, radius }) = &self.startle {
            point("startle.center", center)?;
            validate::radius(*radius).map_err(|error| error.under("startle.radius"))?;
        }
        Ok(changed)
    }
}

impl Scene {
    /// The most agents that the scene has at any time, as far as its edits are valid.
    pub fn peak_population(&self) -> usize {
        let mut peak = self.population();
        self.rehearse(|scene| peak = peak.max(scene.population())).ok();
        peak
    }

    /// Changes the parameters as `edit` would change those of a running world, without placing any agent.
    ///
    /// # Errors
    /// If the edit does not suit the scene.
    pub fn follow(&mut self, edit: &Edit) -> Result<()> {
        self.count_agents();
        if let Some(changed) = edit.settle(self)? {
            *self = changed;
            self.count_agents();
        }
        if let Some(at) = edit.add.as_ref().and_then(|agent| self.groups.get_index_of(&agent.group)) {
            let members = self.cast()[at].len();
            self.groups[at].count = Some(self.groups[at].population_with(members) as u32 + 1);
        }
        Ok(())
    }

    /// Tries the edits on the parameters alone, and shows `visit` the result of each.
    pub(super) fn rehearse(&self, mut visit: impl FnMut(&Self)) -> Result<()> {
        if self.edits.is_empty() {
            return Ok(());
        }
        let (mut scene, mut step) = (Self { edits: Vec::new(), ..self.clone() }, 0);
        for (at, edit) in self.edits.iter().enumerate() {
            if edit.step < step {
                return Err(Error::new(
                    format!("edits.{at}.step"),
                    format!("is before that of the edit above, {step}"),
                ));
            }
            step = edit.step;
            scene.follow(edit).map_err(|error| error.under(format!("edits.{at}")))?;
            visit(&scene);
        }
        Ok(())
    }

    /// Checks that a world running `before` can change to this scene.
    pub(crate) fn may_follow(&self, before: &Self) -> Result<()> {
        if self.dimensions() != before.dimensions() {
            return Err(Error::new("world.size", "cannot change between 2D and 3D during a run"));
        }
        if self.is_crowd() != before.is_crowd() && !before.groups.is_empty() {
            return Err(Error::new("groups", "cannot change between flocks and walkers during a run"));
        }
        Ok(())
    }

    /// Describes each group by its size alone, as a running world does.
    pub(crate) fn count_agents(&mut self) {
        for (cast, group) in self.cast().into_iter().zip(self.groups.values_mut()) {
            group.set_population(group.population_with(cast.len()), cast.len());
        }
    }
}
