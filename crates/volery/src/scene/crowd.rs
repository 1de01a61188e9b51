//! What is particular to a scene of walkers: its defaults, and how its parts must agree.

use super::{Agents, Area, Avoid, ColorBy, Edges, Gauges, Group, Scene, Space, View, Walker, validate};
use crate::{Error, Result};

impl Scene {
    /// A scene with the time step and the open edges that suit walkers, and no group yet.
    pub fn for_walkers() -> Self {
        let world = Space { size: vec![20.0; 2], edges: Edges::Open, ..Space::default() };
        Self {
            dt: Walker::DT,
            world,
            view: View { color_by: ColorBy::Group, ..View::default() },
            ..Self::default()
        }
    }

    /// The world as a scene of walkers has it if it gives no size: round its floor plan, or else round
    /// every place that it names.
    pub fn fitted_world(&self) -> Space {
        let mut points: Vec<[f64; 2]> = self.world.walkable.iter().flat_map(Area::rings).flatten().collect();
        let margin =
            if points.is_empty() { 2.0 } else { f64::from(u8::from(self.world.edges == Edges::Open)) };
        if points.is_empty() {
            points.extend(self.obstacles.iter().flat_map(|shape| shape.bounds().map(|[x, y, _]| [x, y])));
            self.groups.values().for_each(|group| places(group, &mut points));
        }
        let [low, high] = [f64::min, f64::max].map(|pick| {
            [0, 1].map(|axis| points.iter().map(|point| point[axis]).reduce(pick).unwrap_or(0.0))
        });
        Space {
            size: [0, 1].map(|axis| (high[axis] - low[axis] + 2.0 * margin).max(1e-3)).to_vec(),
            origin: Some(low.map(|low| low - margin).to_vec()),
            ..self.world.clone()
        }
    }
}

/// Adds the points where a group's walkers start and go.
fn places(group: &Group, points: &mut Vec<[f64; 2]>) {
    let Some(walker) = group.model.walker() else { return };
    let first = points.len();
    points.extend(walker.area.iter().flat_map(Area::rings).flatten());
    match &group.agents {
        Some(Agents::Rows(rows)) => {
            let pairs = rows.iter().flat_map(|row| row.as_chunks::<2>().0.iter().take(2));
            points.extend(pairs.filter(|pair| !pair[0].is_nan()));
        }
        None if walker.area.is_none() && walker.mothers.is_none() => {
            let side = (32.0 * group.population() as f64).sqrt() * walker.radius;
            points.extend([[0.0; 2], [side.max(16.0); 2]]);
        }
        _ => {}
    }
    if let Some([east, north]) = walker.goal_offset {
        points.extend_from_within(first..);
        let goals = first.midpoint(points.len());
        points[goals..].iter_mut().for_each(|[x, y]| (*x, *y) = (*x + east, *y + north));
    }
    points.extend(walker.goal.iter().chain(&walker.waypoints));
    points.extend(walker.exits.iter().flat_map(Area::rings).flatten());
}

/// Checks the keys outside the groups.
pub(super) fn check_scene(scene: &Scene) -> Result<()> {
    if !scene.is_crowd() {
        let key = if scene.world.walkable.is_some() { "world.walkable" } else { "measure" };
        let unused = scene.world.walkable.is_none() && scene.measure.is_empty();
        return if unused { Ok(()) } else { Err(Error::new(key, "is only for walkers")) };
    }
    if let Some((name, _)) = scene.groups.iter().find(|(_, group)| group.model.walker().is_none()) {
        return Err(Error::new(format!("groups.{name}.model"), "must be \"walker\", as in the other groups")
            .with_help("a scene has either walkers or flocks"));
    }
    if !scene.objects.is_empty() {
        return Err(Error::new("objects", "are for flocks, not for walkers"));
    }
    if scene.dimensions() != 2 {
        return Err(Error::new("world.size", "has 3 numbers, but walkers live in 2D"));
    }
    if scene.dt > Walker::MAX_DT {
        let message = format!("is {} s, but walkers need at most {}", scene.dt, Walker::MAX_DT);
        return Err(Error::new("dt", message).with_help(format!("{} suits them", Walker::DT)));
    }
    check_areas("world.walkable", &scene.world.walkable)?;
    let Gauges { lines, areas } = &scene.measure;
    if lines.len().max(areas.len()) > Gauges::MAX {
        return Err(Error::new(
            "measure",
            format!("can have at most {} lines and as many areas", Gauges::MAX),
        ));
    }
    for (name, ends) in lines {
        let key = format!("measure.lines.{name}");
        validate::name(name).and(validate::numbers(ends.as_flattened())).map_err(|e| e.under(&key))?;
        if ends[0] == ends[1] {
            return Err(Error::new(key, "needs two different ends"));
        }
    }
    areas.iter().try_for_each(|(name, area)| {
        let key = format!("measure.areas.{name}");
        validate::name(name).map_err(|error| error.under(&key))?;
        check_areas(&key, [area])
    })
}

fn check_areas<'a>(key: &str, areas: impl IntoIterator<Item = &'a Area>) -> Result<()> {
    areas.into_iter().try_for_each(|area| area.polygons().map(drop).map_err(|error| error.under(key)))
}

/// Checks a group of walkers.
pub(super) fn check_group(group: &Group, walker: &Walker, scene: &Scene) -> Result<()> {
    let for_flocks = [
        ("flock_with", !group.flock_with.is_empty()),
        ("members", group.members.is_some()),
        ("mesh", group.mesh.is_some()),
        ("heading", group.heading.is_some()),
        ("cell_size", group.cell_size.is_some()),
        ("avoid", group.avoid != Avoid::default()),
        ("length", group.length.is_some()),
    ];
    if let Some(key) = group.steering().chain(given(&for_flocks)).next() {
        return Err(Error::new(key, "is for flocks, not for walkers"));
    }
    let destinations = destinations(walker);
    if let [first, second, ..] = given(&destinations).collect::<Vec<_>>()[..] {
        return Err(
            Error::new(second, format!("cannot stand beside `{first}`")).with_help("keep one of the two")
        );
    }
    for (key, points) in [
        ("goal", walker.goal.as_slice()),
        ("goal_offset", walker.goal_offset.as_slice()),
        ("direction", walker.direction.as_slice()),
        ("waypoints", &walker.waypoints),
    ] {
        validate::numbers(points.as_flattened()).map_err(|error| error.under(key))?;
    }
    if walker.direction.is_some_and(|[x, y]| x.abs().max(y.abs()) < 1e-9) {
        return Err(Error::new("direction", "points nowhere").with_help("`[1, 0]` is along x"));
    }
    let (radius, spread) = (walker.radius, walker.radius_spread);
    within("radius", radius - spread, Walker::RADII)
        .and(within("radius", radius + spread, Walker::RADII))
        .map_err(|error| error.under("radius_spread"))?;
    check_areas("area", &walker.area)?;
    check_areas("exits", &walker.exits)?;
    if let Some(mothers) = &walker.mothers {
        check_family(walker, mothers, scene).map_err(|error| error.under("mothers"))?;
    }
    if let Some(Agents::Rows(rows)) = &group.agents {
        let has_destination = given(&destinations).next().is_some();
        for (at, row) in rows.iter().enumerate() {
            check_row(row, walker, has_destination).map_err(|error| error.under(format!("agents.{at}")))?;
        }
    }
    Ok(())
}

/// The keys that say where a group goes, of which it can have one, and whether it has each.
pub(super) fn destinations(walker: &Walker) -> [(&'static str, bool); 5] {
    [
        ("goal", walker.goal.is_some()),
        ("goal_offset", walker.goal_offset.is_some()),
        ("exits", !walker.exits.is_empty()),
        ("direction", walker.direction.is_some()),
        ("mothers", walker.mothers.is_some()),
    ]
}

fn given(keys: &[(&'static str, bool)]) -> impl Iterator<Item = &'static str> {
    keys.iter().filter(|(_, is_given)| *is_given).map(|&(key, _)| key)
}

fn check_family(young: &Walker, mothers: &str, scene: &Scene) -> Result<()> {
    let group = &scene.groups[validate::group_index(mothers, scene)?];
    if group.model.walker().is_none_or(|mother| mother.mothers.is_some()) {
        return Err(Error::new("", format!("names {mothers:?}, who have mothers themselves")));
    }
    if young.source.is_some() || !young.waypoints.is_empty() {
        return Err(Error::new("", "cannot stand beside `source` or `waypoints`")
            .with_help("the young start with their mothers and go where they go"));
    }
    Ok(())
}

/// Checks that a row has a length that [`Walker::COLUMNS`] allows.
pub(super) fn check_width(width: usize) -> Result<()> {
    if matches!(width, 2 | 4..=6) {
        return Ok(());
    }
    Err(Error::new("", format!("has {width} numbers"))
        .with_help("a walker's row is [x, y, goal_x, goal_y, radius, speed], or its first 2, 4 or 5"))
}

fn check_row(row: &[f64], walker: &Walker, has_destination: bool) -> Result<()> {
    check_width(row.len())?;
    validate::numbers(&row[..2])?;
    let cell = |column: usize| row.get(column).copied().filter(|value| !value.is_nan());
    cell(4).iter().try_for_each(|&radius| within("radius", radius, Walker::RADII))?;
    cell(5).iter().try_for_each(|&speed| within("speed", speed, [0.0, Walker::MAX_SPEED]))?;
    if cell(2).or(cell(3)).is_some() {
        validate::numbers(&row[2..4])
    } else if has_destination || cell(5).unwrap_or(walker.speed) == 0.0 {
        Ok(())
    } else {
        Err(Error::new("", "has no goal").with_help(
            "add `goal_x` and `goal_y`, or give the group a `goal` or `exits`, or `speed = 0` to stand",
        ))
    }
}

fn within(name: &str, value: f64, [low, high]: [f64; 2]) -> Result<()> {
    if (low..=high).contains(&value) {
        return Ok(());
    }
    Err(Error::new("", format!("gives a {name} of {value}, but that must be from {low} to {high}")))
}
