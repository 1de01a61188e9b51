//! The young follow their mothers, who wait for them.

use volery::{Activity, Scene};

use crate::geometry::distance;
use crate::support::{Walk, scene, walkers};

/// The farthest that any of the young gets from its mother, who is the nearest at the start.
fn farthest(walk: &Walk, mothers: std::ops::Range<u32>, young: std::ops::Range<u32>) -> f64 {
    let apart =
        |mother: u32, young: u32| walk.path(mother).zip(walk.path(young)).map(|(a, b)| distance(a, b));
    let of = |young: u32| {
        let start = |&mother: &u32| apart(mother, young).next().unwrap();
        apart(mothers.clone().min_by(|a, b| start(a).total_cmp(&start(b))).unwrap(), young)
            .fold(0.0, f64::max)
    };
    young.map(of).fold(0.0, f64::max)
}

#[test]
fn families_stay_together_through_a_crowd_and_all_arrive() {
    for seed in 1..=8 {
        let walk = Walk::through(&Scene { seed, ..Scene::builtin("families").unwrap() }, 60.0);
        walk.assert_all_left();
        assert!(farthest(&walk, 0..4, 4..18) < 3.2, "seed {seed}: {}", farthest(&walk, 0..4, 4..18));
    }
}

#[test]
fn a_mother_waits_for_a_straggler() {
    let text = "[groups.mother]\nagents = [[0, 0, 15, 0]]\n[groups.young]\nmothers = 'mother'\nagents = [[-6, 0]]\nspeed = 0.5";
    let mut walk = Walk::through(&scene(text), 5.0);
    assert_eq!(
        (walkers(&walk.world)[0].activity, walk.path(0).last()),
        (Activity::Waiting, Some([0.0, 0.0]))
    );
    walk.go(50.0);
    walk.assert_all_left();
    assert!(walk.path(0).zip(walk.path(1)).skip(200).all(|(mother, young)| distance(mother, young) < 2.6));
}

#[test]
fn the_young_find_their_mother_round_walls_and_stay_with_her() {
    let text = "world.walkable = 'POLYGON ((0 0, 14 0, 14 10, 0 10, 0 0), (4 0, 4.2 0, 4.2 8, 4 8, 4 0), (9 2, 9.2 2, 9.2 10, 9 10, 9 2))'
        [groups.mother]\nagents = [[5, 1, 12, 8]]\non_arrival = 'stay'
        [groups.young]\nmothers = 'mother'\nagents = [[3, 1], [3, 2], [6, 1]]\nradius = 0.15\non_arrival = 'stay'";
    let walk = Walk::through(&scene(text), 50.0);
    assert_eq!(walk.measures().arrived, 4);
    assert!(walkers(&walk.world).iter().all(|walker| distance(walker.position, [12.0, 8.0]) < 1.5));
    assert!(walk.measures().family_spread < 1.2 && walk.world.mean_speed() < 0.02);
}
