//! A world that lives on the GPU, and its steps there.

use std::ops::Range;

use volery::device::{AgentsMut, Device, Flocks};
use volery::{Error, Result};
use wgpu::{ComputePass, SubmissionIndex};

use crate::Gpu;
use crate::buffers::Buffers;
use crate::kernels::{Bindings, Sorter};
use crate::moves::Kernels;
use crate::obstacles::Obstacles;

/// One submission has at most so many moves of a group, and so many agent-steps unless it is one step. Systems
/// reset a GPU that is busy with one for seconds.
const BATCH_MOVES: u64 = 64;
const BATCH_WORK: u64 = 1 << 24;

/// The GPU as a [`Device`].
pub struct Stepper {
    gpu: Gpu,
    resident: Option<Resident>,
}

struct Resident {
    buffers: Buffers,
    sorter: Sorter,
    sorting: Bindings,
    kernels: Kernels,
    moving: Bindings,
}

impl Stepper {
    pub fn new(gpu: Gpu) -> Self {
        Self { gpu, resident: None }
    }

    fn parts(&mut self) -> Result<(&Gpu, &mut Resident)> {
        self.gpu.check()?;
        Ok((&self.gpu, self.resident.as_mut().ok_or_else(|| Error::new("", "the GPU has no world yet"))?))
    }
}

impl Resident {
    fn submit(gpu: &Gpu, record: impl FnOnce(&mut ComputePass)) -> Option<SubmissionIndex> {
        let mut encoder = gpu.encoder();
        record(&mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default()));
        gpu.queue.submit([encoder.finish()])
    }

    fn sort(&self, gpu: &Gpu, pass: &mut ComputePass) {
        pass.set_bind_group(0, &self.sorting.group, &[]);
        self.sorter.sort(gpu, pass, &self.buffers);
    }

    /// Waits for all work, and checks that none was cut short.
    fn finish(&mut self, gpu: &Gpu) -> Result<()> {
        let flag = self.buffers.has_given_up.clone();
        if self.buffers.download(gpu, &flag, |words: &[u32]| words[0] != 0)? {
            return Err(gpu.blame("gives up on an agent that has tens of thousands of others to look at"));
        }
        Ok(())
    }
}

impl Device for Stepper {
    fn name(&self) -> &str {
        self.gpu.name()
    }

    fn load(&mut self, flocks: Flocks) -> Result<()> {
        let (gpu, dimensions) = (&self.gpu, flocks.dimensions());
        // The old buffers go first, so that both never need room at once.
        let (sorter, kernels) = self.resident.take().map(|old| (old.sorter, old.kernels)).unzip();
        let ((grids, slots), obstacles) = (crate::cells::lay_out(flocks), Obstacles::new(flocks));
        let buffers = Buffers::new(gpu, flocks, (&grids, slots), &obstacles)?;
        let (sorting, moving) = (Sorter::bind(gpu, &buffers), Kernels::bind(gpu, &buffers));
        let sorter = sorter
            .filter(|old| old.dimensions == dimensions)
            .unwrap_or_else(|| Sorter::new(gpu, flocks, &sorting));
        let kernels = Kernels::new(gpu, dimensions, obstacles.forms, kernels);
        let resident = self.resident.insert(Resident { buffers, sorter, sorting, kernels, moving });
        // Compiling now keeps it out of the time of the first step.
        resident.kernels.prepare(gpu, &resident.moving, flocks, 0..1)?;
        Resident::submit(gpu, |pass| resident.sort(gpu, pass));
        resident.finish(gpu)
    }

    fn advance(&mut self, flocks: Flocks, mut steps: Range<u64>) -> Result<()> {
        let (gpu, resident) = self.parts()?;
        let groups = flocks.groups().len().max(1) as u64;
        let length =
            (BATCH_MOVES / groups).min(BATCH_WORK / u64::from(resident.buffers.agents.max(1))).max(1);
        let mut running = None;
        while !steps.is_empty() {
            let end = steps.end.min(steps.start.saturating_add(length));
            let batch = resident.kernels.prepare(gpu, &resident.moving, flocks, steps.start..end)?;
            let submitted = Resident::submit(gpu, |pass| {
                for moves in &batch.steps {
                    pass.set_bind_group(0, &resident.moving.group, &[]);
                    for (kernel, constants, workgroups) in moves {
                        pass.set_bind_group(1, &batch.constants, &[*constants]);
                        gpu.dispatch(pass, kernel, *workgroups);
                    }
                    resident.sort(gpu, pass);
                }
            });
            // The next batch is recorded while this one runs, but no more than that.
            if let Some(before) = running.replace(submitted) {
                gpu.wait(before)?;
            }
            steps.start = end;
        }
        running.map_or(Ok(()), |_| resident.finish(gpu))
    }

    fn read(&mut self, groups: &mut [AgentsMut]) -> Result<()> {
        let (gpu, resident) = self.parts()?;
        resident.buffers.read(gpu, groups)
    }

    fn sum_headings(&mut self) -> Result<[f64; 3]> {
        let (gpu, Resident { buffers, sorter, sorting, .. }) = self.parts()?;
        Resident::submit(gpu, |pass| {
            pass.set_bind_group(0, &sorting.group, &[]);
            sorter.sum_headings(gpu, pass, buffers);
        });
        buffers.download(gpu, &buffers.sums.clone(), |sums: &[[f32; 4]]| {
            [0, 1, 2].map(|axis| sums.iter().map(|sum| f64::from(sum[axis])).sum())
        })
    }
}
