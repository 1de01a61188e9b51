//! What the sliders and the pointer's tools do, as edits that a scene file can hold.

mod crowd;
mod plan;

use serde_json::{Value, json};
use volery::scene::{
    Boids, Chase, Edit, Flee, Group, Home, MAX_SCALE, NewAgent, Obstacle, Predator, Setting, Startle, Swarm,
};
use volery::{Error, ObstacleId, Result, Scene, World};
use volery_render::guides::vector;

use crate::command::{Shape, Tool};
use crate::editor::swarms;
use crate::geometry::{check_vector, from_page, shortest_side, tidy, to_page, transformed};
use crate::{Limits, refusal, resize};

/// The group that the predator tool makes, where no group hunts yet.
const HUNTERS: &str = "hunters";
/// A new predator's top speed, over its prey's.
const HUNTER_SPEED: f64 = 1.4;
/// The pull of the attract tool, in units of `max_force`: more than all three rules together.
const ATTRACTION: f64 = 1.5;
/// The radii of a fright and of a new obstacle, as shares of the world's shortest side.
const STARTLE_RADIUS: f64 = 0.2;
const OBSTACLE_RADIUS: f64 = 0.06;

/// What a tool needs to know besides the world that it edits.
pub struct Bench<'a> {
    /// The scene as it was loaded, to which `clear` goes back.
    pub original: &'a Scene,
    /// The parameters as the page shows them. During a drag, the world to edit is from before the drag.
    pub shown: &'a Scene,
    pub limits: &'a Limits,
}

impl Bench<'_> {
    /// The edits that do what `tool` asks; none if there is nothing to do.
    pub fn edits(&self, tool: &Tool, world: &World) -> Result<Vec<Edit>> {
        let scene = world.scene();
        let space = &scene.world;
        let sized = |radius: &Option<f64>, share| {
            tidy(radius.unwrap_or(share * shortest_side(space)), space).min(MAX_SCALE)
        };
        let place = |obstacle: Obstacle| {
            vec![Setting::new(format!("obstacles.{}", scene.obstacles.len()), json!(obstacle))]
        };
        let settings = match tool {
            Tool::Predator { .. } | Tool::Startle { .. } | Tool::Attract { .. } if scene.is_crowd() => {
                return Err(refusal("that tool is for flocks, and this scene has walkers"));
            }
            Tool::Predator { .. } | Tool::Startle { .. } | Tool::Attract { at: Some(_) }
                if scene.groups.is_empty() =>
            {
                return Err(refusal("that tool is for flocks, and this scene has none yet"));
            }
            Tool::Editor(_) => Vec::new(),
            Tool::Wall { from, to } => place(crowd::wall(scene, from, to)?),
            Tool::Plan { side, by } => plan::shift(scene, *side, *by)?,
            Tool::Walker { group, at, goal } => {
                return Ok(vec![crowd::walker(scene, group, at, goal.as_deref())?]);
            }
            Tool::Goal { at, id, group } => return Ok(vec![crowd::goal(scene, *id, group.as_deref(), at)?]),
            Tool::Set { path, value } => return self.set(scene, path, value.as_ref()),
            Tool::Predator { at } => return Ok(vec![predator(scene, from_page(at, space)?)]),
            Tool::Startle { at, radius } => {
                let startle =
                    Startle { center: from_page(at, space)?, radius: sized(radius, STARTLE_RADIUS) };
                return Ok(vec![Edit { startle: Some(startle), ..Edit::default() }]);
            }
            Tool::Attract { at: Some(at) } => attract(scene, &from_page(at, space)?),
            Tool::Attract { at: None } => self.release(scene),
            Tool::Obstacle { shape, at, radius } => {
                let (center, radius) = (from_page(at, space)?, sized(radius, OBSTACLE_RADIUS));
                place(match shape {
                    Shape::Round => Obstacle::round(&center, radius),
                    Shape::Box => Obstacle::Box { size: vec![2.0 * radius; center.len()], center },
                })
            }
            Tool::Move { id, by } => {
                check_vector("by", by, space)?;
                let at = place_of(world, *id)?;
                let moved = transformed(&self.shown.obstacles[at], 1.0, |axis, x| tidy(x + by[axis], space));
                vec![Setting::new(format!("obstacles.{at}"), json!(moved))]
            }
            Tool::Remove { id } => vec![reset(format!("obstacles.{}", place_of(world, *id)?))],
            Tool::Clear => {
                let obstacles = (!scene.obstacles.is_empty()).then(|| Setting::new("obstacles", json!([])));
                obstacles.into_iter().chain(self.release(scene)).chain(self.call_off(scene)).collect()
            }
        };
        Ok(if settings.is_empty() { Vec::new() } else { vec![setting(settings)] })
    }

    fn set(&self, scene: &Scene, path: &str, value: Option<&Value>) -> Result<Vec<Edit>> {
        let mut settings = vec![Setting { path: path.into(), value: value.cloned() }];
        let number = value.and_then(Value::as_f64);
        let keys = scene
            .split_path(path)
            .map_or_else(|| path.split('.').collect(), |(name, key)| vec!["groups", name, key]);
        match (&keys[..], number) {
            (["edits" | "format" | "steps" | "view", ..], _) => {
                return Err(Error::new(path, "is not a parameter of a running world"));
            }
            (["groups", "*", key], Some(number)) => {
                settings = crowd::set_all(scene, self.original, key, number);
            }
            (["groups", name, "count"], Some(count))
                if !scene.is_crowd() && f64::from(count as u32) == count =>
            {
                return Ok(resize::edits(scene, name, count as u32, self.original, self.limits));
            }
            // One speed's slider pushes the other's along, rather than stopping at it.
            (["groups", name, key @ ("min_speed" | "max_speed")], Some(speed)) => {
                let [low, high] = scene.groups.get(*name).map_or([speed; 2], |group| group.model.speeds());
                if *key == "min_speed" && speed > high {
                    settings.push(Setting::new(format!("groups.{name}.max_speed"), speed));
                } else if *key == "max_speed" && (0.0..low).contains(&speed) {
                    settings.push(Setting::new(format!("groups.{name}.min_speed"), speed));
                }
            }
            _ => {}
        }
        let narrowed: Vec<_> =
            settings.iter().filter_map(|setting| crowd::narrowing(scene, setting)).collect();
        settings.extend(narrowed);
        Ok(vec![setting(settings)])
    }

    /// Ends the attraction. A group that had a home of its own gets it back.
    fn release(&self, scene: &Scene) -> Vec<Setting> {
        let (scale, corner) = (scene.world.size[0] / self.original.world.size[0], scene.world.corner());
        let attracted = prey(scene).filter(|(name, _)| attraction(scene, self.original, name).is_some());
        let settings = attracted.map(|(name, _)| {
            let value = own_home(self.original, name).cloned().map(|mut home| {
                home.radius *= scale;
                for (x, corner) in home.center.iter_mut().flatten().zip(corner) {
                    *x = corner + (*x - corner) * scale;
                }
                json!(home)
            });
            Setting { path: format!("groups.{name}.home"), value }
        });
        settings.collect()
    }

    /// Removes the predators that the tool has added.
    fn call_off(&self, scene: &Scene) -> Vec<Setting> {
        let mut settings = Vec::new();
        for (name, hunters) in scene.groups.iter().filter(|(_, group)| group.is_predator()) {
            let first = self.original.groups.get(name).map(Group::population);
            if hunters.members.is_some() {
                // Objects stay: only the editor assigns and removes those.
                let count = self.original.groups.get(name).and_then(|group| group.count);
                if hunters.count > count {
                    settings.push(Setting {
                        path: format!("groups.{name}.count"),
                        value: count.map(Value::from),
                    });
                }
            } else if first.is_none() {
                let flees = |group: &Group| group.flee.as_ref().is_some_and(|flee| flee.from == *name);
                let fleeing = scene.groups.iter().filter(|(_, group)| flees(group));
                settings.extend(fleeing.map(|(name, _)| reset(format!("groups.{name}.flee"))));
                settings.push(reset(format!("groups.{name}")));
            } else if first < Some(hunters.population()) {
                settings.push(Setting::new(format!("groups.{name}.count"), first));
            }
        }
        settings
    }
}

/// An edit that changes parameters.
pub fn setting(set: Vec<Setting>) -> Edit {
    Edit { set, ..Edit::default() }
}

/// Where the page shows the attract tool's lure.
pub fn lure(scene: &Scene, original: &Scene) -> Option<Vec<f64>> {
    prey(scene).find_map(|(name, _)| Some(to_page(attraction(scene, original, name)?, &scene.world)))
}

/// The point that the attract tool pulls a group to. A roost that the scene came with is none.
fn attraction<'a>(scene: &'a Scene, original: &Scene, name: &str) -> Option<&'a [f64]> {
    let has_roost = own_home(original, name).is_some_and(|home| home.center.is_some());
    scene
        .groups
        .get(name)?
        .home
        .as_ref()
        .filter(|home| !has_roost || home.weight == ATTRACTION)?
        .center
        .as_deref()
}

/// A group's home, unless that is a lure which was saved with the scene.
fn own_home<'a>(scene: &'a Scene, name: &str) -> Option<&'a Home> {
    scene.groups.get(name)?.home.as_ref().filter(|home| home.center.is_none() || home.weight != ATTRACTION)
}

/// About how far the farthest of an agent's neighbours is.
fn sight(scene: &Scene, group: &Group) -> f64 {
    if group.model.nearest() == 0 {
        return group.model.reach();
    }
    let room = scene.world.size.iter().product::<f64>() / group.population().max(1) as f64;
    let even = room.powf(1.0 / scene.dimensions() as f64);
    tidy(2.0 * if group.model.spacing() > 0.0 { group.model.spacing() } else { even }, &scene.world)
}

fn reset(path: String) -> Setting {
    Setting { path, value: None }
}

fn prey(scene: &Scene) -> impl Iterator<Item = (&String, &Group)> {
    scene.groups.iter().filter(|(_, group)| !group.is_predator())
}

fn place_of(world: &World, id: u64) -> Result<usize> {
    let place = world.obstacles().position(|(other, _)| other == ObstacleId(id));
    place.ok_or_else(|| refusal("that obstacle is no longer there"))
}

fn attract(scene: &Scene, center: &[f64]) -> Vec<Setting> {
    let settings = prey(scene).map(|(name, group)| {
        // The pull fades where the flock, packed at its own spacing, would begin. It is not crushed.
        let spacing = Some(group.model.spacing()).filter(|&it| it > 0.0).unwrap_or(sight(scene, group) / 2.0);
        let across = (group.population() as f64).powf(1.0 / center.len() as f64) * spacing;
        let home = Home {
            center: Some(center.into()),
            radius: tidy(across / 5.0, &scene.world),
            weight: ATTRACTION,
        };
        Setting::new(format!("groups.{name}.home"), json!(home))
    });
    settings.collect()
}

/// Adds a predator that sets off toward the middle of the world, and makes all prey flee.
fn predator(scene: &Scene, position: Vec<f64>) -> Edit {
    let distance = |(_, _, swarm): &(_, _, &Swarm)| {
        vector(&position).distance(vector(&swarm.volume(&scene.world).center))
    };
    if let Some((_, swarm, _)) = swarms(scene).min_by(|a, b| distance(a).total_cmp(&distance(b))) {
        return swarm_predator(scene, swarm, position);
    }
    let mut set = Vec::new();
    let existing = scene.groups.iter().find(|(_, group)| group.is_predator());
    let (name, hunters) = existing.map_or_else(
        || {
            let (name, hunters) = new_hunters(scene);
            set.push(Setting::new(format!("groups.{name}"), json!(hunters)));
            (name, hunters)
        },
        |(name, hunters)| (name.clone(), hunters.clone()),
    );
    let is_wary =
        |group: &Group| group.flee.is_some() || group.evade.as_ref().is_some_and(|it| it.from == name);
    for (fleeing, group) in prey(scene).filter(|(_, group)| !is_wary(group)) {
        let radius = Some(2.0 * sight(scene, group)).filter(|&it| it > 0.0).unwrap_or(Flee::default().radius);
        let flee = Flee { from: name.clone(), radius, ..Flee::default() };
        set.push(Setting::new(format!("groups.{fleeing}.flee"), json!(flee)));
    }
    let inward = (vector(&scene.world.middle()[..position.len()]) - vector(&position)).normalize_or_zero();
    let velocity = (inward * hunters.model.speeds()[1]).to_array()[..position.len()].into();
    Edit { set, add: Some(NewAgent { group: name, position, velocity, goal: None }), ..Edit::default() }
}

/// Adds a predator of the kind that a swarm avoids by itself.
fn swarm_predator(scene: &Scene, swarm: &str, position: Vec<f64>) -> Edit {
    let mut set = Vec::new();
    let group = scene.predators_of(swarm).next().map_or_else(
        || {
            let (name, hunters) =
                (free_name(scene), Group::new(Predator { hunts: swarm.into(), held: false }, 0));
            set.push(Setting::new(format!("groups.{name}"), json!(hunters)));
            name
        },
        |(name, _)| name.clone(),
    );
    let velocity = vec![0.0; position.len()];
    Edit { set, add: Some(NewAgent { group, position, velocity, goal: None }), ..Edit::default() }
}

/// An empty group that hunts the largest one, under a name that is free.
fn new_hunters(scene: &Scene) -> (String, Group) {
    let largest = scene.groups.iter().rev().max_by_key(|(_, group)| group.population());
    let (target, quarry) = largest.expect("a scene has a group");
    let (speed, sight) = (quarry.model.speeds()[1], sight(scene, quarry));
    let mut boids = quarry.model.boids().cloned().unwrap_or_else(|| {
        // It turns on a circle about as wide as its prey sees.
        let max_force = if sight > 0.0 { 2.0 * speed * speed / sight } else { speed };
        let mut boids = Boids { min_speed: speed, max_speed: speed, max_force, ..Boids::default() };
        (boids.alignment.radius, boids.cohesion.radius) = (sight, sight);
        boids
    });
    // Hunters keep apart, and do not flock. The product is rounded, or 1.4 times 3 would show as 4.1999….
    boids.max_speed = boids.max_speed * (10.0 * HUNTER_SPEED) / 10.0;
    (boids.separation.radius, boids.nearest) = (2.0 * sight, 0);
    (boids.alignment.weight, boids.cohesion.weight, boids.noise) = (0.0, 0.0, 0.0);
    let chase = Some(Chase { target: target.clone(), ..Chase::default() });
    (
        free_name(scene),
        Group { chase, length: quarry.length.map(|length| 2.0 * length), ..Group::new(boids, 0) },
    )
}

fn free_name(scene: &Scene) -> String {
    let mut name = String::from(HUNTERS);
    while scene.groups.contains_key(&name) {
        name.push('2');
    }
    name
}
