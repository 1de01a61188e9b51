//! Results on standard output and everything else on standard error. Neither panics when it is closed.

use std::io::{ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use volery_io::{Error, Place, Result};

static IS_MUTED: AtomicBool = AtomicBool::new(false);

/// Has this process print nothing, while another speaks for it, or again all.
#[cfg(feature = "mpi")]
pub fn mute(is_muted: bool) {
    IS_MUTED.store(is_muted, Ordering::Relaxed);
}

/// Prints a result. A reader that has seen enough, such as `head`, is no failure.
pub fn print(text: &str) -> Result<()> {
    if IS_MUTED.load(Ordering::Relaxed) {
        return Ok(());
    }
    let mut stdout = anstream::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints a result as one line of JSON.
pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(&(serde_json::to_string(value).map_err(std::io::Error::from)? + "\n"))
}

/// Prints a line that is not a result. If that fails, there is nowhere left to say so.
pub fn note(line: &str) {
    if !IS_MUTED.load(Ordering::Relaxed) {
        writeln!(anstream::stderr(), "{line}").ok();
    }
}

/// Says that a file is complete.
pub fn wrote(file: &std::path::Path) {
    let bytes = file.metadata().map_or(0, |metadata| metadata.len());
    note(&format!("wrote {} ({})", file.display(), indicatif::DecimalBytes(bytes)));
}

/// Prints what the user should know, though it stops nothing.
pub fn warn(notes: &[String]) {
    for line in notes {
        note(&format!("warning: {line}"));
    }
}

/// Prints an error with the line or the setting at fault.
pub fn report(error: &Error) {
    let title = volery::Error { help: None, ..error.cause.clone() }.to_string();
    let report = Group::with_title(Level::ERROR.primary_title(title));
    let report = match error.place.as_deref() {
        None => report,
        Some(Place::File(file)) => report.element(Origin::path(file.to_string_lossy())),
        Some(Place::Line(line)) => report.element(
            Snippet::source(&line.text)
                .path(line.file.to_string_lossy())
                .line_start(line.number)
                .annotation(AnnotationKind::Primary.span(line.span.clone())),
        ),
        Some(setting @ Place::Setting(_)) => report.element(Origin::path(format!("--set {setting}"))),
    };
    let help = error.cause.help.iter().map(|help| Level::HELP.message(help));
    note(&Renderer::styled().render(&[report.elements(help)]));
}

/// A count with its noun, such as `1 step` or `2,000 steps`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(count), if count == 1 { "" } else { "s" })
}

/// A state hash as it is shown everywhere.
pub fn hash(world: &volery::World) -> String {
    format!("{:016x}", world.hash())
}
