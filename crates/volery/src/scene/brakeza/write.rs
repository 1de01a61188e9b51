//! From a scene of swarms whose agents are all objects, to JSON.

use std::collections::HashSet;

use serde_json::Value;

use super::fields::{SwarmObject, Table, is_disabled, object_fields, read_object, xyz};
use super::residue::{self, restore};
use crate::Result;
use crate::scene::{Group, Object, Scene, Swarm};

/// The residues of a file, a mesh and a swarm that never were in a file: what Brakeza3D expects to find.
const FILE: &str = r#"{"screenshot":"","ads":{"direction":{"x":0.4,"y":-0.8,"z":-0.4},
"diffuse":{"x":0.6,"y":0.6,"z":0.6},"specular":{"x":0.4,"y":0.4,"z":0.4},"ambient":{"x":0.35,"y":0.35,"z":0.35}},
"objects":"*","shaders":[],"scripts":[],"camera":{"position":"*","rotation":{"x":0,"y":0,"z":0}}}"#;
const COMMON: &str = r#"{"name":"*","scale":1,"alpha":1,"enabled":true,"position":"*",
"rotation":{"x":0,"y":0,"z":0},"renderSettings":{"blend":true,"culling":true,"depthTest":true,"writeDepth":true,
"shadowMap":true,"blend_function_src":771,"blend_function_dst":771},"isCollisionsEnabled":false,"scripts":[]}"#;
const MESH: &str =
    r#"{"model":"../assets/models/basic/icosphere.fbx","enableLights":true,"shaders":[],"type":2}"#;

pub(super) fn write(scene: &Scene) -> Result<Value> {
    let residue = residue::parse(scene.brakeza3d.as_ref())?;
    let mut items = Vec::new();
    let mut fresh = table(COMMON);
    fresh.extend(table(MESH));
    for (at, object) in scene.objects.iter().enumerate() {
        let written = write_object(object, &residue["shared"], &fresh);
        items.push(written.map_err(|error| error.under(format!("objects.{at}")))?.into());
    }
    let mut taken: HashSet<String> = scene.objects.iter().map(|object| object.name.clone()).collect();
    taken.extend(scene.pending().iter().map(|member| member.name.into()));
    for (name, group) in &scene.groups {
        let Some(swarm) = group.model.swarm() else { continue };
        let (place, written) = write_swarm(scene, name, swarm, &mut taken)
            .map_err(|error| error.under(format!("groups.{name}")))?;
        items.insert(place.min(items.len()), Value::from(written));
    }
    if residue["lone"] == true && scene.objects.is_empty() && items.len() == 1 {
        return Ok(items.remove(0));
    }
    let mut file = residue["file"].as_object().cloned().unwrap_or_else(|| new_file(scene));
    file.insert("objects".into(), items.into());
    Ok(file.into())
}

fn new_file(scene: &Scene) -> Table {
    let (mut file, [x, y, z]) = (table(FILE), scene.world.middle());
    let side = scene.world.size.iter().copied().fold(0.0, f64::max);
    file["camera"]["position"] = xyz(&[x, y, z + 1.5 * side]);
    file
}

fn write_object(object: &Object, shared: &Value, fresh: &Table) -> Result<Table> {
    let own = residue::parse(object.brakeza3d.as_ref())?;
    let residue = own.as_u64().map_or(&own, |index| &shared[index as usize]).as_object().unwrap_or(fresh);
    let read = |table: &Table| read_object(table).map(|object| object_fields(&object));
    restore(woken(residue.clone(), object.scale > 0.0), &object_fields(object), &read)
}

/// A swarm's place among the objects, and its fields. Its name is none of those `taken`, and joins them.
fn write_swarm(
    scene: &Scene,
    group: &str,
    swarm: &Swarm,
    taken: &mut HashSet<String>,
) -> Result<(usize, Table)> {
    let residue = residue::parse(swarm.brakeza3d.as_ref())?;
    let spelled = residue["fields"]["name"].as_str().filter(|_| residue["group"] == group);
    let mut name = spelled.unwrap_or(Scene::swarm_name(group)).to_owned();
    while !taken.insert(name.clone()) {
        name.push('_');
    }
    let names = |group: &Group| group.members.clone().unwrap_or_default();
    let predators = scene.predators_of(group).flat_map(|(_, group)| names(group)).collect();
    let now = SwarmObject { name, swarm: swarm.clone(), members: [names(&scene.groups[group]), predators] }
        .fields();
    let old = residue["fields"].as_object().cloned().unwrap_or_else(|| {
        let mut fresh = table(COMMON);
        fresh["renderSettings"]["shadowMap"] = false.into();
        fresh.extend(now.clone());
        fresh.insert("type".into(), 12.into());
        fresh
    });
    let read = |table: &Table| SwarmObject::read(table).map(|object| object.fields());
    let place = residue["place"].as_u64().map_or(usize::MAX, |place| place as usize);
    Ok((place, restore(woken(old, swarm.velocity_boids_factor > 0.0), &now, &read)?))
}

/// A disabled object is read as having no size, and a disabled swarm no pace. Giving it some enables it.
fn woken(mut table: Table, is_awake: bool) -> Table {
    if is_awake && is_disabled(&table) {
        table["enabled"] = true.into();
    }
    table
}

fn table(json: &str) -> Table {
    let Ok(Value::Object(table)) = serde_json::from_str(json) else { unreachable!("these are constants") };
    table
}
