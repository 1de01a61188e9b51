//! Obstacles in 3D. Casting rays gives their shading, and the depth at which they hide agents.

use glam::{DVec3, Vec2};
use volery::scene::Obstacle;

use super::Picture;
use super::camera::{Camera, Region};
use super::raster::Clip;
use crate::{Rgb, Theme, light, mix};

/// Where a pixel's rays pass through it, on a turned grid that smooths edges at any angle.
const SAMPLES: [[f32; 2]; 4] = [[0.375, 0.125], [0.875, 0.375], [0.625, 0.875], [0.125, 0.625]];

/// Paints obstacles, each moved by its offset, and returns the depth of the nearest at each pixel.
/// If the world `is_bounded`, only the parts inside it show.
pub(super) fn paint<'a>(
    picture: &mut Picture,
    camera: &Camera,
    obstacles: impl Iterator<Item = (&'a Obstacle, DVec3)>,
    is_bounded: bool,
    theme: Theme,
) -> Vec<f32> {
    let mut depths = vec![f32::INFINITY; picture.pixels.len()];
    let mut solids: Vec<Solid> = obstacles.map(|(obstacle, shift)| Solid::new(obstacle, shift)).collect();
    // From far to near, so that smooth edges blend with what lies behind them.
    let (eye, _) = camera.ray(Vec2::ZERO);
    let toward = camera.attitude.inverse() * camera.light;
    solids.sort_by(|a, b| b.bounds.center.distance(eye).total_cmp(&a.bounds.center.distance(eye)));
    for solid in solids {
        let Clip { columns, rows } = solid.pixels(camera, Clip::whole(picture.size));
        for (row, column) in rows.flat_map(|row| columns.clone().map(move |column| (row, column))) {
            let index = row * picture.size.width() as usize + column;
            let hits = SAMPLES.into_iter().filter_map(|sample| {
                let (eye, way) = camera.ray(Vec2::new(column as f32, row as f32) + Vec2::from(sample));
                let passage = solid.passage(eye, way)?;
                if is_bounded { passage.and(&through_box(&camera.region, eye, way)?) } else { Some(passage) }
            });
            let (mut count, mut facing, mut depth) = (0.0, 0.0, 0.0);
            for hit in hits.filter(|hit| hit.enter > 0.0 && (hit.enter as f32) < depths[index]) {
                (count, facing, depth) =
                    (count + 1.0, facing + hit.normal.as_vec3().dot(toward), hit.enter as f32);
            }
            if count > 0.0 {
                let coverage = count / SAMPLES.len() as f32;
                picture.pixels[index] = mix(picture.pixels[index], shade(facing / count, theme), coverage);
                if coverage == 1.0 {
                    depths[index] = depth;
                }
            }
        }
    }
    depths
}

/// The colour of a surface that faces the light by `facing`, from -1 to 1.
fn shade(facing: f32, theme: Theme) -> Rgb {
    let lit = light::exposure(facing);
    mix(theme.solid(), theme.outline(), if theme == Theme::Dark { 0.8 * lit } else { 0.8 * (1.0 - lit) })
}

struct Solid {
    bounds: Region,
    is_round: bool,
}

impl Solid {
    fn new(obstacle: &Obstacle, shift: DVec3) -> Self {
        let bounds = Region::between(obstacle.bounds().map(|corner| DVec3::from(corner) + shift));
        Self { bounds, is_round: matches!(obstacle, Obstacle::Sphere { .. }) }
    }

    /// The pixels of `picture` that it may cover.
    fn pixels(&self, camera: &Camera, picture: Clip) -> Clip {
        let corners = (0..8).try_fold((Vec2::MAX, Vec2::MIN), |(low, high), index| {
            camera.project(self.bounds.corner(index)).map(|spot| (low.min(spot.at), high.max(spot.at)))
        });
        corners.map(|(low, high)| picture.within(low, high)).unwrap_or(picture)
    }

    fn passage(&self, eye: DVec3, way: DVec3) -> Option<Passage> {
        if !self.is_round {
            return through_box(&self.bounds, eye, way);
        }
        let (from_center, radius) = (eye - self.bounds.center, self.bounds.half.x);
        let nearest = -from_center.dot(way) / way.length_squared();
        let inside = radius * radius - (from_center + way * nearest).length_squared();
        let half = (inside > 0.0).then(|| (inside / way.length_squared()).sqrt())?;
        let enter = nearest - half;
        Some(Passage { enter, leave: nearest + half, normal: (from_center + way * enter) / radius })
    }
}

/// The depths between which a ray is inside a shape, and the surface's direction where it enters.
#[derive(Clone, Copy)]
struct Passage {
    enter: f64,
    leave: f64,
    normal: DVec3,
}

impl Passage {
    /// The part that is inside both shapes.
    fn and(&self, other: &Self) -> Option<Self> {
        let last_in = if self.enter >= other.enter { self } else { other };
        let leave = self.leave.min(other.leave);
        (last_in.enter < leave).then_some(Self { leave, ..*last_in })
    }
}

fn through_box(region: &Region, eye: DVec3, way: DVec3) -> Option<Passage> {
    let [x, y, z] = std::array::from_fn(|axis| {
        let (middle, half) = ((region.center - eye)[axis] / way[axis], region.half[axis] / way[axis].abs());
        Passage {
            enter: middle - half,
            leave: middle + half,
            normal: DVec3::AXES[axis] * -way[axis].signum(),
        }
    });
    x.and(&y)?.and(&z)
}
