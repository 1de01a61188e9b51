//! A run as a binary glTF: a node for each agent, and one animation that moves them all.

mod document;
mod entries;
mod set;
mod shapes;
mod size;
mod track;

use std::fs::File;
use std::io::{self, BufWriter};
use std::num::NonZeroU64;

use glam::{DVec3, Quat, Vec3};
use serde_json::json;
use volery::pose::Tracker;
use volery::scene::Edges;
use volery::{Frame, Scene};
use volery_io::Sink;

use self::document::Document;
use self::entries::Node;
use self::set::Ground;
use self::shapes::{Shape, Shapes};
use self::track::Track;
use super::Options;
use crate::guides::vector;
use crate::objects::Cast;
use crate::{Palette, Theme, motion, shape};

/// An agent that is in the run, or has been.
struct Actor {
    id: u32,
    name: String,
    is_object: bool,
    mesh: usize,
    scale: f32,
    track: Track,
}

/// A sink that bakes a run. The file keeps each agent's keys together, so all are held until the end.
pub(super) struct Bake {
    file: File,
    every: u64,
    theme: Theme,
    speed: f64,
    /// How many keys are planned.
    keys: usize,
    document: Document,
    shapes: Shapes,
    tracker: Tracker,
    /// Known from the first frame on.
    ground: Option<Ground>,
    /// The nodes of the scenery, and those of the obstacles, floor and walls.
    still: [Vec<Node>; 2],
    /// By ascending id: those of the last frame, and those who had left by then.
    present: Vec<Actor>,
    gone: Vec<Actor>,
    /// The seconds of each key.
    times: Vec<f32>,
    /// The last key's step, and its exact seconds.
    last: (u64, f64),
    bytes: u64,
}

impl Bake {
    /// A sink that writes step 0 and `every` so many steps of a run of `scene` to `file`. Of the `options`, it
    /// takes the theme's colours and the speed.
    ///
    /// # Errors
    /// If the run would be too large for the format.
    pub fn new(file: File, scene: &Scene, every: NonZeroU64, options: &Options) -> io::Result<Self> {
        size::check(scene, every.get())?;
        Ok(Self {
            file,
            every: every.get(),
            theme: options.theme,
            speed: options.playback(),
            keys: (scene.steps / every).saturating_add(1) as usize,
            document: Document::default(),
            shapes: Shapes::default(),
            tracker: Tracker::default(),
            ground: None,
            still: Default::default(),
            present: Vec::new(),
            gone: Vec::new(),
            times: Vec::new(),
            last: (0, 0.0),
            bytes: 0,
        })
    }

    fn begin(&mut self, frame: &Frame, scene: &Scene) -> Ground {
        let first = frame.agents().next().map(|agent| vector(agent.position));
        let ground = Ground::new(scene, first.unwrap_or(scene.world.middle().into()));
        let palette = Palette::new(scene, self.theme);
        self.still = [set::scenery, set::obstacles]
            .map(|build| build(scene, &palette, &ground, (&mut self.document, &mut self.shapes)));
        self.last.0 = frame.step;
        *self.ground.insert(ground)
    }

    /// Makes those who are present the agents of `frame`, row for row. Ids are never given out again.
    fn take_roll(&mut self, frame: &Frame, scene: &Scene) {
        for mut actor in self.present.extract_if(.., |actor| self.tracker.row(actor.id).is_none()) {
            actor.track.end();
            self.gone.push(actor);
        }
        if self.present.len() == frame.ids.len() {
            return;
        }
        let (cast, palette, key) = (Cast::new(scene), Palette::new(scene, self.theme), self.times.len());
        for (row, agent) in frame.agents().enumerate().skip(self.present.len()) {
            let (group_name, group) = scene.groups.get_index(agent.group).expect("agents have groups");
            let (object, radius) = (cast.object(scene, agent.id), frame.radii.get(row));
            let shape = match (object, group.mesh, radius) {
                (Some(object), ..) => Shape::Mesh(object.mesh),
                (None, None, Some(_)) => Shape::Walker(scene.view.figure),
                _ => Shape::Mesh(group.shape()),
            };
            let color =
                object.and_then(|object| object.color).map_or(palette.badge(agent.group), |own| own.0);
            let scale = object.map(|object| object.scale).or(radius.copied());
            self.present.push(Actor {
                id: agent.id,
                name: object.map_or_else(|| format!("{group_name}_{}", agent.id), |it| it.name.clone()),
                is_object: object.is_some(),
                mesh: self.shapes.shared(&mut self.document, shape, color),
                scale: scale.unwrap_or_else(|| shape::length(group, &scene.world) / 2.0) as f32,
                // Walkers leave when they like.
                track: Track::new(key, if radius.is_some() { 0 } else { self.keys.saturating_sub(key) }),
            });
            self.bytes += size::AGENT;
        }
    }
}

impl Sink for Bake {
    fn wants(&self, step: u64, _is_last: bool) -> bool {
        step.is_multiple_of(self.every)
    }

    fn write(&mut self, frame: &Frame, scene: &Scene) -> io::Result<()> {
        let ground = self.ground.unwrap_or_else(|| self.begin(frame, scene));
        self.tracker.follow_frame(frame, scene);
        self.take_roll(frame, scene);
        self.bytes += size::KEY * frame.ids.len() as u64;
        if self.bytes > size::LIMIT {
            return Err(size::overflow(self.bytes));
        }
        let (step, seconds) = self.last;
        let seconds = seconds + (frame.step - step) as f64 / (scene.steps_per_second() * self.speed);
        self.last = (frame.step, seconds);
        // Keys must rise, also where they are closer than the digits of their times.
        self.times.push(self.times.last().map_or(0.0, |last| last.next_up().max(seconds as f32)));

        let (corner, extent) = (DVec3::from(scene.world.corner()), DVec3::from(scene.world.extent()));
        let [one, other] = [corner, corner + extent].map(|corner| ground.point(corner));
        let corners = (scene.world.edges == Edges::Wrap).then_some([one.min(other), one.max(other)]);
        let paces: Vec<f64> = scene.groups.values().map(|group| scene.pace(group)).collect();
        for (row, (Actor { track, .. }, agent)) in self.present.iter_mut().zip(frame.agents()).enumerate() {
            let (position, pose) = (ground.point(vector(agent.position)), self.tracker.pose(row, 0.0));
            if let Some((corners @ [low, high], last)) = corners.zip(track.last()) {
                // Over many steps the velocity says little, and the shortest way is the best guess.
                let time = if self.every == 1 { scene.dt * paces[agent.group] } else { 0.0 };
                let travel = ground.offset(vector(agent.velocity)) * time;
                let lap = motion::lap([last.as_dvec3(), position], travel, high - low);
                if lap != DVec3::ZERO {
                    track.wrap(position, lap, corners);
                }
            }
            let rotation = if frame.dimensions == 2 { pose.on_ground() } else { pose }.rotation;
            track.push(position.as_vec3(), Quat::from_array(rotation).normalize());
        }
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        let (mut document, mut actors) =
            (std::mem::take(&mut self.document), std::mem::take(&mut self.present));
        actors.append(&mut self.gone);
        actors.sort_unstable_by_key(|actor| actor.id);
        // Objects have the first claim to a name.
        let [mut still, mut built] = std::mem::take(&mut self.still);
        for is_object in [true, false] {
            for actor in actors.iter_mut().filter(|actor| actor.is_object == is_object) {
                actor.name = document.name(&actor.name);
            }
            if is_object { &mut still } else { &mut built }
                .iter_mut()
                .for_each(|node| node.name = document.name(&node.name));
        }

        let mut children = Vec::new();
        let all = if actors.is_empty() { 0 } else { document.keys(self.times.clone(), 1) };
        for Actor { name, mesh, scale, track, .. } in actors {
            let size = Vec3::splat(if track.starts_shown() { scale } else { 0.0 });
            let node = document.push("nodes", &Node::new(name, mesh, track.start(), size));
            track.animate(&mut document, node, scale, &self.times, all);
            children.push(node);
        }
        children.extend(still.iter().chain(&built).map(|node| document.push("nodes", node)));
        let origin = self.ground.map(|ground| ground.origin()).unwrap_or_default();
        let mut root = json!({ "name": document.name("world"), "translation": origin.to_array() });
        if !children.is_empty() {
            root["children"] = children.into();
        }
        let root = document.push("nodes", &root);
        document.push("scenes", &json!({ "nodes": [root] }));
        document
            .write(&mut BufWriter::with_capacity(1 << 18, &self.file), size::LIMIT)?
            .map_err(size::overflow)
    }
}
