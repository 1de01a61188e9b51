//! Where the agents are to be drawn, and how the run stands.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use volery::embed::Transform;

use crate::status::{Fault, VoleryStatus, check_bound};
use crate::{Volery, VoleryVec3, look, pointers};

/// A unit quaternion.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct VoleryQuat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// An agent as it is to be drawn now, in the host's space.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VoleryTransform {
    /// Its handle, or `VOLERY_UNBOUND`.
    pub handle: u64,
    /// Its id, which is never given out again.
    pub id: u32,
    /// Its group, as an index into `volery_groups`.
    pub group: u32,
    /// Where it is.
    pub position: VoleryVec3,
    /// It turns a model whose front is +Z and whose top is +Y. For 2D worlds see `VoleryLayout`.
    pub rotation: VoleryQuat,
    /// What `volery_set_scale` gave it, or 1.
    pub scale: f32,
    /// How fast it goes, in lengths per second: the pace for its walk or its wings.
    pub speed: f32,
    /// The roll that is part of `rotation`, in radians. It is positive in a turn to its right.
    pub bank: f32,
}

impl From<Transform> for VoleryTransform {
    fn from(transform: Transform) -> Self {
        let Transform { handle, id, group, position: [x, y, z], rotation, scale, speed, bank } = transform;
        let (position, [x, y, z, w]) = (VoleryVec3 { x, y, z }, rotation);
        Self { handle, id, group, position, rotation: VoleryQuat { x, y, z, w }, scale, speed, bank }
    }
}

/// A transform as a 4 by 4 matrix.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VoleryMatrix {
    /// Column by column, as OpenGL and glTF have it.
    pub m: [f32; 16],
}

/// How a run stands.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VoleryInfo {
    /// How many agents there are.
    pub agents: usize,
    /// How many steps it has taken.
    pub steps: u64,
    /// The simulated time since the start.
    pub time: f64,
    /// How many steps it takes in a second.
    pub steps_per_second: f64,
    /// How many events were dropped because over 65,536 had not been polled.
    pub dropped_events: u64,
    /// 2 or 3.
    pub dimensions: u32,
    /// Whether it is a crowd with nothing left to happen.
    pub is_finished: bool,
}

/// Writes the transforms of a group, or of all if `group` is null, in the order of their ids. `count` is set to
/// how many there are, also if `capacity` is too small. It allocates nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn volery_read_transforms(
    volery: Option<&Volery>,
    group: *const c_char,
    transforms: *mut VoleryTransform,
    capacity: usize,
    count: *mut usize,
) -> VoleryStatus {
    // SAFETY: the host's pointers are valid, as the header asks.
    unsafe { read(volery, group, (transforms, capacity), count, VoleryTransform::from) }
}

/// Like `volery_read_transforms`, as matrices for instanced drawing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn volery_read_matrices(
    volery: Option<&Volery>,
    group: *const c_char,
    matrices: *mut VoleryMatrix,
    capacity: usize,
    count: *mut usize,
) -> VoleryStatus {
    // SAFETY: the host's pointers are valid, as the header asks.
    unsafe { read(volery, group, (matrices, capacity), count, |it| VoleryMatrix { m: it.matrix() }) }
}

/// Writes the transform of the agent with a handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn volery_transform(
    volery: Option<&Volery>,
    handle: u64,
    transform: *mut VoleryTransform,
) -> VoleryStatus {
    look(volery, |simulation| {
        check_bound(simulation, handle)?;
        // SAFETY: the host's pointers are valid, as the header asks.
        unsafe { pointers::place("transform", transform) }?.write(simulation.transform(handle)?.into());
        Ok(())
    })
}

/// Tells how the run stands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn volery_info(volery: Option<&Volery>, info: *mut VoleryInfo) -> VoleryStatus {
    look(volery, |simulation| {
        let world = simulation.world();
        // SAFETY: the host's pointers are valid, as the header asks.
        unsafe { pointers::place("info", info) }?.write(VoleryInfo {
            agents: simulation.len(),
            steps: world.steps_taken(),
            time: world.time(),
            steps_per_second: simulation.steps_per_second(),
            dropped_events: simulation.dropped_events(),
            dimensions: world.scene().dimensions() as u32,
            is_finished: world.is_finished(),
        });
        Ok(())
    })
}

/// Tells the fingerprint of every agent's state, which `volery run` prints in hexadecimal. Equal runs have equal
/// hashes. An agent that was removed counts until the next step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn volery_hash(volery: Option<&Volery>, hash: *mut u64) -> VoleryStatus {
    look(volery, |simulation| {
        // SAFETY: the host's pointers are valid, as the header asks.
        unsafe { pointers::place("hash", hash) }?.write(simulation.world().hash());
        Ok(())
    })
}

/// # Safety
/// Each pointer is null or valid, and the buffer has that capacity.
unsafe fn read<T>(
    volery: Option<&Volery>,
    group: *const c_char,
    (buffer, capacity): (*mut T, usize),
    count: *mut usize,
    convert: impl Fn(Transform) -> T,
) -> VoleryStatus {
    look(volery, |simulation| {
        // SAFETY: the caller's promise is passed on.
        let (count, group, buffer) = unsafe {
            let count = pointers::place("count", count)?.write(0);
            (count, pointers::optional_text("group", group)?, pointers::buffer("buffer", buffer, capacity)?)
        };
        match simulation.read_with(group, buffer, |transform| MaybeUninit::new(convert(transform))) {
            Ok(written) => *count = written,
            Err(error) => {
                // Where the group is there to be counted, the fault is the buffer's.
                *count = simulation.count(group)?;
                return Err(Fault::new(VoleryStatus::VoleryBufferTooShort, error));
            }
        }
        Ok(())
    })
}
