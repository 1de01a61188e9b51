//! Agents as a GPU draws them: a position, a heading and a shade each.
//!
//! The arithmetic runs down the engine's columns without a branch, a block at a time, so that it compiles to
//! SIMD on every target. Only then are the columns woven together.

use glam::{DVec3, Quat};
use volery::{Arrays, WalkerState};

use crate::shading::nearest_byte;
use crate::{Rgb, Shading};

/// Agents in a block. Its columns stay in the first cache.
const BLOCK: usize = 256;

/// The bytes of one walker's instance.
pub const WALKER_STRIDE: usize = 16;
/// The bytes of one [`body`].
pub const BODY_STRIDE: usize = 32;

/// How a group's state becomes its instances.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// From the engine's coordinates to the view's.
    pub shift: [f32; 3],
    /// The time by which agents are drawn back along their velocities.
    pub early: f32,
    /// What the shade shows.
    pub shading: Shading,
}

/// The bytes of one instance.
pub fn stride(dimensions: usize) -> usize {
    4 * (dimensions + 1)
}

/// Adds an instance for each agent: its position as little-endian `f32`, its heading times 127 as three
/// signed bytes, and its shade.
pub fn append(bytes: &mut Vec<u8>, agents: &Arrays, dimensions: usize, placement: Placement) {
    if dimensions == 3 {
        append_blocks::<3, 4>(bytes, agents, placement);
    } else {
        append_blocks::<2, 3>(bytes, agents, placement);
    }
}

/// A walker's instance, which is like an agent's in 3D with its radius in the place of z.
///
/// `corner` is where the view's coordinates start, and `early` the time by which it is drawn back.
pub fn walker(walker: &WalkerState, corner: [f64; 3], early: f64, shading: Shading) -> [u8; WALKER_STRIDE] {
    let at = [0, 1].map(|axis| walker.position[axis] - corner[axis] - walker.velocity[axis] * early);
    let [east, north] = walker.velocity;
    let speed = (east * east + north * north).sqrt() as f32;
    disc(at, walker.radius, walker.heading.map(|part| part as f32), speed, shading)
}

/// Like [`walker`], for one that is at `[x, y]` in the view's coordinates.
pub fn disc(
    [x, y]: [f64; 2],
    radius: f64,
    heading: [f32; 2],
    speed: f32,
    shading: Shading,
) -> [u8; WALKER_STRIDE] {
    let shade = shading.shade(heading, speed);
    let look = nearest_byte(127.0 * heading[0]) | nearest_byte(127.0 * heading[1]) << 8 | shade << 24;
    let [x, y, radius] = [x, y, radius].map(|number| u128::from((number as f32).to_bits()));
    (x | y << 32 | radius << 64 | u128::from(look) << 96).to_le_bytes()
}

/// The instance of a mesh: its position and radius as `f32`, its quaternion as four `i16`, its own colour with a
/// fourth byte that is 255 if it has one, three spare bytes, and its shade.
pub fn body((at, turn): (DVec3, Quat), radius: f64, color: Option<Rgb>, shade: u8) -> [u8; BODY_STRIDE] {
    let mut bytes = [0; BODY_STRIDE];
    let numbers = [at.x, at.y, at.z, radius].map(|number| (number as f32).to_le_bytes());
    bytes[..16].copy_from_slice(numbers.as_flattened());
    bytes[16..24]
        .copy_from_slice(turn.to_array().map(|part| ((part * 32767.0) as i16).to_le_bytes()).as_flattened());
    if let Some([red, green, blue]) = color {
        bytes[24..28].copy_from_slice(&[red, green, blue, u8::MAX]);
    }
    bytes[BODY_STRIDE - 1] = shade;
    bytes
}

/// An instance has `WORDS`, which is `D + 1`.
fn append_blocks<const D: usize, const WORDS: usize>(bytes: &mut Vec<u8>, agents: &Arrays, how: Placement) {
    let (mut columns, mut rows) = ([[0; BLOCK]; WORDS], [[[0; 4]; WORDS]; BLOCK]);
    for start in (0..agents.ids.len()).step_by(BLOCK) {
        let count = BLOCK.min(agents.ids.len() - start);
        let velocity: [&[f32]; D] = std::array::from_fn(|axis| &agents.velocity[axis][start..][..count]);
        for axis in 0..D {
            let states = agents.position[axis][start..][..count].iter().zip(velocity[axis]);
            for (word, (x, v)) in columns[axis].iter_mut().zip(states) {
                *word = (x + how.shift[axis] - v * how.early).to_bits();
            }
        }
        // Each arm gets its own copy of the loop, without the choice in it.
        match how.shading {
            Shading::Heading => pack(&mut columns[D][..count], velocity, Shading::Heading),
            by_speed @ Shading::Speed { .. } => pack(&mut columns[D][..count], velocity, by_speed),
        }
        for (at, row) in rows[..count].iter_mut().enumerate() {
            *row = std::array::from_fn(|word| columns[word][at].to_le_bytes());
        }
        bytes.extend_from_slice(rows[..count].as_flattened().as_flattened());
    }
}

/// Each agent's heading in three signed bytes, and its shade in the fourth.
#[inline(always)]
fn pack<const D: usize>(words: &mut [u32], velocity: [&[f32]; D], shading: Shading) {
    let states = velocity[0].iter().zip(velocity[1]).zip(velocity[D - 1]);
    for (word, ((&x, &y), &last)) in words.iter_mut().zip(states) {
        let z = if D == 3 { last } else { 0.0 };
        let speed = (x * x + y * y + z * z).sqrt();
        let scale = 127.0 / (speed + 1e-18);
        let heading = nearest_byte(x * scale) | nearest_byte(y * scale) << 8 | nearest_byte(z * scale) << 16;
        *word = heading | shading.shade([x, last], speed) << 24;
    }
}
