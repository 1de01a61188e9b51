//! Every way of taking steps: bare, onto a tape, into files, or watching a turn.

use std::io;
use std::num::NonZeroU64;
use std::path::PathBuf;

use pyo3::prelude::*;
use volery::measure::Turn;
use volery::scene::{Setting, View};
use volery::{Error, Scene};
use volery_io::{Output, RecordFiles, Recorder, Sampling, Sink};
use volery_render::Theme;
use volery_render::files::{Options, Request, SPEEDS};
use volery_render::paint::Size;

use crate::state::State;
use crate::tape::{Tape, Taping};

/// A world that is about to be stepped.
pub struct Run<'a> {
    pub state: &'a mut State,
    /// Asked before each step.
    pub goes_on: &'a mut dyn FnMut() -> bool,
}

impl Run<'_> {
    /// The one place where Python's steps are taken.
    pub fn take(self, steps: u64, sinks: &mut [&mut dyn Sink]) -> io::Result<()> {
        let State { world, gpu, .. } = self.state;
        volery_io::run_on(gpu.as_mut().map(|(_, offload)| offload), world, steps, sinks, |_| (self.goes_on)())
            .map(drop)
    }

    /// Keeps the present frame and every so many after it, or only their measures.
    pub fn record(
        self,
        steps: u64,
        every: NonZeroU64,
        keeps_agents: bool,
        measures: Vec<String>,
    ) -> io::Result<Tape> {
        let mut taping = Taping::new(&self.state.world, steps, every, keeps_agents, measures)?;
        self.take(steps, &mut [&mut taping])?;
        Ok(taping.tape)
    }

    /// Writes files as the command line does. Those of a run that is stopped are complete up to there.
    pub fn write(self, steps: u64, every: NonZeroU64, files: &[PathBuf], style: Style) -> io::Result<()> {
        let State { world, origin, is_edited, .. } = &*self.state;
        // Some files carry their scene, and the original also has the starts and the edits to come.
        let scene = origin.as_ref().filter(|_| !is_edited).map_or(world.scene(), |origin| &origin.scene);
        let scene =
            Scene { steps: world.steps_taken().saturating_add(steps), view: style.view, ..scene.clone() };
        let inputs = origin.as_ref().map_or(&[][..], |origin| &origin.inputs);
        let request =
            Request { scene: &scene, first_step: world.steps_taken(), inputs, every, options: style.options };
        let (mut outputs, _) = request.open(files, &[]).map_err(io::Error::other)?;
        self.take(steps, &mut outputs.iter_mut().map(|output| output as _).collect::<Vec<_>>())?;
        outputs.into_iter().try_for_each(Output::commit)
    }

    /// Follows a turn from now on, and gives its front as JSON.
    pub fn front(self, steps: u64, angle: Option<f64>) -> io::Result<String> {
        let (world, files) = (&self.state.world, RecordFiles::default());
        let turn = Turn::new(angle.unwrap_or(Turn::ANGLE), &world.period());
        let sampling = Sampling {
            measures: Vec::new(),
            with_crowd: false,
            link: None,
            every: NonZeroU64::MIN,
            burn_in: u64::MAX,
            turn: Some((world.steps_taken()..u64::MAX, turn)),
        };
        let mut recorder = Recorder::new(sampling, &files)?;
        self.take(steps, &mut [&mut recorder])?;
        Ok(serde_json::json!(recorder.close()?.front).to_string())
    }
}

/// How pictures should look, as Python says it.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Look {
    size: Option<[u32; 2]>,
    theme: String,
    color_by: Option<String>,
    trails: Option<u64>,
    speed: f64,
}

/// A [`Look`] that has been checked.
pub struct Style {
    view: View,
    options: Options,
}

impl Look {
    /// Lays it over the view of a scene.
    pub fn check(self, scene: &Scene) -> volery::Result<Style> {
        let size = self.size.map(|[width, height]| Size::new(width, height)).transpose();
        let size = size.map_err(|error| Error { key: "size".into(), ..error })?;
        let theme = match &*self.theme {
            "dark" => Theme::Dark,
            "light" => Theme::Light,
            other => return Err(Error::new("theme", format!("is {other:?}, not \"dark\" or \"light\""))),
        };
        if !SPEEDS.contains(&self.speed) {
            return Err(Error::new("speed", format!("must be from {} to {}", SPEEDS.start(), SPEEDS.end())));
        }
        let color_by = self.color_by.map(|name| Setting::new("view.color_by", name));
        let trails = self.trails.map(|steps| Setting::new("view.trails", steps));
        let mut shown = scene.clone();
        shown.apply(&color_by.into_iter().chain(trails).collect::<Vec<_>>())?;
        Ok(Style { view: shown.view, options: Options { size, theme, speed: self.speed } })
    }
}
