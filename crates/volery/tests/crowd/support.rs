//! Making crowds, and running them under watch.

use std::collections::BTreeMap;

use volery::scene::{Edges, Group, Walker};
use volery::{CrowdMeasures, Scene, WalkerState, World};

use crate::geometry::{Point, angle, barriers, distance, length};

/// A scene from its text, in which `[groups.NAME]` stands for a group of walkers.
pub fn scene(text: &str) -> Scene {
    Scene::from_toml(&with_models(text)).unwrap()
}

pub fn with_models(text: &str) -> String {
    let line = |line: &str| {
        if line.trim().starts_with("[groups.") {
            format!("{line}\nmodel = \"walker\"\n")
        } else {
            format!("{line}\n")
        }
    };
    text.lines().map(line).collect()
}

/// Walkers of the default size and speed in the open, each with its start and goal.
pub fn trips(trips: impl IntoIterator<Item = [Point; 2]>) -> Scene {
    let mut scene = Scene::for_walkers();
    let rows = trips.into_iter().map(|[[x, y], [goal_x, goal_y]]| [x, y, goal_x, goal_y]);
    scene.groups.insert("walkers".into(), Group::placed(Walker::default(), rows.collect()));
    scene
}

pub fn walkers(world: &World) -> Vec<WalkerState> {
    let mut walkers: Vec<_> = world.walkers().collect();
    walkers.sort_by_key(|walker| walker.id);
    walkers
}

/// A run that fails its test if anyone overlaps more than before, enters a wall, sidesteps or speeds.
pub struct Walk {
    pub world: World,
    /// Each walker's states, by id, from the step at which it entered.
    pub tracks: BTreeMap<u32, Vec<WalkerState>>,
}

impl Walk {
    pub fn new(scene: &Scene) -> Self {
        let world = World::new(scene).unwrap();
        Self { tracks: world.walkers().map(|walker| (walker.id, vec![walker])).collect(), world }
    }

    /// Runs a scene until it is over, or for so many seconds.
    pub fn through(scene: &Scene, seconds: f64) -> Self {
        let mut walk = Self::new(scene);
        walk.go(seconds);
        walk
    }

    pub fn go(&mut self, seconds: f64) {
        let (barriers, end) = (barriers(&self.world), self.world.time() + seconds - 1e-9);
        let (dt, space) = (self.world.scene().dt, self.world.scene().world.clone());
        let offset = |a: Point, b: Point| {
            let period = |axis: usize| if space.edges == Edges::Wrap { space.size[axis] } else { f64::MAX };
            [0, 1].map(|axis| b[axis] - a[axis] - ((b[axis] - a[axis]) / period(axis)).round() * period(axis))
        };
        let gap =
            |a: &WalkerState, b: &WalkerState| length(offset(a.position, b.position)) - a.radius - b.radius;
        while !self.world.is_finished() && self.world.time() < end {
            let before: BTreeMap<_, _> = self.world.walkers().map(|walker| (walker.id, walker)).collect();
            self.world.step();
            let (mut now, step) = (walkers(&self.world), self.world.steps_taken());
            now.sort_by(|a, b| a.position[1].total_cmp(&b.position[1]));
            let widest = now.iter().map(|walker| 2.0 * walker.radius).fold(0.0, f64::max);
            for (at, walker) in now.iter().enumerate() {
                let is_near = |other: &&WalkerState| {
                    space.edges == Edges::Wrap || other.position[1] - walker.position[1] < widest
                };
                for other in now[at + 1..].iter().take_while(is_near).filter(|other| gap(walker, other) < 0.0)
                {
                    let was =
                        before.get(&walker.id).zip(before.get(&other.id)).map_or(0.0, |(a, b)| gap(a, b));
                    assert!(
                        gap(walker, other) >= was.min(0.0) - 1e-5,
                        "overlap at step {step}: {walker:?} {other:?}"
                    );
                }
                let clearance =
                    barriers.iter().map(|barrier| barrier.distance(walker.position)).fold(f64::MAX, f64::min);
                assert!(clearance >= walker.radius - 1e-3, "in a wall at step {step}: {walker:?}");
                if let Some(was) = before.get(&walker.id) {
                    let moved = offset(was.position, walker.position);
                    assert!(
                        distance(moved, walker.velocity.map(|v| v * dt)) < 1e-4,
                        "a jump at step {step}: {walker:?}"
                    );
                }
                assert!(
                    length(walker.velocity)
                        <= (walker.speed * 1.0001)
                            .max(before.get(&walker.id).map_or(0.0, |was| length(was.velocity))),
                    "speeding at step {step}: {walker:?}"
                );
                let is_sideways =
                    length(walker.velocity) > 0.0 && angle(walker.heading, walker.velocity).abs() > 1e-5;
                assert!(!is_sideways, "a sidestep at step {step}: {walker:?}");
                self.tracks.entry(walker.id).or_default().push(*walker);
            }
        }
    }

    pub fn measures(&self) -> CrowdMeasures {
        self.world.crowd_measures().unwrap()
    }

    pub fn path(&self, id: u32) -> impl Iterator<Item = Point> {
        self.tracks[&id].iter().map(|walker| walker.position)
    }

    #[track_caller]
    pub fn assert_all_left(&self) {
        let left: Vec<_> =
            walkers(&self.world).iter().take(6).map(|walker| (walker.position, walker.activity)).collect();
        assert!(self.world.is_finished(), "{} are still there, such as {left:.2?}", self.world.len());
    }
}
