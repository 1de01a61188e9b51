//! How large a bake will be, and what to say if the format cannot hold it.

use std::io;

use volery::Scene;

/// The most bytes in a binary glTF, whose header gives its length in 32 bits.
pub(super) const LIMIT: u64 = u32::MAX as u64;
/// The bytes of one agent's position and orientation at one key.
pub(super) const KEY: u64 = 28;
/// About the bytes that the index has for each agent.
pub(super) const AGENT: u64 = 600;

/// About how many bytes a run of `scene` takes, with a key at every so many steps.
///
/// Whoever comes from a source, or is in a crowd in which all leave, counts for a walk across the world. The others
/// count for the whole run.
pub(super) fn estimate(scene: &Scene, every: u64) -> f64 {
    let each = |steps: f64| AGENT as f64 + KEY as f64 * ((steps / every as f64).floor() + 1.0);
    let (steps, width) = (scene.steps as f64, scene.world.size[0].max(scene.world.size[1]));
    let walk = |speed: f64| (width / speed / scene.dt).min(steps / 2.0);
    let newcomers = scene.groups.values().filter_map(|group| {
        let (walker, source) = group.model.walker().and_then(|it| Some((it, it.source.as_ref()?)))?;
        let due = source.rate * (steps * scene.dt - source.start).max(0.0);

        Some(due.min(source.total.map_or(f64::INFINITY, f64::from)) * each(walk(walker.speed)))
    });
    let speeds = scene.groups.values().filter_map(|group| Some(group.model.walker()?.speed));
    let stay = if scene.all_leave() { speeds.map(walk).fold(0.0, f64::max) } else { steps };
    scene.peak_population() as f64 * each(stay) + newcomers.sum::<f64>()
}

/// Refuses a run whose bake would not fit, with numbers that would.
pub(super) fn check(scene: &Scene, every: u64) -> io::Result<()> {
    let bytes = estimate(scene, every);
    if bytes <= LIMIT as f64 {
        return Ok(());
    }
    let fits = |every| estimate(scene, every) <= LIMIT as f64;
    let round = (0..19).flat_map(|power| [1, 2, 3, 5].map(|digit| digit * 10_u64.pow(power)));
    let advice = match round.take_while(|&every| every <= scene.steps).find(|&every| fits(every)) {
        Some(every) => {
            format!("keep fewer keys with --every {every}, take fewer --steps, or bake fewer agents")
        }
        None => "bake fewer agents; --every and fewer --steps would not be enough".into(),
    };
    Err(refusal(bytes, &advice))
}

/// For a bake that has outgrown the format after all.
pub(super) fn overflow(bytes: u64) -> io::Error {
    refusal(bytes as f64, "keep fewer keys with --every, take fewer --steps, or bake fewer agents")
}

fn refusal(bytes: f64, advice: &str) -> io::Error {
    let size = bytes / f64::from(1 << 30);
    io::Error::other(format!("this bake comes to {size:.1} GiB, and a .glb holds less than 4 GiB; {advice}"))
}
