//! A seeded family of crowds, to tune on and to test with.
//!
//! ```
//! use volery_lab::crowds::{Crowd, Kind};
//!
//! let text = Crowd { kind: Kind::Door, seed: 7, max_walkers: 40 }.to_toml();
//! assert!(volery::Scene::from_toml(&text)?.population() <= 40);
//! # Ok::<(), volery::Error>(())
//! ```

mod draft;
mod layouts;
mod workload;

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::Deserialize;
use volery::Error;

use self::draft::Draft;
pub use self::workload::CrowdWorkload;
use crate::dice::Dice;

/// A kind of crowd. All its sizes are drawn at random.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Kind {
    /// Two blocks head on, loose to tight, with goals of their own or one far goal a side.
    Counterflow,
    /// Two blocks of fat walkers head on, with little room between them and goals of their own.
    Crammed,
    /// Two blocks whose ways cross at any angle.
    Crossing,
    /// A circle or an arc of walkers, each bound for the opposite point.
    Circle,
    /// Starts and goals all over a square.
    Scattered,
    /// Counterflow, a crossing, a circle or scattered goals, with widely mixed bodies and speeds.
    Mixed,
    /// One or two blocks through a field of walkers who stand.
    Standing,
    /// One or two blocks through a field of pillars.
    Pillars,
    /// Two blocks head on between walls.
    Corridor,
    /// A room that empties through a door.
    Door,
    /// Two rooms whose crowds swap through one door.
    TwoWayDoor,
    /// Three to five blocks that cross one square.
    Junction,
    /// Two very large blocks of fat walkers head on, each with one goal far beyond the other.
    Throng,
}

impl Kind {
    /// Every kind, with its name. A crowd's draws depend on its kind's place here.
    pub const ALL: [(&str, Self); 13] = [
        ("counterflow", Self::Counterflow),
        ("crammed", Self::Crammed),
        ("crossing", Self::Crossing),
        ("circle", Self::Circle),
        ("scattered", Self::Scattered),
        ("mixed", Self::Mixed),
        ("standing", Self::Standing),
        ("pillars", Self::Pillars),
        ("corridor", Self::Corridor),
        ("door", Self::Door),
        ("two-way-door", Self::TwoWayDoor),
        ("junction", Self::Junction),
        ("throng", Self::Throng),
    ];
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::ALL[*self as usize].0)
    }
}

impl FromStr for Kind {
    type Err = Error;

    fn from_str(given: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(given));
        found.map(|(_, kind)| kind).ok_or_else(|| {
            Error::new("", format!("there is no kind of crowd called {given:?}"))
                .suggesting(given, Self::ALL.map(|(name, _)| name))
        })
    }
}

impl TryFrom<String> for Kind {
    type Error = Error;

    fn try_from(given: String) -> Result<Self, Error> {
        given.parse()
    }
}

/// One crowd of the family. The same three values give the same scene on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Crowd {
    /// What happens in it.
    pub kind: Kind,
    /// Picks all its sizes.
    pub seed: u64,
    /// It has from 2 to this many walkers, besides any who stand. This is held within [`Crowd::LIMITS`].
    pub max_walkers: u32,
}

impl Crowd {
    /// The usual [`max_walkers`](Self::max_walkers).
    pub const MAX_WALKERS: u32 = 600;
    /// The range of [`max_walkers`](Self::max_walkers).
    pub const LIMITS: RangeInclusive<u32> = 2..=100_000;

    /// The crowd as a scene file, whose `steps` are a generous time limit.
    ///
    /// It names none of the rule's parameters, so the defaults or a group's `parameters` hold.
    pub fn to_toml(&self) -> String {
        let most = self.max_walkers.clamp(*Self::LIMITS.start(), *Self::LIMITS.end());
        let mut draft = Draft::new(Dice::new([self.seed, self.kind as u64, 0, u64::MAX]), most as usize);
        layouts::lay_out(&mut draft, self.kind);
        format!("description = \"{self}\"\n{draft}")
    }
}

/// The arguments with which `volery generate` prints it.
impl fmt::Display for Crowd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} --seed {}", self.kind, self.seed)?;
        if self.max_walkers != Self::MAX_WALKERS {
            write!(f, " --max-walkers {}", self.max_walkers)?;
        }
        Ok(())
    }
}
