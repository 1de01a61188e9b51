//! A sweep's runs, shared out.

use crate::Wire::{SharedMemory, Tcp};
use crate::{Folder, assert_refused, json};

const SWEEP: &str = "sweep vicsek --vary noise=1..5:1 --sizes 40,100 --steps 200";

#[test]
fn a_sweep_has_the_table_of_one_process() {
    let folder = Folder::new();
    json(folder.alone(&format!("{SWEEP} --out one.csv")));
    for job in [(2, SharedMemory), (3, Tcp), (4, SharedMemory)] {
        json(folder.across(job, &format!("{SWEEP} --out many.csv --threads 2")));
        assert!(folder.read("many.csv") == folder.read("one.csv"), "{job:?}");
    }
    assert_eq!(folder.names(), ["many.csv", "many.png", "one.csv", "one.png", "scene.toml"]);
}

#[test]
fn ranks_go_on_from_a_journal_and_may_outnumber_the_runs() {
    let folder = Folder::new();
    let sweep = "sweep ladybirds-2 --steps 20 --replicates";
    json(folder.alone(&format!("{sweep} 3 --out one.csv")));
    json(folder.alone(&format!("{sweep} 2 --out many.csv --journal runs")));
    let output =
        folder.across((4, Tcp), &format!("{sweep} 3 --out many.csv --journal runs")).output().unwrap();
    assert!(crate::stderr(&output).contains("resuming after 2 of 3"), "{output:?}");
    assert!(folder.read("many.csv") == folder.read("one.csv"));
}

#[test]
fn a_run_that_fails_ends_the_sweep_with_its_error() {
    let folder = Folder::new();
    let sweep = "sweep scene.toml --vary obstacles.0.radius=10,9000 --replicates 2 --set groups.prey.count=2";
    assert_refused(folder.across((3, SharedMemory), sweep), "leave no room for the agents (with");
    assert_refused(folder.across((3, SharedMemory), &format!("{SWEEP} --out no/table.csv")), "no folder");
}
