//! Times what embedding adds to a step, on one thread. Run it with `--release`; an argument sets the agents.
#![allow(clippy::print_stdout)]

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use volery::Workload;
use volery::embed::{Simulation, Transform};

const ROUNDS: usize = 100;
/// How many agents are removed, and how many spawned, before each step of the last column.
const CHURN: u64 = 50;

fn main() -> Result<(), Box<dyn Error>> {
    let agents = std::env::args().nth(1).map_or(Ok(100_000), |agents| agents.parse())?;
    println!("{agents} boids, {}, median milliseconds of {ROUNDS} rounds", volery::InstructionSet::default());
    println!("        step     advance  transforms    matrices       churn");
    for dimensions in [2, 3] {
        let workload = Workload { agents, dimensions, ..Workload::default() };
        let medians = volery::without_threads(|| compare(workload))?;
        println!("{dimensions}D{}", medians.map(|time| format!("{time:10.3}")).join("  "));
    }
    Ok(())
}

/// Each round times all five in turn, on the same step of the same run.
fn compare(workload: Workload) -> volery::Result<[f64; 5]> {
    let mut plain = Simulation::new(&workload.scene())?;
    let (mut bare, mut churned, agents) = (plain.world().clone(), plain.clone(), u64::from(workload.agents));
    (0..workload.agents).try_for_each(|id| churned.bind(id.into(), id))?;
    let (mut transforms, mut matrices) =
        (vec![Transform::default(); plain.len()], vec![[0.0; 16]; plain.len()]);
    let mut rounds = Vec::new();
    for round in 0..ROUNDS as u64 {
        let churn = || {
            for handle in (0..CHURN).map(|nth| (round * CHURN + nth) * 7919 % agents) {
                let position = churned.transform(handle)?.position;
                churned.remove(handle)?;
                churned.spawn(handle, "boids", position, [100.0, 0.0, 0.0])?;
            }
            churned.advance(1.0 / 60.0)
        };
        rounds.push([
            milliseconds(|| {
                bare.step();
                Ok(())
            })?,
            milliseconds(|| plain.advance(1.0 / 60.0))?,
            milliseconds(|| plain.read_transforms(None, black_box(&mut transforms)))?,
            milliseconds(|| plain.read_matrices(None, black_box(&mut matrices)))?,
            milliseconds(churn)?,
        ]);
    }
    assert_eq!(plain.world().hash(), bare.hash());
    Ok(std::array::from_fn(|column| {
        rounds.select_nth_unstable_by(ROUNDS / 2, |a, b| a[column].total_cmp(&b[column])).1[column]
    }))
}

fn milliseconds<T>(work: impl FnOnce() -> volery::Result<T>) -> volery::Result<f64> {
    let start = Instant::now();
    work().map(|_| start.elapsed().as_secs_f64() * 1e3)
}
