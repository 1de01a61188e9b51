//! From a scene's plan, obstacles and edges to walls.

use super::region::Region;
use super::wall::{self, Wall};
use super::{Anchor, Extremes, Spot, TOUCH};
use crate::lanes::Vector;
use crate::scene::{Edges, Obstacle, Scene};
use crate::space::edges::Arena;
use crate::space::solids::copies;
use crate::{Error, Result};

/// The parts of a [`Floor`](super::Floor) of the same names, and all its walls.
pub(super) struct Layout {
    pub arena: Arena,
    pub frame: [Spot; 2],
    pub outline: Vec<Wall>,
    pub rings: Vec<Vec<Spot>>,
    pub walls: Vec<Wall>,
}

impl Layout {
    pub fn new(scene: &Scene, anchor: Anchor, plan: Option<&Region>, extremes: Extremes) -> Result<Self> {
        let ([x, y, _], [width, height, _]) = (scene.world.corner(), scene.world.extent());
        let frame = [anchor.local([x, y]), anchor.local([x + width, y + height])];
        let arena = wrapping(Arena::new(&scene.world), plan, extremes)?;

        let mut outline: Vec<Wall> = plan.iter().flat_map(|plan| plan.sides()).collect();
        for axis in (0..2).filter(|&axis| arena.size[axis] > 0.0) {
            open_ends(&mut outline, axis, arena.size[axis], anchor)?;
        }
        if matches!(scene.world.edges, Edges::Bounce | Edges::Steer) {
            outline.extend(Region::between(frame).sides());
        }

        let (mut rings, mut walls) = (plan.map(|plan| plan.rings.clone()).unwrap_or_default(), Vec::new());
        let shifts = |[low, high]: [Spot; 2]| {
            let [across, up] = [0, 1].map(|axis| {
                copies(low[axis].into(), high[axis].into(), arena.size[axis].into(), extremes.sight.into())
            });
            up.into_iter()
                .flat_map(move |y| across.clone().into_iter().map(move |x| Vector([x as f32, y as f32])))
        };
        for side in &outline {
            walls.extend(
                shifts(wall::bounds([side.from, side.to].into_iter())).map(|shift| side.shifted(shift)),
            );
        }
        for obstacle in &scene.obstacles {
            let bounds = obstacle.bounds().map(|[x, y, _]| anchor.local([x, y]));
            for shift in shifts(bounds) {
                let ring = match obstacle {
                    Obstacle::Circle { center, radius } | Obstacle::Sphere { center, radius } => {
                        walls
                            .push(Wall::pillar(anchor.local([center[0], center[1]]) + shift, *radius as f32));
                        continue;
                    }
                    Obstacle::Box { .. } => Region::between(bounds).rings.concat(),
                    Obstacle::Polygon { points } => {
                        points.iter().map(|&corner| anchor.local(corner)).collect()
                    }
                };
                let mut ring: Vec<Spot> = ring.into_iter().map(|corner| corner + shift).collect();
                ring.dedup();
                if ring.len() > 1 && ring.first() == ring.last() {
                    ring.pop();
                }
                walls.extend(wall::sides(&ring));
                rings.push(ring);
            }
        }
        Ok(Self { arena, frame, outline, rings, walls })
    }
}

/// The arena with a period on just the axes that wrap. With a plan those are the ones that it spans from
/// edge to edge, and of two the longer, so that a corridor as large as its world keeps its side walls.
fn wrapping(Arena { edges, mut size }: Arena, plan: Option<&Region>, extremes: Extremes) -> Result<Arena> {
    if edges != Edges::Wrap {
        return Ok(Arena { edges: Edges::Open, size: [0.0; 3] });
    }
    if let Some(Region { bounds: [low, high], .. }) = plan {
        let spans = [0, 1].map(|axis| low[axis].abs() <= TOUCH && (high[axis] - size[axis]).abs() <= TOUCH);
        let wraps = [0, 1].map(|axis| spans[axis] && (!spans[1 - axis] || size[axis] >= size[1 - axis]));
        for axis in (0..2).filter(|&axis| !wraps[axis]) {
            size[axis] = 0.0;
        }
    }
    let least = 4.1 * (extremes.radius + extremes.stride) + 0.1;
    if let Some(period) = size.into_iter().find(|&period| period > 0.0 && period < least) {
        let message = format!("wraps after {period} m, but these walkers need at least {least:.2} m");
        return Err(Error::new("world.size", message));
    }
    Ok(Arena { edges, size })
}

/// Removes the sides that lie on the two edges that a wrapping axis joins.
fn open_ends(outline: &mut Vec<Wall>, axis: usize, period: f32, anchor: Anchor) -> Result<()> {
    let openings = [0.0, period].map(|edge| {
        let is_on_edge =
            |side: &mut Wall| [side.from, side.to].iter().all(|end| (end[axis] - edge).abs() <= TOUCH);
        outline.extract_if(.., is_on_edge).collect::<Vec<_>>()
    });
    let mut jump = Vector([0.0; 2]);
    jump[axis] = period;
    for (end, jump) in [(0, jump), (1, -jump)] {
        let leads_on =
            |spot: &Spot| openings[1 - end].iter().any(|side| side.away(*spot + jump).length() < 4.0 * TOUCH);
        let mut spots =
            openings[end].iter().flat_map(|side| [side.from, (side.from + side.to) * 0.5, side.to]);
        if let Some(spot) = spots.find(|spot| !leads_on(spot)) {
            let message = format!("wraps at {}, but has no floor on the opposite edge", anchor.name(spot));
            return Err(Error::new("world.walkable", message).with_help("make the two ends match"));
        }
    }
    Ok(())
}
