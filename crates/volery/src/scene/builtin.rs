//! The scenes that come with Volery.

use super::Scene;
use crate::{Error, Result};

/// A scene that comes with Volery.
#[derive(Clone, Copy, Debug)]
pub struct Builtin {
    /// Its name on the command line.
    pub name: &'static str,
    /// Its scene file, with comments.
    pub text: &'static str,
}

macro_rules! builtins {
    ($($name:literal),*) => {
        &[$(Builtin { name: $name, text: include_str!(concat!("../../scenes/", $name, ".toml")) }),*]
    };
}

/// All built-in scenes, in the order of a tour.
pub const BUILTINS: &[Builtin] = builtins![
    "classic",
    "standard",
    "tight-flock",
    "murmurations",
    "chaotic",
    "predator",
    "sparse",
    "obstacles",
    "aviary",
    "swarm",
    "seek-arrive",
    "pursue-evade",
    "wander-wind",
    "follow-path",
    "follow-leader",
    "starlings",
    "vicsek",
    "bands",
    "mill",
    "bait-ball",
    "turning-wave",
    "ladybirds-2",
    "ladybirds-8",
    "ladybirds-24",
    "ladybirds-96",
    "ladybirds-fat-96",
    "ladybirds-fat-1000",
    "ladybirds-obstacles",
    "corridor",
    "families",
    "evacuation"
];

impl Builtin {
    /// The built-in scene called `name`.
    ///
    /// # Errors
    /// If there is none; the error names the likeliest one.
    pub fn named(name: &str) -> Result<Self> {
        BUILTINS.iter().copied().find(|builtin| builtin.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            Error::new("", format!("there is no built-in scene called {name:?}"))
                .suggesting(name, BUILTINS.iter().map(|builtin| builtin.name))
        })
    }
}

impl Scene {
    /// The built-in scene called `name`; [`BUILTINS`] lists them.
    ///
    /// # Errors
    /// If there is none.
    pub fn builtin(name: &str) -> Result<Self> {
        Ok(Self::from_toml(Builtin::named(name)?.text)?)
    }
}
