//! Times Vicsek's rule without noise on the nearest neighbours in open 3D space, and prints the result as JSON.
//!
//! Usage: `volery-peer-kiddo START NEAREST SPEED STEPS`, where `START` has a header and rows of `x,y,z,vx,vy,vz`.

use std::error::Error;
use std::num::NonZero;
use std::time::Instant;

use kiddo::{ImmutableKdTree, SquaredEuclidean};

type Vector = [f32; 3];

fn unit(vector: Vector) -> Vector {
    let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
    vector.map(|x| x / length)
}

fn row(line: &str) -> Result<(Vector, Vector), Box<dyn Error>> {
    let numbers = line.split(',').map(str::parse).collect::<Result<Vec<f32>, _>>()?;
    let [x, y, z, vx, vy, vz] = numbers[..] else {
        return Err(format!("{line:?} is not six numbers").into());
    };
    Ok(([x, y, z], unit([vx, vy, vz])))
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [start, nearest, speed, steps] = &arguments[..] else {
        return Err("usage: volery-peer-kiddo START NEAREST SPEED STEPS".into());
    };
    let (mut positions, mut headings): (Vec<_>, Vec<_>) =
        std::fs::read_to_string(start)?.lines().skip(1).map(row).collect::<Result<_, _>>()?;
    let (speed, steps): (f32, u32) = (speed.parse()?, steps.parse()?);
    let with_itself = NonZero::<usize>::MIN.saturating_add(nearest.parse()?);

    let start = Instant::now();
    for _ in 0..steps {
        let tree = ImmutableKdTree::<f32, 3>::new_from_slice(&positions)?;
        // In the tree's order each query finds the last one's leaves in cache.
        let moved = tree.iter().map(|(_, position)| {
            let found = tree.query(&position).nearest_n::<SquaredEuclidean<f32>>(with_itself).execute();
            let heading =
                unit([0, 1, 2].map(|axis| found.iter().map(|it| headings[it.item as usize][axis]).sum()));
            ([0, 1, 2].map(|axis| position[axis] + speed * heading[axis]), heading)
        });
        (positions, headings) = moved.collect();
    }
    let count = positions.len() as f64;
    let rate = count * f64::from(steps) / start.elapsed().as_secs_f64();
    let sums = [0, 1, 2].map(|axis| headings.iter().map(|heading| f64::from(heading[axis])).sum::<f64>());
    let polarization = sums.iter().map(|sum| sum * sum).sum::<f64>().sqrt() / count;
    println!(r#"{{"agent_steps_per_second": {rate}, "polarization": {polarization}}}"#);
    Ok(())
}
