//! From Rust's errors to the exceptions of `volery.errors`.

use std::io::{self, ErrorKind};

use pyo3::exceptions::PyMemoryError;
use pyo3::{PyErr, import_exception};

import_exception!(volery.errors, InputError);
import_exception!(volery.errors, OutputError);
import_exception!(volery.errors, SceneError);

/// For a scene or a parameter that cannot be used.
pub fn bad_scene(error: impl Into<volery_io::Error>) -> PyErr {
    let error = error.into();
    SceneError::new_err((error.to_string(), error.cause.key))
}

/// For any other argument or file that cannot be used.
pub fn bad_input(error: impl Into<volery_io::Error>) -> PyErr {
    let error = error.into();
    InputError::new_err((error.to_string(), error.cause.key))
}

/// For JSON that does not fit the type that it was meant for.
#[expect(clippy::needless_pass_by_value, reason = "it is for `map_err`")]
pub fn bad_value(error: serde_json::Error) -> PyErr {
    bad_input(volery::Error::new("", error.to_string()))
}

/// For a run that failed, whether at an edit of its scene, for want of memory or at a file.
pub fn failed_run(error: io::Error) -> PyErr {
    match error.downcast::<volery::Error>() {
        Ok(cause) => bad_scene(cause),
        Err(error) if error.kind() == ErrorKind::OutOfMemory => PyMemoryError::new_err(error.to_string()),
        Err(error) => OutputError::new_err(error.to_string()),
    }
}
