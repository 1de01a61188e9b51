//! What JavaScript can ask for. `npm/index.js` documents each.

use serde::Deserialize;
use serde_json::{Map, Value};
use volery::scene::Setting;

use crate::open::Opening;
use crate::read::Reading;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Request {
    Scenes,
    Open(Opening),
    Restore,
    Call(Call),
    Read(Reading),
}

/// A call whose answer is JSON.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Call {
    Advance { seconds: f64 },
    Step { steps: u32 },
    Info,
    Count { group: Option<String> },
    Hash,
    Measures,
    Scene,
    Events,
    Set { settings: Settings },
    Pace { steps_per_second: Option<f64> },
    Layout { origin: [f64; 3], scale: f64, on_ground: bool },
    Poise { lag: Option<f32>, bank: Option<f32> },
    Spawn { group: String, position: [f32; 3], velocity: [f32; 3] },
    Remove { id: u32 },
    Drive { id: u32, position: [f32; 3], velocity: [f32; 3] },
    Release { id: u32 },
    Send { id: u32, goal: [f32; 3] },
    Scale { id: u32, scale: f32 },
    Startle { point: [f32; 3], radius: f32 },
    Target { group: String, point: [f32; 3] },
    Volume { group: String, center: [f32; 3] },
}

/// Values by their dotted paths, where null puts a key back to its default.
#[derive(Deserialize)]
pub struct Settings(Map<String, Value>);

impl From<Settings> for Vec<Setting> {
    fn from(Settings(values): Settings) -> Self {
        let setting =
            |(path, value): (String, Value)| Setting { path, value: (!value.is_null()).then_some(value) };
        values.into_iter().map(setting).collect()
    }
}
