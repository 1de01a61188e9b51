//! The `volery` command as a library, so that other packages can offer it too.

mod bench;
mod console;
mod convert;
mod device;
mod generate;
mod interrupt;
mod journal;
mod launch;
mod measure;
mod outputs;
mod plots;
mod progress;
mod reading;
mod recording;
mod run;
mod scenes;
mod schema;
mod search;
mod studio;
mod study;
mod summary;
mod sweep;
mod threads;
mod tune;
mod validate;

use std::ffi::OsString;

use clap::{CommandFactory, Parser, Subcommand};
use volery_io::Result;

/// The exit code when all went well.
const SUCCESS: u8 = 0;
/// The exit code for a bad scene, table, setting or output.
const FAILURE: u8 = 1;
/// The exit code for a command line that cannot be understood.
const USAGE: u8 = 2;

const EXAMPLES: &str = "\
Examples:
  volery                                      Open the studio in a browser
  volery run murmurations --out flock.gif     Film a flock
  volery scenes                               See what else there is
  volery scenes predator > mine.toml          Start a scene of your own
  volery run mine.toml --out mine.csv         Run it and keep the trajectory";

/// Flocks and crowds that are fast to run and the same on every machine.
#[derive(Parser)]
#[command(name = "volery", bin_name = "volery", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Play with a live flock in the browser; this is also what `volery` alone does
    Studio(studio::Studio),
    /// Run a scene, and write its trajectory, a picture or a video
    Run(Box<run::Run>),
    /// Measure a trajectory: one of Volery's, or the tracks of real animals or people
    Measure(Box<measure::Measuring>),
    /// Show which scenes are built in; with a name, print that scene's file
    Scenes(scenes::Scenes),
    /// Write a scene as TOML, or as the JSON of Brakeza3D
    Convert(convert::Convert),
    /// Print the JSON Schema of scene files, with which editors complete and check them
    #[command(after_help = schema::EXAMPLE)]
    Schema,
    /// Print a crowd of random sizes as a scene file
    Generate(generate::Generate),
    /// Run a scene over many values of its parameters, for a table and a plot
    Sweep(Box<sweep::Sweep>),
    /// Search for the parameters that do best across scenes
    Tune(Box<tune::Tune>),
    /// Run published results again, and write a report
    Validate(validate::Validate),
    /// Measure how fast this machine steps flocks and crowds
    Bench(bench::Bench),
    /// Print a script that lets a shell complete `volery` commands
    #[command(after_help = "Example:\n  source <(volery completions bash)")]
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
}

/// Runs a command line, whose first item is the program's name, and returns the exit code.
pub fn main(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    interrupt::survive_file_limit();
    match (Arguments::try_parse_from(arguments), launch::Launch::find()) {
        (Ok(arguments), Some(launch)) => launch.execute(arguments.command.as_ref()),
        (Ok(arguments), None) => execute(arguments.command).unwrap_or_else(|error| {
            console::report(&error);
            FAILURE
        }),
        (Err(answer), launch) => {
            launch.filter(|_| answer.use_stderr()).into_iter().for_each(launch::Launch::give_way);
            // This is also how clap hands over the help and the version.
            answer.print().ok();
            if answer.use_stderr() { USAGE } else { SUCCESS }
        }
    }
}

fn execute(command: Option<Command>) -> Result<u8> {
    match command {
        Some(Command::Run(run)) => return run.execute(),
        Some(Command::Measure(measure)) => measure.execute()?,
        Some(Command::Validate(validate)) => return validate.execute(),
        Some(Command::Scenes(scenes)) => scenes.execute()?,
        Some(Command::Convert(convert)) => convert.execute()?,
        Some(Command::Schema) => schema::execute()?,
        Some(Command::Generate(generate)) => generate.execute()?,
        Some(Command::Sweep(sweep)) => sweep.execute()?,
        Some(Command::Tune(tune)) => tune.execute()?,
        Some(Command::Bench(bench)) => bench.execute()?,
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "volery", &mut script);
            console::print(&String::from_utf8_lossy(&script))?;
        }
        Some(Command::Studio(studio)) => studio.execute()?,
        None => studio::Studio::default().execute()?,
    }
    Ok(SUCCESS)
}
