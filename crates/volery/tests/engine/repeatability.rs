//! A run depends on its scene, its seed and its edits, and on nothing else.

use rayon::ThreadPoolBuilder;
use volery::scene::{BUILTINS, Boids, Edges, Edit, Obstacle, Setting};
use volery::{Frame, InstructionSet, Measures, Scene, World};

use crate::random_worlds::recipes;
use crate::support::{ALL_EDGES, for_all, placed};
use crate::vector::Vector;

/// A scene that uses every feature, with room for so many `prey`.
pub fn busy_scene(dimensions: usize, edges: Edges, prey: u32) -> Scene {
    let mut scene = Scene::from_toml(include_str!("busy.toml")).unwrap();
    let size = if dimensions == 2 { vec![900.0, 500.0] } else { vec![400.0, 300.0, 250.0] };
    let origin = Vector([500_000.5, 5_600_000.25, -40.0]);
    let at = |local: [f64; 3]| (origin + Vector(local)).0[..dimensions].to_vec();
    scene.world.size = size.into_iter().map(|side| if prey > 1000 { 2.0 * side } else { side }).collect();
    (scene.world.origin, scene.world.edges) = (Some(at([0.0; 3])), edges);
    scene.groups["prey"].count = Some(prey);

    let heap = [(origin + Vector([100.0; 3]), Vector::default()); 20];
    scene.groups.insert("heap".into(), placed(Boids::default(), dimensions, heap));
    scene.obstacles = vec![
        Obstacle::round(&at([200.0, 150.0, 120.0]), 60.0),
        Obstacle::round(&at([5.0, 10.0, 0.0]), 45.0),
        Obstacle::Box { center: at([260.0, 180.0, 100.0]), size: [90.0, 40.0, 150.0][..dimensions].to_vec() },
    ];
    if dimensions == 2 {
        let dart = [[500.0, 200.0], [700.0, 300.0], [500.0, 400.0], [580.0, 300.0]];
        let points = dart.map(|[x, y]| [x + origin.0[0], y + origin.0[1]]).to_vec();
        scene.obstacles.push(Obstacle::Polygon { points });
    }
    scene
}

/// A busy scene's ground, with a swarm and every kind of steering on it.
pub fn playful_scene(dimensions: usize, edges: Edges) -> Scene {
    let Scene { world, obstacles, .. } = busy_scene(dimensions, edges, 0);
    let at = |local: [f64; 3]| (Vector(world.corner()) + Vector(local)).0[..dimensions].to_vec();
    let points =
        [[30.0, 40.0, 50.0], [350.0, 60.0, 20.0], [300.0, 280.0, 200.0], [90.0, 200.0, 100.0]].map(at);
    let text = include_str!("playful.toml");
    let mut scene = Scene::from_toml(&format!("world.size = {:?}\n{text}", world.size)).unwrap();
    (scene.world, scene.obstacles) = (world, obstacles);
    let settings = [
        Setting::new("groups.swarm.seek.point", &points[0][..]),
        Setting::new("groups.troop.arrive.point", &points[1][..]),
        Setting::new("groups.scouts.path.points", &points[..]),
        Setting::new("groups.troop.wind.direction", &[1.0, -2.0, 3.0][..dimensions]),
    ];
    scene.apply(&settings).unwrap();
    scene
}

/// Makes one edit of each kind to a busy world.
pub fn meddle(world: &mut World) {
    let dimensions = world.scene().dimensions();
    let spot = &world.scene().world.corner().map(|x| x + 90.0)[..dimensions];
    world.remove_agents((0..200).step_by(7));
    world.add_agent("guests", spot, &[1.0; 3][..dimensions]).unwrap();
    world.startle(spot, 80.0).unwrap();
    world.add_obstacle(Obstacle::round(spot, 25.0)).unwrap();
    world.set("groups.prey.cohesion.radius", 42).unwrap();
    world.set("groups.hawks.count", 25).unwrap();
}

fn busy_worlds(prey: u32) -> impl Iterator<Item = (String, World)> {
    let kinds = [2, 3].into_iter().flat_map(|dimensions| ALL_EDGES.map(|edges| (dimensions, edges)));
    kinds.map(move |(dimensions, edges)| {
        (format!("{dimensions}D, {edges:?}"), World::new(&busy_scene(dimensions, edges, prey)).unwrap())
    })
}

/// The end of a run with edits half way.
fn outcome(mut world: World, steps: u64) -> (u64, Measures) {
    world.advance(steps / 2);
    meddle(&mut world);
    world.advance(steps / 2);
    (world.hash(), world.measures())
}

#[test]
fn any_number_of_threads_gives_the_same_run() {
    let pools = [1, 2, 3, 7].map(|threads| ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for (name, world) in busy_worlds(5003) {
        let outcomes = pools.each_ref().map(|pool| pool.install(|| outcome(world.clone(), 6)));
        assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]), "{name}: {outcomes:?}");
    }
}

#[test]
fn every_instruction_set_gives_the_same_run() {
    for (name, mut world) in busy_worlds(400) {
        let expected = outcome(world.clone(), 80);
        for set in InstructionSet::available().into_iter().skip(1) {
            world.set_instruction_set(set);
            assert_eq!(outcome(world.clone(), 80), expected, "{name}, {set}");
        }
    }
}

#[test]
fn every_instruction_set_gives_the_same_run_of_a_random_world() {
    for_all(80, recipes(), |recipe| {
        let start = World::new(&recipe.scene()).unwrap();
        let hashes = InstructionSet::available().into_iter().map(|set| {
            let mut world = start.clone();
            world.set_instruction_set(set);
            world.advance(8);
            world.hash()
        });
        let hashes: Vec<u64> = hashes.collect();
        assert!(hashes.iter().all(|&hash| hash == hashes[0]), "{hashes:x?}");
    });
}

#[test]
fn reading_measuring_and_cloning_leave_a_run_alone() {
    for (name, mut world) in busy_worlds(200) {
        let (expected, mut frame) = (outcome(world.clone(), 20), Frame::default());
        for step in 0..20 {
            if step == 10 {
                meddle(&mut world);
            }
            world.read(&mut frame);
            assert_eq!(frame, world.frame(), "{name}");
            let copy = world.clone();
            assert_eq!((copy.hash(), copy.measures()), (world.hash(), world.measures()), "{name}");
            if step % 2 == 0 {
                world = copy;
            }
            world.step();
        }
        assert_eq!((world.hash(), world.measures()), expected, "{name}");
    }
}

#[test]
fn edits_that_are_undone_before_the_next_step_leave_a_run_alone() {
    for (name, mut world) in busy_worlds(200) {
        world.advance(5);
        let mut edited = world.clone();
        edited.set("groups.prey.cohesion.radius", 500).unwrap();
        edited.set("groups.prey.cohesion.radius", 50).unwrap();
        edited.set("view.trails", 9).unwrap();
        world.advance(10);
        edited.advance(10);
        assert_eq!(edited.hash(), world.hash(), "{name}");
    }
}

#[test]
fn swarms_and_steering_give_the_same_run_on_any_threads_and_instruction_set() {
    let pool = ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    for (dimensions, edges) in
        [2, 3].into_iter().flat_map(|dimensions| ALL_EDGES.map(|edges| (dimensions, edges)))
    {
        let mut scene = playful_scene(dimensions, edges);
        scene.set("groups.swarm.count", 5000).unwrap();
        let hash = |set| {
            let mut world = World::new(&scene).unwrap();
            world.set_instruction_set(set);
            world.advance(8);
            world.hash()
        };
        let expected = pool.install(|| hash(InstructionSet::default()));
        assert!(
            InstructionSet::available().into_iter().all(|set| hash(set) == expected),
            "{dimensions}D, {edges:?}"
        );
    }
}

#[test]
fn the_order_in_which_agents_were_stored_leaves_a_run_alone() {
    let scenes = BUILTINS.iter().map(|builtin| Scene::builtin(builtin.name).unwrap());
    for scene in scenes.filter(|scene| !scene.is_crowd() && scene.population() < 5000) {
        let mut world = World::new(&scene).unwrap();
        let mut shuffled = world.clone();
        for step in 0..20 {
            for (name, size) in
                scene.groups.keys().flat_map(|name| ["1e-3", "1e9", ""].map(|size| (name, size)))
            {
                let set = vec![format!("groups.{name}.cell_size={size}").parse().unwrap()];
                shuffled.perform(&Edit { set, ..Edit::default() }).unwrap();
                assert_eq!(shuffled.hash(), world.hash(), "{} at step {step}", scene.description);
            }
            world.step();
            shuffled.step();
        }
        assert_eq!(shuffled.frame(), world.frame());
    }
}

#[test]
fn the_seed_picks_the_run() {
    let hash = |seed| outcome(World::new(&Scene { seed, ..busy_scene(2, Edges::Wrap, 50) }).unwrap(), 4).0;
    assert_eq!(hash(1), hash(1));
    assert_ne!(hash(1), hash(2));
    assert_ne!(hash(1), hash(1 + (1 << 32)));
}
