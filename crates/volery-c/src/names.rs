//! The names in a scene, as lists that the simulation owns.

use std::ffi::{CString, c_char};

use volery::Scene;

use crate::status::{VoleryStatus, c_string};
use crate::{Volery, change, pointers};

/// The id of an object that is scenery.
pub const VOLERY_NO_ID: u32 = 0xffff_ffff;

/// A group of agents.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VoleryGroup {
    /// Its name.
    pub name: *const c_char,
}

/// A named thing of the scene.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VoleryObject {
    /// Its name.
    pub name: *const c_char,
    /// The id of the agent that it is, or `VOLERY_NO_ID`.
    pub id: u32,
}

/// A member that no object stands for. It joins its group when a setting adds an object with its name.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VoleryPending {
    /// The name of the group.
    pub group: *const c_char,
    /// The name that it waits for.
    pub name: *const c_char,
}

/// The lists that the host last asked for.
#[derive(Default)]
pub(crate) struct Names {
    groups: List<VoleryGroup>,
    objects: List<VoleryObject>,
    pending: List<VoleryPending>,
}

/// Items, and the text that they point to.
type List<T> = (Vec<T>, Texts);

#[derive(Default)]
struct Texts(Vec<CString>);

impl Texts {
    fn keep(&mut self, text: &str) -> *const c_char {
        self.0.push(c_string(text));
        self.0[self.0.len() - 1].as_ptr()
    }
}

/// Lists the groups. The list lasts until this is called again, or the simulation is closed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn volery_groups(
    volery: Option<&mut Volery>,
    groups: *mut *const VoleryGroup,
    count: *mut usize,
) -> VoleryStatus {
    let make = |scene: &Scene, texts: &mut Texts| {
        scene.groups.keys().map(|name| VoleryGroup { name: texts.keep(name) }).collect()
    };
    // SAFETY: the host's pointers are valid, as the header asks.
    unsafe { list(volery, groups, count, |names| &mut names.groups, make) }
}

/// Lists the scene's objects. The list lasts until this is called again, or the simulation is closed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn volery_objects(
    volery: Option<&mut Volery>,
    objects: *mut *const VoleryObject,
    count: *mut usize,
) -> VoleryStatus {
    let make = |scene: &Scene, texts: &mut Texts| {
        let objects = scene.objects.iter();
        objects
            .map(|it| VoleryObject { name: texts.keep(&it.name), id: it.agent.unwrap_or(VOLERY_NO_ID) })
            .collect()
    };
    // SAFETY: the host's pointers are valid, as the header asks.
    unsafe { list(volery, objects, count, |names| &mut names.objects, make) }
}

/// Lists the members that are missing, while the rest run. The list lasts until this is called again, or the
/// simulation is closed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn volery_pending(
    volery: Option<&mut Volery>,
    pending: *mut *const VoleryPending,
    count: *mut usize,
) -> VoleryStatus {
    let make = |scene: &Scene, texts: &mut Texts| {
        let pending = scene.pending().into_iter();
        pending.map(|it| VoleryPending { group: texts.keep(it.group), name: texts.keep(it.name) }).collect()
    };
    // SAFETY: the host's pointers are valid, as the header asks.
    unsafe { list(volery, pending, count, |names| &mut names.pending, make) }
}

/// Makes the list that `pick` picks anew, and hands it out.
///
/// # Safety
/// `items` and `count` are null or valid.
unsafe fn list<T>(
    volery: Option<&mut Volery>,
    items: *mut *const T,
    count: *mut usize,
    pick: fn(&mut Names) -> &mut List<T>,
    make: fn(&Scene, &mut Texts) -> Vec<T>,
) -> VoleryStatus {
    change(volery, |volery| {
        // SAFETY: the caller's promise is passed on.
        let (count, items) =
            unsafe { (pointers::place("count", count)?.write(0), pointers::place("list", items)?) };
        let (list, texts) = pick(&mut volery.names);
        texts.0.clear();
        *list = make(volery.simulation.world().scene(), texts);
        items.write(list.as_ptr());
        *count = list.len();
        Ok(())
    })
}
