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
use volery::scene::{ColorBy, Figure, Group, View};
use volery_render::{Shading, Theme};

use self::bodies::Bodies;
pub use self::controls::{Ranges, label, model_schema, slider};
use self::flocks::Flocks;
pub use self::frame::{Header, Inspected, Sample};
pub use self::gallery::{hello, preview};
#[cfg(feature = "playback")]
pub use self::{
    frame::start_frame,
    state::{Fixtures, placed},
};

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
    figure: Figure,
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
        (self.trails, self.figure) = (view.trails, view.figure);
        self.coloring = match view.color_by {
            ColorBy::Heading => Coloring::Heading,
            ColorBy::Speed => Coloring::Speed,
            ColorBy::Group => Coloring::Group,
        };
    }

    /// Takes what the page has chosen.
    pub fn choose(&mut self, coloring: Option<Coloring>, trails: Option<u32>) {
        self.coloring = coloring.unwrap_or(self.coloring);
        self.trails = trails.map_or(self.trails, |trails| trails.min(View::MAX_TRAILS));
    }

    /// How a group's agents pick from their ramp. A group of one colour has it all along that.
    pub fn shading(&self, group: &Group) -> Shading {
        Shading::of(group, self.view().color_by).unwrap_or(Shading::Heading)
    }

    /// The nearest look that a scene can ask for.
    pub fn view(&self) -> View {
        let color_by = match self.coloring {
            Coloring::Heading | Coloring::Flock => ColorBy::Heading,
            Coloring::Speed => ColorBy::Speed,
            Coloring::Group => ColorBy::Group,
        };
        View { color_by, trails: self.trails, figure: self.figure }
    }

    /// Notes that the world has changed by more than a step.
    pub fn forget_flocks(&mut self) {
        self.flocks.forget();
    }
}
