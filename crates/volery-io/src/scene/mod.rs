//! From a scene's name or file, and settings over it, to a world.

mod saved;
mod source;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use volery::scene::{Agents, Setting};
use volery::slab::{Peers, Slab};
use volery::{Scene, World};

use self::source::Source;
use crate::agents::blame_walker;
use crate::{Error, Place, Result, read_agents, read_walkers, row, text};

/// The largest scene file. Agents by the million belong in a table beside it.
pub const MAX_SCENE_BYTES: u64 = 64 << 20;

/// A scene that is ready to run and remembers where it came from, so that errors can point there.
#[derive(Clone, Debug)]
pub struct LoadedScene {
    /// The scene, with its settings applied and its agent tables read in.
    pub scene: Scene,
    /// The files that it was read from.
    pub inputs: Vec<PathBuf>,
    source: Source,
    settings: Vec<Setting>,
    /// Each table of walkers, after the key that names it.
    tables: Vec<(String, PathBuf)>,
}

impl LoadedScene {
    /// Opens a built-in scene by its name, a scene file (TOML, or the JSON of Brakeza3D), the one that a
    /// trajectory carries, or a `.snapshot`, and applies `settings` in order. A name such as `sweep.csv:17` stands for [that run](row) of a sweep.
    ///
    /// A file named in the scene (a table, a floor plan or parameters) is relative to the scene's file; one
    /// named in a setting is relative to the working folder.
    ///
    /// # Errors
    /// If a file cannot be read, or the scene, a table or a setting is at fault.
    pub fn open(name: impl AsRef<Path>, settings: &[Setting]) -> Result<Self> {
        let Some((table, run)) = row::split(name.as_ref()) else {
            return Self::load(Source::open(name.as_ref())?, settings);
        };
        let (scene, own) = row::read(table, run)?;
        let mut loaded = Self::load(Source::open(&scene)?.at_start()?, &[&own, settings].concat())?;
        loaded.inputs.push(table.into());
        Ok(loaded)
    }

    /// The scene as it would have been opened with `more` settings after its own.
    ///
    /// # Errors
    /// As for [`LoadedScene::open`].
    pub fn with(&self, more: &[Setting]) -> Result<Self> {
        Self::load(self.source.clone(), &[&self.settings, more].concat())
    }

    /// The built-in scene or the file that it came from.
    pub fn name(&self) -> &Path {
        &self.source.name
    }

    /// The settings that it was opened with.
    pub fn settings(&self) -> &[Setting] {
        &self.settings
    }

    /// Like [`LoadedScene::open`], for a scene's text that stands in no file. Errors call it `name`.
    ///
    /// # Errors
    /// As for [`LoadedScene::open`].
    pub fn from_text(name: &str, text: String, settings: &[Setting]) -> Result<Self> {
        Self::load(Source { name: name.into(), text, ..Source::default() }, settings)
    }

    /// A scene that is in memory already. Errors call it `name`.
    pub fn from_scene(name: &str, scene: Scene) -> Self {
        let source = Source { name: name.into(), scene: Some(Arc::new(scene.clone())), ..Source::default() };
        Self { scene, inputs: Vec::new(), source, settings: Vec::new(), tables: Vec::new() }
    }

    /// Like [`LoadedScene::world`], for one rank's slab of it.
    ///
    /// # Errors
    /// If the engine cannot set the scene up, or split it.
    pub fn slab(&self, peers: Arc<dyn Peers>) -> Result<Slab> {
        let blame = |cause: volery::Error| {
            let depth = |path: &str| keys(path).count().min(keys(&cause.key).count());
            let is_set =
                self.settings.iter().any(|set| shared_keys(&set.path, &cause.key) == depth(&set.path));
            if is_set { blame_setting(cause, &self.settings) } else { self.blame(cause) }
        };
        let Some(saved) = &self.source.saved else { return Slab::new(&self.scene, peers).map_err(blame) };
        let mut slab = saved.read(|saved| Slab::restore(saved, peers))?;
        self.new_edits().map_or(Ok(()), |edits| slab.schedule(edits)).map_err(blame)?;
        slab.edit(|saved| self.bring_up(saved)).map_err(blame)?;
        Ok(slab)
    }

    /// The scene's world at step 0, or a snapshot's as it was saved.
    ///
    /// # Errors
    /// If the engine cannot set the scene up.
    pub fn world(&self) -> Result<World> {
        if let Some(saved) = &self.source.saved {
            return self.resumed(saved);
        }
        World::new(&self.scene).map_err(|cause| {
            if let Some(error) = self.blame_row(&cause) {
                return error;
            }
            // A setting can break a key far from its own, so only a trial without any can tell.
            let fails_alone = || {
                let alone = Self::load(self.source.clone(), &[]);
                alone.is_ok_and(|alone| World::new(&alone.scene).is_err_and(|error| error == cause))
            };
            if self.settings.is_empty() || fails_alone() {
                self.source.blame(cause)
            } else {
                blame_setting(cause, &self.settings)
            }
        })
    }

    /// Points at the line of the scene's text that `cause` is about.
    pub fn blame(&self, cause: volery::Error) -> Error {
        self.source.blame(cause)
    }

    /// Points at a table's line, if the key at fault is one of its rows.
    fn blame_row(&self, cause: &volery::Error) -> Option<Error> {
        let (key, row) = cause.key.rsplit_once('.')?;
        let (_, path) = self.tables.iter().find(|(table, _)| table == key)?;
        blame_walker(path, row.parse().ok()?, cause.clone().into())
    }

    fn load(source: Source, settings: &[Setting]) -> Result<Self> {
        let folder = source.name.with_file_name("");
        let mut inputs = Vec::from_iter(source.is_file.then(|| source.name.clone()));
        let mut read = |path: PathBuf| {
            let text = text::read(&path, MAX_SCENE_BYTES).map_err(|error| error.cause);
            inputs.push(path);
            text
        };
        let scene = if let Some(scene) = &source.scene {
            Ok(Scene::clone(scene))
        } else if source.is_json() {
            Scene::from_brakeza(&source.text)
        } else {
            Scene::from_toml_with(&source.text, &mut |name| read(folder.join(name)))
        };
        let mut scene = scene.map_err(|error| source.place(error))?;
        let fitted = Some(scene.world.clone())
            .filter(|world| source.saved.is_none() && scene.is_crowd() && *world == scene.fitted_world());
        if !settings.is_empty() {
            let applied = scene.apply_with(settings, &mut |name| read(name.into()));
            applied.map_err(|cause| blame_setting(cause, settings))?;
        }
        let mut tables = Vec::new();
        let dimensions = scene.dimensions();
        for (name, group) in &mut scene.groups {
            let Some(Agents::File(file)) = &group.agents else { continue };
            let key = format!("groups.{name}.agents");
            let is_set = settings.iter().any(|set| shared_keys(&set.path, &key) == keys(&set.path).count());
            let path = if is_set { file.into() } else { folder.join(file) };
            let rows = if group.model.walker().is_some() {
                tables.push((key.clone(), path.clone()));
                read_walkers(&path)
            } else {
                read_agents(&path, dimensions)
            };
            let rows = rows.map_err(|error| match error {
                Error { place: Some(_), .. } => error,
                Error { cause, .. } if is_set => blame_setting(volery::Error { key, ..cause }, settings),
                Error { cause, .. } => source.blame(volery::Error { key, ..cause }),
            })?;
            group.agents = Some(Agents::Rows(rows));
            inputs.push(path);
        }
        // A world that was fitted round the walkers has yet to see those in files, unless a setting sized it.
        let has_read = inputs.len() > usize::from(source.is_file);
        if fitted.is_some_and(|was| {
            has_read && (&was.size, &was.origin) == (&scene.world.size, &scene.world.origin)
        }) {
            scene.world = scene.fitted_world();
        }
        Ok(Self { scene, inputs, source, settings: settings.to_vec(), tables })
    }
}

/// Blames the last of the settings whose paths come nearest to the key at fault.
fn blame_setting(cause: volery::Error, settings: &[Setting]) -> Error {
    let nearest = settings.iter().max_by_key(|setting| shared_keys(&setting.path, &cause.key));
    Error { cause, place: nearest.map(|setting| Box::new(Place::Setting(setting.clone()))) }
}

/// How many keys two dotted paths start with in common.
fn shared_keys(one: &str, other: &str) -> usize {
    keys(one).zip(keys(other)).take_while(|(one, other)| one == other).count()
}

/// The parts of a dotted path. A group's name that has dots makes several, whether or not it stands in quotes.
fn keys(path: &str) -> impl Iterator<Item = &str> {
    path.split('.').map(|key| key.trim_matches('"'))
}
