//! Named things with a place and a look. One is scenery until a group lists it among its `members`.

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Color, MAX_SCALE, Scene, validate};
use crate::{Error, Result};

/// A named thing in the world. It moves if it is a member of a group, and is otherwise scenery that agents ignore.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(extend("required" = ["name", "position"]))]
pub struct Object {
    /// What groups call it, and its name in a baked animation.
    pub name: String,
    /// Its shape.
    pub mesh: Mesh,
    /// Where it stands, or starts.
    #[schemars(length(min = 2, max = 3), inner(range(min = -MAX_SCALE, max = MAX_SCALE)))]
    #[schemars(extend("x-unit" = "length"))]
    pub position: Vec<f64>,
    /// How it is turned as scenery: about the x axis, then y, then z.
    #[schemars(inner(range(min = -1e6, max = 1e6)), extend("x-unit" = "degrees"))]
    pub rotation: [f64; 3],
    /// Its radius, or half of a cube's side.
    #[schemars(range(min = 0, max = MAX_SCALE), extend("x-unit" = "length"))]
    pub scale: f64,
    /// Its colour, as in CSS; its group's if left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<Color>,
    /// The fields that a Brakeza3D file has for it and Volery does not use, as JSON.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub brakeza3d: Option<String>,
    /// In [`World::scene`](crate::World::scene), the id of the agent that it is.
    #[serde(skip)]
    pub agent: Option<u32>,
}

impl Default for Object {
    fn default() -> Self {
        Self {
            name: String::new(),
            mesh: Mesh::Icosphere,
            position: Vec::new(),
            rotation: [0.0; 3],
            scale: 0.5,
            color: None,
            brakeza3d: None,
            agent: None,
        }
    }
}

/// A shape to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mesh {
    /// A ball of triangles.
    Icosphere,
    /// A cube.
    Cube,
    /// A bird with its wings spread.
    Bird,
    /// A fish.
    Fish,
}

/// A name among a group's members that no object has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Pending<'a> {
    /// The name of the group.
    pub group: &'a str,
    /// The name that it waits for.
    pub name: &'a str,
}

impl Scene {
    /// For each group, the places in [`Scene::objects`] of those of its members that exist.
    pub fn cast(&self) -> Vec<Vec<usize>> {
        let places = self.object_places();
        let members = self.groups.values().map(|group| group.members.iter().flatten());
        members.map(|names| names.filter_map(|name| places.get(name.as_str()).copied()).collect()).collect()
    }

    /// The members that do not exist. Each joins its group when an object gets its name.
    pub fn pending(&self) -> Vec<Pending<'_>> {
        let places = self.object_places();
        self.members().filter(|member| !places.contains_key(member.name)).collect()
    }

    /// Takes the objects whose agents are gone off their groups' lists.
    pub(crate) fn dismiss(&mut self, is_gone: impl Fn(&u32) -> bool) {
        let gone = self
            .objects
            .iter_mut()
            .filter_map(|object| object.agent.take_if(|id| is_gone(id)).map(|_| object.name.as_str()));
        let gone: HashSet<&str> = gone.collect();
        for members in self.groups.values_mut().filter_map(|group| group.members.as_mut()) {
            members.retain(|name| !gone.contains(name.as_str()));
        }
    }

    fn members(&self) -> impl Iterator<Item = Pending<'_>> {
        self.groups
            .iter()
            .flat_map(|(group, its)| its.members.iter().flatten().map(move |name| Pending { group, name }))
    }

    fn object_places(&self) -> HashMap<&str, usize> {
        self.objects.iter().enumerate().map(|(at, object)| (object.name.as_str(), at)).collect()
    }
}

/// Checks that each name stands for one object, and that no object is a member twice.
pub(super) fn check(scene: &Scene) -> Result<()> {
    let places = scene.object_places();
    for (at, Object { name, position, .. }) in scene.objects.iter().enumerate() {
        validate::point(position, scene.dimensions())
            .map_err(|e| e.under(format!("objects.{at}.position")))?;
        if places[name.as_str()] != at {
            let key = format!("objects.{}.name", places[name.as_str()]);
            return Err(Error::new(key, format!("two objects are called {name:?}"))
                .with_help("give each a name of its own"));
        }
    }
    let mut groups = HashMap::new();
    for Pending { group, name } in scene.members() {
        let fault = match groups.insert(name, group) {
            None => continue,
            Some(first) if first == group => format!("lists {name:?} twice"),
            Some(first) => format!("lists {name:?}, which is already a member of `{first}`"),
        };
        return Err(Error::new(format!("groups.{group}.members"), fault)
            .with_help("an object can be assigned only once"));
    }
    Ok(())
}
