//! One agent's next step, laid open. It runs the step's own arithmetic on one lane, so the bits are the same.

use serde::Serialize;

use super::World;
use super::motion::Senses;
use super::plan::Plan;
use super::pool::Pools;
use crate::Search;

use super::urges::FLIGHTS;
use crate::lanes::{Dice, Vector, Word};
use crate::models::steering::{Escape, Quarry};
use crate::models::{Forces, Mover, Neighbor, Rule, Shape, Tally};

use crate::space::batch::Bunch;
use crate::space::grid::{Bookmarks, Grid};
use crate::space::sight::Sight;
use crate::space::solids::Nearby;
use crate::space::topology::Topology;
use crate::space::{Bounds, Point, columns};

/// What an agent sees, and how that will move it in the next step.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Inspection {
    /// The agent's id.
    pub id: u32,
    /// Its group, as an index into [`Scene::groups`](crate::Scene::groups).
    pub group: usize,
    /// Where it is.
    pub position: Vec<f64>,
    /// Its velocity.
    pub velocity: Vec<f64>,
    /// The whole angle within which it sees flockmates, in degrees.
    pub field_of_view: f64,
    /// Whom each rule heeds.
    pub ranges: Vec<Range>,
    /// What each rule asks for, with its weight. The flocking rules are capped together afterwards.
    pub forces: Vec<Force>,
    /// The change of velocity per time that results, within the speed limits and before any bounce.
    pub acceleration: Vec<f64>,
}

/// The agents that one rule heeds.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Range {
    /// The rule's key in a scene.
    pub name: &'static str,
    /// How far it looks.
    pub radius: f64,
    /// Whom it finds.
    pub neighbors: Vec<Seen>,
}

/// Another agent.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Seen {
    /// Its id.
    pub id: u32,
    /// The way to it, across the seam if that is shorter.
    pub offset: Vec<f64>,
}

/// One rule's acceleration.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Force {
    /// The rule's key in a scene.
    pub name: &'static str,
    /// In length per time squared.
    pub vector: Vec<f64>,
}

/// Gives a mover's next velocity from its close and its wide neighbours and its steering, and notes the forces.
type Next<'a, const D: usize> = &'a dyn Fn(
    Mover<f32, D>,
    [&[(u32, Neighbor<f32, D>)]; 2],
    Vector<f32, D>,
    &mut Vec<Force>,
) -> Vector<f32, D>;

impl<const D: usize> Forces<f32, D> for Vec<Force> {
    fn note(&mut self, name: &'static str, force: Vector<f32, D>) -> Vector<f32, D> {
        self.push(Force { name, vector: widened(force) });
        force
    }
}

impl World {
    /// What the agent with this id sees and feels; `None` if there is none. It does not affect the run.
    pub fn inspect(&self, id: u32) -> Option<Inspection> {
        let world = self.sorted();
        let find = |grid: &Grid| grid.agents.ids().iter().position(|&other| other == id);
        let (group, at) =
            world.grids.iter().enumerate().find_map(|(group, grid)| Some((group, find(grid)?)))?;
        Some(world.plans[group].rule.inspect(&world, group, at))
    }

    pub(super) fn inspect_with<R: Rule, const D: usize>(
        &self,
        rule: &R,
        group: usize,
        at: usize,
    ) -> Inspection {
        self.survey::<D>(group, at, &rule.radii(), &|mover, [close, wide], urgent, forces| {
            let mut sums = R::Sums::zero(0.0);
            for (_, other) in close {
                rule.add_close(&mut sums, other);
            }
            for (_, other) in wide {
                rule.add(&mut sums, other);
            }
            rule.velocity(&mut { mover }, sums, urgent, forces)
        })
    }

    /// All of an inspection that is the same for every rule, compiled once.
    #[inline(never)]
    fn survey<const D: usize>(
        &self,
        group: usize,
        at: usize,
        radii: &[(&'static str, f32)],
        next_velocity: Next<D>,
    ) -> Inspection {
        let (plan, grid) = (&self.plans[group], &self.grids[group]);
        let state = grid.agents.get(at);
        let mover = Mover::<f32, D> {
            position: narrowed(state.position),
            velocity: narrowed(state.velocity),
            heading: narrowed(columns::point(&grid.heading, at)),
            dice: Dice::new(self.scene.seed, self.steps, Word(state.id)),
            memory: narrowed(state.memory),
        };
        let range = |name, radius: f32, seen: &[(u32, Neighbor<f32, D>)]| {
            let heeded = seen.iter().filter(|(id, other)| *id != state.id && other.within(radius));
            let neighbors =
                heeded.map(|(id, other)| Seen { id: *id, offset: widened(other.offset) }).collect();
            Range { name, radius: radius.into(), neighbors }
        };

        let mut pools = Pools::default();
        pools.fill(&self.plans, &self.grids, (Search::GRID, self.set));
        let mates: Vec<_> = plan
            .mates(pools.of(plan), &self.grids)
            .flat_map(|mates| look(&mover, mates, &plan.sight))
            .collect();
        let nearest = (plan.rule.nearest() > 0).then(|| self.look_for_nearest(&mover, group, at));
        let wide = nearest.as_ref().unwrap_or(&mates);
        let ranges = radii.iter().map(|&(name, radius)| match &nearest {
            Some(nearest) if radius > plan.sight.reach => {
                let farthest = nearest.iter().map(|(_, other)| other.offset.length()).fold(0.0, f32::max);
                Range { radius: farthest.into(), ..range(name, radius, nearest) }
            }
            _ => range(name, radius, &mates),
        });
        let mut ranges: Vec<_> = ranges.collect();
        let mut escapes = [Vector::zero(0.0); FLIGHTS];
        for (flight, escape) in plan.urges.flights.iter().zip(&mut escapes) {
            let predators: Vec<_> =
                flight.from.iter().flat_map(|&from| look(&mover, &self.grids[from], &flight.sight)).collect();
            ranges.push(range(flight.name, flight.sight.reach, &predators));
            for (_, predator) in &predators {
                Escape(flight.sight.reach, flight.threat).add(escape, predator);
            }
        }
        let nearest = |group: usize| {
            let [offset, velocity] =
                self.grids[group].nearest(state.position, &self.stage.arena).map(narrowed);
            Quarry { offset, velocity }
        };
        let (bounds, mut obstacles) = (Bounds::point(state.position), Nearby::default());
        let bunch = Bunch { first: at, len: 1, bounds, entered: Some(bounds) };
        obstacles.gather(&self.stage.solids, &bunch, plan.avoid.reach);

        let (mut forces, mut urges) = (Vec::new(), Vec::new());
        let context = self.context_at(self.steps);
        let push = self.pushes.is_some().then(|| narrowed(self.pushes.of(state.id)));
        let urgent = plan.urgent(
            &context,
            &mover,
            &Senses { escapes, nearest, obstacles: (&obstacles, &*self.stage.solids), push },
            &mut urges,
        );
        let next = next_velocity(mover, [&mates, wide], urgent, &mut forces);
        forces.append(&mut urges);

        Inspection {
            id: state.id,
            group,
            position: (0..D).map(|axis| self.stage.anchor[axis] + f64::from(state.position[axis])).collect(),
            velocity: widened(mover.velocity),
            field_of_view: self.scene.groups[group].model.field_of_view(),
            ranges,
            forces,
            acceleration: (0..D)
                .map(|axis| (f64::from(next[axis]) - f64::from(mover.velocity[axis])) / self.scene.dt)
                .collect(),
        }
    }

    /// The agent `at` a place in a group and its nearest neighbours, with their ids.
    fn look_for_nearest<const D: usize>(
        &self,
        mover: &Mover<f32, D>,
        group: usize,
        at: usize,
    ) -> Vec<(u32, Neighbor<f32, D>)> {
        let (Plan { rule, flockmates, sight, .. }, arena, mut topology) =
            (&self.plans[group], &self.stage.arena, Topology::default());
        topology.find(&self.grids, (group, flockmates), rule.nearest(), arena, (self.search, self.set));
        let (pool, places) = topology.around(&self.grids[group], at);
        let see = |at: usize| {
            let [position, velocity, heading] = [&pool.agents.position, &pool.agents.velocity, &pool.heading]
                .map(|axes| narrowed(columns::point(axes, at)));
            let other = [arena.shortest(position - mover.position), velocity, heading];
            (
                pool.agents.id[at],
                sight.see::<_, D, false, true>(other, mover.heading, sight.cone(mover.heading)),
            )
        };
        places.map(see).collect()
    }
}

/// The agents of `grid` in reach of a mover, with their ids, in the order of the walk.
fn look<const D: usize>(mover: &Mover<f32, D>, grid: &Grid, sight: &Sight) -> Vec<(u32, Neighbor<f32, D>)> {
    let here = Bounds::point(std::array::from_fn(|axis| if axis < D { mover.position[axis] } else { 0.0 }));
    let (region, period, mut seen) = (sight.around(here), sight.period[0], Vec::new());
    for copy in if period > 0.0 { -1_i8..=1 } else { 0..=0 } {
        grid.strips_across(&region, sight.period, &mut Bookmarks::default(), |strip, [_, y, z]| {
            let from = mover.position - narrowed([f32::from(copy) * period, y, z]);
            for at in strip.agents() {
                let offset = narrowed(columns::point(&grid.agents.position, at)) - from;
                let [velocity, heading] =
                    [&grid.agents.velocity, &grid.heading].map(|axes| narrowed(columns::point(axes, at)));
                let other = sight.see::<_, D, true, true>(
                    [offset, velocity, heading],
                    mover.heading,
                    sight.cone(mover.heading),
                );
                if other.offset.squared() < sight.reach * sight.reach {
                    seen.push((grid.agents.id[at], other));
                }
            }
        });
    }
    seen
}

fn narrowed<const D: usize>(point: Point) -> Vector<f32, D> {
    Vector(std::array::from_fn(|axis| point[axis]))
}

fn widened<const D: usize>(vector: Vector<f32, D>) -> Vec<f64> {
    vector.0.map(f64::from).to_vec()
}
