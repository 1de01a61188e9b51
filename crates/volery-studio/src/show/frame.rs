//! A frame for the page: a JSON header, and then the instances and the bodies.

use serde_json::{Value, json};
use volery::scene::{Edit, Group};
use volery::{Inspection, WalkerInspection, World};
use volery_render::instances::{self, Placement};
use volery_render::{Shading, guides};

use super::bodies::Bodies;
use super::{Coloring, Look, crowd};
use crate::Limits;
use crate::geometry::to_page;
use crate::timeline::Timeline;

/// The most edits that are marked on the timeline.
const MARKS: u64 = 200;

/// A step, with a flock's polarization, mean speed and now and then a chosen measure, or a crowd's arrivals, mean
/// speed and lane order.
#[derive(Clone, Copy, Debug)]
pub struct Sample(pub u64, f64, f64, pub Option<f64>);

impl Sample {
    pub fn of(world: &World) -> Self {
        let (step, speed) = (world.steps_taken(), world.mean_speed());
        match world.crowd_measures() {
            Some(crowd) => Self(step, crowd.arrived as f64, speed, Some(crowd.lane_order)),
            None => Self(step, world.polarization(), speed, None),
        }
    }

    fn row(self) -> Value {
        let measures = [self.1, self.2].into_iter().chain(self.3).map(Value::from);
        [self.0.into()].into_iter().chain(measures).collect::<Vec<Value>>().into()
    }
}

/// What the selected agent sees, and makes of it.
pub enum Inspected {
    Boid(Inspection),
    Walker(WalkerInspection),
}

impl Inspected {
    pub fn of(world: &World, id: u32) -> Option<Self> {
        world.inspect(id).map(Self::Boid).or_else(|| world.inspect_walker(id).map(Self::Walker))
    }
}

/// What a frame tells besides where the agents are.
pub struct Header<'a> {
    pub timeline: &'a Timeline,
    /// The moment to draw, within the step that led to the world.
    pub moment: f64,
    /// Whether the run is paused where it should be, so that there is time to be exact.
    pub is_still: bool,
    pub seeking: bool,
    pub steps_per_second: f64,
    pub present: Sample,
    pub samples: &'a [Sample],
    pub inspection: Option<Inspected>,
    /// Where the editor's selection is.
    pub focus: Option<Value>,
}

impl Look {
    pub fn frame(&mut self, header: Header, limits: &Limits) -> Vec<u8> {
        let world = header.timeline.world();
        let scene = world.scene();
        let by_flock = self.coloring == Coloring::Flock && !scene.is_crowd();
        if by_flock {
            self.flocks.update(world, header.is_still, limits);
        }
        let (counts, stride) = if scene.is_crowd() {
            (crowd::counts(world), instances::WALKER_STRIDE)
        } else {
            (scene.groups.values().map(Group::population).collect(), instances::stride(scene.dimensions()))
        };
        // A step moves agents along their new velocities, so going back along those is exact.
        let share = world.steps_taken() as f64 - header.moment;
        let shadings: Vec<Shading> = scene.groups.values().map(|group| self.shading(group)).collect();
        let batches = self.bodies.follow(world, (share, self.theme), |group, id, velocity| {
            if by_flock { self.flocks.shade(id) } else { shadings[group].of_velocity(velocity) }
        });
        let mut header = header.into_json(share, &self.bodies);
        (header["counts"], header["stride"]) = (json!(counts), stride.into());
        header["batches"] = batches.header();
        let bodies: usize = batches.bytes().map(<[u8]>::len).sum();
        let mut bytes = start_frame(&header, stride * world.len() + bodies);
        if scene.is_crowd() {
            crowd::append(&mut bytes, world, &counts, &shadings, &self.bodies, share);
        }
        for (index, shading) in shadings.into_iter().enumerate().filter(|_| !scene.is_crowd()) {
            let (agents, start) = (world.arrays(index), bytes.len());
            let shift = std::array::from_fn(|axis| (agents.anchor[axis] - scene.world.corner()[axis]) as f32);
            let early = (share * scene.dt * scene.pace(&scene.groups[index])) as f32;
            let placement = Placement { shift, early, shading };
            instances::append(&mut bytes, &agents, scene.dimensions(), placement);
            if by_flock {
                for (instance, &id) in bytes[start..].chunks_exact_mut(stride).zip(agents.ids) {
                    instance[stride - 1] = self.flocks.shade(id);
                }
            }
        }
        batches.bytes().for_each(|batch| bytes.extend(batch));
        bytes
    }
}

/// A frame up to the end of its header, with `room` for the rest.
pub fn start_frame(header: &Value, room: usize) -> Vec<u8> {
    let mut text = header.to_string();
    text.push_str(&"   "[..text.len().wrapping_neg() % 4]);
    let mut bytes = Vec::with_capacity(4 + text.len() + room);
    bytes.extend((text.len() as u32).to_le_bytes());
    bytes.extend(text.as_bytes());
    bytes
}

impl Header<'_> {
    /// `early` is the share of a step by which the drawn moment comes before the world's.
    fn into_json(self, early: f64, bodies: &Bodies) -> Value {
        let (timeline, world) = (self.timeline, self.timeline.world());
        let scene = world.scene();
        let inspection = self.inspection.map(|inspected| match inspected {
            Inspected::Walker(walker) => crowd::inspection(walker, world, bodies, early),
            Inspected::Boid(mut agent) => {
                let time = early * scene.dt * scene.pace(&scene.groups[agent.group]);
                let position = to_page(&agent.position, &scene.world).into_iter().zip(&agent.velocity);
                agent.position = position.map(|(x, velocity)| x - velocity * time).collect();
                json!(agent)
            }
        });
        json!({
            "step": world.steps_taken(),
            "moment": self.moment,
            "time": world.time(),
            "first": timeline.first(),
            "end": timeline.end(),
            "seeking": self.seeking,
            "target": timeline.target(),
            "edits": marks(timeline),
            "stepsPerSecond": self.steps_per_second,
            "hash": self.is_still.then(|| format!("{:016x}", world.hash())),
            "finished": timeline.is_finished(),
            "entered": world.entered(),
            "present": self.present.row(),
            "meanSpeed": self.present.2,
            "samples": self.samples.iter().map(|sample| sample.row()).collect::<Value>(),
            "bounds": bounds(world),
            "inspection": inspection,
            "focus": self.focus,
        })
    }
}

/// The steps of the edits, without those too close to another to be told apart.
fn marks(timeline: &Timeline) -> Vec<u64> {
    let (mut edits, end, mut marks) = (timeline.edits(), timeline.end(), Vec::new());
    while let Some(&Edit { step, .. }) = edits.first().filter(|edit| edit.step <= end) {
        marks.push(step);
        edits = &edits[edits.partition_point(|edit| edit.step <= step + (end - timeline.first()) / MARKS)..];
    }
    marks
}

/// The low and the high corner of what there is to see.
fn bounds(world: &World) -> [Vec<f64>; 2] {
    let (scene, space) = (world.scene(), &world.scene().world);
    if world.is_empty() || !guides::roams(scene) {
        return [vec![0.0; scene.dimensions()], space.size.clone()];
    }
    let [mut low, mut high] = [f64::INFINITY, f64::NEG_INFINITY].map(|far| vec![far; scene.dimensions()]);
    for agents in (0..scene.groups.len()).map(|group| world.arrays(group)) {
        for axis in 0..scene.dimensions() {
            let [least, most] = range(agents.position[axis]).map(f64::from);
            low[axis] = low[axis].min(agents.anchor[axis] + least);
            high[axis] = high[axis].max(agents.anchor[axis] + most);
        }
    }
    [to_page(&low, space), to_page(&high, space)]
}

/// The least and the greatest number; infinities the wrong way round if there are none.
fn range(numbers: &[f32]) -> [f32; 2] {
    const LANES: usize = 8;
    let (mut low, mut high) = ([f32::INFINITY; LANES], [f32::NEG_INFINITY; LANES]);
    let mut widen = |numbers: &[f32]| {
        for ((low, high), &x) in low.iter_mut().zip(&mut high).zip(numbers) {
            (*low, *high) = (if x < *low { x } else { *low }, if x > *high { x } else { *high });
        }
    };
    let (blocks, rest) = numbers.as_chunks::<LANES>();
    for block in blocks {
        widen(block);
    }
    widen(rest);
    [low.into_iter().fold(f32::INFINITY, f32::min), high.into_iter().fold(f32::NEG_INFINITY, f32::max)]
}
