//! The worlds that `volery bench` times, and the options that pick one.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use indicatif::HumanCount;
use serde::{Serialize, Serializer};
use volery::scene::{MAX_AGENTS, MAX_NEAREST, MAX_OBSTACLES};
use volery::{Scene, Search, Workload};
use volery_io::{Error, Result};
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
    /// The rule that it flies by
    #[arg(long, value_name = "NAME", default_value = Workload::default().model, value_parser = model())]
    pub model: &'static str,
    /// How many agents
    #[arg(long, value_name = "N", default_value_t = Workload::default().agents)]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(MAX_AGENTS)))]
    pub agents: u32,
    /// How many neighbours each has at the start, on average
    #[arg(long, alias = "neighbours", value_name = "N", default_value_t = Workload::default().neighbors)]
    #[arg(value_parser = positive)]
    pub neighbors: f64,
    /// Above 0, heed this many nearest others in place of all within the radius
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = value_parser!(u32).range(..=i64::from(MAX_NEAREST)))]
    pub nearest: u32,
    /// How neighbours are found, which never changes the hash
    #[arg(long, value_name = "NAME", default_value = "grid", value_parser = crate::search::parser())]
    #[serde(serialize_with = "name")]
    pub search: Search,
    /// 2 or 3
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u8).range(2..=3))]
    pub dimensions: u8,
    /// How many predators hunt them
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = value_parser!(u32).range(..=i64::from(MAX_AGENTS)))]
    pub predators: u32,
    /// How many obstacles stand in their way
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = value_parser!(u32).range(..=MAX_OBSTACLES as i64))]
    pub obstacles: u32,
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
    /// The one that the options pick, or else the standard set of a GPU or of the CPU.
    pub fn all(&self, is_gpu: bool) -> Vec<Case> {
        if let Some(case) = self.flock.map(Case::Flock).or(self.crowd.map(Case::Crowd)) {
            return vec![case];
        }
        let usual = self.flock();
        if is_gpu {
            // In 3D, the 27 cells round a boid with so many neighbours hold 205 candidates.
            let cube = Flock { agents: 1_000_000, neighbors: 31.8, dimensions: 3, ..usual };
            return [Flock { agents: 16_000_000, ..usual }, cube].map(Case::Flock).into();
        }
        let flocks = [
            Flock { agents: 1_000, ..usual },
            usual,
            Flock { agents: 1_000_000, ..usual },
            Flock { neighbors: 2.0, ..usual },
            Flock { neighbors: 200.0, ..usual },
            Flock { dimensions: 3, ..usual },
            Flock { predators: 100, obstacles: 100, ..usual },
            Flock { nearest: 7, dimensions: 3, ..usual },
        ];
        let others = Workload::MODELS.into_iter().skip(1).map(|model| Flock { model, ..usual });
        let crowds = [(1_000, 0), (usual.agents, 0), (usual.agents, 1_000)]
            .map(|(walkers, walls)| Crowd { walkers, walls });
        flocks.into_iter().chain(others).map(Case::Flock).chain(crowds.map(Case::Crowd)).collect()
    }

    /// The flock that the options pick, or else the usual one.
    pub fn flock(&self) -> Flock {
        let Workload { model, agents, neighbors, nearest, predators, obstacles, .. } = Workload::default();
        let search = Search::default();
        self.flock.unwrap_or(Flock {
            model,
            agents,
            neighbors,
            nearest,
            search,
            dimensions: 2,
            predators,
            obstacles,
        })
    }
}

impl Case {
    pub fn scene(self) -> Result<Scene> {
        match self {
            Self::Flock(Flock {
                model,
                agents,
                neighbors,
                nearest,
                dimensions,
                predators,
                obstacles,
                ..
            }) => {
                let dimensions = dimensions.into();
                let scene =
                    Workload { model, nearest, agents, neighbors, dimensions, predators, obstacles }.scene();
                if scene.groups[0].model.nearest() != nearest {
                    return Err(Error::new(format!("the model `{model}` has no `nearest`")));
                }
                Ok(scene)
            }
            Self::Crowd(Crowd { walkers, walls }) => Ok(CrowdWorkload { walkers, walls }.scene()),
        }
    }

    pub fn search(self) -> Search {
        if let Self::Flock(flock) = self { flock.search } else { Search::default() }
    }

    /// The headings of its [`cells`](Self::cells).
    pub fn columns(self) -> &'static str {
        match self {
            Self::Flock(_) => "model   search      agents  neighbours  space  predators  obstacles",
            Self::Crowd(_) => "    walkers       walls",
        }
    }

    pub fn cells(self) -> String {
        let grouped = |count: u32| HumanCount(count.into()).to_string();
        match self {
            Self::Flock(Flock {
                model,
                agents,
                neighbors,
                nearest,
                search,
                dimensions,
                predators,
                obstacles,
            }) => {
                let neighbors =
                    if nearest > 0 { format!("{nearest} nearest") } else { neighbors.to_string() };
                format!(
                    "{model:<8}{:<7}{:>11}{neighbors:>12}{dimensions:>6}D{predators:>11}{obstacles:>11}",
                    search.name(),
                    grouped(agents)
                )
            }
            Self::Crowd(Crowd { walkers, walls }) => {
                format!("{:>11}{:>12}", grouped(walkers), grouped(walls))
            }
        }
    }
}

fn model() -> impl TypedValueParser<Value = &'static str> {
    PossibleValuesParser::new(Workload::MODELS)
        .map(|name| Workload::MODELS.into_iter().find(|model| *model == name).unwrap_or_default())
}

fn name<S: Serializer>(search: &Search, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(search.name())
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && *number > 0.0)
        .ok_or("it must be a number above 0")
}
