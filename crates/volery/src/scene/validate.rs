//! What no single key can say: that the parts of a scene agree with each other.

use super::{
    Agents, Group, MAX_AGENTS, MAX_GROUPS, MAX_SCALE, MAX_SHARED_AGENTS, Obstacle, Scene, crowd, object,
    steering, swarm,
};
use crate::{Error, Result};

/// Returns the most agents that the scene has at any time.
pub(super) fn relations(scene: &Scene) -> Result<usize> {
    if let Some(origin) = &scene.world.origin {
        point(origin, scene.dimensions()).map_err(|error| error.under("world.origin"))?;
    }
    if scene.groups.is_empty() && scene.objects.is_empty() && scene.brakeza3d.is_none() {
        return Err(Error::new("groups", "the scene has no group of agents")
            .with_help("add a table such as `[groups.birds]` with `count = 150`"));
    }
    if scene.groups.len() > MAX_GROUPS {
        return Err(Error::new("groups", format!("there can be at most {MAX_GROUPS} groups")));
    }
    let (mut agents, limit) =
        (scene.population(), if scene.is_crowd() { MAX_AGENTS } else { MAX_SHARED_AGENTS });
    if agents > limit as usize {
        return Err(too_many(agents, limit as usize));
    }
    crowd::check_scene(scene)?;
    object::check(scene)?;
    for (name, members) in &scene.groups {
        group(name, members, scene).map_err(|error| error.under(format!("groups.{name}")))?;
    }
    for (at, shape) in scene.obstacles.iter().enumerate() {
        obstacle(shape, scene.dimensions()).map_err(|error| error.under(format!("obstacles.{at}")))?;
    }
    scene.rehearse(|later| agents = agents.max(later.population()))?;
    Ok(agents)
}

/// Checks that so many `processes` can hold these `agents`.
pub(crate) fn room(agents: usize, processes: usize) -> Result<()> {
    let (limit, needed) =
        (processes.saturating_mul(MAX_AGENTS as usize), agents.div_ceil(MAX_AGENTS as usize));
    if agents > limit {
        let help = format!("a process holds {MAX_AGENTS}, so this takes at least {needed} MPI ranks");
        return Err(too_many(agents, limit).with_help(help));
    }
    Ok(())
}

/// Checks that the system would give one process the memory for so many more `agents`. Running out later is an abort.
pub(crate) fn memory(agents: usize, scene: &Scene) -> Result<()> {
    // The peak of a run that is also measured.
    let each = if scene.is_crowd() { 456 } else { 56 + 24 * scene.dimensions() };
    let (bytes, mut trial) = (agents.saturating_mul(each), Vec::<u8>::new());
    // WebAssembly never gives memory back.
    if bytes < 1 << 26 || cfg!(target_family = "wasm") || trial.try_reserve_exact(bytes).is_ok() {
        // The compiler would otherwise drop the trial, and take it for a success.
        std::hint::black_box(trial);
        return Ok(());
    }
    let message =
        format!("{agents} agents need about {:.1} GB, which is more than there is", bytes as f64 / 1e9);
    Err(Error::new("groups", message).with_help("use fewer agents, or more memory"))
}

fn too_many(agents: usize, limit: usize) -> Error {
    Error::new("groups", format!("have {agents} agents, but the limit is {limit}"))
}

/// Checks the name of a group or a gauge.
pub(super) fn name(name: &str) -> Result<()> {
    // Names go into dotted paths and table cells as they are, where these characters are harmless.
    let plain = |letter: char| letter.is_alphanumeric() || "_-. ".contains(letter);
    if name.len() > 100 || !name.starts_with(char::is_alphanumeric) || !name.chars().all(plain) {
        return Err(Error::new("", "is not a name").with_help(
            "start with a letter or digit, then use up to 100 of those, `_`, `-`, `.` and spaces",
        ));
    }
    Ok(())
}

fn group(name: &str, group: &Group, scene: &Scene) -> Result<()> {
    self::name(name)?;
    if group.count.is_some() && group.agents.is_some() {
        return Err(Error::new("count", "cannot stand beside `agents`").with_help("keep one of the two"));
    }
    if let Some(walker) = group.model.walker() {
        return crowd::check_group(group, walker, scene);
    }
    let [min_speed, max_speed] = group.model.speeds();
    if min_speed > max_speed {
        return Err(Error::new(
            "max_speed",
            format!("is {max_speed}, below `min_speed`, which is {min_speed}"),
        )
        .with_help("lower `min_speed` too"));
    }
    if let Some(Agents::Rows(rows)) = &group.agents {
        let dimensions = scene.dimensions();
        row_widths(rows.iter().take(1).map(<[f64]>::len), dimensions).map_err(|e| e.under("agents"))?;
        for (at, row) in rows.iter().enumerate() {
            numbers(row).map_err(|error| error.under(format!("agents.{at}")))?;
        }
    }
    swarm::check_group(group, scene)?;
    steering::check(name, group, scene)?;
    group
        .flock_with
        .iter()
        .try_for_each(|other| group_index(other, scene).map(drop).map_err(|e| e.under("flock_with")))
}

fn obstacle(obstacle: &Obstacle, dimensions: usize) -> Result<()> {
    let unfit =
        |help| Err(Error::new("shape", format!("does not fit a {dimensions}D world")).with_help(help));
    match obstacle {
        Obstacle::Circle { .. } if dimensions == 3 => unfit("use `sphere`"),
        Obstacle::Sphere { .. } if dimensions == 2 => unfit("use `circle`"),
        Obstacle::Polygon { .. } if dimensions == 3 => unfit("use `box` or `sphere`"),
        Obstacle::Circle { .. } | Obstacle::Sphere { .. } => Ok(()),
        Obstacle::Box { center, size } => {
            point(center, dimensions).map_err(|error| error.under("center"))?;
            point(size, dimensions).map_err(|error| error.under("size"))
        }
        Obstacle::Polygon { points } => numbers(points.as_flattened()).map_err(|error| error.under("points")),
    }
}

pub(crate) fn group_index(name: &str, scene: &Scene) -> Result<usize> {
    scene
        .groups
        .get_index_of(name)
        .ok_or_else(|| no_such_group(name, scene.groups.keys().map(String::as_str)))
}

/// Checks the goal of a single walker.
pub(crate) fn goal(goal: &[f64; 2], scene: &Scene) -> Result<()> {
    if scene.is_crowd() { numbers(goal) } else { Err(Error::new("", "is only for walkers")) }
}

pub(crate) fn radius(radius: f64) -> Result<()> {
    if (0.0..=MAX_SCALE).contains(&radius) {
        Ok(())
    } else {
        Err(Error::new("", format!("must be from 0 to {MAX_SCALE:e}, not {radius}")))
    }
}

pub(super) fn no_such_group<'a>(name: &str, names: impl IntoIterator<Item = &'a str>) -> Error {
    Error::new("", format!("there is no group called {name:?}")).suggesting(name, names)
}

pub(super) fn row_widths(widths: impl Iterator<Item = usize>, dimensions: usize) -> Result<()> {
    let columns = if dimensions == 3 { "x, y, z, vx, vy, vz" } else { "x, y, vx, vy" };
    match widths.enumerate().find(|&(_, width)| width != 2 * dimensions) {
        Some((at, width)) => Err(Error::new(at.to_string(), format!("has {width} numbers"))
            .with_help(format!("a row in a {dimensions}D world is [{columns}]"))),
        None => Ok(()),
    }
}

/// Checks a position, a velocity or a size.
pub(crate) fn point(coordinates: &[f64], dimensions: usize) -> Result<()> {
    if coordinates.len() != dimensions {
        return Err(Error::new(
            "",
            format!("has {} numbers, but the world is {dimensions}D", coordinates.len()),
        ));
    }
    numbers(coordinates)
}

pub(super) fn numbers(numbers: &[f64]) -> Result<()> {
    match numbers.iter().find(|number| number.is_nan() || number.abs() > MAX_SCALE) {
        Some(number) => {
            Err(Error::new("", format!("has {number:e}, but numbers must be within ±{MAX_SCALE:e}")))
        }
        None => Ok(()),
    }
}
