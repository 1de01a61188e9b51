//! `volery generate`.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use volery_io::Result;
use volery_lab::crowds::{Crowd, Kind};

use crate::console;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  volery generate door --seed 7 > door.toml")]
pub struct Generate {
    /// The kind of crowd
    #[arg(ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(Kind::ALL.map(|(name, _)| name)).try_map(Kind::try_from))]
    kind: Kind,
    /// Picks all its sizes
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The most walkers that it may have
    #[arg(long, value_name = "N", default_value_t = Crowd::MAX_WALKERS, value_parser = max_walkers())]
    max_walkers: u32,
}

impl Generate {
    pub fn execute(&self) -> Result<()> {
        let Self { kind, seed, max_walkers } = *self;
        console::print(&Crowd { kind, seed, max_walkers }.to_toml())
    }
}

/// Reads a number within [`Crowd::LIMITS`].
pub fn max_walkers() -> impl TypedValueParser<Value = u32> {
    value_parser!(u32).range(i64::from(*Crowd::LIMITS.start())..=i64::from(*Crowd::LIMITS.end()))
}
