//! Mothers and their young. The young make for their mother, and she waits for the last of them.

use std::collections::HashMap;

use super::Crowd;
use super::errand::Guide;
use super::kind::{Destination, Kind};
use super::person::{Errand, Mind, NONE, Person};
use super::roster::Roster;
use crate::Error;
use crate::floor::Spot;
use crate::floor::route::Toward;
use crate::floor::wall::Wall;
use crate::lanes::Vector;
use crate::models::view::Company;
use crate::models::walker::{Intent, WALL_SIGHT};
use crate::snapshot::tape::{Field, Tape};

/// The gap that the young keep to their mother, in metres, and the seconds in which they close any more.
const BESIDE: f32 = 0.15;
const CATCH_UP: f32 = 0.6;
/// A mother slows once a straggler is this much farther off than her young need to be, and stops at twice that.
const SLACK: f32 = 0.7;

/// What a family knows of itself at the start of a step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Family {
    /// The mother's, or where she was last.
    position: Spot,
    velocity: Spot,
    facing: Spot,
    radius: f32,
    /// Whether she is still there, and whether she has arrived.
    has_mother: bool,
    has_arrived: bool,
    /// The sum of the young's squared radii, and the largest gap from her to one of them.
    bulk: f32,
    farthest: f32,
}

impl Field for Family {
    fn run(&mut self, tape: &mut Tape) {
        let Self { position, velocity, facing, radius, has_mother, has_arrived, bulk, farthest } = self;
        tape.field(position).field(velocity).field(facing).field(radius);
        tape.field(has_mother).field(has_arrived).field(bulk).field(farthest);
    }
}

impl Family {
    /// The gap to the mother within which all her young have room.
    fn huddle(&self) -> f32 {
        BESIDE + 1.5 * self.bulk.sqrt()
    }

    /// The share of her pace that the mother keeps.
    pub fn haste(&self) -> f32 {
        (2.0 - (self.farthest - self.huddle()) / SLACK).clamp(0.0, 1.0)
    }

    /// Takes a mother's own young out of her `company`, unless they are in front of her. She does not shy from them.
    pub fn overlook_young(mother: &Person, company: &mut Company, roster: &Roster) {
        company.retain(|at, offset| {
            roster.mind(at).family != mother.mind.family || offset.dot(mother.facing()) > mother.radius()
        });
    }

    /// The offset from `spot` to the mother.
    pub fn offset_to_mother(&self, guide: Guide, spot: Spot) -> Spot {
        guide.atlas.floor.arena.shortest(self.position - spot)
    }

    /// What keeping up with the mother asks of one of her young. Once she has left, it goes where she did.
    pub fn lead(&self, guide: Guide, young: &mut Person, walls: &[Wall]) -> Intent {
        let (spot, radius) = (young.position, young.radius());
        let way = self.offset_to_mother(guide, spot);
        let gap = way.length() - self.radius - radius;
        let is_in_sight = gap < WALL_SIGHT
            && !walls.iter().any(|wall| wall.blocks(&Wall::side(spot, spot + way), radius / 2.0));
        if !self.has_mother {
            let mind = &mut young.mind;
            (mind.errand, mind.goal, mind.place, mind.has_route) = (Errand::Goal, self.position, NONE, false);
            mind.family = NONE;
        } else if is_in_sight {
            young.mind.has_route = false;
            // It makes for the spot behind her, where it is out of her way. Those on the outside of a huddle
            // that stands do not press in.
            let way = way - self.facing * (self.radius + radius + BESIDE);
            let near = if self.velocity.squared() < 0.01 { self.huddle() } else { self.huddle() / 2.0 };
            let velocity = self.velocity + way.with_length((way.length() - near).max(0.0) / CATCH_UP);
            let wish = Vector::select(velocity.is_some(), velocity.unit(), young.facing());
            return Intent {
                wish,
                pace: velocity.length().min(young.mind.pace),
                distance: gap.max(0.0) + 1.0,
                is_last: true,
                tolerance: 1.0,
            };
        }
        young.mind.has_route &= !young.mind.route.is_straight();
        guide.lead(young, Toward::Disc { center: self.position, radius: 0.01 }, walls)
    }
}

impl Crowd {
    /// Brings the families up to date. The young have arrived once they are with a mother who has, and stays.
    pub(super) fn gather_families(&mut self, time: f64) {
        if self.families.is_empty() {
            return;
        }
        for family in &mut self.families {
            *family = Family { position: family.position, ..Family::default() };
        }
        for are_young in [false, true] {
            for at in 0..self.roster.len() {
                let mind = self.roster.mind(at);
                if mind.family == NONE || (mind.errand == Errand::Mother) != are_young {
                    continue;
                }
                let Person { id, position, velocity, body, mind } = self.roster.person(at);
                let guide = Guide { kind: &self.kinds[usize::from(mind.group)], atlas: &self.atlas };
                let family = &mut self.families[mind.family as usize];
                if !are_young {
                    let has_arrived = mind.has_arrived && guide.kind.stays;
                    *family = Family {
                        position,
                        velocity,
                        facing: Vector(body.facing),
                        radius: body.size.abs(),
                        has_mother: true,
                        has_arrived,
                        ..*family
                    };
                    continue;
                }
                let gap = family.offset_to_mother(guide, position).length() - family.radius - body.size.abs();
                (family.bulk, family.farthest) =
                    (family.bulk + body.size.abs() * body.size.abs(), family.farthest.max(gap));
                if family.has_arrived && !mind.has_arrived && gap < family.huddle() + 2.0 * SLACK {
                    self.roster.mind_mut(at).has_arrived = true;

                    self.ledger.arrive(id, &mind, time);
                }
            }
        }
    }
}

/// Gives each of the young that has no mother yet the one nearest to its `goal`, which is where it was
/// placed to stand by. An error comes with the group that it is about.
pub(super) fn adopt_orphans(
    people: &mut [Person],
    kinds: &[Kind],
    families: &mut Vec<Family>,
) -> Result<(), (usize, Error)> {
    let mut trees = HashMap::new();
    for young in 0..people.len() {
        let Mind { errand, family, group, goal, .. } = people[young].mind;
        let (Errand::Mother, NONE, Destination::Mothers(mothers)) =
            (errand, family, kinds[usize::from(group)].destination)
        else {
            continue;
        };
        let tree = trees.entry(mothers).or_insert_with(|| {
            let members = people.iter().enumerate().filter(|(_, person)| person.mind.group == mothers);
            let mut members: Vec<_> = members.map(|(at, mother)| (mother.position, at)).collect();
            members.sort_by_key(|&(_, at)| people[at].id);
            Nearest::new(members)
        });
        let mother = tree
            .to(goal)
            .ok_or_else(|| (group.into(), Error::new("mothers", "names a group that has no walkers")))?;
        if people[mother].mind.family == NONE {
            people[mother].mind.family = families.len() as u32;
            families.push(Family::default());
        }
        let Person { body, mind, .. } = people[mother];
        people[young].mind.family = mind.family;
        if !people[young].velocity.is_some() {
            people[young].body.facing = body.facing;
        }
    }
    Ok(())
}

/// Numbered points in order of x, which is enough to find the nearest soon.
struct Nearest(Vec<(Spot, usize)>);

impl Nearest {
    fn new(mut points: Vec<(Spot, usize)>) -> Self {
        points.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
        Self(points)
    }

    fn to(&self, spot: Spot) -> Option<usize> {
        let (before, after) = self.0.split_at(self.0.partition_point(|point| point.0[0] < spot[0]));
        let (mut least, mut nearest) = (f32::MAX, None);
        let sides: [&mut dyn Iterator<Item = _>; 2] = [&mut after.iter(), &mut before.iter().rev()];
        for side in sides {
            for &(point, number) in side {
                if (point[0] - spot[0]).powi(2) >= least {
                    break;
                }
                if (point - spot).squared() < least {
                    (least, nearest) = ((point - spot).squared(), Some(number));
                }
            }
        }
        nearest
    }
}
