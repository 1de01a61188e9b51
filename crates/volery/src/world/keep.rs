//! What a snapshot keeps of a world, and the world that comes back from it.

use std::io::{self, Read};

use super::forces::Pushes;
use super::host::Driven;
use super::slab::Company;
use super::spare::Spare;
use super::{ObstacleId, World};
use crate::crowd::Crowd;
use crate::crowd::keep::Rows;
use crate::floor::Anchor;
use crate::scene::{RESULTS, Scene, validate};
use crate::snapshot::head::Head;
use crate::snapshot::tape::Tape;
use crate::snapshot::{Reader, Snapshot, Tag, Writer, damaged};
use crate::space::Point;
use crate::space::columns::{Columns, State};
use crate::space::grid::Grid;
use crate::{Error, Result};

/// The fields of a row of these `agents`.
pub(super) fn flier(agents: &Columns) -> impl Fn(&mut State, &mut Tape) + use<> {
    let (axes, remembered) = (agents.dimensions, agents.memory_axes());
    move |State { id, position, velocity, memory }, tape| {
        tape.field(id).field(&mut &mut position[..axes]).field(&mut &mut velocity[..axes]);
        tape.field(&mut &mut memory[..remembered]);
    }
}

fn push((id, force): &mut (u32, Point), tape: &mut Tape) {
    tape.field(id).field(force);
}

impl World {
    pub(crate) fn head(&self) -> Result<Head> {
        let own = self.scene.groups.keys().zip(&self.plans).filter(|(_, plan)| plan.is_own_rule);
        Ok(Head {
            results: RESULTS,
            scene: self.scene.to_toml()?,
            step: self.steps,
            epoch: self.epoch,
            anchor: self.stage.anchor,
            next_id: self.next_id,
            object_agents: self.scene.objects.iter().map(|object| object.agent).collect(),
            obstacle_ids: self.obstacle_ids.iter().map(|id| id.0).collect(),
            next_obstacle_id: self.next_obstacle_id,
            edits: self.edits.to_vec(),
            next_edit: self.next_edit,
            driven: self.driven.iter().map(|it| (it.id, it.position, it.velocity)).collect(),
            own_rules: own.map(|(name, _)| name.clone()).collect(),
            forces: self.pushes.iter().count(),
            crowd: self.crowd.as_deref().map(Crowd::head),
        })
    }

    pub(crate) fn write_rows(&self, blocks: &mut Writer) -> io::Result<()> {
        for (group, Grid { agents, .. }) in (0..).zip(&self.grids) {
            blocks.rows((Tag::FLOCK, &[group]), agents.iter(), flier(agents))?;
        }
        blocks.rows((Tag::FORCES, &[]), self.pushes.iter(), push)?;
        self.crowd.iter().try_for_each(|crowd| crowd.write_rows(blocks))
    }

    /// `pass_over` is called before each block is read, to skip those that others of the `company` read.
    pub(crate) fn from_snapshot<R: Read>(
        Snapshot { mut blocks, head, scene, rules }: Snapshot<R>,
        company: Company,
        mut pass_over: impl FnMut(&mut Reader<R>) -> Result<()>,
    ) -> Result<Self> {
        validate::room(scene.population(), company.ranks())?;
        validate::memory(scene.population() / company.ranks(), &scene)?;
        let mut world = Self { company, ..Self::from_head(&head, scene, &rules)? };
        let (mut states, mut pushes, mut crowd) = (Vec::new(), Vec::new(), Rows::default());
        loop {
            pass_over(&mut blocks)?;
            let mut block = blocks.next()?;
            match block.tag {
                Tag::FLOCK => {
                    let grid = world.grids.get_mut(block.lead()? as usize);
                    let agents = &mut grid.ok_or_else(|| damaged("a block is of no group"))?.agents;
                    block.rows(&mut states, flier(agents))?;
                    if states.iter().any(|it| world.stage.arena.admit(it.position) != it.position) {
                        return Err(damaged("an agent is outside the world"));
                    }
                    agents.extend(states.drain(..));
                }
                Tag::FORCES => block.rows(&mut pushes, push)?,
                Tag::END => break,
                _ => crowd.read(block)?,
            }
        }
        if let Some(its) = &head.crowd {
            let ([x, y, _], now) = (head.anchor, (world.time(), world.set));
            let restored = Crowd::restore(&world.scene, Anchor([x, y]), (its, head.results), crowd, now)?;
            world.crowd = Some(restored.into());
        }
        if pushes.len() != head.forces || !pushes.is_sorted_by(|a, b| a.0 < b.0) {
            return Err(damaged("its forces are incomplete"));
        }
        world.pushes = Pushes::new(pushes);
        world.check_roll()?;
        world.sort();
        Ok(world)
    }

    /// The world of a snapshot, with no agents yet.
    fn from_head(head: &Head, mut scene: Scene, rules: &[Option<super::plan::SharedRule>]) -> Result<Self> {
        let is_sound = head.object_agents.len() == scene.objects.len()
            && head.obstacle_ids.len() == scene.obstacles.len()
            && head.crowd.is_some() == scene.is_crowd()
            && head.epoch.0 <= head.step
            && head.step.max(head.next_obstacle_id) < 1 << 63
            && head.driven.is_sorted_by(|a, b| a.0 < b.0)
            && head.driven.iter().all(|(_, x, v)| validate::point(x, 3).and(validate::point(v, 3)).is_ok())
            && scene.groups.values().all(|group| group.agents.is_none());
        if !is_sound {
            return Err(damaged("its head does not fit its scene"));
        }
        scene.results = None;
        scene.objects.iter_mut().zip(&head.object_agents).for_each(|(object, &id)| object.agent = id);
        let driven = head.driven.iter().map(|&(id, position, velocity)| Driven { id, position, velocity });
        let mut world = Self {
            obstacle_ids: head.obstacle_ids.iter().copied().map(ObstacleId).collect(),
            next_obstacle_id: head.next_obstacle_id,
            edits: head.edits[..].into(),
            next_edit: head.next_edit,
            driven: driven.collect(),
            next_id: head.next_id,
            steps: head.step,
            epoch: head.epoch,
            ..Self::bare(&scene)
        };
        world.stage.anchor = head.anchor;
        if !scene.is_crowd() {
            (world.stage, world.plans) = world.lay_out(&scene, head.anchor, |at, _| rules[at].clone());
            for plan in &world.plans {
                let grid = world.grids.push_mut(Grid::new(scene.dimensions(), plan.spacing));
                grid.agents.keep_memory(plan.rule.has_memory());
                grid.agents.resize(0);
                world.spares.push(Spare::new(scene.dimensions()));
            }
        }
        Ok(Self { scene, ..world })
    }

    /// Checks that each flock is as large as its group says, and that no id is there twice or yet to be given.
    fn check_roll(&self) -> Result<(), Error> {
        let groups = self.scene.groups.iter().zip(self.scene.cast()).zip(&self.grids);
        for (((name, group), cast), grid) in groups {
            if self.company.total(grid.agents.len())? != group.population_with(cast.len()) {
                return Err(damaged(format!("the agents of `{name}` are incomplete")));
            }
        }
        let ranks = self.company.ranks() as u32;
        let mut seen = vec![0_u64; (self.next_id / ranks) as usize / 64 + 1];
        self.company.deal(self.all_grids().flat_map(|grid| grid.agents.ids()).copied(), |id| {
            let (word, bit) = ((id / ranks) as usize / 64, 1 << (id / ranks % 64));
            if id >= self.next_id || seen[word] & bit != 0 {
                return Err(damaged(format!("the id {id} cannot be right")));
            }
            seen[word] |= bit;
            Ok(())
        })
    }
}
