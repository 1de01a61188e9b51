//! All of a snapshot that does not grow with its agents, as JSON. These names are the file's, and stay as they are.

use serde::{Deserialize, Serialize};

use crate::scene::Edit;

#[derive(Serialize, Deserialize)]
pub(crate) struct Head {
    /// The version of the arithmetic.
    pub results: u32,
    /// The present parameters, as a scene file.
    pub scene: String,
    pub step: u64,
    /// The step at which `dt` last changed, and the time then.
    pub epoch: (u64, f64),
    /// The point that positions are measured from.
    pub anchor: [f64; 3],
    pub next_id: u32,
    /// For each of the scene's objects, the id of the agent that it is.
    pub object_agents: Vec<Option<u32>>,
    pub obstacle_ids: Vec<u64>,
    pub next_obstacle_id: u64,
    /// The scheduled edits, of which those from `next_edit` on are still to come.
    pub edits: Vec<Edit>,
    pub next_edit: usize,
    /// The id, position and velocity of each agent that the host moves.
    pub driven: Vec<(u32, [f64; 3], [f64; 3])>,
    /// The groups that moved by a rule of the user's.
    pub own_rules: Vec<String>,
    /// How many rows of extra forces follow.
    pub forces: usize,
    pub crowd: Option<CrowdHead>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct CrowdHead {
    /// How many rows of each follow.
    pub walkers: usize,
    pub families: usize,
    /// The largest that any walker has had.
    pub largest_radius: f32,
    pub largest_speed: f32,
    /// The x, y and radius of each goal that many walkers have alike.
    pub shared_goals: Vec<[f32; 3]>,
    /// An item for each group.
    pub sources: Vec<SourceHead>,
    pub arrived: u64,
    pub last_arrival: f64,
    /// Of those, how many had a route to time, and their times and ratios in all, in millionths.
    pub timed: u64,
    pub times: u128,
    pub ratios: u128,
    /// The steps walked, their accelerations in thousandths in all, and how many were sharp turns.
    pub steps_walked: u64,
    pub acceleration: u64,
    pub sharp_turns: u64,
    /// For each measuring line, the count and the times of the first and the last crossing.
    pub crossings: Vec<(i64, Option<[f64; 2]>)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SourceHead {
    pub let_in: u32,
    /// When its rate last changed, and how many it had let in by then.
    pub epoch: (f64, u32),
}
