//! Shaders as pipelines, with what they bind and how they are set off.

use wgpu::{BindGroup, BindGroupLayout, Buffer, BufferBindingType, ComputePass, ComputePipeline};

use crate::Gpu;
use crate::buffers::Buffers;

/// As in the shaders: the threads of a workgroup, and how many slots or headings one adds up.
pub const THREADS: u32 = 256;
pub const BLOCK: u32 = 16 * THREADS;

/// The buffers of a shader's first bind group. Both shaders start with the same three.
pub struct Bindings {
    pub layout: BindGroupLayout,
    pub group: BindGroup,
}

impl Bindings {
    /// In the order of the shader: those that it `reads`, and then those that it `writes`.
    pub fn new(gpu: &Gpu, buffers: &Buffers, reads: &[&Buffer], writes: &[&Buffer]) -> Self {
        let [read, write] = [true, false].map(|read_only| BufferBindingType::Storage { read_only });
        let shared = [
            (&buffers.world, BufferBindingType::Uniform),
            (&buffers.grids, read),
            (&buffers.has_given_up, write),
        ];
        let own =
            reads.iter().map(|&buffer| (buffer, read)).chain(writes.iter().map(|&buffer| (buffer, write)));
        let (kinds, entries): (Vec<_>, Vec<_>) = (0..)
            .zip(shared.into_iter().chain(own))
            .map(|(binding, (buffer, kind))| {
                (
                    entry(binding, kind, false),
                    wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() },
                )
            })
            .unzip();
        let layout = gpu.bind_group_layout(&kinds);
        Self { group: gpu.bind_group(&layout, &entries), layout }
    }
}

pub fn entry(binding: u32, ty: BufferBindingType, has_dynamic_offset: bool) -> wgpu::BindGroupLayoutEntry {
    let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None };
    wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }
}

impl Gpu {
    pub(crate) fn bind_group_layout(&self, entries: &[wgpu::BindGroupLayoutEntry]) -> BindGroupLayout {
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
    }

    pub(crate) fn bind_group(&self, layout: &BindGroupLayout, entries: &[wgpu::BindGroupEntry]) -> BindGroup {
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    }

    /// A pipeline for each of a shader's entry `points`.
    pub(crate) fn compile<const N: usize>(
        &self,
        source: &str,
        layouts: &[Option<&BindGroupLayout>],
        points: [&str; N],
    ) -> [ComputePipeline; N] {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let module = self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let layout =
            wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts: layouts, immediate_size: 0 };
        let layout = self.device.create_pipeline_layout(&layout);
        points.map(|point| {
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(point),
                layout: Some(&layout),
                module: &module,
                entry_point: Some(point),
                compilation_options: wgpu::PipelineCompilationOptions::default(),
                cache: None,
            })
        })
    }

    /// Sets off at least so many workgroups, in as many rows as the limit on one axis needs.
    pub(crate) fn dispatch(&self, pass: &mut ComputePass, pipeline: &ComputePipeline, workgroups: u32) {
        let rows = workgroups.div_ceil(self.limits.max_compute_workgroups_per_dimension);
        if rows > 0 {
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups(workgroups.div_ceil(rows), rows, 1);
        }
    }
}

/// The kernels of `sort.wgsl`.
#[derive(Clone)]
pub struct Sorter {
    pub dimensions: usize,
    passes: [ComputePipeline; 6],
    sum_headings: ComputePipeline,
}

impl Sorter {
    pub fn bind(gpu: &Gpu, buffers: &Buffers) -> Bindings {
        let Buffers { sorted, moved, headings, counts, starts, turns, queued, blocks, sums, .. } = buffers;
        let rest = [headings, counts, starts, turns, queued, blocks, sums];
        Bindings::new(gpu, buffers, &moved.each_ref(), &[&sorted.each_ref()[..], &rest].concat())
    }

    pub fn new(gpu: &Gpu, flocks: volery::device::Flocks, bindings: &Bindings) -> Self {
        let (dimensions, heading) = (flocks.dimensions(), flocks.heading());
        let source = crate::wgsl::sorting(dimensions, &heading.ops, &heading.constants);
        let points =
            ["count", "count_blocks", "start_blocks", "start_slots", "queue", "settle", "sum_headings"];
        let [passes @ .., sum_headings] = gpu.compile(&source, &[Some(&bindings.layout)], points);
        Self { dimensions, passes, sum_headings }
    }

    pub fn sort(&self, gpu: &Gpu, pass: &mut ComputePass, buffers: &Buffers) {
        let (agents, blocks) = (buffers.agents.div_ceil(THREADS), buffers.slots / BLOCK + 1);
        for (pipeline, workgroups) in self.passes.iter().zip([agents, blocks, 1, blocks, agents, agents]) {
            gpu.dispatch(pass, pipeline, workgroups);
        }
    }

    pub fn sum_headings(&self, gpu: &Gpu, pass: &mut ComputePass, buffers: &Buffers) {
        gpu.dispatch(pass, &self.sum_headings, buffers.agents.div_ceil(BLOCK));
    }
}
