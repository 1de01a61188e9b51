//! A game's frame allocates nothing.

use std::hint::black_box;

use allocation_counter::measure;
use volery::embed::{Simulation, Transform};

use crate::support::{X, bind_all, builtin};

#[test]
fn reading_never_allocates() {
    for name in ["swarm", "predator", "evacuation"] {
        let mut simulation = builtin(name);
        bind_all(&mut simulation);
        simulation.advance(0.11).unwrap();
        simulation.remove(1002).unwrap();
        let group = simulation.world().scene().groups.keys().next().map(String::as_str);
        let (mut transforms, mut matrices) = ([Transform::default(); 256], [[0.0; 16]; 256]);
        let used = measure(|| {
            assert_eq!(simulation.read_transforms(None, &mut transforms), Ok(simulation.len()));
            assert_eq!(simulation.read_matrices(group, &mut matrices), simulation.count(group));
            assert_eq!(simulation.transform(1001), Ok(transforms[1]));
            simulation.for_each(|transform| assert!(black_box(transform).handle != 1002));
        });
        assert_eq!(used.count_total, 0, "{name}");
    }
}

#[test]
fn advancing_driving_and_polling_allocate_nothing_once_warm() {
    for name in ["swarm", "seek-arrive", "corridor"] {
        let mut simulation = builtin(name);
        bind_all(&mut simulation);
        let play = |simulation: &mut Simulation| {
            for _ in 0..600 {
                simulation.drive(1000, [2.0, 2.0, 0.0], X).unwrap();
                simulation.advance(1.0 / 50.0).unwrap();
                while simulation.poll().is_some() {}
            }
        };
        play(&mut simulation);
        assert_eq!(measure(|| play(&mut simulation)).count_total, 0, "{name}");
    }
}
