//! A scene's objects: those that are agents, and those that are scenery.

use glam::{EulerRot, Quat};
use volery::Scene;
use volery::scene::{Group, Object};

/// Turns a mesh that stands on the ground, with y up, onto a 2D world, which is seen from z.
pub const ONTO_PLANE: Quat =
    Quat::from_xyzw(std::f32::consts::FRAC_1_SQRT_2, 0.0, 0.0, std::f32::consts::FRAC_1_SQRT_2);

/// Which agents of a running world are objects.
#[derive(Clone, Debug, Default)]
pub struct Cast {
    /// Each id with its object's place, by ascending id.
    places: Vec<(u32, usize)>,
}

impl Cast {
    /// The cast of a [`World::scene`](volery::World::scene).
    pub fn new(scene: &Scene) -> Self {
        let places = scene.objects.iter().enumerate().filter_map(|(at, object)| Some((object.agent?, at)));
        let mut places: Vec<_> = places.collect();
        places.sort_unstable();
        Self { places }
    }

    /// The object of that same `scene` that the agent with `id` is.
    #[inline]
    pub fn object<'a>(&self, scene: &'a Scene, id: u32) -> Option<&'a Object> {
        let at = self.places.binary_search_by_key(&id, |&(id, _)| id).ok()?;
        scene.objects.get(self.places[at].1)
    }
}

/// The objects of a [`World::scene`](volery::World::scene) that are not agents, and have a size.
pub fn scenery(scene: &Scene) -> impl Iterator<Item = &Object> {
    scene.objects.iter().filter(|object| object.agent.is_none() && object.scale > 0.0)
}

/// How a piece of scenery is turned in its world. In 2D its top faces the viewer until it is turned.
pub fn rotation(object: &Object) -> Quat {
    let [x, y, z] = object.rotation.map(|degrees| (degrees % 360.0).to_radians() as f32);
    let turn = Quat::from_euler(EulerRot::ZYX, z, y, x);
    if object.position.len() == 2 { turn * ONTO_PLANE } else { turn }
}

/// Whether a group's agents are drawn as meshes: all in 3D, and in 2D a flock that has objects as members.
pub fn has_meshes(scene: &Scene, group: &Group) -> bool {
    scene.dimensions() == 3 || (group.members.is_some() && group.model.walker().is_none())
}
