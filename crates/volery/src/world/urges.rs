//! A group's steering, resolved into what a step needs.

use super::stage::Stage;
use crate::lanes::{TINY, Vector};
use crate::models::route::{Leg, Route};
use crate::models::steering::{Agility, Threat};
use crate::scene::{Group, Model, Path, Scene, padded};
use crate::space::Point;
use crate::space::sight::Sight;

/// How many kinds of [`Threat`] there are. A group has at most one flight from each.
pub(crate) const FLIGHTS: usize = 3;

#[derive(Clone, Debug)]
pub(crate) struct Urges {
    pub flights: Vec<Flight>,
    pub others: Vec<Urge>,
    /// The places where agents arrive, each with the distance that counts.
    pub goals: Vec<(Point, f32)>,
}

/// Flight from the agents of some groups that are in sight.
#[derive(Clone, Debug)]
pub(crate) struct Flight {
    pub name: &'static str,
    pub from: Vec<usize>,
    pub sight: Sight,
    pub threat: Threat,
    pub weight: f32,
}

#[derive(Clone, Debug)]
pub(crate) enum Urge {
    Chase {
        target: usize,
        weight: f32,
    },
    /// `pace` is the prey's over the pursuer's.
    Pursue {
        target: usize,
        pace: f32,
        weight: f32,
    },
    /// A swarm's predator.
    Hunt {
        target: usize,
        force: f32,
    },
    Follow {
        leader: usize,
        pace: f32,
        distance: f32,
        weight: f32,
    },
    Home {
        center: Point,
        radius: f32,
        weight: f32,
    },
    Seek {
        point: Point,
        weight: f32,
    },
    Arrive {
        point: Point,
        radius: f32,
        weight: f32,
    },
    Path(Route),
    /// Periods are in steps.
    Wander {
        period: f64,
        weight: f32,
    },
    Wind {
        direction: Point,
        gusts: f32,
        period: f64,
        wavelength: f32,
        weight: f32,
    },
}

/// A group of a valid scene.
#[derive(Clone, Copy)]
pub(super) struct Steerer<'a> {
    pub name: &'a str,
    pub group: &'a Group,
    pub scene: &'a Scene,
    pub stage: &'a Stage,
    pub agility: Agility,
}

impl Steerer<'_> {
    pub fn urges(self) -> Urges {
        let mut urges = Urges { flights: self.flights(), others: self.pursuits(), goals: Vec::new() };
        self.add_places(&mut urges);
        urges.others.extend(self.whims());
        urges
    }

    pub fn index(self, name: &str) -> usize {
        self.scene.groups.get_index_of(name).expect("validation checks group names")
    }

    /// The radius of its tightest turn under steering of this `weight`, which is twice what it needs to stop.
    pub fn turning_radius(self, weight: f64) -> f64 {
        let (speed, force) = (self.agility.top_speed, weight * self.agility.top_force);
        if force > 0.0 { speed * speed / force * self.scene.pace(self.group) } else { 0.0 }
    }

    /// What turns another group's velocities into this one's terms.
    fn pace_of(self, other: &str) -> f32 {
        (self.scene.pace(&self.scene.groups[other]) / self.scene.pace(self.group).max(1e-6)) as f32
    }

    fn flights(self) -> Vec<Flight> {
        let flight = |name, from, radius: f64, threat, weight: f64| Flight {
            name,
            from,
            sight: Sight::new(radius as f32, 360.0, &self.stage.arena),
            threat,
            weight: weight as f32,
        };
        let mut flights = Vec::new();
        if let Some(flee) = &self.group.flee {
            flights.push(flight(
                "flee",
                vec![self.index(&flee.from)],
                flee.radius,
                Threat::Present,
                flee.weight,
            ));
        }
        if let Some(evade) = &self.group.evade {
            let threat = Threat::Foreseen { pace: self.pace_of(&evade.from), speed: self.agility.max_speed };
            flights.push(flight("evade", vec![self.index(&evade.from)], evade.radius, threat, evade.weight));
        }
        let hunts_it =
            |(_, other): &(usize, &Group)| other.model.predator().is_some_and(|it| it.hunts == self.name);
        let predators: Vec<usize> =
            self.scene.groups.values().enumerate().filter(hunts_it).map(|(at, _)| at).collect();
        if let Some(swarm) = self.group.model.swarm().filter(|_| !predators.is_empty()) {
            let weight = swarm.predator_avoidance_weight / self.scene.dt;
            flights.push(flight("predators", predators, swarm.predator_threshold, Threat::Fading, weight));
        }
        flights
    }

    fn pursuits(self) -> Vec<Urge> {
        let Group { model, chase, pursue, follow, .. } = self.group;
        let hunt = match (model, self.scene.swarm_of(self.group)) {
            (Model::Predator(predator), Some(swarm)) => Some(Urge::Hunt {
                target: self.index(&predator.hunts),
                force: (swarm.turn_factor / self.scene.dt) as f32,
            }),
            _ => None,
        };
        let chase =
            chase.as_ref().map(|it| Urge::Chase { target: self.index(&it.target), weight: it.weight as f32 });
        let pursue = pursue.as_ref().map(|it| Urge::Pursue {
            target: self.index(&it.target),
            pace: self.pace_of(&it.target),
            weight: it.weight as f32,
        });
        let follow = follow.as_ref().map(|it| Urge::Follow {
            leader: self.index(&it.leader),
            pace: self.pace_of(&it.leader),
            distance: it.distance.unwrap_or(model.reach()) as f32,
            weight: it.weight as f32,
        });
        [hunt, chase, pursue, follow].into_iter().flatten().collect()
    }

    fn add_places(self, Urges { others, goals, .. }: &mut Urges) {
        let Group { home, seek, arrive, path, .. } = self.group;
        if let Some(home) = home {
            let center = self.stage.local(home.center.as_deref().unwrap_or(&self.scene.world.middle()));
            others.push(Urge::Home { center, radius: home.radius as f32, weight: home.weight as f32 });
        }
        if let Some(seek) = seek {
            others.push(Urge::Seek { point: self.stage.local(&seek.point), weight: seek.weight as f32 });
        }
        if let Some(arrive) = arrive {
            let point = self.stage.local(&arrive.point);
            let radius = arrive.radius.unwrap_or_else(|| self.slowing(arrive.weight));
            others.push(Urge::Arrive { point, radius: radius as f32, weight: arrive.weight as f32 });
            goals.push((point, arrive.within.unwrap_or(radius / 4.0) as f32));
        }
        if let Some(route) = path.as_ref().map(|path| self.route(path)) {
            goals.extend(route.end.map(|end| (end, route.radius.max(route.slowing / 4.0))));
            others.push(Urge::Path(route));
        }
    }

    /// The distance over which it can slow to a stop: never less than a few steps' way, or it would overshoot.
    fn slowing(self, weight: f64) -> f64 {
        let stride = self.agility.top_speed * self.scene.pace(self.group) * self.scene.dt;
        self.turning_radius(weight).max(4.0 * stride).min(crate::scene::MAX_SCALE)
    }

    fn route(self, Path { points, closed, radius, weight }: &Path) -> Route {
        let ends = points.iter().zip(points[1..].iter().chain(closed.then(|| &points[0])));
        let legs = ends.filter(|(from, to)| from != to).map(|(from, to)| {
            let (from, to) = (padded(from), padded(to));
            let way = Vector([0, 1, 2].map(|axis| (to[axis] - from[axis]) as f32));
            let middle = self.stage.local(&[0, 1, 2].map(|axis| from[axis].midpoint(to[axis])));
            Leg { middle, along: way.unit().0, half: way.length() / 2.0 }
        });
        let slowing = self.slowing(*weight) as f32;
        Route {
            legs: legs.collect(),
            end: points.last().filter(|_| !closed).map(|end| self.stage.local(end)),
            radius: *radius as f32,
            lead: slowing.max(TINY),
            slowing,
            weight: *weight as f32,
        }
    }

    fn whims(self) -> impl Iterator<Item = Urge> {
        let Agility { top_speed, top_force, .. } = self.agility;
        let run_up = if top_force > 0.0 { top_speed / top_force } else { 0.0 };
        let steps = |time: f64| (time / self.scene.dt).max(1.0);
        let wander = self.group.wander.as_ref().map(|wander| Urge::Wander {
            period: steps(wander.period.unwrap_or(run_up)),
            weight: wander.weight as f32,
        });
        let wind = self.group.wind.as_ref().map(|wind| {
            let period = steps(wind.period.unwrap_or(4.0 * run_up));
            // Gusts sweep along at twice the agents' speed, so that none can ride one.
            let wavelength = 2.0 * top_speed * self.scene.pace(self.group) * period * self.scene.dt;
            Urge::Wind {
                direction: Vector(padded(&wind.direction).map(|part| part as f32)).unit().0,
                gusts: wind.gusts as f32,
                period,
                wavelength: (wavelength as f32).max(1e-9),
                weight: wind.weight as f32,
            }
        });
        wander.into_iter().chain(wind)
    }
}
