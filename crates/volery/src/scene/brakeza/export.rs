//! Any scene of swarms as a Brakeza3D file, with an account of what that cannot hold.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{read, write};
use crate::scene::{Agents, Color, MAX_OBJECTS, Mesh, Object, Scene, View};
use crate::{Error, Result, World};

/// A scene in Brakeza3D's format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exported {
    /// The file.
    pub text: String,
    /// What the scene has and the file lacks, each in a few words.
    pub lost: Vec<String>,
}

impl Exported {
    /// What to tell the user if anything was lost.
    pub fn note(&self) -> Option<String> {
        (!self.lost.is_empty())
            .then(|| format!("left out, as the JSON cannot hold them: {}", self.lost.join(", ")))
    }
}

impl Scene {
    /// Writes the scene for the Brakeza3D engine. One that came from there keeps all its fields, in their order.
    ///
    /// Agents that are not objects become objects, at the places where they start.
    ///
    /// # Errors
    /// If the scene is not valid, not 3D, or has a group that is not a swarm's.
    pub fn to_brakeza(&self) -> Result<Exported> {
        let advice = "keep this scene as TOML";
        if let Some(name) = self.groups.iter().find(|(_, it)| self.swarm_of(it).is_none()).map(|it| it.0) {
            let fault = "is not `swarm` or `predator`, and Brakeza3D has only swarms";
            return Err(Error::new(format!("groups.{name}.model"), fault).with_help(advice));
        }
        if self.dimensions() != 3 {
            return Err(Error::new("world.size", "is 2D, and Brakeza3D's scenes are 3D").with_help(advice));
        }
        self.validate()?;
        let mut scene = self.embodied()?;
        scene.frame_swarms();
        let file = write::write(&scene)?;
        let text = format!("{file:#}\n");
        let mut lost = lost(&scene, &read::read(file)?);
        if self.groups.values().any(|group| matches!(group.agents, Some(Agents::Rows(_)))) {
            lost.push("the starting velocities".into());
        }
        Ok(Exported { text, lost })
    }

    /// The same scene, with an object for each agent.
    fn embodied(&self) -> Result<Self> {
        let (mut scene, cast) = (self.clone(), self.cast());
        let objects = self.objects.len() + self.population() - cast.iter().map(Vec::len).sum::<usize>();
        if objects > MAX_OBJECTS {
            let fault = format!("would make {objects} objects, but a scene holds at most {MAX_OBJECTS}");
            return Err(Error::new("groups", fault).with_help("lower `count`, or keep this scene as TOML"));
        }
        let mut taken: HashSet<String> = self.objects.iter().map(|object| object.name.clone()).collect();
        taken.extend(self.pending().iter().map(|member| member.name.into()));
        let frame = World::new(&Self { edits: Vec::new(), ..self.clone() })?.frame();
        let (mut agents, mut numbers) = (frame.agents(), [0; 2]);
        for (group, cast) in scene.groups.values_mut().zip(cast) {
            let (hunts, mesh) = (group.is_predator(), group.shape());
            for (nth, agent) in agents.by_ref().take(group.population_with(cast.len())).enumerate() {
                // The state has only the digits of an `f32`.
                let position = agent.position.iter().map(|x| (x * 1e6).round() / 1e6).collect();
                if let Some(&at) = cast.get(nth) {
                    if group.agents.is_some() {
                        scene.objects[at].position = position;
                    }
                    continue;
                }
                let name = loop {
                    let number = &mut numbers[usize::from(hunts)];
                    *number += 1;
                    let name = format!("{}_{number}", if hunts { "Predator" } else { "Boid" });
                    if !taken.contains(&name) {
                        break name;
                    }
                };
                group.members.get_or_insert_default().push(name.clone());
                let scale = group.length.map_or(Object::default().scale, |length| length / 2.0);
                let color = (hunts && mesh == Mesh::Cube).then_some(Color::BRAKEZA_RED);
                scene.objects.push(Object { name, mesh, position, scale, color, ..Object::default() });
            }
            (group.count, group.agents, group.mesh, group.length) = (None, None, None, None);
        }
        Ok(scene)
    }
}

/// What `scene` has, and no longer has when it is read `back`. Comparing the two misses no key, old or new.
fn lost(scene: &Scene, back: &Scene) -> Vec<String> {
    let mut lost = Vec::new();
    let mut compare = |prefix: &str, ours: Value, theirs: Value, skipped: &[&str]| {
        for (key, value) in ours.as_object().into_iter().flatten() {
            if theirs[key] != *value && key != "brakeza3d" && !skipped.contains(&key.as_str()) {
                lost.push(format!("`{prefix}{key}`"));
            }
        }
    };
    let bare = |scene: &Scene| json!(Scene { objects: Vec::new(), ..scene.clone() });
    compare("", bare(scene), bare(back), &["results", "world", "groups", "view"]);
    compare("world.", json!(scene.world), json!(back.world), &["size", "origin"]);
    let swarms = scene.groups.iter().filter(|(_, group)| group.model.swarm().is_some());
    // Swarms can change their names and order on the way, so each is compared with a new one.
    for (name, group) in swarms {
        let mut kept = Scene::for_swarms();
        kept.add_swarm("kept", group.model.swarm().cloned().unwrap_or_default());
        compare(&format!("groups.{name}."), json!(group), json!(kept.groups[0]), &["members"]);
        for (name, group) in scene.predators_of(name) {
            compare(&format!("groups.{name}."), json!(group), json!(kept.groups[1]), &["members", "hunts"]);
        }
    }
    if scene.view != back.view && scene.view != View::default() {
        lost.push("`view`".into());
    }
    let pairs = || scene.objects.iter().zip(&back.objects);
    let colors = pairs().filter(|(ours, theirs)| ours.color != theirs.color).count();
    let sizes = pairs().filter(|(ours, theirs)| ours.scale != theirs.scale).count();
    for (count, key) in [(colors, "color"), (sizes, "scale")].into_iter().filter(|(count, _)| *count > 0) {
        lost.push(format!("the `{key}` of {count} object{}", if count == 1 { "" } else { "s" }));
    }
    lost
}
