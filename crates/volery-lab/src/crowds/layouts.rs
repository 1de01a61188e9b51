//! Where each kind of crowd starts and goes.

use std::f64::consts::{PI, TAU};

use super::Kind;
use super::draft::{Aim, Block, Draft, Point, turned};

pub(super) fn lay_out(draft: &mut Draft, kind: Kind) {
    match kind {
        Kind::Counterflow => meeting(draft, 2, PI, 0.3),
        Kind::Crammed => {
            draft.cram();
            meeting(draft, 50, PI, 0.0);
        }
        Kind::Crossing => {
            let angle = draft.dice.within(30.0..170.0).to_radians();
            meeting(draft, 6, angle, 0.3);
        }
        Kind::Circle => circle(draft),
        Kind::Scattered => scattered(draft),
        Kind::Mixed => {
            draft.mix();
            let mut kinds = [Kind::Counterflow, Kind::Crossing, Kind::Circle, Kind::Scattered];
            draft.dice.shuffle(&mut kinds);
            lay_out(draft, kinds[0]);
        }
        Kind::Standing => {
            let passage = draft.body() * draft.dice.within(0.3..2.5);
            draft.standing = field(draft, draft.body() + passage);
        }
        Kind::Pillars => {
            let (radius, passage) = (draft.dice.scale(0.2..1.2), draft.body() * draft.dice.within(2.3..4.0));
            let centers = field(draft, 2.0 * radius + passage).into_iter();
            draft.pillars = centers.map(|center| (center, radius * draft.dice.within(0.6..1.0))).collect();
        }
        Kind::Corridor => corridor(draft),
        Kind::Door => door(draft, false),
        Kind::TwoWayDoor => door(draft, true),
        Kind::Junction => junction(draft),
        Kind::Throng => {
            draft.cram();
            meeting(draft, usize::MAX, PI, 1.0);
        }
    }
}

/// Two blocks that share `count` walkers, evenly or not.
fn two_blocks(draft: &mut Draft, count: usize) -> [Block; 2] {
    let share = if draft.dice.chance(0.7) { 0.5 } else { draft.dice.within(0.2..0.5) };
    let first = draft.block(count - ((count as f64 * share) as usize).max(1));
    let rest = count - first.count;
    [first, Block { count: rest, files: first.files.min(rest), ..first }]
}

/// Two blocks whose headings are `angle` apart. With the chance `shared`, a large one has one goal for all.
fn meeting(draft: &mut Draft, least: usize, angle: f64, shared: f64) {
    let count = draft.count(least, 1.0);
    let blocks = two_blocks(draft, count);
    let (width, depth) = (blocks[0].width(), blocks[0].depth());
    // This far back, each block keeps to its own side of the line between the two.
    let front = (width / 2.0 + draft.pitch()) / libm::tan(angle / 2.0) + draft.dice.within(2.5..7.0);
    let aim = if count >= 20 && draft.dice.chance(shared) {
        draft.goal_radius = 1.0 + width * draft.dice.within(0.12..0.3);
        Aim::Shared(front + depth + draft.goal_radius + width * draft.dice.within(0.6..1.6))
    } else {
        Aim::Ahead(2.0 * front + depth * draft.dice.within(0.5..1.3))
    };
    let aside = if draft.dice.chance(0.5) { draft.dice.around(draft.pitch()) } else { 0.0 };
    let heading = draft.dice.within(0.0..TAU);
    let turn = if draft.dice.chance(0.5) { angle } else { -angle };
    draft.march(blocks[0], [-front, 0.0], aim, heading);
    draft.march(blocks[1], [-front, aside], aim, heading + turn);
}

fn junction(draft: &mut Draft) {
    let count = draft.count(usize::MAX, 1.0);
    let ways = (draft.dice.within(3.0..6.0) as usize).min(count);
    let block = draft.block(count / ways);
    let between = TAU / ways as f64;
    let front =
        (block.width() / 2.0 + draft.pitch()) / libm::tan(between / 2.0) + draft.dice.within(2.0..6.0);
    let first = draft.dice.within(0.0..TAU);
    for way in 0..ways {
        draft.march(
            block,
            [-front, 0.0],
            Aim::Ahead(2.0 * front + block.depth()),
            first + between * way as f64,
        );
    }
}

fn circle(draft: &mut Draft) {
    let share = if draft.dice.chance(0.7) { 1.0 } else { draft.dice.within(0.4..0.9) };
    let count = draft.count(3, share / 2.0);
    let between = share * TAU / count as f64;
    let radius = (draft.pitch() / (2.0 * libm::sin(between / 2.0))).max(draft.dice.within(3.0..10.0));
    let first = draft.dice.within(0.0..TAU);
    let way = |at| [radius, -radius].map(|x| turned([x, 0.0], first + between * at as f64));
    draft.add(&(0..count).map(way).collect::<Vec<_>>());
}

fn scattered(draft: &mut Draft) {
    let count = draft.count(8, 0.7);
    let cells = (count as f64).sqrt().ceil() as usize;
    let side = (cells as f64 * draft.pitch() * draft.dice.scale(1.1..2.2)).max(8.0);
    let mut ways = Vec::new();
    for start in draft.strew([side; 2], [cells; 2], draft.pitch()).into_iter().take(count) {
        // Over a shorter way, setting off would outweigh the crowd.
        let is_far = |goal: &Point| libm::hypot(goal[0] - start[0], goal[1] - start[1]) > 4.0;
        let mut goals = std::iter::repeat_with(|| [(); 2].map(|()| draft.dice.around(side / 2.0)));
        ways.extend(goals.find(is_far).map(|goal| [start, goal]));
    }
    draft.add(&ways);
}

/// Sends one block or two across a field, and returns points in it that are `apart` from each other.
fn field(draft: &mut Draft, apart: f64) -> Vec<Point> {
    let count = draft.count(2, 0.3);
    let blocks =
        if draft.dice.chance(0.5) { two_blocks(draft, count).to_vec() } else { vec![draft.block(count)] };
    let cell = apart * draft.dice.within(1.0..1.5);
    let cells = [draft.dice.within(1.0..4.0), blocks[0].width() / cell + draft.dice.within(1.0..3.0)];
    let cells = cells.map(|cells| cells as usize);
    let size = cells.map(|cells| cells as f64 * cell);
    let front = size[0] / 2.0 + draft.dice.within(2.0..5.0);
    let aim = Aim::Ahead(2.0 * front + blocks[0].depth());
    for (block, angle) in blocks.into_iter().zip([0.0, PI]) {
        draft.march(block, [-front, 0.0], aim, angle);
    }
    draft.strew(size, cells, apart)
}

fn corridor(draft: &mut Draft) {
    let count = draft.count(4, 0.3);
    let bodies = 2.5 + (count as f64).sqrt() * draft.dice.within(0.4..1.2);
    let width = (draft.body() * bodies).max(draft.pitch());
    let files = ((width / draft.pitch()) as usize).max(1);
    let blocks = two_blocks(draft, count).map(|block| Block { files, ..block });
    let (front, depth) = (draft.dice.within(2.5..7.0), blocks[0].depth());
    for (block, angle) in blocks.into_iter().zip([0.0, PI]) {
        draft.march(block, [-front, 0.0], Aim::Ahead(2.0 * front + depth), angle);
    }
    let end = front + depth + 2.0;
    draft.walkable = vec![[-end, -width / 2.0], [end, width / 2.0]];
    draft.queueing = queueing(draft, count, width);
}

fn door(draft: &mut Draft, is_two_way: bool) {
    let count = draft.count(4, if is_two_way { 0.12 } else { 0.25 });
    let blocks = if is_two_way { two_blocks(draft, count).to_vec() } else { vec![draft.block(count)] };
    let width = draft.body() * draft.dice.scale(if is_two_way { 2.3..5.0 } else { 1.4..4.5 });
    let jamb = draft.dice.scale(0.1..1.0);
    let front = jamb + draft.dice.within(1.5..4.0);
    let goal = front + blocks[0].depth() + draft.dice.within(1.0..3.0);
    let (end, side) = (goal + 2.0, blocks[0].width().max(width) / 2.0 + draft.dice.within(1.0..3.0));
    draft.goal_radius = draft.dice.within(0.8..1.5);
    for (block, angle) in blocks.into_iter().zip([0.0, PI]) {
        draft.march(block, [-front, 0.0], Aim::Shared(goal), angle);
    }
    let south =
        [[-end, side], [-jamb, side], [-jamb, width / 2.0], [jamb, width / 2.0], [jamb, side], [end, side]]
            .map(|[x, y]| [x, -y]);
    draft.walkable = south.into_iter().chain(south.map(|[x, y]| [-x, -y])).collect();
    draft.queueing = queueing(draft, count, width);
}

/// Four seconds for each rank of `count` walkers that fits through `width`.
fn queueing(draft: &Draft, count: usize, width: f64) -> f64 {
    4.0 * count as f64 * draft.body() / width
}
