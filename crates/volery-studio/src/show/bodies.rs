//! What the page draws as meshes: every object, and the agents of groups that are small enough.

use serde_json::{Value, json};
use volery::pose::Tracker;
use volery::scene::Object;
use volery::{Frame, World};
use volery_render::guides::vector;
use volery_render::objects::{self, Cast};
use volery_render::{Theme, instances, motion};

/// The most agents, other than objects, that are sent with a pose. More would be too small to show one.
const MOST_POSED: usize = 10_000;

/// Follows the agents that are drawn with a pose. It costs nothing for the others.
#[derive(Debug, Default)]
pub struct Bodies {
    tracker: Tracker,
    /// Those of a flock's agents.
    frame: Frame,
}

/// Bodies that have the same mesh and group, and are objects or not.
struct Batch {
    group: Option<usize>,
    mesh: usize,
    is_objects: bool,
    bytes: Vec<u8>,
}

/// The bodies of a frame.
#[derive(Default)]
pub struct Batches(Vec<Batch>);

impl Batches {
    pub fn header(&self) -> Value {
        let batches = self.0.iter().map(|Batch { group, mesh, is_objects, bytes }| {
            let count = bytes.len() / instances::BODY_STRIDE;
            json!({ "group": group, "mesh": mesh, "objects": is_objects, "count": count })
        });
        batches.collect()
    }

    pub fn bytes(&self) -> impl Iterator<Item = &[u8]> {
        self.0.iter().map(|batch| &batch.bytes[..])
    }

    fn add(&mut self, group: Option<usize>, mesh: usize, is_objects: bool, body: &[u8]) {
        let fits = |it: &Batch| (it.group, it.mesh, it.is_objects) == (group, mesh, is_objects);
        match self.0.iter_mut().rev().take_while(|it| it.group == group).find(|it| fits(it)) {
            Some(batch) => batch.bytes.extend(body),
            None => self.0.push(Batch { group, mesh, is_objects, bytes: body.into() }),
        }
    }
}

impl Bodies {
    /// Catches up with `world`, and returns its bodies as they were `early`, a share of a step, ago.
    ///
    /// `shade` gives an agent's place on its group's ramp from its group, id and velocity.
    pub fn follow(
        &mut self,
        world: &World,
        (early, theme): (f64, Theme),
        shade: impl Fn(usize, u32, &[f64]) -> u8,
    ) -> Batches {
        let (scene, mut batches) = (world.scene(), Batches::default());
        let corner = vector(&scene.world.corner());
        let own = |object: &Object| object.color.map(|color| color.0);
        for object in objects::scenery(scene) {
            let place = (vector(&object.position) - corner, objects::rotation(object));
            let body = instances::body(place, object.scale, own(object).or(Some(theme.prop())), 0);
            batches.add(None, object.mesh as usize, true, &body);
        }
        if world.steps_taken() == 0 || (scene.is_crowd() && world.len() > MOST_POSED) {
            self.tracker.reset();
        }
        if scene.is_crowd() {
            if world.len() <= MOST_POSED {
                self.tracker.follow(world);
            }
            return batches;
        }

        let cast = Cast::new(scene);
        let ids = self.choose(world, &cast);
        self.tracker.follow_frame(&self.frame, scene);
        for row in ids.into_iter().filter_map(|id| self.tracker.row(id)) {
            let agent = self.frame.row(row);
            let (group, object) = (&scene.groups[agent.group], cast.object(scene, agent.id));
            let back = vector(agent.velocity) * (early * scene.dt * scene.pace(group));
            let turn = motion::rotation(self.tracker.pose(row, early), scene.dimensions());
            let body = instances::body(
                (vector(agent.position) - back - corner, turn),
                object.map_or(0.0, |object| object.scale),
                object.and_then(own),
                shade(agent.group, agent.id, agent.velocity),
            );
            let mesh = object.map_or(group.shape(), |object| object.mesh);
            batches.add(Some(agent.group), mesh as usize, object.is_some(), &body);
        }
        batches
    }

    /// The way that a walker faced `early`, a share of a step, before it came to face along `heading`.
    pub fn heading(&self, id: u32, heading: [f64; 2], early: f64) -> [f64; 2] {
        self.tracker.row(id).filter(|_| early > 0.0).map_or(heading, |row| {
            let [x, y, _] = self.tracker.pose(row, early).forward;
            [x.into(), y.into()]
        })
    }

    /// Fills the frame with the agents that get a body, and returns their ids, group after group.
    fn choose(&mut self, world: &World, cast: &Cast) -> Vec<u32> {
        let (scene, mut room) = (world.scene(), MOST_POSED);
        let mut chosen = Vec::new();
        for (index, group) in scene.groups.values().enumerate() {
            let ids = world.arrays(index).ids;
            let is_whole = objects::has_meshes(scene, group) && ids.len() <= room;
            if is_whole || group.members.is_some() {
                room -= if is_whole { ids.len() } else { 0 };
                let places = (0..ids.len()).filter(|&at| is_whole || cast.object(scene, ids[at]).is_some());
                chosen.extend(places.map(|at| (ids[at], index as u16, at as u32)));
            }
        }
        let by_group = chosen.iter().map(|&(id, ..)| id).collect();
        chosen.sort_unstable_by_key(|&(id, ..)| id);

        let frame = &mut self.frame;
        *frame = Frame { step: world.steps_taken(), dimensions: scene.dimensions(), ..Frame::default() };
        for (id, group, at) in chosen {
            let agents = world.arrays(group.into());
            frame.ids.push(id);
            frame.groups.push(group);
            for axis in 0..frame.dimensions {
                frame.positions.push(agents.anchor[axis] + f64::from(agents.position[axis][at as usize]));
                frame.velocities.push(agents.velocity[axis][at as usize].into());
            }
        }
        by_group
    }
}
