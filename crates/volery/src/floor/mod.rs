//! The ground that walkers stand on: its walls, and the routes round them.
//!
//! Everything here is 2D and `f32`, relative to the world's anchor.

mod plan;
pub(crate) mod region;
mod roadmap;
pub(crate) mod route;
mod search;
mod shadows;
pub(crate) mod target;
pub(crate) mod wall;

use crate::Result;
use crate::lanes::Vector;
use crate::scene::{Edges, Scene};
use crate::space::edges::Arena;
use crate::space::solids::Solids;
use plan::Layout;
use region::Region;
use wall::{Wall, WallIndex};

/// A point or a direction on the floor.
pub(crate) type Spot = Vector<f32, 2>;

/// A body that reaches this far into a wall only touches it.
pub(crate) const TOUCH: f32 = 1e-3;

/// The point that state is measured from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Anchor(pub [f64; 2]);

impl Anchor {
    pub fn local(self, [x, y]: [f64; 2]) -> Spot {
        Vector([(x - self.0[0]) as f32, (y - self.0[1]) as f32])
    }

    pub fn global(self, spot: Spot) -> [f64; 2] {
        [0, 1].map(|axis| self.0[axis] + f64::from(spot[axis]))
    }

    /// A point, as messages name it.
    pub fn name(self, spot: Spot) -> String {
        crate::scene::spot(self.global(spot))
    }
}

/// The most that any walker asks of the floor.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Extremes {
    pub radius: f32,
    pub speed: f32,
    /// How far it goes in a step.
    pub stride: f32,
    /// How far it heeds walls and walkers.
    pub sight: f32,
}

/// A scene's floor plan, obstacles and edges.
#[derive(Debug)]
pub(crate) struct Floor {
    pub anchor: Anchor,
    pub extremes: Extremes,
    /// Its size is the period of each axis that wraps, and 0 on any other.
    pub arena: Arena,
    /// The world's box, and whether it confines walkers.
    pub frame: [Spot; 2],
    closed: bool,
    pub plan: Option<Region>,
    solids: Solids,
    /// The outlines of all that routes go round.
    rings: Vec<Vec<Spot>>,
    /// The walls of the plan and the edges, without the obstacles'.
    pub outline: Vec<Wall>,
    /// Finds the walls that a body may touch, and those that it may see.
    pub close: WallIndex,
    pub in_sight: WallIndex,
}

impl Floor {
    pub fn new(scene: &Scene, anchor: Anchor, extremes: Extremes) -> Result<Self> {
        let walkable = scene.world.walkable.as_ref();
        let plan = walkable.map(|area| Region::new(area, anchor)).transpose();
        let plan = plan.map_err(|error| error.under("world.walkable"))?;
        let Layout { arena, frame, outline, rings, walls } =
            Layout::new(scene, anchor, plan.as_ref(), extremes)?;
        Ok(Self {
            anchor,
            extremes,
            arena,
            frame,
            closed: matches!(scene.world.edges, Edges::Bounce | Edges::Steer),
            plan,
            solids: Solids::new(&scene.obstacles, [anchor.0[0], anchor.0[1], 0.0], arena, 2, 0.0),
            rings,
            outline,
            close: WallIndex::new(&walls, 1.2 * extremes.radius + extremes.stride.max(roadmap::BERTH)),
            in_sight: WallIndex::new(&walls, extremes.sight),
        })
    }

    pub fn has_walls(&self) -> bool {
        !self.close.walls.is_empty()
    }

    pub fn wraps(&self) -> bool {
        self.arena.size != [0.0; 3]
    }

    /// The point of the world that stands for `spot`, where edges wrap.
    #[inline]
    pub fn wrapped(&self, spot: Spot) -> Spot {
        let [x, y, _] = self.arena.admit([spot[0], spot[1], 0.0]);
        Vector([x, y])
    }

    /// The shifts of the world's copies round it, and its own.
    pub fn copies(&self) -> impl Iterator<Item = Spot> + use<> {
        let [across, up] = [0, 1].map(|axis| {
            let period = self.arena.size[axis];
            [0.0, -period, period].into_iter().take(if period > 0.0 { 3 } else { 1 })
        });
        up.flat_map(move |y| across.clone().map(move |x| Vector([x, y])))
    }

    /// Whether a body stands on the floor, and at most touches its walls.
    pub fn fits(&self, center: Spot, radius: f32) -> bool {
        let [low, high] = self.frame;
        let is_framed = |axis: usize| {
            !(self.closed || self.arena.size[axis] > 0.0) || (low[axis]..=high[axis]).contains(&center[axis])
        };
        self.clearance(center) >= radius - TOUCH - wall::rounding(center)
            && is_framed(0)
            && is_framed(1)
            && self.plan.as_ref().is_none_or(|plan| plan.contains(center))
            && self.solids.is_clear([center[0], center[1], 0.0])
    }

    /// The distance to the nearest wall, if one is close.
    pub fn clearance(&self, spot: Spot) -> f32 {
        self.close.near(spot).map(|wall| wall.away(spot).length() - wall.radius).fold(f32::MAX, f32::min)
    }

    /// Whether a body can walk straight from one point to another.
    pub fn is_clear(&self, from: Spot, to: Spot, radius: f32) -> bool {
        self.blocker(from, to, radius, None).is_none()
    }

    /// A wall in the way of such a walk. The `suspect` is tried first.
    fn blocker<'a>(
        &'a self,
        from: Spot,
        to: Spot,
        radius: f32,
        suspect: Option<&'a Wall>,
    ) -> Option<&'a Wall> {
        let (path, radius) =
            (Wall::side(from, to), radius - 2.0 * TOUCH - wall::rounding(from) - wall::rounding(to));
        suspect
            .filter(|wall| wall.blocks(&path, radius))
            .or_else(|| self.close.find_along(&path, |wall| wall.blocks(&path, radius)))
    }
}
