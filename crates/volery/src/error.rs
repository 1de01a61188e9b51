//! The engine's one error type.

use std::fmt;

/// A scene, a setting or an edit that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Error {
    /// The dotted path of the key at fault, such as `groups.prey.max_speed`; empty if there is none.
    pub key: String,
    /// What is wrong.
    pub message: String,
    /// What would be right, where that is not plain from the message.
    pub help: Option<String>,
}

/// A result whose error is the engine's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error about the key at the dotted path `key`.
    pub fn new(key: impl Into<String>, message: impl Into<String>) -> Self {
        Self { key: key.into(), message: message.into(), help: None }
    }

    /// Adds advice.
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Adds the choice that `given` most likely misspells, or else lists the choices.
    pub fn suggesting<'a>(self, given: &str, choices: impl IntoIterator<Item = &'a str>) -> Self {
        let choices: Vec<&str> = choices.into_iter().collect();
        let given: String = given.chars().take(64).collect::<String>().to_ascii_lowercase();
        let likeness = |choice: &str| {
            let choice = choice.to_ascii_lowercase();
            let abbreviates = given.len() >= 3 && choice.contains(&given);
            strsim::normalized_damerau_levenshtein(&given, &choice).max(if abbreviates { 0.6 } else { 0.0 })
        };
        let best = choices.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        match best {
            Some(best) if likeness(best) >= 0.55 => self.with_help(format!("did you mean `{best}`?")),
            Some(_) => self.with_help(format!("the choices are `{}`", choices.join("`, `"))),
            None => self,
        }
    }

    /// Places the error's key under `parent`.
    pub(crate) fn under(self, parent: impl fmt::Display) -> Self {
        let key = if self.key.is_empty() { parent.to_string() } else { format!("{parent}.{}", self.key) };
        Self { key, ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.key.is_empty() {
            write!(f, "{}: ", self.key)?;
        }
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}
