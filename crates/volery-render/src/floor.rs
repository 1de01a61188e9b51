//! What lies on a crowd's floor: its plan, and the places that its scene names.

use volery::scene::{Area, Group, Ring, Walker};
use volery::{Scene, World};

use crate::{Palette, Rgb};

/// A figure that is painted on the floor, faintly.
#[derive(Clone, Debug, PartialEq)]
pub struct Marking {
    /// Its outlines, to be filled by the even-odd rule. One of two points is a line, and one of one a circle.
    pub rings: Vec<Ring>,
    /// The radius of a circle.
    pub radius: f64,
    /// Its colour.
    pub color: Rgb,
    /// The opacity of its inside.
    pub fill: f32,
    /// The opacity of its outline.
    pub line: f32,
    /// Whether the outline is dashed.
    pub dashed: bool,
}

/// The floor plan's outlines and holes; none if walkers may go anywhere.
pub fn plan(scene: &Scene) -> Vec<Ring> {
    scene.world.walkable.iter().flat_map(Area::rings).collect()
}

/// The sources, exits, waypoints, goals and gauges of a scene, in the order of painting.
pub fn markings(scene: &Scene, palette: &Palette) -> Vec<Marking> {
    let solid = |rings, color| Marking { rings, radius: 0.0, color, fill: 0.16, line: 0.6, dashed: false };
    let dashed = |rings, color, fill| Marking { fill, dashed: true, ..solid(rings, color) };
    let mut markings = Vec::new();
    let mut exits: Vec<&Area> = Vec::new();
    for (index, group) in scene.groups.values().enumerate() {
        let Some(walker) = group.model.walker() else { continue };
        let color = palette.badge(index);
        let sources = walker.area.iter().filter(|_| walker.source.is_some());
        markings.extend(sources.map(|area| dashed(area.rings(), color, 0.07)));
        for exit in &walker.exits {
            if !exits.contains(&exit) {
                exits.push(exit);
            }
        }
        for &point in &walker.waypoints {
            markings
                .push(Marking { radius: walker.waypoint_radius, ..dashed(vec![vec![point]], color, 0.0) });
        }
        if let Some(goal) = walker.goal {
            let target = Marking { radius: walker.goal_radius, ..solid(vec![vec![goal]], color) };
            let middle = Marking { radius: 0.2 * target.radius, fill: 0.8, ..target.clone() };
            markings.extend([target, middle]);
        }
    }
    markings.extend(exits.into_iter().map(|exit| solid(exit.rings(), palette.theme.exit())));
    let areas = scene.measure.areas.values().map(Area::rings);
    let gauges = areas.chain(scene.measure.lines.values().map(|ends| vec![ends.to_vec()]));
    markings.extend(gauges.map(|rings| dashed(rings, palette.scenery.outline, 0.0)));
    markings
}

/// The walls of a crowd's floor plan and edges. Only the engine knows which sides are openings.
pub fn walls(scene: &Scene) -> Vec<[[f64; 2]; 2]> {
    let groups = [("nobody".into(), Group::new(Walker { speed: 0.0, ..Walker::default() }, 0))].into();
    let bare = Scene { world: scene.world.clone(), groups, ..Scene::for_walkers() };
    World::new(&bare).map(|world| world.walls()).unwrap_or_default()
}
