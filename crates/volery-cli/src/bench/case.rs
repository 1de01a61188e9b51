//! The worlds that `volery bench` times, and the options that pick one.

use clap::value_parser;
use indicatif::HumanCount;
use serde::Serialize;
use volery::scene::{MAX_AGENTS, MAX_OBSTACLES};
use volery::{Scene, Workload};
use volery_lab::crowds::CrowdWorkload;

#[derive(clap::Args)]
pub struct Cases {
    #[command(flatten)]
    flock: Option<Flock>,
    #[command(flatten)]
    crowd: Option<Crowd>,
}

#[derive(clap::Args, Clone, Copy, Serialize)]
#[command(next_help_heading = "One flock in place of the standard set")]
pub struct Flock {
    /// How many boids
    #[arg(long, value_name = "N", default_value_t = Workload::default().agents)]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(MAX_AGENTS)))]
    agents: u32,
    /// How many neighbours each has at the start, on average
    #[arg(long, alias = "neighbours", value_name = "N", default_value_t = Workload::default().neighbors)]
    #[arg(value_parser = positive)]
    neighbors: f64,
    /// 2 or 3
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u8).range(2..=3))]
    dimensions: u8,
    /// How many predators hunt them
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = value_parser!(u32).range(..=i64::from(MAX_AGENTS)))]
    predators: u32,
    /// How many obstacles stand in their way
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = value_parser!(u32).range(..=MAX_OBSTACLES as i64))]
    obstacles: u32,
}

#[derive(clap::Args, Clone, Copy, Serialize)]
#[command(next_help_heading = "One crowd in place of the standard set")]
#[group(conflicts_with = "Flock")]
pub struct Crowd {
    /// How many walkers
    #[arg(long, value_name = "N", default_value_t = Workload::default().agents)]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(MAX_AGENTS)))]
    walkers: u32,
    /// How many walls its floor plan has: four round it, and four for each pillar
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = value_parser!(u32).range(..=MAX_OBSTACLES as i64))]
    walls: u32,
}

#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub enum Case {
    Flock(Flock),
    Crowd(Crowd),
}

impl Cases {
    /// The one that the options pick, or else the standard set.
    pub fn all(&self) -> Vec<Case> {
        if let Some(case) = self.flock.map(Case::Flock).or(self.crowd.map(Case::Crowd)) {
            return vec![case];
        }
        let Workload { agents, neighbors, .. } = Workload::default();
        let usual = Flock { agents, neighbors, dimensions: 2, predators: 0, obstacles: 0 };
        let flocks = [
            Flock { agents: 1_000, ..usual },
            usual,
            Flock { agents: 1_000_000, ..usual },
            Flock { neighbors: 2.0, ..usual },
            Flock { neighbors: 200.0, ..usual },
            Flock { dimensions: 3, ..usual },
            Flock { predators: 100, obstacles: 100, ..usual },
        ];
        let crowds =
            [(1_000, 0), (agents, 0), (agents, 1_000)].map(|(walkers, walls)| Crowd { walkers, walls });
        flocks.map(Case::Flock).into_iter().chain(crowds.map(Case::Crowd)).collect()
    }
}

impl Case {
    pub fn scene(self) -> Scene {
        match self {
            Self::Flock(Flock { agents, neighbors, dimensions, predators, obstacles }) => {
                Workload { agents, neighbors, dimensions: dimensions.into(), predators, obstacles }.scene()
            }
            Self::Crowd(Crowd { walkers, walls }) => CrowdWorkload { walkers, walls }.scene(),
        }
    }

    /// The headings of its [`cells`](Self::cells).
    pub fn columns(self) -> &'static str {
        match self {
            Self::Flock(_) => "     agents  neighbours  space  predators  obstacles",
            Self::Crowd(_) => "    walkers       walls",
        }
    }

    pub fn cells(self) -> String {
        let grouped = |count: u32| HumanCount(count.into()).to_string();
        match self {
            Self::Flock(Flock { agents, neighbors, dimensions, predators, obstacles }) => {
                format!(
                    "{:>11}{neighbors:>12}{dimensions:>6}D{predators:>11}{obstacles:>11}",
                    grouped(agents)
                )
            }
            Self::Crowd(Crowd { walkers, walls }) => {
                format!("{:>11}{:>12}", grouped(walkers), grouped(walls))
            }
        }
    }
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && *number > 0.0)
        .ok_or("it must be a number above 0")
}
