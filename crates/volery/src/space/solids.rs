//! A scene's obstacles, laid out in the world: what is inside them, and the way out.

use std::ops::Range;

use super::batch::Bunch;
use super::edges::Arena;
use super::obstacles::{BoxTree, Form, Part};
use super::{Bounds, Point};
use crate::lanes::{Dice, Purpose, Vector, Word};
use crate::parallel::keep_capacity;
use crate::scene::{Edges, Obstacle, padded};

/// All obstacles, with their copies across the seams of a world that wraps.
#[derive(Clone, Debug)]
pub(crate) struct Solids {
    pub parts: Vec<Part>,
    /// The farthest that any agent looks or moves.
    pub reach: f32,
    /// Each part's bounds with its skin.
    hulls: Vec<Bounds>,
    part_tree: BoxTree,
    polygons: Vec<Polygon>,
    polygon_tree: BoxTree,
    arena: Arena,
    dimensions: usize,
}

#[derive(Clone, Debug)]
struct Polygon {
    bounds: Bounds,
    sides: Range<usize>,
}

impl Solids {
    /// Lays out `obstacles` for agents that look and move at most `reach` far.
    pub fn new(
        obstacles: &[Obstacle],
        anchor: [f64; 3],
        arena: Arena,
        dimensions: usize,
        reach: f32,
    ) -> Self {
        let (mut parts, mut polygons) = (Vec::new(), Vec::new());
        for obstacle in obstacles {
            let [low, high] = obstacle.bounds();
            let [xs, ys, zs] = [0, 1, 2].map(|axis| {
                copies(
                    low[axis] - anchor[axis],
                    high[axis] - anchor[axis],
                    arena.period()[axis].into(),
                    reach.into(),
                )
            });
            for shift in zs
                .iter()
                .flat_map(|&z| ys.iter().map(move |&y| [y, z]))
                .flat_map(|[y, z]| xs.iter().map(move |&x| [x, y, z]))
            {
                let place = |point: &[f64]| -> Point {
                    std::array::from_fn(|axis| (padded(point)[axis] - anchor[axis] + shift[axis]) as f32)
                };
                let bounds = Bounds { low: place(&low), high: place(&high) };
                match obstacle {
                    Obstacle::Circle { center, radius } | Obstacle::Sphere { center, radius } => {
                        parts.push(part(
                            Form::Ball { center: place(center), radius: *radius as f32 },
                            bounds,
                            &arena,
                        ));
                    }
                    Obstacle::Box { .. } => parts.push(part(Form::Box, bounds, &arena)),
                    Obstacle::Polygon { points } => {
                        polygons.push(Polygon { bounds, sides: parts.len()..parts.len() + points.len() });
                        let ends = points.iter().zip(points.iter().cycle().skip(1));
                        parts.extend(ends.map(|(from, to)| side(place(from), place(to), &arena)));
                    }
                }
            }
        }
        let hulls: Vec<Bounds> = parts.iter().map(|part| part.bounds.grown(part.skin, 0.0)).collect();
        Self {
            part_tree: BoxTree::new(hulls.iter().copied()),
            hulls,
            polygon_tree: BoxTree::new(polygons.iter().map(|polygon| polygon.bounds)),
            parts,
            reach,
            polygons,
            arena,
            dimensions,
        }
    }

    /// Whether `point` is outside every obstacle, and not so near one that rounding could tell otherwise.
    pub fn is_clear(&self, point: Point) -> bool {
        self.holder(point).is_none()
    }

    /// `point` if it is clear, or else a clear point near it. `None` if none can be found.
    pub fn way_out(&self, point: Point, id: u32) -> Option<Point> {
        let Some(holder) = self.holder(point) else { return Some(point) };
        let exits = self.parts[holder].iter().map(|part| self.exit(part, point));
        let distance = |to: &Point| (Vector(*to) - Vector(point)).length();
        let exit = exits.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;

        // Where the exit is in another obstacle or beyond a wall, try all round and ever farther.
        let (dice, mut radius) = (|attempt| Dice::<f32>::new(0, attempt, Word(id)), distance(&exit));
        let farthest =
            self.arena.span().max(if self.arena.edges == Edges::Open { f32::MAX.sqrt() } else { 0.0 });
        let tries = (0..20_000).map(|attempt| {
            radius = (radius * 1.02).min(farthest);
            let way = Vector(dice(attempt).heading(Purpose::PLACE, self.dimensions));
            (Vector(point) + way * (radius * dice(attempt).uniform(Purpose::PLACE, 2).sqrt())).0
        });
        std::iter::once(exit)
            .chain(tries)
            .map(|point| self.arena.admit(point))
            .find(|&point| self.is_clear(point))
    }

    /// The parts of an obstacle that holds `point`.
    fn holder(&self, point: Point) -> Option<Range<usize>> {
        if self.parts.is_empty() {
            return None;
        }
        let (here, mut holder) = (Bounds::point(point), None);
        let _ = self.polygon_tree.any(&here, |at| {
            holder = self.encloses(&self.polygons[at], point).then(|| self.polygons[at].sides.clone());
            holder.is_some()
        }) || self.part_tree.any(&here, |at| {
            let part = &self.parts[at];
            holder = (part.surface(Vector(point)).0 < part.skin / 4.0).then_some(at..at + 1);
            holder.is_some()
        });
        holder
    }

    /// The even-odd rule: a ray from inside crosses the outline an odd number of times.
    fn encloses(&self, polygon: &Polygon, point: Point) -> bool {
        let ray = Bounds { low: point, high: [polygon.bounds.high[0], point[1], point[2]] };
        let ([x, y, _], mut inside) = (point.map(f64::from), false);
        self.part_tree.each(&ray, |at| {
            if let (Form::Side { from, to }, true) = (self.parts[at].form, polygon.sides.contains(&at)) {
                let (from, to) = (from.map(f64::from), to.map(f64::from));
                let straddles = (from[1] > y) != (to[1] > y);
                inside ^= straddles && x < from[0] + (to[0] - from[0]) * (y - from[1]) / (to[1] - from[1]);
            }
        });
        inside
    }

    /// The point just beyond the part's nearest surface, from `point` within its obstacle.
    fn exit(&self, part: &Part, point: Point) -> Point {
        let (distance, normal) = part.surface(Vector(point));
        let normal = Vector::select(normal.is_some(), normal, Vector([0.6, 0.8, 0.0]));
        let margin = 2.0 * part.skin;
        match part.form {
            Form::Ball { .. } => (Vector(point) + normal * (margin - distance)).0,
            Form::Side { .. } => (Vector(point) - normal * (margin + distance)).0,
            Form::Box => {
                let Bounds { low, high } = part.bounds;
                let faces = (0..self.dimensions)
                    .flat_map(|axis| [(axis, low[axis] - margin), (axis, high[axis] + margin)]);
                let depth = |&(axis, face): &(usize, f32)| (face - point[axis]).abs();
                let mut exit = point;
                if let Some((axis, face)) = faces.min_by(|a, b| depth(a).total_cmp(&depth(b))) {
                    exit[axis] = face;
                }
                exit
            }
        }
    }
}

/// The parts that one vector of agents may see or meet.
#[derive(Default)]
pub(crate) struct Nearby {
    /// Those of the strip that the walk has not come to yet, the next one last.
    ahead: Vec<u32>,
    /// Those that it has come to and not yet passed.
    abreast: Vec<u32>,
    /// Ascending, so that an agent meets them in the same order whoever shares its vector.
    of_vector: Vec<u32>,
}

impl Nearby {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.of_vector.clear();
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.of_vector.is_empty()
    }

    /// Adds the parts within `reach` of a bunch. Call it for each bunch in turn.
    #[inline(never)]
    pub fn gather(&mut self, solids: &Solids, &Bunch { entered, bounds, .. }: &Bunch, reach: f32) {
        let (span, hull) = (solids.arena.span(), |part: u32| &solids.hulls[part as usize]);
        if let Some(strips) = entered {
            self.ahead.clear();
            self.abreast.clear();
            for list in [&mut self.ahead, &mut self.abreast, &mut self.of_vector] {
                keep_capacity(list, solids.parts.len());
            }
            solids.part_tree.each(&strips.grown(reach, span), |part| self.ahead.push(part as u32));
            self.ahead.sort_unstable_by(|&a, &b| hull(b).low[0].total_cmp(&hull(a).low[0]));
        }
        let (region, before) = (bounds.grown(reach, span), self.of_vector.len());
        while let Some(part) = self.ahead.pop_if(|&mut part| hull(part).low[0] <= region.high[0]) {
            self.abreast.push(part);
        }
        self.abreast.retain(|&part| hull(part).high[0] >= region.low[0]);
        self.of_vector.extend(self.abreast.iter().filter(|&&part| hull(part).meets(&region)));
        if self.of_vector.len() > before.max(1) {
            self.of_vector.sort_unstable();
            self.of_vector.dedup();
        }
    }

    #[inline(always)]
    pub fn parts<'a>(&self, solids: &'a Solids) -> impl Iterator<Item = &'a Part> {
        self.of_vector.iter().map(|&part| &solids.parts[part as usize])
    }
}

/// The shifts of those copies of the stretch from `low` to `high` that matter on an axis of this `period`.
pub(crate) fn copies(low: f64, high: f64, period: f64, reach: f64) -> Vec<f64> {
    if period == 0.0 {
        return vec![0.0];
    }
    let home = -(f64::midpoint(low, high) / period).floor();
    let reach = reach + period * 1e-3;
    let shifts = [-1.0, 0.0, 1.0].map(|copy| (home + copy) * period);
    shifts.into_iter().filter(|shift| high + shift > -reach && low + shift < period + reach).collect()
}

fn side(from: Point, to: Point, arena: &Arena) -> Part {
    let corner = |pick: fn(f32, f32) -> f32| std::array::from_fn(|axis| pick(from[axis], to[axis]));
    part(Form::Side { from, to }, Bounds { low: corner(f32::min), high: corner(f32::max) }, arena)
}

fn part(form: Form, bounds: Bounds, arena: &Arena) -> Part {
    // Rounding grows with the coordinates that go into a distance or a move.
    let own = bounds.low.into_iter().chain(bounds.high).fold(1e-6, |most: f32, x| most.max(x.abs()));
    let scale = match (arena.edges, form) {
        (Edges::Open, _) => own,
        (_, Form::Box) => arena.span(),
        _ => own.max(arena.span()),
    };
    Part { form, bounds, skin: 16.0 * f32::EPSILON * scale }
}
