//! Opening and closing a simulation.

use std::ffi::c_char;

use volery::embed::Simulation;
use volery::scene::Setting;
use volery_io::{LoadedScene, MAX_SCENE_BYTES};

use crate::status::{Fault, Outcome, VoleryStatus, guarded};
use crate::{Names, Threads, Volery, pointers};

/// As a number of threads: one for each core.
pub const VOLERY_ALL_CORES: u32 = 0xffff_ffff;
/// The most threads of a simulation.
pub const VOLERY_MAX_THREADS: u32 = 1024;

/// How to open a scene. All zeros, like a null pointer, are the defaults.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VoleryOptions {
    /// Settings to apply to the scene, in order, such as `seed=7`.
    pub settings: *const *const c_char,
    /// How many settings there are.
    pub setting_count: usize,
    /// How many threads take the steps, which never changes a result. With 0 or 1, none is started.
    pub threads: u32,
}

/// The library's version, such as `0.1.0`.
#[unsafe(no_mangle)]
pub extern "C" fn volery_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Opens a built-in scene by its name, or else a file of TOML or of Brakeza3D's JSON.
/// `options` may be null. On failure `*volery` is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn volery_open(
    scene: *const c_char,
    options: Option<&VoleryOptions>,
    volery: *mut *mut Volery,
) -> VoleryStatus {
    // SAFETY: the host's pointers are valid, as the header asks.
    unsafe {
        open(options, volery, |settings| Ok(LoadedScene::open(pointers::text("scene", scene)?, settings)))
    }
}

/// Like `volery_open`, for `length` bytes of a scene's text, which need not end in a zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn volery_open_text(
    text: *const c_char,
    length: usize,
    options: Option<&VoleryOptions>,
    volery: *mut *mut Volery,
) -> VoleryStatus {
    let load = |settings: &[Setting]| {
        if length as u64 > MAX_SCENE_BYTES {
            return Err(Fault::argument(
                "length",
                format_args!("must be at most {MAX_SCENE_BYTES}, not {length}"),
            ));
        }
        // SAFETY: the host's pointers are valid, as the header asks.
        let bytes = unsafe { pointers::array("text", text.cast::<u8>(), length) }?;
        let text = str::from_utf8(bytes).map_err(|_| Fault::argument("text", "is not UTF-8"))?;
        Ok(LoadedScene::from_text("scene", text.trim_start_matches('\u{feff}').into(), settings))
    };
    // SAFETY: as above.
    unsafe { open(options, volery, load) }
}

/// Frees a simulation, and waits for its threads to end. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn volery_close(volery: Option<Box<Volery>>) {
    let _ = guarded(|| {
        drop(volery);
        Ok(())
    });
}

/// # Safety
/// `volery` and the settings of `options` are null or valid.
unsafe fn open(
    options: Option<&VoleryOptions>,
    volery: *mut *mut Volery,
    load: impl FnOnce(&[Setting]) -> Outcome<volery_io::Result<LoadedScene>>,
) -> VoleryStatus {
    guarded(|| {
        // SAFETY: the caller's promise is passed on.
        let volery = unsafe { pointers::place("volery", volery) }?.write(std::ptr::null_mut());
        // SAFETY: as above.
        let settings = options.map(|it| unsafe { pointers::settings(it.settings, it.setting_count) });
        let bad_scene = |error| Fault::new(VoleryStatus::VoleryBadScene, error);
        let loaded = load(&settings.transpose()?.unwrap_or_default())?.map_err(bad_scene)?;
        let threads = Threads::new(options.map_or(0, |options| options.threads))?;
        let simulation = Simulation::from(threads.run(|| loaded.world()).map_err(bad_scene)?);
        *volery = Box::into_raw(Box::new(Volery {
            simulation,
            threads,
            names: Names::default(),
            is_poisoned: false.into(),
        }));
        Ok(())
    })
}
