//! Time, the host's space, and changes to the scene.

use std::ffi::c_char;

use volery::embed::{Layout, Plane, Simulation};
use volery::pose::Poise;

use crate::status::VoleryStatus;
use crate::{Volery, VoleryVec3, change, pointers};

/// How the scene lies in the host's space. Points and velocities pass through it both ways; settings do not.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VoleryLayout {
    /// The point of the scene that is the host's zero. With one nearby, map coordinates keep their digits.
    pub origin: [f64; 3],
    /// The host's length for a length of 1 in the scene. 0 stands for 1, so that all zeros are the defaults.
    pub scale: f64,
    /// Whether a 2D world lies on the ground, with (x, y) as (x, 0, -y) and the front of a model along +Z.
    /// Otherwise agents turn about z, with their front along +X. A 3D world ignores it.
    pub on_ground: bool,
}

/// Lets `elapsed` seconds go by, in fixed steps that are the same at any frame rate, and tells how many
/// `steps` that took, unless that is null. Agents are then shown between the last two steps.
///
/// If one of the scene's own edits fails, that is refused once, after all the steps were taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn volery_advance(
    volery: Option<&mut Volery>,
    elapsed: f64,
    steps: *mut u32,
) -> VoleryStatus {
    change(volery, |volery| {
        // SAFETY: the host's pointers are valid, as the header asks.
        let steps = unsafe { pointers::optional_place("steps", steps) }?;
        let taken = volery.threaded(|simulation| simulation.advance(elapsed))?;
        steps.map(|steps| steps.write(taken));
        Ok(())
    })
}

/// Takes exactly one step and shows its end, for a host that has a fixed tick of its own.
#[unsafe(no_mangle)]
pub extern "C" fn volery_step(volery: Option<&mut Volery>) -> VoleryStatus {
    change(volery, |volery| volery.threaded(Simulation::step))
}

/// Plays the same run faster or slower. With 0 the rate is the scene's: 60 for flocks, and 1/dt for walkers.
#[unsafe(no_mangle)]
pub extern "C" fn volery_set_steps_per_second(volery: Option<&mut Volery>, rate: f64) -> VoleryStatus {
    change(volery, |volery| Ok(volery.simulation.set_steps_per_second((rate != 0.0).then_some(rate))?))
}

/// Sets the most seconds that one `volery_advance` makes up for, which at first is a quarter.
#[unsafe(no_mangle)]
pub extern "C" fn volery_set_longest_frame(volery: Option<&mut Volery>, seconds: f64) -> VoleryStatus {
    change(volery, |volery| Ok(volery.simulation.set_longest_frame(seconds)?))
}

/// Changes how the scene lies in the host's space. It may be done at any time, as for a floating origin.
#[unsafe(no_mangle)]
pub extern "C" fn volery_set_layout(volery: Option<&mut Volery>, layout: VoleryLayout) -> VoleryStatus {
    let VoleryLayout { origin, scale, on_ground } = layout;
    let scale = if scale == 0.0 { 1.0 } else { scale };
    let plane = if on_ground { Plane::Xz } else { Plane::Xy };
    change(volery, |volery| Ok(volery.simulation.set_layout(Layout { origin, scale, plane })?))
}

/// Sets how many seconds a flock's facing trails its velocity (0.12 at first), and the bank in radians that its
/// sharpest turns approach (60 degrees at first). Zero or less turns either off. It does not affect the run.
#[unsafe(no_mangle)]
pub extern "C" fn volery_set_poise(volery: Option<&mut Volery>, lag: f32, bank: f32) -> VoleryStatus {
    change(volery, |volery| {
        volery.simulation.set_poise(Poise { lag, bank });
        Ok(())
    })
}

/// Changes any key of the scene, with a setting such as `groups.boids.max_speed=2`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn volery_set(volery: Option<&mut Volery>, setting: *const c_char) -> VoleryStatus {
    // SAFETY: the host's pointers are valid, as the header asks, and `setting` is an array of one.
    unsafe { volery_set_all(volery, &raw const setting, 1) }
}

/// Like `volery_set`, for several settings that take effect together or not at all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn volery_set_all(
    volery: Option<&mut Volery>,
    settings: *const *const c_char,
    count: usize,
) -> VoleryStatus {
    change(volery, |volery| {
        // SAFETY: the host's pointers are valid, as the header asks.
        let settings = unsafe { pointers::settings(settings, count) }?;
        volery.threaded(|simulation| simulation.apply(&settings))
    })
}

/// Moves the middle of a swarm's box. It is cheap enough for every frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn volery_move_volume(
    volery: Option<&mut Volery>,
    group: *const c_char,
    center: VoleryVec3,
) -> VoleryStatus {
    change(volery, |volery| {
        // SAFETY: the host's pointers are valid, as the header asks.
        let group = unsafe { pointers::text("group", group) }?;
        Ok(volery.simulation.move_volume(group, center.into())?)
    })
}

/// Moves the point of a group's `arrive`, or else of its `seek` or `home`. It is cheap enough for every frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn volery_move_target(
    volery: Option<&mut Volery>,
    group: *const c_char,
    point: VoleryVec3,
) -> VoleryStatus {
    change(volery, |volery| {
        // SAFETY: the host's pointers are valid, as the header asks.
        let group = unsafe { pointers::text("group", group) }?;
        Ok(volery.simulation.move_target(group, point.into())?)
    })
}

/// Scatters the flocks within `radius` of a point.
#[unsafe(no_mangle)]
pub extern "C" fn volery_startle(
    volery: Option<&mut Volery>,
    point: VoleryVec3,
    radius: f32,
) -> VoleryStatus {
    change(volery, |volery| Ok(volery.simulation.startle(point.into(), radius).map(drop)?))
}
