//! No series of edits makes a crowd panic, overlap or enter a wall.

use proptest::prelude::*;
use volery::scene::Obstacle;

use crate::chance::{Random, for_all};
use crate::support::{Walk, scene};

const SETTINGS: &[&str] = &[
    "goal=[18, 2]",
    "goal=[9, 6]",
    "goal=",
    "goal_offset=[1, 1]",
    "exits=[[[0, 0], [2, 2]], [[17, 9], [20, 12]], [[0, 10], [2, 12]]]",
    "exits=[[[17, 0], [20, 2]]]",
    "direction=[1, 0.2]",
    "mothers=a",
    "waypoints=[[3, 9], [15, 3]]",
    "waypoints=",
    "source={ rate = 4 }",
    "source=",
    "on_arrival=stay",
    "on_arrival=leave",
    "goal_radius=3",
    "speed=0",
    "speed=1.6",
    "count=0",
    "count=25",
    "sight=0",
    "field_of_view=360",
    "max_turn=20",
    "agents=[[2, 6, 18, 6]]",
];

#[test]
fn any_edit_is_either_refused_or_leaves_a_sound_world() {
    let start = format!(
        "world = {{ edges = 'bounce', walkable = 'POLYGON ((0 0, 20 0, 20 12, 0 12, 0 0), (8 4, 10 4, 10 8, 8 8, 8 4))' }}
        measure.lines.middle = [[12, 0], [12, 12]]
        [groups.a]\ncount = 8\nsource = {{}}\n[groups.b]\ncount = 12\nmothers = 'a'\nradius = 0.15\n[groups.c]\nagents = {:?}",
        (0..18).map(|at| [1.0 + f64::from(at), 11.0, 19.0, 1.0]).collect::<Vec<_>>()
    );
    for_all(60, any::<u64>(), |seed| {
        let (mut walk, mut random) = (Walk::new(&scene(&start)), Random(seed));
        for _ in 0..25 {
            let spot = [random.between(0.0, 20.0), random.between(0.0, 12.0)];
            let (group, id) =
                (["a", "b", "c"][random.between(0.0, 3.0) as usize], random.between(0.0, 50.0) as u32);
            let setting =
                format!("groups.{group}.{}", SETTINGS[random.between(0.0, SETTINGS.len() as f64) as usize]);
            let (world, before) = (&mut walk.world, walk.tracks.len());
            let hash = world.hash();
            let outcome = match random.between(0.0, 12.0) as u8 {
                0 => world.add_obstacle(Obstacle::round(&spot, 0.7)).map(drop),
                1 => world.add_walker(group, spot, None).map(drop),
                2 => world.send(id, spot),
                3 => world.set("dt", if before % 2 == 0 { 0.2 } else { 0.05 }),
                4 => {
                    world.remove_agents([id, id + 1]);
                    Ok(())
                }
                _ => world.apply(&[setting.parse().unwrap()]),
            };
            assert!(outcome.is_ok() || world.hash() == hash, "{outcome:?}");
            world.inspect_walker(id);
            let measures = world.crowd_measures().unwrap();
            assert!(
                [measures.time_ratio, measures.lane_order, measures.forward_speed]
                    .iter()
                    .all(|x| x.is_finite())
            );
            walk.go(0.6);
        }
    });
}
