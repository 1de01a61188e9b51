//! What a snapshot keeps of a crowd, and the crowd that comes back from it.

use std::io;
use std::sync::Arc;

use super::Crowd;
use super::adopt::{extremes, kinds};
use super::family::Family;
use super::kind::{Destination, Kind};
use super::ledger::{Crossings, Effort, Ledger};
use super::person::{Body, Errand, Mind, NONE, Person};
use crate::Result;
use crate::floor::route::{Atlas, Route};
use crate::floor::target::Target;
use crate::floor::{Anchor, Floor};
use crate::lanes::{InstructionSet, Vector};
use crate::scene::{MAX_SCALE, RESULTS, Scene, validate};
use crate::snapshot::head::{CrowdHead, SourceHead};
use crate::snapshot::tape::{Field, Tape};
use crate::snapshot::{Block, Tag, Writer, damaged};

impl Field for Person {
    fn run(&mut self, tape: &mut Tape) {
        let Self { id, position, velocity, body, mind } = self;
        let Body { facing, size, spin, turn, speed, wait, is_near } = body;
        tape.field(id).field(position).field(velocity);
        tape.field(facing).field(size).field(spin).field(turn).field(speed).field(wait).field(is_near);
        tape.field(mind);
    }
}

impl Field for Mind {
    fn run(&mut self, tape: &mut Tape) {
        #[rustfmt::skip]
        let Self {
            group, pace, range, errand, has_arrived, leg, goal, place, size, has_route, route, family,
            start, free_time, gain, stalled, giving_way, veer,
        } = self;
        tape.field(group).field(pace).field(range).field(errand).field(has_arrived).field(leg).field(goal);
        tape.field(place).field(size).field(has_route).field(route).field(family);
        tape.field(start).field(free_time).field(gain).field(stalled).field(giving_way).field(veer);
    }
}

impl Field for Errand {
    fn run(&mut self, tape: &mut Tape) {
        const CODES: [Errand; 4] = [Errand::Goal, Errand::Exit, Errand::Direction, Errand::Mother];
        let code = CODES.iter().take_while(|&errand| errand != self).count();
        tape.coded(self, code as u32, |code| CODES.get(code as usize).copied());
    }
}

/// A crowd's rows as they are read.
#[derive(Default)]
pub(crate) struct Rows {
    people: Vec<Person>,
    families: Vec<Family>,
}

impl Rows {
    pub fn read(&mut self, block: Block) -> Result<()> {
        match block.tag {
            Tag::WALKERS => block.rows(&mut self.people, Field::run),
            Tag::FAMILIES => block.rows(&mut self.families, Field::run),
            _ => Err(damaged("a block is of no known kind")),
        }
    }
}

impl Crowd {
    pub fn head(&self) -> CrowdHead {
        let Ledger { arrived, last_arrival, timed, times, ratios, effort, ref crossings, .. } = self.ledger;
        let own_places = self.kinds.last().map_or(0, Kind::places_end);
        let shared_goals = self.atlas.places[own_places..].iter().filter_map(|place| match place[..] {
            [Target::Disc { center: Vector([x, y]), radius }] => Some([x, y, radius]),
            _ => None,
        });
        CrowdHead {
            walkers: self.roster.len(),
            families: self.families.len(),
            largest_radius: self.floor().extremes.radius,
            largest_speed: self.floor().extremes.speed,
            shared_goals: shared_goals.collect(),
            sources: self.kinds.iter().map(|it| SourceHead { let_in: it.let_in, epoch: it.epoch }).collect(),
            arrived,
            last_arrival,
            timed,
            times,
            ratios,
            steps_walked: effort.steps,
            acceleration: effort.acceleration,
            sharp_turns: effort.sharp_turns,
            crossings: crossings.iter().map(|line| (line.count, line.times)).collect(),
        }
    }

    pub fn write_rows(&self, blocks: &mut Writer) -> io::Result<()> {
        blocks.rows((Tag::WALKERS, &[]), self.roster.people(), Field::run)?;
        blocks.rows((Tag::FAMILIES, &[]), self.families.iter().copied(), Field::run)
    }

    /// The crowd of a valid `scene` as it was saved at `time`, by the arithmetic of version `results`.
    pub fn restore(
        scene: &Scene,
        anchor: Anchor,
        (head, results): (&CrowdHead, u32),
        Rows { mut people, families }: Rows,
        (time, set): (f64, InstructionSet),
    ) -> Result<Self> {
        let largest = [head.largest_radius, head.largest_speed];
        let counts = [people.len(), families.len(), scene.groups.len(), scene.measure.lines.len()];
        if counts != [head.walkers, head.families, head.sources.len(), head.crossings.len()]
            || largest.iter().any(|&most| validate::radius(most.into()).is_err())
        {
            return Err(damaged("its crowd is incomplete"));
        }
        let (mut kinds, mut places) = kinds(scene, anchor)?;
        for (kind, source) in kinds.iter_mut().zip(&head.sources) {
            (kind.let_in, kind.epoch) = (source.let_in, source.epoch);
        }
        let disc = |&[x, y, radius]: &[f32; 3]| vec![Target::Disc { center: Vector([x, y]), radius }];
        places.extend(head.shared_goals.iter().map(disc));
        let floor = Floor::new(scene, anchor, extremes(scene, &kinds, largest))?;
        let atlas = Arc::new(Atlas::new(floor.into(), places));
        for Person { id, velocity, body, mind, .. } in &mut people {
            if velocity.squared() > (MAX_SCALE * MAX_SCALE) as f32
                || (body.spin * scene.dt as f32).abs() > 1e3
            {
                return Err(damaged(format!("the walker {id} is impossibly fast")));
            }
            if results != RESULTS {
                // Another version may number the corners of a floor in another way.
                (mind.has_route, mind.route) = (false, Route::straight(mind.route.finish));
            }
            if !is_sound(mind, &kinds, &atlas, families.len()) {
                return Err(damaged(format!("the walker {id} is on no way of its scene")));
            }
        }
        let &CrowdHead {
            arrived,
            last_arrival,
            timed,
            times,
            ratios,
            steps_walked: steps,
            acceleration,
            sharp_turns,
            ..
        } = head;
        let totals = [arrived, timed, steps, acceleration, sharp_turns].into_iter();
        let mut totals = totals.chain(head.crossings.iter().map(|line| line.0.unsigned_abs()));
        if totals.any(|total| total > 1 << 62) || times.max(ratios) > 1 << 126 {
            return Err(damaged("its crowd's totals are impossibly large"));
        }
        let crossings = head.crossings.iter().map(|&(count, times)| Crossings { count, times }).collect();
        let effort = Effort { steps, acceleration, sharp_turns };
        let ledger =
            Ledger { arrived, last_arrival, timed, times, ratios, effort, crossings, events: Vec::new() };
        // The families come last, so that enrolling does not bring them up to date before their time.
        let mut crowd = Self::empty(scene, kinds, atlas, ledger)?;
        crowd.enrol(&people, false, time, set);
        crowd.families = families;
        Ok(crowd)
    }
}

/// Whether all that a mind refers to by number is there.
fn is_sound(mind: &Mind, kinds: &[Kind], atlas: &Atlas, families: usize) -> bool {
    let targets = atlas.places.get(mind.place as usize).map(Vec::len);
    let has_place = match mind.errand {
        Errand::Exit => targets.is_some_and(|targets| usize::from(mind.route.finish.target) < targets),
        _ => targets.is_some() || mind.place == NONE,
    };
    let fits = |kind: &Kind| {
        let has_exits = matches!(kind.destination, Destination::Exits(_));
        usize::from(mind.leg) <= kind.waypoints.len()
            && (mind.errand != Errand::Exit || has_exits || mind.has_arrived)
    };
    kinds.get(usize::from(mind.group)).is_some_and(fits)
        && has_place
        && ((mind.family as usize) < families || mind.family == NONE)
        && (!mind.has_route || atlas.has(mind.size, &mind.route))
}
