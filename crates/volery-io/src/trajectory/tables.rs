//! Trajectories as tables of text: CSV, and the format of the Jülich archive.

use std::io::{self, Write};
use std::num::NonZeroU64;

use volery::{Frame, Scene};

use super::batch::Span;
use super::lines::{Lines, Text};
use crate::Sink;
use crate::agents::state_columns;

/// Streams rows of `step,time,id,group,x,y,vx,vy`, with `z` and `vz` in 3D.
///
/// Each number is the shortest that reads back as the same `f64`.
#[derive(Debug)]
pub struct CsvTrajectory<W> {
    lines: Lines<W>,
    every: NonZeroU64,
}

impl<W: Write + Send> CsvTrajectory<W> {
    /// A trajectory of step 0 and each multiple of `every`. It does its own buffering.
    pub fn new(writer: W, scene: &Scene, every: NonZeroU64) -> Self {
        let header = format!("step,time,id,group,{}\n", state_columns(scene.dimensions()).join(","));
        Self { lines: Lines::new(writer, &header, csv_rows), every }
    }
}

fn csv_rows(span: &Span, agents: &Frame, text: &mut Text) {
    let moment = format!("{},{},", span.step, zmij::Buffer::new().format(span.time));
    for agent in span.rows.clone().map(|row| agents.row(row)) {
        text.word(&moment);
        text.id(agent.id);
        text.word(",");
        // The engine allows no character in a name that would need quotes.
        text.word(&span.names[agent.group]);
        text.numbers(b',', agent.position);
        text.numbers(b',', agent.velocity);
        text.word("\n");
    }
}

impl<W: Write + Send> Sink for CsvTrajectory<W> {
    fn wants(&self, step: u64, _is_last: bool) -> bool {
        step % self.every == 0
    }

    fn write(&mut self, frame: &Frame, scene: &Scene) -> io::Result<()> {
        self.lines.push(frame, scene, frame.step, String::new())
    }

    fn finish(&mut self) -> io::Result<()> {
        self.lines.finish()
    }
}

/// Streams rows of `id frame x y` in the text format of the Jülich pedestrian data archive, which PedPy reads.
///
/// Frames count up by one, whatever `every` is, and the header's frame rate allows for that.
#[derive(Debug)]
pub struct JuelichTrajectory<W> {
    lines: Lines<W>,
    every: NonZeroU64,
    dt: f64,
}

impl<W: Write + Send> JuelichTrajectory<W> {
    /// A trajectory of step 0 and each multiple of `every`. It does its own buffering.
    ///
    /// # Errors
    /// If the scene is 3D.
    pub fn new(writer: W, scene: &Scene, every: NonZeroU64) -> io::Result<Self> {
        if scene.dimensions() != 2 {
            return Err(io::Error::other("the Jülich text format is 2D, but the world is 3D; use .csv"));
        }
        // PedPy looks for units in every line of the header, so it can hold no free text.
        let rate = 1.0 / (scene.dt * every.get() as f64);
        let header = format!("# framerate: {rate} fps\n# id frame x/m y/m\n");
        Ok(Self { lines: Lines::new(writer, &header, juelich_rows), every, dt: scene.dt })
    }
}

fn juelich_rows(span: &Span, agents: &Frame, text: &mut Text) {
    let number = format!("\t{}", span.step);
    for agent in span.rows.clone().map(|row| agents.row(row)) {
        text.id(agent.id);
        text.word(&number);
        text.numbers(b'\t', agent.position);
        text.word("\n");
    }
}

impl<W: Write + Send> Sink for JuelichTrajectory<W> {
    fn wants(&self, step: u64, _is_last: bool) -> bool {
        step % self.every == 0
    }

    fn write(&mut self, frame: &Frame, scene: &Scene) -> io::Result<()> {
        if scene.dt != self.dt {
            return Err(io::Error::other(
                "the format has one frame rate, but an edit changes `dt`; use .csv",
            ));
        }
        self.lines.push(frame, scene, frame.step / self.every, String::new())
    }

    fn finish(&mut self) -> io::Result<()> {
        self.lines.finish()
    }
}
