//! Trajectories as extended XYZ, for OVITO and ASE.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::{self, Write};
use std::num::NonZeroU64;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use volery::scene::Space;
use volery::{Frame, Scene};

use super::batch::Span;
use super::lines::{Lines, Text};
use crate::{Sink, carried};

/// The format allows only ASCII, and its readers disagree about quotes and backslashes.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b'.');
/// ASE makes an element of each atom's `Z`, and knows so many.
const ELEMENTS: usize = 118;

/// Streams frames of extended XYZ, each with the world's box. The first also carries the scene.
///
/// A frame starts with its count of agents, so a step that comes in parts must be [announced](Sink::announce).
#[derive(Debug)]
pub struct XyzTrajectory<W> {
    lines: Lines<W>,
    every: NonZeroU64,
    seed: u64,
    /// The scene's text, until it is written.
    scene: Option<String>,
    /// The last frame's space, and the keys that describe it.
    cell: Option<(Space, String)>,
    announced: Option<u64>,
    /// The step that was begun last, and how many of its agents are still to come.
    begun: Option<(u64, u64)>,
}

impl<W: Write + Send> XyzTrajectory<W> {
    /// A trajectory of step 0 and each multiple of `every`. It does its own buffering.
    ///
    /// # Errors
    /// If the scene cannot be written as TOML.
    pub fn new(writer: W, scene: &Scene, every: NonZeroU64) -> io::Result<Self> {
        Ok(Self {
            lines: Lines::new(writer, "", rows),
            every,
            seed: scene.seed,
            scene: Some(carried::text(scene)?),
            cell: None,
            announced: None,
            begun: None,
        })
    }

    fn heading(&mut self, count: u64, frame: &Frame, scene: &Scene) -> String {
        self.cell.take_if(|(space, _)| *space != scene.world);
        let (_, cell) = self.cell.get_or_insert_with(|| (scene.world.clone(), cell(scene)));
        let radius = if scene.is_crowd() { ":radius:R:1" } else { "" };
        let mut heading = format!(
            "{count}\n{cell} Properties=type:S:1:pos:R:3:velo:R:3:id:I:1:Z:I:1{radius} step={} time={:?} seed={}",
            frame.step, frame.time, self.seed,
        );
        if let Some(text) = self.scene.take() {
            write!(heading, " {}={}", carried::XYZ_KEY, escaped(&text)).expect("a string takes any text");
        }
        heading + "\n"
    }

    /// Refuses to leave a frame whose count was wrong.
    fn check_whole(&self) -> io::Result<()> {
        match self.begun {
            Some((step, left @ 1..)) => {
                Err(io::Error::other(format!("step {step} lacks {left} of the agents that were announced")))
            }
            _ => Ok(()),
        }
    }
}

/// The world's box. A flat one is 1 deep, since OVITO drops a cell without volume.
fn cell(scene: &Scene) -> String {
    let ([x, y, mut z], [width, height, mut depth]) = (scene.world.corner(), scene.world.extent());
    if scene.dimensions() == 2 {
        (z, depth) = (-0.5, 1.0);
    }
    let period = carried::period(scene);
    let wraps = [0, 1, 2].map(|axis| if period.get(axis).is_some_and(|&it| it > 0.0) { "T" } else { "F" });
    format!(
        "Lattice=\"{width:?} 0.0 0.0 0.0 {height:?} 0.0 0.0 0.0 {depth:?}\" Origin=\"{x:?} {y:?} {z:?}\" pbc=\"{}\" dimensions={}",
        wraps.join(" "),
        scene.dimensions(),
    )
}

fn escaped(text: &str) -> Cow<'_, str> {
    utf8_percent_encode(text, ESCAPED).into()
}

fn rows(span: &Span, agents: &Frame, text: &mut Text) {
    let depth = if agents.dimensions == 2 { " 0.0" } else { "" };
    let mut named = (usize::MAX, Cow::from(""));
    for row in span.rows.clone() {
        let agent = agents.row(row);
        if named.0 != agent.group {
            named = (agent.group, escaped(&span.names[agent.group]));
        }
        text.word(&named.1);
        for vector in [agent.position, agent.velocity] {
            text.numbers(b' ', vector);
            text.word(depth);
        }
        for whole in [agent.id, (agent.group % ELEMENTS) as u32 + 1] {
            text.word(" ");
            text.id(whole);
        }
        text.numbers(b' ', agents.radii.get(row..=row).unwrap_or_default());
        text.word("\n");
    }
}

impl<W: Write + Send> Sink for XyzTrajectory<W> {
    fn wants(&self, step: u64, _is_last: bool) -> bool {
        step % self.every == 0
    }

    fn announce(&mut self, agents: u64) {
        self.announced = Some(agents);
    }

    fn write(&mut self, frame: &Frame, scene: &Scene) -> io::Result<()> {
        let count = frame.ids.len() as u64;
        let (left, heading) = match self.begun {
            Some((step, left)) if step == frame.step => (left, String::new()),
            _ => {
                self.check_whole()?;
                let total = self.announced.take().unwrap_or(count);
                (total, self.heading(total, frame, scene))
            }
        };
        let surplus = || io::Error::other(format!("step {} has more agents than were announced", frame.step));
        self.begun = Some((frame.step, left.checked_sub(count).ok_or_else(surplus)?));
        self.lines.push(frame, scene, frame.step, heading)
    }

    fn finish(&mut self) -> io::Result<()> {
        self.check_whole()?;
        self.lines.finish()
    }
}
