//! Painting frames into pixels.

mod backdrop;
mod bodies;
mod camera;
mod flock;
mod ground;
mod raster;
mod sheet;
mod size;
mod solids;
mod sprite;
mod trails;
mod walker;
mod wire;

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use volery::pose::Tracker;
use volery::scene::Edges;
use volery::{Frame, Scene};

use self::backdrop::Backdrop;
use self::camera::Region;
use self::raster::SHAPES_PER_THREAD;
pub use self::size::Size;
use self::sprite::Sprite;
use self::trails::Trails;
use self::walker::Walker;
use crate::guides::{self, roams, vector};
use crate::objects::{Cast, has_meshes};
use crate::{Palette, Rgb, Theme, figure, shape};

/// The steps in which a following camera makes up most of its lag.
const CAMERA_LAG: f64 = 40.0;
/// The steps before a picture from which agents are watched, to know how they bank.
const LEAD: f64 = 30.0;
/// In a larger flock, watching would cost more than it shows.
const MOST_WATCHED: usize = 300_000;

/// A painted frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// Its width and height.
    pub size: Size,
    /// Its rows, from the top.
    pub pixels: Vec<Rgb>,
}

/// An agent at the moment that is painted.
#[derive(Clone, Copy)]
struct Mark {
    position: DVec3,
    /// How far it goes in a step.
    pace: Vec3,
    id: u32,
    group: u16,
    color: Rgb,
}

/// Paints one run's frames, in order. It keeps what lasts between them: the backdrop and the trails.
pub struct Painter {
    scene: Scene,
    palette: Palette,
    world: Region,
    backdrop: Backdrop,
    trails: Option<Trails>,
    /// The moment of the last picture, in steps.
    painted: Option<f64>,
    sprites: Vec<Sprite>,
    cast: Cast,
    /// Whether any agent is more than a triangle, which simply points along its velocity.
    is_posed: bool,
    /// Whether a picture shows how they bank.
    banks: bool,
    tracker: Tracker,
    /// The step at which the tracker last saw the agents.
    watched: Option<u64>,
}

impl Painter {
    /// A painter for `scene`, with the colouring and the trails of its `view`.
    pub fn new(scene: &Scene, theme: Theme, size: Size) -> Self {
        let world = Region::between(guides::frame(scene));
        let period = (scene.world.edges == Edges::Wrap).then(|| scene.world.extent().into());
        let trails = || Trails::new(scene.view.trails, period, roams(scene), size);
        let palette = Palette::new(scene, theme);
        Self {
            scene: scene.clone(),
            world,
            backdrop: Backdrop::new(scene, &palette, size, world),
            palette,
            trails: (scene.view.trails > 0).then(trails),
            painted: None,
            sprites: Vec::new(),
            cast: Cast::new(scene),
            is_posed: scene.is_crowd() || scene.groups.values().any(|group| has_meshes(scene, group)),
            banks: scene.dimensions() == 3 && scene.population() < MOST_WATCHED,
            tracker: Tracker::default(),
            watched: None,
        }
    }

    /// Follows a scene that edits may have changed. It keeps its own `view`.
    pub fn adopt(&mut self, scene: &Scene) {
        let old = &self.scene;
        if (&scene.world, &scene.groups, &scene.obstacles, &scene.objects, &scene.measure, scene.dt)
            == (&old.world, &old.groups, &old.obstacles, &old.objects, &old.measure, old.dt)
        {
            return;
        }
        let goes_on = (&scene.world, guides::frame(scene)) == (&old.world, guides::frame(old))
            && scene.groups.len() >= old.groups.len();
        let (theme, size) = (self.palette.theme, self.backdrop.picture.size);
        let mut next = Self::new(&Scene { view: old.view.clone(), ..scene.clone() }, theme, size);
        if goes_on {
            next.backdrop = Backdrop::new(&next.scene, &next.palette, size, self.backdrop.camera.region);
            (next.trails, next.painted) = (self.trails.take(), self.painted);
        }
        (next.tracker, next.watched) = (std::mem::take(&mut self.tracker), self.watched);
        *self = next;
    }

    /// The scene that it paints.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The colours that it paints with.
    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    /// Whether a picture at the moment `due` needs a [trace](Self::trace) at `step`, for its trails or banking.
    pub fn wants_trace(&self, step: u64, due: f64) -> bool {
        let is_stale = self.watched.is_none_or(|last| step as f64 >= last as f64 + trails::STRIDE);
        (step as f64 + LEAD > due && is_stale && self.banks)
            || self.trails.as_ref().is_some_and(|trails| trails.wants(step as f64, due))
    }

    /// Takes note of a frame that is not painted itself.
    pub fn trace(&mut self, frame: &Frame) {
        self.note(frame, frame.step as f64, &self.lengths(frame));
    }

    /// Paints the world at `moment`, which is counted in steps and lies within the step that led to `frame`.
    pub fn paint(&mut self, frame: &Frame, moment: f64) -> Picture {
        if roams(&self.scene) {
            self.follow(frame, moment);
        }
        self.painted = Some(moment);
        let lengths = self.lengths(frame);
        let mut picture = self.backdrop.picture.clone();
        self.note(frame, moment, &lengths);
        if let Some(trails) = &mut self.trails {
            trails.paint(&mut picture, &self.backdrop, &lengths);
        }

        if self.scene.is_crowd() {
            self.paint_walkers(&mut picture, frame, moment);
            return picture;
        }
        let depths = self.paint_flock(&mut picture, (frame, moment), &lengths);
        if !self.backdrop.camera.is_flat() {
            self.backdrop.paint_guides(&mut picture, depths.as_deref());
        }
        picture
    }

    fn paint_walkers(&self, picture: &mut Picture, frame: &Frame, moment: f64) {
        let (Backdrop { camera, clip, .. }, wrapped) = (&self.backdrop, self.wrapped());
        let mark = self.marker(frame, moment);
        let walkers = frame.radii.par_iter().with_min_len(SHAPES_PER_THREAD).enumerate();
        let bodies = walkers.filter_map(|(row, radius)| {
            let (mark, pose) = (mark(row), self.tracker.pose(row, frame.step as f64 - moment));
            Some(Walker {
                at: camera.project(mark.position)?.at,
                forward: camera.turn(Vec3::from(pose.forward).as_dvec3()),
                radius: (radius * camera.scale) as f32,
                color: mark.color,
            })
        });
        let (bodies, parts) =
            (bodies.collect::<Vec<_>>(), figure::parts(self.scene.view.figure, self.palette.theme));
        raster::paint(&mut picture.pixels, picture.size, clip, &bodies, |band, walker| {
            raster::each_copy(walker.at, walker.reach(), wrapped, |at| walker.paint_at(band, at, &parts));
        });
    }

    fn follow(&mut self, frame: &Frame, moment: f64) {
        let Some(flock) = Region::of_flock(frame) else { return };
        let share = self.painted.map_or(1.0, |painted| 1.0 - ((painted - moment) / CAMERA_LAG).exp());
        let view = self.backdrop.camera.region.following(&flock, &self.world, share);
        self.backdrop = Backdrop::new(&self.scene, &self.palette, self.backdrop.picture.size, view);
    }

    /// Lets the tracker and the trails catch up.
    fn note(&mut self, frame: &Frame, moment: f64, lengths: &[f32]) {
        if self.is_posed && (self.watched != Some(frame.step) || self.tracker.ids() != frame.ids) {
            self.tracker.follow_frame(frame, &self.scene);
            self.watched = Some(frame.step);
        }
        if let Some(mut trails) = self.trails.take() {
            let rows = (0..frame.ids.len()).into_par_iter().with_min_len(SHAPES_PER_THREAD);
            trails.extend(moment, rows.map(self.marker(frame, moment)).collect(), &self.backdrop, lengths);
            self.trails = Some(trails);
        }
    }

    /// From a row to its agent at `moment`. A step moves agents along their new velocities, so going back along
    /// those is exact.
    fn marker(&self, frame: &Frame, moment: f64) -> impl Fn(usize) -> Mark + Sync + Send {
        let (scene, early) = (&self.scene, frame.step as f64 - moment);
        let times: Vec<f64> = scene.groups.values().map(|group| scene.dt * scene.pace(group)).collect();
        #[inline(always)]
        move |row| {
            let agent = frame.row(row);
            let pace = vector(agent.velocity) * times[agent.group];
            let own = self.cast.object(scene, agent.id).and_then(|object| object.color);
            Mark {
                position: vector(agent.position) - pace * early,
                pace: pace.as_vec3(),
                id: agent.id,
                group: frame.groups[row],
                color: match (own, frame.headings.get(row)) {
                    (Some(color), _) => color.0,
                    (None, Some(&heading)) => self.palette.walker(agent.group, heading, agent.velocity),
                    (None, None) => self.palette.color(agent.group, agent.velocity),
                },
            }
        }
    }

    /// Each group's drawn length, in pixels at a depth of 1.
    fn lengths(&self, frame: &Frame) -> Vec<f32> {
        let area = (self.backdrop.clip.columns.len() * self.backdrop.clip.rows.len()) as f64;
        let longest = (self.backdrop.picture.size.area() as f64).sqrt() / 2.0;
        let lengths = self.scene.groups.values().map(|group| {
            let to_scale = shape::length(group, &self.scene.world) * self.backdrop.camera.scale;
            to_scale.max(shape::least_pixels(group, &self.scene.world, frame.ids.len(), area)).min(longest)
                as f32
        });
        lengths.collect()
    }
}
