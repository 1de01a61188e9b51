// What both shaders share. `Vector` has the world's dimension, and `widened` gives one a third axis.

const THREADS = 256u;

struct Agent {
    position: Vector,
    velocity: Vector,
    heading: Vector,
    memory: Vector,
    id: u32,
}

// A group's cells. Its agents stand in the order of their cells' slots, and within a slot of their ids.
struct Grid {
    // Cells per unit of length, and about the length of one.
    density: vec3f,
    side: f32,
    // The numbers of the outermost cells.
    least: vec3i,
    // The place of its first agent.
    first: u32,
    most: vec3i,
    len: u32,
    // A cell's slot is its dot product with this, masked. Unless the mask is full, far cells share slots.
    stride: vec3u,
    mask: u32,
    // The place of its first slot.
    table: u32,
    slots: u32,
}

// The box round all obstacles, cut into cubes.
struct Fence {
    corner: vec3f,
    density: f32,
    cells: vec3u,
}

struct World {
    // The length after which each axis repeats, or zero.
    period: vec3f,
    agents: u32,
    groups: u32,
    slots: u32,
    // 1 if any rule has a memory.
    has_memory: u32,
    // The number 2, which no compiler can know.
    two: u32,
    fence: Fence,
}

@group(0) @binding(0) var<uniform> world: World;
@group(0) @binding(1) var<storage> grids: array<Grid>;
@group(0) @binding(2) var<storage, read_write> has_given_up: atomic<u32>;

struct Thread {
    @builtin(workgroup_id) workgroup: vec3u,
    @builtin(num_workgroups) workgroups: vec3u,
    @builtin(local_invocation_index) local: u32,
}

// Workgroups stand in rows, since one axis holds too few.
fn workgroup_of(thread: Thread) -> u32 {
    return thread.workgroup.y * thread.workgroups.x + thread.workgroup.x;
}

fn number_of(thread: Thread) -> u32 {
    return workgroup_of(thread) * THREADS + thread.local;
}

fn cell_of(grid: Grid, position: Vector) -> vec3i {
    return vec3i(clamp(floor(widened(position) * grid.density), vec3f(grid.least), vec3f(grid.most)));
}

fn slot_of(grid: Grid, cell: vec3i) -> u32 {
    return dot(bitcast<vec3u>(cell), grid.stride) & grid.mask;
}

// Mesa's software adapter ends all of a thread's loops early, without a word, once they have gone round 65,535
// times in all. This last loop shows whether that has happened.
fn check_loops() {
    var trace = 0u;
    for (var round = 0u; round < world.two; round++) {
        trace = trace * 3u + 1u;
    }
    if trace != 4u {
        atomicStore(&has_given_up, 1u);
    }
}
