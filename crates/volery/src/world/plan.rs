//! A group's parameters, resolved into what a step needs.

use crate::models::boids::BoidsRule;
use crate::models::steering::Agility;
use crate::scene::{Group, Scene};
use crate::space::Point;
use crate::space::sight::Sight;

use super::stage::Stage;

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub rule: AnyRule,
    pub agility: Agility,
    pub dt: f32,
    pub sight: Sight,
    /// The groups whose agents are neighbours, its own among them, in the scene's order.
    pub flockmates: Vec<usize>,
    pub flee: Option<Flee>,
    pub chase: Option<Chase>,
    pub home: Option<Home>,
    pub avoid: Avoid,
}

#[derive(Clone, Debug)]
pub(crate) enum AnyRule {
    Boids(BoidsRule<true>),
    BoidsOfTwoRadii(BoidsRule<false>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Flee {
    pub from: usize,
    pub sight: Sight,
    pub weight: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Chase {
    pub target: usize,
    pub weight: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Home {
    pub center: Point,
    pub radius: f32,
    pub weight: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avoid {
    pub distance: f32,
    pub weight: f32,
    /// Obstacles beyond this are neither seen nor met in one step.
    pub reach: f32,
}

impl Plan {
    /// The plan of the group called `name` in a valid scene.
    pub(super) fn new(name: &str, group: &Group, scene: &Scene, stage: &Stage) -> Self {
        let boids = group.model.boids().expect("walkers have no plan");
        let index = |name: &str| scene.groups.get_index_of(name).expect("validation checks group names");
        let mut flockmates: Vec<usize> = group.flock_with.iter().map(|name| index(name)).collect();
        flockmates.push(index(name));
        flockmates.sort_unstable();
        flockmates.dedup();

        let force = group.avoid.weight * boids.max_force;
        let turning_radius = if force > 0.0 { boids.max_speed * boids.max_speed / force } else { 0.0 };
        let distance = group.avoid.distance.unwrap_or((2.0 * turning_radius).min(stage.arena.span().into()));
        let (corner, extent) = (scene.world.corner(), scene.world.extent());
        let middle = [0, 1, 2].map(|axis| corner[axis] + extent[axis] / 2.0);

        Self {
            rule: if boids.alignment.radius == boids.cohesion.radius {
                AnyRule::Boids(BoidsRule::new(boids, scene.dt))
            } else {
                AnyRule::BoidsOfTwoRadii(BoidsRule::new(boids, scene.dt))
            },
            agility: Agility::of(boids),
            dt: scene.dt as f32,
            sight: Sight::new(group.model.reach() as f32, boids.field_of_view, &stage.arena),
            flockmates,
            flee: group.flee.as_ref().map(|flee| Flee {
                from: index(&flee.from),
                sight: Sight::new(flee.radius as f32, 360.0, &stage.arena),
                weight: flee.weight as f32,
            }),
            chase: (group.chase.as_ref())
                .map(|chase| Chase { target: index(&chase.target), weight: chase.weight as f32 }),
            home: group.home.as_ref().map(|home| Home {
                center: stage.local(home.center.as_deref().unwrap_or(&middle)),
                radius: home.radius as f32,
                weight: home.weight as f32,
            }),
            avoid: Avoid {
                distance: distance as f32,
                weight: group.avoid.weight as f32,
                reach: (distance.max(boids.max_speed * scene.dt) * 1.01) as f32,
            },
        }
    }
}
