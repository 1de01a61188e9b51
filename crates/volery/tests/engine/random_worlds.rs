//! Random worlds of plain flocks, in the shapes that strain a neighbour search.

use proptest::prelude::*;
use proptest::sample::select;
use volery::Scene;
use volery::scene::{Boids, Edges, Space};

use crate::support::{Random, placed, with_radii};
use crate::vector::Vector;

#[derive(Clone, Copy, Debug)]
enum Layout {
    Uniform,
    /// A few tight clumps, one of them on the corner where all seams meet.
    Clumps,
    /// Columns of equal x.
    Lattice,
    /// Uniform, but for one agent far away.
    Stray,
    /// A thin stream along an axis.
    Stream(usize),
}

#[derive(Clone, Debug)]
struct Flock {
    boids: Boids,
    count: usize,
    layout: Layout,
    /// Whether it flocks with the next group.
    sociable: bool,
}

/// The recipe for a scene, which is short enough to read when a test fails.
#[derive(Clone, Debug)]
pub struct Recipe {
    space: Space,
    dt: f64,
    flocks: Vec<Flock>,
    seed: u64,
}

fn boids() -> impl Strategy<Value = Boids> {
    let radius = || prop_oneof![1 => Just(0.0), 1 => 0.5..5.0, 6 => 5.0..90.0];
    let weight = || prop_oneof![1 => Just(0.0), 6 => 0.1..3.0];
    let speeds = (prop_oneof![Just(0.0), 0.0..1.0, Just(1.0)], 0.5..12.0);
    let view = prop_oneof![4 => Just(360.0), 1 => Just(180.0), 2 => 20.0..350.0];
    let rules = ([radius(), radius(), radius()], any::<bool>(), [weight(), weight(), weight()]);
    (rules, speeds, 0.02..2.0, view).prop_map(|(rules, (slowest, max_speed), max_force, field_of_view)| {
        let ([separation, alignment, cohesion], one_radius, weights) = rules;
        let mut boids = with_radii([separation, alignment, if one_radius { alignment } else { cohesion }]);
        [boids.separation.weight, boids.alignment.weight, boids.cohesion.weight] = weights;
        Boids { min_speed: slowest * max_speed, max_speed, max_force, field_of_view, ..boids }
    })
}

fn space() -> impl Strategy<Value = Space> {
    let side = prop_oneof![2 => 3.0..40.0, 5 => 40.0..400.0, 1 => 400.0..2000.0];
    let origin = select(vec![[0.0; 3], [-70.3, 12.9, -0.1], [500_000.25, 5_600_000.7, 310.0]]);
    let edges = select(vec![Edges::Wrap, Edges::Wrap, Edges::Bounce, Edges::Open]);
    (prop::collection::vec(side, 2..=3), origin, edges).prop_map(|(size, origin, edges)| Space {
        walkable: None,
        origin: Some(origin[..size.len()].to_vec()),
        size,
        edges,
    })
}

pub fn recipes() -> impl Strategy<Value = Recipe> {
    let layout = prop_oneof![
        select(vec![Layout::Uniform, Layout::Clumps, Layout::Lattice, Layout::Stray]),
        Just(Layout::Uniform),
        (0..2_usize).prop_map(Layout::Stream),
    ];
    let flock = (boids(), prop_oneof![0..20_usize, 20..220_usize], layout, any::<bool>())
        .prop_map(|(boids, count, layout, sociable)| Flock { boids, count, layout, sociable });
    (space(), prop_oneof![Just(1.0), 0.05..2.5], prop::collection::vec(flock, 1..=3), any::<u64>())
        .prop_map(|(space, dt, flocks, seed)| Recipe { space, dt, flocks, seed })
}

impl Recipe {
    /// The scene, whose groups are `flock0`, `flock1` and so on.
    pub fn scene(&self) -> Scene {
        let mut scene = Scene { dt: self.dt, seed: self.seed, world: self.space.clone(), ..Scene::default() };
        let (mut random, dimensions) = (Random(self.seed), scene.dimensions());
        for (at, flock) in self.flocks.iter().enumerate() {
            let starts = (0..flock.count).map(|agent| {
                let top = if agent % 50 == 49 { 0.0 } else { flock.boids.max_speed };
                (self.position(flock.layout, agent, &mut random), random.vector(dimensions, -top, top))
            });
            let mut group = placed(flock.boids.clone(), dimensions, starts);
            group.flock_with.extend(flock.sociable.then(|| format!("flock{}", (at + 1) % self.flocks.len())));
            scene.groups.insert(format!("flock{at}"), group);
        }
        scene
    }

    fn position(&self, layout: Layout, agent: usize, random: &mut Random) -> Vector {
        let mut share = random.vector(3, 0.0, 1.0).0;
        match layout {
            Layout::Clumps => {
                share = share.map(|x| ((agent % 3) as f64 * 0.31 + (x - 0.5) * 0.08).rem_euclid(1.0));
            }
            Layout::Lattice => {
                share[0] = (agent % 2 + 2 * (agent % 3) * (self.seed % 2) as usize) as f64 / 7.0;
            }
            Layout::Stray if agent == 7 => share = [3000.3, -2000.6, 1000.2],
            Layout::Stream(along) => {
                (0..3).filter(|&axis| axis != along).for_each(|axis| share[axis] = 0.4 + share[axis] * 1e-3);
            }
            Layout::Uniform | Layout::Stray => {}
        }
        Vector::by_axis(|axis| self.space.corner()[axis] + share[axis] * self.space.extent()[axis])
    }
}
