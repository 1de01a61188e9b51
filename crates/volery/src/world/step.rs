//! Moving one group: from the old state in the grids to the new one in its spare buffer.

use std::cell::RefCell;

use fearless_simd::{dispatch, prelude::*};

use super::forces::Pushes;
use super::motion::Senses;
use super::plan::Plan;
use super::pool::Pools;
use super::stage::Stage;
use super::urges::FLIGHTS;
use crate::lanes::{Dice, InstructionSet, Lane, MAX_LANES, Twin, Vector, Wide, inlined, outlined};
use crate::models::steering::{Escape, Quarry};
use crate::models::{Mover, Rule, Shape};
use crate::parallel::{Divisible, share};

use crate::space::batch::{BUNCHES, Batch, Bunch};
use crate::space::candidates::Candidates;
use crate::space::columns::{self, AxesMut, Columns};
use crate::space::grid::Grid;

use crate::space::solids::Nearby;
use crate::space::topology::Topology;
use crate::space::walk::Walk;

/// The agents that move together, once their neighbours are added up.
type Lanes<S> = Twin<Wide<S>>;

/// For each of a plan's flights, the way of escape of each bunch in a batch.
type Escapes<S, const D: usize> = [[Vector<Wide<S>, D>; BUNCHES]; FLIGHTS];

/// What every group reads during a step.
pub(crate) struct Context<'a> {
    pub stage: &'a Stage,
    pub grids: &'a [Grid],
    pub topologies: &'a [Topology],
    pub pushes: &'a Pushes,
    pub seed: u64,
    pub step: u64,
    pub set: InstructionSet,
}

/// A thread's working memory for moving agents.
#[derive(Default)]
struct Scratch {
    flockmates: Vec<Candidates>,
    predators: Vec<Candidates>,
    obstacles: Nearby,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// Writes the new positions and velocities of a group's agents to `moved`, in the order of its grid.
pub(super) fn move_group(
    context: &Context,
    (plan, group): (&Plan, usize),
    pools: &Pools,
    moved: &mut Columns,
) {
    let (grid, topology) = (&context.grids[group], &context.topologies[group]);
    plan.rule.move_all(Kernel { context, plan, grid, pool: pools.of(plan), topology }, moved);
}

/// The same for the groups of a `pool`, which all have this `plan`.
pub(super) fn move_pool(context: &Context, plan: &Plan, pool: &Grid, moved: &mut Columns) {
    let topology = &context.topologies[plan.flockmates[0]];
    plan.rule.move_all(Kernel { context, plan, grid: pool, pool: Some(pool), topology }, moved);
}

/// Consecutive agents, and the place for their new state.
struct Stretch<'a> {
    first: usize,
    len: usize,
    position: AxesMut<'a>,
    velocity: AxesMut<'a>,
    memory: AxesMut<'a>,
}

impl Divisible for Stretch<'_> {
    fn agents(&self) -> usize {
        self.len
    }

    fn halve(self) -> Result<(Self, Self), Self> {
        let half = self.len / 2;
        if half == 0 {
            return Err(self);
        }
        let [position, velocity, memory] =
            [self.position, self.velocity, self.memory].map(|axes| axes.split_at(half));
        Ok((
            Self {
                first: self.first,
                len: half,
                position: position.0,
                velocity: velocity.0,
                memory: memory.0,
            },
            Self {
                first: self.first + half,
                len: self.len - half,
                position: position.1,
                velocity: velocity.1,
                memory: memory.1,
            },
        ))
    }
}

/// A group that is moving.
#[derive(Clone, Copy)]
pub(crate) struct Kernel<'a> {
    context: &'a Context<'a>,
    plan: &'a Plan,
    grid: &'a Grid,
    pool: Option<&'a Grid>,
    topology: &'a Topology,
}

impl Kernel<'_> {
    pub(super) fn move_all<R: Rule, const D: usize>(self, rule: &R, moved: &mut Columns) {
        let len = self.grid.agents.len();
        moved.keep_memory(R::HAS_MEMORY);
        moved.resize(len);
        let [position, velocity, memory] =
            [&mut moved.position, &mut moved.velocity, &mut moved.memory].map(AxesMut::new);
        share(Stretch { first: 0, len, position, velocity, memory }, &|mut stretch| {
            SCRATCH.with_borrow_mut(|scratch| {
                let predators = self.plan.urges.flights.iter().map(|flight| flight.from.len()).sum();
                for (lists, wanted) in [(&mut scratch.flockmates, self.plan.flockmates.len()), (&mut scratch.predators, predators)] {
                    lists.resize_with(lists.len().max(wanted), Candidates::default);
                }
                dispatch!(self.context.set.0, simd => self.move_stretch::<_, R, D>(simd, rule, &mut stretch, scratch));
            });
        });
    }

    #[inline(always)]
    fn move_stretch<S: Simd, R: Rule, const D: usize>(
        self,
        simd: S,
        &rule: &R,
        stretch: &mut Stretch,
        scratch: &mut Scratch,
    ) {
        let Self { context: Context { stage, grids, .. }, plan, grid, pool, topology } = self;
        let (zero, has_urges) =
            (Wide::splat(simd, 0.0), plan.has_urges(stage) || self.context.pushes.is_some());
        let mut escapes = [[Vector::<_, D>::zero(zero); BUNCHES]; FLIGHTS];

        let seen = plan.flockmates.iter().chain(plan.urges.flights.iter().flat_map(|flight| &flight.from));
        let things = seen.map(|&group| grids[group].agents.len()).sum::<usize>() + stage.solids.parts.len();
        let mut batch =
            Batch::before(grid, stretch.first..stretch.first + stretch.len).joining_thin_strips(things);
        while batch.advance::<S, D>(simd) {
            let mut sums = [R::Sums::zero(zero); BUNCHES];
            for (candidates, mates) in scratch.flockmates.iter_mut().zip(plan.mates(pool, grids)) {
                let walk = Walk { batch: &batch, grid: mates, sight: &plan.sight };
                walk.add_up(simd, candidates, &mut sums, rule);
            }
            if rule.nearest() > 0 {
                let work = ((&batch, &plan.sight, &stage.arena), &mut sums, rule);
                outlined(
                    simd,
                    inlined!(move || {
                        let (around, sums, rule) = work;
                        topology.add_up::<S, R, D>(simd, around, sums, rule);
                    }),
                );
            }
            if !plan.urges.flights.is_empty() {
                self.find_escapes(simd, &batch, &mut scratch.predators, &mut escapes);
            }

            for (pair, (bunches, &[these, next])) in
                batch.bunches().chunks(2).zip(sums.as_chunks::<2>().0).enumerate()
            {
                scratch.obstacles.clear();
                if !stage.solids.parts.is_empty() {
                    for bunch in bunches {
                        scratch.obstacles.gather(&stage.solids, bunch, plan.avoid.reach);
                    }
                }
                let (obstacles, mut urgent) = (&scratch.obstacles, Vector::zero(Twin(zero, zero)));
                if has_urges || !obstacles.is_empty() {
                    urgent = self.urgent(simd, (pair, bunches), &escapes, obstacles);
                }
                let mut mover = self.mover(simd, bunches);
                if R::HAS_MEMORY {
                    mover.memory = load_twin(
                        simd,
                        &grid.agents.memory,
                        [bunches[0].first, bunches[bunches.len() - 1].first],
                    );
                }
                let mut velocity = rule.velocity(&mut mover, R::Sums::beside(these, next), urgent, &mut ());
                let mut position = rule.destination(&mover, velocity, plan.dt);
                stage.arena.confine(&mut position, &mut velocity);
                if !obstacles.is_empty() {
                    (position, velocity) =
                        self.stop_short(simd, [mover.position, position, velocity], obstacles);
                }
                for axis in 0..D {
                    store_twin(position[axis], stretch.position.0[axis], bunches, stretch.first);
                    store_twin(velocity[axis], stretch.velocity.0[axis], bunches, stretch.first);
                    if R::HAS_MEMORY {
                        store_twin(mover.memory[axis], stretch.memory.0[axis], bunches, stretch.first);
                    }
                }
            }
        }
    }

    // This and the next two are not generic in the rule, so that all rules share one copy of them.
    #[inline(always)]
    fn find_escapes<S: Simd, const D: usize>(
        self,
        simd: S,
        batch: &Batch,
        lists: &mut [Candidates],
        escapes: &mut Escapes<S, D>,
    ) {
        let work = (self, batch, lists, escapes);
        outlined(
            simd,
            inlined!(move || {
                let (kernel, batch, lists, escapes) = work;
                let mut lists = lists.iter_mut();
                for (flight, ways) in kernel.plan.urges.flights.iter().zip(escapes) {
                    *ways = [Vector::zero(Wide::splat(simd, 0.0)); BUNCHES];
                    for (&from, candidates) in flight.from.iter().zip(&mut lists) {
                        let walk = Walk { batch, grid: &kernel.context.grids[from], sight: &flight.sight };
                        walk.add_up(simd, candidates, ways, Escape(flight.sight.reach, flight.threat));
                    }
                }
            }),
        );
    }

    /// The steering of one `pair` of a batch's bunches.
    #[inline(always)]
    fn urgent<S: Simd, const D: usize>(
        self,
        simd: S,
        (pair, bunches): (usize, &[Bunch]),
        escapes: &Escapes<S, D>,
        obstacles: &Nearby,
    ) -> Vector<Lanes<S>, D> {
        let mut urgent = Vector::zero(Twin(escapes[0][0][0], escapes[0][0][0]));
        let work = (self, &mut urgent);
        outlined(
            simd,
            inlined!(move || {
                let (kernel, urgent) = { work };
                let mover = kernel.mover(simd, bunches);
                let mut ways = [mover.position; FLIGHTS];
                for (way, escapes) in ways.iter_mut().zip(escapes) {
                    *way = escapes[2 * pair].beside(escapes[2 * pair + 1]);
                }
                let nearest = inlined!(|group: usize| kernel.nearest(simd, bunches, group));
                let mut senses = Senses {
                    escapes: ways,
                    nearest,
                    obstacles: (obstacles, &*kernel.context.stage.solids),
                    push: None,
                };
                if kernel.context.pushes.is_some() {
                    senses.push = Some(kernel.pushes(simd, bunches));
                }
                *urgent = kernel.plan.urgent(kernel.context, &mover, &senses, &mut ());
            }),
        );
        urgent
    }

    #[inline(always)]
    fn stop_short<S: Simd, const D: usize>(
        self,
        simd: S,
        moves: [Vector<Lanes<S>, D>; 3],
        obstacles: &Nearby,
    ) -> (Vector<Lanes<S>, D>, Vector<Lanes<S>, D>) {
        let mut stopped = (moves[1], moves[2]);
        let work = (self.context.stage, &mut stopped);
        outlined(
            simd,
            inlined!(move || {
                let (stage, stopped) = { work };
                *stopped = stage.stop_short(moves, (obstacles, &*stage.solids));
            }),
        );
        stopped
    }

    /// The agents of one or two bunches.
    #[inline(always)]
    fn mover<S: Simd, const D: usize>(self, simd: S, bunches: &[Bunch]) -> Mover<Lanes<S>, D> {
        let at = [bunches[0].first, bunches[bunches.len() - 1].first];
        let Grid { agents, heading, .. } = self.grid;
        let id = Twin(Wide::load_bits(simd, &agents.id, at[0]), Wide::load_bits(simd, &agents.id, at[1]));
        Mover {
            position: load_twin(simd, &agents.position, at),
            velocity: load_twin(simd, &agents.velocity, at),
            heading: load_twin(simd, heading, at),
            dice: Dice::new(self.context.seed, self.context.step, id),
            memory: Vector::zero(Twin(Wide::splat(simd, 0.0), Wide::splat(simd, 0.0))),
        }
    }

    /// The host's extra force on each agent of two bunches.
    #[inline(always)]
    fn pushes<S: Simd, const D: usize>(self, simd: S, bunches: &[Bunch]) -> Vector<Lanes<S>, D> {
        let mut forces = [[0.0; MAX_LANES]; D];
        for (lane, agent) in lanes_of::<S>(bunches) {
            let force = self.context.pushes.of(self.grid.agents.id[agent]);
            for axis in 0..D {
                forces[axis][lane] = force[axis];
            }
        }
        load_twin(simd, &forces, [0, Wide::<S>::LANES])
    }

    /// The nearest agent of a `group` to each agent of two bunches.
    #[inline(always)]
    fn nearest<S: Simd, const D: usize>(
        self,
        simd: S,
        bunches: &[Bunch],
        group: usize,
    ) -> Quarry<Lanes<S>, D> {
        let (agents, others) = (&self.grid.agents, &self.context.grids[group]);
        let [mut offsets, mut velocities] = [[[0.0; MAX_LANES]; D]; 2];
        let (lanes, arena) = (Wide::<S>::LANES, &self.context.stage.arena);
        for (bunch, first_lane) in bunches.iter().zip([0, lanes]) {
            let search = inlined!(|| {
                let own = Wide::first(simd, bunch.len);
                let greatest =
                    inlined!(|numbers: Wide<S>| Wide::select(own, numbers, numbers.zero()).0.reduce_max());
                let from = columns::load::<S, D>(simd, &agents.position, bunch.first);
                others.nearest_to_each(from, bunch.bounds, arena, greatest)
            });
            let mut tickets = None;
            if others.suits_joint_search(&bunch.bounds) {
                let work = (search, &mut tickets);
                outlined(
                    simd,
                    inlined!(move || {
                        let (search, tickets) = { work };
                        *tickets = Some(search());
                    }),
                );
            }
            for lane in 0..bunch.len {
                let from = columns::point(&agents.position, bunch.first + lane);
                let [offset, velocity] = match tickets {
                    Some(tickets) => others.redeem(tickets.0[lane], from, arena),
                    None => others.nearest(from, arena),
                };
                for axis in 0..D {
                    (offsets[axis][first_lane + lane], velocities[axis][first_lane + lane]) =
                        (offset[axis], velocity[axis]);
                }
            }
        }
        Quarry {
            offset: load_twin(simd, &offsets, [0, lanes]),
            velocity: load_twin(simd, &velocities, [0, lanes]),
        }
    }
}

/// The lane and the place in its grid of each agent of one or two bunches.
#[inline(always)]
fn lanes_of<S: Simd>(bunches: &[Bunch]) -> impl Iterator<Item = (usize, usize)> {
    let halves = bunches.iter().enumerate();
    halves.flat_map(|(half, bunch)| {
        (0..bunch.len).map(move |at| (half * Wide::<S>::LANES + at, bunch.first + at))
    })
}

#[inline(always)]
fn load_twin<S: Simd, const D: usize>(
    simd: S,
    axes: &[impl AsRef<[f32]>],
    at: [usize; 2],
) -> Vector<Lanes<S>, D> {
    columns::load(simd, axes, at[0]).beside(columns::load(simd, axes, at[1]))
}

/// Stores the values of one or two bunches in an array that starts at the agent `first`.
#[inline(always)]
fn store_twin<S: Simd>(values: Lanes<S>, to: &mut [f32], bunches: &[Bunch], first: usize) {
    // Processors and lane widths can differ in the sign of a zero. Adding zero makes all alike.
    let Twin(low, high) = values + 0.0;
    low.store_clipped(to, bunches[0].first - first);
    if let Some(bunch) = bunches.get(1) {
        high.store_clipped(to, bunch.first - first);
    }
}
