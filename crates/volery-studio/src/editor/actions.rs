//! What each action makes of a scene.

use std::collections::HashSet;

use serde_json::Value;
use volery::scene::{Color, Edges, Mesh, Model, Object, Setting, Swarm};
use volery::{Result, Scene};

use super::{Action, Editor, Item, allow_empty, members, swarms};
use crate::geometry::{even_spot, tidy};
use crate::{Limits, refusal};

/// The longest name of an object, in characters.
const MAX_NAME: usize = 200;
/// New objects are strewn over this share of a box, along each axis.
const STREWN: f64 = 0.6;

impl Editor {
    /// The scene after `action`, and what is then selected.
    pub fn act(&self, action: &Action, before: &Scene) -> Result<(Scene, Option<Item>)> {
        Self::check(before)?;
        let (mut scene, mut chosen) = (before.clone(), self.chosen.clone());
        match action {
            Action::Undo {} | Action::Redo {} => {
                let past = self.history.next(matches!(action, Action::Undo {}))?;
                return Ok((Scene { seed: before.seed, ..past.clone() }, chosen));
            }
            Action::AddObject { mesh: None, .. } => chosen = Some(add_swarm(&mut scene)),
            Action::AddObject { mesh: Some(mesh), count } => {
                chosen = Some(add_objects(&mut scene, *mesh, count.unwrap_or(1), chosen.as_ref())?);
            }
            Action::Property { item, key, value, .. } => set(&mut scene, item, key, value.as_ref())?,
            Action::Rename { item, name } => chosen = Some(rename(&mut scene, item, name.trim())?),
            Action::Delete { item } => delete(&mut scene, item)?,
            Action::Assign { item, name, predator } => {
                members::assign(&mut scene, group_of(item, before)?, name.as_deref(), *predator)?;
            }
            Action::Unassign { name } => members::strike(&mut scene, name),
            Action::LoadMembers { item, create } => {
                let roster = members::roster(before, group_of(item, before)?);
                for member in roster.iter().filter(|member| *create && member.is_pending) {
                    let mut object = new_object(&scene, member.name.into(), Some(item));
                    if member.is_predator {
                        (object.mesh, object.scale) = (Mesh::Cube, 0.8);
                        object.color = Some(Color::BRAKEZA_RED);
                    }
                    scene.objects.push(object);
                }
            }
        }
        members::keep_others(&mut scene, before);
        allow_empty(&mut scene);
        // The page measures from the world's corner, which must stay put under a pointer.
        let is_box = |key: &str| key == "position" || key == "size";
        let reframes = match action {
            Action::Property { item: Item::Swarm(_), key, dragging, .. } => {
                is_box(key) && *dragging != Some(true)
            }
            _ => swarms(&scene).count() != swarms(before).count(),
        };
        if reframes && scene.world.edges == Edges::Open {
            scene.frame_swarms();
        }
        Ok((scene, chosen))
    }
}

fn group_of<'a>(item: &'a Item, scene: &Scene) -> Result<&'a str> {
    match (item, item.find(scene)?) {
        (Item::Swarm(group), _) => Ok(group),
        (Item::Object(_), _) => Err(refusal("only a swarm has members")),
    }
}

/// The names of all objects and swarms, and those that swarms are waiting for.
fn names_in_use(scene: &Scene) -> HashSet<String> {
    let swarms = swarms(scene).map(|(_, group, _)| Scene::swarm_name(group));
    let objects = scene.objects.iter().map(|object| object.name.as_str());
    swarms.chain(objects).chain(scene.pending().iter().map(|it| it.name)).map(String::from).collect()
}

fn free_names(scene: &Scene, stem: &'static str) -> impl Iterator<Item = String> + use<> {
    let taken = names_in_use(scene);
    (1..u32::MAX).map(move |number| format!("{stem}_{number}")).filter(move |name| !taken.contains(name))
}

/// The first swarm fills the world, and each later one stands beside it.
fn add_swarm(scene: &mut Scene) -> Item {
    let mut position = scene.world.middle();
    if swarms(scene).next().is_some() {
        position[0] += scene.world.extent()[0] / 2.0 + 1.2 * Swarm::SIZE;
    }
    let swarm =
        Swarm { position: Some(position.into()), size: Some(vec![Swarm::SIZE; 3]), ..Swarm::default() };
    let name = free_names(scene, "Swarm").next().unwrap_or_default();
    let [boids, _] = scene.add_swarm(&name, swarm);
    Item::Swarm(boids)
}

fn add_objects(scene: &mut Scene, mesh: Mesh, count: usize, chosen: Option<&Item>) -> Result<Item> {
    if !(1..=Limits::OBJECTS).contains(&count) {
        return Err(refusal(format!("add from 1 to {} objects at a time", Limits::OBJECTS)));
    }
    let stem = match mesh {
        Mesh::Icosphere => "Icosphere",
        Mesh::Cube => "Cube",
        Mesh::Bird => "Bird",
        Mesh::Fish => "Fish",
    };
    for name in free_names(scene, stem).take(count) {
        scene.objects.push(Object { mesh, ..new_object(scene, name, chosen) });
    }
    Ok(Item::Object(scene.objects[scene.objects.len() - 1].name.clone()))
}

/// An object within the box of the `swarm`, if that is one, or else of the first. No two get the same place.
fn new_object(scene: &Scene, name: String, swarm: Option<&Item>) -> Object {
    let wanted = swarms(scene).find(|(_, group, _)| matches!(swarm, Some(Item::Swarm(it)) if it == *group));
    let whole = Swarm::default();
    let volume = wanted.or_else(|| swarms(scene).next()).map_or(&whole, |it| it.2).volume(&scene.world);
    let along = |axis: usize| {
        let offset = STREWN * volume.half[axis] * (2.0 * even_spot(scene.objects.len() as u64, axis) - 1.0);
        tidy(volume.center[axis] + offset, &scene.world)
    };
    Object { name, position: (0..3).map(along).collect(), ..Object::default() }
}

fn set(scene: &mut Scene, item: &Item, key: &str, value: Option<&Value>) -> Result<()> {
    let at = item.find(scene)?;
    // A setting is checked with the whole scene, so the objects that it cannot touch are put aside.
    let mut objects = std::mem::take(&mut scene.objects);
    let paths = match item {
        Item::Object(_) => {
            scene.objects.push(objects[at].clone());
            vec!["objects.0".into()]
        }
        Item::Swarm(group) if key == "held" => {
            members::predators(scene, group);
            scene.predators_of(group).map(|(name, _)| format!("groups.\"{name}\"")).collect()
        }
        Item::Swarm(group) => vec![format!("groups.\"{group}\"")],
    };
    let setting = |path| Setting { path: format!("{path}.{key}"), value: value.cloned() };
    let settings: Vec<Setting> = paths.into_iter().map(setting).collect();
    // The user sees a property, and not the path to it.
    scene.apply(&settings).map_err(|error| volery::Error { key: key.replace('_', " "), ..error })?;
    if let Some(object) = scene.objects.pop() {
        objects[at] = Object { agent: objects[at].agent, ..object };
    }
    scene.objects = objects;
    Ok(())
}

fn rename(scene: &mut Scene, item: &Item, name: &str) -> Result<Item> {
    let at = item.find(scene)?;
    let old = match item {
        Item::Swarm(group) => Scene::swarm_name(group),
        Item::Object(old) => old,
    };
    if name == old {
        return Ok(item.clone());
    }
    if !(1..=MAX_NAME).contains(&name.chars().count()) {
        return Err(refusal(format!("a name has from 1 to {MAX_NAME} characters")));
    }
    // An object that takes a pending name joins the swarm that waits for it.
    let is_awaited = matches!(item, Item::Object(_)) && scene.pending().iter().any(|it| it.name == name);
    if is_awaited {
        members::strike(scene, old);
    } else if names_in_use(scene).contains(name) {
        return Err(refusal(format!("the name {name:?} is taken")));
    }
    let Item::Swarm(group) = item else {
        let lists = scene.groups.values_mut().flat_map(|group| group.members.iter_mut().flatten());
        lists.filter(|member| *member == old).for_each(|member| *member = name.into());
        scene.objects[at].name = name.into();
        return Ok(Item::Object(name.into()));
    };
    let ([boids, predators], mut probe) = (Scene::swarm_groups(name), scene.clone());
    if probe.add_swarm(name, Swarm::default())[0] != boids {
        return Err(refusal(format!("a swarm cannot be called {name:?}")).with_help(
            "start with a letter or digit, then use up to 80 of those, `_`, `-`, `.` and spaces",
        ));
    }
    let hunters = scene.predators_of(group).next().map(|(name, _)| name.clone());
    for (key, mut its) in std::mem::take(&mut scene.groups) {
        if let Model::Predator(predator) = &mut its.model
            && predator.hunts == *group
        {
            predator.hunts.clone_from(&boids);
        }
        let renamed = [(Some(group), &boids), (hunters.as_ref(), &predators)];
        let renamed = renamed.into_iter().find(|(old, _)| *old == Some(&key));
        scene.groups.insert(renamed.map_or(key, |(_, new)| new.clone()), its);
    }
    Ok(Item::Swarm(boids))
}

/// A swarm does not own its members, so they stay.
fn delete(scene: &mut Scene, item: &Item) -> Result<()> {
    let at = item.find(scene)?;
    match item {
        Item::Object(name) => {
            scene.objects.remove(at);
            members::strike(scene, name);
        }
        Item::Swarm(group) => scene
            .groups
            .retain(|name, its| name != group && its.model.predator().is_none_or(|it| it.hunts != *group)),
    }
    Ok(())
}
