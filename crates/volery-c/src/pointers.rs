//! C's pointers as Rust's references, with every check that can be made.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use volery::scene::Setting;

use crate::status::{Fault, Outcome};

/// Text that must be there.
///
/// # Safety
/// `text` is null, or ends in a zero and outlives the result.
pub(crate) unsafe fn text<'a>(name: &str, text: *const c_char) -> Outcome<&'a str> {
    // SAFETY: the caller's promise is passed on.
    unsafe { optional_text(name, text) }?.ok_or_else(|| Fault::null(name))
}

/// Text that may be null.
///
/// # Safety
/// As for [`text`].
pub(crate) unsafe fn optional_text<'a>(name: &str, text: *const c_char) -> Outcome<Option<&'a str>> {
    // SAFETY: it is not null, and the caller promises the rest.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) });
    text.map(CStr::to_str).transpose().map_err(|_| Fault::argument(name, "is not UTF-8"))
}

/// An array to read. It may be null if it is empty.
///
/// # Safety
/// `items` is null, or has `count` items that outlive the result.
pub(crate) unsafe fn array<'a, T>(name: &str, items: *const T, count: usize) -> Outcome<&'a [T]> {
    check_array(name, items, count)?;
    // SAFETY: it is aligned, not null and of a possible size, and the caller promises the rest.
    Ok(if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(items, count) } })
}

/// An array to fill, whatever it holds now. It may be null if it is empty.
///
/// # Safety
/// `items` is null, or has room for `capacity` items that nothing else uses while the result lives.
pub(crate) unsafe fn buffer<'a, T>(
    name: &str,
    items: *mut T,
    capacity: usize,
) -> Outcome<&'a mut [MaybeUninit<T>]> {
    check_array(name, items, capacity)?;
    if capacity == 0 {
        return Ok(&mut []);
    }
    // SAFETY: it is aligned, not null and of a possible size, and the caller promises the rest.
    Ok(unsafe { std::slice::from_raw_parts_mut(items.cast(), capacity) })
}

/// The place for a result, whatever it holds now.
///
/// # Safety
/// As for a [`buffer`] of one item.
pub(crate) unsafe fn place<'a, T>(name: &str, item: *mut T) -> Outcome<&'a mut MaybeUninit<T>> {
    // SAFETY: the caller's promise is passed on.
    Ok(&mut unsafe { buffer(name, item, 1) }?[0])
}

/// The place for a result that the caller may do without.
///
/// # Safety
/// As for [`place`].
pub(crate) unsafe fn optional_place<'a, T>(
    name: &str,
    item: *mut T,
) -> Outcome<Option<&'a mut MaybeUninit<T>>> {
    // SAFETY: the caller's promise is passed on.
    (!item.is_null()).then(|| unsafe { place(name, item) }).transpose()
}

/// Settings such as `groups.boids.max_speed=2`.
///
/// # Safety
/// As for an [`array`] of [`text`].
pub(crate) unsafe fn settings(settings: *const *const c_char, count: usize) -> Outcome<Vec<Setting>> {
    // SAFETY: the caller's promise is passed on, for the array and for each of its items.
    unsafe {
        array("settings", settings, count)?.iter().map(|&it| Ok(text("setting", it)?.parse()?)).collect()
    }
}

fn check_array<T>(name: &str, items: *const T, count: usize) -> Outcome {
    match count {
        0 => Ok(()),
        _ if items.is_null() => Err(Fault::null(name)),
        _ if !items.is_aligned() => Err(Fault::argument(name, "is not aligned")),
        _ if count > isize::MAX as usize / size_of::<T>() => {
            Err(Fault::argument(name, format_args!("cannot have {count} items")))
        }
        _ => Ok(()),
    }
}
