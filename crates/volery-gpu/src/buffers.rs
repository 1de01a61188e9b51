//! A world's memory on the GPU, and the way there and back.

use bytemuck::{Pod, Zeroable};
use volery::Result;
use volery::device::{AgentsMut, Flocks};
use volery::scene::Edges;
use wgpu::{Buffer, BufferUsages};

use crate::Gpu;
use crate::cells::Grid;
use crate::kernels::BLOCK;
use crate::obstacles::{Fence, Obstacles};

/// Laid out as `World` in `common.wgsl`, which says what the fields are.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Setup {
    period: [f32; 3],
    agents: u32,
    groups: u32,
    slots: u32,
    has_memory: u32,
    two: u32,
    fence: Fence,
}

/// Agents' ids, positions, velocities and memories.
pub type State = [Buffer; 4];

/// The shaders say what each is for.
pub struct Buffers {
    pub agents: u32,
    pub slots: u32,
    /// How many numbers a vector takes up: three are padded to four.
    width: usize,
    /// How many of the [`State`]'s vectors are in use.
    vectors: usize,
    pub world: Buffer,
    pub grids: Buffer,
    pub has_given_up: Buffer,
    pub sorted: State,
    pub moved: State,
    pub headings: Buffer,
    pub counts: Buffer,
    pub starts: Buffer,
    pub turns: Buffer,
    pub queued: Buffer,
    pub blocks: Buffer,
    pub sums: Buffer,
    pub obstacles: Buffer,
    /// What the host reads through. It grows to the largest download.
    window: Option<Buffer>,
}

impl Buffers {
    /// The agents are among the `moved`, and have yet to be sorted.
    pub fn new(
        gpu: &Gpu,
        flocks: Flocks,
        (grids, slots): (&[Grid], u32),
        obstacles: &Obstacles,
    ) -> Result<Self> {
        let agents: u32 = grids.iter().map(|grid| grid.len).sum();
        let has_memory = flocks.groups().any(|group| !group.agents.vectors[2][0].is_empty());
        let (width, vectors) = (flocks.dimensions().next_power_of_two(), 2 + usize::from(has_memory));
        let most = gpu.limits.max_storage_buffer_binding_size.min(gpu.limits.max_buffer_size) / 4;
        let (each, table) = (u64::from(agents), u64::from(slots) + 1);
        if each * width as u64 > most || table > most {
            let (dimensions, fit) = (flocks.dimensions(), most / width as u64);
            return Err(gpu.blame(format!("holds at most about {fit} agents in {dimensions}D, not {agents}")));
        }
        if obstacles.words.len() as u64 > most {
            return Err(gpu.blame("cannot hold so many obstacles"));
        }

        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let words = |count: u64| gpu.buffer(4 * count.max(4), usage);
        let state = || {
            let vector = |nth: usize| words(if nth < vectors { each * width as u64 } else { 0 });
            [words(each), vector(0), vector(1), vector(2)]
        };
        let buffers = Self {
            agents,
            slots,
            width,
            vectors,
            world: gpu.buffer(size_of::<Setup>() as u64, BufferUsages::UNIFORM | BufferUsages::COPY_DST),
            grids: words((grids.len().max(1) * size_of::<Grid>() / 4) as u64),
            has_given_up: words(1),
            sorted: state(),
            moved: state(),
            headings: words(each * width as u64),
            counts: words(table),
            starts: words(table),
            turns: words(each),
            queued: words(each),
            blocks: words(table.div_ceil(BLOCK.into())),
            sums: words(4 * each.div_ceil(BLOCK.into())),
            obstacles: words(obstacles.words.len() as u64),
            window: None,
        };
        gpu.check()?;

        let period = if flocks.edges() == Edges::Wrap { flocks.size() } else { [0.0; 3] };
        let (groups, has_memory, fence) = (grids.len() as u32, has_memory.into(), obstacles.fence);
        let setup = Setup { period, agents, groups, slots, has_memory, two: 2, fence };
        gpu.queue.write_buffer(&buffers.world, 0, bytemuck::bytes_of(&setup));
        gpu.queue.write_buffer(&buffers.grids, 0, bytemuck::cast_slice(grids));
        gpu.queue.write_buffer(&buffers.obstacles, 0, bytemuck::cast_slice(&obstacles.words));
        buffers.upload(gpu, flocks, grids);
        Ok(buffers)
    }

    fn upload(&self, gpu: &Gpu, flocks: Flocks, grids: &[Grid]) {
        let mut rows = Vec::new();
        for (group, grid) in flocks.groups().zip(grids) {
            let first = 4 * u64::from(grid.first);
            gpu.queue.write_buffer(&self.moved[0], first, bytemuck::cast_slice(group.agents.ids));
            for (axes, buffer) in group.agents.vectors.iter().zip(&self.moved[1..]) {
                rows.clear();
                rows.resize(axes[0].len() * self.width, 0.0_f32);
                for (axis, column) in axes.iter().enumerate() {
                    rows.iter_mut()
                        .skip(axis)
                        .step_by(self.width)
                        .zip(*column)
                        .for_each(|(to, from)| *to = *from);
                }
                if !rows.is_empty() {
                    gpu.queue.write_buffer(buffer, first * self.width as u64, bytemuck::cast_slice(&rows));
                }
            }
        }
    }

    /// Writes the sorted agents to their `groups`.
    pub fn read(&mut self, gpu: &Gpu, groups: &mut [AgentsMut]) -> Result<()> {
        let ([ids, vectors @ ..], width) = (self.sorted.clone(), self.width);
        self.download(gpu, &ids, |mut ids: &[u32]| {
            for group in groups.iter_mut() {
                group.ids.copy_from_slice(ids.split_off(..group.ids.len()).unwrap_or_default());
            }
        })?;
        for (nth, buffer) in vectors[..self.vectors].iter().enumerate() {
            self.download(gpu, buffer, |mut rows: &[f32]| {
                for group in groups.iter_mut() {
                    let rows = rows.split_off(..group.ids.len() * width).unwrap_or_default();
                    for (axis, column) in group.vectors[nth].iter_mut().enumerate() {
                        column.iter_mut().zip(rows.chunks_exact(width)).for_each(|(to, row)| *to = row[axis]);
                    }
                }
            })?;
        }
        Ok(())
    }

    /// Shows `take` all of a buffer, once all work so far is done.
    pub fn download<T: Pod, R>(
        &mut self,
        gpu: &Gpu,
        from: &Buffer,
        take: impl FnOnce(&[T]) -> R,
    ) -> Result<R> {
        let (size, usage) = (from.size(), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        self.window.take_if(|window| window.size() < size);
        let window = self.window.get_or_insert_with(|| gpu.buffer(size, usage));
        let mut encoder = gpu.encoder();
        encoder.copy_buffer_to_buffer(from, 0, window, 0, size);
        gpu.queue.submit([encoder.finish()]);
        // If it fails, so does the view of it.
        window.map_async(wgpu::MapMode::Read, ..size, drop);
        gpu.wait(None)?;
        let view =
            window.get_mapped_range(..size).map_err(|error| gpu.blame(format!("has failed: {error}")))?;
        let taken = take(bytemuck::cast_slice(&view));
        drop(view);
        window.unmap();
        Ok(taken)
    }
}

impl Gpu {
    /// A buffer full of zeros.
    pub(crate) fn buffer(&self, size: u64, usage: BufferUsages) -> Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub(crate) fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default())
    }
}
