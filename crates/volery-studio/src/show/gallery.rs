//! What the page is told about the built-in scenes.

use serde_json::{Value, json};
use volery::scene::{BUILTINS, Edges, Group, Model};
use volery::{Frame, Result, Scene, World};
use volery_render::guides::vector;
use volery_render::{Palette, Theme, shape};

use super::state::{colors, obstacles};
use super::{SPEEDS, crowd, looks, thumbnail};
use crate::geometry::to_page;
use crate::{Limits, resize};

/// How long a scene runs for its still: long enough to show its pattern, unless it is large.
const PREVIEW_STEPS: usize = 400;
const PREVIEW_AGENT_STEPS: usize = 200_000;
/// The most agents in a still.
const PREVIEW_AGENTS: usize = 700;
/// The most walkers times steps for a still of a crowd.
const PREVIEW_WALKER_STEPS: usize = 60_000;
/// The narrowest and the widest still of a crowd, in radii of its largest walker.
const CLOSE_UP: [f64; 2] = [9.0, 24.0];

/// What never changes.
pub fn hello(limits: &Limits) -> Value {
    let scenes = builtins().map(|(name, scene)| {
        json!({
            "name": name,
            "description": scene.description,
            "agents": scene.population(),
            "dimensions": scene.dimensions(),
            "shelf": shelf(&scene),
        })
    });
    json!({
        "version": env!("CARGO_PKG_VERSION"),
        "schema": Scene::schema(),
        "scenes": scenes.collect::<Value>(),
        "limits": {
            "agents": limits.agents,
            "fileBytes": Limits::FILE_BYTES,
            "recordingBytes": limits.recording_bytes,
            "minSpeed": SPEEDS[0],
            "maxSpeed": SPEEDS[1],
        },
        "recordings": crate::RECORDINGS,
        "triangle": shape::TRIANGLE,
        "looks": looks::looks(),
    })
}

/// The row of the gallery that a scene stands in. Swarms and steering are for games.
fn shelf(scene: &Scene) -> &'static str {
    let steers = |group: &Group| {
        let Group { seek, arrive, pursue, path, follow, wander, .. } = group;
        [
            seek.is_some(),
            arrive.is_some(),
            pursue.is_some(),
            path.is_some(),
            follow.is_some(),
            wander.is_some(),
        ]
    };
    if scene.is_crowd() {
        "crowd"
    } else if is_science(scene) {
        "science"
    } else if scene
        .groups
        .values()
        .any(|group| group.model.swarm().is_some() || steers(group).contains(&true))
    {
        "game"
    } else {
        "flock"
    }
}

fn is_science(scene: &Scene) -> bool {
    let is_own = |model: &Model| matches!(model, Model::Vicsek(_) | Model::Couzin(_) | Model::Spin(_));
    scene.groups.values().any(|group| is_own(&group.model) || group.model.nearest() > 0)
}

/// A smaller scene of the same density, which can be run until it shows its pattern.
fn miniature(scene: &Scene) -> Result<Scene> {
    let (mut small, share) = (scene.clone(), PREVIEW_AGENTS as f64 / scene.population() as f64);
    if share < 1.0 && is_science(scene) {
        let scale = share.powf(1.0 / scene.dimensions() as f64);
        small.apply(&resize::scaled(scene, scale))?;
        for group in small.groups.values_mut() {
            group.count = group.count.map(|count| ((f64::from(count) * share) as u32).max(1));
        }
        for startle in small.edits.iter_mut().filter_map(|edit| edit.startle.as_mut()) {
            startle.center.iter_mut().chain([&mut startle.radius]).for_each(|length| *length *= scale);
        }
    }
    Ok(small)
}

/// The middle and the width of a view of a flock that may have flown anywhere.
fn round_flock(frame: &Frame) -> ([f64; 2], f64) {
    let count = frame.ids.len() as f64;
    let mean = [0, 1].map(|axis| frame.agents().map(|agent| agent.position[axis]).sum::<f64>() / count);
    (mean, 6.0 * frame.agents().map(|agent| apart(agent.position, &mean)).sum::<f64>() / count)
}

fn builtins() -> impl Iterator<Item = (&'static str, Scene)> {
    BUILTINS.iter().filter_map(|builtin| Some((builtin.name, Scene::builtin(builtin.name).ok()?)))
}

/// A still of a scene, seen from the front.
pub fn preview(scene: &Scene, theme: Theme) -> Result<Value> {
    let scene = &miniature(scene)?;
    let (mut world, palette) = (World::new(scene)?, Palette::new(scene, theme));
    let steps = if scene.is_crowd() {
        halfway(&world).min(PREVIEW_WALKER_STEPS / world.len().max(1))
    } else {
        PREVIEW_AGENT_STEPS / world.len().max(1)
    };
    world.advance(steps.min(PREVIEW_STEPS) as u64);
    let frame = world.frame();
    let solid = thumbnail::meshes(&world, &frame, &palette);
    let window = solid.as_ref().map(|solid| solid.window).or_else(|| close_up(&frame));
    let roams = is_science(scene) && scene.world.edges == Edges::Open;
    let window = window.or_else(|| roams.then(|| round_flock(&frame)));
    let round = |number: f64| (number * 100.0).round() / 100.0;
    let rows = (0..frame.ids.len()).step_by(if scene.is_crowd() {
        1
    } else {
        world.len().div_ceil(PREVIEW_AGENTS).max(1)
    });
    let shown = rows.filter(|&row| {
        window.is_none_or(|(middle, width)| apart(frame.row(row).position, &middle) < 0.7 * width)
    });
    let agents = shown.map(|row| {
        let (agent, heading) = (frame.row(row), frame.headings.get(row));
        let (at, way) =
            (to_page(agent.position, &scene.world), heading.map_or(&agent.velocity[..2], |way| way));
        let speed = vector(way).length().max(f64::MIN_POSITIVE);
        let [red, green, blue] = match heading {
            Some(&heading) => palette.walker(agent.group, heading, agent.velocity),
            None => palette.color(agent.group, agent.velocity),
        };
        let [x, y, dx, dy] = [at[0], at[1], way[0] / speed, way[1] / speed].map(round);
        json!([x, y, dx, dy, red, green, blue, frame.radii.get(row).copied().unwrap_or(0.0)])
    });
    Ok(json!({
        "size": scene.world.size,
        "window": window.map(|(middle, width)| json!({ "middle": to_page(&middle, &scene.world), "width": width })),
        "agents": agents.collect::<Value>(),
        "obstacles": obstacles(&world),
        "guides": looks::guides(scene, &palette),
        "facets": solid.map(|solid| solid.facets),
        "floor": scene.is_crowd().then(|| crowd::floor(world.scene(), &world.walls(), &palette)),
        "colors": colors(&palette),
    }))
}

/// The steps until the first walker with a goal is about halfway there, which is where crowds meet.
fn halfway(world: &World) -> usize {
    let seconds =
        world.walkers().filter_map(|walker| Some(apart(&walker.position, &walker.goal?) / walker.speed));
    (0.5 * seconds.fold(f64::INFINITY, f64::min) / world.scene().dt) as usize
}

/// The middle and the width of a view of a crowd that is near enough to show its ladybirds.
fn close_up(frame: &Frame) -> Option<([f64; 2], f64)> {
    let radius = frame.radii.iter().copied().reduce(f64::max)?;
    let places = || frame.agents().map(|agent| [agent.position[0], agent.position[1]]);
    let mean = [0, 1].map(|axis| places().map(|at| at[axis]).sum::<f64>() / frame.ids.len() as f64);
    let [narrowest, widest] = CLOSE_UP.map(|radii| radii * radius);
    let width = 3.0 * places().map(|at| apart(&at, &mean)).fold(0.0, f64::max);
    if width < widest {
        return Some((mean, width.max(narrowest)));
    }
    // The middle of a crowd may be empty, and its largest walkers are the most telling.
    let largest = places().zip(&frame.radii).filter(|(_, own)| **own > 0.9 * radius).map(|(at, _)| at);
    Some((largest.min_by(|a, b| apart(a, &mean).total_cmp(&apart(b, &mean)))?, widest))
}

fn apart(one: &[f64], other: &[f64]) -> f64 {
    (vector(one) - vector(other)).truncate().length()
}
