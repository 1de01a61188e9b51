//! What a player takes on. Scenes come from strangers' links, and none may hang it or use up its memory.

use serde_json::Value;
use volery::scene::{Agents, Area, Edit, MAX_EDITS, Obstacle};
use volery::{Error, Result, Scene, Search, World};

use crate::{crowding, refusal};

/// The most obstacles, where each corner of a polygon counts as one.
const MAX_CORNERS: usize = 2_000;
/// The most values that a scene's edits may take to check, since each edit checks the whole scene.
const MAX_EDIT_WORK: usize = 4_000_000;
/// An agent takes about as long to look at an obstacle as at this many neighbours.
const CORNER_PAIRS: f64 = 8.0;
/// Finding routes, at the start or after an edit, may take as long as this many of the longest steps.
const ROUTING_STEPS: f64 = 2.0;
/// A search that was chosen for comparison may take this share of the longest step.
const SEARCH_SHARE: f64 = 0.25;
/// The most tries at placing agents clear of obstacles.
const MAX_TRIES: f64 = 2e7;
const ADVICE: &str = "`volery run` has no such limit";

/// The sizes that suit a host.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// The most agents.
    pub agents: usize,
    /// The most pairs of agents that one step may compare: about a second's work.
    pub pairs: f64,
    /// The pairs of neighbours that the host steps with ease. A flock raised beyond gets a larger world.
    pub easy_pairs: f64,
    /// The most memory for the timeline's copies of the world. Two are kept even if they need more.
    pub timeline_bytes: usize,
    /// The most rows of a recording: its agents, summed over its frames. Each takes 48 bytes.
    pub recording_rows: usize,
    /// The largest recording that a page can send.
    pub recording_bytes: usize,
}

impl Limits {
    /// For a native player.
    pub const NATIVE: Self = Self {
        agents: 1_000_000,
        pairs: 4e9,
        easy_pairs: 4e6,
        timeline_bytes: 256 << 20,
        recording_rows: 20_000_000,
        recording_bytes: 500_000_000,
    };
    /// For a player in a browser.
    pub const WASM: Self = Self {
        agents: 250_000,
        pairs: 1e9,
        easy_pairs: 1e6,
        timeline_bytes: 96 << 20,
        recording_rows: 4_000_000,
        recording_bytes: 100_000_000,
    };
    /// The largest scene file, also when it comes out of a link.
    pub const FILE_BYTES: usize = 8_000_000;

    /// The most objects, and the most members.
    pub const OBJECTS: usize = 10_000;
    /// The most groups.
    pub const GROUPS: usize = 64;

    /// Reads a scene file's text, and [admits](Self::admit) it.
    pub(crate) fn read(&self, text: &str) -> Result<Scene> {
        if text.len() > Self::FILE_BYTES {
            let megabytes = Self::FILE_BYTES / 1_000_000;
            return Err(refusal(format!("the scene is too large: the studio opens at most {megabytes} MB")));
        }
        let text = text.trim_start_matches('\u{feff}');
        if Scene::is_json(text) {
            let scene = Scene::from_brakeza(text).map_err(|error| refusal(error.to_string()))?;
            return self.admit(&scene).map(|()| scene);
        }
        Scene::from_toml_if(text, &|scene| self.admit(scene)).map_err(|error| refusal(error.to_string()))
    }

    /// Checks a scene as it starts, and as each of its edits leaves it.
    pub(crate) fn admit(&self, scene: &Scene) -> Result<()> {
        self.check(scene)?;
        let mut present = Scene { edits: Vec::new(), ..scene.clone() };
        let mut work_left = MAX_EDIT_WORK;
        for (at, edit) in scene.edits.iter().enumerate() {
            self.follow(&mut present, edit, &mut work_left)
                .map_err(|error| Error::new(format!("edits.{at}"), error.to_string()))?;
        }
        // This is too slow for every edit. Those in between are checked when their turn comes.
        check_room(scene).and_then(|()| check_room(&present))
    }

    /// Checks one more edit of a running world.
    pub(crate) fn admit_edit(&self, world: &World, edit: &Edit) -> Result<()> {
        let (mut scene, mut work_left) = (world.scene().clone(), MAX_EDIT_WORK);
        self.follow(&mut scene, edit, &mut work_left)?;
        check_room(&scene)
    }

    /// Whether a run with this many edits, in a scene of this [`bulk`], could take a few more and still be opened again.
    pub(crate) fn has_room(edits: usize, bulk: usize) -> bool {
        edits + 2 <= MAX_EDITS && edits * bulk <= MAX_EDIT_WORK / 2
    }

    /// Checks the agents as they stand, which may be far closer than their number suggests.
    pub(crate) fn check_crowding(&self, world: &World) -> Result<()> {
        if world.len() > self.agents {
            let message = format!(
                "the sources have let in more than the {} walkers that the studio takes here",
                self.agents
            );
            return Err(refusal(message).with_help(ADVICE));
        }
        // This comes before every step, and sampling takes as long as one of a few thousand agents.
        if !world.scene().is_crowd() && crowding::at_most(world.scene()) <= self.pairs {
            return Ok(());
        }
        self.check_pairs(crowding::at_present(world), world.scene())
    }

    /// Checks that the agents, as they stand, are few enough for `search`.
    pub(crate) fn check_search(&self, world: &World, search: Search) -> Result<()> {
        if search == Search::GRID || crowding::with_search(world, search) <= SEARCH_SHARE * self.pairs {
            return Ok(());
        }
        let message =
            format!("with so many agents, `{}` would hold up the studio at each step", search.name());
        Err(refusal(message).with_help("make the flock smaller first"))
    }

    /// Changes `scene` as `edit` would change its world's.
    fn follow(&self, scene: &mut Scene, edit: &Edit, work_left: &mut usize) -> Result<()> {
        let given: usize = edit.set.iter().filter_map(|setting| setting.value.as_ref()).map(values).sum();
        let resets = edit.set.iter().filter(|setting| setting.value.is_none()).count();
        let work = (1 + resets).saturating_mul(bulk(scene) + given);
        *work_left = work_left.checked_sub(work).ok_or_else(|| {
            refusal("there are too many edits for the studio, in a scene of this size").with_help(ADVICE)
        })?;
        scene.follow(edit)?;
        self.check(scene)
    }

    fn check(&self, scene: &Scene) -> Result<()> {
        let names_file = |name: &&String| matches!(scene.groups[*name].agents, Some(Agents::File(_)));
        if let Some(name) = scene.groups.keys().find(names_file) {
            return Err(Error::new(
                format!("groups.{name}.agents"),
                "names a file, which a page cannot read",
            )
            .with_help("open the scene with `volery studio FILE`, or write the rows in the scene itself"));
        }
        let (agents, corners) = (scene.population().saturating_add(newcomers(scene)), corners(scene));
        let sizes = [
            ("agents", agents, self.agents),
            ("groups", scene.groups.len(), Self::GROUPS),
            ("obstacles and corners", corners, MAX_CORNERS),
            ("objects", scene.objects.len(), Self::OBJECTS),
            ("members", members(scene), Self::OBJECTS),
            ("points of paths", path_points(scene), MAX_CORNERS),
        ];
        if let Some((things, count, limit)) = sizes.into_iter().find(|(_, count, limit)| count > limit) {
            let message = format!("{count} {things} are too many: the studio takes at most {limit} here");
            return Err(refusal(message).with_help(ADVICE));
        }
        if agents as f64 * corners as f64 * CORNER_PAIRS > self.pairs {
            return Err(refusal("there are too many obstacles for so many agents").with_help(ADVICE));
        }
        if agents as f64 * path_points(scene) as f64 * CORNER_PAIRS > self.pairs {
            return Err(refusal("the paths have too many points for so many agents").with_help(ADVICE));
        }
        if !scene.is_crowd() {
            return self.check_pairs(crowding::when_even(scene), scene);
        }
        if crowding::routing(scene, agents, corners) > ROUTING_STEPS * self.pairs {
            return Err(refusal(
                "there are too many corners to find routes for so many walkers, of such different sizes",
            )
            .with_help(ADVICE));
        }
        self.check_pairs(crowding::when_packed(scene, agents), scene)
    }

    fn check_pairs(&self, pairs: f64, scene: &Scene) -> Result<()> {
        if pairs <= self.pairs {
            return Ok(());
        }
        let (who, remedy) = if scene.is_crowd() {
            ("crowd", "use fewer or larger walkers, or a shorter sight")
        } else {
            ("flock", "use fewer agents, smaller radii or a larger world")
        };
        Err(refusal(format!("the {who} is too dense: each step would hold up the studio for seconds"))
            .with_help(remedy))
    }
}

/// Agents are placed by trial and error, which takes long where obstacles cover nearly everything.
fn check_room(scene: &Scene) -> Result<()> {
    // The engine itself says when walkers do not fit.
    let agents = if scene.is_crowd() { 0.0 } else { scene.population() as f64 };
    if agents <= MAX_TRIES * crowding::LEAST_FREE_SHARE || agents <= MAX_TRIES * crowding::free_share(scene) {
        return Ok(());
    }
    Err(Error::new("obstacles", "leave too little room for so many agents"))
}

/// The walkers that sources add. One without end counts with its first second, and then as they come.
fn newcomers(scene: &Scene) -> usize {
    let sources = scene.groups.values().filter_map(|group| group.model.walker()?.source.as_ref());
    sources.map(|source| source.total.map_or(source.rate, f64::from)).sum::<f64>() as usize
}

/// The corners of the obstacles, of the floor plan, and of all other places that walkers heed.
fn corners(scene: &Scene) -> usize {
    let corners = |shape: &Obstacle| match shape {
        Obstacle::Polygon { points } => points.len(),
        // Routes are found from corner to corner, and a circle takes about as long as a box.
        _ if scene.is_crowd() => 4,
        _ => 1,
    };
    let mut count = scene.obstacles.iter().map(corners).sum();
    let mut areas: Vec<&Area> = scene.world.walkable.iter().chain(scene.measure.areas.values()).collect();
    for walker in scene.groups.values().filter_map(|group| group.model.walker()) {
        areas.extend(walker.area.iter().chain(&walker.exits));
        count += walker.waypoints.len();
    }
    areas.into_iter().flat_map(Area::rings).fold(count, |count, ring| count + ring.len())
}

fn members(scene: &Scene) -> usize {
    scene.groups.values().filter_map(|group| group.members.as_ref()).map(Vec::len).sum()
}

fn path_points(scene: &Scene) -> usize {
    scene.groups.values().filter_map(|group| group.path.as_ref()).map(|path| path.points.len()).sum()
}

/// About how many values a scene has, without its rows.
pub fn bulk(scene: &Scene) -> usize {
    let groups: usize = scene.groups.values().map(|group| 40 + group.flock_with.len()).sum();
    let texts = scene.objects.iter().map(|it| it.name.len() + it.brakeza3d.as_ref().map_or(0, String::len));
    let text =
        texts.sum::<usize>() + scene.description.len() + scene.brakeza3d.as_ref().map_or(0, String::len);
    groups + 6 * (corners(scene) + scene.objects.len()) + 4 * path_points(scene) + members(scene) + text / 64
}

fn values(tree: &Value) -> usize {
    1 + match tree {
        Value::Array(items) => items.iter().map(values).sum(),
        Value::Object(table) => table.values().map(values).sum(),
        _ => 0,
    }
}
