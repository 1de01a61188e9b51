//! A crowd while it is being drawn, the pieces that it is made of, and its text. All is in metres and seconds.

use std::fmt;
use std::ops::Range;

use volery::scene::Walker;

use crate::dice::Dice;

pub(super) type Point = [f64; 2];

pub(super) struct Draft {
    pub dice: Dice,
    /// The most walkers.
    most: usize,
    radii: Range<f64>,
    speeds: Range<f64>,
    /// The least room between two bodies at the start.
    pub gap: f64,
    pub goal_radius: f64,
    /// The time that the limit allows for queueing, on top of walking.
    pub queueing: f64,
    /// Each group's rows, as in [`Walker::COLUMNS`].
    groups: Vec<Vec<[f64; 6]>>,
    pub standing: Vec<Point>,
    /// Each with its radius.
    pub pillars: Vec<(Point, f64)>,
    /// The floor plan's corners; none in the open.
    pub walkable: Vec<Point>,
}

/// Walkers in ranks and files.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub count: usize,
    pub files: usize,
    /// From one walker to the next.
    pub pitch: f64,
}

impl Block {
    pub fn width(&self) -> f64 {
        self.files as f64 * self.pitch
    }

    pub fn depth(&self) -> f64 {
        self.count.div_ceil(self.files) as f64 * self.pitch
    }
}

/// Where a block that walks along x goes.
#[derive(Clone, Copy)]
pub(super) enum Aim {
    /// Each this far straight ahead.
    Ahead(f64),
    /// All to the point at this x.
    Shared(f64),
}

impl Draft {
    /// A draft whose bodies are alike or, one time in five, mixed.
    pub fn new(mut dice: Dice, most: usize) -> Self {
        let (radius, speed) = (dice.within(0.17..0.43), dice.within(1.0..1.6));
        let mut draft = Self {
            most,
            radii: radius..radius,
            speeds: speed..speed,
            gap: dice.scale(0.15..1.2),
            goal_radius: dice.within(0.35..0.7),
            queueing: 0.0,
            groups: Vec::new(),
            standing: Vec::new(),
            pillars: Vec::new(),
            walkable: Vec::new(),
            dice,
        };
        if draft.dice.chance(0.2) {
            draft.mix();
        }
        draft
    }

    pub fn mix(&mut self) {
        self.radii = self.dice.within(0.14..0.24)..self.dice.within(0.3..0.5);
        self.speeds = self.dice.within(0.6..1.1)..self.dice.within(1.4..2.0);
    }

    pub fn cram(&mut self) {
        let radius = self.dice.within(0.3..0.46);
        (self.radii, self.gap) = (radius..radius, self.dice.within(0.06..0.25));
    }

    /// The width of the widest body.
    pub fn body(&self) -> f64 {
        2.0 * self.radii.end
    }

    /// The least distance between two walkers at the start.
    pub fn pitch(&self) -> f64 {
        self.body() + self.gap
    }

    /// A number of walkers from `least` to a `share` of the most, of which small ones are likelier.
    pub fn count(&mut self, least: usize, share: f64) -> usize {
        let most = (self.most as f64 * share).max(2.0);
        let least = (least as f64).min(most / 2.0).max(2.0);
        (self.dice.scale(least..most + 1.0) as usize).clamp(2, most as usize)
    }

    /// A block that is from somewhat deep to quite wide.
    pub fn block(&mut self, count: usize) -> Block {
        let files = (count as f64 * self.dice.scale(0.6..2.5)).sqrt().round() as usize;
        Block { count, files: files.clamp(1, count), pitch: self.pitch() }
    }

    /// Adds a group that stands before `front` on the x axis and walks along it, all turned by `angle`.
    pub fn march(&mut self, block: Block, [front, aside]: Point, aim: Aim, angle: f64) {
        let disorder = if self.dice.chance(0.5) { 0.35 * self.gap } else { 0.0 };
        let mut ways = Vec::new();
        for at in 0..block.count {
            let (rank, file) = ((at / block.files) as f64, (at % block.files) as f64);
            let x = front - (rank + 0.5) * block.pitch + self.dice.around(disorder);
            let y = aside + (file + 0.5) * block.pitch - block.width() / 2.0 + self.dice.around(disorder);
            let goal = match aim {
                Aim::Ahead(distance) => [x + distance, y],
                Aim::Shared(x) => [x, 0.0],
            };
            ways.push([[x, y], goal].map(|point| turned(point, angle)));
        }
        self.add(&ways);
    }

    /// Adds a group with these starts and goals.
    pub fn add(&mut self, ways: &[[Point; 2]]) {
        let rows = ways.iter().map(|&[[x, y], [goal_x, goal_y]]| {
            [
                x,
                y,
                goal_x,
                goal_y,
                self.dice.within(self.radii.clone()),
                self.dice.within(self.speeds.clone()),
            ]
        });
        let rows = rows.collect();
        self.groups.push(rows);
    }

    /// Points at least `apart` from each other in a box of `size` round the origin: one in each of its
    /// `cells`, in random order.
    pub fn strew(&mut self, size: Point, cells: [usize; 2], apart: f64) -> Vec<Point> {
        let mut points: Vec<Point> = Vec::new();
        for at in 0..cells[0] * cells[1] {
            let cell = [at % cells[0], at / cells[0]];
            points.push([0, 1].map(|axis| {
                let side = size[axis] / cells[axis] as f64;
                (cell[axis] as f64 + 0.5) * side - size[axis] / 2.0 + self.dice.around((side - apart) / 2.0)
            }));
        }
        self.dice.shuffle(&mut points);
        points
    }

    fn steps(&self) -> u64 {
        let free_time =
            |[x, y, goal_x, goal_y, _, speed]: &[f64; 6]| libm::hypot(goal_x - x, goal_y - y) / speed;
        let longest = self.groups.iter().flatten().map(free_time).fold(0.0, f64::max);
        ((20.0 + 3.0 * longest + self.queueing) / Walker::DT) as u64
    }
}

pub(super) fn turned([x, y]: Point, angle: f64) -> Point {
    let (sin, cos) = libm::sincos(angle);
    [x * cos - y * sin, x * sin + y * cos]
}

fn millimetres(length: f64) -> f64 {
    (length * 1000.0).round() / 1000.0 + 0.0
}

fn write_rows<const N: usize>(f: &mut fmt::Formatter<'_>, key: &str, rows: &[[f64; N]]) -> fmt::Result {
    writeln!(f, "{key} = [")?;
    rows.iter().try_for_each(|row| writeln!(f, "  {:?},", row.map(millimetres)))?;
    writeln!(f, "]")
}

impl fmt::Display for Draft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "steps = {}", self.steps())?;
        if !self.walkable.is_empty() {
            write_rows(f, "\n[world]\nwalkable", &self.walkable)?;
        }
        for (name, rows) in ["first", "second", "third", "fourth", "fifth"].iter().zip(&self.groups) {
            writeln!(
                f,
                "\n[groups.{name}]\nmodel = \"walker\"\ngoal_radius = {}",
                millimetres(self.goal_radius)
            )?;
            write_rows(f, &format!("# {}\nagents", Walker::COLUMNS.join(", ")), rows)?;
        }
        if !self.standing.is_empty() {
            let radius = millimetres(self.radii.end);
            writeln!(f, "\n[groups.standing]\nmodel = \"walker\"\nspeed = 0\nradius = {radius}")?;
            write_rows(f, "agents", &self.standing)?;
        }
        self.pillars.iter().try_for_each(|&(center, radius)| {
            let (center, radius) = (center.map(millimetres), millimetres(radius));
            writeln!(f, "\n[[obstacles]]\nshape = \"circle\"\ncenter = {center:?}\nradius = {radius}")
        })
    }
}
