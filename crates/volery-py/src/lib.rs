//! `volery._native`: what the Python package calls.
//!
//! The package in `python/volery` has the public names, their types and their help. It hands over contiguous
//! arrays of the right shape, and nested values as JSON.

mod crew;
mod errors;
mod lab;
mod measure;
mod names;
mod run;
mod scene;
mod state;
mod tape;
mod world;

use std::ffi::OsString;
use std::io::Write;

use pyo3::prelude::*;

/// Runs a command line, and returns its exit code.
#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>) -> u8 {
    let code = py.detach(|| volery_cli::main(arguments));
    // Only a Rust program flushes this when it ends.
    std::io::stdout().flush().ok();
    code
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::lab::{sweep, tune};
    #[pymodule_export]
    use super::main;
    #[pymodule_export]
    use super::measure::{measure_arrays, statistics};
    #[pymodule_export]
    use super::scene::{Scene, scene_names, schema};
    #[pymodule_export]
    use super::tape::read_trajectory;
    #[pymodule_export]
    use super::world::World;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
