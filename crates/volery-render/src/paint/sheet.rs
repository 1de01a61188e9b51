//! Outlines and fills of what stands still.

use glam::{DVec3, Vec2};
use tiny_skia::{
    Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, StrokeDash, Transform,
};
use volery::scene::{Obstacle, Ring};

use super::camera::{Camera, Region};
use super::{Picture, Size};
use crate::floor::Marking;
use crate::guides::vector;
use crate::{Rgb, Scenery, Theme, mix};

/// About how many pixels a path may reach. Much further out, `tiny_skia` rounds so badly that it panics.
const FAR: f32 = 250_000.0;

/// A surface for outlines and fills given in the world's coordinates.
pub(super) struct Sheet {
    camera: Camera,
    scenery: Scenery,
    size: Size,
    /// None until something is drawn, which in many scenes nothing is.
    pixmap: Option<Pixmap>,
    /// The width of an outline, in pixels.
    pen: f32,
}

impl Sheet {
    pub fn new(camera: Camera, size: Size, scenery: Scenery) -> Self {
        Self { camera, scenery, size, pixmap: None, pen: size.pen() }
    }

    fn pixmap(&mut self) -> &mut Pixmap {
        self.pixmap.get_or_insert_with(|| {
            let mut pixmap =
                Pixmap::new(self.size.width(), self.size.height()).expect("a size is never empty or vast");
            pixmap.fill(opaque(self.scenery.background));
            pixmap
        })
    }

    /// A crowd's floor: the part of it that is within the `plan`, what is marked on it, and its walls.
    pub fn floor(&mut self, plan: &[Ring], markings: &[Marking], walls: &[[[f64; 2]; 2]]) {
        if let Some(floor) = self.figure(plan, 0.0) {
            let solid = opaque(self.scenery.solid);
            self.pixmap().fill(solid);
            self.fill(&floor, self.scenery.background);
        }
        for marking in markings {
            let Some(path) = self.figure(&marking.rings, marking.radius) else { continue };
            let [inside, outline] = [marking.fill, marking.line].map(|opacity| brush(marking.color, opacity));
            let dash = StrokeDash::new(vec![4.0 * self.pen; 2], 0.0).filter(|_| marking.dashed);
            let pen = Stroke { width: self.pen, dash, ..Stroke::default() };
            self.pixmap().fill_path(&path, &inside, FillRule::EvenOdd, Transform::identity(), None);
            self.pixmap().stroke_path(&path, &outline, &pen, Transform::identity(), None);
        }
        for ends in walls {
            self.line(ends.map(|end| vector(&end)), self.scenery.outline);
        }
    }

    pub fn obstacle(&mut self, obstacle: &Obstacle, shift: DVec3) {
        let bounds = Region::between(obstacle.bounds().map(|corner| DVec3::from(corner) + shift));
        let path = match obstacle {
            Obstacle::Circle { radius, .. } | Obstacle::Sphere { radius, .. } => {
                self.circle(bounds.center, *radius)
            }
            Obstacle::Box { .. } => self.polygon([0, 1, 3, 2].map(|index| bounds.corner(index))),
            Obstacle::Polygon { points } => self.polygon(points.iter().map(|point| vector(point) + shift)),
        };
        let sheet = Rect::from_xywh(0.0, 0.0, self.size.width() as f32, self.size.height() as f32);
        let shows = |path: &Path| sheet.is_some_and(|sheet| sheet.intersect(&path.bounds()).is_some());
        if let Some(path) = path.filter(shows) {
            self.fill(&path, self.scenery.solid);
            self.stroke(&path, self.scenery.outline);
        }
    }

    /// A ruled floor that shows the perspective, and the edges of a 3D world that `is_bounded`.
    pub fn room(&mut self, theme: Theme, is_bounded: bool) {
        let room = self.camera.region;
        let shade = |color, opacity| mix(theme.background(), color, opacity);
        if let Some(floor) = self.polygon([0, 1, 5, 4].map(|index| room.corner(index))) {
            self.fill(&floor, theme.floor());
        }
        let tile = room.half.x.max(room.half.z) / 5.0;
        for (axis, across) in [(0, 4), (2, 1)] {
            let tiles = (2.0 * room.half[axis] / tile).round();
            for line in 1..tiles as u32 {
                let along = (room.corner(1 << axis) - room.corner(0)) * f64::from(line) / tiles;
                self.line(
                    [room.corner(0) + along, room.corner(across) + along],
                    shade(theme.outline(), theme.pick(0.36, 0.24)),
                );
            }
        }
        if !is_bounded {
            return;
        }
        for (corner, bit) in (0..8).flat_map(|corner| [1, 2, 4].map(|bit| (corner, bit))) {
            let ends = [room.corner(corner), room.corner(corner | bit)];
            if let (0, Some(middle)) = (corner & bit, self.camera.project(ends[0].midpoint(ends[1]))) {
                self.line(ends, shade(theme.outline(), 0.25 + 0.45 * self.camera.clarity(middle.depth)));
            }
        }
    }

    fn at(&self, point: DVec3) -> Option<Vec2> {
        self.camera.project(point).map(|spot| spot.at.clamp(Vec2::splat(-2.0 * FAR), Vec2::splat(2.0 * FAR)))
    }

    /// A vast circle becomes a smaller one with the same nearest point, which looks no different.
    fn circle(&self, center: DVec3, radius: f64) -> Option<Path> {
        let drawn = radius.min(f64::from(FAR) / self.camera.scale);
        let at = self.at(center.move_towards(self.camera.region.center, radius - drawn))?;
        PathBuilder::from_circle(at.x, at.y, (drawn * self.camera.scale) as f32)
    }

    fn polygon(&self, corners: impl IntoIterator<Item = DVec3>) -> Option<Path> {
        let mut path = PathBuilder::new();
        for corner in corners {
            let at = self.at(corner)?;
            if path.is_empty() { path.move_to(at.x, at.y) } else { path.line_to(at.x, at.y) }
        }
        path.close();
        path.finish()
    }

    /// One path of several rings, as a [`Marking`] has them.
    fn figure(&self, rings: &[Ring], radius: f64) -> Option<Path> {
        let mut path = PathBuilder::new();
        for ring in rings {
            match ring[..] {
                [center] => path.push_path(&self.circle(vector(&center), radius)?),
                [from, to] => {
                    let (from, to) = (self.at(vector(&from))?, self.at(vector(&to))?);
                    path.move_to(from.x, from.y);
                    path.line_to(to.x, to.y);
                }
                _ => path.push_path(&self.polygon(ring.iter().map(|corner| vector(corner)))?),
            }
        }
        path.finish()
    }

    fn line(&mut self, ends: [DVec3; 2], color: Rgb) {
        if let Some(path) = self.polygon(ends) {
            self.stroke(&path, color);
        }
    }

    fn fill(&mut self, path: &Path, color: Rgb) {
        self.pixmap().fill_path(path, &brush(color, 1.0), FillRule::EvenOdd, Transform::identity(), None);
    }

    fn stroke(&mut self, path: &Path, color: Rgb) {
        let pen = Stroke {
            width: self.pen,
            line_cap: LineCap::Round,
            line_join: LineJoin::Round,
            ..Stroke::default()
        };
        self.pixmap().stroke_path(path, &brush(color, 1.0), &pen, Transform::identity(), None);
    }

    pub fn into_picture(self) -> Picture {
        let Self { size, scenery, pixmap, .. } = self;
        let pixels = match pixmap {
            Some(pixmap) => {
                pixmap.data().as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect()
            }
            None => [scenery.background].repeat(size.area()),
        };
        Picture { size, pixels }
    }
}

fn opaque([red, green, blue]: Rgb) -> Color {
    Color::from_rgba8(red, green, blue, u8::MAX)
}

fn brush([red, green, blue]: Rgb, opacity: f32) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (255.0 * opacity) as u8);
    paint
}
