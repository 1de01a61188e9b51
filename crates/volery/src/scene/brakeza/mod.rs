//! The JSON scenes of the Brakeza3D engine.
//!
//! A swarm `NAME` is the groups `NAME.boids` and `NAME.predators`, and everything else is an object. All that a
//! file has besides is kept in the `brakeza3d` keys, so that it can be written again.

mod export;
mod fields;
mod locate;
mod read;
mod residue;
mod write;

pub use self::export::Exported;
use super::{Group, Model, Predator, Scene, Swarm};

/// The `type` of a Swarm object, and of a plain mesh.
const SWARM_TYPE: f64 = 12.0;
const MESH_TYPE: f64 = 2.0;
/// What a swarm is called if nothing says otherwise.
const NAMELESS: &str = "Swarm";

impl Scene {
    /// Whether a scene file's text is meant as JSON. No TOML starts as JSON does.
    pub fn is_json(text: &str) -> bool {
        let text = text.trim_start();
        text.strip_prefix('[').map_or(text, str::trim_start).starts_with('{')
    }

    /// Adds the two groups of a swarm that has no members yet, and returns their names.
    ///
    /// They are `NAME.boids` and `NAME.predators`, with `name` changed as far as it must be to be valid and free.
    pub fn add_swarm(&mut self, name: &str, swarm: Swarm) -> [String; 2] {
        let plain = |letter: char| letter.is_alphanumeric() || "_-. ".contains(letter);
        let letters = name.chars().map(|letter| if plain(letter) { letter } else { '_' });
        let mut stem = String::from(if name.starts_with(char::is_alphanumeric) { "" } else { NAMELESS });
        stem.extend(letters);
        stem.truncate(stem.floor_char_boundary(84));
        let (mut names, mut copy) = (Self::swarm_groups(&stem), 1);
        while names.iter().any(|name| self.groups.contains_key(name)) {
            copy += 1;
            names = Self::swarm_groups(&format!("{stem}_{copy}"));
        }
        let models = [swarm.into(), Model::from(Predator { hunts: names[0].clone(), held: false })];
        for (name, model) in names.iter().zip(models) {
            self.groups.insert(name.clone(), Group { model, members: Some(Vec::new()), ..Group::default() });
        }
        names
    }

    /// The names of the groups of the boids and of the predators, for a swarm called `name`.
    pub fn swarm_groups(name: &str) -> [String; 2] {
        [format!("{name}.boids"), format!("{name}.predators")]
    }

    /// What the swarm is called whose boids are the group `group`.
    pub fn swarm_name(group: &str) -> &str {
        if group == "boids" { NAMELESS } else { group.strip_suffix(".boids").unwrap_or(group) }
    }

    /// The groups of predators that hunt the swarm whose boids are the group `group`.
    pub fn predators_of<'a>(&'a self, group: &'a str) -> impl Iterator<Item = (&'a String, &'a Group)> {
        self.groups.iter().filter(move |(_, its)| its.model.predator().is_some_and(|it| it.hunts == group))
    }

    /// What to tell the user about members: which are pending, and which swarms have none.
    pub fn member_notes(&self) -> Vec<String> {
        const SHOWN: usize = 10;
        let (pending, mut notes) = (self.pending(), Vec::new());
        for members in pending.chunk_by(|one, next| one.group == next.group) {
            let names: Vec<String> = members.iter().take(SHOWN).map(|it| format!("{:?}", it.name)).collect();
            let more = members.len() - names.len();
            let more = if more > 0 { format!(" and {more} more") } else { String::new() };
            let (group, names) = (members[0].group, names.join(", "));
            notes.push(format!("pending in `{group}`, until an object has the name: {names}{more}"));
        }
        for (name, group) in &self.groups {
            if group.model.swarm().is_some() && group.agents.is_none() && group.population() == 0 {
                notes.push(format!("the swarm {:?} has no boids assigned", Self::swarm_name(name)));
            }
        }
        notes
    }
}
