// Finding neighbours and obstacles for a recorded `take_step`, one agent a thread.

@group(0) @binding(3) var<storage> ids: array<u32>;
@group(0) @binding(4) var<storage> positions: array<Vector>;
@group(0) @binding(5) var<storage> velocities: array<Vector>;
@group(0) @binding(6) var<storage> memories: array<Vector>;
@group(0) @binding(7) var<storage> headings: array<Vector>;
@group(0) @binding(8) var<storage> starts: array<u32>;
@group(0) @binding(9) var<storage> obstacles: array<u32>;
@group(0) @binding(10) var<storage, read_write> moved_ids: array<u32>;
@group(0) @binding(11) var<storage, read_write> moved_positions: array<Vector>;
@group(0) @binding(12) var<storage, read_write> moved_velocities: array<Vector>;
@group(0) @binding(13) var<storage, read_write> moved_memories: array<Vector>;
// The group's number, and then the constants of its step.
@group(1) @binding(0) var<uniform> constants: array<vec4u, CONSTANTS>;

const EPSILON = 1.1920929e-7;
const ALL_SLOTS = 0xffffffffu;

struct Surface {
    distance: f32,
    skin: f32,
    normal: Vector,
}

// A box of cells, taken as runs along x. The agents of a run stand next to each other.
struct Walk {
    grid: Grid,
    low: vec3i,
    count: vec3i,
    // How far into the box the next run starts.
    next: vec3i,
    // Whether it is quicker to take the whole group as one run.
    is_whole: bool,
    // The present run: its first cell, how many it has, and the places of the agents in their slots.
    cell: vec3i,
    cells: u32,
    start: u32,
    end: u32,
}

// The nearest agents so far, the nearest first.
var<private> sought: u32;
var<private> found: u32;
var<private> found_at: array<u32, MOST_SOUGHT>;
var<private> found_distance2: array<f32, MOST_SOUGHT>;

fn agent(at: u32) -> Agent {
    return Agent(positions[at], velocities[at], headings[at], Vector(), 0u);
}

// The cells of a group that have a point within `reach` of a position, and whatever rounding can add to that.
fn walk_round(group: u32, position: Vector, reach: f32) -> Walk {
    let grid = grids[group];
    let point = widened(position);
    let stride = reach + (reach + world.period + abs(point)) * (4.0 * EPSILON);
    let cells = grid.most - grid.least + 1;
    // Where edges wrap, the box may go on beyond them.
    let beyond = select(vec3f(), vec3f(cells), world.period > vec3f());
    let least = vec3f(grid.least) - beyond;
    let most = vec3f(grid.most) + beyond;
    let low = vec3i(clamp(floor((point - stride) * grid.density), least, most));
    let high = vec3i(clamp(floor((point + stride) * grid.density), least, most));

    var walk: Walk;
    walk.grid = grid;
    walk.count = min(high - low + 1, cells);
    walk.low = select(low, low + cells, low < grid.least);
    let rows = f32(walk.count.y) * f32(walk.count.z);
    walk.is_whole = rows >= f32(grid.len) || rows * f32(walk.count.x) >= f32(grid.slots);
    return walk;
}

// Goes on to the next run, if there is one. A run ends at the seam of the world and at the end of the table.
fn next_run(walk: ptr<function, Walk>) -> bool {
    if walk.next.z == walk.count.z {
        return false;
    }
    let grid = walk.grid;
    if walk.is_whole {
        walk.start = grid.first;
        walk.end = grid.first + grid.len;
        walk.next.z = walk.count.z;
        return true;
    }
    let cell = walk.low + walk.next;
    walk.cell = select(cell, cell - grid.most - 1, cell > grid.most);
    let slot = slot_of(grid, walk.cell);
    walk.cells = min(u32(min(walk.count.x - walk.next.x, grid.most.x - walk.cell.x + 1)), grid.slots - slot);
    walk.start = starts[grid.table + slot];
    walk.end = starts[grid.table + slot + walk.cells];

    walk.next.x += i32(walk.cells);
    if walk.next.x == walk.count.x {
        walk.next = vec3i(0, walk.next.y + 1, walk.next.z);
    }
    if walk.next.y == walk.count.y {
        walk.next = vec3i(0, 0, walk.next.z + 1);
    }
    return true;
}

// Whether an agent of the run's slots is in its cells too. Otherwise it could be met twice.
fn is_of_run(walk: ptr<function, Walk>, position: Vector) -> bool {
    if walk.grid.mask == ALL_SLOTS || walk.is_whole {
        return true;
    }
    let offset = cell_of(walk.grid, position) - walk.cell;
    return bitcast<u32>(offset.x) < walk.cells && offset.y == 0 && offset.z == 0;
}

fn seek(count: u32) {
    sought = count;
    found = 0u;
}

// Looks through ever wider shells round the agent at the place `own`, until nobody farther out could count.
fn seek_among(group: u32, position: Vector, own: u32) {
    var reach = grids[group].side * 0.998;
    var inner = -1.0;
    loop {
        var walk = walk_round(group, position, reach);
        let outer = reach * reach;
        while next_run(&walk) {
            for (var at = walk.start; at < walk.end; at++) {
                let other = positions[at];
                let apart = abs(widened(other - position));
                let way = select(apart, min(apart, world.period - apart), world.period > vec3f());
                let distance2 = dot(way, way);
                let is_in_shell = inner < distance2 && (distance2 <= outer || walk.is_whole);
                if is_in_shell && at != own && is_of_run(&walk, other) {
                    offer(at, distance2);
                }
            }
        }
        if walk.is_whole || (found == sought && found_distance2[sought - 1u] <= outer) {
            return;
        }
        inner = outer;
        reach *= 2.0;
    }
}

fn offer(at: u32, distance2: f32) {
    if found == sought && distance2 >= found_distance2[sought - 1u] {
        return;
    }
    found = min(found + 1u, sought);
    var rank = found - 1u;
    for (; rank > 0u && found_distance2[rank - 1u] > distance2; rank--) {
        found_at[rank] = found_at[rank - 1u];
        found_distance2[rank] = found_distance2[rank - 1u];
    }
    found_at[rank] = at;
    found_distance2[rank] = distance2;
}

// Where in `obstacles` the list of the parts near a position starts and ends.
fn surfaces_near(position: Vector) -> vec2u {
    let fence = world.fence;
    let cell = vec3u(clamp((widened(position) - fence.corner) * fence.density, vec3f(), vec3f(fence.cells - 1u)));
    let at = (cell.z * fence.cells.y + cell.y) * fence.cells.x + cell.x;
    return vec2u(obstacles[at], obstacles[at + 1u]);
}

@compute @workgroup_size(THREADS)
fn move_group(thread: Thread) {
    let group = constants[0].x;
    if number_of(thread) >= grids[group].len {
        return;
    }
    let at = grids[group].first + number_of(thread);
    var me = agent(at);
    me.id = ids[at];
    if world.has_memory != 0u {
        me.memory = memories[at];
    }
    let next = take_step(me, at);
    moved_ids[at] = me.id;
    moved_positions[at] = next.position;
    moved_velocities[at] = next.velocity;
    if world.has_memory != 0u {
        moved_memories[at] = next.memory;
    }
    check_loops();
}
