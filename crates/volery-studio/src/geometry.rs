//! Between the page's coordinates, which start at the world's low corner, and the scene's.

use volery::scene::{Obstacle, Space};
use volery::{Error, Result, World};
use volery_render::guides::vector;

/// Checks that a point or an offset from the page has a number for each axis.
pub fn check_vector(key: &str, vector: &[f64], space: &Space) -> Result<()> {
    let (given, dimensions) = (vector.len(), space.size.len());
    if given == dimensions {
        return Ok(());
    }
    Err(Error::new(key, format!("has {given} numbers, but the world is {dimensions}D")))
}

/// The scene's point for one from the page.
pub fn from_page(point: &[f64], space: &Space) -> Result<Vec<f64>> {
    check_vector("at", point, space)?;
    Ok(point.iter().zip(space.corner()).map(|(x, corner)| tidy(corner + x, space)).collect())
}

/// The page's point for one of the scene.
pub fn to_page(point: &[f64], space: &Space) -> Vec<f64> {
    point.iter().zip(space.corner()).map(|(x, corner)| x - corner).collect()
}

/// A length without the digits that no pointer can mean, which would only lengthen links.
pub fn tidy(length: f64, space: &Space) -> f64 {
    let scale = 10_f64.powi(5 - shortest_side(space).log10().ceil() as i32);
    (length * scale).round() / scale
}

/// One coordinate of the `nth` of a row of points that fill the unit cube evenly, however many are taken.
pub fn even_spot(nth: u64, axis: usize) -> f64 {
    const STRIDES: [f64; 3] = [0.819_172_513, 0.671_043_607, 0.549_700_478];
    (0.5 + nth as f64 * STRIDES[axis]).fract()
}

pub fn shortest_side(space: &Space) -> f64 {
    space.size.iter().copied().fold(f64::INFINITY, f64::min)
}

/// `obstacle` with each coordinate sent through `place(axis, x)`, and each of its sizes times `scale`.
pub fn transformed(obstacle: &Obstacle, scale: f64, place: impl Fn(usize, f64) -> f64) -> Obstacle {
    let put = |point: &mut [f64]| (0..point.len()).for_each(|axis| point[axis] = place(axis, point[axis]));
    let mut obstacle = obstacle.clone();
    match &mut obstacle {
        Obstacle::Circle { center, radius } | Obstacle::Sphere { center, radius } => {
            put(center);
            *radius *= scale;
        }
        Obstacle::Box { center, size } => {
            put(center);
            for side in size {
                *side *= scale;
            }
        }
        Obstacle::Polygon { points } => points.iter_mut().for_each(|point| put(point)),
    }
    obstacle
}

/// The search for the agent that is nearest to a point of the page, or to the ray from it.
pub struct Aim {
    at: [f64; 3],
    way: [f64; 3],
    least: f64,
    /// The best so far, if any was within reach.
    pub nearest: Option<u32>,
}

impl Aim {
    pub fn new(space: &Space, at: &[f64], direction: Option<&[f64]>, within: f64) -> Result<Self> {
        let at = vector(&from_page(at, space)?).to_array();
        direction.map(|direction| check_vector("direction", direction, space)).transpose()?;
        let way = direction.map_or([0.0; 3], |direction| vector(direction).normalize_or_zero().to_array());
        Ok(Self { at, way, least: within, nearest: None })
    }

    /// Of two bodies, the one under the pointer wins over the one whose centre is nearer.
    pub fn offer(&mut self, id: u32, position: [f64; 3], radius: f64) {
        let offset = vector(&position) - vector(&self.at);
        let along = offset.dot(self.way.into()).max(0.0);
        let gap = ((offset.length_squared() - along * along).max(0.0).sqrt() - radius).max(0.0);
        if gap <= self.least {
            (self.nearest, self.least) = (Some(id), gap);
        }
    }
}

/// The agent of a world that an [`Aim`] finds.
pub fn pick(world: &World, at: &[f64], direction: Option<&[f64]>, within: f64) -> Result<Option<u32>> {
    let mut aim = Aim::new(&world.scene().world, at, direction, within)?;
    for walker in world.walkers() {
        aim.offer(walker.id, [walker.position[0], walker.position[1], 0.0], walker.radius);
    }
    for agents in (0..world.scene().groups.len()).map(|group| world.arrays(group)) {
        for (row, &id) in agents.ids.iter().enumerate() {
            let local = agents.position.map(|axis| axis.get(row).copied().unwrap_or(0.0));
            aim.offer(id, std::array::from_fn(|axis| agents.anchor[axis] + f64::from(local[axis])), 0.0);
        }
    }
    Ok(aim.nearest)
}
