//! Measuring a running world.

use std::collections::BTreeSet;

use volery::measure::{Flock, Link, Measure, Turn};
use volery::{InstructionSet, World};

use crate::support::{assert_near, world_from};

fn flock(size: &str, count: usize, more: &str) -> World {
    let group = format!("[groups.birds]\nmodel = 'spin'\ncount = {count}\n{more}");
    let mut world = world_from(&format!("[world]\nsize = {size}\nedges = 'wrap'\n{group}"));
    world.advance(5);
    world
}

#[test]
fn a_world_and_its_frame_measure_alike_also_after_an_edit() {
    for (size, rule, link) in [
        ("[40, 25]", "nearest = 0\nradius = 1.2", Link::Within(1.2)),
        ("[9, 12, 10]", "nearest = 2", Link::Nearest(2)),
    ] {
        let mut world = flock(size, 600, rule);
        for _ in 0..2 {
            let (own, framed) =
                (world.flock(), Flock::of_frame(&world.frame(), &world.period()).linked(link));
            for measure in Measure::ALL.into_iter().filter(|&measure| measure != Measure::MeanNeighbors) {
                assert_near(own.measure(measure), framed.measure(measure), 1e-4);
            }
            assert!(own.sizes().len() > 1 && own.sizes() == framed.sizes());
            assert_eq!(world.flocks()[0].iter().collect::<BTreeSet<_>>().len(), own.sizes().len());
            let wider = Link::Within(1.7);
            assert_eq!(own.linked(wider).sizes(), framed.linked(wider).sizes());
            world.remove_agents((0..600).step_by(3));
        }
    }
}

#[test]
fn each_measure_alone_is_the_one_among_all() {
    let world = flock("[20, 20]", 300, "");
    let all = serde_json::json!(world.measures());
    for measure in Measure::ALL {
        assert_eq!(measure.name().parse(), Ok(measure));
        assert_eq!(all[measure.name()].as_f64(), (!measure.needs_pairs()).then(|| world.measure(measure)));
    }
    assert!("miling".parse::<Measure>().unwrap_err().to_string().ends_with("did you mean `milling`?"));
}

#[test]
fn threads_and_instruction_sets_change_no_measure() {
    let mut world = flock("[90, 90]", 9000, "");
    let all = |world: &World| {
        let flock = world.flock();
        (Measure::ALL.map(|measure| flock.measure(measure)), flock.correlation().clone())
    };
    let (expected, hash) = (volery::without_threads(|| all(&world)), world.hash());
    for (set, threads) in InstructionSet::available().into_iter().zip(2..) {
        world.set_instruction_set(set);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_eq!((pool.install(|| all(&world)), world.hash()), (expected.clone(), hash), "{set}");
    }
}

#[test]
fn predators_are_no_part_of_the_flock_and_mates_are() {
    let hawks = "[groups.hawks]\nmodel = 'spin'\ncount = 3\nchase = { target = 'birds' }";
    let world = flock("[20, 20]", 200, hawks);
    let (all, prey) = (world.flock(), world.flock_of(&[0]));
    assert_eq!((all.len(), prey.len(), all.sizes()), (203, 200, &[200][..]));
    for measure in [Measure::Milling, Measure::NearestDistance, Measure::CorrelationLength] {
        assert_eq!(all.measure(measure), prey.measure(measure));
    }
    assert_ne!(all.measure(Measure::Polarization), prey.measure(Measure::Polarization));
    assert_eq!(world.flock_of(&[1]).sizes(), [3]);

    let geese = "[groups.geese]\nmodel = 'spin'\ncount = 50";
    assert_eq!(flock("[20, 20]", 200, geese).flock().sizes(), [200, 50]);
    assert_eq!(flock("[20, 20]", 200, geese).flock().linked(Link::Within(4.0)).sizes(), [250]);
    assert_eq!(flock("[20, 20]", 200, &format!("{geese}\nflock_with = ['birds']")).flock().sizes(), [250]);
}

#[test]
fn inertia_carries_a_turn_as_a_wave_and_friction_makes_it_diffuse() {
    let [wave, ooze] = [(0.05, 400), (15.0, 3000)].map(|(friction, steps)| {
        let rows: Vec<String> = (0..240).map(|at| format!("[{}, {}, 0.1, 0]", at % 60, at / 60)).collect();
        let group =
            format!("model = 'spin'\nnearest = 0\nradius = 1.6\ntemperature = 0\nfriction = {friction}");
        let mut world = world_from(&format!(
            "world.size = [60, 4]\n[groups.birds]\n{group}\nagents = [{}]",
            rows.join(",")
        ));
        let (mut turn, mut frame) = (Turn::new(0.1, &world.period()), world.frame());
        for _ in 0..steps {
            turn.watch(&frame);
            for leader in frame.agents().step_by(60) {
                world
                    .drive(leader.id, &[leader.position[0] + 0.01, leader.position[1]], &[0.095, 0.03])
                    .unwrap();
            }
            world.step();
            world.read(&mut frame);
        }
        turn.front().unwrap()
    });
    assert!(wave.exponent > 0.9 && wave.attenuation < 0.75 && wave.reached > 0.75, "{wave:?}");
    assert!(ooze.exponent < 0.6 && ooze.attenuation > 0.9, "{ooze:?}");
}
