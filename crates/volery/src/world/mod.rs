//! A running world: its agents, their ids, the step, and edits between steps.

#[cfg(feature = "devices")]
pub(crate) mod abroad;
mod adopt;
mod edit;
mod extend;
mod forces;
pub(crate) mod host;
mod inspect;
mod keep;
pub(crate) mod motion;
mod muster;
pub(crate) mod plan;
mod pool;
mod read;
mod roll;
pub mod slab;
mod spare;
mod stage;
pub(crate) mod step;
mod urges;
mod walkers;
mod write;

use std::borrow::Cow;
use std::sync::Arc;

use crate::crowd::Crowd;
use crate::lanes::InstructionSet;
use crate::parallel::{Divisible, share};
use crate::scene::{Edit, Scene};
use crate::space::grid::Grid;
use crate::space::search::Search;
use crate::space::topology::Topology;
use crate::{Error, Result};
pub(crate) use adopt::take_ids;
pub use edit::ObstacleId;
use forces::Pushes;
use host::Driven;
pub use host::{Event, EventKind};
pub use inspect::{Force, Inspection, Range, Seen};
use plan::Plan;
use pool::Pools;
pub use read::{Arrays, Strips};
use roll::LatestRoll;
use slab::Company;
use spare::Spare;
use stage::Stage;
pub use walkers::{Activity, Choice, WalkerInspection, WalkerState};

/// A scene in motion.
///
/// A run depends on the scene, its seed and the edits made, and on nothing else: not on threads,
/// instruction set or platform, nor on whether anything reads or measures it.
///
/// ```
/// use volery::{Scene, World};
///
/// let mut world = World::new(&Scene::builtin("predator")?)?;
/// world.advance(100);
/// world.set("groups.hawks.count", 3)?;
/// world.step();
/// assert_eq!(world.frame().agents().len(), 153);
/// # Ok::<(), volery::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct World {
    /// The present parameters. Each group's `count` is its present size.
    scene: Scene,
    pub(crate) stage: Stage,
    /// A world has either walkers or flocks.
    pub(crate) crowd: Option<Box<Crowd>>,
    /// These four have an item for each flock.
    pub(crate) plans: Vec<Plan>,
    pub(crate) grids: Vec<Grid>,
    spares: Vec<Spare>,
    topologies: Vec<Topology>,
    pools: Pools,
    obstacle_ids: Vec<ObstacleId>,
    next_obstacle_id: u64,
    /// The scheduled edits, of which those from `next_edit` on are still to come.
    edits: Arc<[Edit]>,
    next_edit: usize,
    failed_edit: Option<Error>,
    /// By ascending id.
    driven: Vec<Driven>,
    pushes: Pushes,
    events: Vec<Event>,
    next_id: u32,
    roll: LatestRoll,
    steps: u64,
    /// A device gives the world that it holds a number, and any edit of agents or obstacles puts it back to 0.
    edition: u64,
    /// The step at which `dt` last changed, and the time then.
    epoch: (u64, f64),
    pub(crate) set: InstructionSet,
    search: Search,
    /// The other processes, if this is one slab of a world.
    company: Company,
}

impl World {
    /// Places a scene's agents.
    ///
    /// A boid given inside an obstacle or beyond a closed edge starts at the nearest free point.
    ///
    /// # Errors
    /// If the scene is not valid, still names a file of agents, or has no room between its obstacles. For
    /// walkers also if a polygon is broken, or one starts inside a wall or has no way to its destination.
    pub fn new(scene: &Scene) -> Result<Self> {
        Self::start(scene, Company::default())
    }

    /// Places this process's share of a scene's agents.
    fn start(scene: &Scene, company: Company) -> Result<Self> {
        scene.validate_for(company.ranks())?;
        let mut world = Self { company, ..Self::bare(scene) };
        world.adopt(Scene { edits: Vec::new(), ..scene.clone() })?;
        world.sort();
        world.let_walkers_in();
        world.perform_due();
        world.failed_edit.take().map_or(Ok(world), Err)
    }

    /// The world of a scene before it has any group or obstacle.
    fn bare(scene: &Scene) -> Self {
        Self {
            scene: Scene { groups: [].into(), obstacles: Vec::new(), ..scene.clone() },
            stage: Stage::bare(scene),
            crowd: None,
            plans: Vec::new(),
            grids: Vec::new(),
            spares: Vec::new(),
            topologies: Vec::new(),
            pools: Pools::default(),
            obstacle_ids: Vec::new(),
            next_obstacle_id: 0,
            edits: scene.edits[..].into(),
            next_edit: 0,
            failed_edit: None,
            driven: Vec::new(),
            pushes: Pushes::default(),
            events: Vec::new(),
            next_id: 0,
            roll: LatestRoll::default(),
            steps: 0,
            edition: 0,
            epoch: (0, 0.0),
            set: InstructionSet::default(),
            search: Search::default(),
            company: Company::default(),
        }
    }

    /// Moves every agent at once, by one `dt`, and then makes the edits scheduled for the new step.
    ///
    /// A large world uses rayon's current thread pool. Call this within `ThreadPool::install` to choose
    /// the pool; a step then also allocates nothing, once the first few have sized its buffers.
    pub fn step(&mut self) {
        let (clock, first_new) = (self.clock(), self.next_id);
        self.events.clear();
        match &mut self.crowd {
            Some(crowd) => crowd.step(clock, &self.driven, self.set),
            None => self.move_flocks(),
        }
        self.steps += 1;
        self.let_walkers_in();
        self.perform_due();
        if let Some(crowd) = &mut self.crowd {
            std::mem::swap(&mut self.events, &mut crowd.ledger.events);
        }
        self.events.extend((first_new..self.next_id).map(|id| Event { kind: EventKind::Entered, id }));
        self.events.sort_unstable();
    }

    fn let_walkers_in(&mut self) {
        let clock = self.clock();
        if let Some(crowd) = &mut self.crowd {
            crowd.let_in(&mut self.next_id, clock, self.set);
        }
    }

    fn move_flocks(&mut self) {
        self.move_to_spares();
        self.for_each_group(Spare::take_moved);
    }

    /// Writes each flock's next state to its spare buffer.
    fn move_to_spares(&mut self) {
        self.sort();
        let Self { stage, plans, grids, spares, topologies, pools, .. } = self;
        pools.fill(plans, grids, (self.search, self.set));
        topologies.resize_with(plans.len(), Topology::default);
        for (group, (plan, topology)) in
            plans.iter().zip(&mut *topologies).enumerate().filter(|(_, (plan, _))| plan.rule.nearest() > 0)
        {
            topology.find(
                grids,
                (group, &plan.flockmates),
                plan.rule.nearest(),
                &stage.arena,
                (self.search, self.set),
            );
        }
        let context = step::Context {
            stage,
            grids,
            topologies,
            pushes: &self.pushes,
            seed: self.scene.seed,
            step: self.steps,
            set: self.set,
        };
        pools.move_as_one(&context, plans, spares);
        share(Groups { first: 0, grids: &mut [], spares }, &|groups| {
            for (group, spare) in
                (groups.first..).zip(groups.spares).filter(|&(group, _)| !plans[group].moves_in_pool())
            {
                step::move_group(&context, (&plans[group], group), pools, &mut spare.agents);
            }
        });
        self.move_driven();
        self.note_arrivals();
    }

    /// What agents read in a step that starts at `step`, but for their nearest.
    pub(crate) fn context_at(&self, step: u64) -> step::Context<'_> {
        let Self { stage, grids, pushes, .. } = self;
        step::Context { stage, grids, topologies: &[], pushes, seed: self.scene.seed, step, set: self.set }
    }

    /// Takes several steps.
    pub fn advance(&mut self, steps: u64) {
        for _ in 0..steps {
            self.step();
        }
    }

    /// How many steps the world has taken.
    pub fn steps_taken(&self) -> u64 {
        self.steps
    }

    /// The simulated time since the start.
    pub fn time(&self) -> f64 {
        self.time_at(self.steps)
    }

    /// The time at a `step` from the present on, if `dt` stays as it is.
    pub(crate) fn time_at(&self, step: u64) -> f64 {
        self.epoch.1 + (step - self.epoch.0) as f64 * self.scene.dt
    }

    /// How many agents there are.
    pub fn len(&self) -> usize {
        self.all_grids().map(|grid| grid.agents.len()).sum()
    }

    /// Whether there are no agents.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The present parameters and obstacles. A flock's `count` is its present size, unless it has only members. That of a group of walkers
    /// is how many were placed, whether or not they have left, and leaves out those from its source.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The SIMD instructions that steps use.
    pub fn instruction_set(&self) -> InstructionSet {
        self.set
    }

    /// Chooses the SIMD instructions that steps use. It changes only their speed.
    pub fn set_instruction_set(&mut self, set: InstructionSet) {
        self.set = set;
    }

    /// The flocks' grids, or the crowd's.
    pub(crate) fn all_grids(&self) -> impl Iterator<Item = &Grid> {
        self.grids.iter().chain(self.crowd.iter().map(|crowd| &crowd.roster.grid))
    }

    /// Whether the grids are in order, as they are unless there was an edit since the last step.
    pub(crate) fn is_sorted(&self) -> bool {
        !self.spares.iter().any(|spare| spare.edited)
    }

    /// The world with its grids in order: itself, or right after an edit a copy.
    pub(crate) fn sorted(&self) -> Cow<'_, Self> {
        let mut world = Cow::Borrowed(self);
        if !self.is_sorted() {
            world.to_mut().sort();
        }
        world
    }

    /// Puts the grids in order after edits.
    fn sort(&mut self) {
        if !self.is_sorted() {
            self.for_each_group(Spare::take_edited);
        }
    }

    fn for_each_group(&mut self, task: fn(&mut Spare, &mut Grid, InstructionSet)) {
        share(Groups { first: 0, grids: &mut self.grids[..], spares: &mut self.spares }, &|groups| {
            for (spare, grid) in groups.spares.iter_mut().zip(groups.grids) {
                task(spare, grid, self.set);
                grid.index = self.search.index(&grid.agents);
            }
        });
    }
}

/// Consecutive groups as work to share, so that many small groups use all threads as one large one does.
struct Groups<'a> {
    first: usize,
    /// Empty while the grids are being read.
    grids: &'a mut [Grid],
    spares: &'a mut [Spare],
}

impl Divisible for Groups<'_> {
    fn agents(&self) -> usize {
        self.spares.iter().map(|spare| spare.agents.len()).sum()
    }

    fn halve(self) -> Result<(Self, Self), Self> {
        let half = self.spares.len() / 2;
        if half == 0 {
            return Err(self);
        }
        let (grids, spares) =
            (self.grids.split_at_mut(half.min(self.grids.len())), self.spares.split_at_mut(half));
        Ok((
            Self { first: self.first, grids: grids.0, spares: spares.0 },
            Self { first: self.first + half, grids: grids.1, spares: spares.1 },
        ))
    }
}
