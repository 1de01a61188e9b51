//! The `swarm` model and its predators, against their equations in `f64`.

use proptest::prelude::*;
use volery::scene::{Group, Predator, Rows, Swarm};
use volery::{Scene, World};

use crate::support::{Bird, Random, assert_finite, birds, birds_after, for_all, world_from};
use crate::vector::Vector;

/// The velocity of a boid after a step; `None` if it is within rounding of a threshold.
fn boid_velocity(swarm: &Swarm, center: Vector, half: Vector, all: &[Bird], me: &Bird) -> Option<Vector> {
    let clear_of =
        |distance: f64, threshold: f64| ((distance - threshold).abs() > 1e-3).then_some(distance < threshold);
    let [mut away, mut along, mut toward, mut change] = [Vector::default(); 4];
    for other in all.iter().filter(|other| other.id != me.id) {
        let d = other.position - me.position;
        if other.group == 1 && d.length() < swarm.predator_threshold {
            change = change
                - d.unit()
                    * (swarm.predator_avoidance_weight * (1.0 - d.length() / swarm.predator_threshold));
        } else if other.group == 0 && clear_of(d.length(), swarm.neighbor_dist)? {
            (away, along, toward) = (away - d * (1.0 / d.dot(d)), along + other.velocity, toward + d);
        }
    }
    change = change
        + away * (swarm.separation_weight * swarm.global_bias_separation)
        + along.unit() * (swarm.alignment_weight * swarm.global_bias_alignment)
        + toward.unit() * (swarm.cohesion_weight * swarm.global_bias_cohesion);
    let inward = center - me.position;
    if !clear_of(inward.length(), swarm.center_threshold)? {
        change = change + inward.unit() * swarm.center_attraction_weight;
    }
    for axis in (0..3).filter(|&axis| half.0[axis] > 0.0) {
        if clear_of(half.0[axis] - inward.0[axis].abs(), half.0[axis] / 5.0)? {
            change.0[axis] += swarm.turn_factor.copysign(inward.0[axis]);
        }
    }
    Some((me.velocity + change).capped(swarm.max_speed))
}

fn predator_velocity(swarm: &Swarm, all: &[Bird], me: &Bird) -> Vector {
    let offsets = all.iter().filter(|other| other.group == 0).map(|other| other.position - me.position);
    let nearest = offsets.min_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
    (me.velocity + nearest.unit() * swarm.turn_factor).capped(swarm.max_speed / 2.0)
}

#[test]
fn a_step_follows_the_equations() {
    for_all(60, (2..=3_usize, any::<u64>()), |(dimensions, seed)| {
        let mut random = Random(seed);
        let (center, half) = (random.vector(dimensions, -1e5, 1e5), random.vector(dimensions, 3.0, 9.0));
        let mut any = |most: f64| random.between(0.0, most);
        let swarm = Swarm {
            position: Some(center.0[..dimensions].into()),
            size: Some(half.0[..dimensions].into()),
            separation_weight: any(2.0),
            alignment_weight: any(2.0),
            cohesion_weight: any(2.0),
            neighbor_dist: any(4.0),
            max_speed: any(8.0),
            velocity_boids_factor: any(20.0),
            turn_factor: any(1.0),
            center_threshold: any(6.0),
            center_attraction_weight: any(1.0),
            predator_threshold: any(5.0),
            predator_avoidance_weight: any(9.0),
            global_bias_separation: any(2.0),
            global_bias_alignment: any(2.0),
            global_bias_cohesion: any(2.0),
            ..Swarm::default()
        };
        let mut scene = Scene { seed, ..Scene::for_swarms() };
        (scene.world.size, scene.world.origin) = (vec![1.0; dimensions], None);
        scene.groups.insert("boids".into(), Group::new(swarm.clone(), 70));
        scene
            .groups
            .insert("predators".into(), Group::new(Predator { hunts: "boids".into(), held: false }, 3));
        scene.frame_swarms();

        let (mut world, mut checked) = (World::new(&scene).unwrap(), 0);
        world.advance(2);
        let before = birds(&world);
        world.step();
        for (me, after) in before.iter().zip(birds(&world)) {
            let is_crowded = before
                .iter()
                .any(|other| other.id != me.id && (other.position - me.position).length() < 0.05);
            let velocity = if me.group == 0 {
                boid_velocity(&swarm, center, half, &before, me)
            } else {
                Some(predator_velocity(&swarm, &before, me))
            };
            let Some(velocity) = velocity.filter(|_| !is_crowded) else { continue };
            let free = me.position + velocity * (swarm.velocity_boids_factor / 60.0) - center;
            let position = center + Vector::by_axis(|axis| free.0[axis].clamp(-half.0[axis], half.0[axis]));
            assert!((after.velocity - velocity).length() < 1e-3, "{after:?} is not at {velocity:?}");
            assert!((after.position - position).length() < 1e-3, "{after:?} is not at {position:?}");
            checked += 1;
        }
        assert!(checked > 50, "only {checked}");
    });
}

#[test]
fn the_defaults_are_those_of_the_manual() {
    let scene = Scene::from_toml("groups.boids.model = 'swarm'").unwrap();
    let values = serde_json::json!(scene.groups[0]);
    for (key, default) in [
        ("separation_weight", 1.2),
        ("alignment_weight", 0.9),
        ("cohesion_weight", 0.7),
        ("neighbor_dist", 2.0),
        ("max_speed", 0.8),
        ("velocity_boids_factor", 5.0),
        ("turn_factor", 0.15),
        ("center_threshold", 1.0),
        ("center_attraction_weight", 0.5),
        ("predator_threshold", 5.0),
        ("predator_avoidance_weight", 50.0),
        ("global_bias_separation", 1.0),
        ("global_bias_alignment", 1.0),
        ("global_bias_cohesion", 1.0),
    ] {
        assert_eq!(values[key], default, "{key}");
    }
    assert_eq!((scene.dt, &scene.world), (1.0 / 60.0, &Scene::for_swarms().world));
    assert!(birds_after(&scene, 0).iter().all(|bird| (bird.velocity.length() - 0.8).abs() < 1e-6));
}

/// Means over the boids and the last half of a run.
#[derive(Debug, Default)]
struct Habits {
    spacing: f64,
    order: f64,
    speed: f64,
    stride: f64,
    off_center: f64,
    from_predator: f64,
}

fn habits(settings: &[&str]) -> Habits {
    let mut scene = Scene::builtin("swarm").unwrap();
    scene.set("groups.predators.held", true).unwrap();
    let settings: Vec<_> =
        settings.iter().map(|text| format!("groups.boids.{text}").parse().unwrap()).collect();
    scene.apply(&settings).unwrap();
    let (mut world, mut habits) = (World::new(&scene).unwrap(), Habits::default());
    world.advance(600);
    for _ in 0..600 {
        let before = birds(&world);
        world.step();
        let all = birds(&world);
        let (boids, share) = (&all[..30], 1.0 / (30.0 * 600.0));
        for (boid, was) in boids.iter().zip(before) {
            let others = boids.iter().filter(|other| other.id != boid.id);
            habits.spacing += share
                * others.map(|other| (other.position - boid.position).length()).fold(f64::MAX, f64::min);
            habits.speed += share * boid.velocity.length();
            habits.stride += share * (boid.position - was.position).length();
            habits.off_center += share * (boid.position - Vector([0.0, 5.0, 0.0])).length();
            habits.from_predator += share * (boid.position - all[30].position).length();
        }
        habits.order += share * boids.iter().map(|boid| boid.velocity.unit()).sum::<Vector>().length();
    }
    habits
}

#[test]
fn each_property_has_its_documented_effect() {
    type Habit = fn(&Habits) -> f64;
    let (spacing, order, off_center): (Habit, Habit, Habit) =
        (|it| it.spacing, |it| it.order, |it| it.off_center);
    let (free, near) = ("center_attraction_weight=0", "position=[4, 5, 0]");
    let cases: [(&[&str], &[&str], Habit); 15] = [
        (&["separation_weight=0.2"], &["separation_weight=3"], spacing),
        (&["global_bias_separation=0.2"], &["global_bias_separation=3"], spacing),
        (&["alignment_weight=0"], &["alignment_weight=3"], order),
        (&["global_bias_alignment=0"], &["global_bias_alignment=3"], order),
        (&["cohesion_weight=3"], &["cohesion_weight=0"], spacing),
        (&["global_bias_cohesion=4"], &["global_bias_cohesion=0"], spacing),
        (&["neighbor_dist=0.5"], &["neighbor_dist=3"], spacing),
        (&["max_speed=0.3"], &["max_speed=1"], |it| it.speed),
        (&["velocity_boids_factor=2"], &["velocity_boids_factor=8"], |it| it.stride),
        (&[free, "turn_factor=1"], &[free, "turn_factor=0"], off_center),
        (&[free, "size=[3, 3, 3]"], &[free, "size=[9, 9, 9]"], off_center),
        (&["center_threshold=0"], &["center_threshold=7"], off_center),
        (&["center_attraction_weight=2"], &["center_attraction_weight=0.02"], off_center),
        (&[near, "predator_threshold=1"], &[near, "predator_threshold=7"], |it| it.from_predator),
        (&[near, "predator_avoidance_weight=0"], &[near, "predator_avoidance_weight=50"], |it| {
            it.from_predator
        }),
    ];
    for (less, more, habit) in cases {
        let (low, high) = (habit(&habits(less)), habit(&habits(more)));
        assert!(high > 1.15 * low, "{less:?} gives {low} and {more:?} gives {high}");
    }
}

#[test]
fn nobody_leaves_the_box_however_fast_and_wherever_it_moves() {
    let mut world = world_from(
        "groups.boids = { model = 'swarm', count = 200, position = [500000.1, 7.3, -0.7], size = [3.3, 0.1, 7.7], velocity_boids_factor = 900, turn_factor = 0 }
        groups.hunters = { model = 'predator', hunts = 'boids', count = 3 }",
    );
    for step in 0..200 {
        let center = [500_000.1 + f64::from(step / 20) * 5.1, 7.3, -0.7];
        world.move_volume("boids", &center).unwrap();
        world.step();
        assert_finite(&world);
        for (bird, (axis, half)) in birds(&world)
            .iter()
            .flat_map(|bird| [3.3, 0.1, 7.7].into_iter().enumerate().map(move |it| (bird, it)))
        {
            assert!((center[axis] - half..=center[axis] + half).contains(&bird.position.0[axis]), "{bird:?}");
        }
    }
}

#[test]
fn predators_hunt_unless_they_are_held() {
    let mut scene = Scene::builtin("swarm").unwrap();
    let start = Vector([6.0, 5.0, 0.0]);
    assert_eq!(birds_after(&scene, 0)[30].position, start);
    assert!((birds_after(&scene, 120)[30].position - start).length() > 2.0);
    scene.set("groups.predators.held", true).unwrap();
    assert_eq!(birds_after(&scene, 120)[30].position, start);
}

#[test]
fn boids_at_one_point_come_apart() {
    let mut scene = Scene::for_swarms();
    let rows: Rows = [[1.0, 2.0, 3.0, 0.5, 0.0, 0.0]; 12].into_iter().collect();
    scene.groups.insert("boids".into(), Group::placed(Swarm::default(), rows));
    let after = birds_after(&scene, 50);
    for (at, one) in after.iter().enumerate() {
        assert!(after[..at].iter().all(|other| (other.position - one.position).length() > 0.2));
    }
}

#[test]
fn several_swarms_keep_to_their_own_boxes_and_ignore_each_other() {
    let one = "groups.one = { model = 'swarm', count = 40, position = [0, 0, 0], size = [5, 5, 5] }\nworld = { size = [40, 40, 40] }\n";
    let two = "groups.two = { model = 'swarm', count = 40, position = [4, 0, 0], size = [2, 2, 2] }\ngroups.hunter = { model = 'predator', hunts = 'two' }";
    let [alone, both] = [one.to_owned(), format!("{one}{two}")]
        .map(|text| birds_after(&Scene::from_toml(&text).unwrap(), 200));
    assert_eq!(alone, both[..40]);
    assert!(both.len() == 81 && both[40..].iter().all(|bird| (2.0..=6.0).contains(&bird.position.0[0])));
}

#[test]
fn a_predator_needs_a_swarm() {
    let fault = |text: &str| Scene::from_toml(text).unwrap_err().to_string();
    let hunter = "groups.hunter = { model = 'predator', hunts = 'fish' }";
    assert!(fault(&format!("groups.fish.count = 3\n{hunter}")).contains("whose model is not \"swarm\""));
    assert!(fault(&format!("groups.fishes.model = 'swarm'\n{hunter}")).contains("did you mean `fishes`?"));
    assert!(
        fault("groups.fish = { model = 'swarm', size = [1, 1], position = [0, 0, 0] }")
            .contains("position: has 3 numbers")
    );
}
