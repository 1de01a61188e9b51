//! Who belongs to a swarm.

use std::collections::HashSet;

use volery::scene::{Group, Model, Predator};
use volery::{Result, Scene};

use crate::refusal;

/// A name on one of a swarm's lists.
pub struct Member<'a> {
    pub name: &'a str,
    pub is_predator: bool,
    pub is_pending: bool,
}

/// The predators of the swarm whose boids are `group`, and then those boids.
pub fn roster<'a>(scene: &'a Scene, group: &'a str) -> Vec<Member<'a>> {
    let pending: HashSet<String> = scene.pending().iter().map(|member| member.name.into()).collect();
    let mut roster = Vec::new();
    for its in scene.predators_of(group).map(|(_, its)| its).chain(scene.groups.get(group)) {
        for name in its.members.iter().flatten() {
            roster.push(Member { name, is_predator: its.is_predator(), is_pending: pending.contains(name) });
        }
    }
    roster
}

/// For each object, the place of the group that it is in.
pub fn groups_of_objects(scene: &Scene) -> Vec<Option<usize>> {
    let mut groups = vec![None; scene.objects.len()];
    for (group, cast) in scene.cast().into_iter().enumerate() {
        for at in cast {
            groups[at] = Some(group);
        }
    }
    groups
}

/// Gives a role to the object `name`, in place of any that it had, or without a name to all that have none.
pub fn assign(scene: &mut Scene, swarm: &str, name: Option<&str>, as_predator: bool) -> Result<()> {
    let objects = scene.objects.iter().zip(groups_of_objects(scene));
    let wanted = objects.filter(|(object, group)| name.map_or(group.is_none(), |name| object.name == name));
    let names: Vec<String> = wanted.map(|(object, _)| object.name.clone()).collect();
    if names.is_empty() {
        return Err(refusal("there is no such object to assign").with_help("add one with Add Object"));
    }
    if let Some(name) = name {
        strike(scene, name);
    }
    let group = if as_predator { predators(scene, swarm) } else { swarm.into() };
    scene.groups[&group].members.get_or_insert_default().extend(names);
    Ok(())
}

/// Takes a name off whichever list has it.
pub fn strike(scene: &mut Scene, name: &str) {
    for members in scene.groups.values_mut().filter_map(|group| group.members.as_mut()) {
        members.retain(|member| member != name);
    }
}

/// The name of the group of a swarm's predators, which is made if there is none.
pub fn predators(scene: &mut Scene, swarm: &str) -> String {
    if let Some((name, _)) = scene.predators_of(swarm).next() {
        return name.clone();
    }
    let [_, mut name] = Scene::swarm_groups(Scene::swarm_name(swarm));
    while scene.groups.contains_key(&name) {
        name.push('2');
    }
    let model = Model::from(Predator { hunts: swarm.into(), held: false });
    scene.groups.insert(name.clone(), Group { model, members: Some(Vec::new()), ..Group::default() });
    name
}

/// A `count` includes the members. This keeps as many agents that are not objects as there were `before`.
pub fn keep_others(scene: &mut Scene, before: &Scene) {
    let old_cast = before.cast();
    for (cast, (name, group)) in scene.cast().into_iter().zip(&mut scene.groups) {
        if let (Some(count), Some(at)) = (&mut group.count, before.groups.get_index_of(name)) {
            *count = count.saturating_sub(old_cast[at].len() as u32) + cast.len() as u32;
        }
    }
}
