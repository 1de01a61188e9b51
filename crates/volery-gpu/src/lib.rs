//! Flocks on a GPU, through Vulkan, Metal or DirectX 12.
//!
//! ```no_run
#![doc = include_str!("../examples/first_gpu.rs")]
//! ```
//!
//! No model is written here. The engine [records](volery::device) each group's step, and this crate prints that
//! as WGSL, between a sort and a neighbour walk of its own.

mod adapter;
mod buffers;
mod cells;
mod kernels;
mod moves;
mod obstacles;
mod resident;
mod wgsl;

pub use adapter::Gpu;
use volery::Result;
use volery::device::Offload;

/// The best GPU of this machine, ready to step worlds.
///
/// # Errors
/// As for [`Gpu::new`].
pub fn open() -> Result<Offload> {
    Ok(Gpu::new()?.offload())
}
