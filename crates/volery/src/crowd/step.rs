//! Moving all walkers at once, from the old state to the spare buffer.

use std::cell::RefCell;

use fearless_simd::{dispatch, prelude::*};

use super::ledger::{Books, Effort};
use super::motion::{Motion, Stride};
use super::person::{Body, Mind};
use super::think::{Scenery, Thinker};
use super::{Clock, Crowd};
use crate::lanes::{InstructionSet, Lane, Vector, Wide, inlined, members, outlined};
use crate::models::gait::room_before_walker;
use crate::parallel::{Divisible, keep_capacity, share};
use crate::space::batch::{BUNCHES, Batch};
use crate::space::candidates::Candidates;
use crate::space::columns::AxesMut;
use crate::space::shuffle::Shuffler;
use crate::space::sight::Sight;
use crate::space::walk::Walk;
use crate::world::host::Driven;

/// A thread's working memory.
#[derive(Default)]
struct Scratch {
    shuffler: Shuffler,
    thinker: Thinker,
    candidates: Candidates,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl Crowd {
    /// Takes the step that starts at `clock`.
    pub fn step(&mut self, clock: Clock, driven: &[Driven], set: InstructionSet) {
        self.still_driven(driven);
        let Self { roster, spare, kinds, atlas, families, lines, ledger, gone, .. } = self;
        spare.resize(roster.len());
        keep_capacity(gone, roster.len() / 16 + 1);
        keep_capacity(&mut ledger.events, roster.len() / 8 + 1);
        let (scenery, extremes) =
            (Scenery { roster, kinds, atlas, families, lines, clock }, atlas.floor.extremes);
        let kernel = Kernel {
            motion: Motion::new(scenery, Books::new(ledger, gone)),
            contact: Sight::new(2.0 * (extremes.radius + extremes.stride) * 1.01, 360.0, &atlas.floor.arena),
        };
        let (position, velocity) =
            (AxesMut::new(&mut spare.agents.position), AxesMut::new(&mut spare.agents.velocity));
        let (bodies, minds) = spare.bodies.parts_mut();
        share(Stretch { first: 0, position, velocity, bodies, minds }, &|mut stretch| {
            SCRATCH.with_borrow_mut(
                |scratch| dispatch!(set.0, simd => kernel.move_stretch(simd, &mut stretch, scratch)),
            );
        });

        self.move_driven();
        let Self { roster, spare, gone, .. } = self;
        std::mem::swap(&mut spare.agents.id, &mut roster.grid.agents.id);
        gone.sort_unstable();
        while let Some(at) = gone.pop() {
            spare.swap_remove(at as usize);
        }
        roster.take(spare, set);
        self.gather_families(clock.end());
    }
}

/// The place for the new state of consecutive walkers.
pub(super) struct Stretch<'a> {
    pub first: usize,
    pub position: AxesMut<'a>,
    pub velocity: AxesMut<'a>,
    pub bodies: Body<&'a mut [f32]>,
    pub minds: &'a mut [Mind],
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
        let (bodies, minds, first) = (self.bodies.split_at(half), self.minds.split_at_mut(half), self.first);
        Ok((
            Self { first, position: position.0, velocity: velocity.0, bodies: bodies.0, minds: minds.0 },
            Self {
                first: first + half,
                position: position.1,
                velocity: velocity.1,
                bodies: bodies.1,
                minds: minds.1,
            },
        ))
    }
}

struct Kernel<'a> {
    motion: Motion<'a>,
    /// Finds those who could touch within a step.
    contact: Sight,
}

impl Kernel<'_> {
    #[inline(always)]
    fn move_stretch<S: Simd>(&self, simd: S, stretch: &mut Stretch, scratch: &mut Scratch) {
        let (roster, zero) = (self.motion.scenery.roster, Wide::splat(simd, 0.0));
        let mut batch = Batch::before(&roster.grid, stretch.first..stretch.first + stretch.minds.len());
        let mut effort = Effort::default();
        while batch.advance::<S, 2>(simd) {
            let places = batch.agents();
            let own = places.start - stretch.first..places.end - stretch.first;
            roster.fetch(
                simd,
                places.start,
                (stretch.bodies.part(own.start), &mut stretch.minds[own]),
                &mut scratch.shuffler,
            );
            let work = (&mut *stretch, &mut scratch.thinker);
            outlined(simd, inlined!(|| self.think(simd, &batch, work)));

            let mut strides =
                [Stride { facing: Vector::zero(zero), padded_radius: zero, length: zero }; BUNCHES];
            for (bunch, stride) in batch.bunches().iter().zip(&mut strides) {
                *stride = self.motion.turn(simd, bunch, stretch);
            }
            let (sizes, reach2) = (&roster.sizes[..], zero + self.contact.reach * self.contact.reach);
            let stop_short = inlined!(|stride: &mut Stride<Wide<S>>,
                                       other: usize,
                                       offset: Vector<Wide<S>, 2>| {
                let room =
                    room_before_walker(stride.facing, offset, stride.padded_radius + sizes[other].abs());
                stride.length =
                    Wide::select(offset.squared().smaller(reach2), stride.length.lesser(room), stride.length);
            });
            let walk = Walk { batch: &batch, grid: &roster.grid, sight: &self.contact };
            walk.visit(simd, &mut scratch.candidates, &mut strides, stop_short);
            for (bunch, stride) in batch.bunches().iter().zip(&strides) {
                self.motion.advance(simd, bunch, stride, stretch, &mut effort);
            }
        }
        self.motion.books.add_effort(effort);
    }

    /// Lets those of a batch think whose moment it is.
    #[inline(always)]
    fn think<S: Simd>(&self, simd: S, batch: &Batch, (stretch, thinker): (&mut Stretch, &mut Thinker)) {
        let (scenery, new) = (&self.motion.scenery, &mut stretch.bodies);
        for bunch in batch.bunches() {
            if let Some(bounds) = bunch.entered {
                thinker.lookout.enter(&scenery.roster.grid, &scenery.atlas.floor, bounds);
            }
            let wait = Wide::load_clipped(simd, new.wait, bunch.first - stretch.first);
            for lane in members((wait.below(wait.constant(0.5)) & Wide::first(simd, bunch.len)).to_bitmask())
            {
                let (place, at) = (bunch.first + lane, bunch.first + lane - stretch.first);
                let mut me = scenery.roster.person_with(place, new.get(at), stretch.minds[at]);
                thinker.think(simd, scenery, (place, &mut me));
                (new.size[at], new.turn[at], new.speed[at]) = (me.body.size, me.body.turn, me.body.speed);
                (new.wait[at], new.is_near[at], stretch.minds[at]) = (me.body.wait, me.body.is_near, me.mind);
            }
        }
    }
}
