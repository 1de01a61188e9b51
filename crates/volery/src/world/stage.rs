//! What stands still while agents move: the anchor, the edges and the obstacles. It also places agents.

use std::sync::Arc;

use crate::lanes::{Dice, Purpose, Vector, Word};
use crate::scene::{Agents, Edges, Group, Scene, Volume, padded};
use crate::space::columns::State;
use crate::space::edges::Arena;
use crate::space::solids::Solids;
use crate::space::{Bounds, Point};
use crate::{Error, Result};

#[derive(Clone, Debug)]
pub(crate) struct Stage {
    /// State is `f32` relative to this point, so that map coordinates keep their precision.
    pub anchor: [f64; 3],
    pub arena: Arena,
    /// The world's size as the scene gives it.
    pub extent: [f64; 3],
    pub solids: Arc<Solids>,
}

impl Stage {
    /// The stage at the start of `scene`, without its obstacles yet.
    pub fn bare(scene: &Scene) -> Self {
        let open = scene.world.edges == Edges::Open;
        let anchor = if open { median_start(scene) } else { scene.world.corner() };
        let arena = Arena::new(&scene.world);
        Self {
            anchor,
            arena,
            extent: scene.world.extent(),
            solids: Arc::new(Solids::new(&[], anchor, arena, scene.dimensions(), 0.0)),
        }
    }

    /// A point of the scene, relative to the anchor. Where edges wrap, it is brought into the world first,
    /// while it still has all its digits.
    pub fn local(&self, point: &[f64]) -> Point {
        let offset = |axis: usize| padded(point)[axis] - self.anchor[axis];
        if self.arena.edges != Edges::Wrap {
            return std::array::from_fn(|axis| offset(axis) as f32);
        }
        let wrapped = |axis: usize| offset(axis).rem_euclid(self.extent[axis].max(f64::MIN_POSITIVE)) as f32;
        self.arena.admit(std::array::from_fn(wrapped))
    }

    /// The free point of the world that stands for `point`.
    pub fn admit(&self, point: Point, id: u32) -> Result<Point> {
        self.solids.way_out(self.arena.admit(point), id).ok_or_else(no_room)
    }

    /// An agent where the user asks for one.
    pub fn given(&self, id: u32, position: &[f64], velocity: &[f64]) -> Result<State> {
        let position = self.admit(self.local(position), id)?;
        Ok(State { id, position, velocity: padded(velocity).map(|v| v as f32), memory: [0.0; 3] })
    }

    /// A swarm's box, rounded inward so that no agent is outside the one that the scene gave.
    pub fn within(&self, volume: Volume) -> Bounds {
        let ([low, high], mut bounds) = (volume.corners(), Bounds::default());
        for axis in 0..3 {
            let (global, local) =
                (|x: f32| self.anchor[axis] + f64::from(x), |x: f64| (x - self.anchor[axis]) as f32);
            let (from, to) = (local(low[axis]), local(high[axis]));
            bounds.low[axis] = if global(from) < low[axis] { from.next_up() } else { from };
            bounds.high[axis] =
                if global(to) > high[axis] { to.next_down() } else { to }.max(bounds.low[axis]);
        }
        bounds
    }

    /// The low corner and the size of the box in which a group's agents start at random.
    pub fn nursery(&self, scene: &Scene, group: &Group) -> [Point; 2] {
        let Some(swarm) = scene.swarm_of(group) else {
            return [self.local(&scene.world.corner()), self.arena.size];
        };
        let Bounds { low, high } = self.within(swarm.volume(&scene.world));
        [low, std::array::from_fn(|axis| high[axis] - low[axis])]
    }

    /// A uniformly random free point of a [`Stage::nursery`].
    pub fn free_spot(&self, scene: &Scene, id: u32, [corner, size]: [Point; 2]) -> Result<Point> {
        let dice = Dice::<f32>::new(scene.seed, 0, Word(id));
        let spot = |attempt: u32| {
            let along = |axis: usize| dice.uniform(Purpose::PLACE, 3 * attempt + axis as u32);
            self.arena.admit(std::array::from_fn(|axis| corner[axis] + along(axis) * size[axis]))
        };
        (0..100_000).map(spot).find(|&spot| self.solids.is_clear(spot)).ok_or_else(no_room)
    }
}

/// An agent at top speed, with its group's heading or else a uniformly random one.
pub(super) fn set_off(scene: &Scene, group: &Group, id: u32, position: Point) -> State {
    let speed = group.model.speeds()[1] as f32;
    let given = group
        .heading
        .as_deref()
        .map(|way| Vector(padded(way).map(|part| part as f32)))
        .filter(|way| way.is_some());
    let random = || Dice::<f32>::new(scene.seed, 0, Word(id)).heading(Purpose::SET_OFF, scene.dimensions());
    let heading = given.map_or_else(random, |way| way.unit().0);
    State { id, position, velocity: heading.map(|v| v * speed), memory: [0.0; 3] }
}

fn no_room() -> Error {
    Error::new("obstacles", "leave no room for the agents")
}

/// The median of the start positions on each axis. Agents placed at random count as in the middle.
fn median_start(scene: &Scene) -> [f64; 3] {
    let (corner, extent) = (scene.world.corner(), scene.world.extent());
    let agents = scene.population();
    std::array::from_fn(|axis| {
        let middle = corner[axis] + extent[axis] / 2.0;
        if axis >= scene.dimensions() || agents == 0 {
            return middle;
        }
        let tables = scene.groups.values().filter_map(|group| match &group.agents {
            Some(Agents::Rows(rows)) => Some(rows),
            _ => None,
        });
        let mut starts: Vec<f64> = tables.flatten().map(|row| row[axis]).collect();
        if starts.len() <= agents / 2 {
            return middle;
        }
        starts.resize(agents, middle);
        *starts.select_nth_unstable_by(agents / 2, f64::total_cmp).1
    })
}
