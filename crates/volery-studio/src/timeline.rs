//! A run that can be wound back: its start, its edits, and some copies of its world along the way.
//!
//! Runs repeat exactly, so any step is reached by replaying from the last copy before it. The timeline
//! performs the edits itself, one at a time, so that no call takes longer than a step and an edit.

use volery::scene::{Agents, Edit, Rows};
use volery::{Result, Scene, Search, World};

use crate::command::Handle;
use crate::limits::{Limits, bulk};
use crate::stepper::Stepper;
use crate::{crowding, refusal};

/// The steps between checkpoints, until they are thinned.
const SPACING: u64 = 32;
/// The most checkpoints, however small. Thinning looks at each.
const MAX_CHECKPOINTS: usize = 512;
/// The most steps that can be sought beyond the first: half a year at 60 steps a second.
const MAX_STEPS: u64 = 1_000_000_000;
/// What a copy of the world takes for each walker, at most.
const WALKER_BYTES: usize = 256;
/// What a search other than the grid adds for each agent, at most.
const TREE_BYTES: usize = 96;

/// A world, and how many of the timeline's edits it has had.
#[derive(Clone, Debug)]
struct Moment {
    world: World,
    edits: usize,
    /// The [`bulk`] of its scene, which takes reading the floor plan to tell.
    bulk: usize,
}

impl Moment {
    fn new(world: World, edits: usize) -> Self {
        Self { bulk: bulk(world.scene()), world, edits }
    }

    fn step(&self) -> u64 {
        self.world.steps_taken()
    }

    /// A generous estimate: each agent's id, position, velocity and share of the index, and the scene.
    fn bytes(&self) -> usize {
        let scene = self.world.scene();
        let each = if scene.is_crowd() { WALKER_BYTES } else { 28 + 8 * scene.dimensions() };
        let tree = if self.world.search() == Search::GRID { 0 } else { TREE_BYTES };
        self.world.len() * (each + tree) + 128 * self.bulk + 8192
    }
}

#[derive(Debug)]
pub struct Timeline {
    /// The scene without its edits.
    start: Scene,
    edits: Vec<Edit>,
    now: Moment,
    /// In order, from the first step on. Each is from before its step's edits, so that more can join those.
    checkpoints: Vec<Moment>,
    /// The moment before the last edit, while that is at the present step and part of a drag.
    drag: Option<(Handle, Moment)>,
    /// The step to be at. It is ahead of the world only during a seek.
    target: u64,
    end: u64,
    limits: Limits,
}

impl Timeline {
    /// The timeline of a scene that `limits` have admitted.
    pub fn new(mut start: Scene, limits: Limits) -> Result<Self> {
        let edits = std::mem::take(&mut start.edits);
        Self::from_world(World::new(&start)?, start, edits, limits)
    }

    /// One that begins with a `world` at any step. It has the parameters of `start`, and `edits` are still to come.
    pub fn from_world(mut world: World, start: Scene, edits: Vec<Edit>, limits: Limits) -> Result<Self> {
        limits.check_crowding(&world)?;
        world.schedule(&[]);
        let (target, now) = (world.steps_taken(), Moment::new(world, 0));
        let end = edits.last().map_or(0, |edit| edit.step).min(target + MAX_STEPS).max(target);
        Ok(Self { start, edits, checkpoints: vec![now.clone()], now, drag: None, target, end, limits })
    }

    pub fn world(&self) -> &World {
        &self.now.world
    }

    pub fn start(&self) -> &Scene {
        &self.start
    }

    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    pub fn step(&self) -> u64 {
        self.now.step()
    }

    pub fn target(&self) -> u64 {
        self.target
    }

    /// The step that it begins at: 0, or a snapshot's.
    pub fn first(&self) -> u64 {
        self.checkpoints[0].step()
    }

    /// The nearest step that can be sought.
    fn within_reach(&self, step: u64) -> u64 {
        step.clamp(self.first(), self.first() + MAX_STEPS)
    }

    /// The last step that is known.
    pub fn end(&self) -> u64 {
        self.end.max(self.target)
    }

    /// Sets the search of the present world. A seek may bring back one that has another.
    pub fn set_search(&mut self, search: Search) -> Result<()> {
        if self.world().search() == search { Ok(()) } else { self.now.world.set_search(search) }
    }

    /// Declares that the run goes on at least to `step`.
    pub fn extend_to(&mut self, step: u64) {
        self.end = self.end.max(self.within_reach(step));
    }

    /// Whether the world is at its target, with all of that step's edits made.
    pub fn is_settled(&self) -> bool {
        self.step() == self.target && !self.has_edit_due()
    }

    /// Whether a crowd has left, and no edit is to come that could bring another.
    pub fn is_finished(&self) -> bool {
        self.now.edits == self.edits.len() && self.world().is_finished()
    }

    fn has_edit_due(&self) -> bool {
        self.edits.get(self.now.edits).is_some_and(|edit| edit.step <= self.step())
    }

    /// Sets out for `step`. It takes calls to [`Timeline::advance`] until the timeline is settled.
    ///
    /// Returns whether it has jumped to a world with other edits or another number of agents.
    pub fn seek(&mut self, step: u64) -> bool {
        let before = (self.now.edits, self.world().len());
        self.target = self.within_reach(step);
        let nearest = &self.checkpoints[self.checkpoints.partition_point(|at| at.step() <= self.target) - 1];
        if self.step() > self.target || self.step() < nearest.step() {
            (self.now, self.drag) = (nearest.clone(), None);
        }
        before != (self.now.edits, self.world().len())
    }

    /// Makes the next edit that is due, or else takes a step. Returns whether there was an edit.
    ///
    /// It gives up its target if the run is finished, the flock has grown too dense to step, or the `stepper`
    /// or a recorded edit fails.
    pub fn advance(&mut self, stepper: &mut Stepper) -> Result<bool> {
        if self.is_finished() {
            (self.target, self.end) = (self.step(), self.step());
            return Ok(false);
        }
        if !self.has_edit_due() {
            let stepped =
                self.limits.check_crowding(self.world()).and_then(|()| stepper.step(&mut self.now.world));
            stepped.inspect_err(|_| self.target = self.step())?;
            self.drag = None;
            self.target = self.target.max(self.step());
            self.end = self.end.max(self.step());
            if self.step().is_multiple_of(SPACING) {
                self.keep_checkpoint();
            }
        }
        let is_due = self.has_edit_due();
        if is_due {
            let (world, edit) = (&mut self.now.world, &self.edits[self.now.edits]);
            if let Err(error) = self.limits.admit_edit(world, edit).and_then(|()| world.perform(edit)) {
                self.edits.truncate(self.now.edits);
                (self.target, self.end) = (self.step(), self.step());
                return Err(refusal(format!("the recording ends here, at an edit that failed: {error}")));
            }
            self.now.bulk = bulk(world.scene());
            self.now.edits += 1;
        }
        Ok(is_due)
    }

    /// Makes the edits that `plan` comes up with, at the present step, and drops all that followed it.
    ///
    /// If the last edit had the same `handle`, these take its place, and `plan` sees the world without it.
    /// If any fails, nothing has changed.
    pub fn edit(
        &mut self,
        handle: Option<Handle>,
        plan: impl FnOnce(&World) -> Result<Vec<Edit>>,
    ) -> Result<()> {
        let held = self.drag.as_ref().filter(|(held, _)| Some(held) == handle.as_ref());
        let (is_same_drag, base) = (held.is_some(), held.map_or(&self.now, |(_, before)| before));
        let (step, kept) = (self.step(), base.edits);
        let mut edits = plan(&base.world)?;
        if edits.is_empty() && !is_same_drag {
            return Ok(());
        }
        let mut world = base.world.clone();
        for edit in &mut edits {
            edit.step = step;
            self.limits.admit_edit(&world, edit)?;
            world.perform(edit)?;
        }
        // A flock that is too dense already must still take the edits that help.
        if crowding::at_present(&world) > 1.5 * crowding::at_present(self.world()) {
            self.limits.check_crowding(&world)?;
        }

        self.edits.truncate(kept);
        self.edits.append(&mut edits);
        let before = std::mem::replace(&mut self.now, Moment::new(world, self.edits.len()));
        if !is_same_drag {
            self.drag = handle.map(|handle| (handle, before));
        }
        self.checkpoints.retain(|checkpoint| checkpoint.step() <= step);
        self.end = step;
        self.thin();
        Ok(())
    }

    /// Whether it can record no more edits at the present step.
    pub fn is_full(&self) -> bool {
        !Limits::has_room(self.now.edits, self.now.bulk)
    }

    /// The scene whose run ends where this one is bound.
    pub fn record(&self) -> Result<Scene> {
        if self.first() > 0 {
            return Err(refusal(
                "this run began at a snapshot, which neither a link nor a scene file can hold",
            )
            .with_help("Restart begins at step 0 with the present parameters, and that run can be kept"));
        }
        Ok(Scene { steps: self.target, edits: self.edits.clone(), ..self.start.clone() })
    }

    /// A scene that starts as this one did, but has the present parameters.
    pub fn restarted(&self) -> Scene {
        let mut scene = self.world().scene().clone();
        let has_same_places =
            scene.objects.iter().map(|it| &it.position).eq(self.start.objects.iter().map(|it| &it.position));
        for (name, group) in &mut scene.groups {
            let Some(first) = self.start.groups.get(name) else { continue };
            if group.model.walker().is_some() {
                // A walker that was put down by hand has no place in the group's start.
                let count = format!("groups.{name}.count");
                let mut settings = self.edits[..self.now.edits].iter().flat_map(|edit| &edit.set).rev();
                let set = settings.find(|setting| setting.path == count);
                let count = set.and_then(|setting| setting.value.as_ref()?.as_f64());
                group.count = Some(count.map_or(first.population() as u32, |count| count as u32));
            }
            // Rows would overrule the places that members have been given since.
            let is_same = first.population() == group.population()
                && (group.members.is_none() || (group.members == first.members && has_same_places));
            if let Some(rows) = first.agents.clone().filter(|_| is_same) {
                (group.count, group.agents) = (None, Some(rows));
            }
        }
        scene
    }

    /// A scene that starts with the agents as they are now.
    pub fn resumed(&self) -> Result<Scene> {
        if self.world().scene().is_crowd() {
            return Err(
                refusal("the timeline is full of edits").with_help("restart, or go back to an earlier step")
            );
        }
        let (mut scene, frame) = (self.world().scene().clone(), self.world().frame());
        let mut tables = vec![Vec::new(); scene.groups.len()];
        for agent in frame.agents() {
            tables[agent.group].extend(agent.position.iter().chain(agent.velocity));
        }
        for (group, table) in scene.groups.values_mut().zip(tables) {
            (group.count, group.agents) = (None, Some(Agents::Rows(Rows::new(2 * frame.dimensions, table)?)));
        }
        scene.validate().map_err(|error| refusal(format!("the timeline is full, and {error}")))?;
        Ok(scene)
    }

    fn keep_checkpoint(&mut self) {
        if let Err(at) = self.checkpoints.binary_search_by_key(&self.step(), Moment::step) {
            self.checkpoints.insert(at, self.now.clone());
            self.thin();
        }
    }

    /// Drops the checkpoints that will be missed least, until the rest fit.
    fn thin(&mut self) {
        let copies = self.checkpoints.iter().chain(self.drag.iter().map(|(_, before)| before));
        let mut bytes: usize = copies.map(Moment::bytes).sum();
        while bytes > self.limits.timeline_bytes || self.checkpoints.len() > MAX_CHECKPOINTS {
            // Gaps may widen with the distance from the present, near which most seeks land.
            let loss = |at: usize| {
                let next = self.checkpoints.get(at + 1).map_or(self.end + SPACING, Moment::step);
                let distance = self.checkpoints[at].step().abs_diff(self.step()) + SPACING;
                (next - self.checkpoints[at - 1].step()) as f64 / (distance as f64).sqrt()
            };
            let losses = (1..self.checkpoints.len()).map(|at| (loss(at), at));
            let Some((_, least)) = losses.min_by(|a, b| a.0.total_cmp(&b.0)) else { return };
            bytes -= self.checkpoints.remove(least).bytes();
        }
    }
}
