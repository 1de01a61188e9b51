//! From JSON to a scene.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::fields::{SwarmObject, Table, kind, object_fields, read_object, wrong};
use super::residue::{HELD, strip};
use super::{SWARM_TYPE, locate};
use crate::scene::{ColorBy, MAX_GROUPS, MAX_OBJECTS, Model, Scene, TextError};
use crate::{Error, Result};

impl Scene {
    /// Reads a scene of the Brakeza3D engine, or a lone Swarm object.
    ///
    /// ```
    /// let json = r#"{ "name": "Gnats", "type": 12, "maxSpeed": 2, "boids": ["Gnat_1"] }"#;
    /// let scene = volery::Scene::from_brakeza(json)?;
    /// assert_eq!(scene.pending()[0].group, "Gnats.boids");
    /// # Ok::<(), volery::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the text is not such a file, a value is out of range, or a name is used or assigned twice.
    pub fn from_brakeza(text: &str) -> Result<Self, TextError> {
        read(locate::parse(text)?).map_err(|error| locate::place(error, text))
    }
}

pub(super) fn read(file: Value) -> Result<Scene> {
    let unknown = || {
        Error::new("", "this JSON is not a Brakeza3D scene")
            .with_help(r#"a scene has a list of "objects", and a lone swarm has "type": 12"#)
    };
    let Value::Object(mut file) = file else { return Err(unknown()) };
    let (items, mut residue) = match file.get_mut("objects").map(|list| std::mem::replace(list, HELD.into()))
    {
        Some(Value::Array(items)) => (items, json!({ "file": Value::Object(file) })),
        Some(other) => return Err(wrong("objects", "a list", &other)),
        None if kind(&file)? == Some(SWARM_TYPE) => (vec![file.into()], json!({ "lone": true })),
        None => return Err(unknown()),
    };
    let mut reader = Reader { scene: Scene::for_swarms(), ..Reader::default() };
    let is_lone = residue["lone"] == true;
    for (at, item) in items.into_iter().enumerate() {
        reader
            .add(at, item)
            .map_err(|error| if is_lone { error } else { error.under(format!("objects.{at}")) })?;
    }
    let mut scene = reader.scene;
    let shared = share(&mut scene);
    if !shared.is_empty() {
        residue["shared"] = shared.into();
    }
    scene.brakeza3d = Some(residue.to_string());
    // A boid's heading jitters from step to step, and its colour would flicker with it.
    scene.view.color_by = ColorBy::Group;
    scene.frame_swarms();
    scene.validate().map(|()| scene)
}

#[derive(Default)]
struct Reader {
    scene: Scene,
    /// Each name's place among the file's objects, and whether it is a swarm's.
    names: HashMap<String, (usize, bool)>,
    /// Each member's role, in words.
    roles: HashMap<String, String>,
}

impl Reader {
    fn add(&mut self, at: usize, item: Value) -> Result<()> {
        let Value::Object(table) = item else { return Err(wrong("", "an object", &item)) };
        if kind(&table)? == Some(SWARM_TYPE) {
            return self.add_swarm(at, table);
        }
        if self.scene.objects.len() == MAX_OBJECTS {
            return Err(Error::new(
                "",
                format!("is one too many: a scene holds at most {MAX_OBJECTS} objects"),
            ));
        }
        let mut object = read_object(&table)?;
        self.claim(&object.name, at, false)?;
        object.brakeza3d = Some(Value::from(strip(table, &object_fields(&object))).to_string());
        self.scene.objects.push(object);
        Ok(())
    }

    fn add_swarm(&mut self, at: usize, table: Table) -> Result<()> {
        if self.scene.groups.len() >= MAX_GROUPS {
            let most = MAX_GROUPS / 2;
            return Err(Error::new("", format!("is one too many: a scene holds at most {most} swarms")));
        }
        let object = SwarmObject::read(&table)?;
        self.claim(&object.name, at, true)?;
        for (role, names) in SwarmObject::ROLES.into_iter().zip(&object.members) {
            for (nth, name) in names.iter().enumerate() {
                let words = format!("the {role} of {:?}", object.name);
                self.assign(name, words).map_err(|error| error.under(format!("{role}.{nth}")))?;
            }
        }
        let mut residue = json!({ "place": at, "fields": Value::Object(strip(table, &object.fields())) });
        let groups = self.scene.add_swarm(&object.name, object.swarm);
        if Scene::swarm_name(&groups[0]) != object.name {
            (residue["group"], residue["fields"]["name"]) = (groups[0].as_str().into(), object.name.into());
        }
        for (name, members) in groups.iter().zip(object.members) {
            let group = &mut self.scene.groups[name];
            group.members = Some(members);
            if let Model::Swarm(swarm) = &mut group.model {
                swarm.brakeza3d = Some(residue.to_string());
            }
        }
        Ok(())
    }

    fn claim(&mut self, name: &str, at: usize, is_swarm: bool) -> Result<()> {
        if let Some((first, _)) = self.names.insert(name.into(), (at, is_swarm)) {
            return Err(Error::new("name", format!("duplicate name {name:?}: `objects.{first}` has it too"))
                .with_help("give each object a name of its own"));
        }
        match self.roles.get(name) {
            Some(role) if is_swarm => {
                Err(Error::new("name", format!("{name:?} is among {role}, but a swarm cannot be a member")))
            }
            _ => Ok(()),
        }
    }

    fn assign(&mut self, name: &str, role: String) -> Result<()> {
        if let Some((_, true)) = self.names.get(name) {
            return Err(Error::new("", format!("{name:?} is a swarm, which cannot be a member")));
        }
        self.roles.insert(name.into(), role).map_or(Ok(()), |first| {
            Err(Error::new("", format!("{name:?} is assigned twice: it is already among {first}"))
                .with_help("an object can have only one role, in one swarm"))
        })
    }
}

/// Takes out the residues that several objects have, and leaves each of those an index into them.
fn share(scene: &mut Scene) -> Vec<Value> {
    let mut uses: HashMap<String, (usize, bool)> = HashMap::new();
    for residue in scene.objects.iter().filter_map(|object| object.brakeza3d.clone()) {
        uses.entry(residue).and_modify(|(_, is_shared)| *is_shared = true).or_insert((usize::MAX, false));
    }
    let mut shared = Vec::new();
    for residue in scene.objects.iter_mut().filter_map(|object| object.brakeza3d.as_mut()) {
        let Some((index, true)) = uses.get_mut(residue) else { continue };
        if *index == usize::MAX {
            *index = shared.len();
            shared.extend(serde_json::from_str::<Value>(residue));
        }
        *residue = index.to_string();
    }
    shared
}
