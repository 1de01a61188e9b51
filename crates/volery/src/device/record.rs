//! One agent's step as a [`Program`]. It is the order of work of `world/step.rs`, on lanes that record.

use super::program::{Loop, Op, Program, Slot, Value};
use super::traced::{Script, Traced};
use crate::lanes::{Dice, Vector};
use crate::models::steering::{Escape, Quarry};
use crate::models::{Arrow, Mover, Neighbor, Rule, Shape, Sums, Tally, metric_radii};
use crate::space::obstacles::{Part, Surface};
use crate::space::sight::Sight;
use crate::world::motion::{Running, Senses, Surroundings};
use crate::world::plan::Plan;
use crate::world::step::Context;

/// A group at the start of a step.
#[derive(Clone, Copy)]
pub(crate) struct Recorder<'a> {
    pub context: &'a Context<'a>,
    pub plan: &'a Plan,
    pub dimensions: usize,
}

/// The program that moves one agent of a group by its `rule`.
pub(crate) fn record_step<R: Rule>(rule: &R, recorder: Recorder) -> Program {
    let script = Script::default();
    if recorder.dimensions == 3 {
        Agent::<3>::new(&script, recorder).step(rule);
    } else {
        Agent::<2>::new(&script, recorder).step(rule);
    }
    script.finish()
}

/// The program that gives an agent's heading.
pub(super) fn record_heading<const D: usize>() -> Program {
    let script = Script::default();
    script.put(Slot::Heading, script.vector::<D>(Op::Own, Slot::Velocity).unit());
    script.finish()
}

/// The program that gives the surface of a part, as an agent meets it.
pub(super) fn record_surface<const D: usize>(part: &Part) -> Program {
    let script = Script::default();
    let Surface { distance, normal, skin } = part.met_from(script.vector::<D>(Op::Own, Slot::Position));
    script.act(Op::Put(Slot::Distance, distance.value));
    script.act(Op::Put(Slot::Skin, skin.value));
    script.put(Slot::Normal, normal);
    script.finish()
}

/// Shows a visitor each lane of some state.
type Lanes<'a, S> = fn(&mut S, &mut dyn FnMut(&mut Traced<'a>));

struct Agent<'a, const D: usize> {
    script: &'a Script,
    context: &'a Context<'a>,
    plan: &'a Plan,
    mover: Mover<Traced<'a>, D>,
}

impl<'a, const D: usize> Agent<'a, D> {
    fn new(script: &'a Script, Recorder { context, plan, .. }: Recorder<'a>) -> Self {
        let [position, velocity, heading] =
            [Slot::Position, Slot::Velocity, Slot::Heading].map(|slot| script.vector(Op::Own, slot));
        let dice = Dice::new(context.seed, context.step, script.op(Op::Own(Slot::Id)));
        let mover = Mover { position, velocity, heading, dice, memory: Vector::zero(position[0]) };
        Self { script, context, plan, mover }
    }

    fn step<R: Rule>(&self, rule: &R) {
        let Self { script, plan, mut mover, .. } = *self;
        let mut sums = R::Sums::zero(mover.position[0]);
        self.add_within(rule, (&plan.flockmates, &plan.sight), &mut sums);
        if plan.rule.nearest() > 0 {
            rule.add(&mut sums, &self.see(&plan.sight, Op::Own));
            self.seek(plan.rule.nearest(), &plan.flockmates);
            self.each(Loop::Found, &mut sums, R::Sums::each, &|sums| {
                rule.add(sums, &self.see(&plan.sight, Op::Other));
            });
        }
        if R::HAS_MEMORY {
            mover.memory = script.vector(Op::Own, Slot::Memory);
        }
        let velocity = rule.velocity(&mut mover, sums, self.urgent(), &mut ());
        self.arrive(rule.destination(&mover, velocity, plan.dt), velocity);
        if R::HAS_MEMORY {
            script.put(Slot::Memory, mover.memory);
        }
    }

    /// Adds to a tally's `sums` those that it heeds by their distance, among some `groups`.
    fn add_within<T: Tally>(
        &self,
        tally: &T,
        (groups, sight): (&[usize], &Sight),
        sums: &mut Sums<T, Traced<'a>, D>,
    ) {
        let [wide, close] = metric_radii(tally).map(|radius| radius > 0.0);
        for &group in groups.iter().filter(|_| wide || close) {
            let (group, reach) =
                (self.script.word(group as u32).value, self.script.number(sight.reach).value);
            self.each(Loop::Within { group, reach }, sums, T::Sums::each, &|sums| {
                let neighbor = self.see(sight, Op::Other);
                if wide {
                    tally.add(sums, &neighbor);
                }
                if close {
                    tally.add_close(sums, &neighbor);
                }
            });
        }
    }

    #[inline(never)]
    fn urgent(&self) -> Vector<Traced<'a>, D> {
        let nothing = Vector::zero(self.mover.position[0]);
        let nearest = |group| {
            self.seek(1, &[group]);
            let mut found = (nothing, nothing);
            self.each(Loop::Found, &mut found, <(Arrow, Arrow)>::each, &|found| {
                *found = (self.offset(Op::Other), self.script.vector(Op::Other, Slot::Velocity));
            });
            Quarry { offset: found.0, velocity: found.1 }
        };
        let mut senses = Senses { escapes: [nothing; _], nearest, obstacles: self, push: None };
        for (flight, way) in self.plan.urges.flights.iter().zip(&mut senses.escapes) {
            self.add_within(&Escape(flight.sight.reach, flight.threat), (&flight.from, &flight.sight), way);
        }
        self.plan.urgent(self.context, &self.mover, &senses, &mut ())
    }

    /// Ends the step, as near to `position` as edges and obstacles allow.
    #[inline(never)]
    fn arrive(&self, mut position: Vector<Traced<'a>, D>, mut velocity: Vector<Traced<'a>, D>) {
        let stage = self.context.stage;
        stage.arena.confine(&mut position, &mut velocity);
        if !stage.solids.parts.is_empty() {
            (position, velocity) = stage.stop_short([self.mover.position, position, velocity], self);
        }
        self.script.put(Slot::Position, position);
        self.script.put(Slot::Velocity, velocity);
    }

    fn seek(&self, count: usize, groups: &[usize]) {
        self.script.act(Op::Seek(count as u32));
        for &group in groups {
            self.script.act(Op::SeekAmong(self.script.word(group as u32).value));
        }
    }

    fn offset(&self, whose: fn(Slot) -> Op) -> Vector<Traced<'a>, D> {
        self.context.stage.arena.shortest(self.script.vector(whose, Slot::Position) - self.mover.position)
    }

    #[inline(never)]
    fn see(&self, sight: &Sight, whose: fn(Slot) -> Op) -> Neighbor<Traced<'a>, D> {
        let [velocity, heading] = [Slot::Velocity, Slot::Heading].map(|slot| self.script.vector(whose, slot));
        let (other, facing) = ([self.offset(whose), velocity, heading], self.mover.heading);
        if sight.view.is_some() {
            sight.see::<_, D, false, true>(other, facing, sight.cone(facing))
        } else {
            sight.see::<_, D, false, false>(other, facing, facing[0])
        }
    }

    /// Records a loop whose `body` changes `state`. Each lane of that gets a variable of its own.
    fn each<S>(&self, over: Loop, state: &mut S, lanes: Lanes<'a, S>, body: &dyn Fn(&mut S)) {
        let (script, mut variables) = (self.script, Vec::<Value>::new());
        lanes(state, &mut |lane| variables.push(script.op::<f32>(Op::Variable(lane.value)).value));
        let with_variables = |state: &mut S, act: &dyn Fn(&mut Traced<'a>, Value)| {
            let mut variables = variables.iter();
            lanes(state, &mut |lane| variables.next().into_iter().for_each(|&variable| act(lane, variable)));
        };
        let get = |lane: &mut Traced<'a>, variable| *lane = script.op(Op::Get(variable));
        script.act(Op::Each(over));
        with_variables(state, &get);
        body(state);
        with_variables(state, &|lane, variable| script.act(Op::Set(variable, lane.value)));
        script.act(Op::End);
        with_variables(state, &get);
    }
}

impl<'a, const D: usize> Surroundings<Traced<'a>, D> for &Agent<'a, D> {
    fn each_surface<S: Running<Traced<'a>>>(
        self,
        _position: Vector<Traced<'a>, D>,
        state: &mut S,
        meet: impl Fn(&mut S, Surface<Traced<'a>, D>),
    ) {
        if !self.context.stage.solids.parts.is_empty() {
            self.each(Loop::Surfaces, state, S::each, &|state| {
                let [distance, skin] =
                    [Slot::Distance, Slot::Skin].map(|slot| self.script.op(Op::Other(slot)));
                meet(state, Surface { distance, normal: self.script.vector(Op::Other, Slot::Normal), skin });
            });
        }
    }
}
