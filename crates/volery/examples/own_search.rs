//! A neighbour search of your own: a k-d tree in an array. Any right one gives the same run as the grid.
#![allow(clippy::print_stdout)]
use volery::{Scene, Search, SpatialIndex, World};

/// A subtree is a slice. Its middle point splits it, along x, y and z in turn.
struct KdTree(Vec<(u32, [f32; 3])>);

fn arrange(points: &mut [(u32, [f32; 3])], axis: usize) {
    if points.len() > 1 {
        let (low, _, high) =
            points.select_nth_unstable_by(points.len() / 2, |a, b| a.1[axis].total_cmp(&b.1[axis]));
        arrange(low, (axis + 1) % 3);
        arrange(high, (axis + 1) % 3);
    }
}

fn collect(points: &[(u32, [f32; 3])], axis: usize, center: [f32; 3], radius: f32, found: &mut Vec<u32>) {
    let middle = points.len() / 2;
    let Some(&(place, point)) = points.get(middle) else { return };
    if (0..3).map(|axis| (point[axis] - center[axis]).powi(2)).sum::<f32>() <= radius * radius {
        found.push(place);
    }
    if center[axis] - radius <= point[axis] {
        collect(&points[..middle], (axis + 1) % 3, center, radius, found);
    }
    if center[axis] + radius >= point[axis] {
        collect(&points[middle + 1..], (axis + 1) % 3, center, radius, found);
    }
}

impl SpatialIndex for KdTree {
    fn build(points: &[[f32; 3]]) -> Self {
        let mut points: Vec<_> = (0..).zip(points.iter().copied()).collect();
        arrange(&mut points, 0);
        Self(points)
    }

    fn within(&self, center: [f32; 3], radius: f32, found: &mut Vec<u32>) {
        collect(&self.0, 0, center, radius, found);
    }
}

fn main() -> volery::Result<()> {
    let mut hashes = Vec::new();
    for search in Search::ALL.into_iter().chain([Search::custom::<KdTree>("mine")]) {
        let (mut world, start) = (World::new(&Scene::builtin("aviary")?)?, std::time::Instant::now());
        world.set_search(search)?;
        world.advance(50);
        println!("{:8} {:7.1?}  hash {:016x}", search.name(), start.elapsed(), world.hash());
        hashes.push(world.hash());
    }
    assert!(hashes.iter().all(|&hash| hash == hashes[0]), "a search has missed a neighbour");
    Ok(())
}
