//! Times a crowd on `dodgy_2d`, and prints the result as JSON.
//!
//! Usage: `volery-peer-dodgy START STEPS`, where each line of `START` is `x y wish_x wish_y radius`.

mod grid;

use std::borrow::Cow;
use std::error::Error;
use std::time::Instant;

use dodgy_2d::{Agent, AvoidanceOptions, Vec2};

use grid::Grid;

const DT: f32 = 0.05;
const OPTIONS: AvoidanceOptions =
    AvoidanceOptions { obstacle_margin: 0.0, time_horizon: 2.0, obstacle_time_horizon: 1.0 };

#[derive(Clone)]
struct Walker {
    agent: Agent,
    wish: Vec2,
}

fn walker(line: &str) -> Result<Walker, Box<dyn Error>> {
    let numbers = line.split_whitespace().map(str::parse).collect::<Result<Vec<f32>, _>>()?;
    let [x, y, wish_x, wish_y, radius] = numbers[..] else {
        return Err(format!("{line:?} is not five numbers").into());
    };
    let agent =
        Agent { position: Vec2::new(x, y), velocity: Vec2::ZERO, radius, avoidance_responsibility: 1.0 };
    Ok(Walker { agent, wish: Vec2::new(wish_x, wish_y) })
}

/// Moves the walkers, which end up in the order of their cells. `sorted` is scratch space.
fn step(walkers: &mut [Walker], sorted: &mut Vec<Walker>, grid: &mut Grid) {
    let order = grid.sort(walkers.iter().map(|walker| walker.agent.position));
    sorted.clear();
    sorted.extend(order.iter().map(|&at| walkers[at as usize].clone()));
    let mut neighbors = Vec::new();
    for (at, Walker { agent, wish }) in sorted.iter().enumerate() {
        neighbors.clear();
        neighbors.extend(grid.nearest(at).map(|other| Cow::Borrowed(&sorted[other].agent)));
        let velocity = agent.compute_avoiding_velocity(&neighbors, &[], *wish, wish.length(), DT, &OPTIONS);
        let agent = Agent { position: agent.position + velocity * DT, velocity, ..*agent };
        walkers[at] = Walker { agent, wish: *wish };
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [start, steps] = &arguments[..] else {
        return Err("usage: volery-peer-dodgy START STEPS".into());
    };
    let mut walkers = std::fs::read_to_string(start)?.lines().map(walker).collect::<Result<Vec<_>, _>>()?;
    let (steps, mut sorted, mut grid): (u32, _, _) = (steps.parse()?, Vec::new(), Grid::default());

    let start = Instant::now();
    for _ in 0..steps {
        step(&mut walkers, &mut sorted, &mut grid);
    }
    let count = walkers.len() as f64;
    let rate = count * f64::from(steps) / start.elapsed().as_secs_f64();
    let forward = walkers.iter().map(|walker| f64::from(walker.agent.velocity.dot(walker.wish.normalize())));
    println!(r#"{{"agent_steps_per_second": {rate}, "forward_speed": {}}}"#, forward.sum::<f64>() / count);
    Ok(())
}
