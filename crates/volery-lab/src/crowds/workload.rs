//! The crowd that benchmarks run.

use volery::Scene;
use volery::scene::{Area, Group, Walker};

use crate::dice::Dice;

/// Default walkers at one per square metre all over a square, of whom a random half go east and the rest west.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CrowdWorkload {
    /// How many walkers.
    pub walkers: u32,
    /// How many walls its floor plan has, rounded up to fours: the outline, and square pillars at random.
    /// With 0 it has no floor plan.
    pub walls: u32,
}

impl CrowdWorkload {
    /// From the square to the exits, in metres: further than anyone walks in 300 steps.
    const RUN_OUT: f64 = 20.0;
    /// How far a walker stands from the middle of its square metre, at most.
    const DISORDER: f64 = 0.2;
    /// Half a pillar's side.
    const PILLAR: f64 = 0.25;

    /// The workload as a scene of 100 steps.
    pub fn scene(&self) -> Scene {
        let mut dice = Dice::new([0; 4]);
        let pillars = self.walls.div_ceil(4).saturating_sub(1) as usize;
        let count = self.walkers as usize + pillars;
        let files = ((count as f64).sqrt().ceil() as usize).max(1);
        let mut cells: Vec<[f64; 2]> =
            (0..count).map(|at| [at % files, at / files].map(|n| n as f64 + 0.5)).collect();
        dice.shuffle(&mut cells);
        let (pillars, starts) = cells.split_at(pillars);

        let (west, east, north) = (-Self::RUN_OUT - 2.0, files as f64 + Self::RUN_OUT + 2.0, files as f64);
        let (eastward, westward) = starts.split_at(starts.len().div_ceil(2));
        let mut scene = Scene { steps: 100, ..Scene::for_walkers() };
        for (name, starts, exit) in [("east", eastward, east - 2.0), ("west", westward, west)] {
            let walker =
                Walker { exits: vec![Area::between([exit, 0.0], [exit + 2.0, north])], ..Walker::default() };
            let rows = starts.iter().map(|start| start.map(|middle| middle + dice.around(Self::DISORDER)));
            scene.groups.insert(name.into(), Group::placed(walker, rows.collect()));
        }
        if self.walls > 0 {
            let holes = pillars
                .iter()
                .map(|center| ring(center.map(|c| c - Self::PILLAR), center.map(|c| c + Self::PILLAR)));
            let rings: Vec<String> = [ring([west, 0.0], [east, north])].into_iter().chain(holes).collect();
            scene.world.walkable = Some(Area::Wkt(format!("POLYGON ({})", rings.join(", "))));
        }
        scene.world = scene.fitted_world();
        scene
    }
}

/// A box as a ring of well-known text.
fn ring([x0, y0]: [f64; 2], [x1, y1]: [f64; 2]) -> String {
    format!("({x0} {y0}, {x1} {y0}, {x1} {y1}, {x0} {y1}, {x0} {y0})")
}
