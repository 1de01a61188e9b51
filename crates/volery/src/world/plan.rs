//! A group's parameters, resolved into what a step needs.

use std::fmt;
use std::sync::Arc;

use super::pool::Bond;
use super::stage::Stage;
use super::step::Kernel;
use super::urges::{Steerer, Urges};
use super::{Inspection, World};
use crate::Result;
use crate::models::boids::BoidsRule;
use crate::models::couzin::CouzinRule;
use crate::models::spin::SpinRule;
use crate::models::steering::Agility;
use crate::models::swarm::SwarmRule;
use crate::models::vicsek::VicsekRule;
use crate::models::{Rule, Tally, metric_radii};
use crate::scene::{Group, MAX_NEAREST, Model, Scene, validate};
use crate::space::columns::Columns;
use crate::space::grid::{Grid, Spacing};
use crate::space::sight::Sight;

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub rule: SharedRule,
    pub agility: Agility,
    pub dt: f32,
    pub sight: Sight,
    pub spacing: Spacing,
    /// Whether `rule` is the user's, in place of the model's.
    pub is_own_rule: bool,
    /// The groups whose agents are neighbours, its own among them, in the scene's order.
    pub flockmates: Vec<usize>,
    pub bond: Option<Bond>,
    pub urges: Urges,
    pub avoid: Avoid,
}

pub(crate) type SharedRule = Arc<dyn AnyRule>;

/// A user's rule, if its radii are in range.
pub(crate) fn admit(rule: impl Rule) -> Result<SharedRule> {
    for radius in metric_radii(&rule) {
        validate::radius(radius.into()).map_err(|error| error.under("radius"))?;
    }
    Ok(Arc::new(rule))
}

/// A [`Rule`] of any type, with the code that is compiled for it.
pub(crate) trait AnyRule: Send + Sync {
    /// How far it looks along the strips.
    fn reach(&self) -> f32;

    fn nearest(&self) -> usize;

    fn has_memory(&self) -> bool;

    /// Writes the new state of the kernel's agents to `moved`, in the order of their grid.
    fn move_all(&self, kernel: Kernel, moved: &mut Columns);

    /// Lays open the next step of the agent `at` a place in a group of a sorted world.
    fn inspect(&self, world: &World, group: usize, at: usize) -> Inspection;

    #[cfg(feature = "devices")]
    fn record(&self, recorder: crate::device::Recorder) -> crate::device::Program;
}

impl<R: Rule> AnyRule for R {
    fn reach(&self) -> f32 {
        let [wide, close] = metric_radii(self);
        wide.max(close)
    }

    fn nearest(&self) -> usize {
        Tally::nearest(self).min(MAX_NEAREST as usize)
    }

    fn has_memory(&self) -> bool {
        R::HAS_MEMORY
    }

    fn move_all(&self, kernel: Kernel, moved: &mut Columns) {
        if moved.dimensions == 3 {
            kernel.move_all::<_, 3>(self, moved);
        } else {
            kernel.move_all::<_, 2>(self, moved);
        }
    }

    fn inspect(&self, world: &World, group: usize, at: usize) -> Inspection {
        if world.scene.dimensions() == 3 {
            world.inspect_with::<_, 3>(self, group, at)
        } else {
            world.inspect_with::<_, 2>(self, group, at)
        }
    }

    #[cfg(feature = "devices")]
    fn record(&self, recorder: crate::device::Recorder) -> crate::device::Program {
        crate::device::record_step(self, recorder)
    }
}

impl fmt::Debug for dyn AnyRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Rule")
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avoid {
    pub distance: f32,
    pub weight: f32,
    /// Obstacles beyond this are neither seen nor met in one step.
    pub reach: f32,
}

impl Plan {
    /// The plan of the group called `name` in a valid scene. The user's `own` rule stands in for its model's.
    pub(super) fn new(
        (name, group): (&str, &Group),
        scene: &Scene,
        stage: &Stage,
        own: Option<SharedRule>,
    ) -> Self {
        let ((rule, agility), is_own_rule) = (rule(group, scene, stage), own.is_some());
        let rule = own.unwrap_or(rule);
        // Where the strips find nobody, tall ones fill the vectors.
        let usual = if rule.nearest() > 0 && rule.reach() == 0.0 {
            Spacing::of_height(stage.arena.span() / 4.0, &stage.arena)
        } else {
            Spacing::new(rule.reach(), &stage.arena)
        };
        let chosen = group
            .cell_size
            .map(|size| Spacing::of_height((size as f32).max(rule.reach() / 20.0), &stage.arena));
        let steerer = Steerer { name, group, scene, stage, agility };
        let mates = group.flock_with.iter().map(String::as_str).chain([name]);
        let mut flockmates: Vec<usize> = mates.map(|name| steerer.index(name)).collect();
        flockmates.sort_unstable();
        flockmates.dedup();

        // Other models than boids can turn on the spot, which would look like a bounce, or take their time over it.
        let least = if group.model.boids().is_some() {
            0.0
        } else {
            scene.swarm_of(group).map_or(group.model.reach(), |swarm| swarm.neighbor_dist)
        };
        let suited =
            (2.0 * steerer.turning_radius(group.avoid.weight)).max(least).min(stage.arena.span().into());
        let distance = group.avoid.distance.unwrap_or(suited);
        Self {
            sight: Sight::new(rule.reach(), group.model.field_of_view(), &stage.arena),
            spacing: chosen.unwrap_or(usual),
            is_own_rule,
            rule,
            agility,
            dt: scene.dt as f32,
            flockmates,
            bond: None,
            urges: steerer.urges(),
            avoid: Avoid {
                distance: distance as f32,
                weight: group.avoid.weight as f32,
                reach: (distance.max(agility.top_speed * scene.pace(group) * scene.dt) * 1.01) as f32,
            },
        }
    }

    /// The grids in which it finds its flockmates: its `pool`, or else theirs.
    #[inline(always)]
    pub(super) fn mates<'a>(
        &'a self,
        pool: Option<&'a Grid>,
        grids: &'a [Grid],
    ) -> impl Iterator<Item = &'a Grid> {
        let count = if pool.is_some() { 1 } else { self.flockmates.len() };
        self.flockmates[..count].iter().map(move |&mate| pool.unwrap_or(&grids[mate]))
    }

    pub(super) fn moves_in_pool(&self) -> bool {
        self.bond.is_some_and(|bond| bond.moves_as_one)
    }

    pub(super) fn own_rule(&self) -> Option<SharedRule> {
        self.is_own_rule.then(|| self.rule.clone())
    }
}

/// The rule of a group's model, and how its agents answer to steering.
fn rule(group: &Group, scene: &Scene, stage: &Stage) -> (SharedRule, Agility) {
    let dt = scene.dt;
    let swarm = || {
        let swarm = scene.swarm_of(group).expect("validation checks what predators hunt");
        (SwarmRule::new(swarm, stage.within(swarm.volume(&scene.world)), dt), swarm.max_speed)
    };
    match &group.model {
        Model::Boids(boids) if boids.alignment.radius == boids.cohesion.radius || boids.nearest > 0 => {
            (Arc::new(BoidsRule::<true>::new(boids, dt)), Agility::of(boids, dt))
        }
        Model::Boids(boids) => (Arc::new(BoidsRule::<false>::new(boids, dt)), Agility::of(boids, dt)),
        Model::Swarm(_) => {
            let (rule, speed) = swarm();
            (Arc::new(rule), Agility::nimble(speed, dt))
        }
        Model::Predator(predator) => {
            let (rule, speed) = swarm();
            (Arc::new(rule.of_predators(predator.held)), Agility::nimble(speed / 2.0, dt))
        }
        Model::Vicsek(vicsek) => (Arc::new(VicsekRule::new(vicsek, dt)), Agility::nimble(vicsek.speed, dt)),
        Model::Couzin(couzin) => (Arc::new(CouzinRule::new(couzin, dt)), Agility::nimble(couzin.speed, dt)),
        Model::Spin(spin) => (Arc::new(SpinRule::new(spin, dt)), Agility::nimble(spin.speed, dt)),
        Model::Walker(_) => unreachable!("walkers have no plan"),
    }
}
