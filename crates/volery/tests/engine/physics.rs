//! `vicsek`, `couzin` and `spin` against their equations in `f64`, and a user's own rule.

use std::f64::consts::PI;

use proptest::prelude::*;
use volery::model::{Forces, Lane, Mover, Neighbor, Number, Rule, Sums, Tally};
use volery::scene::{Couzin, Edges, Group, Spin, Update, Vicsek};
use volery::{InstructionSet, Scene, World};

use crate::reference::offset;
use crate::support::{Bird, assert_finite, birds, birds_after, for_all, scene_of, world_from};
use crate::vector::{Vector, xy};

fn angle(a: Vector, b: Vector) -> f64 {
    2.0 * ((a.unit() - b.unit()).length() / 2.0).min(1.0).asin()
}

/// The offsets to all agents with their headings; `None` if one is within rounding of one of the `radii`.
fn around(scene: &Scene, all: &[Bird], me: &Bird, radii: &[f64]) -> Option<Vec<(Vector, Vector)>> {
    let seen = all
        .iter()
        .map(|other| (offset(&scene.world, me.position, other.position).0.value, other.velocity.unit()));
    seen.map(|seen| radii.iter().all(|radius| (seen.0.length() - radius).abs() > 1e-4).then_some(seen))
        .collect()
}

#[test]
fn vicsek_takes_the_mean_heading_and_moves_by_either_update() {
    for_all(
        30,
        (2..=3_usize, any::<bool>(), 0.1..3.0, any::<u64>()),
        |(dimensions, is_forward, radius, seed)| {
            let update = if is_forward { Update::Forward } else { Update::Backward };
            let model = Vicsek { speed: 0.4, radius, noise: 0.0, update, ..Vicsek::default() };
            let scene = Scene {
                seed,
                dt: 0.5,
                ..scene_of(&[7.0; 3][..dimensions], Edges::Wrap, Group::new(model, 150))
            };
            let (before, after) = (birds_after(&scene, 0), birds_after(&scene, 1));
            for (me, after) in before.iter().zip(after) {
                let Some(seen) = around(&scene, &before, me, &[radius]) else { continue };
                let sum: Vector =
                    seen.iter().filter(|(d, _)| d.length() < radius).map(|&(_, heading)| heading).sum();
                let stride = offset(&scene.world, me.position, after.position).0.value;
                assert!((after.velocity - sum.unit() * 0.4).length() < 1e-5 / sum.length().min(1.0));
                assert!(
                    (stride - if is_forward { after.velocity } else { me.velocity } * 0.5).length() < 1e-5
                );
            }
        },
    );
}

#[test]
fn angular_noise_is_uniform_over_its_width() {
    for dimensions in [2, 3] {
        let model = Vicsek { radius: 0.0, noise: 2.0, ..Vicsek::default() };
        let scene = scene_of(&[9.0; 3][..dimensions], Edges::Wrap, Group::new(model, 4000));
        let (before, after) = (birds_after(&scene, 0), birds_after(&scene, 1));
        let mut turns: Vec<f64> =
            before.iter().zip(&after).map(|(a, b)| angle(a.velocity, b.velocity)).collect();
        turns.sort_by(f64::total_cmp);
        assert!(turns.iter().enumerate().all(|(rank, turn)| (turn - rank as f64 / 4000.0).abs() < 0.03));
        let leftward = before
            .iter()
            .zip(&after)
            .filter(|(a, b)| a.velocity.0[0] * b.velocity.0[1] > a.velocity.0[1] * b.velocity.0[0]);
        assert!((1880..2120).contains(&leftward.count()));
    }
}

#[test]
fn vectorial_noise_grows_with_the_number_of_neighbours() {
    // A unit vector plus one of length 0.5 is off by at most 30 degrees, however many there are.
    for count in [1, 500] {
        let rows = vec![[1.0, 1.0, 1.0, 0.0]; count];
        let mut world = world_from(&format!(
            "groups.all = {{ model = 'vicsek', noise = 0.5, noise_kind = 'vectorial', agents = {rows:?} }}"
        ));
        let turns = (0..500 / count).flat_map(|_| {
            let before = birds(&world);
            world.step();
            before.into_iter().zip(birds(&world)).map(|(a, b)| angle(a.velocity, b.velocity))
        });
        assert!((turns.fold(0.0, f64::max) - PI / 6.0).abs() < 1e-3);
    }
}

#[test]
fn vicsek_headings_on_either_side_of_180_degrees_align_to_180() {
    let mut world = world_from(
        "world.size = [9, 9]\ngroups.two = { model = 'vicsek', noise = 0, agents = [[4, 4, -1, 0.02], [4, 4.5, -1, -0.02]] }",
    );
    world.step();
    assert!(birds(&world).iter().all(|bird| angle(bird.velocity, xy(-1.0, 0.0)) < 1e-6));
}

#[test]
fn couzin_turns_by_its_zones_no_faster_than_it_can() {
    for_all(
        30,
        (2..=3_usize, 0.0..4.0, 10.0..1800.0, any::<u64>()),
        |(dimensions, orientation, max_turn, seed)| {
            let model = Couzin { orientation, attraction: 3.0, max_turn, noise: 0.0, ..Couzin::default() };
            let scene = Scene {
                seed,
                dt: 0.1,
                ..scene_of(&[20.0; 3][..dimensions], Edges::Open, Group::new(model, 120))
            };
            let (before, after, radii) =
                (birds_after(&scene, 0), birds_after(&scene, 1), [1.0, 1.0 + orientation, 4.0 + orientation]);
            for (me, after) in before.iter().zip(after) {
                let Some(seen) = around(&scene, &before, me, &radii) else { continue };
                let mut zones = [Vector::default(); 3];
                for (d, heading) in seen.into_iter().filter(|(d, _)| d.length() > 0.0) {
                    match radii.iter().position(|&radius| d.length() < radius) {
                        Some(0) => zones[0] = zones[0] - d.unit(),
                        Some(zone) if angle(d, me.velocity) < 0.75 * PI => {
                            zones[zone] = zones[zone] + [heading, d.unit()][zone - 1];
                        }
                        _ => {}
                    }
                }
                let wish = [zones[0], zones[1] + zones[2], me.velocity]
                    .into_iter()
                    .find(|way| way.length() > 0.0)
                    .unwrap();
                let (wanted, turned) = (angle(me.velocity, wish), angle(me.velocity, after.velocity));
                assert!((turned - wanted.min((max_turn * 0.1_f64).to_radians())).abs() < 2e-3, "{me:?}");
                assert!(
                    (turned + angle(after.velocity, wish) - wanted).abs() < 2e-3
                        && (after.velocity.length() - 3.0).abs() < 1e-5
                );
            }
        },
    );
}

#[test]
fn two_spins_swing_as_a_damped_pendulum() {
    for (friction, dimensions) in [(0.0, 2), (0.3, 3), (15.0, 2)] {
        let row = |side: f64| {
            if dimensions == 2 {
                vec![0.0, side, 1.0, 0.05 * side]
            } else {
                vec![0.0, 0.0, side, 1.0, 0.0, 0.05 * side]
            }
        };
        let mut world = world_from(&format!(
            "dt = 0.002\nworld.size = {:?}\ngroups.two = {{ model = 'spin', friction = {friction}, temperature = 0, agents = {:?} }}",
            vec![9; dimensions],
            [row(1.0), row(-1.0)]
        ));
        // χ θ'' = -J sin 2θ - η θ', by the midpoint rule.
        let (mut theta, mut rate) = (0.05_f64.atan(), 0.0);
        for _ in 0..5000 {
            let acceleration = |theta: f64, rate: f64| (-0.8 * (2.0 * theta).sin() - friction * rate) / 1.25;
            let middle = (theta + 0.001 * rate, rate + 0.001 * acceleration(theta, rate));
            (theta, rate) = (theta + 0.002 * middle.1, rate + 0.002 * acceleration(middle.0, middle.1));
            world.step();
            assert!(
                (birds(&world)[0].velocity.unit().0[dimensions - 1].asin() - theta).abs() < 3e-4,
                "friction {friction}"
            );
        }
    }
}

#[test]
fn lone_spins_turn_as_fast_as_their_temperature_says() {
    let model = Spin { nearest: 0, radius: 0.0, temperature: 0.01, ..Spin::default() };
    let mut world =
        World::new(&Scene { dt: 0.05, ..scene_of(&[9.0; 3], Edges::Open, Group::new(model, 3000)) }).unwrap();
    world.advance(400);
    let before = birds(&world);
    world.step();
    let squares =
        before.iter().zip(birds(&world)).map(|(a, b)| (angle(a.velocity, b.velocity) / 0.05).powi(2));
    // Equipartition, over the two ways to turn.
    assert!((1.25 * squares.sum::<f64>() / 3000.0 / (2.0 * 0.01) - 1.0).abs() < 0.06);
}

/// Each model at once, by radius and by nearest, among a predator and an obstacle.
pub fn lab_scene(dimensions: usize, count: u32) -> Scene {
    let (size, center) = (vec![30.0; dimensions], vec![9.0; dimensions]);
    let text = format!(
        "dt = 0.2\nworld = {{ size = {size:?}, edges = 'wrap' }}\nobstacles = [{{ shape = 'box', center = {center:?}, size = {center:?} }}]
        [groups]
        angular = {{ model = 'vicsek', count = {count}, speed = 0.5, radius = 2, flee = {{ from = 'fish', radius = 2 }} }}
        vectorial = {{ model = 'vicsek', count = {count}, nearest = 7, noise_kind = 'vectorial', noise = 0.3, update = 'backward' }}
        fish = {{ model = 'couzin', count = 60, chase.target = 'waves' }}
        waves = {{ model = 'spin', count = {count}, flock_with = ['angular'], wander = {{}} }}
        birds = {{ count = {count}, nearest = 3, perception = 2 }}"
    );
    Scene::from_toml(&text).unwrap()
}

#[test]
fn they_give_the_same_run_on_any_threads_and_instruction_set_and_through_a_copy() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    for dimensions in [2, 3] {
        let start = World::new(&lab_scene(dimensions, 4500)).unwrap();
        let hash = |set| {
            let mut world = start.clone();
            world.set_instruction_set(set);
            world.advance(2);
            world = world.clone();
            world.set("view.trails", 3).unwrap();
            world.advance(2);
            world.hash()
        };
        let mut plain = start.clone();
        pool.install(|| plain.advance(4));
        assert!(
            InstructionSet::available().into_iter().all(|set| hash(set) == plain.hash()),
            "{dimensions}D"
        );
    }
}

#[test]
fn agents_at_rest_or_at_one_point_set_off_and_a_model_can_change_during_a_run() {
    let mut world = world_from(&format!(
        "world.size = [9, 9]\ngroups.heap = {{ model = 'couzin', agents = {:?} }}",
        [[1, 1, 0, 0]; 9]
    ));
    for model in ["couzin", "spin", "vicsek", "spin", "boids"] {
        world.set("groups.heap", serde_json::json!({ "model": model, "count": 9 })).unwrap();
        world.advance(30);
        assert_finite(&world);
        let all = birds(&world);
        assert!(
            all.iter().all(
                |bird| bird.velocity.length() > 0.0 && (bird.id == 0 || bird.position != all[0].position)
            )
        );
    }
}

/// Goes east as fast as it has neighbours, and north one faster in each step.
#[derive(Clone, Copy)]
struct Census(f32);

impl Tally for Census {
    type Sums = Number;

    fn radius(&self) -> f32 {
        self.0
    }

    fn add<V: Lane, const D: usize>(&self, count: &mut V, other: &Neighbor<V, D>) {
        *count = V::select(other.within(self.0), *count + 1.0, *count);
    }
}

impl Rule for Census {
    const HAS_MEMORY: bool = true;

    fn velocity<V: Lane, const D: usize>(
        &self,
        me: &mut Mover<V, D>,
        count: Sums<Self, V, D>,
        _: volery::model::Vector<V, D>,
        _: &mut impl Forces<V, D>,
    ) -> volery::model::Vector<V, D> {
        me.memory[1] = me.memory[1] + 1.0;
        let mut velocity = me.memory;
        velocity[0] = count - 1.0;
        velocity
    }
}

#[test]
fn a_users_rule_has_its_own_reach_and_memory_and_outlasts_edits() {
    let mut world = world_from("groups.birds.count = 100");
    assert_eq!(world.set_rule("birds", Census(f32::NAN)).unwrap_err().key, "radius");
    world.set_rule("birds", Census(200.0)).unwrap();
    world.advance(4);
    world.set("groups.birds.count", 101).unwrap();
    let before = birds(&world);
    world.step();
    for (me, after) in before.iter().zip(birds(&world)) {
        let Some(seen) = around(world.scene(), &before, me, &[200.0]) else { continue };
        let others = seen.iter().filter(|(d, _)| d.length() < 200.0).count() - 1;
        assert_eq!(after.velocity, xy(others as f64, if me.id == 100 { 1.0 } else { 5.0 }));
    }
}
