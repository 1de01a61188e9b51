//! The agents to be measured, whether they come from a world or from a file.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::{Correlation, Link, Mean, Measure, flocks, heaps, order};
use crate::lanes::{InstructionSet, Vector};
use crate::scene::{Edges, padded};
use crate::space::columns::{self, Columns, State};
use crate::space::edges::Arena;
use crate::space::grid::{Grid, Spacing};
use crate::space::thicket::Thicket;
use crate::{Frame, World};

/// Some agents at one moment, ready to be measured. It finds its sub-flocks and its correlation only once.
///
/// Every measure takes time in proportion to the agents, or nearly so, but for [`Measure::MeanNeighbors`], which
/// costs what a step does.
#[derive(Clone, Debug)]
pub struct Flock<'a> {
    parts: Vec<Part<'a>>,
    arena: Arena,
    set: InstructionSet,
    /// Its world, if it is all of one.
    world: Option<&'a World>,
    sizes: OnceCell<Vec<usize>>,
    correlation: OnceCell<Correlation>,
}

#[derive(Clone, Debug)]
struct Part<'a> {
    /// Only a borrowed one is sure to be in order.
    grid: Cow<'a, Grid>,
    link: Link,
    /// Parts of one kin can be in one sub-flock.
    kin: usize,
    is_predator: bool,
    has_velocities: bool,
}

impl Part<'_> {
    fn of(dimensions: usize, states: impl Iterator<Item = State>, arena: &Arena) -> Self {
        let mut grid = Grid::new(dimensions, Spacing::new(1.0, arena));
        grid.agents = gather(dimensions, states);
        columns::resize(&mut grid.heading, dimensions, grid.agents.len());
        for at in 0..grid.agents.len() {
            let heading = Vector(columns::point(&grid.agents.velocity, at)).unit();
            (0..dimensions).for_each(|axis| grid.heading[axis][at] = heading[axis]);
        }
        let grid = Cow::Owned(grid);
        Self { grid, link: Link::default(), kin: 0, is_predator: false, has_velocities: true }
    }
}

impl World {
    /// All agents, to be measured. Unless there are no others, predators count only in polarization, mean speed
    /// and mean neighbours.
    pub fn flock(&self) -> Flock<'_> {
        let groups = &self.scene().groups;
        let mut flock = Flock { world: Some(self), ..self.flock_of(&(0..groups.len()).collect::<Vec<_>>()) };
        if self.crowd.is_none() && groups.values().any(|group| !group.is_predator()) {
            flock
                .parts
                .iter_mut()
                .zip(groups.values())
                .for_each(|(part, group)| part.is_predator = group.is_predator());
        }
        flock
    }

    /// The agents of the groups at these indices of [`Scene::groups`](crate::Scene::groups), to be measured.
    pub fn flock_of(&self, groups: &[usize]) -> Flock<'_> {
        let (mut parts, arena) = (Vec::new(), self.arena());
        if let Some(crowd) = &self.crowd {
            let chosen = |&(at, _): &(usize, State)| groups.contains(&crowd.roster.mind(at).group.into());
            let walkers = crowd.roster.grid.agents.iter().enumerate().filter(chosen);
            parts.push(Part::of(2, walkers.map(|(_, state)| state), &arena));
        }
        let (sorted, kins) = (self.sorted(), flocks::kins(&self.plans));
        for (group, plan) in self.plans.iter().enumerate().filter(|(group, _)| groups.contains(group)) {
            let grid = match &sorted {
                Cow::Borrowed(_) => Cow::Borrowed(&self.grids[group]),
                Cow::Owned(sorted) => Cow::Owned(sorted.grids[group].clone()),
            };
            parts.push(Part {
                grid,
                link: Link::of(plan),
                kin: kins[group],
                is_predator: false,
                has_velocities: true,
            });
        }
        Flock::new(parts, arena, self.set)
    }

    /// The length after which each axis repeats; zero where it does not.
    pub fn period(&self) -> Vec<f64> {
        let axes = self.arena().period().into_iter().zip(&self.scene().world.size);
        axes.map(|(period, &size)| if period > 0.0 { size } else { 0.0 }).collect()
    }

    fn arena(&self) -> Arena {
        self.crowd.as_ref().map_or(self.stage.arena, |crowd| crowd.floor().arena)
    }
}

impl<'a> Flock<'a> {
    fn new(parts: Vec<Part<'a>>, arena: Arena, set: InstructionSet) -> Self {
        Self { parts, arena, set, world: None, sizes: OnceCell::new(), correlation: OnceCell::new() }
    }

    /// The agents of a frame, in a space that repeats after `period` on each axis for which that is above zero.
    ///
    /// An agent whose velocity is NaN counts only in the measures of positions.
    pub fn of_frame(frame: &Frame, period: &[f64]) -> Self {
        let period = padded(period);
        let arena = Arena { edges: Edges::Wrap, size: period.map(|period| period as f32) };
        // Measured from among the agents, map coordinates lose nothing in an `f32`.
        let anchor: [f64; 3] = std::array::from_fn(|axis| {
            let some = frame.agents().step_by(frame.ids.len() / 16 + 1);
            let mut some: Vec<f64> = some.map(|agent| padded(agent.position)[axis]).collect();
            some.sort_unstable_by(f64::total_cmp);
            some.get(some.len() / 2).copied().unwrap_or(0.0)
        });
        let local = |position: [f64; 3]| {
            arena.admit(std::array::from_fn(|axis| match period[axis] {
                0.0 => position[axis] - anchor[axis],
                period => position[axis] - period * (position[axis] / period).floor(),
            } as f32))
        };
        let parts = [true, false].map(|has_velocities| {
            let agents = frame.agents().filter(|agent| agent.velocity[0].is_nan() != has_velocities);
            let states = agents.map(|agent| State {
                id: agent.id,
                position: local(padded(agent.position)),
                velocity: padded(if has_velocities { agent.velocity } else { &[] }).map(|v| v as f32),
                memory: [0.0; 3],
            });
            Part { has_velocities, ..Part::of(frame.dimensions.max(2), states, &arena) }
        });
        Self::new(parts.into(), arena, InstructionSet::default())
    }

    /// The same agents, with sub-flocks that `link` joins whatever their groups.
    pub fn linked(mut self, link: Link) -> Self {
        for part in &mut self.parts {
            (part.link, part.kin) = (link, 0);
        }
        Self { sizes: OnceCell::new(), ..self }
    }

    /// How many agents it has, predators among them.
    pub fn len(&self) -> usize {
        self.parts.iter().map(|part| part.grid.agents.len()).sum()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A measure, or zero where [`Flock::get`] has none.
    pub fn measure(&self, measure: Measure) -> f64 {
        self.get(measure).unwrap_or(0.0)
    }

    /// A measure, unless there are too few agents for it, or too little is known of them.
    pub fn get(&self, measure: Measure) -> Option<f64> {
        let at_least = |count, wanted: fn(&Part) -> bool| {
            Some(self.grids(wanted)).filter(|grids| order::count(grids) >= count)
        };
        let moving = || at_least(1, |part| part.has_velocities);
        let flying = || at_least(2, |part| part.has_velocities && !part.is_predator);
        Some(match measure {
            Measure::Polarization => order::polarization(&moving()?),
            Measure::MeanSpeed => order::mean_speed(&moving()?),
            Measure::MeanNeighbors => self.world?.mean_neighbors(),
            Measure::Milling => order::milling(&flying()?, self.arena.period(), self.set),
            Measure::NearestDistance => self.nearest_distance(&at_least(2, |part| !part.is_predator)?),
            Measure::Flocks => self.sizes().first().map(|_| self.sizes().len() as f64)?,
            Measure::LargestFlock => {
                *self.sizes().first()? as f64 / self.sizes().iter().sum::<usize>() as f64
            }
            Measure::CorrelationLength => flying().map(|_| self.correlation().length)?,
            Measure::Extent => flying().map(|_| self.correlation().extent)?,
        })
    }

    /// How many agents each sub-flock has, the largest first.
    pub fn sizes(&self) -> &[usize] {
        self.sizes.get_or_init(|| {
            let mut parts: Vec<&Part> = self.parts.iter().filter(|part| !part.is_predator).collect();
            parts.retain(|part| part.grid.agents.len() > 0);
            let mut sizes = Vec::new();
            while let Some(first) = parts.first() {
                let kin = first.kin;
                let kin: Vec<&Part> = parts.extract_if(.., |part| part.kin == kin).collect();
                let link = kin.iter().map(|part| part.link).reduce(Link::wider).unwrap_or_default();
                let roots = match (&kin[..], link) {
                    ([Part { grid: Cow::Borrowed(grid), .. }], _) if link.suits(grid) => {
                        link.roots(grid, &self.arena, self.set)
                    }
                    _ => {
                        let grids: Vec<&Grid> = kin.iter().map(|part| &*part.grid).collect();
                        link.roots_among(&together(&grids), &self.arena, self.set)
                    }
                };
                let mut counts = vec![0; roots.len()];
                for root in roots {
                    counts[root as usize] += 1;
                }
                sizes.extend(counts.into_iter().filter(|&count| count > 0));
            }
            sizes.sort_unstable_by(|a, b| b.cmp(a));
            sizes
        })
    }

    /// The connected correlation of the velocities.
    pub fn correlation(&self) -> &Correlation {
        self.correlation.get_or_init(|| {
            let grids = self.grids(|part| part.has_velocities && !part.is_predator);
            Correlation::of(&grids, self.arena.period(), self.set)
        })
    }

    fn grids(&self, wanted: fn(&Part) -> bool) -> Vec<&Grid> {
        let parts = self.parts.iter().filter(|part| wanted(part) && part.grid.agents.len() > 0);
        parts.map(|part| &*part.grid).collect()
    }

    fn nearest_distance(&self, grids: &[&Grid]) -> f64 {
        let distances = heaps::thinned(&together(grids), 2, |agents| {
            let mut thicket = Thicket::default();
            thicket.search(agents, 1, self.arena.period(), self.set);
            let position = |at| Vector(columns::point(&agents.position, at));
            let offset = |at| self.arena.shortest(position(thicket.of(at)[0] as usize) - position(at));
            (0..agents.len()).map(|at| offset(at).length()).collect()
        });
        Mean::of(distances.into_iter().map(f64::from)).value()
    }
}

fn gather(dimensions: usize, states: impl Iterator<Item = State>) -> Columns {
    let mut agents = Columns::new(dimensions);
    let mut len = 0;
    for state in states {
        if len == agents.len() {
            agents.resize(2 * len + 64);
        }
        agents.set(len, state);
        len += 1;
    }
    agents.resize(len);
    agents
}

/// The agents of one grid or more, in a row.
fn together<'a>(grids: &[&'a Grid]) -> Cow<'a, Columns> {
    match grids {
        [only] => Cow::Borrowed(&only.agents),
        _ => Cow::Owned(gather(grids[0].agents.dimensions, grids.iter().flat_map(|grid| grid.agents.iter()))),
    }
}
