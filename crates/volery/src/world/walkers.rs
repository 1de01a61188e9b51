//! What a world offers for walkers alone.

use serde::Serialize;

use super::{Seen, World, take_ids};
use crate::crowd::person::{Errand, NONE, Person};
use crate::crowd::think::{Thinker, think_once};
use crate::crowd::{Clock, Crowd};
use crate::floor::Spot;
use crate::models::view::ARM;
use crate::scene::{MAX_AGENTS, validate};
use crate::space::Bounds;
use crate::{Error, Result};

/// One walker at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct WalkerState {
    /// Its id.
    pub id: u32,
    /// Its group, as an index into [`Scene::groups`](crate::Scene::groups).
    pub group: usize,
    /// Where its centre is.
    pub position: [f64; 2],
    /// Its velocity, which is always along its heading.
    pub velocity: [f64; 2],
    /// The way that it faces, at length 1.
    pub heading: [f64; 2],
    /// Its body's radius.
    pub radius: f64,
    /// Its preferred speed.
    pub speed: f64,
    /// The point that it makes for, if it has one.
    pub goal: Option<[f64; 2]>,
    /// What it is doing.
    pub activity: Activity,
}

/// What a walker is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    /// It is on its way.
    Walking,
    /// She holds back for her young.
    Waiting,
    /// It backs off to let others by.
    GivingWay,
    /// It stands for good, without having arrived.
    Standing,
    /// It has reached its destination.
    Arrived,
}

/// What a walker would see and choose if it looked ahead now.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct WalkerInspection {
    /// The walker.
    #[serde(flatten)]
    pub walker: WalkerState,
    /// The whole angle of its view, in degrees.
    pub field_of_view: f64,
    /// How far it sees now, which in a crowd is less than its `sight`.
    pub sight: f64,
    /// It senses any body that comes this near its centre, in view or not.
    pub reach: f64,
    /// Those in view.
    pub seen: Vec<Seen>,
    /// Those that it only senses.
    pub felt: Vec<Seen>,
    /// The points that it has still to pass, up to its destination.
    pub route: Vec<[f64; 2]>,
    /// The direction that it leans toward, with the crowd's pulls, at length 1.
    pub wish: [f64; 2],
    /// The headings that it weighs; none if it stands for good.
    pub choices: Vec<Choice>,
    /// Which of them it takes.
    pub chosen: usize,
}

/// A heading that a walker weighs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Choice {
    /// The heading, at length 1.
    pub direction: [f64; 2],
    /// How much worse it is than the best.
    pub cost: f64,
}

fn widened(spot: Spot) -> [f64; 2] {
    spot.0.map(f64::from)
}

impl World {
    /// Whether this is a crowd with nothing left to happen: any walker still here has just arrived and is
    /// leaving, and no source or edit is to come.
    pub fn is_finished(&self) -> bool {
        self.next_edit == self.edits.len() && self.crowd.as_ref().is_some_and(|crowd| crowd.is_over())
    }

    /// How many agents have been in the world so far.
    pub fn entered(&self) -> usize {
        self.next_id as usize
    }

    /// The walkers, in an order that changes with every step.
    pub fn walkers(&self) -> impl Iterator<Item = WalkerState> {
        self.crowd.iter().flat_map(|crowd| crowd.roster.people().map(|person| state(crowd, &person)))
    }

    /// The walls of the floor plan and of closed edges, each as its two ends. Where a plan wraps, it has none.
    pub fn walls(&self) -> Vec<[[f64; 2]; 2]> {
        let floors = self.crowd.iter().map(|crowd| crowd.floor());
        floors
            .flat_map(|floor| {
                floor.outline.iter().map(|wall| [wall.from, wall.to].map(|end| floor.anchor.global(end)))
            })
            .collect()
    }

    /// Adds a walker to a group at the free spot nearest to `position`, and returns its id. Without a `goal`
    /// it goes where its group does.
    ///
    /// # Errors
    /// If there is no such group of walkers, no room, or no way to its destination.
    pub fn add_walker(&mut self, group: &str, position: [f64; 2], goal: Option<[f64; 2]>) -> Result<u32> {
        let group = validate::group_index(group, &self.scene)?;
        validate::goal(&position, &self.scene).map_err(|error| error.under("position"))?;
        goal.iter()
            .try_for_each(|goal| validate::goal(goal, &self.scene).map_err(|error| error.under("goal")))?;
        if self.len() >= MAX_AGENTS as usize {
            return Err(Error::new("", format!("a world holds at most {MAX_AGENTS} agents")));
        }
        let (mut next_id, clock) = (self.next_id, self.clock());
        let id = take_ids(&mut next_id, 1)?.start;
        if let Some(crowd) = &mut self.crowd {
            let spot = |point: [f64; 2]| crowd.floor().wrapped(crowd.floor().anchor.local(point));
            crowd.add_near((group, id), spot(position), goal.map(spot), clock, self.set)?;
        }
        self.next_id = next_id;
        self.scene.groups[group].count = Some(self.scene.groups[group].population() as u32 + 1);
        Ok(id)
    }

    /// Gives a walker a goal of its own, and times its way afresh. If it has left, nothing happens.
    ///
    /// # Errors
    /// If the world has no walkers, or there is no way to the goal.
    pub fn send(&mut self, id: u32, goal: [f64; 2]) -> Result<()> {
        validate::goal(&goal, &self.scene).map_err(|error| error.under("goal"))?;
        let clock = self.clock();
        let Some((at, crowd)) = self.crowd.as_mut().and_then(|crowd| Some((crowd.roster.find(id)?, crowd)))
        else {
            return Ok(());
        };
        crowd.send(at, crowd.floor().wrapped(crowd.floor().anchor.local(goal)), clock)
    }

    /// What the walker with this id sees and weighs; `None` if there is none. It does not affect the run.
    pub fn inspect_walker(&self, id: u32) -> Option<WalkerInspection> {
        let crowd = self.crowd.as_ref()?;
        let at = crowd.roster.find(id)?;
        let (mut me, mut thinker) = (crowd.roster.person(at), Thinker::default());

        let (walker, kind) = (state(crowd, &me), crowd.guide(&me.mind).kind);
        let ([x, y], range) = (me.position.0, kind.rule.view.range(me.mind.range));
        thinker.lookout.enter(&crowd.roster.grid, crowd.floor(), Bounds::point([x, y, 0.0]));
        let weighing = think_once(&mut thinker, self.set, &crowd.scenery(self.clock()), (at, &mut me));

        let (mut seen, mut felt) = (Vec::new(), Vec::new());
        for (at, offset) in thinker.lookout.company.others() {
            let list = if kind.rule.view.holds(offset, me.facing(), range) { &mut seen } else { &mut felt };
            list.push(Seen { id: crowd.roster.grid.agents.id[at], offset: widened(offset).to_vec() });
        }
        let choices = weighing.iter().flat_map(|weighing| {
            weighing.costs.iter().enumerate().map(|(lane, cost)| Choice {
                direction: weighing.headings.map(|axis| axis[lane].into()),
                cost: (cost - weighing.costs[weighing.chosen]).into(),
            })
        });
        let manner = self.scene.groups[walker.group].model.walker()?.manner;
        Some(WalkerInspection {
            walker,
            field_of_view: manner.field_of_view,
            sight: range.into(),
            reach: walker.radius + f64::from(ARM),
            seen,
            felt,
            route: route(crowd, &me).into_iter().map(|spot| crowd.floor().anchor.global(spot)).collect(),
            wish: weighing.as_ref().map_or(walker.heading, |weighing| widened(weighing.wish)),
            choices: choices.collect(),
            chosen: weighing.as_ref().map_or(0, |weighing| weighing.chosen),
        })
    }

    /// The start of the next step.
    pub(crate) fn clock(&self) -> Clock {
        Clock { seed: self.scene.seed, step: self.steps, time: self.time(), dt: self.scene.dt as f32 }
    }
}

fn state(crowd: &Crowd, person: &Person) -> WalkerState {
    let (anchor, mind) = (crowd.floor().anchor, &person.mind);
    let is_waiting = mind.errand != Errand::Mother
        && mind.family != NONE
        && crowd.families[mind.family as usize].haste() < 0.5;
    let activities = [
        (mind.has_arrived, Activity::Arrived),
        (person.is_resting(), Activity::Standing),
        (mind.giving_way > 0.0, Activity::GivingWay),
        (is_waiting, Activity::Waiting),
    ];
    WalkerState {
        id: person.id,
        group: mind.group.into(),
        position: anchor.global(person.position),
        velocity: widened(person.velocity),
        heading: widened(person.facing()),
        radius: person.radius().into(),
        speed: mind.pace.into(),
        goal: (mind.errand == Errand::Goal && mind.pace > 0.0).then(|| anchor.global(mind.goal)),
        activity: activities
            .into_iter()
            .find(|&(holds, _)| holds)
            .map_or(Activity::Walking, |(_, activity)| activity),
    }
}

/// The corners and ends of all legs that a walker has left.
fn route(crowd: &Crowd, person: &Person) -> Vec<Spot> {
    let (mind, mut points, mut from) = (&person.mind, Vec::new(), person.position);
    let guide = crowd.guide(mind);
    if mind.errand == Errand::Mother {
        points.extend(
            crowd.atlas.corners(mind.size, &mind.route).filter(|_| mind.has_route).map(|corner| corner.aim),
        );
        points.push(from + crowd.families[mind.family as usize].offset_to_mother(guide, from));
    }
    for (_, toward) in guide.legs(mind).filter(|_| !person.is_resting()) {
        if let Some(found) =
            crowd.atlas.find(mind.size, from, person.radius(), toward, |corner| points.push(corner.aim))
        {
            points.push(found.route.finish.spot);
            from = found.entry;
        }
    }
    points
}
