//! From the world to the picture. The y axis points up, as on a map or a plot.

use glam::{DMat3, DQuat, DVec2, DVec3, Quat, Vec2, Vec3};
use volery::Frame;

use super::Size;
use crate::guides::vector;
use crate::light;

/// Nothing shows that is nearer than this share of the way to the middle of the view.
pub(super) const NEAR: f32 = 0.1;

/// How far the eye is from the middle of a 3D world, in radii of the sphere round it.
const DISTANCE: f64 = 2.6;
/// How far the eye has moved round to the right, and up, from straight ahead; in radians.
const ORBIT: [f64; 2] = [0.42, 0.30];

/// A box along the axes. It has no depth in 2D.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Region {
    pub center: DVec3,
    pub half: DVec3,
}

impl Region {
    pub fn between([low, high]: [DVec3; 2]) -> Self {
        Self { center: (low + high) / 2.0, half: (high - low) / 2.0 }
    }

    /// The corner that is high on each axis whose bit is set in `index`.
    pub fn corner(&self, index: usize) -> DVec3 {
        let sides = std::array::from_fn(|axis| if index >> axis & 1 == 1 { 1.0 } else { -1.0 });
        self.center + self.half * DVec3::from_array(sides)
    }

    /// The box round a frame's agents, leaving out the hundredth that have strayed furthest each way.
    pub fn of_flock(frame: &Frame) -> Option<Self> {
        let count = frame.ids.len();
        let rows = (0..count).step_by(count / 4096 + 1);
        let sample: Vec<DVec3> = rows.map(|row| vector(frame.row(row).position)).collect();
        let (last, strays) = (sample.len().checked_sub(1)?, sample.len() / 100);
        Some(Self::between([strays, last - strays].map(|rank| {
            DVec3::from_array(std::array::from_fn(|axis| {
                let mut along: Vec<f64> = sample.iter().map(|point| point[axis]).collect();
                *along.select_nth_unstable_by(rank, f64::total_cmp).1
            }))
        })))
    }

    /// Moves `share` of the way to a view of `flock`, and widens at once if that would lose sight of it.
    /// The view keeps the proportions of `world`, and is never smaller.
    pub fn following(&self, flock: &Self, world: &Self, share: f64) -> Self {
        // `max` passes over the NaN of a flat world's third axis.
        let zoom = |half: DVec3| (half / world.half).to_array().into_iter().fold(1.0, f64::max);
        let center = self.center.lerp(flock.center, share);
        let eased = zoom(self.half) + (zoom(flock.half * 1.2) - zoom(self.half)) * share;
        let needed = zoom(((flock.center - center).abs() + flock.half) * 1.05);
        Self { center, half: world.half * eased.max(needed) }
    }
}

/// Where a point of the world falls in the picture.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    /// In pixels from the top left corner.
    pub at: Vec2,
    /// How far it is in front of the eye; 1 at the middle of the view, and everywhere in 2D.
    pub depth: f32,
}

/// A view of a region: from above in 2D, and in perspective in 3D.
#[derive(Clone, Copy, Debug)]
pub(super) struct Camera {
    pub region: Region,
    /// Pixels for each unit of length, at a depth of 1.
    pub scale: f64,
    /// The pixel of the region's centre.
    offset: DVec2,
    /// Turns the world's axes into right, up and toward the eye.
    rotation: DMat3,
    /// One over the distance to the eye; 0 in 2D, which is what takes the perspective away.
    nearness: f64,
    /// The `rotation`, for meshes.
    pub attitude: Quat,
    /// The direction to the light, in the camera's own axes.
    pub light: Vec3,
    /// One over the distance to the eye, in pixels.
    per_pixel: f32,
}

impl Camera {
    /// Fits all of `region` into the picture.
    pub fn new(region: Region, size: Size) -> Self {
        let mut camera = Self {
            region,
            scale: 1.0,
            offset: DVec2::ZERO,
            rotation: DMat3::IDENTITY,
            nearness: 0.0,
            attitude: Quat::IDENTITY,
            light: Vec3::Z,
            per_pixel: 0.0,
        };
        let mut fill = 1.0;
        if region.half.z > 0.0 {
            camera.rotation = DMat3::from_rotation_x(ORBIT[1]) * DMat3::from_rotation_y(-ORBIT[0]);
            camera.nearness = 1.0 / (DISTANCE * region.half.length());
            fill = 0.93;
        }
        let around_origin = Region { center: DVec3::ZERO, ..region };
        let corners = (0..8).map(|index| camera.flatten(around_origin.corner(index)).0);
        let (low, high) =
            corners.fold((DVec2::MAX, DVec2::MIN), |(low, high), at| (low.min(at), high.max(at)));
        let picture = DVec2::new(size.width().into(), size.height().into());
        camera.scale = fill * (picture / (high - low)).min_element();
        camera.offset = (picture - (low + high) * camera.scale) / 2.0;
        camera.attitude = DQuat::from_mat3(&camera.rotation).as_quat();
        camera.light = light::from_above(if camera.is_flat() { 0.0 } else { ORBIT[1] as f32 }).1;
        camera.per_pixel = (camera.nearness / camera.scale) as f32;
        camera
    }

    pub fn is_flat(&self) -> bool {
        self.nearness == 0.0
    }

    /// The top left and bottom right corners of a flat region, in pixels.
    pub fn frame(&self) -> [Vec2; 2] {
        [-1.0, 1.0].map(|side| (self.offset + side * self.region.half.truncate() * self.scale).as_vec2())
    }

    /// Where `point` shows, unless it is beside or behind the eye.
    #[inline]
    pub fn project(&self, point: DVec3) -> Option<Spot> {
        let (at, depth) = self.flatten(point - self.region.center);
        (depth > NEAR.into())
            .then(|| Spot { at: (self.offset + at * self.scale).as_vec2(), depth: depth as f32 })
    }

    /// A point in the camera's own axes: right, up and toward the eye, in pixels from the region's centre.
    #[inline]
    pub fn seen(&self, point: DVec3) -> Vec3 {
        (self.rotation * (point - self.region.center) * self.scale).as_vec3()
    }

    /// The depth of a point that is [seen](Self::seen).
    #[inline]
    pub fn depth(&self, seen: Vec3) -> f32 {
        1.0 - seen.z * self.per_pixel
    }

    /// The way from a point that is seen to the eye, at any length.
    #[inline]
    pub fn toward_eye(&self, seen: Vec3) -> Vec3 {
        Vec3::Z - seen * self.per_pixel
    }

    /// The pixel of a point that is seen, and its height over the picture. Unlike a depth, that changes evenly
    /// across a flat surface, and tells what is on top in 2D.
    #[inline]
    pub fn pixel(&self, seen: Vec3) -> Vec3 {
        self.offset.as_vec2().extend(0.0) + seen * Vec3::new(1.0, -1.0, 1.0) / self.depth(seen)
    }

    /// The height of whatever is at `depth`. In 2D that lies under all else.
    #[inline]
    pub fn height_at(&self, depth: f32) -> f32 {
        if self.is_flat() || depth.is_infinite() { f32::MIN } else { (1.0 / depth - 1.0) / self.per_pixel }
    }

    /// The depth of whatever is at `height`.
    #[inline]
    pub fn depth_at(&self, height: f32) -> f32 {
        if height == f32::MIN { f32::INFINITY } else { 1.0 / (1.0 + height * self.per_pixel) }
    }

    /// A direction in the picture, as long as the part of `direction` that is not along the line of sight.
    #[inline]
    pub fn turn(&self, direction: DVec3) -> Vec2 {
        let seen = self.rotation * direction;
        Vec2::new(seen.x as f32, -seen.y as f32)
    }

    /// How much of a colour is left at `depth`: far things fade as in haze.
    #[inline]
    pub fn clarity(&self, depth: f32) -> f32 {
        if self.is_flat() { 1.0 } else { light::clarity(depth) }
    }

    /// The eye of a 3D view, and the way from it through `pixel` to a depth of 1.
    pub fn ray(&self, pixel: Vec2) -> (DVec3, DVec3) {
        let at = (pixel.as_dvec2() - self.offset) / self.scale;
        let back = self.rotation.transpose();
        let eye = back * DVec3::Z / self.nearness;
        (self.region.center + eye, back * DVec3::new(at.x, -at.y, 0.0) - eye)
    }

    #[inline]
    fn flatten(&self, from_center: DVec3) -> (DVec2, f64) {
        let seen = self.rotation * from_center;
        let depth = 1.0 - seen.z * self.nearness;
        (DVec2::new(seen.x, -seen.y) / depth, depth)
    }
}
