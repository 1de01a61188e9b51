//! What `volery run` says about a run.

use serde::Serialize;
use volery::{CrowdMeasures, Measures};

use crate::console::counted;

/// What `--json` prints.
#[derive(Serialize)]
pub struct Summary {
    pub scene: String,
    pub seed: u64,
    pub steps: u64,
    pub time: f64,
    pub agents: usize,
    pub interrupted: bool,
    pub stepping_seconds: f64,
    pub agent_steps_per_second: f64,
    pub threads: usize,
    pub instruction_set: String,
    pub hash: String,
    pub measures: Measures,
}

impl Summary {
    pub fn text(&self) -> String {
        let Self { scene, seed, time, stepping_seconds, hash, measures, .. } = self;
        let steps = counted(self.steps, "step");
        let rate = self.agent_steps_per_second / 1e6;
        let (noun, length, rows) = match &measures.crowd {
            Some(crowd) => ("walker", format!("{steps} ({time:.1} s)"), crowd_rows(crowd)),
            None => ("agent", steps, flock_rows(measures)),
        };
        let stepping =
            row("stepping", &format!("{stepping_seconds:.3} s, {rate:.1} million agent-steps a second"));
        let agents = counted(self.agents as u64, noun);
        format!("{scene}: {agents}, {length}, seed {seed}\n{stepping}{}{}", rows.concat(), row("hash", hash))
    }
}

fn row(label: &str, value: &str) -> String {
    format!("  {label:15} {value}\n")
}

fn flock_rows(measures: &Measures) -> Vec<String> {
    vec![
        row("polarization", &format!("{:.3}", measures.polarization)),
        row("mean speed", &format!("{:.3}", measures.mean_speed)),
        row("mean neighbours", &format!("{:.1}", measures.mean_neighbors)),
    ]
}

/// Leaves out what says nothing: travel where nobody has a goal, and the present once the crowd has left.
fn crowd_rows(crowd: &CrowdMeasures) -> Vec<String> {
    let CrowdMeasures { arrived, travel_time, time_ratio, acceleration, forward_speed, density, .. } = crowd;
    let mut rows = Vec::new();
    if *travel_time > 0.0 {
        rows.push(row("arrived", &format!("{arrived} ({:.1}%)", 100.0 * crowd.arrived_share)));
        rows.push(row(
            "travel time",
            &format!("{travel_time:.2} s, {time_ratio:.3} times that of a free walk"),
        ));
    }
    rows.push(row("acceleration", &format!("{acceleration:.2} m/s²")));
    rows.push(row("sharp turns", &format!("{:.2}% of steps", 100.0 * crowd.sharp_turns)));
    for (name, line) in &crowd.lines {
        let flow = format!(
            "{} crossed, {:.2} a second, {:.2} a metre and second",
            line.crossings, line.flow, line.specific_flow
        );
        rows.push(row(&format!("line {name}"), &flow));
    }
    if crowd.entered > crowd.arrived {
        rows.push(row("forward speed", &format!("{forward_speed:.2} m/s")));
        rows.push(row("density", &format!("{density:.2} a square metre")));
        rows.push(row("lane order", &format!("{:.2}", crowd.lane_order)));
        if crowd.family_spread > 0.0 {
            rows.push(row("family spread", &format!("{:.2} m", crowd.family_spread)));
        }
        for (name, area) in &crowd.areas {
            let count = counted(area.walkers, "walker");
            let state = format!("{count}, {:.2} a square metre, at {:.2} m/s", area.density, area.speed);
            rows.push(row(&format!("area {name}"), &state));
        }
    }
    rows
}
