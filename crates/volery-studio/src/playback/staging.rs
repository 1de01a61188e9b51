//! The scene that a recording is drawn in, and the pace that it plays at.
//!
//! A file that carries its scene looks as that does. For any other, a scene is made up to fit the tracks.

use glam::{DVec3, Vec3};
use volery::Scene;
use volery::measure::{Flock, Measure};
use volery::scene::{Boids, ColorBy, Edges, Figure, Group, Model, Space, View, Walker};
use volery_io::tracks::Facts;
use volery_render::floor;

use super::reel::{Reel, bounds};
use crate::Limits;

/// The frames a second for a file without a clock, or with one that real time would not suit.
const USUAL_RATE: f64 = 30.0;
/// The frame rates that play in real time. A flock's steps of one unit of time are below them.
const REAL_RATES: std::ops::RangeInclusive<f64> = 1.5..=1000.0;
/// The radius of a recorded person, in metres. In a throng, larger ones would hide each other.
const RADIUS: f64 = 0.16;
/// Those who keep nearer to each other than this, in metres, are no people.
const LEAST_SPACING: f64 = 0.2;
/// A flock of no more agents than this is drawn so long, as a share of its world.
const FEW: (usize, f64) = (200, 0.02);
/// The room round the tracks, as a share of their longest extent.
const MARGIN: f64 = 0.03;
/// The length of the trails, in frames.
const TRAILS: u32 = 15;
/// About how many rows the range of speeds is taken from.
const SPEED_SAMPLES: usize = 20_000;

#[derive(Clone, Debug)]
pub struct Staging {
    /// Its `dt` is the time between frames, and its groups' counts are the most that a frame has.
    pub scene: Scene,
    /// The scene's group for each of the file's.
    groups: Vec<usize>,
    pub walls: Vec<[[f64; 2]; 2]>,
    /// The length after which each axis repeats, for the measures.
    pub period: Vec<f64>,
    /// Frames a second at a speed of 1.
    pub rate: f64,
    /// What was assumed, for the user to know.
    pub notes: Vec<String>,
}

impl Staging {
    pub fn new(reel: &Reel, facts: &Facts, limits: &Limits) -> Self {
        let gaps = reel.stills.array_windows().map(|[one, next]| next.time - one.time);
        let gap = quantiles(gaps.filter(|&gap| gap > 0.0), [0.5]).map_or(1.0, |[median]| median);
        let (mut scene, rate, mut notes) = match carried(facts, limits) {
            Some(scene) => {
                let rate = scene.steps_per_second() * scene.dt / gap;
                (scene, rate, Vec::new())
            }
            None => made_up(reel, facts, gap),
        };
        notes.extend(facts.caveat.clone());
        if facts.is_bare {
            notes.push("the file names no columns, so it is read as `id frame x y`.".into());
        }
        let groups = facts.groups.iter().map(|name| scene.groups.get_index_of(name).unwrap_or(0)).collect();
        let walls = if scene.world.walkable.is_some() { floor::walls(&scene) } else { Vec::new() };
        scene.dt = gap;
        scene.description = describe(reel, facts, rate);
        let mut staging = Self { scene, groups, walls, period: facts.period.clone(), rate, notes };
        staging.count_groups(reel);
        staging
    }

    /// The scene's group for one of the file's.
    pub fn group(&self, recorded: u16) -> usize {
        self.groups.get(usize::from(recorded)).copied().unwrap_or(0)
    }

    /// The distance over which an agent is drawn turning into its way.
    pub fn turning_distance(&self) -> f32 {
        let walkers = self.scene.groups.values().filter_map(|group| group.model.walker());
        walkers.map(|walker| 0.5 * walker.radius as f32).fold(0.0, f32::max)
    }

    fn count_groups(&mut self, reel: &Reel) {
        let mut most = vec![0; self.scene.groups.len()];
        for still in &reel.stills {
            let mut counts = vec![0; most.len()];
            still.rows.iter().for_each(|row| counts[self.group(row.group)] += 1);
            most.iter_mut().zip(counts).for_each(|(most, count)| *most = count.max(*most));
        }
        self.scene.groups.values_mut().zip(most).for_each(|(group, most)| group.count = Some(most));
    }
}

/// The file's own scene with nobody in it, if that holds for all its frames.
fn carried(facts: &Facts, limits: &Limits) -> Option<Scene> {
    let mut scene = facts.scene.clone()?;
    let edits = std::mem::take(&mut scene.edits);
    let is_resized = edits.iter().flat_map(|edit| &edit.set).any(|setting| setting.path.starts_with("world"));
    scene.objects.clear();
    for group in scene.groups.values_mut() {
        (group.count, group.agents, group.members) = (Some(0), None, None);
    }
    let fits = scene.dimensions() == facts.dimensions
        && !scene.groups.is_empty()
        && facts.groups.iter().all(|name| scene.groups.contains_key(name));
    (fits && !is_resized && limits.admit(&scene).is_ok()).then_some(scene)
}

/// A scene that fits the tracks, its frame rate, and notes on what was assumed.
fn made_up(reel: &Reel, facts: &Facts, gap: f64) -> (Scene, f64, Vec<String>) {
    let fullest = (0..reel.stills.len()).max_by_key(|&at| reel.stills[at].rows.len()).unwrap_or(0);
    let spacing = Flock::of_frame(&reel.frame(fullest), &facts.period).get(Measure::NearestDistance);
    let every = reel.stills.iter().map(|still| still.rows.len()).sum::<usize>().div_ceil(SPEED_SAMPLES);
    let speeds = reel.rows().step_by(every.max(1)).map(|row| f64::from(row.velocity.length()));
    let [slow, fast] = quantiles(speeds.filter(|speed| speed.is_finite()), [0.02, 0.98]).unwrap_or_default();

    let is_crowd =
        facts.unit.is_some() && reel.dimensions == 2 && spacing.is_none_or(|gap| gap > LEAST_SPACING);
    let model: Model = if is_crowd {
        let radius = spacing.map_or(RADIUS, |spacing| RADIUS.min(spacing / 2.0));
        Walker { radius, speed: fast, speed_spread: 0.0, ..Walker::default() }.into()
    } else {
        let mut boids = Boids { min_speed: slow, max_speed: fast, ..Boids::default() };
        // An agent is then drawn no longer than the way to its neighbour.
        boids.separation.radius = 2.0 * spacing.unwrap_or(0.0);
        boids.into()
    };
    let nameless = ["recorded".to_owned()];
    let names = if facts.groups.is_empty() { &nameless[..] } else { &facts.groups };
    let world = space_round(reel);
    let longest = world.size.iter().copied().fold(0.0, f64::max);
    let length = (reel.stills[fullest].rows.len() <= FEW.0).then_some(FEW.1 * longest);
    let group = Group { length, ..Group::new(model, 0) };
    let groups = names.iter().take(Limits::GROUPS).map(|name| (name.clone(), group.clone()));
    let color_by = if names.len() > 1 { ColorBy::Group } else { ColorBy::Heading };
    let view = View { color_by, trails: TRAILS, figure: Figure::Person };
    let scene = Scene { world, groups: groups.collect(), view, ..Scene::default() };

    let real = Some(1.0 / gap).filter(|rate| facts.has_clock && REAL_RATES.contains(rate));
    let unknown = "the file has no frame rate, so speeds are per frame.";
    (scene, real.unwrap_or(USUAL_RATE), Vec::from_iter((!facts.has_clock).then(|| unknown.into())))
}

fn space_round(reel: &Reel) -> Space {
    let [low, high] = bounds(reel.rows()).map(Vec3::as_dvec3);
    let longest = Some((high - low).max_element()).filter(|&longest| longest > 0.0).unwrap_or(1.0);
    // Tracks along a line still get a world with some width.
    let size = (high - low).max(DVec3::splat(0.1 * longest)) + 2.0 * MARGIN * longest;
    let [size, origin] =
        [size, reel.anchor + (low + high - size) / 2.0].map(|it| it.to_array()[..reel.dimensions].to_vec());
    Space { size, origin: Some(origin), edges: Edges::Bounce, walkable: None }
}

fn describe(reel: &Reel, facts: &Facts, rate: f64) -> String {
    let most = reel.stills.iter().map(|still| still.rows.len()).max().unwrap_or(0);
    let counted = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let (frames, agents) = (counted(reel.stills.len(), "frame"), counted(most, "agent"));
    let unit = if facts.unit.is_some() { ", in metres" } else { "" };
    format!(
        "A recording of {frames} with up to {agents}{unit}, played at {} a second",
        (rate * 100.0).round() / 100.0
    )
}

/// The values at these shares of the way from the least to the greatest.
fn quantiles<const N: usize>(values: impl Iterator<Item = f64>, shares: [f64; N]) -> Option<[f64; N]> {
    let mut values: Vec<f64> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    let last = values.len().checked_sub(1)?;
    Some(shares.map(|share| values[(share * last as f64).round() as usize]))
}
