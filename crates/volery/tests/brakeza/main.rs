//! Scenes in the JSON of Brakeza3D: reading, writing, and the ways there and back.

// This lets clippy know that the shared functions are test code too.
#![cfg(test)]

mod reading;
mod writing;

use volery::Scene;

/// Two swarms that stand before their members, a pending name, a light, and scenery, all loosely written.
const POND: &str = include_str!("pond.json");

fn pond() -> Scene {
    Scene::from_brakeza(POND).unwrap()
}
