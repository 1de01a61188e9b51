//! The tools that only a crowd has, and the sliders that work on all its groups at once.

use serde_json::{Value, json};
use volery::scene::{Edit, NewAgent, NewGoal, Obstacle, Setting};
use volery::{Result, Scene};
use volery_render::guides::vector;

use super::setting;
use crate::geometry::{from_page, shortest_side, tidy};
use crate::refusal;

/// The thickness of a drawn wall, as a share of the world's shortest side, and its bounds in metres.
const THICKNESS: (f64, [f64; 2]) = (0.01, [0.15, 1.0]);

/// A thin obstacle between two points of the page.
pub fn wall(scene: &Scene, from: &[f64], to: &[f64]) -> Result<Obstacle> {
    let (from, to) = (point(scene, from)?, point(scene, to)?);
    let way = (vector(&to) - vector(&from))
        .try_normalize()
        .ok_or_else(|| refusal("a wall needs two different ends"))?;
    let (share, [thinnest, thickest]) = THICKNESS;
    let half = (share * shortest_side(&scene.world)).clamp(thinnest, thickest) / 2.0;
    let [along_x, along_y] = [way.x * half, way.y * half];
    // It reaches a little beyond its ends, so that two walls that share one make a closed corner.
    let corners = [(from, -1.0, -1.0), (to, 1.0, -1.0), (to, 1.0, 1.0), (from, -1.0, 1.0)];
    let points = corners.map(|([x, y], ahead, left)| {
        [x + ahead * along_x - left * along_y, y + ahead * along_y + left * along_x]
            .map(|x| tidy(x, &scene.world))
    });
    Ok(Obstacle::Polygon { points: points.into() })
}

/// Adds a walker to `group`, with a goal of its own if one is given.
pub fn walker(scene: &Scene, group: &str, at: &[f64], goal: Option<&[f64]>) -> Result<Edit> {
    let (position, goal) = (point(scene, at)?.into(), goal.map(|goal| point(scene, goal)).transpose()?);
    let add = NewAgent { group: group.into(), position, velocity: Vec::new(), goal };
    Ok(Edit { add: Some(add), ..Edit::default() })
}

/// Sends the walker with `id`, or else a whole group, to a point of the page.
pub fn goal(scene: &Scene, id: Option<u32>, group: Option<&str>, at: &[f64]) -> Result<Edit> {
    let goal = point(scene, at)?;
    match (id, group) {
        (Some(id), _) => Ok(Edit { send: Some(NewGoal { id, goal }), ..Edit::default() }),
        (None, Some(group)) => Ok(setting(vec![Setting::new(format!("groups.{group}.goal"), json!(goal))])),
        (None, None) => Err(refusal("`goal` needs `id` or `group`")),
    }
}

/// Gives the first group's `key` this `value`, and keeps the others' in the proportion that `original` has.
pub fn set_all(scene: &Scene, original: &Scene, key: &str, value: f64) -> Vec<Setting> {
    let at_first = |name: &String| {
        let group = original.groups.get(name)?;
        if key == "count" { Some(group.population() as f64) } else { json!(group.model)[key].as_f64() }
    };
    let first = scene.groups.keys().next().and_then(at_first).filter(|&first| first > 0.0);
    let settings = scene.groups.keys().map(|name| {
        let scaled = at_first(name).zip(first).map_or(value, |(own, first)| value * (own / first));
        let value: Value =
            if key == "count" && scaled != value { scaled.round().into() } else { scaled.into() };
        Setting::new(format!("groups.{name}.{key}"), value)
    });
    settings.collect()
}

/// What keeps a group's spread of speeds within its speed, so that the slider does not stop at the spread.
pub fn narrowing(scene: &Scene, setting: &Setting) -> Option<Setting> {
    let name = setting.path.strip_prefix("groups.")?.strip_suffix(".speed")?;
    let (speed, walker) = (setting.value.as_ref()?.as_f64()?, scene.groups.get(name)?.model.walker()?);
    (0.0..walker.speed_spread)
        .contains(&speed)
        .then(|| Setting::new(format!("{}_spread", setting.path), speed))
}

fn point(scene: &Scene, at: &[f64]) -> Result<[f64; 2]> {
    match from_page(at, &scene.world)?[..] {
        [x, y] if scene.is_crowd() => Ok([x, y]),
        _ => Err(refusal("that tool is for walkers, and this scene has flocks")),
    }
}
