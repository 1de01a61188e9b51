//! The part of the page's state that a world and its look decide.

use serde_json::{Map, Value, json};
use volery::scene::{Figure, Group, Obstacle, Space};
use volery::{Scene, Strips, World};
use volery_render::{Palette, Rgb, SHADES, guides, shape};

use super::{Coloring, Look, crowd, looks};
use crate::geometry::transformed;

/// The side, in pixels, of the square view for which least lengths are worked out.
const VIEW_SIDE: f64 = 960.0;

/// What only a world can tell of its scene, and a recording has to make up.
pub struct Fixtures {
    pub agents: usize,
    pub strips: Strips,
    pub walls: Vec<[[f64; 2]; 2]>,
    /// As [`placed`] gives them.
    pub obstacles: Vec<Value>,
}

impl Look {
    pub fn state(&self, world: &World) -> Value {
        let scene = world.scene();
        let largest = (0..scene.groups.len()).max_by_key(|&group| scene.groups[group].population());
        let strips =
            largest.map_or(Strips { height: scene.world.size[1], offset: 0.0 }, |it| world.strips(it));
        let walls = if scene.is_crowd() { world.walls() } else { Vec::new() };
        self.state_of(scene, &Fixtures { agents: world.len(), strips, walls, obstacles: obstacles(world) })
    }

    pub fn state_of(&self, scene: &Scene, Fixtures { agents, strips, walls, obstacles }: &Fixtures) -> Value {
        let (scene, theme) = (&Scene { view: self.view(), ..scene.clone() }, self.theme);
        let palette = Palette::new(scene, theme);
        json!({
            "scene": Scene { objects: Vec::new(), brakeza3d: None, ..scene.clone() },
            "seed": scene.seed.to_string(),
            "dimensions": scene.dimensions(),
            "size": scene.world.size,
            "edges": scene.world.edges,
            "roams": guides::roams(scene),
            "guides": looks::guides(scene, &palette),
            "colorBy": self.coloring,
            "trails": self.trails,
            "strips": { "height": strips.height, "offset": strips.offset - scene.world.corner()[1] },
            "groups": self.groups(scene, &palette, *agents),
            "floor": scene.is_crowd().then(|| crowd::floor(scene, walls, &palette)),
            "ladybird": crowd::parts(Figure::Ladybird, theme),
        "figure": crowd::parts(scene.view.figure, theme),
            "colors": colors(&palette),
            "obstacles": obstacles,
        })
    }

    fn groups(&self, scene: &Scene, palette: &Palette, agents: usize) -> Vec<Value> {
        let groups = scene.groups.iter().enumerate().map(|(index, (name, group))| {
            let ramp: Vec<Rgb> = match palette.shading(index) {
                None => vec![palette.color(index, &[0.0; 2]); SHADES],
                Some(_) if self.coloring == Coloring::Flock && !scene.is_crowd() => {
                    (0..SHADES).map(|flock| self.theme.group(flock)).collect()
                }
                Some(_) => palette.scale().into(),
            };
            json!({
                "name": name,
                "count": group.population(),
                "length": shape::length(group, &scene.world),
                "leastLength": shape::least_pixels(group, &scene.world, agents, VIEW_SIDE * VIEW_SIDE) / VIEW_SIDE,
                "color": palette.badge(index),
                "topSpeed": top_speed(scene, group),
                "predator": group.is_predator(),
                "mesh": group.shape() as usize,
                "ramp": ramp.as_flattened(),
            })
        });
        groups.collect()
    }
}

/// How far the fastest agent of a group goes in a unit of time. A swarm's predators have half of its speed.
fn top_speed(scene: &Scene, group: &Group) -> f64 {
    let hunting = group.model.predator().and(scene.swarm_of(group)).map(|swarm| swarm.max_speed / 2.0);
    hunting.unwrap_or(group.model.speeds()[1]) * scene.pace(group)
}

/// The colours of everything but the agents.
pub fn colors(palette: &Palette) -> Value {
    let Palette { theme, scenery, .. } = palette;
    let forces: Map<_, _> = theme.forces().map(|(name, color)| (name.into(), json!(color))).collect();
    json!({
        "background": scenery.background,
        "surround": scenery.surround,
        "solid": scenery.solid,
        "outline": scenery.outline,
        "predator": theme.predator(),
        "floor": theme.floor(),
        "shadow": theme.shadow(),
        "shadowOpacity": theme.shadow_opacity(),
        "forces": forces,
    })
}

/// The obstacles with their ids, in the page's coordinates.
pub fn obstacles(world: &World) -> Vec<Value> {
    placed(world.obstacles().map(|(id, obstacle)| (id.0, obstacle)), &world.scene().world)
}

/// The same for any obstacles in a space.
pub fn placed<'a>(obstacles: impl Iterator<Item = (u64, &'a Obstacle)>, space: &Space) -> Vec<Value> {
    let corner = space.corner();
    let obstacles = obstacles.map(|(id, obstacle)| {
        let mut shown = json!(transformed(obstacle, 1.0, |axis, x| x - corner[axis]));
        shown["id"] = id.into();
        shown
    });
    obstacles.collect()
}
