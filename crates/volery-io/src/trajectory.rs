//! Trajectories as text.

use std::io::{self, Write};
use std::num::NonZeroU64;

use volery::{Frame, Scene};

use crate::Sink;
use crate::agents::state_columns;

/// How much text gathers before it is written.
const BUFFER_BYTES: usize = 1 << 17;

/// Lines of numbers on their way to a writer. Each is the shortest that reads back as the same `f64`.
#[derive(Debug)]
struct Lines<W> {
    writer: W,
    buffer: Vec<u8>,
}

impl<W: Write> Lines<W> {
    /// Adds a line: the `start`, and then each of `numbers` after a `delimiter`.
    fn push(&mut self, start: &[&str], delimiter: u8, numbers: &[&[f64]]) -> io::Result<()> {
        let mut float = zmij::Buffer::new();
        for part in start {
            self.buffer.extend_from_slice(part.as_bytes());
        }
        for &number in numbers.iter().copied().flatten() {
            self.buffer.push(delimiter);
            self.buffer.extend_from_slice(float.format(number).as_bytes());
        }
        self.buffer.push(b'\n');
        if self.buffer.len() >= BUFFER_BYTES { self.drain() } else { Ok(()) }
    }

    fn drain(&mut self) -> io::Result<()> {
        self.writer.write_all(&self.buffer)?;
        self.buffer.clear();
        Ok(())
    }

    fn finish(&mut self) -> io::Result<()> {
        self.drain()?;
        self.writer.flush()
    }
}

/// Streams rows of `step,time,id,group,x,y,vx,vy`, with `z` and `vz` in 3D.
///
/// Each number is the shortest that reads back as the same `f64`.
#[derive(Debug)]
pub struct CsvTrajectory<W> {
    lines: Lines<W>,
    every: NonZeroU64,
}

impl<W: Write> CsvTrajectory<W> {
    /// A trajectory of step 0 and each multiple of `every`. It does its own buffering.
    pub fn new(writer: W, scene: &Scene, every: NonZeroU64) -> Self {
        let header = format!("step,time,id,group,{}\n", state_columns(scene.dimensions()).join(","));
        Self { lines: Lines { writer, buffer: header.into_bytes() }, every }
    }
}

impl<W: Write> Sink for CsvTrajectory<W> {
    fn wants(&self, step: u64, _is_last: bool) -> bool {
        step % self.every == 0
    }

    fn write(&mut self, frame: &Frame, scene: &Scene) -> io::Result<()> {
        let mut integer = itoa::Buffer::new();
        let moment = format!("{},{},", frame.step, zmij::Buffer::new().format(frame.time));
        // The engine allows no character in a name that would need quotes.
        let groups: Vec<String> = scene.groups.keys().map(|name| format!(",{name}")).collect();
        frame.agents().try_for_each(|agent| {
            let start = [&moment, integer.format(agent.id), &groups[agent.group]];
            self.lines.push(&start, b',', &[agent.position, agent.velocity])
        })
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

impl<W: Write> JuelichTrajectory<W> {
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
        Ok(Self { lines: Lines { writer, buffer: header.into_bytes() }, every, dt: scene.dt })
    }
}

impl<W: Write> Sink for JuelichTrajectory<W> {
    fn wants(&self, step: u64, _is_last: bool) -> bool {
        step % self.every == 0
    }

    fn write(&mut self, frame: &Frame, scene: &Scene) -> io::Result<()> {
        if scene.dt != self.dt {
            return Err(io::Error::other(
                "the format has one frame rate, but an edit changes `dt`; use .csv",
            ));
        }
        let (mut integer, number) = (itoa::Buffer::new(), format!("\t{}", frame.step / self.every));
        frame.agents().try_for_each(|agent| {
            self.lines.push(&[integer.format(agent.id), &number], b'\t', &[agent.position])
        })
    }

    fn finish(&mut self) -> io::Result<()> {
        self.lines.finish()
    }
}
