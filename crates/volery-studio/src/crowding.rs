//! Estimates of how crowded a world is: the pairs of agents that a step compares, and the room left.

use volery::measure::Measure;
use volery::scene::{Agents, Boids, Group, Model, Rows};
use volery::{Scene, Search, World};

use crate::geometry::even_spot;

/// Groups that make fewer pairs than this are not worth a closer look.
const FEW_PAIRS: f64 = 1e7;
/// How many agents of a group stand for all. They make a million pairs.
const SAMPLE: u64 = 1024;

/// A walker takes about as long over another as a boid over this many.
const WALKER_PAIRS: f64 = 4.0;
/// The same for a pair of corners in a map of the floor, and for a corner in one walker's search of it.
const MAP_PAIRS: f64 = 250.0;
const ROUTE_PAIRS: f64 = 50.0;

/// The same for finding an agent's seven nearest, however dense the flock.
const NEAREST_PAIRS: f64 = 1600.0;
/// The same for a pair that brute force tries, and for one that it ranks.
const TRIED_PAIRS: f64 = 4.0;
const RANKED_PAIRS: f64 = 20.0;
/// The same for an agent's share of a tree, and for a pair that any search but the grid hands on.
const TREE_PAIRS: f64 = 6000.0;
const FOUND_PAIRS: f64 = 12.0;

/// The engine gives up on a world with less room than this.
pub const LEAST_FREE_SHARE: f64 = 1e-5;

/// The share of the world that no obstacle covers.
pub fn free_share(scene: &Scene) -> f64 {
    if scene.obstacles.is_empty() {
        return 1.0;
    }
    // The engine moves an agent that is given inside an obstacle, so those that stay are in the open.
    let (dimensions, corner, size) = (scene.dimensions(), scene.world.corner(), scene.world.extent());
    let spot = |id: u64, axis: usize| corner[axis] + size[axis] * even_spot(id, axis);
    let row = |id| (0..2 * dimensions).map(move |axis| if axis < dimensions { spot(id, axis) } else { 0.0 });
    let probes = Rows::new(2 * dimensions, (0..SAMPLE).flat_map(row).collect()).and_then(|rows| {
        let groups = [("probes".into(), Group::placed(Boids::default(), rows))].into();
        World::new(&Scene {
            groups,
            world: scene.world.clone(),
            obstacles: scene.obstacles.clone(),
            ..Scene::default()
        })
    });
    let frame = probes.map(|world| world.frame()).unwrap_or_default();
    let stayed = frame.agents().filter(|probe| {
        (0..dimensions)
            .all(|axis| (probe.position[axis] - spot(probe.id.into(), axis)).abs() < 1e-6 * size[axis])
    });
    stayed.count() as f64 / SAMPLE as f64
}

/// The pairs if a flock is spread evenly.
pub fn when_even(scene: &Scene) -> f64 {
    pairs(scene, |_, _, reach| scene.world.size.iter().map(|side| (3.0 * reach / side).min(1.0)).product())
}

/// The pairs if a flock is all in one spot.
pub fn at_most(scene: &Scene) -> f64 {
    pairs(scene, |_, _, _| 1.0)
}

/// The pairs as the agents stand now.
pub fn at_present(world: &World) -> f64 {
    if world.scene().is_crowd() {
        return when_packed(world.scene(), world.len());
    }
    let cells_searched = 3_f64.powi(world.scene().dimensions() as i32);
    pairs(world.scene(), |seers, seen, reach| {
        let (ours, mut theirs) = (cells(world, seers, reach, 0), cells(world, seen, reach, SAMPLE));
        theirs.sort_unstable();
        let mates = |cell: &u64| theirs.partition_point(|x| x <= cell) - theirs.partition_point(|x| x < cell);
        let together: usize = ours.iter().map(mates).sum();
        (cells_searched * together as f64 / (SAMPLE * SAMPLE) as f64).min(1.0)
    })
}

/// The work of a step with another search than the grid, in pairs.
pub fn with_search(world: &World, search: Search) -> f64 {
    let (agents, groups) = (world.len() as f64, &world.scene().groups);
    let ranks = groups.values().any(|group| group.model.nearest() > 0);
    let tried = if ranks { RANKED_PAIRS } else { TRIED_PAIRS };
    let each = if search == Search::BRUTE { agents * tried } else { TREE_PAIRS };
    agents * each + FOUND_PAIRS * at_present(world)
}

/// The radius within which an agent looks at every other. It finds its nearest by other means.
pub fn radius(model: &Model) -> f64 {
    if model.nearest() > 0 { model.spacing() } else { model.reach() }
}

/// The pairs of so many walkers, if they stand as close as their bodies allow.
pub fn when_packed(scene: &Scene, walkers: usize) -> f64 {
    let sight = scene.groups.values().map(|group| group.model.reach()).fold(0.0, f64::max);
    let usual = bodies(scene).map(|[least, most]| least.midpoint(most)).fold(f64::INFINITY, f64::min);
    WALKER_PAIRS * walkers as f64 * (walkers as f64).min((1.5 * sight / usual).powi(2))
}

/// The work of finding everyone's route round so many corners, in pairs. Each size of body has its own map.
pub fn routing(scene: &Scene, walkers: usize, corners: usize) -> f64 {
    let widen = |[low, high]: [f64; 2], [least, most]: [f64; 2]| [low.min(least), high.max(most)];
    let [least, most] = bodies(scene).fold([f64::INFINITY, 0.0], widen);
    let (sizes, corners) = (1.0 + 1.5 * (most / least).log2(), corners as f64);
    corners * (MAP_PAIRS * sizes * corners + ROUTE_PAIRS * walkers as f64)
}

/// The least and the greatest radius of each group, and of each row that has its own.
fn bodies(scene: &Scene) -> impl Iterator<Item = [f64; 2]> {
    let groups = scene.groups.values().filter_map(|group| Some((group, group.model.walker()?)));
    groups.flat_map(|(group, walker)| {
        let rows = if let Some(Agents::Rows(rows)) = &group.agents { Some(rows) } else { None };
        let own = rows.into_iter().flatten().filter_map(|row| Some([*row.get(4)?; 2]));
        own.chain([[walker.radius - walker.radius_spread, walker.radius + walker.radius_spread]])
    })
}

/// `share(seers, seen, reach)` is how much of one group an agent of another has to look at.
fn pairs(scene: &Scene, share: impl Fn(usize, usize, f64) -> f64) -> f64 {
    let size = |group: usize| scene.groups[group].population() as f64;
    let mut pairs = 0.0;
    for (seers, group) in scene.groups.values().enumerate() {
        if group.model.nearest() > 0 {
            pairs += size(seers) * NEAREST_PAIRS * (f64::from(group.model.nearest()) / 7.0).max(1.0);
        }
        for (seen, reach) in watched(scene, seers, group).filter(|&(_, reach)| reach > 0.0) {
            let all = size(seers) * size(seen);
            pairs += if all < FEW_PAIRS { all } else { all * share(seers, seen, reach) };
        }
    }
    pairs
}

/// The groups that `group` looks for, and how far.
fn watched<'a>(scene: &'a Scene, own: usize, group: &'a Group) -> impl Iterator<Item = (usize, f64)> + 'a {
    let reach = radius(&group.model);
    let mates = group.flock_with.iter().map(move |name| (name, reach));
    let others = mates.chain(group.flee.iter().map(|flee| (&flee.from, flee.radius)));
    let others = others.chain(group.evade.iter().map(|evade| (&evade.from, evade.radius)));
    let threshold = group.model.swarm().map_or(0.0, |swarm| swarm.predator_threshold);
    let hunters = scene.predators_of(scene.groups.get_index(own).map_or("", |(name, _)| name));
    let others = others.chain(hunters.map(move |(name, _)| (name, threshold)));
    let others = others.filter_map(|(name, reach)| Some((scene.groups.get_index_of(name)?, reach)));
    others.filter(move |&(other, _)| other != own).chain([(own, reach)])
}

/// A name for the cell, `width` wide, of each of a sample of a group that is not empty.
fn cells(world: &World, group: usize, width: f64, first_draw: u64) -> Vec<u64> {
    let scramble = |bits: u64| (bits ^ (bits >> 29)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let agents = world.arrays(group);
    let axes = &agents.position[..world.scene().dimensions()];
    // Agents are stored by place, so draws at even strides would never meet in a cell.
    let rows = (first_draw..first_draw + SAMPLE).map(|draw| scramble(scramble(draw)) >> 32);
    rows.map(|row| {
        let along = |axis: &&[f32]| (f64::from(axis[row as usize % axis.len()]) / width.max(1e-30)).floor();
        axes.iter().map(along).fold(0, |name, cell| scramble(scramble(name ^ cell.to_bits())))
    })
    .collect()
}

/// What a measure of so many agents costs. Sub-flocks also take the `pairs` of a step.
pub fn of_measure(measure: Measure, agents: f64, pairs: impl FnOnce() -> f64) -> f64 {
    match measure {
        Measure::Polarization | Measure::MeanSpeed | Measure::Milling => 60.0 * agents,
        Measure::NearestDistance => 2000.0 * agents,
        // Beyond so many agents it compares a sample.
        Measure::CorrelationLength | Measure::Extent => 200.0 * agents + 13.0 * agents.min(4096.0).powi(2),
        _ => 1000.0 * agents + 2.0 * pairs(),
    }
}
