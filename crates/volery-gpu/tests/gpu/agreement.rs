//! One step on the GPU is one on the CPU, within rounding.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use volery::model::{Arrow, Forces, Lane, Mover, Neighbor, Number, Rule, Sums, Tally, Vector};
use volery::scene::{BUILTINS, Edges};
use volery::{Scene, Workload, World};

use crate::{GPU, assert_step_agrees, world_from};

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn every_built_in_flock_agrees() {
    let mut gpu = GPU.offload();
    for builtin in BUILTINS {
        let mut world = world_from(builtin.text);
        if !world.scene().is_crowd() {
            for steps in [0, if world.len() > 2000 { 20 } else { 200 }, 7] {
                world.advance(steps);
                assert_step_agrees(&mut gpu, &world, builtin.name);
            }
        }
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn every_model_agrees_in_2d_and_3d_with_predators_obstacles_and_nearest() {
    let mut gpu = GPU.offload();
    for (model, dimensions) in Workload::MODELS.into_iter().flat_map(|model| [(model, 2), (model, 3)]) {
        let nearest = if dimensions == 3 || model == "vicsek" { 7 } else { 0 };
        let workload = Workload {
            model,
            dimensions,
            nearest,
            agents: 1500,
            predators: 5,
            obstacles: 6,
            neighbors: 15.0,
        };
        let mut world = World::new(&workload.scene()).unwrap();
        world.advance(12);
        assert_step_agrees(&mut gpu, &world, &format!("{workload:?}"));
        // The second step shows what the first has remembered.
        let mut on_gpu = world.clone();
        gpu.advance(&mut on_gpu, 2).unwrap();
        world.advance(2);
        let near = crate::misses(&world, &on_gpu).into_iter().filter(|&miss| miss < 1e-3).count();
        assert!(near > 1480, "{workload:?}: {near}");
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn every_form_of_obstacle_stops_agents_alike() {
    let mut world = world_from(
        r#"
        world.size = [400, 300]
        groups.birds = { count = 900, avoid.weight = 0.2, max_speed = 12 }
        obstacles = [
            { shape = "circle", center = [390, 10], radius = 45 },
            { shape = "box", center = [120, 150], size = [60, 120] },
            { shape = "polygon", points = [[220, 60], [330, 90], [260, 130], [320, 240], [210, 200]] },
        ]
        "#,
    );
    let mut gpu = GPU.offload();
    for _ in 0..10 {
        world.advance(3);
        assert_step_agrees(&mut gpu, &world, "obstacles");
    }
}

/// A rule with a memory and noise, whose close pass sees farther than its wide one.
#[derive(Clone, Copy)]
struct Own;

impl Tally for Own {
    type Sums = (Arrow, Number);

    fn radius(&self) -> f32 {
        30.0
    }

    fn add<V: Lane, const D: usize>(&self, (pull, _): &mut Sums<Self, V, D>, other: &Neighbor<V, D>) {
        pull.add_where(other.within(30.0), other.velocity + other.offset.times(0.1));
    }

    fn close_radius(&self) -> f32 {
        70.0
    }

    fn add_close<V: Lane, const D: usize>(&self, (_, count): &mut Sums<Self, V, D>, other: &Neighbor<V, D>) {
        *count = V::select(other.within(70.0), *count + 1.0, *count);
    }
}

impl Rule for Own {
    const HAS_MEMORY: bool = true;

    fn velocity<V: Lane, const D: usize>(
        &self,
        me: &mut Mover<V, D>,
        (pull, count): Sums<Self, V, D>,
        urgent: Vector<V, D>,
        _: &mut impl Forces<V, D>,
    ) -> Vector<V, D> {
        me.memory = me.memory.times(0.5) + pull * (count.constant(1.0) / count);
        me.memory + me.dice.normal(volery::model::Purpose(99)) + urgent
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_rule_of_ones_own_agrees() {
    let mut world = world_from("groups.birds.count = 2000");
    world.set_rule("birds", Own).unwrap();
    world.advance(5);
    assert_step_agrees(&mut GPU.offload(), &world, "own");
}

/// Three groups that heed, flee and chase each other, in worlds from cramped to nearly empty.
fn scenes() -> impl Strategy<Value = Scene> {
    let side = prop_oneof![5.0..120.0, 120.0..900.0, 900.0..40_000.0];
    let edges = select(vec![Edges::Wrap, Edges::Wrap, Edges::Bounce, Edges::Open]);
    let counts = [0..400_u32, 0..200, 0..4];
    let radii = [2.0..60.0_f64, 2.0..200.0];
    (prop::collection::vec(side, 2..=3), edges, counts, radii, any::<u32>()).prop_map(|(size, edges, counts, radii, seed)| {
        let ([near, far, hawks], [radius, sight]) = (counts, radii);
        let text = format!(
            r#"
            seed = {seed}
            world.size = {size:?}
            groups.near = {{ count = {near}, perception = {radius}, flock_with = ["far"], field_of_view = 250 }}
            groups.far = {{ count = {far}, nearest = 5, flock_with = ["near"], flee = {{ from = "hawks", radius = {sight} }} }}
            groups.hawks = {{ count = {hawks}, chase.target = "near", flock_with = ["near"], perception = {sight} }}
            "#
        );
        let mut scene = Scene::from_toml(&text).unwrap();
        scene.world.edges = edges;
        scene
    })
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn random_worlds_agree() {
    let mut config =
        ProptestConfig { cases: 40, failure_persistence: None, max_shrink_iters: 0, ..Default::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    // One for each dimension, since either keeps its kernels.
    let gpus = std::cell::RefCell::new([GPU.offload(), GPU.offload()]);
    proptest!(config, |(scene in scenes())| {
        let mut world = World::new(&scene).unwrap();
        world.advance(4);
        assert_step_agrees(&mut gpus.borrow_mut()[scene.dimensions() - 2], &world, "random");
    });
}
