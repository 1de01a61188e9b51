//! The kernels that move groups. Each step is recorded anew, and mostly brings just new constants.

use std::num::NonZeroU64;
use std::ops::Range;

use volery::Result;
use volery::device::{Flocks, Op, Program};
use wgpu::{BindGroup, BindGroupLayout, BufferBindingType, BufferUsages, ComputePipeline};

use crate::buffers::Buffers;
use crate::kernels::{Bindings, THREADS, entry};
use crate::{Gpu, wgsl};

/// How many kernels are kept that no step needs now, so that going back and forth compiles nothing.
const SPARE_KERNELS: usize = 16;

/// The longest step. Each leg of a path is written out, and drivers take minutes to compile many times as much.
const MOST_OPS: usize = 20_000;

/// Compiled steps, for worlds of one dimension and the same forms of obstacle.
pub struct Kernels {
    dimensions: usize,
    forms: Vec<Vec<Op>>,
    /// The last used stands last.
    compiled: Vec<(Vec<Op>, ComputePipeline)>,
    constants_layout: BindGroupLayout,
}

/// The moves of some steps in a row.
pub struct Batch {
    /// For each step and group: its kernel, where its constants are, and its workgroups.
    pub steps: Vec<Vec<(ComputePipeline, u32, u32)>>,
    pub constants: BindGroup,
}

impl Kernels {
    pub fn bind(gpu: &Gpu, buffers: &Buffers) -> Bindings {
        let Buffers { sorted, moved, headings, starts, obstacles, .. } = buffers;
        Bindings::new(
            gpu,
            buffers,
            &[&sorted.each_ref()[..], &[headings, starts, obstacles]].concat(),
            &moved.each_ref(),
        )
    }

    /// It keeps those of the world `before` if they suit this one.
    pub fn new(gpu: &Gpu, dimensions: usize, forms: Vec<Vec<Op>>, before: Option<Self>) -> Self {
        before.filter(|it| it.dimensions == dimensions && it.forms == forms).unwrap_or_else(|| Self {
            dimensions,
            forms,
            compiled: Vec::new(),
            constants_layout: gpu.bind_group_layout(&[entry(0, BufferBindingType::Uniform, true)]),
        })
    }

    /// Records `steps`, compiles what is new in them, and sends their constants over.
    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        bindings: &Bindings,
        flocks: Flocks,
        steps: Range<u64>,
    ) -> Result<Batch> {
        let alignment = gpu.limits.min_uniform_buffer_offset_alignment as usize / 4;
        let (mut words, mut longest, mut batch) = (Vec::new(), 4, Vec::new());
        for step in steps {
            let moves = batch.push_mut(Vec::new());
            for (number, group) in flocks.groups().enumerate().filter(|(_, it)| !it.agents.ids.is_empty()) {
                let Program { ops, constants } = flocks.step(number, step);
                let (place, count) = (words.len(), (1 + constants.len()).next_multiple_of(4));
                if ops.len() > MOST_OPS || 4 * count as u64 > gpu.limits.max_uniform_buffer_binding_size {
                    let error = gpu.blame(format!("cannot take a step of {} operations", ops.len()));
                    let help = "give its `path` at most 100 points, or use the device `cpu`";
                    return Err(volery::Error {
                        key: format!("groups.{}", group.name),
                        ..error.with_help(help)
                    });
                }
                words.push(number as u32);
                words.extend(constants);
                words.resize(words.len().next_multiple_of(alignment), 0);
                longest = longest.max(count);
                let workgroups = (group.agents.ids.len() as u32).div_ceil(THREADS);
                moves.push((self.kernel(gpu, bindings, ops, count), 4 * place as u32, workgroups));
            }
        }
        let idle = self.compiled.len().saturating_sub(flocks.groups().len() + SPARE_KERNELS);
        self.compiled.drain(..idle);

        let size = 4 * (words.len() + longest) as u64;
        let buffer = gpu.buffer(size, BufferUsages::UNIFORM | BufferUsages::COPY_DST);
        gpu.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(&words));
        let binding =
            wgpu::BufferBinding { buffer: &buffer, offset: 0, size: NonZeroU64::new(4 * longest as u64) };
        let entry = wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::Buffer(binding) };
        let constants = gpu.bind_group(&self.constants_layout, &[entry]);
        gpu.check().map(|()| Batch { steps: batch, constants })
    }

    fn kernel(&mut self, gpu: &Gpu, bindings: &Bindings, ops: Vec<Op>, constants: usize) -> ComputePipeline {
        let kernel = if let Some(at) = self.compiled.iter().rposition(|(its, _)| *its == ops) {
            self.compiled.remove(at).1
        } else {
            let source = wgsl::moving(self.dimensions, &ops, constants, &self.forms);
            let [kernel] =
                gpu.compile(&source, &[Some(&bindings.layout), Some(&self.constants_layout)], ["move_group"]);
            kernel
        };
        self.compiled.push((ops, kernel.clone()));
        kernel
    }
}
