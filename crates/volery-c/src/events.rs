//! What has happened since the host last asked.

use volery::EventKind;
use volery::embed::Event;

use crate::status::VoleryStatus;
use crate::{Volery, change, pointers};

/// What can happen to an agent. Those that the host spawns or removes neither enter nor leave.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VoleryEventKind {
    /// It came in, from a source or by a setting. It has no handle yet.
    VoleryEntered = 0,
    /// A walker passed a waypoint.
    VoleryWaypoint = 1,
    /// A walker reached its destination, or another agent came near the point of `arrive` or the end of its `path`.
    VoleryArrived = 2,
    /// It is gone, and its handle is free again.
    VoleryLeft = 3,
}

/// Something that happened to an agent.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VoleryEvent {
    /// The handle that the agent had then, or `VOLERY_UNBOUND`.
    pub handle: u64,
    /// How many steps the run had taken.
    pub step: u64,
    /// The agent's id.
    pub id: u32,
    /// Its group, as an index into `volery_groups`.
    pub group: u32,
    /// What happened.
    pub kind: VoleryEventKind,
}

/// Takes up to `capacity` of the events that are waiting, the oldest first, and sets `count` to how many.
/// Ask until that is less than `capacity`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn volery_poll(
    volery: Option<&mut Volery>,
    events: *mut VoleryEvent,
    capacity: usize,
    count: *mut usize,
) -> VoleryStatus {
    change(volery, |volery| {
        // SAFETY: the host's pointers are valid, as the header asks.
        let (count, places) = unsafe {
            (pointers::place("count", count)?.write(0), pointers::buffer("events", events, capacity)?)
        };
        let waiting = std::iter::from_fn(|| volery.simulation.poll()).filter_map(translated);
        for (place, event) in places.iter_mut().zip(waiting) {
            place.write(event);
            *count += 1;
        }
        Ok(())
    })
}

fn translated(Event { kind, handle, id, group, step }: Event) -> Option<VoleryEvent> {
    let kind = match kind {
        EventKind::Entered => VoleryEventKind::VoleryEntered,
        EventKind::Waypoint => VoleryEventKind::VoleryWaypoint,
        EventKind::Arrived => VoleryEventKind::VoleryArrived,
        EventKind::Left => VoleryEventKind::VoleryLeft,
        _ => return None,
    };
    Some(VoleryEvent { handle, step, id, group, kind })
}
