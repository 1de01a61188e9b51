//! The scene that a Parquet or XYZ trajectory carries.

use std::io;

use volery::scene::{Agents, Edges, RESULTS};
use volery::{Scene, World};

/// The key of the scene among a Parquet file's metadata.
#[cfg(feature = "parquet")]
pub(crate) const PARQUET_KEY: &str = "volery.scene";
/// The key of the scene in the comment line of an XYZ file's first frame.
pub(crate) const XYZ_KEY: &str = "volery_scene";
/// The most rows of agent tables that are carried along. Other programs read all metadata as they open a file.
const MAX_ROWS: usize = 100_000;

/// The scene as TOML that needs no other file, unless its tables of agents are too long.
pub(crate) fn text(scene: &Scene) -> io::Result<String> {
    let mut scene = Scene { results: Some(RESULTS), ..scene.clone() };
    let mut room = MAX_ROWS;
    for (name, group) in &mut scene.groups {
        let Some(Agents::Rows(rows)) = &group.agents else { continue };
        match room.checked_sub(rows.iter().len()) {
            Some(left) => room = left,
            None => group.agents = Some(Agents::File(format!("{name}.csv"))),
        }
    }
    scene.to_toml().map_err(io::Error::other)
}

/// The length after which each axis of a scene repeats; zero where it does not.
pub(crate) fn period(scene: &Scene) -> Vec<f64> {
    if scene.world.edges != Edges::Wrap {
        return vec![0.0; scene.dimensions()];
    }
    // Only the engine knows along which axes a floor plan wraps, and it can tell with nobody on it.
    let deserted = scene.world.walkable.as_ref().and_then(|_| {
        let mut scene = Scene { edits: Vec::new(), obstacles: Vec::new(), ..scene.clone() };
        scene.groups.values_mut().for_each(|group| (group.count, group.agents) = (Some(0), None));
        World::new(&scene).ok()
    });
    deserted.map_or_else(|| scene.world.size.clone(), |world| world.period())
}

/// Whether one of the scene's edits may change its [`period`].
pub(crate) fn may_change_period(scene: &Scene) -> bool {
    let mut settings = scene.edits.iter().flat_map(|edit| &edit.set);
    settings.any(|setting| {
        let mut keys = setting.path.split('.');
        keys.next() == Some("world") && keys.next() != Some("origin")
    })
}
