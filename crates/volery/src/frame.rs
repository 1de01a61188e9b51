//! A world at one moment, as plain arrays.

/// Every agent at one moment, in the order of their ids. Writers and renderers work from this.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    /// How many steps the world had taken.
    pub step: u64,
    /// Simulated time since the start.
    pub time: f64,
    /// Whether the run is over, as [`World::is_finished`](crate::World::is_finished) says.
    pub is_finished: bool,
    /// 2 or 3: how many numbers each position and velocity has.
    pub dimensions: usize,
    /// The agents' ids, ascending.
    pub ids: Vec<u32>,
    /// Each agent's group, as an index into [`Scene::groups`](crate::Scene::groups).
    pub groups: Vec<u16>,
    /// The positions, one agent after the other.
    pub positions: Vec<f64>,
    /// The velocities, one agent after the other.
    pub velocities: Vec<f64>,
    /// The walkers' radii. A flock has none.
    pub radii: Vec<f64>,
    /// The way that each walker faces, also at rest, at length 1. A flock has none.
    pub headings: Vec<[f64; 2]>,
}

/// One agent of a [`Frame`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agent<'a> {
    /// Its id, which never changes and is never given out again.
    pub id: u32,
    /// Its group, as an index into [`Scene::groups`](crate::Scene::groups).
    pub group: usize,
    /// Where it is.
    pub position: &'a [f64],
    /// Its velocity, in length per time.
    pub velocity: &'a [f64],
}

impl Frame {
    /// The agent in a row.
    ///
    /// # Panics
    /// If there is no such row.
    pub fn row(&self, row: usize) -> Agent<'_> {
        let numbers = row * self.dimensions..(row + 1) * self.dimensions;
        Agent {
            id: self.ids[row],
            group: self.groups[row].into(),
            position: &self.positions[numbers.clone()],
            velocity: &self.velocities[numbers],
        }
    }

    /// The agents, in the order of their ids.
    pub fn agents(&self) -> impl ExactSizeIterator<Item = Agent<'_>> {
        (0..self.ids.len()).map(|row| self.row(row))
    }

    /// The agent with an id, unless it has been removed.
    pub fn agent(&self, id: u32) -> Option<Agent<'_>> {
        self.ids.binary_search(&id).ok().map(|row| self.row(row))
    }
}
