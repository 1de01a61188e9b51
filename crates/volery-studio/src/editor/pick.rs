//! Where the editor's items are now, and which of them is under the pointer.

use serde_json::{Value, json};
use volery::{Result, World};
use volery_render::guides::vector;

use super::{Item, swarms};
use crate::geometry::{self, check_vector, from_page, to_page};

/// The nearest item that the ray from a point of the page hits, or passes `within` reach of.
///
/// A swarm is picked by its middle, or by an agent that is not an object.
pub fn pick(world: &World, from: &[f64], direction: &[f64], within: f64) -> Result<Option<Item>> {
    let (scene, frame) = (world.scene(), world.frame());
    check_vector("direction", direction, &scene.world)?;
    let (eye, way) = (vector(&from_page(from, &scene.world)?), vector(direction).normalize_or_zero());
    let row = |id: u32| frame.ids.binary_search(&id).ok();
    // A hit beats a near miss. Of hits the nearest to the eye wins, and of misses the nearest to the ray.
    let (mut best, mut least) = (None, (within, f64::INFINITY));
    let mut consider = |item: &dyn Fn() -> Item, center: &[f64], radius: f64| {
        let offset = vector(center) - eye;
        let (along, gap) = (offset.dot(way), (offset.cross(way).length() - radius).max(0.0));
        if along > 0.0 && (gap, along) < least {
            (best, least) = (Some(item()), (gap, along));
        }
    };
    for object in scene.objects.iter().filter(|object| object.scale > 0.0) {
        let flying = object.agent.and_then(row).map(|row| &frame.positions[3 * row..][..3]);
        consider(&|| Item::Object(object.name.clone()), flying.unwrap_or(&object.position), object.scale);
    }
    for (_, group, swarm) in swarms(scene) {
        consider(&|| Item::Swarm(group.clone()), &swarm.volume(&scene.world).center, within / 2.0);
    }
    let agent = geometry::pick(world, from, Some(direction), within)?.and_then(row);
    Ok(best.or_else(|| {
        let (name, group) = scene.groups.get_index(frame.groups[agent?] as usize)?;
        scene.swarm_of(group)?;
        Some(Item::Swarm(group.model.predator().map_or(name, |it| &it.hunts).clone()))
    }))
}

/// Where an item is drawn, in the page's coordinates and in the scene's, and half of its extent.
///
/// `early` is the share of a step by which the drawn moment comes before the world's.
pub fn focus(world: &World, item: &Item, early: f64) -> Option<Value> {
    let scene = world.scene();
    let at = item.find(scene).ok()?;
    let (position, half) = if let Item::Swarm(_) = item {
        let volume = scene.groups[at].model.swarm()?.volume(&scene.world);
        (volume.center.to_vec(), volume.half)
    } else {
        let object = &scene.objects[at];
        let flying = object.agent.and_then(|id| agent_position(world, id, early));
        (flying.unwrap_or_else(|| object.position.clone()), [object.scale; 3])
    };
    Some(
        json!({ "item": item.id(), "at": to_page(&position, &scene.world), "position": position, "half": half, "hollow": matches!(item, Item::Swarm(_)) }),
    )
}

fn agent_position(world: &World, id: u32, early: f64) -> Option<Vec<f64>> {
    let scene = world.scene();
    scene.groups.values().enumerate().find_map(|(index, group)| {
        let (agents, time) = (world.arrays(index), early * scene.dt * scene.pace(group));
        let row = agents.ids.iter().position(|&other| other == id)?;
        let along = |axis: usize| {
            agents.anchor[axis] + f64::from(agents.position[axis][row])
                - time * f64::from(agents.velocity[axis][row])
        };
        Some((0..scene.dimensions()).map(along).collect())
    })
}
