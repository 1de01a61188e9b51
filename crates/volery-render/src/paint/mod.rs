//! Painting frames into pixels.

mod backdrop;
mod camera;
mod raster;
mod sheet;
mod size;
mod solids;
mod sprite;
mod trails;
mod walker;

use glam::{DVec3, Vec2, Vec3};
use rayon::prelude::*;
use volery::scene::Edges;
use volery::{Frame, Scene};

use self::backdrop::Backdrop;
use self::camera::Region;
use self::raster::SHAPES_PER_THREAD;
pub use self::size::Size;
use self::sprite::Sprite;
use self::trails::Trails;
use self::walker::Ladybird;
use crate::motion::Turning;
use crate::{Palette, Rgb, Theme, ladybird, shape};

/// The steps in which a following camera makes up most of its lag.
const CAMERA_LAG: f64 = 40.0;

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
    turning: Turning,
}

impl Painter {
    /// A painter for `scene`, with the colouring and the trails of its `view`.
    pub fn new(scene: &Scene, theme: Theme, size: Size) -> Self {
        let (corner, extent) = (DVec3::from(scene.world.corner()), DVec3::from(scene.world.extent()));
        let world = Region { center: corner + extent / 2.0, half: extent / 2.0 };
        let period = (scene.world.edges == Edges::Wrap).then_some(extent);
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
            turning: Turning::default(),
        }
    }

    /// Follows a scene that edits may have changed. It keeps its own `view`.
    pub fn adopt(&mut self, scene: &Scene) {
        let old = &self.scene;
        if (&scene.world, &scene.groups, &scene.obstacles, &scene.measure, scene.dt)
            == (&old.world, &old.groups, &old.obstacles, &old.measure, old.dt)
        {
            return;
        }
        let goes_on = scene.world == old.world && scene.groups.len() >= old.groups.len();
        let (theme, size) = (self.palette.theme, self.backdrop.picture.size);
        let mut next = Self::new(&Scene { view: old.view.clone(), ..scene.clone() }, theme, size);
        if goes_on {
            next.backdrop = Backdrop::new(&next.scene, &next.palette, size, self.backdrop.camera.region);
            (next.trails, next.painted) = (self.trails.take(), self.painted);
        }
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

    /// Whether the trails of a picture at the moment `due` need a [trace](Self::trace) at `step`.
    pub fn wants_trace(&self, step: u64, due: f64) -> bool {
        self.trails.as_ref().is_some_and(|trails| trails.wants(step as f64, due))
    }

    /// Extends the trails to a frame that is not painted itself.
    pub fn trace(&mut self, frame: &Frame) {
        self.extend_trails(frame, frame.step as f64, &self.lengths(frame));
    }

    /// Paints the world at `moment`, which is counted in steps and lies within the step that led to `frame`.
    pub fn paint(&mut self, frame: &Frame, moment: f64) -> Picture {
        if roams(&self.scene) {
            self.follow(frame, moment);
        }
        self.painted = Some(moment);
        let lengths = self.lengths(frame);
        let mut picture = self.backdrop.picture.clone();
        self.extend_trails(frame, moment, &lengths);
        if let Some(trails) = &mut self.trails {
            trails.paint(&mut picture, &self.backdrop, &lengths);
        }

        let camera = &self.backdrop.camera;
        let wrapped = (camera.is_flat() && self.scene.world.edges == Edges::Wrap).then(|| camera.frame());
        if self.scene.is_crowd() {
            self.paint_walkers(&mut picture, frame, moment, wrapped);
            return picture;
        }
        let backdrop = &self.backdrop;
        marks(frame, moment, self.scene.dt, &self.palette)
            .map(|mark| Sprite::new(&mark, backdrop, lengths[usize::from(mark.group)]))
            .collect_into_vec(&mut self.sprites);
        if !backdrop.camera.is_flat() {
            // Depths are positive, so their bits are in the same order.
            self.sprites.par_sort_unstable_by_key(|sprite| std::cmp::Reverse(sprite.depth.to_bits()));
        }
        raster::paint(&mut picture.pixels, picture.size, &backdrop.clip, &self.sprites, |band, sprite| {
            sprite.paint(band, wrapped);
        });
        picture
    }

    fn paint_walkers(
        &mut self,
        picture: &mut Picture,
        frame: &Frame,
        moment: f64,
        wrapped: Option<[Vec2; 2]>,
    ) {
        self.turning.note(frame.step, frame.ids.iter().copied().zip(frame.headings.iter().copied()));
        let (Backdrop { camera, clip, .. }, turning) = (&self.backdrop, &self.turning);
        let bodies = frame.radii.par_iter().zip(&frame.headings);
        let walkers = marks(frame, moment, self.scene.dt, &self.palette).zip(bodies);
        let ladybirds = walkers.filter_map(|(mark, (radius, &heading))| {
            let heading = turning.heading(mark.id, heading, frame.step as f64 - moment);
            Some(Ladybird {
                at: camera.project(mark.position)?.at,
                forward: camera.turn(vector(&heading)),
                radius: (radius * camera.scale) as f32,
                color: mark.color,
            })
        });
        let (ladybirds, parts) = (ladybirds.collect::<Vec<_>>(), ladybird::parts(self.palette.theme));
        raster::paint(&mut picture.pixels, picture.size, clip, &ladybirds, |band, walker| {
            raster::each_copy(walker.at, walker.reach(), wrapped, |at| walker.paint_at(band, at, &parts));
        });
    }

    fn follow(&mut self, frame: &Frame, moment: f64) {
        let Some(flock) = Region::of_flock(frame) else { return };
        let share = self.painted.map_or(1.0, |painted| 1.0 - ((painted - moment) / CAMERA_LAG).exp());
        let view = self.backdrop.camera.region.following(&flock, &self.world, share);
        self.backdrop = Backdrop::new(&self.scene, &self.palette, self.backdrop.picture.size, view);
    }

    fn extend_trails(&mut self, frame: &Frame, moment: f64, lengths: &[f32]) {
        if let Some(trails) = &mut self.trails {
            let marks = marks(frame, moment, self.scene.dt, &self.palette).collect();
            trails.extend(moment, marks, &self.backdrop, lengths);
        }
    }

    /// Each group's drawn length, in pixels at a depth of 1.
    fn lengths(&self, frame: &Frame) -> Vec<f32> {
        let area = (self.backdrop.clip.columns.len() * self.backdrop.clip.rows.len()) as f64;
        let longest = (self.backdrop.picture.size.area() as f64).sqrt() / 2.0;
        let lengths = self.scene.groups.values().map(|group| {
            let to_scale = shape::length(group, &self.scene.world) * self.backdrop.camera.scale;
            to_scale.max(shape::least_pixels(group, frame.ids.len(), area)).min(longest) as f32
        });
        lengths.collect()
    }
}

/// Whether the camera follows the agents. A crowd's view keeps to the world's box.
fn roams(scene: &Scene) -> bool {
    scene.world.edges == Edges::Open && !scene.is_crowd()
}

/// The agents at `moment`. A step moves them along their new velocities, so going back along those is exact.
fn marks(
    frame: &Frame,
    moment: f64,
    dt: f64,
    palette: &Palette,
) -> impl IndexedParallelIterator<Item = Mark> {
    let early = frame.step as f64 - moment;
    (0..frame.ids.len()).into_par_iter().with_min_len(SHAPES_PER_THREAD).map(move |row| {
        let agent = frame.row(row);
        let pace = vector(agent.velocity) * dt;
        Mark {
            position: vector(agent.position) - pace * early,
            pace: pace.as_vec3(),
            id: agent.id,
            group: frame.groups[row],
            color: match frame.headings.get(row) {
                Some(&heading) => palette.walker(agent.group, heading, agent.velocity),
                None => palette.color(agent.group, agent.velocity),
            },
        }
    })
}

/// Two or three coordinates as a vector, with z = 0 in 2D.
#[inline]
fn vector(coordinates: &[f64]) -> DVec3 {
    DVec3::new(coordinates[0], coordinates[1], coordinates.get(2).copied().unwrap_or(0.0))
}
