//! Single agents, by the host's own handles.

use std::ffi::c_char;

use crate::status::VoleryStatus;
use crate::{Volery, VoleryVec3, change, pointers};

/// The handle of an agent that has none. Any other number can be a handle: an entity, an index or an address.
pub const VOLERY_UNBOUND: u64 = 0xffff_ffff_ffff_ffff;
const _: () = assert!(VOLERY_UNBOUND == volery::embed::UNBOUND);

/// Gives the agent with an id a handle, in place of any that it had. Ids come from transforms and events.
#[unsafe(no_mangle)]
pub extern "C" fn volery_bind(volery: Option<&mut Volery>, handle: u64, id: u32) -> VoleryStatus {
    change(volery, |volery| Ok(volery.simulation.bind(handle, id)?))
}

/// Like `volery_bind`, for the member with a name among the scene's objects.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn volery_bind_object(
    volery: Option<&mut Volery>,
    handle: u64,
    name: *const c_char,
) -> VoleryStatus {
    change(volery, |volery| {
        // SAFETY: the host's pointers are valid, as the header asks.
        let name = unsafe { pointers::text("name", name) }?;
        Ok(volery.simulation.bind_object(handle, name).map(drop)?)
    })
}

/// Takes a handle off its agent, which carries on.
#[unsafe(no_mangle)]
pub extern "C" fn volery_unbind(volery: Option<&mut Volery>, handle: u64) -> VoleryStatus {
    change(volery, |volery| volery.bound(handle).map(|simulation| simulation.unbind(handle)).map(drop))
}

/// Adds an agent with a handle to a group. `velocity` is a length per second. A walker starts at rest, at the
/// nearest free spot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn volery_spawn(
    volery: Option<&mut Volery>,
    handle: u64,
    group: *const c_char,
    position: VoleryVec3,
    velocity: VoleryVec3,
) -> VoleryStatus {
    change(volery, |volery| {
        // SAFETY: the host's pointers are valid, as the header asks.
        let group = unsafe { pointers::text("group", group) }?;
        Ok(volery.simulation.spawn(handle, group, position.into(), velocity.into()).map(drop)?)
    })
}

/// Removes an agent, and frees its handle.
#[unsafe(no_mangle)]
pub extern "C" fn volery_remove(volery: Option<&mut Volery>, handle: u64) -> VoleryStatus {
    change(volery, |volery| Ok(volery.bound(handle)?.remove(handle)?))
}

/// Takes an agent out of its model's hands: each step ends with it at `position`, until it is driven elsewhere
/// or released. It faces along `velocity`, a length per second, and others see it go that way.
#[unsafe(no_mangle)]
pub extern "C" fn volery_drive(
    volery: Option<&mut Volery>,
    handle: u64,
    position: VoleryVec3,
    velocity: VoleryVec3,
) -> VoleryStatus {
    change(volery, |volery| Ok(volery.bound(handle)?.drive(handle, position.into(), velocity.into())?))
}

/// Gives an agent back to its model, if it was driven.
#[unsafe(no_mangle)]
pub extern "C" fn volery_release(volery: Option<&mut Volery>, handle: u64) -> VoleryStatus {
    change(volery, |volery| Ok(volery.bound(handle)?.release(handle).map(drop)?))
}

/// Gives a walker a goal of its own.
#[unsafe(no_mangle)]
pub extern "C" fn volery_send(volery: Option<&mut Volery>, handle: u64, goal: VoleryVec3) -> VoleryStatus {
    change(volery, |volery| Ok(volery.bound(handle)?.send(handle, goal.into())?))
}

/// Sets the scale of an agent's transform and matrix, which is 1 at first. It does not affect the run.
#[unsafe(no_mangle)]
pub extern "C" fn volery_set_scale(volery: Option<&mut Volery>, handle: u64, scale: f32) -> VoleryStatus {
    change(volery, |volery| Ok(volery.bound(handle)?.set_scale(handle, scale)?))
}
