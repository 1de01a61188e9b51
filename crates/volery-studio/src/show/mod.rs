//! All that the page is told: what there is, how it looks, and where the agents are.

mod bodies;
mod controls;
mod crowd;
mod flocks;
mod frame;
mod gallery;
mod looks;
mod state;
mod thumbnail;

use serde::{Deserialize, Serialize};
use volery::scene::{ColorBy, View};
use volery_render::Theme;

use self::bodies::Bodies;
pub use self::controls::{Ranges, label, model_schema, slider};
use self::flocks::Flocks;
pub use self::frame::{Header, Inspected, Sample};
pub use self::gallery::{hello, preview};

/// The lowest and the highest speed of playback.
pub const SPEEDS: [f64; 2] = [0.1, 100.0];

/// What an agent's colour shows: what a scene can ask for, or its sub-flock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Coloring {
    #[default]
    Heading,
    Speed,
    Group,
    Flock,
}

/// The choices that change how a run looks, and never the run.
#[derive(Debug, Default)]
pub struct Look {
    pub theme: Theme,
    pub coloring: Coloring,
    pub trails: u32,
    flocks: Flocks,
    bodies: Bodies,
}

impl Look {
    pub fn new(view: &View) -> Self {
        let mut look = Self::default();
        look.adopt(view);
        look
    }

    /// Takes on the look that a scene asks for.
    pub fn adopt(&mut self, view: &View) {
        self.trails = view.trails;
        self.coloring = match view.color_by {
            ColorBy::Heading => Coloring::Heading,
            ColorBy::Speed => Coloring::Speed,
            ColorBy::Group => Coloring::Group,
        };
    }

    /// The nearest look that a scene can ask for.
    pub fn view(&self) -> View {
        let color_by = match self.coloring {
            Coloring::Heading | Coloring::Flock => ColorBy::Heading,
            Coloring::Speed => ColorBy::Speed,
            Coloring::Group => ColorBy::Group,
        };
        View { color_by, trails: self.trails }
    }

    /// Notes that the world has changed by more than a step.
    pub fn forget_flocks(&mut self) {
        self.flocks.forget();
    }
}
