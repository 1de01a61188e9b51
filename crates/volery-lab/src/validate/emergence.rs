//! Six things that flocks do though no rule says so, each beside a run without its cause.

use volery::World;
use volery::measure::{Link, Measure};
use volery_io::Result;

use super::birds::turn;
use super::runs::{each, mean, sample, world};
use super::{Check, Effort, Experiment, Outcome};

pub(super) const PHENOMENA: Experiment = Experiment {
    name: "emergence",
    title: "Six things that boids do unasked",
    method: "No rule of `boids` names any of these. Each is measured on default boids, or with the radii of `murmurations`\n\
             for merging and the wave, and most beside the same run without the cause.",
    measure: phenomena,
};

/// Tries one phenomenon with one seed.
type Trial = fn(u64) -> Result<[f64; 2]>;

fn phenomena(effort: Effort) -> Result<Outcome> {
    let trials: [Trial; 6] = [splitting, merging, wave, panic, spacing, course];
    let runs = each(&trials, effort.pick(4, 64), |trial, seed| trial(seed))?;
    let of = |trial: usize, part: usize| mean(runs[trial].iter().map(|run| run[part]));
    let courses = [libm::cos, libm::sin].map(|part| mean(runs[5].iter().map(|run| part(run[1]))));
    let checks = vec![
        Check::at_most("splitting: the share in the largest part, beside an obstacle", 0.75, of(0, 1)),
        Check::at_least("the same with no obstacle", 0.95, of(0, 0)),
        Check::at_least("merging: the share in the largest part, after two flocks have met", 0.95, of(1, 1)),
        Check::at_most("the same if they ignore each other", 0.5, of(1, 0)),
        Check::at_least("waves: a turn's speed through the flock over the birds' own", 1.0, of(2, 0)),
        Check::at_least("evasion: the share that turns away without having seen the hawk", 0.1, of(3, 1)),
        Check::at_most("the same if they ignore each other", 0.0, of(3, 0)),
        Check::near("density: the nearest distance among 400 over that among 50", 1.0, 0.25, of(4, 0)),
        Check::at_most("the same among 400 without separation, over that with it", 0.25, of(4, 1)),
        Check::at_least("no leader: the polarization that a disordered flock reaches", 0.8, of(5, 0)),
        Check::at_most(
            "how far its course agrees from seed to seed",
            effort.pick(0.9, 0.25),
            libm::hypot(courses[0], courses[1]),
        ),
    ];
    Ok((checks, Vec::new()))
}

/// A flock that flies east from a square of the usual density, in the open.
fn flock(seed: u64, count: u32, keys: &str, rest: &str) -> Result<World> {
    let side = 22.0 * f64::from(count).sqrt();
    let space =
        format!("world = {{ size = [{side}, {side}], origin = [{0}, {0}], edges = 'open' }}", -side / 2.0);
    world(seed, &format!("{space}\n{rest}\n[groups.birds]\ncount = {count}\nheading = [1, 0]\n{keys}"))
}

fn largest_part(world: &World) -> f64 {
    world.flock().linked(Link::Within(50.0)).measure(Measure::LargestFlock)
}

/// What `run` gives without a cause and with it.
fn without_and_with<T>(causes: [T; 2], run: impl Fn(T) -> Result<f64>) -> Result<[f64; 2]> {
    let [without, with] = causes.map(run);
    Ok([without?, with?])
}

fn splitting(seed: u64) -> Result<[f64; 2]> {
    without_and_with(["", "obstacles = [{ shape = 'circle', center = [500, 0], radius = 90 }]"], |obstacle| {
        Ok(sample(&mut flock(seed, 100, "", obstacle)?, 16, 10, largest_part).into_iter().fold(1.0, f64::min))
    })
}

fn merging(seed: u64) -> Result<[f64; 2]> {
    let rows = |side: f64| -> Vec<[f64; 4]> {
        (0..36)
            .map(|at| [f64::from(at % 6) * 25.0, side * (100.0 + f64::from(at / 6) * 25.0), 3.8, -side])
            .collect()
    };
    without_and_with([["[]"; 2], ["['south']", "['north']"]], |[north, south]| {
        let group = |name, mates, side| {
            format!(
                "groups.{name} = {{ perception = 80, separation.radius = 18, noise = 0.02, flock_with = {mates}, agents = {:?} }}\n",
                rows(side)
            )
        };
        let mut world = world(
            seed,
            &format!("world.edges = 'open'\n{}{}", group("north", north, 1.0), group("south", south, -1.0)),
        )?;
        world.advance(600);
        Ok(largest_part(&world))
    })
}

fn wave(seed: u64) -> Result<[f64; 2]> {
    let keys = "separation.radius = 18\nalignment = { radius = 80, weight = 3 }\ncohesion = { radius = 80, weight = 0.1 }\nmax_force = 0.4";
    let mut world = flock(seed, 300, keys, "")?;
    let speed = world.mean_speed();
    Ok([turn(&mut world, |position| position[1] < -150.0, &[2.4, 3.2], 0.4, 600)?.speed / speed; 2])
}

fn panic(seed: u64) -> Result<[f64; 2]> {
    without_and_with(["perception = 0", ""], |keys| {
        let hawk = "groups.hawk = { agents = [[500, 0, -4, 0]] }";
        let mut world = flock(seed, 200, &format!("flee = {{ from = 'hawk', radius = 70 }}\n{keys}"), hawk)?;
        let (mut has_seen, mut has_turned) = ([false; 200], [false; 200]);
        for frame in sample(&mut world, 150, 1, World::frame) {
            let hawk = frame.row(0).position;
            for (at, bird) in frame.agents().skip(1).enumerate() {
                has_seen[at] |= libm::hypot(bird.position[0] - hawk[0], bird.position[1] - hawk[1]) < 75.0;
                has_turned[at] |= bird.velocity[1] * bird.position[1].signum() > 0.3 * bird.velocity[0];
            }
        }
        Ok(mean((0..200).map(|at| f64::from(u8::from(has_turned[at] && !has_seen[at])))))
    })
}

fn spacing(seed: u64) -> Result<[f64; 2]> {
    let distance = |count, keys| {
        let mut world = flock(seed, count, keys, "")?;
        world.advance(600);
        Ok::<_, volery_io::Error>(world.measure(Measure::NearestDistance))
    };
    let large = distance(400, "")?;
    Ok([large / distance(50, "")?, distance(400, "separation.weight = 0")? / large])
}

/// The polarization and the direction of a flock that started in disorder.
fn course(seed: u64) -> Result<[f64; 2]> {
    let mut world = world(seed, "world.size = [400, 400]\ngroups.birds.count = 150")?;
    world.advance(1000);
    let frame = world.frame();
    let [x, y] = [0, 1].map(|axis| mean(frame.agents().map(|bird| bird.velocity[axis])));
    Ok([world.polarization(), libm::atan2(y, x)])
}
