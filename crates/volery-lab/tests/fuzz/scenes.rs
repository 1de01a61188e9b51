//! Scenes, settings, floor plans and snapshots. Whatever loads must also step, and stay finite.

use std::fs;
use std::path::Path;

use rand::Rng;
use rand_chacha::ChaCha8Rng as Dice;
use volery::scene::{BUILTINS, Setting};
use volery::{Scene, Snapshot, World};
use volery_io::{LoadedScene, Result, text};

use crate::{fuzz, mutate};

/// More agents than this are only slow.
const MOST_AGENTS: usize = 2000;

const HALL: &str = r#"obstacles = [{ shape = "box", center = [9.5, 4.5], size = [1, 3] }]
measure.lines.gap = [[9.5, 9], [9.5, 12]]
measure.areas.hall = [[1, 1], [5, 5]]
edits = [
  { step = 1, set = ["groups.stream.source.rate=30"] },
  { step = 2, set = ["dt=0.04"], send = { id = 1, goal = [2, 2] } },
  { step = 4, set = ["groups.mothers.radius=0.2"] },
]
[world]
walkable = "POLYGON ((0 0, 20 0, 20 12, 0 12, 0 0), (12 2, 13 2, 13 4, 12 2))"
[groups.table]
model = "walker"
agents = [[1, 6, 18, 2], [2, 6, 18, 2], [3, 6, 18, 2]]
[groups.mothers]
model = "walker"
count = 2
area = "POLYGON ((14 6, 19 6, 19 11, 14 11, 14 6))"
goal = [2, 2]
on_arrival = "stay"
[groups.young]
model = "walker"
count = 3
radius = 0.15
mothers = "mothers"
[groups.stream]
model = "walker"
count = 0
area = [[1, 1], [4, 4]]
source = { rate = 20, total = 9 }
waypoints = [[6, 6]]
exits = ["POLYGON ((19 0, 20 0, 20 2, 19 2, 19 0))", [[19, 10], [20, 12]]]
"#;

const SKY: &str = r#"world = { size = [300, 200, 200], origin = [500000, 5600000, 0], edges = "bounce" }
obstacles = [{ shape = "sphere", center = [500150, 5600100, 100], radius = 40 }]
edits = [{ step = 1, set = ["groups.birds.count=15"] }, { step = 4, set = ["groups.spinners="] }]
[groups.birds]
count = 12
nearest = 7
flee = { from = "hawks" }
[groups.hawks]
agents = [[500010, 5600010, 10, 1, 2, 3]]
chase = { target = "birds" }
[groups.spinners]
model = "spin"
count = 8
"#;

const SETTINGS: &str = r#"groups.birds.count=5
groups."birds".separation={ radius = 9, weight = 2 }
world.size=[900, 600, 600]
world.edges=wrap
obstacles.0.radius=80
obstacles.1={ shape = "box", center = [500020, 5600020, 20], size = [5, 5, 5] }
groups.birds.flee=
groups.spinners.count=3
edits.0.step=2
dt=0.5
"#;

const PLANS: [&str; 3] = [
    "POLYGON ((0 0, 20 0, 20 12, 0 12, 0 0), (12 2, 13 2, 13 4, 12 2), (5 7, 8 7, 8 9, 5 9, 5 7))\n",
    "MULTIPOLYGON (((0 0, 20 0, 20 12, 9 12, 9 5, 8 5, 8 12, 0 12, 0 0)), ((30 0, 34 0, 34 4, 30 0)))\n",
    "GEOMETRYCOLLECTION (POLYGON ((0 0, 20 0, 20 12, 0 12, 0 0)))\n",
];

/// The built-in scenes with few agents and every parameter spelled out, and ours.
fn samples() -> Vec<Scene> {
    let few = |mut scene: Scene| {
        for group in scene.groups.values_mut() {
            group.count = group.count.map(|count| count.min(12));
        }
        Some(scene).filter(|scene| scene.population() < 100 && World::new(scene).is_ok())
    };
    let texts = BUILTINS.iter().map(|builtin| builtin.text).chain([HALL, SKY]);
    texts.filter_map(|text| few(Scene::from_toml(text).unwrap())).collect()
}

fn play(mut world: World) {
    world.advance(3);
    world.measures();
    let frame = world.frame();
    assert!(frame.positions.iter().chain(&frame.velocities).all(|number| number.is_finite()));
}

/// Steps a scene, and writes it in each way that must read back.
fn start(loaded: &LoadedScene) -> Result<()> {
    let mut later = Scene { edits: Vec::new(), ..loaded.scene.clone() };
    let mut most = later.population();
    for edit in &loaded.scene.edits {
        later.follow(edit).ok();
        most = most.max(later.population());
    }
    if most <= MOST_AGENTS {
        let (mut world, mut saved) = (loaded.world()?, Vec::new());
        world.advance(2);
        world.save(&mut saved).unwrap();
        play(World::restore(&saved[..]).unwrap());
        Scene::from_toml(&loaded.scene.to_toml().unwrap()).unwrap();
        loaded.scene.to_brakeza().ok();
    }
    Ok(())
}

fn open(path: &Path) -> Result<()> {
    start(&LoadedScene::open(path, &[])?)
}

#[test]
fn scene_files() {
    let spelled: Vec<String> = samples().iter().map(|scene| scene.to_toml().unwrap()).collect();
    fuzz(("spelled.toml", 300), &spelled, mutate::text, open);
    fuzz(("typed.toml", 150), &[HALL, SKY], mutate::text, open);
}

#[test]
fn settings() {
    fuzz(("settings.txt", 150), &[SETTINGS], mutate::text, |path| {
        let settings =
            text::read(path, u64::MAX)?.lines().map(str::parse).collect::<volery::Result<Vec<Setting>>>()?;
        start(&LoadedScene::from_text("sky", SKY.into(), &settings)?)
    });
}

#[test]
fn brakeza_files() {
    let swarm = Scene::builtin("swarm").unwrap().to_brakeza().unwrap().text;
    fuzz(("level.json", 100), &[swarm], mutate::text, open);
}

#[test]
fn floor_plans() {
    fuzz(("floor.wkt", 200), &PLANS, mutate::text, |path| {
        let people = "[groups.people]\nmodel = 'walker'\ncount = 6\narea = [[1, 1], [4, 4]]\ngoal = [18, 10]";
        let plan = Setting { path: "world.walkable".into(), value: Some(path.to_str().into()) };
        start(&LoadedScene::from_text("hall", people.into(), &[plan])?)
    });
}

/// Has `change` change a snapshot's blocks, and gives them the right lengths and checksums.
fn reforged(snapshot: &[u8], change: impl FnOnce(&mut [(&[u8], Vec<u8>)])) -> Vec<u8> {
    let (mut blocks, mut rest) = (Vec::new(), &snapshot[Snapshot::MAGIC.len()..]);
    while let Some((frame, after)) = rest.split_first_chunk::<8>() {
        let length = u32::from_le_bytes(*frame.last_chunk().unwrap()) as usize;
        blocks.push((&frame[..4], after[..length].to_vec()));
        rest = &after[length + 4..];
    }
    change(&mut blocks);
    blocks.into_iter().fold(Snapshot::MAGIC.to_vec(), |file, (tag, content)| {
        let block = [tag, &(content.len() as u32).to_le_bytes(), &content].concat();
        [&file, &block, &crc32fast::hash(&block).to_le_bytes()[..]].concat()
    })
}

fn forge(snapshot: &[u8], _: &[u8], dice: &mut Dice) -> Vec<u8> {
    reforged(snapshot, |blocks| {
        for _ in 0..dice.gen_range(1..=2) {
            let (tag, content) = &mut blocks[dice.gen_range(1..blocks.len() - 1)];
            *content = if *tag == b"head" {
                mutate::text(content, HALL.as_bytes(), dice)
            } else {
                mutate::word(content, dice)
            };
        }
    })
}

/// What only long runs of this fuzzer come upon.
#[test]
fn rare_faults() {
    let scene =
        Scene::from_toml("[groups.a]\nmodel = 'walker'\ncount = 2\nspeed = 1e-45\ngoal = [9, 9]").unwrap();
    let (world, mut saved) = (World::new(&scene).unwrap(), Vec::new());
    world.save(&mut saved).unwrap();
    play(World::restore(&saved[..]).unwrap());
    assert!(world.crowd_measures().unwrap().time_ratio.is_finite());

    let refusal = |forged: Vec<u8>| World::restore(&forged[..]).unwrap_err().message;
    // The first walker's velocity and its spin.
    for word in [3, 8] {
        let forged =
            reforged(&saved, |blocks| blocks[2].1[4 * word..][..4].copy_from_slice(&1e30_f32.to_le_bytes()));
        assert!(refusal(forged).contains("impossibly fast"));
    }
    let forged = reforged(&saved, |blocks| {
        let head = String::from_utf8_lossy(&blocks[1].1);
        blocks[1].1 = head.replace("\"arrived\":0", &format!("\"arrived\":{}", u64::MAX)).into();
    });
    assert!(refusal(forged).contains("impossibly large"));
}

#[test]
fn snapshots() {
    let scenes = [HALL, HALL, SKY].map(Scene::from_toml).map(std::result::Result::unwrap);
    let saved = scenes
        .iter()
        .chain([&Scene::builtin("swarm").unwrap()])
        .zip([1, 3, 2, 2])
        .map(|(scene, steps)| {
            let (mut world, mut bytes) = (World::new(scene).unwrap(), Vec::new());
            world.advance(steps);
            world.save(&mut bytes).map(|()| bytes).unwrap()
        })
        .collect::<Vec<_>>();
    fuzz(("world.snapshot", 300), &saved, forge, |path| {
        play(World::restore(&fs::read(path)?[..])?);
        Ok(())
    });
}
