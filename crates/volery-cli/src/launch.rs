//! What becomes of a command that `mpirun` or `srun` has started several times over.

use std::time::Duration;

use volery_io::Error;

use crate::{Command, FAILURE, console};

/// The variables in which launchers give a process its rank, and the number of ranks.
const VARIABLES: [[&str; 2]; 3] = [
    ["OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"],
    ["PMI_RANK", "PMI_SIZE"],
    ["PMIX_RANK", "SLURM_STEP_NUM_TASKS"],
];

/// How long the other ranks leave rank 0 to fail first, upon which the launcher ends them.
const PRECEDENCE: Duration = Duration::from_secs(5);

/// This process as one of several.
#[derive(Clone, Copy)]
pub struct Launch {
    rank: usize,
    ranks: usize,
    /// The variable that told it.
    variable: &'static str,
}

impl Launch {
    /// Looks at the environment alone, since MPI takes long to start.
    pub fn find() -> Option<Self> {
        let number = |name| std::env::var(name).ok()?.parse().ok();
        let found = VARIABLES.into_iter().find_map(|[variable, ranks]| {
            Some(Self { rank: number(variable)?, ranks: number(ranks)?, variable })
        });
        found.filter(|launch| launch.ranks > 1)
    }

    /// Precedes a failure that every rank comes to, so that it is reported once.
    pub fn give_way(self) {
        if self.rank > 0 {
            std::thread::sleep(PRECEDENCE);
        }
    }

    /// Returns the exit code.
    pub fn execute(self, command: Option<&Command>) -> u8 {
        match command {
            #[cfg(feature = "mpi")]
            Some(Command::Run(run)) => self.together(|ranks| run.execute_across(ranks)),
            #[cfg(feature = "mpi")]
            Some(Command::Sweep(sweep)) => {
                self.together(|ranks| sweep.execute_across(ranks).map(|()| crate::SUCCESS))
            }
            _ if cfg!(feature = "mpi") => self.refuse("only `run` and `sweep` share their work"),
            _ => self.refuse("this `volery` was built without the cargo feature `mpi`"),
        }
    }

    fn refuse(self, why: &str) -> u8 {
        self.give_way();
        let Self { ranks, variable, .. } = self;
        let message =
            format!("{why}, so each of the {ranks} ranks would do the same and write the same files");
        let help =
            format!("start it without `mpirun`; `env -u {variable} volery ...` runs a rank on its own");
        console::report(&Error::new(message).with_help(help));
        FAILURE
    }

    /// Has all ranks do `work`, with rank 0 alone to speak, but for the first error.
    #[cfg(feature = "mpi")]
    fn together(self, work: impl FnOnce(&std::sync::Arc<volery_mpi::Ranks>) -> volery_io::Result<u8>) -> u8 {
        use volery::slab::Peers;

        let session = match volery_mpi::Session::start() {
            Ok(session) if session.ranks().ranks() == self.ranks => session,
            Ok(_) => {
                return self
                    .refuse("the launcher does not suit the MPI library that `volery` was built with");
            }
            Err(error) => return self.refuse(&error.message),
        };
        console::mute(session.ranks().rank() > 0);
        let outcome = session.agree(work(&session.ranks()));
        console::mute(false);
        outcome.unwrap_or_else(|error| {
            error.iter().for_each(console::report);
            FAILURE
        })
    }
}
