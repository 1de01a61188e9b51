//! A flock's agents: meshes where they are large enough, and else triangles or specks.

use glam::{Vec2, Vec3};
use rayon::prelude::*;
use volery::scene::{Edges, Mesh};
use volery::{Frame, Scene};

use super::bodies::{self, Body};
use super::raster::{self, SHAPES_PER_THREAD};
use super::sprite::Sprite;
use super::{Mark, Painter, Picture, ground};
use crate::light::SPECK_LENGTH;
use crate::objects::has_meshes;
use crate::{mesh, motion};

/// The agents of a larger group are specks at any size. As meshes they would take seconds, and hide each other.
const MOST_MESHES: usize = 100_000;

/// How an agent is drawn, if it has a mesh.
#[derive(Clone, Copy)]
struct Figure {
    mesh: Mesh,
    /// In pixels at a depth of 1.
    length: f32,
    /// Any shorter in the picture, and it is a speck.
    least: f32,
}

impl Painter {
    /// `lengths` are the groups', in pixels at a depth of 1. Returns the depths, if any mesh has changed them.
    pub(super) fn paint_flock(
        &mut self,
        picture: &mut Picture,
        (frame, moment): (&Frame, f64),
        lengths: &[f32],
    ) -> Option<Vec<f32>> {
        let mut sprites = std::mem::take(&mut self.sprites);
        let (scene, backdrop, camera) = (&self.scene, &self.backdrop, &self.backdrop.camera);
        let figures = figures(scene, lengths);
        let figure = |mark: &Mark| {
            let figure = figures[usize::from(mark.group)]?;
            Some(self.cast.object(scene, mark.id).map_or(figure, |object| Figure {
                mesh: object.mesh,
                length: (2.0 * object.scale * camera.scale) as f32,
                least: SPECK_LENGTH,
            }))
        };
        let turn =
            |row| motion::rotation(self.tracker.pose(row, frame.step as f64 - moment), frame.dimensions);
        let mark = self.marker(frame, moment);
        let rows = || (0..frame.ids.len()).into_par_iter().with_min_len(SHAPES_PER_THREAD);

        ground::shadows(picture, backdrop, &self.palette, frame.ids.len(), |row| {
            let mark = mark(row);
            (mark.position, figure(&mark).map_or(0.0, |figure| figure.length))
        });
        let may_be_mesh = |&row: &usize| {
            figures[usize::from(frame.groups[row])].is_some_and(|figure| figure.least.is_finite())
                || self.cast.object(scene, frame.ids[row]).is_some()
        };
        let bodies = rows().filter(may_be_mesh).filter_map(|row| {
            let mark = mark(row);
            let Figure { mesh, length, least } = figure(&mark)?;
            let is_large = length > 0.0 && length >= least * camera.depth(camera.seen(mark.position));
            is_large.then(|| Body::new(camera, (mark.position, turn(row)), mesh, length / 2.0, mark.color))
        });
        let bodies: Vec<Body> = bodies.collect();
        let depths = (!bodies.is_empty()).then(|| {
            let (mut depths, haze) = (backdrop.all_depths(), self.palette.scenery.background);
            bodies::paint(picture, &mut depths, (camera, &backdrop.clip), &bodies, haze);
            depths
        });

        let hiding = depths.as_deref().unwrap_or(&backdrop.depths);
        let sprite = |row| {
            let mark = mark(row);
            let Some(Figure { mesh, length, least }) = figure(&mark) else {
                return Some(Sprite::triangle(&mark, backdrop, lengths[usize::from(mark.group)]));
            };
            let spot = camera.project(mark.position)?;
            let length = Some(length / spot.depth).filter(|&length| 0.0 < length && length < least)?;
            // A bird shows more of its wings as it banks, which sends dark waves through a turning flock.
            let [edge_on, face_on] = mesh::silhouette(mesh);
            let facing = (camera.attitude * (turn(row) * Vec3::Y)).z.abs();
            let area = length * length * (edge_on + (face_on - edge_on) * facing);
            let shows = !backdrop.hides(hiding, spot);
            shows.then(|| Sprite::speck(spot.at, area, mark.color, camera.clarity(spot.depth)))
        };
        rows().map(|row| sprite(row).unwrap_or_default()).collect_into_vec(&mut sprites);
        let wrapped = self.wrapped();
        raster::paint(&mut picture.pixels, picture.size, &backdrop.clip, &sprites, |band, sprite| {
            sprite.paint(band, wrapped);
        });
        drop(mark);
        self.sprites = sprites;
        depths
    }

    /// The pixels of a 2D world, if its edges wrap.
    pub(super) fn wrapped(&self) -> Option<[Vec2; 2]> {
        let camera = &self.backdrop.camera;
        (camera.is_flat() && self.scene.world.edges == Edges::Wrap).then(|| camera.frame())
    }
}

/// The figure of each group's agents that are not objects; none for triangles.
fn figures(scene: &Scene, lengths: &[f32]) -> Vec<Option<Figure>> {
    let figures = scene.groups.values().zip(lengths).map(|(group, &length)| {
        let least = if group.population() > MOST_MESHES { f32::INFINITY } else { SPECK_LENGTH };
        has_meshes(scene, group).then(|| Figure { mesh: group.shape(), length, least })
    });
    figures.collect()
}
