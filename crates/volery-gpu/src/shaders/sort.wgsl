// A counting sort of the moved agents. Its order depends on their state alone, however threads are timed.

@group(0) @binding(3) var<storage> moved_ids: array<u32>;
@group(0) @binding(4) var<storage> moved_positions: array<Vector>;
@group(0) @binding(5) var<storage> moved_velocities: array<Vector>;
@group(0) @binding(6) var<storage> moved_memories: array<Vector>;
@group(0) @binding(7) var<storage, read_write> ids: array<u32>;
@group(0) @binding(8) var<storage, read_write> positions: array<Vector>;
@group(0) @binding(9) var<storage, read_write> velocities: array<Vector>;
@group(0) @binding(10) var<storage, read_write> memories: array<Vector>;
@group(0) @binding(11) var<storage, read_write> headings: array<Vector>;
// For each slot and one more, how many agents it has, and the place of the first.
@group(0) @binding(12) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(13) var<storage, read_write> starts: array<u32>;
// For each agent, its turn in its slot. And the ids, by slot and then by turn.
@group(0) @binding(14) var<storage, read_write> turns: array<u32>;
@group(0) @binding(15) var<storage, read_write> queued: array<u32>;
// For each block of slots, how many agents it has, and later how many come before it.
@group(0) @binding(16) var<storage, read_write> blocks: array<u32>;
// For each workgroup of `sum_headings`, its sum.
@group(0) @binding(17) var<storage, read_write> sums: array<vec4f>;

const SLOTS_EACH = 16u;
const BLOCK = SLOTS_EACH * THREADS;

var<workgroup> running: array<u32, THREADS>;
var<workgroup> partial: array<vec3f, THREADS>;

// The place in the whole table of the slot of the moved agent `at` a place. Groups keep their places.
fn table_place(at: u32) -> u32 {
    var group = 0u;
    var beyond = world.groups;
    while beyond - group > 1u {
        let middle = (group + beyond) / 2u;
        if grids[middle].first <= at {
            group = middle;
        } else {
            beyond = middle;
        }
    }
    let grid = grids[group];
    return grid.table + slot_of(grid, cell_of(grid, moved_positions[at]));
}

// The sum of `own` over the threads of the workgroup before this one.
fn sum_before(local: u32, own: u32) -> u32 {
    var sum = own;
    for (var span = 1u; span < THREADS; span *= 2u) {
        running[local] = sum;
        workgroupBarrier();
        if local >= span {
            sum += running[local - span];
        }
        workgroupBarrier();
    }
    return sum - own;
}

// How many agents the slots of one thread have.
fn count_from(first: u32) -> u32 {
    var sum = 0u;
    for (var slot = first; slot < min(first + SLOTS_EACH, world.slots); slot++) {
        sum += atomicLoad(&counts[slot]);
    }
    return sum;
}

@compute @workgroup_size(THREADS)
fn count(thread: Thread) {
    let at = number_of(thread);
    if at < world.agents {
        turns[at] = atomicAdd(&counts[table_place(at)], 1u);
    }
}

@compute @workgroup_size(THREADS)
fn count_blocks(thread: Thread) {
    let own = count_from(number_of(thread) * SLOTS_EACH);
    let before = sum_before(thread.local, own);
    if thread.local == THREADS - 1u && workgroup_of(thread) <= world.slots / BLOCK {
        blocks[workgroup_of(thread)] = before + own;
    }
}

// It runs as one workgroup.
@compute @workgroup_size(THREADS)
fn start_blocks(thread: Thread) {
    let each = world.slots / BLOCK / THREADS + 1u;
    let first = thread.local * each;
    let beyond = min(first + each, world.slots / BLOCK + 1u);
    var own = 0u;
    for (var block = first; block < beyond; block++) {
        own += blocks[block];
    }
    var start = sum_before(thread.local, own);
    for (var block = first; block < beyond; block++) {
        let agents = blocks[block];
        blocks[block] = start;
        start += agents;
    }
}

// It also clears the counts for the next sort.
@compute @workgroup_size(THREADS)
fn start_slots(thread: Thread) {
    let first = number_of(thread) * SLOTS_EACH;
    let before = sum_before(thread.local, count_from(first));
    var start = before + blocks[min(workgroup_of(thread), world.slots / BLOCK)];
    for (var slot = first; slot < min(first + SLOTS_EACH, world.slots + 1u); slot++) {
        starts[slot] = start;
        start += atomicLoad(&counts[slot]);
        atomicStore(&counts[slot], 0u);
    }
}

@compute @workgroup_size(THREADS)
fn queue(thread: Thread) {
    let at = number_of(thread);
    if at < world.agents {
        queued[starts[table_place(at)] + turns[at]] = moved_ids[at];
    }
}

@compute @workgroup_size(THREADS)
fn settle(thread: Thread) {
    let at = number_of(thread);
    if at >= world.agents {
        return;
    }
    let slot = table_place(at);
    let id = moved_ids[at];
    let beyond = starts[slot + 1u];
    var place = starts[slot];
    for (var other = place; other < beyond; other++) {
        place += u32(queued[other] < id);
    }
    var me: Agent;
    me.velocity = moved_velocities[at];
    ids[place] = id;
    positions[place] = moved_positions[at];
    velocities[place] = me.velocity;
    headings[place] = with_heading(me).heading;
    if world.has_memory != 0u {
        memories[place] = moved_memories[at];
    }
    check_loops();
}

// Each workgroup adds up a block of headings, always in the same order.
@compute @workgroup_size(THREADS)
fn sum_headings(thread: Thread) {
    let first = workgroup_of(thread) * BLOCK;
    var sum = vec3f();
    for (var at = first + thread.local; at < min(first + BLOCK, world.agents); at += THREADS) {
        sum += widened(headings[at]);
    }
    for (var span = THREADS / 2u; span > 0u; span /= 2u) {
        partial[thread.local] = sum;
        workgroupBarrier();
        if thread.local < span {
            sum += partial[thread.local + span];
        }
        workgroupBarrier();
    }
    if thread.local == 0u && first < world.agents {
        sums[workgroup_of(thread)] = vec4f(sum, 0.0);
    }
}
