//! Moving all walkers at once, from the old state to the spare buffer.

use std::cell::RefCell;
use std::sync::{Mutex, PoisonError};

use fearless_simd::{dispatch, prelude::*};

use super::errand::Guide;
use super::ledger::{Effort, Ledger};
use super::person::{Body, Errand, Mind, NONE, Person};
use super::think::{Scenery, Thinker};
use super::{Clock, Crowd};
use crate::floor::wall::rounding;
use crate::floor::{Floor, Spot};
use crate::lanes::{InstructionSet, Lane, MAX_LANES, Vector, Wide, inlined, outlined};
use crate::models::gait::{Gait, room_before_walker, room_before_wall};
use crate::parallel::{Divisible, share};
use crate::space::batch::{BUNCHES, Batch, Bunch};
use crate::space::candidates::Candidates;
use crate::space::columns::{self, AxesMut};
use crate::space::sight::Sight;
use crate::space::walk::Walk;

/// A turn is sharp if it is faster than half a circle a second, at more than this speed.
const BRISK: f32 = 0.1;

thread_local! {
    static SCRATCH: RefCell<(Thinker, Candidates)> = RefCell::default();
}

impl Crowd {
    /// Writes every walker's new state to the spare buffer, in the order of the grid.
    pub(super) fn move_all(&mut self, clock: Clock, set: InstructionSet) {
        let len = self.len();
        self.spare.agents.resize(len);
        self.spare.bodies.resize(len);
        // Minds change in place, since nobody reads another's.
        std::mem::swap(&mut self.bodies.minds, &mut self.spare.bodies.minds);
        let Self { grid, bodies, kinds, atlas, families, spare, .. } = self;
        let extremes = atlas.floor.extremes;
        spare.lines.clone_from(&self.ledger.lines);
        let kernel = Kernel {
            scenery: Scenery { grid, bodies: bodies.slices(), kinds, atlas, families, clock },
            contact: Sight::new(2.0 * (extremes.radius + extremes.stride) * 1.01, 360.0, &atlas.floor.arena),
            gait: Some(kinds[0].rule.gait).filter(|gait| kinds.iter().all(|kind| kind.rule.gait == *gait)),
            lines: &spare.lines,
            books: Mutex::new((&mut self.ledger, &mut spare.gone)),
        };
        let (bodies, minds) = spare.bodies.parts_mut();
        let stretch = Stretch {
            first: 0,
            position: AxesMut::new(&mut spare.agents.position),
            velocity: AxesMut::new(&mut spare.agents.velocity),
            bodies,
            minds,
        };
        share(stretch, &|mut stretch| {
            SCRATCH.with_borrow_mut(
                |scratch| dispatch!(set.0, simd => kernel.move_stretch(simd, &mut stretch, scratch)),
            );
        });
    }
}

/// Consecutive walkers' minds, and the place for their new state.
struct Stretch<'a> {
    first: usize,
    position: AxesMut<'a>,
    velocity: AxesMut<'a>,
    bodies: Body<&'a mut [f32]>,
    minds: &'a mut [Mind],
}

impl Divisible for Stretch<'_> {
    fn agents(&self) -> usize {
        self.minds.len()
    }

    fn halve(self) -> Result<(Self, Self), Self> {
        let half = self.minds.len() / 2;
        if half == 0 {
            return Err(self);
        }
        let (position, velocity) = (self.position.split_at(half), self.velocity.split_at(half));
        let bodies = self.bodies.split_at(half);
        let minds = self.minds.split_at_mut(half);
        Ok((
            Self { position: position.0, velocity: velocity.0, bodies: bodies.0, minds: minds.0, ..self },
            Self {
                first: self.first + half,
                position: position.1,
                velocity: velocity.1,
                bodies: bodies.1,
                minds: minds.1,
            },
        ))
    }
}

struct Kernel<'a> {
    scenery: Scenery<'a>,
    /// Finds those who could touch within a step.
    contact: Sight,
    /// Everybody's, if all groups have the same.
    gait: Option<Gait<f32>>,
    lines: &'a [super::ledger::Line],
    /// The ledger, and the places of those who leave now.
    books: Mutex<(&'a mut Ledger, &'a mut Vec<u32>)>,
}

/// A bunch's walkers once they have turned, and how far each is to go.
#[derive(Clone, Copy)]
struct Stride<V> {
    facing: Vector<V, 2>,
    /// Each one's radius, and more than rounding can take off a gap.
    padded_radius: V,
    length: V,
}

impl Kernel<'_> {
    #[inline(always)]
    fn move_stretch<S: Simd>(
        &self,
        simd: S,
        stretch: &mut Stretch,
        (thinker, candidates): &mut (Thinker, Candidates),
    ) {
        let Scenery { grid, bodies, .. } = &self.scenery;
        let (first, len, zero) = (stretch.first, stretch.minds.len(), Wide::splat(simd, 0.0));
        let Body { radius, resting, turn, speed, .. } = &mut stretch.bodies;
        for (to, from) in
            [(radius, bodies.radius), (resting, bodies.resting), (turn, bodies.turn), (speed, bodies.speed)]
        {
            to[..len].copy_from_slice(&from[first..first + len]);
        }
        let (mut batch, mut effort) = (Batch::before(grid, first..first + len), Effort::default());
        while batch.advance::<S, 2>(simd) {
            let work = (&mut *stretch, &mut *thinker);
            outlined(simd, inlined!(|| self.think(simd, &batch, work)));
            let mut strides =
                [Stride { facing: Vector::zero(zero), padded_radius: zero, length: zero }; BUNCHES];
            for (bunch, stride) in batch.bunches().iter().zip(&mut strides) {
                *stride = self.turn(simd, bunch, stretch);
            }
            let reach2 = zero + self.contact.reach * self.contact.reach;
            Walk { batch: &batch, grid, sight: &self.contact }.visit(
                simd,
                candidates,
                &mut strides,
                inlined!(|stride: &mut Stride<Wide<S>>, other: usize, offset: Vector<Wide<S>, 2>| {
                    let room = room_before_walker(
                        stride.facing,
                        offset,
                        stride.padded_radius + bodies.radius[other],
                    );
                    stride.length = Wide::select(
                        offset.squared().smaller(reach2),
                        stride.length.lesser(room),
                        stride.length,
                    );
                }),
            );
            for (bunch, stride) in batch.bunches().iter().zip(strides) {
                self.advance(simd, bunch, stride, stretch, &mut effort);
            }
        }
        let total = &mut self.books.lock().unwrap_or_else(PoisonError::into_inner).0.effort;
        total.steps += len as u64;
        total.acceleration += effort.acceleration;
        total.sharp_turns += effort.sharp_turns;
    }

    /// Lets those of a batch think whose moment it is.
    #[inline(always)]
    fn think<S: Simd>(&self, simd: S, batch: &Batch, (stretch, thinker): (&mut Stretch, &mut Thinker)) {
        let Scenery { grid, bodies, atlas, .. } = &self.scenery;
        for bunch in batch.bunches() {
            if let Some(strip) = bunch.entered {
                thinker.lookout.enter(grid, &atlas.floor, strip.bounds, bunch.bounds.low[0]);
            }
            let minds = &mut stretch.minds[bunch.first - stretch.first..][..bunch.len];
            let mut due = minds
                .iter()
                .enumerate()
                .fold(0_u32, |due, (lane, mind)| due | u32::from(mind.wait == 0) << lane);
            while due != 0 {
                let lane = due.trailing_zeros() as usize;
                due &= due - 1;
                let at = bunch.first + lane;
                let vector = inlined!(|axes: &columns::Axes| Vector([axes[0][at], axes[1][at]]));
                let mut me = Person {
                    id: grid.agents.id[at],
                    position: vector(&grid.agents.position),
                    velocity: vector(&grid.agents.velocity),
                    body: bodies.numbers().map(inlined!(|column: &[f32]| column[at])).into(),
                    mind: minds[lane],
                };
                thinker.think(simd, &self.scenery, (at, &mut me));
                minds[lane] = me.mind;
                let (new, at) = (&mut stretch.bodies, at - stretch.first);
                (new.resting[at], new.turn[at], new.speed[at]) =
                    (me.body.resting, me.body.turn, me.body.speed);
            }
        }
    }

    /// Turns a bunch's walkers, and finds how far they would go if nothing were in the way.
    #[inline(always)]
    fn turn<S: Simd>(&self, simd: S, bunch: &Bunch, stretch: &mut Stretch) -> Stride<Wide<S>> {
        let Scenery { grid, bodies, kinds, clock, .. } = &self.scenery;
        let at = bunch.first - stretch.first;
        let gait = match self.gait {
            Some(gait) => gait.map(inlined!(|limit| Wide::splat(simd, limit))),
            None => {
                let mut limits = [[0.0; MAX_LANES]; 5];
                for (lane, mind) in stretch.minds[at..at + bunch.len].iter().enumerate() {
                    for (column, limit) in
                        limits.iter_mut().zip(kinds[usize::from(mind.group)].rule.gait.limits())
                    {
                        column[lane] = limit;
                    }
                }
                Gait::from(limits).map(inlined!(|column: [f32; MAX_LANES]| Wide::load(simd, &column, 0)))
            }
        };
        let new = &mut stretch.bodies;
        let facing = columns::load::<S, 2>(simd, &bodies.facing, bunch.first);
        let (turn, wanted) =
            (Wide::load_clipped(simd, new.turn, at), Wide::load_clipped(simd, new.speed, at));
        let spin = gait.spin(Wide::load(simd, bodies.spin, bunch.first), turn, clock.dt);
        let speed = columns::load::<S, 2>(simd, &grid.agents.velocity, bunch.first).length();
        let (turn, facing) = (turn - spin * clock.dt, facing.turned(spin * clock.dt));

        // The next bunch has already thought, and its turns must stay as they are.
        let members = Wide::first(simd, bunch.len);
        Wide::select(members, turn, Wide::load_clipped(simd, new.turn, at)).store_clipped(new.turn, at);
        (spin + 0.0).store_clipped(new.spin, at);
        for (axis, column) in new.facing.iter_mut().enumerate() {
            (facing[axis] + 0.0).store_clipped(column, at);
        }
        let position = columns::load::<S, 2>(simd, &grid.agents.position, bunch.first);
        let rounding = (position[0].magnitude() + position[1].magnitude() + 8.0) * (4.0 * f32::EPSILON);
        Stride {
            facing,
            padded_radius: Wide::load(simd, bodies.radius, bunch.first) + rounding,
            length: gait.speed(speed, wanted, turn, clock.dt) * clock.dt,
        }
    }

    /// Moves a bunch's walkers as far as walls let them, and notes what they reach.
    #[inline(always)]
    fn advance<S: Simd>(
        &self,
        simd: S,
        bunch: &Bunch,
        stride: Stride<Wide<S>>,
        stretch: &mut Stretch,
        effort: &mut Effort,
    ) {
        let Scenery { grid, bodies, kinds, atlas, clock, .. } = &self.scenery;
        let (floor, at) = (&*atlas.floor, bunch.first - stretch.first);
        let (Stride { facing, mut length, .. }, from) =
            (stride, columns::load::<S, 2>(simd, &grid.agents.position, bunch.first));
        let lane = inlined!(|vector: &Vector<Wide<S>, 2>, lane: usize| Vector([
            vector[0].0[lane],
            vector[1].0[lane]
        ]));
        if floor.has_walls() {
            for member in 0..bunch.len {
                let room = room_before_walls(
                    floor,
                    lane(&from, member),
                    lane(&facing, member),
                    bodies.radius[bunch.first + member],
                );
                if room < length.0[member] {
                    length.0[member] = room;
                }
            }
        }
        let (mut to, mut velocity) = (from + facing * length, facing * (length * (1.0 / clock.dt)));
        floor.arena.confine(&mut to, &mut velocity);
        for axis in 0..2 {
            // Processors and lane widths can differ in the sign of a zero. Adding zero makes all alike.
            (to[axis] + 0.0).store_clipped(stretch.position.0[axis], at);
            (velocity[axis] + 0.0).store_clipped(stretch.velocity.0[axis], at);
        }

        let (before, members) =
            (columns::load::<S, 2>(simd, &grid.agents.velocity, bunch.first), Wide::first(simd, bunch.len));
        let change =
            Wide::select(members, (velocity - before).length() * (1000.0 / clock.dt) + 0.5, length.zero());
        effort.acceleration +=
            u64::from(S::i32s::truncate_from(change.lesser(length.constant(1e8)).0).reduce_sum() as u32);
        let is_brisk = length.constant(BRISK * BRISK).below(velocity.squared().lesser(before.squared()));
        let spin = Wide::load_clipped(simd, stretch.bodies.spin, at).magnitude();
        effort.sharp_turns += u64::from(
            (members & is_brisk & length.constant(std::f32::consts::PI).below(spin))
                .to_bitmask()
                .count_ones(),
        );

        for (member, mind) in stretch.minds[at..at + bunch.len].iter_mut().enumerate() {
            let kind = &kinds[usize::from(mind.group)];
            mind.wait -= 1;
            let is_gone = mind.has_arrived && !kind.stays;
            if is_gone || (Guide { kind, atlas }).arrives(mind, lane(&to, member)) {
                self.book_arrival(mind, bunch.first + member, is_gone);
            }
            if !self.lines.is_empty() && !is_gone {
                self.book_crossings(
                    mind,
                    [lane(&from, member), lane(&facing, member) * length.0[member], lane(&to, member)],
                );
            }
        }
    }

    #[cold]
    fn book_arrival(&self, mind: &Mind, at: usize, is_gone: bool) {
        let clock = self.scenery.clock;
        let (ledger, gone) = &mut *self.books.lock().unwrap_or_else(PoisonError::into_inner);
        if is_gone {
            gone.push(at as u32);
        } else {
            ledger.arrive(mind, clock.time + f64::from(clock.dt));
        }
    }

    #[inline(never)]
    fn book_crossings(&self, mind: &Mind, [from, movement, to]: [Spot; 3]) {
        let Scenery { kinds, atlas, families, clock, .. } = &self.scenery;
        // Across a seam a step has two parts.
        let parts = if (to - from - movement).squared() < 1e-2 {
            [Some([from, to]), None]
        } else {
            [Some([from, from + movement]), Some([to - movement, to])]
        };
        for (number, line) in self.lines.iter().enumerate() {
            if parts.iter().flatten().any(|&[from, to]| line.wall.crosses(from, to)) {
                let guide = Guide { kind: &kinds[usize::from(mind.group)], atlas };
                let mother = (mind.errand == Errand::Mother && mind.family != NONE)
                    .then(|| families[mind.family as usize].to_mother(guide, from));
                let wish = mother.unwrap_or_else(|| guide.bearing(mind, from));
                let ledger = &mut self.books.lock().unwrap_or_else(PoisonError::into_inner).0;
                ledger.cross(number, [movement, wish], clock.time + f64::from(clock.dt));
            }
        }
    }
}

/// How far a walker can go along `facing` before it touches a wall.
#[inline(always)]
fn room_before_walls(floor: &Floor, spot: Spot, facing: Spot, radius: f32) -> f32 {
    let mut room = f32::MAX;
    for wall in floor.close.near(spot) {
        let padding = rounding(spot) + rounding(wall.from);
        room = room.min(room_before_wall(facing, -wall.away(spot), radius + wall.radius + padding));
    }
    room
}
