//! Plots as files, in the format that their names end with.

use std::path::{Path, PathBuf};

use volery_lab::plot::{self, Plot};

/// Whether a name ends with `extension`, in any case.
pub fn has_extension(name: &Path, extension: &str) -> bool {
    name.extension().is_some_and(|given| given.eq_ignore_ascii_case(extension))
}

/// Takes the name of a plot from the command line.
pub fn name(text: &str) -> Result<PathBuf, &'static str> {
    let is_plot = ["png", "svg"].iter().any(|extension| has_extension(text.as_ref(), extension));
    is_plot.then(|| text.into()).ok_or("its name must end with .png or .svg")
}

/// The content of the file called `name`.
pub fn bytes(name: &Path, panels: &[Plot]) -> Vec<u8> {
    if has_extension(name, "svg") { plot::svg(panels).into() } else { plot::png(panels) }
}
