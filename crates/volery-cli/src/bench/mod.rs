//! `volery bench`.

mod case;
mod searches;

use std::path::PathBuf;

use clap::{ValueHint, value_parser};
use serde::Serialize;
use volery::device::Offload;
use volery::{InstructionSet, Scene, World};
use volery_io::{Error, Result};

use self::case::{Case, Cases};
use crate::console::{self, counted};
use crate::device::{self, Device};
use crate::progress::Progress;
use crate::threads::Threads;

const EXAMPLES: &str = "\
A flock starts evenly spread in a wrapped world. A crowd is default walkers in counterflow, at one per
square metre. Only stepping is timed.

Examples:
  volery bench
  volery bench --agents 1000000 --threads 1 --repeat 3
  volery bench --agents 100000 --warmup 1000 --json
  volery bench --model vicsek --nearest 7 --search kd-tree
  volery bench --searches --out searches.png
  volery bench --walkers 100000 --walls 1000 --threads 1
  volery bench --device gpu";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Bench {
    /// How many steps to time
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u64).range(1..))]
    steps: u64,
    /// How many steps to take before the timing starts
    #[arg(long, value_name = "N", default_value_t = 0)]
    warmup: u64,
    /// Run each case this often and keep its best rate
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    repeat: u32,
    /// The instructions to step with [default: the widest that this processor has]
    #[arg(long, value_name = "NAME", value_parser = instruction_set)]
    instruction_set: Option<InstructionSet>,
    /// Print a JSON list with an object for each case
    #[arg(long)]
    json: bool,
    /// Print the one case as a scene file, and time nothing
    #[arg(long, conflicts_with = "json")]
    print_scene: bool,
    /// Compare the neighbour searches' build and query times, in flocks up to `--agents`
    #[arg(long, conflicts_with_all = ["print_scene", "steps", "search", "Crowd", "device"])]
    searches: bool,
    /// Plot that comparison (.png, .svg); may be repeated
    #[arg(short, long, value_name = "FILE", requires = "searches")]
    #[arg(value_hint = ValueHint::FilePath, value_parser = crate::plots::name)]
    out: Vec<PathBuf>,
    #[command(flatten)]
    device: Device,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    cases: Cases,
}

/// One line of the table, or one object of the JSON list.
#[derive(Serialize)]
struct Timing {
    #[serde(flatten)]
    case: Case,
    warmup: u64,
    steps: u64,
    device: String,
    threads: usize,
    instruction_set: String,
    agent_steps_per_second: f64,
    hash: String,
}

impl Bench {
    pub fn execute(&self) -> Result<()> {
        if self.searches {
            return self.threads.install(|| self.compare(self.cases.flock()));
        }
        let cases = self.cases.all(self.device.is_gpu());
        if self.print_scene {
            let [case] = &cases[..] else {
                return Err(
                    Error::new("`--print-scene` needs one case").with_help("give `--agents` or `--walkers`")
                );
            };
            return console::print(&case.scene()?.to_toml()?);
        }
        self.threads.install(|| {
            let (mut timings, mut device) = (Vec::<Timing>::new(), self.device.open()?);
            for case in cases {
                let scene = case.scene()?;
                let mut best = self.time(case, &scene, device.as_mut())?;
                for _ in 1..self.repeat {
                    let rate = self.time(case, &scene, device.as_mut())?.agent_steps_per_second;
                    best.agent_steps_per_second = best.agent_steps_per_second.max(rate);
                }
                if !self.json {
                    console::print(&best.text(timings.last()))?;
                }
                timings.push(best);
            }
            if self.json { console::print_json(&timings) } else { Ok(()) }
        })
    }

    fn world(&self, scene: &Scene) -> Result<World> {
        let mut world = World::new(scene)?;
        if let Some(instruction_set) = self.instruction_set {
            world.set_instruction_set(instruction_set);
        }
        Ok(world)
    }

    fn time(&self, case: Case, scene: &Scene, mut device: Option<&mut Offload>) -> Result<Timing> {
        let mut world = self.world(scene)?;
        world.set_search(case.search())?;
        let mut progress = Progress::new(self.warmup.saturating_add(self.steps), "step");
        let mut run = |steps, before: u64| {
            volery_io::run_on(device.as_deref_mut(), &mut world, steps, &mut [], |done| {
                progress.update(before + done);
                true
            })
        };
        run(self.warmup, 0)?;
        let outcome = run(self.steps, self.warmup)?;
        device.iter_mut().try_for_each(|device| device.fetch(&mut world))?;
        Ok(Timing {
            case,
            warmup: self.warmup,
            steps: outcome.steps,
            device: device::name(device.as_deref()),
            threads: rayon::current_num_threads(),
            instruction_set: world.instruction_set().to_string(),
            agent_steps_per_second: outcome.agent_steps_per_second(),
            hash: console::hash(&world),
        })
    }
}

impl Timing {
    /// Its line of the table, under those headings that the line `above` has not brought.
    fn text(&self, above: Option<&Self>) -> String {
        let mut lines = Vec::new();
        if above.is_none() {
            let (steps, threads) = (counted(self.steps, "step"), counted(self.threads as u64, "thread"));
            let on = if self.device == "cpu" {
                format!("{threads}, {}", self.instruction_set)
            } else {
                self.device.clone()
            };
            lines.push(format!("{steps} from step {}, {on}", self.warmup));
        }
        if above.is_none_or(|above| above.case.columns() != self.case.columns()) {
            lines.push(format!("\n{}  million agent-steps/s  hash", self.case.columns()));
        }
        lines.push(format!(
            "{}{:>23.1}  {}\n",
            self.case.cells(),
            self.agent_steps_per_second / 1e6,
            self.hash
        ));
        lines.join("\n")
    }
}

fn instruction_set(given: &str) -> Result<InstructionSet> {
    // `avx512` will do for `AVX-512`.
    let plain = |name: &str| name.to_lowercase().replace(['-', '.', '_'], "");
    let available = InstructionSet::available();
    available.iter().copied().find(|set| plain(&set.to_string()) == plain(given)).ok_or_else(|| {
        let names: Vec<String> = available.iter().map(ToString::to_string).collect();
        Error::new(format!("this processor has {}", names.join(", ")))
    })
}
