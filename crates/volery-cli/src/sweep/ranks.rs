//! `mpirun volery sweep`: rank 0 deals out the runs, and keeps the journal and the table.

use volery::slab::Peers;
use volery_io::Result;
use volery_lab::sweep::Plan;
use volery_mpi::Ranks;

use super::Sweep;

impl Sweep {
    pub fn execute_across(&self, ranks: &Ranks) -> Result<()> {
        self.threads.install_or(ranks.cores(), || {
            if ranks.rank() == 0 {
                return self.conduct(|plan, journal, watch| {
                    plan.run_by(Some(journal), watch, |runs, enter| {
                        Ok(ranks.deal((plan.identity(), &|run| plan.report(run)), runs, enter)?)
                    })
                });
            }
            let loaded = self.load()?;
            let sweep = self.sweep(&loaded.scene);
            let plan = Plan::new(&loaded, &sweep)?;
            Ok(ranks.serve((plan.identity(), &|run| plan.report(run)))?)
        })
    }
}
